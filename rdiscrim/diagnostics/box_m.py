"""Box's test of equal covariance matrices."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import serial_blas
from rdiscrim.diagnostics.responses import grouped_rows
from rdiscrim.diagnostics.significance import TestResult
from rdiscrim.inputs.annotations import FrameLike, TableLike, VectorLike
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import Groups, grouped


def equal_covariances(samples: Groups) -> TestResult:
    """M = (n − K) ln det W − Σ (nₖ − 1) ln det Sₖ, scaled to a chi-square. Box (1949)."""
    from statsmodels.stats.multivariate import test_cov_oneway

    samples.whiteners()  # refuses a singular group by name
    whitener, counts = samples.pooled_whitener(), samples.moments.counts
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
def box_m(
    x: TableLike | str,
    grouping: VectorLike | FrameLike | None = None,
    *,
    data: FrameLike | None = None,
) -> TestResult:
    """heplots's and biotools's `boxM`: Box's test of equal covariances, as a chi-square.

    The formula is `g ~ a + b` or `cbind(a, b) ~ g`. Rows with NA are dropped.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    data : the formula's data, by name.

    Returns
    -------
    A result with `statistic`, `df` and `p_value`.

    >>> rd.box_m("Species ~ .", rd.datasets.iris())
    Box's M test of equal covariance matrices
    <BLANKLINE>
    Chi-squared = 140.94, df = 20, p-value < 2.2e-16
    """
    return equal_covariances(grouped(grouped_rows(x, grouping, data)))
