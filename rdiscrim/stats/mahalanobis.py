"""Mahalanobis distances."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Rows, each_block, read, serial_blas
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import PandasFrame, TableLike, Unlabelled
from rdiscrim.inputs.frames import is_dask, native
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix, matched_columns
from rdiscrim.inputs.pairing import column_keys, column_order, is_numbering
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.signatures import checked_arguments

_PSEUDO_INVERSE_ROUNDING = 1e-6  # relative; it allows for a matrix printed to seven digits
_INVOLVED = 1e-5  # a column with less weight than this in a null vector is not named as a cause


def _reciprocal_condition(matrix: Array, inverse: Array) -> float:
    return float(1 / (np.abs(matrix).sum(axis=0).max() * np.abs(inverse).sum(axis=0).max()))


def invert(cov: Array, tol: float, names: Names) -> Array:
    """The inverse of `cov` if R's solve() would give it, or would but for the columns' units."""
    unit = np.exp2(np.round(np.log2(np.where(cov.diagonal() == 0, 1, abs(cov.diagonal()))) / 2))
    balanced = cov / unit / unit[:, None]
    kind = "exactly singular"
    with np.errstate(all="ignore"):
        try:
            solved = np.linalg.inv(balanced)
        except np.linalg.LinAlgError:
            pass
        else:
            inverse = solved / unit / unit[:, None]
            # The margin keeps a matrix that is singular up to rounding from passing by luck.
            if (
                _reciprocal_condition(cov, inverse) >= tol
                or _reciprocal_condition(balanced, solved) >= 1000 * tol
            ):
                return np.asarray(inverse)
            kind = "computationally singular"
    involved = np.flatnonzero(np.abs(np.linalg.svd(balanced)[2][-1]) > _INVOLVED)
    cause = "are collinear; leave one of them out" if len(involved) > 1 else "is constant; omit it"
    raise RDiscrimError(f"system is {kind}: in 'cov', {names.of_columns(involved)} {cause}.")


def refuse_indefinite(matrix: Array, inverted: bool, names: Names) -> None:
    """Refuse a covariance, or its inverse, that makes some squared distance clearly negative.

    A pseudo-inverse has eigenvalues of 0, which rounding leaves on either side.
    """
    sizes = np.abs(matrix.diagonal())
    if inverted:
        sizes = np.maximum(sizes, np.sqrt(EPS) * sizes.max())
    unit = np.sqrt(np.where(sizes == 0, 1, sizes))
    balanced = matrix / unit / unit[:, None]
    symmetric = (balanced + balanced.T) / 2
    values = np.linalg.eigvalsh(symmetric)
    rounding = _PSEUDO_INVERSE_ROUNDING if inverted else len(values) * EPS
    if values[0] < -rounding * np.abs(values).max():
        direction = np.abs(np.linalg.eigh(symmetric)[1][:, 0])
        raise RDiscrimError(
            "'cov' is not positive definite: it has a negative eigenvalue, in "
            f"{names.of_columns(np.flatnonzero(direction > 0.1 * direction.max()))}, and would "
            "give negative squared distances. Check its entries, or compute it from complete rows."
        )


def quadratic_form(x: Rows, center: Array, inverse: Array) -> Array:
    """(x − center)ᵀ · inverse · (x − center) for every row."""
    result = np.empty(x.shape[0])

    def work(span: slice) -> None:
        centred = read(x, span) - center
        if centred.flags.c_contiguous:
            np.einsum("ij,ij->i", centred @ inverse, centred, out=result[span])
        else:
            np.einsum("ij,ij->j", inverse @ centred.T, centred.T, out=result[span])

    each_block(work, x)
    return result


@dataclass(frozen=True, eq=False)
class Metric:
    """A centre and an inverse covariance, with their columns in the data's order."""

    center: Array
    inverse: Array

    def __call__(self, data: Any) -> Any:
        x = data if isinstance(data, Matrix) else as_matrix(data, "x", "row")
        distances = quadratic_form(x.rows, self.center, self.inverse)
        return distances if x.index is None else pd.Series(distances, index=x.index, copy=False)


