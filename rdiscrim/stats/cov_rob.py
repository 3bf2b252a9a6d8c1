"""MASS's `cov.rob`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.scalars import as_count, as_flag
from rdiscrim.results import Result
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.covariance import cov
from rdiscrim.stats.means import by_column, column_labels, refined_means
from rdiscrim.stats.minimum_determinant import minimum_determinant
from rdiscrim.stats.minimum_volume import minimum_volume

_SEARCHES = {"mve": minimum_volume, "mcd": minimum_determinant}


@dataclass(frozen=True, eq=False, repr=False)
class RobustCovariance(Result):
    """`best` holds the positions, from 0, of the rows in the smallest ellipsoid."""

    center: Any
    cov: Any
    n_obs: int
    best: Array | None = None
    crit: float | None = None
    cor: Any = None
    _tied: bool = False

    def _blocks(self) -> dict[str, Any]:
        names = getattr(self.center, "index", pd.RangeIndex(1, len(self.center) + 1)).map(label)
        blocks = {
            f"Center of {self.n_obs} rows": pd.Series(np.asarray(self.center), names),
            "Covariance": pd.DataFrame(np.asarray(self.cov), names, names),
        }
        if self.cor is not None:
            blocks["Correlation"] = pd.DataFrame(np.asarray(self.cor), names, names)
        if self.best is not None:
            blocks[""] = f"The smallest ellipsoid holds {len(self.best)} rows; see .best."
        return blocks


@checked_arguments("cov.rob")
def cov_rob(
    x: TableLike,
    cor: bool = False,
    quantile_used: int | None = None,
    method: str = "mve",
    nsamp: int | str = "best",
) -> RobustCovariance:
    """MASS's `cov.rob`: the mean and covariance of the rows that are not outlying.

    After `set_seed` it draws the same subsets as R.

    Parameters
    ----------
    x : rows of numbers, without NA.
    cor : also give the correlations.
    quantile_used : the number of rows that the ellipsoid covers; by default ⌊(n + p + 1)/2⌋.
    method : "mve" for the minimum volume ellipsoid, "mcd" for the minimum covariance determinant,
        or "classical" for the ordinary estimates.
    nsamp : how many subsets of p + 1 rows to start from: a number; "exact" for all; "sample" for
        500(p + 1), up to 3000; or "best", which is "exact" below 5000 subsets and else "sample".
        Beyond 5000 subsets, subsets × rows may be at most 200 million.

    Returns
    -------
    A result with `center`, `cov`, `cor`, `n_obs`, `best` (positions from 0) and `crit`.

    >>> rd.cov_rob([1, 2, 4, 5, 7, 9, 100]).center.round(3)
    array([4.667])
    >>> rd.cov_rob([1, 2, 4, 5, 7, 9, 100], method="mcd").best
    array([0, 1, 2, 3])
    """
    matrix = as_matrix(x, "x")
    values = read(matrix.rows)
    if not np.isfinite(values).all():
        matrix.refuse_non_finite("x", "Drop or fill that row.")
    if matrix.n <= matrix.p:
        raise RDiscrimError(
            f"at least {matrix.p + 1} cases are needed, and 'x' has {matrix.n} rows."
        )
    best, crit, tied = None, None, False
    method = choose("method", method, (*_SEARCHES, "classical"))
    if method in _SEARCHES:
        h = (
            None
            if quantile_used is None
            else as_count(quantile_used, "quantile_used", matrix.p + 1)
        )
        with serial_blas:
            found = _SEARCHES[method](values, Names(matrix.names), h=h, nsamp=nsamp)
        values, best, crit, tied = values[found.kept], found.core, found.criterion, found.tied
    spread = cov(pd.DataFrame(values, columns=column_labels(matrix)))
    deviations = np.sqrt(np.diag(spread))
    correlation = spread / np.outer(deviations, deviations) if as_flag(cor, "cor") else None
    return RobustCovariance(
        by_column(refined_means(values), matrix), spread, matrix.n, best, crit, correlation, tied
    )
