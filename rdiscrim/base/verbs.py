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
from rdiscrim.base.frames import frame_of, stack_rows
from rdiscrim.base.selection import Choice, chosen
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_vector,
    at_positions,
    has_names,
    kind_of,
    recycled,
    single,
    some_rows,
)
from rdiscrim.base.vectors import order
from rdiscrim.errors import RDiscrimError, listing

Keys = Sequence[str]
OfRows = Callable[[pd.DataFrame], Values]
Across = Callable[[pd.DataFrame], dict[str, OfRows]]


def renumbered(frame: pd.DataFrame) -> pd.DataFrame:
    """With its rows numbered afresh, unless they have names."""
    return frame if has_names(frame.index) else frame.reset_index(drop=True)


def code_point_key(x: Values) -> np.ndarray:
    """dplyr sorts text by code point, whatever the locale."""
    vector = as_vector(x)
    if kind_of(vector) != "text":
        return as_floats(as_number(vector))
    codes = pd.factorize(vector.astype(object), sort=True)[0]
    return np.where(codes < 0, np.nan, codes)


def desc(x: Values) -> np.ndarray:
    """Numbers that sort these values from the greatest down."""
    return -code_point_key(x)


def sorted_positions(keys: list[Values]) -> np.ndarray:
    return np.lexsort([code_point_key(key) for key in keys][::-1])


def arrange(frame: pd.DataFrame, *keys: str | OfRows) -> pd.DataFrame:
    """The rows sorted by these columns or functions. Ties keep their order, and NA goes last."""
    values = [key(frame) if callable(key) else frame[key] for key in keys]
    return renumbered(frame.iloc[sorted_positions(values)])


def _fitted(values: Values, size: int) -> Vector:
    vector = as_vector(values)
    if len(vector) not in (1, size):
        wanted = "one value" if size == 1 else f"1 or {size} values"
        raise RDiscrimError(f"a group needs {wanted} here, and there are {len(vector)}.")
    return recycled(vector, size)


def by_group(by: Keys, function: OfRows) -> OfRows:
    """A function for `assign` or `loc`, which is computed within each group."""

    def over_groups(frame: pd.DataFrame) -> Vector:
        groups = sorted_groups(frame, by) or [np.arange(0)]
        cells = joined([_fitted(function(frame.iloc[rows]), len(rows)) for rows in groups])
        return at_positions(cells, np.argsort(np.concatenate(groups))).set_axis(frame.index)

    return over_groups


def sorted_groups(frame: pd.DataFrame, by: Keys) -> list[np.ndarray]:
    """The positions of each group's rows. Without keys, all rows are one group."""
    if not len(by):
        return [np.arange(len(frame))]
    groups = group_positions(frame[list(by)])
    firsts = frame.iloc[[rows[0] for rows in groups]]
    return [groups[at] for at in sorted_positions([firsts[name] for name in by])]


def group_split(frame: pd.DataFrame, by: Keys) -> list[pd.DataFrame]:
    """Each group's rows, in the keys' order."""
    return [frame.iloc[rows].reset_index(drop=True) for rows in sorted_groups(frame, by)]


def end_to_end(parts: list[Vector]) -> Vector:
    """As dplyr combines vectors: factors beside text become text, and numbers beside it raise."""
    kinds = {kind_of(part) for part in parts if part.notna().any()}
    if len(kinds) > 1 and kinds not in ({"factor", "text"}, {"number", "logical"}):
        raise RDiscrimError(f"values of the kinds {listing(sorted(kinds))} cannot be combined.")
    if "text" in kinds:
        return joined([integer_text(part) for part in parts])
    empty = [kinds and kind_of(part) not in kinds for part in parts]
    return joined([recycled(np.nan, len(p)) if e else p for p, e in zip(parts, empty, strict=True)])


def across(choice: Choice, functions: Callable[[Vector], Values] | dict[str, Any]) -> Across:
    """A function for each chosen column. Those in a dict add their names to the column's."""
    titled = functions if isinstance(functions, dict) else {"": functions}

    def of_column(name: str, function: Callable[[Vector], Values]) -> OfRows:
        return lambda rows: function(as_vector(rows[name]))

    return lambda frame: {
        f"{name}_{title}" if title else name: of_column(name, function)
        for name in chosen(frame, choice)
        for title, function in titled.items()
    }


