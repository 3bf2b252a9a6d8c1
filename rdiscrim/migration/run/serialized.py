"""The output of R's `serialize`, for the vectors and lists that log.R writes."""

from __future__ import annotations

import struct
from typing import Any, NamedTuple

import numpy as np

from rdiscrim.testing import wire

_HEADER = 14
_PAIRS, _NULL, _REFERENCE = 2, 254, 255
_TYPES = {10: "logical", 13: "integer", 14: "double", 16: "character", 19: "list"}
_HAS_ATTRIBUTES, _LATIN_1 = 1 << 9, 4 << 12
_NA_INTEGER, _NA_PAYLOAD = -(2**31), 1954

_integer, _two_integers = struct.Struct("=i").unpack_from, struct.Struct("=ii").unpack_from


class Vector(NamedTuple):
    type: str
    values: list[Any]
    attributes: dict[str, Vector]


class _Reader:
    def __init__(self, content: bytes) -> None:
        self.content, self.at = content, _HEADER
        self.symbols: list[str] = []

    def integer(self) -> int:
        self.at += 4
        return _integer(self.content, self.at - 4)[0]

    def texts(self, n: int) -> list[str | None]:
        content, at, texts = self.content, self.at, list[str | None]()
        for _ in range(n):
            flags, size = _two_integers(content, at)
            at += 8
            if size < 0:
                texts.append(None)
            else:
                encoding = "latin-1" if flags & _LATIN_1 else "utf-8"
                texts.append(content[at : at + size].decode(encoding, "backslashreplace"))
                at += size
        self.at = at
        return texts

    def numbers(self, kind: str, n: int) -> list[Any]:
        array = np.frombuffer(self.content, float if kind == "double" else np.int32, n, self.at)
        self.at += array.nbytes
        cells = (array != 0 if kind == "logical" else array).tolist()
        if kind != "double":
            for i in np.flatnonzero(array == _NA_INTEGER):
                cells[i] = None
        elif not np.isfinite(array).all():
            absent = array.view(np.uint64) & 0xFFFFFFFF == _NA_PAYLOAD
            for i in np.flatnonzero(~np.isfinite(array)):
                special = {"inf": "Inf", "-inf": "-Inf", "nan": "NaN"}[str(cells[i])]
                cells[i] = None if absent[i] else special
        return cells

    def symbol(self) -> str:
        flags = self.integer()
        if flags & 255 == _REFERENCE:
            return self.symbols[(flags >> 8) - 1]
        self.symbols.append(self.texts(1)[0] or "")
        return self.symbols[-1]

    def value(self) -> Any:
        flags = self.integer()
        if flags & 255 == _NULL:
            return None
        kind, n = _TYPES[flags & 255], self.integer()
        if kind == "list":
            values = [self.value() for _ in range(n)]
        else:
            values = self.texts(n) if kind == "character" else self.numbers(kind, n)
        attributes = {}
        while flags & _HAS_ATTRIBUTES and self.integer() & 255 == _PAIRS:
            name = self.symbol()
            attributes[name] = self.value()
        return Vector(kind, values, attributes)


def _plain(vector: Vector | None) -> Any:
    if vector is None:
        return None
    if vector.type != "list":
        return vector.values[0] if len(vector.values) == 1 else vector.values
    items, names = [_plain(item) for item in vector.values], vector.attributes.get("names")
    return dict(zip(names.values, items, strict=True)) if names else items


def _wire(vector: Vector | None) -> wire.Wire:
    if vector is None:
        return None
    found: dict[str, Any] = {"type": vector.type}
    for name, attribute in vector.attributes.items():
        found[name] = attribute.values
    if "factor" not in found.get("class", ()):
        found.pop("levels", None)
    if axes := vector.attributes.get("dimnames"):
        found["dimnames"] = [axis and axis.values for axis in axes.values]
        if titles := axes.attributes.get("names"):
            found["axes"] = titles.values
    rows = found.pop("row.names", [])
    if "data.frame" in found.get("class", ()):
        compact = len(rows) == 2 and rows[0] is None  # R's (NA, n), with -n for automatic names
        found["nrow"] = abs(rows[1]) if compact else len(rows)
        if rows and not (compact and rows[1] <= 0):
            found["row.names"] = list(range(1, rows[1] + 1)) if compact else rows
    values = [_wire(item) for item in vector.values] if vector.type == "list" else vector.values
    return {**found, "values": values}


def read_event(content: bytes) -> dict[str, Any]:
    """Named lists as dicts, other lists as lists, and vectors of length 1 as single values."""
    return _plain(_Reader(content).value())


def read_value(content: bytes) -> wire.Wire:
    return _wire(_Reader(content).value())
