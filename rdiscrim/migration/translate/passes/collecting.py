"""A vector that begins as NULL and gains a number each round, as a list that is appended to."""

from __future__ import annotations

import ast
from collections.abc import Collection

from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.tree import py


def _counts_from_one(loop: ast.For, index: ast.expr) -> bool:
    """Whether the index is the number of the round."""
    name, bounds = getattr(loop.target, "id", ""), tree.arguments_of(loop.iter, "range") or []
    is_from_one = len(bounds) == 2 and getattr(bounds[0], "value", None) == 1
    targets = (
        target
        for step in tree.walk(loop.body)
        for target in getattr(step, "targets", None) or [getattr(step, "target", None)]
    )
    is_counter = getattr(index, "id", None) == name and name not in tree.names_in(
        *filter(None, targets)
    )
    return is_counter and (is_from_one or bool(tree.arguments_of(loop.iter, "one_to")))


def _number_added(loop: ast.For, call: ast.expr, name: str) -> ast.expr | None:
    """That of `combine(name, number)`, or of `replace(name, round, number)`."""
    match tree.arguments_of(call, "combine") or tree.arguments_of(call, "replace"):
        case [ast.Name(first), number] if first == name:
            return number
        case [ast.Name(first), index, number] if first == name and _counts_from_one(loop, index):
            return number
    return None


def append_in(loop: ast.For, name: str, calls: Collection[ast.expr]) -> bool:
    """Make the loop append to this variable, if one of these calls is all that it does with it."""
    parts = list(tree.walk(loop.body))
    uses = [each for each in parts if getattr(each, "id", None) == name]
    if len(uses) != 2 or any(isinstance(each, ast.Break | ast.Continue) for each in parts):
        return False
    for at, step in enumerate(loop.body):
        if (
            not isinstance(step, ast.Assign)
            or step.value not in calls
            or uses[0] not in step.targets
        ):
            continue
        if number := _number_added(loop, step.value, name):
            loop.body[at] = ast.Expr(py("{}.append({})", tree.name(name), number))
            return True
    return False


def _place_of_none(body: list[ast.stmt], start: ast.stmt) -> int | None:
    """That of `x = None`, if it is the last statement to name the variable of this start."""
    names = tree.names_in(start)
    for at in reversed(range(len(body))):
        if names & tree.names_in(body[at]):
            match body[at]:
                case ast.Assign([ast.Name()], ast.Constant(None)):
                    return at
            break
    return None


def started_once(body: list[ast.stmt], starts: Collection[ast.stmt]) -> list[ast.stmt]:
    """With each of these `x = []` in the place of the `x = None` that comes before it."""
    found: list[ast.stmt] = []
    for step in body:
        if step in starts and (at := _place_of_none(found, step)) is not None:
            found[at] = step
        else:
            found.append(step)
    return found
