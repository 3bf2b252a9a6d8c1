"""R's values and Python's in one form, so that the container does not decide a comparison."""

from __future__ import annotations

import datetime
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.inputs.frames import native
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.predictions import Prediction
from rdiscrim.results import Fields
from rdiscrim.rformat import label
from rdiscrim.stats.cov_rob import RobustCovariance
from rdiscrim.testing import wire
from rdiscrim.testing.field_comparison import is_default
from rdiscrim.testing.r_lists import ResultFields, result_fields

_NUMBERS = ("floating", "integer", "mixed-integer-float", "boolean", "decimal", "empty")
_BOOKKEEPING = ("call", "terms", "xlevels", "na.action")
# The lists from cov.rob and discrim.dist, which have no class.
_UNCLASSED = ({"center", "cov", "n.obs"}, {"Dist", "newG"})
_INDEXING = re.compile(r"[\w.]+[\[$]")  # a predictor such as d[, 1], which a port names otherwise


class Digest(NamedTuple):
    """Stands for text that a test's data must not hold."""

    sha256: str


Text: TypeAlias = list[str | None]


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers or labels, in order. A factor has `levels`. `scales` are as in `ResultFields`."""

    cells: Array | Digest
    levels: Text | Digest | None = None
    scales: Array | None = None

    @property
    def numbers(self) -> Array | None:
        """The cells as floats, with NaN for NA, if they are numbers."""
        if isinstance(self.cells, Digest):
            return None
        if self.cells.dtype.kind in "fiub":
            return self.cells.astype(float, copy=False)
        gaps = pd.isna(self.cells)
        if pd.api.types.infer_dtype(self.cells[~gaps]) not in _NUMBERS:
            return None
        return np.where(gaps, np.nan, self.cells).astype(float)

    @property
    def text(self) -> Text | Digest:
        return self.cells if isinstance(self.cells, Digest) else as_text(self.cells)


@dataclass(frozen=True, eq=False)
class Grid:
    """A vector, matrix, array, table or data frame: its columns, and each axis's labels, if any."""

    shape: tuple[int, ...]
    columns: list[Column]
    labels: tuple[Text | Digest | None, ...]
    kind: str = "array"  # or frame, or table

    def cells(self) -> Array:
        """All the cells, column after column."""
        parts = [np.asarray(column.cells, dtype=object) for column in self.columns]
        return np.concatenate(parts) if parts else np.empty(0)


@dataclass(frozen=True, eq=False)
class Items:
    """A list. Its `kind` is list, model, prediction, or result for any other with a class."""

    values: list[Form]
    names: Text | Digest | None = None
    kind: str = "list"

    @property
    def is_discriminant(self) -> bool:
        return self.kind in ("model", "prediction")


@dataclass(frozen=True)
class Opaque:
    """A value that has no cells to compare."""

    kind: str


Form: TypeAlias = Grid | Items | Opaque | None


def as_text(cells: Iterable[Any]) -> Text:
    objects = np.fromiter(cells, dtype=object)
    objects[pd.isna(objects)] = None
    return [c if c is None or type(c) is str else label(c) for c in objects.tolist()]


def grid_of(cells: Array, labels: Iterable[Any] = (), levels: Text | None = None) -> Grid:
    cells = np.atleast_1d(cells)
    by_column = cells.reshape(len(cells), math.prod(cells.shape[1:]), order="F").T
    columns = [Column(column, levels) for column in by_column]
    return Grid(cells.shape, columns, tuple(labels) or (None,) * cells.ndim)


def _r_cells(value: dict[str, Any]) -> Array:
    if "levels" in value:
        codes = np.nan_to_num(np.array(value["values"], dtype=float)).astype(int)
        return np.array([None, *value["levels"]], dtype=object)[codes]
    if {"Date", "POSIXct"} & set(value.get("class", ())):
        dates = wire.decode({name: value[name] for name in ("type", "class", "values")})
        return np.array(as_text(pd.Series(dates)), dtype=object)
    if value["type"] == "logical":
        return np.array(value["values"], dtype=object if None in value["values"] else bool)
    return np.array(value["values"], dtype=object if value["type"] == "character" else float)


def _r_frame(value: dict[str, Any]) -> Form:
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


