"""`fit.summary()`: the report's tables together, as text and as HTML."""

from __future__ import annotations

import html

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import serial_blas
from rdiscrim.diagnostics.summary_tables import SummaryTables
from rdiscrim.errors import RDiscrimError, suggestion
from rdiscrim.models.model import Model
from rdiscrim.stats.tables import accuracy_text, table_text

_TITLES = {
    "groups": "Groups",
    "f_tests": "Tests of equal group means, one variable at a time",
    "box_m": "Test of equal covariance matrices",
    "eigenvalues": "Eigenvalues and canonical correlations",
    "wilks": "Sequential Wilks tests",
    "coefficients": "Raw coefficients",
    "standardized": "Standardised coefficients",
    "structure": "Structure matrix (within-group correlations with the discriminants)",
    "centroids": "Group centroids",
    "classification_functions": "Classification functions (the largest wins)",
    "resubstitution": "Training rows",
    "leave_one_out": "Leave-one-out",
    "misclassified": "Misclassified training rows",
}
_OF_DISCRIMINANTS = (
    "eigenvalues",
    "wilks",
    "coefficients",
    "standardized",
    "structure",
    "centroids",
    "classification_functions",
)
_CONFUSIONS = ("resubstitution", "leave_one_out")
_MOST_ROWS = 50


def _cells(column: pd.Series[float]) -> list[str]:
    if str(column.name).startswith("p_value"):
        return list(map(rformat.p_value, column))
    if str(column.name).startswith("posterior"):
        return [f"{p:.4f}" for p in column]
    return (
        rformat.numbers(column, 5) if column.dtype.kind == "f" else list(map(rformat.label, column))
    )


class Summary:
    """A fit's report. Each part is a DataFrame, in `parts` and as an attribute.

    A part that could not be computed is None, and `unavailable` has the reason under its name.
    """

    @serial_blas
    def __init__(self, model: Model) -> None:
        self.heading = f"{model.rule.title} of {model.n} rows"
        if model.dropped:
            self.heading += f" ({model.dropped} more had missing values)"
        self.parts: dict[str, pd.DataFrame] = {}
        self.unavailable: dict[str, str] = {}
        left_out = () if model.rule.discriminants else _OF_DISCRIMINANTS
        self._names = [name for name in _TITLES if name not in left_out]
        self._rows, source = model.n, SummaryTables(model)
        for name in self._names:
            try:
                with np.errstate(all="ignore"):
                    self.parts[name] = getattr(source, name)()
            except RDiscrimError as error:
                self.unavailable[name] = str(error)

    def __getattr__(self, name: str) -> pd.DataFrame | None:
        if name not in _TITLES:
            raise AttributeError(f"a summary has no part '{name}'{suggestion(name, _TITLES)}")
        return self.parts.get(name)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self.parts:
            raise KeyError(
                self.unavailable.get(name) or f"no part '{name}'{suggestion(name, self.parts)}"
            )
        return self.parts[name]

    def __dir__(self) -> list[str]:
        return ["parts", "unavailable", *self._names]

    def _shown(self, name: str) -> tuple[pd.DataFrame | None, str]:
        """The part's formatted cells, if it has any, and the remark that follows them."""
        if name in self.unavailable:
            return None, f"Not available: {self.unavailable[name]}"
        part = self.parts[name]
        if name in _CONFUSIONS:
            return part, accuracy_text(part, self._rows)
        if part.empty:
            return None, "None."
        head = part[:_MOST_ROWS] if name == "misclassified" else part
        cells = pd.DataFrame(
            [_cells(column) for _, column in head.items()], head.columns, head.index
        ).T
        return cells, f"... and {len(part) - len(head)} more." if len(part) > len(head) else ""

    def __repr__(self) -> str:
        blocks = [self.heading]
        for name in self._names:
            cells, remark = self._shown(name)
            body = ""
            if cells is not None and name in _CONFUSIONS:
                body = table_text(cells)
            elif cells is not None:
                rows, headers = (list(map(rformat.label, axis)) for axis in cells.axes)
                body = rformat.grid(
                    rows, headers, cells.to_numpy().T.tolist(), str(cells.index.name or "")
                )
            blocks.append("\n".join(filter(None, [f"{_TITLES[name]}:", body, remark])))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        blocks = [f"<h3>{html.escape(self.heading)}</h3>"]
        for name in self._names:
            cells, remark = self._shown(name)
            blocks += [f"<h4>{_TITLES[name]}</h4>", "" if cells is None else cells.to_html()]
            if remark:
                blocks.append(f"<p>{html.escape(remark)}</p>")
        return "\n".join(blocks)
