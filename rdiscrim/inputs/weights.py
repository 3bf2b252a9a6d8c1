"""Numbers given per group: priors and misclassification costs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.labels import find_level, level_positions
from rdiscrim.inputs.level_order import refuse_open_order
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.rformat import label, number


def _positions(keys: Any, levels: Sequence[Any], what: str) -> list[int]:
    """The level that each key names. pandas' own numbering, if it names none, is their order."""
    table = level_positions(levels)
    found = [find_level(table, key) for key in keys]
    if -1 in found and isinstance(keys, pd.RangeIndex) and keys.equals(pd.RangeIndex(len(levels))):
        return list(keys)
    if -1 in found:
        name, known = label(list(keys)[found.index(-1)]), [label(level) for level in levels]
        raise RDiscrimError(
            f"invalid '{what}': '{name}' is not one of the groups {listing(known)}"
            + (suggestion(name, known) or ".")
        )
    if len(set(found)) < len(found):
        raise RDiscrimError(f"invalid '{what}': it names a group twice.")
    return found


def refuse_unnamed(values: Any, levels: Sequence[Any], what: str) -> None:
    """Refuse a prior or cost given by position, for levels whose order depends on the locale."""
    if values is None or isinstance(values, Mapping):
        return
    if isinstance(values, pd.Series | pd.DataFrame) and not any(
        isinstance(axis, pd.RangeIndex) for axis in values.axes
    ):
        return
    numbers = as_cost(values, levels) if what == "cost" else per_level(values, levels, what)
    named = "a frame with the labels on both axes" if what == "cost" else "label: number pairs"
    refuse_open_order(
        levels, f"which group each number in '{what}' is for", f"give '{what}' as {named}", numbers
    )


def per_level(values: Any, levels: Sequence[Any], what: str, needed: Array | None = None) -> Array:
    """One non-negative number per level, from a sequence in level order or a mapping by label.

    A mapping may leave out the levels that are not `needed`.
    """
    keys = values.keys() if isinstance(values, Mapping | pd.Series) else None
    try:
        vector = as_vector(list(values.values()) if isinstance(values, Mapping) else values, what)
        given = as_numbers(vector, what).astype(float)
    except RDiscrimError:
        given = np.array([np.nan])
    if not (np.isfinite(given) & (given >= 0)).all():
        raise RDiscrimError(f"invalid '{what}': give one number, 0 or more, for each group.")
    if keys is not None:
        found = _positions(keys, levels, what)
        if set(found) >= set(range(len(levels)) if needed is None else needed.tolist()):
            return np.bincount(found, given, minlength=len(levels))
    elif len(given) == len(levels):
        return given
    raise RDiscrimError(
        f"'{what}' is of incorrect length: it has {len(given)} entries, and needs one for each of "
        f"the {len(levels)} levels {listing(map(label, levels))}."
    )


def as_prior(prior: Any, levels: Sequence[Any], present: Array | None = None) -> Array:
    """The prior of the `present` levels, summing to exactly 1."""
    values = per_level(prior, levels, "prior", present)
    if round(values.sum(), 5) != 1:
        raise RDiscrimError(
            f"invalid 'prior': it sums to {number(values.sum())}, not 1. Divide it by its sum."
        )
    values = values if present is None else values[present]
    if not values.any():
        raise RDiscrimError("invalid 'prior': it is 0 for every group that has rows.")
    return np.asarray(values / values.sum())


def as_cost(cost: Any, levels: Sequence[Any]) -> Array:
    """K×K costs; the row is the true group and the column the predicted one."""
    values, k = read(as_matrix(cost, "cost").rows), len(levels)
    if values.shape != (k, k) or not (np.isfinite(values) & (values >= 0)).all():
        raise RDiscrimError(
            f"invalid 'cost': give a {k} x {k} matrix of numbers, 0 or more, with a row for each "
            f"true group and a column for each predicted one ({listing(map(label, levels))})."
        )
    if isinstance(cost, pd.DataFrame):
        rows, columns = (np.argsort(_positions(axis, levels, "cost")) for axis in cost.axes)
        return np.asarray(values[np.ix_(rows, columns)])
    return values
