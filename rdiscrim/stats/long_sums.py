"""Means and deviations to R's last bit, which decides ties. R sums them in long doubles.

Each is along the last axis, of the cells that are `known`.
"""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array, Rows

_MOST_CELLS = 1_000_000  # long doubles are several times slower than the block core


def is_small(x: Rows) -> bool:
    return 0 < x.shape[0] * x.shape[1] <= _MOST_CELLS


def _sums_and_counts(cells: Array, known: Array | bool) -> tuple[Array, Array | int]:
    """`cumsum` adds in R's order, and `sum` in pairs."""
    if known is True:
        running = cells.cumsum(axis=-1, dtype=np.longdouble)
        return running[..., -1:].sum(axis=-1), cells.shape[-1]  # 0 where there is no cell
    return _sums_and_counts(np.where(known, cells, 0), True)[0], np.sum(known, axis=-1)


@np.errstate(all="ignore")
def totals(cells: Array, known: Array | bool = True) -> Array:
    """R's `colSums`."""
    return np.asarray(_sums_and_counts(cells, known)[0], dtype=float)


@np.errstate(all="ignore")
def one_pass_means(cells: Array, known: Array | bool = True) -> Array:
    """R's `colMeans`."""
    return np.asarray(np.divide(*_sums_and_counts(cells, known)), dtype=float)


@np.errstate(all="ignore")
def two_pass_means(cells: Array, known: Array | bool = True) -> Array:
    """R's `mean`, which adds the mean of the deviations."""
    first = np.divide(*_sums_and_counts(cells, known))
    second = first + np.divide(*_sums_and_counts(cells - first[..., np.newaxis], known))
    return np.where(np.isfinite(first), second, first).astype(float)


@np.errstate(all="ignore")
def deviations(cells: Array, means: Array, known: Array | bool = True) -> Array:
    """R's `sd`, whose squares are long doubles too."""
    squares = (cells - means.astype(np.longdouble)[..., np.newaxis]) ** 2
    sums, counts = _sums_and_counts(squares, known)
    return np.sqrt(np.asarray(sums / (counts - 1), dtype=float))


def centres(cells: Array) -> Array:
    """What R's `scale` subtracts, skipping NaN. For equal cells it is their value."""
    greatest = np.fmax.reduce(cells, axis=-1)
    is_constant = np.fmin.reduce(cells, axis=-1) == greatest
    return np.where(is_constant, greatest, one_pass_means(cells, ~np.isnan(cells)))


@np.errstate(all="ignore")
def scales(cells: Array, subtracted: Array) -> Array:
    """What R's `scale` divides by, skipping NaN."""
    squares = (cells - subtracted[..., np.newaxis]) ** 2
    sums, counts = _sums_and_counts(squares, ~np.isnan(squares))
    return np.sqrt(sums.astype(float) / np.maximum(counts - 1, 1))
