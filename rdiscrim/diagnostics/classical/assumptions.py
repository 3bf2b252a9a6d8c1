"""R's `shapiro.test` and `bartlett.test`: normality and equal variances, of one variable."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from rdiscrim.core.blocks import Array
from rdiscrim.diagnostics.classical.htest import HTest, data_name
from rdiscrim.diagnostics.classical.measurements import by_group, from_formula, known, measured
from rdiscrim.diagnostics.shapiro_wilk import shapiro_wilk
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import FrameLike, Subset, VectorLike
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.pairing import index_of, refuse_reordered_rows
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


def _samples(x: Any, g: Any, data: Any, subset: Any) -> tuple[dict[Any, Array], str]:
    if isinstance(x, str) and (g is None or data is None):
        values, groups, name = from_formula(x, g if data is None else data, subset)
        return by_group(values, groups), name
    if data is not None or subset is not None:
        raise RDiscrimError("give either a formula with data, or x with g, not both.")
    if g is not None:
        values, groups = measured(x, "x"), as_factor(g, "g")
        if len(values) != len(groups):
            raise RDiscrimError(f"'x' has {len(values)} values, and 'g' has {len(groups)}.")
        refuse_reordered_rows({"x": index_of(x), "g": groups.index})
        return by_group(values, groups), f"{data_name(x, 'x')} and {data_name(g, 'g')}"
    if not isinstance(listed := native(x), Mapping | pd.DataFrame | list | tuple):
        raise RDiscrimError("give each value's group as 'g', or a list of samples as 'x'.")
    named = enumerate(listed, 1) if isinstance(listed, list | tuple) else listed.items()
    return {key: known(measured(each, f"sample {key}")) for key, each in named}, data_name(x, "x")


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
    samples, name = _samples(x, g, data, subset)
    if len(samples) < 2:
        raise RDiscrimError("all observations are in the same group.")
    for group, values in samples.items():
        if len(values) < 2 or not np.ptp(values):
            raise RDiscrimError(f"each group needs two different values, and '{group}' has fewer.")
    df = np.array([len(each) - 1 for each in samples.values()])
    variances, k = np.array([each.var(ddof=1) for each in samples.values()]), len(df) - 1
    correction = 1 + ((1 / df).sum() - 1 / df.sum()) / (3 * k)
    statistic = max(float(df @ np.log(df @ variances / df.sum() / variances) / correction), 0.0)
    method, p = "Bartlett test of homogeneity of variances", float(chdtrc(k, statistic))
    return HTest(method, "Bartlett's K-squared", statistic, k, p, data_name=name)
