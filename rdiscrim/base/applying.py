"""Applying a function to each element, row, column or group, and simplifying the results."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number, as_text, labels_of
from rdiscrim.base.extremes import greatest_at, which_max, which_min
from rdiscrim.base.factors import as_factor, factor, levels
from rdiscrim.base.frames import frame_of
from rdiscrim.base.indexing import replace, take
from rdiscrim.base.matrices import cbind
from rdiscrim.base.summaries import max_, mean, min_, row_sums, sum_
from rdiscrim.base.values import (
    Values,
    Vector,
    as_table,
    as_vector,
    by_column,
    filled_by_column,
    has_names,
    is_table,
    kind_of,
    numbers,
    recycled,
    single,
)
from rdiscrim.base.vectors import combine, name_items, order, set_names, unlist
from rdiscrim.errors import RDiscrimError, StopError, listing
from rdiscrim.stats.long_sums import two_pass_means

Function = Callable[[Any], Any]

# What gives a function's results for all rows of an array at once.
_OF_ALL_LINES: dict[Function, Callable[[np.ndarray], np.ndarray]] = {
    max_: lambda cells: cells.max(axis=1),
    min_: lambda cells: cells.min(axis=1),
    which_max: lambda cells: greatest_at(cells) + 1,
    which_min: lambda cells: greatest_at(-cells) + 1,
    sum_: lambda cells: row_sums(cells).to_numpy(),
    mean: two_pass_means,
}


def as_list(x: Values) -> dict[str, Any] | list[Any]:
    """A vector's elements or a frame's columns, as a dict if they have names."""
    if isinstance(x, dict | list):
        return x
    source = x if isinstance(x, pd.DataFrame) else as_vector(x)
    names = source.axes[-1]
    if not has_names(names):
        return [each for _, each in source.items()]
    return name_items([each for _, each in source.items()], names)


def one_by_one(x: Values) -> list[Vector]:
    """A factor's elements as `lapply` hands them over, each with all the levels."""
    return [x.iloc[[at]].reset_index(drop=True) for at in range(len(x))]


def lapply(x: Values, function: Function) -> dict[str, Any] | list[Any]:
    """The function's result for each element of a vector or list, or each column of a frame."""
    items = as_list(x)
    if isinstance(items, dict):
        return {name: function(each) for name, each in items.items()}
    return [function(each) for each in items]


def keep(items: Any, function: Function, drop_na: bool = False) -> dict[str, Any] | list[Any]:
    """A list's items for which the function is true. At NA, purrr stops and `Filter` drops."""

    def is_kept(item: Any) -> bool:
        if pd.isna(answer := function(item)) and not drop_na:
            raise StopError("keep needs TRUE or FALSE for each item, and is given NA.")
        return not pd.isna(answer) and bool(answer)

    if isinstance(items, dict):
        return {name: each for name, each in items.items() if is_kept(each)}
    return [each for each in items if is_kept(each)]


def _simplified(results: Iterable[Values], names: pd.Index[Any] | None) -> Values:
    """Single values as a vector, and vectors of one length as the columns of a matrix."""
    results = list(results)
    if all(map(pd.api.types.is_scalar, results)):
        found = as_vector(results) if len(set(map(type, results))) == 1 else combine(*results)
        return found if names is None else found.set_axis(names)
    sizes = sorted({len(as_vector(result)) for result in results})
    if sizes == [1]:
        titles = names if names is not None and has_names(names) else [""] * len(results)
        found = combine(*({title: each} for title, each in zip(titles, results, strict=True)))
        return found if names is None or has_names(found.index) else found.set_axis(names)
    if len(sizes) > 1 or sizes == [0]:
        raise RDiscrimError(
            f"the results have the lengths {listing(sizes)}, so R would not make a matrix of them."
        )
    found = cbind(*map(as_vector, results))
    found = found if has_names(found.index) else found.reset_index(drop=True)
    return found if names is None else found.set_axis(names, axis=1)


