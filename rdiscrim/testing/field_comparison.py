"""Comparing one field: its shape, names, missing cells, and then its numbers or labels."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import listing
from rdiscrim.inputs.cells import is_number
from rdiscrim.inputs.frames import as_array
from rdiscrim.rformat import label

Status = Literal["match", "mismatch", "sign flip", "near-tie"]

_SHOWN = 8


@dataclass(frozen=True)
class Finding:
    field: str
    status: Status
    detail: str


@dataclass(frozen=True)
class Measure:
    """An error counts relative to the largest of R's value, `floor` × its column's largest, and
    `least`. Without a floor, rounding in a cell that should be 0 would be an infinite error."""

    tolerance: float
    floor: float = 1e-3
    least: float | Array = 0.0
    may_flip: bool = False


def values_of(value: Any) -> Array:
    if isinstance(value, pd.DataFrame):
        return np.asarray(value.to_numpy())
    pandas = isinstance(value, pd.Series | pd.Index | pd.api.extensions.ExtensionArray)
    return np.atleast_1d(
        np.asarray(getattr(value, "array", value)) if pandas else as_array(value, "a value")
    )


def is_default(index: Any) -> bool:
    """Whether an axis has only pandas' own numbering."""
    return isinstance(index, pd.RangeIndex) and index.equals(pd.RangeIndex(len(index)))


def _names(index: Any) -> list[str]:
    return [str(name) if type(name) in (str, int) else label(name) for name in index.tolist()]


def _row_numbers(names: list[str]) -> list[int] | None:
    """The names as integers, if they are only a numbering. R writes a repeated row 5 as 5.1."""
    if all(map(str.isdecimal, names)):
        return list(map(int, names))
    matches = [re.fullmatch(r"(\d+)(\.\d+)?", name) for name in names]
    return [int(match[1]) for match in matches if match] if all(matches) else None


def _same_names(ours: Any, theirs: Any, numbered: bool) -> bool:
    mine, other = _names(ours), _names(theirs)
    if mine == other:
        return True
    a, b = _row_numbers(mine), _row_numbers(other)
    if a is None or b is None or not numbered:
        return False
    unnamed = (
        is_default(ours) or is_default(theirs) or b == list(range(1, len(b) + 1)) and a == sorted(a)
    )
    return unnamed or a == b or [number + 1 for number in a] == b


def layout_fault(ours: Any, theirs: Any, numbered_rows: bool) -> str | None:
    """A difference in shape or names. Row numbers may count from 0 on one side only."""
    a, b = values_of(ours).shape, values_of(theirs).shape
    if a != b:
        return f"shapes differ: ours {a}, R {b}"
    factors = all(
        isinstance(getattr(v, "dtype", None), pd.CategoricalDtype) for v in (ours, theirs)
    )
    nameless = factors and is_default(
        getattr(theirs, "index", None)
    )  # as R's predicted classes are
    if hasattr(ours, "axes") and hasattr(theirs, "axes") and not nameless:
        for axis, (mine, other) in enumerate(zip(ours.axes, theirs.axes, strict=True)):
            if not _same_names(
                mine, other, (numbered_rows and axis == 0) or is_default(mine) and axis == 1
            ):
                kind = "column" if axis else "row"
                return f"{kind} names differ: ours {listing(mine)}; R {listing(other)}"
    if factors:
        mine, other = (_names(v.dtype.categories) for v in (ours, theirs))
        if mine != other:
            return f"levels differ: ours {listing(mine)}; R {listing(other)}"
    return None


def cell_name(value: Any, cell: tuple[int, ...]) -> str:
    if hasattr(value, "axes"):
        return (
            "[" + ", ".join(label(axis[i]) for axis, i in zip(value.axes, cell, strict=True)) + "]"
        )
    return "[" + ", ".join(map(str, cell)) + "]"


def differing_labels(ours: Any, theirs: Any) -> Array:
    a, b = values_of(ours), values_of(theirs)
    known = ~pd.isna(a) & ~pd.isna(b)
    cells = np.argwhere(known)[a[known].astype(object) != b[known].astype(object)]
    return cells[[label(a[cell]) != label(b[cell]) for cell in map(tuple, cells)]]


