"""A column of cells as R types it: logical, integer, double or text.

How a file writes its numbers is settled on its first rows, so that it gives the same values in
blocks as it does whole.
"""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.numerals import (
    GRADE,
    MISSING_MEASURE,
    MISSING_NUMBER,
    is_ambiguous,
    is_numeral,
    read_number,
    shown_mark,
    unit_of,
)
from rdiscrim.files.options import Options
from rdiscrim.files.records import Cells, trimmed
from rdiscrim.inputs.cells import BadCell, NumberCell

Kind: TypeAlias = Literal["text", "number", "time"] | None
Place: TypeAlias = Callable[[int], str]  # the file, line and column of a column's i-th cell

LOGICAL = {
    **dict.fromkeys(["T", "TRUE", "true", "True"], True),
    **dict.fromkeys(["F", "FALSE", "false", "False"], False),
}
_INTEGER = re.compile(r"[-+]?[0-9]+")
_WORD = r"^[^\pN]*$|^\pL|\pL\pL"  # what cannot be a finite number
_PROBE = 100  # Arrow's cast does not stop at a failure, so this many cells are tried first
_R_INTEGERS, _EXACT_DOUBLES = 2**31, 2**53


def cast(cells: Cells, dtype: Any) -> Any:
    """The cells as Arrow's numbers, or None unless every one is plainly that."""
    try:
        cells[:_PROBE].cast(dtype)
        return cells.cast(dtype)
    except pa.ArrowInvalid:
        return None


def _without(cells: Cells, gaps: Collection[str]) -> Cells:
    return pc.if_else(pc.is_in(cells, pa.array(list(gaps), pa.string())), None, cells)


@functools.lru_cache(maxsize=8)
def _has_numeral(gaps: frozenset[str]) -> bool:
    return any(map(is_numeral, gaps))


def _integers(values: Any) -> Any:
    """R's integers if they fit. Identifiers that doubles would merge stay exact."""
    doubles = np.asarray(values.cast(pa.float64(), safe=False))
    largest = np.nanmax(np.abs(doubles), initial=0)
    if _R_INTEGERS <= largest < _EXACT_DOUBLES:
        return doubles.copy()
    whole = np.asarray(values.fill_null(0)).copy()  # Arrow's own memory is read-only
    if values.null_count or largest >= _EXACT_DOUBLES:
        return pd.arrays.IntegerArray(whole, np.isnan(doubles))
    return whole


def _plain_numbers(cells: Cells, mark: str) -> Any:
    """The usual case, at Arrow's speed: nothing but bare numbers and nulls. Otherwise None."""
    if cells.null_count == len(cells):
        return None
    if (whole := cast(cells, pa.int64())) is not None:
        return _integers(whole)
    if mark == ",":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".")
    if (doubles := cast(cells, pa.float64())) is None:
        return None
    for part in (cells[:_PROBE].fill_null("0"), cells):
        if not pc.all(pc.match_substring_regex(part, f"^{_INTEGER.pattern}$")).as_py():
            return np.asarray(doubles).copy()
    whole = cast(pc.utf8_ltrim(cells, "+"), pa.int64())
    return pd.array(cells.to_pylist(), "string") if whole is None else _integers(whole)


def _distinct(cells: Cells) -> tuple[Cells, Array]:
    """The different cells, and each row's position among them."""
    found = pc.unique(cells)
    return found, np.asarray(pc.index_in(cells, found))


def _bad_cell(text: str, place: str, fault: str) -> BadCell:
    cell = BadCell(text)
    cell.problem = (
        f"{place}: {text!r:.60} {fault}, though the column is numeric. Correct the cell; list it "
        "in na_strings if it means missing; or write factor(column) if the values are categories."
    )
    return cell


