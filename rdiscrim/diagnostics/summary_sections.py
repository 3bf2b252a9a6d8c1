"""How a part of the report is shown: its title, the rows that are kept, and its cells."""

from __future__ import annotations

import html
import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.diagnostics.summary_tables import CONSTANT
from rdiscrim.stats.tables import accuracy_text, table_text

CONFUSIONS = ("resubstitution", "leave_one_out", "folds", "holdout")
MOST_VARIABLES = 30
_MOST_MISCLASSIFIED = 50
_NEVER_CUT = ("groups", "eigenvalues", "wilks", "centroids")
_INTERCEPT = "(Intercept)"
_HEADED_BY_GROUPS = (*CONFUSIONS, "classification_functions")
_WITHOUT_UNITS = ("standardized", "structure", "centroids")
_RESIDUE = 1e-12  # of 1 for a number without units, and otherwise of its column's largest
_IN_WORDS = {
    "n": "Rows",
    "prior": "Prior",
    "log_det": "Log determinant",
    "value": "Value",
    "deviance": "Deviance",
    "wilks": "Wilks' lambda",
    "chisq": "Chi-square",
    "df1": "Numerator df",
    "df2": "Denominator df",
    "p_value": "p-value",
    "p_value_F": "p-value of F",
    "eigenvalue": "Eigenvalue",
    "proportion": "Proportion",
    "cumulative": "Cumulative",
    "canonical_correlation": "Canonical correlation",
    "true": "True group",
    "predicted": "Predicted group",
    "posterior_true": "Probability of the true group",
    "posterior_predicted": "Probability of the predicted group",
}


@dataclass(frozen=True, eq=False)
class Section:
    """One part as it is shown: `table` is cut to size, and None if there is nothing to show."""

    name: str
    title: str
    table: pd.DataFrame | None
    remark: str

    def text(self) -> str:
        body = ""
        if self.table is not None and self.name in CONFUSIONS:
            body = table_text(self.table)
        elif self.table is not None:
            rows, headers = (list(map(rformat.label, axis)) for axis in self.table.axes)
            body = rformat.grid(rows, headers, self._columns(), str(self.table.index.name or ""))
        return "\n".join(filter(None, [f"{self.title}:", body, self.remark]))

    def html_table(self) -> str:
        if self.table is None:
            return ""
        rows, headers = (list(map(rformat.label, axis)) for axis in self.table.axes)
        corner = str(self.table.index.name or "")
        if self.name in CONFUSIONS:
            corner = "true ↓ predicted →"
        if self.name not in _HEADED_BY_GROUPS:
            headers = [_IN_WORDS.get(header, header) for header in headers]
        head = "".join(_tag("th", text) for text in [corner, *headers])
        lines = ['<table class="dataframe">', f"<thead><tr>{head}</tr></thead>", "<tbody>"]
        for row, *cells in zip(rows, *self._columns(), strict=True):
            lines.append(f"<tr>{_tag('th', row)}{''.join(_tag('td', c) for c in cells)}</tr>")
        return "\n".join([*lines, "</tbody></table>"])

    def _columns(self) -> list[list[str]]:
        assert self.table is not None
        return [self._cells(str(header), column) for header, column in self.table.items()]

    def _cells(self, header: str, column: pd.Series[float]) -> list[str]:
        if column.dtype.kind != "f":
            return ["NA" if pd.isna(value) else rformat.label(value) for value in column]
        if self.name == "misclassified":
            return ["NA" if math.isnan(p) else f"{p:.4f}" for p in column]
        if header.startswith(("p_value", "Pr(>")) and self.name not in _HEADED_BY_GROUPS:
            return list(map(rformat.p_value, column))
        without_units = column.index.isin([CONSTANT, _INTERCEPT]) | (self.name in _WITHOUT_UNITS)
        return _numbers(column.mask(without_units & (column.abs() < _RESIDUE), 0))


def _numbers(column: pd.Series[float]) -> list[str]:
    """In one format, but for a tiny value, which would turn the rest to scientific notation.

    Such a value is not shown as 0, since it may be a true coefficient of a column in large units.
    """
    sizes = column.abs()
    tiny = (sizes > 0) & (sizes < _RESIDUE * sizes[np.isfinite(sizes)].max())
    shared = rformat.numbers(column.mask(tiny), 5)
    return [
        rformat.number(value, 5) if apart else cell
        for value, apart, cell in zip(column, tiny, shared, strict=True)
    ]


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(text)}</{name}>"


def _sizes(name: str, part: pd.DataFrame) -> tuple[pd.Series[float], str]:
    """How large each row is, and that measure in words."""
    if name == "f_tests":
        return part["F"], "F"
    if name == "coefficients" and "z value" in part.columns:
        return part["z value"].abs(), "absolute z value"
    return part.select_dtypes("number").abs().max(axis=1), "absolute value in any column"


def _largest_rows(name: str, part: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The largest rows in order, between any intercept and any constant, and what was left out."""
    first, last = part.index.isin([_INTERCEPT]), part.index.isin([CONSTANT])
    variables = np.flatnonzero(~first & ~last)
    if len(variables) <= MOST_VARIABLES:
        return part, ""
    sizes, measure = _sizes(name, part)
    order = np.argsort(-sizes.to_numpy(float)[variables], kind="stable")
    kept = [*np.flatnonzero(first), *variables[order[:MOST_VARIABLES]], *np.flatnonzero(last)]
    return part.iloc[kept], (
        f"Shown: the {MOST_VARIABLES} of {len(variables)} rows with the largest {measure}.\n"
        f"{len(variables) - MOST_VARIABLES} left out; summary().{name} has them all."
    )


def section_of(name: str, title: str, part: pd.DataFrame, fitted_rows: int) -> Section:
    if name in CONFUSIONS:
        return Section(name, title, part, accuracy_text(part, fitted_rows))
    if part.empty:
        return Section(name, title, None, "None.")
    if name == "misclassified":
        more = len(part) - _MOST_MISCLASSIFIED
        remark = f"... and {more} more." if more > 0 else ""
        return Section(name, title, part.iloc[:_MOST_MISCLASSIFIED], remark)
    if name in _NEVER_CUT:
        return Section(name, title, part, "")
    return Section(name, title, *_largest_rows(name, part))
