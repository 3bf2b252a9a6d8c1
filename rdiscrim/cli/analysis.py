"""`rdiscrim fit`: fit, evaluate, and classify the rows whose class is missing."""

from __future__ import annotations

import ast
import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.cli.fold_report import Folds, open_options
from rdiscrim.cli.preparation import prepared, warn_of_likely_typos
from rdiscrim.cli.report import TITLES, Report, classified_rows
from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.columns import LOGICAL
from rdiscrim.files.table import Table
from rdiscrim.formula.model_frame import ModelFrame, Selection, scope_of
from rdiscrim.inputs.training import Training
from rdiscrim.models.calls import as_r_code
from rdiscrim.models.families import FAMILIES, family_named
from rdiscrim.models.family import Family, Options
from rdiscrim.models.fit import as_fit
from rdiscrim.models.origin import Origin
from rdiscrim.models.pipeline import Problem, full_call, options_of, refuse_other_options
from rdiscrim.random import stream
from rdiscrim.random.draws import set_seed
from rdiscrim.resampling.evaluation import (
    cross_validation,
    evaluate,
    hold_out,
    resubstitution,
)
from rdiscrim.resampling.tuning import in_r
from rdiscrim.twins.registry import python_name

_NOT_FOR_ALL = ("method", "var_equal", "prior", "summary", "plot", "report", "save")


def _takes(family: type[Family], option: str) -> bool:
    if option == "prior":
        return family.takes_prior
    if option in ("summary", "plot", "report", "save"):
        return family.gives_posteriors
    return option in family.defaults


def _option_value(name: str, text: str, default: object) -> Any:
    """Text where the default is text; otherwise a flag, a number or a list, if it reads as one."""
    if isinstance(default, str):
        return text
    try:
        value = LOGICAL[text] if text in LOGICAL else ast.literal_eval(text)
    except (ValueError, TypeError, SyntaxError, RecursionError):
        value = float(text) if text.lstrip("-") in ("Inf", "inf") else text
    if isinstance(default, bool):
        if not isinstance(value, bool):
            raise RDiscrimError(f"--option {name} must be TRUE or FALSE, not {text!r:.60}.")
    elif isinstance(default, int | float) and type(value) not in (int, float):
        raise RDiscrimError(f"--option {name} must be a number, not {text!r:.60}.")
    return value


