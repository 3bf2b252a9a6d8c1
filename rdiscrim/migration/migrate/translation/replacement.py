"""Replacing a part of a value: `x[i] <- `, `d$name <- `, `names(x) <- ` and their kin."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import indexing, python_code
from rdiscrim.migration.migrate.translation.operators import as_labels_of
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import (
    Rows,
    Untranslatable,
    Value,
    cells_of,
)
from rdiscrim.migration.migrate.translation.subscripts import Axis, Key, key_of
from rdiscrim.migration.run.r_code import (
    GAP,
    Code,
    Constant,
    text_of,
)


def _rebound(scope: Scope, x: Value, code: str, **facts: object) -> Value:
    scope.emit(f"{x.code} = {code}")
    return scope.value(x.code, **x.facts(**facts))


def _changed(scope: Scope, x: Value, statement: str, **facts: object) -> Value:
    scope.protect()
    scope.emit(statement)
    return scope.value(x.code, **x.facts(**facts))


def _widened(scope: Scope, cells: Value, value: Value) -> tuple[str | None, Value]:
    """Code that makes `cells` able to hold the value, if need be, and the value to store."""
    if cells.has("factor"):
        return None, as_labels_of(scope, to.array(scope, value), cells)
    value = to.codes(scope, value)
    if value.code == "np.nan" and cells.has("text"):
        value = scope.value("None", na=True)
    elif cells.has("text"):
        value = to.text(scope, value)
    elif value.has("text"):
        return f"as_text({cells})", value
    dtypes = set(cells.live.dtypes) if isinstance(cells.live, pd.DataFrame) else {cells.live.dtype}
    if cells.has("text"):
        return f"{cells}.astype(object)" if any(t.kind == "U" for t in dtypes) else None, value
    if cells.has("logical") and value.has("logical"):
        return None, to.known(scope, value)
    stays_whole = cells.has("number") and value.whole and value.has("integer") and not value.na
    fits = stays_whole or all(dtype.kind == "f" for dtype in dtypes)
    return None if fits else f"{cells}.astype(float)", to.number(scope, value)


def _for_cells(scope: Scope, value: Value, selected: Value) -> Value:
    """The value as NumPy fills the selected cells in R's order. A wrong length raises."""
    if value.has("scalar", "null"):
        return value
    if np.size(value.live) == 1 and (selected.has("scalar") or np.size(selected.live) != 1):
        return to.scalar(scope, value)
    if np.shape(value.live) == np.shape(selected.live):
        return to.array(scope, value)
    cells = to.flat(scope, value)
    if np.ndim(selected.live) == 2:
        return replace(cells, code=f"as_matrix({cells}, *{selected}.shape)")
    if np.size(cells.live) == np.size(selected.live):
        return cells
    return replace(cells, code=f"recycled({cells}, len({selected}))")


def _in_vector(scope: Scope, x: Value, index: Code, value: Value) -> Value:
    facts = cells_of(x, value)
    if x.has("null", "scalar", "array") and index != GAP:
        at = scope.fork().translate(index)
        grows = at.has("number") and np.max(np.asarray(at.live), initial=0) > (
            0 if x.has("null") else np.size(x.live)
        )
        if at.has("text") and (x.has("null") or not np.size(x.live)):
            x = _rebound(scope, x, "pd.Series(dtype=float)", named=True)
        elif grows or not x.has("array") or scope.script.careful:
            stored = to.array(scope, to.codes(scope, value))
            if x.has("text") != stored.has("text") and not x.has("null") and np.size(x.live):
                raise Untranslatable("it mixes text and numbers in a vector that grows")
            return _rebound(scope, x, f"put({x}, {scope.translate(index)}, {stored})", **facts)
    key = key_of(scope, index, Axis(x, 0), na_as_false=value.has("scalar"))
    wider, value = _widened(scope, x, value)
    if wider:
        x = _rebound(
            scope,
            x,
            f"pd.Series({wider}, {x}.index)"
            if x.has("series") and wider.startswith("as_text")
            else wider,
        )
    if key.kind == "labels" and key.single:
        return _changed(scope, x, f"{x}.loc[{key.code}] = {to.scalar(scope, value)}", **facts)
    indexer = (
        f"{x}" if x.has("array") else f"{x}.loc" if key.kind in ("mask", "labels") else f"{x}.iloc"
    )
    target = f"{indexer}[{key.code if key.kind == 'labels' else key.positional(Axis(x, 0))}]"
    return _changed(
        scope, x, f"{target} = {_for_cells(scope, value, scope.value(target))}", **facts
    )


def _column_facts(frame: Value, name: object, na: bool) -> dict[str, object]:
    complete = frame.complete if frame.na else frozenset(frame.live.columns)
    return {"na": frame.na or na, "complete": complete - {name} if na else complete | {name}}


