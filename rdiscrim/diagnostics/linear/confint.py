"""R's `confint` and `confint.default`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from rdiscrim.core.blocks import read, serial_blas
from rdiscrim.diagnostics.linear.anova import Regression, logistic_rows, refuse_other_fits
from rdiscrim.diagnostics.linear.lm_summary import coefficient_table
from rdiscrim.diagnostics.linear.profile_likelihood import Profile
from rdiscrim.errors import RDiscrimError, suggestion
from rdiscrim.inputs.scalars import as_confidence
from rdiscrim.models.fit import model_of
from rdiscrim.models.glm.glm import GLMFit
from rdiscrim.signatures import checked_arguments


def _estimates(fit: Regression) -> pd.DataFrame:
    """The coefficients that there are, with their standard errors."""
    if isinstance(fit, GLMFit):
        model = model_of(fit)
        return model.rule.report_tables(model.axes)["coefficients"]
    return coefficient_table(fit._found)


def _chosen(fit: Regression, parm: Any) -> list[str]:
    refuse_other_fits("confint", fit)
    names = list(fit.coefficients.index)
    for name in (chosen := names if parm is None else np.ravel(parm).tolist()):
        if not isinstance(name, str):
            raise RDiscrimError("give 'parm' by name, since R counts coefficients from 1.")
        if name not in names:
            raise RDiscrimError(f"there is no coefficient '{name}'{suggestion(name, names)}")
    return chosen


def _intervals(limits: Any, names: list[str], level: float) -> pd.DataFrame:
    low = np.format_float_positional(50 * (1 - level), 3, fractional=False, trim="-")
    percents = low, f"{50 * (1 + level):.{len(low.partition('.')[2])}f}"
    return pd.DataFrame(limits, names, [f"{percent} %" for percent in percents], float)


def _symmetric(fit: Regression, names: list[str], level: float, quantile: float) -> pd.DataFrame:
    estimates, errors = _estimates(fit).reindex(names).to_numpy().T[:2]
    return _intervals(estimates[:, None] + np.outer(errors, [quantile, -quantile]), names, level)


def _profiled(fit: GLMFit, names: list[str], level: float) -> pd.DataFrame:
    (training, outcomes, design), table = logistic_rows(fit), _estimates(fit)
    x = read(training.x.rows)
    x = np.insert(x, 0, 1, axis=1) if design.terms.intercept else x
    weights = np.ones(len(x)) if training.weights is None else training.weights
    profile = Profile(
        x[:, fit.coefficients.notna()], outcomes, weights, table["Estimate"].to_numpy()
    )
    limits = [
        profile.limits(list(table.index).index(name), table["Std. Error"][name], level)
        if name in table.index
        else [np.nan, np.nan]
        for name in names
    ]
    return _intervals(limits, names, level)


@checked_arguments("confint")
@serial_blas
def confint(
    fit: Regression, parm: str | Sequence[str] | None = None, level: float = 0.95
) -> pd.DataFrame:
    """R's `confint`: by t for a linear model, and by the profile likelihood for a logistic one.

    Parameters
    ----------
    fit : from `lm`, `aov` or `glm`.
    parm : the names of the coefficients; by default all.
    level : the confidence level.

    Returns
    -------
    A frame of the lower and upper limits. One that the profile does not reach is missing.

    >>> rd.confint(rd.glm("Direction ~ Lag1", "binomial", rd.datasets.smarket())).round(3)
                 2.5 %  97.5 %
    (Intercept) -0.037   0.185
    Lag1        -0.169   0.028
    """
    names, level = _chosen(fit, parm), as_confidence(level, "level")
    if isinstance(fit, GLMFit):
        return _profiled(fit, names, level)
    return _symmetric(fit, names, level, stdtrit(fit.df_residual, (1 - level) / 2))


@checked_arguments("confint.default")
def confint_default(
    fit: Regression, parm: str | Sequence[str] | None = None, level: float = 0.95
) -> pd.DataFrame:
    """R's `confint.default`: Wald's intervals, from the standard errors and the normal quantiles.

    Parameters
    ----------
    fit, parm, level : as for `confint`.

    Returns
    -------
    A frame of the lower and upper limits.

    >>> rd.confint_default(rd.glm("Direction ~ Lag1", "binomial", rd.datasets.smarket())).shape
    (2, 2)
    """
    names, level = _chosen(fit, parm), as_confidence(level, "level")
    return _symmetric(fit, names, level, ndtri((1 - level) / 2))
