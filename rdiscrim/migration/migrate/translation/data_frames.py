"""Making and joining data frames and matrices."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.program_helpers import syntactic
from rdiscrim.migration.migrate.translation.python_code import dictionary, keywords, listed
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import (
    MANY,
    Rows,
    Untranslatable,
    Value,
    cells_of,
)
from rdiscrim.migration.migrate.translation.replacement import column_for
from rdiscrim.migration.migrate.translation.vectors import of_one_type
from rdiscrim.migration.run.r_code import Call, Name
from rdiscrim.models.textbook.blong import Blong

Named = list[tuple[str, Value]]

_DEFAULT_NAMES = "rename(columns=lambda j: f'{}{{j + 1}}')"


def _is_table(value: Value) -> bool:
    return value.has("frame", "matrix")


def _from_vectors(scope: Scope, columns: Named) -> Value:
    """A DataFrame, with the index of the first Series among the longest."""
    longest = max((value for _, value in columns), key=lambda value: np.size(value.live))
    full = [value for _, value in columns if np.size(value.live) == np.size(longest.live)]
    lead = next((value for value in full if value.has("series")), longest)
    if lead.has("scalar"):
        return scope.value(
            f"pd.DataFrame({dictionary((n, f'[{v}]') for n, v in columns)})",
            least=1,
            rows=Rows(True, True),
        )
    codes = [
        (name, to.bare(scope, v) if v is lead else column_for(scope, lead, v))
        for name, v in columns
    ]
    rows = (
        Rows(unique=bool(lead.rows and lead.rows.unique))
        if lead.has("series")
        else Rows(True, True)
    )
    if len({name for name, _ in columns}) == len(columns):
        return scope.value(f"pd.DataFrame({dictionary(codes)})", least=lead.least, rows=rows)
    numbered = dictionary((str(at), value) for at, (_, value) in enumerate(codes))
    return scope.value(
        f"pd.DataFrame({numbered}).set_axis({[n for n, _ in columns]!r}, axis=1)",
        least=lead.least,
        rows=rows,
    )


def _joined(scope: Scope, parts: Named) -> Value:
    """Tables and named vectors as the columns of one DataFrame."""
    tables = [value for _, value in parts if _is_table(value)]
    if not tables:
        return _from_vectors(scope, parts)
    first, rest = parts[0][1], parts[1:]
    names = [name for name, _ in rest]
    if (
        tables == [first]
        and first.has("pandas")
        and not set(names) & set(first.live)
        and all(names)
        and len(set(names)) == len(names)
    ):
        columns = keywords((name, column_for(scope, first, value)) for name, value in rest)
        return scope.value(
            f"{first}.assign({columns})" if rest else first.code, rows=first.rows, least=first.least
        )
    codes = []
    for name, value in parts:
        if not _is_table(value) and np.size(value.live) != len(tables[0].live):
            value = scope.value(f"recycled({to.flat(scope, value)}, len({tables[0]}))")
        codes.append(
            value.code if _is_table(value) or value.has("null") else dictionary([(name, value)])
        )
    unique = all(value.rows and value.rows.unique for _, value in parts if value.has("pandas"))
    faithful = _is_table(first) and first.rows is not None and first.rows.faithful
    return scope.value(
        f"side_by_side({listed(codes)})", rows=Rows(faithful, unique), least=tables[0].least
    )


def as_frame(scope: Scope, value: Value, letter: str = "V") -> Value:
    """A matrix, list or prediction as a data frame."""
    if value.has("prediction"):
        return scope.value(f"{value}.to_frame()", **value.facts(frame=True))
    if value.has("dict"):
        return scope.value(f"as_columns({value})", frame=True, na=value.na, rows=Rows())
    if not _is_table(value):
        raise Untranslatable(f"there is no rule for {value.describe()} as a data frame")
    code = value.code if value.has("pandas") else f"pd.DataFrame({value})"
    if value.has("array") or isinstance(value.live.columns, pd.RangeIndex):
        code = f"({code}).{_DEFAULT_NAMES.format(letter)}"
    elif "" in value.live.columns:
        names = f"[as_text(name) or f'{letter}{{j + 1}}' for j, name in enumerate({value}.columns)]"
        code = f"{value}.set_axis({names}, axis=1)"
    elif value.live.columns.dtype.kind in "iufb":
        code = f"({code}).rename(columns=as_text)"
    return scope.value(
        code, **value.facts(frame=True, rows=value.rows or Rows(True, value.has("array")))
    )


def _frame_parts(scope: Scope, arguments: Arguments) -> Named:
    parts = []
    for (name, value), (_, code) in zip(arguments.dot_values(), arguments.dots, strict=True):
        if isinstance(value.live, Blong):
            raise Untranslatable("R makes a column of each element of this one-row matrix")
        if not value.has("scalar", "vector", "null"):
            unnamed = value.has("array") or isinstance(
                getattr(value.live, "columns", None), pd.RangeIndex
            )
            plain_name = unnamed and name.isalnum()
            value = as_frame(scope, value, f"{name}." if plain_name else "" if name else "X")
            if value.live.shape[1] == 1 and unnamed:
                value = scope.value(
                    f"{value}.set_axis([{name or deparse(code)!r}], axis=1)", **value.facts()
                )
            elif name and not plain_name and value.live.shape[1] > 1:
                value = scope.value(f"{value}.add_prefix({f'{name}.'!r})", **value.facts())
        parts.append((name or deparse(code), value))
    return parts


def _frame_facts(joined: Value, parts: Named) -> dict[str, Any]:
    complete = {name for name, value in parts if not value.na}
    for _, value in parts:
        if value.has("frame"):
            complete |= value.complete if value.na else set(value.live.columns)
    return joined.facts(
        frame=True, na=any(value.na for _, value in parts), complete=frozenset(complete)
    )


def _made_unique(names: list[str]) -> list[str]:
    unique = list[str]()
    for name in names:
        options = (name, *(f"{name}.{number}" for number in range(1, len(names) + 1)))
        unique.append(next(n for n in options if n not in unique and (n == name or n not in names)))
    return unique


def data_frame(scope: Scope, arguments: Arguments) -> Value:
    parts = _frame_parts(scope, arguments)
    if not parts:
        return scope.value("pd.DataFrame()", frame=True, rows=Rows())
    checks = arguments.call.name == "data.frame" and arguments.constant("check.names", True)
    if arguments.constant("stringsAsFactors"):
        parts = [
            (name, to.factor(scope, v) if v.has("text") and not _is_table(v) else v)
            for name, v in parts
        ]
    if checks:
        for at, (name, value) in enumerate(parts):
            if value.has("frame") and any(syntactic(each) != each for each in value.live):
                value = scope.value(f"{value}.rename(columns=syntactic)", **value.facts())
            parts[at] = syntactic(name), value
    joined = _joined(scope, parts)
    code = joined.code
    if checks and not joined.live.columns.is_unique:
        code = f"{joined}.set_axis({_made_unique(list(joined.live))!r}, axis=1)"
    facts = _frame_facts(joined, parts)
    if "row.names" in arguments:
        labels = arguments["row.names"]
        code = (
            f"({code}).reset_index(drop=True)"
            if labels.has("null")
            else f"({code}).set_axis({to.flat(scope, to.text(scope, labels))})"
        )
        facts["rows"] = Rows(True, True)
    return scope.value(code, **facts)


def as_data_frame(scope: Scope, arguments: Arguments) -> Value:
    x = arguments["x"]
    if x.has("pandas") and x.whole and x.rows is None and not scope.script.careful:  # as a table is
        return scope.value(f"as_long({x})", frame=True, rows=Rows(True, True), least=1)
    if x.has("vector"):
        return replace(
            _from_vectors(scope, [(deparse(arguments.code("x")), x)]), frame=True, na=x.na
        )
    return as_frame(scope, x)


def _matrix_parts(scope: Scope, arguments: Arguments, values: list[Value]) -> Named:
    """R names a vector's row or column after its variable."""
    names = [name or (code.name if isinstance(code, Name) else "") for name, code in arguments.dots]
    return list(zip(names, of_one_type(scope, values), strict=True))


