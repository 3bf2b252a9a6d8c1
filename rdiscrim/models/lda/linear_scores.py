"""lda's posteriors: for new rows, and for training rows left out one at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.distance import MOST_CANCELLATION, group_distances, squared_lengths
from rdiscrim.core.moments import centred_means
from rdiscrim.core.posterior import Scorer, Update, log_prior
from rdiscrim.models.mass_methods import group_df

if TYPE_CHECKING:
    from rdiscrim.models.lda.lda import Linear


def _projector(centre: Array, scaling: Array) -> Callable[[Array], Array]:
    """From rows to scores. Centring comes last, which is cheaper, unless that would cancel."""
    axes = np.ascontiguousarray(scaling.T)
    if (np.abs(axes) @ np.abs(centre)).max() > MOST_CANCELLATION:
        return lambda block: np.asarray(axes @ (block - centre).T)
    origin = (axes @ centre)[:, None]
    return lambda block: np.asarray(axes @ block.T - origin)


def linear_scorer(rule: Linear, prior: Array, method: str, dimen: int) -> Scorer:
    """Log posteriors, less ln πₖ and a constant, are as follows.

    z and mₖ are the scores of the row and of group k's mean, δₖ = ‖z − mₖ‖² over d = `dimen`
    discriminants, and γₖ = ‖√(n/(n − K)) z − mₖ‖² over all of them.

    plug-in      −δₖ/2
    debiased     −(n − K − d − 1)/(n − K) · δₖ/2 − d/nₖ
    predictive   (p/2) ln(nₖ/(nₖ + 1)) − (n − K + 1)/2 · ln(1 + nₖγₖ/(n(nₖ + 1)))

    These are MASS's forms of the rules in Ripley (1996), Pattern Recognition and Neural Networks.
    """
    centre, gaps = centred_means(rule.means, prior)
    n, (groups, p) = rule.counts.sum(), rule.means.shape
    counts = rule.counts[:, None]
    base = log_prior(prior)[:, None]

    if method == "predictive":
        project = _projector(centre, rule.scaling)
        d = rule.scaling.shape[1]
        distances = group_distances(gaps @ rule.scaling, np.tile(np.eye(d), (groups, 1, 1)))
        base = base + p / 2 * np.log(counts / (counts + 1))

        def predictive(block: Array) -> tuple[Array, Array]:
            scores = project(block)
            gamma = distances(np.sqrt(n / (n - groups)) * scores.T)
            tail = np.log1p(counts / (n * (counts + 1)) * gamma)
            return base - (n - groups + 1) / 2 * tail, scores[:dimen]

        return predictive

    project = _projector(centre, rule.scaling[:, :dimen])
    centroids = gaps @ rule.scaling[:, :dimen]
    shrink = 1.0
    if method == "debiased":
        shrink = (n - groups - dimen - 1) / (n - groups)
        base = base - dimen / counts
    slopes = shrink * centroids
    intercepts = base - (slopes * centroids).sum(axis=1, keepdims=True) / 2

    def linear(block: Array) -> tuple[Array, Array]:
        scores = project(block)
        logs = slopes @ scores
        logs += intercepts
        return logs, scores

    return linear


def linear_update(rule: Linear, x: Rows, codes: Array, prior: Array) -> Update:
    """Leave-one-out by a rank-one update of W, whose divisor is v. A group's only row gets NaN.

    For a row of group c, with whitened residual e and whitened gap uₖ from mean k, let
    α = n_c/((n_c − 1)v) and η = 1 − α eᵀe. Its squared distances become (v − 1)/v times
    uₖᵀuₖ + α(uₖᵀe)²/η, and for its own group (v − 1)/v times (n_c/(n_c − 1))² eᵀe/η.

    Ripley (1996), Pattern Recognition and Neural Networks.
    """
    df = group_df(rule.counts, rule.options["method"]).sum()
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

    return update
