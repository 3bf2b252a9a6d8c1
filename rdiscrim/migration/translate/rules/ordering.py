"""Sorting and ranking, distinct values, and sets."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    POSITION,
    TEXT,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Frame,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, scalar
from rdiscrim.migration.translate.rules import indexing


@rule("rev", "x")
def rev(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    rows = x.array.rows
    rows = replace(rows.picked(rows.size, rows.least), length=rows.length)
    return Value(py("rev({})", x), vector(x.cells, rows))


@rule("sort", "x, decreasing")
def sort(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    rows = x.array.rows
    rows = rows.picked() if x.cells.na else rows.picked(rows.size, rows.least)
    type_ = Array(replace(x.cells, na=False), (rows,), is_table=x.array.is_table)
    return Value(tree.call("sort", x, **call.options("decreasing")), type_)


@rule("order", "..., na.last, decreasing")
def order(call: Arguments) -> Value:
    keys = [to.vector(call.scope, each) for each in call.unnamed_values()]
    node, rows = tree.call("order", *keys, **call.options("decreasing")), keys[0].array.rows
    cells = replace(POSITION, within=rows.length, distinct=True)
    return to.as_numpy(node, cells, rows.renumbered())


@rule("rank", "x, na.last, ties.method")
def rank(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    call.choice("ties.method", "average", "min", "max", "first")
    node = tree.call("rank", x, **call.options("ties.method"))
    return x.giving(node, replace(DOUBLE, na=False, low=1))


@rule("findInterval", "x, vec")
def find_interval(call: Arguments) -> Value:
    x, ends = (to.numbers(call.scope, to.vector(call.scope, call[name])) for name in ("x", "vec"))
    cells = replace(DOUBLE, na=x.cells.na, in_r="integer", low=0)
    node = py("find_interval({}, {})", x, to.bare(ends))
    return Value(node, vector(cells, x.array.rows.renumbered()), fresh=True)


@rule("unique", "x, incomparables")
def unique(call: Arguments) -> Value:
    x = call["x"]
    if isinstance(x.type, Frame):
        found = Value(py("{}.drop_duplicates()", x), replace(x.type, rows=x.type.rows.picked()))
        return found if x.type.flavour == "data.frame" else indexing.renumbered(found)
    if x.ndim == 2 or (x.ndim and x.array.is_array):
        raise Untranslatable("unique() is not translated for a matrix or an array")
    x = to.of_one_missing_kind(to.vector(call.scope, x))
    return Value(
        py("unique({})", x),
        vector(replace(x.cells, distinct=True), Axis.of(least=min(x.array.rows.least, 1))),
    )


@rule("duplicated", "x, incomparables, fromLast")
def duplicated(call: Arguments) -> Value:
    x = to.of_one_missing_kind(to.table(call.scope, call["x"]))
    node = tree.call("duplicated", x, **call.options("fromLast"))
    return Value(node, vector(TRUE_OR_FALSE, x.array.rows.renumbered()), fresh=True)


@rule("anyDuplicated", "x, incomparables")
def first_repeat(call: Arguments) -> Value:
    x = to.of_one_missing_kind(to.table(call.scope, call["x"]))
    return scalar(py("min(which(duplicated({})), default=0)", x), COUNT)


@rule("base|generics::setdiff intersect union", "x, y")
def of_sets(call: Arguments) -> Value:
    x, y = (to.values_or_null(call.scope, call[name]) for name in ("x", "y"))
    if x.is_kind("factor") and y.is_kind("factor"):
        raise Untranslatable(f"{call.name}() of two factors depends on R's version")
    first, second = (TEXT if each.is_kind("factor") else each.cells for each in (x, y))
    cells = first if call.name == "setdiff" else joins.together([first, second])
    node = tree.call(call.name, to.bare(x), to.bare(y))
    return Value(node, vector(replace(cells, distinct=True)), fresh=True)
