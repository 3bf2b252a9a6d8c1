"""The result of a significance test."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.results import Result
from rdiscrim.rformat import number


def p_text(p: float) -> str:
    text = rformat.p_value(p)
    return text if text.startswith("<") else f"= {text}"


@dataclass(frozen=True, eq=False, repr=False)
class TestResult(Result):
    """`df` is a number, a pair for an F test, or None. `approx_f` is the statistic as an F."""

    __test__ = False

    method: str
    name: str
    statistic: float
    df: float | tuple[float, float] | None
    p_value: float
    approx_f: float | None = None

    def _blocks(self) -> dict[str, Any]:
        figures: dict[str, Any] = {self.name: self.statistic, "F": self.approx_f}
        if isinstance(self.df, tuple):
            figures["num df"], figures["den df"] = self.df
        else:
            figures["df"] = self.df
        return {self.method: pd.Series({**figures, "p-value": self.p_value}, dtype=float).dropna()}

    def __repr__(self) -> str:
        figures = [f"{self.name} = {number(self.statistic, 5)}"]
        if self.approx_f is not None:
            figures.append(f"F = {number(self.approx_f, 5)}")
        if self.df is not None:
            figures.append(f"df = {' and '.join(number(df) for df in np.atleast_1d(self.df))}")
        return f"{self.method}\n\n{', '.join(figures)}, p-value {p_text(self.p_value)}"
