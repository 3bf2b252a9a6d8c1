"""Fitted models as versioned JSON. The file holds no training rows, and nothing in it is run."""

from __future__ import annotations

import datetime
import hashlib
import json
import math
import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.projection import Projection
from rdiscrim.core.shaping import Shaping
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import as_path, read_document, write_document
from rdiscrim.files.rdata.r_files import only_object, save_rds
from rdiscrim.files.text import Source
from rdiscrim.formula.design import Coding, Design
from rdiscrim.models.families import family_named
from rdiscrim.models.family import Family
from rdiscrim.models.fit import Fit, as_fit
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import Classes

_FORMAT, _VERSION = "rdiscrim model", 3  # 2 adds `projection` and `trained`, and 3 `shaping`
_DAMAGE = LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError
_DTYPES = {dtype.name: dtype for dtype in map(np.dtype, "?bhiqBHIQefd")}  # flags and real numbers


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
    if isinstance(value, list):
        return list(map(_restored, value))
    if not isinstance(value, dict):
        return value
    ((kind, content),) = value.items()
    if kind == "array":
        return np.array(_restored(content))
    if kind == "tuple":
        return tuple(_restored(content))
    if kind == "interval":
        return pd.Interval(*map(_restored, content))
    return {"float": float, "time": pd.Timestamp, "date": datetime.date.fromisoformat}[kind](
        content
    )


def _setting(name: str, value: Any) -> Any:
    """An option's value as JSON."""
    if value is None:
        return None
    if isinstance(value, np.ndarray):
        return {"array": _setting(name, value.tolist())}
    if isinstance(value, list | tuple):
        items = [_setting(name, item) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    try:
        return _label(value)
    except RDiscrimError:
        raise RDiscrimError(
            f"cannot save the option '{name}', which holds a {type(value).__name__}. Give it as "
            "numbers, text or flags."
        ) from None


def _estimates(rule: Family) -> dict[str, Any]:
    """The estimates as `rule`; and as `arrays`, the type and shape of any that are unusual."""
    values, arrays = {}, {}
    for name, estimate in rule.estimates().items():
        is_numeric = isinstance(estimate, np.ndarray | np.generic | int | float)
        if not is_numeric or (array := np.asarray(estimate)).dtype.name not in _DTYPES:
            raise RDiscrimError(
                f"cannot save the estimate '{name}' of the family {rule.name}: it must be a real "
                "number, or a NumPy array of them."
            )
        cells = array.astype(object)
        cells[~np.isfinite(array)] = array[~np.isfinite(array)].astype(str)  # JSON has no inf
        values[name] = cells.tolist()
        if array.dtype != _usual_dtype(name) or 0 in array.shape[:-1]:
            arrays[name] = {"dtype": array.dtype.name, "shape": list(array.shape)}
    return {"rule": values, "arrays": arrays} if arrays else {"rule": values}


def _usual_dtype(name: str) -> str:
    return "int64" if name == "counts" else "float64"


def _restored_estimate(name: str, values: Any, form: dict[str, Any] | None) -> Any:
    if form is None:
        array = np.array(values, _usual_dtype(name))
    else:
        array = np.array(values, _DTYPES[form["dtype"]]).reshape(form["shape"])
    return array if array.ndim else array[()]


def _learnt(learnt: dict[str, Any], convert: Any) -> dict[str, Any]:
    return {
        call: {k: list(map(convert, v)) for k, v in state.items()} for call, state in learnt.items()
    }


def _checksum(model: Any) -> str:
    return hashlib.sha256(json.dumps(model, sort_keys=True).encode()).hexdigest()


def save(model: Model, path: str | os.PathLike[str]) -> None:
    path = as_path(path)
    if path.lower().endswith((".rds", ".rdata", ".rda")):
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
        **({"by_level": True} if model.design.by_level else {}),
    }
    stored = {
        "kind": model.rule.name,
        "call": model.call,
        "settings": {name: _setting(name, value) for name, value in model.rule.options.items()},
        "levels": list(map(_label, model.classes.levels)),
        "ordered": model.classes.ordered,
        "groups": model.classes.present.tolist(),
        "columns": model.keys and list(model.keys),
        "dropped": model.dropped,
        "design": design,
        **_estimates(model.rule),
    }
    if model.projection:
        stored["projection"] = {
            "center": model.projection.centre.tolist(),
            "matrix": model.projection.matrix.tolist(),
            "columns": model.projection.names and list(model.projection.names),
        }
    if model.trained:
        stored["trained"] = True
    version = 2 if model.projection or model.trained else 1
    if model.projection and model.projection.divides:
        stored["projection"]["divides"], version = True, 3
    if model.projection and (shaping := model.projection.shaping):
        stored["shaping"] = {name: _setting(name, each) for name, each in vars(shaping).items()}
        version = 3
    write_document(path, _FORMAT, version, {"sha256": _checksum(stored), "model": stored})


def _fit(model: dict[str, Any]) -> Fit:
    rule: dict[str, Any] = {
        name: _restored_estimate(name, values, model.get("arrays", {}).get(name))
        for name, values in model["rule"].items()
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
            design.get("by_level", False),
        )
        if len(design.names) != len(columns):
            raise ValueError("its formula does not give its columns")
    family = family_named(model["kind"])
    options = {name: _restored(model["settings"][name]) for name in family.defaults}
    fitted = family(options, **rule)
    projection = None
    if mapping := model.get("projection"):
        names = mapping["columns"] and tuple(mapping["columns"])
        steps = {name: _restored(each) for name, each in model.get("shaping", {}).items()}
        centre, matrix = np.array(mapping["center"]), np.array(mapping["matrix"])
        shaping = Shaping(**steps) if steps else None
        projection = Projection(centre, matrix, names, shaping, mapping.get("divides", False))
    plain = Model(fitted, classes, columns, design, model["call"], model["dropped"])
    return as_fit(replace(plain, projection=projection, trained=model.get("trained", False)))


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
    path = as_path(path)
    if os.path.isfile(path) and (source := Source.of(path)).reader() in ("read_rds", "read_rdata"):
        return only_object(source, Fit, "model", name)[1]
    document = read_document(path, _FORMAT, _VERSION)
    try:
        if document["sha256"] != _checksum(document["model"]):
            raise ValueError("it does not match its checksum")
        return _fit(document["model"])
    except RDiscrimError as error:
        raise RDiscrimError(f"{path} cannot be used: {error}") from None
    except _DAMAGE as error:
        raise RDiscrimError(
            f"{path} is damaged or was edited ({error}). Save the model again."
        ) from None
