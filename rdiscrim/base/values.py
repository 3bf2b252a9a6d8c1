"""How R's values are held in pandas and NumPy, and the steps that all the twins share.

A vector is a Series or an array, a matrix a DataFrame or a 2-d array, and NULL is None. An axis of
integers numbers the rows from 0; names are text. The twins take any of these, and give a Series
for a vector and a DataFrame for a matrix.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeAlias, TypeVar, cast

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, listing, warn

Values: TypeAlias = Any  # a single value, a vector or a matrix, in any of the forms above
Vector: TypeAlias = "pd.Series[Any]"
Kind: TypeAlias = Literal["logical", "number", "text", "factor", "date"]
Twin = TypeVar("Twin", bound=Callable[..., Any])

_KINDS: dict[str, Kind] = {"b": "logical", "i": "number", "u": "number", "f": "number", "M": "date"}
_NUMBERS = ("integer", "floating", "mixed-integer-float")
_AGAIN = "migrate the script again on these data."


def is_single(x: Values) -> bool:
    return x is not None and pd.api.types.is_scalar(x)


def is_table(x: Values) -> bool:
    """Whether it is a matrix or a data frame."""
    return getattr(x, "ndim", 0) == 2


def kind_of(vector: Vector) -> Kind:
    if isinstance(vector.dtype, pd.CategoricalDtype):
        return "factor"
    return _KINDS.get(vector.dtype.kind, "text")


def kind_in_r(vector: Vector) -> str:
    """Numbers or text that are all NA are "... or logical", which R has if it read them so."""
    kind = kind_of(vector)
    begins_with_na = len(vector) and pd.isna(vector.iloc[0])  # which spares most columns a scan
    is_unsure = kind in ("number", "text") and begins_with_na and vector.isna().all()
    return f"{kind} or logical" if is_unsure else kind


def is_wanted_kind(found: str, wanted: str, name: Any) -> bool:
    """Whether what `kind_in_r` found for the column of this name is the wanted kind."""
    if found != wanted and wanted in found.split(" or "):
        which = f"the column {name}" if isinstance(name, str) else "a vector"
        raise RDiscrimError(
            f"the kind of {which} is asked for, and it has only NA. R takes it for logical if it "
            "was read so, and otherwise not. Fill it, or leave it out."
        )
    return found == wanted


def has_names(axis: pd.Index[Any]) -> bool:
    return axis.dtype.kind not in "iu"


def _with_plain_type(vector: Vector) -> Vector:
    if isinstance(vector.dtype, np.dtype) and vector.dtype != object:
        return vector
    if vector.dtype.kind in "iuf":  # pandas' nullable numbers
        return vector.astype(float if vector.hasnans or vector.dtype.kind == "f" else int)
    if vector.dtype != object:
        return vector
    found = pd.api.types.infer_dtype(vector)
    if found == "boolean" or (len(vector) and vector.iloc[0] is pd.NA and vector.isna().all()):
        return vector.astype("boolean")
    return pd.to_numeric(vector) if found in _NUMBERS else vector


def _is_plain_number(dtype: Any) -> bool:
    """Whether it is one of NumPy's numbers or truth values, which have no NA but NaN."""
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _is_of_one_number_type(table: pd.DataFrame) -> bool:
    """Then it is worked on whole. Column by column, a wide matrix would take very long."""
    types = set(table.dtypes.to_numpy())
    return len(types) == 1 and _is_plain_number(types.pop())


def as_vector(x: Values) -> Vector:
    """Any single value, vector or matrix as a Series. A matrix is read column by column."""
    if isinstance(x, pd.Series):
        return _with_plain_type(x)
    if x is None:
        return pd.Series([], dtype=float)
    if isinstance(x, pd.DataFrame) and x.shape[1] > 1 and _is_of_one_number_type(x):
        x = x.to_numpy()
    if isinstance(x, pd.DataFrame):
        columns = [column for _, column in x.items()]
        return as_vector(pd.concat(columns, ignore_index=True) if columns else None)
    if isinstance(x, np.ndarray):
        return _with_plain_type(pd.Series(np.asarray(x).ravel(order="F")))
    if is_single(x):
        return _with_plain_type(pd.Series([x]))
    if isinstance(x, list | tuple | range | pd.Index | pd.api.extensions.ExtensionArray):
        return _with_plain_type(pd.Series(x if len(x) else np.array([])))
    raise RDiscrimError(f"a vector is needed here, and this is a {type(x).__name__}.")


