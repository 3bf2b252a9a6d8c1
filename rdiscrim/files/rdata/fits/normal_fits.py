"""MASS's lda and qda, and klaR's rda."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import QR_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.fits.stored_fit import (
    StoredFit,
    array_of,
    axis_names,
    classes_of,
    refuse_non_finite,
)
from rdiscrim.files.rdata.language import function_of
from rdiscrim.files.rdata.objects import RObject, Type
from rdiscrim.models.family import Family, Options
from rdiscrim.models.lda.first_discriminants import FirstDiscriminants
from rdiscrim.models.lda.lda import Linear
from rdiscrim.models.qda.qda import Quadratic
from rdiscrim.models.rda.rda import Regularized


def _shared(family: type[Family], fit: RObject) -> tuple[Options, Array, Array, Array]:
    """With the options that the call spells out. Prediction depends on none of them."""
    options, call = dict(family.defaults), fit.element("call")
    for name in () if function_of(call) == "train" else options:  # train's method is the family
        if (given := call.element(name)).type in (Type.CHARACTER, Type.DOUBLE):
            options[name] = given.values[0]
    groups, columns = (axis_names(fit.element("means"), axis) for axis in (0, 1))
    prior, counts = (
        array_of(fit.element(name)).reshape(len(groups)) for name in ("prior", "counts")
    )
    means = array_of(fit.element("means")).reshape(len(groups), len(columns) or -1)
    return family.checked(options), prior, counts.astype(int), means


def _of_mass(rule: Family, fit: RObject) -> StoredFit:
    refuse_non_finite(*rule.estimates().values())
    groups, columns = (axis_names(fit.element("means"), axis) for axis in (0, 1))
    return StoredFit(rule, classes_of(fit.element("lev").values, groups), columns)


def read_lda(fit: RObject) -> StoredFit:
    """R's fit keeps no within covariance. In caret's lda2, it notes the tuning."""
    (options, prior, counts, means), family = _shared(Linear, fit), Linear
    svd, p = array_of(fit.element("svd")).ravel(), means.shape[1]
    scaling = array_of(fit.element("scaling")).reshape(p, len(svd))
    if len(tuned := fit.element("tuneValue").element("dimen").values):
        family = FirstDiscriminants
        options = family.checked({**options, "dimen": tuned[0]})
        scaling, svd = scaling[:, : options["dimen"]].copy(), svd[: options["dimen"]]
    rule = family(options, prior, counts, means, scaling, svd, np.empty((p, 0)), np.ones(p))
    return _of_mass(rule, fit)


def read_qda(fit: RObject) -> StoredFit:
    options, prior, counts, means = _shared(Quadratic, fit)
    groups, p = means.shape
    scaling = array_of(fit.element("scaling")).reshape(p, p, groups).transpose(2, 0, 1).copy()
    ldet = array_of(fit.element("ldet")).reshape(groups)
    return _of_mass(Quadratic(options, prior, counts, means, scaling, ldet), fit)


def in_own_units(rule: Linear | Quadratic, centre: Array, unit: Array) -> Family:
    """The rule for the columns as they were, before `centre` was taken off and `unit` divided."""
    rule = replace(rule, means=rule.means * unit + centre, scaling=rule.scaling / unit[:, None])
    if isinstance(rule, Linear):
        return replace(rule, spread=unit)
    return replace(rule, ldet=rule.ldet + 2 * np.log(unit).sum())


def read_rda(fit: RObject) -> StoredFit:
    classes, columns = classes_of(fit.element("classes").values), fit.element("varnames").values
    gamma, lambda_ = array_of(fit.element("regularization")).tolist()
    options = Regularized.checked({"gamma": gamma, "lambda_": lambda_})
    groups = len(classes.levels)
    means = array_of(fit.element("means")).reshape(-1, groups).T.copy()
    prior, p = array_of(fit.element("prior")).reshape(groups), means.shape[1]
    own = array_of(fit.element("covariances")).reshape(p, p, groups).transpose(2, 0, 1)
    pooled = array_of(fit.element("covpooled")).reshape(1, p, p)
    refuse_non_finite(prior, means, own, pooled)
    blends = (1 - lambda_) * own + lambda_ * pooled
    ridges = gamma * blends.trace(axis1=1, axis2=2) / p
    try:
        roots = np.linalg.cholesky((1 - gamma) * blends + ridges[:, None, None] * np.eye(p))
    except np.linalg.LinAlgError:
        raise RDiscrimError("a group's shrunk covariance is singular.") from None
    phrase, names = "a group's shrunk covariance is singular", Names(tuple(columns) or None)
    found = [
        triangular_whitener(root.T, 1, np.zeros(p), QR_TOLERANCE, phrase, names) for root in roots
    ]
    whiteners, ldet = map(np.array, zip(*found, strict=True))
    shrunk = np.empty((0, p)), np.concatenate([own, pooled]), whiteners, ridges, ldet
    return StoredFit(
        Regularized(options, prior, np.zeros(groups, int), means, *shrunk), classes, columns
    )
