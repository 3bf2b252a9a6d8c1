"""Which branches of a program its trials took. What none took, R has not checked."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass

HOOK = "__took__"


@dataclass(frozen=True)
class Branch:
    """What runs when `test` has this `outcome`."""

    test: str
    outcome: bool

    def __str__(self) -> str:
        return f"where `{self.test}` is {'true' if self.outcome else 'false'}"


def _computes(body: list[ast.stmt] | ast.expr) -> bool:
    """Nothing can be wrong in a branch that only raises, jumps or gives a constant."""
    if isinstance(body, ast.expr):
        return not isinstance(body, ast.Constant | ast.Name)
    plain = ast.Raise | ast.Pass | ast.Break | ast.Continue
    return not all(isinstance(each, plain) for each in body)


def _choices(module: ast.Module) -> Iterator[ast.If | ast.IfExp]:
    return (node for node in ast.walk(module) if isinstance(node, ast.If | ast.IfExp))


def _handlers(module: ast.Module) -> list[tuple[str, ast.ExceptHandler]]:
    """Each with words for when it runs."""
    attempts = (node for node in ast.walk(module) if isinstance(node, ast.Try))
    return [
        (f"{ast.unparse(each.body[0]).splitlines()[0]} stops", handler)
        for each in attempts
        for handler in each.handlers
    ]


def branches_in(source: str) -> list[Branch]:
    module = ast.parse(source if "if " in source or "try:" in source else "")
    found = [Branch(words, True) for words, each in _handlers(module) if _computes(each.body)]
    return found + [
        Branch(ast.unparse(choice.test), outcome)
        for choice in _choices(module)
        for outcome, body in ((True, choice.body), (False, choice.orelse))
        if _computes(body)
    ]


def watch(module: ast.Module) -> None:
    """Pass each test, with its text, through the function `HOOK`."""
    for words, handler in _handlers(module):
        handler.body[:0] = ast.parse(f"{HOOK}({words!r}, True)").body
    for choice, text in [(each, ast.unparse(each.test)) for each in _choices(module)]:
        choice.test = ast.Call(ast.Name(HOOK, ast.Load()), [ast.Constant(text), choice.test], [])
    ast.fix_missing_locations(module)
