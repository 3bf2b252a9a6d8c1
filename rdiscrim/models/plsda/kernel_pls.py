"""Partial least squares of the groups' indicators Y on the centred predictors X.

Each component's weights w are the leading left singular vector of XᵀY. Its scores t are Xw, less
their part along the earlier scores. The loadings are p = Xᵀt/tᵀt and q = Yᵀt/tᵀt, and XᵀY then
loses tᵀt·pqᵀ. All of this needs only XᵀY and a root of XᵀX.

Dayal and MacGregor (1997), Improved PLS algorithms.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rdiscrim.core.axis_signs import with_largest_positive
from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import Moments, centred_means
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError


class Components(NamedTuple):
    """A column for each component. The centred rows times `projection` are the scores.

    `explained` are the components' sums of squares in X, of a `total`.
    """

    projection: Array
    weights: Array
    loadings: Array
    y_loadings: Array
    explained: Array
    total: float


def pls_components(moments: Moments, count: int) -> Components:
    _, gaps = centred_means(moments.means, moments.counts / moments.n)
    root, covariances = moments.total_root(), gaps.T * moments.counts
    if not np.abs(root).max() < 1e150:
        raise RDiscrimError("the values are too large to multiply. Rescale them.")
    p, groups = covariances.shape
    projection, weights, loadings = np.zeros((3, p, count))
    y_loadings, squares = np.zeros((groups, count)), np.zeros(count)
    rounding = 16 * EPS * np.abs(covariances).max(axis=1, keepdims=True)
    for a in range(count):
        if (np.abs(covariances) <= rounding).all():
            raise RDiscrimError(
                f"the predictors have only {a} components that bear on the groups. Lower ncomp."
            )
        leading = np.linalg.svd(covariances, full_matrices=False)[0][:, :1]
        weights[:, [a]] = with_largest_positive(leading)
        projection[:, a] = weights[:, a] - projection @ (weights[:, a] @ loadings)
        scores = root @ projection[:, a]
        squares[a] = scores @ scores
        if np.sqrt(squares[a]) <= 1e-10 * np.linalg.norm(np.abs(root) @ np.abs(projection[:, a])):
            raise RDiscrimError(f"the predictors span only {a} dimensions. Lower ncomp.")
        loadings[:, a] = scores @ root / squares[a]
        y_loadings[:, a] = projection[:, a] @ covariances / squares[a]
        covariances = covariances - squares[a] * np.outer(loadings[:, a], y_loadings[:, a])
    explained = squares * (loadings**2).sum(axis=0)
    return Components(projection, weights, loadings, y_loadings, explained, (root**2).sum())
