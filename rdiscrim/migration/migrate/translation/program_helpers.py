"""Small functions that are copied into a written program when it uses them.

Each keeps a rule of R's for which pandas has no plain spelling, or raises where R's rule would
apply and the program does not follow it.
"""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg

import rdiscrim as rd


def no_na(values: Any) -> Any:
    """Refuse missing values, which the code that follows does not treat as R does."""
    if np.any(pd.isna(values)):
        where = (
            f"in {list(values.columns[values.isna().any()])}"
            if hasattr(values, "columns")
            else "here"
        )
        raise ValueError(f"There are missing values {where}. Remove them, or migrate again.")
    return values


def several(values: Any) -> Any:
    """Refuse a single row or element, which R would treat differently from several."""
    if 1 in np.shape(values):
        raise ValueError("There is only one row or element here, which R treats differently.")
    return values


def unless_na(condition: Any, *operands: Any) -> pd.Series:
    """A comparison that is missing wherever an operand is."""
    condition = pd.Series(condition).astype("boolean")
    for operand in operands:
        condition = condition.mask(np.resize(pd.isna(operand), len(condition)))
    return condition


def recycled(values: Any, size: int) -> np.ndarray:
    """Repeat the values until there are `size` of them."""
    if not 0 < len(values) <= size:
        raise ValueError(f"Cannot recycle {len(values)} values to make {size}.")
    return np.resize(np.asarray(values), size)


def from_to(first: Any, last: Any) -> np.ndarray:
    """From `first` to `last` inclusive in steps of 1, counting down if `last` is less."""
    steps = np.arange(int(abs(last - first) + 1e-10) + 1)
    return first + steps if first <= last else first - steps


def in_steps(first: Any, last: Any, step: Any) -> np.ndarray:
    """From `first` in equal steps, as far as `last` inclusive."""
    if (last - first) * step < 0:
        raise ValueError("The step has the wrong sign.")
    values = first + np.arange(int((last - first) / step + 1e-10) + 1) * step
    return np.minimum(values, last) if step > 0 else np.maximum(values, last)


def position(number: Any) -> int:
    """The position from 0 of the element with this number from 1."""
    if not number >= 1:
        raise IndexError(f"Elements are numbered from 1, and this is {number}.")
    return int(number) - 1


def positions(index: Any, size: int) -> np.ndarray:
    """Positions from 0, for numbers from 1 to keep, negative ones to drop, or a recycled mask."""
    index = np.atleast_1d(np.asarray(no_na(index)))
    if index.dtype == bool:
        return np.flatnonzero(recycled(index, size))
    index = index.astype(int)
    if (index >= 0).all():
        return index[index > 0] - 1
    if (index > 0).any():
        raise IndexError("An index cannot mix positive and negative numbers.")
    return np.setdiff1d(np.arange(size), -index - 1)


def combine(*parts: Any) -> np.ndarray:
    """Values and vectors joined end to end. None counts as empty."""
    return np.concatenate([np.atleast_1d(part) for part in parts if part is not None])


def put(vector: Any, index: Any, values: Any) -> np.ndarray:
    """A copy with `values` at an index from 1. It grows, and widens its type, as needed."""
    values = np.atleast_1d(values)
    vector = values[:0] if vector is None else np.atleast_1d(vector)
    size = max(len(vector), np.size(index) if np.asarray(index).dtype == bool else 0)
    at = positions(index, size)
    grown = np.arange(len(vector), max(size, at.max(initial=-1) + 1))
    if values.dtype.kind in "OU":
        values = values.astype(object)
    filler = values[:0] if np.isin(grown, at).all() else np.array([np.nan])
    if vector.dtype == bool and filler.size:
        raise IndexError("A logical vector cannot be left with gaps.")
    vector = combine(vector, values[:0], np.resize(filler if filler.size else values, len(grown)))
    if at.size:
        vector[at] = recycled(values, len(at))
    return vector


def put_item(items: Any, number: int, item: Any) -> list[Any]:
    """A copy of a list with `item` as its element of this number from 1. It grows as needed."""
    items = [*items, *[None] * (number - len(items))]
    items[position(number)] = item
    return items


def as_factor(values: Any) -> pd.Series:
    """A categorical Series of the values that occur, with its categories in R's order."""
    values = pd.Series(values)
    counts = rd.table(values)
    return pd.Series(pd.Categorical(values, counts.index[counts > 0].tolist()), values.index)


