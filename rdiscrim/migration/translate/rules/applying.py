"""`lapply` and its kin, which call a function for each element, row or group."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import functions, joins, statements, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    Array,
    Axis,
    Cells,
    Frame,
    ListOf,
    Null,
    Record,
    Type,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes import desugar, effects
from rdiscrim.migration.translate.rules import frames
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Constant, Name


def _as_function(code: Code) -> Code:
    return Name(code.value) if isinstance(code, Constant) and isinstance(code.value, str) else code


def _function(call: Arguments, parameter: str, element: Type) -> Value:
    """The argument FUN as a function of one element, with the dots as its further arguments."""
    scope, code = call.scope, _as_function(call.code("FUN"))
    if any(effects.draws(each, scope.variables) for _, each in call.dots):
        raise Untranslatable("R draws for a further argument once, and Python would each time")
    if isinstance(code, Call) and code.name == "function":
        if call.dots:
            raise Untranslatable("a function without a name is given further arguments")
        return functions.callback(
            scope, f"for_each_{scope.script.python_name(code.names[0])}", code, [element]
        )
    name = scope.script.own_word(parameter)
    body = desugar.with_items(Call(code), [("", Name(name)), *call.dots])
    return functions.callback(
        scope, f"for_each_{parameter}", desugar.function_of([name], body), [element]
    )


def _simplified(call: Arguments, function: Value, along: Axis) -> tuple[Array, str]:
    """The type of the simplified results, and the guard for it."""
    result = function.type
    if not isinstance(result, Array):
        raise function.unsuited("a function that gives numbers or text")
    cells = (
        replace(result.cells.picked(), held_as="either") if result.cells.kind != "factor" else ANY
    )
    single = along if result.rows.names == "none" else replace(along, names="lost")
    if not result.axes or result.size == 1:
        return vector(cells, single), "{}"
    rows = result.rows if len(result.axes) == 1 else Axis.of()
    rows = replace(rows, names="none") if rows.numbering != "unknown" else rows
    if result.rows.least > 1 or call.scope.has_usual_shape(call.call):
        return matrix(cells, rows, along), "several({})" if result.rows.least < 2 else "{}"
    return vector(cells, single), "one_column({})"


def _items(call: Arguments) -> tuple[Value, Type, Axis]:
    """X, the type of its elements, and the axis that they lie along."""
    x = call["X"]
    if isinstance(x.type, Frame):
        frame = x.type
        kinds = {cells.kind for _, cells in frame.columns}
        is_known = frame.closed and len(kinds) == 1
        cells = joins.together(frame.cells_of(name) for name in frame.names) if is_known else ANY
        return x, vector(cells, replace(frame.rows, names="none")), frame.across
    if isinstance(x.type, Record | ListOf):
        _, item = statements.elements(call.scope, x)
        size = len(x.type.items) if isinstance(x.type, Record) else None
        return x, item, Axis.named(size) if x.type.is_named else Axis.of(size)
    x = to.vector(call.scope, x)
    if x.is_kind("factor", "date") or (x.is_kind("any") and call.scope.general):
        raise Untranslatable("R hands over each element of a factor as a factor")
    rows = x.array.rows
    if rows.names != "index" and rows.numbering == "unknown":
        x = to.unlabelled(x)
    is_named = rows.names == "index" and rows.numbering == "unknown"
    axis = (
        replace(rows.renumbered(), names="index", numbering="unknown")
        if is_named
        else rows.renumbered()
    )
    return (
        x,
        Array(x.cells),
        replace(axis, names="lost") if rows.names != "none" and not is_named else axis,
    )


@rule("lapply", "X, FUN, ...")
def lapply(call: Arguments) -> Value:
    x, element, along = _items(call)
    function = _function(call, "each", element)
    if function.may_be_null and function.type != Null():
        raise Untranslatable("the function may give NULL")
    is_named = along.names == "index" if x.ndim is None or along.names == "none" else None
    type_ = ListOf(function.type, is_named)
    return Value(py("lapply({}, {})", x, function), type_, fresh=True)


@rule("sapply", "X, FUN, ..., simplify, USE.NAMES")
@rule("vapply", "X, FUN, FUN.VALUE, ..., USE.NAMES")
def sapply(call: Arguments) -> Value:
    call.ignore("FUN.VALUE")
    x, element, along = _items(call)
    if call.choice("USE.NAMES", True, False) and x.is_kind("text") and along.names == "none":
        along = replace(along, names="index", numbering="unknown")
    elif "USE.NAMES" in call and not call["USE.NAMES"].constant:
        along = along.renumbered()
    function = _function(call, "each", element)
    type_, guard = _simplified(call, function, replace(along, index=None))
    options = {"use_names": False} if call.constant("USE.NAMES") is False else {}
    return Value(py(guard, tree.call("sapply", x, function, **options)), type_, fresh=True)


@rule("replicate", "n, expr, simplify")
def replicate(call: Arguments) -> Value:
    scope = call.scope
    n = to.integer(scope, call["n"])
    function = functions.callback(
        scope, "one_round", desugar.function_of([], call.code("expr")), []
    )
    if not call.choice("simplify", True, False):
        node = py("[{}() for {} in range({})]", function, tree.name("_"), n)
        return Value(node, ListOf(function.type, False), fresh=True)
    type_, guard = _simplified(call, function, Axis.of(n.constant))
    return Value(py(guard, py("replicate({}, {})", n, function)), type_, fresh=True)


@rule("apply", "X, MARGIN, FUN, ..., simplify")
def apply(call: Arguments) -> Value:
    x, margin = to.table(call.scope, call["X"]), call.choice("MARGIN", 1, 2)
    if x.ndim != 2 or "MARGIN" not in call:
        raise x.unsuited("a matrix or data frame")
    lines, across = x.array.axes if margin == 1 else x.array.axes[::-1]
    function = _function(call, "row" if margin == 1 else "column", vector(x.cells.picked(), across))
    type_, guard = _simplified(call, function, lines)
    return Value(py(guard, py("apply({}, {}, {})", x, margin, function)), type_, fresh=True)


def _group_of(x: Value) -> Type:
    if isinstance(x.type, Frame):
        return joins.forgetting(x.type.with_rows(x.type.rows.picked()))
    return joins.forgetting(vector(x.cells.picked(), x.array.rows.picked()))


@rule("split", "x, f, drop")
def split(call: Arguments) -> Value:
    x = call["x"]
    if x.is_frame and x.frame.flavour != "data.frame":
        raise Untranslatable("split() is translated for a data.frame, not for a tibble")
    x = x if x.is_frame else to.vector(call.scope, x)
    return Value(
        py("split({}, {})", x, to.vector(call.scope, call["f"])),
        ListOf(_group_of(x), True),
        fresh=True,
    )


def _single_cells(function: Value) -> Cells:
    if not isinstance(function.type, Array):
        raise function.unsuited("a function that gives numbers or text")
    return ANY if function.is_kind("factor") else function.cells.picked(na=True)


@rule("tapply", "X, INDEX, FUN, ..., default, simplify")
def tapply(call: Arguments) -> Value:
    x, index = (to.vector(call.scope, call[name]) for name in ("X", "INDEX"))
    function = _function(call, "group", _group_of(x))
    return Value(
        py("tapply({}, {}, {})", x, index, function),
        vector(_single_cells(function), Axis.named()),
        fresh=True,
    )


def _named_columns(code: Code, joiner: str) -> list[str]:
    if isinstance(code, Call) and code.name == joiner and not any(code.names):
        return [name for part in code.arguments for name in _named_columns(part, joiner)]
    if not isinstance(code, Name):
        raise Untranslatable("aggregate()'s formula is translated for plain columns only")
    return [code.name]


def _by_formula(call: Arguments, formula: Call) -> tuple[Value, Value, list[tuple[str, Cells]]]:
    """R first leaves out each row with NA in a column that the formula uses."""
    data = call["data"] if "data" in call else call["by"]
    frame, (responses, keys) = (
        data.frame,
        (_named_columns(c, j) for c, j in zip(formula.arguments, ("cbind", "+"), strict=True)),
    )
    used = (
        data
        if responses == ["."]
        else Value(py("{}[{}]", data, [*responses, *keys]), frame.only([*responses, *keys]))
    )
    rows = call.scope.repeatable(Value(py("{}.dropna()", used), used.type), "complete")
    values = (
        py("{}.drop(columns={})", rows, keys)
        if responses == ["."]
        else py("{}[{}]", rows, responses)
    )
    by = Value(py("{}[{}]", rows, keys), frame.only(keys))
    return (
        Value(values, rows.frame.without(keys)),
        by,
        [(name, frame.cells_of(name)) for name in keys],
    )


def _by_list(call: Arguments) -> tuple[Value, Value, list[tuple[str, Cells]]]:
    x, by = call["x"], call["by"]
    x = frames.as_frame(call.scope, x) if x.ndim == 2 else x
    if by.is_frame:
        return x, by, [(name, by.frame.cells_of(name)) for name in by.frame.names]
    if not isinstance(by.type, Record) or not all(
        isinstance(each, Array) for _, each in by.type.items
    ):
        raise by.unsuited("a list of vectors")
    keys = [
        (name or f"Group.{at}", getattr(each, "cells", ANY))
        for at, (name, each) in enumerate(by.type.items, 1)
    ]
    if not by.type.is_named:
        by = Value(py("name_items({}, {})", by, [name for name, _ in keys]), by.type)
    return x, by, keys


@rule("stats::aggregate", "x, by, FUN, ..., data")
def aggregate(call: Arguments) -> Value:
    code = call.code("x")
    if "data" in call and "by" in call and "FUN" not in call:
        call.given["FUN"] = call.given.pop("by")
    is_formula = isinstance(code, Call) and code.name == "~" and len(code.arguments) == 2
    x, by, keys = (
        _by_formula(call, code) if is_formula and isinstance(code, Call) else _by_list(call)
    )
    names = x.frame.names if x.is_frame else ["x"]
    cells = ANY if x.is_frame else to.vector(call.scope, x).cells
    function = _function(call, "group", joins.forgetting(vector(cells, Axis(least=1))))
    columns = (
        *((name, each.picked()) for name, each in keys),
        *((name, _single_cells(function)) for name in names),
    )
    type_ = Frame(
        columns, replace(Axis.of(), names="index"), closed=not x.is_frame or x.frame.closed
    )
    return Value(py("aggregate({}, {}, {})", x, by, function), type_, fresh=True)


def _bound_items(
    call: Arguments, name: str, items: Value, item: Type, is_named: bool | None
) -> Value:
    if isinstance(item, Frame) and name == "rbind" and is_named is False and not item.groups:
        rows = (
            replace(Axis.of(), names="index")
            if item.rows.numbering == "automatic"
            else Axis.named()
        )
        return Value(py("stack_rows(*{})", items), frames.stacked_type([item], rows), fresh=True)
    if not isinstance(item, Array) or item.cells.kind == "factor" or is_named is None:
        raise Untranslatable(
            f"do.call({name}) is translated for vectors, matrices and unnamed frames"
        )
    across = Axis(
        names="index"
        if is_named or (len(item.axes) == 2 and item.axes[name == "cbind"].names == "index")
        else "none"
    )
    shared = Axis(
        names=item.axes[name == "rbind" and len(item.axes) == 2].names if item.axes else "none"
    )
    type_ = matrix(
        item.cells.picked(), *((across, shared) if name == "rbind" else (shared, across))
    )
    return Value(py(f"{name}({{}})" if is_named else f"{name}(*{{}})", items), type_, fresh=True)


@rule("do.call", "what, args")
def do_call(call: Arguments) -> Value:
    function, given = _as_function(call.code("what")), call.code("args")
    if isinstance(given, Call) and given.name == "list":
        return call.scope.translate(replace(given, function=function))
    name, items = r_code.text_of(function), call["args"]
    if (
        name not in ("rbind", "cbind")
        or name in call.scope.variables
        or not isinstance(items.type, Record | ListOf)
    ):
        raise Untranslatable(
            "do.call() is translated for rbind, cbind and a list that is written out"
        )
    return _bound_items(call, name, items, joins.item_of(items.type), items.type.is_named)
