"""R's `colClasses` and readxl's `col_types`."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.files.columns import LOGICAL, Kind
from rdiscrim.files.numerals import BLANKS
from rdiscrim.inputs.cells import refuse_bad_cells
from rdiscrim.inputs.labels import as_factor

ColumnClasses: TypeAlias = str | Sequence[str | None] | Mapping[str, str | None] | None

# How the cells of each class are read, before `converted` has them.
KINDS: dict[str | None, Kind] = {
    None: None, "NULL": None, "numeric": "number", "integer": "number", "character": "text",
    "factor": "text", "logical": "text", "Date": "text", "POSIXct": "text",
}  # fmt: skip
_SYNONYMS = {
    "double": "numeric", "real": "numeric", "text": "character", "date": "POSIXct", "skip": "NULL",
    "guess": None, "NA": None,
}  # fmt: skip


def classes_by_column(given: ColumnClasses, names: list[str]) -> list[str | None]:
    """Each column's class, from names or from a list that is recycled; None leaves it open."""
    if isinstance(given, Mapping):
        for name in given.keys() - set(names):
            hint = suggestion(str(name), names) or f"; there are {listing(names)}."
            raise RDiscrimError(f"col_classes names '{name}', which is no column{hint}")
        classes = [given.get(name) for name in names]
    else:
        classes = [given] if isinstance(given, str) or not isinstance(given, Iterable) else [*given]
        if not 0 < len(classes) <= len(names):
            raise RDiscrimError(f"there are {len(classes)} classes for {len(names)} columns.")
    classes = [None if pd.isna(name) else _SYNONYMS.get(str(name), name) for name in classes]
    if unknown := set(classes) - set(KINDS):
        raise RDiscrimError(
            f"the column class {listing(unknown)} is not supported; there are "
            f"{listing(filter(None, KINDS))}."
        )
    return list(itertools.islice(itertools.cycle(classes), len(names)))


def converted(column: pd.Series[Any], name: str, file: str) -> pd.Series[Any]:
    """The column as R's class `name`. It is indexed by line."""
    if name == "character":
        return column
    if name == "factor":
        return pd.Series(as_factor(column).categorical(), column.index)
    if KINDS[name] == "number":
        if column.dtype == object:
            refuse_bad_cells(column.to_numpy())
        result = column.astype(float)
        if name == "integer":
            result = result.where((result.round() == result) & (result.abs() < 2**31))
            result = result.astype("Int64" if result.hasnans else "int64")
    else:
        column = column.astype("string").str.strip(BLANKS).replace("", None)
        if name == "logical":
            result = column.map(LOGICAL).astype("boolean")
            result = result if result.hasnans else result.astype(bool)
        else:
            result = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
            result = result.dt.tz_localize(None)
            result = result.dt.normalize() if name == "Date" else result
    if (lost := result.isna() & column.notna()).any():
        raise RDiscrimError(
            f"{file}, line {lost.idxmax()}, column '{column.name}': expected {name}, got "
            f"'{column[lost].iloc[0]}'."
        )
    return result
