"""Calls of the script's own functions: their arguments, dots and defaults."""

from __future__ import annotations

import contextlib
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.arguments import RULES, Arguments, Dots, match
from rdiscrim.migration.translate.core.functions import called
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.script import Definition
from rdiscrim.migration.translate.core.types import (
    ANY,
    Array,
    Axis,
    Frame,
    Function,
    Type,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NULL, Listed, Untranslatable, Value
from rdiscrim.migration.translate.passes import desugar, effects, quoting
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import GAP, Call, Code, Name

TEXTBOOK_RULE = "<textbook>"
_OF_A_MATRIX = ("diag", "solve", "det", "eigen", "apply", "rowSums", "colSums")


def _with_dots_named(function: Definition, dots: Dots) -> tuple[Call, dict[str, Code]]:
    """The function with a parameter for each argument that its `...` is given."""
    names = [name or f"dots_{at}" for at, (name, _) in enumerate(dots, 1)]
    if set(names) & {
        *r_code.names_read(function.code),
        *r_code.names_assigned(function.code.arguments[-1]),
    }:
        raise Untranslatable(
            f"an argument in the dots of {function.name} has the name of a variable"
        )
    passed = [(name, Name(each)) for each, (name, _) in zip(names, dots, strict=True)]
    code = desugar.without_dots(function.code, names, passed)
    return code, {name: each for name, (_, each) in zip(names, dots, strict=True)}


def _without_default_functions(scope: Scope, code: Call) -> tuple[Call, dict[str, Code]]:
    """Callers pass a default that names a function, as they would any other."""
    *parameters, last = code.items()
    usual = {}
    for name, default in parameters:
        if isinstance(default, Name) and default != GAP and default.name not in code.names:
            variable = scope.variables.get(default.name)
            if isinstance(variable.type, Function) if variable else default.name in RULES:
                usual[name] = default
    items = [(name, GAP if name in usual else default) for name, default in parameters]
    return desugar.with_items(code, [*items, last]) if usual else code, dict[str, Code](usual)


def call_of(scope: Scope, function: Definition, call: Call) -> Value:
    parameters = function.code.names[:-1]
    if TEXTBOOK_RULE in RULES and (twin := effects.textbook_twin_of(function, scope.variables)):
        value = RULES[TEXTBOOK_RULE][0].lower(
            Arguments(scope, replace(call, function=Name(twin)), parameters)
        )
        scope.script.own_calls[value.node] = function, None
        return value
    codes, dots = match(call, parameters)
    if not any(name for name, _ in dots) and desugar.only_writes_dots(function.code, codes):
        written = len(scope.body)
        with contextlib.suppress(Untranslatable):
            return _call_with(scope, function, function.code, codes, {"...": _parts(scope, dots)})
        del scope.body[written:]
    code, passed_on = _with_dots_named(function, dots)
    return _call_with(scope, function, code, codes | passed_on, {})


def _parts(scope: Scope, dots: Dots) -> Value:
    """The dots of a function that only makes text of them, as one parameter for any number."""
    items = [to.held_as_in_r(to.values(scope, scope.translate(code))) for _, code in dots]
    are_single = items and all(each.ndim == 0 and not each.may_be_null for each in items)
    return Listed(NULL.node, Array(ANY) if are_single else vector(ANY), items=tuple(items))


def _call_with(
    scope: Scope, function: Definition, code: Call, codes: dict[str, Code], given: dict[str, Value]
) -> Value:
    code, usual = _without_default_functions(scope, quoting.with_choices(code))
    code, codes = quoting.with_texts_of_arguments(code, codes, scope.script.words)
    code, codes = quoting.with_columns(code, codes, {*scope.own, *scope.values})
    if quoting.takes_code(code):
        raise Untranslatable(f"{function.name} takes an argument as code, other than a column")
    given = {name: scope.translate(each) for name, each in (usual | codes).items()} | given
    for value in given.values():
        definition = getattr(value.type, "definition", None)
        if isinstance(definition, Definition) and not definition.is_global:
            raise Untranslatable(f"{function.name} is given a function that has no name")
    return called(scope, function, code, given)


def _likely_type(name: str, body: Code) -> Type:
    """A data frame or matrix if the body uses it as one, and otherwise a vector."""
    for call in effects.calls_in(body):
        if call.name in _OF_A_MATRIX and call.arguments[:1] == (Name(name),):
            return matrix(ANY)
        is_verb = any(".data" in rule.parameters for rule in RULES.get(call.name, ()))
        takes_frame = call.name in ("$", "%>%", "nrow", "ncol", "subset", "with") or is_verb
        has_two_axes = call.name == "[" and len(call.arguments) > 2
        if call.arguments[:1] == (Name(name),) and (takes_frame or has_two_axes):
            return Frame((), Axis.named())
    return vector(ANY, Axis(), "either")


def unchecked_call(scope: Scope, function: Definition) -> Value:
    """A call of a function that the script never calls, with what it seems to take."""
    *parameters, (_, body) = function.code.items()
    needed = [name for name, default in parameters if default == GAP and name != "..."]
    given = {name: Value(NULL.node, _likely_type(name, body)) for name in needed}
    code = quoting.with_choices(_with_dots_named(function, [])[0])
    code, usual = _without_default_functions(scope, code)
    given |= {name: scope.translate(each) for name, each in usual.items()}
    return called(scope, function, code, given)
