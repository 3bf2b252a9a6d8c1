"""Means and deviations to R's last bit, which decides ties. R sums them in long doubles.

Each is along the last axis, of the cells that are `known`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rdiscrim.core.blocks import BLOCK_CELLS, Array, Rows, map_blocks, pick_columns, read


def of_columns(figures: Callable[[Array, slice], Sequence[Array]], x: Rows) -> Array:
    """The `figures` of a few columns at a time, which it gets as rows, along with their span.

    A sum in R's order cannot be split by rows, so it is the columns that the threads share.
    """
    n, p = x.shape

    def work(span: slice) -> Sequence[Array]:
        part = x[:, span] if isinstance(x, np.ndarray) else pick_columns(x, range(p)[span])
        return figures(np.ascontiguousarray(read(part).T), span)

    if n * p <= BLOCK_CELLS:
        return np.array(work(slice(0, p)))
    return np.concatenate(map_blocks(work, p, max(BLOCK_CELLS // n, 1)), axis=1)


def known_cells(cells: Array) -> Array | bool:
    """Where there is no NaN: simply True if that is everywhere, which is quicker to sum."""
    missing = np.isnan(cells)
    return ~missing if missing.any() else True


def _sums_and_counts(cells: Array, known: Array | bool) -> tuple[Array, Array | int]:
    """NumPy adds in pairs, but it subtracts in R's order, and the sign changes no rounding."""
    negated = np.subtract.reduce(cells, axis=-1, dtype=np.longdouble, initial=0, where=known)
    return 0 - negated, cells.shape[-1] if known is True else np.count_nonzero(known, axis=-1)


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
    squares = cells - means.astype(np.longdouble)[..., np.newaxis]
    squares *= squares
    sums, counts = _sums_and_counts(squares, known)
    return np.sqrt(np.asarray(sums / (counts - 1), dtype=float))


def centres(cells: Array) -> Array:
    """What R's `scale` subtracts, skipping NaN. For equal cells it is their value."""
    greatest = np.fmax.reduce(cells, axis=-1, initial=np.nan)
    is_constant = np.fmin.reduce(cells, axis=-1, initial=np.nan) == greatest
    return np.where(is_constant, greatest, one_pass_means(cells, known_cells(cells)))


@np.errstate(all="ignore")
def scales(cells: Array, subtracted: Array) -> Array:
    """What R's `scale` divides by, skipping NaN."""
    squares = (cells - subtracted[..., np.newaxis]) ** 2
    sums, counts = _sums_and_counts(squares, known_cells(squares))
    return np.sqrt(sums.astype(float) / np.maximum(counts - 1, 1))
