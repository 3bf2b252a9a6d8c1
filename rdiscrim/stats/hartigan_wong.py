"""k-means with the partition that R's `kmeans` reaches from the same start.

A row moves when its own cluster's sum of squares falls by more than another's rises. Rows are
visited in order, and the centres follow each move. So a run of rows is judged at once, and the
work resumes after the first of them that moves.

Hartigan and Wong (1979), Algorithm AS 136: a k-means clustering algorithm.
"""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.euclidean import all_summed_squares
from rdiscrim.errors import RDiscrimError
from rdiscrim.random.sampling import equal_draws
from rdiscrim.random.stream import Stream

_MOST_QUICK_PASSES = 50
_SHORTEST_RUN = 96
_ABOUT = 1 + 1e-12  # a factor that covers the rounding of a cost


def _means(x: Array, clusters: Array, k: int) -> Array:
    sums = np.array([np.bincount(clusters, column, k) for column in x.T]).T
    return np.asarray(sums / np.bincount(clusters, minlength=k)[:, None])


class _Partition:
    """Each row's `own` cluster, and the `second` that it would go to.

    `quiet` counts the rows that the optimal stage has visited since the last move. Rows before
    `live[k]` have not seen cluster k since it changed, in that stage.
    """

    def __init__(self, x: Array, starts: Array) -> None:
        self.x, k = np.ascontiguousarray(x), len(starts)
        order = all_summed_squares(starts, self.x).argsort(axis=0, kind="stable")
        self.own, self.second = order[:2].copy()
        self.sizes: list[float] = np.bincount(self.own, minlength=k).astype(float).tolist()
        if 0 in self.sizes:
            raise RDiscrimError(f"no row is nearest to centre {self.sizes.index(0) + 1}.")
        self.centres = _means(x, self.own, k)
        self.quiet, self.live = 0, [len(x)] * k
        self.places = np.arange(len(x))
        self.leaving, self.joining = np.empty(k), np.empty(k)
        for cluster in range(k):
            self._weigh(cluster)

    def _weigh(self, cluster: int) -> None:
        """The factors from a squared distance to what leaving it saves, and joining it costs."""
        size = self.sizes[cluster]
        self.leaving[cluster] = size / (size - 1) if size > 1 else 0
        self.joining[cluster] = size / (size + 1)

    def _run(self, start: int, quiet: int) -> tuple[Array, Array, Array, Array]:
        """The next rows' squared distances to the centres, which run down.

        With them come the rows' second clusters, the distances to those, and what leaving saves.
        """
        m = len(self.x)
        stop = min(m, start + _SHORTEST_RUN + quiet, start + m - quiet)
        own, second = self.own[start:stop], self.second[start:stop]
        distances = all_summed_squares(self.centres, self.x[start:stop])
        places = self.places[: stop - start]
        saving = distances[own, places] * self.leaving[own]
        return distances, second, distances[second, places], saving

    def _move(self, row: int, to: int) -> tuple[int, int]:
        own, x = self.own.item(row), self.x[row]
        for cluster, shift, step in ((own, np.subtract, -1), (to, np.add, 1)):
            centre = self.centres[cluster]
            centre *= self.sizes[cluster]
            shift(centre, x, centre)
            self.sizes[cluster] += step
            centre /= self.sizes[cluster]
            self._weigh(cluster)
        self.own[row], self.second[row], self.quiet = to, own, 0
        return own, to

    def _cheapest(self, row: int, distances: list[float]) -> float:
        """Make the row's second cluster the one that costs least to join, and give that cost."""
        own, second, joining = self.own.item(row), self.second.item(row), self.joining.tolist()
        cost = distances[second] * joining[second]
        for k, factor in enumerate(joining if self.sizes[own] > 1 else ()):
            is_live = row < self.live[own] or row < self.live[k]
            if is_live and k != own and k != second and distances[k] < cost / factor:
                self.second[row], cost = k, distances[k] * factor
        return float(cost)

    def optimal_stage(self) -> list[int]:
        """One pass in which a row may go to any cluster. Gives each cluster's last changed row."""
        m, start, changed = len(self.x), 0, [-1] * len(self.sizes)
        while start < m and self.quiet < m:
            distances, second, to_second, saving = self._run(start, self.quiet)
            cost = to_second * self.joining[second]
            # A row that stays is always as cheap in its own cluster as in its second.
            has_third = (distances * self.joining[:, None] <= cost * _ABOUT).sum(axis=0) > 2
            for i in (has_third | (cost < saving)).nonzero()[0].tolist():
                row = start + i
                if self._cheapest(row, distances[:, i].tolist()) < saving[i]:
                    for k in self._move(row, self.second.item(row)):
                        self.live[k], changed[k] = m + row, row
                    start = row + 1
                    break
            else:
                start, self.quiet = start + len(second), self.quiet + len(second)
        self.live = [row - m for row in self.live]
        return changed

    def quick_stage(self, changed: list[int]) -> bool:
        """Passes in which a row may only go to its second cluster. Gives whether the moves end."""
        m, step, quiet = len(self.x), 0, 0
        while quiet < m and step < _MOST_QUICK_PASSES * m:
            start = step % m
            _, second, to_second, saving = self._run(start, quiet)
            for i in (to_second < saving / self.joining[second]).nonzero()[0].tolist():
                row, to = start + i, second.item(i)
                if step + i < max(changed[self.own.item(row)], changed[to]):
                    for k in self._move(row, to):
                        self.live[k], changed[k] = m, m + step + i
                    step, quiet = step + i + 1, 0
                    break
            else:
                step, quiet = step + len(second), quiet + len(second)
        return quiet >= m


def _distinct(x: Array) -> Array:
    return np.asarray(x[np.sort(np.unique(x, axis=0, return_index=True)[1])])


def drawn_starts(x: Array, k: int, stream: Stream, from_distinct: bool = False) -> Array:
    """k distinct rows, which are drawn as in R."""
    starts = x[:0] if from_distinct else x[equal_draws(stream, len(x), k, False)]
    if len(_distinct(starts)) < k:
        if len(distinct := _distinct(x)) < k:
            raise RDiscrimError(f"there are only {len(distinct)} distinct rows for {k} centres.")
        starts = distinct[equal_draws(stream, len(distinct), k, False)]
    return starts


def k_means(x: Array, starts: Array, rounds: int = 10) -> tuple[Array, Array]:
    """Each row's cluster, and the centres."""
    k = len(starts)
    if k == 1:
        return np.zeros(len(x), dtype=int), x.mean(axis=0, keepdims=True)
    partition = _Partition(x, starts)
    for _ in range(rounds):
        changed = partition.optimal_stage()
        if partition.quiet == len(x):
            break
        settled = partition.quick_stage(changed)
        if k == 2 or not settled:  # of two clusters, the second is the only other
            break
    return partition.own, _means(x, partition.own, k)
