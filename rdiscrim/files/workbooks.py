"""A worksheet as a table whose columns have their cells' types, as readxl's do."""

from __future__ import annotations

import contextlib
import datetime
import io
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from rdiscrim.errors import RDiscrimError, listing, require, suggestion, warn
from rdiscrim.files.columns import Kind, Notation
from rdiscrim.files.layout import find_layout, head_length
from rdiscrim.files.numerals import BLANKS, MISSING_MEASURE, is_numeral
from rdiscrim.files.options import Options
from rdiscrim.files.records import Cells, Chunk
from rdiscrim.files.table import CellTable
from rdiscrim.files.text import Source
from rdiscrim.rformat import label

Rows: TypeAlias = list[list[Any]]

_CORNER = r"\$?([A-Za-z]{0,3})\$?([1-9][0-9]{0,6})?"
_RANGE = re.compile(rf"(?:'?(.+?)'?!)?{_CORNER}:{_CORNER}")
_LETTERS = 26
_VALUES = (str, int, float, datetime.date, datetime.time, datetime.timedelta)
# Parts of .ods and .xlsb files, in which calamine does not find merged cells.
_WITHOUT_MERGES = (
    "content.xml",
    "xl/workbook.bin",
)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _text(value: Any, options: Options) -> str:
    """A cell as text. An error, such as #DIV/0!, is empty."""
    if isinstance(value, str):
        return value.strip(BLANKS) if options.strip_white else value
    if _is_number(value):
        return repr(float(value)).removesuffix(".0").replace(".", options.dec or ".")
    return "" if value is None else label(value)


def _flags_as_numbers(values: list[Any]) -> list[Any] | None:
    """Among numbers, and no text, TRUE and FALSE are 1 and 0. None for any other column."""
    if bool not in map(type, values):
        return None
    texts = (value.strip(BLANKS) for value in values if isinstance(value, str))
    if not any(map(_is_number, values)) or not MISSING_MEASURE.issuperset(texts):
        return None
    return [int(value) if isinstance(value, bool) else value for value in values]


def _kind(values: list[Any], missing: frozenset[str]) -> Kind:
    """Text stays text, even where it looks like a number, unless it strays among real numbers."""
    values = [value for value in values if value is not None]
    known = [v for v in values if not isinstance(v, str) or v.strip(BLANKS) not in {"", *missing}]
    texts = [value.strip(BLANKS) for value in known if isinstance(value, str)]
    if known and all(isinstance(value, datetime.date) for value in known):
        return "time"
    numbers, strays = sum(map(_is_number, known)), [t for t in texts if t not in MISSING_MEASURE]
    is_numeric = numbers >= max(len(strays), 1) and not any(re.match("0[0-9]", t) for t in strays)
    return None if is_numeric or not texts else "text"


