"""Each group's covariance, shrunk as klaR's rda shrinks it.

With Sₖ the group's covariance and W the pooled one, Aₖ = (1 − λ)Sₖ + λW, and the covariance is
Cₖ = (1 − γ)Aₖ + γ·tr(Aₖ)/p·I. Friedman's own blend weights Sₖ and W by their counts; this does not.

With more columns than rows, every Aₖ lies in the span of the residuals. Outside it, Cₖ is a
multiple of the identity, so no p×p matrix is formed.

Friedman (1989), Regularized Discriminant Analysis.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.distance import group_distances, squared_lengths
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import QR_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.family import Sample


class Shrunk(NamedTuple):
    """`basis` has the span's orthonormal axes as rows, or no rows if it is the whole space.

    In those coordinates, `scatters` are the groups' own and `whiteners` those of the Cₖ. `ridges`
    are the variances outside the span, and `ldet` is ln det Cₖ.
    """

    basis: Array
    scatters: Array
    whiteners: Array
    ridges: Array
    ldet: Array


def _refuse_too_few_rows(sample: Sample, gamma: float, lambda_: float) -> None:
    counts, p = sample.moments.counts, sample.moments.means.shape[1]
    smallest, df = int(counts.argmin()), counts.sum() - len(counts)
    if len(counts) < 2:
        raise RDiscrimError(
            f"rda needs at least two groups, but every row is in '{sample.names.of_group(0)}'."
        )
    if df == 0 or (counts[smallest] == 1 and lambda_ < 1):
        raise RDiscrimError(
            f"group '{sample.names.of_group(smallest)}' has one row, and so no covariance. Add "
            "rows, drop that level, or use lambda_=1."
        )
    if gamma == 0 and (df if lambda_ else counts[smallest] - 1) < p:
        raise RDiscrimError(
            f"with gamma=0 and lambda_={lambda_:g}, there are too few rows for {p} columns. Use a "
            "gamma above 0."
        )


def shrunk_covariances(sample: Sample, gamma: float, lambda_: float, columns: int = 0) -> Shrunk:
    """`columns` is the data's width, if the sample has only the coordinates of its span."""
    _refuse_too_few_rows(sample, gamma, lambda_)
    moments, names = sample.moments, sample.names
    roots, p = list(moments.roots), moments.means.shape[1]
    basis, sizes = np.empty((0, p)), np.abs(moments.means)
    if sum(map(len, roots)) < p:
        basis = np.linalg.qr(moments.within_root().T)[0].T.copy()  # in a loaded model's layout
        roots, sizes = [root @ basis.T for root in roots], np.zeros((len(roots), len(basis)))
        names = Names(None, names.groups)
    pooled = np.concatenate(roots) * np.sqrt(lambda_ / (moments.n - len(roots)))
    p, q = columns or p, pooled.shape[1]
    whiteners, ridges, ldet = [], [], []
    for k, root in enumerate(roots):
        blend = np.concatenate(
            [root * np.sqrt((1 - lambda_) / max(moments.counts[k] - 1, 1)), pooled]
        )
        ridge = gamma * (blend**2).sum() / p
        shrunk = np.concatenate([np.sqrt(1 - gamma) * blend, np.sqrt(ridge) * np.eye(q)])
        phrase = f"at gamma={gamma:g}, the covariance of group {names.of_group(k)} is singular"
        whitener, inside = triangular_whitener(shrunk, 1, sizes[k], QR_TOLERANCE, phrase, names)
        whiteners.append(whitener)
        ridges.append(ridge)
        ldet.append(inside + (p - q) * np.log(ridge) if q < p else inside)
    scatters = np.array([root.T @ root for root in roots])
    return Shrunk(basis, scatters, np.array(whiteners), np.array(ridges), np.array(ldet))


def shrunk_distances(
    means: Array, basis: Array, whiteners: Array, ridges: Array
) -> Callable[[Array], Array]:
    """A function from m rows to their K×m squared distances under the Cₖ."""
    if not len(basis):
        return group_distances(means, whiteners)

    def split(rows: Array) -> tuple[Array, Array]:
        centred = rows - means[0]
        inside = centred @ basis.T
        return inside, centred - inside @ basis

    centres, offsets = split(means)
    within_span = group_distances(centres, whiteners)

    def distances(block: Array) -> Array:
        inside, outside = split(block)
        beyond = np.array([squared_lengths((outside - offset).T) for offset in offsets])
        return np.asarray(within_span(inside) + beyond / ridges[:, None])

    return distances
