"""R's `t.test`."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from rdiscrim.core.blocks import Array
from rdiscrim.core.whitening import EPS
from rdiscrim.diagnostics.classical.htest import ALTERNATIVES, HTest, one_tail, sided
from rdiscrim.diagnostics.classical.measurements import Samples, one_or_two_samples
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import FrameLike, Subset, VectorLike
from rdiscrim.inputs.scalars import as_confidence, as_flag, as_number
from rdiscrim.signatures import checked_arguments


def _subjects(samples: Samples, paired: bool) -> tuple[list[str], str]:
    """R's names for the means, and for what is tested."""
    if paired:
        return ["mean difference"], "mean difference"
    if samples.groups:
        groups = [f"group {each}" for each in samples.groups]
        subject = f"difference in means between {' and '.join(groups)}"
        return [f"mean in {each}" for each in groups], subject
    if len(samples.values) == 1:
        return ["mean of x"], "mean"
    return ["mean of x", "mean of y"], "difference in means"


def _error(samples: list[Array], pooled: bool) -> tuple[float, float]:
    """The standard error and its df: from one variance, or else by Welch and Satterthwaite."""
    sizes = np.array([len(each) for each in samples])
    if sizes.min() < (1 if pooled else 2) or sizes.sum() <= len(sizes):
        raise RDiscrimError(f"not enough observations: there are {' and '.join(map(str, sizes))}.")
    squares = np.array([each.var() for each in samples]) * sizes
    if pooled:
        df = sizes.sum() - len(sizes)
        return float(np.sqrt(squares.sum() / df * (1 / sizes).sum())), float(df)
    parts = squares / (sizes - 1) / sizes
    with np.errstate(invalid="ignore"):
        return float(np.sqrt(parts.sum())), float(
            1 / ((parts / parts.sum()) ** 2 @ (1 / (sizes - 1)))
        )


def t_p_value(t: float, df: float, alternative: str) -> float:
    return sided(stdtr(df, t), stdtr(df, -t), alternative)


@checked_arguments("t.test")
def t_test(
    x: VectorLike | str,
    y: VectorLike | FrameLike | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    var_equal: bool = False,
    conf_level: float = 0.95,
    *,
    data: FrameLike | None = None,
    subset: Subset | None = None,
) -> HTest:
    """R's `t.test`, of one mean or of the difference of two. Missing values are left out.

    Parameters
    ----------
    x, y : one or two samples; or a formula, `value ~ group`, and its data.
    alternative : "two.sided", "less" or "greater".
    mu : the mean, or the first mean less the second, under the null hypothesis.
    paired : whether `x` and `y` are pairs.
    var_equal : whether to pool the variances. As in R, the default is Welch's test.
    conf_level : the interval's level.
    data, subset : the formula's data, by name, and as for `lda` the rows to use.

    Returns
    -------
    A result with `statistic parameter p_value conf_int estimate stderr`.

    >>> round(rd.t_test("Sepal.Width ~ Species", rd.datasets.iris()[50:]).p_value, 6)
    0.001819
    """
    alternative = choose("alternative", alternative, list(ALTERNATIVES))
    mu, paired, pooled = (
        as_number(mu, "mu"),
        as_flag(paired, "paired"),
        as_flag(var_equal, "var_equal"),
    )
    level = as_confidence(conf_level)
    samples = one_or_two_samples(x, y, paired, data, subset)
    error, df = _error(samples.values, pooled)
    names, subject = _subjects(samples, paired)
    means = [float(each.mean()) for each in samples.values]
    if error <= 10 * EPS * max(map(abs, means)):
        raise RDiscrimError("data are essentially constant.")
    centre = means[0] - sum(means[1:])
    margin = -stdtrit(df, one_tail(level, alternative)) * error
    below, above = (np.inf if alternative == side else margin for side in ("less", "greater"))
    kinds = ("Paired" if paired else "One Sample"), f"{'' if pooled else 'Welch '}Two Sample"
    t = (centre - mu) / error
    return HTest(
        f"{kinds[len(means) - 1]} t-test",
        "t",
        t,
        df,
        t_p_value(t, df, alternative),
        data_name=samples.name,
        conf_int=np.array([centre - below, centre + above]),
        conf_level=level,
        estimate=pd.Series(means, names),
        null_value=pd.Series({subject: mu}),
        alternative=alternative,
        stderr=error,
    )
