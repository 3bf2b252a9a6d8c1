"""Our model from MASS's fit, or from caret's `train` around one."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.language import deparse, function_of
from rdiscrim.files.rdata.objects import NULL, RObject, Type, symbol
from rdiscrim.files.rdata.preprocess_import import centre_and_unit, pca_columns, pca_projection
from rdiscrim.files.rdata.terms_import import imported_design
from rdiscrim.formula.design import Design
from rdiscrim.models.families import FAMILIES, family_named
from rdiscrim.models.family import Family, Options
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import Classes

_ROUNDING = 1e-9  # what undoing caret's scaling may leave of a mean of 0


def is_model(item: RObject) -> bool:
    known = (name for name in item.classes if name in FAMILIES)
    return "train" in item.classes or any(family_named(name).r_package for name in known)


def _options(family: type[Family], call: RObject) -> Options:
    """The options that the call spells out. Prediction depends on none of them."""
    options = dict(family.defaults)
    if function_of(call) == "train":  # saved from a trained model: its method is the family
        return family.checked(options)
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
        name: value.values.reshape(tuple(value.attribute("dim").values) or -1, order="F").copy()
        for name, value in fit.named().items()
        if value.type in (Type.DOUBLE, Type.INTEGER)
    }
    groups, columns = (axis.values for axis in fit.element("means").attribute("dimnames").values)
    centre, unit = np.zeros(fields["means"].shape[1]), np.ones(fields["means"].shape[1])
    projection = pca_projection(steps) if pca_columns(steps) else None
    if projection:  # which refuses a name that is there twice
        centre_and_unit(steps, item.element("coefnames").values)
    if projection and projection.names != tuple(columns):
        raise RDiscrimError("caret's pca is supported only when it takes every predictor.")
    if steps.type != Type.NULL and not projection:
        centre, unit = (each.to_numpy() for each in centre_and_unit(steps, columns))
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
    design, columns = None, pca_columns(steps) or columns
    if item.element("terms").type != Type.NULL:
        design = imported_design(item, columns)
        _check_indicators(design, rule.means if projection is None else projection.centre[None])
    call = _call_text(family.name if fit is item else "train", item.element("call"))
    dropped = len(item.element("na.action").values)
    keys, trained = tuple(columns) or None, fit is not item
    return Model(rule, classes, keys, design, call, dropped, projection=projection, trained=trained)
