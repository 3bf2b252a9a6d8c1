"""Do the groups' means differ? Hotelling's T², and Wilks's lambda."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import fdtrc

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.core.moments import Moments
from rdiscrim.diagnostics.samples import TestResult, grouped, grouped_rows, whitened
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.matrix import aligned, as_matrix
from rdiscrim.models.textbook import Samples, two_samples
from rdiscrim.signatures import checked_arguments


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


def _two_groups(formula: str, data: Any) -> Samples:
    samples = grouped(grouped_rows(formula, data, None))
    if len(groups := samples.names.groups) != 2:
        raise RDiscrimError(
            f"Hotelling's test compares two groups, and there are {len(groups)}: "
            f"{listing(groups)}. Select the rows of two, or use manova."
        )
    return samples


@checked_arguments("hotelling.test")
@serial_blas
def hotelling_test(x: Any, y: Any = None, *, mu: Any = None, data: Any = None) -> TestResult:
    """Hotelling's `hotelling.test`: T² for equal means of `x` and `y`, which share a covariance.

    A formula, `cbind(a, b) ~ g`, `. ~ g` or `g ~ a + b`, with its data, may stand for both. With
    `mu` in place of `y`, it tests whether `x` has that mean.

    >>> x = rd.datasets.iris().iloc[:, :4]
    >>> round(rd.hotelling_test(x[50:100], x[100:]).statistic, 3)
    355.472
    """
    by_formula = isinstance(x, str)
    if (
        sum(each is not None for each in (y, mu, data)) != 1
        or (mu if by_formula else data) is not None
    ):
        raise RDiscrimError("give either a second sample y, a mean mu, or a formula with data.")
    if mu is not None:
        rows = as_matrix(x, "x")
        mean = read(aligned(as_matrix(mu, "mu", "row"), rows.keys, rows.p, "mu").rows)
        if len(mean) != 1 or not np.isfinite(mean).all():
            raise RDiscrimError("'mu' must be one point, with a finite number for each column.")
        gap, p, residual_df = whitened(rows, mean[0]).mean(axis=0), rows.p, rows.n - 1
        t2 = rows.n * gap @ gap
    else:
        given = data if y is None else y
        samples = _two_groups(x, given) if by_formula else two_samples(x, y, ("x", "y"))
        roots = canonical_eigenvalues(samples.moments, samples.shared_whitener(pooled=True)[0])
        p, residual_df = samples.parts[0].p, samples.moments.n - 2
        t2 = residual_df * roots[0]
    df = float(p), float(residual_df - p + 1)
    f = float(t2 / residual_df * df[1] / p)
    method = f"Hotelling's {'two' if mu is None else 'one'}-sample test"
    return TestResult(method, "T2", float(t2), df, float(fdtrc(*df, f)), f)
