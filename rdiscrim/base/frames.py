"""Making and stacking data frames, with R's names for their rows and columns."""

from __future__ import annotations

from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import integer_text, joined, labels_of, level_texts
from rdiscrim.base.factors import factor
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_table,
    as_vector,
    at_positions,
    by_column,
    has_names,
    is_table,
    kind_of,
    numbers,
    recycled,
)
from rdiscrim.base.vectors import named_parts
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.exact.utils import INTEGERS
from rdiscrim.files.syntactic_names import make_names, make_unique


def frame_of(columns: list[tuple[str, Vector]], index: Values) -> pd.DataFrame:
    """Columns of one length, paired by position. Their names may repeat."""
    cells = pd.DataFrame({at: column.array for at, (_, column) in enumerate(columns)}, index)
    return cells.set_axis(pd.Index([name for name, _ in columns], dtype=str), axis=1)


def _columns_in(name: str, part: Values) -> list[tuple[str, Vector]]:
    if not is_table(part):
        return [(name, as_vector(part))]
    table = as_table(part)
    own = list(labels_of(table.columns))
    own = [each or f"V{at}" for at, each in enumerate(own, 1)]
    if name and len(own) > 1:
        own = [f"{name}.{each}" for each in own]
    elif name and not has_names(table.columns):
        own = [name]
    return [(each, column) for each, (_, column) in zip(own, table.items(), strict=True)]


def _row_names(parts: list[Values], size: int) -> pd.Index[Any]:
    """Those of the first part that has any."""
    for part in parts:
        index = getattr(part, "index", None)
        if not isinstance(index, pd.Index) or len(index) != size or not index.is_unique:
            continue
        if not index.hasnans and not index.equals(pd.RangeIndex(size)):
            return index.rename(None)
    return pd.RangeIndex(size)


def data_frame(
    *parts: Values, check_names: bool = True, strings_as_factors: bool = False, **named: Values
) -> pd.DataFrame:
    """R's `data.frame` of vectors, matrices and frames, paired by position and recycled.

    The index of the first Series or DataFrame that is not simply numbered names the rows.
    """
    every = list(named_parts(parts, named))
    given = [(name, part) for name, part in every if part is not None]
    columns = [column for name, part in given for column in _columns_in(name, part)]
    lengths = {len(column) for _, column in columns}
    sizes = sorted(lengths if lengths and len(given) == len(every) else lengths | {0})
    if len(sizes) > 1 and any(not size or sizes[-1] % size for size in sizes):
        raise RDiscrimError(f"the columns have different lengths: {listing(sizes)}.")
    names = [name for name, _ in columns]
    cells = [recycled(column, sizes[-1]) for _, column in columns]
    found = frame_of(
        list(zip(make_names(names) if check_names else names, cells, strict=True)),
        _row_names([part for _, part in given], sizes[-1]),
    )
    found = _with_factors(found) if strings_as_factors else found
    marks = [part.attrs.get(INTEGERS) for _, part in given if isinstance(part, pd.DataFrame)]
    if any(each is not None for each in marks):
        found.attrs[INTEGERS] = "\n".join(filter(None, marks))
    return found


def _with_factors(frame: pd.DataFrame) -> pd.DataFrame:
    return by_column(lambda each: factor(each) if kind_of(each) == "text" else each, frame)


def as_data_frame(x: Values) -> pd.DataFrame:
    """R's `as.data.frame` of a matrix: a column without a name is V1, V2 and so on."""
    table = as_table(x)
    own = table.columns if has_names(table.columns) else [""] * table.shape[1]
    index = table.index.rename(None)
    if not index.is_unique:
        index = make_names(list(labels_of(index)))
    names = [name or f"V{at}" for at, name in enumerate(own, 1)]
    return table.set_axis(names, axis=1).set_axis(index)


def expand_grid(**vectors: Values) -> pd.DataFrame:
    """Every combination of the values, the first varying fastest. Text becomes factors."""
    columns = [as_vector(vector) for vector in vectors.values()]
    columns = [factor(c, c.unique()) if kind_of(c) == "text" else c for c in columns]
    places = np.indices([len(column) for column in columns]).reshape(len(columns), -1, order="F")
    cells = [at_positions(column, at) for column, at in zip(columns, places, strict=True)]
    return frame_of(list(zip(vectors, cells, strict=True)), None)


