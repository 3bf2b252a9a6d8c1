"""R's binomial glm, and the mda package's fda and mda. None of them keeps the groups' means."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.fits.stored_fit import (
    StoredFit,
    array_of,
    axis_names,
    classes_of,
    refuse_non_finite,
)
from rdiscrim.files.rdata.objects import RObject, Type
from rdiscrim.models.fda.fda import Flexible
from rdiscrim.models.fda.optimal_scoring import Variates
from rdiscrim.models.fda.polynomial_basis import polynomial_terms
from rdiscrim.models.glm.glm import Logistic
from rdiscrim.models.mda.mda import Mixture

_SATURATED = 10 * np.finfo(float).eps


def is_logistic(fit: RObject) -> bool:
    family = fit.element("family")
    return [*family.element("family").values, *family.element("link").values] == [
        "binomial",
        "logit",
    ]


def _response_levels(fit: RObject) -> Sequence[Any]:
    kind = fit.element("terms").attribute("dataClasses").values[0]
    if kind in ("logical", "numeric"):
        return (False, True) if kind == "logical" else (0, 1)
    if kind not in ("factor", "ordered"):
        raise RDiscrimError("its response is not one class for each row.")
    if fit.element("model").type == Type.NULL:
        raise RDiscrimError("R kept no labels for its classes. Fit it with model = TRUE.")
    return fit.element("model").values[0].attribute("levels").values


def _covariance(fit: RObject, width: int) -> Array:
    """From the triangle of the last weighted regression, whose columns R has reordered."""
    rank = int(fit.element("rank").values[0])
    kept = fit.element("qr").element("pivot").values[:rank] - 1
    inverse = np.linalg.inv(np.triu(array_of(fit.element("R"))[:rank, :rank]))
    covariance = np.full((width, width), np.nan)
    covariance[np.ix_(kept, kept)] = inverse @ inverse.T
    return covariance


def read_glm(fit: RObject) -> StoredFit:
    if not is_logistic(fit):
        raise RDiscrimError("only the binomial family with the logit link is supported.")
    if fit.element("offset").type != Type.NULL:
        raise RDiscrimError("an offset is not supported.")
    if any(fit.element(name).type == Type.NULL for name in ("y", "R", "qr", "prior.weights")):
        raise RDiscrimError("R's fit lacks its y, its weights or its QR decomposition.")
    if len(fit.element("obsLevels").values) and len(fit.element("xlevels").values):
        raise RDiscrimError("caret's glm with factors in x is not supported. Use a formula.")
    levels = _response_levels(fit)
    y, weights = array_of(fit.element("y")), array_of(fit.element("prior.weights"))
    if len(levels) != 2 or not np.isin(y, (0, 1)).all():
        raise RDiscrimError("its response is not two classes.")
    coefficients, names = (
        array_of(fit.element("coefficients")),
        axis_names(fit.element("coefficients"), 0),
    )
    refuse_non_finite(coefficients[~np.isnan(coefficients)])
    intercept = bool(fit.element("terms").attribute("intercept").values[0])
    columns, counts = names[intercept:], np.bincount(y.astype(int), minlength=2)
    figures = {
        name: fit.element(name).values[0]
        for name in ("deviance", "iter", "converged", "aic", "rank")
    }
    fitted, trials = array_of(fit.element("fitted.values")), None
    if (weights != 1).any():
        trials = np.array([*np.bincount(y.astype(int), weights, 2), np.count_nonzero(weights)])
    rule = Logistic(
        {"family": "binomial"},
        counts / counts.sum(),
        counts,
        np.full((2, len(columns)), np.nan),
        intercept,
        coefficients,
        _covariance(fit, len(names)),
        float(figures["deviance"]),
        int(figures["iter"]),
        bool(figures["converged"]),
        bool(np.minimum(fitted, 1 - fitted).min() < _SATURATED),
        None if trials is None else float(figures["aic"] - 2 * figures["rank"]),
        trials,
    )
    return StoredFit(rule, classes_of(levels), fit.element("xNames").values or columns)


def _variates(fit: RObject, coefficients: Array) -> Variates:
    """A variate is the regression's fit of a score, over α√(1 − α²) for its correlation α."""
    percent, values = (array_of(fit.element(name)) for name in ("percent.explained", "values"))
    d, kept = len(percent), ~np.isnan(coefficients[1:]).any(axis=1)
    scores = array_of(fit.element("theta.mod")).reshape(coefficients.shape[1], -1)[:, :d]
    refuse_non_finite(values, scores)
    if not (values[:d] * (1 - values[:d]) > 0).all():
        raise RDiscrimError("its predictors separate the groups exactly.")
    fitted = np.nan_to_num(coefficients) @ scores
    centre = np.linalg.lstsq(fitted[1:].T, -fitted[0], rcond=None)[0]
    weights = fitted / np.sqrt(values[:d] * (1 - values[:d]))
    centroids = array_of(fit.element("means")).reshape(-1, d)
    refuse_non_finite(weights, centroids)
    return Variates(centre, weights[1:], centroids, values, percent, kept)


def read_fda(fit: RObject) -> StoredFit:
    """Or its subclass, mda."""
    regression = fit.element("fit")
    if regression.classes != ["polyreg"]:
        raise RDiscrimError("of its regression methods, only polyreg is supported.")
    degree, monomial = (regression.element(name).values[0] for name in ("degree", "monomial"))
    terms = axis_names(regression.element("coefficients"), 0)[1:]
    coefficients = array_of(regression.element("coefficients")).reshape(len(terms) + 1, -1)
    given = {"degree": int(degree), "monomial": bool(monomial)}
    p = len(terms if degree == 1 else terms[0])  # a term's name has each column's power
    if len(polynomial_terms(p, int(degree), bool(monomial))) != len(terms):
        raise RDiscrimError("its polynomial's terms are not those of polyreg.")
    confusion = fit.element("confusion")
    classes, counts = classes_of(axis_names(confusion, 1)), array_of(confusion).sum(axis=0)
    prior = array_of(fit.element("prior")).reshape(len(counts))
    shared = (
        prior,
        counts.astype(int),
        np.full((len(counts), p), np.nan),
        *_variates(fit, coefficients),
    )
    if "mda" not in fit.classes:
        rule = Flexible(Flexible.checked({**Flexible.defaults, **given}), *shared)
    else:
        shares = [array_of(each) for each in fit.element("sub.prior").values]
        sizes, deviance = list(map(len, shares)), float(fit.element("deviance").values[0])
        options = Mixture.checked({**Mixture.defaults, **given, "subclasses": sizes})
        rule = Mixture(options, *shared, np.array(sizes), np.concatenate(shares), deviance)
    return StoredFit(rule, classes, terms if degree == 1 else None)
