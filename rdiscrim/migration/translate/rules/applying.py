"""`lapply` and its kin, with purrr's, which call a function for each element or row."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import functions, joins, statements, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    SOME_COLUMN,
    TEXT,
    Array,
    Axis,
    Frame,
    ListOf,
    Names,
    Null,
    Record,
    Result,
    Type,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes import desugar
from rdiscrim.migration.translate.rules import describing, frames, rewriting, selection
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Name, text_of

_EXTREMES = {f"{tree.LIBRARY}{name}_": name for name in ("max", "min")}


def _function(call: Arguments, parameter: str, element: Type) -> Value:
    """The function's argument as a function of one element, with the dots as further arguments."""
    code = call.code(".f" if ".f" in call.parameters else "FUN")
    return rewriting.callback(call.scope, code, {parameter: element}, call.dots)


def _simplified(call: Arguments, function: Value, along: Axis) -> tuple[Array, str]:
    """The type of the simplified results, and the guard for it."""
    result = function.type
    if not isinstance(result, Array):
        raise function.unsuited("a function that gives numbers or text")
    cells = ANY if function.is_kind("factor") else replace(result.cells.picked(), held_as="either")
    single = along if result.rows.names == "none" else replace(along, names="lost")
    if not result.axes or result.size == 1:
        return vector(cells, single), "{}"
    rows = result.rows if len(result.axes) == 1 else Axis.of()
    rows = replace(rows, names="none") if rows.numbering != "unknown" else rows
    if result.rows.least > 1 or call.scope.has_usual_shape(call.call):
        return matrix(cells, rows, along), "several({})" if result.rows.least < 2 else "{}"
    return vector(cells, single), "one_column({})"


def _elements(scope: Scope, x: Value) -> tuple[Value, Type, Axis]:
    if x.is_kind("factor") and x.array.rows.names == "none":
        each = joins.forgetting(vector(x.cells.picked(), Axis.of(1)))
        items = Value(py("one_by_one({})", to.pandas(x)), ListOf(each, False))
        return items, each, x.array.rows.renumbered()
    if x.is_kind("factor", "date") or (x.is_kind("any") and scope.general):
        raise Untranslatable("R hands over each element of a factor as a factor")
    rows = x.array.rows
    if rows.names == "index" and rows.numbering == "unknown":
        return x, Array(x.cells), replace(rows.renumbered(), names="index", numbering="unknown")
    along = replace(rows.renumbered(), names="none" if rows.names == "none" else "lost")
    return to.unlabelled(x) if rows.numbering == "unknown" else x, Array(x.cells), along


def _items(scope: Scope, x: Value) -> tuple[Value, Type, Axis]:
    """The value, the type of its elements, and the axis that they lie along."""
    if isinstance(x.type, Frame):
        frame = x.type
        is_known = frame.closed and len({cells.kind for _, cells in frame.columns}) == 1
        cells = (
            joins.together(frame.cells_of(name) for name in frame.names)
            if is_known
            else SOME_COLUMN
        )
        return x, vector(cells, replace(frame.rows, names="none")), frame.across
    if isinstance(x.type, Record | ListOf):
        _, item = statements.elements(scope, x)
        size = len(x.type.items) if isinstance(x.type, Record) else None
        return x, item, Axis.named(size) if x.type.is_named else Axis.of(size)
    return _elements(scope, to.vector(scope, x))


@rule("lapply", "X, FUN, ...")
@rule("purrr::map", ".x, .f, ...")
def lapply(call: Arguments) -> Value:
    x, element, along = _items(call.scope, call[call.parameters[0]])
    function = _function(call, "each", element)
    if function.may_be_null and function.type != Null():
        raise Untranslatable("the function may give NULL")
    is_named = along.names == "index" if x.ndim is None or along.names == "none" else None
    return Value(py("lapply({}, {})", x, function), ListOf(function.type, is_named), fresh=True)


@rule("purrr::map_dbl map_int map_chr map_lgl", ".x, .f, ...")
def map_values(call: Arguments) -> Value:
    x, element, along = _items(call.scope, call[".x"])
    function = to.values(call.scope, _function(call, "each", element))
    if not function.is_kind({"map_chr": "text", "map_lgl": "logical"}.get(call.name, "number")):
        raise Untranslatable(f"{call.name}() would convert the function's results")
    in_r: Any = {"map_dbl": "double", "map_int": "integer"}.get(call.name, "unknown")
    cells = replace(function.cells.picked(), held_as="either", in_r=in_r)
    return Value(
        py("map_values({}, {})", x, function), vector(cells, replace(along, index=None)), fresh=True
    )


