"""R's `colMeans`."""

from __future__ import annotations

from typing import Any, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import (
    Array,
    Rows,
    Scratch,
    block_rows,
    centred,
    read,
    serial_blas_for,
    total,
)
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import PandasFrame, TableLike, Unlabelled
from rdiscrim.inputs.matrix import Matrix, as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.signatures import checked_arguments


def _sums_and_counts(block: Array, skip_missing: bool) -> Array:
    sums = np.dot(np.ones(len(block)), block)
    if skip_missing and np.isnan(sums).any():
        known = ~np.isnan(block)
        return np.array([block.sum(axis=0, where=known), known.sum(axis=0)])
    return np.array([sums, np.full(len(sums), len(block))])


def refined_means(x: Rows, skip_missing: bool = False) -> Array:
    """Column means: the first block's, refined by the mean of all the residuals from them.

    That makes them as exact as R's are by long doubles.
    """
    n, p = x.shape
    if not n:
        return np.full(p, np.nan)
    scratch = Scratch()

    def sums(span: slice) -> Array:
        return _sums_and_counts(read(x, span, scratch), skip_missing)

    with np.errstate(all="ignore"), serial_blas_for(n, p, 1):
        first = sums(slice(0, min(n, block_rows(p))))
        rough: Array = np.divide(*(first if first[1].all() else total(sums, x)))
        rough[~np.isfinite(rough)] = 0
        remainders, counts = total(
            lambda span: _sums_and_counts(centred(x, span, rough, scratch), skip_missing), x
        )
        return np.asarray(rough + remainders / counts)


def column_labels(x: Matrix) -> Any:
    """The columns' labels for a result, in their own type, so that pandas aligns it with `x`."""
    return x.keys if x.labels is None else x.labels


def by_column(values: Array, x: Matrix) -> Any:
    return pd.Series(values, index=column_labels(x)) if x.names else values


@overload
def col_means(x: Unlabelled, na_rm: bool = ...) -> Array: ...
@overload
def col_means(x: PandasFrame, na_rm: bool = ...) -> pd.Series[float]: ...
@overload
def col_means(x: TableLike, na_rm: bool = ...) -> Array | pd.Series[float]: ...
@checked_arguments("colMeans")
def col_means(x: TableLike, na_rm: bool = False) -> Array | pd.Series[float]:
    """R's `colMeans`. A frame gives a Series by column name.

    Parameters
    ----------
    x : rows of numbers.
    na_rm : skip NA, rather than give NaN for its column.

    Returns
    -------
    A Series for named columns, and otherwise an array.

    >>> rd.col_means([[1, 10], [3, None]], na_rm=True)
    array([ 2., 10.])
    """
    matrix = as_matrix(x, "x")
    if matrix.n == 0:
        raise RDiscrimError("'x' has no rows, so it has no means.")
    return by_column(refined_means(matrix.rows, as_flag(na_rm, "na_rm")), matrix)
