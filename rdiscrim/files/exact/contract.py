"""What a program needs of a table's columns."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias, TypedDict

import numpy as np
import pandas as pd
import pyarrow as pa

from rdiscrim.errors import ArgumentError, RDiscrimError, listing, suggestion
from rdiscrim.rformat import label

Kind: TypeAlias = Literal["number", "text", "logical", "date"]
Place: TypeAlias = Callable[[int], str]  # the file, line and column of a column's i-th cell

_KINDS: dict[str, Kind] = {
    "numbers": "number", "texts": "text", "categories": "text", "logicals": "logical",
    "dates": "date",
}  # fmt: skip


class Contract(TypedDict, total=False):
    """The columns that must be there, by kind; all `columns` in order; and those that must not."""

    numbers: Sequence[str]
    texts: Sequence[str]
    categories: Sequence[str]
    logicals: Sequence[str]
    dates: Sequence[str]
    columns: Sequence[str]
    absent: Sequence[str]


def promised_kinds(contract: Contract, names: Sequence[Any], table: str) -> dict[str, Kind]:
    """Each named column's kind, once the table's `names` are known to keep the contract."""
    given: Mapping[str, Any] = contract
    if unknown := given.keys() - Contract.__annotations__.keys():
        raise ArgumentError(f"the argument {listing(sorted(unknown))} is not supported.")
    lists = {key: [each] if isinstance(each, str) else list(each) for key, each in given.items()}
    kinds: dict[str, Kind] = {}
    for key, kind in _KINDS.items():
        for name in lists.get(key, ()):
            if name not in names:
                hint = suggestion(name, names) or f"; it has {listing(names)}."
                raise RDiscrimError(f"{table} has no column '{name}'{hint}")
            if kinds.setdefault(name, kind) != kind:
                raise RDiscrimError(f"column '{name}' cannot be both {kinds[name]} and {kind}.")
    if lists.get("columns", list(names)) != list(names):
        raise RDiscrimError(
            f"{table} has the columns {listing(names, 30)}, but the program goes by position and "
            f"needs {listing(lists['columns'], 30)}."
        )
    if hiding := [name for name in lists.get("absent", ()) if name in names]:
        raise RDiscrimError(
            f"{table} has a column {listing(hiding)}, which in R would hide the script's variable "
            "of that name. Rename the column."
        )
    return kinds


def names_category(contract: Contract, name: Any) -> bool:
    return name in np.atleast_1d(contract.get("categories", ())).tolist()


def stray_cell(place: str, cell: object, kind: Kind) -> RDiscrimError:
    wanted = "TRUE or FALSE" if kind == "logical" else f"a {kind}"
    return RDiscrimError(
        f"{place}: {label(cell)!r:.60} is not {wanted}. Correct the cell, or if it means missing, "
        "list it among the reader's NA strings."
    )


def check_numerals(texts: Any, numbers: Any, place: Place, is_category: bool) -> None:
    """Text that R would now read as `numbers` stays text, unless a model or an order changes."""
    cells = pd.DataFrame({"text": texts, "number": numbers}).dropna()
    cells = cells.drop_duplicates("text").sort_values("text")
    if is_category and len(cells):
        raise RDiscrimError(
            f"{place(cells.index.min())}: a model takes this column as categories, but it now "
            "holds only numbers, which R would take as amounts. Migrate the script again on this "
            "file, or restore the labels."
        )
    if (falls := np.flatnonzero(np.diff(cells["number"]) <= 0)).size:
        first, second = cells["text"].iloc[falls[0] : falls[0] + 2]
        raise RDiscrimError(
            f"{place(cells.index[falls[0]])}: the program takes this column as text, in which "
            f"{first!r} sorts before {second!r}, but it now holds only numbers, which R sorts "
            "otherwise. Migrate the script again on this file, or restore the labels."
        )


def check_no_padding(texts: Any, place: Place) -> None:
    """For cells that R holds as text, and the program as numbers."""
    cells = pd.Series(texts, dtype=object).astype(str)
    if (padded := np.flatnonzero(cells.str.match(r"\s*0\d"))).size:
        raise RDiscrimError(
            f"{place(int(padded[0]))}: the program takes this column as numbers, but R now keeps "
            f"{cells.iloc[padded[0]]!r:.60} as text, with its leading zero. Migrate the script "
            "again on this file."
        )


def as_text(values: Any) -> Any:
    """Strings and None in pandas' default type for text, in which NaN is missing."""
    dtype = pd.Series([""]).dtype
    if isinstance(values, pa.Array | pa.ChunkedArray) and isinstance(dtype, pd.StringDtype):
        return pd.array(values, dtype)
    cells = np.array(values, dtype=object)
    cells[pd.isna(cells)] = np.nan
    return pd.Series(cells, dtype=dtype).array


def kept_as(column: pd.Series[Any], kind: Kind, place: Place, is_category: bool = False) -> Any:
    """A column that already has a type, as `kind`. One of only NA can be any."""
    known, dtype = column.notna().to_numpy(), column.dtype
    if kind == "text":
        if isinstance(dtype, pd.CategoricalDtype):
            return column.array
        texts = as_text(column.astype(object).map(label, na_action="ignore"))
        if dtype.kind in "fiu":
            check_numerals(texts, column.to_numpy(float, na_value=np.nan), place, is_category)
        return texts
    if kind == "date" and dtype.kind == "M":
        return column.array
    if kind == "number" and dtype.kind in "fiu":
        return column.to_numpy(float, na_value=np.nan)
    if isinstance(dtype, pd.CategoricalDtype) and known.any():  # R would take its codes
        raise RDiscrimError(f"{place(int(known.argmax()))}: the column is a factor, not {kind}s.")
    cells = column.astype(object).where(known, None)
    if kind == "number":
        check_no_padding(cells, place)
        values = pd.to_numeric(cells.map(label, na_action="ignore"), errors="coerce").astype(float)
    elif kind == "logical":
        values = cells.map(label).map({"TRUE": True, "FALSE": False}).astype("boolean")
    else:
        dated = cells.map(lambda cell: cell if hasattr(cell, "toordinal") else None)
        values = pd.to_datetime(dated)
    if (lost := known & values.isna().to_numpy()).any():
        raise stray_cell(place(int(lost.argmax())), cells.iloc[lost.argmax()], kind)
    return values.array