KEEPING_NULL: set[str] = set()


def keeping_null(function: Twin) -> Twin:
    """For a twin that gives NULL if its first argument is NULL."""

    @functools.wraps(function)
    def twin(x: Values, *arguments: Any, **named: Any) -> Any:
        return None if x is None else function(x, *arguments, **named)

    KEEPING_NULL.add(function.__name__)
    return cast(Twin, twin)


def not_null(x: Values) -> Values:
    """The same value, for a step at which R's answer for NULL is not that for an empty vector."""
    if x is None:
        raise RDiscrimError(
            "a vector is still NULL here, as when a loop has added nothing to it. "
            "Test its length first."
        )
    return x


def as_table(x: Values) -> pd.DataFrame:
    """A matrix or data frame as a DataFrame, and a vector as its one column."""
    if isinstance(x, pd.DataFrame):
        return x
    return pd.DataFrame(x) if is_table(x) else as_vector(x).to_frame(0)


def as_floats(x: Values) -> np.ndarray:
    """Numbers or logical values as an array of the same shape, with NaN for NA."""
    if isinstance(x, float) or (isinstance(x, np.ndarray) and _is_plain_number(x.dtype)):
        return np.asarray(x, dtype=float)
    is_plain_vector = isinstance(x, pd.Series) and _is_plain_number(x.dtype)
    if is_plain_vector or (isinstance(x, pd.DataFrame) and _is_of_one_number_type(x)):
        return x.to_numpy(dtype=float)
    found = numbers(x)
    return found.to_numpy(dtype=float) if hasattr(found, "to_numpy") else np.asarray(found, float)


def numbers(x: Values) -> Values:
    """The same values, with TRUE as 1. Text and factors raise, since R cannot compute with them."""
    if isinstance(x, pd.DataFrame):
        if not _is_of_one_number_type(x):
            return by_column(numbers, x)
        return x if x.dtypes.iloc[0].kind == "f" else x.astype(float)
    if isinstance(x, np.ndarray | pd.Series) and _is_plain_number(x.dtype):
        return x.astype(float)
    vector = as_vector(x)
    is_text = vector.notna().any() or (len(vector) and isinstance(vector.dtype, pd.StringDtype))
    if kind_of(vector) not in ("number", "logical") and is_text:
        which = f"the column {vector.name}" if isinstance(vector.name, str) else "this"
        texts = vector.dropna().astype(str)
        examples = [*texts[pd.to_numeric(texts, errors="coerce").isna()][:1], *texts[:1]]
        found = f"has values such as '{examples[0]}'" if examples else "is text"
        raise RDiscrimError(f"numbers are needed, and {which} {found}.")
    floats = vector.to_numpy(dtype=float, na_value=np.nan)
    return shaped_like(pd.Series(floats, name=vector.name), x)


def by_column(function: Callable[[Vector], Values], table: pd.DataFrame) -> pd.DataFrame:
    columns = {at: as_vector(function(each)).array for at, (_, each) in enumerate(table.items())}
    return pd.DataFrame(columns, table.index).set_axis(table.columns, axis=1)


def filled_by_column(cells: Vector, rows: pd.Index[Any], columns: pd.Index[Any]) -> pd.DataFrame:
    if isinstance(cells.dtype, np.dtype):
        shape = len(rows), len(columns)
        return pd.DataFrame(cells.to_numpy().reshape(shape, order="F"), rows, columns)
    size = len(rows)
    parts = {at: cells.array[at * size : (at + 1) * size] for at in range(len(columns))}
    return pd.DataFrame(parts, rows).set_axis(columns, axis=1)


