"""R's `varimax` and `promax`, which turn a matrix of loadings so that each has few large ones."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, as_floats, as_table
from rdiscrim.errors import RDiscrimError

_MOST_STEPS = 1000
_ROUNDING = 1e-10


def _varimax_turn(cells: np.ndarray, normalize: bool, eps: float) -> np.ndarray:
    """Horst's iteration: each turn is the nearest one to the gradient of Kaiser's criterion."""
    lengths = np.linalg.norm(cells, axis=1, keepdims=True) if normalize else np.ones(1)
    if cells.shape[1] < 2 or not (np.isfinite(cells).all() and lengths.all()):
        raise RDiscrimError("a rotation needs two columns or more, without NA or a row of zeros.")
    cells, turn, reached = cells / lengths, np.eye(cells.shape[1]), 0.0
    for _ in range(_MOST_STEPS):
        turned = cells @ turn
        gradient = cells.T @ (turned**3 - turned * (turned**2).mean(axis=0))
        left, sizes, right = np.linalg.svd(gradient)
        if sizes[-1] <= _ROUNDING * (turned**4).sum():
            raise RDiscrimError("only rounding would decide the rotation of these loadings.")
        turn, before, reached = left @ right, reached, sizes.sum()
        if reached < before * (1 + eps):
            break
    return turn


def varimax(x: Values, normalize: bool = True, eps: float = 1e-5) -> dict[str, pd.DataFrame]:
    """R's `varimax`: the `loadings` after an orthogonal rotation, and its matrix `rotmat`."""
    table = as_table(x)
    cells = as_floats(table)
    turn = _varimax_turn(cells, normalize, eps)
    return {"loadings": pd.DataFrame(cells @ turn, *table.axes), "rotmat": pd.DataFrame(turn)}


def promax(x: Values, m: float = 4) -> dict[str, pd.DataFrame]:
    """R's `promax`: `varimax`, and then the oblique turn towards those loadings' `m`th power."""
    first = varimax(x)
    cells = as_floats(first["loadings"])
    turn = np.linalg.lstsq(cells, cells * abs(cells) ** (m - 1), rcond=None)[0]
    turn *= np.linalg.norm(np.linalg.inv(turn), axis=1)  # the factors keep their variance of 1
    loadings = pd.DataFrame(cells @ turn, *first["loadings"].axes)
    return {"loadings": loadings, "rotmat": first["rotmat"] @ turn}
