"""Where the table is among a file's first records: its header, columns and row names."""

from __future__ import annotations

import itertools
import re
import statistics
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.files.numerals import MISSING, MISSING_NUMBER, is_numeral
from rdiscrim.files.records import BLANKS, Quoted, Record
from rdiscrim.formula.syntax import RESERVED

MOST_COLUMNS = 100_000


@dataclass(frozen=True)
class Layout:
    """The body starts at record `start`. Field `kept[i]` is the column headed `titles[i]`.

    With `row_names`, the first kept field holds them. `verbatim` says that the file quotes text
    but not numbers, as R does, so that quoted text is to be taken exactly.
    """

    start: int
    kept: list[int]
    titles: list[str]
    row_names: bool
    verbatim: bool


def make_unique(names: Sequence[str], first: Sequence[int] | None = None) -> list[str]:
    """R's `make.unique`; names at the positions `first` have first claim on their spelling."""
    result, taken, seen = list(names), set(names), dict[str, int]()
    for i in range(len(names)) if first is None else first:
        name = names[i]
        if name in seen:
            while result[i] in taken:
                seen[name] += 1
                result[i] = f"{name}.{seen[name]}"
            taken.add(result[i])
        seen.setdefault(name, 0)
    return result


def make_name(title: str) -> str:
    """R's `make.names` for one name."""
    name = title if re.match(r"[^\W\d_]|\.(?![0-9])", title) else "X" + title
    name = "".join(
        c if c in "._" or c.isalpha() or c.isdecimal() or unicodedata.category(c)[0] == "M" else "."
        for c in name
    )
    return name + "." * (name in RESERVED)


def make_names(titles: Sequence[str]) -> list[str]:
    names = [make_name(title) for title in titles]
    return make_unique(names, sorted(range(len(names)), key=lambda i: names[i] != titles[i]))


def _is_known(cell: str) -> bool:
    return cell.lower() not in MISSING_NUMBER


def _used(row: list[str]) -> int:
    """The row's length, less its trailing empty fields."""
    return next((j + 1 for j in reversed(range(len(row))) if row[j]), 0)


class _Sample:
    """The first records. Their later half is taken to be data, and shows what data look like."""

    def __init__(self, rows: list[list[str]], padded: bool) -> None:
        self.rows, self.padded = rows, padded
        body = rows[len(rows) // 2 :]
        self.length = statistics.mode(map(len, body))
        self.columns = [
            list(filter(_is_known, c)) for c in itertools.zip_longest(*body, fillvalue="")
        ]
        self.filled = [j for j, cells in enumerate(self.columns) if cells]
        self.numeric = [
            j
            for j in self.filled
            if 2 * sum(map(is_numeral, self.columns[j])) > len(self.columns[j])
        ]

    def is_data(self, row: list[str]) -> bool:
        numbers = sum(j < len(row) and is_numeral(row[j]) for j in self.numeric)
        return 2 * numbers > len(self.numeric) and 2 * sum(map(bool, row)) > len(self.filled)

    def is_units(self, row: list[str]) -> bool:
        """Whether it is a second header: words in the numeric columns, or nothing but dashes."""
        cells = [row[j] if j < len(row) else "" for j in self.numeric]
        if len(cells) < 2 or any(re.search("[0-9]", c) or c.lower() in MISSING for c in cells):
            return False
        if not any(map(_is_known, cells)):
            return not any(map(_is_known, row))
        return not any(cell in column for cell, column in zip(row, self.columns, strict=False))

    def is_short(self, row: list[str]) -> bool:
        """Whether, as a header, it leaves the first field of each row for row names."""
        return not self.padded and len(row) + 1 == self.length and len(row) in self.filled

    def merit(self, row: list[str]) -> float:
        """How many columns the row would name. The first may well have no name."""
        names = set(filter(_is_known, row[(self.filled or [0])[0] + 1 :]))
        return len(names) + self.is_short(row) / 2

    def names_by_numbers(self, i: int) -> bool | None:
        """Whether row i, which looks like data, is a header such as `2019,2020,class`."""
        row, below = self.rows[i], self.rows[i + 1 :]
        cells = [cell for j, cell in enumerate(row) if j in self.numeric]
        plain = not all(isinstance(cell, Quoted) for other in below for cell in other)
        if all(isinstance(cell, Quoted) for cell in row) and plain:
            return True
        texts = [
            (j, cell) for j, cell in enumerate(row) if _is_known(cell) and not is_numeral(cell)
        ]
        if any(other[j : j + 1] == [cell] for j, cell in texts for other in below):
            return False
        if any(
            j in self.numeric or 2 * len(set(self.columns[j])) <= len(self.columns[j])
            for j, _ in texts
            if j in self.filled
        ):
            return all(map(str.isdecimal, filter(is_numeral, cells))) or None
        return None if all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells) else False


