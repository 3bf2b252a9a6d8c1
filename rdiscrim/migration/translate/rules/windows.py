"""dplyr's and tidyr's functions of vectors."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, DOUBLE, FACTOR, Axis, Cells, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import logic, pairing, rewriting, verbs
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Name


@rule("dplyr::lag lead", "x, n, default")
def lag(call: Arguments) -> Value:
    x, n = to.vector(call.scope, call["x"]), call.constant("n", 1)
    options = call.options("default")
    cells = joins.together(each.cells for each in (x, *options.values())).picked(na=True)
    return x.giving(tree.call("lag", x, n if call.name == "lag" else -n, **options), cells)


def _for_each(x: Value, node: ast.expr, cells: Cells) -> Value:
    return Value(node, vector(cells, replace(x.array.rows, names="none")), fresh=True)


@rule("dplyr::min_rank dense_rank percent_rank cume_dist", "x")
@rule("dplyr::ntile", "x, n")
def ranks(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    is_share = call.name in ("percent_rank", "cume_dist")
    cells = DOUBLE if is_share else replace(DOUBLE, na=x.cells.na, in_r="integer", low=1)
    return _for_each(x, tree.call(call.name, x, *call.options("n").values()), cells)


@rule("dplyr::first last", "x")
@rule("dplyr::nth", "x, n")
def nth(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    n = {"first": 1, "last": -1}.get(call.name) or to.integer(call.scope, call["n"])
    found = Value(py("nth({}, {})", x, n), vector(x.cells.picked(na=True), Axis.of(1)))
    return found if x.is_kind("factor", "any") else to.scalar(call.scope, found)


@rule("dplyr::between", "x, left, right")
def between(call: Arguments) -> Value:
    scope = call.scope.with_values(**{" x": call.scope.repeatable(call["x"])})
    ends = {">=": call.code("left"), "<=": call.code("right")}
    tests = [scope.translate(r_code.call(sign, Name(" x"), end)) for sign, end in ends.items()]
    return logic.joined(scope, "&", *(to.values(scope, each) for each in tests))


def _filled(scope: Scope, given: list[Value]) -> Value:
    parts = [to.values(scope, each) for each in given]
    kinds = {each.cells.kind for each in parts} - {"missing"}
    cells = joins.together(each.cells for each in parts).picked(na=True) if len(kinds) == 1 else ANY
    rows = pairing.recycled_shape(cells, *parts).rows
    return Value(tree.call("coalesce", *parts), vector(cells, rows), fresh=True)


@rule("dplyr::coalesce", "...")
def coalesce(call: Arguments) -> Value:
    return _filled(call.scope, call.unnamed_values())


@rule("tidyr::replace_na", "data, replace")
def replace_na(call: Arguments) -> Value:
    scope, x, given = call.scope, call["data"], call.code("replace")
    if not x.is_frame:
        found = _filled(scope, [x, call["replace"]])  # of the type that x has
        cells = replace(found.cells, in_r=to.values(scope, x).cells.in_r)
        return replace(found, type=found.array.holding(cells))
    if not isinstance(given, Call) or given.name != "list":
        raise Untranslatable("replace_na() is translated for a list that is written out")
    for name, code in given.items():
        x = verbs.with_column(
            scope, x, name, rewriting.in_package("tidyr::replace_na", Name(name), code), []
        )
    return x


@rule("dplyr::na_if", "x, y")
def na_if(call: Arguments) -> Value:
    x, y = to.vector(call.scope, call["x"]), to.values(call.scope, call["y"])
    return x.giving(py("na_if({}, {})", x, y), x.cells.picked(na=True))


@rule("dplyr::recode recode_factor", ".x, ..., .default")
def recode(call: Arguments) -> Value:
    x, new = to.vector(call.scope, call[".x"]), dict(call.dot_values())
    if "" in new or any(each.ndim != 0 for each in new.values()):
        raise Untranslatable(f"{call.name}() is translated for single values that have names")
    default = [to.values(call.scope, call[".default"])] if ".default" in call else []
    cells = joins.together(each.cells for each in new.values())
    if call.name == "recode_factor" or (x.is_kind("factor") and cells.kind == "text"):
        cells = FACTOR
    cells = ANY if x.is_kind("any") and cells.kind == "text" else cells
    cells = Cells(cells.kind, text_levels=cells.text_levels)
    return _for_each(x, tree.call(call.name, x, new, *default), cells)
