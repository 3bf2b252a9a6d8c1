"""The affine map that preprocessing puts in front of a model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array, serial_blas


@dataclass(frozen=True, eq=False)
class Projection:
    """(row − centre) · matrix, whose columns have these `names`. A vector is a diagonal matrix."""

    centre: Array
    matrix: Array
    names: tuple[str, ...] | None

    @serial_blas
    def apply(self, rows: Array) -> Array:
        times = np.multiply if self.matrix.ndim == 1 else np.matmul
        with np.errstate(all="ignore"):
            return np.asarray(times(rows - self.centre, np.ascontiguousarray(self.matrix)))

    def keeping(self, columns: list[int], names: tuple[str, ...]) -> Projection:
        """The map to some of its columns, under the given names."""
        if self.matrix.ndim == 2:
            return Projection(self.centre, self.matrix[:, columns], names)
        matrix = np.zeros((len(self.centre), len(columns)))
        matrix[columns, range(len(columns))] = self.matrix[columns]
        return Projection(self.centre, matrix, names)