def cbind(scope: Scope, arguments: Arguments) -> Value:
    values = [value for _, value in arguments.dot_values()]
    if any(value.has("frame") for value in values):
        parts = _frame_parts(scope, arguments)
        joined = _joined(scope, parts)
        return scope.value(joined.code, **_frame_facts(joined, parts))
    parts = _matrix_parts(scope, arguments, values)
    facts = {
        **cells_of(*(value for _, value in parts)),
        "least": max(value.least for value in values),
    }
    if any(
        value.has("matrix") and value.has("pandas") or name and not _is_table(value)
        for name, value in parts
    ) or any(v.named and v.rows is None for v in values):
        joined = _joined(scope, parts)
        return scope.value(joined.code, rows=joined.rows, **facts)
    longest = max(values, key=lambda value: len(np.atleast_1d(value.live)))
    columns = []
    for _, value in parts:
        short = len(np.atleast_1d(value.live)) != len(np.atleast_1d(longest.live))
        columns.append(
            f"recycled({to.flat(scope, value)}, len({longest}))"
            if short
            else to.array(scope, value).code
        )
    return scope.value(f"np.column_stack([{listed(columns)}])", **facts)


def rbind(scope: Scope, arguments: Arguments) -> Value:
    values = [value for _, value in arguments.dot_values()]
    facts = {
        **cells_of(*values),
        "least": sum(max(value.least, 1) if _is_table(value) else 1 for value in values),
    }
    present = [value for value in values if not value.has("null")]
    if any(value.has("frame") for value in values):
        if not all(value.has("frame") for value in present):
            raise Untranslatable(
                "there is no rule for adding a row to a data frame but from another"
            )
        plain = all(
            v.has("frame")
            and v.live.index.dtype.kind == "i"
            and "category" not in set(map(str, v.live.dtypes))
            for v in values
        )
        plain = plain and not scope.script.careful
        code = (
            f"pd.concat([{listed(values)}], ignore_index=True)"
            if plain
            else f"stack_rows({listed(values)})"
        )
        return scope.value(code, frame=True, rows=Rows(unique=plain), **facts)
    parts = [
        (name, value)
        for name, value in _matrix_parts(scope, arguments, values)
        if not value.has("null")
    ]
    labelled = next(
        (v for _, v in parts if v.has("matrix") and v.has("pandas") or v.named and v.rows is None),
        None,
    )
    if (
        labelled
        and not any(name for name, value in parts if not _is_table(value))
        and all(v.has("matrix") and v.has("pandas") for _, v in parts)
        and all(v.live.columns.equals(labelled.live.columns) for _, v in parts)
        and labelled.rows
    ):
        numbered = ", ignore_index=True" if labelled.live.index.dtype.kind == "i" else ""
        return scope.value(
            f"pd.concat([{listed(v for _, v in parts)}]{numbered})", rows=Rows(), **facts
        )
    if scope.script.careful:  # in a loop, the first may still be NULL
        rows = (v if v.named or _is_table(v) else to.array(scope, v) for _, v in parts)
        return scope.value(f"stack_vectors({listed(rows)})", **facts)
    code = f"np.vstack([{listed(to.bare(scope, to.array(scope, value)) for _, value in parts)}])"
    labels = {}
    if all(not _is_table(value) for _, value in parts) and any(name for name, _ in parts):
        labels["index"] = repr([name for name, _ in parts])
    if labelled:
        labels["columns"] = (
            f"{scope.repeatable(labelled)}.{'columns' if labelled.has('matrix') else 'index'}"
        )
    return scope.value(
        f"pd.DataFrame({code}, {keywords(labels.items())})" if labels else code, **facts
    )


