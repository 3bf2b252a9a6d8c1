"""ROCR's `prediction` and `performance`, for one set of scores.

R's slots are fields, with an underscore for the dot. As there, each is a list with one item.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_text
from rdiscrim.base.devices import pyplot
from rdiscrim.base.factors import as_factor
from rdiscrim.base.graphics import new_plot
from rdiscrim.base.operators import round_
from rdiscrim.base.palette import rainbow
from rdiscrim.base.values import Values, Vector, as_floats, as_table, as_vector, is_table, kind_of
from rdiscrim.errors import RDiscrimError, choose, listing
from rdiscrim.plots.ldahist import pretty_step
from rdiscrim.results import Fields

Slot = list[np.ndarray]

# Each measure's title, and its values from the counts at each cutoff.
MEASURES: dict[str, tuple[str, Callable[[Any], np.ndarray]]] = {
    "cutoff": ("Cutoff", lambda n: n.cutoffs),
    "acc": ("Accuracy", lambda n: (n.tp + n.tn) / n.rows),
    "err": ("Error Rate", lambda n: (n.fp + n.fn) / n.rows),
    "tpr": ("True positive rate", lambda n: n.tp / (n.tp + n.fn)),
    "rec": ("Recall", lambda n: n.tp / (n.tp + n.fn)),
    "sens": ("Sensitivity", lambda n: n.tp / (n.tp + n.fn)),
    "fnr": ("False negative rate", lambda n: n.fn / (n.tp + n.fn)),
    "fpr": ("False positive rate", lambda n: n.fp / (n.fp + n.tn)),
    "tnr": ("True negative rate", lambda n: n.tn / (n.fp + n.tn)),
    "spec": ("Specificity", lambda n: n.tn / (n.fp + n.tn)),
    "ppv": ("Positive predictive value", lambda n: n.tp / (n.tp + n.fp)),
    "prec": ("Precision", lambda n: n.tp / (n.tp + n.fp)),
    "npv": ("Negative predictive value", lambda n: n.tn / (n.tn + n.fn)),
    "rpp": ("Rate of positive predictions", lambda n: (n.tp + n.fp) / n.rows),
    "lift": ("Lift value", lambda n: n.tp / (n.tp + n.fn) / ((n.tp + n.fp) / n.rows)),
}


@dataclass(frozen=True, eq=False, repr=False)
class CutoffCounts(Fields):
    """ROCR's class "prediction". A row is called positive if its score is the cutoff or more."""

    cutoffs: Slot
    tp: Slot
    fp: Slot
    tn: Slot
    fn: Slot

    def __repr__(self) -> str:
        rows = int(self.tn[0][0] + self.fn[0][0])
        return f"A prediction instance\n  with {rows} data points"


@dataclass(frozen=True, eq=False, repr=False)
class Performance(Fields):
    """ROCR's class "performance". The slots that a measure does not fill are empty."""

    x_name: str
    y_name: str
    alpha_name: str
    x_values: Slot
    y_values: Slot
    alpha_values: Slot

    def __repr__(self) -> str:
        if not self.x_values:
            return f"A performance instance\n  '{self.y_name}'"
        return (
            f"A performance instance\n  '{self.x_name}' vs. '{self.y_name}' "
            f"(alpha: '{self.alpha_name}')\n  with {len(self.x_values[0])} data points"
        )


def _one_run(x: Values, what: str) -> Vector:
    if is_table(x) and x.shape[1] != 1:
        raise RDiscrimError(f"the {what} must be one column, and there are {x.shape[1]}.")
    values = as_table(x).iloc[:, 0] if is_table(x) else as_vector(x)
    if values.isna().any():
        raise RDiscrimError(f"some of the {what} are missing. Drop those rows first.")
    return values


def _classes(labels: Vector) -> list[str]:
    """From negative to positive. Only an ordered factor keeps its own order."""
    if kind_of(labels) == "factor" and not labels.cat.ordered:
        labels = as_text(as_vector(labels.cat.categories))
    return list(as_factor(labels).cat.categories)


def prediction(predictions: Values, labels: Values, label_ordering: Values = None) -> CutoffCounts:
    """ROCR's `prediction`: the counts of true and false calls, with each score as the cutoff.

    The positive class is the second of `label_ordering`, or else the one that sorts last.
    """
    scores, labels = _one_run(predictions, "predictions"), _one_run(labels, "labels")
    if kind_of(scores) != "number" or not np.isfinite(as_floats(scores)).all():
        raise RDiscrimError("the predictions must be finite numbers, such as a class's posteriors.")
    if len(scores) != len(labels):
        raise RDiscrimError(f"there are {len(scores)} predictions and {len(labels)} labels.")
    texts = as_text(labels).to_numpy()
    classes = _classes(labels) if label_ordering is None else as_text(as_vector(label_ordering))
    if len(classes) != 2 or {*texts} != {*classes}:
        raise RDiscrimError(
            f"two classes are needed, each with rows. The classes are {listing(classes)}, and the "
            f"labels have {listing(dict.fromkeys(texts))}."
        )
    falling, places = np.unique(-as_floats(scores), return_inverse=True)
    fp, tp = (np.append(0, np.bincount(places, texts == each).cumsum()) for each in classes)
    return CutoffCounts([np.append(np.inf, -falling)], [tp], [fp], [fp[-1] - fp], [tp[-1] - tp])


