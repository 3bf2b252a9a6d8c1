"""Frames and vectors of any library, as pandas or NumPy objects."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.pairing import index_of, position_index, refuse_reordered_rows

Vector: TypeAlias = "Array | pd.Series[Any]"


def _library(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def is_dask(value: object) -> bool:
    return _library(value) in ("dask", "dask_expr")


def _is_ordered_dictionary(arrow_type: Any) -> bool:
    return bool(getattr(arrow_type, "ordered", False))


def _series(column: Any) -> pd.Series[Any]:
    import narwhals as nw

    if column.dtype == nw.Enum:
        values: Any = pd.Categorical(column.to_list(), categories=column.dtype.categories)
    elif _is_ordered_dictionary(getattr(column.to_native(), "type", None)):
        values = column.to_native().to_pandas().array
    elif column.dtype.is_integer() and column.null_count():
        values = pd.array(column.to_list(), "UInt64" if column.dtype == nw.UInt64 else "Int64")
    elif column.dtype.is_numeric() or column.dtype.is_temporal():
        values = column.to_numpy()
    else:
        values = column.to_list()
    return pd.Series(values, position_index(len(column)), name=column.name, copy=False)


def _arrow_container(value: Any) -> Any:
    """Arrow's unchunked column and table as the chunked ones, which narwhals reads."""
    import pyarrow as pa

    if isinstance(value, pa.Array):
        return pa.chunked_array([value])
    return pa.Table.from_batches([value]) if isinstance(value, pa.RecordBatch) else value


def native(value: Any) -> Any:
    """A polars or Arrow frame or column as its pandas counterpart; anything else unchanged."""
    if type(value) is np.ndarray:  # the commonest input, and the quickest test
        return value
    if is_dask(value):
        raise RDiscrimError(
            "this argument cannot be a Dask collection; only lda, qda, rda, naive_bayes, predict "
            "and mahalanobis run on those. Call .compute() on it if it fits in memory."
        )
    if _library(value) not in ("polars", "pyarrow"):
        return value
    import narwhals as nw

    if _library(value) == "pyarrow":
        value = _arrow_container(value)
    wrapped = nw.from_native(value, allow_series=True, pass_through=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise RDiscrimError("a lazy frame has no rows yet. Call .collect() on it first.")
    if isinstance(wrapped, nw.DataFrame):
        frame = pd.DataFrame({c.name: _series(c) for c in wrapped.iter_columns()}, copy=False)
        frame.index = position_index(len(frame))
        return frame
    return _series(wrapped) if isinstance(wrapped, nw.Series) else value


def as_array(value: Any, what: str) -> Array:
    """A NumPy array in which masked cells are missing and no number has become text, or another."""
    if isinstance(value, np.ma.MaskedArray) and np.ma.is_masked(value):
        return np.where(np.ma.getmaskarray(value), None, np.asarray(value, dtype=object))  # type: ignore[call-overload]
    try:
        array = np.asarray(value)
    except ValueError:
        raise RDiscrimError(
            f"the rows of {what} differ in length. Give every row the same."
        ) from None
    if isinstance(value, np.ndarray):
        return array
    rounded = array.ndim == 1 and array.dtype.kind == "f" and (np.abs(array) >= 2**53).any()
    if array.dtype.kind in "US" or (rounded and any(isinstance(cell, int) for cell in value)):
        return np.asarray(value, dtype=object)
    return array


def as_vector(value: Any, what: str) -> Vector:
    """One value per row, from a sequence or a single column."""
    value = native(value)
    if isinstance(value, pd.DataFrame) and value.shape[1] == 1:
        value = value.iloc[:, 0]
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        value = pd.Series(value, position_index(len(value)))
    if isinstance(value, pd.Series):
        if _is_ordered_dictionary(getattr(value.dtype, "pyarrow_dtype", None)):
            return value.array.__arrow_array__().to_pandas().set_axis(value.index)
        return _native_byte_order(value)
    if hasattr(type(value), "class_"):
        raise RDiscrimError(f"{what} must hold labels. Pass the prediction's .class_.")
    array = as_array(value, what)
    if array.ndim == 2 and 1 in array.shape:
        array = array.ravel()
    if array.ndim != 1:
        shape = f"has shape {array.shape}" if array.ndim else f"is {value!r:.60}"
        raise RDiscrimError(f"{what} must hold one value per row, but it {shape}.")
    return _native_byte_order(array)


def _native_byte_order(vector: Any) -> Any:
    """pandas cannot hash the big-endian numbers that FITS, HDF5 and netCDF files give."""
    if not isinstance(vector.dtype, np.dtype) or vector.dtype.isnative:
        return vector
    return vector.astype(vector.dtype.newbyteorder("="))


class NamedValues(list[float]):
    """One number per column, which remembers the columns' `names` and can be indexed by them.

    It is a list because pandas compares and stores a frame's `attrs`, which a Series would break.
    """

    names: list[Any]

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self.names.index(key) if isinstance(key, str) else key)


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
            refuse_reordered_rows({f"column '{key}'": index_of(c) for key, c in data.items()})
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

    def to_pandas(self) -> pd.DataFrame:
        """A mapping's columns, paired by position, under the first index that one of them has."""
        columns = {key: as_vector(self._data[key], f"column '{key}'") for key in self._labels}
        index = next((c.index for c in columns.values() if isinstance(c, pd.Series)), None)
        values = {key: getattr(column, "array", column) for key, column in columns.items()}
        return pd.DataFrame(values, position_index(self.n) if index is None else index, copy=False)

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


def as_table(value: Any, what: str) -> Any:
    """A dict of columns, or another library's frame, as a DataFrame; anything else unchanged."""
    return Frame(value, what).to_pandas() if isinstance(value, dict) else native(value)
