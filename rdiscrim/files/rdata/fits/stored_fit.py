"""What the readers of R's fits give, and how they take R's lists apart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.objects import RObject, Type
from rdiscrim.formula.design import Design
from rdiscrim.models.family import Family
from rdiscrim.models.predictions import Classes


class StoredFit(NamedTuple):
    """`columns` are None if R kept only their number. A fit without terms may have a `design`."""

    rule: Family
    classes: Classes
    columns: Sequence[str] | None
    design: Design | None = None


def array_of(item: RObject) -> Array:
    """A numeric vector or array, in its own shape."""
    if item.type not in (Type.DOUBLE, Type.INTEGER):
        raise ValueError("a fit lacks one of its numeric fields")
    shape = tuple(item.attribute("dim").values) or -1
    values = np.where(np.isnan(item.values), np.nan, item.values)  # R's NA would signal
    return np.ascontiguousarray(values.reshape(shape, order="F"))


def axis_names(item: RObject, axis: int) -> list[str]:
    axes = item.attribute("dimnames").values
    return list(axes[axis].values if axes else item.attribute("names").values)


def classes_of(levels: Sequence[Any], groups: Sequence[Any] | None = None) -> Classes:
    """`groups` are the levels that had rows, if not all."""
    if not len(levels) or len(set(levels) - {None}) < len(levels):
        raise RDiscrimError("its levels are missing or repeated.")
    levels = list(levels)
    return Classes(levels, np.array([levels.index(group) for group in groups or levels]))


def refuse_non_finite(*estimates: Any) -> None:
    if not all(np.isfinite(each).all() for each in estimates):
        raise RDiscrimError("its estimates are not all finite.")
