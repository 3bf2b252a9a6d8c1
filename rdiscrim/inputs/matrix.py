"""Numeric matrices with their column names and row index."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Columns, Rows, block_rows, holds_any, read, select
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.cells import as_numbers, row_name
from rdiscrim.inputs.frames import NamedValues, as_array, as_table
from rdiscrim.inputs.pairing import column_keys, column_names, column_order

SMALL_CELLS = 1 << 17  # up to here, a copy of the data costs less than avoiding one


@dataclass(frozen=True, eq=False)
class Matrix:
    """`rows` may share memory with the user's data, and is never written to.

    `keys` are the column labels as text, by which columns pair. `labels` are a frame's own.
    """

    rows: Rows
    keys: tuple[str, ...] | None = None
    index: pd.Index[Any] | None = None
    labels: pd.Index[Any] | None = None

    @property
    def names(self) -> tuple[str, ...] | None:
        return column_names(self.keys)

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
        return Matrix(select(self.rows, rows), self.keys, index, self.labels)

    def reordered(self, order: Sequence[int]) -> Matrix:
        x = self.rows if isinstance(self.rows, Columns) else Columns(list(self.rows.T))
        keys = self.keys and tuple(self.keys[j] for j in order)
        return Matrix(Columns([x.columns[j] for j in order], x.rows), keys, self.index)

    def complete(self) -> Array:
        """Whether each row is free of NA."""
        step = block_rows(self.p)
        spans = (slice(start, start + step) for start in range(0, self.n + 1, step))
        return np.concatenate([~np.isnan(read(self.rows, span)).any(axis=1) for span in spans])

    def has_missing(self, what: str) -> bool:
        """Whether some value is NA. An infinite one is refused."""
        if not holds_any(lambda cells: ~np.isfinite(cells), self.rows):
            return False
        if holds_any(np.isinf, self.rows):
            filled = np.nan_to_num(read(self.rows), posinf=np.inf, neginf=-np.inf)
            Matrix(filled, self.keys, self.index).refuse_non_finite(
                what, "Correct or drop that row."
            )
        return True

    def refuse_non_finite(self, what: str, remedy: str) -> NoReturn:
        """Raise the error that names the first NA or Inf, once a result has shown there is one."""
        step = block_rows(self.p)
        for start in range(0, self.n, step):
            block = read(self.rows, slice(start, start + step))
            if len(cells := np.argwhere(~np.isfinite(block))):
                i, j = cells[0].tolist()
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
    keys = column_keys(frame.columns)
    if frame.size <= SMALL_CELLS and (values := frame.to_numpy()).dtype.kind in "fiub":
        return Matrix(values, keys, frame.index, frame.columns)
    columns = [as_numbers(column, f"column '{name}' of {what}") for name, column in frame.items()]
    return Matrix(from_columns(columns), keys, frame.index, frame.columns)


def as_matrix(x: Any, what: str, vector: Literal["row", "column"] = "column") -> Matrix:
    """Any table of numbers. `vector` says how one-dimensional input is to be read."""
    x = as_table(x, what)
    if x is None:
        raise RDiscrimError(f"argument '{what}' is missing, with no default.")
    if isinstance(x, NamedValues):
        x = pd.Series(list(x), x.names)
    if isinstance(x, pd.Series):
        values = as_numbers(x, what)
        if vector == "row":
            return Matrix(values[None, :], column_keys(x.index))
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


def matched_columns(x: Matrix, keys: tuple[str, ...] | None, p: int, what: str) -> list[int] | None:
    """Where each of the p wanted columns is in `x`, or None when they pair by position."""
    order = column_order(x.keys, keys, what)
    if x.p != p:
        hint = " A vector is one row; pass a column as [[a], [b], ...]." if x.n == 1 == p else ""
        raise RDiscrimError(
            f"wrong number of variables (non-conformable arguments): {what} has {x.p}, and "
            f"should have {p}{': ' + listing(keys) if keys else ''}.{hint}"
        )
    return order


def aligned(x: Matrix, keys: tuple[str, ...] | None, p: int, what: str) -> Matrix:
    """`x` with the p given columns: by name when the names are the same, else by position."""
    order = matched_columns(x, keys, p, what)
    return x if order is None else x.reordered(order)


def picked(newdata: Any, keys: tuple[str, ...] | None) -> Any:
    """Only the named columns of a frame that has them all; anything else unchanged."""
    newdata = as_table(newdata, "newdata")
    if not isinstance(newdata, pd.DataFrame) or not column_names(keys):
        return newdata
    have, wanted = column_keys(newdata.columns), set(keys or ())
    return newdata.loc[:, [key in wanted for key in have]] if wanted <= set(have) else newdata