def column_for(scope: Scope, frame: Value, value: Value) -> Value:
    """The value as a column of this frame."""
    if value.has("matrix", "frame") and value.live.shape[1] == 1:
        value = indexing.columns_of(scope, value, Key("positions", "0", single=True))
    if not value.has("scalar", "vector"):
        raise Untranslatable(f"there is no rule for {value.describe()} as a column")
    if value.has("scalar") or len(value.live) == len(frame.live):
        return to.bare(scope, to.beside(scope, value, frame))
    if value.has("factor"):
        return replace(value, code=f"{value}.array[recycled(range(len({value})), len({frame}))]")
    return replace(value, code=f"recycled({value}, len({frame}))")


def _column(scope: Scope, frame: Value, label: str, value: Value) -> Value:
    if value.has("null"):
        return _rebound(scope, frame, f"{frame}.drop(columns={label})")
    name = scope.value(label).live
    facts = _column_facts(frame, name, value.na)
    if python_code.constant_of(label) is python_code.NOT_CONSTANT and value.na:
        facts["complete"] = frozenset()
    return _changed(scope, frame, f"{frame}[{label}] = {column_for(scope, frame, value)}", **facts)


def _labels_of(frame: Value, key: Key) -> str:
    if key.kind == "labels":
        return key.code
    if key.kind == "drop":
        return f"{frame}.columns.delete({key.code})"
    return (
        f"{frame}.columns"
        if key.kind == "all"
        else f"{frame}.columns[{key.positional(Axis(frame, 1))}]"
    )


def _columns(scope: Scope, frame: Value, key: Key, value: Value) -> Value:
    labels = _labels_of(frame, key)
    if key.single:
        return _column(scope, frame, labels, value)
    if value.has("null"):
        return _rebound(scope, frame, f"{frame}.drop(columns={labels})")
    if value.has("dict"):
        value = scope.value(f"pd.DataFrame({value})", **value.facts(frame=True))
    if value.has("frame"):
        code = value.code if value.shares_rows(frame) else f"{value}.set_axis({frame}.index)"
    else:
        code = _for_cells(scope, value, scope.value(f"{frame}[{labels}]")).code
    return _changed(
        scope, frame, f"{frame}[{labels}] = {code}", na=frame.na or value.na, complete=frozenset()
    )


def _cells_of_column(scope: Scope, frame: Value, rows: Key, label: str, value: Value) -> Value:
    name = scope.value(label).live
    if name not in frame.live:
        frame = _column(scope, frame, label, scope.value("np.nan", na=True))
    wider, value = _widened(scope, scope.value(f"{frame}[{label}]"), value)
    if wider:
        frame = _changed(scope, frame, f"{frame}[{label}] = {wider}")
    if rows.kind in ("mask", "labels"):
        target = f"{frame}.loc[{rows.code}, {label}]"
    else:
        target = (
            f"{frame}.iloc[{rows.positional(Axis(frame, 0))}, {frame}.columns.get_loc({label})]"
        )
    facts = _column_facts(frame, name, value.na or (frame.na and name not in frame.complete))
    return _changed(
        scope, frame, f"{target} = {_for_cells(scope, value, scope.value(target))}", **facts
    )


