"""The map that preprocessing puts in front of a model."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.core.shaping import Shaping


@dataclass(frozen=True, eq=False)
class Projection:
    """(row − centre) · matrix, whose columns have these `names`. A vector is a diagonal matrix.

    If there is a `shaping`, the row goes through that first. A vector that `divides` has the
    diagonal's reciprocals, so that the results round as R's do.
    """

    centre: Array
    matrix: Array
    names: tuple[str, ...] | None
    shaping: Shaping | None = None
    divides: bool = False

    @property
    def factors(self) -> Array:
        """What the centred row is multiplied by."""
        return 1 / self.matrix if self.divides else self.matrix

    @property
    def inputs(self) -> int:
        """How many columns it takes."""
        return len(self.shaping.kept if self.shaping else self.centre)

    @serial_blas
    def apply(self, rows: Array) -> Array:
        rows = self.shaping.apply(rows) if self.shaping else rows
        times = np.divide if self.divides else np.multiply if self.matrix.ndim == 1 else np.matmul
        with np.errstate(all="ignore"):
            return np.asarray(times(rows - self.centre, np.ascontiguousarray(self.matrix)))

    def keeping(self, columns: list[int], names: tuple[str, ...]) -> Projection:
        """The map to some of its columns, under the given names."""
        if self.matrix.ndim == 2:
            return replace(self, matrix=self.matrix[:, columns], names=names)
        matrix = np.zeros((len(self.centre), len(columns)))
        matrix[columns, range(len(columns))] = self.factors[columns]
        return replace(self, matrix=matrix, names=names, divides=False)
