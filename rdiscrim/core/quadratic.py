"""Quadratic rules from the groups' moments."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array, map_blocks
from rdiscrim.core.moments import Moments
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import QR_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError


@dataclass(frozen=True, eq=False)
class Quadratic:
    """A fitted quadratic rule: `scaling[k]` whitens group k, and `ldet[k]` is ln det Sₖ."""

    prior: Array
    counts: Array
    means: Array
    scaling: Array
    ldet: Array


def check_group_sizes(moments: Moments, names: Names) -> None:
    p = moments.means.shape[1]
    for k in np.flatnonzero(moments.counts <= p).tolist():
        raise RDiscrimError(
            f"some group is too small for 'qda': group '{names.of_group(k)}' has "
            f"{moments.counts[k]} rows and needs {p + 1}, one more than there are columns. "
            "Drop that level, use fewer columns, or use lda."
        )


def group_whiteners(moments: Moments, divisors: Array, names: Names) -> tuple[Array, Array]:
    """Every group's triangular whitener and log-determinant."""

    def solve(span: slice) -> tuple[Array, float]:
        k = span.start
        phrase = f"rank deficiency in group {names.of_group(k)}"
        size = np.abs(moments.means[k])
        return triangular_whitener(moments.roots[k], divisors[k], size, QR_TOLERANCE, phrase, names)

    wide = moments.means.shape[1] > 100  # for fewer columns, starting threads takes longer
    solved = map_blocks(solve, len(divisors), 1, 4 if wide else 1)
    return np.array([whitener for whitener, _ in solved]), np.array([ldet for _, ldet in solved])


def householder_signs(heads: Array) -> Array:
    """The diagonal signs that Householder QR gives each group, as R's does.

    `heads[k]` holds the first p rows of group k's orthonormal factor; no other row matters.
    """
    heads = heads.copy()
    signs = np.empty(heads.shape[:2])
    for j in range(
        heads.shape[1]
    ):  # Doolittle's LU of heads − diag(signs), choosing each sign in turn
        heads[:, j, j:] -= (heads[:, None, j, :j] @ heads[:, :j, j:])[:, 0]
        heads[:, j + 1 :, j] -= (heads[:, j + 1 :, :j] @ heads[:, :j, j, None])[:, :, 0]
        signs[:, j] = np.where(heads[:, j, j] >= 0, -1.0, 1.0)
        heads[:, j + 1 :, j] /= (heads[:, j, j] - signs[:, j])[:, None]
    return signs


def quadratic_rule(moments: Moments, divisors: Array, prior: Array, names: Names) -> Quadratic:
    """The rule whose group covariances are the scatters over `divisors`."""
    whiteners, ldet = group_whiteners(moments, divisors, names)
    centred = np.array(moments.heads) - moments.means[:, None, :]
    signs = householder_signs(centred @ whiteners / np.sqrt(divisors)[:, None, None])
    return Quadratic(
        prior, moments.counts, moments.means, whiteners * signs[:, None, :] + 0.0, ldet
    )
