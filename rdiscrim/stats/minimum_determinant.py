"""The minimum covariance determinant, by concentration steps from subsets of p + 1 rows.

A step fits the h rows that are nearest under the previous fit, which cannot raise the determinant.

Rousseeuw and Van Driessen (1999), Technometrics 41, 212–223.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError
from rdiscrim.stats.reweighting import Core, Ellipsoid, reweighted
from rdiscrim.stats.subset_search import TIE, all_singular, candidates, fit_subsets, hth_smallest

_MOST_STEPS = 4
_STALLED = 0.999  # a step counts only if its log-determinant is below this share of the last one


class _Ends(NamedTuple):
    """Where each start ended: its log-determinant, the `fitted` rows that have it, and the mask of
    its `core`. The flags say that distinct rows tied at the limit, in any step and in the last."""

    criteria: Array
    fitted: Array
    cores: Array
    met_a_tie: Array
    ended_in_a_tie: Array


@dataclass(frozen=True, eq=False)
class _Concentration:
    """The rows are `distinct[copy_of]`, so that copies of a row get exactly the same distance."""

    distinct: Array
    copy_of: Array
    h: int
    where: str

    def _refit(self, subsets: Array) -> tuple[Array, Array]:
        fits = fit_subsets(self.distinct, self.copy_of[subsets])
        if len(fits.distances) < len(subsets):
            raise RDiscrimError(
                f"system is computationally singular for the central rows{self.where}: {self.h} "
                "rows lie on a hyperplane, so the least determinant is 0. Leave out a column that "
                "is mostly constant or determined by the others, or raise quantile_used."
            )
        return fits

    def ends(self, starts: Array, ranks: Array | None) -> _Ends:
        """Step from each start's distances.

        `ranks` order the distinct rows that tie at the limit. With None they are all within it.
        """
        count = len(starts)
        nudge = 1 if ranks is None else 1 + TIE * ranks[self.copy_of] / len(ranks)
        slack = 1 + TIE if ranks is None else 1
        criteria, fitted = np.empty(count), np.empty((count, self.h), dtype=int)
        distances, limits = starts.copy(), np.empty((count, 1))
        met_a_tie, moving = np.zeros(count, dtype=bool), np.arange(count)
        for step in range(_MOST_STEPS):
            nudged = distances[moving].take(self.copy_of, axis=1) * nudge
            limits[moving, 0] = hth_smallest(nudged, self.h)
            met_a_tie[moving] |= _several_at(distances[moving], limits[moving])
            within = nudged <= limits[moving] * slack
            first_h = within & (within.cumsum(axis=1) <= self.h)
            subsets = first_h.nonzero()[1].reshape(-1, self.h)
            found, distances[moving] = self._refit(subsets)
            if step:
                better = found < _STALLED * criteria[moving]
                moving, subsets, found = moving[better], subsets[better], found[better]
            criteria[moving], fitted[moving] = found, subsets
        # As in MASS, the last fit's distances meet the limit from before it, so a core that has
        # not settled may hold a few rows more or fewer than h.
        cores = (distances <= limits * (1 + 2 * TIE))[:, self.copy_of]
        return _Ends(criteria, fitted, cores, met_a_tie, _several_at(distances, limits))

    def ends_each_way(self, subsets: Array, tie_breaks: list[Array | None]) -> Iterator[_Ends]:
        """The ends from these subsets of p + 1 rows, under each way of breaking ties."""
        starts = fit_subsets(self.distinct, self.copy_of[subsets]).distances
        ends = self.ends(starts, tie_breaks[0])
        yield ends
        for ranks in tie_breaks[1:]:
            if not ends.met_a_tie.any():
                yield ends
                continue
            others = _Ends(*(field.copy() for field in ends))
            for field, redone in zip(others, self.ends(starts[ends.met_a_tie], ranks), strict=True):
                field[ends.met_a_tie] = redone
            yield others


def _tie_breaks(count: int) -> list[Array | None]:
    """Our own order of the distinct rows, and then some that rounding could give in R.

    Ties are common, since the p + 1 rows of a start are all equally far from their mean.
    """
    rising, shuffled = np.arange(count), np.random.RandomState(0).permutation(count)
    return [rising, rising[::-1], shuffled, count - 1 - shuffled, None]


def _several_at(distances: Array, limits: Array) -> Array:
    return (np.abs(distances - limits) <= 2 * TIE * limits).sum(axis=1) > 1


class _Leader:
    """The first end with the least determinant so far."""

    def __init__(self) -> None:
        self.criterion, self.tied = math.inf, False
        self.fitted = self.core = np.empty(0, dtype=int)

    def meet(self, ends: _Ends) -> None:
        for i in np.flatnonzero(ends.criteria <= ends.criteria.min(initial=self.criterion) + TIE):
            core = np.flatnonzero(ends.cores[i])
            if ends.criteria[i] < self.criterion - TIE:
                self.criterion, self.tied = float(ends.criteria[i]), bool(ends.ended_in_a_tie[i])
                self.fitted, self.core = ends.fitted[i], core
            elif not np.array_equal(ends.fitted[i], self.fitted):
                self.tied |= not np.array_equal(core, self.core)


def _least_determinant(x: Array, h: int, nsamp: int | str, where: str) -> Core:
    p = x.shape[1]
    distinct, copy_of = np.unique(x, axis=0, return_inverse=True)
    concentration = _Concentration(distinct, copy_of.ravel(), h, where)
    tie_breaks = _tie_breaks(len(distinct))
    leaders = [_Leader() for _ in tie_breaks]
    for subsets in candidates(x, nsamp):
        each_way = concentration.ends_each_way(subsets, tie_breaks)
        for leader, ends in zip(leaders, each_way, strict=True):
            leader.meet(ends)
    ours, *rivals = leaders
    if ours.criterion == math.inf:
        raise all_singular(p, where)
    tied = ours.tied or any(
        abs(rival.criterion - ours.criterion) > TIE or not np.array_equal(rival.core, ours.core)
        for rival in rivals
    )
    return Core(ours.core, ours.criterion - p * math.log(h - 1), tied)


def minimum_determinant(
    x: Array, names: Names, where: str = "", h: int | None = None, nsamp: int | str = "best"
) -> Ellipsoid:
    """MASS's `cov.rob(method = "mcd")`; `where` names the group in messages."""
    search = functools.partial(_least_determinant, nsamp=nsamp, where=where)
    return reweighted(search, "mcd", x, names, where, h)
