"""A function's results by group: `split`, `tapply`, `ave`, `aggregate` and `xtabs`."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, Dots, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    COUNT,
    NUMBER,
    Array,
    Axis,
    Cells,
    Frame,
    ListOf,
    Record,
    Type,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Listed, Untranslatable, Value
from rdiscrim.migration.translate.rules import frames, rewriting, selection
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Name, is_call, text_of

Keys = list[tuple[str, Cells]]


def _group_of(x: Value) -> Type:
    if isinstance(x.type, Frame):
        return joins.forgetting(x.type.with_rows(x.type.rows.picked()))
    return joins.forgetting(vector(x.cells.picked(), x.array.rows.picked()))


def _function(call: Arguments, group: Type) -> Value:
    return rewriting.callback(call.scope, call.code("FUN"), {"group": group}, call.dots)


@rule("split", "x, f, drop")
def split(call: Arguments) -> Value:
    x = call["x"] if call["x"].is_frame else to.vector(call.scope, call["x"])
    if isinstance(keys := call["f"], Listed):
        groups: ast.expr = tree.call("interaction", *(to.vector(call.scope, k) for k in keys.items))
    else:
        groups = to.vector(call.scope, keys).node
    groups = py("factor({})", groups) if call.choice("drop", False, True) else groups
    node, item = py("split({}, {})", x, groups), _group_of(x)
    if isinstance(item, Frame) and item.flavour != "data.frame":
        node = py("lapply({}, renumbered)", node)
        item = joins.forgetting(replace(item, rows=frames.fresh_rows()))
    return Value(node, ListOf(item, True), fresh=True)


def _single_cells(function: Value) -> Cells:
    if not isinstance(function.type, Array):
        raise function.unsuited("a function that gives numbers or text")
    return ANY if function.is_kind("factor") else function.cells.picked(na=True)


@rule("tapply", "X, INDEX, FUN, ..., default, simplify")
def tapply(call: Arguments) -> Value:
    x, index = to.vector(call.scope, call["X"]), call["INDEX"]
    is_two_way = isinstance(index.type, Record) and len(index.type.items) == 2
    index = index if is_two_way else to.vector(call.scope, index)
    function = _function(call, _group_of(x))
    if function.ndim == 1 and not is_two_way and not call.scope.has_usual_shape(call.call):
        node = py("by_level({}, {}, {})", x, index, function)
        return Value(node, ListOf(function.type, True), fresh=True)
    axes = (Axis.named(), Axis.named()) if is_two_way else (Axis.named(),)
    return Value(
        py("tapply({}, {}, {})", x, index, function),
        Array(_single_cells(function), axes, is_array=True),
        fresh=True,
    )


@rule("rowsum", "x, group")
def sums_by_group(call: Arguments) -> Value:
    x, group = to.numbers(call.scope, call["x"]), to.vector(call.scope, call["group"])
    group = to.without_nan(group)
    cells = replace(NUMBER, held_as="float", in_r=x.cells.in_r)
    type_: Type = matrix(cells, Axis.named(), x.array.axes[1] if x.ndim == 2 else Axis.of(1))
    if isinstance(frame := call["x"].type, Frame):
        type_ = replace(frame.holding(cells).with_rows(Axis.named()), flavour="data.frame")
    return Value(py("rowsum({}, {})", x, group), type_, fresh=True)


@rule("stats::ave", "x, ..., FUN")
def ave(call: Arguments) -> Value:
    scope, x = call.scope, to.numbers(call.scope, to.vector(call.scope, call["x"]))
    groups = [to.vector(scope, each) for each in call.unnamed_values()]
    code = call.code("FUN") if "FUN" in call else r_code.call("::", Name("base"), Name("mean"))
    function = to.numbers(scope, rewriting.callback(scope, code, {"group": _group_of(x)}, []))
    if not groups or tree.arguments_of(function.node, "numbers"):
        raise Untranslatable("ave() is translated for groups, and a function that gives numbers")
    key = groups[0] if len(groups) == 1 else tree.call("interaction", *groups)
    return x.giving(py("ave({}, {}, {})", x, key, function), NUMBER)


def _terms(code: Code, joiner: str) -> Dots:
    """The parts of one side of a formula, each under the name that R gives its column."""
    if isinstance(code, Call) and code.name == "(" and joiner == "+":
        return _terms(code.arguments[0], joiner)
    if not isinstance(code, Call) or code.name != joiner:
        if is_call(code, "*", ":", "-", "/", "^") and joiner == "+":
            raise Untranslatable("its formula is translated for a sum of terms")
        return [(text_of(code) or deparse(code), code)]
    if joiner == "cbind" and not all(name or isinstance(part, Name) for name, part in code.items()):
        raise Untranslatable("a column in cbind() has no name")
    return [
        (name or own, each) for name, part in code.items() for own, each in _terms(part, joiner)
    ]


def _columns(scope: Scope, data: Value | None, terms: Dots) -> Value:
    """A frame of the terms' values."""
    names = [name for name, _ in terms]
    if data and all(code == Name(name) and name in data.frame.names for name, code in terms):
        return Value(py("{}[{}]", data, names), data.frame.only(names))
    inner = scope.masked_by(scope.repeatable(data, "rows")) if data else scope
    parts = []
    for name, code in terms:
        value = inner.translate(code)
        if value.ndim == 2:
            parts.append(("", frames.as_frame(inner, value)))
        else:
            parts.append((name, to.unlabelled(to.vector(inner, value))))
    return frames.assembled(parts, check_names=False)


