"""The votes of each row's k nearest training rows, with R's rule for ties.

Every row that is exactly as far as the k-th votes too. One that is farther by less than 0.01% of
the squared distance votes only if R's scan of the training rows had room for it: see `_near_ties`.
"""

from __future__ import annotations

import bisect

import numpy as np

from rdiscrim.core.blocks import BLOCK_CELLS, Array, Rows, Scratch, map_blocks, read
from rdiscrim.core.euclidean import all_summed_squares, summed_squares
from rdiscrim.errors import RDiscrimError

NEAR = 1e-4  # squared distances that differ by less than this share are about equal
_NEARLY = 1 + NEAR
_LARGEST = 1e150  # whose square can be summed
_LEAST_UNIT = 1e-130  # so that the product tells nothing apart whose square underflows in R
_LEAST_BLOCK_ROWS = 32  # with fewer, a matrix product is slow
_PARTS_PER_NEIGHBOUR = 16
_LEAST_PARTS = 256
_BLOCK_PAIRS = 8 * BLOCK_CELLS
_SINGLE = np.finfo(np.float32)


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


def _places(found: Array) -> tuple[Array, Array]:
    """`found.nonzero()` for a table, which is several times as quick in one dimension."""
    return np.divmod(np.flatnonzero(found), found.shape[1])


def _kth_least(values: Array, row: Array, k: int) -> Array:
    """Of each row's values. `row` is sorted, and has each of its numbers at least k times."""
    counts = np.bincount(row)
    table = np.full((len(counts), counts.max()), np.inf)
    table[np.arange(table.shape[1]) < counts[:, None]] = values
    return np.partition(table, k - 1, axis=1)[:, k - 1]


class _Search:
    """Finds candidates by a matrix product, which is quick but rounds, and then measures them.

    The product is in single precision, in a `unit` in which no training value is above 1.
    """

    def __init__(self, train: Array, k: int) -> None:
        self.train, self.k, self.scratch = np.ascontiguousarray(train), k, Scratch(np.float32)
        n, p = train.shape
        self.parts = min(n, max(_PARTS_PER_NEIGHBOUR * k, _LEAST_PARTS))
        self.centre = np.median(train[:: n // self.parts], axis=0)
        centred = self.train - self.centre
        self.unit = max(centred.max(initial=_LEAST_UNIT), -centred.min(initial=0))
        centred /= self.unit
        # Further rows, which count as infinitely far, make the parts equally long.
        products = np.zeros((p + 1, n + -n % self.parts), dtype=np.float32)
        products[:p, :n], products[p, :n] = -2 * centred.T, np.vecdot(centred, centred)
        # A layer has one row of each part, so that the parts' minima are taken in long sweeps.
        self.layers = products.reshape(p + 1, -1, self.parts).swapaxes(0, 1).copy()

    def _candidates(self, rows: Array, left_out: Array | None) -> tuple[Array, Array]:
        """Pairs of a row and a training row, in the rows' order. Among them are all the voters."""
        m, p = rows.shape
        centred = rows - self.centre
        units = np.abs(centred).max(axis=1, initial=self.unit)
        centred /= units[:, None]
        shrunk = self.unit / units
        # The squared distances less `lengths`, in units of `unit` × `units`.
        cells = self.scratch("cells", len(self.layers), m * self.parts).reshape(-1, m, self.parts)
        np.matmul(np.column_stack([centred, shrunk]).astype(np.float32), self.layers, out=cells)
        cells[-1, :, (len(self.train) - 1) % self.parts + 1 :] = np.inf
        if left_out is not None:
            cells[left_out // self.parts, np.arange(m), left_out % self.parts] = np.inf
        # The k-th least of some parts' minima is no less than the k-th least of all.
        minima = cells.min(axis=0)
        lengths = np.vecdot(centred, centred) / shrunk
        bound = np.abs(np.partition(minima, self.k - 1, axis=1)[:, self.k - 1] + lengths)
        rounding = 16 * (p + 3) * (_SINGLE.eps * (lengths + bound) + _SINGLE.tiny)
        limits = np.minimum(bound * NEAR + rounding + (bound - lengths), _SINGLE.max).astype(
            np.float32
        )[:, None]
        row, part = _places(minima <= limits)
        pair, depth = _places(limits[row] >= cells[:, row, part].T)
        return row[pair], depth * self.parts + part[pair]

    def voters(self, rows: Array, left_out: Array | None) -> tuple[Array, Array]:
        """Pairs of a row and a training row that votes on it."""
        row, other = self._candidates(rows, left_out)
        distances = summed_squares(rows.take(row, axis=0), self.train.take(other, axis=0))
        kth = _kth_least(distances, row, self.k)[row]
        near = distances <= kth * _NEARLY
        crowded = np.bincount(row[near]) > 2 * self.k - 1
        unsettled = crowded & (np.bincount(row[near & (distances > kth)], minlength=len(rows)) > 0)
        votes = near & ~unsettled[row]
        pairs = [(row[votes], other[votes])]
        for i in np.flatnonzero(unsettled).tolist():
            to_all = all_summed_squares(rows[i : i + 1], self.train)[0]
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

    map_blocks(work, len(votes), max(_LEAST_BLOCK_ROWS, _BLOCK_PAIRS // len(train)))
    return votes
