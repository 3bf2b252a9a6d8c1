"""R's `anova` and `AIC`, for linear models and logistic regressions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.core.moments import moments_of
from rdiscrim.diagnostics.linear.lm import AOVFit, LMFit
from rdiscrim.diagnostics.linear.variance_table import VarianceTable, sequential_f_tests
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.formula.design import Design
from rdiscrim.formula.syntax import parse_formula
from rdiscrim.inputs.scalars import as_number
from rdiscrim.inputs.training import Training
from rdiscrim.models.fit import model_of
from rdiscrim.models.glm.glm import GLMFit
from rdiscrim.models.glm.scoring import fisher_scoring
from rdiscrim.signatures import checked_arguments

Regression = LMFit | AOVFit | GLMFit


def refuse_other_fits(function: str, fit: Any) -> None:
    if not isinstance(fit, Regression):
        raise RDiscrimError(
            f"{function} takes a fit from lm, aov or glm, not {type(fit).__name__}."
        )


def logistic_rows(fit: GLMFit) -> tuple[Training, Array, Design]:
    """The training rows, their outcomes as 0 and 1, and the formula's design."""
    model = model_of(fit)
    if model.design is None:
        raise RDiscrimError("this needs a logistic regression that glm fitted from a formula.")
    training = model.training()
    return training, training.y.recode(model.classes.groups).codes, model.design


def _rows(fit: Regression) -> tuple[Design, list[Any]]:
    """The design; and the response, weights and row names, which compared models must share."""
    if isinstance(fit, GLMFit):
        training, outcomes, design = logistic_rows(fit)
        return design, [outcomes, training.weights, training.x.index]
    model = fit._found.model
    return model.design, [fit._found.y, model.weights, model.x.index]


def _written(design: Design) -> str:
    """The formula as it was given, unless it has a dot to spell out."""
    left, right = parse_formula(design.formula)
    has_dot = any(node.text == "." for node in right.walk())
    return f"{left.text} ~ {design.terms.right_side() if has_dot else right.text}"


def _formulas(fits: Sequence[Regression]) -> str:
    designs, rows = zip(*map(_rows, fits), strict=True)
    if not all(all(map(np.array_equal, rows[0], other)) for other in rows):
        raise RDiscrimError(
            "models were not all fitted to the same rows, response and weights. If a predictor has "
            "NA, drop those rows from the data first."
        )
    return "".join(f"Model {i}: {_written(each)}\n" for i, each in enumerate(designs, 1))


def _steps(df: Sequence[float], deviance: Sequence[float], index: Any = None) -> pd.DataFrame:
    """What each model has left, and what it gains over the one before.

    `gain` is per df. It is missing where the larger model fits worse, and so is not nested.
    """
    index = pd.RangeIndex(1, len(df) + 1) if index is None else index
    steps = pd.DataFrame({"left_df": df, "left": deviance}, index)
    steps["df"], steps["fall"] = -steps["left_df"].diff(), -steps["left"].diff()
    steps += 0  # which turns −0 into 0
    gain = steps["fall"] / steps["df"].where(steps["df"] != 0)
    return steps.assign(gain=gain.where(gain >= 0))


def _f_tests(fits: Sequence[LMFit | AOVFit]) -> VarianceTable:
    if len(fits) == 1:
        found = fits[0]._found
        response = found.model.design.terms.variables[0].text
        heading = f"Analysis of Variance Table\n\nResponse: {response}\n"
        return VarianceTable.of(sequential_f_tests(found), heading)
    heading = f"Analysis of Variance Table\n\n{_formulas(fits)}"
    steps = _steps([fit.df_residual for fit in fits], [fit.deviance for fit in fits])
    largest = min(fits, key=lambda fit: fit.df_residual)._found
    steps["gain"] /= largest.variance
    steps["p"] = fdtrc(steps["df"].abs(), largest.df, steps["gain"])
    names = ["Res.Df", "RSS", "Df", "Sum of Sq", "F", "Pr(>F)"]
    return VarianceTable.of(steps.set_axis(names, axis=1), heading)


