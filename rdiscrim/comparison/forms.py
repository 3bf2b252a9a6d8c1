"""R's values and Python's in one form, so that the container does not decide a comparison."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from rdiscrim.comparison.digests import Checksums, Digest, Text
from rdiscrim.core.blocks import Array
from rdiscrim.rformat import label

Labels: TypeAlias = Text | Digest | None

_FULL_NUMERAL = re.compile(r"-?(?=[\d.]{15})\d+\.\d+(e[-+]\d+)?")
_NUMBERS = ("floating", "integer", "mixed-integer-float", "boolean", "decimal", "empty")


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers or labels, in order. A factor has `levels`, and dates are labels, in UTC.

    An error counts relative to `scales`, where those exceed R's values.
    """

    cells: Array | Digest | Checksums
    levels: Labels = None
    scales: Array | None = None
    ordered: bool = False
    dates: bool = False

    @cached_property
    def numbers(self) -> Array | None:
        """The cells as floats, with NaN for NA, if they are numbers."""
        if not isinstance(self.cells, np.ndarray):
            return None
        if self.cells.dtype.kind in "fiub":
            return self.cells.astype(float, copy=False)
        gaps = pd.isna(self.cells)
        if pd.api.types.infer_dtype(self.cells[~gaps]) not in _NUMBERS:
            return None
        return np.where(gaps, np.nan, self.cells).astype(float)

    @cached_property
    def text(self) -> Text:
        assert isinstance(self.cells, np.ndarray)
        return as_text(self.cells)

    @property
    def spells_computed_numbers(self) -> bool:
        """Whether it is text with a number to R's full 15 digits, of which the last is rounding."""
        is_text = isinstance(self.cells, np.ndarray) and self.numbers is None and not self.levels
        return is_text and any(map(has_all_digits, self.text))


@dataclass(frozen=True, eq=False)
class Grid:
    """A vector, matrix, array, table or data frame: its columns, and each axis's labels, if any.

    Its `kind` is array, frame, table, blong, dist, or sequence for a Python list. An `indexed` one
    came from pandas, whose axes are numbered from 0 where they have no labels.
    """

    shape: tuple[int, ...]
    columns: list[Column]
    labels: tuple[Labels, ...]
    kind: str = "array"
    indexed: bool = False

    def cells(self) -> Array:
        """All the cells, column after column."""
        parts = [np.asarray(column.cells, dtype=object) for column in self.columns]
        return np.concatenate(parts) if parts else np.empty(0)


@dataclass(frozen=True, eq=False)
class Items:
    """A list. Its `kind` is list, model, prediction, or result for any other with a class."""

    values: list[Form]
    names: Labels = None
    kind: str = "list"

    @property
    def is_discriminant(self) -> bool:
        return self.kind in ("model", "prediction")

    def by_name(self) -> dict[str | None, Form]:
        return (
            dict(zip(self.names, self.values, strict=True)) if isinstance(self.names, list) else {}
        )


@dataclass(frozen=True)
class Opaque:
    """A value that has no cells to compare. A formula has its `code`."""

    kind: str
    code: str = ""


Form: TypeAlias = Grid | Items | Opaque | None


def as_text(cells: Iterable[Any]) -> Text:
    objects = np.fromiter(cells, dtype=object)
    objects[pd.isna(objects)] = None
    return [c if c is None or type(c) is str else label(c) for c in objects.tolist()]


def grid_of(cells: Array, labels: Iterable[Any] = (), **of_columns: Any) -> Grid:
    cells = np.atleast_1d(cells)
    by_column = cells.reshape(len(cells), math.prod(cells.shape[1:]), order="F").T
    columns = [Column(column, **of_columns) for column in by_column]
    return Grid(cells.shape, columns, tuple(labels) or (None,) * cells.ndim)


def date_labels(times: Any) -> Array:
    """A time without a zone is taken for UTC."""
    utc = pd.DatetimeIndex(pd.to_datetime(times, utc=True)).tz_localize(None)
    return np.array(as_text(utc.as_unit("us").round("ms")), dtype=object)


def has_all_digits(text: str | None) -> bool:
    return bool(text and len(text) > 14 and _FULL_NUMERAL.fullmatch(text))


def grids_in(value: Form) -> Iterator[Grid]:
    if isinstance(value, Grid):
        yield value
    elif isinstance(value, Items):
        for part in value.values:
            yield from grids_in(part)
