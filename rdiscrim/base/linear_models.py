"""R's `model.matrix` and `vcov`, and car's `Anova`, `leveneTest` and `vif`.

What needs SciPy is imported on use, since every program imports this package.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from rdiscrim.base.factors import as_factor
from rdiscrim.base.formatting import format_text
from rdiscrim.base.values import Values, as_floats, as_vector, numbers
from rdiscrim.core.blocks import read
from rdiscrim.diagnostics.linear.linear_fit import LeastSquares
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.formula.model_frame import ModelFrame, Reading, scope_of
from rdiscrim.formula.one_sided import with_response

if TYPE_CHECKING:
    from rdiscrim.diagnostics.linear.lm import AOVFit, LMFit
    from rdiscrim.diagnostics.linear.variance_table import VarianceTable
    from rdiscrim.models.glm.glm import GLMFit, Logistic

_ROUNDING = 1e-8


def model_matrix(formula: str, data: pd.DataFrame) -> pd.DataFrame:
    """R's `model.matrix`, with its contrasts and names. It leaves out the rows that have NA."""
    if formula.lstrip().startswith("~"):
        formula, data = with_response(formula, data)
    scope, reading = scope_of(data), Reading(takes_intercept_alone=True)
    model = ModelFrame(formula, tuple(scope.frame.names), None, True, True, reading)
    design = model.learn(scope.whole, scope.learnt)[0]
    x = design.matrix(scope, model.select(scope).rows)
    found = pd.DataFrame(read(x.rows), x.index, list(design.names), copy=True)
    if design.terms.intercept:
        found.insert(0, "(Intercept)", 1.0)
    return found


def vcov(fit: LMFit | GLMFit) -> pd.DataFrame:
    """The coefficients' covariances. Those of a column that the others explain are missing."""
    from rdiscrim.diagnostics.linear.lm import LMFit

    names = fit.coefficients.index
    if isinstance(fit, LMFit):
        found = fit._found.variance * fit._found.unscaled_covariance()
        return found.reindex(index=names, columns=names)
    return pd.DataFrame(cast("Logistic", fit._model.rule).covariance, names, names, copy=True)


def with_padded_rows(table: pd.DataFrame) -> pd.DataFrame:
    """The summary of an `aov` with R's row names, which are padded as for an intercept's row."""
    return table.set_axis(format_text(list(table.index), len("(Intercept)")))


def _white_covariance(found: LeastSquares) -> np.ndarray:
    """Of the coefficients, from each residual as if its row were left out, which is "hc3"."""
    if found.model.weights is not None:
        raise RDiscrimError("white_adjust is not supported for a fit with weights.")
    rows = read(found.model.x.rows)
    room = 1 - (found.error_root(rows) ** 2).sum(axis=1)
    if room.min() < _ROUNDING:
        raise RDiscrimError("a row has a leverage of 1, so its variance cannot be estimated.")
    x = np.column_stack([np.ones((len(rows), int(found.intercept))), rows])
    errors = (found.y - found.predicted(rows)) / room
    shifts = (x * errors[:, None]) @ found.unscaled_covariance().to_numpy()
    return np.asarray(shifts.T @ shifts)


def _wald(estimates: np.ndarray, covariance: np.ndarray, first: Values, tested: Values) -> float:
    """What the `tested` coefficients add to Wald's statistic of the `first`."""
    order = np.concatenate([np.flatnonzero(first), np.flatnonzero(tested)])
    try:
        lower = np.linalg.cholesky(covariance[np.ix_(order, order)])
    except np.linalg.LinAlgError:
        raise RDiscrimError("the coefficients' covariance is singular.") from None
    return float((np.linalg.solve(lower, estimates[order])[first.sum() :] ** 2).sum())


