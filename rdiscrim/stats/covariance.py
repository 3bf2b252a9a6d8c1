"""R's `cov` and `var`, with rows as observations."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Rows, Scratch, centred, read, select, total
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import PandasFrame, PandasSeries, TableLike, Unlabelled
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.pairing import refuse_reordered_rows
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.means import column_labels, refined_means

_USES = ("everything", "all.obs", "complete.obs", "na.or.complete", "pairwise.complete.obs")


def _is_vector(x: Any) -> bool:
    return not isinstance(x, dict) and np.ndim(native(x)) < 2


def _complete_covariance(a: Rows, b: Rows) -> Array:
    if (n := a.shape[0]) < 2:
        raise RDiscrimError(f"a covariance needs at least 2 rows, and 'x' has {n}.")
    centre_a, scratch_a, scratch_b = refined_means(a), Scratch(), Scratch()
    centre_b = centre_a if b is a else refined_means(b)

    def work(span: slice) -> Array:
        left = centred(a, span, centre_a, scratch_a)
        return np.dot(left.T, left if b is a else centred(b, span, centre_b, scratch_b))

    return total(work, a, b.shape[1]) / (n - 1)


def _pairwise_covariance(a: Array, b: Array) -> Array:
    """Each entry from the rows in which both of its columns are known."""
    result = np.empty((a.shape[1], b.shape[1]))
    for j, column in enumerate(a.T):
        gaps = np.isnan(column)[:, None] | np.isnan(b)
        left, right = (np.where(gaps, np.nan, side) for side in (column[:, None], b))
        products = (left - refined_means(left, True)) * (right - refined_means(right, True))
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
    a, b = left.rows, right.rows
    if use in ("all.obs", "complete.obs", "na.or.complete"):
        rows = np.flatnonzero(left.complete() & right.complete())
        if use == "all.obs" and len(rows) < left.n:
            raise RDiscrimError("missing observations in cov/cor. Pass use='complete.obs'.")
        if len(rows) < left.n:
            a = select(a, rows)
            b = a if y is None else select(b, rows)
    are_vectors = _is_vector(x) and (y is None or _is_vector(y))
    if are_vectors and a.shape[0] < 2:
        return np.nan
    with np.errstate(all="ignore"):
        if use == "pairwise.complete.obs":
            result = _pairwise_covariance(read(a), read(b))
        else:
            result = _complete_covariance(a, b)
    if are_vectors:
        return float(result[0, 0])
    if left.names or right.names:
        return pd.DataFrame(result, column_labels(left), column_labels(right))
    return result


@overload
def cov(
    x: Sequence[float], y: Sequence[float] | None = ..., use: str = ..., method: str = ...
) -> float: ...
@overload
def cov(
    x: Unlabelled, y: Unlabelled | None = ..., use: str = ..., method: str = ...
) -> Array | Any: ...
@overload
def cov(
    x: PandasSeries, y: PandasSeries | None = ..., use: str = ..., method: str = ...
) -> float: ...
@overload
def cov(
    x: PandasFrame, y: TableLike | None = ..., use: str = ..., method: str = ...
) -> pd.DataFrame: ...
@overload
def cov(
    x: TableLike, y: TableLike | None = ..., use: str = ..., method: str = ...
) -> float | Array | pd.DataFrame: ...
@checked_arguments("cov")
def cov(
    x: TableLike, y: TableLike | None = None, use: str = "everything", method: str = "pearson"
) -> float | Array | pd.DataFrame:
    """R's `cov`: the covariance of the columns, with divisor n − 1.

    Parameters
    ----------
    x : rows of numbers, or a vector.
    y : other columns for the same rows; by default x.
    use : "everything" lets NA spread, "all.obs" refuses it, "complete.obs" leaves its rows out, and
        "pairwise.complete.obs" does so for each pair of columns.
    method : only "pearson".

    Returns
    -------
    A frame for named columns, a number for vectors, and otherwise an array. Vectors of fewer than
    2 values give NaN, as R gives NA.

    >>> rd.cov([[0, 2], [0, -2], [-4, 0], [4, 0]]).round(3).tolist()
    [[10.667, 0.0], [0.0, 2.667]]
    """
    choose("method", method, ("pearson",))
    return _covariance(x, y, use)


@overload
def var(
    x: Sequence[float], y: Sequence[float] | None = ..., na_rm: bool = ..., use: str | None = ...
) -> float: ...
@overload
def var(
    x: Unlabelled, y: Unlabelled | None = ..., na_rm: bool = ..., use: str | None = ...
) -> Array | Any: ...
@overload
def var(
    x: PandasSeries, y: PandasSeries | None = ..., na_rm: bool = ..., use: str | None = ...
) -> float: ...
@overload
def var(
    x: PandasFrame, y: TableLike | None = ..., na_rm: bool = ..., use: str | None = ...
) -> pd.DataFrame: ...
@overload
def var(
    x: TableLike, y: TableLike | None = ..., na_rm: bool = ..., use: str | None = ...
) -> float | Array | pd.DataFrame: ...
@checked_arguments("var")
def var(
    x: TableLike, y: TableLike | None = None, na_rm: bool = False, use: str | None = None
) -> float | Array | pd.DataFrame:
    """R's `var`: a vector's variance or, as in R, a matrix's whole covariance matrix.

    Parameters
    ----------
    x, y, use : as for `cov`.
    na_rm : leave out the rows with NA, unless `use` is given.

    Returns
    -------
    What `cov` gives.

    >>> rd.var([1, 2, 3, 6])
    4.666666666666667
    """
    return _covariance(x, y, use or ("complete.obs" if as_flag(na_rm, "na_rm") else "everything"))