def matrix(scope: Scope, arguments: Arguments) -> Value:
    data = (
        to.codes(scope, arguments["data"])
        if "data" in arguments
        else scope.value("np.nan", na=True)
    )
    sizes = {
        name: to.integer(scope, arguments[name]) for name in ("nrow", "ncol") if name in arguments
    }
    by_row = arguments.constant("byrow", False)
    facts = {**cells_of(data), "least": int(sizes["nrow"].low or 0) if "nrow" in sizes else MANY}
    shape = (
        ", ".join(format(sizes[name]) if name in sizes else "-1" for name in ("nrow", "ncol"))
        if sizes
        else "-1, 1"
    )
    if data.has("scalar") and len(sizes) == 2:
        code = f"np.zeros(({shape}))" if data.code == "0" else f"np.full(({shape}), {data})"
    else:
        data = to.flat(scope, data)
        cells = int(np.prod([size.live for size in sizes.values()]))
        if len(data.live) == cells if len(sizes) == 2 else len(data.live) % cells == 0:
            code = (
                f"{data}.reshape(({shape}){'' if by_row or not sizes else ', order=' + repr('F')})"
            )
        else:
            code = f"as_matrix({data}, {keywords([*sizes.items(), ('byrow', by_row)])})"
    if "dimnames" not in arguments:
        return scope.value(code, **facts)
    names = arguments.code("dimnames")
    if not isinstance(names, Call) or names.name != "list" or any(names.names):
        raise Untranslatable("there is no rule for dimnames but as list(rows, columns)")
    axes = {
        axis: scope.translate(part)
        for axis, part in zip(("index", "columns"), names.arguments, strict=False)
    }
    labels = [
        (axis, to.bare(scope, to.flat(scope, to.text(scope, v))))
        for axis, v in axes.items()
        if not v.has("null")
    ]
    return scope.value(f"pd.DataFrame({code}, {keywords(labels)})", **facts)


def expand_grid(scope: Scope, arguments: Arguments) -> Value:
    columns = []
    for at, (name, value) in enumerate(arguments.dot_values(), 1):
        value = to.vector(scope, value)
        if value.has("text"):
            value = scope.repeatable(value)
            value = scope.value(f"pd.Categorical({value}, pd.unique({value}))", **value.facts())
        columns.append((name or f"Var{at}", value))
    na = any(value.na for _, value in columns)
    return scope.value(
        f"all_pairs({dictionary(columns)})",
        frame=True,
        rows=Rows(True, True),
        na=na,
        least=min(v.least for _, v in columns),
    )
