"""The twins of the calls that workflow.R captures: caret's, `glm`, `prcomp`, `roc` and so on."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.errors import listing
from rdiscrim.migration.run.run_records import Capture
from rdiscrim.migration.verify.twin_calls import (
    TwinCall,
    Unsupported,
    argument_values,
    formula_twins,
)
from rdiscrim.resampling.control import TrainControl, train_control
from rdiscrim.stats.recipe import OPTIONS
from rdiscrim.twins.declarations import declarations
from rdiscrim.twins.registry import twin_of

_FIRST_ARGUMENT = {"train": "form", "roc": "response"}


def _refuse_other_training(capture: Capture, values: dict[str, object]) -> None:
    fields = capture.result or {}
    kind = dict(zip(fields.get("names", ()), fields["values"], strict=False)).get("modelType")
    if kind and kind["values"] != ["Classification"]:
        raise Unsupported("caret fitted a regression, and rdiscrim only classifies.")
    if values.get("method") == "naive_bayes" and "tuneGrid" not in values:
        raise Unsupported("without a tuneGrid, caret also tries kernel densities.")


def _refuse_other_types(model: str, type: str) -> None:
    declared = declarations().get(model)
    if declared and declared.predict and declared.predict.only_classes and type != "class":
        raise Unsupported(f"only its classes are compared, since {declared.predict.only_classes}.")


def _control(others: str, pcaComp: int, index: Any, **settings: Any) -> TrainControl:
    if others:
        raise Unsupported(f"trainControl's settings {others} have no twin.")
    rows = np.atleast_1d(index).astype(int)
    samples = [sample[1:] - 1 for sample in np.split(rows, np.flatnonzero(rows == 0))[1:-1]]
    options = {name: settings.pop(name) for name in OPTIONS if name in settings}
    options |= {"pcaComp": pcaComp} if pcaComp else {}
    return train_control(**settings, preProcOptions=options, index=samples or None)


def workflow_twins(capture: Capture, fit: TwinCall | None) -> list[TwinCall]:
    """The ways to write the call in Python."""
    if capture.obstacle:
        raise Unsupported(capture.obstacle)
    if capture.swallowed:
        raise Unsupported(f"its arguments {listing(capture.swallowed)} have no twin.")
    if capture.ignored_newdata:
        raise Unsupported("R ignored newdata, which rdiscrim never does.")
    if "object" in capture.written and fit is None:
        raise Unsupported("its object was not made by a supported call, or was edited since.")
    values = {name: value for name, value in argument_values(capture).items() if value is not None}
    if capture.name == "train":
        _refuse_other_training(capture, values)
    if fit and "type" in values:
        _refuse_other_types(fit.capture.name, values["type"])
    if "trControl" in values:
        values["trControl"] = _control(**values["trControl"])
    entry = twin_of("predict" if capture.name.startswith("predict") else capture.name)
    framed = ("data", "rows") if capture.formula else ()
    names = {entry.in_python(name): name for name in values if name not in framed}
    arguments = {ours: values[theirs] for ours, theirs in names.items()}
    declared = declarations().get(capture.name)
    draws, r_class = (declared.draws, declared.r_class) if declared else (False, "")
    twin = TwinCall(str(entry.twin), capture, arguments, fit, names, draws, r_class=r_class)
    if "formula" not in capture.written:
        return [twin]
    twins = formula_twins(
        twin, values, _FIRST_ARGUMENT.get(capture.name) or entry.in_python("formula")
    )
    if entry.parameters.get("na.action") in ("na.fail", "na.pass"):
        twins += [each.changed(na_action="omit") for each in twins]
    return twins