def with_levels(values: Any, levels: Any) -> pd.Series:
    """A categorical Series with these categories. Any other value becomes missing."""
    values = pd.Series(values).astype("category")
    return values.cat.set_categories(list(levels), ordered=False)


def relabelled(factor: pd.Series, labels: Any) -> pd.Series:
    """A categorical Series with a new label for each category. Equal labels are merged."""
    labels = list(labels)
    if len(labels) < len(factor.cat.categories):
        raise ValueError(
            f"There are {len(factor.cat.categories)} levels, but {len(labels)} labels."
        )
    renamed = factor.astype(object).map(dict(zip(factor.cat.categories, labels, strict=False)))
    return renamed.astype(pd.CategoricalDtype(list(dict.fromkeys(labels)), factor.cat.ordered))


def level_numbers(factor: pd.Series) -> pd.Series:
    """Each value's level, numbered from 1."""
    return (factor.cat.codes.astype(int) + 1).where(factor.notna())


def as_text(value: Any, digits: int = 15) -> Any:
    """A value, or each in a vector, as R writes it."""
    if np.ndim(value):
        cells = np.asarray(value, dtype=object)
        return np.vectorize(lambda cell: as_text(cell, digits), otypes=[object])(cells)
    if pd.isna(value):
        return None
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if not isinstance(value, float | np.floating):
        return str(value)
    if np.isinf(value):
        return str(value).replace("inf", "Inf")
    scientific = re.sub(r"\.?0*e", "e", f"{value + 0:.{digits - 1}e}") if value else "0e+00"
    mantissa, exponent = scientific.split("e")
    decimals = max(0, len(mantissa.partition(".")[2]) - int(exponent))
    fixed = f"{value + 0:.{decimals}f}"
    return fixed if len(fixed) <= len(scientific) else scientific


def paste(*parts: Any, sep: str = " ") -> np.ndarray:
    """Join the parts as text, element by element."""
    columns = np.broadcast_arrays(*(np.atleast_1d(as_text(no_na(part))) for part in parts))
    if not len(columns[0]):
        raise ValueError("There is nothing to join.")
    return np.array([sep.join(row) for row in zip(*columns, strict=True)], dtype=object)


def round_to(values: Any, digits: int) -> Any:
    """Round to the nearer decimal as stored, as R does. np.round differs on values like 0.15."""
    scale = 10.0**digits
    below, above = np.floor(values * scale) / scale, np.ceil(values * scale) / scale
    even = np.floor(values * scale) % 2 == 0
    down = (values - below < above - values) | ((values - below == above - values) & even)
    return below.where(down, above) if hasattr(below, "where") else np.where(down, below, above)[()]


def order(*keys: Any, decreasing: Any = False) -> np.ndarray:
    """The numbers from 1 that sort the keys. Ties keep their order, and missing values go last."""
    ranks = []
    for key, down in zip(keys, np.resize(decreasing, len(keys)), strict=True):
        key = pd.Series(key)
        numbers = key if key.dtype.kind in "biuf" else level_numbers(as_factor(key))
        ranks.append(numbers.to_numpy(dtype=float, na_value=np.nan) * (-1 if down else 1))
    return np.lexsort(ranks[::-1]) + 1


