"""caret's folds and bootstrap samples, on R's random stream."""

from __future__ import annotations

from typing import Any, Literal, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.factors import interval_labels
from rdiscrim.inputs.annotations import VectorLike
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.collation import sort_texts
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.labels import Factor, as_factor
from rdiscrim.inputs.scalars import as_count, as_flag
from rdiscrim.random.draws import current_stream
from rdiscrim.random.sampling import equal_draws
from rdiscrim.random.stream import Stream
from rdiscrim.resampling.splits import numbered
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments

MOST_RESAMPLES = 10_000


def as_resamples(value: Any, name: str, least: int = 1) -> int:
    """A number of resamples or repeats."""
    count = as_count(value, name, least)
    if count > MOST_RESAMPLES:
        raise RDiscrimError(f"'{name}' is {count}, and the limit is {MOST_RESAMPLES}.")
    return count


def _classes(y: Any, k: int) -> Factor:
    """The labels, or for numbers their bands between quantiles, of which there are at most four."""
    vector = as_vector(y, "y")
    if len(vector) < 2 or pd.isna(vector).any():
        raise RDiscrimError("y must have at least 2 data points and no missing values.")
    if vector.dtype.kind not in "fiu":
        return as_factor(vector, "y")
    values = as_numbers(vector, "y").astype(float)
    breaks = np.unique(np.quantile(values, np.linspace(0, 1, min(max(len(values) // k, 2), 5))))
    if len(breaks) < 2 or not np.isfinite(breaks).all():
        raise RDiscrimError("a numeric y must hold finite values that differ. Pass the labels.")
    return Factor(np.searchsorted(breaks[1:-1], values), interval_labels(breaks, 3, True, True))


def deal(stream: Stream, classes: Factor, k: int) -> Array:
    """Each row's fold, from 0. A class is spread evenly, and classes go in their order as text."""
    if k >= len(classes):
        return np.arange(len(classes))
    classes = classes.recode(sort_texts(map(label, classes.used())))
    folds = np.empty(len(classes), dtype=np.int64)
    for code in range(len(classes.levels)):
        rows = np.flatnonzero(classes.codes == code)
        rounds, spare = divmod(len(rows), k)
        cards = np.append(np.tile(np.arange(k), rounds), equal_draws(stream, k, spare, False))
        if rounds:
            cards = cards[equal_draws(stream, len(rows), len(rows), False)]
        folds[rows] = cards
    return folds


def fold_rows(folds: Array, inside: bool = True) -> dict[str, Array]:
    """The rows inside, or outside, each fold that has any."""
    sizes = np.bincount(folds)
    folds = folds.astype(np.min_scalar_type(len(sizes)))  # narrow numbers sort in one pass
    if inside:
        ends = sizes[sizes > 0].cumsum()
        return numbered("Fold", np.split(folds.argsort(kind="stable"), ends[:-1]))
    return numbered("Fold", [np.flatnonzero(folds != k) for k in np.flatnonzero(sizes).tolist()])


def bootstrap(stream: Stream, n: int) -> Array:
    return np.sort(equal_draws(stream, n, n, True))


@overload
def create_folds(
    y: VectorLike, k: int = ..., list: Literal[True] = ..., returnTrain: bool = ...
) -> dict[str, Array]: ...
@overload
def create_folds(
    y: VectorLike, k: int = ..., *, list: Literal[False], returnTrain: bool = ...
) -> Array: ...
@overload
def create_folds(
    y: VectorLike, k: int = ..., list: bool = ..., returnTrain: bool = ...
) -> Array | dict[str, Array]: ...
@checked_arguments("createFolds")
def create_folds(
    y: VectorLike, k: int = 10, list: bool = True, returnTrain: bool = False
) -> Array | dict[str, Array]:
    """caret's `createFolds`: k folds, over which each class is spread evenly.

    Parameters
    ----------
    y : labels, or numbers. Make numeric class labels categorical if R's were a factor.
    k : the number of folds.
    list : False gives each row's fold, from 1 to k, in place of the dict.
    returnTrain : give the rows outside each fold.

    Returns
    -------
    A dict of Fold01, Fold02 and so on, each with its rows' positions from 0.

    >>> rd.set_seed(1)
    >>> rd.create_folds(rd.datasets.iris().Species, k=5)["Fold1"][:4]
    array([ 2,  9, 10, 19])
    """
    k = as_count(k, "k", 1)
    as_list, outside = as_flag(list, "list"), as_flag(returnTrain, "returnTrain")
    classes = _classes(y, k)
    if as_list:
        as_resamples(min(k, len(classes)), "k")
    folds = deal(current_stream(), classes, k)
    return fold_rows(folds, not outside) if as_list else folds + 1


@checked_arguments("createMultiFolds")
def create_multi_folds(y: VectorLike, k: int = 10, times: int = 5) -> dict[str, Array]:
    """caret's `createMultiFolds`: the training rows of k-fold cross-validation, repeated.

    Parameters
    ----------
    y, k : as for `create_folds`.
    times : the number of repeats.

    Returns
    -------
    A dict of Fold01.Rep1 and so on, each with the positions, from 0, of the rows outside it.

    >>> list(rd.create_multi_folds(rd.datasets.iris().Species, k=2, times=2))
    ['Fold1.Rep1', 'Fold2.Rep1', 'Fold1.Rep2', 'Fold2.Rep2']
    """
    k, times = as_count(k, "k", 1), as_count(times, "times", 1)
    classes, stream = _classes(y, k), current_stream()
    as_resamples(min(k, len(classes)) * times, "k × times")
    repeats = numbered("Rep", [deal(stream, classes, k) for _ in range(times)])
    return {
        f"{fold}.{repeat}": rows
        for repeat, folds in repeats.items()
        for fold, rows in fold_rows(folds, inside=False).items()
    }


@overload
def create_resample(
    y: VectorLike, times: int = ..., list: Literal[True] = ...
) -> dict[str, Array]: ...
@overload
def create_resample(y: VectorLike, times: int = ..., *, list: Literal[False]) -> Array: ...
@overload
def create_resample(
    y: VectorLike, times: int = ..., list: bool = ...
) -> Array | dict[str, Array]: ...
@checked_arguments("createResample")
def create_resample(y: VectorLike, times: int = 10, list: bool = True) -> Array | dict[str, Array]:
    """caret's `createResample`: bootstrap samples of the rows, without regard to their classes.

    Parameters
    ----------
    y : one value per row.
    times : the number of samples.
    list : False gives an array with a column for each sample.

    Returns
    -------
    A dict of Resample01, Resample02 and so on, each with sorted positions from 0.

    >>> rd.set_seed(1)
    >>> rd.create_resample(["a", "b", "c", "d"], times=1)
    {'Resample1': array([0, 0, 2, 3])}
    """
    n, stream = len(as_vector(y, "y")), current_stream()
    if n == 0:
        raise RDiscrimError("y is empty, so there are no rows to draw.")
    as_list = as_flag(list, "list")
    samples = [bootstrap(stream, n) for _ in range(as_resamples(times, "times"))]
    return numbered("Resample", samples) if as_list else np.column_stack(samples)
