"""caret's confusion matrix and its figures."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, read
from rdiscrim.diagnostics.classical.hit_rates import asymmetry, exact_interval
from rdiscrim.diagnostics.confusion_text import confusion_text
from rdiscrim.errors import RDiscrimError, choose, listing
from rdiscrim.inputs.annotations import Label, TableLike, VectorLike
from rdiscrim.inputs.labels import find_level, level_positions
from rdiscrim.inputs.level_order import refuse_open_order
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.tables import shared_levels, table

_TRUTH = re.compile("true|truth|actual|reference|^obs|真实|实际")
_PREDICTION = re.compile("pred|预测")
_HIDDEN = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}


@dataclass(frozen=True, eq=False, repr=False)
class ConfusionMatrix(Result):
    """For two classes `by_class` is about the `positive` one; for more, it has a row each."""

    positive: Any
    table: pd.DataFrame
    overall: pd.Series[float]
    by_class: Any
    mode: str

    def _figures(self) -> list[pd.DataFrame]:
        """Those overall, and those by class that the `mode` shows."""
        title = f"Class: {rformat.label(self.positive)}"
        by_class = self.by_class.to_frame(title) if len(self.table) == 2 else self.by_class.T
        return [self.overall.to_frame("Overall"), by_class.drop(index=_HIDDEN[self.mode])]

    def _blocks(self) -> dict[str, Any]:
        overall, by_class = self._figures()
        return {"Confusion matrix": self.table, "Statistics": overall, "By class": by_class}

    def __repr__(self) -> str:
        positive = self.positive if len(self.table) == 2 else None
        return confusion_text(self.table, self.overall, self._figures()[1], positive)


def _overall(counts: Array) -> pd.Series[float]:
    n, right = int(counts.sum()), int(np.trace(counts))
    chance = (counts.sum(axis=0) / n) @ (counts.sum(axis=1) / n)
    largest = counts.sum(axis=0).max() / n
    lower, upper = exact_interval(right, n, 0.025)
    return pd.Series(
        {
            "Accuracy": right / n,
            "Kappa": (right / n - chance) / (1 - chance),
            "AccuracyLower": lower,
            "AccuracyUpper": upper,
            "AccuracyNull": largest,
            "AccuracyPValue": stats.binom.sf(right - 1, n, largest),
            "McnemarPValue": stats.chi2.sf(*asymmetry(counts)),
        }
    )


def _by_class(counts: Array) -> pd.DataFrame:
    n, hits, true, called = counts.sum(), counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    rejections = n - true - called + hits
    sensitivity, specificity, precision = hits / true, rejections / (n - true), hits / called
    one_sided = np.isnan(sensitivity + specificity)
    return pd.DataFrame(
        {
            "Sensitivity": sensitivity,
            "Specificity": specificity,
            "Pos Pred Value": np.where(one_sided, np.nan, precision),
            "Neg Pred Value": np.where(one_sided, np.nan, rejections / (n - called)),
            "Precision": precision,
            "Recall": sensitivity,
            "F1": 2 * precision * sensitivity / (precision + sensitivity),
            "Prevalence": true / n,
            "Detection Rate": hits / n,
            "Detection Prevalence": called / n,
            "Balanced Accuracy": (sensitivity + specificity) / 2,
        }
    )


def _square_table(data: Any) -> pd.DataFrame:
    """Whole counts with predictions down; a table whose axes say otherwise is refused."""
    if np.ndim(data) != 2:
        raise RDiscrimError("give predictions and a reference, or their table.")
    frame = pd.DataFrame(data)
    down, across = (str(axis.name).lower() for axis in frame.axes)
    if _TRUTH.search(down) and not _PREDICTION.search(down) or _PREDICTION.search(across):
        raise RDiscrimError(
            f"the table has '{frame.index.name or ''}' down and '{frame.columns.name or ''}' "
            "across, but confusion_matrix reads the predictions down, as caret does. Pass table.T; "
            "or table.rename_axis(index=None, columns=None) to have it read as it stands."
        )
    labels = list(map(rformat.label, frame.index))
    if len(labels) < 2 or labels != list(map(rformat.label, frame.columns)):
        raise RDiscrimError("the table must have the same classes, at least 2, down and across.")
    counts = read(as_matrix(frame, "the table").rows)
    if (
        not (np.isfinite(counts) & (counts >= 0) & (counts == counts.round())).all()
        or not counts.any()
    ):
        raise RDiscrimError("the table must hold counts: whole numbers, 0 or more, and not all 0.")
    if labels[-1] in ("Sum", "All") and counts[-1, -1] == counts[:-1, :-1].sum():
        raise RDiscrimError(f"the table has margins ('{labels[-1]}'). Pass it without them.")
    return frame.astype(np.int64)


@checked_arguments("confusionMatrix")
def confusion_matrix(
    data: TableLike,
    reference: VectorLike | Label | None = None,
    positive: Label | None = None,
    *,
    mode: str = "sens_spec",
) -> ConfusionMatrix:
    """caret's `confusionMatrix`: the predictions come first, and then the true classes.

    Parameters
    ----------
    data : the predicted labels; or a table, with the predictions down.
    reference : the true labels.
    positive : of two classes, the one that sensitivity is about; by default the first.
    mode : the figures that are printed: "sens_spec", "prec_recall" or "everything". `by_class`
        always has them all.

    Returns
    -------
    A result with `table`, `overall`, `by_class` and `positive`.

    >>> found = rd.confusion_matrix(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    >>> float(found.overall["Kappa"]), float(found.by_class["Sensitivity"])
    (0.5, 1.0)
    """
    mode = choose("mode", mode, list(_HIDDEN))
    if positive is None and pd.api.types.is_scalar(reference):
        reference, positive = None, reference  # for a table, caret's second argument is this
    if reference is not None:
        truth, predicted = shared_levels(reference, data)
        if positive is None and truth.sorted_by_default and len(truth.levels) == 2:
            refuse_open_order(truth.levels, "which class is positive", "give positive=")
        data = table(Prediction=predicted, Reference=truth)
    square = _square_table(data)
    counts, levels = square.to_numpy(), square.index.tolist()
    with np.errstate(all="ignore"):
        overall, by_class = _overall(counts), _by_class(counts)
    k = 0 if positive is None else find_level(level_positions(levels), positive)
    if k < 0:
        raise RDiscrimError(
            f"'positive' must be one of the classes {listing(levels)}, not {positive!r}."
        )
    if len(levels) == 2:
        return ConfusionMatrix(levels[k], square, overall, by_class.iloc[k].rename(None), mode)
    return ConfusionMatrix(
        None if positive is None else levels[k],
        square,
        overall,
        by_class.set_axis([f"Class: {rformat.label(level)}" for level in levels]),
        mode,
    )