@dataclass(frozen=True)
class Request:
    formula: str
    model: str
    method: str | None
    prior: str | None
    var_equal: bool
    settings: Sequence[str]
    subset: str | None
    unknown: Sequence[str]
    cv: bool
    folds: int | None
    holdout: float | None
    seed: int
    summary: bool
    plot: Path | None
    report: Path | None
    save: Path | None

    def __post_init__(self) -> None:
        for option in _NOT_FOR_ALL:
            if getattr(self, option) and not _takes(family_named(self.model), option):
                *others, last = (name for name in FAMILIES if _takes(family_named(name), option))
                models = " or ".join(filter(None, [", ".join(others), last]))
                raise RDiscrimError(f"--{option.replace('_', '-')} needs --model {models}.")
        if not self.folds and (wanted := open_options(self.family, self.arguments())):
            settings = " ".join(f"--option {in_r(name)}=VALUE" for name in wanted)
            raise RDiscrimError(
                f"--model {self.model} needs {settings}. Or pass --folds 10, to have "
                "cross-validation choose."
            )

    @property
    def family(self) -> type[Family]:
        return family_named(self.model)

    def arguments(self) -> dict[str, Any]:
        family = self.family
        given = {"formula": self.formula, "prior": self.weights(), "method": self.method}
        given |= {"var_equal": self.var_equal or None, "subset": self.subset}
        given = {name: value for name, value in given.items() if value is not None}
        for setting in self.settings:
            written, equals, text = (part.strip() for part in setting.partition("="))
            if not equals:
                raise RDiscrimError(f"--option takes NAME=VALUE, not {setting!r:.60}.")
            name = python_name(written.replace("-", "_"))
            refuse_other_options(family, [name], prior="--prior")
            if name in given:
                raise RDiscrimError(f"the option '{name}' is given twice.")
            given[name] = _option_value(name, text, family.defaults[name])
        return given

    def problem(self, tuning: Options) -> Problem:
        given = {**self.arguments(), **tuning}
        code = {name: as_r_code(name, value) for name, value in given.items()} | {"data": "data"}
        if self.holdout:
            code["subset"] = "train"
        options = options_of(self.family, given)
        return Problem(
            self.family, options, given.get("prior"), full_call(self.family, options, code)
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


def _row_counts(selection: Selection, unknown: Array, n: int) -> dict[str, int]:
    """Of the rows whose class is known, how many had NA and how many were outside the subset."""
    in_subset = np.arange(n) if selection.in_subset is None else selection.in_subset
    labelled = len(np.setdiff1d(in_subset, unknown))
    return {
        "read": n,
        "dropped": labelled - (len(in_subset) - selection.dropped),
        "outside_subset": n - len(unknown) - labelled,
    }


def _folds(training: Training, request: Request) -> Folds | None:
    """As after `set.seed` in R. The fit's own draws are as they would be without the folds."""
    if not request.folds:
        return None
    given, running = request.arguments(), stream.seeded()
    set_seed(request.seed)
    folds = Folds(training, request.family, given, given.get("prior"), request.folds)
    stream.install(running)
    return folds


def _write_page(report: Report, folds: Folds | None, path: Path) -> None:
    """The summary's page, with the estimates of the accuracy that it does not have itself."""
    from rdiscrim.diagnostics.summary_sections import Section

    summary = copy.copy(report.summary) or report.fit.summary()
    if folds and folds.tuned:
        summary.heading += f", which also chose {folds.choice()}"
    estimates = [
        Section(name, TITLES[name], found.counts, found.remark())
        for name, found in report.evaluations.items()
        if name != "training" and name not in summary.parts
    ]
    summary._save(path, estimates)


def analyse(table: Table, request: Request) -> Report:
    frame = prepared(table, request.formula, request.subset, request.unknown)
    scope = scope_of(frame)
    model_frame = ModelFrame(
        request.formula,
        tuple(scope.frame.names),
        request.subset,
        omit=True,
        reading=request.family.reading,
    )
    model_frame.learn_calls(scope.whole, scope.learnt)
    selection, truth = model_frame.select(scope), model_frame.response(scope)
    unknown, held = np.flatnonzero(truth.codes < 0), np.arange(0)
    usable = np.arange(len(frame)) if selection.rows is None else selection.rows
    set_seed(request.seed)
    if request.holdout and len(usable):
        train, held = hold_out(usable, request.holdout)
        model_frame = replace(model_frame, subset=train)
    training = model_frame.training(scope)
    folds = _folds(training, request)
    tuning = {name: folds.tuning[name] for name in folds.tuned} if folds else {}
    model = request.problem(tuning).fit(Origin(training))
    set_seed(None)
    assert model.design is not None
    warn_of_likely_typos(frame, model.design, truth.take(usable))

    evaluations = {"training": resubstitution(model)}
    if request.cv:
        evaluations["leave_one_out"] = cross_validation(model)
    if folds:
        evaluations["folds"] = folds
    if request.holdout:
        held_truth = truth.selected(usable).take(np.searchsorted(usable, held))
        evaluations["holdout"] = evaluate(model, model.matrix(frame.iloc[held]), held_truth)
    counts = _row_counts(selection, unknown, len(frame))
    fit = as_fit(model)
    report = Report(
        table.name,
        fit,
        {**counts, "used": model.n, "held_out": len(held)},
        evaluations,
        classified_rows(unknown, model, model.matrix(frame.iloc[unknown])),
        fit.summary() if request.summary else None,
    )
    if request.report:
        _write_page(report, folds, request.report)
    if request.plot:
        from rdiscrim.plots.fit_plot import save_plot

        save_plot(model, request.plot)
    if request.save:
        fit.save(request.save)
    return report
