"""Each group's own covariance, as MASS's qda estimates it.

Sₖ is group k's scatter over nₖ − 1, or over nₖ for method "mle"; or else its t scatter or robust
covariance. `scaling[k]` is the inverse of the triangle R with RᵀR = Sₖ, and `ldet[k]` is ln det Sₖ.

Venables and Ripley (2002), Modern Applied Statistics with S.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array, map_blocks, read
from rdiscrim.core.moments import Moments, one_group, side_by_side, triangle
from rdiscrim.core.names import Names
from rdiscrim.core.t_scatter import t_residuals
from rdiscrim.core.whitening import QR_TOLERANCE, triangular_whitener
from rdiscrim.errors import StopError
from rdiscrim.models.family import Sample
from rdiscrim.models.mass_methods import group_df
from rdiscrim.stats.minimum_volume import minimum_volume

_THREADED_COLUMNS = 100  # for fewer columns, starting threads takes longer than the work
_MOST_THREADS = 4  # each holds several p×p arrays


class GroupCovariances(NamedTuple):
    means: Array
    scaling: Array
    ldet: Array
    tied: bool = False


def group_covariances(sample: Sample, method: str, nu: float) -> GroupCovariances:
    moments, names = sample.moments, sample.names
    _refuse_small_groups(moments, names)
    if method in ("moment", "mle"):
        return _triangular(moments, group_df(moments.counts, method), names)
    assert sample.rows is not None
    _group_whiteners(moments, moments.counts, names)  # refuses a singular group by name
    x, codes = sample.rows
    groups = [read(x, np.flatnonzero(codes == k)) for k in range(len(moments.counts))]
    return _by_t(groups, moments, nu, names) if method == "t" else _by_mve(groups, moments, names)


def _refuse_small_groups(moments: Moments, names: Names) -> None:
    p = moments.means.shape[1]
    if (small := moments.counts <= p).any():
        k = int(small.argmax())
        raise StopError(
            f"some group is too small for 'qda': group '{names.of_group(k)}' has "
            f"{moments.counts[k]} rows and needs {p + 1}, one more than there are columns. "
            "Drop that level, use fewer columns, or use lda."
        )


def _group_whiteners(moments: Moments, divisors: Array, names: Names) -> tuple[Array, Array]:
    """Every group's triangular whitener and log-determinant."""

    def solve(span: slice) -> tuple[Array, float]:
        k = span.start
        phrase = f"rank deficiency in group {names.of_group(k)}"
        size = np.abs(moments.means[k])
        return triangular_whitener(moments.roots[k], divisors[k], size, QR_TOLERANCE, phrase, names)

    wide = moments.means.shape[1] > _THREADED_COLUMNS
    solved = map_blocks(solve, len(divisors), 1, _MOST_THREADS if wide else 1)
    return np.array([whitener for whitener, _ in solved]), np.array([ldet for _, ldet in solved])


def _householder_signs(first_rows: Array) -> Array:
    """The diagonal signs that Householder QR gives each group, as R's does.

    `first_rows[k]` holds the first p rows of group k's orthonormal factor; no other row matters.
    """
    first_rows = first_rows.copy()
    signs = np.empty(first_rows.shape[:2])
    # Doolittle's LU of first_rows − diag(signs), choosing each sign in turn.
    for j in range(first_rows.shape[1]):
        first_rows[:, j, j:] -= (first_rows[:, None, j, :j] @ first_rows[:, :j, j:])[:, 0]
        first_rows[:, j + 1 :, j] -= (first_rows[:, j + 1 :, :j] @ first_rows[:, :j, j, None])[
            :, :, 0
        ]
        signs[:, j] = np.where(first_rows[:, j, j] >= 0, -1.0, 1.0)
        first_rows[:, j + 1 :, j] /= (first_rows[:, j, j] - signs[:, j])[:, None]
    return signs


def _triangular(moments: Moments, divisors: Array, names: Names) -> GroupCovariances:
    """For covariances that are the scatters over `divisors`, with the signs of R's QR."""
    whiteners, ldet = _group_whiteners(moments, divisors, names)
    centred = np.array(moments.first_rows) - moments.means[:, None, :]
    signs = _householder_signs(centred @ whiteners / np.sqrt(divisors)[:, None, None])
    return GroupCovariances(moments.means, whiteners * signs[:, None, :] + 0.0, ldet)  # no −0


def _by_t(groups: list[Array], moments: Moments, nu: float, names: Names) -> GroupCovariances:
    means, roots = moments.means.copy(), []
    for k, x in enumerate(groups):
        phrase = f"rank deficiency in group {names.of_group(k)}"
        alone = np.zeros(len(x), dtype=np.intp)
        moves, root = t_residuals(x, alone, moments.means[[k]], nu, phrase, names)
        means[k] += moves[0]
        roots.append(root * np.sqrt(len(x)))
    first_rows = [root[: root.shape[1]] + mean for root, mean in zip(roots, means, strict=True)]
    weighted = replace(
        moments, means=means, roots=[triangle(root) for root in roots], first_rows=first_rows
    )
    return _triangular(weighted, moments.counts, names)


def _by_mve(groups: list[Array], moments: Moments, names: Names) -> GroupCovariances:
    found = [
        minimum_volume(x, names, f" in group {names.of_group(k)}") for k, x in enumerate(groups)
    ]
    kept = side_by_side([one_group(x[each.kept]) for x, each in zip(groups, found, strict=True)])
    df = kept.counts - 1
    _, ldet = _group_whiteners(kept, df, names)
    scaling = [_principal_axes(root / np.sqrt(v)) for root, v in zip(kept.roots, df, strict=True)]
    return GroupCovariances(kept.means, np.array(scaling), ldet, any(each.tied for each in found))


def _principal_axes(root: Array) -> Array:
    """V·diag(λ^−½) for the covariance rootᵀroot, with the signs of R's SVD of that covariance.

    The values come from the root's own SVD, whose left vectors undo it exactly in any units.
    """
    left, _, axes = np.linalg.svd(root)
    unit = root / np.abs(root).max()
    agreement = (np.linalg.svd(unit.T @ unit)[2] * axes).sum(axis=1)
    return np.asarray(np.linalg.solve(root, left) * np.where(agreement < 0, -1, 1))
