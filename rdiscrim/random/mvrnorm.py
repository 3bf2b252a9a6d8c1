"""MASS's `mvrnorm`: multivariate normal rows from R's stream."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import Matrix, as_matrix, matched_columns
from rdiscrim.inputs.pairing import column_keys, position_index
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.random.draws import current_stream
from rdiscrim.signatures import checked_arguments

_ASYMMETRY = 1e-6  # relative; it allows for a matrix printed to seven digits


def _means(mu: Any) -> Matrix:
    """The means as one row. R takes a one-column matrix too."""
    means = as_matrix(mu, "mu", "row")
    if means.p == 1 and means.n > 1:
        keys = None if means.index is None else column_keys(means.index)
        return Matrix(read(means.rows).T, keys)
    return means


def _covariance(spread: Matrix, means: Matrix) -> Array:
    """Sigma with its rows and columns in the order of the means."""
    if means.n != 1 or (spread.n, spread.p) != (means.p, means.p):
        raise RDiscrimError(
            f"incompatible arguments: 'mu' has {means.n * means.p} values and 'Sigma' is "
            f"{spread.n} x {spread.p}. Give p means as a vector, and a p x p covariance matrix."
        )
    for part, what in ((means, "mu"), (spread, "Sigma")):
        if not np.isfinite(read(part.rows)).all():
            part.refuse_non_finite(what, "Compute it from complete rows.")
    values = read(spread.rows)
    if np.abs(values - values.T).max() > _ASYMMETRY * np.abs(values).max():
        warn("'Sigma' is not symmetric. As in R, only its lower triangle is used.")
    values = np.tril(values) + np.tril(values, -1).T
    order = matched_columns(spread, means.names, means.p, "Sigma")
    return values if order is None else values[np.ix_(order, order)]


def _scaled_axes(covariance: Array, tol: float) -> Array:
    """V·√Λ, longest axis first. The LAPACK routine is that of R's `eigen`, for the same signs."""
    from scipy.linalg import eigh

    values, vectors = eigh(covariance, lower=True, driver="evr")
    if values[0] < -tol * abs(values[-1]):
        raise RDiscrimError(
            f"'Sigma' is not positive definite: it has the eigenvalue {values[0]:.3g}. Check its "
            "entries, or raise 'tol' if that is rounding."
        )
    return (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]


def _standardized(draws: Array) -> Array:
    """The draws' principal components, with means of exactly 0 and a covariance of exactly I."""
    centred = draws - draws.mean(axis=0)
    components = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    return components / components.std(axis=0, ddof=1)


@checked_arguments("mvrnorm")
@serial_blas
def mvrnorm(
    n: int = 1,
    mu: TableLike | None = None,
    Sigma: TableLike | None = None,
    tol: float = 1e-6,
    empirical: bool = False,
) -> Array | pd.Series[float] | pd.DataFrame:
    """MASS's `mvrnorm`: rows μ + V·√Λ·z, for Sigma = VΛVᵀ and standard normal draws z.

    After `set_seed` they are R's rows. With three or more correlated columns, rounding decides the
    signs in V, so an R on another BLAS may mirror the rows along an axis, as two Rs do.

    Parameters
    ----------
    n : how many rows.
    mu : the p means.
    Sigma : the p × p covariance matrix, which may be singular.
    tol : the most negative eigenvalue that is accepted, as a share of the largest.
    empirical : make the rows' own mean and covariance exactly `mu` and `Sigma`. It needs n > p.

    Returns
    -------
    An n × p array, or a vector if n is 1. If `mu` or `Sigma` has names, a frame or a Series.

    >>> rd.set_seed(1)
    >>> rd.mvrnorm(2, [0, 10], [[10, 3], [3, 2]]).round(4).tolist()
    [[1.7068, 11.4498], [-0.0733, 8.294]]
    """
    n, empirical = as_count(n, "n"), as_flag(empirical, "empirical")
    tol = as_number(tol, "tol", "0 or more", lambda v: v >= 0)
    means, spread = _means(mu), as_matrix(Sigma, "Sigma")
    axes, p = _scaled_axes(_covariance(spread, means), tol), means.p
    if empirical and n <= p:
        raise RDiscrimError(f"empirical=True needs more rows than the {p} columns, and n is {n}.")
    draws = current_stream().normal(n * p).reshape(p, n).T
    rows = read(means.rows) + (_standardized(draws) if empirical else draws) @ axes.T
    names = means.names or spread.names
    if names is None:
        return rows[0] if n == 1 else rows
    if n == 1:
        return pd.Series(rows[0], list(names))
    return pd.DataFrame(rows, position_index(n), list(names))
