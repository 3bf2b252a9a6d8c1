"""Tables of coefficients and of variance, with p-values and stars, as R prints them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array
from rdiscrim.core.whitening import EPS

DIGITS = 4
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def zapped(values: Array, digits: int) -> Array:
    """R's `zapsmall`: rounded to about `digits` digits of the largest."""
    largest = np.nanmax(np.abs(values), initial=0)
    decimals = max(0, math.floor(digits - math.log10(largest) + 0.5)) if largest else digits
    return np.array([round(value, decimals) for value in values.tolist()])


def p_value_cells(values: list[float], digits: int) -> list[str]:
    """Those below 0.0001 share one format, and the others another."""
    cells: dict[float, str] = {}
    for low, high in ((EPS, 1e-4), (1e-4, math.inf)):
        alike = [p for p in values if low <= p < high]
        cells |= dict(zip(alike, rformat.numbers(alike, digits), strict=True))
    widest = max(map(len, cells.values()), default=9 if digits > 3 else 0)
    tiny = "< 2.2e-16" if digits > 3 and widest > 7 else "< 2e-16" if widest > 6 else "<2e-16"
    return ["NA" if math.isnan(p) else cells.get(p, tiny) for p in values]


def _with_stars(
    rows: Sequence[str], headers: list[str], columns: list[list[str]], p_values: list[float]
) -> str:
    stars = [next((mark for level, mark in _STARS.items() if p <= level), "") for p in p_values]
    if not any(stars):
        return rformat.grid(rows, headers, columns)
    marks = [mark.ljust(max(map(len, stars))) for mark in stars]
    return f"{rformat.grid(rows, [*headers, ''], [*columns, marks])}\n{_LEGEND}"


def coefficient_text(table: pd.DataFrame) -> str:
    """Estimates and errors share their decimals, which give the smallest of them four digits."""
    both = table.iloc[:, :2].to_numpy().T.ravel()
    smallest = min(np.abs(both[np.abs(both) > 0]), default=1)
    decimals = max(1, DIGITS - 1 - math.floor(math.log10(smallest)))
    cells = rformat.numbers([round(value, decimals) for value in both.tolist()], DIGITS)
    p_values = table.iloc[:, 3].tolist()
    columns = [cells[: len(table)], cells[len(table) :]]
    columns.append(rformat.numbers(table.iloc[:, 2].round(DIGITS - 1), DIGITS))
    columns.append(p_value_cells(p_values, DIGITS - 1))
    return _with_stars(list(table.index), list(table.columns), columns, p_values)


def _variance_cells(name: str, values: Array, digits: int) -> list[str]:
    if name.startswith("Pr("):
        cells = p_value_cells(values.tolist(), digits - 1)
    elif name in ("F value", "approx F"):
        cells = rformat.numbers(values.round(digits - 1), digits)
    elif name.startswith(("Sum ", "Mean ", "Deviance")):
        cells = rformat.numbers(zapped(values, digits), digits)
    else:
        cells = rformat.numbers(values, digits)
    return ["" if cell == "NA" else cell for cell in cells]


def variance_text(table: pd.DataFrame, digits: int, least_margin: int = 0) -> str:
    """A table whose last column may have p-values. A cell without a value is blank."""
    columns = [_variance_cells(str(name), each.to_numpy(), digits) for name, each in table.items()]
    rows = [rformat.left(str(row), least_margin) for row in table.index]
    p_values = table.iloc[:, -1].tolist() if str(table.columns[-1]).startswith("Pr(") else []
    return _with_stars(rows, list(table.columns), columns, p_values)
