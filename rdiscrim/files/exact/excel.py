"""readxl's `read_excel` and openxlsx's `read.xlsx`."""

from __future__ import annotations

import datetime
import io
import re
import zipfile
from collections.abc import Collection, Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.exact.contract import (
    Contract,
    as_text,
    check_numerals,
    kept_as,
    names_category,
    promised_kinds,
)
from rdiscrim.files.exact.fields import R_BLANKS
from rdiscrim.files.exact.readr import unique_names
from rdiscrim.files.exact.utils import row_index
from rdiscrim.files.options import Options
from rdiscrim.files.syntactic_names import make_names
from rdiscrim.files.text import Source
from rdiscrim.files.workbooks import Rows, area, sheet_rows
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.rformat import label

_DAY_ZERO = datetime.datetime(1899, 12, 30)
_DAY = datetime.timedelta(days=1)


def _moment(value: Any) -> Any:
    """A date, time of day or duration as a datetime, and any other value as it is."""
    if isinstance(value, datetime.timedelta):
        return _DAY_ZERO + _DAY + value
    if isinstance(value, datetime.time):
        return datetime.datetime.combine(_DAY_ZERO + _DAY, value)
    if type(value) is datetime.date:
        return datetime.datetime.combine(value, datetime.time())
    return value


def _number(value: Any, from_1904: bool = False) -> Any:
    """A date as the number that Excel stores, which counts a 29 February 1900."""
    if not isinstance(value, datetime.datetime):
        return value
    days = (value - _DAY_ZERO) / _DAY
    return days - 1462 if from_1904 and days >= 1462 else days - (days < 61)


def _text(value: Any) -> str | None:
    if value is None or isinstance(value, str | bool):
        return None if value is None else label(value)
    return repr(float(_number(value))).removesuffix(".0")


def _guessed(values: list[Any]) -> Any:
    """The most general type among the cells, of logical, date, number and text."""
    types = {type(value) for value in values if value is not None}
    if str in types:
        return as_text([_text(value) for value in values])
    if types <= {bool}:
        return pd.array(values, "boolean")
    if types == {datetime.datetime}:
        return pd.to_datetime(values).array
    return np.array([_number(value) for value in values], dtype=float)


def _frame(
    rows: dict[int, list[Any]], names: list[str], table: str, contract: Contract
) -> pd.DataFrame:
    kinds, lines, columns = promised_kinds(contract, names, table), list(rows), {}
    for j, name in enumerate(names):
        values = [row[j] for row in rows.values()]

        def place(i: int, name: str = name) -> str:
            return f"{table}, line {lines[i]}, column '{name}'"

        columns[j] = _guessed(values)
        if kinds.get(name) == "text":
            guessed, columns[j] = columns[j], as_text([_text(value) for value in values])
            if guessed.dtype.kind == "f":
                check_numerals(columns[j], guessed, place, names_category(contract, name))
        elif name in kinds:  # beside a stray cell, the others keep their own types
            is_mixed = columns[j].dtype.kind == "O" or kinds[name] != "number"
            cells = pd.Series(values, dtype=object) if is_mixed else pd.Series(columns[j])
            columns[j] = kept_as(cells, kinds[name], place)
    return pd.DataFrame(columns, index=pd.RangeIndex(len(rows))).set_axis(names, axis=1)


def _without(rows: dict[int, list[Any]], missing: Collection[str]) -> dict[int, list[Any]]:
    return {
        line: [None if _text(value) in missing else value for value in row]
        for line, row in rows.items()
    }


def _filled(rows: Rows) -> tuple[list[int], list[int]]:
    """The rows and the columns that hold anything, if only an error."""
    cells = [(i, j) for i, row in enumerate(rows) for j, value in enumerate(row) if value != ""]
    return sorted({i for i, _ in cells}), sorted({j for _, j in cells})


def _part(rows: Rows, down: Sequence[int], across: Sequence[int]) -> Rows:
    """These rows and columns, which are empty beyond the sheet's end."""
    return [
        [rows[i][j] if i < len(rows) and j < len(rows[i]) else "" for j in across] for i in down
    ]


def _span(given: slice, filled: list[int], is_range: bool) -> range:
    """A range's own bounds, or else from the first to the last that holds anything."""
    if is_range and given.stop is not None:
        return range(given.start, given.stop)
    return range(filled[0], filled[-1] + 1) if filled else range(0)


