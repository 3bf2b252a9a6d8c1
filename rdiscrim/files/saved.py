"""Fitted models as versioned JSON. The file holds no training rows, and nothing in it is run."""

from __future__ import annotations

import dataclasses
import datetime
import hashlib
import json
import math
import os
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.estimators import Settings
from rdiscrim.core.linear import Linear
from rdiscrim.core.quadratic import Quadratic
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document, write_document
from rdiscrim.formula.design import Coding, Design
from rdiscrim.models.fits import Fit, LDAFit, QDAFit
from rdiscrim.models.predictions import Classes

_FORMAT, _VERSION = "rdiscrim model", 1


def _label(value: Any) -> Any:
    """A label as JSON; a type that JSON lacks is an object that names it."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if isinstance(value, str | bool | int | float):
        return value
    if isinstance(value, pd.Interval):
        return {"interval": [_label(value.left), _label(value.right), value.closed]}
    if isinstance(value, datetime.date):
        return {"time" if isinstance(value, datetime.datetime) else "date": value.isoformat()}
    raise RDiscrimError(
        f"cannot save the label {value!r:.60} of type {type(value).__name__}. Fit with text labels."
    )


def _restored(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "interval":
        return pd.Interval(*map(_restored, content))
    return {"float": float, "time": pd.Timestamp, "date": datetime.date.fromisoformat}[kind](
        content
    )


def _learnt(learnt: dict[str, Any], convert: Any) -> dict[str, Any]:
    return {
        call: {k: list(map(convert, v)) for k, v in state.items()} for call, state in learnt.items()
    }


def _checksum(model: Any) -> str:
    return hashlib.sha256(json.dumps(model, sort_keys=True).encode()).hexdigest()


def save(fit: Fit, path: str | os.PathLike[str]) -> None:
    design = fit.design and {
        "formula": fit.design.formula,
        "data_columns": list(fit.design.columns),
        "variables": {
            text: {"kind": coding.kind, "levels": list(map(_label, coding.levels))}
            for text, coding in fit.design.codings.items()
        },
        "learnt": _learnt(fit.design.learnt, _label),
    }
    model = {
        "kind": fit.kind,
        "call": fit.call,
        "settings": dataclasses.asdict(fit.settings),
        "levels": list(map(_label, fit.classes.levels)),
        "ordered": fit.classes.ordered,
        "groups": fit.classes.present.tolist(),
        "columns": fit.keys and list(fit.keys),
        "dropped": fit.dropped,
        "design": design,
        "rule": {name: values.tolist() for name, values in vars(fit.rule).items()},
    }
    write_document(path, _FORMAT, _VERSION, {"sha256": _checksum(model), "model": model})


def _fit(model: dict[str, Any]) -> Fit:
    rule = {
        name: np.array(v, dtype=int if name == "counts" else float)
        for name, v in model["rule"].items()
    }
    classes = Classes(
        list(map(_restored, model["levels"])),
        np.array(model["groups"], dtype=int),
        model["ordered"],
    )
    columns, design = model["columns"] and tuple(model["columns"]), model["design"]
    if design:
        codings = {
            text: Coding(coding["kind"], tuple(map(_restored, coding["levels"])))
            for text, coding in design["variables"].items()
        }
        design = Design(
            design["formula"],
            tuple(design["data_columns"]),
            codings,
            _learnt(design["learnt"], _restored),
        )
        if len(design.names) != len(columns):
            raise ValueError("its formula does not give its columns")
    shared = (
        classes,
        columns,
        design,
        Settings(**model["settings"]),
        model["call"],
        model["dropped"],
    )
    return (
        LDAFit(Linear(**rule), *shared)
        if model["kind"] == "lda"
        else QDAFit(Quadratic(**rule), *shared)
    )


def load(path: str | os.PathLike[str]) -> Fit:
    """R's `readRDS` for a model that `fit.save` wrote. It predicts bit for bit as the fit did.

    >>> rd.lda("Species ~ .", rd.datasets.iris()).save("model.json")
    >>> rd.load("model.json").lev
    ['setosa', 'versicolor', 'virginica']
    """
    document = read_document(path, _FORMAT, _VERSION)
    try:
        if document["sha256"] != _checksum(document["model"]):
            raise ValueError("it does not match its checksum")
        return _fit(document["model"])
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise RDiscrimError(
            f"{path} is damaged or was edited ({error}). Save the model again."
        ) from None