def mutate(frame: pd.DataFrame, step: Across, by: Keys = ()) -> pd.DataFrame:
    """With the columns that `across` makes, within each group if there are keys."""
    functions = step(frame.drop(columns=list(by)))
    return frame.assign(**{name: by_group(by, each)(frame) for name, each in functions.items()})


def _summarised(
    frame: pd.DataFrame, by: Keys, groups: list[np.ndarray], summaries: dict[str, OfRows]
) -> pd.DataFrame:
    parts = [frame.iloc[rows] for rows in groups]
    columns = [(name, frame[name].iloc[[rows[0] for rows in groups]]) for name in by]
    for name, function in summaries.items():
        columns.append((name, joined([_fitted(function(part), 1) for part in parts])))
    return frame_of(columns, None)


def summarise(
    frame: pd.DataFrame, by: Keys = (), step: Across | None = None, /, **summaries: OfRows
) -> pd.DataFrame:
    """A row for each group, sorted by the keys, with each function's single result."""
    first = step(frame.drop(columns=list(by))) if step else {}
    return _summarised(frame, by, sorted_groups(frame, by), first | summaries)


def n_distinct(x: Values) -> int:
    """The number of different values, of which NA is one."""
    return as_vector(x).nunique(dropna=False)


def summarise_by(
    frame: pd.DataFrame, by: Keys, step: Across | None = None, /, **summaries: OfRows
) -> pd.DataFrame:
    """`summarise` with dplyr's `.by`: the groups come in the order in which they first occur."""
    first = step(frame.drop(columns=list(by))) if step else {}
    return _summarised(frame, by, group_positions(frame[list(by)]), first | summaries)


def _sliced(size: int, numbers: Values) -> np.ndarray:
    wanted, every = as_floats(as_vector(numbers).dropna()).astype(int), np.arange(1, size + 1)
    kept = np.setdiff1d(every, -wanted) if (wanted < 0).any() else wanted[np.isin(wanted, every)]
    return kept - 1


def slice_rows(frame: pd.DataFrame, numbers: Values | OfRows, by: Keys = ()) -> pd.DataFrame:
    """Each group's rows of these numbers from 1, or all but those of negative ones."""
    kept = [np.arange(0)]
    for rows in sorted_groups(frame, by):
        wanted = numbers(frame.iloc[rows]) if callable(numbers) else numbers
        kept.append(rows[_sliced(len(rows), wanted)])
    found = renumbered(frame.iloc[np.concatenate(kept)])
    if not found.index.is_unique:
        raise RDiscrimError("a row with a name of its own is chosen twice.")
    return found


def top_rows(
    x: Values, n: Values = 1, with_ties: bool = True, old_dplyr: bool = False
) -> np.ndarray:
    """The numbers from 1 of the `n` least values, in order. For the greatest, use `desc`.

    NA comes last. With `old_dplyr`, as before its 1.1, NA is left out if ties are kept.
    """
    key = code_point_key(x)
    ranked = np.argsort(key, kind="stable")
    ranked = ranked[~np.isnan(key[ranked])] if old_dplyr and with_ties else ranked
    first = ranked[: int(single(n))]
    is_tied: np.ndarray = pd.Series(key[ranked]).isin(key[first]).to_numpy()
    chosen: np.ndarray = ranked[is_tied] if with_ties else first
    return chosen + 1


def ddply(
    frame: pd.DataFrame, by: Keys, function: Callable[[pd.DataFrame], pd.DataFrame | None]
) -> pd.DataFrame:
    """plyr's `ddply`: the function's frame for each group, after any keys that it lacks."""
    groups, parts = group_positions(some_rows(frame)[list(by)]), []
    firsts = frame.iloc[[rows[0] for rows in groups]]
    for number in order(*(firsts[name] for name in by)):
        if (part := function(renumbered(frame.iloc[groups[number - 1]]))) is None:
            continue
        part = part.reset_index(drop=True)
        keys = firsts[[name for name in by if name not in part]].iloc[[number - 1] * len(part)]
        parts.append(pd.concat([keys.reset_index(drop=True), part], axis=1))
    return stack_rows(*parts)
