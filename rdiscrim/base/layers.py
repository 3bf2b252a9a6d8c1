"""Arrays of three axes, as scripts keep a covariance matrix for each group."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, as_floats, as_vector, several, single
from rdiscrim.errors import RDiscrimError


def layers(data: Values, *sizes: Values) -> np.ndarray:
    """R's `array` of numbers: the values, recycled, with the first axis running fastest."""
    shape = [int(single(size)) for size in sizes]
    return np.resize(as_floats(as_vector(data)), np.prod(shape)).reshape(shape, order="F")


def _place(x: np.ndarray, number: Values) -> int:
    if not 1 <= single(number) < x.shape[2] + 1:
        raise RDiscrimError(f"the array has {x.shape[2]} layers, and no layer {single(number)}.")
    return int(single(number)) - 1


def layer(x: np.ndarray, number: Values) -> pd.DataFrame:
    """R's `x[, , number]`."""
    return several(pd.DataFrame(x[:, :, _place(x, number)]))


def replace_layer(x: np.ndarray, number: Values, values: Values) -> np.ndarray:
    """A copy of an array after R's `x[, , number] <- values`."""
    cells, changed, size = as_floats(as_vector(values)), x.copy(), x.shape[0] * x.shape[1]
    if not len(cells) or size % len(cells):
        raise RDiscrimError(f"{len(cells)} values do not fill a layer of {size} cells.")
    changed[:, :, _place(x, number)] = np.resize(cells, size).reshape(x.shape[:2], order="F")
    return changed
