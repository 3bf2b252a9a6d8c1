"""Which columns a regression keeps: as in R's QR, those that the ones before do not explain."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import column_norms, triangle
from rdiscrim.core.whitening import QR_TOLERANCE


def independent_columns(upper: Array, rounding: Array) -> tuple[Array, Array]:
    """Whether each column of a triangular root is kept, and the square root of those that are.

    One goes if what is left of it is under R's share of its length, or under its `rounding`.
    """
    floors = np.maximum(QR_TOLERANCE * column_norms(upper), rounding)
    kept = np.arange(upper.shape[1])
    while len(flat := np.flatnonzero(np.abs(upper.diagonal()) <= floors[kept[: len(upper)]])):
        j = int(flat[0])
        upper, kept = np.delete(upper, j, axis=1), np.delete(kept, j)
        rest = triangle(upper[j:, j:])
        upper = upper[: j + len(rest)]
        upper[j:, j:] = rest
    rank = len(upper)
    return np.isin(np.arange(len(floors)), kept[:rank]), upper[:, :rank]
