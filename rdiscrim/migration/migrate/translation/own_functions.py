"""The script's own functions, each translated for the arguments that it is called with."""

from __future__ import annotations

import functools
from dataclasses import replace

from rdiscrim.migration.migrate.translation import python_code, statements, twin_rules
from rdiscrim.migration.migrate.translation.call_arguments import match
from rdiscrim.migration.migrate.translation.r_scope import Function, Scope, is_function
from rdiscrim.migration.migrate.translation.r_values import (
    MANY,
    Rows,
    Untranslatable,
    Value,
    either,
    same_kind,
)
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.dataflow import TEXTBOOK
from rdiscrim.migration.run.r_code import GAP, Call, Code, Constant, Name, is_call


def parameters_of(function: Function) -> dict[str, Code]:
    return dict(function.code.items()[:-1])


def _as_parameter(value: Value) -> Value:
    """With few enough facts that most calls share one translation."""
    low = 1 if value.is_at_least(1) else None
    rows = value.rows and Rows(value.rows.faithful)
    return replace(value, low=low, least=min(value.least, MANY), rows=rows)


def _targets(body: Code, operators: tuple[str, ...], parts_only: bool = False) -> list[str]:
    assignments = [
        c for c in r_code.walk(body, False) if isinstance(c, Call) and c.name in operators
    ]
    targets = [
        c.arguments[0] for c in assignments if not parts_only or isinstance(c.arguments[0], Call)
    ]
    return list(dict.fromkeys(filter(None, map(r_code.assigned_name, targets))))


def _signature(inner: Scope, function: Function, given: dict[str, Value]) -> list[str]:
    """Bind the parameters, and write the lines that fill in the computed defaults."""
    signature, computed = list[str](), []
    for name, default in parameters_of(function).items():
        if name == "..." or (name in given and is_function(given[name])):
            inner.variables[name] = given.get(name, Value("None", None))
            continue
        fixed = isinstance(default, Constant) or default in (Name("T"), Name("F"))
        usual = inner.translate(default) if fixed else inner.value("None")
        python = inner.bind(name, _as_parameter(given.get(name, usual))).code
        optional = default != GAP or name not in given or any("=" in each for each in signature)
        signature.append(f"{python}={usual.code}" if optional else python)
        if not fixed and default != GAP and name not in given:
            computed.append((name, default))
    for name, default in computed:
        value = inner.translate(default)
        python = inner.bind(name, value).code
        if is_function(value):
            inner.variables[name] = value
        else:
            inner.lines += [f"if {python} is None:", f"    {python} = {value.code}"]
    return signature


def _translated(scope: Scope, function: Function, given: dict[str, Value]) -> tuple[str, Value]:
    """The source after the function's name, and what is known of its result."""
    home = (scope.outer or scope) if function.is_global else scope
    body, script = function.code.arguments[-1], scope.script
    shared = _targets(body, ("<<-",))
    inner = home.fork(
        outer=scope.outer or scope,
        calling=(*scope.calling, function),
        own=frozenset({*parameters_of(function), *r_code.names_assigned(body)} - set(shared)),
        masks=(),
        returned=[],
        temporaries=set(),
        inline=False,
        file=function.statement.file,
        line=function.statement.line if function.is_global else scope.line,
    )
    if shared:
        inner.lines.append(f"global {', '.join(map(script.python_name, shared))}")
    signature = _signature(inner, function, given)
    for name in _targets(body, ("<-", "="), parts_only=True):
        if name in given and given[name].has("array", "pandas", "list"):
            python = script.python_name(name)
            copied = f"deepcopy({python})" if given[name].has("list") else f"{python}.copy()"
            inner.emit(f"{python} = {copied}")
    statements.perform(inner, body, statements.give_back)
    for name in shared:
        home.variables[name] = replace(
            either(home.variables[name], inner.variables[name]), low=None
        )
    results = [value for value in inner.returned if not value.has("null")] or inner.returned
    if not results or not all(same_kind(value, results[0]) for value in results):
        raise Untranslatable(
            f"what kind of value {function.name or 'a function'} gives depends on the data"
        )
    lines = inner.lines[:-1] if inner.lines[-1] == "return" else inner.lines
    source = "\n".join([f"({', '.join(signature)}):", *python_code.indented(lines)])
    return source, functools.reduce(either, results)


def _defined(scope: Scope, function: Function, source: str) -> str:
    """The Python name of this translation, which is made ready to call."""
    script = scope.script
    if not function.is_global:
        parameters = [script.python_name(each) for each in parameters_of(function)]
        hint = f"result_for_{parameters[0]}" if parameters else "one_round"
        name = (
            script.python_name(function.name)
            if function.name
            else scope.temporary(hint, Value("None", None)).code
        )
        if scope.inline:
            raise Untranslatable("a function is defined where only an expression can stand")
        scope.lines += f"def {name}{source}".split("\n")
    else:
        known = function.versions | {
            text: name for each, name, text in script.defined if each is function
        }
        first = script.python_name(function.name)
        name = known.get(source) or (script.new_name(first, known.values()) if known else first)
        script.defined.append((function, name, source))
    home = (scope.outer or scope) if function.is_global else scope
    home.run(f"def {name}{source}")
    scope.namespace[name] = home.namespace[name]
    return name


def called_with(scope: Scope, function: Function, given: dict[str, Value]) -> Value:
    if function in scope.calling:
        raise Untranslatable(f"{function.name} calls itself")
    if any(
        isinstance(value.live, Function) and not value.live.is_global for value in given.values()
    ):
        raise Untranslatable(f"{function.name} is handed a function that has no name")
    source, result = _translated(scope, function, given)
    name, parts, in_order = _defined(scope, function, source), [], True
    for parameter in parameters_of(function):
        if parameter in given and not is_function(given[parameter]):
            keyword = "" if in_order else f"{scope.script.python_name(parameter)}="
            parts.append(f"{keyword}{given[parameter]}")
        elif parameter not in given:
            in_order = False
    return scope.value(f"{name}({', '.join(parts)})", **result.facts(), invisible=result.invisible)


def call_of(scope: Scope, function: Function, call: Call) -> Value:
    codes, dots = match(call, list(parameters_of(function)))
    if dots:
        raise Untranslatable(f"{function.name} is given arguments through its dots")
    given = {name: scope.translate(code) for name, code in codes.items()}
    if TEXTBOOK.match(function.name) and not scope.script.careful:
        return twin_rules.textbook(scope, function, given)
    return called_with(scope, function, given)


def inlined(scope: Scope, function: Function, call: Call) -> Value | None:
    """The body of a nameless function of one expression, for use in a comprehension."""
    body = function.code.arguments[-1]
    while is_call(body, "{", "return") and isinstance(body, Call) and len(body.arguments) == 1:
        body = body.arguments[0]
    codes, dots = match(call, list(parameters_of(function)))
    if function.name or dots or codes.keys() != parameters_of(function).keys():
        return None
    inner = scope.fork(inline=True)
    for name, code in codes.items():
        inner.variables[name] = scope.translate(code)
    try:
        return inner.translate(body)
    except Untranslatable:
        return None
