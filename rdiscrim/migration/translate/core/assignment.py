"""Assignment. R copies, so a variable is changed in place only while nothing shares its memory."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import cast

from rdiscrim.migration.translate.core import in_r, tree
from rdiscrim.migration.translate.core.arguments import RULES, Arguments
from rdiscrim.migration.translate.core.scope import Recipe, Scope, Versions
from rdiscrim.migration.translate.core.script import Definition
from rdiscrim.migration.translate.core.types import (
    Frame,
    Function,
    ListOf,
    Null,
    Record,
    Type,
    holds_handles,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes import effects
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import GAP, Call, Code, Constant, Name

NEW = " value"  # the name under which a replacement's rule finds the new value


@dataclass(frozen=True, eq=False)
class Changed(Value):
    """A changed copy, with a way to write the change in place instead."""

    in_place: Callable[[], ast.stmt] | None = None


def changed(copy: ast.expr, type_: Type, in_place: str, *parts: object) -> Value:
    """`in_place` is the template of the statement that makes the change without a copy."""
    return Changed(copy, type_, fresh=True, in_place=partial(tree.statement, in_place, *parts))


def _recipe(scope: Scope, name: str, statement: Call) -> Recipe | None:
    is_whole = statement.arguments[0] == Name(name) and statement.name != "<<-"
    if (
        not is_whole
        or scope.masks
        or not effects.is_repeatable(statement.arguments[1], scope.variables)
    ):
        return None
    return Recipe(
        statement, scope.versions(effects.names_reached(statement.arguments[1], scope.variables))
    )


def _captures(scope: Scope, statement: Call | None) -> Versions:
    code = statement or scope.script.statement.code
    read = scope.versions(effects.names_reached(code, scope.variables) if code else ())
    further = (each for name, _ in read for each in scope.variables[name].captures)
    return tuple(dict.fromkeys([*read, *further]))


def _assign_function(scope: Scope, name: str, function: Function) -> None:
    if isinstance(function.definition, Definition) and not function.definition.name:
        function.definition.name = name
        function.definition.is_global = (
            r_code.is_call(scope.script.statement.code, *r_code.ASSIGNMENTS) and not scope.calling
        )
    scope.bind(name, Value(ast.Constant(None), function))


def _is(node: ast.expr, variable: ast.Name) -> bool:
    return isinstance(node, ast.Name) and node.id == variable.id


def assign_name(scope: Scope, name: str, value: Value, statement: Call | None = None) -> None:
    if isinstance(value.type, Function):
        return _assign_function(scope, name, value.type)
    if value.r_call and not scope.calling and name in scope.script.statement.assigned:
        value = in_r.as_in_run(scope, value, scope.script.statement.assigned[name], Name(name))
    if value.type == Record(()) and name in scope.script.keyed:
        value = Value(tree.as_node({}), ListOf(Null(), True), fresh=True)
    recipe = _recipe(scope, name, statement) if statement else None
    captures = _captures(scope, statement) if holds_handles(value.type) else ()
    target, variable = tree.name(scope.python_name(name)), scope.variables.get(name)
    in_place = (
        value.in_place if isinstance(value, Changed) and variable and variable.owned else None
    )
    is_number = value.ndim == 0 and not scope.calling  # a function may be given an array instead
    if in_place:
        scope.body.append(in_place())
    elif is_number and isinstance(step := value.node, ast.BinOp) and _is(step.left, target):
        scope.body.append(ast.AugAssign(target, step.op, step.right))
    elif not _is(value.node, target):
        scope.share(value)
        scope.emit("{} = {}", target, value)
    scope.bind(name, replace(value, texts=value.known_texts), owned=value.fresh)
    scope.variables[name] = replace(scope.variables[name], recipe=recipe, captures=captures)


def _replaced(scope: Scope, target: Call, value: Value) -> Value:
    """The owner with this part replaced, by the rule for `name<-`."""
    rules = RULES.get(f"{target.name}<-")
    is_own = isinstance(getattr(scope.variables.get(f"{target.name}<-"), "type", None), Function)
    if not rules or is_own:
        raise Untranslatable(f"{target.name}<- has no translation", f"{target.name}<-")
    names: Sequence[str] = [*(name for name, _ in target.items()), "value"]
    call = Call(Name(f"{target.name}<-"), (*target.arguments, Name(NEW)), tuple(names))
    arguments = Arguments(scope.with_values(**{NEW: value}), call, rules[0].parameters)
    owner = rules[0].lower(arguments)
    arguments.check_all_seen()
    return owner


def _all_titles(scope: Scope, target: Call, value: Value) -> Value | None:
    """The names after `names(d)[2] <- "x"`, written out, if all the frame's columns are known."""
    match target:
        case Call(Name("["), (Call(Name("names" | "colnames"), (Name() as owner,)), index)):
            frame, at = scope.fork().translate(owner).type, scope.fork().translate(index)
        case _:
            return None
    if not isinstance(frame, Frame) or not frame.closed or not at.is_kind("number"):
        return None
    places, new = at.constants or [], value.constants or []
    titles = dict(enumerate(frame.names, 1))
    if not (new and value.is_kind("text") and len(places) == len(new) and {*places} <= {*titles}):
        return None
    titles.update(zip(places, new, strict=True))
    return scope.translate(r_code.call("c", *(Constant("character", t) for t in titles.values())))


def _outwards(scope: Scope, target: Code, value: Value) -> Value:
    """`names(d)[1] <- x` replaces in the names, and then those in `d`."""
    while isinstance(target, Call):
        if titles := _all_titles(scope, target, value):
            value, target = titles, cast(Call, target.arguments[0])
        value, target = _replaced(scope, target, value), target.arguments[0]
        if isinstance(target, Call):
            value = Value(value.node, value.type, fresh=value.fresh)
    return value


def _columns_assigned(target: Code, source: Code) -> set[str] | None:
    """Those of `d$x[i] <- ` or `d[, "x"] <- `, or none for `d <- cbind(d, ...)`. Otherwise None."""
    match target, source:
        case Name(), Call(Name("cbind"), (first, *_)) if first == target:
            return set()
        case Call(Name("$"), (Name(), column)), _:
            return {r_code.text_of(column) or ""}
        case Call(Name("[" | "[["), (Name(), *rows, Constant("character", title))), _:
            return {str(title)} if rows in ([], [GAP]) else None
        case Call(Name("["), (Call(Name("$")) as column, _)), _:
            return _columns_assigned(column, source)
    return None


def assign(scope: Scope, target: Code, value: Value, statement: Call) -> None:
    name = r_code.assigned_name(target)
    if not name:
        raise Untranslatable("it assigns to no variable")
    before, columns = scope.variables.get(name), _columns_assigned(target, statement.arguments[1])
    _assign(scope, name, target, value, statement)
    if before and isinstance(before.type, Frame) and columns is not None:
        history = (*before.history, (before.version, columns))
        scope.variables[name] = replace(scope.variables[name], history=history)


def _assign(scope: Scope, name: str, target: Code, value: Value, statement: Call) -> None:
    if not isinstance(target, Call):
        return assign_name(scope, name, value, statement)
    written = len(scope.body)
    scope.share(value)
    try:
        whole = _outwards(scope, target, value)
    except Untranslatable as cause:
        del scope.body[written:]
        if not effects.is_self_contained(statement.arguments[1], scope.variables):
            raise
        cause.function = cause.function or f"{target.name}<-"
        code = r_code.call("{", r_code.call("<-", *statement.arguments), Name(name))
        whole = in_r.held(scope, in_r.gathered(scope, code, cause))
    assign_name(scope, name, whole)
