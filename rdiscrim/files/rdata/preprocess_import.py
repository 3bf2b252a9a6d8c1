"""What caret's `preProcess` and R's `prcomp` learnt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.core.shaping import Shaping
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.rdata.fits.stored_fit import array_of, axis_names, refuse_non_finite
from rdiscrim.files.rdata.objects import RObject, Type
from rdiscrim.stats.prcomp import PrincipalComponents
from rdiscrim.stats.pre_process import STEP_TITLES, PreProcess
from rdiscrim.stats.recipe import Learnt, Recipe

_OF_ALL_COLUMNS = {"center", "scale", "pca"}  # so R lists the columns in order
_FUDGE = 0.2


def _steps(item: RObject) -> dict[str, list[str]]:
    methods = item.element("method").named().items()
    return {
        name: list(step.values) for name, step in methods if len(step.values) and name != "ignore"
    }


def is_preprocessing(item: RObject) -> bool:
    """Whether it is a `preProcess` that we read by itself. Any other is only a list."""
    steps = _steps(item).keys() if "preProcess" in item.classes else set()
    return bool(steps) and steps <= _OF_ALL_COLUMNS


def columns_by_step(item: RObject) -> dict[str, list[str]]:
    steps = _steps(item)
    if other := [name for name in steps if name not in (*STEP_TITLES, "remove")]:
        raise RDiscrimError(f"caret's preprocessing {listing(other)} is not supported.")
    if "range" in steps and item.element("rangeBounds").values.tolist() != [0, 1]:
        raise RDiscrimError("caret's preprocessing 'range' is supported only from 0 to 1.")
    if any(each.element("fudge").values[0] != _FUDGE for each in item.element("bc").values):
        raise RDiscrimError("caret's preprocessing 'BoxCox' is supported only with its own fudge.")
    return steps


def _rotation(item: RObject, columns: Sequence[str]) -> Array:
    stored = item.element("rotation")
    variables = axis_names(stored, 0)
    if sorted(variables) != sorted(columns):
        raise RDiscrimError("caret's pca is supported only when it takes every predictor.")
    axes = array_of(stored).reshape(len(variables), -1)  # one axis is a vector
    return pd.DataFrame(axes, variables).loc[list(columns)].to_numpy()


def learnt_steps(item: RObject, columns: Sequence[str]) -> Learnt:
    """For rows with these `columns`."""
    if repeated := [name for name, count in Counter(columns).items() if count > 1]:
        raise RDiscrimError(
            f"two of its columns are named {listing(repeated)}, and caret preprocesses only one. "
            "Rename that column, and fit again."
        )
    steps = columns_by_step(item)
    kept = [name for name in columns if name not in steps.get("remove", ())]

    def figures(step: str, stored: Mapping[str, float], otherwise: float) -> Array:
        changed = set(steps.get(step, ()))
        return np.array([stored[name] if name in changed else otherwise for name in kept], float)

    centre = figures("center", item.element("mean").named(), 0)
    unit = figures("scale", item.element("std").named(), 1)
    if "range" in steps:
        ends = pd.DataFrame(
            array_of(item.element("ranges")), columns=axis_names(item.element("ranges"), 1)
        )
        centre, unit = figures("range", ends.iloc[0], 0), figures("range", ends.diff().iloc[1], 1)
    if not np.isfinite(np.append(centre, unit)).all() or not unit.all():
        raise RDiscrimError("its preprocessing has a mean or a scale that cannot be used.")
    shaping = None
    if steps.keys() - {*_OF_ALL_COLUMNS, "range"}:
        powers = {
            k: each.element("lambda").values[0] for k, each in item.element("bc").named().items()
        }
        none = dict.fromkeys(kept, np.nan)  # for a matrix, caret lists the step and skips it
        shaping = Shaping(
            np.isin(columns, kept),
            figures("BoxCox", powers, np.nan),
            figures("YeoJohnson", none | item.element("yj").named(), np.nan),
            figures("medianImpute", item.element("median").named(), np.nan) * unit + centre,
        )
    return Learnt(shaping, centre, unit, _rotation(item, kept) if "pca" in steps else None)


def imported_preprocessing(item: RObject) -> PreProcess:
    steps = columns_by_step(item)
    columns, *others = steps.values()
    if any(set(each) != set(columns) for each in others):
        raise RDiscrimError("its preprocessing does not treat all of its columns alike.")
    thresh, count = float(item.element("thresh").values[0]), item.element("pcaComp").values
    return PreProcess(
        Recipe(tuple(steps), thresh, int(count[0]) if len(count) else None),
        learnt_steps(item, columns),
        tuple(columns),
        tuple(item.element("method").element("ignore").values),
        int(item.element("dim").values[0]),
    )


def imported_components(item: RObject) -> PrincipalComponents:
    rotation, scores = item.element("rotation"), item.element("x")
    names, components = axis_names(rotation, 0) or None, axis_names(rotation, 1)
    center, scale = (
        False if each.type == Type.LOGICAL else pd.Series(array_of(each), names)
        for each in map(item.element, ("center", "scale"))
    )
    axes = pd.DataFrame(array_of(rotation), names, components)
    refuse_non_finite(axes.to_numpy(), np.asarray(center), np.asarray(scale))
    x = None
    if scores.type != Type.NULL:
        x = pd.DataFrame(array_of(scores), axis_names(scores, 0) or None, components)
    keys = tuple(names) if names else None
    return PrincipalComponents(array_of(item.element("sdev")), axes, center, scale, x, keys)
