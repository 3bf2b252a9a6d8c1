"""The script's own functions, each translated for the kinds of argument that it is called with."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rdiscrim.migration.translate.core import in_r, joins, passed_functions, statements, tree
from rdiscrim.migration.translate.core.scope import Scope, Variable
from rdiscrim.migration.translate.core.script import Definition, Recursion
from rdiscrim.migration.translate.core.types import (
    Function,
    ListOf,
    Mixed,
    Record,
    Type,
)
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value
from rdiscrim.migration.translate.passes import desugar, effects, narrowing, simplify
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import GAP, Call, Code, Constant

_MOST_PASSES = 5
_FOR_A_FRAME = ("rows", "df", "frame")


@dataclass(frozen=True)
class Translated:
    """A function's body, what is known of its result, and the functions that callers pass."""

    parameters: ast.arguments
    body: list[ast.stmt]
    result: Value
    callees: dict[str, ast.expr]


def defined(scope: Scope, name: str, code: Call) -> Definition:
    return Definition(name, code, scope.script.statement, scope.line, is_global=False)


def _result(results: Sequence[Value]) -> Value:
    """Beside plain vectors, a result from R is fetched as one."""
    if any(each.ndim in (0, 1) for each in results):
        results = [in_r.now_as_vector(each) for each in results]
    type_ = joins.any_of(each.type for each in results)
    if type_ == Mixed():
        raise Untranslatable("what kind of value the function gives depends on the data")
    may_be_null = any(each.is_null or each.may_be_null for each in results)
    visible = any(each.visible and not each.is_null for each in results)
    shows_null = any(each.visible and (each.is_null or each.may_be_null) for each in results)
    return Value(NULL.node, type_, visible=visible, may_be_null=may_be_null, shows_null=shows_null)


def _enter(scope: Scope, function: Definition, body: Code, parameters: Sequence[str]) -> Scope:
    """The function's scope. A variable that it reads from outside and then assigns gets a new name,
    since Python would take it for its own from the start."""
    script, shared = scope.script, effects.assigned_outside(body)
    own = {name: script.python_name(name) for name in (*parameters, *r_code.names_assigned(body))}
    own = {name: python for name, python in own.items() if name not in shared}
    inner = replace(
        scope.fork(), calling=(*scope.calling, function), own=own, results=[], exits=[], settled={}
    )
    inner.file, inner.line = function.statement.file, function.line
    inner.temporaries = set() if function.is_global else set(scope.temporaries)
    if function.is_global:
        inner.variables, inner.masks, inner.values = dict(scope.globals or scope.variables), (), {}
    inner.globals = scope.globals or scope.variables
    inner.variables = {
        name: replace(v, owned=False) if v.owned else v for name, v in inner.variables.items()
    }
    if shared:
        if not set(shared) <= inner.globals.keys() - scope.own.keys():
            raise Untranslatable("it assigns an outer variable that is not at the top level")
        inner.body.append(ast.Global([script.python_name(name) for name in shared]))
    borrowed = set(r_code.names_read(body, set(parameters))) & own.keys() & inner.variables.keys()
    for name in sorted(borrowed):
        if not isinstance(inner.variables[name].type, Function):
            value, own[name] = inner.read(name), inner.new_name(f"own_{own[name]}").id
            inner.emit("{} = {}", tree.name(own[name]), value)
            inner.bind(name, value)
    for name in own.keys() - borrowed:
        if name in inner.variables and not isinstance(inner.variables[name].type, Function):
            del inner.variables[name]
    return inner


def _translated(
    scope: Scope,
    function: Definition,
    code: Call,
    given: dict[str, Value],
    fixed: frozenset[str] = frozenset(),
) -> Translated:
    """The functions that are `fixed` are written into the body, and are no parameters."""
    if function in scope.calling:
        raise Untranslatable(
            f"{function.name} is called by a function that it calls", function.name
        )
    defaults, body = dict(code.items()[:-1]), desugar.with_lazy_defaults(code)
    body, shared = desugar.with_finally(body), effects.assigned_outside(body)
    inner, signature = _enter(scope, function, body, list(defaults)), dict[str, ast.expr | None]()
    for name in shared:
        inner.variables[name] = _loosened(inner.variables[name])
    before = dict(inner.variables)
    for name, default in defaults.items():
        if name == "..." and name in given:
            parts = inner.new_name("parts")
            inner.values = {**inner.values, name: Value(ast.Starred(parts), given[name].type)}
            signature[f"*{parts.id}"] = None
            continue
        usual = inner.translate(default) if desugar.is_written_out(default) else NULL
        if (
            name in given
            and given[name].is_null
            and default != GAP
            and usual is NULL
            and default != Constant("NULL", None)
        ):
            raise Untranslatable(f"{name} is NULL, and has a computed default")
        inner.bind(name, given.get(name) or replace(usual, type=joins.loosened(usual.type)))
        is_optional = default != GAP or name not in given or any(signature.values())
        signature[inner.python_name(name)] = usual.node if is_optional else None
    passed = {inner.python_name(n) for n in given if isinstance(given[n].type, Function)}
    if function.name:
        inner.callees = dict.fromkeys(passed - fixed)
    try:
        statements.perform(inner, body, statements.give_back)
    except passed_functions.NoParameter as error:
        if error.name not in passed:
            raise
        return _translated(scope, function, code, given, fixed | {error.name})
    callees = {name: each for name, each in inner.callees.items() if each and name in passed}
    signature = {n: each for n, each in signature.items() if n not in passed or n in callees}
    for name in shared:
        if _loosened(inner.variables[name]).type != before[name].type:
            raise Untranslatable(f"it changes what kind of value {name} has")
    if function.name and all(each.is_null for each in inner.results):
        inner.body = simplify.returning_nothing(inner.body)
    is_bare_return = isinstance(inner.body[-1], ast.Return) and inner.body[-1].value is None
    lines = inner.body[:-1] if is_bare_return else inner.body
    lines = simplify.returning_directly(simplify.simplified(lines))
    return Translated(tree.signature(signature), lines, _result(inner.results), callees)


