"""k-means with the partition that R's `kmeans` reaches from the same start.

A row moves when its own cluster's sum of squares falls by more than another's rises. Rows are
visited in order, and the centres follow each move. So a run of rows is judged at once, and the
work resumes after the first of them that moves.

Hartigan and Wong (1979), Algorithm AS 136: a k-means clustering algorithm.
"""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.euclidean import summed_squares
from rdiscrim.errors import RDiscrimError
from rdiscrim.random.sampling import equal_draws
from rdiscrim.random.stream import Stream

_MOST_QUICK_PASSES = 50
_SHORTEST_RUN = 96


def _means(x: Array, clusters: Array, k: int) -> Array:
    sums = np.array([np.bincount(clusters, column, k) for column in x.T]).T
    return np.asarray(sums / np.bincount(clusters, minlength=k)[:, None])


class _Partition:
    """Each row's `own` cluster, and the `second` that it would go to.

    `quiet` counts the rows that the optimal stage has visited since the last move. Rows before
    `live[k]` have not seen cluster k since it changed, in that stage.
    """

    def __init__(self, x: Array, starts: Array) -> None:
        self.x, k = np.asfortranarray(x), len(starts)
        self.own, self.second = summed_squares(self.x[:, None], starts).argsort(kind="stable").T[:2]
        self.sizes = np.bincount(self.own, minlength=k)
        self.centres = _means(x, self.own, k)
        self.quiet, self.live = 0, np.full(k, len(x))
        self.places = np.arange(len(x))
        self._weigh()

    def _weigh(self) -> None:
        """The factors from a squared distance to what leaving a cluster saves, or joining costs."""
        sizes = self.sizes.tolist()
        self.leaving = np.array([size / (size - 1) if size > 1 else 0 for size in sizes])
        self.joining = np.array([size / (size + 1) for size in sizes])

    def _run(self, start: int, quiet: int) -> tuple[slice, Array, Array]:
        """The next rows, their squared distances, and what each saves by leaving its cluster."""
        m = len(self.x)
        rows = slice(start, min(m, start + min(_SHORTEST_RUN + quiet, m - quiet)))
        distances, own = summed_squares(self.x[rows, None], self.centres), self.own[rows]
        return rows, distances, distances[self.places[: len(own)], own] * self.leaving[own]

    def _move(self, row: int, to: int) -> tuple[int, int]:
        own, x = int(self.own[row]), self.x[row]
        fewer, more = int(self.sizes[own]), int(self.sizes[to])
        self.centres[own] = (self.centres[own] * fewer - x) / (fewer - 1)
        self.centres[to] = (self.centres[to] * more + x) / (more + 1)
        self.sizes[own], self.sizes[to] = fewer - 1, more + 1
        self.own[row], self.second[row], self.quiet = to, own, 0
        self._weigh()
        return own, to

    def optimal_stage(self) -> Array:
        """One pass in which a row may go to any cluster. Gives each cluster's last changed row."""
        m, start, changed = len(self.x), 0, np.full(len(self.sizes), -1)
        while start < m and self.quiet < m:
            span, distances, saving = self._run(start, self.quiet)
            rows, own, second = self.places[span], self.own[span], self.second[span]
            best, cost = second, distances[rows - start, second] * self.joining[second]
            for k, factor in enumerate(self.joining):
                is_live = rows < np.maximum(self.live[own], self.live[k])
                better = is_live & (own != k) & (second != k) & (distances[:, k] < cost / factor)
                best = np.where(better, k, best)
                cost = np.where(better, distances[:, k] * factor, cost)
            stay = int(np.append(cost < saving, True).argmax())
            self.second[rows[:stay]] = np.where(self.sizes[own] > 1, best, second)[:stay]
            start, self.quiet = start + stay, self.quiet + stay
            if stay < len(rows):
                for k in self._move(start, best[stay]):
                    self.live[k], changed[k] = m + start, start
                start += 1
        self.live -= m
        return changed

    def quick_stage(self, changed: Array) -> None:
        """Passes in which a row may only go to its second cluster, until none does."""
        m, step, quiet = len(self.x), 0, 0
        while quiet < m and step < _MOST_QUICK_PASSES * m:
            rows, distances, saving = self._run(step % m, quiet)
            own, second, places = self.own[rows], self.second[rows], self.places[: len(saving)]
            gains = (distances[places, second] < saving / self.joining[second]).nonzero()[0]
            live = (i for i in gains if step + i < max(changed[own[i]], changed[second[i]]))
            stay = int(next(live, len(own)))
            step, quiet = step + stay, quiet + stay
            if stay < len(own):
                for k in self._move(rows.start + stay, second[stay]):
                    self.live[k], changed[k] = m, m + step
                step, quiet = step + 1, 0


def _distinct(x: Array) -> Array:
    return np.asarray(x[np.sort(np.unique(x, axis=0, return_index=True)[1])])


def k_means(
    x: Array, k: int, stream: Stream, rounds: int = 10, from_distinct: bool = False
) -> tuple[Array, Array]:
    """Each row's cluster, and the centres, from k distinct rows that are drawn as in R."""
    starts = x[:0] if from_distinct else x[equal_draws(stream, len(x), k, False)]
    if len(_distinct(starts)) < k:
        if len(distinct := _distinct(x)) < k:
            raise RDiscrimError(f"there are only {len(distinct)} distinct rows for {k} centres.")
        starts = distinct[equal_draws(stream, len(distinct), k, False)]
    if k == 1:
        return np.zeros(len(x), dtype=int), x.mean(axis=0, keepdims=True)
    partition = _Partition(x, starts)
    for _ in range(rounds):
        changed = partition.optimal_stage()
        if partition.quiet == len(x):
            break
        partition.quick_stage(changed)
        if k == 2:  # the second cluster is the only other
            break
    return partition.own, _means(x, partition.own, k)
