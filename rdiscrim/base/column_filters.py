"""caret's choices of the columns to leave out of a model."""

from __future__ import annotations

import itertools

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, as_floats, as_table
from rdiscrim.errors import RDiscrimError
from rdiscrim.stats.column_steps import is_nearly_constant


def near_zero_var(x: Values, freqCut: float = 95 / 5, uniqueCut: float = 10) -> np.ndarray:
    """caret's `nearZeroVar`: the numbers from 1 of the columns that are nearly constant."""
    codes = (pd.factorize(column)[0] for _, column in as_table(x).items())
    columns = (np.where(each < 0, np.nan, each) for each in codes)
    return np.flatnonzero([is_nearly_constant(each, freqCut, uniqueCut) for each in columns]) + 1


def _flagged_in_turn(sizes: np.ndarray, cutoff: float) -> list[int]:
    """The most correlated columns are tried first, and each one that goes changes the means."""
    means = np.nanmean(sizes, axis=0)
    order, flagged = np.argsort(-means, kind="stable").tolist(), list[int]()
    for i, j in itertools.combinations(order, 2):
        if sizes[i, j] > cutoff:
            gone = i if np.nanmean(sizes[i]) > np.nanmean(np.delete(sizes, j, axis=0)) else j
            sizes[gone] = sizes[:, gone] = np.nan
            flagged.append(gone)
    return sorted(flagged, key=order.index)


def _flagged_at_once(sizes: np.ndarray, cutoff: float) -> list[int]:
    means = np.nanmean(sizes, axis=0)
    later, earlier = np.nonzero(np.tril(sizes > cutoff))
    is_later = means[later] > means[earlier]
    return list(dict.fromkeys([*later[is_later], *earlier[~is_later]]))


def find_correlation(x: Values, cutoff: float = 0.9, exact: bool | None = None) -> np.ndarray:
    """caret's `findCorrelation`: the numbers from 1 of the columns to drop, by correlations."""
    sizes = np.abs(as_floats(as_table(x)))
    count = len(sizes)
    if np.isnan(sizes).any():
        column = as_table(x).columns[np.isnan(sizes).sum(axis=0).argmax()]
        raise RDiscrimError(f"the correlations of {column} are missing: it has NA, or is constant.")
    if count < 2 or sizes.shape != (count, count) or not np.allclose(sizes, sizes.T):
        raise RDiscrimError("a symmetric matrix of correlations is needed, of 2 rows or more.")
    sizes = (sizes + sizes.T) / 2  # or their last bits would decide between a pair
    np.fill_diagonal(sizes, np.nan)
    means = np.nanmean(sizes, axis=0)
    if count > 2 and ((sizes > cutoff) & (np.abs(means - means[:, None]) < 1e-13)).any():
        raise RDiscrimError(
            "two columns have the same correlations, so rounding decides which of them R drops. "
            "Drop one yourself."
        )
    is_exact = count < 100 if exact is None else exact
    return np.array((_flagged_in_turn if is_exact else _flagged_at_once)(sizes, cutoff), int) + 1