def _loosened(variable: Variable) -> Variable:
    return Variable(
        variable.python, joins.loosened(variable.type), variable.made_by, variable.may_be_null
    )


def _after_call(scope: Scope, code: Code) -> None:
    """What the function may have assigned outside itself is no longer known so well."""
    for name in effects.assigned_outside(code, scope.variables):
        if name in scope.variables and name not in scope.own:
            scope.variables[name] = _loosened(scope.variables[name])


def _version(scope: Scope, function: Definition, found: Translated) -> ast.FunctionDef:
    """The `def` with this body. A function inside another is defined where it is called."""
    written = tree.definition("", found.parameters, found.body)
    for known in function.versions:
        if scope.script.code_of(known) == scope.script.code_of(written):
            break
    else:
        first = scope.script.python_name(function.name)
        taken = [each.name for each in function.versions]
        scope.script.rename(written, scope.script.new_name(first, taken) if taken else first)
        function.versions[known := written] = []
    if not function.is_global and known not in scope.body:
        scope.body.append(known)
    return known


def _either(a: Type, b: Type) -> Type:
    return joins.loosened(joins.either(a, b))


def _called_again(scope: Scope, function: Definition, given: dict[str, Value]) -> Value:
    """A call of a function in its own body. It is first taken to give what was returned so far."""
    known = function.recursion
    if not function.is_global or given.keys() != known.given.keys():
        raise Untranslatable(f"{function.name} calls itself with other kinds of argument")
    if any(each.may_be_null for each in given.values()) or not (known.result or scope.results):
        raise Untranslatable(f"{function.name} calls itself before it has returned anything")
    known.given = {name: _either(known.given[name], given[name].type) for name in given}
    known.result = known.result or joins.loosened(joins.any_of(v.type for v in scope.results))
    passed = {scope.script.python_name(name): value for name, value in given.items()}
    is_in_order = list(given) == list(function.code.names[: len(given)])
    name = tree.name(scope.script.python_name(function.name))
    scope.script.self_calls.add(name)
    node = tree.call(name, *passed.values()) if is_in_order else tree.call(name, **passed)
    return Value(node, joins.identified(known.result))


def _settled(scope: Scope, function: Definition, code: Call, given: dict[str, Value]) -> Translated:
    """The body is translated until what its calls of itself take and give stays true."""
    if function in scope.calling:
        return _translated(scope, function, code, given)
    known = function.recursion = Recursion({name: each.type for name, each in given.items()})
    for _ in range(_MOST_PASSES):
        found = _translated(scope, function, code, given)
        if known.result is None:
            return found
        result = _either(known.result, found.result.type)
        if found.result.may_be_null or Mixed() in (result, *known.given.values()):
            break
        if result == known.result and all(given[n].type == known.given[n] for n in given):
            return found
        known.result = result
        given = {name: replace(each, type=known.given[name]) for name, each in given.items()}
    raise Untranslatable(f"what {function.name} takes or gives changes as it calls itself")


def _remembered(
    scope: Scope, function: Definition, code: Call, given: dict[str, Value]
) -> Translated:
    outer = (scope.globals or scope.variables) if function.is_global else scope.variables
    read = [outer[name].facts() for name in effects.names_reached(code, outer) if name in outer]
    facts = ((name, each.type, each.may_be_null) for name, each in given.items())
    plan = scope.script.plan, frozenset(scope.script.options)
    key = code, plan, scope.general, *read, *facts
    if key not in function.calls or not function.is_global:
        function.calls[key] = _settled(scope, function, code, given)
    found: Translated = function.calls[key]
    return found


def _is_all_python(scope: Scope, function: Definition, code: Call, given: dict[str, Value]) -> bool:
    """Whether it makes no call to R, and Python knows what kind each item of its result is."""
    try:
        found = _remembered(scope, function, code, given)
    except Untranslatable:
        return False
    result = found.result.type
    is_mixed = isinstance(result, ListOf) and result.item == Mixed()
    is_mixed |= isinstance(result, Record) and Mixed() in dict(result.items).values()
    return not is_mixed and scope.script.r_calls.keys().isdisjoint(tree.walk(found.body))