class Notation:
    """How one file writes its cells. `missing` are those that are NA in any column."""

    def __init__(
        self, head: list[list[str]], options: Options, missing: frozenset[str], usual_mark: str
    ) -> None:
        self._options, self._missing, self._usual_mark = options, missing, usual_mark
        self._numerals: dict[int, list[str]] = {}
        self._texts: set[int] = set()
        self._numeric: list[int] = []
        for j, cells in enumerate(zip(*head, strict=True)):
            known = [cell for cell in cells if cell not in missing and cell not in MISSING_MEASURE]
            self._numerals[j] = list(filter(is_numeral, known))
            if 2 * len(self._numerals[j]) >= len(known):
                self._numeric.append(j)
            elif not LOGICAL.keys() >= set(known):
                self._texts.add(j)
        self._units = {j: unit_of(cells[0]) for j, cells in self._numerals.items() if cells}

    @functools.cached_property
    def mark(self) -> str:
        """The decimal mark that most numbers show, unless it is given or has been set."""
        if self._options.dec:
            return self._options.dec
        marks = Counter(shown_mark(cell) for j in self._numeric for cell in self._numerals[j])
        return max((self._usual_mark, ".", ","), key=lambda mark: marks[mark])

    def _gaps(self, j: int) -> frozenset[str]:
        """The cells that are missing if the column is numeric. Among whole numbers, `-` or `?`
        could be a grade of its own."""
        if self._options.na_strings is not None:
            return self._missing | {"", "NA", "NaN"}
        measured = any(self.mark in cell for cell in self._numerals.get(j, ()))
        return MISSING_MEASURE if measured else MISSING_NUMBER

    def column(self, j: int, cells: Cells, place: Place, kind: Kind = None) -> Any:
        """The typed values of column j. A `kind` says what they have to be."""
        if kind is None and j in self._texts:
            kind = "text"
        if kind == "time":
            return pd.to_datetime(cells.to_pylist(), format="ISO8601")
        bare_numbers = kind != "text" and not self._units.get(j)
        if bare_numbers and (values := self._quick_numbers(j, cells)) is not None:
            self._units[j] = ""
            return values
        found, codes = _distinct(cells if self._options.empty_as_na else cells.fill_null(""))
        bare = trimmed(found)
        is_gap = pc.or_(
            pc.is_in(bare, pa.array(list(self._missing), pa.string())),
            pc.is_in(found, pa.array([None, *self._missing], pa.string())),
        )
        texts = pd.Series(np.asarray(pc.if_else(is_gap, None, found), dtype=object)).array
        if kind == "text":
            return texts[codes]
        known = pc.if_else(is_gap, None, _without(bare, [""]))
        if kind is None and _without(known, LOGICAL).null_count == len(known):
            truths = pd.array([LOGICAL.get(cell) for cell in known.to_pylist()], "boolean")[codes]
            return truths if truths.isna().any() else truths.to_numpy(bool)
        known = _without(known, self._gaps(j))
        if kind is None and not _is_numeric(known, np.bincount(codes)):
            return texts[codes]
        numbers = self._numbers(j, known.to_pylist(), codes, place)
        if numbers.dtype == object and not self._options.empty_as_na:  # a stray cell made it text
            is_empty = np.asarray(pc.and_not(pc.equal(bare, ""), is_gap))[codes]
            numbers[is_empty] = np.asarray(texts[codes[is_empty]])
        return numbers

    def _quick_numbers(self, j: int, cells: Cells) -> Any:
        """Plain numbers, by the cheapest way that works: as they are, less NA, or tidied."""
        gaps = self._gaps(j)
        if not _has_numeral(gaps):
            if (values := _plain_numbers(cells, self.mark)) is not None:
                return values
            without_na = pc.if_else(pc.equal(cells, "NA"), None, cells)
            if (values := _plain_numbers(without_na, self.mark)) is not None:
                return values
        start = _without(trimmed(cells[:_PROBE]), gaps).drop_null()
        if len(start) and _plain_numbers(start, self.mark) is None:
            return None
        return _plain_numbers(_without(trimmed(cells), gaps), self.mark)

    def _refuse_ambiguity(self, j: int, known: list[str], place: Callable[[str], str]) -> None:
        """1,234 has a thousands mark only if its own column, or `dec`, says so."""
        doubtful = [cell for cell in known if self.mark not in cell and is_ambiguous(cell)]
        if not doubtful or self._options.dec:
            return
        three_decimals = re.compile(rf"[{self.mark}][0-9]{{3}}$")  # beside 0.125, it may be a slip
        seen = self._numerals.get(j, [])
        if self.mark not in map(shown_mark, seen) or any(map(three_decimals.search, seen)):
            raise RDiscrimError(
                f"{place(doubtful[0])}: '{doubtful[0]}' is ambiguous, since its mark could be for "
                "decimals or thousands. Say which is the decimal mark, with dec='.' or dec=','."
            )

    def _numbers(self, j: int, found: list[str | None], codes: Array, place: Place) -> Any:
        """Numbers as people write them. Beside a bad cell they stay text, until they are used."""
        known = {cell: k for k, cell in enumerate(found) if cell is not None}
        first_rows = np.unique(codes, return_index=True)[1]
        self._refuse_ambiguity(j, list(known), lambda cell: place(int(first_rows[known[cell]])))
        values, faults = {}, {}
        for cell in known:
            if (value := read_number(cell, self.mark)) is None:
                misfit = f"does not fit the decimal mark '{self.mark}' (dec)"
                faults[cell] = misfit if is_numeral(cell) else "is not a number"
            elif unit_of(cell) != self._units.setdefault(j, unit_of(cell)):
                faults[cell] = "is not in the unit of the first number"
            else:
                values[cell] = value
        if not faults:
            return np.array([values.get(cell or "") for cell in found], dtype=float)[codes]
        kept = [NumberCell.of(cell, values[cell]) if cell in values else None for cell in found]
        result = np.array(kept, dtype=object)[codes]
        for i in np.flatnonzero(np.array([cell in faults for cell in found])[codes]).tolist():
            cell = found[codes[i]]
            result[i] = _bad_cell(cell, place(i), faults[cell])
        return pd.Series(result, dtype=object)


def _is_numeric(known: Cells, counts: Array) -> bool:
    """Whether at least half the known cells are numbers, and the others are not just grades."""
    total = counts[np.asarray(known.is_valid())].sum()
    words = np.asarray(pc.match_substring_regex(known, _WORD).fill_null(False))
    if total == 0 or 2 * counts[words].sum() > total:
        return False
    strays = {
        cell: count
        for cell, count in zip(known.to_pylist(), counts, strict=True)
        if cell is not None and not is_numeral(cell)
    }
    graded = bool(strays) and all(map(GRADE.fullmatch, strays))
    return 2 * sum(strays.values()) <= total and not graded
