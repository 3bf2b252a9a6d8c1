"""The stratified train and test splits of caret and caTools, on R's random stream."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing, warn
from rdiscrim.inputs.annotations import VectorLike
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.collation import sort_texts
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.random.draws import current_stream
from rdiscrim.random.sampling import equal_draws
from rdiscrim.random.stream import Stream
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments


def numbered(prefix: str, splits: Sequence[Array]) -> dict[str, Array]:
    """The splits under caret's names, such as Fold01."""
    return {f"{prefix}{i + 1:0{len(str(len(splits)))}}": rows for i, rows in enumerate(splits)}


def _strata(y: Any, groups: int) -> list[Array]:
    """The rows of each class or, for a numeric y, of each band between quantiles."""
    vector = as_vector(y, "y")
    if len(vector) < 2 or pd.isna(vector).any():
        raise RDiscrimError("y must have at least 2 data points and no missing values.")
    if vector.dtype.kind in "fiu":
        values = as_numbers(vector, "y")
        breaks = np.unique(np.quantile(values, np.linspace(0, 1, max(groups, 2))))
        codes = np.searchsorted(breaks[1:-1], values)
    else:
        factor = as_factor(vector, "y")
        if not factor.counts().all():  # caret then drops the unused levels, and sorts the rest
            factor = factor.recode(sort_texts(map(label, factor.used())))
        codes = factor.codes
        if lone := [
            level for level, n in zip(factor.levels, factor.counts(), strict=True) if n == 1
        ]:
            warn(f"some classes have a single record ({listing(lone)}), and these are selected.")
    return [np.flatnonzero(codes == code) for code in np.unique(codes)]


def partition(stream: Stream, strata: list[Array], share: float) -> Array:
    """A share of each stratum's rows, rounded up."""

    def pick(rows: Array) -> Array:
        n = len(rows)
        return rows if n == 1 else rows[equal_draws(stream, n, math.ceil(n * share), False)]

    return np.sort(np.concatenate([pick(rows) for rows in strata]))


@overload
def create_data_partition(
    y: VectorLike, times: int = ..., p: float = ..., list: Literal[False] = ..., groups: int = ...
) -> Array: ...
@overload
def create_data_partition(
    y: VectorLike, times: int = ..., p: float = ..., *, list: Literal[True], groups: int = ...
) -> dict[str, Array]: ...
@overload
def create_data_partition(
    y: VectorLike, times: int = ..., p: float = ..., list: bool = ..., groups: int = ...
) -> Array | dict[str, Array]: ...
@checked_arguments("createDataPartition")
def create_data_partition(
    y: VectorLike, times: int = 1, p: float = 0.5, list: bool = False, groups: int = 5
) -> Array | dict[str, Array]:
    """caret's `createDataPartition`: the sorted positions, from 0, of a share `p` of each class.

    Parameters
    ----------
    y : labels, or numbers. Make numeric class labels categorical if R's were a factor.
    times : the number of splits.
    p : the share to take.
    list : give a dict of Resample1, Resample2 and so on.
    groups : a numeric `y` is split within `groups` − 1 bands between its quantiles.

    Returns
    -------
    An array, with a column for each split if there are several; or the dict.

    >>> rd.set_seed(1)
    >>> len(rd.create_data_partition(rd.datasets.iris().Species, p=0.8))
    120
    """
    share = as_number(p, "p", "between 0 and 1", lambda v: 0 < v <= 1)
    times = as_count(times, "times", 1)
    vector = as_vector(y, "y")
    strata, stream = _strata(vector, min(as_count(groups, "groups"), len(vector))), current_stream()
    splits = [partition(stream, strata, share) for _ in range(times)]
    if as_flag(list, "list"):
        return numbered("Resample", splits)
    return splits[0] if times == 1 else np.column_stack(splits)


@checked_arguments("sample.split")
def sample_split(Y: VectorLike, SplitRatio: float = 2 / 3) -> Array:
    """caTools's `sample.split`: a mask that is True for a share `SplitRatio` of each label.

    Parameters
    ----------
    Y : labels. When most are distinct, the rows are split without regard to them.
        Otherwise a row without a label is False.
    SplitRatio : the share to take or, from 1 up, a number of rows.

    Returns
    -------
    A boolean array.

    >>> rd.set_seed(1)
    >>> int(rd.sample_split(rd.datasets.iris().Species, SplitRatio=0.7).sum())
    105
    """
    codes = as_factor(Y, "Y").codes
    n = len(codes)
    given = as_number(SplitRatio, "SplitRatio", f"above 0 and below {n}", lambda v: 0 < v < n)
    share = given / n if given >= 1 else given
    labels, stream, mask = pd.unique(codes), current_stream(), np.zeros(n, dtype=bool)

    def mark(rows: Array, count: float) -> None:
        """The rows with the least draws, and of equal ones the first.

        A fractional count is truncated, but 90 × 0.7 is 63 despite its rounding.
        """
        draws, taken = stream.uniform(len(rows)), max(int(count + 1e-7), 1)
        last = np.partition(draws, taken - 1)[taken - 1]
        least = draws < last
        least[np.flatnonzero(draws == last)[: taken - np.count_nonzero(least)]] = True
        mask[rows] = least

    if len(labels) == 1 or 2 * len(labels) > n:
        mark(np.arange(n), given if given >= 1 else n * share)
    else:
        for code in labels[labels >= 0]:
            rows = np.flatnonzero(codes == code)
            mark(rows, round(len(rows) * share))
    if given >= 1:  # a number of rows is met exactly, by turning over rows at random
        surplus = mask.sum() - given
        rows = np.flatnonzero(mask == (surplus > 0))
        mask[rows[equal_draws(stream, len(rows), int(abs(surplus)), False)]] = surplus < 0
    return mask
