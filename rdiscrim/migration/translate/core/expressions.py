"""Any R expression: a constant, a variable, or a call that goes to its rule or else to R."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.base.values import KEEPING_NULL
from rdiscrim.migration.translate.core import (
    functions,
    in_r,
    own_calls,
    passed_functions,
    statements,
    tree,
)
from rdiscrim.migration.translate.core.arguments import RULES, Arguments, Rule, package_of
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.script import Definition
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import TEXT, Array, Axis, Function, InR, vector
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value, literal
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, text_of

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_IN_SOME_FORMS = ("tryCatch", "on.exit", "all.equal", "deparse", "enquo", "glue", "str_glue")


def _constant(code: Constant) -> Value:
    if code.type == "complex":
        raise Untranslatable("complex numbers are not translated")
    return NULL if code.type == "NULL" else literal(code.value, code.type == "integer")


def _built_in(name: str) -> Value | None:
    if name in ("T", "F"):
        return literal(name == "T")
    if name == "pi":
        return replace(literal(3.14159), node=py("np.pi"), constant=None)
    if name in ("letters", "LETTERS"):
        node = py("np.array(list({}))", _ALPHABET if name.islower() else _ALPHABET.upper())
        return Value(node, vector(replace(TEXT, na=False), Axis.of(26), "numpy"))
    return None


def _is_taken_for_a_column(scope: Scope, name: str) -> bool:
    """Of a frame whose columns are unknown. A vector may equal its column only on these data."""
    type_ = scope.variables[name].type
    is_vector = isinstance(type_, Array) and len(type_.axes) == 1
    return scope.has_usual_shape(Name(name)) == is_vector


def _variable(scope: Scope, name: str) -> Value:
    if name in scope.values:
        return scope.values[name]
    if name == ".data" and scope.masks:
        return scope.masks[-1]
    built_in = _built_in(name)
    for mask in reversed(scope.masks):
        is_elsewhere = name in scope.variables or built_in or name in RULES and mask.frame.columns
        if name in mask.frame.names or not (is_elsewhere or mask.frame.closed):
            return Value(py("{}[{}]", mask, name), mask.frame.column(name))
        if name in scope.variables and not isinstance(scope.variables[name].type, Function):
            if not mask.frame.columns and _is_taken_for_a_column(scope, name):
                return Value(py("{}[{}]", mask, name), mask.frame.column(name))
            mask.frame.lacks(name)
    if name in scope.variables:
        return scope.read(name)
    if built_in:
        return built_in
    if name in RULES or name in scope.script.packages:
        return replace(NULL, type=Function(name))
    raise Untranslatable(f"Python has no variable {name}")


def _rule_for(scope: Scope, call: Call) -> Rule:
    """The rule for the function that the name stands for, in whichever package that is."""
    package = package_of(scope, call)
    for rule in RULES.get(call.name, ()):
        is_extended = package == "Matrix" and rule.packages[0] in ("base", "stats", "utils")
        if not package or package in rule.packages or is_extended:  # only for its own classes
            return rule
    if call.name in _IN_SOME_FORMS:
        raise Untranslatable(f"{call.name}() is not translated as it is used here", call.name)
    name = call.name or f"{deparse(call.function):.40}"
    known_as = f"{package}::{name}" if package and name in RULES else name
    raise Untranslatable(f"{known_as}() has no translation", name)


def _by_name(scope: Scope, call: Call) -> Value:
    variable = scope.variables.get(call.name) if isinstance(call.function, Name) else None
    if variable and variable.type == InR() and scope.script.packages.get(call.name, "") == "":
        raise Untranslatable(f"{call.name} is a function that only R has", call.name)
    if variable and isinstance(variable.type, Function):
        function = variable.type.definition
        if isinstance(function, Definition):
            value = own_calls.call_of(scope, function, call)
        else:
            value = _by_rule(scope, replace(call, function=Name(function)))
        return passed_functions.called(scope, variable.python, call, value)
    return _by_rule(scope, call)


def _by_rule(scope: Scope, call: Call) -> Value:
    rule = _rule_for(scope, call)
    arguments = Arguments(scope, call, rule.parameters)
    value = rule.lower(arguments)
    arguments.check_all_seen()
    is_keeping = tree.library_function(value.node) in KEEPING_NULL
    keeps_null = is_keeping and "x" in arguments and arguments["x"].may_be_null
    return replace(value, may_be_null=True) if keeps_null and value.ndim == 1 else value


def _call(scope: Scope, call: Call) -> Value:
    if call.name == "function":
        return replace(NULL, type=Function(functions.defined(scope, "", call)))
    if call.name in ("::", ":::") and isinstance(call.function, Name):
        if deparse(call) in scope.variables:
            return scope.read(deparse(call))
        return replace(NULL, type=Function(text_of(call.arguments[1]) or ""))
    if call.name == "(":
        return replace(scope.translate(call.arguments[0]), visible=True)
    if call.name in statements.STATEMENTS and isinstance(call.function, Name):
        return statements.value_of(scope, call)
    maker = call.function
    if isinstance(maker, Call) and f"{maker.name}()" in RULES and maker.name not in scope.variables:
        call = Call(Name(f"{maker.name}()"), (maker, *call.arguments))  # as in ecdf(x)(at)
    return _by_name(scope, call)


def lower(scope: Scope, code: Code) -> Value:
    """The Python for an expression. The smallest call that has no rule is left in R."""
    if isinstance(code, Constant):
        return _constant(code)
    if isinstance(code, Name):
        return _variable(scope, code.name)
    written, script = len(scope.body), scope.script
    is_shared = bool(script.shared.general_calls) and code in script.shared.general_calls
    if is_shared or code == script.plan.general_call:
        scope = replace(scope, in_general_call=True)
    try:
        if code == script.plan.call_in_r:
            raise Untranslatable("")
        return _call(scope, code)
    except Untranslatable as error:
        del scope.body[written:]
        cause = error
        if script.plan.call_in_r and script.plan.call_in_r in r_code.walk(code):
            cause = Untranslatable(f"{code.name}() is not translated as it is used here")
        cause.function = cause.function or code.name
        return in_r.expression(scope, code, cause)