def _narrowed_if_need_be(code: Call, known: dict[str, Any], works: Callable[[Call], bool]) -> Call:
    """The function for as few of its `known` arguments as it takes to do without R."""
    narrowest = narrowing.narrowed(code, known)
    if narrowest == code or works(code) or not works(narrowest):
        return code
    for name in list(known):
        others = {each: value for each, value in known.items() if each != name}
        known = others if works(narrowing.narrowed(code, others)) else known
    return narrowing.narrowed(code, known)


def called(scope: Scope, function: Definition, code: Call, given: dict[str, Value]) -> Value:
    if scope.calling[-1:] == (function,):
        return _called_again(scope, function, given)
    usual, loose = scope.script.shared.arguments.get(function.code, {}), {}
    for name, value in given.items():
        type_ = joins.widened(joins.loosened(value.type), usual.get(name))
        loose[name] = Value(NULL.node, type_, may_be_null=value.may_be_null)
    if function.name not in effects.names_used(code):  # or it may give itself other arguments
        known = narrowing.fixed_arguments(code, {name: v.constant for name, v in given.items()})
        works = partial(_is_all_python, scope, function, given=loose)
        code = _narrowed_if_need_be(code, known, works)
    found = _remembered(scope, function, code, loose)
    version = _version(scope, function, found)
    function.versions[version].append({name: value.type for name, value in loose.items()})
    in_order, named = list[Value](), dict[str, Value]()
    passed = {scope.script.python_name(name): value for name, value in given.items()}
    for name, callee in found.callees.items():
        handed_on = getattr(passed[name].node, "id", "")
        passed[name] = replace(NULL, node=passed_functions.as_parameter(scope, handed_on, callee))
    for at, parameter in enumerate(each.arg for each in version.args.args):
        if (
            parameter in passed
            and at == len(in_order)
            and at < len(version.args.args) - len(version.args.defaults)
        ):
            in_order.append(passed[parameter])
        elif parameter in passed:
            named[parameter] = passed[parameter]
    named |= {each.arg: passed[each.arg] for each in version.args.kwonlyargs if each.arg in passed}
    rest = getattr(given.get("..."), "items", ())
    node = tree.call(tree.name(version.name), *in_order, *rest, **named)
    scope.script.own_calls[node] = function, version
    _after_call(scope, code)
    return replace(
        found.result, node=node, type=joins.identified(joins.forgetting(found.result.type))
    )


def callback(scope: Scope, hint: str, code: Call, types: Sequence[Type]) -> Value:
    """A function as something to pass to a twin. The value's type is that of its results."""
    parameters = code.names[:-1]
    given = {name: Value(NULL.node, type_) for name, type_ in zip(parameters, types, strict=False)}
    found = _translated(scope, defined(scope, "", code), code, given)
    _after_call(scope, code)
    result = replace(found.result, type=joins.forgetting(found.result.type))
    return replace(result, node=as_callable(scope, hint, found.parameters, found.body))


def procedure(scope: Scope, block: Code) -> list[ast.stmt]:
    """A block with variables of its own, whose value is not used."""
    inner = _enter(scope, defined(scope, "", desugar.function_of([], block)), block, [])
    statements.perform(inner, block, statements.discard)
    return inner.body


def as_callable(
    scope: Scope, hint: str, parameters: ast.arguments, body: list[ast.stmt]
) -> ast.expr:
    """The function that is only called, a lambda, or else the name of a new `def`."""
    if len(body) == 1 and isinstance(body[0], ast.Return) and body[0].value:
        value = body[0].value
        if isinstance(value, ast.Call) and not value.keywords and tree.is_simple(value.func):
            passed = [getattr(argument, "id", None) for argument in value.args]
            own = [each.arg for each in parameters.args]
            if own and passed == own and not tree.names_in(value.func) & set(own):
                if value in scope.script.own_calls:
                    scope.script.own_calls[value.func] = scope.script.own_calls[value]
                return value.func
        return ast.Lambda(parameters, value)
    name = scope.new_name(hint)
    scope.body.append(tree.definition(name.id, parameters, body))
    return name


def of_frame(scope: Scope, frame: Value, lower: Callable[[Scope], Value]) -> Value:
    """A function of a data frame, in whose body the columns are variables."""
    inner = scope.fork()
    outer = {getattr(mask.node, "id", "") for mask in scope.masks}
    names = [scope.script.new_name(hint, outer) for hint in _FOR_A_FRAME]
    parameter = tree.name(next((each for each in names if each in _FOR_A_FRAME), names[0]))
    value = lower(inner.masked_by(Value(parameter, frame.type)))
    body = [*inner.body, ast.Return(value.node)]
    if value.constant is not None:
        return value
    return Value(
        as_callable(scope, "of_rows", tree.signature({parameter.id: None}), body), value.type
    )
