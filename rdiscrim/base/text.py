"""Joining, printing and searching text."""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number, as_text, integer_text, shown_digits
from rdiscrim.base.patterns import compiled, substitution
from rdiscrim.base.values import (
    Values,
    Vector,
    as_vector,
    elementwise,
    is_single,
    kind_of,
    recycled,
    shaped_like,
    to_one_length,
)
from rdiscrim.errors import RDiscrimError

FIELD = re.compile(r"%(?P<flags>[-+ 0#]*)(?P<width>\d*)(?P<precision>\.\d+)?(?P<type>[dieEfgGs%])")


def _spelled(x: Values, digits: int = 15, na: str = "NA") -> Vector:
    vector = as_vector(x)
    return as_text(integer_text(vector) if kind_of(vector) == "factor" else vector, digits, na)


def paste(*parts: Values, sep: str = " ", collapse: str | None = None, na: str = "NA") -> Values:
    """R's `paste`: the parts joined element by element, and with `collapse` into one text.

    `na` is written for a missing value. R writes "NaN" for the result of 0 / 0.
    """
    vectors = [_spelled(part, na=na) for part in parts]
    size = max(map(len, vectors), default=0)
    columns = [recycled(vector if len(vector) else "", size) for vector in vectors]
    texts = [sep.join(row) for row in zip(*columns, strict=True)]
    if collapse is not None:
        return collapse.join(texts)
    return texts[0] if parts and all(map(is_single, parts)) else pd.Series(texts, dtype=str)


def paste0(
    *parts: Values, collapse: str | None = None, na: str = "NA", recycle0: bool = False
) -> Values:
    """`paste` with nothing between the parts. With `recycle0`, an empty one leaves no text."""
    if recycle0 and not all(len(as_vector(part)) for part in parts):
        parts = ()
    return paste(*parts, sep="", collapse=collapse, na=na)


def _as_printed(parts: tuple[Values, ...], na: str) -> list[str]:
    """An empty vector still has its separator, which NULL has only in the first place."""
    vectors = [as_vector(part) for at, part in enumerate(parts) if part is not None or not at]
    vectors = [as_number(v) if kind_of(v) in ("factor", "date") else v for v in vectors]
    return [
        text for vector in vectors for text in list(_spelled(vector, shown_digits(), na)) or [""]
    ]


def cat(*parts: Values, sep: str = " ", na: str = "NA") -> None:
    """Print as R's `cat` does: numbers by default to 7 digits, and no newline of its own."""
    print(sep.join(_as_printed(parts, na)) + ("\n" if sep == "\n" else ""), end="")


def message(*parts: Values, na: str = "NA") -> None:
    """Write a line to standard error."""
    sys.stderr.write("".join(text for part in parts for text in _spelled(part, na=na)) + "\n")


def warning(*parts: Values) -> None:
    """Warn, with the parts as one text."""
    warnings.warn("".join(text for part in parts for text in _spelled(part)), stacklevel=2)


def _field(found: re.Match[str], value: Any, na: str) -> str:
    flags, width, kind = found["flags"], found["width"], found["type"]
    if kind == "s" or pd.isna(value) or (isinstance(value, float) and np.isinf(value)):
        text = _spelled(value, na=na).iloc[0]
        precision = found["precision"] if kind == "s" else None
        field = f"%{'-' if '-' in flags else ''}{width}{precision or ''}s"
        return (field.encode() % str(text).encode()).decode(errors="ignore")  # R counts bytes
    if isinstance(value, str) or (kind in "di" and value != int(value)):
        raise RDiscrimError(f"the format {found[0]} does not suit the value '{value}'.")
    return found[0] % value


def sprintf(fmt: Values, *parts: Values, na: str = "NA") -> Values:
    """R's `sprintf`, element by element."""

    def filled(template: str, *values: Any) -> str:
        if "%" in FIELD.sub("", template):
            raise RDiscrimError(f"the format '{template}' has a field that is not supported.")
        waiting = iter(values)
        return FIELD.sub(
            lambda f: "%" if f["type"] == "%" else _field(f, next(waiting), na), template
        )

    texts = [filled(*row) for row in zip(*to_one_length([fmt, *parts]), strict=True)]
    return texts[0] if all(map(is_single, [fmt, *parts])) else pd.Series(texts, dtype=str)