def _by_formula(call: Arguments, formula: Call) -> tuple[Value, Value, Keys]:
    """R first leaves out each row with NA in a column that the formula uses."""
    scope, data = call.scope, call.get("data") or call.get("by")
    responses, keys = _terms(formula.arguments[0], "cbind"), _terms(formula.arguments[1], "+")
    titles, takes_rest = [name for name, _ in keys], formula.arguments[0] == Name(".")
    used = data if data and takes_rest else _columns(scope, data, [*responses, *keys])
    rows = scope.repeatable(Value(py("{}.dropna()", used), used.type), "complete")
    values = py("{}[{}]", rows, [name for name, _ in responses])
    if takes_rest or not used.frame.closed:
        values = py("{}.drop(columns={})", rows, titles)
    by = Value(py("{}[{}]", rows, titles), used.frame.only(titles))
    return (
        Value(values, rows.frame.without(titles)),
        by,
        [(n, used.frame.cells_of(n)) for n in titles],
    )


def _by_list(call: Arguments) -> tuple[Value, Value, Keys]:
    x, by = call["x"], call["by"]
    x = frames.as_frame(call.scope, x) if x.ndim == 2 else x
    if by.is_frame:
        return x, by, [(name, by.frame.cells_of(name)) for name in by.frame.names]
    items = by.type.items if isinstance(by.type, Record) else ()
    keys = [
        (name or f"Group.{at}", each.cells)
        for at, (name, each) in enumerate(items, 1)
        if isinstance(each, Array)
    ]
    if not keys or len(keys) < len(items):
        raise by.unsuited("a list of vectors")
    if not items[0][0]:
        by = Value(py("name_items({}, {})", by, [name for name, _ in keys]), by.type)
    return x, by, keys


@rule("stats::aggregate", "x, by, FUN, ..., data")
def aggregate(call: Arguments) -> Value:
    code = call.code("x")
    if "data" in call and "by" in call and "FUN" not in call:
        call.given["FUN"] = call.given.pop("by")
    if isinstance(code, Call) and code.name == "~" and len(code.arguments) == 2:
        x, by, keys = _by_formula(call, code)
    else:
        x, by, keys = _by_list(call)
    names = x.frame.names if x.is_frame else ["x"]
    cells = ANY if x.is_frame else to.vector(call.scope, x).cells
    function = _function(call, joins.forgetting(vector(cells, Axis(least=1))))
    columns = [(name, each.picked()) for name, each in keys]
    columns += [(name, _single_cells(function)) for name in names]
    type_ = Frame(tuple(columns), frames.fresh_rows(), closed=not x.is_frame or x.frame.closed)
    type_ = type_ if names else selection.unknown(type_)
    return Value(py("aggregate({}, {}, {})", x, by, function), type_, fresh=True)


@rule("stats::xtabs", "formula, data")
def xtabs(call: Arguments) -> Value:
    formula, data = call.code("formula"), call.get("data")
    if not isinstance(formula, Call) or formula.name != "~":
        raise Untranslatable("xtabs() is translated for a formula that is written out")
    *left, right = formula.arguments
    scope = call.scope.masked_by(call.scope.repeatable(data, "rows")) if data else call.scope
    keys = {name: to.vector(scope, scope.translate(code)) for name, code in _terms(right, "+")}
    if len(keys) > 2 or "." in keys:
        raise Untranslatable("a table of more than two factors is not translated")
    weights = [to.numbers(scope, to.vector(scope, scope.translate(code))) for code in left]
    sizes = weights[0].cells if weights else COUNT
    cells = replace(NUMBER, na=sizes.na, in_r=sizes.in_r)
    options = {"old_omission": True} if call.scope.script.r_version < (4, 4) else {}
    type_ = Array(cells, tuple(Axis.named() for _ in keys), is_table=True)
    return Value(tree.call("xtabs", keys, *weights, **options), type_, fresh=True)


@rule("by", "data, INDICES, FUN, ..., simplify")
def by(call: Arguments) -> Value:
    x, groups = call["data"], to.vector(call.scope, call["INDICES"])
    if x.ndim == 2 or (x.is_frame and x.frame.flavour != "data.frame"):
        raise x.unsuited("a vector or a data.frame")
    function = _function(call, _group_of(x))
    if function.ndim == 0:
        type_ = vector(_single_cells(function), Axis.named())
        return Value(py("tapply({}, {}, {})", x, groups, function), type_, fresh=True)
    return Value(
        py("by_level({}, {}, {})", x, groups, function), ListOf(function.type, True), fresh=True
    )
