"""Where the greatest or least value stands. The first one counts, and NA is passed over."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number, labels_of
from rdiscrim.base.values import Values, Vector, as_floats, as_vector, is_table
from rdiscrim.errors import RDiscrimError


def greatest_at(cells: np.ndarray) -> np.ndarray:
    """The position from 0 along the last axis."""
    if cells.ndim == 2 and not len(cells):
        return np.empty(0, dtype=int)
    if np.isnan(cells).all(axis=-1).any():
        raise RDiscrimError(
            "there is no greatest or least value, since all are NA or there are none. "
            "R's which.max and which.min give an empty vector then."
        )
    return (cells == np.nanmax(cells, axis=-1, keepdims=True)).argmax(axis=-1)


def which_max(x: Values) -> int:
    """The number from 1 of the greatest value."""
    return int(greatest_at(as_floats(as_number(as_vector(x))))) + 1


def which_min(x: Values) -> int:
    """The number from 1 of the least value."""
    return int(greatest_at(-as_floats(as_number(as_vector(x))))) + 1


def named_position(x: Values, which: Callable[[Values], int]) -> Vector:
    """The result of `which_max` or `which_min`, under the name of that element."""
    vector = as_vector(x)
    number = which(vector)
    return pd.Series([number], vector.index[[number - 1]])


def _name_at_extreme(x: Values, sign: int) -> Values:
    cells = as_floats(x if is_table(x) else as_number(x))
    found = labels_of(x.axes[-1]).to_numpy()[greatest_at(sign * cells)]
    return pd.Series(found, dtype=object) if is_table(x) else found


def name_of_max(x: Values) -> Values:
    """The name of a vector's greatest value, or for each row of a matrix that column's name."""
    return _name_at_extreme(x, 1)


def name_of_min(x: Values) -> Values:
    """`name_of_max` for the least value."""
    return _name_at_extreme(x, -1)
