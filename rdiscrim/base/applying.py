"""Applying a function to each element, row, column or group, and simplifying the results."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import labels_of
from rdiscrim.base.factors import as_factor
from rdiscrim.base.frames import frame_of
from rdiscrim.base.matrices import cbind
from rdiscrim.base.values import (
    Values,
    Vector,
    as_table,
    as_vector,
    has_names,
    is_table,
    numbers,
    recycled,
    single,
)
from rdiscrim.base.vectors import combine, order, set_names, unlist
from rdiscrim.errors import RDiscrimError, listing

Function = Callable[[Any], Any]


def as_list(x: Values) -> dict[str, Any] | list[Any]:
    """A vector's elements or a frame's columns, as a dict if they have names."""
    if isinstance(x, dict | list):
        return x
    source = x if isinstance(x, pd.DataFrame) else as_vector(x)
    names = source.axes[-1]
    if not has_names(names):
        return [each for _, each in source.items()]
    if not names.is_unique:
        raise RDiscrimError(f"the name {names[names.duplicated()][0]} is repeated in this list.")
    return dict(source.items())


def lapply(x: Values, function: Function) -> dict[str, Any] | list[Any]:
    """The function's result for each element of a vector or list, or each column of a frame."""
    items = as_list(x)
    if isinstance(items, dict):
        return {name: function(each) for name, each in items.items()}
    return [function(each) for each in items]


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
    if len(set(table.dtypes)) > 1:
        table = numbers(table)
    lines, across = table.axes if margin == 1 else table.axes[::-1]
    cells = table.to_numpy() if margin == 1 else table.to_numpy().T
    results = (function(as_vector(pd.Series(line, across))) for line in cells)
    return _simplified(results, lines if margin == 1 or has_names(lines) else None)


def split(x: Values, f: Values) -> dict[str, Any]:
    """The rows or elements of each level of `f`."""
    x = as_table(x) if is_table(x) else as_vector(x)
    groups = recycled(as_factor(f), len(x))
    codes = groups.cat.codes.to_numpy()
    return {level: x.iloc[codes == at] for at, level in enumerate(groups.cat.categories)}


def tapply(x: Values, index: Values, function: Function) -> Vector:
    """The function's single result for each level of `index`, or NA for one that does not occur."""
    if len(as_vector(x)) != len(as_vector(index)):
        raise RDiscrimError("the values and their groups must have the same length.")
    groups = split(as_vector(x), index)
    results = [single(function(each)) if len(each) else np.nan for each in groups.values()]
    return set_names(combine(*results), list(groups))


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
    groups = [rows for rows in group_positions(keys) if keys.iloc[rows[0]].notna().all()]
    firsts = keys.iloc[[rows[0] for rows in groups]]
    ranked = order(*[key for _, key in firsts.items()][::-1]) - 1
    results = [
        (name, unlist([single(function(column.iloc[groups[at]])) for at in ranked]))
        for name, (_, column) in zip(labels_of(values.columns), values.items(), strict=True)
    ]
    return frame_of([*firsts.iloc[ranked].items(), *results], None)
