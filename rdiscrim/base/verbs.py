"""Those of dplyr's verbs for which pandas has no method that does the same. Use them with `pipe`.

A function that is given as an argument is called with the frame, or with each group's rows.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.applying import group_positions
from rdiscrim.base.coercion import as_number, integer_text, joined
from rdiscrim.base.frames import frame_of, matching_rows, side_by_side
from rdiscrim.base.indexing import rows_at
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_vector,
    at_positions,
    has_names,
    kind_of,
    recycled,
)
from rdiscrim.errors import RDiscrimError

Keys = Sequence[str]
OfRows = Callable[[pd.DataFrame], Values]


def renumbered(frame: pd.DataFrame) -> pd.DataFrame:
    """With its rows numbered afresh, unless they have names."""
    return frame if has_names(frame.index) else frame.reset_index(drop=True)


def _sort_key(x: Values) -> np.ndarray:
    """dplyr sorts text by code point, whatever the locale."""
    vector = as_vector(x)
    if kind_of(vector) != "text":
        return as_floats(as_number(vector))
    codes = pd.factorize(vector.astype(object), sort=True)[0]
    return np.where(codes < 0, np.nan, codes)


def desc(x: Values) -> np.ndarray:
    """Numbers that sort these values from the greatest down."""
    return -_sort_key(x)


def _sorted_positions(keys: list[Values]) -> np.ndarray:
    return np.lexsort([_sort_key(key) for key in keys][::-1])


def arrange(frame: pd.DataFrame, *keys: str | OfRows) -> pd.DataFrame:
    """The rows sorted by these columns or functions. Ties keep their order, and NA goes last."""
    values = [key(frame) if callable(key) else frame[key] for key in keys]
    return renumbered(frame.iloc[_sorted_positions(values)])


def _fitted(values: Values, size: int) -> Vector:
    vector = as_vector(values)
    if len(vector) not in (1, size):
        raise RDiscrimError(f"a group needs 1 or {size} values here, and there are {len(vector)}.")
    return recycled(vector, size)


def by_group(by: Keys, function: OfRows) -> OfRows:
    """A function for `assign` or `loc`, which is computed within each group."""

    def over_groups(frame: pd.DataFrame) -> Vector:
        groups = _sorted_groups(frame, by) or [np.arange(0)]
        cells = joined([_fitted(function(frame.iloc[rows]), len(rows)) for rows in groups])
        return at_positions(cells, np.argsort(np.concatenate(groups))).set_axis(frame.index)

    return over_groups


def _sorted_groups(frame: pd.DataFrame, by: Keys) -> list[np.ndarray]:
    groups = group_positions(frame[list(by)])
    firsts = frame.iloc[[rows[0] for rows in groups]]
    return [groups[at] for at in _sorted_positions([firsts[name] for name in by])]


def summarise(
    frame: pd.DataFrame, by: Keys = (), sort: bool = True, /, **summaries: OfRows
) -> pd.DataFrame:
    """A row for each group, with its keys and each function's single result.

    The groups are sorted, or else in the order in which they first occur.
    """
    if not by:
        groups = [np.arange(len(frame))]
    else:
        groups = _sorted_groups(frame, by) if sort else group_positions(frame[list(by)])
    parts = [frame.iloc[rows] for rows in groups]
    keys = [(name, frame[name].iloc[[rows[0] for rows in groups]]) for name in by]
    results = [
        (name, joined([_fitted(function(part), 1) for part in parts]))
        for name, function in summaries.items()
    ]
    return frame_of([*keys, *results], None)


def n_distinct(x: Values) -> int:
    """The number of different values, of which NA is one."""
    return as_vector(x).nunique(dropna=False)


def join(
    x: pd.DataFrame, y: pd.DataFrame, how: str, by: Keys | dict[str, str] | None = None
) -> pd.DataFrame:
    """dplyr's "left" or "inner" join, in the order of `x`'s rows. NA matches NA."""
    names = [name for name in x.columns if name in y.columns] if by is None else by
    pairs = names if isinstance(names, dict) else {name: name for name in names}
    x = x.copy()
    for left, right in pairs.items():
        kinds = [kind_of(as_vector(key)) for key in (x[left], y[right])]
        if kinds == ["factor", "factor"]:
            x[left] = joined([x[left], y[right].iloc[:0]]).array
        elif kinds == ["factor", "text"]:
            x[left] = integer_text(x[left])
        elif ("number" in kinds) != (kinds == ["number", "number"]):
            raise RDiscrimError(f"the key {left} is of the kinds {kinds[0]} and {kinds[1]}.")
    rows = matching_rows(x, y, list(pairs), list(pairs.values()), how)
    return side_by_side(x, y.drop(columns=list(pairs.values())), rows)


def bind_rows(*frames: pd.DataFrame | None) -> pd.DataFrame:
    """Frames one below another. A column that one of them lacks is NA there."""
    given = [frame for frame in frames if frame is not None]
    if any(has_names(frame.index) for frame in given):
        raise RDiscrimError("bind_rows does not take frames with row names here.")
    columns: list[tuple[str, Any]] = []
    for name in dict.fromkeys(name for frame in given for name in frame.columns):
        parts = [recycled(frame.get(name, np.nan), len(frame)) for frame in given]
        if "text" in map(kind_of, parts):
            parts = [integer_text(part) for part in parts]
        columns.append((name, joined(parts)))
    return frame_of(columns, None)


def slice_rows(frame: pd.DataFrame, numbers: Values) -> pd.DataFrame:
    """The rows of these numbers from 1, or all but those of negative ones."""
    wanted = as_floats(as_vector(numbers).dropna()).astype(int)
    every = np.arange(1, len(frame) + 1)
    kept = np.setdiff1d(every, -wanted) if (wanted < 0).any() else wanted[np.isin(wanted, every)]
    return frame.iloc[kept - 1] if has_names(frame.index) else rows_at(frame, kept - 1)
