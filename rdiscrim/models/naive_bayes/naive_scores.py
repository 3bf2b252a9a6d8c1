"""Naive Bayes's posteriors: for new rows, and for training rows left out one at a time."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.posterior import Scorer, Update, log_prior

if TYPE_CHECKING:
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


def _log_shares(indicators: Array, shares: Array) -> Array:
    return np.asarray(
        np.nansum(indicators * np.log(np.where(shares > 0, shares, THRESHOLD)), axis=1)
    )


def naive_scorer(rule: NaiveBayes, prior: Array) -> Scorer:
    """ln πₖ plus the log of each known predictor's density, or of its level's probability."""
    numeric = rule.levels == 0

    def score(block: Array) -> tuple[Array, None]:
        values, indicators = block[:, numeric], block[:, ~numeric]
        logs = [
            _log_densities(values, mean[numeric], sd[numeric])
            + _log_shares(indicators, mean[~numeric])
            for mean, sd in zip(rule.means, rule.deviations, strict=True)
        ]
        return log_prior(prior)[:, None] + logs, None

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
        logs = score(block)[0]
        logs[own, np.arange(len(own))] = (
            log_prior(prior)[own]
            + _log_densities(values, means[:, numeric] - gaps / (n - 1), np.sqrt(left / (n - 2)))
            + _log_shares(indicators, (counts + rule.options["laplace"]) / (n - 1 + added))
        )
        return logs, np.where(n[:, 0] > 2, eta, 0)

    return update
