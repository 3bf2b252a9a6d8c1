"""The evaluated arguments of one call in a formula."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.syntax import Node
from rdiscrim.formula.values import Value, numeric, vector

MOST_DEGREE = 25


@dataclass(frozen=True)
class Call:
    """One call's evaluated arguments, and what fitting learnt for it."""

    node: Node
    arguments: dict[str, Value]
    learnt: Any

    @property
    def where(self) -> str:
        return self.node.text[:120]

    def __getitem__(self, name: str) -> Value:
        if name not in self.arguments:
            raise RDiscrimError(f"argument '{name}' is missing in {self.where}.")
        return self.arguments[name]

    def option(self, name: str, default: float) -> float:
        if name not in self.arguments:
            return default
        given = vector(self[name], self.where)
        if len(given) != 1 or np.isnan(given[0]):
            raise RDiscrimError(f"'{name}' must be a single constant in {self.where}.")
        return float(given[0])

    def degree(self) -> int:
        degree = self.option("degree", 1)
        if not 1 <= degree <= MOST_DEGREE:
            raise RDiscrimError(f"'degree' must be between 1 and {MOST_DEGREE} in {self.where}.")
        return int(degree)

    def matrix(self) -> Array:
        data = numeric(self["x"], self.where)
        return data[:, None] if data.ndim == 1 else data
