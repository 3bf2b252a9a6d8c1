"""Any R expression: a constant, a variable, or a call that is handed to its rule."""

from __future__ import annotations

import math
from dataclasses import replace
from importlib import import_module

from rdiscrim.migration.migrate.translation import indexing, own_functions
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import literal
from rdiscrim.migration.migrate.translation.r_scope import Builtin, Function, Scope
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value
from rdiscrim.migration.migrate.translation.rule_table import rules
from rdiscrim.migration.migrate.translation.templates import by_template
from rdiscrim.migration.run.r_code import Call, Code, Constant, Name

_BUILT_IN = {
    "T": "True",
    "F": "False",
    "pi": "np.pi",
    "letters": "np.array(list('abcdefghijklmnopqrstuvwxyz'))",
    "LETTERS": "np.array(list('ABCDEFGHIJKLMNOPQRSTUVWXYZ'))",
}


def _constant(scope: Scope, code: Constant) -> Value:
    value = code.value
    if code.type == "NULL":
        return scope.value("None")
    if code.type == "complex":
        raise Untranslatable("there is no rule for complex numbers")
    if value is None or value != value:
        return scope.value("np.nan", na=True)
    if isinstance(value, str):
        return scope.value(literal(value))
    whole = math.isfinite(value) and value == int(value)
    return scope.value(literal(value), low=value, whole=whole)


def _variable(scope: Scope, name: str) -> Value:
    for frame in reversed(scope.masks):
        if name in frame.live:
            return indexing.column(scope, frame, name)
    if name in _BUILT_IN and name not in scope.variables:
        return scope.value(_BUILT_IN[name], least=1)
    if name not in scope.variables and name in rules():
        return Value("None", Builtin(name))
    if name not in scope.variables:
        raise Untranslatable(f"{name} is not a variable that the Python has")
    return scope.get(name)


def _call(scope: Scope, call: Call) -> Value:
    if call.name == "::":
        is_data = deparse(call) in scope.variables
        return scope.get(deparse(call)) if is_data else _variable(scope, deparse(call.arguments[1]))
    if Name("...") in call.arguments:  # a function is translated only if its dots are empty
        kept = [(name, code) for name, code in call.items() if code != Name("...")]
        call = Call(call.function, tuple(code for _, code in kept), tuple(name for name, _ in kept))
    if call.name == "function":
        return Value("None", Function("", call, scope.script.statement, is_global=False))
    if call.name in ("(", "{") and len(call.arguments) == 1:
        return replace(scope.translate(call.arguments[0]), invisible=False)
    own = scope.variables.get(call.name) if isinstance(call.function, Name) else None
    if own and isinstance(own.live, Function):
        return own_functions.call_of(scope, scope.get(call.name).live, call)
    if own and isinstance(own.live, Builtin):
        call = replace(call, function=Name(scope.get(call.name).live.name))
    rule = rules().get(call.name)
    if rule is None:
        raise Untranslatable(f"there is no rule for {deparse(call.function):.60}()")
    arguments = Arguments(scope, call, rule.parameters)
    if rule.by:
        module, function = rule.by.split(".")
        result = getattr(import_module(f"{__package__}.{module}"), function)(scope, arguments)
    else:
        result = by_template(scope, rule, arguments)
    arguments.check_all_seen()
    return result


def translate(scope: Scope, code: Code) -> Value:
    if isinstance(code, Constant):
        return _constant(scope, code)
    return _variable(scope, code.name) if isinstance(code, Name) else _call(scope, code)