def _sequential_deviances(fit: GLMFit) -> tuple[pd.DataFrame, str]:
    training, outcomes, design = logistic_rows(fit)
    x, weights, intercept = read(training.x.rows), training.weights, design.terms.intercept
    df, deviances = [fit.df_null], [fit.null_deviance]
    for width in np.cumsum(design.widths, dtype=int).tolist():
        rows = x[:, :width]
        found = fisher_scoring(
            lambda work, rows=rows: [work(rows, outcomes, weights)],  # type: ignore[misc]
            moments_of(rows, outcomes, 2),
            intercept,
            weights is not None,
        )
        df.append(fit.df_null + intercept - int(np.isfinite(found.coefficients).sum()))
        deviances.append(found.deviance)
    heading = (
        f"Model: binomial, link: logit\n\nResponse: {design.terms.variables[0].text}\n\n"
        "Terms added sequentially (first to last)\n\n\n"
    )
    return _steps(df, deviances, ["NULL", *design.terms.labels()]), heading


def _likelihood_ratio_tests(fits: Sequence[GLMFit]) -> VarianceTable:
    names = {"df": "Df", "fall": "Deviance", "left_df": "Resid. Df", "left": "Resid. Dev"}
    if len(fits) == 1:
        steps, heading = _sequential_deviances(fits[0])
        table = steps[list(names)]
    else:
        steps = _steps([fit.df_residual for fit in fits], [fit.deviance for fit in fits])
        table, heading = steps.drop(columns="gain"), _formulas(fits)
    table = table.rename(columns=names)
    table["Pr(>Chi)"] = chdtrc(steps["df"].abs(), steps["gain"] * steps["df"].abs())
    return VarianceTable.of(table, f"Analysis of Deviance Table\n\n{heading}")


@checked_arguments("anova")
@serial_blas
def anova(*fits: Regression, test: str | None = None) -> VarianceTable:
    """R's `anova`: test one model's terms in order, or each of some nested models against the last.

    Parameters
    ----------
    fits : from `lm` or `aov`, or else from `glm`. Several must have the same rows.
    test : only "F" for linear models, and only "Chisq", or "LRT", for logistic ones.

    Returns
    -------
    R's table, as a DataFrame that prints as R's does.

    >>> iris = rd.datasets.iris()
    >>> rd.anova(rd.lm("Sepal.Width ~ Species", iris))["F value"].round(2).tolist()
    [49.16, nan]
    """
    for fit in fits or [None]:
        refuse_other_fits("anova", fit)
    logistic = [fit for fit in fits if isinstance(fit, GLMFit)]
    linear = [fit for fit in fits if not isinstance(fit, GLMFit)]
    if logistic and linear:
        raise RDiscrimError("anova cannot compare a linear model with a logistic one.")
    tests = ("Chisq", "LRT") if logistic else ("F",)
    choose("test", test or tests[0], tests)
    return _likelihood_ratio_tests(logistic) if logistic else _f_tests(linear)


@checked_arguments("AIC")
def aic(fit: Regression, *, k: float = 2) -> float:
    """R's `AIC`: −2 times the log likelihood, plus `k` for each parameter.

    Parameters
    ----------
    fit : one fit, from `lm`, `aov` or `glm`. A linear model's variance counts as a parameter.
    k : the penalty; the logarithm of the number of rows gives R's `BIC`.

    Returns
    -------
    A number. The smaller, the better.

    >>> round(rd.aic(rd.lm("Sepal.Width ~ Species", rd.datasets.iris())), 2)
    106.73
    """
    refuse_other_fits("aic", fit)
    k = as_number(k, "k")
    if isinstance(fit, GLMFit):
        return fit.aic + (k - 2) * fit.rank
    found = fit._found
    spread = math.log(2 * math.pi * found.rss / found.n) if found.rss else -math.inf
    log_weights = np.log(found.weights[found.weights > 0]).sum()
    return float(found.n * (spread + 1) - log_weights + k * (found.rank + 1))
