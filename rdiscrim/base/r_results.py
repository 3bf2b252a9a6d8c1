"""What live_r.R gives back, as Python's values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.objects import NA_INTEGER, RObject, Type

LOCAL_ZONE = pd.Timestamp(0, tz="tzlocal()").tz  # R's time zone ""


class RHandle:
    """A value that stays in R. Give it to `r` again to use it; `print` shows what R would."""

    def __init__(
        self, classes: Sequence[str], key: Callable[[], str], printed: Callable[[RHandle], str]
    ) -> None:
        self.classes, self.key, self._printed = tuple(classes), key, printed

    def __repr__(self) -> str:
        return f"<R's {self.classes[0]}>"

    def __str__(self) -> str:
        return self._printed(self)

    def __bool__(self) -> bool:
        raise RDiscrimError(f"{self!r} is neither true nor false in Python. Test it in R.")

    def __copy__(self) -> RHandle:
        return self

    def __deepcopy__(self, memo: object) -> RHandle:
        return self


def _times(item: RObject, cells: Any) -> Any:
    is_date = "Date" in item.classes
    gaps = np.isnan(cells)
    ticks = np.round(np.where(gaps, 0, cells) * (86400 if is_date else 10**6)).astype(np.int64)
    times = pd.DatetimeIndex(ticks.view("M8[s]" if is_date else "M8[us]")).where(~gaps)
    if is_date:
        return times.array
    zone = [*item.attribute("tzone").values, ""][0]
    try:
        return times.tz_localize("UTC").tz_convert(zone or LOCAL_ZONE).array
    except KeyError:
        raise RDiscrimError(f"Python does not know R's time zone '{zone}'.") from None


def _cells(item: RObject) -> Any:
    """A NumPy array or, where NumPy lacks the type or its NA, one of pandas'."""
    if item.type == Type.CHARACTER:
        cells = np.array(item.values, dtype=object)
        return cells if pd.notna(cells).any() else pd.array(cells, dtype="string")
    gaps = np.isnan(item.values) if item.type == Type.DOUBLE else item.values == NA_INTEGER
    if "factor" in item.classes:
        levels, codes = item.attribute("levels").values, np.where(gaps, 0, item.values) - 1
        return pd.Categorical.from_codes(codes, pd.Index(levels), "ordered" in item.classes)
    if {"Date", "POSIXct"} & {*item.classes}:
        return _times(item, np.where(gaps, np.nan, item.values))
    if item.type == Type.DOUBLE:
        return np.where(gaps, np.nan, item.values)  # R's NA would signal
    if item.type == Type.LOGICAL:
        return pd.arrays.BooleanArray(item.values != 0, gaps) if gaps.any() else item.values != 0
    whole = item.values.astype(np.int64)
    return pd.arrays.IntegerArray(whole, gaps) if gaps.any() else whole


def _axis(names: RObject, size: int, title: str | None = None) -> pd.Index[Any]:
    if names.type == Type.NULL:
        return pd.RangeIndex(size, name=title or None)
    return pd.Index(names.values, name=title or None)


def _frame(item: RObject) -> pd.DataFrame:
    rows = item.attribute("row.names")
    index: pd.Index[Any]
    if rows.type == Type.CHARACTER:
        index = pd.Index(rows.values)
    elif not len(rows.values) or rows.values[0] == NA_INTEGER:  # R's short form of 1:n
        index = pd.RangeIndex(abs(int(rows.values[1])) if len(rows.values) else 0)
    else:
        index = pd.Index(rows.values.astype(np.int64) - 1)
    frame = pd.DataFrame(dict(enumerate(map(_cells, item.values))), index=index, copy=False)
    frame.columns = pd.Index(list(item.attribute("names").values))
    return frame


def _array(item: RObject, as_frame: bool) -> Any:
    shape, cells = item.attribute("dim").values.tolist(), _cells(item)
    if item.type == Type.INTEGER and not isinstance(cells, np.ndarray):
        cells = cells.to_numpy(float, na_value=np.nan)  # a matrix of objects would do no algebra
    array, names = np.asarray(cells).reshape(shape, order="F"), item.attribute("dimnames")
    if not names.values:
        return pd.DataFrame(array) if as_frame else array
    titles = names.attribute("names").values or [None] * len(shape)
    axes = [_axis(*each) for each in zip(names.values, shape, titles, strict=True)]
    result = pd.Series(cells, *axes) if len(shape) == 1 else pd.DataFrame(array, *axes)
    if item.classes == ["table"]:
        result.attrs["r_class"] = "table"
    return result


def python_value(item: RObject, shape: str, handle: Callable[[list[str]], RHandle]) -> Any:
    if item.type == Type.NULL:
        return None
    if item.classes == ["rdiscrim_handle"]:
        return handle(item.values)
    if "data.frame" in item.classes:
        return _frame(item)
    names = item.attribute("names")
    if item.type == Type.LIST:
        items = [python_value(each, shape, handle) for each in item.values]
        return items if names.type == Type.NULL else dict(zip(names.values, items, strict=True))
    if "dim" in item.attributes:
        return _array(item, shape == "matrix")
    cells = _cells(item)
    if shape != "vector" and names.type == Type.NULL and "factor" not in item.classes:
        if len(cells) == 1:
            return cells[0].item() if isinstance(cells[0], np.generic) else cells[0]
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "fi":
            return cells
    return pd.Series(cells, _axis(names, len(cells)))