def _in_table(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    rows = key_of(scope, codes[0], Axis(x, 0), na_as_false=value.has("scalar"))
    columns = key_of(scope, codes[1], Axis(x, 1))
    if x.has("frame") and rows.kind == "all":
        return _columns(scope, x, columns, value)
    if x.has("frame") and columns.single:
        return _cells_of_column(scope, x, rows, _labels_of(x, columns), value)
    part = scope.value(f"{x}[{_labels_of(x, columns)}]", frame=True) if x.has("frame") else x
    if x.has("frame") and not part.has("number"):
        raise Untranslatable("there is no rule for replacing rows of columns of several types")
    wider, value = _widened(scope, part, value)
    if wider:
        x = _changed(scope, x, f"{part.code} = {wider}")
    first, second = (key.positional(Axis(x, axis)) for axis, key in enumerate((rows, columns)))
    if rows.kind == "mask" and x.has("pandas"):
        first = f"np.asarray({first})"
    both_vectors = not any(
        key.single or ":" in key.code.partition("[")[0] for key in (rows, columns)
    )
    cells = (
        f"np.ix_({first}, {second})" if both_vectors and x.has("array") else f"{first}, {second}"
    )
    target = f"{x}[{cells}]" if x.has("array") else f"{x}.iloc[{cells}]"
    stored = _for_cells(scope, value, scope.value(target))
    return _changed(scope, x, f"{target} = {stored}", **cells_of(x, value), complete=frozenset())


def _where(scope: Scope, x: Value, index: Code, value: Value) -> Value:
    """`m[m < 0] <- 0`."""
    mask = scope.translate(index)
    if not (
        mask.has("logical") and np.shape(mask.live) == np.shape(x.live) and value.has("scalar")
    ):
        raise Untranslatable("there is no rule for replacing these cells of a table")
    mask, facts = to.array(scope, to.known(scope, mask)), cells_of(x, value)
    if x.has("pandas"):
        return _rebound(scope, x, f"{x}.mask({mask}, {value})", **facts, complete=frozenset())
    if x.has("text") != value.has("text"):
        raise Untranslatable("it mixes text and numbers in a matrix")
    return _rebound(scope, x, f"np.where({mask}, {value}, {x})", **facts)


def _bracket(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    if len(codes) == 2 and x.has("frame", "matrix"):
        return _in_table(scope, x, codes, value)
    if len(codes) != 1 or not x.has("null", "scalar", "vector", "frame", "matrix"):
        raise Untranslatable(f"there is no rule for replacing this part of {x.describe()}")
    if x.has("frame") and (codes[0] == GAP or not scope.fork().translate(codes[0]).has("matrix")):
        return _columns(scope, x, key_of(scope, codes[0], Axis(x, 1)), value)
    return (_where if x.has("frame", "matrix") else _in_vector)(scope, x, codes[0], value)


def _element(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    if not x.has("list"):
        return _bracket(scope, x, codes, value)
    index = to.scalar(scope, scope.translate(codes[0]))
    if x.has("dict") != index.has("text"):
        raise Untranslatable("it fills a list by both names and numbers")
    if value.has("null"):
        return _changed(scope, x, f"del {x}[{index if x.has('dict') else f'position({index})'}]")
    stored = (
        value.code
        if python_code.makes_new_value(value.code) or not value.has("array", "pandas")
        else f"{value}.copy()"
    )
    facts = {"na": x.na or value.na, "frame": x.frame or value.frame}
    if x.has("dict"):
        return _changed(scope, x, f"{x}[{index}] = {stored}", **facts)
    return _rebound(scope, x, f"put_item({x}, {to.integer(scope, index)}, {stored})", **facts)


def _field(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    x = _rebound(scope, x, "{}") if x.has("null") else x
    if not x.has("frame", "dict"):
        raise Untranslatable(f"there is no rule for setting a field of {x.describe()}")
    return _element(scope, x, [Constant("character", text_of(codes[0]))], value)


def _with_labels(scope: Scope, x: Value, axis: int, labels: Value) -> Value:
    if x.has("array"):
        x = _rebound(scope, x, f"pd.{'DataFrame' if x.has('matrix') else 'Series'}({x})")
    if not x.has("pandas"):
        raise Untranslatable(f"there is no rule for naming {x.describe()}")
    size = Axis(x, axis).size
    code = (
        f"range({size})"
        if labels.has("null")
        else to.bare(scope, to.flat(scope, to.text(scope, labels))).code
    )
    facts: dict[str, object] = {"complete": frozenset()}
    if axis == 0:
        unnamed = labels.has("null")
        facts = {"named": not unnamed, "rows": None if x.has("series") else Rows(True, unnamed)}
    return _changed(scope, x, f"{Axis(x, axis).labels} = {code}", **facts)


def _names(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    if x.has("list"):
        items = f"{x}.values()" if x.has("dict") else x.code
        return _rebound(
            scope, x, f"dict(zip({to.bare(scope, to.text(scope, value))}, {items}, strict=True))"
        )
    return _with_labels(scope, x, 1 if x.has("frame") else 0, value)


def _dimnames(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    value = scope.repeatable(value, "labels")
    parts = f"list({value}.values())" if value.has("dict") else value.code
    for axis in (0, 1):
        x = _with_labels(scope, x, axis, scope.value(f"({parts})[{axis}]"))
    return (
        _rebound(scope, x, f"{x}.rename_axis(index=list({value})[0], columns=list({value})[1])")
        if value.has("dict")
        else x
    )


def _levels(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    if not x.has("factor"):
        raise Untranslatable("it sets the levels of a vector that is not a factor")
    labels = to.bare(scope, to.flat(scope, to.text(scope, value)))
    return _rebound(scope, x, f"relabelled({x}, {labels})")


def _diagonal(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    diagonal = f"np.eye(*{x}.shape, dtype=bool)"
    value = to.scalar(scope, to.number(scope, value))
    code = (
        f"{x}.mask({diagonal}, {value})"
        if x.has("pandas")
        else f"np.where({diagonal}, {value}, {x})"
    )
    return _rebound(scope, x, code, **cells_of(x, value))


REPLACEMENTS: dict[str, Callable[[Scope, Value, list[Code], Value], Value]] = {
    "[": _bracket,
    "[[": _element,
    "$": _field,
    "names": _names,
    "colnames": lambda scope, x, _, value: _with_labels(scope, x, 1, value),
    "rownames": lambda scope, x, _, value: _with_labels(scope, x, 0, value),
    "row.names": lambda scope, x, _, value: _with_labels(scope, x, 0, value),
    "dimnames": _dimnames,
    "levels": _levels,
    "diag": _diagonal,
}
