"""Leave-one-out for fits: rank-one updates, and real refits for the rows where those cancel."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rdiscrim.core.blocks import Array, read, select
from rdiscrim.core.estimators import ROBUST, Settings, fit_linear, fit_quadratic
from rdiscrim.core.leave_one_out import Refit, linear_leave_one_out, quadratic_leave_one_out
from rdiscrim.core.linear import Linear
from rdiscrim.core.moments import Moments, moments_of
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Posteriors, Scorer, linear_scorer, posteriors, quadratic_scorer
from rdiscrim.core.quadratic import Quadratic
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.cells import row_name
from rdiscrim.inputs.matrix import Matrix


def refuse_robust(settings: Settings) -> None:
    if settings.method in ROBUST:
        raise RDiscrimError(
            f"cannot use leave-one-out CV with method '{settings.method}'. Use 'moment' or 'mle'."
        )


def _refit(
    x: Matrix, codes: Array, groups: int, fit: Callable[[Moments], tuple[Scorer, int]]
) -> Refit:
    def posterior(row: int) -> Array:
        others = np.delete(np.arange(x.n), row)
        try:
            scorer, d = fit(moments_of(select(x.rows, others), codes[others], groups))
        except RDiscrimError as error:
            raise RDiscrimError(
                f"leave-one-out is impossible, because there is no fit without "
                f"{row_name(x.index, row)}: {error}"
            ) from None
        return np.asarray(
            posteriors(read(x.rows, slice(row, row + 1)), scorer, groups, d).posterior[0]
        )

    return posterior


def leave_one_out(
    x: Matrix,
    codes: Array,
    rule: Linear | Quadratic,
    prior: Array,
    settings: Settings,
    names: Names,
) -> Posteriors:
    """The leave-one-out posteriors of the rows that `rule` was fitted to."""
    refuse_robust(settings)

    def fit(others: Moments) -> tuple[Scorer, int]:
        if isinstance(rule, Quadratic):
            return quadratic_scorer(
                fit_quadratic(others, prior, settings, names), prior, "plug-in"
            ), 0
        linear, _ = fit_linear(others, prior, settings, names)
        return linear_scorer(linear, prior, len(linear.svd), "plug-in"), len(linear.svd)

    refit = _refit(x, codes, len(prior), fit)
    if isinstance(rule, Quadratic):
        return quadratic_leave_one_out(
            x.rows, codes, rule, prior, settings.group_df(rule.counts), refit
        )
    return linear_leave_one_out(x.rows, codes, rule, prior, settings.pooled_df(rule.counts), refit)
