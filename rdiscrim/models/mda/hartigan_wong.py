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

_MOST_ROUNDS = 10
_MOST_QUICK_PASSES = 50
_SHORTEST_RUN = 32


def _means(x: Array, clusters: Array, k: int) -> Array:
    sums = np.array([np.bincount(clusters, column, k) for column in x.T]).T
    return np.asarray(sums / np.bincount(clusters, minlength=k)[:, None])


class _Partition:
    """Each row's `own` cluster, and the `second` that it would go to.

    `quiet` counts the rows that the optimal stage has visited since the last move. Rows before
    `live[k]` have not seen cluster k since it changed, in that stage.
    """

    def __init__(self, x: Array, starts: Array) -> None:
        self.x, k = x, len(starts)
        self.own, self.second = summed_squares(x[:, None], starts).argsort(kind="stable").T[:2]
        self.sizes = np.bincount(self.own, minlength=k)
        self.centres = _means(x, self.own, k)
        self.quiet, self.live = 0, np.full(k, len(x))

    def _run(self, start: int, quiet: int) -> tuple[Array, Array, Array]:
        """The next rows, their squared distances, and what each saves by leaving its cluster."""
        m = len(self.x)
        stop = min(m, start + min(_SHORTEST_RUN + quiet, m - quiet))
        distances = summed_squares(self.x[start:stop, None], self.centres)
        own = self.own[start:stop]
        factors = self.sizes / np.maximum(self.sizes - 1, 1) * (self.sizes > 1)
        return np.arange(start, stop), distances, distances[np.arange(len(own)), own] * factors[own]

    def _move(self, row: int, to: int) -> list[int]:
        own, x = self.own[row], self.x[row]
        self.centres[own] = (self.centres[own] * self.sizes[own] - x) / (self.sizes[own] - 1)
        self.centres[to] = (self.centres[to] * self.sizes[to] + x) / (self.sizes[to] + 1)
        self.sizes[own] -= 1
        self.sizes[to] += 1
        self.own[row], self.second[row], self.quiet = to, own, 0
        return [own, to]

    def optimal_stage(self) -> Array:
        """One pass in which a row may go to any cluster. Gives each cluster's last changed row."""
        m, start, changed = len(self.x), 0, np.full(len(self.sizes), -1)
        while start < m and self.quiet < m:
            rows, distances, saving = self._run(start, self.quiet)
            own, second, factors = self.own[rows], self.second[rows], self.sizes / (self.sizes + 1)
            best, cost = second, distances[rows - start, second] * factors[second]
            for k, factor in enumerate(factors):
                is_live = rows < np.maximum(self.live[own], self.live[k])
                better = is_live & (own != k) & (second != k) & (distances[:, k] < cost / factor)
                best = np.where(better, k, best)
                cost = np.where(better, distances[:, k] * factor, cost)
            stay = int(np.append(cost < saving, True).argmax())
            self.second[rows[:stay]] = np.where(self.sizes[own] > 1, best, second)[:stay]
            start, self.quiet = start + stay, self.quiet + stay
            if stay < len(rows):
                pair = self._move(start, best[stay])
                self.live[pair], changed[pair] = m + start, start
                start += 1
        self.live -= m
        return changed

    def quick_stage(self, changed: Array) -> None:
        """Passes in which a row may only go to its second cluster, until none does."""
        m, step, quiet = len(self.x), 0, 0
        while quiet < m and step < _MOST_QUICK_PASSES * m:
            rows, distances, saving = self._run(step % m, quiet)
            own, second, places = self.own[rows], self.second[rows], np.arange(len(rows))
            is_live = step + places < np.maximum(changed[own], changed[second])
            gains = distances[places, second] < saving / (self.sizes / (self.sizes + 1))[second]
            stay = int(np.append(is_live & gains, True).argmax())
            step, quiet = step + stay, quiet + stay
            if stay < len(rows):
                pair = self._move(rows[stay], second[stay])
                self.live[pair], changed[pair] = m, m + step
                step, quiet = step + 1, 0


def _distinct(x: Array) -> Array:
    return np.asarray(x[np.sort(np.unique(x, axis=0, return_index=True)[1])])


def k_means(x: Array, k: int, stream: Stream) -> tuple[Array, Array]:
    """Each row's cluster, and the centres, from k distinct rows that are drawn as in R."""
    starts = x[equal_draws(stream, len(x), k, False)]
    if len(_distinct(starts)) < k:
        if len(distinct := _distinct(x)) < k:
            raise RDiscrimError(f"there are only {len(distinct)} distinct rows for {k} centres.")
        starts = distinct[equal_draws(stream, len(distinct), k, False)]
    partition = _Partition(x, starts)
    for _ in range(_MOST_ROUNDS):
        changed = partition.optimal_stage()
        if partition.quiet == len(x):
            break
        partition.quick_stage(changed)
        if k == 2:  # the second cluster is the only other
            break
    return partition.own, _means(x, partition.own, k)
