"""Making, naming, ordering and comparing vectors."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number, as_text, integer_text, joined, labels_of
from rdiscrim.base.indexing import take
from rdiscrim.base.logic import is_in
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_vector,
    has_names,
    is_table,
    keeping_null,
    kind_of,
    single,
)
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.collation import sort_texts
from rdiscrim.random import draws

_FUZZ = 1e-10  # by which a sequence may overshoot its end


def _names_in(name: str, vector: Vector) -> list[str]:
    own = list(vector.index) if has_names(vector.index) else [""] * len(vector)
    if not name or (len(own) == 1 and not own[0]):
        return [name or each for each in own]
    return [f"{name}.{each}" if each else f"{name}{at}" for at, each in enumerate(own, 1)]


def _combined(parts: list[tuple[str, Values]]) -> Vector:
    vectors = [(name, as_vector(part)) for name, part in parts if part is not None]
    cells = joined([vector for _, vector in vectors])
    if not any(name or has_names(vector.index) for name, vector in vectors):
        return cells
    return cells.set_axis([each for name, vector in vectors for each in _names_in(name, vector)])


def named_parts(parts: tuple[Values, ...], named: dict[str, Values]) -> list[tuple[str, Values]]:
    """Arguments with their names. A dict among the unnamed ones stands for named ones."""
    groups = [part if isinstance(part, dict) else {"": part} for part in parts]
    return [pair for group in (*groups, named) for pair in group.items()]


def combine(*parts: Values, **named: Values) -> Vector:
    """R's `c`: values and vectors end to end, as the widest of their types."""
    return _combined(named_parts(parts, named))


def unlist(items: Any, use_names: bool = True) -> Vector:
    """The elements of a list's items, or of a frame's columns, end to end."""
    if not isinstance(items, list | dict | pd.DataFrame):
        return as_vector(items)
    pairs = [("", each) for each in items] if isinstance(items, list) else list(items.items())
    if isinstance(items, pd.DataFrame):
        pairs = [(name, column.reset_index(drop=True)) for name, column in pairs]
    found = _combined([(name, unlist(each)) for name, each in pairs if each is not None])
    return found if use_names else found.reset_index(drop=True)


def length(x: Values) -> int:
    """The number of elements of a vector, matrix or list. None has none."""
    return len(x) if isinstance(x, dict | list) else len(as_vector(x))


def name_items(items: dict[str, Any] | list[Any], labels: Values) -> dict[str, Any]:
    """A list's items under these names, which must all differ."""
    texts = integer_text(as_vector(labels))
    if len(texts) != len(items):
        raise RDiscrimError(f"there are {len(texts)} names for {len(items)} items.")
    if texts.hasnans:
        raise RDiscrimError("a name is missing in this list, whose items are held by name.")
    if not texts.is_unique:
        raise RDiscrimError(
            f"the name {texts[texts.duplicated()].iloc[0]} is repeated in this list."
        )
    return dict(zip(texts, items.values() if isinstance(items, dict) else items, strict=True))


def names(x: Values, axis: int = 0) -> Vector:
    """R's `names` of a vector or list, or those along a table's axis. Numbers count from 1."""
    is_list = x is None or isinstance(x, dict)
    return pd.Series(labels_of(pd.Index(list(x or ()), object) if is_list else x.axes[axis]))


@keeping_null
def set_names(x: Values, labels: Values, axis: int = 0) -> Values:
    """A copy of a vector, or of a table along this axis, with these names; None removes them."""
    x = pd.DataFrame(x) if is_table(x) else as_vector(x)
    size = x.shape[axis]
    if labels is None:
        return x.set_axis(range(size), axis=axis)
    texts = list(integer_text(as_vector(labels)))
    if len(texts) > size or (len(texts) < size and x.ndim == 2):
        raise RDiscrimError(f"there are {len(texts)} names for {size} rows, columns or elements.")
    padded = pd.Index([*texts, *[None] * (size - len(texts))], object, name=x.axes[axis].name)
    return x.set_axis(padded, axis=axis)


def nonempty_range(count: Values) -> range:
    """R's `1:count` as positions from 0. Unlike `range`, it raises if there are none."""
    if not single(count) >= 1:
        raise RDiscrimError(f"1:{as_text(single(count))} counts down in R. Are the data empty?")
    return range(int(single(count) + _FUZZ))


def one_to(last: Values) -> np.ndarray:
    """R's `1:last`. For 0 it raises, where R would count down and give 1, 0."""
    return np.arange(1, len(nonempty_range(last)) + 1)


def _as_integers_if_whole(values: np.ndarray) -> np.ndarray:
    return values.astype(int) if (values == values.round()).all() else values


def seq(
    from_: Values = 1, to: Values = None, by: Values = None, length_out: Values = None
) -> np.ndarray:
    """R's `seq`, and `from_:to`. It includes the end, and counts down if that is less."""
    first = float(single(from_))
    if length_out is not None:
        count = int(np.ceil(single(length_out)))
        if to is not None:
            return np.linspace(first, single(to), count)
        return first + np.arange(count) * float(1 if by is None else single(by))
    last = float(single(to))
    if not np.isfinite([first, last]).all():
        raise RDiscrimError("the ends of a sequence cannot be NA or infinite.")
    step = float(np.copysign(1, last - first) if by is None else single(by))
    if first == last:
        return _as_integers_if_whole(np.array([first]))
    if (last - first) * step <= 0:
        raise RDiscrimError(f"steps of {step:g} do not lead from {first:g} to {last:g}.")
    values = first + np.arange(int((last - first) / step + _FUZZ) + 1) * step
    if by is None:
        return _as_integers_if_whole(values)
    return np.minimum(values, last) if step > 0 else np.maximum(values, last)


