"""R's `lm` and `aov`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from rdiscrim import rformat
from rdiscrim.core.blocks import read
from rdiscrim.diagnostics.linear.linear_fit import LeastSquares, least_squares
from rdiscrim.diagnostics.linear.lm_summary import LMSummary, summary_of
from rdiscrim.diagnostics.linear.variance_table import VarianceTable, sequential_f_tests
from rdiscrim.diagnostics.responses import LinearModel, linear_model
from rdiscrim.diagnostics.significance_tables import DIGITS, zapped
from rdiscrim.errors import RDiscrimError, choose, listing, warn
from rdiscrim.formula.model_frame import Reading
from rdiscrim.inputs.annotations import FrameLike, Subset, VectorLike
from rdiscrim.inputs.scalars import as_confidence
from rdiscrim.models.calls import as_r_code, call_text, wrapped
from rdiscrim.models.glm.glm import deletion_line
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments

_READING = Reading(drops_unused_levels=True, takes_weights=True, takes_intercept_alone=True)


@dataclass(frozen=True, eq=False, repr=False)
class _Fitted(Result):
    _found: LeastSquares
    call: str

    @property
    def coefficients(self) -> pd.Series[float]:
        """NaN for a column that the earlier ones explain."""
        return self._found.coefficients()

    @property
    def fitted_values(self) -> pd.Series[float]:
        x = self._found.model.x
        return pd.Series(self._found.predicted(x.rows), x.index, copy=False)

    @property
    def residuals(self) -> pd.Series[float]:
        return self._found.y - self.fitted_values

    @property
    def deviance(self) -> float:
        """The weighted sum of the squared residuals."""
        return self._found.rss

    @property
    def df_residual(self) -> int:
        return self._found.df

    @property
    def rank(self) -> int:
        return self._found.rank

    @property
    def model(self) -> pd.DataFrame:
        """R's model frame, if each variable is numeric and a term of its own."""
        found, design = self._found, self._found.model.design
        x = pd.DataFrame(read(found.model.x.rows), found.model.x.index, list(design.names))
        response, *others = design.terms.variables
        if lacking := [each.text for each in others if each.text not in x]:
            raise RDiscrimError(
                f"the fit keeps only numeric variables that are terms, and not {listing(lacking)}."
            )
        columns = [found.y, *(x[each.text] for each in others)]
        names = [each.value if each.kind == "name" else each.text for each in (response, *others)]
        frame = pd.DataFrame(np.column_stack(columns), x.index, names)
        if found.model.weights is not None:
            frame["(weights)"] = found.weights
        return frame

    @checked_arguments("predict.lm")
    def predict(
        self, newdata: FrameLike | None = None, *, interval: str = "none", level: float = 0.95
    ) -> pd.Series[float] | pd.DataFrame:
        """R's `predict.lm`.

        Parameters
        ----------
        newdata : the rows; by default the training rows. A row with NA stays, as missing.
        interval, level : "confidence" for the mean or "prediction" for a new row; and its level.

        Returns
        -------
        A Series; or with an interval, a frame of `fit`, `lwr` and `upr`.
        """
        interval = choose("interval", interval, ("none", "confidence", "prediction"))
        found, level = self._found, as_confidence(level, "level")
        x = found.model.x if newdata is None else found.model.design.apply(newdata)
        fit = pd.Series(found.predicted(x.rows), x.index, copy=False)
        if interval == "none":
            return fit
        if interval == "prediction" and found.model.weights is not None:
            raise RDiscrimError("a prediction interval is not supported for a fit with weights.")
        shares = (found.error_root(read(x.rows)) ** 2).sum(axis=1) + (interval == "prediction")
        margin = -stdtrit(found.df, (1 - level) / 2) * np.sqrt(found.variance * shares)
        return pd.DataFrame({"fit": fit, "lwr": fit - margin, "upr": fit + margin})

    def _in_r(self) -> dict[str, Any]:
        names = "coefficients", "fitted_values", "residuals", "df_residual", "rank"
        return {name: self[name] for name in names}

    def _blocks(self) -> dict[str, Any]:
        return {"Call": wrapped(self.call), "Coefficients": self.coefficients}


@dataclass(frozen=True, eq=False, repr=False)
class LMFit(_Fitted):
    """R's class "lm"."""

    _refit: Callable[[str], LMFit]  # the same call with another formula

    def summary(self) -> LMSummary:
        """R's `summary.lm`, with `coefficients sigma r_squared adj_r_squared fstatistic`."""
        return summary_of(self._found, self.residuals, self.call)

    def __repr__(self) -> str:
        estimates = self.coefficients
        table = rformat.named_vector(list(estimates.index), estimates, DIGITS, gap=2)
        return f"Call:\n{wrapped(self.call)}\n\nCoefficients:\n{table}"


def _deleted(model: LinearModel) -> str:
    """The line that ends a printout, if rows had NA."""
    return f"\n{deletion_line(model.dropped).strip()[1:-1]}" if model.dropped else ""


def _margin(model: LinearModel) -> int:
    """R's table of an `aov` leaves room for the intercept's row, which it does not show."""
    return len("(Intercept)") * model.design.terms.intercept


