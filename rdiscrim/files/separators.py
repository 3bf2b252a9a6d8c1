"""A text file's separator: R's own, unless another reads the first lines better."""

from __future__ import annotations

import statistics
from collections.abc import Callable

from rdiscrim.files.dialect import SPACES
from rdiscrim.files.numerals import is_numeral

_SEPARATORS = ("\t", ";", ",", "，", "|", SPACES)
_LEAST_MERIT = 0.5  # that of a separator which only half the rows agree on
_MOST_FIELDS = 50  # of each row, that are looked at


def _suits(rows: list[list[str]], sep: str) -> bool:
    """Whether these make a table of several columns, with no other separator all through it."""
    width = len(rows[-1]) if rows else 0
    if width < 2 or {len(row) for row in rows[1:]} != {width} or len(rows[0]) < width - 1:
        return False
    lines = ["".join(row) for row in (rows if len(rows[0]) == width else rows[1:])]
    return not any(all(other in line for line in lines) for other in _SEPARATORS if other)


def _merit(rows: list[list[str]], sep: str) -> float:
    """The share of regular rows, plus the share of numbers, plus a half for a header that fits."""
    body = rows[len(rows) // 2 :]
    width = statistics.mode(map(len, body)) if body else 0
    if width < 2:
        return 0
    regular = sum(len(row) == width for row in rows) + (len(rows[0]) == width - 1) / 2
    cells = [cell for row in body for cell in row[:_MOST_FIELDS] if cell]
    numbers = sum(is_numeral(cell) and cell == cell.strip(",") for cell in cells)
    headed = any(
        len(row) == width and not any(map(str.isdigit, (cell[:1] for cell in row)))
        for row in rows[: len(rows) // 2]
    )
    measured = any(is_numeral(cell) for row in body for cell in row[1:_MOST_FIELDS])
    could_be_one_column = sep == SPACES or len(rows[0]) == 1  # as "New York" or "12 Oak" is
    if could_be_one_column and not measured and not (headed and numbers):
        return 0
    return regular / len(rows) + numbers / max(len(cells), 1) + headed / 2


def find_separator(rows_under: Callable[[str], list[list[str]]], usual: str) -> str:
    """`rows_under` splits the first lines by a separator, and `usual` is R's."""
    if _suits(rows_under(usual), usual):
        return usual
    merits = {sep: _merit(rows_under(sep), sep) for sep in dict.fromkeys([usual, *_SEPARATORS])}
    best = max(merits, key=lambda sep: merits[sep])
    return best if merits[best] > _LEAST_MERIT else usual