def sapply(x: Values, function: Function, use_names: bool = True) -> Values:
    """`lapply`, with single results as a vector, and longer ones as the columns of a matrix."""
    if isinstance(x, list):
        return _simplified(map(function, x), None)
    source = x if isinstance(x, dict | pd.DataFrame) else as_vector(x)
    names = pd.Index(list(source.keys()))
    if not has_names(names) and isinstance(source, pd.Series):
        names = pd.Index(source) if pd.api.types.is_string_dtype(source.dtype) else names
    results = [function(each) for _, each in source.items()]
    return _simplified(results, names if use_names and has_names(names) else None)


def replicate(n: Values, function: Callable[[], Values]) -> Values:
    """The simplified results of `n` calls."""
    return _simplified((function() for _ in range(int(single(n)))), None)


def apply(x: Values, margin: int, function: Function) -> Values:
    """The simplified results for each row (margin 1) or column (2) of a matrix."""
    table = as_table(x)
    if not any(dtype.kind in "biufM" for dtype in table.dtypes):
        table = by_column(as_text, table)
    elif len(set(table.dtypes)) > 1:
        table = numbers(table)
    lines, across = table.axes if margin == 1 else table.axes[::-1]
    cells = table.to_numpy() if margin == 1 else table.to_numpy().T
    names = lines if margin == 1 or has_names(lines) else None
    if function in _OF_ALL_LINES and cells.dtype == float and cells.size:
        return pd.Series(_OF_ALL_LINES[function](cells), names)
    results = (function(as_vector(pd.Series(line, across))) for line in cells)
    return _simplified(results, names)


def split(x: Values, f: Values) -> dict[str, Any]:
    """The rows or elements of each level of `f`."""
    x = as_table(x) if is_table(x) else as_vector(x)
    groups = recycled(as_factor(f), len(x))
    codes = groups.cat.codes.to_numpy()
    return {level: x.iloc[codes == at] for at, level in enumerate(groups.cat.categories)}


def _mapped(
    function: Callable[..., Any], parts: Sequence[Values]
) -> tuple[list[Any], list[str] | None]:
    """The function's results, and their names."""
    lists = [as_list(part) for part in parts]
    items = [list(each.values()) if isinstance(each, dict) else each for each in lists]
    size = max(map(len, items)) if all(items) else 0
    results = [function(*(each[at % len(each)] for each in items)) for at in range(size)]
    is_text = isinstance(parts[0], pd.Series) and kind_of(parts[0]) == "text"
    is_named = is_text or isinstance(lists[0], dict) or all(isinstance(e, str) for e in items[0])
    if is_named and len(items[0]) != size:
        raise RDiscrimError("the first argument names the results, so it must be the longest.")
    return results, list(lists[0]) if is_named and size else None


def mapply(function: Callable[..., Values], *parts: Values) -> Values:
    """`sapply` over the elements of several vectors or lists at once, recycling the shorter."""
    results, names = _mapped(function, parts)
    return _simplified(results, pd.Index(names) if names else None)


def map_items(function: Callable[..., Any], *parts: Values) -> dict[str, Any] | list[Any]:
    """R's `Map`: `mapply`, with the results as a list."""
    results, names = _mapped(function, parts)
    return name_items(results, names) if names else results


def map_values(x: Values, function: Function) -> Vector:
    """purrr's `map_dbl` and its kin: a single result for each element, under its name."""
    results = lapply(x, lambda each: single(function(each)))
    return combine(results) if isinstance(results, dict) else combine(*results)


def reduce_(function: Callable[[Any, Any], Any], x: Values, *first: Any) -> Any:
    """R's `Reduce`, from the left."""
    items = as_list(x)
    values = [*first, *(items.values() if isinstance(items, dict) else items)]
    if not values:
        raise RDiscrimError("there is nothing to reduce.")
    return functools.reduce(function, values)


def ave(x: Values, groups: Values, function: Function) -> Vector:
    """Each value replaced by the function's result for its group. One without a group stays."""
    found = as_vector(x)
    for numbers_ in split(np.arange(1, len(found) + 1), groups).values():
        if len(numbers_):
            found = replace(found, numbers_, function(take(x, numbers_)))
    return found


