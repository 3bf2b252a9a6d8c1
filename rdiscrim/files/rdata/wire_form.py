"""The neutral form in which values cross to R, come back, and are recorded.

A value is null or an object with `type` (double, integer, logical, character or list) and `values`
in R's column-major order, null for NA, and where R has them `class`, `levels`, `names`, `dim`,
`dimnames`, `axes` (the dimnames' names), `nrow` and `row.names`.
"""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.cells import is_number
from rdiscrim.inputs.frames import as_array, native
from rdiscrim.rformat import label

Wire: TypeAlias = dict[str, Any] | None
Labels: TypeAlias = dict[tuple[str, ...], Any]

_LARGEST_INTEGER = 2**31 - 1
_FIRST_DAY = datetime.date(1970, 1, 1)


class NamedArray(np.ndarray[Any, Any]):
    """An array of three or more dimensions, with R's `dimnames`."""

    dimnames: list[list[str] | None] | None = None


def _double(value: Any) -> float | str | None:
    number = float(value)
    if isinstance(value, int) and number != value:
        raise RDiscrimError(f"R has no number that equals {value}. Pass it as text or as a float.")
    return number if math.isfinite(number) else {"inf": "Inf", "-inf": "-Inf"}.get(str(number))


def _cells(values: Any, kind: str) -> dict[str, Any]:
    """A flat vector of NumPy dtype `kind`; for objects, the cells settle the type."""
    if kind == "m":
        raise RDiscrimError("cannot pass durations to R. Convert them to numbers of some unit.")
    if kind == "M":
        epoch = pd.Timestamp(0, tz="UTC").as_unit("s")  # nanoseconds reach only to the year 2262
        seconds = (pd.to_datetime(values, utc=True) - epoch).total_seconds()
        return {
            "type": "double",
            "class": ["POSIXct", "POSIXt"],
            "values": list(map(_double, seconds)),
        }
    if kind == "f" and isinstance(values, np.ndarray) and np.isfinite(values).all():
        return {"type": "double", "values": values.astype(float).tolist()}
    objects = np.asarray(values, dtype=object)
    cells = np.where(pd.isna(objects), np.array(None), objects).tolist()
    cells = [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]
    known = [cell for cell in cells if cell is not None]
    if (
        kind in "UST"
        or isinstance(values.dtype, pd.StringDtype)
        or any(isinstance(c, str) for c in known)
    ):
        return {"type": "character", "values": [None if c is None else label(c) for c in cells]}
    if known and all(isinstance(cell, datetime.datetime) for cell in known):
        return _cells(cells, "M")
    if known and all(type(cell) is datetime.date for cell in known):
        days = [None if cell is None else float((cell - _FIRST_DAY).days) for cell in cells]
        return {"type": "double", "class": ["Date"], "values": days}
    for cell in known:
        if not is_number(cell):
            raise RDiscrimError(
                f"cannot pass {type(cell).__name__} to R. Convert it to numbers or text."
            )
    if kind in "bO" and all(isinstance(cell, bool) for cell in known):
        return {"type": "logical", "values": cells}
    if kind != "f" and all(isinstance(c, int) and abs(c) <= _LARGEST_INTEGER for c in known):
        return {"type": "integer", "values": [None if c is None else int(c) for c in cells]}
    return {"type": "double", "values": [None if c is None else _double(c) for c in cells]}


def _vector(values: Any, labels: Labels) -> dict[str, Any]:
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return _cells(values, values.dtype.kind)
    factor = pd.Categorical(values)
    levels = [label(level) for level in factor.categories.tolist()]
    if len(set(levels)) < len(levels):
        raise RDiscrimError(
            f"some of the categories {listing(levels)} are the same as text, so they cannot be "
            "R's levels. Merge or rename them."
        )
    labels[tuple(levels)] = factor.categories
    codes = [code + 1 or None for code in factor.codes.tolist()]
    classes = ["ordered", "factor"] if factor.ordered else ["factor"]
    return {"type": "integer", "class": classes, "levels": levels, "values": codes}


def encode(value: Any, labels: Labels) -> Wire:
    """A Python value's wire form. `labels` collects the categories, to restore their type later."""
    value = native(value)
    if value is None:
        return None
    if isinstance(value, pd.DataFrame):
        frame = {"type": "list", "class": ["data.frame"], "names": list(map(label, value.columns))}
        rows: dict[str, Any] = {"nrow": len(value)}
        if not value.index.equals(pd.RangeIndex(len(value))) and value.index.is_unique:
            whole = _cells(value.index, "i") if value.index.dtype.kind in "iu" else {}
            names = (
                whole["values"] if whole.get("type") == "integer" else list(map(label, value.index))
            )
            rows["row.names"] = names
        return {
            **frame,
            **rows,
            "values": [_vector(column.array, labels) for _, column in value.items()],
        }
    if isinstance(value, pd.Series):
        named = {} if value.index.dtype.kind in "iu" else {"names": list(map(label, value.index))}
        return {**_vector(value.array, labels), **named}
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return _vector(value, labels)
    if isinstance(value, Mapping):
        items = [encode(item, labels) for item in value.values()]
        return {"type": "list", "names": list(map(label, value)), "values": items}
    if isinstance(value, list | tuple) and not is_rectangular(value):
        return {"type": "list", "values": [encode(item, labels) for item in value]}
    array = as_array(value, "an input")
    wire = _vector(array.ravel(order="F"), labels)
    if getattr(value, "dimnames", None):
        wire["dimnames"] = value.dimnames
    return {**wire, "dim": list(array.shape)} if array.ndim > 1 else wire


