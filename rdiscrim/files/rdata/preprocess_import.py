"""What caret's `preProcess` learnt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdiscrim.core.projection import Projection
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.rdata.objects import RObject, Type
from rdiscrim.stats.pre_process import STEP_TITLES, PreProcess, Recipe, projection

_KNOWN = {*STEP_TITLES, "ignore"}


def _steps(item: RObject) -> dict[str, list[str]]:
    methods = item.element("method").named().items()
    return {name: list(step.values) for name, step in methods if len(step.values)}


def is_preprocessing(item: RObject) -> bool:
    """Whether it is a `preProcess` of steps that we have. Any other is only a list."""
    steps = _steps(item).keys() - {"ignore"} if "preProcess" in item.classes else set()
    return bool(steps) and steps <= _KNOWN


def _columns_by_step(item: RObject) -> dict[str, list[str]]:
    steps = _steps(item)
    if other := [name for name in steps if name not in _KNOWN]:
        raise RDiscrimError(
            f"caret's preprocessing {listing(other)} is not supported; center, scale and pca are."
        )
    return steps


def _rotation(item: RObject, columns: Sequence[str]) -> pd.DataFrame:
    stored = item.element("rotation")
    variables, components = stored.attribute("names").values, ["PC1"]  # one axis is a vector
    if axes := stored.attribute("dimnames").values:
        variables, components = (axis.values for axis in axes)
    if sorted(variables) != sorted(columns):
        raise RDiscrimError("caret's pca is supported only when it takes every predictor.")
    values = stored.values.reshape((len(variables), len(components)), order="F")
    return pd.DataFrame(values, list(variables), list(components)).loc[list(columns)]


def centre_and_unit(
    item: RObject, columns: Sequence[str]
) -> tuple[pd.Series[float], pd.Series[float]]:
    """What caret subtracts from each column, and what it then divides by."""
    if repeated := [name for name, count in Counter(columns).items() if count > 1]:
        raise RDiscrimError(
            f"two of its columns are named {listing(repeated)}, and caret preprocesses only one. "
            "Rename that column, and fit again."
        )
    steps = _columns_by_step(item)
    means, deviations = item.element("mean").named(), item.element("std").named()
    centre = [means[name] if name in steps.get("center", ()) else 0.0 for name in columns]
    unit = [deviations[name] if name in steps.get("scale", ()) else 1.0 for name in columns]
    if not np.isfinite([centre, unit]).all() or not all(unit):
        raise RDiscrimError("its preprocessing has a mean or a scale that cannot be used.")
    return pd.Series(centre, list(columns), float), pd.Series(unit, list(columns), float)


def pca_columns(item: RObject) -> list[str]:
    """The columns that become components; none if there is no such step, or no preprocessing."""
    return [] if item.type == Type.NULL else _columns_by_step(item).get("pca", [])


def pca_projection(item: RObject) -> Projection:
    columns = pca_columns(item)
    centre, unit = (each.to_numpy() for each in centre_and_unit(item, columns))
    return projection(centre, unit, _rotation(item, columns).to_numpy(), None)


def imported_preprocessing(item: RObject) -> PreProcess:
    steps = _columns_by_step(item)
    ignored = steps.pop("ignore", [])
    columns, *others = steps.values() or [[]]
    if not columns or any(set(each) != set(columns) for each in others):
        raise RDiscrimError("its preprocessing does not treat all of its columns alike.")
    centre, unit = centre_and_unit(item, columns)
    count = item.element("pcaComp").values
    return PreProcess(
        centre if "center" in steps else None,
        unit if "scale" in steps else None,
        _rotation(item, columns) if "pca" in steps else None,
        Recipe(
            tuple(steps),
            float(item.element("thresh").values[0]),
            int(count[0]) if len(count) else None,
        ),
        tuple(columns),
        tuple(ignored),
        int(item.element("dim").values[0]),
    )
