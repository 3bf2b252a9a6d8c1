"""Stepwise selection of the terms of `lm` and `glm`."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.types import Formula
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import model_results
from rdiscrim.rlang.r_code import Call, Code


def _bound(scope: Scope, code: Code) -> Value:
    """A formula, or a fit that stands for its own."""
    if isinstance(code, Call) and code.name == "formula" and len(code.arguments) == 1:
        code = code.arguments[0]
    value = scope.translate(code)
    if value.type != Formula() and getattr(value.type, "name", "") not in ("lm", "glm"):
        raise value.unsuited("a formula or a fit")
    return value


def _bounds(call: Arguments) -> dict[str, Value]:
    code = call.code("scope")
    given = {"upper": code}
    if isinstance(code, Call) and code.name == "list":
        given = dict(code.items())
    if "upper" not in given or given.keys() - {"lower", "upper"}:
        raise Untranslatable(f"{call.name}() is translated with a scope that names its upper end")
    return {name: _bound(call.scope, each) for name, each in given.items()}


@rule("stats::step MASS::stepAIC", "object, scope, scale, direction, trace, ..., k")
def step(call: Arguments) -> Value:
    scope, result = call.scope, model_results.result_in(call, "object", "lm", "glm")
    model_results.check_data_unchanged(scope, result)
    bounds = _bounds(call) if "scope" in call else {}
    direction = call.constant("direction", "both" if bounds else "backward")
    if call.choice("trace", 1, 0):
        scope.needs_default("sink", "OutDec", "scipen")
    options = {name: to.scalar(scope, each) for name, each in call.options("k", "trace").items()}
    node = tree.call("step", call["object"], direction, **bounds, **options)
    return Value(node, replace(result, data=None) if bounds else result, fresh=True)
