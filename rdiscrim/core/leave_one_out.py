"""Leave-one-out posteriors by rank-one updates, with the prior held fixed."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rdiscrim.core.blocks import Array, Rows, each_block, read
from rdiscrim.core.distance import group_distances, squared_lengths
from rdiscrim.core.linear import Linear, centred_means
from rdiscrim.core.posterior import Posteriors, log_prior, normalise
from rdiscrim.core.quadratic import Quadratic

# Leaving a row out multiplies the determinant of the scatter by η. Below this, the row carries a
# direction nearly alone, the update cancels, and only a real refit is accurate.
_LEAST_ETA = 1e-5

Refit = Callable[[int], Array]


def _cross_validate(
    x: Rows, groups: int, update: Callable[[slice], tuple[Array, Array]], refit: Refit
) -> Posteriors:
    n = x.shape[0]
    posterior = np.empty((groups, n))
    best = np.empty(n, dtype=np.min_scalar_type(-groups))
    delicate = np.empty(n, dtype=bool)

    def work(span: slice) -> None:
        logs, eta = update(span)
        delicate[span] = eta < _LEAST_ETA
        best[span] = normalise(logs, posterior[:, span])

    each_block(work, x, groups)
    for row in np.flatnonzero(delicate).tolist():
        posterior[:, row] = refit(row)
        best[row] = posterior[:, row].argmax()
    return Posteriors(posterior.T, np.empty((n, 0)), best)


def linear_leave_one_out(
    x: Rows, codes: Array, rule: Linear, prior: Array, df: int, refit: Refit
) -> Posteriors:
    """For lda, whose within covariance has the divisor `df`. A group's only row gets NaN."""
    centroids = centred_means(rule.means, prior)[1] @ rule.whitener
    apart = np.array([squared_lengths((centroids - own).T) for own in centroids])
    inflation = rule.counts / np.where(rule.counts > 1, rule.counts - 1, np.nan)
    base = log_prior(prior)[:, None]

    def update(span: slice) -> tuple[Array, Array]:
        own = codes[span].astype(np.intp)
        cells = own, np.arange(len(own))
        residual = rule.whitener.T @ (read(x, span) - rule.means.take(own, axis=0)).T
        length = squared_lengths(residual)
        along = centroids @ residual
        along = along[cells] - along
        alpha = inflation[own] / df
        eta = 1 - alpha * length
        distance = (
            length + 2 * along + apart.take(own, axis=1) + alpha / eta * (length + along) ** 2
        )
        distance[cells] = inflation[own] ** 2 * length / eta
        return base - (df - 1) / (2 * df) * distance, eta

    return _cross_validate(x, len(prior), update, refit)


def quadratic_leave_one_out(
    x: Rows, codes: Array, rule: Quadratic, prior: Array, df: Array, refit: Refit
) -> Posteriors:
    """For qda, whose group covariances have the divisors `df`. Only a row's own group changes."""
    distances = group_distances(rule.means, rule.scaling)
    inflation = rule.counts / (rule.counts - 1)
    base = log_prior(prior) - rule.ldet / 2
    p = x.shape[1]

    def update(span: slice) -> tuple[Array, Array]:
        own = codes[span].astype(np.intp)
        cells = own, np.arange(len(own))
        distance = distances(read(x, span))
        v = df[own]
        eta = 1 - inflation[own] * distance[cells] / v
        distance[cells] *= inflation[own] ** 2 * (v - 1) / (v * eta)
        distance[cells] += np.log(eta) + p * np.log(v / (v - 1))
        return base[:, None] - distance / 2, eta

    return _cross_validate(x, len(prior), update, refit)
