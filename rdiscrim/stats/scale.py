"""R's `scale`."""

from __future__ import annotations

from typing import Any, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import column_norms
from rdiscrim.inputs.annotations import PandasFrame, PandasSeries, TableLike, Unlabelled
from rdiscrim.inputs.frames import NamedValues
from rdiscrim.inputs.matrix import aligned, as_matrix
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.means import column_labels, refined_means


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
    values = read(matrix.rows)

    def setting(given: Any, what: str, estimate: Array, neutral: float) -> Array:
        if isinstance(given, bool | np.bool_):
            return estimate if given else np.full(matrix.p, neutral)
        return read(aligned(as_matrix(given, what, "row"), matrix.keys, matrix.p, what).rows)[0]

    with np.errstate(all="ignore"):
        centre = setting(center, "center", refined_means(values, skip_missing=True), 0.0)
        values = values - centre
        known = ~np.isnan(values)
        estimate = column_norms(np.where(known, values, 0)) / np.sqrt(
            np.maximum(known.sum(axis=0) - 1, 1)
        )
        spread = setting(scale, "scale", estimate, 1.0)
        values /= spread
    if matrix.index is None:
        return values
    frame = pd.DataFrame(values, matrix.index, column_labels(matrix))
    for name, used in (("scaled:center", centre), ("scaled:scale", spread)):
        frame.attrs[name] = NamedValues(used.tolist())
        frame.attrs[name].names = frame.columns.tolist()
    return frame
