"""R's `cor.test`."""

from __future__ import annotations

import functools
import itertools
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.diagnostics.classical.htest import ALTERNATIVES, HTest, data_name, one_tail, sided
from rdiscrim.diagnostics.classical.measurements import pairs
from rdiscrim.diagnostics.classical.ranks import is_exact, ranked
from rdiscrim.diagnostics.classical.t_test import t_p_value
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import VectorLike
from rdiscrim.inputs.scalars import as_confidence, as_flag
from rdiscrim.signatures import checked_arguments

# R's title, and its names for the estimate and for what is tested.
_METHODS = {
    "pearson": ("Pearson's product-moment correlation", "cor", "correlation"),
    "kendall": ("Kendall's rank correlation tau", "tau", "tau"),
    "spearman": ("Spearman's rank correlation rho", "rho", "rho"),
}
_MOST_PERMUTED, _MOST_FOR_THE_SERIES = 9, 1290
# The Edgeworth series of Best and Roberts (1975): a row for each power of z², a column for 1 / n's.
_SERIES = np.array([
    [0.2274, 0.2531, 0.1745],
    [-0.0758, 0.1033, 0.3932],
    [0, -0.0879, -0.0151],
    [0, 0.0072, -0.0831],
    [0, 0, 0.0131],
    [0, 0, -0.00046],
])  # fmt: skip


@serial_blas
def _correlation(x: Array, y: Array) -> float:
    x, y = x - x.mean(), y - y.mean()
    x /= np.ptp(x)
    y /= np.ptp(y)
    return float(np.clip(x @ y / np.sqrt((x @ x) * (y @ y)), -1, 1))


def _t(r: float, n: int) -> float:
    return r * np.inf if abs(r) == 1 else float(r * np.sqrt((n - 2) / (1 - r * r)))


def _interval(r: float, n: int, alternative: str, level: float) -> Array:
    """By Fisher's z."""
    margin = -ndtri(one_tail(level, alternative)) / np.sqrt(n - 3)
    with np.errstate(divide="ignore"):
        low, high = np.tanh(np.arctanh(r) + np.array([-margin, margin]))
    return np.array([-1 if alternative == "less" else low, 1 if alternative == "greater" else high])


@functools.cache
def _squares_of_all_orders(n: int) -> Array:
    orders = np.array(list(itertools.permutations(range(n))))
    return np.asarray(((orders - np.arange(n)) ** 2).sum(axis=1))


def _chance_of_at_most(squares: float, n: int) -> float:
    """For the sum of the squared differences between two untied rankings."""
    if n <= _MOST_PERMUTED:
        return float(np.mean(_squares_of_all_orders(n) <= squares))
    if squares >= (n**3 - n) / 3:
        return 1.0
    z = (6 * (squares + 1) / (n**3 - n) - 1) * np.sqrt(n - 1)
    terms = z / n * np.polynomial.polynomial.polyval2d(z * z, 1 / n, _SERIES)
    return float(np.clip(ndtr(z) - terms * np.exp(-z * z / 2), 0, 1))


def _spearman(x: Array, y: Array, alternative: str, exact: Any) -> tuple[float, str, float, float]:
    """The estimate, the statistic's name and value, and the p-value."""
    (first, runs), (second, other_runs), n = ranked(x), ranked(y), len(x)
    rho, mean = _correlation(first, second), (n**3 - n) / 6
    is_untied = len(runs) == len(other_runs) == n
    if not (is_untied and n <= _MOST_FOR_THE_SERIES and (exact is None or as_flag(exact, "exact"))):
        return rho, "S", mean * (1 - rho), t_p_value(_t(rho, n), n - 2, alternative)
    squares = float(((first - second) ** 2).sum())
    below, above = _chance_of_at_most(2 * mean - squares, n), _chance_of_at_most(squares, n)
    return rho, "S", squares, sided(below, above, alternative)


def _kendall(x: Array, y: Array, alternative: str, exact: Any) -> tuple[float, str, float, float]:
    from scipy.stats import kendalltau  # slow to import

    tau, n = float(kendalltau(x, y, method="asymptotic").statistic), len(x)
    t, u, all_pairs = ranked(x)[1], ranked(y)[1], n * (n - 1) / 2
    tied_x, tied_y = t @ (t - 1) / 2, u @ (u - 1) / 2
    excess = np.round(tau * np.sqrt((all_pairs - tied_x) * (all_pairs - tied_y)))
    if not tied_x + tied_y and is_exact(exact, n):
        p = kendalltau(x, y, method="exact", alternative=alternative.replace(".", "-")).pvalue
        return tau, "T", float(all_pairs + excess) / 2, float(p)
    runs = np.concatenate([t, u])
    variance = (n * (n - 1) * (2 * n + 5) - (runs * (runs - 1)) @ (2 * runs + 5)) / 18
    variance += tied_x * tied_y / all_pairs
    variance += (t * (t - 1)) @ (t - 2) * ((u * (u - 1)) @ (u - 2)) / (18 * all_pairs * (n - 2))
    z = float(excess / np.sqrt(variance))
    return tau, "z", z, sided(ndtr(z), ndtr(-z), alternative)


@checked_arguments("cor.test")
def cor_test(
    x: VectorLike,
    y: VectorLike,
    alternative: str = "two.sided",
    method: str = "pearson",
    exact: bool | None = None,
    conf_level: float = 0.95,
) -> HTest:
    """R's `cor.test`, of whether two variables are correlated. Incomplete pairs are left out.

    Parameters
    ----------
    x, y : at least three pairs of numbers.
    alternative, conf_level : as for `t_test`. Only Pearson's has an interval, from four pairs on.
    method : "pearson", "kendall" or "spearman".
    exact : False takes the large-sample p-value of a rank correlation, as ties always do.

    Returns
    -------
    A result with `statistic parameter p_value estimate conf_int`.

    >>> iris = rd.datasets.iris()
    >>> round(rd.cor_test(iris["Sepal.Length"], iris["Sepal.Width"]).p_value, 4)
    0.1519
    """
    alternative = choose("alternative", alternative, list(ALTERNATIVES))
    method, level = choose("method", method, list(_METHODS)), as_confidence(conf_level)
    first, second = pairs(x, y)
    n, df, interval = len(first), None, None
    if n < 3 or not (np.ptp(first) and np.ptp(second)):
        raise RDiscrimError("the test needs 3 complete pairs, and neither 'x' nor 'y' constant.")
    if method == "pearson":
        r, df = _correlation(first, second), n - 2
        name, statistic = "t", _t(r, n)
        p = t_p_value(statistic, df, alternative)
        interval = _interval(r, n, alternative, level) if n > 3 else None
    else:
        by_ranks = _kendall if method == "kendall" else _spearman
        r, name, statistic, p = by_ranks(first, second, alternative, exact)
    title, estimate, subject = _METHODS[method]
    return HTest(
        title,
        name,
        statistic,
        df,
        p,
        data_name=f"{data_name(x, 'x')} and {data_name(y, 'y')}",
        conf_int=interval,
        conf_level=level,
        estimate=pd.Series({estimate: r}),
        null_value=pd.Series({subject: 0.0}),
        alternative=alternative,
        _by_subtraction=name == "T" and r > 0,
    )
