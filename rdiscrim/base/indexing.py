"""R's subscripts: numbers from 1 to keep, negative ones to drop, a recycled mask, or names."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number, integer_text, joined, labels_of, level_texts, whole
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_table,
    as_vector,
    at_positions,
    filled_by_column,
    has_names,
    is_single,
    is_table,
    keeping_null,
    kind_of,
    not_null,
    recycled,
    single,
)
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.syntactic_names import make_unique

ALL = slice(None)  # the gap in x[, 1]


def positions(index: Values, axis: pd.Index[Any]) -> np.ndarray:
    """Positions from 0, which may lie past the end. NA and an unknown name give -1."""
    if index is ALL:
        return np.arange(len(axis))
    if isinstance(index, int | np.integer) and not isinstance(index, bool) and index > 0:
        return np.array([index - 1])
    subscript = as_vector(index)
    kind = kind_of(subscript)
    if kind == "text":
        first = {name: at for at, name in reversed(list(enumerate(labels_of(axis)))) if name}
        return np.array([first.get(name, -1) for name in subscript], dtype=int)
    if kind == "logical":
        mask = recycled(subscript, max(len(axis), len(subscript)) if len(subscript) else 0)
        chosen = np.flatnonzero(mask.to_numpy(dtype=bool, na_value=True))
        return np.where(mask.isna().to_numpy()[chosen], -1, chosen)
    wanted = np.trunc(as_floats(as_number(subscript)))
    if not (wanted < 0).any():
        wanted = wanted[wanted != 0]
        return np.where(np.isfinite(wanted), wanted - 1, -1).astype(int)
    if not (wanted <= 0).all():
        raise RDiscrimError("an index cannot mix negative numbers with positive ones or NA.")
    return np.flatnonzero(~np.isin(np.arange(1, len(axis) + 1), -wanted))


def _inside(index: Values, axis: pd.Index[Any], what: str, allows_na: bool = False) -> np.ndarray:
    found = positions(index, axis)
    is_text = index is not ALL and (found < 0).any() and kind_of(as_vector(index)) == "text"
    if is_text:
        raise RDiscrimError(f"there is no {what} named {listing(as_vector(index)[found < 0])}.")
    if (found >= len(axis)).any():
        raise RDiscrimError(f"there is no {what} {found.max() + 1}: there are {len(axis)}.")
    if (found < 0).any() and not allows_na:
        raise RDiscrimError(f"NA cannot choose a {what}.")
    return found


def _labels_at(axis: pd.Index[Any], at: np.ndarray) -> pd.Index[Any]:
    if (at >= 0).all():
        return axis[at]
    if not has_names(axis):
        return pd.RangeIndex(len(at))
    return pd.Index(at_positions(pd.Series(axis), at), name=axis.name)


def rows_at(table: pd.DataFrame, at: np.ndarray) -> pd.DataFrame:
    """The rows at positions from 0, numbered afresh. The position -1 gives a row of NA."""
    if (at >= 0).all():
        return table.iloc[at].reset_index(drop=True)
    columns = [at_positions(column, at) for _, column in table.items()]
    return pd.DataFrame(dict(enumerate(columns)), range(len(at))).set_axis(table.columns, axis=1)


@keeping_null
def take(x: Values, index: Values) -> Vector:
    """R's `x[index]`. Past the end, and where the index is NA, it gives NA."""
    if is_table(x) and is_table(index) and np.shape(index)[1] == 2 and _are_numbers(index):
        index = _cell_numbers(as_table(x), index)
    vector = as_vector(x)
    at = positions(index, vector.index)
    at = np.where(at < len(vector), at, -1)
    return at_positions(vector, at).set_axis(_labels_at(vector.index, at))


def _are_numbers(x: Values) -> bool:
    return kind_of(as_vector(x)) == "number"


