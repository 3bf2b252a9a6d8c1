"""Means and deviations to R's last bit, which decides ties. R sums them in long doubles.

Each is along the last axis, of the cells that are `known`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np

from rdiscrim.core.blocks import BLOCK_CELLS, Array, Rows, map_blocks, pick_columns, read

_WORKING_COPIES = 4  # the memory that a thread needs, in sizes of its column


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
    step, threads = max(BLOCK_CELLS // n, 1), max(p // _WORKING_COPIES, 2)
    return np.concatenate(map_blocks(work, p, step, threads), axis=1)


def known_cells(cells: Array) -> Array | bool:
    """Where there is no NaN: simply True if that is everywhere, which is quicker to sum."""
    missing = np.isnan(cells)
    return ~missing if missing.any() else True


def _counts(cells: Array, known: Array | bool) -> Array | int:
    return cells.shape[-1] if known is True else np.count_nonzero(known, axis=-1)


def _sums(cells: Array, known: Array | bool) -> Array:
    """NumPy adds in pairs, but it subtracts in R's order, and the sign changes no rounding."""
    return 0 - np.subtract.reduce(cells, axis=-1, dtype=np.longdouble, initial=0, where=known)


def _means(cells: Array, known: Array | bool) -> Array:
    return _sums(cells, known) / _counts(cells, known)


@np.errstate(all="ignore")
def totals(cells: Array, known: Array | bool = True) -> Array:
    """R's `colSums`."""
    return np.asarray(_sums(cells, known), dtype=float)


@np.errstate(all="ignore")
def one_pass_means(cells: Array, known: Array | bool = True) -> Array:
    """R's `colMeans`."""
    return np.asarray(_means(cells, known), dtype=float)


@np.errstate(all="ignore")
def two_pass_means(cells: Array, known: Array | bool = True) -> Array:
    """R's `mean`, which adds the mean of the deviations."""
    left = cells.astype(np.longdouble)
    first = _means(left, known)
    left -= first[..., np.newaxis]
    second = first + _means(left, known)
    return np.where(np.isfinite(first), second, first).astype(float)


@np.errstate(all="ignore")
def deviations(cells: Array, means: Array, known: Array | bool = True) -> Array:
    """R's `sd`, whose squares are long doubles too. Those have no BLAS, so they add in order."""
    left = cells.astype(np.longdouble)
    left -= means.astype(np.longdouble)[..., np.newaxis]
    np.copyto(left, 0, where=np.logical_not(known))
    return np.sqrt(np.asarray(np.vecdot(left, left) / (_counts(cells, known) - 1), dtype=float))


def centres(cells: Array) -> Array:
    """What R's `scale` subtracts, skipping NaN. For equal cells it is their value."""
    greatest = np.fmax.reduce(cells, axis=-1, initial=np.nan)
    is_constant = np.fmin.reduce(cells, axis=-1, initial=np.nan) == greatest
    return np.where(is_constant, greatest, one_pass_means(cells, known_cells(cells)))


@np.errstate(all="ignore")
def scales(cells: Array, subtracted: Array) -> Array:
    """What R's `scale` divides by, skipping NaN."""
    squares = (cells - subtracted[..., np.newaxis]) ** 2
    known = known_cells(squares)
    return np.sqrt(totals(squares, known) / np.maximum(_counts(squares, known) - 1, 1))
