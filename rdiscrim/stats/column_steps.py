"""Learning the steps of caret's preprocessing that take one column at a time."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.shaping import yeo_johnson

_BOX_COX_POWERS = -2 + 0.1 * np.arange(41)  # rounded as R's are, which decides 0.2 and 0.8
_LEAST_DISTINCT = 3
_WIDEST_POWER, _AT_THE_LIMIT, _TOLERANCE = 3, 0.001, 1e-4


def _known(column: Array) -> Array:
    return np.asarray(column[~np.isnan(column)])


def is_constant(column: Array) -> bool:
    return len(np.unique(_known(column))) < 2


def is_nearly_constant(column: Array, frequency_ratio: float, percent_distinct: float) -> bool:
    """Whether it has few distinct values, and the commonest is far commoner than the next."""
    counts = np.sort(np.unique(_known(column), return_counts=True)[1])
    if len(counts) < 2:
        return True
    has_few = 100 * len(counts) / len(column) <= percent_distinct
    return bool(has_few and counts[-1] / counts[-2] > frequency_ratio)


def box_cox_power(column: Array) -> float:
    """The likeliest of −2, −1.9, …, 2; NaN unless the values are positive and varied.

    Divided by their geometric mean, the values have the least variance at that power.
    """
    from scipy.special import boxcox

    values = _known(column)
    if len(np.unique(values)) < _LEAST_DISTINCT or values.min() <= 0:
        return np.nan
    relative = values / np.exp(np.log(values).mean())
    with np.errstate(all="ignore"):
        variances = [boxcox(relative, power).var() for power in _BOX_COX_POWERS]
    return float(_BOX_COX_POWERS[np.nanargmin(variances)])


def yeo_johnson_power(column: Array) -> float:
    """The likeliest power, by Brent's search; NaN if that is at −3 or 3, or values are few."""
    from scipy.optimize import fminbound

    values = _known(column)
    if len(np.unique(values)) < _LEAST_DISTINCT:
        return np.nan
    log_slopes = np.sign(values) @ np.log1p(np.abs(values))

    def loss(power: float) -> float:
        spread = np.log(yeo_johnson(values, power).var())
        return float(len(values) / 2 * spread - (power - 1) * log_slopes)

    with np.errstate(all="ignore"):
        best = float(fminbound(loss, -_WIDEST_POWER, _WIDEST_POWER, xtol=_TOLERANCE, disp=0))
    return best if abs(best) < _WIDEST_POWER - _AT_THE_LIMIT else np.nan
