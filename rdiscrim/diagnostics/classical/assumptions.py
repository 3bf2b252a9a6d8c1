"""R's `shapiro.test`, `bartlett.test` and `var.test`: normality and equal variances."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtr, fdtrc, fdtri

from rdiscrim.diagnostics.classical.htest import ALTERNATIVES, HTest, data_name, one_tail, sided
from rdiscrim.diagnostics.classical.measurements import (
    known,
    measured,
    one_or_two_samples,
    several_samples,
)
from rdiscrim.diagnostics.shapiro_wilk import shapiro_wilk
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import FrameLike, Subset, VectorLike
from rdiscrim.inputs.scalars import as_confidence, as_number
from rdiscrim.signatures import checked_arguments


@checked_arguments("shapiro.test")
def shapiro_test(x: VectorLike) -> HTest:
    """R's `shapiro.test`: the Shapiro–Wilk test of normality.

    Parameters
    ----------
    x : 3 to 5000 numbers. Missing values are left out.

    Returns
    -------
    A result with `statistic` and `p_value`.

    >>> round(rd.shapiro_test(rd.datasets.iris()["Sepal.Width"]).p_value, 4)
    0.1012
    """
    values = known(measured(x, "x"))
    if not 3 <= len(values) <= 5000:
        raise RDiscrimError(f"sample size must be between 3 and 5000, not {len(values)}.")
    if not np.ptp(values):
        raise RDiscrimError("all 'x' values are identical.")
    w, p = shapiro_wilk((values - values.mean()) / np.ptp(values))
    return HTest("Shapiro-Wilk normality test", "W", w, None, p, data_name=data_name(x, "x"))


@checked_arguments("bartlett.test")
def bartlett_test(
    x: VectorLike | FrameLike | Sequence[VectorLike] | str,
    g: VectorLike | FrameLike | None = None,
    *,
    data: FrameLike | None = None,
    subset: Subset | None = None,
) -> HTest:
    """R's `bartlett.test` of equal variances. For several variables at once, there is `box_m`.

    Parameters
    ----------
    x, g : the values and their groups; a formula, `value ~ group`, and its data; or, as `x` alone,
        a list or dict of samples. Missing values are left out.
    data, subset : the formula's data, by name, and as for `lda` the rows to use.

    Returns
    -------
    A result with `statistic`, `parameter` and `p_value`.

    >>> round(rd.bartlett_test("Sepal.Width ~ Species", rd.datasets.iris()).p_value, 4)
    0.3515
    """
    samples, name = several_samples(x, g, data, subset)
    for group, values in samples.items():
        if len(values) < 2 or not np.ptp(values):
            raise RDiscrimError(f"each group needs two different values, and '{group}' has fewer.")
    df = np.array([len(each) - 1 for each in samples.values()])
    variances, k = np.array([each.var(ddof=1) for each in samples.values()]), len(df) - 1
    correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * k)
    statistic = max(float(df @ np.log(df @ variances / df.sum() / variances) / correction), 0.0)
    method, p = "Bartlett test of homogeneity of variances", float(chdtrc(k, statistic))
    return HTest(method, "Bartlett's K-squared", statistic, k, p, data_name=name)


@checked_arguments("var.test")
def var_test(
    x: VectorLike | str,
    y: VectorLike | FrameLike | None = None,
    ratio: float = 1,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
    *,
    data: FrameLike | None = None,
    subset: Subset | None = None,
) -> HTest:
    """R's `var.test`: the F test of two variances. Missing values are left out.

    Parameters
    ----------
    x, y : two samples; or a formula, `value ~ group`, and its data.
    ratio : the first variance over the second, under the null hypothesis.
    alternative, conf_level, data, subset : as for `t_test`.

    Returns
    -------
    A result with `statistic parameter p_value conf_int estimate`.

    >>> round(rd.var_test("Sepal.Width ~ Species", rd.datasets.iris()[50:]).p_value, 4)
    0.849
    """
    ratio = as_number(ratio, "ratio", "above 0", lambda value: value > 0)
    alternative = choose("alternative", alternative, list(ALTERNATIVES))
    level, samples = as_confidence(conf_level), one_or_two_samples(x, y, False, data, subset)
    if len(samples.values) < 2 or any(len(v) < 2 or not np.ptp(v) for v in samples.values):
        raise RDiscrimError("the test needs two samples, each with two different values.")
    first, second = samples.values
    df, estimate = (len(first) - 1, len(second) - 1), float(first.var(ddof=1) / second.var(ddof=1))
    tail, f = one_tail(level, alternative), estimate / ratio
    low = 0 if alternative == "less" else estimate / fdtri(*df, 1 - tail)
    high = np.inf if alternative == "greater" else estimate / fdtri(*df, tail)
    return HTest(
        "F test to compare two variances",
        "F",
        f,
        df,
        sided(fdtr(*df, f), fdtrc(*df, f), alternative),
        data_name=samples.name,
        conf_int=np.array([low, high]),
        conf_level=level,
        estimate=pd.Series({"ratio of variances": estimate}),
        null_value=pd.Series({"ratio of variances": ratio}),
        alternative=alternative,
        _by_subtraction=alternative == "greater" or (alternative != "less" and f > 1),
    )
