"""Long and wide tables, as tidyr and reshape2 make them."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.applying import group_positions
from rdiscrim.base.coercion import (
    as_logical,
    as_number,
    integer_text,
    joined,
    labels_of,
    level_texts,
)
from rdiscrim.base.factors import factor
from rdiscrim.base.frames import expand_grid, frame_of, set_row_names
from rdiscrim.base.indexing import rows_at
from rdiscrim.base.joining import join
from rdiscrim.base.patterns import compiled
from rdiscrim.base.selection import Choice, but, chosen, everything, select, where
from rdiscrim.base.text import paste, sub
from rdiscrim.base.values import (
    Values,
    Vector,
    as_table,
    as_vector,
    at_positions,
    kind_of,
    one_column,
    single,
)
from rdiscrim.base.vectors import order
from rdiscrim.base.verbs import end_to_end
from rdiscrim.base.windows import coalesce
from rdiscrim.errors import RDiscrimError


def _stacked(frame: pd.DataFrame, names: list[str], key: str, value: str, cells: Vector) -> Values:
    """The other columns once for each of these, whose `cells` lie end to end."""
    others = frame.drop(columns=names)
    if {key, value} & set(others.columns):
        raise RDiscrimError(f"the frame already has a column named {key} or {value}.")
    found = rows_at(others, np.tile(np.arange(len(frame)), len(names)))
    return found.assign(**{key: pd.Series(np.repeat(names, len(frame)), dtype=str), value: cells})


def _as_one(frame: pd.DataFrame, names: list[str]) -> Vector:
    """Columns end to end. Factors become text, unless they all have the same levels."""
    parts = [as_vector(frame[name]) for name in names]
    kinds = set(map(kind_of, parts))
    if kinds == {"factor"} and len({tuple(level_texts(part)) for part in parts}) == 1:
        return joined(parts)
    return joined([integer_text(p) for p in parts] if kinds & {"factor", "text"} else parts)


def pivot_longer(
    frame: pd.DataFrame,
    cols: Choice,
    names_to: str = "name",
    values_to: str = "value",
    names_prefix: str = "",
    values_drop_na: bool = False,
) -> pd.DataFrame:
    """A row for each cell of the chosen columns, row by row."""
    names = chosen(frame, cols)
    cells = end_to_end([as_vector(frame[name]) for name in names])
    found = _stacked(frame, names, names_to, values_to, cells)
    if names_prefix:
        found[names_to] = sub(f"^{names_prefix}", "", found[names_to])
    found = found.iloc[np.arange(len(found)).reshape(len(names), len(frame)).T.ravel()]
    return (found.dropna(subset=values_to) if values_drop_na else found).reset_index(drop=True)


def gather(
    frame: pd.DataFrame,
    cols: Choice,
    key: str = "key",
    value: str = "value",
    na_rm: bool = False,
    factor_key: bool = False,
) -> pd.DataFrame:
    """A row for each cell of the chosen columns, column by column."""
    names = chosen(frame, cols)
    found = _stacked(frame, names, key, value, _as_one(frame, names))
    if factor_key:
        found[key] = factor(found[key], names)
    return found.dropna(subset=value) if na_rm else found


def melt(
    frame: pd.DataFrame,
    id_vars: Choice = None,
    measure_vars: Choice = None,
    variable_name: str = "variable",
    value_name: str = "value",
    na_rm: bool = False,
) -> pd.DataFrame:
    """reshape2's `melt`. By default, the columns of text, factors and logical values identify."""
    if id_vars is None and measure_vars is None:
        measure_vars = but([where("text"), where("factor"), where("logical")])
    kept = chosen(frame, but(measure_vars) if id_vars is None else id_vars)
    names = chosen(frame, but(kept) if measure_vars is None else measure_vars)
    return gather(frame[[*kept, *names]], names, variable_name, value_name, na_rm, factor_key=True)


def _melted_axis(axis: pd.Index[Any]) -> Vector:
    """Labels that all look like numbers, or like logical values, become those."""
    labels = pd.Series(labels_of(axis))
    converted = (each for each in (as_number(labels), as_logical(labels)) if not each.hasnans)
    return next(converted, labels)


