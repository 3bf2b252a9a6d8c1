"""What a statement prints in a trial, and whether R printed the same."""

from __future__ import annotations

import functools
import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rdiscrim.comparison.grids import is_same_numeral
from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.comparison.text_files import is_number, tokens
from rdiscrim.migration.migrate.same_as_r import disagreement
from rdiscrim.migration.run.run_log import MOST_PRINTED
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.results import Fields
from rdiscrim.testing import wire

# An address; the time that `stepclass` took; and the next device, which `dev.off` prints and which
# depends on what Python drew.
_OF_THE_SESSION = re.compile(
    r"0x[0-9a-f]+|hr\.elapsed.*\n.*|^(null device|pdf) \n *\d+ $", re.MULTILINE
)
_NUMERAL = re.compile(r"(\d+(?:\.\d+)?(?:e[-+]\d+)?)")
_PRINTED_DIGITS = 1e-6  # R prints 7 digits, of which the last may be rounded the other way
_RESIDUE = 1e-9
MOST_SHOWN = 2000  # as in console.R


def _in_words(shown: Sequence[Any], nan_as: str = "NaN") -> list[Any]:
    """What was printed, with each stretch of text as its words."""
    items, text = list[Any](), ""
    for item in shown:
        if isinstance(item, str):
            text += re.sub(r"\bNaN\b", nan_as, item)
        else:
            items, text = [*items, *text.split(), item], ""
    return [*items, *text.split()]


def _their_line(item: wire.Wire | str) -> Any:
    """A single text, which Python prints as a line, and a table in Markdown as its lines."""
    if isinstance(item, dict) and item.get("class") in (["knitr_kable"], ["glue", "character"]):
        return "\n".join([*item["values"], ""])
    if isinstance(item, dict) and item["type"] == "character" and len(item["values"]) == 1:
        return item if item["values"] == [""] else f"{item['values'][0] or 'NA'}\n"
    return item


def _is_function(item: wire.Wire | str) -> bool:
    return isinstance(item, dict) and "function" in item.get("class", ())


def _our_line(item: Any) -> Any:
    if isinstance(item, str) or isinstance(item[0], Fields):
        return item
    parts = item[0] if isinstance(item[0], list) else [item[0]]
    if len(parts) != 1 or np.size(parts[0]) != 1:
        return item
    cell = np.ravel(np.asarray(item[0], dtype=object))[0]
    is_text = isinstance(cell, str) and getattr(item[0], "dtype", None) != "category"
    return f"{cell}\n" if is_text and cell else item


def _is_same_text(ours: str, theirs: str) -> bool:
    """A computed number that is spelled with all its digits may end in others."""
    mine, wanted = (_NUMERAL.split(each) for each in (ours, theirs))
    pairs = zip(mine, wanted, strict=False)
    return len(mine) == len(wanted) and all(
        a == b or is_same_numeral(a, b, TOLERANCE) for a, b in pairs
    )


def _item_fault(ours: Any, theirs: Any, code: str) -> str | None:
    if isinstance(ours, str) or isinstance(theirs, str):
        is_same = isinstance(ours, str) and isinstance(theirs, str) and _is_same_text(ours, theirs)
        return None if is_same else "it prints other text than R"
    return disagreement(ours[0], theirs, code)


def _is_same_word(ours: str, theirs: str) -> bool:
    if not (is_number(ours) and is_number(theirs)):
        return ours == theirs
    return math.isclose(float(ours), float(theirs), rel_tol=_PRINTED_DIGITS, abs_tol=_RESIDUE)


def _text_fault(ours: str, theirs: str) -> str | None:
    mine, wanted = (tokens(_OF_THE_SESSION.sub("", text)) for text in (ours, theirs))
    if len(theirs.encode()) >= MOST_PRINTED:
        mine, wanted = mine[: len(wanted) - 1], wanted[:-1]
    for word, other in zip(mine, wanted, strict=False):
        if not _is_same_word(word, other):
            return f"R printed {other} where the program's R printed {word}"
    return None if len(mine) == len(wanted) else "the program's R printed more or less"


class Printed:
    """Stands in for `print` and for standard output. A printed value is kept in a tuple.

    While there is a `file`, as after `sink`, everything goes there.
    """

    def __init__(self) -> None:
        self._items: list[Any] = []
        self._from_r: list[str] = []
        self._is_r_s_turn = False
        self.file: Path | None = None

    def clear(self) -> None:
        self._items, self._from_r = [], []

    def write(self, text: str) -> int:
        if self.file:
            with self.file.open("a", encoding="utf-8") as file:
                return file.write(text)
        (self._from_r if self._is_r_s_turn else self._items).append(text)
        return len(text)

    def flush(self) -> None:
        pass

    def record(self, value: Any = "", end: str = "\n") -> None:
        value = np.array(value) if isinstance(value, tuple) else value
        if isinstance(value, str) or self.file:
            self.write(f"{value}{end}")
        else:
            self._items.append((value.copy() if hasattr(value, "copy") else value,))

    def watching(self, r: Any, before_call: Callable[[], None]) -> Any:
        """The live R, with what it prints kept apart."""

        def call(method: Callable[..., Any], /, *arguments: Any, **inputs: Any) -> Any:
            before_call()
            self._is_r_s_turn = True
            try:
                return method(*arguments, **inputs)
            finally:
                self._is_r_s_turn = False

        watched = functools.partial(call, r)
        for name in ("vector", "scalar", "matrix", "frame", "items", "keep", "run", "show"):
            setattr(watched, name, functools.partial(call, getattr(r, name)))
        return watched

    def disagreement(self, statement: Statement, nan_as: str = "NaN") -> str | None:
        """Where R prints a part, Python's part must be in what the script printed, in order.

        In text, NaN is taken for the word `nan_as`.
        """
        if any(map(_is_function, statement.shown)):  # only the script's run keeps its layout
            return None
        if self._from_r and not self._items:
            return _text_fault("".join(self._from_r), statement.output)
        if statement.output and not statement.shown and self._items:  # as `str` prints
            return _text_fault("".join(map(str, self._items + self._from_r)), statement.output)
        mine = _in_words(list(map(_our_line, self._items)), nan_as)
        wanted = _in_words(list(map(_their_line, statement.shown)), nan_as)
        if self._from_r:
            waiting = iter(wanted)
            found = (
                any(not _item_fault(item, other, statement.text) for other in waiting)
                for item in mine
            )
            return None if all(found) else "it prints something that R did not"
        for item, other in zip(mine, wanted, strict=False):
            if fault := _item_fault(item, other, statement.text):
                return fault
        is_cut_short = len(statement.shown) >= MOST_SHOWN and len(mine) > len(wanted)
        if len(mine) == len(wanted) or is_cut_short or not (mine or statement.output):
            return None
        return "it prints more or less than R"
