"""Columns as numbers, and the refusal of text in a numeric one."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.frames import Vector

MOST_NUMERAL_LEVELS = 12  # text with more different numbers is no factor
_NUMERAL = re.compile(r"\s*[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*")
_QUANTITY = re.compile(r"[\s$€£¥￥<>~+-]*\d[\d.,\s]*\D{0,4}")  # such as $1,200 or 5.1 cm
_COUNT = re.compile(r"\d+( ?(\+|(or )?more|plus|[及或]?以上))?")  # with a top code, such as 5more


class NumberCell(str):
    """A file's cell that is known to be a number. Beside a bad cell it stays text until used."""

    value: float

    @classmethod
    def of(cls, text: str, value: float) -> NumberCell:
        cell = cls(text)
        cell.value = value
        return cell


class BadCell(str):
    """A cell that a file's numeric column cannot hold; `problem` says where it is, and why."""

    problem: str


_NUMBERS = (int, float, NumberCell, np.bool_, Decimal, Real)


def is_number(value: object) -> bool:
    return isinstance(value, _NUMBERS)


def first_bad_cell(values: Iterable[object]) -> int | None:
    return next((i for i, value in enumerate(values) if isinstance(value, BadCell)), None)


def refuse_bad_cells(values: Sequence[Any] | Array) -> None:
    if (position := first_bad_cell(values)) is not None:
        raise RDiscrimError(values[position].problem)


def row_name(index: pd.Index[Any] | None, position: int) -> str:
    if index is None:
        return f"the row at position {position}"
    return f"{'line' if index.name == 'line' else 'row'} {index[position]}"


def _text_error(column: Vector, name: str, remedy: str) -> RDiscrimError:
    """Name the first cell that does not read as a number, or else the first that is text."""
    cells = np.asarray(column, dtype=object)
    refuse_bad_cells(cells)
    texts = [i for i in np.flatnonzero(~pd.isna(cells)).tolist() if not is_number(cells[i])]
    i = next((i for i in texts if not _NUMERAL.fullmatch(str(cells[i]))), texts[0])
    row = row_name(column.index if isinstance(column, pd.Series) else None, i)
    return RDiscrimError(
        f"'x' must be numeric, but {name} holds text: {str(cells[i])!r:.60} in {row}. {remedy}"
    )


def as_numbers(column: Vector, name: str) -> Array:
    """The column as a numeric array, uncopied where it already is one. Missing is NaN."""
    dtype = column.dtype
    if dtype.kind in "fiub":
        if isinstance(dtype, np.dtype):
            return column.to_numpy() if isinstance(column, pd.Series) else column
        return np.asarray(pd.Series(column).to_numpy(dtype=float, na_value=np.nan))
    if isinstance(dtype, pd.CategoricalDtype):
        raise RDiscrimError(
            f"'x' must be numeric, but {name} is a factor. Leave it out, or use a formula, which "
            "codes factors."
        )
    if dtype.kind not in "OUST":
        raise RDiscrimError(
            f"'x' must be numeric, but {name} has type {dtype}. Convert it or omit it."
        )
    cells = np.asarray(column, dtype=object)
    known = ~pd.isna(cells)
    if not all(map(is_number, cells[known])):
        raise _text_error(column, name, "Correct the cell, convert the column, or leave it out.")
    numbers = np.full(len(cells), np.nan)
    numbers[known] = [v.value if isinstance(v, NumberCell) else float(v) for v in cells[known]]
    return numbers


def refuse_numbers_as_text(column: Vector, name: str, levels: list[Any], counts: Array) -> None:
    """Refuse a text predictor that is really numeric, rather than make a factor of it."""
    numeral, quantity = (
        np.array([bool(form.fullmatch(str(level))) for level in levels], dtype=bool)
        for form in (_NUMERAL, _QUANTITY)
    )
    either = numeral | quantity
    if len(levels) <= MOST_NUMERAL_LEVELS and all(_COUNT.fullmatch(str(each)) for each in levels):
        return
    many = either.sum() > MOST_NUMERAL_LEVELS and 2 * counts[either].sum() > counts.sum()
    if many or (2 < numeral.sum() < len(levels) and 2 * counts[numeral].sum() > counts.sum()):
        remedy = f"Correct or convert the column, or write factor({name}) if these are categories."
        raise _text_error(column, f"column '{name}'", remedy)
