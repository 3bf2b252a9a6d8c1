"""R's conversions between logical values, numbers, text and factors."""

from __future__ import annotations

import re
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.values import (
    Kind,
    Values,
    Vector,
    as_floats,
    as_vector,
    at_positions,
    by_column,
    has_names,
    is_single,
    keeping_null,
    kind_of,
    numbers,
    shaped_like,
)
from rdiscrim.errors import RDiscrimError

LARGEST_INTEGER = 2**31 - 1
FIRST_DAY = pd.Timestamp(0).as_unit("s")

_NUMERAL = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)([ed][+-]?\d+)?|inf(inity)?)", re.ASCII)
_HEXADECIMAL = re.compile(r"[+-]?0x[0-9a-f]+")
_TRUTHS = dict.fromkeys(("TRUE", "true", "T", "True"), True)
_TRUTHS |= dict.fromkeys(("FALSE", "false", "F", "False"), False)


_settings = {"scipen": 0, "digits": 7}


def set_scipen(penalty: int) -> None:
    """R's `options(scipen =)`: write a number out unless that is so many characters longer."""
    _settings["scipen"] = penalty


def set_digits(digits: int) -> None:
    """R's `options(digits =)`: the significant digits of `cat`, `format_` and `frame_summary`."""
    _settings["digits"] = digits


def shown_digits() -> int:
    return _settings["digits"]


def _numeral(value: float, digits: int) -> str:
    text = rformat.number(value, digits)
    if "e" not in text or not _settings["scipen"]:
        return text
    fixed = f"{value:.0f}" if abs(value) >= 1 else np.format_float_positional(float(text))
    return fixed if len(fixed) <= len(text) + _settings["scipen"] else text


def _text_of(value: Any, digits: int) -> str | float:
    if pd.isna(value):
        return np.nan
    if isinstance(value, float | np.floating):
        return _numeral(float(value), digits)
    return rformat.label(value)


def as_text(x: Values, digits: int = 15, na: str | None = None) -> Values:
    """R's `as.character`, keeping the shape. Numbers get at most `digits` significant digits.

    A missing value stays missing, or else becomes the text `na`.
    """
    if is_single(x):
        return na if na and pd.isna(x) else _text_of(x, digits)
    if isinstance(x, pd.DataFrame):
        return by_column(lambda column: as_text(column, digits, na), x)
    vector = as_vector(x)
    if kind_of(vector) != "text":
        codes, distinct = pd.factorize(vector)
        texts = pd.Series([_text_of(value, digits) for value in distinct], dtype=object)
        vector = at_positions(texts, codes).rename(vector.name)
    return shaped_like(vector.astype(object).where(vector.notna(), na) if na else vector, x)


def _number_of(text: str) -> float:
    text = text.strip(" \t\r\n").lower()
    if _HEXADECIMAL.fullmatch(text):
        return float(int(text, 16))
    return float(text.replace("d", "e")) if _NUMERAL.fullmatch(text) else np.nan


def as_number(x: Values) -> Values:
    """R's `as.numeric`: a factor gives its levels' numbers, and text that is no number NA."""
    if isinstance(x, pd.DataFrame):
        return by_column(as_number, x)
    if isinstance(x, Real):
        return np.float64(x)
    vector = as_vector(x)
    kind = kind_of(vector)
    if kind == "factor":
        codes = vector.array.codes
        vector = pd.Series(np.where(codes < 0, np.nan, codes + 1.0), name=vector.name)
    elif kind == "date":
        vector = (vector - FIRST_DAY) / pd.Timedelta(days=1)
    elif kind == "text":
        codes, distinct = pd.factorize(vector)
        found = pd.Series([_number_of(text) for text in distinct], dtype=float)
        vector = at_positions(found, codes).rename(vector.name)
    return shaped_like(numbers(vector), x)


@keeping_null
def whole(x: Values) -> Values:
    """Numbers as integers if all are whole, which is how R's readers hold such a column."""
    if isinstance(x, pd.DataFrame):
        return by_column(whole, x)
    vector = as_vector(x)
    if vector.dtype.kind != "f":
        return x
    present = vector.dropna()
    if not ((present == present.round()) & (present.abs() <= LARGEST_INTEGER)).all():
        return x
    return shaped_like(vector.astype("Int64" if vector.hasnans else int), x)


