"""The principal axes of the within-group covariance, which may be singular."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import Moments, column_norms
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS, ConstantColumnError
from rdiscrim.errors import RDiscrimError

# The eigenvectors of a cross-product are quicker than an SVD from about this many columns, and as
# good while the eigenvalues span less than this ratio.
_MANY_COLUMNS, _SAFE_RATIO = 50, 1e-3


def within_spread(moments: Moments, tol: float, names: Names) -> Array:
    """Each column's standard deviation about the group means, with divisor n − 1."""
    if not moments.means.size:
        raise RDiscrimError("this needs a predictor, and the model has none.")
    spread = column_norms(moments.within_root()) / np.sqrt(moments.n - 1)
    rounding = EPS * np.abs(moments.means).max(axis=0)
    constant = (spread == 0) | ((spread <= rounding) & (spread < tol))
    if constant.any():
        which = names.of_columns(np.flatnonzero(constant))
        subject = f"variables {which} appear" if constant.sum() > 1 else f"variable {which} appears"
        raise ConstantColumnError(
            f"{subject} to be constant within groups. Leave such columns out; for a factor, "
            "drop the levels that no training row has."
        )
    return np.asarray(spread)


def _principal_axes(root: Array) -> tuple[Array, Array]:
    """Singular values and right vectors; from the cross-product when that is large and safe."""
    if len(root) > root.shape[1] > _MANY_COLUMNS:
        values, vectors = np.linalg.eigh(root.T @ root)
        if values[0] > _SAFE_RATIO * values[-1]:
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
    # A dropped axis may itself be `tol` long, and projecting costs half of the digits at worst.
    return np.flatnonzero(lost > max(10 * tol, np.sqrt(EPS) * np.abs(gaps).max()))
