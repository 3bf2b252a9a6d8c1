"""lda and qda by each estimation method: moment, mle, t and mve."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read, serial_blas
from rdiscrim.core.linear import (
    Linear,
    centred_means,
    collinearity,
    discriminants,
    principal_whitener,
    within_spread,
)
from rdiscrim.core.moments import Moments, one_group, triangle
from rdiscrim.core.names import Names
from rdiscrim.core.quadratic import Quadratic, check_group_sizes, group_whiteners, quadratic_rule
from rdiscrim.core.robust import minimum_volume, t_residuals
from rdiscrim.errors import RDiscrimError

METHODS = ("moment", "mle", "mve", "t")
ROBUST = ("mve", "t")


@dataclass(frozen=True)
class Settings:
    method: str = "moment"
    tol: float = 1e-4
    nu: float = 5

    def pooled_df(self, counts: Array) -> int:
        return int(self.group_df(counts).sum())

    def group_df(self, counts: Array) -> Array:
        return np.asarray(counts - (self.method != "mle"))


def fit_linear(
    moments: Moments,
    prior: Array,
    settings: Settings,
    names: Names,
    rows: tuple[Rows, Array] | None = None,
) -> tuple[Linear, str | None]:
    """The rule for non-empty groups, and any warning for the user.

    The robust methods also need the `rows` and their codes.
    """
    groups, tol = len(prior), settings.tol
    if groups < 2:
        raise RDiscrimError(
            f"lda needs at least two groups, but every row is in group '{names.of_group(0)}'. "
            "Check the grouping and the subset."
        )
    with serial_blas:
        spread = within_spread(moments, tol, names)
        _, gaps = centred_means(moments.means, prior)
        if settings.method in ROBUST:
            assert rows is not None
            moves, root = _robust_within(read(rows[0]), rows[1], moments, settings, names)
            gaps += centred_means(moves, prior)[1]  # before a large offset rounds the moves
            moments = replace(moments, means=moments.means + moves)
        else:
            root = moments.within_root() / np.sqrt(settings.pooled_df(moments.counts))
        whitener, axes = principal_whitener(root, spread, tol)
        warning = None
        if axes.shape[1] < len(axes):
            warning = collinearity(axes, gaps / spread, tol, names)
        between_df = groups if settings.method == "mle" else groups - 1
        rule = discriminants(moments, gaps, whitener, spread, prior, between_df, tol)
    return rule, warning


def _robust_within(
    x: Array, codes: Array, moments: Moments, settings: Settings, names: Names
) -> tuple[Array, Array]:
    """How far the group means move, and a root of the robust within covariance."""
    if settings.method == "t":
        phrase = "variables are collinear, so method 't' cannot converge"
        moves, root = t_residuals(x, codes, moments.means, settings.nu, phrase, names)
        return moves, np.sqrt(settings.nu / (settings.nu - 2)) * triangle(root)
    residuals = x - moments.means[codes]
    kept = one_group(residuals[minimum_volume(residuals, names).kept])
    inflation = moments.n / settings.pooled_df(moments.counts)
    return np.zeros_like(moments.means), kept.roots[0] * np.sqrt(inflation / (kept.n - 1))


def fit_quadratic(
    moments: Moments,
    prior: Array,
    settings: Settings,
    names: Names,
    rows: tuple[Rows, Array] | None = None,
) -> Quadratic:
    """Fit qda. The robust methods also need the `rows` and their codes."""
    check_group_sizes(moments, names)
    with serial_blas:
        if settings.method not in ROBUST:
            return quadratic_rule(moments, settings.group_df(moments.counts), prior, names)
        assert rows is not None
        group_whiteners(moments, moments.counts, names)  # refuses a singular group by name
        samples = [read(rows[0], np.flatnonzero(rows[1] == k)) for k in range(len(prior))]
        if settings.method == "t":
            return _quadratic_t(samples, moments, prior, settings.nu, names)
        return _quadratic_mve(samples, moments, prior, names)


def _quadratic_t(
    samples: list[Array], moments: Moments, prior: Array, nu: float, names: Names
) -> Quadratic:
    means, roots = moments.means.copy(), []
    for k, x in enumerate(samples):
        phrase = f"rank deficiency in group {names.of_group(k)}"
        alone = np.zeros(len(x), dtype=np.intp)
        moves, root = t_residuals(x, alone, moments.means[[k]], nu, phrase, names)
        means[k] += moves[0]
        roots.append(root * np.sqrt(len(x)))
    heads = [root[: root.shape[1]] + mean for root, mean in zip(roots, means, strict=True)]
    weighted = replace(moments, means=means, roots=[triangle(root) for root in roots], heads=heads)
    return quadratic_rule(weighted, moments.counts, prior, names)


def _quadratic_mve(samples: list[Array], moments: Moments, prior: Array, names: Names) -> Quadratic:
    kept = [
        one_group(x[minimum_volume(x, names, f" in group {names.of_group(k)}").kept])
        for k, x in enumerate(samples)
    ]
    means = np.concatenate([part.means for part in kept])
    df = np.array([part.n - 1 for part in kept])
    robust = replace(moments, means=means, roots=[part.roots[0] for part in kept])
    _, ldet = group_whiteners(robust, df, names)
    scaling = np.array(
        [_principal_axes(r / np.sqrt(v)) for r, v in zip(robust.roots, df, strict=True)]
    )
    return Quadratic(prior, moments.counts, means, scaling, ldet)


def _principal_axes(root: Array) -> Array:
    """V·diag(λ^−½) for the covariance rootᵀroot, with the signs of R's SVD of that covariance.

    The values come from the root's own SVD, whose left vectors undo it exactly in any units.
    """
    left, _, axes = np.linalg.svd(root)
    unit = root / np.abs(root).max()
    agreement = (np.linalg.svd(unit.T @ unit)[2] * axes).sum(axis=1)
    return np.asarray(np.linalg.solve(root, left) * np.where(agreement < 0, -1, 1))
