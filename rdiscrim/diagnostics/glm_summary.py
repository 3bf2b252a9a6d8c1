"""A logistic regression's report, which prints as R's `summary.glm` does."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.whitening import EPS
from rdiscrim.diagnostics.summary import Summary
from rdiscrim.models.calls import wrapped
from rdiscrim.models.glm.glm import deletion_line
from rdiscrim.results import Fields

_DIGITS = 4
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def _p_values(values: list[float]) -> list[str]:
    """Those below 0.0001 share one format, and the others another."""
    cells: dict[float, str] = {}
    for low, high in ((EPS, 1e-4), (1e-4, math.inf)):
        alike = [p for p in values if low <= p < high]
        cells |= dict(zip(alike, rformat.numbers(alike, _DIGITS - 1), strict=True))
    tiny = "< 2e-16" if max(map(len, cells.values()), default=0) > len("<2e-16") else "<2e-16"
    return ["NA" if math.isnan(p) else cells.get(p, tiny) for p in values]


def coefficient_text(table: pd.DataFrame) -> str:
    """Estimates and errors share their decimals, which give the smallest of them four digits."""
    both = table.iloc[:, :2].to_numpy().T.ravel()
    smallest = np.abs(both[np.abs(both) > 0]).min()
    decimals = max(1, _DIGITS - 1 - math.floor(math.log10(smallest)))
    cells = rformat.numbers([round(value, decimals) for value in both.tolist()], _DIGITS)
    p_values = table.iloc[:, 3].tolist()
    columns = [cells[: len(table)], cells[len(table) :]]
    columns += [rformat.numbers(table.iloc[:, 2].round(_DIGITS - 1), _DIGITS), _p_values(p_values)]
    stars = [next((mark for level, mark in _STARS.items() if p <= level), "") for p in p_values]
    if not any(stars):
        return rformat.grid(list(table.index), list(table.columns), columns)
    columns.append([mark.ljust(max(map(len, stars))) for mark in stars])
    return f"{rformat.grid(list(table.index), [*table.columns, ''], columns)}\n{_LEGEND}"


class GLMSummary(Summary, Fields):
    """Its `coefficients` are R's table. `save` writes the other parts too."""

    def _in_r(self) -> dict[str, Any]:
        fields = self._model.fields()
        figures = {name: fields[name] for name in ("deviance", "null_deviance", "aic")}
        return {"coefficients": self["coefficients"], **figures}

    def __repr__(self) -> str:
        fields = self._model.fields()
        table = self["coefficients"].reindex(fields["coefficients"].index)
        aliased = len(table) - fields["rank"]
        remark = f" ({aliased} not defined because of singularities)" if aliased else ""
        null, residual = rformat.aligned_numbers(self["deviance"]["deviance"], _DIGITS + 1)
        df_null, df_residual = rformat.aligned_numbers(self["deviance"]["df"])
        return (
            f"Call:\n{wrapped(self._model.call)}\n\n"
            f"Coefficients:{remark}\n{coefficient_text(table)}\n\n"
            "(Dispersion parameter for binomial family taken to be 1)\n\n"
            f"    Null deviance: {null}  on {df_null}  degrees of freedom\n"
            f"Residual deviance: {residual}  on {df_residual}  degrees of freedom\n"
            f"{deletion_line(self._model.dropped)}"
            f"AIC: {rformat.number(fields['aic'], _DIGITS + 1)}\n\n"
            f"Number of Fisher Scoring iterations: {fields['iter']}"
        )
