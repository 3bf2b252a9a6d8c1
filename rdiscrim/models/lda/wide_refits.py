"""lda's leave-one-out refits when there are many more columns than rows.

Each row then carries a direction alone, so no update of W is possible, and each refit standardises
the columns anew. But the n residuals and K means span at most n + K dimensions. Let them be the
rows of LQᵀ once standardised, with QᵀQ = I. A refit multiplies the columns by a diagonal D, and if
QᵀD²Q = CCᵀ, the rows of LC have the lengths and angles of the rows of LQᵀD. So the refit can be
solved on LC. Unlike the rows' own Gram matrix, QᵀD²Q is no worse conditioned than D².
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.moments import centred_means, moments_of
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Update
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.family import Sample
from rdiscrim.models.lda.fisher_discriminants import fisher_discriminants
from rdiscrim.models.leave_one_out import LEAST_ETA

if TYPE_CHECKING:
    from rdiscrim.models.lda.lda import Linear

# A column that keeps less of its scatter than this loses too many digits in the subtraction.
_LEAST_SHARE = 1e-4


def is_wide(rule: Linear) -> bool:
    """Whether refits in the rows' span are quicker, and `tol` drops the axes of mere rounding."""
    p = rule.means.shape[1]
    return bool(p >= 2 * rule.counts.sum() and rule.options["tol"] ** 2 > p * EPS)


class _RowSpace:
    def __init__(self, rule: Linear, x: Rows, codes: Array, prior: Array) -> None:
        self._rule, self._codes, self._prior = rule, codes, prior
        self._residuals = (read(x) - rule.means[codes]) / rule.spread
        self._squares = (self._residuals**2).sum(axis=0)
        gaps = centred_means(rule.means, prior)[1] / rule.spread
        self._basis, upper = np.linalg.qr(np.concatenate([self._residuals, gaps]).T)
        self._coordinates = upper.T[: len(codes)] + upper.T[len(codes) :][codes]

    def _restandardised(self, row: int) -> Array | None:
        """All n rows in the span, with the columns in the units of the refit without `row`."""
        size = self._rule.counts[self._codes[row]]
        squares = self._squares - size / (size - 1) * self._residuals[row] ** 2
        if not (squares > _LEAST_SHARE * self._squares).all():
            return None
        spread = np.sqrt(squares / (len(self._codes) - 2))
        weighted = self._basis * (1 / spread)[:, None]
        return self._coordinates @ np.linalg.cholesky(weighted.T @ weighted)

    def logs_without(self, row: int) -> Array | None:
        """The row's log posteriors from the fit to the others; None if that takes a real refit."""
        rows = self._restandardised(row)
        if rows is None:
            return None
        rule, prior = self._rule, self._prior
        moments = moments_of(np.delete(rows, row, axis=0), np.delete(self._codes, row), len(prior))
        sample = Sample(moments, prior, Names(), warn=lambda message: None)
        try:
            means, found, _ = fisher_discriminants(
                sample, **rule.options, spread=np.ones(rows.shape[1])
            )
        except RDiscrimError:
            return None
        refit = replace(rule, prior=prior, counts=moments.counts, means=means, **vars(found))
        logs, _ = refit.scorer(prior, "plug-in", len(found.svd))(rows[row : row + 1])
        return logs[:, 0]


def with_wide_refits(update: Update, rule: Linear, x: Rows, codes: Array, prior: Array) -> Update:
    """`update`, with the rows that it cannot serve refitted in the span. Those report η = 1."""
    space = _RowSpace(rule, x, codes, prior)

    def completed(span: slice) -> tuple[Array, Array]:
        logs, eta = update(span)
        for j in np.flatnonzero(eta < LEAST_ETA).tolist():
            refitted = space.logs_without(span.start + j)
            if refitted is not None:
                logs[:, j], eta[j] = refitted, 1
        return logs, eta

    return completed
