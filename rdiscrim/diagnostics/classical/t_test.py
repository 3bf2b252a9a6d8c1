"""R's `t.test`."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from rdiscrim.core.blocks import Array
from rdiscrim.core.whitening import EPS
from rdiscrim.diagnostics.classical.htest import ALTERNATIVES, HTest, data_name
from rdiscrim.diagnostics.classical.measurements import by_group, from_formula, known, measured
from rdiscrim.errors import RDiscrimError, choose, listing
from rdiscrim.inputs.annotations import FrameLike, Subset, VectorLike
from rdiscrim.inputs.level_order import GIVE_LEVELS, refuse_open_order
from rdiscrim.inputs.pairing import index_of, refuse_reordered_rows
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments


class _Samples(NamedTuple):
    """One or two samples by the names of their means, with what is tested and the data's name."""

    values: dict[str, Array]
    subject: str
    name: str


def _groups(formula: str, data: Any, subset: Any) -> _Samples:
    values, groups, name = from_formula(formula, data, subset)
    samples = by_group(values, groups)
    if len(samples) != 2:
        raise RDiscrimError(
            f"grouping factor must have exactly 2 levels, and has {listing(samples)}. Select the "
            "rows of two, or use aov."
        )
    if groups.sorted_by_default:
        refuse_open_order(list(samples), "the sign of the difference", GIVE_LEVELS)
    first, second = map(label, samples)
    means = {f"mean in group {label(level)}": each for level, each in samples.items()}
    return _Samples(means, f"difference in means between group {first} and group {second}", name)


def _vectors(x: Any, y: Any, paired: bool) -> _Samples:
    first, name = measured(x, "x"), data_name(x, "x")
    if y is None and not paired:
        return _Samples({"mean of x": known(first)}, "mean", name)
    second, name = measured(y, "y"), f"{name} and {data_name(y, 'y')}"
    if not paired:
        means = {"mean of x": known(first), "mean of y": known(second)}
        return _Samples(means, "difference in means", name)
    if len(first) != len(second):
        raise RDiscrimError(
            f"a paired test needs equal lengths, not {len(first)} and {len(second)}."
        )
    refuse_reordered_rows({"x": index_of(x), "y": index_of(y)})
    return _Samples({"mean difference": known(first - second)}, "mean difference", name)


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
    below, above = float(stdtr(df, t)), float(stdtr(df, -t))
    return {"two.sided": 2 * min(below, above), "less": below, "greater": above}[alternative]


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
    level = as_number(conf_level, "conf_level", "between 0 and 1", lambda v: 0 < v < 1)
    if isinstance(x, str) and not paired and (y is None or data is None):
        samples = _groups(x, y if data is None else data, subset)
    elif isinstance(x, str) or data is not None or subset is not None:
        raise RDiscrimError("give either a formula with data, or x and y, which may be paired.")
    else:
        samples = _vectors(x, y, paired)
    error, df = _error(list(samples.values.values()), pooled)
    means = pd.Series({name: each.mean() for name, each in samples.values.items()})
    if error <= 10 * EPS * means.abs().max():
        raise RDiscrimError("data are essentially constant.")
    centre = float(means.iloc[0] - means.iloc[1:].sum())
    margin = -stdtrit(df, (1 - level) / (1 + (alternative == "two.sided"))) * error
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
        estimate=means,
        null_value=pd.Series({samples.subject: mu}),
        alternative=alternative,
        stderr=error,
    )
