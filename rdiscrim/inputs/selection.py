"""Which rows a fit uses: `subset` as a mask or positions, and `na_action`."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.frames import as_vector


def _refuse_labels(subset: Any, index: pd.Index[Any]) -> None:
    """pandas would match an Index, or a mask's index, by label. Refuse where that differs."""
    labels = subset.index if isinstance(subset, pd.Series) and subset.dtype.kind == "b" else subset
    if not isinstance(labels, pd.Index) or labels.equals(index) and labels is not subset:
        return
    if labels.isin(index).all():
        positions = labels if labels is subset else np.arange(len(labels))
        if not index.is_unique or not np.array_equal(index.get_indexer(labels), positions):
            raise RDiscrimError(
                "subset carries index labels, which here differ from row positions. For those "
                "labels pass data.index.isin(labels); for positions pass subset.to_numpy()."
            )


def subset_rows(subset: Any, n: int, index: pd.Index[Any] | None) -> Array | None:
    """The positions that a mask, a slice or a list of positions selects; None for all rows."""
    if subset is None:
        return None
    if isinstance(subset, str):
        raise RDiscrimError("a subset given as text needs a formula and data. Pass a boolean mask.")
    if isinstance(subset, slice):
        return np.arange(n)[subset]
    if index is not None:
        _refuse_labels(subset, index)
    values = pd.Series(as_vector(subset, "subset"))
    kind = pd.api.types.infer_dtype(values)
    if kind == "boolean":
        if len(values) != n:
            raise RDiscrimError(f"the subset mask has {len(values)} entries for {n} rows.")
        return np.flatnonzero(values.astype("boolean").to_numpy(dtype=bool, na_value=False))
    if len(values) and (
        kind not in ("integer", "floating") or values.isna().any() or (values % 1).any()
    ):
        raise RDiscrimError(
            "subset must be an R condition as text, a boolean mask, or row positions."
        )
    rows = values.to_numpy(dtype=np.intp, copy=True)
    if (rows < 0).any():
        raise RDiscrimError(
            f"subset has the negative position {rows.min()}. In R that leaves a row out, and in "
            "Python it counts from the end. To leave rows out, pass "
            f"np.setdiff1d(range({n}), rows); positions count from 0."
        )
    if (rows >= n).any():
        raise RDiscrimError(
            f"subset has position {rows.max()}, but there are {n} rows. Positions count from 0, "
            "so subtract 1 from R's row numbers."
        )
    return rows


def omits_missing(na_action: Any, default: bool) -> bool:
    """Whether incomplete rows are dropped, for R's names with or without the `na.`."""
    if na_action is None:
        return default
    if isinstance(na_action, str):
        na_action = na_action.removeprefix("na.").removeprefix("na_")
    return choose("na_action", na_action, ("omit", "exclude", "fail", "pass")) in (
        "omit",
        "exclude",
    )


def without(rows: Array | None, complete: Array | None) -> tuple[Array | None, int]:
    """The selected rows that are complete, and how many were not."""
    if complete is None:
        return rows, 0
    kept = np.flatnonzero(complete) if rows is None else rows[complete[rows]]
    dropped = len(complete if rows is None else rows) - len(kept)
    return (kept if dropped else rows), dropped
