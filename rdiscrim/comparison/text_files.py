"""Written files and printed text in the form in which they are compared."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Sequence

import numpy as np

from rdiscrim.comparison.forms import Column, Grid, Labels

_DIGITS = r"-?(?:\d+\.\d*|\.\d+|\d+)(?:[eE][-+]?\d+)?"
_NUMBER = re.compile(rf"{_DIGITS}|-?[Ii]nf")
_TOKEN = re.compile(rf"{_DIGITS}|[^\W\d]+")
_ID = re.compile(r"0\d+|\d{16,}")  # as a number, it would lose digits
_R_SPELLING = {"True": "TRUE", "False": "FALSE", "nan": "NaN", "inf": "Inf", "None": "NA"}
_BLANKS = ("", "NaN", "nan")  # as pandas writes NA


def tokens(text: str) -> list[str]:
    """The numbers and the words, with Python's constants as R spells them."""
    return [_R_SPELLING.get(token, token) for token in _TOKEN.findall(text)]


def is_number(token: str) -> bool:
    return bool(_NUMBER.fullmatch(token)) and not _ID.fullmatch(token)


def _column(cells: Sequence[str], blanks: Sequence[str]) -> Column:
    distinct = set(cells) - {"NA", *blanks}
    if all(map(is_number, distinct)):
        return Column(np.array([cell if cell in distinct else "nan" for cell in cells], float))
    spelt = {cell: cell.upper() if distinct <= {"True", "False"} else cell for cell in distinct}
    return Column(np.array([spelt.get(cell) for cell in cells], dtype=object))


def _words(text: str) -> Grid:
    """Text that is no table, as a column with its words and one with its numbers."""
    found = tokens(text)
    words = np.array([None if is_number(token) else token for token in found], dtype=object)
    numbers = np.array([token if is_number(token) else "nan" for token in found], float)
    return Grid((len(found), 2), [Column(words), Column(numbers)], (None, None))


def table_of(rows: list[list[str]], blanks: Sequence[str] = ()) -> Grid:
    """The first row names the columns, unless it has a decimal or only numbers."""
    rows = [row for row in rows if row]
    if rows[1:] and len(rows[0]) == len(rows[1]) - 1:  # write.table gives row names no heading
        rows[0] = ["", *rows[0]]
    if len({len(row) for row in rows}) != 1:
        return _words(" ".join(cell for row in rows for cell in row))
    has_header = not any(is_number(cell) and "." in cell for cell in rows[0])
    has_header &= not all(map(is_number, rows[0]))
    body = rows[1:] if has_header else rows
    columns = [_column([row[j] for row in body], blanks) for j in range(len(rows[0]))]
    names: Labels = [*rows[0]] if has_header else None
    return Grid((len(body), len(columns)), columns, (None, names), "frame")


def from_text(text: str) -> Grid:
    """A file's table if it has one, whatever the separator and quotes, or else its words."""
    first = re.sub(r'"[^"]*"', "x", text.partition("\n")[0])
    separator = next((each for each in "\t;," if each in first), " ")
    is_table = separator != " " or text.startswith('"') or " " not in first.strip()
    if not is_table:
        return _words(text)
    try:
        return table_of(
            list(csv.reader(io.StringIO(text, newline=""), delimiter=separator)), _BLANKS
        )
    except csv.Error:
        return _words(text)
