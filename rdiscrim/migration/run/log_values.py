"""The vectors and lists that log.R writes, as events and as values in wire form."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.files.rdata.objects import NA_INTEGER, NULL, RObject, Type
from rdiscrim.files.rdata.unserialize import unserialize
from rdiscrim.testing import wire

_NA_PAYLOAD = 1954  # which tells R's NA from NaN
_SPECIAL = {"inf": "Inf", "-inf": "-Inf", "nan": "NaN"}


def _cells(vector: RObject) -> list[Any]:
    array = vector.values
    if not isinstance(array, np.ndarray):
        return list(array)
    cells = array.tolist()
    if vector.type != Type.DOUBLE:
        if vector.type == Type.LOGICAL:
            return [None if cell == NA_INTEGER else bool(cell) for cell in cells]
        return [None if c == NA_INTEGER else c for c in cells] if NA_INTEGER in cells else cells
    if not np.isfinite(array).all():
        absent = array.view(np.uint64) & 0xFFFFFFFF == _NA_PAYLOAD
        for i in np.flatnonzero(~np.isfinite(array)):
            cells[i] = None if absent[i] else _SPECIAL[str(cells[i])]
    return cells


def _wire(vector: RObject) -> wire.Wire:
    if vector is NULL:
        return None
    found: dict[str, Any] = {"type": vector.type.name.lower()}
    for name, attribute in vector.attributes.items():
        found[name] = _cells(attribute)
    if "factor" not in found.get("class", ()):
        found.pop("levels", None)
    if axes := vector.attributes.get("dimnames"):
        found["dimnames"] = [None if axis is NULL else _cells(axis) for axis in axes.values]
        if titles := axes.attributes.get("names"):
            found["axes"] = titles.values
    rows = found.pop("row.names", [])
    if "data.frame" in found.get("class", ()):
        compact = len(rows) == 2 and rows[0] is None  # R's (NA, n), with -n for automatic names
        found["nrow"] = abs(rows[1]) if compact else len(rows)
        if rows and not (compact and rows[1] <= 0):
            found["row.names"] = list(range(1, rows[1] + 1)) if compact else rows
    values = list(map(_wire, vector.values)) if vector.type == Type.LIST else _cells(vector)
    return {**found, "values": values}


def read_event(content: bytes) -> dict[str, Any]:
    """Named lists as dicts, other lists as lists, and vectors of length 1 as single values."""
    top: list[Any] = [None]
    unfilled: list[tuple[Any, Any, RObject]] = [(top, 0, unserialize(content, trusted=True))]
    while unfilled:  # without recursion, as a formula of n terms is nested n deep
        holder, key, item = unfilled.pop()
        if item.type == Type.LIST:
            names = item.attribute("names")
            keys = range(len(item.values)) if names is NULL else names.values
            inner = holder[key] = [None] * len(keys) if names is NULL else dict.fromkeys(keys)
            unfilled += [(inner, *each) for each in zip(keys, item.values, strict=True)]
        elif item is not NULL:
            cells = _cells(item)
            holder[key] = cells[0] if len(cells) == 1 else cells
    return top[0]


def read_value(content: bytes) -> wire.Wire:
    return _wire(unserialize(content, trusted=True))
