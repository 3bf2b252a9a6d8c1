"""The type that each of R's readers gives a column of text, from how its cells are written."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.columns import cast
from rdiscrim.files.exact.contract import Kind, Place, as_text, check_no_padding, stray_cell
from rdiscrim.files.records import Cells, nulled

_PROBE = 100  # cells that are tried first, so that most wrong forms cost nothing
_EXACT_DOUBLES = 2**53
_EXPONENT = re.compile(r"[dDfF](?=[-+\d])")  # as Fortran writes it


class Form(NamedTuple):
    """One way to write a kind of value. `read` gets trimmed cells that all match the pattern."""

    kind: Kind | Literal["duration"]
    pattern: str
    read: Callable[[Cells], Any]

    def matches(self, cells: Cells) -> Any:
        return pc.match_substring_regex(cells, f"^(?:{self.pattern})$").fill_null(True)

    def suits(self, cells: Cells) -> bool:
        parts = cells[:_PROBE], cells
        return all(pc.all(self.matches(part), min_count=0).as_py() for part in parts)


def _logicals(cells: Cells) -> Any:
    return pd.array(pc.starts_with(pc.utf8_upper(cells), "T").to_pylist(), "boolean")


def _number(cell: str | None) -> float:
    if cell is None or cell.lstrip("+-").startswith("#"):  # fread takes Excel's errors as missing
        return np.nan
    return float.fromhex(cell) if "x" in cell.lower() else float(_EXPONENT.sub("e", cell))


def _numbers(dec: str, grouping: str = "") -> Callable[[Cells], Any]:
    def read(cells: Cells) -> Any:
        cells = pc.replace_substring(cells, grouping, "") if grouping else cells
        cells = pc.replace_substring(cells, dec, ".") if dec != "." else cells
        if (doubles := cast(cells, pa.float64())) is not None:
            return np.array(doubles)
        return np.array([_number(cell) for cell in cells.to_pylist()], dtype=float)

    return read


def _long_integers(cells: Cells) -> Any:
    """fread's integer64. Identifiers that doubles would merge stay exact."""
    doubles = _numbers(".")(cells)
    if not (np.abs(doubles) >= _EXACT_DOUBLES).any():
        return doubles
    whole = cast(pc.utf8_ltrim(cells, "+"), pa.int64())
    return as_text(cells) if whole is None else pd.array(whole.to_pylist(), "Int64")


def _times(cells: Cells) -> Any:
    """In UTC, as readr and fread have them. An impossible date is missing."""
    texts = pc.replace_substring(cells, "/", "-").to_pylist()
    times = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    return times.tz_localize(None).array


def _durations(cells: Cells) -> Any:
    def seconds(cell: str | None) -> float:
        if cell is None:
            return np.nan
        hours, minutes, rest, *_ = *map(float, re.findall(r"[\d.]+", cell)), 0.0
        if half := re.search("[AP]M", cell.upper()):
            hours = hours % 12 + 12 * (half[0] == "PM")
        return 3600 * hours + 60 * minutes + rest

    return pd.to_timedelta([seconds(cell) for cell in cells.to_pylist()], unit="s").array


def _decimal(dec: str) -> str:
    return rf"(?:\d+[{dec}]?\d*|[{dec}]\d+)"


_OFFSET = r"(?:Z|[-+]\d\d(?::?\d\d)?)?"
_ANY_LOGICAL = Form("logical", r"\s*(?:T|F|TRUE|FALSE|true|false|True|False)\s*", _logicals)
_ANY_TIME = Form(
    "date",
    rf"\s*\d{{4}}[-/]\d\d?[-/]\d\d?(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?{_OFFSET})?\s*",
    _times,
)


def utils_forms(dec: str) -> list[Form]:
    """`type.convert`'s."""
    number = rf"{_decimal(dec)}(?:e[-+]?\d+)?|0x[\da-f]+|inf|infinity|nan"
    return [
        Form("logical", "T|F|TRUE|FALSE", _logicals),
        Form("number", rf"(?i)\s*[-+]?(?:{number})\s*", _numbers(dec)),
    ]


