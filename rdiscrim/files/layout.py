"""Where the table is among a file's first records: its header, columns and row names.

R's reading stands unless it fails or turns numeric columns into text.
"""

from __future__ import annotations

import itertools
import statistics
from dataclasses import dataclass

import numpy as np

from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.files.numerals import MISSING_MEASURE, MISSING_NUMBER, is_numeral, read_number
from rdiscrim.files.options import Options
from rdiscrim.files.records import Record

HEAD = 200  # how many records are looked at
_SEEN_BY_R = 5  # how many R looks at


@dataclass(frozen=True)
class Layout:
    """The body starts at line `start`. Field `kept[i]` is the column headed `titles[i]`.

    With `row_names`, the first kept field holds them. `body` has the first rows' kept fields.
    """

    start: int
    kept: list[int]
    titles: list[str]
    row_names: bool
    body: list[list[str]]


def head_length(options: Options) -> int:
    """What lies below `nrows` is often not part of the table."""
    return HEAD if options.nrows is None else min(HEAD, max(options.nrows + 1, _SEEN_BY_R))


def _is_known(cell: str) -> bool:
    return cell not in MISSING_MEASURE


def _is_word(cell: str) -> bool:
    return _is_known(cell) and any(map(str.isalpha, cell)) and not is_numeral(cell)


def _number(cell: str) -> float:
    value = read_number(cell, ".")
    return (read_number(cell, ",") or 0.0) if value is None else value


def _field(row: list[str], j: int) -> str:
    return row[j] if j < len(row) else ""


class _Sample:
    """The first records. Their later half is taken to be data, and shows what data look like."""

    def __init__(self, rows: list[list[str]], padded: bool, spaced: bool) -> None:
        self.rows, self.padded, self.spaced = rows, padded, spaced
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

    def words(self, row: list[str]) -> int:
        """How many numeric columns the row would turn into text."""
        return sum(_is_word(_field(row, j)) for j in self.numeric)

    def has_names(self, row: list[str]) -> bool:
        return 2 * self.words(row) > len(self.numeric)

    def fits(self, row: list[str]) -> bool:
        """Whether R would take it for this table's header."""
        if self.spaced and len(row) > self.length:
            return False
        return len(row) >= min(self.length - 1, max(self.filled, default=0))

    def is_data(self, row: list[str]) -> bool:
        if self.has_names(row) or 2 * sum(map(bool, row)) <= len(self.filled):
            return False
        return self.fits(row) or not self.words(row)

    def is_units(self, row: list[str]) -> bool:
        """Whether it is a second header: words in the numeric columns, or nothing but dashes."""
        cells = [_field(row, j) for j in self.numeric]
        if len(cells) < 2 or any(map(str.isdigit, "".join(cells))) or MISSING_NUMBER & {*cells}:
            return False
        if not any(map(_is_known, cells)):
            return all(set(cell) <= {"-"} for cell in row)
        return not any(cell in column for cell, column in zip(row, self.columns, strict=False))

    def is_short(self, i: int) -> bool:
        """Whether row i, as a header, leaves the first field of each row for row names."""
        row = self.rows[i]
        if self.padded or self.length != len(row) + 1:
            return False
        return any(_field(other, len(row)) for other in self.rows[i:])  # no trailing separator

    def merit(self, i: int) -> float:
        """How many columns row i would name. The first may well have no name."""
        names = set(filter(_is_known, self.rows[i][min(self.filled, default=0) + 1 :]))
        return len(names) + self.is_short(i) / 2

    def repeats_a_label(self, i: int) -> bool:
        words = [(j, cell) for j, cell in enumerate(self.rows[i]) if _is_word(cell)]
        return any(_field(row, j) == cell for j, cell in words for row in self.rows[i + 1 :])

    def blends_in(self, i: int) -> bool:
        """Whether row i's numbers could be data, unlike a series of years or wavelengths."""
        numbers = {j: _number(c) for j in self.numeric if is_numeral(c := _field(self.rows[i], j))}
        with np.errstate(all="ignore"):
            steps = np.diff(list(numbers.values()))
            if len(steps) > 1 and steps[0] and np.allclose(steps, steps[0]):
                return False
        near = 0
        for j, number in numbers.items():
            below = [_number(c) for row in self.rows[i + 1 :] if is_numeral(c := _field(row, j))]
            low, high = min(below, default=number), max(below, default=number)
            near += low - (high - low) <= number <= high + (high - low)
        return 2 * near > len(numbers)


