"""Do the groups' means differ? MANOVA, Hotelling's T², and Wilks's lambda."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import fdtrc

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import Moments
from rdiscrim.diagnostics.samples import TestResult, grouped, whitened
from rdiscrim.errors import RDiscrimError, checked_keywords, choose
from rdiscrim.formula.syntax import parse_formula
from rdiscrim.inputs.matrix import aligned, as_matrix
from rdiscrim.models.textbook import two_samples
from rdiscrim.models.training import either_training

_STATSMODELS_ROWS = {
    "Pillai": "Pillai's trace",
    "Wilks": "Wilks' lambda",
    "Hotelling-Lawley": "Hotelling-Lawley trace",
    "Roy": "Roy's greatest root",
}


def canonical_eigenvalues(moments: Moments, whitener: Array) -> Array:
    """The eigenvalues of within⁻¹ · between, for a whitener of the pooled covariance."""
    groups = len(moments.counts)
    lengths = np.linalg.svd(moments.between_root() @ whitener, compute_uv=False)
    return np.asarray(lengths[: groups - 1] ** 2 / (moments.n - groups))


def rao_f(log_wilks: float, p: int, q: int, residual_df: int) -> tuple[float, int, float, float]:
    """Rao's F for Wilks's lambda of p variables on q degrees of freedom, its two df and p-value."""
    power = np.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if p**2 + q**2 > 5 else 1.0
    df = (residual_df - (p - q + 1) / 2) * power - (p * q - 2) / 2
    f = float(np.expm1(-log_wilks / power) * df / (p * q))
    return f, p * q, float(df), float(fdtrc(p * q, df, f))


def _approximate_f(
    roots: Array, p: int, q: int, residual_df: int, test: str
) -> tuple[Any, Any, Any]:
    """A multivariate test's statistic, its F, and that F's two degrees of freedom."""
    from statsmodels.multivariate.multivariate_ols import multivariate_stats

    with np.errstate(all="ignore"):
        table = multivariate_stats(roots / (1 + roots), p, q, np.float64(residual_df), tolerance=-1)
    row = table.loc[_STATSMODELS_ROWS[test]]
    return row["Value"], row["F Value"], (float(row["Num DF"]), float(row["Den DF"]))


@checked_keywords()
def manova(x: Any, grouping: Any = None, test: str = "Pillai", *, data: Any = None) -> TestResult:
    """R's `summary(manova(x ~ grouping), test=)`: one-way MANOVA.

    `test` is "Pillai", "Wilks", "Hotelling-Lawley" or "Roy". A formula, `g ~ a + b` or
    `cbind(a, b) ~ g`, with its data, may stand for `x` and `grouping`.

    >>> rd.manova("Species ~ .", rd.datasets.iris(), test="Wilks")
    One-way MANOVA
    <BLANKLINE>
    Wilks = 0.023439, F = 199.15, df = 8 and 288, p-value < 2.2e-16
    """
    if isinstance(x, str) and (sides := parse_formula(x))[0].value == "cbind":
        x = f"{sides[1].text} ~ {sides[0].text}"
    test = choose("test", test, tuple(_STATSMODELS_ROWS))
    samples = grouped(either_training(x, grouping, data))
    moments = samples.moments
    (groups, p), residual_df = moments.means.shape, moments.n - len(moments.counts)
    roots = canonical_eigenvalues(moments, samples.shared_whitener(pooled=True)[0])
    if test == "Hotelling-Lawley":  # statsmodels approximates this one in another way than R
        s, statistic = len(roots), roots.sum()
        df = p * (groups - 1), s * (residual_df - p - 1) + 2
        if df[1] <= 0:
            raise RDiscrimError(
                f"too few rows for the Hotelling-Lawley test of {p} columns. Use Wilks."
            )
        f = statistic * df[1] / (s * df[0])
    else:
        statistic, f, df = _approximate_f(roots, p, groups - 1, residual_df, test)
    freedom = float(df[0]), float(df[1])
    return TestResult(
        "One-way MANOVA", test, float(statistic), freedom, float(fdtrc(*freedom, f)), float(f)
    )


@checked_keywords()
def hotelling_test(x: Any, y: Any = None, mu: Any = None) -> TestResult:
    """Hotelling's `hotelling.test`: T² for equal means of `x` and `y`, which share a covariance.

    With `mu` in place of `y`, it tests whether `x` has that mean.

    >>> x = rd.datasets.iris().iloc[:, :4]
    >>> round(rd.hotelling_test(x[50:100], x[100:]).statistic, 3)
    355.472
    """
    if (y is None) == (mu is None):
        raise RDiscrimError("give either a second sample y, or a mean mu.")
    if y is None:
        rows = as_matrix(x, "x")
        mean = read(aligned(as_matrix(mu, "mu", "row"), rows.names, rows.p, "mu").rows)
        if len(mean) != 1 or not np.isfinite(mean).all():
            raise RDiscrimError("'mu' must be one point, with a finite number for each column.")
        gap, p, residual_df = whitened(rows, mean[0]).mean(axis=0), rows.p, rows.n - 1
        roots = np.array([rows.n * gap @ gap / residual_df])
    else:
        samples = two_samples(x, y, ("x", "y"))
        roots = canonical_eigenvalues(samples.moments, samples.shared_whitener(pooled=True)[0])
        p, residual_df = samples.parts[0].p, samples.moments.n - 2
    _, f, df = _approximate_f(roots, p, 1, residual_df, "Roy")  # exact, with one root
    method = f"Hotelling's {'one' if y is None else 'two'}-sample test"
    return TestResult(
        method, "T2", float(residual_df * roots[0]), df, float(fdtrc(*df, f)), float(f)
    )
