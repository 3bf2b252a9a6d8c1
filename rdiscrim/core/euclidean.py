"""Euclidean distances that round as R's do, so that its ties are ties here."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array


def summed_squares(a: Array, b: Array) -> Array:
    """The squared distances between rows, which broadcast. The columns are added in order."""
    squares = np.subtract(a, b, order="F")
    squares *= squares
    if squares.size == squares.shape[-1]:  # along contiguous memory, NumPy would add in pairs
        return np.asarray(squares.cumsum(axis=-1)[..., -1])
    return np.asarray(np.add.reduce(squares, axis=-1))


def all_summed_squares(a: Array, b: Array) -> Array:
    """The same from each row of `a` (down) to each of `b` (across). SciPy adds in order too."""
    from scipy.spatial.distance import cdist

    return cdist(a, b, "sqeuclidean")
