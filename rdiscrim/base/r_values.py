"""Python's values as R's objects, for the live call to R."""

from __future__ import annotations

import itertools
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
import xxhash

from rdiscrim.base.r_results import LOCAL_ZONE, RHandle
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.rdata import conversion
from rdiscrim.files.rdata.model_export import r_model
from rdiscrim.files.rdata.objects import NA_INTEGER, NULL, RObject, Type, named_list, numbers, texts
from rdiscrim.inputs.frames import native
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.rformat import label

Kind: TypeAlias = Literal[
    "matrix", "named matrix", "table", "tibble", "data.table", "formula", "named", "unnamed",
    "list", "integers", "doubles", "text", "times",
]  # fmt: skip

_DAY = 86400
_LARGE = 5000  # cells


@dataclass(frozen=True, eq=False)
class AsR:
    value: Any
    kinds: tuple[Kind, ...]
    groups: tuple[str, ...]
    but: tuple[str, ...]


def as_r(value: Any, kind: Kind, groups: Sequence[str] = (), *, but: Sequence[str] = ()) -> AsR:
    """Say what an input of `r` is in R, where its Python type does not show that.

    Parameters
    ----------
    value : the input. It may itself come from `as_r`.
    kind : "matrix", in which an axis of integers has no names; "named matrix" or, for a Series,
        "named", in which row i is named i + 1; "unnamed"; "table"; "tibble"; "data.table"; "list";
        or "formula", for text. For the cells: "integers", which applies to each column of whole
        numbers; "doubles"; "text", for a column that is all NA; or "times", for midnights.
    groups : the columns by which a tibble is grouped.
    but : the columns that are doubles, beside "integers".

    Returns
    -------
    A value to give to `r`, alone or in a dict or list.
    """
    if kind not in get_args(Kind):
        raise RDiscrimError(f"'kind' should be one of {listing(get_args(Kind), 20)}, not {kind!r}.")
    if groups and kind != "tibble":
        raise RDiscrimError("only a tibble has groups.")
    groups = (groups,) if isinstance(groups, str) else tuple(groups)
    if isinstance(value, AsR):
        return AsR(value.value, (*value.kinds, kind), groups or value.groups, (*value.but, *but))
    return AsR(value, (kind,), groups, tuple(but))


def _made_in_r(kind: str, value: RObject, groups: Sequence[str] = ()) -> RObject:
    made = named_list({"kind": texts([kind]), "value": value, "groups": texts(groups)})
    made.attributes["class"] = texts(["rdiscrim_input"])
    return made


def in_file(path: Path) -> RObject:
    """An input that R is to read from this file."""
    return _made_in_r("file", texts([path.as_posix()]))


def digest_if_large(value: Any) -> bytes | None:
    """Equal digests mean equal inputs. It takes far less time than converting the value."""
    cells = value.value if isinstance(value, AsR) else value
    if not isinstance(cells, pd.DataFrame | pd.Series | np.ndarray) or cells.size < _LARGE:
        return None
    digest = xxhash.xxh3_128()
    try:
        digest.update(pickle.dumps(value, 5, buffer_callback=lambda b: digest.update(b.raw())))
    except (
        pickle.PicklingError,
        TypeError,
        AttributeError,
    ):  # converting it will say what is wrong
        return None
    return digest.digest()


def _times(seconds: Any, zone: str) -> RObject:
    attributes = {"class": texts(["POSIXct", "POSIXt"]), "tzone": texts([zone])}
    return RObject(Type.DOUBLE, seconds, attributes)


