"""The nearest group by squared distance plus a penalty, with ties settled exactly."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array, Rows, each_block, read
from rdiscrim.core.distance import group_distances
from rdiscrim.core.whitening import EPS

_CLOSE = 1e-6  # relative; far above rounding, so that only these rows need the careful comparison


def nearest_group(
    x: Rows, means: Array, whiteners: Array, penalties: Array, last_wins_tie: bool
) -> Array:
    """For each row, the group 0…K−1 of least squared distance plus penalty; −1 for NA or Inf."""
    distances = group_distances(means, whiteners)
    result = np.empty(x.shape[0], dtype=np.int64)

    def work(span: slice) -> None:
        block = read(x, span)
        scores = distances(block) + penalties[:, None]
        best = scores.min(axis=0)
        close = scores <= best + _CLOSE * (np.abs(best) + 1)
        winners = np.arange(len(means), dtype=float) @ close
        doubtful = np.flatnonzero(close.sum(axis=0) != 1)
        if len(doubtful):
            winners[doubtful] = _compare_pairwise(
                block[doubtful], means, whiteners, penalties, last_wins_tie
            )
        result[span] = winners

    each_block(work, x, len(means))
    return result


def _compare_pairwise(
    rows: Array, means: Array, whiteners: Array, penalties: Array, last_wins_tie: bool
) -> Array:
    """Settle close calls pair by pair. A lead no larger than its rounding error is a tie.

    The difference of two squared lengths is taken as (a − b)·(a + b), so it does not cancel.
    """
    winners = np.zeros(len(rows), dtype=np.int64)
    for k in range(1, len(means)):
        for leader in np.unique(winners):
            led = np.flatnonzero(winners == leader)
            half = (means[k] - means[leader]) / 2
            u = rows[led] - (means[leader] + half)
            less, more = whiteners[leader] - whiteners[k], whiteners[leader] + whiteners[k]
            difference, total = u @ less + half @ more, u @ more + half @ less
            reach = np.maximum(np.abs(total).max(axis=1), 1)
            total /= reach[:, None]
            lead = (difference * total).sum(axis=1) + (penalties[leader] - penalties[k]) / reach
            size = np.abs(rows[led]) + np.abs(means[k]) + np.abs(means[leader])
            error = size @ np.abs(more) / reach[:, None] * np.abs(difference)
            error += size @ np.abs(less) * np.abs(total)
            slack = 2 * EPS * error.sum(axis=1)
            winners[led[lead >= -slack if last_wins_tie else lead > slack]] = k
    return np.where(np.isfinite(rows).all(axis=1), winners, -1)
