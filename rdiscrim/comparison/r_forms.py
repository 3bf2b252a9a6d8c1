"""R's values in the form in which they are compared."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from rdiscrim.comparison.digests import Text
from rdiscrim.comparison.forms import (
    Column,
    Form,
    Grid,
    Items,
    Opaque,
    as_text,
    date_labels,
    grid_of,
)
from rdiscrim.core.blocks import Array
from rdiscrim.files.rdata.wire_form import Wire
from rdiscrim.twins.declarations import declarations

_FROM_CARET = ("xNames", "problemType", "tuneValue", "obsLevels", "param")
_BOOKKEEPING = ("call", "terms", "xlevels", "contrasts", "na.action", *_FROM_CARET)
# The lists from cov.rob and discrim.dist, which have no class.
_UNCLASSED = ({"center", "cov", "n.obs"}, {"Dist", "newG"})
_WITH_INNER_RESULTS = {"train", "hotelling.test"}  # whose inner lists are compared only in part
_INDEXING = re.compile(r"[\w.]+[\[$]")  # a predictor such as d[, 1], which a port names otherwise
_SECONDS = {"Date": 86400, "POSIXct": 1}


def _cells(value: dict[str, Any]) -> tuple[Array, dict[str, Any]]:
    """The cells, and what else a `Column` says of them."""
    classes, values = value.get("class", ()), value["values"]
    if "levels" in value:
        codes = np.nan_to_num(np.array(values, dtype=float)).astype(int)
        cells = np.array([None, *value["levels"]], dtype=object)[codes]
        return cells, {"levels": value["levels"], "ordered": "ordered" in classes}
    for name in _SECONDS.keys() & classes:
        seconds = np.array(values, dtype=float) * _SECONDS[name]
        ticks = np.where(np.isfinite(seconds), seconds * 1e6, np.nan).round()
        return date_labels(ticks.astype("datetime64[us]")), {"dates": True}
    if value["type"] == "logical":
        return np.array(values, dtype=object if None in values else bool), {}
    return np.array(values, dtype=object if value["type"] == "character" else float), {}


def _frame(value: dict[str, Any]) -> Form:
    names, columns = Text(), list[Column]()
    for name, part in zip(value.get("names", ()), map(from_r, value["values"]), strict=True):
        if not isinstance(part, Grid):
            return Opaque("data frame with a list column")
        columns += part.columns
        names += [name] if len(part.columns) == 1 else [""] * len(part.columns)
    rows = as_text(value["row.names"]) if "row.names" in value else None
    return Grid((value["nrow"], len(columns)), columns, (rows, names), "frame")


def _without_indexing(field: Form) -> Form:
    if not isinstance(field, Grid):
        return field
    labels = (
        ["" if _INDEXING.match(name or "") else name for name in axis]
        if isinstance(axis, list)
        else axis
        for axis in field.labels
    )
    return replace(field, labels=tuple(labels))


def _without_arbitrary(result: dict[str, Any]) -> dict[str, Any]:
    """Without the fields that are in part an accident in R, as a sign is."""
    declared = (each for each in declarations().values() if each.r_class in result["class"])
    arbitrary = {name for each in declared for name in each.arbitrary}
    kept = [name.replace(".", "_") not in arbitrary for name in result["names"]]
    return result | {key: list(compress(result[key], kept)) for key in ("names", "values")}


def _list(value: dict[str, Any]) -> Items:
    if value.keys() >= {"class", "names"}:
        value = _without_arbitrary(value)
    names = value["dimnames"][0] if len(value.get("dimnames", ())) == 1 else value.get("names")
    is_model = {"lda", "qda"} & set(value.get("class", ()))
    if not is_model and not {"class", "posterior"} <= set(names or ()):
        is_result = "class" in value or any(set(names or ()) >= known for known in _UNCLASSED)
        kind = "result" if is_result else "list"
        items = [from_r(item) for item in value["values"]]
        if _WITH_INNER_RESULTS & set(value.get("class", ())):
            items = [
                replace(each, kind="result") if isinstance(each, Items) else each for each in items
            ]
        return Items(items, names, kind)
    pairs = zip(value["names"], value["values"], strict=True)
    fields = {name: from_r(item) for name, item in pairs if name not in _BOOKKEEPING}
    for name in fields.keys() & {"means", "scaling"}:
        fields[name] = _without_indexing(fields[name])
    return Items([*fields.values()], [*fields], "model" if is_model else "prediction")


def _variance_tables(value: dict[str, Any]) -> Form:
    """The one table, or those of several responses by name. R pads the names for printing."""
    tables = [
        _frame(each | {"row.names": [name.strip() for name in each["row.names"]]})
        for each in value["values"]
    ]
    if len(tables) == 1:
        return tables[0]
    return Items(tables, [name.removeprefix(" Response ") for name in value["names"]])


def from_r(value: Wire) -> Form:
    if value is None:
        return None
    classes = value.get("class", ())
    if "opaque" in classes or "language" in classes:
        return Opaque(classes[0], value["values"][0] if "formula" in classes else "")
    if "nrow" in value:
        return _frame(value)
    if "summary.aov" in classes:
        return _variance_tables(value)
    if value["type"] == "list":
        return _list(value)
    cells, traits = _cells(value)
    if "dim" not in value:
        vector = grid_of(cells, [value.get("names")], **traits)
        return replace(vector, kind="dist") if "dist" in classes else vector
    grid = grid_of(cells.reshape(value["dim"], order="F"), value.get("dimnames", ()))
    return replace(grid, kind="table") if "table" in classes or len(grid.shape) == 1 else grid
