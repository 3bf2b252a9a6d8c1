"""The shape of one sample: Tukey's hinges and outliers, skewness and kurtosis."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.summaries import mean
from rdiscrim.base.values import Values, as_floats, as_vector, numbers
from rdiscrim.errors import RDiscrimError


def fivenum(x: Values) -> np.ndarray:
    """The least value, Tukey's hinges around the median, and the greatest. NA is left out."""
    ordered = np.sort(as_floats(as_vector(x).dropna()))
    if not len(ordered):
        return np.full(5, np.nan)
    half = (len(ordered) + 1) // 2
    parts = ordered[:1], ordered[:half], ordered, ordered[-half:], ordered[-1:]
    return np.array(list(map(np.median, parts)))


def boxplot_stats(x: Values, coef: float = 1.5) -> dict[str, Any]:
    """R's `boxplot.stats`. `out` has what lies over `coef` times the box's length outside it."""
    values, stats = numbers(as_vector(x)).dropna(), fivenum(x)
    length = stats[3] - stats[1]
    if coef <= 0 or np.isinf(length) or (len(values) and np.isnan(length)):
        raise RDiscrimError("the box must be of finite length, and coef above 0.")
    is_far = (values < stats[1] - coef * length) | (values > stats[3] + coef * length)
    stats[[0, 4]] = values[~is_far].min(), values[~is_far].max()
    conf = stats[2] + np.array([-1.58, 1.58]) * length / np.sqrt(len(values) or np.nan)
    return {"stats": pd.Series(stats), "n": len(values), "conf": conf, "out": values[is_far]}


def _standard_moment(x: Values, power: int, na_rm: bool) -> np.float64:
    """The mean power of the deviations, over that of the standard deviation."""
    values = as_floats(as_vector(x).dropna() if na_rm else as_vector(x))
    gaps, n = values - mean(values), np.float64(len(values))
    with np.errstate(all="ignore"):
        return np.float64((gaps**power).sum() / n / ((gaps**2).sum() / (n - 1)) ** (power / 2))


def skewness(x: Values, na_rm: bool = False) -> np.float64:
    """e1071's default, b₁ of Joanes and Gill (1998)."""
    return _standard_moment(x, 3, na_rm)


def kurtosis(x: Values, na_rm: bool = False) -> np.float64:
    """e1071's default, b₂ of Joanes and Gill (1998), which is 0 for a normal distribution."""
    return _standard_moment(x, 4, na_rm) - 3