def marginal_anova(fit: LMFit | AOVFit, type: int = 2, white_adjust: bool = False) -> VarianceTable:
    """car's `Anova` of a linear model: each term is tested after the others.

    Type 2 leaves out those that contain it. `white_adjust` allows for unequal variances.
    """
    from scipy.special import fdtrc

    from rdiscrim.diagnostics.linear.lm import AOVFit, LMFit
    from rdiscrim.diagnostics.linear.lm_summary import warn_of_perfect_fit
    from rdiscrim.diagnostics.linear.variance_table import VarianceTable

    if not isinstance(fit, LMFit | AOVFit):
        raise RDiscrimError("marginal_anova takes a fit of one response, from lm or aov.")
    found, design = fit._found, fit._found.model.design
    if type not in (2, 3):
        raise RDiscrimError(f"type must be 2 or 3, not {type!r}.")
    if not found.kept.all() or not len(found.kept):
        raise RDiscrimError("these tests need predictors, of which the others explain none.")
    warn_of_perfect_fit(found)
    terms = dict(zip(design.terms.labels(), design.terms.terms, strict=True))
    owners = [0] * found.intercept + np.repeat(
        np.array([*terms.values()], object), design.widths
    ).tolist()
    terms = {"(Intercept)": 0, **terms} if type == 3 and found.intercept else terms
    estimates, plain = found.coefficients().to_numpy(), found.unscaled_covariance().to_numpy()
    covariance = _white_covariance(found) if white_adjust else found.variance * plain
    table = pd.DataFrame(np.nan, [*terms, "Residuals"], ["Df", "F value"])
    for label, term in terms.items():  # a term has a bit for each of its variables
        own = np.array([owner == term for owner in owners])
        wider = np.array([type == 2 and owner & term == term for owner in owners]) & ~own
        table.loc[label] = [own.sum(), _wald(estimates, covariance, wider, own) / own.sum()]
    table.loc["Residuals", "Df"] = found.df
    table["Pr(>F)"] = fdtrc(table["Df"], found.df, table["F value"])
    heading = f"Table (Type {'I' * type} tests)\n\nResponse: {design.terms.variables[0].text}\n"
    if white_adjust:
        table = table.rename(columns={"F value": "F"})
        return VarianceTable.of(table, f"Analysis of Deviance {heading}")
    squares = table["F value"] * table["Df"] * found.variance
    table.insert(0, "Sum Sq", squares.fillna({"Residuals": found.rss}))
    return VarianceTable.of(table, f"Anova {heading}")


def levene_test(y: Values, group: Values, center: str = "median") -> VarianceTable:
    """car's `leveneTest`: whether the groups' values lie as far from their median, or mean."""
    from rdiscrim.diagnostics.linear.anova import anova
    from rdiscrim.diagnostics.linear.lm import lm
    from rdiscrim.diagnostics.linear.variance_table import VarianceTable

    values, groups = as_floats(numbers(as_vector(y))), as_factor(as_vector(group)).array
    if len(values) != len(groups):
        raise RDiscrimError(f"y has {len(values)} values, and group has {len(groups)}.")
    rows = pd.DataFrame({"y": values, "group": groups}).dropna()
    center = choose("center", center, ("median", "mean"))
    rows["y"] = abs(rows["y"] - rows.groupby("group", observed=True)["y"].transform(center))
    fit = lm("y ~ group", rows)
    if fit.deviance <= _ROUNDING**2 * (rows["y"] ** 2).sum():
        raise RDiscrimError(
            "within each group the values are equally far from its centre, as any two are, so only "
            "rounding would decide the test."
        )
    table = anova(fit)[["Df", "F value", "Pr(>F)"]]
    heading = f"Levene's Test for Homogeneity of Variance (center = {center})\n"
    return VarianceTable.of(table.set_axis(["group", " "]), heading)


def vif(fit: LMFit) -> pd.Series[float]:
    """car's `vif`, for a linear model whose terms have one column each."""
    found, design = fit._found, fit._found.model.design
    if set(design.widths) != {1} or len(design.widths) < 2 or not found.intercept:
        raise RDiscrimError("vif needs an intercept, and two terms or more of one column each.")
    if not found.kept.all():
        raise RDiscrimError("the other predictors explain one of them, so its vif is infinite.")
    slopes = found.unscaled_covariance().to_numpy()[1:, 1:]
    return pd.Series(np.diag(np.linalg.inv(slopes)) * np.diag(slopes), design.terms.labels())
