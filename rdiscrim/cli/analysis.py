"""`rdiscrim fit`: fit, evaluate, and classify the rows whose class is missing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.cli.preparation import prepared, warn_of_slips
from rdiscrim.cli.report import Evaluation, Report, classified_rows
from rdiscrim.cli.rules import Rule
from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.table import Table
from rdiscrim.formula.scope import Scope
from rdiscrim.formula.training import ModelFrame
from rdiscrim.inputs.frames import Frame
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.models.draws import sample, set_seed
from rdiscrim.models.fitting import fit_model
from rdiscrim.models.training import Training, formula_training

# The options that only some models have.
_MODELS = {
    **dict.fromkeys(["method", "summary", "plot", "save"], ("lda", "qda")),
    "prior": ("lda", "qda", "bayes"),
    "var_equal": ("distance", "bayes"),
}


@dataclass(frozen=True)
class Request:
    formula: str
    model: str
    method: str | None
    prior: str | None
    var_equal: bool
    subset: str | None
    unknown: Sequence[str]
    cv: bool
    holdout: float | None
    seed: int
    summary: bool
    plot: Path | None
    save: Path | None

    def __post_init__(self) -> None:
        for name, models in _MODELS.items():
            if getattr(self, name) and self.model not in models:
                raise RDiscrimError(
                    f"--{name.replace('_', '-')} needs --model {' or '.join(models)}."
                )

    def weights(self) -> Any:
        if self.prior is None:
            return None
        entries = [entry.rpartition("=") for entry in self.prior.replace("，", ",").split(",")]
        try:
            values = [float(Fraction(value) if "/" in value else value) for _, _, value in entries]
        except (ValueError, ArithmeticError):
            raise RDiscrimError(
                f"invalid 'prior' {self.prior!r}: write 0.3,0.7 or a=1/3,b=2/3."
            ) from None
        names = [name.strip() for name, _, _ in entries]
        return pd.Series(values, names) if any(names) else values


def _split(usable: Array, share: float) -> tuple[Array, Array]:
    """R's `train <- sample(n, round((1 - share) * n))`, and the other rows."""
    train = sample(usable, round((1 - share) * len(usable)))
    if not 0 < len(train) < len(usable):
        raise RDiscrimError(
            f"--holdout {share} of {len(usable)} rows leaves nothing to fit or to test."
        )
    return train, np.setdiff1d(usable, train)


def _rows_by_role(
    frame: pd.DataFrame, request: Request, whole: Training
) -> tuple[Array, Array, dict[str, int]]:
    """The rows that can be fitted, those of unknown class, and a count of each other kind."""
    assert whole.design is not None
    model = ModelFrame(request.formula, whole.design.columns, request.subset, True)
    scope = Scope(Frame(frame), whole.design.learnt)
    everything = np.arange(len(frame))
    unknown = np.flatnonzero(model.response(scope).codes < 0)
    chosen = everything if request.subset is None else model.candidates(scope)
    labelled = len(np.setdiff1d(everything if chosen is None else chosen, unknown))
    counts = {
        "read": len(frame),
        "dropped": labelled - whole.x.n,
        "outside_subset": len(frame) - len(unknown) - labelled,
    }
    return everything if whole.positions is None else whole.positions, unknown, counts


class _Mass:
    """lda or qda, with the same face as a textbook `Rule`."""

    def __init__(self, frame: pd.DataFrame, request: Request, subset: Any) -> None:
        given = {
            "formula": request.formula,
            "data": frame,
            "prior": request.weights(),
            "method": request.method,
            "subset": subset,
        }
        spelt = {"data": "data", "subset": "train" if request.holdout else ""}
        self.fit = fit_model(
            request.model, {k: v for k, v in given.items() if v is not None}, spelt
        )
        self.training = self.fit.training()

    def classify(self, x: Matrix) -> Factor:
        return Factor(self.fit.posteriors(x).best, self.fit.classes.groups).recode(self.fit.lev)

    def leave_one_out(self) -> Factor:
        found = self.fit.posteriors(self.training.x, method="looCV")
        return Factor(found.best, self.fit.classes.groups).recode(self.fit.lev)


def analyse(table: Table, request: Request) -> Report:
    frame = prepared(table, request.formula, request.subset, request.unknown)
    whole = formula_training(request.formula, frame, request.subset, None)
    usable, unknown, counts = _rows_by_role(frame, request, whole)
    set_seed(request.seed)
    train, held = _split(usable, request.holdout) if request.holdout else (usable, usable[:0])
    subset = train if request.holdout else request.subset
    model: _Mass | Rule
    if request.model in ("lda", "qda"):
        model = _Mass(frame, request, subset)
    else:
        training = (
            formula_training(request.formula, frame, subset, None) if request.holdout else whole
        )
        model = Rule(request.model, training, request.weights(), request.var_equal)
    set_seed(None)
    training, fit = model.training, model.fit if isinstance(model, _Mass) else None
    assert training.design is not None
    warn_of_slips(frame, training.design, whole.y)

    evaluations = {"training": Evaluation(training.y, model.classify(training.x))}
    if request.cv:
        evaluations["leave_one_out"] = Evaluation(training.y, model.leave_one_out())
    if request.holdout:
        truth = whole.y.take(np.searchsorted(usable, held))
        evaluations["holdout"] = Evaluation(
            truth, model.classify(training.design.apply(frame.iloc[held]))
        )
    new = training.design.apply(frame.iloc[unknown])
    report = Report(
        table.name,
        request.model,
        model.fit if isinstance(model, _Mass) else f"Rule: {model.call}",
        {**counts, "used": len(train), "held_out": len(held)},
        evaluations,
        classified_rows(unknown, new, model.classify(new), fit),
        fit.summary() if fit and request.summary else None,
    )
    if fit and request.plot:
        from rdiscrim.plots.scores import save_plot

        save_plot(fit, request.plot)
    if fit and request.save:
        fit.save(request.save)
    return report
