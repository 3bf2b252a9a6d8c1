"""Hotelling's (1931) test: T² = n₁n₂/(n₁ + n₂) times the squared distance between the means."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import fdtrc

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.diagnostics.responses import grouped_rows
from rdiscrim.diagnostics.significance import TestResult
from rdiscrim.diagnostics.wilks import canonical_eigenvalues
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.annotations import FrameLike, TableLike
from rdiscrim.inputs.matrix import aligned, as_matrix
from rdiscrim.results import Fields
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import Groups, grouped, two_samples, whitened


@dataclass(frozen=True)
class _Stats(Fields):
    statistic: float
    df: Array


class HotellingTest(TestResult):
    """Hotelling's class "hotelling.test"."""

    def _in_r(self) -> dict[str, Any]:
        return {"stats": _Stats(self.statistic, np.array(self.df)), "pval": self.p_value}


def _two_groups(formula: str, data: Any) -> Groups:
    samples = grouped(grouped_rows(formula, data, None))
    if len(groups := samples.names.groups) != 2:
        raise RDiscrimError(
            f"Hotelling's test compares two groups, and there are {len(groups)}: "
            f"{listing(groups)}. Select the rows of two, or use manova."
        )
    return samples


@checked_arguments("hotelling.test")
@serial_blas
def hotelling_test(
    x: TableLike | str,
    y: TableLike | None = None,
    *,
    mu: TableLike | None = None,
    data: FrameLike | None = None,
) -> TestResult:
    """Hotelling's `hotelling.test`: T² for equal means of `x` and `y`, which share a covariance.

    Parameters
    ----------
    x, y : two samples; or a formula, `cbind(a, b) ~ g`, `. ~ g` or `g ~ a + b`, and its data.
    mu : in place of `y`, the mean to test `x` against.
    data : the formula's data, by name.

    Returns
    -------
    A result with `statistic` (T²), `approx_f`, `df` and `p_value`.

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
        given: Any = data if y is None else y
        samples = _two_groups(str(x), given) if by_formula else two_samples(x, given, ("x", "y"))[0]
        roots = canonical_eigenvalues(samples.moments, samples.pooled_whitener())
        p, residual_df = samples.moments.means.shape[1], samples.moments.n - 2
        t2 = residual_df * roots[0]
    df = float(p), float(residual_df - p + 1)
    f = float(t2 / residual_df * df[1] / p)
    method = f"Hotelling's {'two' if mu is None else 'one'}-sample test"
    return HotellingTest(method, "T2", float(t2), df, float(fdtrc(*df, f)), f)
