"""Our model from MASS's fit, or from caret's `train` around one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.rdata.language import deparse
from rdiscrim.files.rdata.objects import NULL, RObject, Type, symbol
from rdiscrim.files.rdata.terms_import import imported_design
from rdiscrim.formula.design import Design
from rdiscrim.models.families import FAMILIES, family_named
from rdiscrim.models.family import Family, Options
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import Classes

_ROUNDING = 1e-9  # what undoing caret's scaling may leave of a mean of 0


def is_model(item: RObject) -> bool:
    return any(name == "train" or name in FAMILIES for name in item.classes)


def _preprocessing(steps: RObject, columns: Sequence[str]) -> tuple[Array, Array]:
    """What caret subtracts from each column, and what it then divides by."""
    methods = {name: step.values for name, step in steps.element("method").named().items()}
    other = [name for name in methods if name not in ("center", "scale", "ignore")]
    if other := [name for name in other if methods[name]]:
        raise RDiscrimError(
            f"caret's preprocessing {listing(other)} is not supported; only center and scale are."
        )
    means, deviations = steps.element("mean").named(), steps.element("std").named()
    centre = [means[name] if name in methods.get("center", ()) else 0.0 for name in columns]
    unit = [deviations[name] if name in methods.get("scale", ()) else 1.0 for name in columns]
    return np.array(centre), np.array(unit)


def _options(family: type[Family], call: RObject) -> Options:
    """The options that the call spells out. Prediction depends on none of them."""
    options = dict(family.defaults)
    for name in options:
        if (given := call.element(name)).type in (Type.CHARACTER, Type.DOUBLE):
            options[name] = given.values[0]
    return family.checked(options)


def _call_text(name: str, call: RObject) -> str:
    """As R prints it, without the first argument's name."""
    values, tags = [symbol(name), *call.values[1:]], ["", "", *call.tags[2:]]
    return deparse(RObject(Type.CALL, values, tags=tags[: len(values)]))


def _check_indicators(design: Design, means: Array) -> None:
    """Under levels 0, 1, 2… other contrasts have the default's names, but can go below zero."""
    lowest = dict(zip(design.names, means.min(axis=0), strict=True))
    for text, coding in design.codings.items():
        names = [text + suffix for suffix in coding.suffixes(True)]
        if coding.kind == "factor" and any(lowest.get(name, 0) < -_ROUNDING for name in names):
            raise RDiscrimError(f"{text} has other contrasts than R's default.")


def imported_model(item: RObject) -> Model:
    """The model that predicts as R's does. One that would not is refused, with the reason."""
    fit, steps = item, NULL
    if "train" in item.classes:
        fit, steps = item.element("finalModel"), item.element("preProcess")
        method = item.element("method").values[0]
        if [method] != fit.classes or not is_model(fit):
            raise RDiscrimError(f"caret's method '{method:.60}' is not supported.")
    family = family_named(fit.classes[0])
    fields = {
        name: value.values.reshape(tuple(value.attribute("dim").values) or -1, order="F")
        for name, value in fit.named().items()
        if value.type in (Type.DOUBLE, Type.INTEGER)
    }
    groups, columns = (axis.values for axis in fit.element("means").attribute("dimnames").values)
    centre, unit = np.zeros(fields["means"].shape[1]), np.ones(fields["means"].shape[1])
    if steps.type != Type.NULL:
        centre, unit = _preprocessing(steps, columns)
    fields["means"] = fields["means"].reshape(len(groups), len(columns) or -1) * unit + centre
    fields["prior"] = fields["prior"].reshape(len(groups)).astype(float)
    fields["counts"] = fields["counts"].reshape(len(groups)).astype(int)
    rule = family.from_r(_options(family, fit.element("call")), fields, unit)
    if not all(np.isfinite(values).all() for values in rule.estimates().values()):
        raise RDiscrimError("its estimates are not all finite.")
    levels = list(fit.element("lev").values)
    if len(set(levels) - {None}) < len(levels) or not all(isinstance(x, str) for x in columns):
        raise RDiscrimError("its levels or column names are missing or repeated.")
    classes = Classes(levels, np.array([levels.index(group) for group in groups]))
    design = None
    if item.element("terms").type != Type.NULL:
        design = imported_design(item, columns)
        _check_indicators(design, rule.means)
    call = _call_text(family.name if fit is item else "train", item.element("call"))
    dropped = len(item.element("na.action").values)
    return Model(rule, classes, tuple(columns) or None, design, call, dropped)
