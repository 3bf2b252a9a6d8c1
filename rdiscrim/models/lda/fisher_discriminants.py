"""Fisher's linear discriminants, as MASS's lda estimates them.

Let W be the within-group covariance and A a whitener, so that AᵀWA = I. With prior π and centre
c = Σ πₖμₖ, the matrix B has the rows √(nπₖ/(K − 1)) (μₖ − c)ᵀA. Then `svd` holds B's singular
values, and `scaling` is A times its right singular vectors. Method "mle" divides by n and K in
place of n − K and K − 1.

Venables and Ripley (2002), Modern Applied Statistics with S.
"""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import Moments, centred_means, one_group, triangle
from rdiscrim.core.names import Names
from rdiscrim.core.principal_axes import lost_separation, principal_whitener, within_spread
from rdiscrim.core.t_scatter import t_residuals
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.family import Discriminants, Sample
from rdiscrim.models.mass_methods import group_df
from rdiscrim.stats.minimum_volume import minimum_volume

_IN_DROPPED_AXES = 1e-6  # a column with less of its variance than this in them is not named


def fisher_discriminants(
    sample: Sample, method: str, tol: float, nu: float, spread: Array | None = None
) -> tuple[Array, Discriminants, bool]:
    """The group means, the discriminants, and whether method "mve" met a tie.

    `spread` standardises the columns; by default it is their within-group standard deviation.
    """
    moments, prior, names = sample.moments, sample.prior, sample.names
    if len(prior) < 2:
        raise RDiscrimError(
            f"lda needs at least two groups, but every row is in group '{names.of_group(0)}'. "
            "Check the grouping and the subset."
        )
    root, tied = moments.within_root(), False
    if spread is None:
        spread = within_spread(moments, tol, names)
    _, gaps = centred_means(moments.means, prior)
    if method == "t":
        moves, root = _t_within(sample, nu)
        gaps += centred_means(moves, prior)[1]  # before a large offset rounds the moves
        moments = replace(moments, means=moments.means + moves)
    elif method == "mve":
        root, tied = _mve_within(sample)
    else:
        root = root / math.sqrt(group_df(moments.counts, method).sum())
    whitener, axes = principal_whitener(root, spread, tol)
    _refuse_equal_means(moments.means, gaps[prior > 0], spread)
    svd, directions = _between_axes(moments, prior, gaps, whitener, between_df(len(prior), method))
    d = min(np.count_nonzero(svd > tol * svd[0]), np.count_nonzero(prior) - 1)
    if d == 0:
        raise RDiscrimError(
            f"group means are numerically identical in every direction that is kept at tol={tol}."
        )
    scaling = whitener @ directions[:d].T
    if whitener.shape[1] == 1:
        scaling *= _lone_axis_sign(moments) * np.sign(scaling[0, 0])
    if axes.shape[1] < len(axes):
        sample.warn(_collinearity(axes, gaps / spread, tol, names))
    return moments.means, Discriminants(scaling, svd[:d], whitener, spread), tied


def between_df(groups: int, method: str) -> int:
    return groups if method == "mle" else groups - 1


def _t_within(sample: Sample, nu: float) -> tuple[Array, Array]:
    """How far the group means move, and a root of W, which is ν/(ν − 2) times the t scatter."""
    assert sample.rows is not None
    x, codes = sample.rows
    phrase = "variables are collinear, so method 't' cannot converge"
    moves, root = t_residuals(read(x), codes, sample.moments.means, nu, phrase, sample.names)
    return moves, np.sqrt(nu / (nu - 2)) * triangle(root)


def _mve_within(sample: Sample) -> tuple[Array, bool]:
    """A root of W, which is n/(n − K) times the robust covariance of the residuals."""
    assert sample.rows is not None
    (x, codes), moments = sample.rows, sample.moments
    residuals = read(x) - moments.means[codes]
    ellipsoid = minimum_volume(residuals, sample.names)
    kept = one_group(residuals[ellipsoid.kept])
    inflation = moments.n / (moments.n - len(moments.counts))
    return kept.roots[0] * np.sqrt(inflation / (kept.n - 1)), ellipsoid.tied


def _refuse_equal_means(means: Array, gaps: Array, spread: Array) -> None:
    rounding = 2 * EPS * (np.abs(means).max(axis=0) + spread)
    if (np.abs(gaps) <= rounding).all():
        raise RDiscrimError(
            "group means are numerically identical, so nothing separates the groups. Add a "
            "column that differs between them, and give at least two a positive prior."
        )


def _between_axes(
    moments: Moments, prior: Array, gaps: Array, whitener: Array, df: int
) -> tuple[Array, Array]:
    """B's singular values and right vectors, for the centred group means `gaps`.

    R's signs come from giving LAPACK's gesdd this very matrix, with one row per group. With three
    or more groups they also depend on its rounding residue, so they are taken from means centred in
    the plain way, and the values from `gaps`, which are more exact.
    """
    weights = np.sqrt(moments.n * prior / df)[:, None]
    both = np.array([gaps, moments.means - prior @ moments.means])
    _, svd, (exact, plain) = np.linalg.svd(weights * (both @ whitener), full_matrices=False)
    if len(prior) > 2:
        exact[(exact * plain).sum(axis=1) < 0] *= -1
    return svd[0], exact


def _lone_axis_sign(moments: Moments) -> float:
    """R's sign for the first coefficient when the data span one direction."""
    k = moments.first
    one_column = moments.means.shape[1] == 1
    return 1.0 if one_column or moments.first_rows[k][0, 0] < moments.means[k, 0] else -1.0


def _collinearity(axes: Array, gaps: Array, tol: float, names: Names) -> str:
    """What was lost with the dropped axes; `gaps` are the standardised, centred group means."""
    involved = np.flatnonzero(1 - (axes**2).sum(axis=1) > _IN_DROPPED_AXES)
    message = f"variables are collinear: {names.of_columns(involved)}."
    if len(separating := lost_separation(axes, gaps, tol)):
        message += (
            f" A combination of {names.of_columns(separating)} is constant within groups yet "
            "separates them, and lda cannot use it. Check for a column derived from the class, "
            "or for more columns than rows."
        )
    return message