def as_long(counts: Values) -> pd.DataFrame:
    """R's `as.data.frame` of a table: a row for each cell, with its count as Freq."""
    axes = {axis.name or f"Var{at}": labels_of(axis) for at, axis in enumerate(counts.axes, 1)}
    return expand_grid(**axes).assign(Freq=as_vector(counts).to_numpy())


def stacked_column(parts: list[Vector]) -> Vector:
    """The first part decides whether it is a factor, which then takes in any new labels."""
    texts = [integer_text(part) if kind_of(part) == "factor" else part for part in parts]
    if kind_of(parts[0]) != "factor":
        return joined(texts)
    known = [level_texts(p) if kind_of(p) == "factor" else p.dropna() for p in parts]
    levels = dict.fromkeys(level for each in known for level in each if isinstance(level, str))
    return factor(joined(texts), list(levels), ordered=parts[0].cat.ordered)


def _stacked_names(frames: list[pd.DataFrame]) -> pd.Index[Any]:
    """The first frames go on counting while they are simply numbered. Then each keeps its names."""
    plain = list(takewhile(lambda each: each.index.equals(pd.RangeIndex(len(each))), frames))
    counted: list[pd.Index[Any]] = [pd.RangeIndex(sum(map(len, plain)))] if plain else []
    pieces = [*counted, *(each.index for each in frames[len(plain) :])]
    if not any(map(has_names, pieces)) and (numbers := pieces[0].append(pieces[1:])).is_unique:
        return numbers
    return pd.Index(make_unique([name for piece in pieces for name in labels_of(piece)], sep=""))


def stack_rows(*frames: pd.DataFrame | None) -> pd.DataFrame:
    """R's `rbind` of data frames, whose columns pair by name."""
    given = [frame for frame in frames if frame is not None and frame.shape[1]]
    filled = [frame for frame in given if len(frame)] or given[:1]
    if not filled:
        return pd.DataFrame()
    names = list(filled[0].columns)
    for frame in filled:
        if sorted(frame.columns) != sorted(names):
            raise RDiscrimError(f"the columns {listing(frame.columns)} are not {listing(names)}.")
    columns = [stacked_column([as_vector(frame[name]) for frame in filled]) for name in names]
    found = frame_of(list(zip(names, columns, strict=True)), _stacked_names(filled))
    if all(INTEGERS in frame.attrs for frame in filled):
        marks = [set(frame.attrs[INTEGERS].splitlines()) for frame in filled]
        found.attrs[INTEGERS] = "\n".join(sorted(set.intersection(*marks)))
    return found


def complete_cases(x: Values) -> Vector:
    """For each row or element, whether nothing in it is missing."""
    return as_table(x).notna().all(axis=1)


def na_omit(x: Values) -> Values:
    """Without the elements or rows in which something is missing."""
    return (as_table(x) if is_table(x) else as_vector(x)).dropna()


def set_row_names(frame: pd.DataFrame, labels: Values) -> pd.DataFrame:
    """A copy of a data frame with these row names, which must all differ; None numbers the rows."""
    if labels is None:
        return frame.reset_index(drop=True)
    names = pd.Index(integer_text(as_vector(labels))).rename(None)
    if not names.is_unique:
        raise RDiscrimError(f"row names must differ, and '{names[names.duplicated()][0]}' repeats.")
    if len(names) != len(frame) or names.hasnans:
        raise RDiscrimError(f"the {len(frame)} rows need as many names, none missing.")
    return frame.set_axis(names)


def moved_last(frame: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """With these columns at the end, in this order."""
    return frame[[*frame.columns.drop(names), *names]]


def stack_named(frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """R's `do.call(rbind, frames)`, in which each frame's name goes before its rows' names."""
    names: list[str] = []
    for name, frame in frames.items():
        rows = labels_of(frame.index)
        if not name:
            names.extend(rows)
        else:
            names.extend(f"{name}.{row}" if len(rows) > 1 else name for row in rows)
    return stack_rows(*frames.values()).set_axis(make_unique(names, sep=""))


def add_row(frame: pd.DataFrame, values: Values, name: str = "") -> pd.DataFrame:
    """R's `rbind(frame, name = values)` for numbers, which pair with the columns by position."""
    if values is None:
        return frame
    row = pd.DataFrame(
        [as_floats(recycled(values, frame.shape[1]))], [name or len(frame)], frame.columns
    )
    return stack_rows(numbers(frame), row)
