"""`rdiscrim fit --folds`: caret's k-fold cross-validation, which also tunes what was left open."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim import rformat
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.training import Training
from rdiscrim.models.family import Family, Options
from rdiscrim.resampling.control import train_control
from rdiscrim.resampling.evaluation import Evaluation
from rdiscrim.resampling.refitting import Preparation
from rdiscrim.resampling.tuning import Trial, candidates, grid_rows, in_r

_TUNE_LENGTH = 5


def open_options(family: type[Family], options: Options) -> list[str]:
    """Those that must have a value and were given none, and that resampling can choose."""
    return [n for n in family.tuning_grid(1) if options.get(n, family.defaults[n]) is None]


class Folds(Evaluation):
    """The table pools the folds. The accuracy is their mean, as caret's is."""

    def __init__(self, data: Training, family: type[Family], options: Options, prior: Any, k: int):
        data = replace(data, y=data.y.recode(data.y.used()))
        self.tuned = open_options(family, options)
        grid = {
            name: values if name in self.tuned else options.get(name, family.defaults[name])
            for name, values in family.tuning_grid(_TUNE_LENGTH).items()
        }
        tunings = grid_rows(family, grid)
        trial = Trial(data, train_control("cv", k), candidates(family, options, prior, tunings))
        trial.candidates[0].problem.moments(data)  # refuses Inf by its row and column
        trial.run(Preparation(None, None))
        best = trial.candidates[trial.ranked("Accuracy")[1]]
        self.tuning, self.figures = best.tuning, trial.figures(best)
        pooled = trial.held_out(best)
        assert pooled is not None
        resamples, rows, found = pooled
        self.k = len(resamples)
        super().__init__(data.y.take(rows), Factor(found.best, data.y.levels))

    @property
    def accuracy(self) -> float:
        return self.figures["Accuracy"]

    def as_json(self) -> dict[str, Any]:
        figures = {"kappa": self.figures["Kappa"], "accuracy_sd": self.figures["AccuracySD"]}
        known = {name: value if value == value else None for name, value in figures.items()}
        tuned = {in_r(name): self.tuning[name] for name in self.tuned}
        return {**super().as_json(), **known, "k": self.k, "tuned": tuned}

    def choice(self) -> str:
        return " and ".join(f"{in_r(name)} = {self.tuning[name]:g}" for name in self.tuned)

    def remark(self) -> str:
        accuracy, kappa, sd = (
            rformat.number(self.figures[name], 4) for name in ("Accuracy", "Kappa", "AccuracySD")
        )
        text = f"Mean of {self.k} folds: accuracy {accuracy} (sd {sd}), kappa {kappa}."
        if not self.tuned:
            return text
        return (
            f"{text}\nThese folds also chose {self.choice()}, so the figures are a little hopeful."
        )