@dataclass(frozen=True)
class _NotFinite:
    number: float
    na: str

    def __format__(self, spec: str) -> str:
        return sprintf("%" + spec.replace("<", "-"), self.number, na=self.na)


def or_na(number: float) -> float | _NotFinite:
    """For an f-string, which then writes R's NA and Inf in place of nan and inf."""
    return _NotFinite(number, "NA") if pd.isna(number) or np.isinf(number) else number


def or_nan(number: float) -> float | _NotFinite:
    """`or_na` for a number that is NaN in R if it is missing, as after 0 / 0."""
    return _NotFinite(number, "NaN") if pd.isna(number) else or_na(number)


def each_text(function: Callable[[str], Any], x: Values) -> Values:
    def cells(vector: Vector) -> Vector:
        codes, distinct = pd.factorize(as_text(vector), use_na_sentinel=False)
        texts = pd.Series(distinct, dtype=object, name=vector.name)
        return texts.map(function, na_action="ignore").iloc[codes]

    return elementwise(cells, x)


def nchar(x: Values, keep_na: bool = False) -> Values:
    """The number of characters. That of a missing number is 2, as in R, unless `keep_na`."""
    return each_text(len, x if keep_na or kind_of(as_vector(x)) == "text" else _like(x))


def _like(x: Values) -> Values:
    if kind_of(as_vector(x)) == "factor":
        raise RDiscrimError("nchar needs text, and this is a factor.")
    return shaped_like(_spelled(x), x)


def toupper(x: Values) -> Values:
    """In capitals, letter for letter."""
    return each_text(lambda t: "".join(c.upper() if len(c.upper()) == 1 else c for c in t), x)


def tolower(x: Values) -> Values:
    """In small letters."""
    return each_text(lambda text: "".join(char.lower()[0] for char in text), x)


def trimws(x: Values) -> Values:
    """Without spaces, tabs and newlines at either end."""
    return each_text(lambda text: text.strip(" \t\r\n"), x)


def basename(path: Values) -> Values:
    """The last part of a path."""
    return each_text(lambda text: PurePosixPath(text).name, path)


def substr(x: Values, start: Values, stop: Values = 1_000_000) -> Values:
    """The characters from `start` to `stop`, counted from 1. These are recycled along `x`."""

    def part(text: Any, first: float, last: float) -> str | None:
        if pd.isna(text) or pd.isna(first) or pd.isna(last):
            return None
        return text[max(int(first), 1) - 1 : max(int(last), 0)]

    if is_single(start) and is_single(stop):
        return each_text(lambda text: part(text, start, stop), x)
    texts = as_text(as_vector(x))
    ends = (recycled(each, len(texts)) for each in (start, stop))
    return shaped_like(pd.Series(list(map(part, texts, *ends)), dtype=object), x)


def gsub(
    pattern: str, replacement: str, x: Values, ignore_case: bool = False, fixed: bool = False
) -> Values:
    """Replace every match of one of R's regular expressions."""
    found, new = compiled(pattern, ignore_case, fixed), substitution(replacement, fixed)
    return each_text(lambda text: found.sub(new, text), x)


def sub(
    pattern: str, replacement: str, x: Values, ignore_case: bool = False, fixed: bool = False
) -> Values:
    """Replace the first match."""
    found, new = compiled(pattern, ignore_case, fixed), substitution(replacement, fixed)
    return each_text(lambda text: found.sub(new, text, count=1), x)


def grepl(pattern: str, x: Values, ignore_case: bool = False, fixed: bool = False) -> Values:
    """Whether each text has a match. A missing one has none."""
    found = compiled(pattern, ignore_case, fixed, only_whether=True)
    texts = as_text(as_vector(x))
    codes, distinct = pd.factorize(texts)
    matches = np.array([isinstance(t, str) and bool(found.search(t)) for t in (*distinct, None)])
    return shaped_like(pd.Series(matches[codes]), x if is_single(x) else texts)


def grep(
    pattern: str, x: Values, ignore_case: bool = False, value: bool = False, fixed: bool = False
) -> Vector:
    """The numbers from 1 of the texts that have a match, or with `value` those texts."""
    texts = as_text(as_vector(x))
    at = np.flatnonzero(grepl(pattern, texts, ignore_case, fixed))
    return texts.iloc[at] if value else pd.Series(at + 1)
