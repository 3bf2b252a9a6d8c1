"""Box's test of equal covariance matrices."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc

from rdiscrim.core.blocks import serial_blas
from rdiscrim.diagnostics.responses import grouped_rows
from rdiscrim.diagnostics.significance import TestResult, p_text
from rdiscrim.inputs.annotations import FrameLike, TableLike, VectorLike
from rdiscrim.rformat import number
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import Groups, grouped


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class BoxM(TestResult):
    """`statistic`, `df` and `p_value` are the chi-square test's. `m` is Box's M itself, and
    `approx_f`, `df_f` (a pair) and `p_value_f` are its F test's."""

    m: float
    approx_f: float
    df_f: tuple[int, float]
    p_value_f: float

    def _chi_square(self) -> TestResult:
        return TestResult(self.method, self.name, self.statistic, self.df, self.p_value)

    def _blocks(self) -> dict[str, Any]:
        figures = [self.m, self.approx_f, *self.df_f, self.p_value_f]
        as_f = pd.Series(figures, ["M", "F", "num df", "den df", "p-value"])
        return {**self._chi_square()._blocks(), "F approximation": as_f}

    def __repr__(self) -> str:
        return (
            f"{self._chi_square()}\nM = {number(self.m, 5)}, F = {number(self.approx_f, 5)}, "
            f"df = {' and '.join(map(number, self.df_f))}, p-value {p_text(self.p_value_f)}"
        )


def _as_f(m: float, df1: int, c1: float, c2: float) -> tuple[float, float]:
    """Box's F and its second degrees of freedom.

    If c₂ < c₁², M is taken as a beta variable on [0, b]. An M beyond b has an infinite F.
    """
    df2 = (df1 + 2) / abs(c2 - c1**2)
    if c2 > c1**2:
        return m * (1 - c1 - df1 / df2) / df1, df2
    b = df2 / (1 - c1 + 2 / df2)
    return (df2 * m / (df1 * (b - m)) if m < b else math.inf), df2


def equal_covariances(samples: Groups) -> BoxM:
    """M = (n − K) ln det W − Σ (nₖ − 1) ln det Sₖ, as a chi-square and as an F. Box (1949)."""
    whiteners, _ = samples.whiteners()
    groups, p, _ = whiteners.shape
    freedom = samples.moments.counts - 1.0
    # The whiteners are triangular, so these multiply to √(det W / det Sₖ), whatever the units.
    ratios = whiteners.diagonal(axis1=1, axis2=2) / samples.pooled_whitener().diagonal()
    m = max(2 * float(freedom @ np.log(ratios).sum(axis=1)), 0.0)
    first, second = (float((freedom**-k).sum() - freedom.sum() ** -k) for k in (1, 2))
    c1 = first * (2 * p**2 + 3 * p - 1) / (6 * (p + 1) * (groups - 1))
    c2 = second * (p - 1) * (p + 2) / (6 * (groups - 1))
    chi_square, df1 = (1 - c1) * m, p * (p + 1) * (groups - 1) // 2
    f, df2 = _as_f(m, df1, c1, c2)
    return BoxM(
        "Box's M test of equal covariance matrices",
        "Chi-squared",
        chi_square,
        df1,
        float(chdtrc(df1, chi_square)),
        m=m,
        approx_f=f,
        df_f=(df1, df2),
        p_value_f=float(fdtrc(df1, df2, f)),
    )


@checked_arguments("boxM")
@serial_blas
def box_m(
    x: TableLike | str,
    grouping: VectorLike | FrameLike | None = None,
    *,
    data: FrameLike | None = None,
) -> BoxM:
    """heplots's and biotools's `boxM`: Box's test of equal covariances, as a chi-square and an F.

    The formula is `g ~ a + b` or `cbind(a, b) ~ g`. Rows with NA are dropped.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    data : the formula's data, by name.

    Returns
    -------
    A result with `statistic`, `df` and `p_value` for the chi-square; `m`, Box's M itself; and
    `approx_f`, `df_f` (a pair) and `p_value_f` for the F, which SPSS prints.

    >>> rd.box_m("Species ~ .", rd.datasets.iris())
    Box's M test of equal covariance matrices
    <BLANKLINE>
    Chi-squared = 140.94, df = 20, p-value < 2.2e-16
    M = 146.66, F = 7.0453, df = 20 and 77566.75, p-value < 2.2e-16
    """
    return equal_covariances(grouped(grouped_rows(x, grouping, data)))
