"""Choosing and adding rows and columns by their names: `with`, `subset`, `transform`, `head`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import indexing
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import keywords
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import (
    Untranslatable,
    Value,
)
from rdiscrim.migration.migrate.translation.replacement import column_for
from rdiscrim.migration.migrate.translation.subscripts import Axis, Key, key_of
from rdiscrim.migration.run.r_code import (
    GAP,
    Call,
    Code,
    Constant,
    Name,
    is_call,
    names_read,
    text_of,
)


def masked(scope: Scope, frame: Value) -> Scope:
    """A scope in which the frame's columns are variables."""
    if not frame.has("frame"):
        raise Untranslatable(f"{frame.describe()} stands where a data frame is needed")
    return scope.within(masks=(*scope.masks, frame))


def with_data(scope: Scope, arguments: Arguments) -> Value:
    return masked(scope, scope.repeatable(arguments["data"], "rows")).translate(
        arguments.code("expr")
    )


def _as_text(code: Code, columns: Any) -> Code:
    """`select = c(a, b)` with its columns' names in quotes."""
    if isinstance(code, Name) and code.name in columns:
        return Constant("character", code.name)
    if isinstance(code, Call) and code.name in ("c", "("):
        return replace(code, arguments=tuple(_as_text(part, columns) for part in code.arguments))
    return code


def chosen_columns(scope: Scope, frame: Value, code: Code) -> Value:
    """The columns that subset's `select` or dplyr's names."""
    if isinstance(code, Call) and code.name in ("-", "!") and len(code.arguments) == 1:
        dropped = chosen_columns(scope, frame, code.arguments[0])
        named = (
            scope.fork().translate(_as_text(code.arguments[0], frame.live))
            if not is_call(code.arguments[0], ":", "(")
            else None
        )
        labels = to.bare(scope, named).code if named and named.has("text") else f"{dropped}.columns"
        return scope.value(f"{frame}.drop(columns={labels})", **frame.facts())
    if isinstance(code, Call) and code.name in ("(", "c") and len(code.arguments) == 1:
        return chosen_columns(scope, frame, code.arguments[0])
    if (
        isinstance(code, Call)
        and code.name == ":"
        and all(isinstance(end, Name) and end.name in frame.live for end in code.arguments)
    ):
        first, last = map(text_of, code.arguments)
        return scope.value(f"{frame}.loc[:, {first!r}:{last!r}]", **frame.facts())
    return indexing.columns_of(
        scope, frame, key_of(scope, _as_text(code, frame.live), Axis(frame, 1)).kept()
    )


def subset(scope: Scope, arguments: Arguments) -> Value:
    x = scope.repeatable(arguments["x"], "rows")
    inner = masked(scope, x) if x.has("frame") else scope
    rows = key_of(
        inner,
        arguments.code("subset") if "subset" in arguments else GAP,
        Axis(x, 0),
        na_as_false=True,
    )
    if rows.kind not in ("mask", "all"):
        raise Untranslatable("the condition of subset() is not one for each row")
    found = indexing.rows_of(scope, x, rows)
    return (
        chosen_columns(scope, found, arguments.code("select")) if "select" in arguments else found
    )


def transform(scope: Scope, arguments: Arguments) -> Value:
    frame = scope.repeatable(arguments["_data"], "rows")
    inner = masked(scope, frame)
    columns = [
        (name, column_for(scope, frame, inner.translate(code))) for name, code in arguments.dots
    ]
    na = frame.na or any(value.na for _, value in columns)
    return scope.value(
        f"{frame}.assign({keywords(columns)})", **frame.facts(na=na, complete=frozenset())
    )


def within(scope: Scope, arguments: Arguments) -> Value:
    """R puts the new columns last, in the reverse of the order in which they are made."""
    frame, body = scope.repeatable(arguments["data"], "rows"), arguments.code("expr")
    columns: dict[str, Value] = {}
    inner = masked(scope, frame)
    for step in body.arguments if isinstance(body, Call) and body.name == "{" else [body]:
        name = (
            text_of(step.arguments[0])
            if isinstance(step, Call) and step.name in ("<-", "=")
            else None
        )
        if not isinstance(step, Call) or not name or columns.keys() & set(names_read(step)):
            raise Untranslatable("there is no rule for within() but with independent assignments")
        columns[name] = column_for(scope, frame, inner.translate(step.arguments[1]))
    na = frame.na or any(value.na for value in columns.values())
    code = f"{frame}.assign({keywords(reversed(columns.items()))})"
    return scope.value(code, **frame.facts(na=na, complete=frozenset()))


def first_or_last(scope: Scope, arguments: Arguments) -> Value:
    x, is_head = arguments["x"], arguments.call.name == "head"
    n = to.integer(scope, arguments["n"]) if "n" in arguments else scope.value("6", low=6)
    if not x.has("vector", "matrix", "frame"):
        raise Untranslatable(f"there is no rule for the rows of {x.describe()}")
    facts = x.facts(rows=Key("mask").rows_from(x), least=min(x.least, int(max(n.low or 0, 0))))
    if x.has("pandas"):
        return scope.value(f"{x}.{arguments.call.name}({n})", **facts)
    return scope.value(f"{x}[:{n}]" if is_head else f"{x}[::-1][:{n}][::-1]", **facts)
