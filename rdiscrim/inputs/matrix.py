"""Numeric matrices with their column names and row index."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NoReturn

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Columns, Rows, block_rows, read, select
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.cells import as_numbers, row_name
from rdiscrim.inputs.frames import as_array, column_names, native

SMALL_CELLS = 1 << 17  # up to here, a copy of the data costs less than avoiding one


@dataclass(frozen=True, eq=False)
class Matrix:
    """`rows` may share memory with the user's data, and is never written to."""

    rows: Rows
    names: tuple[str, ...] | None = None
    index: pd.Index[Any] | None = None

    @property
    def n(self) -> int:
        return int(self.rows.shape[0])

    @property
    def p(self) -> int:
        return int(self.rows.shape[1])

    def take(self, rows: Array | None) -> Matrix:
        if rows is None:
            return self
        index = pd.Index(rows, copy=False) if self.index is None else self.index[rows]
        return Matrix(select(self.rows, rows), self.names, index)

    def reordered(self, order: Sequence[int]) -> Matrix:
        x = self.rows if isinstance(self.rows, Columns) else Columns(list(self.rows.T))
        names = self.names and tuple(self.names[j] for j in order)
        return replace(self, rows=Columns([x.columns[j] for j in order], x.rows), names=names)

    def complete(self) -> Array:
        """Whether each row is free of NA."""
        step = block_rows(self.p)
        spans = (slice(start, start + step) for start in range(0, self.n + 1, step))
        return np.concatenate([~np.isnan(read(self.rows, span)).any(axis=1) for span in spans])

    def refuse_non_finite(self, what: str, remedy: str) -> NoReturn:
        """Raise the error that names the first NA or Inf, once a result has shown there is one."""
        step = block_rows(self.p)
        for start in range(0, self.n, step):
            block = read(self.rows, slice(start, start + step))
            for i, j in np.argwhere(~np.isfinite(block)).tolist():
                raise RDiscrimError(
                    f"infinite, NA or NaN values in '{what}': {Names(self.names).of_columns([j])} "
                    f"is {'NA' if np.isnan(block[i, j]) else block[i, j]} in "
                    f"{row_name(self.index, start + i)}. {remedy}"
                )
        raise RDiscrimError(f"the values in '{what}' are too large to add up. Rescale them.")


def from_columns(columns: Sequence[Array]) -> Rows:
    lazy = Columns(columns)
    return read(lazy) if lazy.shape[0] * lazy.shape[1] <= SMALL_CELLS else lazy


def _from_frame(frame: pd.DataFrame, what: str) -> Matrix:
    names = column_names(frame.columns)
    if frame.size <= SMALL_CELLS and (values := frame.to_numpy()).dtype.kind in "fiub":
        return Matrix(values, names, frame.index)
    columns = [as_numbers(column, f"column '{name}' of {what}") for name, column in frame.items()]
    return Matrix(from_columns(columns), names, frame.index)


def as_matrix(x: Any, what: str, vector: Literal["row", "column"] = "column") -> Matrix:
    """Any table of numbers. `vector` says how one-dimensional input is to be read."""
    x = native(x)
    if x is None:
        raise RDiscrimError(f"argument '{what}' is missing, with no default.")
    if isinstance(x, dict):
        try:
            x = pd.DataFrame(x if any(map(np.ndim, x.values())) else [x])
        except ValueError as error:
            raise RDiscrimError(f"the columns of {what} differ in length ({error}).") from None
    if isinstance(x, pd.Series):
        values = as_numbers(x, what)
        if vector == "row":
            return Matrix(values[None, :], column_names(x.index))
        return Matrix(values[:, None], (x.name,) if isinstance(x.name, str) else None, x.index)
    if not isinstance(x, pd.DataFrame):
        array = as_array(x, what)
        if array.ndim > 2 or (array.ndim == 0 and array.dtype.kind not in "fiub"):
            found = f"an array of shape {array.shape}" if array.ndim else type(x).__name__
            raise RDiscrimError(f"'{what}' is not a matrix: give rows of numbers, not {found}.")
        x = array if array.ndim == 2 else array.reshape((1, -1) if vector == "row" else (-1, 1))
    if x.shape[1] == 0:
        raise RDiscrimError(f"'{what}' has no columns.")
    if isinstance(x, pd.DataFrame):
        return _from_frame(x, what)
    if x.dtype.kind in "fiub":
        return Matrix(x)
    return Matrix(
        from_columns([as_numbers(c, f"column {j + 1} of {what}") for j, c in enumerate(x.T)])
    )


def column_order(
    have: tuple[str, ...] | None, want: tuple[str, ...] | None, what: str
) -> list[int] | None:
    """Where each wanted column is, or None when they pair by position."""
    if have is None or want is None or have == want or not set(have) & set(want):
        return None
    if sorted(have) == sorted(want) and len(set(have)) == len(have):
        return [have.index(name) for name in want]
    missing = [name for name in want if name not in have]
    extra = [name for name in have if name not in want]
    faults = [f"lacks {listing(missing)}"] * bool(missing) + [f"adds {listing(extra)}"] * bool(
        extra
    )
    phrase = (
        "variable names do not match" if len(have) == len(want) else "wrong number of variables"
    )
    raise RDiscrimError(
        f"{phrase}: {what} {' and '.join(faults) or 'repeats a name'}. Select or rename its "
        f"columns to be {listing(want)}, or pass a plain array to match by position."
    )


def aligned(x: Matrix, names: tuple[str, ...] | None, p: int, what: str) -> Matrix:
    """`x` with the p given columns: by name when the names are the same, else by position."""
    order = column_order(x.names, names, what)
    if x.p != p:
        hint = " A vector is one row; pass a column as [[a], [b], …]." if x.n == 1 == p else ""
        raise RDiscrimError(
            f"wrong number of variables (non-conformable arguments): {what} has {x.p}, and "
            f"should have {p}{': ' + listing(names) if names else ''}.{hint}"
        )
    return x if order is None else x.reordered(order)
