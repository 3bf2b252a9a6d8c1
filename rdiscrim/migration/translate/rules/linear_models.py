"""`model.matrix`, what is asked of a linear or logistic fit, and car's tests."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    Axis,
    Formula,
    Frame,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, scalar
from rdiscrim.migration.translate.rules import formulas, model_results
from rdiscrim.migration.translate.rules.graphics_options import formula_sides
from rdiscrim.rlang.r_code import is_call, text_of


@rule("stats::model.matrix", "object, data")
def model_matrix(call: Arguments) -> Value:
    call.scope.needs_default("contrasts", "na.action")
    if call["object"].type != Formula():
        raise call["object"].unsuited("a formula")
    data = formulas.data_for(call.scope, call.code("object"), call.get("data"), False)[0]
    type_ = matrix(DOUBLE, replace(data.frame.rows.picked(), names="index"), Axis.named(least=1))
    node = tree.call("model_matrix", call["object"], data)
    return Value(node, replace(type_, is_marked=True), fresh=True)


def _fit(call: Arguments) -> Value:
    model_results.result_in(call, "object", "lm", "aov", "glm")
    return call["object"]


@rule("stats::deviance df.residual", "object")
def figure_of_fit(call: Arguments) -> Value:
    node = tree.attribute(_fit(call), call.name.replace(".", "_"))
    return scalar(node, DOUBLE if call.name == "deviance" else COUNT)


@rule("stats::nobs BIC", "object")
def by_rows_used(call: Arguments) -> Value:
    """A row of weight 0 counts only for the BIC of a glm."""
    fit = call.scope.repeatable(_fit(call), "fit")
    rows = py("{0}.df_residual + {0}.rank", fit)
    if call.name == "nobs":
        return scalar(rows, COUNT)
    rows = py("len({}.fitted_values)", fit) if getattr(fit.type, "name", "") == "glm" else rows
    return scalar(py("rd.aic({}, k=np.log({}))", fit, rows), DOUBLE)


@rule("stats::vcov", "object")
def covariance_of_estimates(call: Arguments) -> Value:
    model_results.result_in(call, "object", "lm", "glm")
    side = Axis.named(least=1)
    return Value(py("vcov({})", call["object"]), matrix(DOUBLE, side, side), fresh=True)


@rule("car::Anova", "mod, ..., type, white.adjust")
def marginal_anova(call: Arguments) -> Value:
    model_results.result_in(call, "mod", "lm", "aov")
    is_third = call.choice("type", "II", 2, "2", "III", 3, "3") in ("III", 3, "3")
    options = {"type": 3} if is_third else {}
    options |= {"white_adjust": True} if call.choice("white.adjust", False, True, "hc3") else {}
    node = tree.call("marginal_anova", call["mod"], **options)
    return Value(node, Frame((), Axis.named()), fresh=True)


@rule("car::leveneTest", "y, group, ..., data, center")
def levene_test(call: Arguments) -> Value:
    if is_call(call.code("y"), "~"):
        call.scope.needs_default("na.action")
        call.given = {"data" if name == "group" else name: c for name, c in call.given.items()}
        sides = formula_sides(call, "y")[0][::-1]
    else:
        sides = [to.vector(call.scope, call[name]) for name in ("y", "group")]
    center = text_of(call.code("center")) if "center" in call else "median"
    if center not in ("median", "mean") or center in call.scope.variables:
        raise Untranslatable("leveneTest() is translated for the median or the mean")
    node = tree.call("levene_test", *sides, **({"center": center} if "center" in call else {}))
    return Value(node, Frame((), Axis.named()), fresh=True)


@rule("car::vif", "mod")
def variance_inflation(call: Arguments) -> Value:
    model_results.result_in(call, "mod", "lm")
    return Value(tree.call("vif", call["mod"]), vector(DOUBLE, Axis.named(least=2)), fresh=True)
