"""Mardia's (1970) tests of multivariate normality.

With the rows whitened to zᵢ, skewness is b1p = Σ (zᵢᵀzⱼ)³/n² and kurtosis is b2p = Σ (zᵢᵀzᵢ)²/n.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.diagnostics.significance import p_text
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.results import Result
from rdiscrim.rformat import number
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import whitened


@dataclass(frozen=True, eq=False, repr=False)
class Mardia(Result):
    """psych's fields. `statistic`, `df` and `p_value` are those of the skewness test."""

    n_obs: int
    n_var: int
    b1p: float
    b2p: float
    skew: float
    small_skew: float
    p_skew: float
    p_small: float
    kurtosis: float
    p_kurt: float
    d: Array

    @property
    def statistic(self) -> float:
        return self.skew

    @property
    def p_value(self) -> float:
        return self.p_skew

    @property
    def df(self) -> int:
        return self.n_var * (self.n_var + 1) * (self.n_var + 2) // 6

    def _blocks(self) -> dict[str, Any]:
        rows = {
            "skewness": (self.b1p, self.skew, self.df, self.p_skew),
            "skewness, for small samples": (self.b1p, self.small_skew, self.df, self.p_small),
            "kurtosis": (self.b2p, self.kurtosis, np.nan, self.p_kurt),
        }
        table = pd.DataFrame(rows, ["estimate", "statistic", "df", "p-value"]).T
        return {"Mardia's tests of multivariate normality": table}

    def __repr__(self) -> str:
        return (
            f"Mardia's tests of multivariate normality ({self.n_obs} rows, {self.n_var} "
            f"variables)\n\nSkewness: b1p = {number(self.b1p, 5)}, chi-squared = "
            f"{number(self.skew, 5)}, df = {self.df}, p-value {p_text(self.p_skew)}\n"
            f"  for small samples: chi-squared = {number(self.small_skew, 5)}, p-value "
            f"{p_text(self.p_small)}\nKurtosis: b2p = {number(self.b2p, 5)}, z = "
            f"{number(self.kurtosis, 5)}, p-value {p_text(self.p_kurt)}"
        )


@checked_arguments("mardia")
@serial_blas
def mardia(x: TableLike, na_rm: bool = True, plot: bool = False) -> Mardia:
    """psych's `mardia(x, plot=FALSE)`: multivariate skewness and kurtosis. `chisq_plot` draws.

    Parameters
    ----------
    x : rows of numbers.
    na_rm : leave out the rows with NA.
    plot : only False.

    Returns
    -------
    psych's fields, such as `b1p`, `b2p`, `p_skew` and `p_kurt`.

    >>> round(rd.mardia(rd.datasets.iris().iloc[:50, :4]).p_kurt, 3)
    0.448
    """
    if as_flag(plot, "plot"):
        raise RDiscrimError("R's argument plot=TRUE is not supported. Draw with rd.chisq_plot(x).")
    rows = as_matrix(x, "x")
    z = whitened(rows.take(np.flatnonzero(rows.complete())) if as_flag(na_rm, "na_rm") else rows)
    n, p = z.shape
    squares = (z**2).sum(axis=1)
    b1p = float(sum((((z.T * column) @ z) ** 2).sum() for column in z.T)) / n**2
    b2p = float(squares @ squares) / n
    skew, df = n * b1p / 6, p * (p + 1) * (p + 2) / 6
    small = skew * (p + 1) * (n + 1) * (n + 3) / (n * ((n + 1) * (p + 1) - 6)) if n > 2 else np.nan
    kurtosis = (b2p - p * (p + 2)) * (n / (8 * p * (p + 2))) ** 0.5
    p_skew, p_small = chdtrc(df, [skew, small]).tolist()
    return Mardia(
        n,
        p,
        b1p,
        b2p,
        skew,
        small,
        p_skew,
        p_small,
        kurtosis,
        float(2 * ndtr(-abs(kurtosis))),
        np.sqrt(squares),
    )