def tapply(x: Values, index: Values, function: Function, default: Any = np.nan) -> Values:
    """The function's single result for each level of `index`, or `default` for one without rows.

    A list of two indices gives a matrix.
    """
    keys = list(index.values()) if isinstance(index, dict) else index
    if isinstance(keys, list):
        down, across = map(as_factor, keys)
        codes = as_number(down) + (as_number(across).to_numpy() - 1) * len(levels(down))
        every = np.arange(1.0, len(levels(down)) * len(levels(across)) + 1)
        cells = tapply(x, factor(codes, every), function, default)
        titles = list(index) if isinstance(index, dict) else [None, None]
        axes = (pd.Index(levels(k), name=t) for k, t in zip((down, across), titles, strict=True))
        return filled_by_column(cells, *axes)
    if len(as_table(x)) != len(as_vector(index)):
        raise RDiscrimError("the values and their groups must have the same length.")
    groups = split(x, index)
    results = [single(function(each)) if len(each) else default for each in groups.values()]
    return set_names(combine(*results), list(groups))


def rowsum(x: Values, group: Values) -> pd.DataFrame:
    """R's `rowsum`: a row of sums for each group that occurs, in their order, and last NA."""
    table, groups = numbers(as_table(x)), factor(group)
    if len(groups) != len(table):
        raise RDiscrimError(f"the {len(table)} rows need as many groups, not {len(groups)}.")
    names = [*levels(groups), *([np.nan] if groups.hasnans else [])]
    sums = np.zeros((len(names), table.shape[1]))
    np.add.at(sums, groups.cat.codes.to_numpy(), table.to_numpy())
    return pd.DataFrame(sums, names, table.columns)


def group_positions(keys: pd.DataFrame) -> list[np.ndarray]:
    """The positions of each group's rows, with the groups in the order of their first rows."""
    codes = pd.DataFrame({at: pd.factorize(key)[0] for at, (_, key) in enumerate(keys.items())})
    groups = codes.groupby(list(codes), sort=False).indices if len(keys) else {}
    return sorted(groups.values(), key=lambda rows: rows[0])


def aggregate(x: Values, by: dict[str, Values] | pd.DataFrame, function: Function) -> pd.DataFrame:
    """The function's single result for each column and group, the first key varying fastest."""
    values = x if isinstance(x, pd.DataFrame) else as_vector(x).to_frame("x")
    keys = frame_of([(name, as_vector(key)) for name, key in by.items()], None)
    if len(keys) != len(values):
        raise RDiscrimError("the values and their groups must have the same length.")
    if not len(values):
        raise RDiscrimError("there are no rows to aggregate. A row with NA may have been left out.")
    groups = [rows for rows in group_positions(keys) if keys.iloc[rows[0]].notna().all()]
    firsts = keys.iloc[[rows[0] for rows in groups]]
    ranked = order(*[key for _, key in firsts.items()][::-1]) - 1
    results = [
        (name, unlist([single(function(column.iloc[groups[at]])) for at in ranked]))
        for name, (_, column) in zip(labels_of(values.columns), values.items(), strict=True)
    ]
    return frame_of([*firsts.iloc[ranked].items(), *results], None)


def xtabs(keys: dict[str, Values], weights: Values = 1, old_omission: bool = False) -> Values:
    """Counts, or sums of `weights`, by one key or two. Rows with NA in a key are left out.

    With `old_omission`, as before R 4.4, a row with any NA goes first, and its labels with it.
    """
    vectors = [as_vector(key) for key in keys.values()]
    sizes = recycled(weights, len(vectors[0]))
    if old_omission:
        is_complete = np.all([each.notna() for each in (*vectors, sizes)], axis=0)
        vectors, sizes = [each[is_complete] for each in vectors], sizes[is_complete]
    groups = dict(zip(keys, vectors, strict=True)) if len(keys) > 1 else vectors[0]
    return tapply(sizes, groups, sum_, default=0).rename_axis(next(iter(keys)))


def by_level(x: Values, groups: Values, function: Function) -> dict[str, Any]:
    """R's `by`: the function's result for each level's rows, or None for a level without any."""
    parts = split(x, groups).items()
    return {level: function(rows) if len(rows) else None for level, rows in parts}
