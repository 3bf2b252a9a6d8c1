"""qda's posteriors: for new rows, and for training rows left out one at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.distance import group_distances
from rdiscrim.core.posterior import Scorer, Update, log_prior
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.mass_methods import group_df

if TYPE_CHECKING:
    from rdiscrim.models.qda.qda import Quadratic


def _debiasing_terms(counts: Array, p: int) -> Array:
    """MASS's correction of the log-determinants, which sums over the number of groups."""
    from scipy.special import digamma

    terms = digamma((counts - np.arange(1, len(counts) + 1)) / 2).sum(axis=1, keepdims=True)
    if not np.isfinite(terms).all():
        raise RDiscrimError(
            f"method 'debiased' needs more rows in every group than there are groups "
            f"({len(counts)}); the smallest has {counts.min()}. Use method 'plug-in'."
        )
    return np.asarray(p / (2 * counts) - (p * np.log((counts - 1) / 2) - terms) / 2)


def quadratic_scorer(rule: Quadratic, prior: Array, method: str) -> Scorer:
    """Log posteriors, less ln πₖ − (ln det Sₖ)/2 and a constant, are as follows.

    Dₖ is the squared Mahalanobis distance under Sₖ, and with the digamma function ψ,
    bₖ = p ln((nₖ − 1)/2) − Σ ψ((nₖ − j)/2) over j = 1…K.

    plug-in      −Dₖ/2
    debiased     −(nₖ − p)/(nₖ − 1) · Dₖ/2 − bₖ/2 + p/(2nₖ)
    predictive   −(p/2) ln(nₖ + 1) − (nₖ/2) ln(1 + Dₖ/(nₖ + 1))

    These are MASS's forms of the rules in Ripley (1996), Pattern Recognition and Neural Networks.
    """
    p = rule.means.shape[1]
    counts = rule.counts[:, None]
    distances = group_distances(rule.means, rule.scaling)
    base = (log_prior(prior) - rule.ldet / 2)[:, None]
    if method == "predictive":
        base = base - p / 2 * np.log(counts + 1)
        return lambda block: (base - counts / 2 * np.log1p(distances(block) / (counts + 1)), None)
    shrink = np.ones(counts.shape)
    if method == "debiased":
        shrink = (counts - p) / (counts - 1)
        base = base + _debiasing_terms(counts, p)
    return lambda block: (base - shrink / 2 * distances(block), None)


def quadratic_update(rule: Quadratic, x: Rows, codes: Array, prior: Array) -> Update:
    """Leave-one-out by a rank-one update of the row's own group c, whose divisor is v.

    With η = 1 − n_c D_c/((n_c − 1)v), D_c is multiplied by (n_c/(n_c − 1))² (v − 1)/(vη), and
    ln det S_c grows by ln η + p ln(v/(v − 1)).

    Ripley (1996), Pattern Recognition and Neural Networks.
    """
    df = group_df(rule.counts, rule.options["method"])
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

    return update
