"""Making matrices, and their algebra. Cells pair by position, and results keep R's names."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number, as_text, joined, labels_of
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_table,
    as_vector,
    at_positions,
    by_column,
    filled_by_column,
    has_names,
    is_table,
    kind_of,
    numbers,
    recycled,
    single,
)
from rdiscrim.base.vectors import named_parts, set_names
from rdiscrim.core.blocks import BLOCK_CELLS, map_blocks
from rdiscrim.errors import RDiscrimError, StopError, choose
from rdiscrim.random.draws import current_stream
from rdiscrim.random.stream import random_ties

_LEAST_STRIP_ROWS = 64  # with fewer, writing their distances as columns is slow
# SciPy's name for each distance, or for its square.
_METRICS = {"euclidean": "sqeuclidean", "manhattan": "cityblock", "maximum": "chebyshev"}
_RESIDUE = 1e-10  # of the largest eigenvalue


def _names(axis: pd.Index[Any]) -> pd.Index[Any] | None:
    return axis if has_names(axis) else None


def matrix(
    data: Values = np.nan,
    nrow: Values = None,
    ncol: Values = None,
    byrow: bool = False,
    dimnames: Any = None,
) -> pd.DataFrame:
    """R's `matrix`: the values, recycled, column by column unless `byrow`."""
    cells = as_vector(data)
    cells = as_text(cells) if kind_of(cells) == "factor" else cells
    columns = None if ncol is None else int(single(ncol))
    rows = -(-len(cells) // (columns or 1)) if nrow is None else int(single(nrow))
    columns = -(-len(cells) // max(rows, 1)) if columns is None else columns
    axes = [pd.RangeIndex(rows), pd.RangeIndex(columns)]
    filled = filled_by_column(recycled(cells, rows * columns), *(axes[::-1] if byrow else axes))
    return set_dimnames(filled.T if byrow else filled, dimnames)


def set_dimnames(x: Values, dimnames: Any) -> pd.DataFrame:
    """A copy of a matrix with a list's two vectors as its row and column names."""
    titles = list(dimnames) if isinstance(dimnames, dict) else [None, None]
    vectors = list(dimnames.values()) if isinstance(dimnames, dict) else dimnames or [None, None]
    for axis, labels in enumerate(vectors):
        x = set_names(x, labels, axis).rename_axis(titles[axis], axis=axis)
    return x


def as_matrix(x: Values) -> pd.DataFrame:
    """R's `as.matrix` of numbers. A frame with other columns raises, where R would give text."""
    return numbers(as_table(x))


def data_matrix(frame: pd.DataFrame) -> pd.DataFrame:
    """R's `data.matrix`, in which a factor counts by its levels' numbers."""
    return by_column(lambda c: as_number(c) if kind_of(c) == "factor" else numbers(c), frame)


def transpose(x: Values) -> pd.DataFrame:
    """R's `t`, which makes a vector a row."""
    return as_table(x).T


def _bound(parts: list[tuple[str, Values]], axis: int) -> pd.DataFrame:
    """Matrices and vectors side by side, or for axis 0 one below another."""
    parts = [(name, part) for name, part in parts if is_table(part) or len(as_vector(part))]
    tables = [as_table(p) if axis else as_table(p).T for _, p in parts if is_table(p)]
    vectors = [as_vector(part) for _, part in parts if not is_table(part)]
    size = len(tables[0]) if tables else max(map(len, vectors), default=0)
    if any(len(table) != size for table in tables):
        raise RDiscrimError(
            f"the matrices have different numbers of {'rows' if axis else 'columns'}."
        )
    cells, labels = [], []
    for name, part in parts:
        if is_table(part):
            table = as_table(part) if axis else as_table(part).T
            cells.append(as_vector(table))
            labels += list(table.columns) if has_names(table.columns) else [""] * table.shape[1]
        else:
            vector = recycled(part, size)
            cells.append(as_number(vector) if kind_of(vector) in ("factor", "date") else vector)
            labels.append(name)
    along = [each.index for each in (*tables, *vectors) if len(each) == size]
    index = next(filter(has_names, along), along[0] if along and axis else pd.RangeIndex(size))
    across = pd.Index(labels if any(labels) else range(len(labels)))
    found = filled_by_column(joined(cells), index.rename(None), across)
    return found if axis else found.T


def cbind(*parts: Values, **named: Values) -> pd.DataFrame:
    """R's `cbind` of vectors and matrices. A factor counts by its levels' numbers."""
    return _bound(named_parts(parts, named), axis=1)


def rbind(*parts: Values, **named: Values) -> pd.DataFrame:
    """R's `rbind` of vectors and matrices."""
    return _bound(named_parts(parts, named), axis=0)


def _axis(x: Values, along: int) -> pd.Index[Any] | None:
    return x.axes[along] if isinstance(x, pd.DataFrame) else None


def matmul(x: Values, y: Values, *further: Values) -> pd.DataFrame:
    """R's `x %*% y %*% ...`. A vector counts as a row or a column, whichever fits."""
    cells, rows, columns = as_floats(x if is_table(x) else as_vector(x)), _axis(x, 0), None
    for factor in (y, *further):
        left, right = cells, as_floats(factor if is_table(factor) else as_vector(factor))
        shapes = f"{left.shape} and {right.shape}"
        if left.ndim == 1:
            left = left[np.newaxis] if len(left) == len(right) else left[:, np.newaxis]
        if right.ndim == 1:
            right = right[:, np.newaxis] if len(right) == left.shape[1] else right[np.newaxis]
        if left.shape[1] != len(right):
            raise RDiscrimError(f"the shapes {shapes} do not conform.")
        cells, columns = left @ right, _axis(factor, 1)
    return pd.DataFrame(cells, rows, None if columns is None else _names(columns), copy=False)


def crossprod(x: Values, y: Values = None) -> pd.DataFrame:
    """`t(x) %*% y`, by default with `x` itself."""
    return matmul(transpose(x), as_table(x if y is None else y))


def _square(x: Values) -> np.ndarray:
    cells = as_floats(as_table(x))
    if cells.shape[0] != cells.shape[1]:
        raise RDiscrimError(f"a square matrix is needed, and this has the shape {cells.shape}.")
    return cells


def solve(a: Values, b: Values = None) -> Values:
    """The inverse of `a`, or the solution of `a %*% x = b`. A singular `a` raises."""
    table, cells = as_table(a), _square(a)
    if not np.isnan(cells).any() and np.linalg.cond(cells, 1) * np.finfo(float).eps > 1:
        raise StopError("the matrix is singular, so it has no inverse.")
    if b is None:
        return pd.DataFrame(np.linalg.inv(cells), _names(table.columns), _names(table.index))
    found = np.linalg.solve(cells, as_floats(as_table(b)))
    if not is_table(b):
        return pd.Series(found[:, 0], _names(table.columns))
    return pd.DataFrame(found, _names(table.columns), _names(as_table(b).columns))


def det(x: Values) -> np.float64:
    """The determinant."""
    with np.errstate(invalid="ignore"):
        return np.linalg.det(_square(x))


def chol(x: Values) -> pd.DataFrame:
    """The upper triangle whose cross-product is `x`."""
    return pd.DataFrame(np.linalg.cholesky(_square(x).T).T, *as_table(x).axes)


def chol2inv(x: Values) -> pd.DataFrame:
    """The inverse of the matrix whose `chol` is `x`. As in R, it has no names."""
    root = np.linalg.inv(np.triu(_square(x)))
    return pd.DataFrame(root @ root.T)


def diag(x: Values) -> Vector:
    """A matrix's diagonal, named if its rows and columns have the same names."""
    table = as_table(x)
    rows, columns = (axis[: min(table.shape)] for axis in table.axes)
    cells = as_vector(np.diagonal(table.to_numpy()).copy())
    return cells.set_axis(list(rows)) if has_names(rows) and list(rows) == list(columns) else cells


def _minkowski(cells: np.ndarray, p: float) -> np.ndarray:
    """With R's powers and order of summing, so that the same distances tie."""
    if not 0 < p < np.inf:
        raise RDiscrimError(f"p must be a positive number, not {p}.")

    def raised(values: np.ndarray, power: float) -> np.ndarray:
        return np.asarray(values * values if power == 2 else np.float_power(values, power))

    found = np.zeros((len(cells), len(cells)))
    for row in range(1, len(cells)):
        terms = raised(abs(cells[:row] - cells[row]), p)
        shares = (~np.isnan(terms)).mean(axis=1)
        sums = np.nancumsum(terms, axis=1)[:, -1] / np.where(shares > 0, shares, np.nan)
        found[row, :row] = found[:row, row] = raised(sums, 1 / p)
    return found


def distances(x: Values, method: str = "euclidean", p: float = 2) -> pd.DataFrame:
    """R's `as.matrix(dist(x))`, by "euclidean", "manhattan", "maximum" or "minkowski".

    A pair's sum is over the columns that both rows have, scaled up to the number of all.
    """
    from scipy.spatial.distance import cdist

    table, method = as_table(x), choose("method", method, [*_METRICS, "minkowski"])
    cells, names = as_floats(table), labels_of(table.index)
    if np.isinf(cells).any():
        raise RDiscrimError("the rows have infinite values.")
    if method == "minkowski":
        return pd.DataFrame(_minkowski(cells, single(p)), names, names, copy=False)
    metric = _METRICS[method]

    def finished(sums: np.ndarray) -> np.ndarray:
        """The root comes last, as in R, so that the same distances tie."""
        return np.sqrt(sums, out=sums) if metric == "sqeuclidean" else sums

    def fill(span: slice) -> None:
        """Some rows' distances to themselves and to all later rows, on both sides of the table."""
        strip = finished(cdist(cells[span], cells[span.start :], metric))
        found[span, span.start :], found[span.start :, span] = strip, strip.T

    cells, found = np.ascontiguousarray(cells), np.empty((len(cells), len(cells)))
    map_blocks(fill, len(cells), max(_LEAST_STRIP_ROWS, BLOCK_CELLS // max(len(cells), 1)))
    for row in np.flatnonzero(np.isnan(cells).any(axis=1)):
        gaps = cells - cells[row]
        shares = np.isfinite(gaps).mean(axis=1)
        lengths = cdist(np.nan_to_num(gaps), np.zeros((1, gaps.shape[1])), metric)[:, 0]
        lengths /= np.where((shares > 0) & (metric != "chebyshev"), shares, 1)
        found[row] = found[:, row] = np.where(shares > 0, finished(lengths), np.nan)
    np.fill_diagonal(found, 0)
    return pd.DataFrame(found, names, names, copy=False)


def as_distances(x: Values) -> pd.DataFrame:
    """R's `as.dist`, as `distances` lays it out. Only the lower triangle counts."""
    table, lower = as_table(x), np.tril(_square(x), -1)
    names = labels_of(next(filter(has_names, table.axes), pd.RangeIndex(len(table))))
    return pd.DataFrame(lower + lower.T, names, names)


def each_pair(distances: pd.DataFrame) -> np.ndarray:
    """A table of distances as the vector that R has: its lower triangle, column by column."""
    return np.asarray(distances.to_numpy()[np.triu_indices(len(distances), 1)])


def diagonal_matrix(x: Values, size: Values = None) -> pd.DataFrame:
    """R's `diag` of a vector. Of a single number and no `size`, it is the identity of that size."""
    vector = as_vector(x) if size is None else recycled(x, int(single(size)))
    if len(vector) == 1 and size is None:
        return pd.DataFrame(np.eye(int(vector.iloc[0])))
    names = _names(as_vector(x).index) if len(as_vector(x)) == len(vector) else None
    return pd.DataFrame(np.diag(as_floats(vector)), names, names)


def set_diag(x: Values, values: Values) -> pd.DataFrame:
    """A copy of a matrix after R's `diag(x) <- values`."""
    cells = as_floats(x).copy()
    np.fill_diagonal(cells, as_floats(values))
    return pd.DataFrame(cells, *as_table(x).axes)


def outer(
    x: Values, y: Values, function: Callable[[Vector, Vector], Values] = np.multiply
) -> pd.DataFrame:
    """The product of each element of `x` with each of `y`, or another function of vectors."""
    a, b = as_vector(x), as_vector(y)
    if function is np.multiply:
        a, b = numbers(a), numbers(b)
    size = len(a) * len(b)
    cells = as_vector(
        function(recycled(a, size), at_positions(b, np.repeat(range(len(b)), len(a))))
    )
    if len(cells) != size:
        raise RDiscrimError(f"the function gave {len(cells)} values for {size} pairs.")
    axes = (each.index if has_names(each.index) else pd.RangeIndex(len(each)) for each in (a, b))
    return filled_by_column(cells, *axes)


def sweep(
    x: Values, margin: int, stats: Values, operation: Callable[..., np.ndarray] = np.subtract
) -> pd.DataFrame:
    """Take a value off each row (margin 1) or column (2), or apply another operation."""
    table = as_table(x)
    values = as_floats(as_vector(stats))
    if len(values) not in (1, table.shape[margin - 1]):
        raise RDiscrimError(
            f"there are {len(values)} values for {table.shape[margin - 1]} rows or columns."
        )
    with np.errstate(all="ignore"):
        cells = operation(as_floats(table), values[:, np.newaxis] if margin == 1 else values)
    return pd.DataFrame(cells, *table.axes)


def eigen(x: Values, symmetric: bool = False) -> dict[str, Values]:
    """Eigenvalues from the largest down, and their vectors, by the LAPACK routines that R calls.

    Where rounding makes eigenvalues of 0 complex, as for `solve(W) %*% B`, it gives real parts.
    """
    from scipy import linalg

    cells = _square(x)
    if not np.isfinite(cells).all():
        raise RDiscrimError("the matrix has missing or infinite values.")
    asymmetry = np.abs(cells - cells.T).sum()
    if symmetric or asymmetry <= 100 * np.finfo(float).eps * np.abs(cells).sum():
        values, vectors = linalg.eigh(cells, lower=True, driver="evr")
        ranked = np.arange(len(values))[::-1]
    else:
        values, vectors = np.linalg.eig(cells)
        ranked = np.argsort(-np.abs(values), kind="stable")
    if np.abs(values.imag).max() > _RESIDUE * np.abs(values).max():
        raise RDiscrimError("the matrix has complex eigenvalues, which are not supported.")
    values, vectors = values.real[ranked], vectors.real[:, ranked]
    return {"values": pd.Series(values), "vectors": pd.DataFrame(vectors)}


def svd(x: Values) -> dict[str, Values]:
    """Singular values `d` and vectors `u` and `v`, by the LAPACK routine that R calls."""
    cells = as_floats(as_table(x))
    if not np.isfinite(cells).all():
        raise RDiscrimError("the matrix has missing or infinite values.")
    u, d, v = np.linalg.svd(cells, full_matrices=False)
    return {"d": pd.Series(d), "u": pd.DataFrame(u), "v": pd.DataFrame(v.T)}


def precise_cov(x: Values) -> pd.DataFrame:
    """R's `cov` to the last bit, on which the signs of `eigen`'s vectors depend."""
    table = numbers(as_table(x))
    cells = as_floats(table).astype(np.longdouble)
    first = cells.mean(axis=0)
    deviations = cells - (first + (cells - first).mean(axis=0)).astype(float)
    found = (deviations.T @ deviations / (len(cells) - 1)).astype(float)
    return pd.DataFrame(found, _names(table.columns), _names(table.columns))


def precise_cor(x: Values) -> pd.DataFrame:
    """R's `cor` to the last bit, as `precise_cov` is."""
    covariances = precise_cov(x)
    spread = np.sqrt(np.diag(covariances))
    found = (covariances / np.outer(spread, spread)).clip(-1, 1)
    return found.mask(np.eye(len(found), dtype=bool), 1.0)


def cov2cor(x: Values) -> pd.DataFrame:
    """Covariances as correlations."""
    cells = _square(x)
    scales = np.sqrt(1 / np.diag(cells))
    return set_diag(pd.DataFrame(scales[:, np.newaxis] * cells * scales, *as_table(x).axes), 1)


def max_col(x: Values, ties_method: str = "random") -> Vector:
    """For each row, the number of its greatest column: the "first", the "last" or a "random" one.

    That draws on R's stream, between all that are within 1e-5 of each other. NA spreads.
    """
    cells = as_floats(as_table(x))
    is_missing, found = np.isnan(cells).any(axis=1), cells.argmax(1)
    if choose("ties_method", ties_method, ["random", "first", "last"]) == "last":
        found = cells.shape[1] - 1 - cells[:, ::-1].argmax(1)
    elif ties_method == "random":
        if np.isinf(cells).any():
            raise RDiscrimError('ties between infinite values need ties_method "first" or "last".')
        found = random_ties(cells, np.where(is_missing, -1, found), current_stream())
    return pd.Series(found + 1, dtype=float).mask(is_missing)


def scaling_of(x: pd.DataFrame, name: str) -> Vector:
    """The attribute "scaled:center" or "scaled:scale" of the result of `scale`."""
    if name not in x.attrs:
        raise RDiscrimError(f"this matrix is not the result of scale, so it has no {name}.")
    return pd.Series(list(x.attrs[name]), _names(x.columns))