def readr_forms(dec: str) -> list[Form]:
    """A leading zero, as in 007, makes text. Digits may be grouped by the other mark."""
    grouping = "," if dec == "." else "."
    unpadded = rf"(?:(?:[-+]\d+|0|[1-9]\d*)(?:[{dec}]\d*)?|[-+]?[{dec}]\d+)"
    grouped = rf"(?:-\d|[1-9])[\d{grouping}]*(?:[{dec}]\d*)?"
    double = rf"{unpadded}(?:[eEdDfF][-+]?\d+)?|[-+]?[Ii]nf|NaN|nan"
    clock = rf"[T ]\d\d(?::?\d\d(?::?\d\d(?:\.\d+)?)?)?{_OFFSET}"
    return [
        Form("logical", "[TtFf]|TRUE|FALSE|true|false|True|False", _logicals),
        Form("number", f"{double}|{grouped}", _numbers(dec, grouping)),
        Form("duration", r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?", _durations),
        Form("date", rf"\d{{4}}[-/]\d\d[-/]\d\d(?:{clock})?|\d{{8}}{clock}", _times),
    ]


def fread_forms(dec: str) -> list[Form]:
    """A logical column has one style of capitals throughout."""
    errors = r"#DIV/0!|#VALUE!|#NULL!|#NAME\?|#NUM!|#REF!|#N/A"
    number = rf"{_decimal(dec)}(?:[eEdD][-+]?\d+)?|Inf|inf|INF|Infinity|NaN|nan|NAN|{errors}"
    day = r"\d{4}-(?:0?[1-9]|1[0-2])-\d\d?"
    return [
        *(Form("logical", pair, _logicals) for pair in ("TRUE|FALSE", "True|False", "true|false")),
        Form("number", r"[-+]?\d+", _long_integers),
        Form("number", f"[-+]?(?:{number})", _numbers(dec)),
        Form("date", rf"{day}(?:[T ]\d\d:\d\d:\d\d(?:\.\d+)?{_OFFSET})?", _times),
    ]


def blanks_as_missing(cells: Cells) -> Cells:
    """Outside a column of text, a blank cell is missing."""
    return nulled(cells, pc.equal(pc.ascii_trim_whitespace(cells), ""))


def _first_form(known: Cells, forms: Sequence[Form]) -> Form | None:
    return next((form for form in forms if form.suits(known)), None)


def guessed_form(cells: Cells, forms: Sequence[Form]) -> Form | None:
    """The first form that every cell has; None for text."""
    return _first_form(blanks_as_missing(cells), forms)


def typed(
    cells: Cells,
    forms: Sequence[Form],
    kind: Kind | None,
    place: Place,
    dec: str,
    r_guesses: bool = False,
) -> Any:
    """The cells, null where they are NA, as `kind`; or with none, as the reader would guess.

    Where `r_guesses` the kind, an identifier that it would keep whole is no number.
    """
    if kind == "text":
        return as_text(cells)
    own = forms
    if kind is not None:
        general = [_ANY_LOGICAL, _ANY_TIME, utils_forms(dec)[1]]
        forms = [form for form in (*forms, *general) if form.kind == kind]
    known = blanks_as_missing(cells)
    form = _first_form(known, forms)
    if form is None and kind is None:
        return as_text(cells)
    if form is None:  # blame the first cell that the most fitting form does not take
        fits = max((np.asarray(each.matches(known)) for each in forms), key=np.sum)
        assert kind is not None
        raise stray_cell(place(int(fits.argmin())), cells[int(fits.argmin())].as_py(), kind)
    if r_guesses and kind == "number" and form not in own:
        check_no_padding(known.to_pylist(), place)
    read = _numbers(dec) if kind and form.read is _long_integers and not r_guesses else form.read
    values = read(pc.ascii_trim_whitespace(known))
    if kind and read is _long_integers and values.dtype != float:
        at = int(np.nanargmax(np.abs(_numbers(dec)(pc.ascii_trim_whitespace(known)))))
        raise RDiscrimError(
            f"{place(at)}: {cells[at].as_py()} has more digits than the program's numbers hold. "
            "Migrate the script again on this file."
        )
    if kind == "date" and (lost := pd.isna(values) & np.asarray(known.is_valid())).any():
        raise stray_cell(place(int(lost.argmax())), cells[int(lost.argmax())].as_py(), kind)
    return values
