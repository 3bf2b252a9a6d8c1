"""Making vectors and lists from their parts, and measuring them."""

from __future__ import annotations

import ast
import math
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    COUNT,
    NUMBER,
    POSITION,
    Array,
    Axis,
    Cells,
    Frame,
    Function,
    ListOf,
    Null,
    Record,
    Type,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NULL, Listed, Untranslatable, Value, scalar
from rdiscrim.rlang.r_code import Call, is_call


def _numbers_together(cells: Cells, parts: list[Cells]) -> Cells:
    held = {each.held_as for each in parts}
    held_as: Any = "float" if "float" in held else "either"
    if held == {"int"} and not cells.na:
        held_as = "int"
    low, high = min(each.low for each in parts), max(each.high for each in parts)
    return replace(cells, low=low, high=high, held_as=held_as)


def _can_be_written_out(values: list[Value], names: list[str]) -> bool:
    """Whether they are single values of one kind, all with different names or all without."""
    if any(each.ndim or each.may_be_null for each in values):
        return False
    kinds, has_na = {each.cells.kind for each in values}, any(each.cells.na for each in values)
    is_plain = kinds in ({"text"}, {"logical"}) and not has_na
    names_suit = not any(names) or len(set(names) - {""}) == len(names)
    return names_suit and (is_plain or kinds - {"missing"} == {"number"})


def _written_out(values: list[Value], names: list[str]) -> Value:
    constants = [each.constant for each in values]
    cells = joins.together(each.cells for each in values)
    if cells.kind == "number":
        cells = _numbers_together(cells, [each.cells for each in values])
    is_known = None not in constants
    cells = replace(cells, distinct=is_known and len(set(constants)) == len(constants))
    if any(names):
        node = py("pd.Series({})", dict(zip(names, values, strict=True)))
        return Value(node, vector(cells, Axis.labelled(names)), fresh=True)
    found = to.as_numpy(py("np.array({})", values), cells, Axis.of(len(values)))
    return replace(found, constant=constants if is_known else None)


def _end_to_end(values: list[Value], is_named: bool) -> Axis:
    sizes = [None if each.may_be_null else each.array.size for each in values]
    least = sum(filter(None, sizes))
    axis = Axis(None if None in sizes else least, least)
    named = [v.array.rows for v in values if v.ndim == 1 and v.array.rows.names != "none"]
    if any(each.names == "lost" or each.numbering != "unknown" for each in named):
        return replace(axis, names="lost")
    return replace(axis, names="index") if is_named or named else axis


def _texts_end_to_end(values: list[Value]) -> tuple[str, ...]:
    are_known = all(len(each.known_texts) == each.array.size for each in values)
    return tuple(text for each in values for text in each.known_texts) if are_known else ()


def _joined_lists(parts: list[tuple[str, Value]]) -> Value:
    """Lists without names, end to end."""
    lists = [value.type for _, value in parts if isinstance(value.type, Record | ListOf)]
    is_plain = all(not name and not value.may_be_null for name, value in parts)
    if len(lists) < len(parts) or not is_plain or any(each.is_named is not False for each in lists):
        raise Untranslatable("lists are joined only to other lists, and without names")
    item = joins.forgetting(joins.any_of(map(joins.item_of, lists)))
    items = (getattr(value.node, "elts", None) or [ast.Starred(value.node)] for _, value in parts)
    return Value(ast.List([each for part in items for each in part]), ListOf(item, False))


def combined(scope: Scope, parts: list[tuple[str, Value]]) -> Value:
    if any(isinstance(value.type, Record | ListOf) for _, value in parts):
        return _joined_lists(parts)
    parts = [(name, to.values(scope, value)) for name, value in parts if not value.is_null]
    if not parts:
        return NULL
    names, values = [name for name, _ in parts], [value for _, value in parts]
    if len(parts) == 1 and not names[0] and values[0].ndim != 2 and not values[0].array.is_table:
        return values[0]
    if _can_be_written_out(values, names):
        return _written_out(values, names)
    kinds = {each.cells.kind for each in values}
    if "text" in kinds:
        values = list(map(to.spelled_as_in_r, values))
    given = [{name: v} if name else to.bare(v) for name, v in zip(names, values, strict=True)]
    cells, constant = joins.together(each.cells for each in values), None
    if len(kinds) == 1 and not any(names) and all(each.constants for each in values):
        constant = [cell for each in values for cell in each.constants or ()]
        cells = replace(cells, distinct=len(set(constant)) == len(constant))
        if cells.kind == "number":
            cells = replace(cells, low=min(constant), high=max(constant))
    type_ = vector(cells, _end_to_end(values, any(names)))
    texts = () if any(names) else _texts_end_to_end(values)
    node = tree.call("combine", *given)
    if values[-1].is_one_number and not any(names):
        scope.script.adding_a_number.add(node)
    return Value(node, type_, constant, fresh=True, texts=texts)


