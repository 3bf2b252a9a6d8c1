"""The votes of each row's k nearest training rows, with R's rule for ties.

Every row that is exactly as far as the k-th votes too. One that is farther by less than 0.01% of
the squared distance votes only if R's scan of the training rows had room for it: see `_near_ties`.
"""

from __future__ import annotations

import bisect

import numpy as np

from rdiscrim.core.blocks import BLOCK_CELLS, Array, Rows, Scratch, map_blocks, read
from rdiscrim.core.euclidean import summed_squares
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError

NEAR = 1e-4  # squared distances that differ by less than this share are about equal
_NEARLY = 1 + NEAR
_LARGEST = 1e150  # whose square can be summed
_LEAST_BLOCK_ROWS = 32  # with fewer, a matrix product is slow
_PARTS_PER_NEIGHBOUR = 16


def _near_ties(distances: Array, k: int) -> list[int]:
    """The voters, as a scan in row order finds them.

    It has 2k − 1 places for the nearest so far. It gains one, for good, whenever the row that it
    would drop is exactly as far as the k-th. A distance of NaN is passed over.
    """
    held: list[tuple[float, int]] = []
    places, start, limit = 2 * k - 1, 0, np.inf
    while start < len(distances):
        stop = 2 * start + k
        for row in (start + np.flatnonzero(distances[start:stop] <= limit)).tolist():
            if distances[row] > limit:
                continue
            bisect.insort(held, (distances[row], row))
            if len(held) > places and held[-1][0] == held[k - 1][0]:
                places += 1
            del held[places:]
            limit = held[k - 1][0] * _NEARLY if len(held) >= k else np.inf
        start = stop
    return [row for distance, row in held if distance <= limit]


class _Search:
    """Finds candidates by a matrix product, which is quick but rounds, and then measures them."""

    def __init__(self, train: Array, k: int) -> None:
        self.train, self.k, self.scratch = train, k, Scratch()
        self.centre = np.median(train, axis=0)
        centred = train - self.centre
        self.products = np.vstack([-2 * centred.T, (centred**2).sum(axis=1)])

    def _candidates(self, rows: Array, left_out: Array | None) -> tuple[Array, Array]:
        """Pairs of a row and a training row, among which are all the voters."""
        (m, p), n = rows.shape, len(self.train)
        centred = rows - self.centre
        lengths = (centred**2).sum(axis=1)
        shifted = self.scratch("shifted", m, n)  # squared distances, less `lengths`
        np.matmul(np.column_stack([centred, np.ones(m)]), self.products, out=shifted)
        if left_out is not None:
            shifted[np.arange(m), left_out] = np.inf
        # The k-th least of some parts' minima is no less than the k-th least of all.
        parts = min(n, max(_PARTS_PER_NEIGHBOUR * self.k, 256))
        whole = n - n % parts
        cells = shifted[:, :whole].reshape(m, -1, parts)
        minima = cells.min(axis=1)
        bound = np.abs(np.partition(minima, self.k - 1, axis=1)[:, self.k - 1] + lengths)
        rounding = 64 * (p + 2) * EPS * (lengths + bound)
        limits = (bound * _NEARLY + rounding - lengths)[:, None]
        row, part = (minima <= limits).nonzero()
        pair, depth = (cells[row, :, part] <= limits[row]).nonzero()
        late_row, late = (shifted[:, whole:] <= limits).nonzero()
        return np.append(row[pair], late_row), np.append(depth * parts + part[pair], whole + late)

    def voters(self, rows: Array, left_out: Array | None) -> tuple[Array, Array]:
        """Pairs of a row and a training row that votes on it."""
        row, other = self._candidates(rows, left_out)
        distances = summed_squares(rows[row], self.train[other])
        order = np.lexsort((distances, row))
        firsts = np.searchsorted(row[order], np.arange(len(rows)))
        kth = distances[order[firsts + self.k - 1]][row]
        unsettled = np.unique(row[(kth < distances) & (distances <= kth * _NEARLY)])
        votes = (distances <= kth) & ~np.isin(row, unsettled)
        pairs = [(row[votes], other[votes])]
        for i in unsettled.tolist():
            to_all = summed_squares(rows[i], self.train)
            if left_out is not None:
                to_all[left_out[i]] = np.nan
            found = np.array(_near_ties(to_all, self.k))
            pairs.append((np.full(len(found), i), found))
        row, other = np.concatenate(pairs, axis=1)
        return row, other


def _refuse_huge(rows: Array) -> None:
    if np.abs(rows).max(initial=0) > _LARGEST:
        raise RDiscrimError("the values are too large to square. Rescale them.")


def count_votes(train: Array, codes: Array, groups: int, k: int, test: Rows | None) -> Array:
    """Each test row's votes for each group; a row with NA or Inf gets none.

    Without `test`, each training row is voted on by the others.
    """
    _refuse_huge(train)
    search, x = _Search(train, k), train if test is None else test
    votes = np.zeros((x.shape[0], groups), dtype=np.int64)

    def work(span: slice) -> None:
        rows = read(x, span)
        finite = np.flatnonzero(np.isfinite(rows).all(axis=1))
        if len(finite):
            _refuse_huge(rows[finite])
            row, other = search.voters(rows[finite], span.start + finite if test is None else None)
            cells = np.bincount(finite[row] * groups + codes[other], minlength=len(rows) * groups)
            votes[span] = cells.reshape(-1, groups)

    map_blocks(work, len(votes), max(_LEAST_BLOCK_ROWS, 4 * BLOCK_CELLS // len(train)))
    return votes
