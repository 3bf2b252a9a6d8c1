"""What `train` returns, and its printout as caret lays it out."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.models.families import in_caret
from rdiscrim.models.fit import Fit, TrainedFit, model_of
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import PredictedValues
from rdiscrim.resampling.control import SUMMARIES, TrainControl
from rdiscrim.resampling.refitting import Preparation
from rdiscrim.resampling.tuning import UNTUNED
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.pre_process import PreProcess

if TYPE_CHECKING:
    from rdiscrim.plots.style import AxesLike, Panel

_SIZES_SHOWN = 6
_OF_FINAL_MODEL = (
    "prior", "svd", "ldet", "coefficients", "regularization", "means", "k", "usekernel", "Xmeans",
)  # fmt: skip


def _broken(text: str) -> str:
    """A long line breaks before the last space but one that fits."""
    spaces = [found.start() for found in re.finditer(r"\s", text[: rformat.LINE_WIDTH])]
    if len(text) <= rformat.LINE_WIDTH or len(spaces) < 3:
        return text
    return f"{text[: spaces[-2]]}\n{_broken(text[spaces[-2] :])}"


def _cells(column: pd.Series[Any]) -> list[str]:
    if column.dtype.kind == "b":
        return [
            rformat.label(flag).rjust(len("TRUE" if column.all() else "FALSE")) for flag in column
        ]
    if column.dtype.kind not in "fiu":
        return list(map(rformat.label, column))
    return [cell.replace(" NA", "NaN") for cell in rformat.aligned_numbers(column)]


def _table(frame: pd.DataFrame) -> str:
    columns = [[str(name), *_cells(column)] for name, column in frame.items()]
    padded = [[rformat.left(cell, max(map(len, cells))) for cell in cells] for cells in columns]
    return "\n".join("".join(f"  {cell}" for cell in row) for row in zip(*padded, strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class Trained(Result):
    """caret's class "train".

    Attributes
    ----------
    results : a row for each tuning, with its mean figures and their standard deviations.
    bestTune, resample : the best tuning, and its figures in each resample (None for LOOCV).
    pred : the held-out predictions, if they were asked for or the method is LOOCV.
    finalModel : the fit to all rows. It takes the columns as preprocessing leaves them.
    preProcess : what was learnt from all rows.
    """

    method: str
    results: pd.DataFrame
    bestTune: pd.DataFrame
    resample: pd.DataFrame | None
    pred: pd.DataFrame | None
    metric: str
    finalModel: Fit
    preProcess: PreProcess | None
    control: TrainControl
    _model: Model
    _preparation: Preparation
    _samples: int
    _predictors: int
    _sizes: list[int]

    @property
    def levels(self) -> list[Any]:
        return list(self._model.classes.levels)

    @checked_arguments("predict.train")
    def predict(
        self, newdata: TableLike | None = None, type: str = "raw"
    ) -> PredictedValues | pd.DataFrame:
        """The classes, or with `type="prob"` the posteriors, as `TrainedFit.predict` describes."""
        return TrainedFit(self._model).predict(newdata, type)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the final model with its preprocessing, as `fit.save` does.

        From JSON it loads as a fit that predicts as this does, without the resampling's figures.
        """
        Fit(self._model).save(path)

    @checked_arguments()
    def plot(self, ax: AxesLike | None = None) -> Panel:
        """caret's `plot.train`: the metric against the tuning parameter that has most values.

        It draws on matplotlib's axes `ax`, by default new ones, and returns them.
        """
        from rdiscrim.plots.tuning_plot import plot_tuning

        return plot_tuning(self, ax)

    def _in_r(self) -> dict[str, Any]:
        """`results` sums up `resample`, whose order in R is an accident; so are lda's signs."""
        model = model_of(self.finalModel)
        fields, in_r = model.fields(), model.rule.r_fields
        names = (name for name in _OF_FINAL_MODEL if name in (in_r or fields) and name in fields)
        final: dict[str, Any] = {name: np.asarray(fields[name]) for name in names}
        if self.method == "naive_bayes":  # whose tables have the groups across
            final["tables"] = {name: each.to_numpy().T for name, each in fields["tables"].items()}
        results = {"results": self.results} if len(self.results) else {}
        tuning = self.bestTune.reset_index(drop=True)
        return {"method": self.method, **results, "bestTune": tuning, "finalModel": final}

    def _heading(self) -> str:
        rule, levels = self._model.rule, self.levels
        sizes = self._samples, self._predictors, len(levels)
        n, p, k = (str(size).rjust(len(str(max(sizes)))) for size in sizes)
        plural = "" if p == "1" or p.startswith(" ") else "s"  # as caret has it
        classes = ", ".join(f"'{rformat.label(level)}'" for level in levels)
        lines = [f"{in_caret(rule.name).title or rule.title.title()} ", "", f"{n} samples"]
        lines += [f"{p} predictor{plural}", f"{k} classes: {classes} ", "", *self._preparing()]
        lines.append(f"Resampling: {self.control.description(len(self._sizes))} ")
        if self._sizes:
            shown = [str(size) for size in self._sizes[:_SIZES_SHOWN]]
            shown += ["..."] if len(shown) == _SIZES_SHOWN else []
            lines.append(f"Summary of sample sizes: {', '.join(shown)} ")
        if sampling := self.control.sampling:  # in caret's spelling
            order = " prior to pre-processing" if self.preProcess else ""
            lines.append(f"Addtional sampling using {sampling}-sampling{order}\n")
        return "\n".join(lines)

    def _preparing(self) -> list[str]:
        lines, niveau = ["No pre-processing"], self._preparation.niveau
        if self.preProcess:
            counts = self.preProcess._counts() | {"remove": len(self.preProcess.removed)}
            steps = ", ".join(f"{title} ({count})" for title, count in counts.items() if count)
            lines = [_broken(f"Pre-processing: {steps or ' (None)'}") + " "]
        if niveau is not None:
            kept = len(self._model.columns or ())
            lines.append(
                f"Selection in each resample: greedy_wilks at niveau {niveau:g} "
                f"({kept} kept in the end)"
            )
        return lines

    def _tuned(self) -> tuple[list[str], str]:
        """The parameters that vary, and what caret says of the tuning."""
        names = [name for name in self.bestTune if name not in UNTUNED]
        best = {name: self.bestTune[name].iloc[0] for name in names}
        best = {
            k: rformat.number(v) if isinstance(v, float) else rformat.label(v)
            for k, v in best.items()
        }
        varied = [
            name for name in self.results if name in names and self.results[name].nunique() > 1
        ]
        constant = (
            f"Tuning parameter '{name}' was held constant at a value of {best[name]}"
            for name in names
            if name not in varied
        )
        lines = [_broken("\n".join(constant))]
        if varied:
            *others, last = (f"{name} = {best[name]}" for name in names)
            values = f"values used for the model were {', '.join(others)} and {last}"
            lines += [
                f"{self.metric} was used to select the optimal model using the largest value.",
                _broken(
                    f"The final {values if others else f'value used for the model was {last}'}."
                ),
            ]
        return varied, "\n".join(filter(None, lines))

    def _blocks(self) -> dict[str, Any]:
        return {
            "": self._heading(),
            "Resampling results": self.results,
            "Best tuning": self.bestTune,
        }

    def __repr__(self) -> str:
        if not self._sizes:
            return self._heading().rstrip("\n")
        varied, remarks = self._tuned()
        title = f"Resampling results{' across tuning parameters' if varied else ''}:"
        table = _table(
            self.results.sort_values(varied)[[*varied, *SUMMARIES[self.control.summaryFunction]]]
        )
        return f"{self._heading()}\n{title}\n\n{table}\n\n{remarks}".rstrip("\n")
