"""R's `summary.lm`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc, stdtr

from rdiscrim import rformat
from rdiscrim.diagnostics.linear.linear_fit import LeastSquares
from rdiscrim.diagnostics.significance_tables import DIGITS, coefficient_text, zapped
from rdiscrim.errors import warn
from rdiscrim.models.calls import wrapped
from rdiscrim.models.glm.glm import deletion_line
from rdiscrim.results import Result

_FEW_DF = 5  # up to here, R prints every residual


def warn_of_perfect_fit(found: LeastSquares) -> None:
    squares = np.einsum("i,i,i", found.weights, found.y, found.y)
    if found.variance <= 1e-30 * squares / found.weights.sum():
        warn("essentially perfect fit: the residuals are rounding, so the tests are unreliable.")


def coefficient_table(found: LeastSquares) -> pd.DataFrame:
    estimates = found.coefficients().dropna()
    errors = np.sqrt(found.variance * np.diag(found.unscaled_covariance()))
    t = estimates / errors
    figures = {"Estimate": estimates, "Std. Error": errors, "t value": t}
    return pd.DataFrame({**figures, "Pr(>|t|)": 2 * stdtr(found.df, -t.abs())})


@dataclass(frozen=True, eq=False, repr=False)
class LMSummary(Result):
    """R's class "summary.lm". `fstatistic` is None for a model without predictors."""

    coefficients: pd.DataFrame
    sigma: float
    r_squared: float
    adj_r_squared: float
    fstatistic: pd.Series[float] | None
    cov_unscaled: pd.DataFrame
    _found: LeastSquares
    _residuals: pd.Series[float]
    _call: str

    def _blocks(self) -> dict[str, Any]:
        return {"Call": self._call, "Coefficients": self.coefficients, "": self._figures()}

    def _residual_text(self) -> str:
        found = self._found
        residuals = self._residuals * np.sqrt(found.weights)
        names, values = list(map(rformat.label, residuals.index)), residuals.to_numpy()
        if found.df > _FEW_DF:
            names = ["Min", "1Q", "Median", "3Q", "Max"]
            values = zapped(np.quantile(values, np.linspace(0, 1, 5)), DIGITS + 1)
        title = "Weighted Residuals" if np.ptp(found.weights) else "Residuals"
        return f"{title}:\n{rformat.named_vector(names, values, DIGITS)}"

    def _figures(self) -> str:
        text = (
            f"Residual standard error: {rformat.number(float(f'{self.sigma:.4g}'))} on "
            f"{self._found.df} degrees of freedom\n{deletion_line(self._found.model.dropped)}"
        )
        if self.fstatistic is None:
            return text.rstrip()
        f, above, below = self.fstatistic
        return (
            f"{text}Multiple R-squared:  {self.r_squared:5.4g},\tAdjusted R-squared:  "
            f"{self.adj_r_squared:5.4g} \nF-statistic: {f:5.4g} on {above:.0f} and {below:.0f} DF,"
            f"  p-value: {rformat.p_value(fdtrc(above, below, f))}"
        )

    def __repr__(self) -> str:
        table = self.coefficients.reindex(self._found.coefficients().index)
        aliased = len(table) - self._found.rank
        remark = f" ({aliased} not defined because of singularities)" if aliased else ""
        return (
            f"Call:\n{wrapped(self._call)}\n\n{self._residual_text()}\n\n"
            f"Coefficients:{remark}\n{coefficient_text(table)}\n\n{self._figures()}"
        )


def summary_of(found: LeastSquares, residuals: pd.Series[float], call: str) -> LMSummary:
    """As in R, without an intercept R² compares the model with 0, and not with the mean."""
    warn_of_perfect_fit(found)
    explained, terms = found.effects @ found.effects, len(found.slopes)
    with np.errstate(all="ignore"):
        r_squared = float(explained / (explained + found.rss)) if terms else 0.0
        f = {"value": explained / terms / found.variance, "numdf": terms, "dendf": found.df}
    return LMSummary(
        coefficient_table(found),
        float(np.sqrt(found.variance)),
        r_squared,
        1 - (1 - r_squared) * (found.n - found.intercept) / found.df,
        pd.Series(f) if terms else None,
        found.unscaled_covariance(),
        found,
        residuals,
        call,
    )
