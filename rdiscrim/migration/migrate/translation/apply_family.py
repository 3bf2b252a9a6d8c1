"""sapply and its kin, as comprehensions."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import own_functions
from rdiscrim.migration.migrate.translation.call_arguments import Arguments, Dots
from rdiscrim.migration.migrate.translation.r_scope import Builtin, Function, Scope, is_function
from rdiscrim.migration.migrate.translation.r_values import Rows, Untranslatable, Value
from rdiscrim.migration.migrate.translation.statements import elements
from rdiscrim.migration.run.r_code import Call, Constant, Name, call

_ALONG_AN_AXIS = {"sum": "sum", "mean": "mean", "max": "max", "min": "min"}
_ELEMENT, _FUNCTION = " element", " function"  # names that no script has


def _function(scope: Scope, arguments: Arguments, parameter: str = "FUN") -> Value:
    code = arguments.code(parameter)
    value = scope.translate(Name(code.value) if isinstance(code, Constant) else code)
    if not is_function(value) and isinstance(code, Name):
        return Value("None", Builtin(code.name))  # R passes over a variable of the same name
    return value


def _body(
    scope: Scope, function: Value, element: Value, dots: Dots, hint: str
) -> tuple[str, Value]:
    """The name of the comprehension's variable, and the function's result for it."""
    inner, live = scope.within(), function.live
    if isinstance(live, Function) and not live.name and live.code.names[0]:
        name = scope.script.python_name(live.code.names[0])
        variable = replace(element, code=name)
    else:
        variable = replace(element, code=scope.script.new_name(hint, scope.temporaries))
    shadowed = (
        {variable.code: scope.namespace[variable.code]} if variable.code in scope.namespace else {}
    )
    scope.temporaries.add(variable.code)
    inner.namespace[variable.code] = element.live
    inner.variables |= {_ELEMENT: variable, _FUNCTION: function}
    use = Call(
        Name(_FUNCTION),
        (Name(_ELEMENT), *(code for _, code in dots)),
        ("", *(name for name, _ in dots)),
    )
    try:
        if isinstance(live, Builtin):
            return variable.code, inner.within(inline=True).translate(use)
        return variable.code, own_functions.inlined(inner, live, use) or inner.translate(use)
    finally:
        scope.namespace.update(shadowed)


def _gathered(
    scope: Scope, body: Value, loop: str, label: str | None, simplify: bool, least: int
) -> Value:
    """The results as a list, or if `simplify` as a vector or the columns of a matrix."""
    facts = {"na": body.na, "low": body.low, "whole": body.whole, "least": least}
    if simplify and body.has("factor"):
        raise Untranslatable("there is no rule for simplifying factors")
    single = body.has("scalar") or (body.has("vector", "matrix") and np.size(body.live) == 1)
    code = (
        body.code
        if body.has("scalar") or not (simplify and single)
        else f"np.asarray({body}).item()"
    )
    results = f"{{{label}: ({code}) {loop}}}" if label else f"[({code}) {loop}]"
    if not simplify or not body.has("scalar", "vector"):
        if simplify and not single:
            raise Untranslatable(f"there is no rule for simplifying {body.describe()}")
        if not simplify:
            return scope.value(results, na=body.na, frame=body.frame, least=least, invisible=False)
    if single:
        return scope.value(
            f"pd.Series({results})" if label else f"np.array({results})", named=True, **facts
        )
    if label:
        return scope.value(f"as_columns({results})", **facts)
    if body.named and body.rows is None:
        return scope.value(f"as_columns(dict(enumerate({results})))", **facts)
    return scope.value(f"np.column_stack({results})", **facts)


def over_elements(scope: Scope, arguments: Arguments) -> Value:
    """lapply, sapply and vapply."""
    arguments.ignore("FUN.VALUE")
    x, simplify = (
        arguments["X"],
        arguments.call.name != "lapply" and arguments.constant("simplify", True),
    )
    iterable, firsts = elements(scope, x)
    hint = "column" if x.has("frame") else "item"
    name, body = _body(scope, _function(scope, arguments), firsts[0], arguments.dots, hint)
    key = scope.script.new_name("name", scope.temporaries)
    if x.has("frame", "dict") or (x.named and x.rows is None):
        return _gathered(scope, body, f"for {key}, {name} in {x}.items()", key, simplify, x.least)
    by_text = (
        x.has("text") and arguments.call.name != "lapply" and arguments.constant("USE.NAMES", True)
    )
    return _gathered(
        scope, body, f"for {name} in {iterable}", name if by_text else None, simplify, x.least
    )


def replicate(scope: Scope, arguments: Arguments) -> Value:
    times = to.integer(scope, arguments["n"])
    function = scope.translate(Call(Name("function"), (arguments.code("expr"),), ("",)))
    use = call(_FUNCTION)
    inner = scope.within()
    inner.variables[_FUNCTION] = function
    body = own_functions.inlined(inner, function.live, use) or inner.translate(use)
    simplify = arguments.constant("simplify", True)
    return _gathered(
        scope, body, f"for _ in range({times})", None, bool(simplify), int(times.low or 0)
    )


def apply(scope: Scope, arguments: Arguments) -> Value:
    x, margin, function = (
        to.numeric(scope, arguments["X"]),
        arguments.constant("MARGIN"),
        _function(scope, arguments),
    )
    if margin not in (1, 2) or not x.has("matrix", "frame"):
        raise Untranslatable("there is no rule for apply() but over the rows or columns of a table")
    rows, least = x.rows if margin == 1 else None, x.least if margin == 1 else 1
    if (
        isinstance(function.live, Builtin)
        and function.live.name in _ALONG_AN_AXIS
        and not arguments.dots
    ):
        code = f"{to.known(scope, x)}.{_ALONG_AN_AXIS[function.live.name]}(axis={2 - margin})"
        return scope.value(code, named=True, rows=rows, least=least)
    labelled = x.has("pandas") and x.live.axes[margin - 1].dtype.kind != "i"
    if labelled or (x.has("pandas") and scope.script.careful):
        pairs = f"{x}.iterrows()" if margin == 1 else f"{x}.items()"
        first = scope.value(f"next({pairs})[1]", na=x.na, named=margin == 1, least=2)
    else:
        pairs = f"{to.array(scope, x)}{'' if margin == 1 else '.T'}"
        first = scope.value(f"{pairs}[0]", na=x.na, least=2)
    name, body = _body(scope, function, first, arguments.dots, "row" if margin == 1 else "column")
    key = scope.script.new_name("name", scope.temporaries) if labelled else None
    target = f"{key or '_'}, {name}" if first.has("series") else name
    return _gathered(scope, body, f"for {target} in {pairs}", key, True, least)


def _groups(scope: Scope, x: Value, by: Value) -> Value:
    if by.has("list") and len(by.live) == 1:
        by = scope.value(f"list({by}.values())[0]" if by.has("dict") else f"{by}[0]", na=by.na)
    if not by.has("vector") or not x.has("vector", "frame"):
        raise Untranslatable("there is no rule for splitting but by one vector")
    return scope.value(f"split_by({x}, {by})", na=x.na, frame=x.frame, least=1)


def split(scope: Scope, arguments: Arguments) -> Value:
    groups = _groups(scope, arguments["x"], arguments["f"])
    if all(isinstance(level, str) for level in groups.live):
        return groups
    return scope.value(
        f"{{as_text(level): part for level, part in {groups}.items()}}", **groups.facts()
    )


def tapply(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["X"]
    groups = _groups(scope, x, arguments["INDEX"])
    first = scope.value(
        f"max({groups}.values(), key=len)", **x.facts(rows=x.rows and Rows(), least=1)
    )
    name, body = _body(scope, _function(scope, arguments), first, arguments.dots, "group")
    body = replace(to.scalar(scope, body), na=True)
    body = replace(body, code=f"{body} if len({name}) else np.nan")
    key = scope.script.new_name("level", scope.temporaries)
    return _gathered(scope, body, f"for {key}, {name} in {groups}.items()", key, True, 1)


def do_call(scope: Scope, arguments: Arguments) -> Value:
    """`do.call(rbind, parts)` and `do.call(cbind, parts)`."""
    function, parts = _function(scope, arguments, "what").live, arguments["args"]
    if not parts.has("list") or function not in (Builtin("rbind"), Builtin("cbind")):
        raise Untranslatable("there is no rule for do.call() but of rbind or cbind")
    first, by_row = elements(scope, parts)[1][0], function.name == "rbind"
    items = f"{parts}.values()" if parts.has("dict") else parts.code
    if first.has("frame"):
        return scope.value(
            f"{'stack_rows' if by_row else 'side_by_side'}(*{items})",
            frame=True,
            na=parts.na,
            rows=Rows(),
        )
    if first.has("vector") and first.has("number") and (parts.has("dict") or first.named):
        named = parts.code if parts.has("dict") else f"dict(enumerate({parts}))"
        return scope.value(f"as_columns({named}){'.T' if by_row else ''}", na=parts.na)
    to.number(scope, first)
    return scope.value(f"np.{'vstack' if by_row else 'column_stack'}(list({items}))", na=parts.na)