def performance(found: CutoffCounts, measure: str, x_measure: str = "cutoff") -> Performance:
    """ROCR's `performance`: one measure against another at each cutoff, or "auc" alone."""
    slots = {name: each[0] for name, each in vars(found).items()}
    counts = SimpleNamespace(**slots, rows=slots["tp"][-1] + slots["fp"][-1])
    if (measure, x_measure) == ("auc", "cutoff"):
        pairs = np.diff(counts.fp) @ (counts.tp[1:] + counts.tp[:-1]) / 2
        area = pairs / (counts.tp[-1] * counts.fp[-1])
        return Performance("None", "Area under the ROC curve", "none", [], [area], [])
    x_name, x_of = MEASURES[choose("x_measure", x_measure, tuple(MEASURES))]
    y_name, y_of = MEASURES[choose("measure", measure, tuple(MEASURES))]
    alpha_name, alphas = ("none", []) if x_measure == "cutoff" else ("Cutoff", found.cutoffs)
    with np.errstate(invalid="ignore"):
        return Performance(x_name, y_name, alpha_name, [x_of(counts)], [y_of(counts)], alphas)


def _colour_key(shades: list[str], low: float, high: float, ends: np.ndarray) -> None:
    """On the right edge, from the first to the last of the ticks that R's y axis has."""
    ax, step = pyplot().gca(), pretty_step(ends, 5, bias=0.8)
    ticks = step * np.arange(np.ceil(ends[0] / step - 1e-10), ends[1] / step + 1e-10)
    feet, height = np.linspace(ticks[0], ticks[-1], len(shades), retstep=True)
    right, width = ax.get_xlim()[1], np.ptp(ax.get_xlim()) / 108
    look = {"align": "edge", "color": shades[:-1], "edgecolor": shades[:-1]}
    ax.bar(right - width, height, width, feet[:-1] - height, **look)
    cutoffs = round_(pd.Series(np.linspace(low, high, len(ticks))), 2)
    ax.secondary_yaxis("right").set_ticks(ticks, as_text(cutoffs).tolist())


def _colorized(x: np.ndarray, y: np.ndarray, cutoffs: np.ndarray, line: Any, has_key: bool) -> None:
    """Each step has the shade of the cutoff at its start. Inf is a mean gap beyond the rest."""
    finite = cutoffs[np.isfinite(cutoffs)]
    if len(finite) < 2 or pyplot().gca().yaxis_inverted():
        raise RDiscrimError("colours need two cutoffs or more, and a y axis that rises.")
    cutoffs = np.minimum(cutoffs, finite.max() + np.abs(np.diff(finite)).mean())
    shades, low, high = rainbow(256, 4 / 6).tolist()[::-1], cutoffs.min(), cutoffs.max()
    if has_key:
        _colour_key(shades, low, high, np.array(pyplot().ylim()))
    places = np.searchsorted(np.linspace(low, high, 257)[1:-1], cutoffs[:-1], "right")
    for at, place in enumerate(places):
        pyplot().plot(x[at : at + 2], y[at : at + 2], **line | {"color": shades[place]})


def plot_performance(
    curve: Performance,
    *,
    add: bool = False,
    colorize: bool = False,
    line: Any = None,
    **options: Any,
) -> None:
    """ROCR's `plot`. `line` has matplotlib's settings, and the rest `new_plot`'s."""
    if not curve.x_values:
        raise RDiscrimError("an area has no curve. Plot performance(found, 'tpr', 'fpr').")
    if colorize and not curve.alpha_values:
        raise RDiscrimError("the cutoffs are on the x axis, and so give no colours.")
    x, y = curve.x_values[0], curve.y_values[0]
    shown = np.isfinite(x + y)
    if not add:
        options = {"xlabel": curve.x_name, "ylabel": curve.y_name, **options}
        new_plot(x[shown], y[shown], **options)
    if colorize:
        _colorized(x[shown], y[shown], curve.alpha_values[0][shown], line or {}, not add)
    else:
        pyplot().plot(x[shown], y[shown], **line or {"color": "black"})