def integer_text(x: Values) -> Values:
    """`as_text` for what R holds as integers if it can, and then writes as 100000, not 1e+05."""
    vector = as_vector(x)
    codes, distinct = pd.factorize(vector)
    texts = at_positions(as_text(as_vector(whole(pd.Series(distinct)))), codes)
    return shaped_like(texts, x)


def as_integer(x: Values) -> Values:
    """R's `as.integer`. The result is of doubles, so that it can hold NA."""
    vector = as_vector(as_number(x))
    cells = np.trunc(as_floats(vector)) + 0.0
    cells[np.abs(cells) > LARGEST_INTEGER] = np.nan
    return shaped_like(pd.Series(cells, name=vector.name), x)


def as_logical(x: Values) -> Values:
    """R's `as.logical`: a number is TRUE unless it is 0."""
    vector = as_vector(x)
    if kind_of(vector) in ("text", "factor"):
        truths = as_text(vector).astype(object).map(_TRUTHS).astype("boolean")
    else:
        cells = as_floats(as_number(vector))
        truths = pd.Series(pd.arrays.BooleanArray(cells != 0, np.isnan(cells)), name=vector.name)
    return shaped_like(truths, x)


def labels_of(axis: pd.Index[Any]) -> pd.Index[Any]:
    """An axis as R's names, in which rows without others are numbered from 1."""
    return pd.Index(as_text(axis if has_names(axis) else axis + 1), dtype=object, name=axis.name)


def text_labels(x: Values, *axes: int) -> Values:
    """A result whose classes label these axes, with the classes as text."""
    for axis in axes:
        x = x.set_axis(pd.Index(integer_text(x.axes[axis]), name=x.axes[axis].name), axis=axis)
    return x


def common_kind(vectors: Sequence[Vector]) -> Kind:
    """The kind that R makes of these together. A lone NaN stands for NA, which suits any kind."""
    typed = [v for v in vectors if v.dtype.kind != "f" or v.notna().any()]
    kinds = set(map(kind_of, typed))
    if len(kinds) == 1:
        return kinds.pop()
    if "date" in kinds:
        raise RDiscrimError("dates cannot be combined with other values. Convert them first.")
    return "text" if "text" in kinds else "number"


def as_kind(vector: Vector, kind: Kind) -> Vector:
    """As part of a vector of this kind. Beside other values, a factor counts by its numbers."""
    if kind_of(vector) == kind:
        return vector
    if kind == "logical":
        return as_logical(vector)
    if kind == "date":
        return pd.to_datetime(vector)
    if kind_of(vector) == "factor":
        vector = as_number(vector)
    return as_text(vector) if kind == "text" else numbers(vector)


def joined(vectors: Sequence[Vector]) -> Vector:
    """Vectors end to end, numbered afresh. Factors get the levels of them all."""
    kind = common_kind(vectors)
    if kind == "factor":
        factors = [v for v in vectors if kind_of(v) == "factor"]
        levels = list(dict.fromkeys(text for f in factors for text in level_texts(f)))
        ordered = all(f.dtype == factors[0].dtype and f.cat.ordered for f in factors)
        labels = joined([integer_text(vector) for vector in vectors])
        return labels.astype(pd.CategoricalDtype(levels, ordered))
    parts = [as_kind(vector, kind) for vector in vectors]
    if kind == "text":
        parts = [part.astype(object) for part in parts]
    parts = [part for part in parts if len(part)] or parts[:1]
    return pd.concat(parts, ignore_index=True) if parts else as_vector(None)


def level_texts(factor: Vector) -> list[str]:
    return list(integer_text(factor.cat.categories))


def as_plain(x: Values) -> Vector:
    """R's `as.vector`: a factor gives its labels, and dates their numbers of days."""
    vector = as_vector(x)
    if kind_of(vector) == "factor":
        return integer_text(vector)
    return as_number(vector) if kind_of(vector) == "date" else vector
