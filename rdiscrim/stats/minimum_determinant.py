"""The minimum covariance determinant, by concentration steps from subsets of p + 1 rows.

A step fits the h rows that are nearest under the previous fit, which cannot raise the determinant.

Rousseeuw and Van Driessen (1999), Technometrics 41, 212–223.
"""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import BLOCK_CELLS, Array, threaded_map
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError
from rdiscrim.stats.reweighting import Core, Ellipsoid, reweighted
from rdiscrim.stats.subset_moments import SubsetMoments
from rdiscrim.stats.subset_search import TIE, all_singular, candidates, fit_subsets, hth_smallest

_MOST_STEPS = 4
_STALLED = 0.999  # a step counts only if its log-determinant is below this share of the last one


class _Ends(NamedTuple):
    """Where each start ended: its log-determinant, and masks of the `fitted` rows that have it and
    of its `core`. The flags say that distinct rows tied at the limit: ever, and at the end."""

    criteria: Array
    fitted: Array
    cores: Array
    met_a_tie: Array
    ended_in_a_tie: Array


@dataclass(frozen=True, eq=False)
class _Concentration:
    """Row i is a copy of row `first_copy[i]`, and gets exactly its distance.

    `is_first` marks one of each set of copies. Without `moments`, every fit is by QR.
    """

    x: Array
    first_copy: Array
    is_first: Array
    h: int
    where: str
    moments: SubsetMoments | None

    def _shared_by_copies(self, distances: Array) -> Array:
        copies = np.flatnonzero(~self.is_first)
        distances[:, copies] = distances[:, self.first_copy[copies]]
        return distances

    def _refit_by_qr(self, masks: Array) -> tuple[Array, Array]:
        fits = fit_subsets(self.x, masks.nonzero()[1].reshape(-1, self.h))
        if len(fits.distances) < len(masks):
            raise RDiscrimError(
                f"system is computationally singular for the central rows{self.where}: {self.h} "
                "rows lie on a hyperplane, so the least determinant is 0. Leave out a column that "
                "is mostly constant or determined by the others, or raise quantile_used."
            )
        return fits

    def _refit(self, masks: Array) -> tuple[Array, Array]:
        if self.moments:
            criteria, distances, trusted = self.moments.fit(masks, self.h)
        else:
            criteria, distances = np.empty(len(masks)), np.empty(masks.shape)
            trusted = np.zeros(len(masks), dtype=bool)
        others, step = np.flatnonzero(~trusted), max(1, BLOCK_CELLS // self.x.size)
        for start in range(0, len(others), step):
            some = others[start : start + step]
            criteria[some], distances[some] = self._refit_by_qr(masks[some])
        return criteria, self._shared_by_copies(distances)

    def _several_at(self, distances: Array, limits: Array) -> Array:
        """Whether distinct rows tie at each limit."""
        near = (distances >= limits * (1 - 2 * TIE)) & (distances <= limits * (1 + 2 * TIE))
        return np.count_nonzero(near & self.is_first, axis=1) > 1

    def _nearest(self, distances: Array, ranks: Array | None) -> tuple[Array, Array, Array]:
        """Masks of the h nearest rows, their limits, and whether distinct rows tied there."""
        h, parted = self.h, np.partition(distances, self.h - 1, axis=1)
        limits = parted[:, [h - 1]]
        masks, tied = distances <= limits, np.zeros(len(distances), dtype=bool)
        gaps = (
            limits[:, 0] - parted[:, : h - 1].max(axis=1),
            parted[:, h:].min(axis=1) - limits[:, 0],
        )
        if len(close := np.flatnonzero(np.minimum(*gaps) <= 4 * TIE * limits[:, 0])):
            nudged = distances[close] * (1 if ranks is None else 1 + TIE * ranks)
            limits[close, 0] = hth_smallest(nudged, h)
            tied[close] = self._several_at(distances[close], limits[close])
            within = nudged <= limits[close] * (1 + TIE if ranks is None else 1)
            masks[close] = within & (within.cumsum(axis=1) <= h)
        return masks, limits, tied

    def ends(self, starts: Array, ranks: Array | None) -> _Ends:
        """Step from each start's distances.

        `ranks`, from 0 to 1, order the rows that tie at the limit. With None all are within it.
        """
        count = len(starts)
        criteria, fitted = np.full(count, np.inf), np.empty(starts.shape, dtype=bool)
        last, limits = np.empty(starts.shape), np.empty((count, 1))
        met_a_tie, moving, distances = np.zeros(count, dtype=bool), np.arange(count), starts
        for step in range(1, _MOST_STEPS + 1):
            masks, limits[moving], tied = self._nearest(distances, ranks)
            met_a_tie[moving] |= tied
            found, distances = self._refit(masks)
            better = found < _STALLED * criteria[moving]
            stops = ~better | (step == _MOST_STEPS)
            criteria[moving[better]], fitted[moving[better]] = found[better], masks[better]
            if stops.any():
                last[moving[stops]] = distances[stops]
                moving, distances = moving[~stops], distances[~stops]
        # As in MASS, the last fit's distances meet the limit from before it, so a core that has
        # not settled may hold a few rows more or fewer than h.
        cores = last <= limits * (1 + 2 * TIE)
        return _Ends(criteria, fitted, cores, met_a_tie, self._several_at(last, limits))

    def ends_each_way(self, tie_breaks: list[Array | None], subsets: Array) -> list[_Ends]:
        """The ends from these subsets of p + 1 rows, under each way of breaking ties."""
        starts = self._shared_by_copies(fit_subsets(self.x, subsets).distances)
        ends = self.ends(starts, tie_breaks[0])
        if not ends.met_a_tie.any():
            return [ends] * len(tie_breaks)
        each_way = [ends]
        for ranks in tie_breaks[1:]:
            others = _Ends(*(field.copy() for field in ends))
            for field, redone in zip(others, self.ends(starts[ends.met_a_tie], ranks), strict=True):
                field[ends.met_a_tie] = redone
            each_way.append(others)
        return each_way


def _tie_breaks(distinct: Array) -> list[Array | None]:
    """Our own order of the rows, which `distinct` numbers, and some that rounding could give in R.

    Ties are common, since the p + 1 rows of a start are all equally far from their mean.
    """
    count = distinct.max() + 1
    rising, shuffled = np.arange(count), np.random.RandomState(0).permutation(count)
    orders = rising, rising[::-1], shuffled, count - 1 - shuffled
    return [*(order[distinct] / count for order in orders), None]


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
    _, firsts, distinct = np.unique(x, axis=0, return_index=True, return_inverse=True)
    first_copy, tie_breaks = firsts[distinct.ravel()], _tie_breaks(distinct.ravel())
    is_first = first_copy == np.arange(len(x))
    concentration = _Concentration(x, first_copy, is_first, h, where, SubsetMoments.of(x, h))
    leaders = [_Leader() for _ in tie_breaks]
    search = functools.partial(concentration.ends_each_way, tie_breaks)
    for each_way in threaded_map(search, candidates(x, nsamp)):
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
