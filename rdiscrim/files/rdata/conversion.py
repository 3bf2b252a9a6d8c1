"""R's objects as Python's values, and back. Data go through the wire form, as `r.eval`'s do."""

from __future__ import annotations

import zoneinfo
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.files.rdata.language import code_text
from rdiscrim.files.rdata.model_export import r_model
from rdiscrim.files.rdata.model_import import imported_model, is_from_mass, is_model
from rdiscrim.files.rdata.objects import NA_INTEGER, NULL, RObject, Type, named_list, numbers, texts
from rdiscrim.files.rdata.preprocess_import import (
    imported_components,
    imported_preprocessing,
    is_preprocessing,
)
from rdiscrim.files.rdata.wire_form import Wire, decode, encode, is_rectangular
from rdiscrim.models.fit import Fit, as_fit, model_of
from rdiscrim.results import Result
from rdiscrim.rformat import label

MOST_LIST_DEPTH = 100
_NA_INTEGER64 = -(2**63)


def _cells(item: RObject, depth: int) -> tuple[str, Any]:
    """The wire form's type and values."""
    if item.type == Type.LIST:
        return "list", [_wire(value, depth + 1) for value in item.values]
    if "integer64" in item.classes:  # bit64 keeps them in a double's bits
        whole = item.values.view(np.int64)
        return "integer", np.where(whole == _NA_INTEGER64, np.array(None), whole).tolist()
    if item.type in (Type.INTEGER, Type.LOGICAL):
        cells = item.values.astype(bool if item.type == Type.LOGICAL else np.int64)
        if (gaps := item.values == NA_INTEGER).any():
            return item.type.name.lower(), np.where(gaps, np.array(None), cells).tolist()
        return item.type.name.lower(), cells
    if item.type == Type.DOUBLE:
        return "double", np.where(np.isnan(item.values), np.nan, item.values)  # NA would signal
    if item.type == Type.RAW:
        return "character", [f"{byte:02x}" for byte in item.values]
    if item.type == Type.COMPLEX:
        return "character", [f"{z.real:.15g}{z.imag:+.15g}i" for z in item.values]
    if item.type == Type.CHARACTER:
        return "character", item.values
    is_code = item.type in (Type.CALL, Type.SYMBOL)
    return "character", [code_text(item) if is_code else f"<{item.type.name.lower()}>"]


def _rows(item: RObject) -> dict[str, Any]:
    """A data frame's row count, and its row names unless they only number the rows."""
    names = item.attribute("row.names")
    if names.type == Type.INTEGER and len(names.values) == 2 and names.values[0] == NA_INTEGER:
        count = abs(int(names.values[1]))
        if item.values and not item.values[0].attributes and len(item.values[0].values) != count:
            raise ValueError("a data frame's columns do not match its rows")
        return {"nrow": count}
    if len(names.values) == 0:
        return {"nrow": 0}
    return {"nrow": len(names.values), "row.names": _cells(names, 0)[1]}


def _without_declared_missing(item: RObject) -> RObject:
    """haven's column from SPSS, in which the codes that `is.na` counts as missing are NA."""
    codes, bounds = item.attribute("na_values").values, item.attribute("na_range").values
    if item.type == Type.CHARACTER:
        return replace(item, values=[None if cell in codes else cell for cell in item.values])
    numbers = np.where(np.isnan(item.values), np.nan, item.values)
    gaps = np.isin(numbers, codes)
    if len(bounds):
        gaps |= (bounds[0] <= numbers) & (numbers <= bounds[1])
    missing = NA_INTEGER if item.type == Type.INTEGER else np.nan
    return replace(item, values=np.where(gaps, missing, item.values))


def _time_zone(item: RObject) -> str | None:
    """The zone that the times name, unless it is UTC."""
    zone = next(iter(item.attribute("tzone").values), "")
    if zone in (None, "", "UTC", "GMT"):
        return None
    try:
        return zoneinfo.ZoneInfo(zone).key
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        warn(f"the time zone '{zone:.60}' is unknown, so its times are given in UTC.")
        return None


