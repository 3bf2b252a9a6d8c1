"""Fits to many large subsets of the same rows at once, by two matrix products.

With u = [1, z] for a row z, a subset's moment matrix M = Σ uuᵀ is its mask times a table of each
row's products. For h rows, the scatter S has det S = det M / h, and the squared distance under S
is uᵀM⁻¹u − 1/h, which is M⁻¹ times the same table.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.distance import squared_lengths
from rdiscrim.core.moments import cholesky_roots

_MOST_PRODUCTS = 2**23  # 64 MB
# Distances lose about eps times Σ Mⱼⱼ(M⁻¹)ⱼⱼ, and must stay well within the width of a tie.
_MOST_INFLATION = 2000


@dataclass(frozen=True, eq=False)
class SubsetMoments:
    """The table, for z in the coordinates in which the central rows are white.

    `log_scale` brings a log-determinant back to the rows' own coordinates.
    """

    products: Array
    pairs: tuple[Array, ...]
    log_scale: float

    @classmethod
    def of(cls, x: Array, h: int) -> SubsetMoments | None:
        """None if the table would be too large, or the central rows are ill conditioned."""
        n, p = x.shape
        pairs = np.triu_indices(p + 1)
        if n * len(pairs[0]) > _MOST_PRODUCTS:
            return None
        with np.errstate(all="ignore"):
            gaps = x - np.median(x, axis=0)
            central = gaps[squared_lengths(gaps.T).argsort(kind="stable")[:h]]
            centre = central.mean(axis=0)
            roots = cholesky_roots(((central - centre).T @ (central - centre))[None] / h)
            if roots is None:
                return None
            u = np.vstack([np.ones(n), np.linalg.solve(roots[0].T, (gaps - centre).T)])
            products = u[pairs[0]] * u[pairs[1]]
        log_scale = 2 * float(np.log(roots[0].diagonal()).sum())
        return cls(products, pairs, log_scale) if np.isfinite(products.sum()) else None

    def fit(self, masks: Array, h: int) -> tuple[Array, Array, Array]:
        """Each subset's ln det S, every row's distance, and whether those can be trusted."""
        rows, columns = self.pairs
        size = rows[-1] + 1
        moments = np.empty((len(masks), size, size))
        moments[:, rows, columns] = moments[:, columns, rows] = (
            masks.astype(float) @ self.products.T
        )
        signs, log_determinants = np.linalg.slogdet(moments)
        moments[signs <= 0] = np.eye(size)
        inverses = np.linalg.inv(moments)
        with np.errstate(all="ignore"):
            inflation = np.abs(np.einsum("bjj,bjj->bj", moments, inverses)).sum(axis=1)
            weights = inverses[:, rows, columns] * np.where(rows == columns, 1, 2)
            weights[:, 0] -= 1 / h
            distances = weights @ self.products
        trusted = (signs > 0) & (inflation < _MOST_INFLATION)
        return log_determinants - np.log(h) + self.log_scale, distances, trusted
