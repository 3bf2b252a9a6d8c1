"""The logistic model's coefficients, by Fisher scoring, with one pass over the rows for each step.

For a row with prior weight a and log odds η, let s be 1 for a success and −1 for a failure, and
let o = exp(−sη) be the odds against its own class. Its deviance is 2a ln(1 + o), its working weight
is w = ao/(1 + o)², and its working residual is s√(ao/w). A step regresses those on the columns.

It starts, stops and bounds its probabilities as R's glm does, so that both take the same steps.

McCullagh and Nelder (1989), Generalized Linear Models.
"""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array, Rows, pick_columns
from rdiscrim.core.least_squares import Regression, Weighted, independent_columns
from rdiscrim.core.moments import Moments, triangle
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.family import Passes

MOST_ITERATIONS = 25
_CONVERGED = 1e-8  # the change in deviance, relative to the deviance plus 0.1
_ALIASED = 1e-11  # the share of a column's length that the columns before it must leave
_SATURATED = 30  # log odds beyond which the probability is eps from 0 or 1


class Scored(NamedTuple):
    """An aliased column has NaN in `coefficients` and in their `covariance`.

    `rounded_deviance` is that with the weights rounded to whole trials, which R's AIC uses.
    """

    coefficients: Array
    covariance: Array
    deviance: float
    iterations: int
    converged: bool
    saturated: bool
    rounded_deviance: float


def bounded(log_odds: Array) -> Array:
    """As R takes them: beyond a limit, the odds are eps or 1/eps."""
    return np.where(np.abs(log_odds) > _SATURATED, np.copysign(math.log(EPS), log_odds), log_odds)


def _weighed(
    codes: Array, weights: Array | None, log_odds: Array | None
) -> tuple[Array, Array, Array]:
    """√w; √w times what a step regresses; and the deviance, its rounded form, and 1 if saturated.

    At the start there are no `log_odds`. A row's own class then has probability (a + ½)/(a + 1),
    and the step regresses the log odds of that together with the residual.
    """
    signs = 2.0 * codes - 1
    if log_odds is None:
        own = np.log1p(2 * (np.ones(len(codes)) if weights is None else weights))
    else:
        own = signs * log_odds
    if saturated := np.abs(own).max() > _SATURATED:
        own = bounded(own)
    root_odds = np.exp(-0.5 * own)
    odds = root_odds * root_odds
    residuals = root_odds if weights is None else root_odds * np.sqrt(weights)
    roots, losses = residuals / (1 + odds), np.log1p(odds)
    if log_odds is None:
        residuals = residuals + roots * own
    if weights is None:
        deviances = [2 * losses.sum()] * 2
    else:
        deviances = [2 * np.dot(each, losses) for each in (weights, np.round(weights))]
    return roots, signs * residuals, np.array([*deviances, saturated])


@dataclass(frozen=True, eq=False)
class _Pass:
    """What a pass needs besides the rows. It is sent to each partition."""

    regression: Regression
    columns: list[int] | None = None
    start: bool = False
    by_qr: bool = False

    def __call__(self, x: Rows, codes: Array, weights: Array | None) -> Weighted:
        def weigh(span: slice, log_odds: Array) -> tuple[Array, Array, Array]:
            prior = None if weights is None else weights[span]
            return _weighed(codes[span], prior, None if self.start else log_odds)

        rows = x if self.columns is None else pick_columns(x, self.columns)
        return self.regression.moments(rows, weigh, self.by_qr)


def _unweighted_start(moments: Moments, intercept: bool) -> Weighted:
    """All rows start with one w, and a class with one response. So its moments spare a pass."""
    roots, responses, figures = _weighed(np.arange(2), None, None)
    within, sizes = moments.within_root(), np.sqrt(moments.counts)[:, None]
    rows = np.zeros((2 + len(within), within.shape[1] + 2))
    rows[:2] = sizes * np.column_stack([np.ones(2), moments.means, responses / roots])
    rows[2:, 1:-1] = within
    return Weighted(triangle(roots[0] * rows[:, 1 - intercept :]), figures * moments.n / 2, False)


def fisher_scoring(passes: Passes, moments: Moments, intercept: bool, weighted: bool) -> Scored:
    """`moments` are the two classes' own, whatever the weights."""

    def merged(work: _Pass) -> Weighted:
        return functools.reduce(Weighted.merge, passes(work))

    means = moments.grand_mean
    first, width = int(intercept), len(means) + intercept
    if weighted:
        last = merged(_Pass(Regression(intercept, means, np.zeros(width)), start=True))
    else:
        last = _unweighted_start(moments, intercept)
    kept, columns = independent_columns(last.root[:, :-1], _ALIASED), None
    if not kept:
        raise RDiscrimError("every predictor is 0, and there is no intercept.")
    if (rank := len(kept)) < width:
        columns = [j - first for j in kept[first:]]
        last, means = (
            last._replace(root=triangle(last.root[:, [*kept, -1]]), by_qr=False),
            means[columns],
        )
    estimates, iterations, converged = np.zeros(rank), 0, False
    while iterations < MOST_ITERATIONS and not converged:
        upper, before = last.root[:rank, :-1], last.figures[0]
        estimates = estimates + np.linalg.solve(upper, last.root[:rank, -1])
        last = merged(_Pass(Regression(intercept, means, estimates), columns, by_qr=last.by_qr))
        deviance, rounded, saturated = last.figures.tolist()
        converged = bool(abs(deviance - before) < _CONVERGED * (deviance + 0.1))
        iterations += 1
    back = np.linalg.inv(upper)  # as in R, under the weights of the last step taken
    coefficients, covariance = np.full(width, np.nan), np.full((width, width), np.nan)
    coefficients[kept], covariance[np.ix_(kept, kept)] = estimates, back @ back.T
    return Scored(coefficients, covariance, deviance, iterations, converged, saturated > 0, rounded)