class AOVFit(_Fitted):
    """R's class "aov": a linear model that is reported by its terms."""

    @property
    def coefficients(self) -> pd.Series[float]:
        """As from R's `coef`, without those of columns that the earlier ones explain."""
        return super().coefficients.dropna()

    def summary(self) -> VarianceTable:
        """R's `summary.aov`: each term's F test, after the terms before it."""
        tests, model = sequential_f_tests(self._found), self._found.model
        return VarianceTable.of(tests, "", _deleted(model), DIGITS, _margin(model))

    def _is_balanced(self) -> bool:
        """Whether the columns, with the intercept's, are orthogonal."""
        found = self._found
        first = np.sqrt(found.weights.sum()) * np.array([1, *found.centre[found.kept]])
        across = np.abs(np.triu(found.upper, 1)).sum() + np.abs(first[1:]).sum()
        return bool(across <= 1.5e-8 * (np.abs(found.upper).trace() + first[0] * found.intercept))

    def __repr__(self) -> str:
        found, terms = self._found, self._found.terms()
        terms = terms[terms["Df"] > 0]
        squares = rformat.aligned_numbers(zapped(terms["Sum Sq"].to_numpy(), 7))
        columns = [[each, str(df)] for each, df in zip(squares, terms["Df"], strict=True)]
        table = rformat.grid(["Sum of Squares", "Deg. of Freedom"], list(terms.index), columns)
        lines = [f"Call:\n   {wrapped(self.call)}\n\nTerms:\n{table}\n"]
        if found.df:
            lines.append(f"Residual standard error: {rformat.number(np.sqrt(found.variance))}")
        if aliased := np.count_nonzero(~found.kept):
            lines.append(f"{aliased} out of {aliased + found.rank} effects not estimable")
        if not len(found.slopes):
            return "\n".join(lines)
        balance = "are balanced" if self._is_balanced() else "may be unbalanced"
        lines.append(f"Estimated effects {balance}")
        return "\n".join(lines) + _deleted(found.model)


class Responses(dict[str, VarianceTable]):
    """A table for each response. It is what `aov` gives for several, and its own `summary`."""

    def summary(self) -> Responses:
        return self

    def __repr__(self) -> str:
        return "\n\n".join(f" Response {name} :\n{table!r}" for name, table in self.items())


def _model(function: str, given: dict[str, Any]) -> tuple[LinearModel, str]:
    """The rows and the call."""
    if not isinstance(given["formula"], str):
        raise RDiscrimError(f'{function} needs a formula as text, as in {function}("y ~ x", data).')
    if "excl" in str(given["na_action"]):
        raise RDiscrimError("na.exclude is not supported. For every row, call predict(fit, data).")
    code = {name: as_r_code(name, value) for name, value in given.items() if value is not None}
    return linear_model(**given, reading=_READING), call_text(function, code)


def _fitted(model: LinearModel) -> LeastSquares:
    found = least_squares(model)
    if aliased := [n for n, kept in zip(model.design.names, found.kept, strict=True) if not kept]:
        warn(
            f"variables are collinear: the columns before them explain {listing(aliased)}, which "
            "get no coefficient."
        )
    return found


@checked_arguments("lm")
def lm(
    formula: str,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    weights: VectorLike | str | None = None,
    na_action: str | None = None,
) -> LMFit:
    """R's `lm`: linear regression of one response.

    Parameters
    ----------
    formula, data : R's formula as text, and the frame that holds its columns.
    subset, na_action : as for `lda`.
    weights : the rows' inverse variances: a number for each, or as text a column's name or an R
        expression.

    Returns
    -------
    An `LMFit`, with `coefficients residuals fitted_values df_residual rank`, `predict` and
    `summary`.

    >>> fit = rd.lm("Sepal.Length ~ Petal.Length", rd.datasets.iris())
    >>> round(fit.summary().r_squared, 2)
    0.76
    """
    model, call = _model("lm", dict(locals()))
    if model.y.p > 1:
        raise RDiscrimError("lm takes one response. For several, use manova or aov.")
    refit = partial(lm, data=data, subset=subset, weights=weights, na_action=na_action)
    return LMFit(_fitted(model), call, refit)


@checked_arguments("aov")
def aov(
    formula: str,
    data: FrameLike | None = None,
    *,
    subset: Subset | None = None,
    weights: VectorLike | str | None = None,
    na_action: str | None = None,
) -> AOVFit | Responses:
    """R's `aov`: analysis of variance, in which each term is tested after those before it.

    Parameters
    ----------
    formula, data : R's formula as text, without `Error()`, and the frame that holds its columns. As
        in R, a numeric column is a covariate: for groups, write `factor(g)`.
    subset, weights, na_action : as for `lm`.

    Returns
    -------
    An `AOVFit`, whose `summary()` is R's table. For `cbind(a, b) ~ g`, a dict of each response's
    table, as from `summary.aov(manova(...))`.

    >>> rd.aov("Sepal.Width ~ Species", rd.datasets.iris()).summary()
                 Df Sum Sq Mean Sq F value Pr(>F)
    Species       2  11.35   5.672   49.16 <2e-16 ***
    Residuals   147  16.96   0.115
    ---
    Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
    """
    model, call = _model("aov", dict(locals()))
    return AOVFit(_fitted(model), call) if model.y.p == 1 else by_response(model)


def by_response(model: LinearModel) -> Responses:
    names = model.y.names or ()
    if len(set(names)) < len(names):
        raise RDiscrimError(f"the responses {listing(names)} do not all have their own name.")
    tests = (sequential_f_tests(least_squares(model, j)) for j in range(model.y.p))
    tables = (VarianceTable.of(each, margin=_margin(model)) for each in tests)
    return Responses(zip(names, tables, strict=True))