def _cell_numbers(matrix: pd.DataFrame, pairs: Values) -> np.ndarray:
    rows, columns = np.trunc(as_floats(pairs)).T
    if ((rows < 1) | (rows > len(matrix)) | (columns < 1) | (columns > matrix.shape[1])).any():
        raise RDiscrimError(f"a pair of row and column lies outside the shape {matrix.shape}.")
    return rows + (columns - 1) * len(matrix)


def element(x: Values, index: Values) -> Any:
    """R's `x[index]` for one number or name, as a single value."""
    if isinstance(index, int | np.integer) and getattr(x, "ndim", 0) == 1 and 0 < index <= len(x):
        return x.iloc[index - 1] if isinstance(x, pd.Series) else x[index - 1]
    return single(take(not_null(x), index))


def _refuse_beginnings(unknown: Vector, names: pd.Index[Any]) -> None:
    for text in unknown:
        if text and len(begun := names[names.str.startswith(text)]) == 1:
            raise RDiscrimError(f"no row is named '{text}', for which R would take '{begun[0]}'.")


def take_rows(frame: pd.DataFrame, index: Values) -> pd.DataFrame:
    """R's `frame[index, ]`. NA gives a row of NA, and a repeated row gets a name of its own."""
    at = positions(index, frame.index)
    at = np.where(at < len(frame), at, -1)
    if (at < 0).any() and kind_of(as_vector(index)) == "text":
        _refuse_beginnings(as_vector(index)[at < 0].dropna(), labels_of(frame.index))
    if (at >= 0).all() and frame.index[at].is_unique:
        return frame.iloc[at]
    names = at_positions(pd.Series(labels_of(frame.index)), at).fillna("NA")
    return rows_at(frame, at).set_axis(make_unique(list(names)))


def take_columns(frame: pd.DataFrame, index: Values, drop: bool = True) -> pd.DataFrame:
    """R's `frame[, index]`. One column raises unless `drop=False`: R would make it a vector."""
    at = _inside(index, frame.columns, "column")
    if drop and len(at) == 1:
        raise RDiscrimError(
            f"only the column {frame.columns[at[0]]} is left, where R's script had several."
        )
    chosen = frame.iloc[:, at]
    return chosen if len(set(at)) == len(at) else chosen.set_axis(make_unique(list(chosen)), axis=1)


def optional_column(frame: pd.DataFrame, name: str) -> Vector | None:
    """R's `frame$name`: that column, or else the only one whose name begins so, or else None."""
    begun = [name] if name in frame else [each for each in frame if str(each).startswith(name)]
    return frame[begun[0]] if len(begun) == 1 else None


def drop_columns(frame: pd.DataFrame, index: Values) -> pd.DataFrame:
    """A copy of a data frame after R's `frame[index] <- NULL`."""
    return frame.iloc[:, ~np.isin(np.arange(frame.shape[1]), positions(index, frame.columns))]


def submatrix(x: Values, rows: Values = ALL, columns: Values = ALL) -> pd.DataFrame:
    """R's `x[rows, columns, drop = FALSE]` for a matrix."""
    matrix = as_table(x)
    matrix = matrix.iloc[:, _inside(columns, matrix.columns, "column")]
    at = _inside(rows, matrix.index, "row", allows_na=True)
    return rows_at(matrix, at).set_axis(_labels_at(matrix.index, at))


def _stored(vector: Vector, at: np.ndarray, values: Values, size: int) -> Vector:
    """A copy of `size` elements with the values at these positions, numbered afresh."""
    new = as_vector(values)
    if (at < 0).any() and len(new) > 1:
        raise RDiscrimError("an index with NA cannot take several values.")
    at = at[at >= 0]
    if len(at) and not len(new):
        raise RDiscrimError("there is no value to store.")
    if kind_of(vector) == "factor":
        numbers = pd.Index(level_texts(vector)).get_indexer(integer_text(new))
        new = pd.Series(pd.Categorical.from_codes(numbers, dtype=vector.dtype))
        both = pd.concat([vector, new], ignore_index=True)
    else:
        both = joined([vector, as_number(new) if kind_of(new) == "factor" else new])
    source = np.where(np.arange(size) < len(vector), np.arange(size), -1)
    source[at] = len(vector) + np.arange(len(at)) % max(len(new), 1)
    return at_positions(both, source).rename(vector.name)