def _dates(values: Any) -> RObject:
    times = pd.DatetimeIndex(values).as_unit("us")
    naive = times.tz_convert(None) if times.tz else times
    seconds = (naive.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if times.tz is None and not np.nansum(seconds % _DAY):
        return RObject(Type.DOUBLE, seconds / _DAY, {"class": texts(["Date"])})
    name = getattr(times.tz, "key", None) or getattr(times.tz, "zone", None)  # zoneinfo's or pytz's
    return _times(seconds, "" if times.tz == LOCAL_ZONE else name or "UTC")


def _cells(values: Any) -> RObject:
    """A Series or a flat array, without names."""
    kind = values.dtype.kind
    if kind == "M":
        return _dates(values)
    if kind not in "fiub":
        return conversion.r_object(pd.Index(values, dtype=values.dtype if kind == "O" else None))
    cells = pd.array(values, copy=False).to_numpy(float, na_value=np.nan)
    if kind in "iu" and (abs(cells) >= 2**53).any():
        raise RDiscrimError("R has no numbers for integers as large as 2**53. Pass them as text.")
    found = RObject(Type.DOUBLE, cells)
    return found if kind == "f" else _integers(found, Type.LOGICAL if kind == "b" else Type.INTEGER)


def _integers(item: RObject, kind: Type = Type.INTEGER) -> RObject:
    if item.type != Type.DOUBLE or item.classes not in ([], ["table"]):
        return item
    cells = np.asarray(item.values, dtype=float)
    gaps = np.isnan(cells)
    if not (gaps | ((cells == np.trunc(cells)) & (abs(cells) < 2**31))).all():
        return item
    return RObject(kind, np.where(gaps, NA_INTEGER, cells).astype(np.int32), item.attributes)


def _doubles(item: RObject) -> RObject:
    if item.type != Type.INTEGER or "factor" in item.classes:
        return item
    cells = np.asarray(item.values)
    return RObject(Type.DOUBLE, np.where(cells == NA_INTEGER, np.nan, cells), item.attributes)


def _text(item: RObject) -> RObject:
    if item.classes or item.type not in (Type.LOGICAL, Type.INTEGER, Type.DOUBLE):
        return item
    cells = np.asarray(item.values, dtype=float)
    is_empty = (np.isnan(cells) | (cells == NA_INTEGER)).all()
    return RObject(Type.CHARACTER, [None] * len(cells), item.attributes) if is_empty else item


def _midnights(item: RObject) -> RObject:
    if item.classes != ["Date"]:
        return item
    times = _times(np.asarray(item.values, dtype=float) * _DAY, "UTC")
    times.attributes = item.attributes | times.attributes
    return times


_CELL_KINDS = {"integers": _integers, "doubles": _doubles, "text": _text, "times": _midnights}


def _each(change: Callable[[RObject], RObject], item: RObject, doubles: Sequence[str]) -> RObject:
    if item.type != Type.LIST:
        return change(item)
    if item.classes == ["rdiscrim_input"] and item.element("kind").values == ["fit"]:
        return item
    names = getattr(item.attributes.get("names"), "values", ())
    parts = [
        _each(_doubles if name in doubles and each.type != Type.LIST else change, each, doubles)
        for each, name in itertools.zip_longest(item.values, names)
    ]
    return RObject(item.type, parts, item.attributes)


def _is_numbered(axis: pd.Index[Any]) -> bool:
    return axis.dtype.kind in "iu"


def _names(axis: pd.Index[Any]) -> RObject:
    if isinstance(axis, pd.MultiIndex):
        raise RDiscrimError("R has no MultiIndex. Call reset_index() first.")
    gaps = axis.isna()
    return texts(None if gap else label(name) for name, gap in zip(axis, gaps, strict=True))


def _axis(axis: pd.Index[Any], numbered: bool = False) -> RObject:
    """An axis of integers has no names, unless those are R's row numbers."""
    if not _is_numbered(axis):
        return _names(axis)
    return _names(axis + 1) if numbered else NULL


def _vector(series: pd.Series[Any], names: RObject) -> RObject:
    vector = _cells(series)
    if names is not NULL:
        vector.attributes["names"] = names
    return vector


def _array(value: Any, axes: list[RObject], titled: bool = False) -> RObject:
    cells = np.asarray(value)
    array = _cells(cells.ravel(order="F"))
    array.attributes["dim"] = numbers(cells.shape, Type.INTEGER)
    if any(axis is not NULL for axis in axes):
        names = array.attributes["dimnames"] = RObject(Type.LIST, axes)
        titles = ["" if axis.name is None else label(axis.name) for axis in value.axes]
        if titled or any(titles):
            names.attributes["names"] = texts(titles)
    return array


def _table(value: Any) -> RObject:
    value = value if isinstance(value, pd.Series) else pd.DataFrame(value)
    table = _array(value, [_names(axis) for axis in value.axes], titled=True)
    table.attributes["class"] = texts(["table"])
    return table


def _frame(frame: pd.DataFrame) -> RObject:
    if frame.index.equals(pd.RangeIndex(len(frame))) or not len(frame):
        rows = numbers([NA_INTEGER, -len(frame)] if len(frame) else [], Type.INTEGER)
    elif _is_numbered(frame.index) and abs(frame.index).max() < 2**31 - 1:
        rows = numbers(frame.index + 1, Type.INTEGER)
    else:
        rows = _axis(frame.index, numbered=True)
    attributes = {"names": _names(frame.columns), "class": texts(["data.frame"]), "row.names": rows}
    return RObject(Type.LIST, [_cells(column) for _, column in frame.items()], attributes)


def _of_kind(value: Any, kind: Kind, groups: Sequence[str]) -> RObject:
    if kind in ("matrix", "named matrix"):
        frame = pd.DataFrame(value)
        columns = NULL if isinstance(value, pd.Series) else _axis(frame.columns)
        return _array(frame, [_axis(frame.index, kind == "named matrix"), columns])
    if kind in ("named", "unnamed"):
        series = pd.Series(value)
        return _vector(series, _axis(series.index, True) if kind == "named" else NULL)
    if kind in ("tibble", "data.table"):
        return _made_in_r(kind, _frame(pd.DataFrame(value).reset_index(drop=True)), groups)
    if kind == "formula":
        return _made_in_r(kind, texts([str(value)]))
    if kind == "table":
        return _table(value)
    if isinstance(value, Mapping | pd.DataFrame):
        return r_object(dict(value.items()))
    is_named = isinstance(value, pd.Series) and not _is_numbered(value.index)
    items = r_object([value] if pd.api.types.is_scalar(value) else list(value))
    return RObject(Type.LIST, items.values, {"names": _names(value.index)} if is_named else {})


def _as_said(said: AsR) -> RObject:
    if said.value is None:
        return NULL
    shapes = [kind for kind in said.kinds if kind not in _CELL_KINDS]
    item = _of_kind(native(said.value), shapes[-1], said.groups) if shapes else r_object(said.value)
    for kind in said.kinds:
        if kind in _CELL_KINDS:
            item = _each(_CELL_KINDS[kind], item, said.but)
    return item


def r_object(value: Any) -> RObject:
    if value is None:
        return NULL
    if isinstance(value, AsR):
        return _as_said(value)
    if isinstance(value, RHandle):
        return _made_in_r("handle", texts([value.key()]))
    if isinstance(value, Fit):
        model = model_of(value)
        return _made_in_r("fit", r_model(model), [model.rule.r_package or ""])
    if isinstance(value, Mapping):
        return named_list({label(name): r_object(item) for name, item in value.items()})
    if isinstance(value, list | tuple):
        return RObject(Type.LIST, [r_object(item) for item in value])
    value = native(value)
    if isinstance(value, pd.Series | pd.DataFrame) and value.attrs.get("r_class") == "table":
        return _table(value)
    if isinstance(value, pd.DataFrame):
        return _frame(value)
    if isinstance(value, pd.Series):
        return _vector(value, _axis(value.index))
    if isinstance(value, np.ndarray):
        return _array(value, []) if value.ndim > 1 else _cells(value.ravel())
    is_vector = isinstance(value, pd.Index | pd.api.extensions.ExtensionArray | range)
    return _cells(pd.Series(value if is_vector else [value]))
