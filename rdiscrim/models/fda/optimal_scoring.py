"""Discriminant variates by optimal scoring.

The classes get scores Θ that are orthonormal under their shares, and the scores are regressed on
the predictors. The eigenvalues λ of the fitted sums of squares, over n, are the squared canonical
correlations. Each variate is scaled to a within-class variance of 1, with n as the divisor.
A λ counts as at most 1 − eps, so a variate that is constant within the classes has a finite scale.

Hastie, Tibshirani and Buja (1994), Flexible discriminant analysis by optimal scoring.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.distance import MOST_CANCELLATION
from rdiscrim.core.euclidean import all_summed_squares
from rdiscrim.core.least_squares import independent_columns
from rdiscrim.core.moments import Moments, centred_means, column_norms, triangle
from rdiscrim.core.whitening import EPS, QR_TOLERANCE
from rdiscrim.errors import RDiscrimError

_LEAST_UNEXPLAINED = 1e-12  # of a variate's variance; less than this is mostly rounding


class Variates(NamedTuple):
    """Rows less `centre`, times `scaling`, are the variates; `centroids` are the classes' means.

    `values` are all the λ, and `percent` the cumulative shares of λ/(1 − λ). A column that is not
    `kept` is explained by those before it, and has no weight.
    """

    centre: Array
    scaling: Array
    centroids: Array
    values: Array
    percent: Array
    kept: Array


def _class_scores(shares: Array) -> Array:
    """√shares × Θ: Helmert's contrasts, made orthonormal by a QR that gives R's signs."""
    k = len(shares)
    helmert = np.diag(np.arange(k)) - np.triu(np.ones((k, k)), 1)
    helmert[:, 0] = 1
    return np.asarray(np.linalg.qr(np.sqrt(shares)[:, None] * helmert)[0][:, 1:])


class Regression:
    """Least squares on some rows, ready for any division of them into classes.

    `gaps` are from the centre to the means of the rows' own groups.
    """

    def __init__(self, moments: Moments) -> None:
        self.n, self.centre, root = moments.n, moments.grand_mean, moments.total_root()
        varies = column_norms(root) > EPS * np.sqrt(self.n) * np.abs(self.centre)
        kept = independent_columns(triangle(root * varies), QR_TOLERANCE)
        self.kept, upper = np.isin(np.arange(len(varies)), kept), triangle(root[:, kept])
        if not self.kept.any():
            raise RDiscrimError("every predictor is constant, so nothing separates the groups.")
        lengths = column_norms(upper)
        self.whitener = np.zeros((len(self.centre), len(upper)))
        self.whitener[self.kept] = np.linalg.inv(upper / lengths) / lengths[:, None]
        self.gaps = centred_means(moments.means, moments.counts / self.n)[1]
        if 1 - np.linalg.norm(self._fitted(moments.counts, self.gaps), 2) ** 2 < _LEAST_UNEXPLAINED:
            raise RDiscrimError(
                "the predictors separate the groups exactly, which leaves no spread within them. "
                "Check for a column derived from the class, or for more terms than rows."
            )

    def _fitted(self, counts: Array, gaps: Array) -> Array:
        """The classes' scores by the whitened columns. Its singular values are the √λ."""
        weighted = np.sqrt(counts)[:, None] * gaps
        return np.asarray(_class_scores(counts / self.n).T @ weighted @ self.whitener)

    def variates(self, counts: Array, gaps: Array, most: int | None, eps: float) -> Variates:
        """For classes of these sizes, whose means lie at `gaps` from the centre."""
        fitted = self._fitted(counts, gaps)
        scores, correlations, directions = np.linalg.svd(fitted, full_matrices=False)
        values = np.minimum(correlations**2, 1 - max(eps, EPS))
        d = min(int(np.count_nonzero(values > eps)), most or len(values))
        if d == 0:
            raise RDiscrimError(
                "group means are numerically identical, or eps is too large, so no variate is left."
            )
        # R's signs come from giving LAPACK the sums of squares, which lose the small values.
        in_r = np.linalg.svd(fitted @ fitted.T)[2][:d]
        signs = np.where((in_r * scores.T[:d]).sum(axis=1) < 0, -1, 1)
        scaling = self.whitener @ directions[:d].T * (signs * np.sqrt(self.n / (1 - values[:d])))
        excess = correlations[:d] / np.sqrt(values[:d])  # 1, unless λ was lowered
        centroids = gaps @ scaling / excess
        ratios = np.cumsum(values / (1 - values))
        percent = 100 * ratios[:d] / ratios[-1]
        values = np.pad(values, (0, len(counts) - 1 - len(values)))
        return Variates(self.centre, scaling * excess, centroids, values, percent, self.kept)


def centroid_logs(variates: Array, centroids: Array) -> Array:
    """−½ the squared distance from each centroid (down) to each row, up to a constant a row."""
    if np.abs(centroids).max() > MOST_CANCELLATION:
        return all_summed_squares(centroids, variates) / -2
    return np.asarray(centroids @ variates.T - (centroids**2).sum(axis=1, keepdims=True) / 2)
