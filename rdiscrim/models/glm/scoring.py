"""The logistic model's coefficients, by statsmodels' Fisher scoring.

It starts, stops and bounds its probabilities as R's glm does, so that both take the same steps.

McCullagh and Nelder (1989), Generalized Linear Models.
"""

from __future__ import annotations

import warnings
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import ModelWarning

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import triangle
from rdiscrim.core.whitening import EPS

MOST_ITERATIONS = 25
_CONVERGED = 1e-8  # the change in deviance, relative to the deviance plus 0.1
_ALIASED = 1e-11  # the share of a column's length that the columns before it must leave
_SATURATED = 30  # log odds beyond which the probability is eps from 0 or 1


class _BoundedLogit(families.links.Logit):  # type: ignore[misc]
    def inverse(self, z: Array) -> Array:
        return np.where(np.abs(z) > _SATURATED, np.where(z > 0, 1 - EPS, EPS), expit(z))


class Scored(NamedTuple):
    """An aliased column has NaN in `coefficients` and in their `covariance`."""

    coefficients: Array
    covariance: Array
    deviance: float
    iterations: int
    converged: bool
    saturated: bool


def _independent(x: Array) -> list[int]:
    """The columns that those before them do not explain."""
    residuals = triangle(x)
    lengths, kept = np.linalg.norm(residuals, axis=0), []
    for j in range(x.shape[1]):
        left = np.linalg.norm(residuals[:, j])
        if left > _ALIASED * lengths[j]:
            unit = residuals[:, j] / left
            residuals = residuals - np.outer(unit, unit @ residuals)
            kept.append(j)
    return kept


def fisher_scoring(x: Array, successes: Array) -> Scored:
    """Each step is solved by QR, which stays accurate for a column whose rows lose their weight."""
    kept = _independent(x)
    columns = x[:, kept]
    model = GLM(successes, columns, families.Binomial(_BoundedLogit()), hasconst=False)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore", ModelWarning)
        found = model.fit(
            maxiter=MOST_ITERATIONS, atol=0.1 * _CONVERGED, rtol=_CONVERGED, wls_method="qr"
        )
    back = np.linalg.inv(triangle(np.sqrt(model.weights)[:, None] * columns))
    coefficients, covariance = np.full(x.shape[1], np.nan), np.full((x.shape[1],) * 2, np.nan)
    coefficients[kept], covariance[np.ix_(kept, kept)] = found.params, back @ back.T
    history = found.fit_history
    saturated = bool(np.abs(columns @ found.params).max() > _SATURATED)
    deviance = float(history["deviance"][-1])
    return Scored(
        coefficients, covariance, deviance, history["iteration"], bool(found.converged), saturated
    )
