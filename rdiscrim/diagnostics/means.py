"""Do the groups' means differ? MANOVA, Hotelling's T², and Wilks's lambda."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import fdtrc

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import Moments
from rdiscrim.diagnostics.samples import TestResult, grouped, whitened
from rdiscrim.errors import RDiscrimError, checked_keywords, choose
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


@checked_keywords()
def manova(x: Any, grouping: Any = None, test: str = "Pillai", *, data: Any = None) -> TestResult:
    """R's `summary(manova(x ~ grouping), test=)`: one-way MANOVA.

    `test` is "Pillai", "Wilks", "Hotelling-Lawley" or "Roy". lda's formula, with its data, may
    stand for `x` and `grouping`.

    >>> rd.manova("Species ~ .", rd.datasets.iris(), test="Wilks")
    One-way MANOVA
    <BLANKLINE>
    Wilks = 0.023439, F = 199.15, df = 8 and 288, p-value < 2.2e-16
    """
    from statsmodels.multivariate.multivariate_ols import multivariate_stats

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
        with np.errstate(all="ignore"):
            table = multivariate_stats(
                roots / (1 + roots), p, groups - 1, np.float64(residual_df), tolerance=-1
            )
        row = table.loc[_STATSMODELS_ROWS[test]]
        statistic, df, f = row["Value"], (row["Num DF"], row["Den DF"]), row["F Value"]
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
    from statsmodels.stats.multivariate import test_mvmean, test_mvmean_2indep

    if (y is None) == (mu is None):
        raise RDiscrimError("give either a second sample y, or a mean mu.")
    if y is None:
        rows = as_matrix(x, "x")
        mean = read(aligned(as_matrix(mu, "mu", "row"), rows.names, rows.p, "mu").rows)[0]
        found, kind = test_mvmean(whitened(rows, mean)), "one"
    else:
        samples = two_samples(x, y, ("x", "y"))
        whitener, centre = samples.shared_whitener(pooled=True)[0], samples.moments.grand_mean
        if min(samples.moments.counts) < 2:
            raise RDiscrimError("each sample needs at least two rows.")
        found, kind = (
            test_mvmean_2indep(*((read(part.rows) - centre) @ whitener for part in samples.parts)),
            "two",
        )
    method, df = f"Hotelling's {kind}-sample test", tuple(map(float, found.df))
    return TestResult(
        method, "T2", float(found.t2), df, float(found.pvalue), float(found.statistic)
    )
