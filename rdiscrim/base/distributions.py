"""mvtnorm's normal distribution, and the probabilities of a quantile plot."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, Vector, as_floats, as_table, as_vector, has_names, is_table
from rdiscrim.errors import RDiscrimError
from rdiscrim.random.draws import rnorm

_ASYMMETRY = np.finfo(float).eps ** 0.5


def _moments(mean: Values, sigma: Values) -> tuple[np.ndarray, np.ndarray]:
    centre, spread = as_floats(as_vector(mean)), as_floats(as_table(sigma))
    if spread.shape != (len(centre),) * 2:
        raise RDiscrimError(f"mean has {len(centre)} values, and sigma the shape {spread.shape}.")
    if not np.abs(spread - spread.T).sum() <= _ASYMMETRY * np.abs(spread).sum():
        raise RDiscrimError("sigma must be a symmetric matrix, without missing values.")
    return centre, spread


def dmvnorm(x: Values, mean: Values, sigma: Values, log: bool = False) -> Vector:
    """The normal density at each row of `x`, or at the one point that a vector is."""
    centre, spread = _moments(mean, sigma)
    rows = as_table(x) if is_table(x) else as_table(x).T
    if rows.shape[1] != len(centre):
        raise RDiscrimError(f"x has {rows.shape[1]} columns, and mean {len(centre)} values.")
    try:
        root = np.linalg.cholesky(spread)
    except np.linalg.LinAlgError:
        raise RDiscrimError("sigma is not positive definite, so there is no density.") from None
    squares = (np.linalg.solve(root, (as_floats(rows) - centre).T) ** 2).sum(axis=0)
    found = -(squares + len(centre) * np.log(2 * np.pi)) / 2 - np.log(np.diag(root)).sum()
    return pd.Series(found if log else np.exp(found), rows.index)


def rmvnorm(n: int, mean: Values, sigma: Values) -> pd.DataFrame:
    """`n` normal rows from R's stream: standard ones times the symmetric root of `sigma`."""
    centre, spread = _moments(mean, sigma)
    values, vectors = np.linalg.eigh(spread)
    root = vectors * np.sqrt(values.clip(0)) @ vectors.T
    names = as_vector(mean).index
    rows = rnorm(n * len(centre)).reshape(n, -1) @ root + centre
    return pd.DataFrame(rows, columns=names if has_names(names) else None)


def ppoints(n: Values) -> np.ndarray:
    """R's `ppoints`: `n` evenly spread probabilities, or one for each of several values."""
    given = as_vector(n)
    count = len(given) if len(given) != 1 else int(given.iloc[0])
    offset = 3 / 8 if count <= 10 else 1 / 2
    return (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)
