"""A worksheet as records of fields, like a text file's."""

from __future__ import annotations

from typing import Any

from rdiscrim.errors import RDiscrimError, listing, require, suggestion, warn
from rdiscrim.files.numerals import is_numeral
from rdiscrim.files.records import BLANKS, Record
from rdiscrim.files.text import Source
from rdiscrim.inputs.cells import NumberCell
from rdiscrim.rformat import label


def _field(value: Any) -> str:
    if isinstance(value, str):
        return value.strip(BLANKS)
    if type(value) in (int, float):
        return NumberCell.of(repr(float(value)).removesuffix(".0"), float(value))
    return label(getattr(value, "value", value))  # a truth value, a date, or an error like #DIV/0!


def _records(book: Any, name: str) -> list[Record]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    rows = [
        list(map(_field, row))
        for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        for row in (
            rows[top + 1 : bottom + 1] if left == right else ()
        ):  # one label over several rows
            row[left : left + 1] = rows[top][left : left + 1]
    return [(number, row) for number, row in enumerate(rows, 1) if any(row)]


def _holds_table(found: list[Record]) -> bool:
    return sum(sum(map(bool, row)) > 1 and any(map(is_numeral, row)) for _, row in found[:100]) > 1


def _named_sheet(names: list[str], sheet: str | int, file: str) -> str:
    if sheet not in names and str(sheet).isdecimal() and 1 <= int(sheet) <= len(names):
        return names[int(sheet) - 1]
    if sheet not in names:
        raise RDiscrimError(
            f"{file} has no sheet {sheet!r}{suggestion(str(sheet), names) or '.'} Its sheets, "
            f"which count from 1, are {listing(names)}."
        )
    return str(sheet)


def sheet_records(source: Source, sheet: str | int | None) -> tuple[str, list[Record]]:
    """A sheet's name and records: the one asked for, or else the first that holds a table."""
    calamine = require("python_calamine", "excel")
    try:
        with source.open() as file:
            book = calamine.CalamineWorkbook.from_filelike(file)
        visible = [
            s.name for s in book.sheets_metadata if s.visible == calamine.SheetVisibleEnum.Visible
        ]
        names = visible if sheet is None else [_named_sheet(book.sheet_names, sheet, source.name)]
        for name in names:
            found = _records(book, name)
            if len(names) == 1 or _holds_table(found):
                if name != names[0]:
                    warn(f"{source.name}: read sheet '{name}', the first that holds a table.")
                return name, found
        return names[0], _records(book, names[0])
    except (RDiscrimError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is not an Exception
        raise RDiscrimError(
            f"{source.name} is empty, damaged, locked, too large or not a workbook ({error}). Save "
            "it again as .xlsx."
        ) from None
