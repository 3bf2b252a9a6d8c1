"""Means, covariances and scaling, with rows as observations."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, block_rows, read, reduce_blocks, serial_blas
from rdiscrim.core.moments import column_norms
from rdiscrim.core.names import Names
from rdiscrim.core.robust import minimum_volume
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.frames import NamedValues, native
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.inputs.pairing import refuse_reordered_rows
from rdiscrim.inputs.scalars import as_count, as_flag
from rdiscrim.models.fields import Fields
from rdiscrim.signatures import checked_arguments

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")


def _means(values: Array, skip_missing: bool = False) -> Array:
    """Column means, refined by the mean of the residuals as R's are by long doubles."""
    counted = ~np.isnan(values) if skip_missing else np.ones(values.shape, dtype=bool)
    with np.errstate(all="ignore"):
        rough = values.sum(axis=0, where=counted) / counted.sum(axis=0)
        drift = (values - rough).sum(axis=0, where=counted) / counted.sum(axis=0)
        return np.where(np.isfinite(rough), rough + drift, rough)


def _is_vector(x: Any) -> bool:
    return not isinstance(x, dict) and np.ndim(native(x)) < 2


def _cross_product(a: Array, b: Array) -> Array:
    """aᵀb, summed block by block, so that the number of threads cannot change it."""
    total = np.zeros((a.shape[1], b.shape[1]))
    reduce_blocks(
        lambda span: np.dot(a[span].T, b[span]),
        lambda product: np.add(total, product, out=total),
        len(a),
        4 * block_rows(a.shape[1]),
    )
    return total


def _complete_covariance(a: Array, b: Array) -> Array:
    if len(a) < 2:
        raise RDiscrimError(f"a covariance needs at least 2 rows, and 'x' has {len(a)}.")
    centred = a - _means(a)
    return _cross_product(centred, centred if b is a else b - _means(b)) / (len(a) - 1)


def _pairwise_covariance(a: Array, b: Array) -> Array:
    """Each entry from the rows in which both of its columns are known."""
    result = np.empty((a.shape[1], b.shape[1]))
    for j, column in enumerate(a.T):
        gaps = np.isnan(column)[:, None] | np.isnan(b)
        left, right = (np.where(gaps, np.nan, side) for side in (column[:, None], b))
        products = (left - _means(left, True)) * (right - _means(right, True))
        pairs = (~gaps).sum(axis=0)
        result[j] = products.sum(axis=0, where=~gaps) / np.where(pairs > 1, pairs - 1, np.nan)
    return result


def _covariance(x: Any, y: Any, use: str) -> Any:
    use = choose("use", use, _USES)
    left = as_matrix(x, "x")
    right = left if y is None else as_matrix(y, "y")
    if left.n != right.n:
        raise RDiscrimError(f"incompatible dimensions: x has {left.n} rows and y has {right.n}.")
    refuse_reordered_rows({"x": left.index, "y": right.index})
    rows: slice | Array = slice(None)
    if use in ("all.obs", "complete.obs", "na.or.complete"):
        rows = np.flatnonzero(left.complete() & right.complete())
        if use == "all.obs" and len(rows) < left.n:
            raise RDiscrimError("missing observations in cov/cor. Pass use='complete.obs'.")
    a = read(left.rows, rows)
    b = a if y is None else read(right.rows, rows)
    with np.errstate(all="ignore"):
        pairwise = use == "pairwise.complete.obs"
        result = _pairwise_covariance(a, b) if pairwise else _complete_covariance(a, b)
    if _is_vector(x) and (y is None or _is_vector(y)):
        return float(result[0, 0])
    if left.names or right.names:
        return pd.DataFrame(result, _labels(left), _labels(right))
    return result


@checked_arguments("cov")
def cov(x: Any, y: Any = None, use: str = "everything", method: str = "pearson") -> Any:
    """R's `cov`: the covariance of the columns, with divisor n − 1.

    A frame gives a frame, and vectors give a number. NA spreads to its column's entries unless
    `use` is "complete.obs" or "pairwise.complete.obs". `method` is "pearson".

    >>> rd.cov([[0, 2], [0, -2], [-4, 0], [4, 0]]).round(3).tolist()
    [[10.667, 0.0], [0.0, 2.667]]
    """
    choose("method", method, ("pearson",))
    return _covariance(x, y, use)


@checked_arguments("var")
def var(x: Any, y: Any = None, na_rm: bool = False, use: str | None = None) -> Any:
    """R's `var`: a vector's variance or, as in R, a matrix's whole covariance matrix.

    >>> rd.var([1, 2, 3, 6])
    4.666666666666667
    """
    return _covariance(x, y, use or ("complete.obs" if as_flag(na_rm, "na_rm") else "everything"))


