"""Python's values in the form in which they are compared."""

from __future__ import annotations

import dataclasses
import datetime
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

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
from rdiscrim.comparison.measures import COMPLEMENT_SCALE
from rdiscrim.inputs.frames import native
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.predictions import Prediction
from rdiscrim.models.textbook.blong import Blong
from rdiscrim.results import Fields


def _column(values: Any) -> Column:
    dtype = values.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        cells = np.asarray(values, dtype=object)
        return Column(cells, as_text(dtype.categories), ordered=bool(dtype.ordered))
    if dtype.kind == "M":
        return Column(date_labels(values), dates=True)
    plain = isinstance(dtype, np.dtype) and dtype.kind in "fiub"
    return Column(np.asarray(values, dtype=None if plain else object))


def _labels(index: pd.Index[Any]) -> Text | None:
    is_default = isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))
    return None if is_default else as_text(index.tolist())


def _pandas(value: pd.DataFrame | pd.Series[Any]) -> Grid:
    labels, is_table = tuple(map(_labels, value.axes)), value.attrs.get("r_class") == "table"
    if isinstance(value, pd.Series):
        return Grid(value.shape, [_column(value)], labels, "table" if is_table else "array", True)
    if all(dtype == np.float64 for dtype in value.dtypes):  # the commonest, and quicker so
        columns = list(map(Column, value.to_numpy().T))
    else:
        columns = [_column(column) for _, column in value.items()]
    return Grid(value.shape, columns, labels, "table" if is_table else "frame", True)


def _array(value: Any) -> Grid:
    cells = np.asarray(value)
    axes = [axis and as_text(axis) for axis in getattr(value, "dimnames", None) or ()]
    if cells.dtype.kind == "M" or isinstance(value, datetime.date):
        return grid_of(date_labels(cells.ravel()).reshape(cells.shape), axes, dates=True)
    return grid_of(cells, axes)


def _is_cell(value: Any) -> bool:
    return value is None or pd.api.types.is_scalar(value) or isinstance(value, datetime.date)


def named_fields(fields: Mapping[Any, Any], kind: str) -> Items:
    return Items([from_python(field) for field in fields.values()], as_text(fields), kind)


def result_fields(value: Fields) -> dict[str, Any] | None:
    """The fields that R's list has too, if any. R's may have further ones, such as its call."""
    found = value._in_r()
    if found is None and dataclasses.is_dataclass(value):
        public = (field.name for field in dataclasses.fields(value) if field.name[0] != "_")
        found = {name: value[name] for name in public}
    return found


def with_scales(values: Any, scales: Any) -> Grid:
    """A vector whose errors are judged by at least these sizes, or a table's last column so."""
    grid = from_python(values)
    assert isinstance(grid, Grid)
    return replace(grid, columns=[*grid.columns[:-1], replace(grid.columns[-1], scales=scales)])


def error_scales(value: Fields) -> dict[str, Any]:
    complements = dict.fromkeys(value._taken_from_one(), np.array([COMPLEMENT_SCALE]))
    return {**value._error_scales(), **complements}


def _result(value: Fields) -> Form:
    found = result_fields(value)
    if found is None:
        return Opaque(type(value).__name__)
    fields = dict(found)
    if "finalModel" in fields:
        fields["finalModel"] = named_fields(fields["finalModel"], "result")
    for name, scales in error_scales(value).items():
        fields[name] = with_scales(fields[name], scales)
    if isinstance(value, Fit) and model_of(value).rule.r_fields is None:
        return named_fields(fields, "model")
    return named_fields(fields, "prediction" if isinstance(value, Prediction) else "result")


def from_python(value: Any) -> Form:
    value = native(value)
    if value is None or isinstance(value, Grid | Items):
        return value
    if isinstance(value, Fields):
        return _result(value)
    if isinstance(value, Blong):
        return replace(_array(value), kind="blong")
    if isinstance(value, pd.DataFrame | pd.Series):
        return _pandas(value)
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return Grid((len(value),), [_column(value)], (None,), "sequence")
    if isinstance(value, Mapping):
        return named_fields(value, "list")
    if isinstance(value, list | tuple | range):
        if all(map(_is_cell, value)):
            return replace(grid_of(np.array(value, dtype=object)), kind="sequence")
        return Items([from_python(item) for item in value])
    if isinstance(value, np.ma.MaskedArray):
        return grid_of(np.array(value.tolist(), dtype=object))
    if isinstance(value, np.ndarray) or _is_cell(value):
        return _array(value)
    return Opaque(type(value).__name__)
