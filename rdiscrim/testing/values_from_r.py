"""Values that a migrated program takes from R: package data, and statements that were left in R."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import read_document, write_document
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.predictions import Prediction
from rdiscrim.random import stream
from rdiscrim.rformat import label
from rdiscrim.testing import wire
from rdiscrim.testing.stored import resume_stream

_FORMAT, _VERSION = "rdiscrim values from R", 1
_BITS = 32  # of a number that count in a digest, so that another machine's rounding does not


def as_variable(value: wire.Wire) -> Any:
    """R's value as a migrated program holds it: rows count from 0, and text is an array."""
    if value is not None and value["type"] == "list" and not {"nrow", "dim"} & value.keys():
        items = [as_variable(item) for item in value["values"]]
        return dict(zip(value["names"], items, strict=True)) if "names" in value else items
    found = wire.decode(value)
    if isinstance(found, list):
        return np.array(found, dtype=object)
    if isinstance(found, wire.NamedArray) and found.ndim == 3 and found.dimnames:
        rows, columns, layers = found.dimnames
        cells = np.asarray(found)
        return {
            name: pd.DataFrame(cells[:, :, at], rows, columns)
            for at, name in enumerate(layers or range(cells.shape[2]))
        }
    if value is not None and "row.names" in value and found.index.dtype.kind == "i":
        found.index -= 1
    return found


def _contents(value: Any) -> Iterator[bytes]:
    if isinstance(value, Fit):
        value = model_of(value).fields()
    elif isinstance(value, Prediction):
        value = value.to_frame()
    if isinstance(value, Path):
        yield value.read_bytes().replace(b"\r\n", b"\n")
    elif isinstance(value, Mapping | pd.DataFrame | list):
        for name, part in enumerate(value) if isinstance(value, list) else value.items():
            yield label(name).encode()
            yield from _contents(part)
    else:
        if isinstance(value, pd.Series):
            yield from _contents(value.index.to_numpy())
        if getattr(value, "dtype", None) == "category":
            yield from _contents(value.dtype.categories.to_numpy())
        cells = np.asarray(value)
        yield str(cells.shape).encode()
        if cells.dtype.kind == "f":
            fraction, exponent = np.frexp(np.where(np.isnan(cells), np.nan, cells))
            yield np.ldexp(np.round(fraction * 2.0**_BITS), exponent - _BITS).tobytes()
        else:
            yield repr([None if pd.isna(c) else label(c) for c in cells.ravel().tolist()]).encode()


def digest(value: Any) -> str:
    return hashlib.sha256(b"\0".join(_contents(value))).hexdigest()


def stream_digest() -> str:
    running = stream.seeded()
    return digest(running and list(running.state()))


def write_package_data(path: Path, values: Mapping[str, wire.Wire]) -> None:
    content = {"values": dict(values), "inputs": {}, "stream": None, "seed": None}
    write_document(path, _FORMAT, _VERSION, content)


def from_r(path: str | os.PathLike[str], *inputs: object) -> dict[str, Any]:
    """The values that `rdiscrim migrate` kept from R, provided that their inputs are unchanged.

    If R drew random numbers for them, the random stream goes on from where R left it.

    Parameters
    ----------
    path : the file.
    inputs : the variables and files that R computed them from, as the written program lists them.

    Returns
    -------
    The values by their R names.
    """
    document = read_document(path, _FORMAT, _VERSION)
    try:
        pairs = zip(document["inputs"].items(), inputs, strict=True)
        changed = [name for (name, then), now in pairs if digest(now) != then]
        if document["stream"] and document["stream"] != stream_digest():
            changed.append("the random stream")
        values = {name: as_variable(value) for name, value in document["values"].items()}
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise RDiscrimError(
            f"{path} is damaged, or is given other inputs ({error!r}). Migrate the script again."
        ) from None
    if changed:
        raise RDiscrimError(
            f"R's result in {Path(path).name} is stale, because {' and '.join(changed)} changed. "
            "Port that statement by hand, or migrate the script again."
        )
    if document["seed"]:
        resume_stream(document["seed"])
    return values
