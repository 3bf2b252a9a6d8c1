"""A column of cells as R types it: logical, integer, double or text."""

from __future__ import annotations

import contextlib
import itertools
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.numerals import (
    MISSING,
    MISSING_MEASURE,
    MISSING_NUMBER,
    is_ambiguous,
    is_numeral,
    read_number,
    shown_mark,
)
from rdiscrim.files.records import BLANKS, Quoted
from rdiscrim.inputs.cells import BadCell, NumberCell

_LOGICAL = {
    **dict.fromkeys(["T", "TRUE", "true", "True"], True),
    **dict.fromkeys(["F", "FALSE", "false", "False"], False),
}
_PLAIN = {mark: re.compile(rf"[-+0-9eE{mark}\n]*") for mark in ".,"}
_INTEGERS = re.compile(r"[-+0-9\n]*")
_NUMBERED_LABEL = re.compile(r"[(（]\d+[)）]|\d+-")  # (1), (2) are no accountant's negatives
_THREE_DECIMALS = {mark: re.compile(rf"[{mark}][0-9]{{3}}$") for mark in ".,"}

Place = Callable[[int], str]  # the file, line and column of a column's i-th cell


@dataclass
class Notation:
    """How one file writes its cells. `dec` is learnt from the first cells that show it."""

    dec: str | None
    na_strings: frozenset[str] | None
    verbatim: bool
    sep: str

    def learn_mark(self, columns: Sequence[Sequence[str]], places: Sequence[Place]) -> None:
        if self.dec is not None:
            return
        numeric = []
        for cells, place in zip(columns, places, strict=True):
            some = [cell for cell in cells[:200] if cell.lower() not in MISSING_NUMBER]
            joined = "".join(cells)
            if ("." in joined or "," in joined) and 2 * sum(map(is_numeral, some)) >= len(some):
                numeric.append((cells, place))
        by_row = zip(*(cells for cells, _ in numeric), strict=True)
        self.dec = shown_mark(itertools.chain.from_iterable(by_row))
        # With nothing else to go by, 1.234 is a fraction, and so is 1,234 between semicolons.
        unusual = "." if self.sep == ";" else ","
        for cells, place in numeric if self.dec is None else ():
            for i, cell in enumerate(cells):
                if unusual in cell and is_ambiguous(cell):
                    raise RDiscrimError(
                        f"{place(i)}: '{cell}' is ambiguous, since '{unusual}' could mark decimals "
                        "or thousands. Say which is the decimal mark, with dec='.' or dec=','."
                    )

    @property
    def mark(self) -> str:
        return self.dec or ("," if self.sep == ";" else ".")

    def text(self, cell: str) -> str | None:
        """A cell as text, or None if it is missing."""
        if self.na_strings is not None and cell.strip(BLANKS) in self.na_strings:
            return None
        exact = self.verbatim and isinstance(cell, Quoted)
        text = str(cell) if exact else unicodedata.normalize("NFC", cell.strip(BLANKS))
        if self.na_strings is None and (
            text == "NA" or (not exact and text.lower() in MISSING and text != "Na")
        ):
            return None
        return text if text or exact else None

    def column(self, cells: Sequence[str], place: Place, kind: str | None = None) -> Any:
        """The typed values. A `kind` of "text" or "number" says what they have to be."""
        if kind != "text" and (values := self._plain_numbers(cells)) is not None:
            return values
        found = dict.fromkeys(cells)
        texts = {cell: self.text(cell) for cell in found}
        bare = {
            cell: (cell if isinstance(cell, NumberCell) else cell.strip(BLANKS))
            for cell in found
            if texts[cell] is not None
        }
        if kind is None and all(text in _LOGICAL or not text for text in bare.values()):
            truths = [_LOGICAL.get(bare.get(cell, "")) for cell in cells]
            return (
                pd.array(truths, dtype="boolean")
                if None in truths
                else np.array(truths, dtype=bool)
            )
        numerals = {cell for cell, text in bare.items() if is_numeral(text)}
        if all(_NUMBERED_LABEL.fullmatch(bare[cell]) for cell in numerals):
            numerals = set()
        whole = kind is None and _INTEGERS.fullmatch("\n".join(bare[cell] for cell in numerals))
        gaps = MISSING_NUMBER if whole else MISSING_MEASURE
        if self.na_strings is not None:
            gaps = frozenset(["", "na", "nan"])
        known = {cell: text for cell, text in bare.items() if text.lower() not in gaps}
        share = sum(cell in numerals for cell in cells) - sum(cell in known for cell in cells) / 2
        if kind == "number" or (kind is None and share >= 0 and (numerals or not bare)):
            return self._numbers(cells, known, place)
        return np.array([texts[cell] for cell in cells], dtype=object)

    def _plain_numbers(self, cells: Sequence[str]) -> Any:
        """The usual case, quickly: nothing but bare numbers, empty cells and NA."""
        gaps = {"", "NA", *(self.na_strings or ())}
        present = None if gaps.isdisjoint(cells) else np.array([cell not in gaps for cell in cells])
        known = cells if present is None else list(itertools.compress(cells, present))
        joined = "\n".join(known)
        if not known or not _PLAIN[self.mark].fullmatch(joined) or joined.count("\n") >= len(known):
            return None
        with contextlib.suppress(ValueError):
            values = np.full(len(cells), np.nan)
            values[slice(None) if present is None else present] = list(
                map(float, joined.replace(",", ".").split("\n"))
            )
            return None if _too_long(values, joined) else _narrowed(values, joined)
        return None

    def _numbers(self, cells: Sequence[str], known: dict[str, str], place: Place) -> Any:
        values = {cell: read_number(text, self.mark) for cell, text in known.items()}
        if any(map(_THREE_DECIMALS[self.mark].search, known.values())):
            # Beside 0.125, the cell 1,250 is as likely a slip of the finger as a thousands mark.
            values.update(
                {
                    c: None
                    for c, text in known.items()
                    if self.mark not in text and is_ambiguous(text)
                }
            )
        if None not in values.values():
            numbers = np.array([values.get(cell) for cell in cells], dtype=float)
            if not _too_long(numbers, written := "\n".join(known.values())):
                return _narrowed(numbers, written)
            exact = [int(known[cell]) if cell in known else None for cell in cells]
            return pd.array(exact, "Int64" if np.nanmax(np.abs(numbers)) < 2**63 else "string")
        result = np.full(len(cells), None, dtype=object)
        for i, cell in enumerate(cells):
            if cell in known:
                value = values[cell]
                result[i] = (
                    _bad_cell(known[cell], place(i), self.mark)
                    if value is None
                    else NumberCell.of(known[cell], value)
                )
        return pd.Series(result, dtype=object)


def _too_long(values: Array, written: str) -> bool:
    """Whether these are whole numbers, such as identifiers, that doubles would merge."""
    return bool((np.abs(values) >= 2**53).any() and _INTEGERS.fullmatch(written))


def _narrowed(values: Array, written: str) -> Any:
    """Integers, if the numbers were written as such and fit R's."""
    if not _INTEGERS.fullmatch(written) or (np.abs(values) >= 2**31).any():
        return values
    return pd.array(values, dtype="Int64") if np.isnan(values).any() else values.astype(np.int64)


def _bad_cell(text: str, place: str, mark: str) -> BadCell:
    cell = BadCell(text)
    fault = (
        f"does not fit the decimal mark '{mark}' (dec)" if is_numeral(text) else "is not a number"
    )
    cell.problem = (
        f"{place}: {text!r:.60} {fault}, though the column is numeric. Correct the cell; list it "
        "in na_strings if it means missing; or write factor(column) if the values are categories."
    )
    return cell
