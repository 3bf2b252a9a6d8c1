"""Assignment, which copies in R."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.migrate.translation import python_code
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.r_scope import Builtin, Function, Scope, is_function
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import (
    Untranslatable,
    Value,
)
from rdiscrim.migration.migrate.translation.replacement import REPLACEMENTS
from rdiscrim.migration.run.r_code import (
    Call,
    Code,
    Constant,
    Name,
    assigned_name,
    call,
    text_of,
)


def _unshared(scope: Scope, name: str, value: Value) -> str:
    """R copies on assignment. Python needs to only if one of the two is later changed in place."""
    script = scope.script
    involved = {script.python_name(name), *python_code.names_in(value.code)}
    changed = any(script.python_name(each) in involved for each in script.mutated)
    if not changed or not value.has("array", "pandas", "list"):
        return value.code
    if value.has("list") and value.live and python_code.names_in(value.code):
        return f"deepcopy({value})"
    return value.code if python_code.makes_new_value(value.code) else f"{value}.copy()"


def assign_name(scope: Scope, name: str, value: Value) -> None:
    python = scope.script.python_name(name)
    if isinstance(value.live, Function):
        is_global = scope.outer is None
        scope.variables[name] = Value(python, replace(value.live, name=name, is_global=is_global))
    elif isinstance(value.live, Builtin):
        scope.variables[name] = value
    else:
        if value.code == "[]" and (
            name in scope.script.keyed or scope.script.careful and scope.outer
        ):
            value = scope.value("{}")
        if value.code != python:
            scope.emit(f"{python} = {_unshared(scope, name, value)}")
        scope.bind(name, replace(value, live=scope.namespace[python]))


def _simplified(scope: Scope, target: Call) -> Call:
    """`d$x[i]` as `d[i, "x"]`, which pandas can replace in one step."""
    column, *index = target.arguments
    if target.name != "[" or len(index) != 1 or not isinstance(column, Call) or column.name != "$":
        return target
    frame, name = column.arguments
    is_frame = scope.fork().translate(frame).has("frame")
    return call("[", frame, *index, Constant("character", text_of(name))) if is_frame else target


def assign(scope: Scope, target: Code, value: Value) -> None:
    if not isinstance(target, Call):
        return assign_name(scope, text_of(target) or "", value)
    target = _simplified(scope, target)
    if target.name not in REPLACEMENTS or any(target.names):
        raise Untranslatable(f"there is no rule for {deparse(target):.60} <- ")
    owner, *codes = target.arguments
    x = scope.translate(owner)
    if isinstance(owner, Call):
        part = scope.temporary(
            {"names": "labels", "colnames": "labels", "levels": "labels"}.get(owner.name, "part"), x
        )
        scope.emit(
            f"{part.code} = {x}.copy()"
            if x.has("array", "pandas", "list")
            else f"{part.code} = {x}"
        )
        return assign(scope, owner, REPLACEMENTS[target.name](scope, part, codes, value))
    name = text_of(owner) or ""
    if x.code != scope.script.python_name(name) or (scope.outer and name not in scope.own):
        raise Untranslatable(f"it changes a copy of {name}")
    scope.bind(name, REPLACEMENTS[target.name](scope, x, codes, value))


def assignment(scope: Scope, arguments: Arguments) -> Value:
    target, operator = arguments.code("x"), arguments.call.name
    if operator == "%<>%":
        value = scope.translate(call("%>%", target, arguments.code("value")))
    else:
        value = arguments["value"]
    name = assigned_name(target) or ""
    if operator == "<<-" and scope.outer:
        scope.translate(Name(name))
        assign(inner := scope.within(own=scope.own | {name}), target, value)
        scope.variables[name] = inner.variables[name]
    else:
        assign(scope, target, value)
    return replace(
        scope.variables[name]
        if not isinstance(target, Call) and not is_function(value)
        else Value("None", None),
        invisible=True,
    )
