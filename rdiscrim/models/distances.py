"""Mahalanobis distances."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.core.distance import invert, quadratic_form, refuse_indefinite
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.frames import is_dask, native
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix, matched_columns
from rdiscrim.inputs.pairing import column_keys, is_numbering
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.signatures import checked_arguments


@dataclass(frozen=True, eq=False)
class _Metric:
    """A centre and an inverse covariance, with their columns in the data's order."""

    center: Array
    inverse: Array

    def __call__(self, data: Any) -> Any:
        x = data if isinstance(data, Matrix) else as_matrix(data, "x", "row")
        distances = quadratic_form(x.rows, self.center, self.inverse)
        return distances if x.index is None else pd.Series(distances, index=x.index, copy=False)


def _metric(x: Matrix, center: Any, cov: Any, inverted: bool, tol: float) -> _Metric:
    centre = as_matrix(np.zeros(x.p) if center is False else center, "center", "row")
    if centre.n != 1 or (centre.p != x.p and not (x.names and centre.names)):
        raise RDiscrimError(
            f"non-conformable arguments: 'center' has {centre.n * centre.p} values for {x.p} "
            "columns. Give one per column, or False for the origin. A vector x is one row."
        )
    spread = as_matrix(cov, "cov")
    if spread.n != spread.p:
        raise RDiscrimError(f"'cov' ({spread.n} x {spread.p}) must be square.")
    keys = x.keys or centre.keys
    centre = aligned(centre, keys, x.p, "center")
    for part, what in ((centre, "center"), (spread, "cov")):
        if not np.isfinite(read(part.rows)).all():
            part.refuse_non_finite(what, "Compute it from complete rows.")
    values = _square(spread, keys, x.p)
    names = Names(x.names or centre.names or spread.names)
    with serial_blas:
        inverse = values if inverted else invert(values, tol, names)
        refuse_indefinite(values, inverted, names)
    return _Metric(read(centre.rows)[0], inverse)


def _square(spread: Matrix, keys: tuple[str, ...] | None, p: int) -> Array:
    """A covariance with its rows and its columns both in the data's order."""
    values, own = read(spread.rows), spread.keys
    if own and spread.index is not None:
        rows = column_keys(spread.index)
        if rows != own and sorted(rows) == sorted(own) and not is_numbering(rows):
            values = values[[rows.index(key) for key in own]]
    order = matched_columns(spread, keys, p, "cov")
    return values if order is None else values[np.ix_(order, order)]


@checked_arguments("mahalanobis")
def mahalanobis(
    data: Any, center: Any, cov: Any, inverted: bool = False, *, tol: float = EPS
) -> Any:
    """R's `mahalanobis`: each row's **squared** distance from `center`.

    Parameters
    ----------
    data : rows of numbers (R's name `x` works too). A vector is one row.
    center : one value per column, or False for the origin.
    cov : the covariance matrix, or its inverse when `inverted`.
    tol : the least reciprocal condition number of `cov` that is accepted.

    Returns an array, or for a frame a Series with its index. A row with NA gets NaN.

    >>> sample = [[0, 2], [0, -2], [-4, 0], [4, 0]]
    >>> rd.mahalanobis([4, 0], center=[0, 0], cov=rd.cov(sample))
    array([1.5])
    """
    options = as_flag(inverted, "inverted"), as_number(tol, "tol", "0 or more", lambda v: v >= 0)
    if is_dask(data):
        from rdiscrim.distributed import mapping

        metric = _metric(as_matrix(mapping.empty_like(data), "x"), center, cov, *options)
        return mapping.map_rows(metric, data)
    x = as_matrix(data, "x", "row")
    return _metric(x, center, cov, *options)(x)


@checked_arguments()
def mahalanobis_distance(x: Any, y: Any, cov: Any) -> Any:
    """R's `sqrt(mahalanobis(x, y, cov))`: the distance between two points, or rows and a point.

    >>> sample = [[0, 2], [0, -2], [-4, 0], [4, 0]]
    >>> rd.mahalanobis_distance([4, 0], [0, 0], rd.cov(sample))
    1.224744871391589
    """
    if as_matrix(x, "x", "row").n == 1 and as_matrix(y, "y", "row").n != 1:
        x, y = y, x
    if as_matrix(y, "y", "row").n != 1:
        raise RDiscrimError("x and y both have several rows. One of them must be a single point.")
    squares = np.maximum(mahalanobis(x, y, cov), 0)  # 0 can round to just below it
    return (
        float(np.sqrt(squares[0]))
        if np.ndim(native(x)) < 2 and not isinstance(x, dict)
        else np.sqrt(squares)
    )
