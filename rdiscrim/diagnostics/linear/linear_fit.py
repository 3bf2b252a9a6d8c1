"""A formula's least-squares fit, with the sums of squares of its columns in order."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import (
    Array,
    Rows,
    Scratch,
    centred,
    each_block,
    fold_blocks,
    read,
    serial_blas,
    total,
    with_column,
)
from rdiscrim.core.least_squares import independent_columns
from rdiscrim.core.moments import column_norms, one_group, triangle
from rdiscrim.core.whitening import EPS, QR_TOLERANCE
from rdiscrim.diagnostics.responses import LinearModel
from rdiscrim.errors import RDiscrimError


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """The fit of one response `y`. With an intercept, it is of the columns less their `centre`.

    Of the columns that are `kept`, `upper` is the triangular root, `slopes` the coefficients, and
    `effects` the lengths of the response along each after those before it.
    """

    model: LinearModel
    y: Array
    weights: Array
    centre: Array
    level: float
    kept: Array
    upper: Array
    effects: Array
    slopes: Array
    rss: float

    @property
    def intercept(self) -> bool:
        return self.model.design.terms.intercept

    @functools.cached_property
    def n(self) -> int:
        return int(np.count_nonzero(self.weights))

    @property
    def rank(self) -> int:
        return len(self.slopes) + self.intercept

    @property
    def df(self) -> int:
        return self.n - self.rank

    @property
    def variance(self) -> float:
        """The residual mean square."""
        if not self.df:
            raise RDiscrimError(
                f"{self.rank} coefficients fit {self.n} rows exactly, which leaves no residual "
                "degrees of freedom. Use fewer terms."
            )
        return self.rss / self.df

    def predicted(self, x: Rows) -> Array:
        values, scratch = np.empty(x.shape[0]), Scratch()

        def work(span: slice) -> None:
            block = centred(x, span, self.centre, scratch)
            used = block if self.kept.all() else block[:, self.kept]
            values[span] = self.level + np.dot(used, self.slopes)
            values[span][np.isnan(block[:, ~self.kept]).any(axis=1)] = np.nan

        each_block(work, x, 1)
        return values

    @serial_blas
    def error_root(self, rows: Array) -> Array:
        """Its cross-product with itself, times the variance, is the covariance of `predicted`."""
        along = (rows - self.centre)[:, self.kept] @ np.linalg.inv(self.upper)
        of_level = np.full((len(rows), int(self.intercept)), self.weights.sum() ** -0.5)
        return np.hstack([of_level, along])

    def coefficients(self) -> pd.Series[float]:
        values = np.full(len(self.kept), np.nan)
        values[self.kept] = self.slopes
        first = {"(Intercept)": self.level - self.centre[self.kept] @ self.slopes}
        names = [*first] * self.intercept + list(self.model.design.names)
        return pd.Series([*first.values()] * self.intercept + values.tolist(), names, float)

    def unscaled_covariance(self) -> pd.DataFrame:
        """(XᵀWX)⁻¹, for the coefficients that there are."""
        root = np.linalg.inv(self.upper)
        if self.intercept:
            at_zero = self.error_root(np.zeros((1, len(self.kept))))
            root = np.vstack([at_zero, np.insert(root, 0, 0, axis=1)])
        names = self.coefficients().dropna().index
        return pd.DataFrame(root @ root.T, names, names)

    def terms(self) -> pd.DataFrame:
        """Each term's df and sum of squares after the terms before it, and then the residuals'."""
        design = self.model.design
        labels = design.terms.labels()
        owners = np.repeat(np.arange(len(labels)), design.widths)[self.kept]
        df, squares = np.bincount(owners), np.bincount(owners, self.effects**2)
        return pd.DataFrame(
            {"Df": [*df[df > 0], self.df], "Sum Sq": [*squares[df > 0], self.rss]},
            [*(labels[term] for term in np.flatnonzero(df)), "Residuals"],
        )


def _centre_and_root(x: Rows, weights: Array, intercept: bool) -> tuple[Array, Array]:
    """The weighted means, or 0 without an intercept, and a root of the scatter about them."""
    if intercept and (weights == 1).all():
        moments = one_group(x)
        if len(moments.roots[0]):
            return moments.means[0], moments.roots[0]
    moves: list[Array] = []

    def residuals(span: slice) -> Array:
        return functools.reduce(np.subtract, moves, read(x, span))

    for _ in range(2 * intercept):  # a large offset leaves a remainder
        moves.append(total(lambda span: weights[span] @ residuals(span), x) / weights.sum())
    root = fold_blocks(
        lambda span: triangle(residuals(span) * np.sqrt(weights[span, None])),
        lambda earlier, later: triangle(np.concatenate([earlier, later])),
        x,
    )
    return sum(moves, np.zeros(x.shape[1])), root


@serial_blas
def least_squares(model: LinearModel, response: int = 0) -> LeastSquares:
    y = read(model.y.rows)[:, response]
    weights = np.ones(len(y)) if model.weights is None else model.weights
    if not weights.any():
        raise RDiscrimError("no rows to fit: every weight is 0.")
    centre, root = _centre_and_root(
        with_column(model.x.rows, y), weights, model.design.terms.intercept
    )
    varies = column_norms(root) > EPS * np.sqrt(weights.sum()) * np.abs(centre)
    chosen = independent_columns((root * varies)[:, :-1], QR_TOLERANCE)
    kept = np.isin(np.arange(model.x.p), chosen)
    count = int(kept.sum())
    if not count + model.design.terms.intercept:
        raise RDiscrimError("every predictor is 0, and there is no intercept.")
    root = triangle(root[:, [*kept, True]])
    upper, effects = root[:count, :count], root[:count, count]
    with np.errstate(over="ignore"):
        if not np.isfinite(column_norms(root) ** 2).all():
            raise RDiscrimError("the values are too large to square. Rescale them.")
    rss = float(root[count:, count] @ root[count:, count])
    slopes = np.linalg.solve(upper, effects)
    return LeastSquares(
        model, y, weights, centre[:-1], centre[-1], kept, upper, effects, slopes, rss
    )