def _labels(x: Matrix) -> Any:
    """The columns' labels for a result, in their own type, so that pandas aligns it with `x`."""
    return x.keys if x.labels is None else x.labels


def _named(values: Array, x: Matrix) -> Any:
    return pd.Series(values, index=_labels(x)) if x.names else values


@checked_arguments("colMeans")
def col_means(x: Any, na_rm: bool = False) -> Any:
    """R's `colMeans`. A frame gives a Series by column name.

    >>> rd.col_means([[1, 10], [3, None]], na_rm=True)
    array([ 2., 10.])
    """
    matrix = as_matrix(x, "x")
    if matrix.n == 0:
        raise RDiscrimError("'x' has no rows, so it has no means.")
    return _named(_means(read(matrix.rows), as_flag(na_rm, "na_rm")), matrix)


@checked_arguments("scale")
def scale(x: Any, center: Any = True, scale: Any = True) -> Any:
    """R's `scale`: subtract `center` from each column, then divide by `scale`.

    Each is True (the mean; the root mean square with divisor n − 1), False, or one number per
    column. NA is skipped. A frame's result holds the values used in `.attrs`, under R's names
    "scaled:center" and "scaled:scale". Passed back in, they pair with columns by name.

    >>> rd.scale([[1, 10], [2, 20], [3, 30]]).tolist()
    [[-1.0, -1.0], [0.0, 0.0], [1.0, 1.0]]
    """
    matrix = as_matrix(x, "x")
    values = read(matrix.rows)

    def setting(given: Any, what: str, estimate: Array, neutral: float) -> Array:
        if isinstance(given, bool | np.bool_):
            return estimate if given else np.full(matrix.p, neutral)
        return read(aligned(as_matrix(given, what, "row"), matrix.keys, matrix.p, what).rows)[0]

    with np.errstate(all="ignore"):
        centre = setting(center, "center", _means(values, skip_missing=True), 0.0)
        values = values - centre
        known = ~np.isnan(values)
        estimate = column_norms(np.where(known, values, 0)) / np.sqrt(
            np.maximum(known.sum(axis=0) - 1, 1)
        )
        spread = setting(scale, "scale", estimate, 1.0)
        values /= spread
    if matrix.index is None:
        return values
    frame = pd.DataFrame(values, matrix.index, _labels(matrix))
    for name, used in (("scaled:center", centre), ("scaled:scale", spread)):
        frame.attrs[name] = NamedValues(used.tolist())
        frame.attrs[name].names = frame.columns.tolist()
    return frame


@dataclass(frozen=True, eq=False)
class RobustCovariance(Fields):
    """`best` holds the positions, from 0, of the rows in the smallest ellipsoid."""

    center: Any
    cov: Any
    n_obs: int
    best: Array | None = None
    crit: float | None = None
    cor: Any = None


@checked_arguments("cov.rob")
def cov_rob(
    x: Any, cor: bool = False, quantile_used: int | None = None, method: str = "mve"
) -> RobustCovariance:
    """MASS's `cov.rob`: the mean and covariance of the rows near the minimum volume ellipsoid.

    After `set_seed` it draws the same subsets as R. `method` is "mve" or "classical";
    `quantile_used` is the number of rows that the ellipsoid covers, by default ⌊(n + p + 1)/2⌋.

    >>> rd.cov_rob([1, 2, 4, 5, 7, 9, 100]).center.round(3)
    array([4.667])
    """
    matrix = as_matrix(x, "x")
    values = read(matrix.rows)
    if not np.isfinite(values).all():
        matrix.refuse_non_finite("x", "Drop or fill that row.")
    if matrix.n <= matrix.p:
        raise RDiscrimError(
            f"at least {matrix.p + 1} cases are needed, and 'x' has {matrix.n} rows."
        )
    best = crit = None
    if choose("method", method, ("mve", "classical")) == "mve":
        h = (
            None
            if quantile_used is None
            else as_count(quantile_used, "quantile_used", matrix.p + 1)
        )
        with serial_blas:
            found = minimum_volume(values, Names(matrix.names), h=h)
        values, best, crit = values[found.kept], found.core, found.criterion
    spread = cov(pd.DataFrame(values, columns=_labels(matrix)))
    deviations = np.sqrt(np.diag(spread))
    correlation = spread / np.outer(deviations, deviations) if as_flag(cor, "cor") else None
    return RobustCovariance(
        _named(_means(values), matrix), spread, matrix.n, best, crit, correlation
    )