def as_matrix(values: Any, nrow: Any = None, ncol: Any = None, byrow: bool = False) -> np.ndarray:
    """The values, recycled, in a matrix that is filled column by column unless `byrow`."""
    values = np.atleast_1d(values)
    nrow = -(-len(values) // int(ncol or 1)) if nrow is None else int(nrow)
    ncol = -(-len(values) // nrow) if ncol is None else int(ncol)
    return recycled(values, nrow * ncol).reshape((nrow, ncol), order="C" if byrow else "F")


def matrix_product(left: Any, right: Any) -> pd.DataFrame:
    """Multiply by position, keeping the row labels of `left` and the column labels of `right`."""
    cells = np.asarray(left, dtype=float) @ np.asarray(right, dtype=float)
    return pd.DataFrame(cells, getattr(left, "index", None), getattr(right, "columns", None))


def eigen(matrix: Any) -> dict[str, np.ndarray]:
    """Eigenvalues from the largest down, and their vectors, whose signs are arbitrary."""
    matrix = np.asarray(matrix, dtype=float)
    if np.allclose(matrix, matrix.T, rtol=1e-14, atol=0):
        values, vectors = linalg.eigh(matrix, driver="evr")
        return {"values": values[::-1], "vectors": vectors[:, ::-1]}
    values, vectors = np.linalg.eig(matrix)
    largest = np.argsort(-np.abs(values), kind="stable")
    return {"values": values[largest], "vectors": vectors[:, largest]}


def treatment_contrasts(factor: pd.Series) -> pd.DataFrame:
    """Each level's indicators in a model, where the first level has none."""
    levels = factor.cat.categories
    return pd.DataFrame(np.eye(len(levels)), levels, levels).iloc[:, 1:]


def diagonal(table: pd.DataFrame) -> Any:
    """The diagonal, with the table's labels if its rows and columns have the same ones."""
    cells = np.diag(table)
    alike = list(table.index[: len(cells)]) == list(table.columns[: len(cells)])
    return pd.Series(cells, table.index[: len(cells)]) if alike else cells


def side_by_side(*tables: Any) -> pd.DataFrame:
    """Join tables by the position of their rows, whatever their indexes."""
    frames = [pd.DataFrame(table) for table in tables if table is not None]
    index = next((f.index for f in frames if f.index.dtype.kind != "i"), frames[0].index)
    return pd.concat([frame.set_axis(index) for frame in frames], axis=1)


def as_columns(vectors: dict[Any, Any]) -> pd.DataFrame:
    """Vectors of one length as the columns of a table, paired by position."""
    index = getattr(next(iter(vectors.values())), "index", None)
    return pd.DataFrame({name: np.ravel(vector) for name, vector in vectors.items()}, index)


def stack_rows(*frames: Any) -> pd.DataFrame:
    """Stack frames, so that a categorical column gets the categories of them all."""
    present = [frame for frame in frames if frame is not None and frame.shape[1]]
    numbered = all(frame.index.dtype.kind == "i" for frame in present)
    stacked = pd.concat(present, ignore_index=numbered)
    for name in present[0].select_dtypes("category"):
        levels = [level for frame in present for level in frame[name].cat.categories]
        stacked[name] = pd.Categorical(stacked[name], list(dict.fromkeys(levels)))
    return stacked


def stack_vectors(*parts: Any) -> Any:
    """Stack vectors and matrices by position, under the first names that any of them has."""
    present = [part for part in parts if part is not None]
    names = [part.axes[-1] for part in present if hasattr(part, "axes")]
    return pd.DataFrame(np.vstack(present), columns=names[0]) if names else np.vstack(present)


def all_pairs(columns: dict[str, Any]) -> pd.DataFrame:
    """Every combination of the columns' values, the first column varying fastest."""
    backwards = list(columns)[::-1]
    grid = pd.MultiIndex.from_product([columns[name] for name in backwards], names=backwards)
    return grid.to_frame(index=False)[list(columns)]


def split_by(values: Any, groups: Any) -> dict[Any, Any]:
    """The rows or elements of each group, in R's order of the groups."""
    groups = groups if getattr(groups, "dtype", None) == "category" else as_factor(groups)
    rows = getattr(values, "iloc", values)
    return {level: rows[(groups == level).to_numpy()] for level in groups.cat.categories}


def row_names(table: Any) -> np.ndarray:
    """The names of the rows as text, numbered from 1 if they have no others."""
    if not table.index.is_unique:
        raise ValueError("Some rows are repeated, and R would rename them.")
    return as_text(table.index + 1 if table.index.dtype.kind == "i" else table.index)


def as_long(counts: Any) -> pd.DataFrame:
    """A table of counts with a row for each cell, its first factor varying fastest."""
    factors = {
        axis.name or f"Var{number}": pd.Categorical(axis, list(axis))
        for number, axis in enumerate(counts.axes, 1)
    }
    return all_pairs(factors).assign(Freq=counts.to_numpy().ravel(order="F"))


def syntactic(name: Any) -> str:
    """A column name as R's data.frame makes it."""
    name = re.sub(r"^(?![^\W\d_]|\.(?!\d))", "X", as_text(name))
    return re.sub(r"[^\w.]", ".", name) + ("." if name in ("TRUE", "FALSE", "NA") else "")


def six_numbers(values: Any) -> pd.Series:
    """The extremes, the quartiles and the mean."""
    least, first, median, third, most = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    names = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
    return pd.Series([least, first, median, np.mean(values), third, most], names)