def metric_of(x: Matrix, center: Any, cov: Any, inverted: bool, tol: float) -> Metric:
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
    if x.keys is None and centre.names and spread.names and column_order(spread.keys, keys, "cov"):
        raise RDiscrimError(
            "'center' and 'cov' have their columns in different orders, and 'x' has no names to "
            "say which is its own. Name its columns, or put the other two in its order."
        )
    centre = aligned(centre, keys, x.p, "center")
    for part, what in ((centre, "center"), (spread, "cov")):
        if not np.isfinite(read(part.rows)).all():
            part.refuse_non_finite(what, "Compute it from complete rows.")
    values = _square(spread, keys, x.p)
    names = Names(x.names or centre.names or spread.names)
    with serial_blas:
        inverse = values if inverted else invert(values, tol, names)
        refuse_indefinite(values, inverted, names)
    return Metric(read(centre.rows)[0], inverse)


def _square(spread: Matrix, keys: tuple[str, ...] | None, p: int) -> Array:
    """A covariance with its rows and its columns both in the data's order."""
    values, own = read(spread.rows), spread.keys
    if own and spread.index is not None:
        rows = column_keys(spread.index)
        if rows != own and sorted(rows) == sorted(own) and not is_numbering(rows):
            values = values[[rows.index(key) for key in own]]
    order = matched_columns(spread, keys, p, "cov")
    return values if order is None else values[np.ix_(order, order)]


@overload
def mahalanobis(
    data: Unlabelled, center: TableLike, cov: TableLike, inverted: bool = ..., *, tol: float = ...
) -> Array: ...
@overload
def mahalanobis(
    data: PandasFrame, center: TableLike, cov: TableLike, inverted: bool = ..., *, tol: float = ...
) -> pd.Series[float]: ...
@overload
def mahalanobis(
    data: TableLike, center: TableLike, cov: TableLike, inverted: bool = ..., *, tol: float = ...
) -> Array | pd.Series[float]: ...
@checked_arguments("mahalanobis")
def mahalanobis(
    data: TableLike, center: TableLike, cov: TableLike, inverted: bool = False, *, tol: float = EPS
) -> Array | pd.Series[float]:
    """R's `mahalanobis`: each row's **squared** distance from `center`.

    Parameters
    ----------
    data : rows of numbers (R's name `x` works too). A vector is one row.
    center : one value per column, or False for the origin.
    cov : the covariance matrix, which must have no negative eigenvalue.
    inverted : whether `cov` is already the inverse, or a pseudo-inverse.
    tol : the least reciprocal condition number of `cov` that is accepted.

    Returns
    -------
    (x − center)ᵀ cov⁻¹ (x − center), as an array or, for a frame, a Series with its index. A row
    with NA gets NaN.

    >>> sample = [[0, 2], [0, -2], [-4, 0], [4, 0]]
    >>> rd.mahalanobis([4, 0], center=[0, 0], cov=rd.cov(sample))
    array([1.5])
    """
    options = as_flag(inverted, "inverted"), as_number(tol, "tol", "0 or more", lambda v: v >= 0)
    if is_dask(data):
        from rdiscrim.distributed import mapping

        metric = metric_of(as_matrix(mapping.empty_like(data), "x"), center, cov, *options)
        return mapping.map_rows(metric, data)
    x = as_matrix(data, "x", "row")
    return metric_of(x, center, cov, *options)(x)


@overload
def mahalanobis_distance(x: Sequence[float], y: Sequence[float], cov: TableLike) -> float: ...
@overload
def mahalanobis_distance(x: Sequence[Sequence[float]], y: Unlabelled, cov: TableLike) -> Array: ...
@overload
def mahalanobis_distance(x: PandasFrame, y: TableLike, cov: TableLike) -> pd.Series[float]: ...
@overload
def mahalanobis_distance(
    x: TableLike, y: TableLike, cov: TableLike
) -> float | Array | pd.Series[float]: ...
@checked_arguments()
def mahalanobis_distance(
    x: TableLike, y: TableLike, cov: TableLike
) -> float | Array | pd.Series[float]:
    """R's `sqrt(mahalanobis(x, y, cov))`: the distance between two points, or rows and a point.

    Parameters
    ----------
    x, y : two points, or rows and one point.
    cov : the covariance matrix.

    Returns
    -------
    A number for two points, and otherwise one distance per row.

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
