"""Euclidean distances that round as R's do, so that its ties are ties here."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array


def summed_squares(a: Array, b: Array) -> Array:
    """The squared distances between rows, which broadcast. The columns are added in order."""
    return np.asarray(((a - b) ** 2).cumsum(axis=-1)[..., -1])
