"""A model's `weights`: an R expression in the data's columns, or a number for each row."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.scope import Scope
from rdiscrim.formula.syntax import parse
from rdiscrim.formula.values import Numbers, vector
from rdiscrim.inputs.cells import as_numbers, row_name
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.pairing import index_of, refuse_reordered_rows


def all_weights(weights: Any, scope: Scope) -> Numbers:
    """A weight for each of the frame's rows, with NaN for NA."""
    if isinstance(weights, str):
        values = vector(scope.per_row(parse(weights)), f"weights = {weights}")
    else:
        values = as_numbers(as_vector(weights, "weights"), "weights")
        if len(values) != scope.frame.n:
            raise RDiscrimError(
                f"variable lengths differ: there are {len(values)} weights for {scope.frame.n} "
                "rows. Give one for every row of the data, before any subset."
            )
        refuse_reordered_rows({"data": scope.frame.index, "weights": index_of(weights)})
    return Numbers(np.asarray(values, dtype=float))


def fitted_weights(weights: Any, scope: Scope, rows: Array | None) -> Array | None:
    """The weights of the `rows` to be fitted, which have no NA."""
    if weights is None:
        return None
    values = all_weights(weights, scope).data
    values = values if rows is None else values[rows]
    if len(bad := np.flatnonzero((values < 0) | np.isinf(values))):
        row = row_name(scope.frame.index, int(bad[0] if rows is None else rows[bad[0]]))
        raise RDiscrimError(
            f"negative or infinite weights are not allowed: {row} has {values[bad[0]]:g}."
        )
    return values
