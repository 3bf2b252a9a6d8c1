"""R's `scale`."""

from __future__ import annotations

from typing import Any, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import (
    Array,
    Scratch,
    by_columns,
    centred,
    each_block,
    empty_rows,
    read,
)
from rdiscrim.inputs.annotations import PandasFrame, PandasSeries, TableLike, Unlabelled
from rdiscrim.inputs.frames import NamedValues
from rdiscrim.inputs.matrix import aligned, as_matrix
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats import long_sums
from rdiscrim.stats.means import column_labels


@overload
def scale(
    x: Unlabelled, center: bool | TableLike = ..., scale: bool | TableLike = ...
) -> Array: ...
@overload
def scale(
    x: PandasFrame | PandasSeries, center: bool | TableLike = ..., scale: bool | TableLike = ...
) -> pd.DataFrame: ...
@overload
def scale(
    x: TableLike, center: bool | TableLike = ..., scale: bool | TableLike = ...
) -> Array | pd.DataFrame: ...
@checked_arguments("scale")
def scale(
    x: TableLike, center: bool | TableLike = True, scale: bool | TableLike = True
) -> Array | pd.DataFrame:
    """R's `scale`: subtract `center` from each column, then divide by `scale`.

    Parameters
    ----------
    x : rows of numbers. NA is skipped.
    center : True for the means, False for 0, or one number per column.
    scale : True for the root mean squares with divisor n − 1, False for 1, or one number per
        column.

    Returns
    -------
    An array, or for a frame a frame. Its `.attrs` hold the values used, under R's names
    "scaled:center" and "scaled:scale"; passed back in, they pair with columns by name.

    >>> rd.scale([[1, 10], [2, 20], [3, 30]]).tolist()
    [[-1.0, -1.0], [0.0, 0.0], [1.0, 1.0]]
    """
    matrix = as_matrix(x, "x")
    rows, p = matrix.rows, matrix.p

    def setting(given: Any, what: str, neutral: float) -> Array | None:
        """None if it is to be estimated."""
        if isinstance(given, bool | np.bool_):
            return None if given else np.full(p, neutral)
        return read(aligned(as_matrix(given, what, "row"), matrix.keys, p, what).rows)[0]

    centres, spreads = setting(center, "center", 0.0), setting(scale, "scale", 1.0)

    def figures(columns: Array, span: slice) -> tuple[Array, Array]:
        centre = long_sums.centres(columns) if centres is None else centres[span]
        return centre, long_sums.scales(columns, centre) if spreads is None else spreads[span]

    centre, spread = long_sums.of_columns(figures, rows)
    values, scratch = empty_rows(rows, p), Scratch()

    def work(span: slice) -> None:
        by_columns(np.divide, centred(rows, span, centre, scratch), spread, values[span])

    each_block(work, rows)
    if matrix.index is None:
        return values
    frame = pd.DataFrame(values, matrix.index, column_labels(matrix), copy=False)
    for name, used in (("scaled:center", centre), ("scaled:scale", spread)):
        frame.attrs[name] = NamedValues(used.tolist())
        frame.attrs[name].names = frame.columns.tolist()
    return frame