def _fitted(item: RObject) -> Result | None:
    """What predicts as the object does. Failing that, some classes are of use as lists."""
    if is_preprocessing(item):
        return imported_preprocessing(item)
    try:
        if item.classes == ["prcomp"]:
            return imported_components(item)
        return as_fit(imported_model(item)) if is_model(item) else None
    except RDiscrimError as error:
        if is_from_mass(item) or "train" in item.classes:
            raise
        warn(f"R's {item.classes[0]} is read as a list, which cannot predict: {error}")
        return None


def _wire(item: RObject, depth: int) -> Wire:
    if depth > MOST_LIST_DEPTH:
        raise RDiscrimError(f"its lists are nested more than {MOST_LIST_DEPTH} deep, the limit.")
    if item.type == Type.NULL:
        return None
    if (fitted := _fitted(item)) is not None:
        return {"type": "fit", "values": [fitted]}  # decoded as itself
    if "POSIXlt" in item.classes:
        raise RDiscrimError("it holds times of class POSIXlt. Convert them with as.POSIXct.")
    if "haven_labelled_spss" in item.classes:
        item = _without_declared_missing(item)
    kind, values = _cells(item, depth)
    if kind == "double" and {"Date", "POSIXct"} & {*item.classes} and np.isinf(values).any():
        raise RDiscrimError("it holds infinite dates or times. Make them NA in R.")
    wire = {"type": kind, "values": values, "class": item.classes}
    if "POSIXct" in item.classes and (zone := _time_zone(item)):
        wire["tzone"] = zone
    if "factor" in item.classes:
        wire["levels"] = item.attribute("levels").values
        if (item.values[item.values != NA_INTEGER] < 1).any():
            raise ValueError("a factor's code has no level")
    for name in item.attributes.keys() & {"names", "dim"}:
        wire[name] = list(item.attribute(name).values)
    if (axes := item.attribute("dimnames")).values:
        wire["dimnames"] = [axis.values or None for axis in axes.values]
        wire["axes"] = axes.attribute("names").values or ["" for _ in axes.values]
    return wire | _rows(item) if "data.frame" in item.classes else wire


def python_value(item: RObject) -> Any:
    return decode(_wire(item, 0))


def _from_wire(wire: Wire) -> RObject:
    if wire is None:
        return NULL
    kind, values = Type[wire["type"].upper()], wire["values"]
    if kind == Type.LIST:
        values = [_from_wire(value) for value in values]
    elif kind in (Type.INTEGER, Type.LOGICAL):
        values = [NA_INTEGER if value is None else value for value in values]
    attributes: dict[str, RObject] = {
        name: texts(wire[name]) for name in ("names", "levels", "class") if name in wire
    }
    if "dim" in wire:
        attributes["dim"] = numbers(wire["dim"], Type.INTEGER)
    if "dimnames" in wire:
        axes = [NULL if axis is None else texts(axis) for axis in wire["dimnames"]]
        attributes["dimnames"] = RObject(Type.LIST, axes)
    if "POSIXct" in wire.get("class", ()):
        attributes["tzone"] = texts(["UTC"])
    if "nrow" in wire:
        names = wire.get("row.names") or [NA_INTEGER, -wire["nrow"]]
        is_text = isinstance(names[0], str)
        attributes["row.names"] = texts(names) if is_text else numbers(names, Type.INTEGER)
    return RObject(kind, values, attributes)


def r_object(value: Any) -> RObject:
    if isinstance(value, Fit):
        return r_model(model_of(value))
    if isinstance(value, Mapping):
        return named_list({str(name): r_object(item) for name, item in value.items()})
    if isinstance(value, list | tuple) and not is_rectangular(value):
        return RObject(Type.LIST, [r_object(item) for item in value])
    if isinstance(value, pd.Series) and not value.index.equals(pd.RangeIndex(len(value))):
        value = value.set_axis([label(name) for name in value.index])  # numbers are names too
    if isinstance(value, pd.DataFrame) and not value.index.is_unique:
        warn(
            "the index was not saved, since R's row names cannot repeat. To keep it, call "
            "reset_index() first."
        )
    return _from_wire(encode(value, {}))