@rule("c", "...")
def combine(call: Arguments) -> Value:
    return combined(call.scope, call.dot_values())


@rule("append", "x, values, after")
def append(call: Arguments) -> Value:
    return combined(call.scope, [("", call["x"]), ("", call["values"])])


def axis_of_size(count: Value) -> Axis:
    """An axis with as many elements as this number says."""
    low = max(int(count.cells.low), 0) if math.isfinite(count.cells.low) else 0
    axis = Axis.of(low if count.cells.low == count.cells.high else None, low)
    return replace(axis, length=count.cells.length_of) if count.cells.length_of else axis


@rule("list", "...")
def make_list(call: Arguments) -> Value:
    items = call.dot_values()
    names = [name for name, _ in items]
    if any(names) and len(set(names) - {""}) < len(names):
        raise Untranslatable("only some of the list's items have names of their own")
    for _, value in items:
        if isinstance(value.type, Function):
            raise Untranslatable("a list holds a function")
        call.scope.share(value)
    node = tree.as_node(dict(items) if any(names) else [value for _, value in items])
    type_ = Record(tuple((name, value.type) for name, value in items))
    return Listed(node, type_, fresh=True, items=tuple(value for _, value in items))


def _cells_in(type_: Type) -> Cells:
    if isinstance(type_, Record):
        return joins.together(_cells_in(each) for _, each in type_.items if each != Null())
    if isinstance(type_, ListOf):
        return _cells_in(type_.item)
    if not isinstance(type_, Array | Frame):
        raise Untranslatable("the list holds something other than vectors")
    return type_.cells.picked() if isinstance(type_, Array) else ANY


@rule("unlist", "x, recursive, use.names")
def unlist(call: Arguments) -> Value:
    x = call["x"]
    if x.ndim is not None:
        return x
    has_names = x.is_frame or getattr(x.type, "is_named", False)
    axis = Axis(names="index" if call.choice("use.names", True, False) and has_names else "lost")
    node = tree.call("unlist", x, **call.options("use.names"))
    item = joins.item_of(x.type) if isinstance(x.type, Record | ListOf) else None
    has_no_empty_item = isinstance(item, Array) and item.rows.least
    type_ = vector(_cells_in(x.type), axis)
    type_ = replace(type_, when_empty="NULL" if has_no_empty_item else "either")
    return Value(node, type_, fresh=True)


def size_of(node: ast.expr, axis: Axis) -> Value:
    high = math.inf if axis.size is None else axis.size
    return scalar(node, replace(COUNT, low=axis.least, high=high, length_of=axis.length))


def length_of(scope: Scope, x: Value) -> Value:
    if isinstance(x.type, Frame):
        return size_of(py("{}.shape[1]", x), x.type.across)
    if isinstance(x.type, Record | ListOf) and not x.may_be_null:
        size = len(x.type.items) if isinstance(x.type, Record) else None
        return size_of(py("len({})", x), Axis.of(size))
    x = to.values_or_null(scope, x)
    ndim = None if x.may_be_null else x.ndim
    if ndim == 1 and x.array.holder != "either" and x.array.rows.size != 0:
        return size_of(py("len({})", x), x.array.rows)
    axis = x.array.rows if ndim == 1 else Axis.of()
    return size_of(py("{}.size" if ndim == 2 else "length({})", x), axis)


@rule("length", "x")
def length(call: Arguments) -> Value:
    code, scope = call.code("x"), call.scope
    is_which = is_call(code, "which") and "which" not in scope.variables
    if is_which and isinstance(code, Call) and len(code.arguments) == 1:
        mask = to.where_true(scope, to.vector(scope, scope.translate(code.arguments[0])))
        return scalar(py("{}.sum()", mask), COUNT)
    return length_of(scope, call["x"])


@rule("utils::combn", "x, m, FUN, simplify")
def combinations(call: Arguments) -> Value:
    x, count = to.values(call.scope, call["x"]), to.integer(call.scope, call["m"])
    if x.ndim == 2 or (x.is_kind("factor", "any", "date") and call.constant("simplify", True)):
        raise x.unsuited("numbers or text")
    may_count = x.is_kind("number", "any") and x.array.rows.least < 2
    cells = replace(NUMBER, na=x.cells.na, in_r=x.cells.in_r) if may_count else x.cells.picked()
    cells = POSITION if x.ndim == 0 and x.cells.held_as == "int" else cells
    node, size = tree.call("combinations", to.bare(x), count), axis_of_size(count)
    if not call.choice("simplify", True, False):
        each = vector(x.cells if x.is_kind("any") else cells, x.array.rows.picked(size.size, 1))
        return Value(node, ListOf(joins.forgetting(each), False), fresh=True)
    type_ = matrix(cells, size, Axis.of(least=1))
    return Value(py("cbind(*{}).reset_index(drop=True)", node), type_, fresh=True)