def _grown(axis: pd.Index[Any], index: Values) -> tuple[pd.Index[Any], np.ndarray]:
    """The axis with room for whatever the index names or numbers, and the positions in it."""
    if index is not ALL and kind_of(subscript := as_vector(index)) == "text":
        names = list(axis) if has_names(axis) else [""] * len(axis)
        places = {name: at for at, name in reversed(list(enumerate(names)))}
        chosen = []
        for name in subscript:
            if name == "" or name not in places:  # a blank name is never that of an earlier one
                places[name] = len(names)
                names.append(name)
            chosen.append(places[name])
        return pd.Index(names), np.array(chosen, dtype=int)
    at = positions(index, axis)
    is_mask = index is not ALL and kind_of(subscript) == "logical"
    size = max(len(axis), at.max(initial=-1) + 1, len(subscript) if is_mask else 0)
    if size > len(axis):
        axis = pd.Index([*axis, *[""] * (size - len(axis))] if has_names(axis) else range(size))
    return axis, at


def _is_one_cell_of_its_type(vector: Vector, index: Values, value: Values) -> bool:
    is_inside = type(index) in (int, np.int64) and 0 < index <= len(vector)
    is_text = isinstance(value, str) and isinstance(vector.dtype, pd.StringDtype)
    return is_inside and (is_text or (isinstance(value, float) and vector.dtype == float))


def replace(x: Values, index: Values, values: Values) -> Values:
    """A copy of `x` after R's `x[index] <- values`. It grows, and widens its type, as needed."""
    if not is_table(x):
        vector = as_vector(x)
        if _is_one_cell_of_its_type(vector, index, values):  # as in a loop, where speed counts
            vector = vector.copy()
            vector.iloc[index - 1] = values
            return vector
        if is_single(index) and pd.isna(index) and (has_names(vector.index) or not len(vector)):
            raise RDiscrimError("the name under which a value is to be stored is missing.")
        axis, at = _grown(vector.index, index)
        return _stored(vector, at, values, len(axis)).set_axis(axis)
    matrix = as_table(x)
    if is_table(index) and np.shape(index)[1] == 2 and _are_numbers(index):
        index = _cell_numbers(matrix, index)
    at = _inside(index, pd.RangeIndex(matrix.size), "cell", allows_na=True)
    return filled_by_column(_stored(as_vector(matrix), at, values, matrix.size), *matrix.axes)


def replace_named(x: Values, name: Any, value: Values) -> Values:
    """`replace` by one name. NA is no element's name, so each time it adds one."""
    if not pd.isna(name):
        return replace(x, name, value)
    grown = replace(x, "", value)
    return grown.set_axis([*grown.index[:-1], np.nan])


def _check_multiple(cells: int, values: Values) -> None:
    size = len(as_vector(values))
    if cells and (not size or cells % size):
        raise RDiscrimError(f"{size} values do not fill {cells} cells.")


def replace_block(x: Values, rows: Values, columns: Values, values: Values) -> pd.DataFrame:
    """A copy of a matrix after R's `x[rows, columns] <- values`."""
    matrix = as_table(x)
    down = _inside(rows, matrix.index, "row", allows_na=is_single(values))
    across = _inside(columns, matrix.columns, "column")
    at = (down[down >= 0] + len(matrix) * across[:, np.newaxis]).ravel()
    _check_multiple(len(at), values)
    return filled_by_column(_stored(as_vector(matrix), at, values, matrix.size), *matrix.axes)


def as_column(values: Values, frame: pd.DataFrame) -> Vector:
    """Values as a column of this frame: paired by position, and recycled if they fit."""
    _check_multiple(len(frame), values)
    return recycled(values, len(frame)).set_axis(frame.index)