def _labels(field: str, ours: Any, theirs: Any) -> Finding:
    a, b, cells = values_of(ours), values_of(theirs), differing_labels(ours, theirs)
    if not len(cells):
        return Finding(field, "match", f"all {a.size} equal")
    shown = "; ".join(
        f"{cell_name(ours, cell)} ours {label(a[cell])}, R {label(b[cell])}"
        for cell in map(tuple, cells[:_SHOWN])
    )
    more = "; ..." if len(cells) > _SHOWN else ""
    return Finding(field, "mismatch", f"{len(cells)} of {a.size} differ: {shown}{more}")


def relative_errors(a: Array, b: Array, measure: Measure) -> Array:
    size = np.where(np.isfinite(b), np.abs(b), 0)
    scale = np.maximum(np.maximum(size, measure.floor * size.max(axis=0)), measure.least)
    with np.errstate(all="ignore"):
        return np.where((a == b) | np.isnan(b), 0, np.abs(a - b) / scale)


def _numbers(field: str, ours: Any, a: Array, b: Array, measure: Measure) -> Finding:
    def errors(values: Array) -> Array:
        return relative_errors(values, b, measure)

    error, flipped = errors(a), []
    if measure.may_flip and a.ndim > 1:
        flips = errors(-a).max(axis=0) < error.max(axis=0)
        if flips.any() and errors(np.where(flips, -a, a)).max() <= measure.tolerance:
            names = getattr(ours, "columns", None)
            flipped = [
                f"column {tuple(j.tolist())}" if names is None else names[j[0]]
                for j in np.argwhere(flips)
            ]
    if flipped:
        return Finding(field, "sign flip", f"{listing(flipped)} equals R's with the opposite sign")
    cell = np.unravel_index(error.argmax(), error.shape)
    if not error[cell]:
        return Finding(field, "match", "equal")
    worst = (
        f"{cell_name(ours, tuple(map(int, cell)))} ours {float(a[cell])!r}, R {float(b[cell])!r}"
    )
    if error[cell] <= measure.tolerance:
        return Finding(field, "match", f"worst error {error[cell]:.1e} at {worst}")
    count = np.count_nonzero(~(error <= measure.tolerance))
    return Finding(
        field, "mismatch", f"{count} of {a.size} differ; worst error {error[cell]:.1e} at {worst}"
    )


def _is_numeric(cells: Array) -> bool:
    return cells.dtype.kind in "fiub" or all(is_number(c) and not isinstance(c, str) for c in cells)


def compare_field(
    field: str, ours: Any, theirs: Any, measure: Measure | None, numbered_rows: bool = True
) -> Finding:
    """Compare numbers by `measure`. Without one, or when cells are not numbers, compare labels."""
    if fault := layout_fault(ours, theirs, numbered_rows):
        return Finding(field, "mismatch", fault)
    a, b = values_of(ours), values_of(theirs)
    gaps = np.asarray(pd.isna(a))
    if count := np.count_nonzero(gaps != pd.isna(b)):
        cell = tuple(np.argwhere(gaps != pd.isna(b))[0].tolist())
        where = f"{cell_name(ours, cell)} ours {a[cell]}, R {b[cell]}"
        return Finding(field, "mismatch", f"NA in different cells ({count}), first at {where}")
    floats = [
        side.dtype.kind == "f"
        and not isinstance(getattr(value, "dtype", None), pd.CategoricalDtype)
        for side, value in ((a, ours), (b, theirs))
    ]
    if measure and any(floats) and not (_is_numeric(a[~gaps]) and _is_numeric(b[~gaps])):
        return Finding(field, "mismatch", "one side holds numbers and the other text")
    if measure is None or gaps.all() or not (_is_numeric(a[~gaps]) and _is_numeric(b[~gaps])):
        return _labels(field, ours, theirs)
    whole = all(side.dtype.kind in "iub" for side in (a, b))
    a, b = (np.where(gaps, np.nan, side).astype(float) for side in (a, b))
    return _numbers(field, ours, a, b, Measure(0) if whole else measure)