@keeping_null
def rep(x: Values, times: Values = 1, length_out: Values = None, each: Values = 1) -> Vector:
    """R's `rep`. `times` is one number, or one for each element."""
    vector = as_vector(x)
    numbers = np.repeat(np.arange(1, len(vector) + 1), int(single(each)))
    counts = as_floats(as_vector(times))
    if length_out is not None:
        size = int(single(length_out))
        return take(vector, np.resize(numbers if len(numbers) else np.nan, size))
    if len(counts) not in (1, len(numbers)) or not (counts >= 0).all():
        raise RDiscrimError("times must be one count, or a count for each element.")
    if len(counts) == 1:
        return take(vector, np.tile(numbers, int(counts[0])))
    return take(vector, np.repeat(numbers, counts.astype(int)))


def sort_key(x: Values) -> np.ndarray:
    """Numbers that sort as R sorts these values, with NaN for NA."""
    vector = as_vector(x)
    if kind_of(vector) != "text":
        return as_floats(as_number(vector))
    places = pd.Index(sort_texts(vector.dropna().unique()), dtype=object).get_indexer(vector)
    return np.where(places < 0, np.nan, places)


def order(*keys: Values, decreasing: Values = False) -> np.ndarray:
    """The numbers from 1 that sort the keys. Ties keep their order, and NA goes last."""
    signs = np.where(np.resize(decreasing, len(keys)), -1, 1)
    signed = [sign * sort_key(key) for key, sign in zip(keys, signs, strict=True)]
    return np.lexsort(signed[::-1]) + 1


@keeping_null
def sort(x: Values, decreasing: bool = False) -> Vector:
    """R's `sort`, which leaves out NA."""
    vector = as_vector(x).dropna()
    return vector.iloc[order(vector, decreasing=decreasing) - 1]


def rank(x: Values, ties_method: str = "average") -> Vector:
    """R's `rank`. Missing values get the last ranks, in their order."""
    vector = as_vector(x)
    ranks = pd.Series(sort_key(vector)).rank(method=ties_method)
    last = ranks.count() + ranks.isna().cumsum()
    return ranks.fillna(last).set_axis(vector.index)


@keeping_null
def rev(x: Values) -> Vector:
    """The elements in reverse order."""
    return as_vector(x).iloc[::-1]


def duplicated(x: Values, fromLast: bool = False) -> Vector:
    """For each element or row, whether an earlier one is the same, or `fromLast` a later one."""
    cells = pd.DataFrame(x) if is_table(x) else as_vector(x)
    return cells.duplicated(keep="last" if fromLast else "first").reset_index(drop=True)


@keeping_null
def unique(x: Values) -> Vector:
    """The distinct values, in the order in which they first occur."""
    return as_vector(x).drop_duplicates().reset_index(drop=True)


def _as_set(x: Values) -> Vector:
    vector = unique(as_vector(x))
    return integer_text(vector) if kind_of(vector) == "factor" else vector


@keeping_null
def setdiff(x: Values, y: Values) -> Vector:
    """The distinct values of `x` that are not in `y`."""
    values = _as_set(x)
    return values[~is_in(values, y)].reset_index(drop=True)


def intersect(x: Values, y: Values) -> Vector:
    """The distinct values of `x` that are in `y`."""
    values = _as_set(x)
    return joined([values[is_in(values, y)], _as_set(y).iloc[:0]])


def union(x: Values, y: Values) -> Vector:
    """The distinct values of both."""
    return unique(joined([_as_set(x), _as_set(y)]))


def sample(x: Values, size: Values = None, replace: bool = False, prob: Values = None) -> Vector:
    """R's `sample`, which keeps names and levels. One number stands for all those up to it."""
    vector = as_vector(x)
    if len(vector) == 1 and kind_of(vector) == "number" and vector.iloc[0] >= 1:
        vector = as_vector(one_to(vector))
    weights = None if prob is None else as_floats(prob)
    return vector.iloc[draws.sample(range(len(vector)), size, replace, weights)]


def find_interval(x: Values, ends: Values) -> Vector:
    """R's `findInterval`: how many of the sorted `ends` each value reaches."""
    values, limits = as_floats(as_vector(x)), as_floats(as_vector(ends))
    if np.isnan(limits).any() or (np.diff(limits) < 0).any():
        raise RDiscrimError("the ends of the intervals must be sorted, and none missing.")
    return pd.Series(np.searchsorted(limits, values, "right"), dtype=float).mask(np.isnan(values))


def combinations(x: Values, m: Values) -> list[Vector]:
    """R's `combn` as a list: each choice of `m` elements. One number stands for all up to it."""
    vector, count = as_vector(x), int(single(m))
    if len(vector) == 1 and kind_of(vector) == "number" and vector.iloc[0] % 1 == 0:
        vector = as_vector(one_to(vector))
    if not 0 < count <= len(vector):
        raise RDiscrimError(f"{count} of {len(vector)} elements cannot be chosen.")
    return [vector.iloc[list(at)] for at in itertools.combinations(range(len(vector)), count)]
