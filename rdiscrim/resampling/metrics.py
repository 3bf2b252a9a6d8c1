"""caret's measures of held-out predictions, and their summary over resamples."""

from __future__ import annotations

import math
import statistics
from collections.abc import Sequence

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.posterior import Posteriors


def _area_under_curve(cases: Array, controls: Array) -> float:
    """The chance that a case scores higher than a control, with half for a tie."""
    controls = np.sort(controls)
    below = np.searchsorted(controls, cases, "left") + np.searchsorted(controls, cases, "right")
    return float(below.sum() / (2 * len(cases) * len(controls)))


def measure(truth: Array, found: Posteriors, groups: int) -> dict[str, float]:
    """Every measure that applies. One that is undefined, as with no rows, is NaN."""
    known = found.best >= 0
    truth, best = truth[known].astype(np.intp), found.best[known]
    counts = np.bincount(truth * groups + best, minlength=groups**2).reshape(groups, groups)
    n = counts.sum()
    with np.errstate(all="ignore"):
        accuracy, chance = np.trace(counts) / n, counts.sum(axis=0) @ counts.sum(axis=1) / n**2
        figures: dict[str, float] = {
            "Accuracy": accuracy,
            "Kappa": (accuracy - chance) / (1 - chance),
        }
        if found.posterior.shape[1] == 2:
            first = found.posterior[known, 0]
            figures["ROC"] = _area_under_curve(first[truth == 0], first[truth == 1])
            figures["Sens"], figures["Spec"] = counts.diagonal() / counts.sum(axis=1)
    return {name: float(value) for name, value in figures.items()}


def mean_and_sd(values: Sequence[float]) -> tuple[float, float]:
    """Of the values that are not NaN. The mean is exact, so that tunings tie where R's do."""
    known = [value for value in values if not math.isnan(value)]
    mean = statistics.mean(known) if known else math.nan
    return mean, float(np.std(known, ddof=1)) if len(known) > 1 else math.nan