@rule("purrr::map_df map_dfr", ".x, .f, ..., .id")
def map_rows(call: Arguments) -> Value:
    results = rewriting.in_package("purrr::map", call.code(".x"), call.code(".f"), *call.dots)
    title = [(".id", call.code(".id"))] if ".id" in call else []
    return rewriting.same_as(call.scope, rewriting.in_package("dplyr::bind_rows", results, *title))


@rule("sapply", "X, FUN, ..., simplify, USE.NAMES")
@rule("vapply", "X, FUN, FUN.VALUE, ..., USE.NAMES")
def sapply(call: Arguments) -> Value:
    call.ignore("FUN.VALUE")
    if not call.choice("simplify", True, False) and not call["X"].is_kind("text", "any"):
        return lapply(call)
    call.choice("simplify", True)
    x, element, along = _items(call.scope, call["X"])
    if x.is_frame and call.code("FUN") == Name("class") and "class" not in call.scope.variables:
        node = py("sapply({}, class_of)", describing.as_r_holds(x))
        return Value(node, vector(replace(TEXT, na=False), along), fresh=True)
    uses_names = call.choice("USE.NAMES", True, False)
    if not uses_names:
        along = along.renumbered()
    elif x.is_kind("text") and along.names == "none":
        texts, named = call["X"].known_texts, replace(along, names="index", numbering="unknown")
        along = Axis.labelled(texts) if len(texts) == along.size else named
    along = along if along.labels else replace(along, index=None)
    function = _function(call, "each", element)
    type_, guard = _simplified(call, function, along)
    node = tree.call("sapply", x, function, **({} if uses_names else {"use_names": False}))
    return Value(py(guard, node), type_, fresh=True)


@rule("mapply", "FUN, ..., MoreArgs, SIMPLIFY, USE.NAMES")
@rule("Map", "f, ...")
def mapply(call: Arguments) -> Value:
    parts = [_items(call.scope, each) for each in call.unnamed_values()]
    given = {f"item_{at}": element for at, (_, element, _) in enumerate(parts, 1)}
    function = rewriting.callback(call.scope, call.code(call.parameters[0]), given, [])
    first, _, along = parts[0]
    names: Names = "index" if first.is_kind("text") and along.names == "none" else along.names
    if call.name == "Map" or not call.choice("SIMPLIFY", True, False):
        if names == "lost" or first.is_kind("any") or function.may_be_null:
            raise Untranslatable("its results' names or kinds depend on the data")
        node = tree.call("map_items", function, *(x for x, _, _ in parts))
        return Value(node, ListOf(function.type, names == "index"), fresh=True)
    type_, guard = _simplified(call, function, Axis(names=names))
    node = tree.call("mapply", function, *(x for x, _, _ in parts))
    return Value(py(guard, node), type_, fresh=True)


def _accumulating(type_: Type) -> Type:
    """With few enough facts to hold after any number of steps."""
    if isinstance(type_, Frame):
        return joins.loosened(selection.unknown(type_))
    loose = joins.loosened(type_)
    if not isinstance(loose, Array):
        raise Untranslatable("Reduce() is translated for vectors, matrices and frames")
    axes = tuple(replace(axis, least=0) for axis in loose.axes)
    return replace(loose, cells=replace(loose.cells, in_r="unknown"), axes=axes)


@rule("Reduce", "f, x, init")
@rule("purrr::reduce", ".x, .f, ..., .init")
def reduce(call: Arguments) -> Value:
    scope, dot = call.scope, "." if call.name == "reduce" else ""
    x, item, _ = _items(scope, call[f"{dot}x"])
    first = [call[f"{dot}init"]] if f"{dot}init" in call else []
    so_far = _accumulating(joins.any_of([item, *(each.type for each in first)]))
    function = rewriting.callback(
        scope, call.code(f"{dot}f"), {"so_far": so_far, "each": item}, call.dots
    )
    if _accumulating(joins.either(so_far, function.type)) != so_far:
        raise Untranslatable("what kind of value it gives depends on the number of elements")
    return Value(tree.call("reduce_", function, x, *first), joins.identified(so_far))