def _find_header(
    sample: _Sample, header: bool | None, usual: bool, spaced: bool, where: list[str]
) -> tuple[int, bool]:
    """The table's first row, below any title, and whether it is a header."""
    rows = sample.rows
    if not sample.numeric:
        needed = max(len(sample.filled) - 1, min(2, len(sample.filled)))
        first = next((i for i, row in enumerate(rows) if _used(row) >= needed), 0)
        return first, header or usual or sample.is_short(rows[first])
    data = next((i for i, row in enumerate(rows) if sample.is_data(row)), len(rows))
    above = [i for i in range(data) if not spaced or len(rows[i]) <= sample.length] or list(
        range(data)
    )
    best = max(above, key=lambda i: sample.merit(rows[i]), default=None)
    if best is not None and (
        data == len(rows) or 2 * sample.merit(rows[best]) >= len(sample.filled) - 1
    ):
        return best, True
    found = sample.names_by_numbers(data)
    if best is not None and not is_numeral(rows[best][0]):
        named = sum(map(bool, rows[best]))
        if (named > 1 and len(rows[best]) == sample.length) or (header and found is False):
            return best, True  # a header with gaps, as merged cells leave
    found = header or found
    if found is None and usual:
        raise RDiscrimError(
            f"{where[data]} holds numbers, which could be data or column names. Say which, with "
            "header=True or header=False."
        )
    if not found and any(is_numeral(cell) for row in rows[:data] for cell in row[:1]):
        return 0, False  # the rows above are data with gaps, not a title
    return data, bool(found)


def find_layout(
    head: list[Record], name: str, header: bool | None, usual: bool, padded: bool, spaced: bool
) -> Layout:
    """`usual`: such files usually have a header. `padded`: all rows have one length."""
    if not head:
        raise RDiscrimError(f"no lines available in input: {name} is empty.")
    rows = [fields for _, fields in head]
    if max(map(len, rows)) > MOST_COLUMNS:
        raise RDiscrimError(f"{name} has more than {MOST_COLUMNS} columns, which is the limit.")
    sample = _Sample(rows, padded)
    where = [f"{name}, line {line}" for line, _ in head]
    first, headed = (
        (0, False) if header is False else _find_header(sample, header, usual, spaced, where)
    )
    start = first + headed
    if headed and start < len(rows) and sample.is_units(rows[start]):
        warn(
            f"{where[start]} has no numbers, so it was left out as part of the header. If it is "
            f"the header itself, pass skip={head[start][0] - 1}."
        )
        start += 1
    body = rows[start:]
    row_names = (
        headed
        and bool(body)
        and sample.is_short(rows[first])
        and all(_used(row) > len(rows[first]) or len(row) == sample.length for row in body[:5])
    )
    titles = (
        [""] * row_names + [t if isinstance(t, Quoted) else t.strip(BLANKS) for t in rows[first]]
        if headed
        else []
    )
    length = len(titles) if headed else max(map(len, body))
    titles += [""] * (length - len(titles))
    kept = [j for j in range(length) if titles[j] or any(j < len(row) and row[j] for row in body)]
    if not headed:
        kept = list(range(kept[0], kept[-1] + 1))
    verbatim = not all(isinstance(cell, Quoted) for row in body for cell in row if cell)
    named = [str(titles[j]) if headed else f"V{i + 1}" for i, j in enumerate(kept)]
    return Layout(start, kept, named, row_names, verbatim)