def melt_matrix(x: Values, value_name: str = "value") -> pd.DataFrame:
    """reshape2's `melt` of a matrix or table: a row for each cell."""
    axes = enumerate(as_table(x).axes, 1)
    grid = expand_grid(**{axis.name or f"Var{at}": _melted_axis(axis) for at, axis in axes})
    return grid.assign(**{value_name: as_vector(x)})


def _widened(
    ids: pd.DataFrame,
    rows: list[np.ndarray],
    columns: dict[str, np.ndarray],
    cells: Vector,
    fill: Values,
) -> pd.DataFrame:
    """`rows` and `columns` have the positions of the cells that go into each."""
    place = np.empty(len(cells), dtype=int)
    for at, members in enumerate(rows):
        place[members] = at
    found = list(ids.iloc[[members[0] for members in rows]].items())
    filled = end_to_end([cells, as_vector(fill)])
    for name, members in columns.items():
        if len(set(place[members])) < len(members) or name in ids:
            raise RDiscrimError(f"a row would get more than one value in the column {name}.")
        source = np.full(len(rows), len(cells))
        source[place[members]] = members
        found.append((name, at_positions(filled, source)))
    return frame_of(found, None)


def _titled(keys: pd.DataFrame, groups: list[np.ndarray], missing: str) -> dict[str, np.ndarray]:
    firsts = keys.iloc[[members[0] for members in groups]]
    texts = [integer_text(key).astype(object).fillna(missing) for _, key in firsts.items()]
    titles = paste(*texts, sep="_")
    if len(repeated := titles[titles.duplicated()]):
        raise RDiscrimError(f"different keys would each name a column '{repeated.iloc[0]}'.")
    return dict(zip(titles, groups, strict=True))


def pivot_wider(
    frame: pd.DataFrame,
    names_from: Choice = "name",
    values_from: Choice = "value",
    id_cols: Choice = everything,
    names_prefix: str = "",
    values_fill: Values = np.nan,
) -> pd.DataFrame:
    """A column for each key. Rows and columns come in the order in which they first occur."""
    keys, values = select(frame, names_from), select(frame, values_from)
    ids = select(frame.drop(columns=[*keys, *values]), id_cols)
    rows = group_positions(ids) if ids.shape[1] else _collated_groups(ids)
    titled, parts = _titled(keys, group_positions(keys), "NA"), list[pd.DataFrame]()
    for name, cells in values.items():
        prefix = f"{name}_{names_prefix}" if values.shape[1] > 1 else names_prefix
        columns = {prefix + title: members for title, members in titled.items()}
        wide = _widened(ids, rows, columns, as_vector(cells), values_fill)
        parts.append(wide[list(columns)] if parts else wide)
    return pd.concat(parts, axis=1)


def _collated_groups(keys: pd.DataFrame) -> list[np.ndarray]:
    if not keys.shape[1]:
        return [np.arange(len(keys))] if len(keys) else []
    groups = group_positions(keys)
    firsts = keys.iloc[[members[0] for members in groups]]
    return [groups[number - 1] for number in order(*(key for _, key in firsts.items()))]


def spread(frame: pd.DataFrame, key: Choice, value: Choice, fill: Values = np.nan) -> pd.DataFrame:
    """A column for each key, with rows and columns sorted. `fill` also stands for any NA.

    As in tidyr, the rows keep their order if the other columns' values could form over 2**31 rows.
    """
    keys, values = select(frame, key), select(frame, value)
    ids, columns = (
        frame.drop(columns=[*keys, *values]),
        _titled(keys, _collated_groups(keys), "<NA>"),
    )
    is_sorted = math.prod(ids.nunique(dropna=False).tolist()) <= 2**31
    rows = _collated_groups(ids) if is_sorted else group_positions(ids)
    return _widened(ids, rows, columns, coalesce(one_column(values), fill), fill)


