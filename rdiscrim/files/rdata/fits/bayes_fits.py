"""e1071's naiveBayes and klaR's NaiveBayes, which know their predictors only by name."""

from __future__ import annotations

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
from rdiscrim.formula.design import Coding, Design
from rdiscrim.formula.syntax import quote_name
from rdiscrim.models.naive_bayes.binned_density import POINTS
from rdiscrim.models.naive_bayes.kernel_bayes import KernelBayes
from rdiscrim.models.naive_bayes.naive_bayes import NaiveBayes


def _coding(table: RObject) -> Coding:
    if "table" not in table.classes:
        return Coding("numeric")
    levels = tuple(axis_names(table, 1))
    return Coding("factor", (False, True) if levels == ("FALSE", "TRUE") else levels)


def _design(fit: RObject) -> Design:
    tables, response = fit.element("tables").named(), "Y"
    if len(tables) < len(fit.element("tables").values) or not all(tables):
        raise RDiscrimError("its predictors' names are missing or repeated.")
    while response in tables:
        response += "_"
    codings = {quote_name(name): _coding(table) for name, table in tables.items()}
    return Design(f"{response} ~ .", (*tables, response), codings, {}, by_level=True)


def _marginal(table: RObject, groups: int) -> Array:
    """For each of its columns, each group's mean and deviation. A kernel density has neither."""
    if table.type == Type.LIST:
        return np.full((2, groups, 1), np.nan)
    figures = array_of(table).reshape(groups, -1)
    refuse_non_finite(figures)
    if "table" in table.classes:
        return np.array([figures, np.zeros_like(figures)])
    return figures.T[:, :, None]


def _marginals(fit: RObject, design: Design, groups: int) -> tuple[Array, Array, Array]:
    parts = [_marginal(table, groups) for table in fit.element("tables").values]
    means, deviations = np.concatenate(parts, axis=2)
    levels = [len(each.levels) * (each.kind == "factor") for each in design.codings.values()]
    return means, deviations, np.repeat(levels, design.widths)


def read_naive_bayes(fit: RObject) -> StoredFit:
    apriori, design = fit.element("apriori"), _design(fit)
    counts = array_of(apriori).astype(int)
    found = _marginals(fit, design, len(counts))
    rule = NaiveBayes(NaiveBayes.defaults, counts / counts.sum(), counts, *found)
    return StoredFit(rule, classes_of(axis_names(apriori, 0)), design.names, design)


def read_kernel_bayes(fit: RObject) -> StoredFit:
    classes, design = classes_of(fit.element("levels").values), _design(fit)
    groups, ends, heights = len(classes.levels), np.empty(0), np.empty(0)
    prior = array_of(fit.element("apriori")).reshape(groups)
    if kernels := [each.values for each in fit.element("tables").values if each.type == Type.LIST]:
        curves = [[[array_of(each.element(xy)) for xy in "xy"] for each in row] for row in kernels]
        if np.shape(curves) != (len(kernels), groups, 2, POINTS):
            raise RDiscrimError(f"its kernel densities do not have {POINTS} points.")
        points, heights = np.transpose(curves, (2, 1, 0, 3)).copy()
        ends = points[:, :, [0, -1]]
    refuse_non_finite(prior, ends, heights)
    options = {**KernelBayes.defaults, "usekernel": bool(kernels)}
    found = *_marginals(fit, design, groups), ends, heights
    rule = KernelBayes(options, prior, np.zeros(groups, int), *found)
    return StoredFit(rule, classes, design.names, design)
