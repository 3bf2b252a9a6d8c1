"""The area under a ROC curve and DeLong's interval for it, as numbers that print as pROC's do.

DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44, 837–845.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import ndtri

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.rformat import number


class Auc(float):
    """An area under the curve. Anything computed from it is a plain float."""

    def __repr__(self) -> str:
        return f"Area under the curve: {number(self, 4)}"


class AucInterval(np.ndarray[Any, np.dtype[np.float64]]):
    """The lower limit, the area and the upper limit. Anything computed from them is plain."""

    conf_level: float | None = None

    def __str__(self) -> str:
        if self.conf_level is None:
            return str(np.asarray(self))
        lower, _, upper = (number(value, 4) for value in self.tolist())
        return f"{number(100 * self.conf_level)}% CI: {lower}-{upper} (DeLong)"

    __repr__ = __str__

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()] if array.ndim == 0 else np.asarray(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return _interval, (self.tolist(), self.conf_level)

    def __deepcopy__(self, memo: Any) -> AucInterval:
        return _interval(self.tolist(), self.conf_level)


def _interval(values: list[float], conf_level: float | None) -> AucInterval:
    interval = np.array(values).view(AucInterval)
    interval.conf_level = conf_level
    return interval


def area(controls: Array, cases: Array) -> Auc:
    """P(case > control) + P(case = control)/2, from the counts at each score in rising order."""
    pairs = cases @ (2 * controls.cumsum() - controls)
    return Auc(int(pairs) / (2 * int(controls.sum()) * int(cases.sum())))


def _share_below(sample: Array, scores: Array) -> Array:
    """For each score, the share of the sample below it, with half of those that equal it."""
    ordered, order = np.sort(sample), scores.argsort()
    rising, shares = scores[order], np.empty(len(scores))  # a search in order stays in the cache
    shares[order] = ordered.searchsorted(rising, "left") + ordered.searchsorted(rising, "right")
    return shares / (2 * len(sample))


def row_placements(controls: Array, cases: Array) -> list[Array]:
    """Each case's share of controls below it, and each control's share of cases above it."""
    return [_share_below(controls, cases), 1 - _share_below(cases, controls)]


def area_variance(placements: list[Array]) -> float:
    """The sum, over the two samples, of the variance of their placements divided by their size."""
    cases, controls = map(len, placements)
    if min(cases, controls) < 2:
        raise RDiscrimError(
            f"DeLong's method needs two controls and two cases, and there are {controls} and "
            f"{cases}."
        )
    return float(sum(each.var(ddof=1) / len(each) for each in placements))


def delong_interval(centre: float, placements: list[Array], conf_level: float) -> AucInterval:
    """The normal interval about the area, cut to [0, 1]."""
    margin = -ndtri((1 - conf_level) / 2) * np.sqrt(area_variance(placements))
    if centre == 1:
        warn("ci_auc() of a ROC curve with AUC == 1 is always 1-1 and can be misleading.")
    return _interval([max(centre - margin, 0.0), centre, min(centre + margin, 1.0)], conf_level)