def _first_row(sample: _Sample) -> int:
    """The table's first row, below any title."""
    rows = sample.rows
    if not sample.numeric:
        first = next((i for i, row in enumerate(rows) if sample.fits(row)), 0)
        is_title = len(rows[first]) == 1 and len({row[0] for row in rows}) < len(rows)
        return first + 1 if is_title and sample.is_short(first) else first
    data = next((i for i, row in enumerate(rows) if sample.is_data(row)), len(rows))
    fitting = [i for i in range(data) if sample.fits(rows[i])]
    named = [i for i in fitting if sample.has_names(rows[i])]
    if named and not (fitting[0] == 0 and sample.merit(0) >= max(map(sample.merit, named))):
        return max(named, key=sample.merit)
    untitled = (i for i in range(data) if i in fitting or not any(map(_is_word, rows[i])))
    return next(untitled, data if data < len(rows) else 0)


def _is_header(sample: _Sample, i: int, usual: bool, where: str) -> bool:
    """`usual` says whether R's function takes a header."""
    row = sample.rows[i]
    if sample.has_names(row):
        return True
    if sample.is_short(i) and (usual or any(map(_is_word, row)) or not sample.numeric):
        return True
    if sample.numeric and sample.repeats_a_label(i):
        return False
    if sample.blends_in(i) if usual else sample.words(row):
        raise RDiscrimError(
            f"{where} holds numbers, which could be data or column names. Say which, with "
            "header=True or header=False."
        )
    return usual or sample.is_short(i)


def find_layout(
    head: list[Record], name: str, options: Options, usual: bool, padded: bool, spaced: bool
) -> Layout:
    """`usual`: such files have a header. `padded`: all rows have one length."""
    if not head:
        raise RDiscrimError(f"no lines available in input: {name} is empty.")
    rows = [fields for _, fields in head]
    sample = _Sample(rows, padded, spaced)
    where = [f"{name}, line {line}" for line, _ in head]
    first = 0 if options.header is False else _first_row(sample)
    if first and not sample.has_names(rows[first]) and len(rows[first - 1]) > 1 and not padded:
        if options.fill:
            first = 0
        else:
            raise RDiscrimError(
                f"{where[first - 1]} has {len(rows[first - 1])} fields, and the rows below have "
                f"{sample.length}. If it is a title, pass skip={head[first][0] - 1}; if it is the "
                "header, give each column one name."
            )
    headed = options.header
    if headed is None:
        headed = _is_header(sample, first, usual, where[first])
    start = first + headed
    if headed and start < len(rows) and sample.is_units(rows[start]):
        warn(
            f"{where[start]} has no numbers, so it was left out as part of the header. If it is "
            f"the header itself, pass skip={head[start][0] - 1}."
        )
        start += 1
    body, row_names = rows[start:], headed and sample.is_short(first)
    if headed:
        titles = ["", *rows[first]] if row_names else rows[first]
    else:
        titles = ["" for _ in range(max(len(options.col_names or ()), *map(len, body)))]
    kept = [j for j, title in enumerate(titles) if title or any(_field(row, j) for row in body)]
    if len(options.col_names or ()) == len(titles) - row_names:
        kept = list(range(len(titles)))
    elif not headed:
        kept = list(range(kept[0], kept[-1] + 1))
    return Layout(
        head[start][0] if body else head[-1][0] + 1,
        kept,
        [titles[j] if headed else f"V{i + 1}" for i, j in enumerate(kept)],
        row_names,
        [[_field(row, j) for j in kept] for row in body],
    )