def _r_list(value: dict[str, Any]) -> Items:
    names = value.get("names")
    is_model = {"lda", "qda"} & set(value.get("class", ()))
    if not is_model and not {"class", "posterior"} <= set(names or ()):
        is_result = "class" in value or any(set(names or ()) >= known for known in _UNCLASSED)
        kind = "result" if is_result else "list"
        items = [from_r(item) for item in value["values"]]
        if "train" in value.get("class", ()):  # only some of its final model is compared
            items = [
                replace(each, kind="result") if isinstance(each, Items) else each for each in items
            ]
        return Items(items, names, kind)
    pairs = zip(value["names"], value["values"], strict=True)
    fields = {name: from_r(item) for name, item in pairs if name not in _BOOKKEEPING}
    for name in fields.keys() & {"means", "scaling"}:
        fields[name] = _without_indexing(fields[name])
    if is_model and "lev" in fields:  # labels, as a factor's are: the port's may be numbers
        groups = value["values"][value["names"].index("lev")]["values"]
        fields["lev"] = grid_of(np.array(groups, dtype=object), levels=groups)
    return Items([*fields.values()], [*fields], "model" if is_model else "prediction")


def from_r(value: wire.Wire) -> Form:
    if value is None:
        return None
    classes = value.get("class", ())
    if "opaque" in classes or "language" in classes:
        return Opaque(classes[0])
    if "nrow" in value:
        return _r_frame(value)
    if value["type"] == "list":
        return _r_list(value)
    cells = _r_cells(value)
    if "dim" not in value:
        return grid_of(cells, [value.get("names")], value.get("levels"))
    grid = grid_of(cells.reshape(value["dim"], order="F"), value.get("dimnames", ()))
    return replace(grid, kind="table") if "table" in classes or len(grid.shape) == 1 else grid


def _column(values: Any) -> Column:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return Column(np.asarray(values, dtype=object), as_text(values.dtype.categories))
    plain = isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiub"
    return Column(np.asarray(values, dtype=None if plain else object))


def _labels(index: pd.Index[Any]) -> Text | None:
    return None if is_default(index) else as_text(index)


def _is_cell(value: Any) -> bool:
    return value is None or pd.api.types.is_scalar(value) or isinstance(value, datetime.date)


def _named(fields: Mapping[Any, Any], kind: str) -> Items:
    return Items([from_python(field) for field in fields.values()], as_text(fields), kind)


def _result(value: Fields) -> Form:
    found = result_fields(value)
    if found is None:
        return Opaque(type(value).__name__)
    fields = {name: field for name, field in found.items() if field is not None}
    if isinstance(value, RobustCovariance) and "best" in fields:
        fields["best"] = fields["best"] + 1  # these rows are documented to count from 0
    for name, scales in found.scales.items():
        vector = from_python(fields[name])
        assert isinstance(vector, Grid)
        fields[name] = replace(vector, columns=[replace(vector.columns[0], scales=scales)])
    if isinstance(value, Fit) and model_of(value).rule.r_fields is None:
        return _named(fields, "model")
    return _named(fields, "prediction" if isinstance(value, Prediction) else "result")


def from_python(value: Any) -> Form:
    value = native(value)
    if value is None or isinstance(value, Grid):
        return value
    if isinstance(value, Fields):
        return _result(value)
    if isinstance(value, pd.DataFrame):
        columns = [_column(column) for _, column in value.items()]
        return Grid(value.shape, columns, tuple(map(_labels, value.axes)), "frame")
    if isinstance(value, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        rows = _labels(value.index) if isinstance(value, pd.Series) else None
        return Grid((len(value),), [_column(value)], (rows,))
    if isinstance(value, Mapping):
        return _named(value, "result" if isinstance(value, ResultFields) else "list")
    if isinstance(value, list | tuple | range):
        if all(map(_is_cell, value)):
            return grid_of(np.array(value, dtype=object))
        return Items([from_python(item) for item in value])
    if isinstance(value, np.ma.MaskedArray):
        return grid_of(np.array(value.tolist(), dtype=object))
    if isinstance(value, np.ndarray) and value.dtype.kind == "M":
        return grid_of(np.asarray(pd.Series(value.ravel()), dtype=object).reshape(value.shape))
    if isinstance(value, np.ndarray) or _is_cell(value):
        axes = getattr(value, "dimnames", None) or ()
        return grid_of(np.asarray(value), [axis and as_text(axis) for axis in axes])
    return Opaque(type(value).__name__)
