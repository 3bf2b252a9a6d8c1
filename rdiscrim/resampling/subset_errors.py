"""klaR's cross-validation of a classifier on some of the columns, and its measures.

Garczarek (2002), Classification rules in standardized partition spaces.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from rdiscrim.core.blocks import Array, pick_columns, select
from rdiscrim.core.moments import Moments
from rdiscrim.core.posterior import Posteriors
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.training import Training
from rdiscrim.models.pipeline import Problem
from rdiscrim.random.sampling import equal_draws
from rdiscrim.random.stream import Stream
from rdiscrim.resampling.control import Resample
from rdiscrim.resampling.refitting import round_moments

MEASURES = {
    "CR": "correctness rate",
    "AC": "accuracy",
    "AS": "ability to separate",
    "CF": "confidence",
}


def dealt_folds(y: Factor, k: int, stream: Stream) -> Array:
    """Each row's fold. The folds are dealt in turn, class by class, and shuffled within each."""
    n, folds = len(y), np.empty(len(y), dtype=np.min_scalar_type(k))
    deck = np.concatenate([np.arange(n - n % k) % k, equal_draws(stream, k, n % k, False)])
    for code, own in enumerate(np.split(deck, y.counts().cumsum()[:-1])):
        folds[y.codes == code] = own[equal_draws(stream, len(own), len(own), False)]
    return folds


def _measured(
    criterion: str, found: Posteriors, present: Array, groups: int, truth: Array
) -> float:
    """`found` is for the groups that are `present` in the fit."""
    if criterion == "CR":
        return np.count_nonzero(present[found.best] == truth) / len(truth)
    if criterion == "CF":
        return float(found.posterior.max(axis=1).mean())
    gaps = np.eye(groups)[truth if criterion == "AC" else present[found.best]]
    gaps[:, present] -= found.posterior
    return float(1 - np.linalg.norm(gaps, axis=1).mean() / np.sqrt(1 - 1 / groups))


class SubsetErrors:
    """Reads the rows once, for each fold's moments. `failures` says why any fits failed."""

    def __init__(self, data: Training, problem: Problem, folds: Array, criterion: str) -> None:
        self.data, self.problem, self.criterion = data, problem, criterion
        self.failures: list[str] = []
        resamples = [Resample("", np.flatnonzero(folds == fold)) for fold in np.unique(folds)]
        self._folds = [
            (moments, resample.held, data.y.codes[resample.held])
            for resample, moments in zip(
                resamples, round_moments(data, resamples, False), strict=True
            )
        ]

    def _error(
        self,
        moments: Moments,
        rows: Array | None,
        truth: Array,
        columns: Sequence[int],
        draws: int,
    ) -> float:
        """1 less the measure of the rows. R picks their classes `draws` times over."""
        names, levels = self.data.x.names, self.data.y.levels
        rule, classes = self.problem.solve(
            moments.mapped(np.zeros(self.data.x.p), np.eye(self.data.x.p)[:, columns]),
            levels,
            names and tuple(names[j] for j in columns),
            warn=lambda message: None,
        )
        dimen = len(rule.discriminants.svd) if rule.discriminants else 0
        x = pick_columns(self.data.x.rows, columns)
        found = rule.classify(x if rows is None else select(x, rows), rule.prior, "plug-in", dimen)
        best = [found.best, *(rule.break_ties(found) for _ in range(draws))][-1]
        found = found._replace(best=best)
        return 1 - _measured(self.criterion, found, classes.present, len(levels), truth)

    def apparent(self, columns: Sequence[int]) -> float:
        """On the training rows. For one column R gives none, and so draws nothing."""
        data, draws = self.data, 2 * (len(columns) > 1)
        moments = self.problem.moments(data)
        return self._error(moments, None, data.y.codes, columns, draws)

    def __call__(self, columns: Sequence[int]) -> float:
        """The mean error over the folds; infinite if any of them cannot be fitted."""
        total = 0.0
        for moments, rows, truth in self._folds:
            assert moments is not None
            try:
                total += self._error(moments, rows, truth, columns, draws=3)
            except RDiscrimError as error:
                self.failures.append(str(error))
                return math.inf
        return total / len(self._folds)