def is_rectangular(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether a list is a vector or the rows of a matrix, rather than R's list."""
    if all(isinstance(item, list | tuple) for item in items):
        return len(set(map(len, items))) < 2 and all(
            pd.api.types.is_scalar(c) for row in items for c in row
        )
    return all(map(pd.api.types.is_scalar, items))


def _flat(wire: dict[str, Any], labels: Labels) -> Any:
    """The values as a NumPy array or, where NumPy has no NA for the type, a pandas one."""
    values, kind, classes = wire["values"], wire["type"], wire.get("class", [])
    if "levels" in wire:
        levels = wire["levels"]
        codes = [code - 1 if code and levels[code - 1] is not None else -1 for code in values]
        categories = labels.get(
            tuple(levels), ["<NA>" if level is None else level for level in levels]
        )
        return pd.Categorical.from_codes(codes, categories, "ordered" in classes)
    if "Date" in classes or "POSIXct" in classes:
        unit = "D" if "Date" in classes else "s"
        times = pd.to_datetime(np.array(values, dtype=float), unit=unit).array
        return times.tz_localize("UTC").tz_convert(wire["tzone"]) if "tzone" in wire else times
    if kind == "double":
        return np.array(values, dtype=float)
    if kind in ("integer", "logical"):
        plain, nullable = ("int64", "Int64") if kind == "integer" else ("bool", "boolean")
        return pd.array(values, dtype=nullable) if None in values else np.array(values, dtype=plain)
    cells = np.empty(len(values), dtype=object)
    for i, value in enumerate(values):
        cells[i] = decode(value, labels) if kind == "list" else value
    return cells


def _index(names: list[Any] | None, n: int, title: str = "") -> pd.Index[Any]:
    return pd.RangeIndex(n) if names is None else pd.Index(names, name=title or None)


def _shaped(wire: dict[str, Any], flat: Any) -> Any:
    dim = wire["dim"]
    array: Array = np.asarray(flat, dtype=None if isinstance(flat, np.ndarray) else object)
    array = array.reshape(dim, order="F")
    if "dimnames" not in wire:
        return array
    if len(dim) > 2:
        named = array.view(NamedArray)
        named.dimnames = wire["dimnames"]
        return named
    titles = wire.get("axes", [""] * len(dim))
    axes = [_index(*axis) for axis in zip(wire["dimnames"], dim, titles, strict=True)]
    result = pd.Series(array, *axes) if len(dim) == 1 else pd.DataFrame(array, *axes)
    if "table" in wire.get("class", []):
        result.attrs["r_class"] = "table"
    return result


def _frame(wire: dict[str, Any], labels: Labels) -> pd.DataFrame:
    names, columns = [], []
    for name, column in zip(wire.get("names", []), wire["values"], strict=True):
        if "dim" in column or "nrow" in column:
            parts = pd.DataFrame(decode(column, labels))
            is_single = "dim" in column and parts.shape[1] == 1  # such as the result of scale
            for inner, part in parts.items():
                suffix = inner + 1 if isinstance(inner, int) else inner
                names.append(name if is_single else f"{name}.{suffix}")
                columns.append(part.array)
        else:
            names.append(name)
            columns.append(_flat(column, labels))
    index = _index(wire.get("row.names"), wire["nrow"])
    return pd.DataFrame(dict(enumerate(columns)), index=index).set_axis(names, axis=1)


def decode(wire: Wire, labels: Labels | None = None) -> Any:
    """The Python value of a wire form. It is only ever read as data."""
    labels = labels or {}
    if wire is None:
        return None
    if "nrow" in wire:
        return _frame(wire, labels)
    flat, names = _flat(wire, labels), wire.get("names")
    if "dim" in wire:
        return _shaped(wire, flat)
    if wire["type"] == "list" and names is None:
        return flat.tolist()
    if (
        wire["type"] == "list"
        and names is not None
        and all(names)
        and len(set(names)) == len(names)
    ):
        return dict(zip(names, flat, strict=True))
    if names is not None or "levels" in wire:
        return pd.Series(flat, index=names)
    if len(flat) == 1:
        return (
            flat[0].item()
            if isinstance(flat[0], np.generic)
            else None
            if flat[0] is pd.NA
            else flat[0]
        )
    if wire["type"] == "character":
        return flat.tolist()
    return flat if isinstance(flat, np.ndarray) else pd.Series(flat)
