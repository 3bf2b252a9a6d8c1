"""Naive Bayes's posteriors: for new rows, and for training rows left out one at a time."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from rdiscrim.core.blocks import Array, Rows, Scratch, read
from rdiscrim.core.distance import MOST_CANCELLATION
from rdiscrim.core.posterior import Scorer, Update, log_prior

if TYPE_CHECKING:
    from rdiscrim.models.naive_bayes.kernel_bayes import KernelBayes
    from rdiscrim.models.naive_bayes.naive_bayes import NaiveBayes

THRESHOLD = 0.001  # what e1071 takes for a probability, or a standard deviation, of 0
UNDERFLOW = 1073 * math.log(2)  # of z²/2, beyond which R's normal density is 0


def _log_densities(values: Array, mean: Array, sd: Array) -> Array:
    """Each row's sum over its known values.

    As in e1071, a predictor that is constant in the group is like a factor: a value that is not
    near the constant has the probability of a level that was never seen.
    """
    constant = sd == 0
    sd = np.where(constant, THRESHOLD, sd)
    squares = ((values - mean) / sd) ** 2 / 2
    logs = -squares - np.log(sd * math.sqrt(2 * math.pi))
    logs[constant & (squares > UNDERFLOW) & np.isfinite(values)] = math.log(THRESHOLD)
    return np.asarray(np.nansum(logs, axis=1))


def log_probabilities(shares: Array) -> Array:
    return np.asarray(np.log(np.where(shares > 0, shares, THRESHOLD)))


def _quadratic_sums(rule: NaiveBayes | KernelBayes) -> tuple[Array, Callable[[Array], Array]]:
    """The columns whose log densities are safely quadratics, and from rows to the K×m sums of them.

    With z = (value − centre)/unit, that is two matrix products, in z and z². A level's indicator is
    linear. A column is left out if it is constant in a group, or if its terms would cancel.
    """
    is_level = rule.levels > 0
    centre = np.where(is_level, 0, rule.means.mean(axis=0))
    unit = np.where(is_level, 1, rule.deviations.max(axis=0))
    with np.errstate(all="ignore"):
        gaps, ratios = (rule.means - centre) / rule.deviations, unit / rule.deviations
        safe = is_level | (np.maximum(np.abs(gaps), ratios) < MOST_CANCELLATION).all(axis=0)
        logs = -(gaps**2) / 2 - np.log(rule.deviations * math.sqrt(2 * math.pi))
        constants = np.where(is_level, 0, logs)[:, safe]
        slopes = np.where(is_level, log_probabilities(rule.means), gaps * ratios)[:, safe]
        curvatures = np.where(is_level, 0, -(ratios**2) / 2)[:, safe]
    columns = slice(None) if safe.all() else safe
    centre, unit, scratch = centre[safe, None], unit[safe, None], Scratch()

    def sums(block: Array) -> Array:
        z = scratch("z", len(centre), len(block))
        z[...] = block.T[columns]
        z -= centre
        z /= unit
        if np.isnan(z.min(initial=0)):
            missing = np.isnan(z)
            z[missing] = 0
            logs = slopes @ z + constants @ ~missing
        else:
            logs = slopes @ z + constants.sum(axis=1, keepdims=True)
        z *= z
        return np.asarray(logs + curvatures @ z)

    return safe, sums


def naive_scorer(rule: NaiveBayes | KernelBayes, prior: Array) -> Scorer:
    """ln πₖ plus the log of each known predictor's density, or of its level's probability."""
    safe, quadratic_sums = _quadratic_sums(rule)
    others = rule.means[:, ~safe], rule.deviations[:, ~safe]

    def score(block: Array) -> tuple[Array, None]:
        logs = quadratic_sums(block) + log_prior(prior)[:, None]
        if not safe.all():
            values = block[:, ~safe]
            logs += [_log_densities(values, mean, sd) for mean, sd in zip(*others, strict=True)]
        return logs, None

    return score


def naive_update(rule: NaiveBayes, x: Rows, codes: Array, prior: Array) -> Update:
    """Leave-one-out for rows without NA, by taking each out of its own group's sums.

    η is the least share of a predictor's sum of squares that remains.
    """
    numeric, score = rule.levels == 0, naive_scorer(rule, prior)
    added = rule.options["laplace"] * rule.levels[~numeric]

    def update(span: slice) -> tuple[Array, Array]:
        block, own = read(x, span), codes[span].astype(np.intp)
        n, means = rule.counts[own, None], rule.means[own]
        values, indicators = block[:, numeric], block[:, ~numeric]
        gaps, squares = values - means[:, numeric], rule.deviations[own][:, numeric] ** 2 * (n - 1)
        left = np.where(squares > 0, np.maximum(squares - n / (n - 1) * gaps**2, 0), 0)
        eta = np.where(squares > 0, left / squares, 1).min(axis=1, initial=1)
        counts = np.round(means[:, ~numeric] * (n + added) - rule.options["laplace"]) - indicators
        shares = (counts + rule.options["laplace"]) / (n - 1 + added)
        logs = score(block)[0]
        logs[own, np.arange(len(own))] = (
            log_prior(prior)[own]
            + _log_densities(values, means[:, numeric] - gaps / (n - 1), np.sqrt(left / (n - 2)))
            + (indicators * log_probabilities(shares)).sum(axis=1)
        )
        return logs, np.where(n[:, 0] > 2, eta, 0)

    return update