def _rows(book: Any, name: str, knows_merges: bool) -> Rows:
    """The sheet's values. An empty cell is "", and an error is None."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
    rows = [
        [value if isinstance(value, _VALUES) else None for value in row]
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    for (top, left), (bottom, right) in (knows_merges and sheet.merged_cell_ranges) or ():
        heading = rows[top][left : left + 1] if top < len(rows) else []
        if left == right and heading and isinstance(heading[0], str):  # a label over several rows
            for row in rows[top + 1 : bottom + 1]:
                row[left] = heading[0]
    return rows


def _holds_table(rows: Rows) -> bool:
    used = ([str(value) for value in row if value != ""] for row in rows[:100])
    return sum(len(row) > 1 and any(map(is_numeral, row)) for row in used) > 1


def _named_sheet(names: list[str], sheet: str | int, file: str) -> str:
    if sheet not in names and str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    if sheet not in names:
        raise RDiscrimError(
            f"{file} has no sheet {sheet!r}{suggestion(str(sheet), names) or '.'} Its sheets, "
            f"which count from 1, are {listing(names)}."
        )
    return str(sheet)


def _repacked(content: io.BytesIO) -> io.BytesIO:
    """The archive with fresh headers. calamine refuses two that disagree, if only on a date."""
    repacked = io.BytesIO()
    with (
        zipfile.ZipFile(content) as old,
        zipfile.ZipFile(repacked, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            with old.open(name) as part, new.open(name, "w") as copy:
                shutil.copyfileobj(part, copy)
    repacked.seek(0)
    return repacked


@contextlib.contextmanager
def _opened(source: Source) -> Iterator[tuple[Any, bool]]:
    """calamine's workbook, and whether it finds merged cells in it."""
    calamine = require("python_calamine", "excel")
    source.require("read_excel")
    with source.open() as file:
        content = io.BytesIO(file.read())
    try:
        parts = zipfile.ZipFile(content).namelist() if content.read(2) == b"PK" else []
        content.seek(0)
        try:
            book = calamine.CalamineWorkbook.from_filelike(content)
        except calamine.CalamineError:
            if not parts:
                raise
            book = calamine.CalamineWorkbook.from_filelike(_repacked(content))
        yield book, set(parts).isdisjoint(_WITHOUT_MERGES)
    except (RDiscrimError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise RDiscrimError(
            f"{source.name} is empty, damaged, locked, too large or not a workbook ({error}). Save "
            "it again as .xlsx."
        ) from None


def sheet_rows(source: Source, sheet: str | int | None, merges: bool = True) -> tuple[str, Rows]:
    """A sheet's name and rows: the one asked for, or else the first that holds a table.

    With `merges`, a label that is merged over several rows stands in each.
    """
    shown = require("python_calamine", "excel").SheetVisibleEnum.Visible
    with _opened(source) as (book, knows_merges):
        visible = [each.name for each in book.sheets_metadata if each.visible == shown]
        names = visible if sheet is None else [_named_sheet(book.sheet_names, sheet, source.name)]
        for name in names:
            rows = _rows(book, name, merges and knows_merges)
            if len(names) == 1 or _holds_table(rows):
                if name != names[0]:
                    warn(f"{source.name}: read sheet '{name}', the first that holds a table.")
                return name, rows
        return names[0], _rows(book, names[0], merges and knows_merges)


def all_sheets(source: Source) -> dict[str, Rows]:
    with _opened(source) as (book, _):
        return {name: _rows(book, name, False) for name in book.sheet_names}


def _write_cell(sheet: Any, row: int, column: int, value: Any, formats: dict[type, Any]) -> int:
    """XlsxWriter's status. Text stays text, where `write` would see a formula or a link."""
    if not isinstance(value, str):
        return int(sheet.write(row, column, value, formats.get(type(value))))
    if value.startswith("<r>"):  # `write_string` would take it for its own XML
        return int(sheet.write_rich_string(row, column, *value[:2], value[2:]))
    return int(sheet.write_string(row, column, value)) if value else 0


def save_sheets(sheets: Mapping[str, Iterable[Sequence[Any]]], file: Any) -> None:
    """With Excel's table of shared strings, without which openxlsx misreads some text."""
    book = require("xlsxwriter", "excel").Workbook(
        file, {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    )
    formats: dict[type, Any] = {
        datetime.date: book.add_format({"num_format": "yyyy-mm-dd"}),
        datetime.time: book.add_format({"num_format": "hh:mm:ss"}),
    }
    for name, rows in sheets.items():
        sheet = book.add_worksheet(name)
        for row, values in enumerate(rows):
            for column, value in enumerate(values):
                if _write_cell(sheet, row, column, value, formats):
                    raise RDiscrimError(
                        f"sheet '{name}', row {row + 1}, column {column + 1} is past Excel's "
                        "limits of 1,048,576 rows, 16,384 columns and 32,767 characters in a cell."
                    )
    book.close()


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = number * _LETTERS + ord(letter) - ord("A") + 1
    return number


def area(cells: str) -> tuple[str | None, slice, slice]:
    """The sheet, rows and columns of a range such as Sheet1!B3:F40, B:F or 3:40."""
    if not (match := _RANGE.fullmatch(str(cells))):
        raise RDiscrimError(f"invalid 'range' {cells!r:.60}: write B3:F40, or Sheet1!B3:F40.")
    sheet, left, top, right, bottom = match.groups()
    rows = slice(int(top or 1) - 1, int(bottom) if bottom else None)
    return sheet, rows, slice(_column_number(left or "A") - 1, _column_number(right) or None)


class _Sheet(CellTable):
    """`flagged` has the columns of numbers and flags as numbers, unless they are wanted as text."""

    flagged: dict[int, Cells]

    def frame(self, chunk: Chunk, kinds: Mapping[int, Kind] | None = None) -> pd.DataFrame:
        columns = [
            cells if kinds and kinds.get(j) == "text" else self.flagged.get(j, cells)
            for j, cells in enumerate(chunk.columns)
        ]
        return super().frame(replace(chunk, columns=columns), kinds)


def sheet_table(
    source: Source, options: Options, sheet: str | int | None, cells: str | None
) -> CellTable:
    """`cells` is a range, which takes the place of `skip`."""
    named, down, across = area(cells) if cells else (None, slice(options.skip, None), slice(None))
    if cells and sheet is None:
        sheet = 1
    sheet, rows = sheet_rows(source, named or sheet)
    name = f"{source.name} (sheet {sheet})"
    numbered = enumerate((row[across] for row in rows[down]), down.start + 1)
    used = {line: row for line, row in numbered if any(str(value).strip(BLANKS) for value in row)}
    head = [
        (line, [_text(value, options).strip(BLANKS) for value in used[line]])
        for line in list(used)[: head_length(options)]
    ]
    layout = find_layout(head, name, options, usual=True, padded=True, spaced=False)
    lines = [line for line in used if line >= layout.start][: options.nrows]
    for j in set(range(len(head[0][1]))) - set(layout.kept):
        if outside := [line for line in lines if str(used[line][j]).strip(BLANKS)]:
            raise RDiscrimError(
                f"{name}, line {outside[0]} has a value outside the table's {len(layout.kept)} "
                "columns. Name its column, or give range."
            )
    missing = frozenset(["", *(options.na_strings or ())])

    def as_cells(column: list[Any]) -> Cells:
        texts = (_text(value, options) for value in column)
        return pa.array([None if text in missing else text for text in texts], pa.string())

    columns = [[used[line][j] for line in lines] for j in layout.kept]
    arrays = list(map(as_cells, columns))
    chunk = Chunk(np.array(lines, dtype=int), np.full(len(lines), len(columns)), arrays)
    flagged = {j: found for j, column in enumerate(columns) if (found := _flags_as_numbers(column))}
    kinds = {j: _kind(flagged.get(j, column), missing) for j, column in enumerate(columns)}
    notation = Notation(layout.body, options, missing, ".")
    notation.mark = options.dec or "."  # which is how the cells that are numbers were written
    table = _Sheet(name, layout, options, notation, iter([chunk]), kinds)
    table.flagged = {j: as_cells(column) for j, column in flagged.items()}
    return table
