"""Contingency tables and accuracy. Values pair by position."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, cast, overload

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.errors import RDiscrimError, choose, listing, suggestion, warn
from rdiscrim.inputs.annotations import PandasFrame, PandasSeries, TableLike, VectorLike
from rdiscrim.inputs.labels import Factor, as_factor, sort_levels
from rdiscrim.inputs.pairing import refuse_reordered_rows
from rdiscrim.signatures import checked_arguments

_MOST_CELLS = 10_000_000


def paired(vectors: Sequence[Any]) -> list[Factor]:
    factors = [as_factor(vector, "each argument") for vector in vectors]
    lengths = [len(factor) for factor in factors]
    if len(set(lengths)) > 1:
        raise RDiscrimError(
            f"all arguments must have the same length, not {lengths}. If the fit dropped rows, "
            "take the true classes of the rows in the prediction's index."
        )
    refuse_reordered_rows({f"argument {i + 1}": each.index for i, each in enumerate(factors)})
    return factors


def _counting_missing(factor: Factor, use_na: str) -> Factor:
    """The factor with NA as a last level, where `useNA` asks for one."""
    missing = factor.codes < 0
    if use_na == "no" or (use_na == "ifany" and not missing.any()):
        return factor
    return Factor(np.where(missing, len(factor.levels), factor.codes), [*factor.levels, np.nan])


@overload
def table(
    rows: VectorLike, columns: VectorLike, /, *, useNA: str = ..., dnn: Sequence[str] | None = ...
) -> pd.DataFrame: ...
@overload
def table(
    frame: PandasFrame, /, *, useNA: str = ..., dnn: Sequence[str] | None = ...
) -> pd.DataFrame: ...
@overload
def table(
    vector: VectorLike, /, *, useNA: str = ..., dnn: Sequence[str] | None = ...
) -> pd.Series[int]: ...
@overload
def table(
    *vectors: VectorLike, useNA: str = ..., dnn: Sequence[str] | None = ..., **named: VectorLike
) -> pd.DataFrame | pd.Series[int]: ...
@checked_arguments("table")
def table(
    *vectors: VectorLike, useNA: str = "no", dnn: Sequence[str] | None = None, **named: VectorLike
) -> pd.DataFrame | pd.Series[int]:
    """R's `table`: counts of one vector (a Series) or of two (a DataFrame).

    Parameters
    ----------
    vectors : one or two vectors of labels, or a frame of them. The first gives the rows.
    useNA : "no" leaves out pairs with a missing value; "ifany" and "always" count them.
    dnn : the names of the axes.
    named : vectors given by keyword, which names their axis.

    Returns
    -------
    A Series or DataFrame of counts. A categorical's unused levels are kept.

    >>> rd.table(predicted=["a", "b", "b"], truth=["a", "a", "b"])  # doctest: +NORMALIZE_WHITESPACE
    truth      a  b
    predicted
    a          1  0
    b          1  1
    """
    for name, value in named.items():
        if pd.api.types.is_scalar(value):
            raise RDiscrimError(
                f"table() has no argument '{name}'{suggestion(name, ['useNA', 'dnn'])}"
            )
    if len(vectors) == 1 and isinstance(frame := vectors[0], pd.DataFrame):
        vectors, named = (), {**{str(name): column for name, column in frame.items()}, **named}
    use_na = choose("useNA", useNA, ("no", "ifany", "always"))
    factors = [_counting_missing(each, use_na) for each in paired([*vectors, *named.values()])]
    names = [*[None] * len(vectors), *named] if dnn is None else np.ravel(dnn).tolist()
    if len(factors) not in (1, 2) or len(names) != len(factors):
        raise RDiscrimError("table() takes one or two vectors, and as many names in dnn.")
    axes = [
        pd.Index(factor.levels, object if np.nan in factor.levels else None, name=name)
        for factor, name in zip(factors, names, strict=True)
    ]
    if len(factors) == 1:
        return pd.Series(factors[0].counts(), index=axes[0])
    shape = len(axes[0]), len(axes[1])
    if shape[0] * shape[1] > _MOST_CELLS:
        raise RDiscrimError(
            f"a table of {shape[0]} by {shape[1]} levels is too large. Are these labels?"
        )
    # Missing values are counted in a first row and column, which are then dropped.
    height, width = shape[0] + 1, shape[1] + 1
    cells = np.multiply(factors[0].codes, width, dtype=np.intp)
    cells += factors[1].codes
    cells += width + 1
    counts = np.bincount(cells, minlength=height * width).reshape(height, width)
    return pd.DataFrame(counts[1:, 1:], *axes, copy=True)


def _counts(x: Any, margin: Any) -> Any:
    if np.ndim(margin) or margin not in (None, 1, 2) or (margin == 2 and np.ndim(x) == 1):
        raise RDiscrimError(f"'margin' is R's: 1 for rows or 2 for columns, not {margin!r}.")
    if not isinstance(x, pd.DataFrame | pd.Series):
        x = pd.Series(x) if np.ndim(x) == 1 else pd.DataFrame(np.atleast_2d(x))
    if not all(map(pd.api.types.is_numeric_dtype, pd.DataFrame(x).dtypes)):
        raise RDiscrimError("this needs counts, not labels. Call table() on the labels first.")
    return x


@overload
def prop_table(x: PandasFrame, margin: int | None = ...) -> pd.DataFrame: ...
@overload
def prop_table(x: PandasSeries, margin: int | None = ...) -> pd.Series[float]: ...
@overload
def prop_table(x: TableLike, margin: int | None = ...) -> pd.DataFrame | pd.Series[float]: ...
@checked_arguments("prop.table")
def prop_table(x: TableLike, margin: int | None = None) -> pd.DataFrame | pd.Series[float]:
    """R's `prop.table`: shares of the total, of each row (`margin=1`) or of each column (2).

    Parameters
    ----------
    x : a table of counts.
    margin : None, or R's number of the axis whose entries each sum to 1.

    Returns
    -------
    A table of the same shape.

    >>> rd.prop_table(rd.table(["a", "b", "b", "b"])).tolist()
    [0.25, 0.75]
    """
    counts = _counts(x, margin)
    if margin is None:
        return counts / counts.to_numpy().sum()
    if counts.ndim == 1:
        return counts / counts
    return counts / counts.to_numpy().sum(axis=2 - margin, keepdims=True)


@overload
def addmargins(A: PandasFrame, margin: int | Sequence[int] | None = ...) -> pd.DataFrame: ...
@overload
def addmargins(A: PandasSeries, margin: int | Sequence[int] | None = ...) -> pd.Series[Any]: ...
@overload
def addmargins(
    A: TableLike, margin: int | Sequence[int] | None = ...
) -> pd.DataFrame | pd.Series[Any]: ...
@checked_arguments("addmargins")
def addmargins(
    A: TableLike, margin: int | Sequence[int] | None = None
) -> pd.DataFrame | pd.Series[Any]:
    """R's `addmargins`: add a "Sum" row (`margin=1`), a "Sum" column (2), or both.

    Parameters
    ----------
    A : a table of counts.
    margin : R's number of the axis to extend; by default both.

    Returns
    -------
    The table with its sums.

    >>> rd.addmargins(rd.table([1, 2, 2], [1, 1, 2]))
         1  2  Sum
    1    1  0    1
    2    1  1    2
    Sum  2  1    3
    """
    both = margin is None or np.ravel(margin).tolist() in ([1, 2], [2, 1])
    counts = _counts(A, None if both else margin)
    values, axes = counts.to_numpy(), list(counts.axes)
    for axis in range(values.ndim) if both else [cast(int, margin) - 1]:
        values = np.concatenate([values, values.sum(axis=axis, keepdims=True)], axis=axis)
        axes[axis] = pd.Index([*axes[axis], "Sum"], name=axes[axis].name)
    return type(counts)(values, *axes)


def shared_levels(truth: Any, predicted: Any) -> tuple[Factor, Factor]:
    """Both vectors under the same levels: the first's, then any that only the second has."""
    a, b = paired([truth, predicted])
    known = Factor(np.arange(len(b.levels)), b.levels).recode(a.levels).codes >= 0
    extra = [level for level, shared in zip(b.levels, known, strict=True) if not shared]
    if (
        a.levels
        and extra
        and not known.any()
        and isinstance(a.levels[0], str) != isinstance(extra[0], str)
    ):
        raise RDiscrimError(
            f"the labels {listing(a.levels)} and {listing(b.levels)} cannot be compared. A blong "
            "holds codes 1 to K in level order: compare it with labels.cat.codes + 1."
        )
    levels = a.levels + extra if a.keep == "all" else sort_levels(a.levels + extra)
    return a.recode(levels), b.recode(levels)