def shaped_like(cells: Vector, *models: Values) -> Values:
    """The cells with the shape and labels of the first table, or else vector, of their size."""
    if all(map(is_single, models)):
        return cells if kind_of(cells) == "factor" else cells.iloc[0]
    if tables := [as_table(model) for model in models if is_table(model)]:
        if any(table.shape != tables[0].shape or table.size != len(cells) for table in tables):
            shapes = " and ".join(str(np.shape(model)) for model in models)
            raise RDiscrimError(f"the shapes {shapes} do not conform.")
        rows = next((t.index for t in tables if has_names(t.index)), tables[0].index)
        columns = next((t.columns for t in tables if has_names(t.columns)), tables[0].columns)
        return filled_by_column(cells, rows, columns)
    axes = [m.index for m in models if isinstance(m, pd.Series) and len(m) == len(cells)]
    return cells.set_axis(next(filter(has_names, axes), axes[0] if axes else range(len(cells))))


def at_positions(vector: Vector, positions: np.ndarray) -> Vector:
    """The elements at positions from 0, numbered afresh. The position -1 gives NA."""
    if len(positions) and positions.min() < 0 and vector.dtype == bool:
        vector = vector.astype("boolean")
    cells = vector.to_numpy() if isinstance(vector.dtype, np.dtype) else vector.array
    taken = pd.api.extensions.take(cells, positions, allow_fill=True)
    return pd.Series(taken, name=vector.name, dtype=taken.dtype)


def recycled(x: Values, size: int) -> Vector:
    """The values, repeated or cut to `size` of them."""
    vector = as_vector(x)
    if len(vector) == size:
        return vector.reset_index(drop=True)
    return at_positions(vector, np.arange(size) % len(vector) if len(vector) else np.full(size, -1))


def to_one_length(operands: Iterable[Values]) -> list[Vector]:
    vectors = [as_vector(operand) for operand in operands]
    sizes = [len(vector) for vector in vectors]
    if min(sizes) and any(max(sizes) % size for size in sizes):
        warn(f"{min(sizes)} values are recycled to pair with {max(sizes)}, which is no multiple.")
    return [recycled(vector, max(sizes) if min(sizes) else 0) for vector in vectors]


def elementwise(function: Callable[..., Values], *operands: Values) -> Values:
    """Apply a function of vectors as R applies an operator: by position, recycling the shorter."""
    first, *others = operands
    is_mixed = isinstance(first, pd.DataFrame) and not _is_of_one_number_type(first)
    if is_mixed and all(map(is_single, others)):
        return by_column(lambda column: elementwise(function, column, *others), first)
    return shaped_like(as_vector(function(*to_one_length(operands))), *operands)


def single(x: Values) -> Any:
    """The one element of a vector or matrix. Any other number of them raises."""
    if is_single(x):
        return x
    if isinstance(x, pd.DataFrame) and x.shape == (1, 1) and _is_plain_number(x.values.dtype):
        return x.values[0, 0]
    vector = as_vector(x)
    if len(vector) != 1:
        raise RDiscrimError(f"one value is needed here, and there are {len(vector)}.")
    return vector.iloc[0]


def several(x: Values) -> Values:
    """The same value. A single row or column raises, since R would then make it a vector."""
    if not is_table(x) or 1 in np.shape(x):
        part = "element" if not is_table(x) else "row" if len(x) == 1 else "column"
        raise RDiscrimError(
            f"these data give only one {part} here, so R has a vector where it had a matrix when "
            f"the script was migrated. Keep the matrix with drop = FALSE, or {_AGAIN}"
        )
    return x


def some_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """The same frame. One without rows raises, since R's result would then have other columns."""
    if not len(frame):
        raise RDiscrimError("the table has no rows, for which R gives a result of other columns.")
    return frame


def one_column(x: Values) -> Vector:
    """The only column of a matrix."""
    table = as_table(x)
    if table.shape[1] != 1:
        names = f" ({listing(table.columns)})" if has_names(table.columns) else ""
        are_scores = "LD1" in table.columns
        cause = ", as there are more than two groups" if are_scores else ""
        raise RDiscrimError(
            f"one column is needed here, and these data give {table.shape[1]}{names}{cause}. "
            f"Choose one, or {_AGAIN}"
        )
    return table.iloc[:, 0]
