"""The subsets of p + 1 rows from which a robust covariance starts, and distances from subsets."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import BLOCK_CELLS, Array
from rdiscrim.core.distance import squared_lengths
from rdiscrim.core.moments import column_norms
from rdiscrim.core.whitening import QR_TOLERANCE
from rdiscrim.errors import RDiscrimError, choose, warn
from rdiscrim.inputs.scalars import as_count
from rdiscrim.random import stream as streams
from rdiscrim.random.sampling import swap_draws

# MASS tries every subset when there are few, and otherwise 500 for each row in one, up to 3000.
_ALL_SUBSETS_BELOW = 5000
_DRAWS_PER_ROW, _MOST_DRAWS = 500, 3000
_MOST_DISTANCES = 200_000_000  # subsets × rows, in a search longer than the default one
_LEAST_BATCH = 16  # subsets, for matrix products to pay
TIE = 1e-10  # log-volumes, or relative distances, as close as this differ only by rounding


def _draws(nsamp: int | str, m: int, p: int) -> int | None:
    """How many subsets to draw; None to try them all."""
    total = math.comb(m, p + 1)
    if isinstance(nsamp, str):
        plan = choose("nsamp", nsamp, ("best", "sample", "exact"))
        if plan == "exact" or (plan == "best" and total < _ALL_SUBSETS_BELOW):
            return None
        return min(_DRAWS_PER_ROW * (p + 1), _MOST_DRAWS)
    count = as_count(nsamp, "nsamp", 1)
    if count > total:
        warn(f"only {total} sets, so all sets will be tried.")
        return None
    return count


def _every_subset(m: int, size: int, batch: int) -> Iterator[Array]:
    subsets = itertools.combinations(range(m), size)
    while some := list(itertools.islice(subsets, batch)):
        yield np.array(some)


def _drawn_subsets(x: Array, count: int, batch: int) -> Iterator[Array]:
    """Without `set_seed`, a fixed stream draws from the rows ranked by leverage, so that neither
    chance, nor units, nor the order of the rows matters."""
    m, p = x.shape
    stream, rows = streams.seeded(), np.arange(m)
    if stream is None:
        stream = streams.Stream.from_seed(1)
        rows = squared_lengths(np.linalg.qr(x - x.mean(axis=0))[0].T).argsort(kind="stable")
    for start in range(0, count, batch):
        uniforms = stream.uniform(min(batch, count - start) * (p + 1)).reshape(-1, p + 1)
        picks = (uniforms * (m - np.arange(p + 1))).astype(int)
        # A pick is its own row, unless an earlier pick has moved another row to its place.
        for i in np.flatnonzero((np.diff(np.sort(picks)) == 0).any(axis=1)):
            picks[i] = swap_draws(m, picks[i])
        yield rows[picks]


def candidates(x: Array, nsamp: int | str) -> Iterator[Array]:
    """Batches of subsets of p + 1 rows, in the order in which MASS tries them."""
    m, p = x.shape
    draws = _draws(nsamp, m, p)
    most = max(_ALL_SUBSETS_BELOW, _MOST_DISTANCES // m)
    if (math.comb(m, p + 1) if draws is None else draws) > most:
        raise RDiscrimError(
            f"nsamp={nsamp!r} asks for too many subsets of {p + 1} rows: the limit for {m} rows is "
            f"{most:,}. Give a smaller number, or nsamp='best'."
        )
    batch = max(_LEAST_BATCH, BLOCK_CELLS // max(m, p * p))
    return _every_subset(m, p + 1, batch) if draws is None else _drawn_subsets(x, draws, batch)


class SubsetFits(NamedTuple):
    """For each subset that is not singular: ln det of its scatter about its mean, and every row's
    squared distance from that mean under that scatter."""

    log_determinants: Array
    distances: Array


def fit_subsets(x: Array, subsets: Array) -> SubsetFits:
    """By QR. The rows are whitened for a few subsets at a time, so that they stay in the cache."""
    columns, step = np.ascontiguousarray(x.T), max(1, BLOCK_CELLS // 2 // x.size)
    rows = x[subsets]
    centres = rows.mean(axis=1, keepdims=True)
    uppers = np.linalg.qr(rows - centres, mode="r")
    pivots = np.abs(uppers.diagonal(axis1=1, axis2=2))
    rounding = 1e-14 * np.abs(centres[:, 0])
    regular = (pivots > np.maximum(QR_TOLERANCE * column_norms(uppers), rounding)).all(axis=1)
    whiteners, centres = np.linalg.inv(uppers[regular]).mT, centres[regular].mT
    distances = np.empty((len(centres), len(x)))
    for start in range(0, len(centres), step):
        some = slice(start, start + step)
        white = whiteners[some] @ (columns - centres[some])
        np.einsum("bji,bji->bi", white, white, out=distances[some])
    return SubsetFits(2 * np.log(pivots[regular]).sum(axis=1), distances)


def hth_smallest(distances: Array, h: int) -> Array:
    return np.partition(distances, h - 1, axis=1)[:, h - 1]


def all_singular(p: int, where: str) -> RDiscrimError:
    return RDiscrimError(
        f"'x' is probably collinear{where}: every subset of {p + 1} rows is singular. "
        "Leave out the redundant columns."
    )