def dcast(
    frame: pd.DataFrame,
    rows: Choice,
    columns: Choice,
    value_var: str,
    function: Callable[[Vector], Values] | None = None,
    fill: Values = None,
) -> pd.DataFrame:
    """reshape2's `dcast`. `function` makes one value of a cell's, and of none the usual `fill`."""
    if not len(frame):
        raise RDiscrimError("there are no rows to cast.")
    ids, keys, cells = select(frame, rows), select(frame, columns), as_vector(frame[value_var])
    if function:
        groups = group_positions(pd.concat([ids, keys], axis=1))
        fill = function(cells.iloc[:0]) if fill is None else fill
        cells = joined([as_vector(single(function(cells.iloc[members]))) for members in groups])
        ids, keys = (each.iloc[[members[0] for members in groups]] for each in (ids, keys))
    fill = np.nan if fill is None else fill
    named = enumerate(_titled(keys, _collated_groups(keys), "NA").items(), ids.shape[1] + 1)
    titled = {title or f"Var.{at}": members for at, (title, members) in named}
    return _widened(ids, _collated_groups(ids), titled, cells, fill)


def complete_combinations(frame: pd.DataFrame, cols: Choice) -> pd.DataFrame:
    """tidyr's `complete`: with a row for each combination of these columns' values, sorted."""
    keys = select(frame, cols)
    grid = pd.DataFrame(index=[0])
    for name, column in keys.items():
        values = column.drop_duplicates()
        if kind_of(as_vector(column)) == "factor":
            known = pd.Series(column.cat.categories, dtype=column.dtype, name=name)
            values = pd.concat([known, values[values.isna()]])
        grid = grid.merge(values.iloc[order(values) - 1].to_frame(), how="cross")
    return join(grid, frame, "full", list(keys.columns))


def stack(frame: pd.DataFrame) -> pd.DataFrame:
    """R's `stack` of numbers: all the columns as `values`, beside their names as `ind`."""
    if not all(kind_of(as_vector(column)) == "number" for _, column in frame.items()):
        raise RDiscrimError("stack takes columns of numbers.")
    return gather(frame, everything, "ind", "values", factor_key=True)[["values", "ind"]]


def rownames_to_column(frame: pd.DataFrame, var: str = "rowname") -> pd.DataFrame:
    """With the rows' names as the first column."""
    found = frame.reset_index(drop=True)
    found.insert(0, var, pd.Series(labels_of(frame.index), dtype=str))
    return found


def column_to_rownames(frame: pd.DataFrame, var: str = "rowname") -> pd.DataFrame:
    """With a column as the rows' names."""
    return set_row_names(frame.drop(columns=var), frame[var])


def unite(
    frame: pd.DataFrame, col: str, cols: Choice, sep: str = "_", remove: bool = True
) -> pd.DataFrame:
    """With the chosen columns pasted into one, in the place of the first."""
    names = chosen(frame, cols)
    found = frame.drop(columns=names) if remove else frame.copy()
    texts = paste(*(integer_text(frame[name]) for name in names), sep=sep)
    found.insert(min(map(frame.columns.get_loc, names)), col, texts.array)
    return found


def separate(
    frame: pd.DataFrame, col: str, into: Values, sep: str = "[^[:alnum:]]+", remove: bool = True
) -> pd.DataFrame:
    """With a column split into several. Extra pieces are dropped, and those that lack are NA."""
    pattern = compiled(sep, ignore_case=False, fixed=False)
    texts = integer_text(frame[col])
    if ("[:" in sep or re.search(r"\\[wWs]", sep)) and not all(map(str.isascii, texts.dropna())):
        raise RDiscrimError(
            f"tidyr takes only ASCII for letters and spaces in '{sep}', and {col} has other text. "
            "Give the separator itself as sep."
        )
    pieces = [pattern.split(t)[:: pattern.groups + 1] if pd.notna(t) else [] for t in texts]
    found, first = frame.copy(), frame.columns.get_loc(col) + 1
    kept = found.pop(col) if remove else None
    for at, name in enumerate(into):
        cells = pd.Series([each[at] if at < len(each) else None for each in pieces], dtype=object)
        found.insert(first + at - (kept is not None), str(name), cells.array)
    return found
