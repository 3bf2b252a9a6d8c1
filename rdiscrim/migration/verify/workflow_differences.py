"""Where R's `rda`, `naiveBayes`, `train`, `prcomp`, `mvrnorm` or `glm` differs by accident.

A difference is known only if its cause is there, and all that the cause leaves alone agrees.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.comparison.python_forms import named_fields, result_fields
from rdiscrim.core.blocks import Array, read
from rdiscrim.formula.design import predictors
from rdiscrim.formula.model_frame import either_training
from rdiscrim.migration.verify.twin_calls import TwinCall
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.glm.glm import Logistic
from rdiscrim.models.naive_bayes.kernel_bayes import KernelBayes
from rdiscrim.models.naive_bayes.naive_bayes import NaiveBayes
from rdiscrim.models.predictions import Prediction
from rdiscrim.results import Fields
from rdiscrim.stats.prcomp import PrincipalComponents
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import compare

SEPARATED = "the classes are all but separated, where rounding decides the coefficients."

_UNDERFLOWS = -700  # exp() of less than about this is no ordinary double
_NO_VARIANCE = 1e-10  # of a component's standard deviation, beside the first's


def _remote_rows(twin: TwinCall) -> Array:
    """For rda, the rows with NA or with no density left; for naiveBayes, those that lose any."""
    assert twin.fit is not None
    model = model_of(twin.fit.result)
    rule, rows = model.rule, read(model.matrix(twin.arguments.get("newdata")).rows)
    if not isinstance(rule, NaiveBayes | KernelBayes):
        return np.asarray(
            ~(rule.scorer(rule.prior, "plug-in", 0)(rows)[0].max(axis=0) > _UNDERFLOWS)
        )
    varies = rule.deviations > 0
    squares = ((rows[:, None] - rule.means)[:, varies] / rule.deviations[varies]) ** 2
    return np.asarray((-squares / 2 < _UNDERFLOWS).any(axis=1))


def _rows(value: Any, kept: Array) -> Any:
    if isinstance(value, Prediction | Mapping):
        return {name: _rows(value[name], kept) for name in ("class", "posterior")}
    return value[kept].reset_index(drop=True) if len(value) == len(kept) else value


def _with_signs_of(theirs: Any, ours: Any, arbitrary: list[str]) -> Any:
    """`ours` with R's sign for each component, and R's values for the `arbitrary` ones."""
    if isinstance(ours, Fields):
        fields = result_fields(ours) or {}
        signed = {k: _with_signs_of(theirs.get(k), v, arbitrary) for k, v in fields.items()}
        return named_fields(signed, "result")
    if not isinstance(ours, pd.DataFrame) or np.shape(theirs) != ours.shape:
        return ours
    changed = ours.copy()
    for name in ours.filter(regex=r"^PC\d+$").columns.intersection(theirs.columns):
        mine, other = ours[name].to_numpy(), theirs[name].to_numpy()
        changed[name] = other if name in arbitrary else mine * np.sign(np.nansum(mine * other))
    return changed


def _along_axes(twin: TwinCall, rows: Any) -> Array:
    """How far drawn rows are from the mean along each principal axis, whatever its sign."""
    axes = np.linalg.eigh(np.atleast_2d(twin.arguments["Sigma"]))[1]
    return np.asarray(np.abs((np.atleast_2d(rows) - np.asarray(twin.arguments["mu"])) @ axes))


def known_accident(twin: TwinCall, theirs: Any, tolerance: float) -> str | None:
    """The reason for a difference, if that accounts for all of it."""
    name, ours, made = twin.capture.name, twin.result, (twin.fit or twin).result
    if name in ("predict.rda", "predict.naiveBayes", "predict.NaiveBayes"):
        kept = ~_remote_rows(twin)
        reason = "R's densities underflowed in remote rows, or it classified a row with NA"
        ours, theirs = _rows(ours, kept), _rows(theirs, kept)
    elif name == "predict.train":
        reason = "R dropped the rows with NA, and rdiscrim keeps their places"
        ours = ours.dropna().reset_index(drop=True)
        theirs = theirs.reset_index(drop=True)
    elif name.endswith(("prcomp", "preProcess")):
        reason = "a component has the opposite sign, or no variance, so that rounding decides R's"
        arbitrary = []
        if isinstance(made, PrincipalComponents):
            flat = np.flatnonzero(made.sdev < _NO_VARIANCE * made.sdev[0])
            arbitrary = [f"PC{j + 1}" for j in flat]
        ours = _with_signs_of(theirs, ours, arbitrary)
    elif name == "mvrnorm":
        reason = "an axis of Sigma has the opposite sign, which rounding decides"
        ours, theirs = _along_axes(twin, ours), _along_axes(twin, theirs)
    else:
        return None
    return reason if compare(ours, theirs, tolerance=tolerance) else None


def _candidates(selection: TwinCall) -> int:
    given = selection.arguments
    return either_training(given["x"], given.get("grouping"), given.get("data")).x.p


def why_unrepeatable(twin: TwinCall) -> str | None:
    """Why R's numbers are no standard for a model, or for a prediction from it."""
    fit, name = twin.fit or twin, twin.capture.name
    leaves_out = fit.arguments.keys() & {"subset", "na_action"}
    if name == "predict.train" and leaves_out and "newdata" not in twin.arguments:
        return "without newdata, caret also predicts the rows that were left out."
    if name == "greedy.wilks" and len(fit.result.results) == 2 == _candidates(fit):
        return "of exactly two variables, klaR never takes the second."
    steps = np.ravel(fit.arguments.get("preProcess", fit.arguments.get("method", ""))).tolist()
    if "YeoJohnson" in steps:
        return "caret skips YeoJohnson unless x is a data frame, and finds its power only to 1e-4."
    if "medianImpute" in steps and name == "predict.train":
        return "caret's predict drops the rows with NA, which rdiscrim fills."
    if fit.arguments.get("usekernel") or str(fit.arguments.get("method")) == "nb":
        return "klaR's kernel densities hang on rounding, in their gaps and between their points."
    is_unscaled = name == "predict.prcomp" and fit.result.scale is False
    if is_unscaled and wire.decode(fit.capture.result)["scale"] is not False:
        return "R kept the units of an earlier scale(), and divides newdata by them again."
    rule = model_of(fit.result).rule if isinstance(fit.result, Fit) else None
    if isinstance(rule, Logistic) and (rule.saturated or not rule.converged):
        return SEPARATED
    if name == "predict.naiveBayes" and (design := model_of(fit.result).design):
        variables = (design.terms.variables[i] for i in predictors(design.terms))
        if any(variable.kind != "name" for variable in variables):
            return "e1071 leaves a transformed term out of its predictions, and rdiscrim uses it."
    if isinstance(rule, NaiveBayes) and rule.options["laplace"]:
        data = pd.DataFrame(fit.arguments.get("data", fit.arguments.get("x")))
        texts = [
            name for name, dtype in data.dtypes.items() if dtype.kind == "O" and dtype != "category"
        ]
        if set(texts) & set(fit.result.tables):
            return "with laplace, e1071's probabilities for a text column do not sum to 1."
    return None
