"""Linear discriminants from the groups' moments."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import Moments, column_norms
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError


@dataclass(frozen=True, eq=False)
class Linear:
    """A fitted linear rule: `scaling` is p×d and `svd` has length d.

    `whitener` is p×r and whitens the within covariance; `spread` standardised the columns for it.
    """

    prior: Array
    counts: Array
    means: Array
    scaling: Array
    svd: Array
    whitener: Array
    spread: Array

    def within_root(self) -> Array:
        """r×p, with the within covariance that the fit used as its cross-product."""
        axes = self.whitener * self.spread[:, None]
        return np.asarray((axes / (axes**2).sum(axis=0)).T * self.spread)


def centred_means(means: Array, prior: Array) -> tuple[Array, Array]:
    """The prior-weighted centre, and each group's mean less that centre."""
    gaps = means - means[0]
    offset = prior @ gaps
    return means[0] + offset, gaps - offset


def within_spread(moments: Moments, tol: float, names: Names) -> Array:
    """Each column's standard deviation about the group means, with divisor n − 1."""
    spread = column_norms(moments.within_root()) / np.sqrt(moments.n - 1)
    rounding = EPS * np.abs(moments.means).max(axis=0)
    constant = (spread == 0) | ((spread <= rounding) & (spread < tol))
    if constant.any():
        which = names.of_columns(np.flatnonzero(constant))
        subject = f"variables {which} appear" if constant.sum() > 1 else f"variable {which} appears"
        raise RDiscrimError(
            f"{subject} to be constant within groups. Leave such columns out; for a factor, "
            "drop the levels that no training row has."
        )
    return np.asarray(spread)


def _principal_axes(root: Array) -> tuple[Array, Array]:
    """Singular values and right vectors; from the cross-product when that is large and safe."""
    if len(root) > root.shape[1] > 50:
        values, vectors = np.linalg.eigh(root.T @ root)
        if values[0] > 1e-3 * values[-1]:
            return np.sqrt(values[::-1]), vectors.T[::-1]
    return np.linalg.svd(root, full_matrices=False)[1:]


def principal_whitener(root: Array, spread: Array, tol: float) -> tuple[Array, Array]:
    """A with AᵀWA = I for W = rootᵀroot, along the principal axes of the standardised W.

    Axes no longer than `tol` are dropped. Returns A and the kept axes, one per column.
    """
    lengths, axes = _principal_axes(root / spread)
    rank = np.count_nonzero(lengths > max(tol, len(lengths) * EPS * lengths[0]))
    if rank == 0:
        raise RDiscrimError(
            f"rank = 0: variables are numerically constant at tol={tol}. Lower tol."
        )
    kept = axes[:rank].T
    return kept / lengths[:rank] / spread[:, None], kept


def lost_separation(axes: Array, gaps: Array, tol: float) -> Array:
    """The columns in which the standardised group means `gaps` differ outside the kept `axes`."""
    lost = np.abs(gaps - gaps @ axes @ axes.T).max(axis=0)
    return np.flatnonzero(lost > max(10 * tol, 1e-8 * np.abs(gaps).max()))


def collinearity(axes: Array, gaps: Array, tol: float, names: Names) -> str:
    """What was lost with the dropped axes; `gaps` are the standardised, centred group means."""
    involved = np.flatnonzero(1 - (axes**2).sum(axis=1) > 1e-6)
    message = f"variables are collinear: {names.of_columns(involved)}."
    if len(separating := lost_separation(axes, gaps, tol)):
        message += (
            f" A combination of {names.of_columns(separating)} is constant within groups yet "
            "separates them, and lda cannot use it. Check for a column derived from the class, "
            "or for more columns than rows."
        )
    return message


def discriminants(
    moments: Moments,
    gaps: Array,
    whitener: Array,
    spread: Array,
    prior: Array,
    between_df: int,
    tol: float,
) -> Linear:
    """The directions of greatest between-group spread, for the centred group means `gaps`.

    R's signs come from giving LAPACK's gesdd the between matrix with one row per group. With three
    or more groups they also depend on that matrix's rounding residue, so they are taken from means
    centred in the plain way, and the values from `gaps`, which are more exact.
    """
    rounding = 2 * EPS * (np.abs(moments.means).max(axis=0) + spread)
    if (np.abs(gaps[prior > 0]) <= rounding).all():
        raise RDiscrimError(
            "group means are numerically identical, so nothing separates the groups. Add a "
            "column that differs between them, and give at least two a positive prior."
        )
    weights = np.sqrt(moments.n * prior / between_df)[:, None]
    _, svd, directions = np.linalg.svd(weights * (gaps @ whitener), full_matrices=False)
    if len(prior) > 2:
        plain = weights * (moments.means - prior @ moments.means) @ whitener
        agreement = (np.linalg.svd(plain, full_matrices=False)[2] * directions).sum(axis=1)
        directions[agreement < 0] *= -1
    d = min(np.count_nonzero(svd > tol * svd[0]), np.count_nonzero(prior) - 1)
    if d == 0:
        raise RDiscrimError(
            f"group means are numerically identical in every direction that is kept at tol={tol}."
        )
    scaling = whitener @ directions[:d].T
    if whitener.shape[1] == 1:
        scaling *= _lone_axis_sign(moments) * np.sign(scaling[0, 0])
    return Linear(
        prior,
        moments.counts,
        moments.means,
        np.ascontiguousarray(scaling),
        svd[:d],
        whitener,
        spread,
    )


def _lone_axis_sign(moments: Moments) -> float:
    """R's sign for the first coefficient when the data span one direction."""
    k = moments.first
    one_column = moments.means.shape[1] == 1
    return 1.0 if one_column or moments.heads[k][0, 0] < moments.means[k, 0] else -1.0
