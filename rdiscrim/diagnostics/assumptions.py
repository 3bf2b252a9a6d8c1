"""Are the covariances equal, and the rows normal?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import chdtrc, ndtr, ndtri

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.diagnostics.samples import TestResult, grouped, grouped_rows, p_text, whitened
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.models.fields import Fields
from rdiscrim.models.textbook import Samples
from rdiscrim.rformat import number
from rdiscrim.signatures import checked_arguments


def equal_covariances(samples: Samples) -> TestResult:
    from statsmodels.stats.multivariate import test_cov_oneway

    samples.whiteners(var_equal=False)  # refuses a singular group by name
    whitener, counts = samples.shared_whitener(pooled=True)[0], samples.moments.counts
    roots = [root @ whitener for root in samples.moments.roots]
    with np.errstate(all="ignore"):
        found = test_cov_oneway(
            [r.T @ r / (n - 1) for r, n in zip(roots, counts, strict=True)], counts
        )
    method = "Box's M test of equal covariance matrices"
    return TestResult(
        method,
        "Chi-squared",
        float(found.statistic_chi2),
        int(found.df_chi2),
        float(found.pvalue_chi2),
    )


@checked_arguments("boxM")
@serial_blas
def box_m(x: Any, grouping: Any = None, *, data: Any = None) -> TestResult:
    """heplots's and biotools's `boxM`: Box's test of equal covariances, as a chi-square.

    A formula, `g ~ a + b` or `cbind(a, b) ~ g`, with its data, may stand for `x` and `grouping`.

    >>> rd.box_m("Species ~ .", rd.datasets.iris())
    Box's M test of equal covariance matrices
    <BLANKLINE>
    Chi-squared = 140.94, df = 20, p-value < 2.2e-16
    """
    return equal_covariances(grouped(grouped_rows(x, grouping, data)))


def _shapiro_wilk(values: Array) -> tuple[float, float]:
    """W and its p-value by Royston's (1992) approximations. SciPy's agree with R's to 1e-7 only."""
    n = len(values)
    scores = ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights = scores / np.linalg.norm(scores)
    if n > 3:
        corrections = [
            [0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
            [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
        ][: 1 + (n > 5)]
        ends = np.array([weights[-1 - i] + polyval(n**-0.5, c) for i, c in enumerate(corrections)])
        middle = scores[len(ends) : -len(ends)]
        middle = middle * np.sqrt(1 - 2 * ends @ ends) / np.linalg.norm(middle)
        weights = np.concatenate([-ends, middle, ends[::-1]])
    w = min(float(np.corrcoef(weights, np.sort(values))[0, 1]) ** 2, 1.0)
    if n == 3:
        return w, max(0.0, 6 / np.pi * float(np.arcsin(np.sqrt(w)) - np.pi / 3))
    with np.errstate(divide="ignore"):
        y = np.log1p(-w)
    if n <= 11:
        y = -np.log(-2.273 + 0.459 * n - y)
        mean = polyval(n, [0.544, -0.39978, 0.025054, -0.0006714])
        log_sd = polyval(n, [1.3822, -0.77857, 0.062767, -0.0020322])
    else:
        mean = polyval(np.log(n), [-1.5861, -0.31082, -0.083751, 0.0038915])
        log_sd = polyval(np.log(n), [-0.4803, -0.082676, 0.0030302])
    return w, float(ndtr((mean - y) / np.exp(log_sd)))


@checked_arguments("mshapiro.test")
@serial_blas
def mshapiro_test(x: Any) -> TestResult:
    """mvnormtest's `mshapiro.test(t(x))`: Shapiro–Wilk along the direction of the most remote row.

    Rows are observations here, so R's `t()` is not needed.

    >>> rd.mshapiro_test(rd.datasets.iris().iloc[:50, :4])
    Multivariate Shapiro-Wilk normality test
    <BLANKLINE>
    W = 0.95878, p-value = 0.07906
    """
    rows = as_matrix(x, "x")
    if not 3 <= rows.n <= 5000:
        raise RDiscrimError(
            f"sample size must be between 3 and 5000, and 'x' has {rows.n} rows. For more, use "
            "mardia."
        )
    z = whitened(rows)
    w, p = _shapiro_wilk(z @ z[(z**2).sum(axis=1).argmax()])
    return TestResult("Multivariate Shapiro-Wilk normality test", "W", w, None, p)


@dataclass(frozen=True, eq=False, repr=False)
class Mardia(Fields):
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
def mardia(x: Any, na_rm: bool = True, plot: bool = False) -> Mardia:
    """psych's `mardia(x, plot=FALSE)`: multivariate skewness and kurtosis. `chisq_plot` draws.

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
