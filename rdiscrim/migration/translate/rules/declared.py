"""The one rule for every model and test whose twin's entry declares what it takes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.types import Formula, Frame, ListOf, Record, Result
from rdiscrim.migration.translate.core.value import Value
from rdiscrim.migration.translate.rules import model_results, models
from rdiscrim.twins.declarations import Declaration, declarations


def _has_formula(call: Arguments) -> bool:
    first = next((name for name in ("formula", call.parameters[0]) if name in call), None)
    return first is not None and (first == "formula" or call[first].type == Formula())


def _by_formula(call: Arguments) -> tuple[list[Any], dict[str, Any], Result]:
    first = "formula" if "formula" in call else call.parameters[0]
    return models.training(call, first, "data" if "data" in call else call.parameters[1])


def _by_argument(
    call: Arguments, declared: Declaration
) -> tuple[list[Any], dict[str, Any], Result]:
    """R pairs rows and columns by position, and a twin by label where it is given labels."""
    scope, leading, result = call.scope, list[Any](), Result(call.name)
    for name, kind in declared.takes.items():
        if kind == "formula":
            continue
        if leading and not call.get(name):
            break
        if kind == "result":
            if not isinstance(call[name].type, Result):
                raise call[name].unsuited("one of its own results")
            leading.append(call[name])
            continue
        if kind == "samples" and isinstance(call[name].type, Frame | Record | ListOf):
            call.ignore(*declared.takes)  # as R does
            return [call[name]], {}, result
        kind = "vector" if kind == "samples" else kind
        value = {"table": to.table, "vector": to.vector}.get(kind, to.values)(scope, call[name])
        if kind == "vector" or not leading:
            result = replace(result, classes=model_results.classes_of(value.cells))
        if leading and scope.general:
            value = to.unlabelled(value)
        if kind == "table":
            result = replace(result, rows=value.array.rows if value.ndim == 2 else result.rows)
        leading.append(to.bare(value))
    return leading, {}, result


def declared_call(call: Arguments) -> Value:
    declared = declarations()[call.name]
    kinds = declared.takes.values()
    if "training" in kinds and not _has_formula(call):
        leading, options, result = models.training(call, *call.parameters[:2])
    elif {"formula", "training"} & {*kinds} and _has_formula(call):
        leading, options, result = _by_formula(call)
    else:
        leading, options, result = _by_argument(call, declared)
    if call.name == "anova":
        leading += call.unnamed_values()
    options |= models.options_of(call, *declared.options)
    found = Value(tree.call(f"rd.{declared.twin.twin}", *leading, **options), result, fresh=True)
    if call.name == "anova" and [each.type.name for each in leading] in (["lm"], ["aov"]):
        return model_results.as_variance_table(found.node)
    return found if declared.gives is None else model_results.shaped(found, result, declared.gives)


for _name, _declared in declarations().items():
    if _declared.takes:
        _packages = "|".join(_declared.twin.package.split())
        rule(f"{_packages}::{_name}", ", ".join(_declared.parameters))(declared_call)
