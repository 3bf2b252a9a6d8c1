"""Fitted models as versioned JSON. The file holds no training rows, and nothing in it is run."""

from __future__ import annotations

import datetime
import hashlib
import json
import math
import os
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document, write_document
from rdiscrim.files.rdata.r_files import only_object, save_rds
from rdiscrim.files.text import Source
from rdiscrim.formula.design import Coding, Design
from rdiscrim.models.families import family_named
from rdiscrim.models.fit import Fit, as_fit
from rdiscrim.models.model import Model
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


def save(model: Model, path: str | os.PathLike[str]) -> None:
    if os.fspath(path).lower().endswith((".rds", ".rdata", ".rda")):
        save_rds(as_fit(model), path)
        return
    design = model.design and {
        "formula": model.design.formula,
        "data_columns": list(model.design.columns),
        "variables": {
            text: {"kind": coding.kind, "levels": list(map(_label, coding.levels))}
            for text, coding in model.design.codings.items()
        },
        "learnt": _learnt(model.design.learnt, _label),
    }
    stored = {
        "kind": model.rule.name,
        "call": model.call,
        "settings": dict(model.rule.options),
        "levels": list(map(_label, model.classes.levels)),
        "ordered": model.classes.ordered,
        "groups": model.classes.present.tolist(),
        "columns": model.keys and list(model.keys),
        "dropped": model.dropped,
        "design": design,
        "rule": {name: values.tolist() for name, values in model.rule.estimates().items()},
    }
    write_document(path, _FORMAT, _VERSION, {"sha256": _checksum(stored), "model": stored})


def _fit(model: dict[str, Any]) -> Fit:
    rule: dict[str, Any] = {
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
    family = family_named(model["kind"])
    options = {name: model["settings"][name] for name in family.defaults}
    fitted = family(options, **rule)
    return as_fit(Model(fitted, classes, columns, design, model["call"], model["dropped"]))


def load(path: str | os.PathLike[str], name: str | None = None) -> Fit:
    """Open a model that `fit.save` wrote. It predicts bit for bit as the fit did.

    Parameters
    ----------
    path : the file. It may also be an .rds or .RData file from R.
    name : the model to take from an .RData file that holds several.

    Returns
    -------
    The fit, without its training rows.

    >>> rd.lda("Species ~ .", rd.datasets.iris()).save("model.json")
    >>> rd.load("model.json").lev
    ['setosa', 'versicolor', 'virginica']
    """
    if os.path.isfile(path) and (source := Source.of(path)).reader() in ("read_rds", "read_rdata"):
        return only_object(source, Fit, "model", name)[1]
    document = read_document(path, _FORMAT, _VERSION)
    try:
        if document["sha256"] != _checksum(document["model"]):
            raise ValueError("it does not match its checksum")
        return _fit(document["model"])
    except RDiscrimError as error:
        raise RDiscrimError(f"{path} cannot be used: {error}") from None
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise RDiscrimError(
            f"{path} is damaged or was edited ({error}). Save the model again."
        ) from None