def read_excel(
    path: FileLike,
    sheet: str | int | None = None,
    range: str | None = None,
    col_names: bool | Sequence[str] = True,
    *,
    na: str | Sequence[str] = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float | None = None,
    **contract: Unpack[Contract],
) -> pd.DataFrame:
    """readxl's `read_excel`. `sheet` is a name, or a number counting from 1.

    >>> from rdiscrim.base.reading import read_excel
    >>> pd.DataFrame({"a b": [1, 2]}).to_excel("a.xlsx", index=False)
    >>> read_excel("a.xlsx", numbers=["a b"]).to_dict("list")
    {'a b': [1.0, 2.0]}
    """
    most: Any = n_max
    given, source = Options(na_strings=na, skip=skip, nrows=most), Source.of(path)
    named, down, across = area(range) if range else (None, slice(given.skip, None), slice(0, None))
    sheet, cells = sheet_rows(source, named or sheet or 1, merges=False)
    if given.nrows is not None and not range:
        start = down.start + next(iter(_filled(cells[down])[0]), 0)
        cells = cells[: start + given.nrows + (col_names is True)]
    filled_rows, filled_columns = _filled([row[across] for row in cells[down]])
    lines = _span(down, [down.start + i for i in filled_rows], bool(range))
    columns = _span(across, [across.start + j for j in filled_columns], bool(range))

    def clean(value: Any) -> Any:
        value = value.strip(R_BLANKS) if trim_ws and isinstance(value, str) else value
        return None if value == "" else _moment(value)

    numbered = enumerate(_part(cells, lines, columns), lines.start + 1)
    rows = _without({line: list(map(clean, row)) for line, row in numbered}, given.na_strings)
    if col_names is True:
        titles = [_text(value) or "" for value in rows.pop(lines.start + 1, [])]
    else:
        titles = ["" for _ in columns] if col_names is False else list(col_names)
    if len(titles) != len(columns):
        raise RDiscrimError(f"col_names has {len(titles)} names for {len(columns)} columns.")
    return _frame(rows, unique_names(titles), f"{source.name} (sheet {sheet})", contract)


def _counts_from_1904(source: Source) -> bool:
    """Whether the workbook has the dates of Excel for Mac."""
    with source.open() as file:
        content = io.BytesIO(file.read())
    try:
        settings = zipfile.ZipFile(content).read("xl/workbook.xml")
    except (zipfile.BadZipFile, KeyError):
        raise RDiscrimError(f"{source.name} is not .xlsx. Use read_excel.") from None
    return re.search(rb'date1904="(1|true)"', settings) is not None


def read_xlsx(
    xlsxFile: FileLike,
    sheet: str | int = 1,
    startRow: int = 1,
    colNames: bool = True,
    rowNames: bool = False,
    *,
    check_names: bool = False,
    sep_names: str = ".",
    na_strings: str | Sequence[str] = "NA",
    **contract: Unpack[Contract],
) -> pd.DataFrame:
    """openxlsx's `read.xlsx`, which leaves out empty rows and columns, and has dates as numbers."""
    given, source = Options(na_strings=na_strings, skip=startRow - 1), Source.of(xlsxFile)
    sheet, cells = sheet_rows(source, sheet, merges=False)
    filled, columns = _filled(cells[given.skip :])
    from_1904 = _counts_from_1904(source)
    rows = {
        line + 1: [None if value == "" else _number(_moment(value), from_1904) for value in row]
        for line in (given.skip + i for i in filled)
        for row in _part(cells, [line], columns)
    }
    rows, table = _without(rows, given.na_strings), f"{source.name} (sheet {sheet})"
    titles = rows.pop(min(rows)) if (colNames or rowNames) and rows else [None for _ in columns]
    names = [
        re.sub(r"\s+", lambda _: sep_names, (_text(title) or "").strip()) or f"X{j + 1}"
        for j, title in enumerate(titles)
    ]
    names = make_names(names) if check_names else names
    for j in range(len(names)):  # here TRUE among numbers makes text
        if {bool} < {type(row[j]) for row in rows.values() if row[j] is not None}:
            for row in rows.values():
                row[j] = _text(row[j])
    if not rowNames:
        return _frame(rows, names, table, contract)
    index = row_index([_text(row.pop(0)) for row in rows.values()], len(rows), table)
    return _frame(rows, names[1:], table, contract).set_axis(index)