@checked_arguments("sum(diag(prop.table(t)))")
def accuracy(truth: VectorLike, predicted: VectorLike) -> float:
    """R's `sum(diag(prop.table(table(truth, predicted))))`: the share of labels that agree.

    Parameters
    ----------
    truth, predicted : the true and the predicted label of each row.

    Returns
    -------
    A share. As in a table, pairs with a missing value are not counted; a missing prediction warns.

    >>> rd.accuracy(["a", "a", "b", None], ["a", "b", "b", "b"])
    0.6666666666666666
    """
    a, b = (factor.codes for factor in shared_levels(truth, predicted))
    counted = (a >= 0) & (b >= 0)
    if not counted.any():
        raise RDiscrimError("no row has both a true and a predicted class.")
    if unclassified := np.count_nonzero((a >= 0) & (b < 0)):
        warn(f"{unclassified} of {len(a)} rows have no predicted class and are not counted.")
    return float(np.mean(a[counted] == b[counted]))


def table_text(counts: pd.DataFrame) -> str:
    """A two-way table as R prints one."""
    corner, rows = str(counts.index.name or ""), [rformat.label(level) for level in counts.index]
    longest = max(map(rformat.width, rows))
    indent = max(2, rformat.width(corner) - longest)
    columns = [[str(count) for count in column] for column in counts.to_numpy().T]
    headers = [rformat.label(level) for level in counts.columns]
    body = rformat.grid([" " * indent + row for row in rows], headers, columns, corner)
    return f"{' ' * (indent + longest)}{counts.columns.name or ''}\n{body}"


def accuracy_text(counts: pd.DataFrame, rows: int) -> str:
    """The accuracy of a confusion table, and how many of its `rows` got no class."""
    right, total = np.trace(counts), counts.to_numpy().sum()
    lost = f"; {rows - total} could not be classified" if rows > total else ""
    return f"Accuracy: {rformat.number(right / total)} ({right} of {total}{lost})"
