"""The moments of a weighted least-squares problem: built block by block, and mergeable.

For columns X, weights W and a response z they are [R | q], where R is upper triangular,
RᵀR = XᵀWX and Rᵀq = XᵀWz. Those of several parts merge as the `triangle` of them stacked.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from rdiscrim.core.blocks import Array, Rows, Scratch, copy_columns, fold_blocks
from rdiscrim.core.moments import cholesky_roots, column_norms, triangle

# From a span of rows and their fitted values to √W, √W z, and some figures to be added up.
Weigher: TypeAlias = Callable[[slice, Array], tuple[Array, Array, Array]]


class Weighted(NamedTuple):
    """[R | q], the sums of the weigher's figures, and whether it took QR to get them."""

    root: Array
    figures: Array
    by_qr: bool

    def merge(self, later: Weighted) -> Weighted:
        root = triangle(np.concatenate([self.root, later.root]))
        return Weighted(root, self.figures + later.figures, self.by_qr or later.by_qr)


@dataclass(frozen=True, eq=False)
class Regression:
    """X is the rows' columns, after a column of ones if there is an `intercept`.

    `means` are near the columns' means, and `coefficients` give the fitted values.
    """

    intercept: bool
    means: Array
    coefficients: Array

    def moments(self, x: Rows, weigh: Weigher, by_qr: bool) -> Weighted:
        """From cross-products, unless `by_qr` is set or they cannot be trusted. `x` has rows."""
        found = None if by_qr else self._by_cross_products(x, weigh)
        return found or self._by_qr(x, weigh)

    def _blocks(
        self, x: Rows, weigh: Weigher, centred: bool
    ) -> Callable[[slice], tuple[Array, Array]]:
        """From a span to its √W [X | z], transposed, and its figures."""
        first, scratch, coefficients = int(self.intercept), Scratch(), self.coefficients.copy()
        if centred:
            coefficients[0] += self.means @ coefficients[1:]

        def weighted(span: slice) -> tuple[Array, Array]:
            block = scratch("weighted", len(coefficients) + 1, span.stop - span.start)
            block[:first] = 1
            copy_columns(x, span, block[first:-1])
            if centred:
                block[1:-1] -= self.means[:, None]
            roots, block[-1], figures = weigh(span, np.dot(coefficients, block[:-1]))
            block[:-1] *= roots
            return block, figures

        return weighted

    def _by_cross_products(self, x: Rows, weigh: Weigher) -> Weighted | None:
        weighted = self._blocks(x, weigh, centred=self.intercept)

        def work(span: slice) -> tuple[Array, Array]:
            block, figures = weighted(span)
            return np.dot(block, block.T), figures

        products, figures = fold_blocks(work, lambda a, b: (a[0] + b[0], a[1] + b[1]), x)
        if (roots := cholesky_roots(products[None, :-1, :-1])) is None:
            return None
        root = np.column_stack([roots[0], np.linalg.solve(roots[0].T, products[:-1, -1])])
        if self.intercept:
            root[0, 1:-1] += root[0, 0] * self.means
        return Weighted(root, figures, False)

    def _by_qr(self, x: Rows, weigh: Weigher) -> Weighted:
        """Uncentred, since centring ties a column to the intercept once its rows lose weight."""
        weighted = self._blocks(x, weigh, centred=False)

        def work(span: slice) -> Weighted:
            block, figures = weighted(span)
            return Weighted(triangle(block.T), figures, True)

        return fold_blocks(work, Weighted.merge, x)


def independent_columns(root: Array, tolerance: float) -> list[int]:
    """Those of which the columns before them leave more than this share of their length."""
    lengths, kept = column_norms(root), []
    if len(root) >= len(lengths) and (np.abs(root.diagonal()) > tolerance * lengths).all():
        return list(range(len(lengths)))
    residuals = root / np.where(lengths > 0, lengths, 1)
    for j in range(len(lengths)):
        if (left := np.linalg.norm(residuals[:, j])) > tolerance:
            unit = residuals[:, j] / left
            residuals = residuals - np.outer(unit, unit @ residuals)
            kept.append(j)
    return kept
