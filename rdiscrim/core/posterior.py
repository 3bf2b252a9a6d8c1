"""Posterior probabilities by each of MASS's prediction methods, worked in logarithms.

Inside a block, groups run down and rows run across, so that sums over groups are vectorised.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from rdiscrim.core.blocks import Array, Rows, each_block, read
from rdiscrim.core.distance import group_distances
from rdiscrim.core.linear import Linear, centred_means
from rdiscrim.core.quadratic import Quadratic
from rdiscrim.errors import RDiscrimError

# From m rows to their K×m log posteriors (up to a constant a row) and their d×m scores.
Scorer: TypeAlias = Callable[[Array], tuple[Array, Array | None]]


class Posteriors(NamedTuple):
    """n×K posteriors, n×d scores, and each row's most probable group (−1 if it has NA)."""

    posterior: Array
    scores: Array
    best: Array


def log_prior(prior: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(prior))


def _projector(centre: Array, scaling: Array) -> Callable[[Array], Array]:
    """From rows to scores. Centring comes last, which is cheaper, unless that would cancel."""
    axes = np.ascontiguousarray(scaling.T)
    if (np.abs(axes) @ np.abs(centre)).max() > 100:
        return lambda block: np.asarray(axes @ (block - centre).T)
    origin = (axes @ centre)[:, None]
    return lambda block: np.asarray(axes @ block.T - origin)


def linear_scorer(rule: Linear, prior: Array, dimen: int, method: str) -> Scorer:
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


def normalise(logs: Array, out: Array, logarithm: bool = False) -> Array:
    """Write the softmax of each column of `logs` to `out`; return its first largest entry."""
    logs -= logs.max(axis=0)
    best = np.full(logs.shape[1], -1, dtype=np.int16 if len(logs) < 2**15 else np.int64)
    beaten = np.ones(logs.shape[1], dtype=bool)
    for row in logs:
        best += beaten
        beaten &= row != 0
    np.exp(logs, out=out)
    total = out.sum(axis=0)
    if logarithm:
        np.subtract(logs, np.log(total), out=out)
    else:
        out /= total
    best[np.isnan(total)] = -1
    return best


def posteriors(
    x: Rows, scorer: Scorer, groups: int, dimen: int = 0, logarithm: bool = False
) -> Posteriors:
    n = x.shape[0]
    posterior, scores = np.empty((groups, n)), np.empty((dimen, n))
    best = np.empty(n, dtype=np.min_scalar_type(-groups))

    def work(span: slice) -> None:
        logs, projected = scorer(read(x, span))
        best[span] = normalise(logs, posterior[:, span], logarithm)
        if projected is not None:
            scores[:, span] = projected

    each_block(work, x, groups)
    return Posteriors(posterior.T, scores.T, best)