@rule("purrr::keep", ".x, .p")
def kept_items(call: Arguments, parameters: tuple[str, str] = (".x", ".p")) -> Value:
    x, function = call[parameters[0]], call.code(parameters[1])
    if not isinstance(x.type, ListOf) or x.may_be_null:
        raise x.unsuited("a list of any length")
    test = rewriting.callback(call.scope, function, {"each": _items(call.scope, x)[1]}, [])
    if test.ndim != 0 or not test.is_kind("logical") or test.may_be_null:
        raise test.unsuited("a function that gives TRUE or FALSE")
    options = {"drop_na": True} if call.name == "Filter" and test.cells.na else {}
    return Value(tree.call("keep", x, test, **options), x.type)


@rule("Filter", "f, x")
def kept_columns(call: Arguments) -> Value:
    if not call["x"].is_frame:
        return kept_items(call, ("x", "f"))
    rows = call.scope.repeatable(replace(call["x"], type=call["x"].frame), "rows")
    wanted = rewriting.in_package("base::sapply", Name(" rows"), call.code("f"))
    code = r_code.call("[", Name(" rows"), wanted)
    return rewriting.same_as(call.scope.with_values(**{" rows": rows}), code)


@rule("replicate", "n, expr, simplify")
def replicate(call: Arguments) -> Value:
    n, code = to.integer(call.scope, call["n"]), desugar.function_of([], call.code("expr"))
    function = functions.callback(call.scope, "one_round", code, [])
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
    if isinstance(function.type, Result) and margin == 2 and call["X"].is_frame:
        node = py("lapply(as_matrix({}), {})", x, function)
        return Value(node, ListOf(function.type, True), fresh=True)
    type_, guard = _simplified(call, function, lines)
    extreme = _EXTREMES.get(getattr(function.node, "id", ""))
    if extreme and x.is_kind("number") and x.is_in("pandas") and across.least and margin == 1:
        return Value(tree.method(x, extreme, axis=1, skipna=False), type_, fresh=True)
    return Value(py(guard, py("apply({}, {}, {})", x, margin, function)), type_, fresh=True)


def _stacked_frames(items: Value, item: Frame, is_named: bool) -> Value:
    if item.groups or (is_named and item.flavour != "data.frame"):
        raise Untranslatable("do.call(rbind) is not translated for named or grouped tibbles")
    rows = (
        frames.fresh_rows() if item.rows.numbering == "automatic" and not is_named else Axis.named()
    )
    node = py("stack_named({})" if is_named else "stack_rows(*{})", items)
    return Value(node, frames.stacked_type([item], rows), fresh=True)


def _bound_items(name: str, items: Value, item: Type, is_named: bool) -> Value:
    if isinstance(item, Frame) and name == "rbind":
        return _stacked_frames(items, item, is_named)
    if not isinstance(item, Array) or item.cells.kind == "factor":
        raise Untranslatable(f"do.call({name}) is not translated for such items")
    along, is_matrix = int(name == "cbind"), len(item.axes) == 2
    has_names = is_named or (is_matrix and item.axes[along].names == "index")
    grown = Axis(names="index" if has_names else "none")
    shared = Axis(names=(item.axes[1 - along] if is_matrix else item.rows).names)
    type_ = matrix(item.cells.picked(), *((shared, grown) if along else (grown, shared)))
    return Value(py(name + ("({})" if is_named else "(*{})"), items), type_, fresh=True)


@rule("do.call", "what, args")
def do_call(call: Arguments) -> Value:
    function, given = call.code("what"), call.code("args")
    name = text_of(function)
    if isinstance(given, Call) and given.name == "list":
        return call.scope.translate(replace(given, function=Name(name) if name else function))
    items = call["args"].type
    is_known = isinstance(items, Record | ListOf) and items.is_named is not None
    if name not in ("rbind", "cbind") or name in call.scope.variables or not is_known:
        raise Untranslatable("do.call() is translated for rbind, cbind and a list written out")
    assert isinstance(items, Record | ListOf)
    return _bound_items(name, call["args"], joins.item_of(items), bool(items.is_named))
