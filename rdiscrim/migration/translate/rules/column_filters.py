"""caret's choices of the columns to leave out of a model."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.types import POSITION, Axis
from rdiscrim.migration.translate.core.value import Value
from rdiscrim.migration.translate.rules import rewriting
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Name


@rule("caret::nearZeroVar", "x, freqCut, uniqueCut")
def near_zero_variance(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    node = tree.call("near_zero_var", x, **call.options("freqCut", "uniqueCut"))
    return to.as_numpy(node, replace(POSITION, distinct=True), Axis.of())


@rule("caret::findCorrelation", "x, cutoff, verbose, names, exact")
def correlated_columns(call: Arguments) -> Value:
    call.choice("verbose", False)
    x, by_name = to.table(call.scope, call["x"]), call.choice("names", False, True)
    x = call.scope.repeatable(x, "correlations") if by_name else x
    node = tree.call("find_correlation", x, **call.options("cutoff", "exact"))
    if not by_name:
        return to.as_numpy(node, replace(POSITION, distinct=True), Axis.of())
    scope = call.scope.with_values(x=x, at=to.as_numpy(node, POSITION, Axis.of()))
    titles = rewriting.in_package("base::colnames", Name("x"))
    return rewriting.same_as(scope, r_code.call("[", titles, Name("at")))
