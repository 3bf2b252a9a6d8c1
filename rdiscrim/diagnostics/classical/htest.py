"""R's class "htest"."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array
from rdiscrim.diagnostics.significance import TestResult, p_text
from rdiscrim.models.calls import as_r_code

ALTERNATIVES = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}
_WIDTH = 71


def data_name(value: Any, otherwise: str) -> str:
    """A column's own name, or else what the caller calls it."""
    name = getattr(value, "name", None)
    if isinstance(name, str) and name:
        return name
    found = as_r_code("data", value)
    return otherwise if found == "data" else found


def one_tail(level: float, alternative: str) -> float:
    """The chance that an interval of this level leaves beyond each of its ends."""
    return (1 - level) / 2 if alternative == "two.sided" else 1 - level


def sided(below: float, above: float, alternative: str) -> float:
    """The p-value, from the chances of a statistic at most and at least as large as this one."""
    both = min(2 * below, 2 * above, 1)
    return float({"two.sided": both, "less": below, "greater": above}[alternative])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class HTest(TestResult):
    """`parameter` is R's name for `df`. What a test does not have is None."""

    data_name: str
    conf_int: Array | None = None
    conf_level: float | None = None
    estimate: pd.Series[float] | None = None
    null_value: pd.Series[float] | None = None
    alternative: str | None = None
    stderr: float | None = None
    _by_subtraction: bool = False
    _df_name: str = "df"

    @property
    def parameter(self) -> Any:
        if isinstance(self.df, tuple):
            return pd.Series(self.df, ["num df", "denom df"])
        return self.df

    def _in_r(self) -> dict[str, Any]:
        names = "statistic", "parameter", "p_value", "conf_int", "estimate", "null_value", "stderr"
        return {name: self[name] for name in names if self[name] is not None}

    def _taken_from_one(self) -> tuple[str, ...]:
        return ("p_value",) if self._by_subtraction else ()

    def _blocks(self) -> dict[str, Any]:
        return {**super()._blocks(), "": "\n".join([f"data:  {self.data_name}", *self._details()])}

    def _details(self) -> list[str]:
        lines = []
        if self.null_value is not None:
            ((name, value),) = self.null_value.items()
            claim = f"{ALTERNATIVES[str(self.alternative)]} {rformat.number(value)}"
            lines.append(f"alternative hypothesis: true {name} is {claim}")
        if self.conf_int is not None and self.conf_level:
            lines.append(f"{rformat.number(100 * self.conf_level)} percent confidence interval:")
            lines.append(f" {' '.join(rformat.aligned_numbers(self.conf_int))}")
        if self.estimate is not None:
            lines.append("sample estimates:")
            lines.append(rformat.named_vector(list(self.estimate.index), self.estimate))
        return lines

    def __repr__(self) -> str:
        figures = [f"{self.name} = {rformat.number(self.statistic, 5)}"]
        if isinstance(self.df, tuple):
            figures += [f"num df = {self.df[0]}", f"denom df = {self.df[1]}"]
        elif self.df is not None:
            figures.append(f"{self._df_name} = {rformat.number(self.parameter, 5)}")
        line = textwrap.fill(", ".join([*figures, f"p-value {p_text(self.p_value)}"]), _WIDTH)
        return "\n".join([f"\t{self.method}\n", f"data:  {self.data_name}", line, *self._details()])
