"""pROC's `coords`: the figures at chosen points of a ROC curve."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.diagnostics.roc import Roc
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import NumbersLike
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.signatures import checked_arguments

_AXES = ("threshold", "specificity", "sensitivity")
_OF_ONE_LESS = ("specificity", "sensitivity", "accuracy", "npv", "ppv")


def _figures(curve: Roc, points: Array, odds: float) -> dict[str, Array]:
    """For `points`, whose rows are the three axes. `odds` weigh specificity against sensitivity."""
    threshold, specificity, sensitivity = points
    controls, cases = len(curve.controls), len(curve.cases)
    tn, tp = specificity * controls, sensitivity * cases
    fp, fn = controls - tn, cases - tp
    with np.errstate(all="ignore"):
        found = dict(zip(_AXES, points, strict=True))
        found |= {
            "accuracy": (tn + tp) / (controls + cases),
            "tn": tn,
            "tp": tp,
            "fn": fn,
            "fp": fp,
        }
        found |= {"npv": tn / (tn + fn), "ppv": tp / (tp + fp), "fdr": fp / (tp + fp)}
        found |= {"fpr": 1 - specificity, "tpr": sensitivity}
        found |= {"tnr": specificity, "fnr": 1 - sensitivity}
        found |= {f"1-{name}": 1 - found[name] for name in _OF_ONE_LESS}
        found |= {"precision": found["ppv"], "recall": sensitivity}
        found |= {"lr_pos": sensitivity / found["fpr"], "lr_neg": found["fnr"] / specificity}
    found["youden"] = sensitivity + odds * specificity
    found["closest.topleft"] = found["fnr"] ** 2 + odds * found["fpr"] ** 2
    return found


def _at_threshold(curve: Roc, threshold: float) -> list[float]:
    sign = 1 if curve.direction == "<" else -1
    specificity = np.mean(sign * curve.controls < sign * threshold)
    return [threshold, float(specificity), float(np.mean(sign * curve.cases >= sign * threshold))]


def _at_share(points: Array, axis: int, share: float) -> Array:
    """The best point with this specificity or sensitivity; or else one between two points."""
    if not 0 <= share <= 1:
        raise RDiscrimError(f"a {_AXES[axis]} must be from 0 to 1, not {share:g}.")
    points = points if axis == 1 else points[:, ::-1]
    after = int(np.searchsorted(points[axis], share))
    low, high = points[1:, after - 1], points[1:, after]
    if high[axis - 1] == share:
        return np.asarray(points[:, after])
    between = low + (high - low) * (share - low[axis - 1]) / (high - low)[axis - 1]
    return np.array([np.nan, *between])


def _odds(weights: Any) -> float:
    values = as_numbers(as_vector(weights, "best_weights"), "best_weights")
    if len(values) != 2 or not (0 < values[0] < np.inf and 0 < values[1] < 1):
        raise RDiscrimError("'best_weights' must be a cost above 0, and a prevalence below 1.")
    return float((1 - values[1]) / (values[0] * values[1]))


@checked_arguments("coords")
def coords(
    roc: Roc,
    x: NumbersLike | str = "all",
    input: str = "threshold",
    ret: str | Sequence[str] = _AXES,
    *,
    best_method: str = "youden",
    best_weights: Sequence[float] = (1, 0.5),
    transpose: bool = False,
) -> pd.DataFrame:
    """pROC's `coords`: the best threshold of a ROC curve, or its figures at given points.

    Parameters
    ----------
    roc : a curve from `roc`.
    x : "best", "all", or values of `input`.
    input : "threshold", "specificity" or "sensitivity". Between two of the curve's points, the
        figures are interpolated and the threshold is missing.
    ret : the figures to give, such as "accuracy", "ppv", "npv" or "youden"; or "all".
    best_method : "youden" or "closest.topleft". Equally good points all get a row.
    best_weights : the cost of a missed case relative to a false alarm, and the prevalence.
    transpose : only False.

    Returns
    -------
    A frame with a row for each point.

    >>> rd.coords(rd.roc("Species ~ Sepal.Length", rd.datasets.iris()[50:]), "best")
       threshold  specificity  sensitivity
    0       6.15         0.68         0.78
    1       6.25         0.72         0.74
    """
    if not isinstance(roc, Roc):
        raise RDiscrimError(f"coords needs a curve from roc, not {type(roc).__name__}.")
    if as_flag(transpose, "transpose"):
        raise RDiscrimError("transpose=True is not supported. Take the result's .T.")
    axis, odds = _AXES.index(choose("input", input, _AXES)), _odds(best_weights)
    method = choose("best_method", best_method, ("youden", "closest.topleft", "topleft"))
    points = np.array([roc.thresholds, roc.specificities, roc.sensitivities])
    if not isinstance(x, str):
        values = as_numbers(as_vector(np.atleast_1d(np.asarray(x)), "x"), "x").astype(float)
        if np.isnan(values).any():
            raise RDiscrimError("'x' has a missing value.")
        found = [_at_share(points, axis, v) if axis else _at_threshold(roc, v) for v in values]
        points = np.array(found, float).reshape(-1, 3).T
    elif choose("x", x, ("all", "best")) == "best":
        figures = _figures(roc, points, odds)
        merit = figures["youden"] if method == "youden" else -figures["closest.topleft"]
        points = points[:, merit >= merit.max() - 1e-13 * (1 + odds)]
    figures, wanted = _figures(roc, points, odds), np.ravel(ret).tolist()
    wanted = (
        list(figures) if wanted == ["all"] else ["threshold" if w == "t" else w for w in wanted]
    )
    return pd.DataFrame(figures)[[choose("ret", name, list(figures)) for name in wanted]]
