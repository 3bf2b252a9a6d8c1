"""The Shapiro–Wilk test, and mvnormtest's multivariate form of it."""

from __future__ import annotations

import numpy as np
from numpy.polynomial.polynomial import polyval
from scipy.special import ndtr, ndtri

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.diagnostics.significance import TestResult
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import whitened


def shapiro_wilk(values: Array) -> tuple[float, float]:
    """W and its p-value by Royston's (1992) approximations. SciPy's agree with R's to 1e-7 only."""
    n = len(values)
    scores = ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    weights = scores / np.linalg.norm(scores)
    if n > 3:
        corrections = [
            [0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056],
            [0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633],
        ]
        corrections = corrections if n > 5 else corrections[:1]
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
def mshapiro_test(x: TableLike) -> TestResult:
    """mvnormtest's `mshapiro.test(t(x))`: Shapiro–Wilk along the direction of the most remote row.

    Parameters
    ----------
    x : 3 to 5000 rows of numbers. Rows are observations here, so R's `t()` is not needed.

    Returns
    -------
    A result with `statistic` and `p_value`.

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
    w, p = shapiro_wilk(z @ z[(z**2).sum(axis=1).argmax()])
    return TestResult("Multivariate Shapiro-Wilk normality test", "W", w, None, p)