def _parts(values: Values, rows: int, columns: int) -> list[Values]:
    """What each column gets of the values."""
    if isinstance(values, pd.DataFrame | dict | list):
        items = values if isinstance(values, list) else [each for _, each in values.items()]
        return [items[at % len(items)] for at in range(columns)]
    _check_multiple(rows * columns, values)
    cells = recycled(values, rows * columns)
    return [cells.iloc[at * rows : (at + 1) * rows] for at in range(columns)]


def replace_cells(frame: pd.DataFrame, rows: Values, columns: Values, values: Values) -> Values:
    """A copy of a data frame after R's `frame[rows, columns] <- values`."""
    names, across = _grown(frame.columns, columns)
    if names.hasnans or (is_single(columns) and pd.isna(columns)):
        raise RDiscrimError("the name of a column that is to be assigned is missing.")
    names = pd.Index([name or f"V{at + 1}" for at, name in enumerate(names)])
    down = positions(rows, frame.index)
    if (down < 0).any():
        raise RDiscrimError("NA, or a name that no row has, cannot choose the rows to replace.")
    added = range(len(frame), down.max(initial=-1) + 1)
    index = frame.index
    if added:
        index = index.append(labels_of(pd.Index(added)) if has_names(index) else pd.Index(added))
    cells = [as_vector(column) for _, column in frame.items()]
    cells += [as_vector(None)] * (len(names) - len(cells))
    for at, part in zip(across, _parts(values, len(down), len(across)), strict=True):
        _check_multiple(len(down), part)
        if rows is ALL:
            cells[at] = recycled(part, len(index))
        else:
            old = whole(cells[at]) if kind_of(as_vector(part)) == "text" else cells[at]
            cells[at] = _stored(old, down, part, len(index))
    every = np.arange(len(index))
    filled = [at_positions(each, np.where(every < len(each), every, -1)) for each in cells]
    return pd.DataFrame(dict(enumerate(filled))).set_axis(index).set_axis(names, axis=1)


def replace_where(frame: pd.DataFrame, mask: Values, value: Any) -> pd.DataFrame:
    """A copy of a data frame after R's `frame[mask] <- value`, for a mask of its shape."""
    changed = frame.copy()
    for at, (_, chosen) in enumerate(as_table(mask).items()):
        if chosen.any():
            changed.isetitem(at, replace(frame.iloc[:, at], chosen, single(value)))
    return changed


def item(items: dict[str, Any] | list[Any], index: Values) -> Any:
    """R's `items[[index]]`."""
    axis = pd.Index(list(items)) if isinstance(items, dict) else pd.RangeIndex(len(items))
    at = single(_inside(index, axis, "item"))
    return items[axis[at]]


def replace_item(items: Any, index: Values, value: Any) -> dict[str, Any] | list[Any]:
    """A copy of a list after R's `items[[index]] <- value`. It grows as needed."""
    key = single(index)
    if pd.isna(key):
        raise RDiscrimError("the name or number under which an item is to be stored is missing.")
    if isinstance(key, str) and not isinstance(items, dict) and items:
        raise RDiscrimError("a list cannot have both named and unnamed items here.")
    if isinstance(key, str):
        return {**(items or {}), key: value}
    at = single(positions(key, pd.RangeIndex(len(items or ()))))
    if isinstance(items, dict):
        return {**items, list(items)[at]: value}
    grown = [*(items or ()), *[None] * (at + 1 - len(items or ()))]
    grown[at] = value
    return grown


def _kept(size: int, n: Values) -> int:
    n = int(single(n))
    return max(size + n, 0) if n < 0 else min(n, size)


@keeping_null
def head(x: Values, n: Values = 6) -> Values:
    """The first `n` elements or rows, or all but the last `-n`."""
    x = as_table(x) if is_table(x) else as_vector(x)
    return x.iloc[: _kept(len(x), n)]


@keeping_null
def tail(x: Values, n: Values = 6) -> Values:
    """The last `n` elements or rows, or all but the first `-n`."""
    x = as_table(x) if is_table(x) else as_vector(x)
    return x.iloc[len(x) - _kept(len(x), n) :]
