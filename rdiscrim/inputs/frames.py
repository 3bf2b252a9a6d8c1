"""Frames and vectors of any library, as pandas or NumPy objects."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError

Vector: TypeAlias = "Array | pd.Series[Any]"


def _library(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def is_dask(value: object) -> bool:
    return _library(value) in ("dask", "dask_expr")


def _series(column: Any) -> pd.Series[Any]:
    import narwhals as nw

    if column.dtype == nw.Enum:
        values: Any = pd.Categorical(column.to_list(), categories=column.dtype.categories)
    elif column.dtype.is_integer() and column.null_count():
        values = pd.array(column.to_list(), dtype="Int64")
    elif column.dtype.is_numeric() or column.dtype.is_temporal():
        values = column.to_numpy()
    else:
        values = column.to_list()
    return pd.Series(values, name=column.name, copy=False)


def native(value: Any) -> Any:
    """A polars or Arrow frame or column as its pandas counterpart; anything else unchanged."""
    if is_dask(value):
        raise RDiscrimError(
            "this argument cannot be a Dask collection; only lda, qda, predict and mahalanobis "
            "run on those. Call .compute() on it if it fits in memory."
        )
    if _library(value) not in ("polars", "pyarrow"):
        return value
    import narwhals as nw

    wrapped = nw.from_native(value, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise RDiscrimError("a lazy frame has no rows yet. Call .collect() on it first.")
    if isinstance(wrapped, nw.DataFrame):
        return pd.DataFrame({c.name: _series(c) for c in wrapped.iter_columns()}, copy=False)
    return _series(wrapped) if isinstance(wrapped, nw.Series) else value


def as_array(value: Any, what: str) -> Array:
    """A NumPy array in which masked cells are missing and numbers have not become text."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        return np.where(np.ma.getmaskarray(value), None, np.asarray(value, dtype=object))  # type: ignore[call-overload]
    try:
        array = np.asarray(value)
    except ValueError:
        raise RDiscrimError(
            f"the rows of {what} differ in length. Give every row the same."
        ) from None
    if array.dtype.kind in "US" and not isinstance(value, np.ndarray):
        return np.asarray(value, dtype=object)
    return array


def as_vector(value: Any, what: str) -> Vector:
    """One value per row, from a sequence or a single column."""
    value = native(value)
    if isinstance(value, pd.DataFrame) and value.shape[1] == 1:
        value = value.iloc[:, 0]
    if isinstance(value, pd.Series):
        return value
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(value)
    if hasattr(type(value), "class_"):
        raise RDiscrimError(f"{what} must hold labels. Pass the prediction's .class_.")
    array = as_array(value, what)
    if array.ndim == 2 and 1 in array.shape:
        array = array.ravel()
    if array.ndim != 1:
        shape = f"has shape {array.shape}" if array.ndim else f"is {value!r:.60}"
        raise RDiscrimError(f"{what} must hold one value per row, but it {shape}.")
    return array


def column_names(labels: pd.Index[Any]) -> tuple[str, ...] | None:
    """The labels as text. pandas' default numbering is not a set of names."""
    if labels.dtype.kind in "iu":
        return None
    return tuple(map(str, labels.tolist()))


class Frame:
    """Named columns of equal length, from a frame, a mapping, or one row as a Series."""

    def __init__(self, data: Any, what: str = "data") -> None:
        data = native(data)
        self.what = what
        self.index: pd.Index[Any] | None = None
        if isinstance(data, pd.Series):
            if data.index.dtype.kind in "iu":
                raise RDiscrimError(
                    f"a Series is read as one row of {what}. For a column, pass .to_frame()."
                )
            data = data.to_frame().T.infer_objects()
        if isinstance(data, pd.DataFrame):
            self.index, self.n = data.index, len(data)
            labels = data.columns.tolist()
        elif isinstance(data, Mapping):
            data = {key: self._column(value, key) for key, value in data.items()}
            lengths = {len(column) for column in data.values()}
            if len(lengths) > 1:
                raise RDiscrimError(f"variable lengths differ in {what}: {sorted(lengths)} rows.")
            self.n, labels = max(lengths, default=0), list(data)
        else:
            raise RDiscrimError(
                f"a formula finds its columns by name, so '{what}' must be a data frame or a "
                f"dict of columns, not {type(data).__name__}."
            )
        self._data = data
        self.names = [str(label) for label in labels]
        self._labels = labels
        self._positions = {name: j for j, name in enumerate(self.names)}

    @staticmethod
    def _column(value: Any, key: object) -> Any:
        value = native(value)
        if isinstance(value, pd.DataFrame) or (isinstance(value, np.ndarray) and value.ndim == 2):
            return value
        return as_vector([value] if pd.api.types.is_scalar(value) else value, f"column '{key}'")

    def __contains__(self, name: str) -> bool:
        return name in self._positions

    def __getitem__(self, name: str) -> Any:
        if len(self._positions) < len(self.names) and self.names.count(name) > 1:
            raise RDiscrimError(f"{self.what} has two columns named '{name}'. Rename one.")
        j = self._positions[name]
        # Building a Series takes longer than fitting a small column, so ask for the bare numbers.
        if bare := getattr(type(self._data), "_get_column_array", None):
            values = bare(self._data, j)
            if type(values) is np.ndarray and values.dtype.kind in "fiub":
                return values
        return self._data[self._labels[j]]
