"""`x[i]`, `x[i, j]`, `x[[i]]`, `x$name`, `head` and `tail`."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import assignment, joins, tree
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    DOUBLE,
    SOME_COLUMN,
    Array,
    Axis,
    Cells,
    Frame,
    ListOf,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value, scalar
from rdiscrim.migration.translate.rules import extremes, list_items, model_results, rewriting
from rdiscrim.migration.translate.rules.subscripts import EVERYTHING, Subscript
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import GAP, Call, Code, Constant, text_of

_ORDERS = {
    "order({}[{}])": {},
    "order(-{}[{}])": {"ascending": False},
    "order({}[{}], decreasing=True)": {"ascending": False},
}


def _located(x: Value, *keys: ast.expr) -> ast.expr:
    """By position, in whichever holds it."""
    key = keys[0] if len(keys) == 1 or keys[1] is EVERYTHING else ast.Tuple(list(keys))
    match x.node:  # the rows of columns that were just chosen
        case ast.Subscript(ast.Attribute(_, "iloc") as whole, ast.Tuple([rows, columns])):
            if rows is EVERYTHING and x.is_frame and len(keys) == 1:
                return ast.Subscript(whole, ast.Tuple([key, columns]))
    owner = x.node if x.is_in("numpy") else py("{}.iloc", x if x.is_frame else to.pandas(x))
    return ast.Subscript(owner, key)


def _cell(x: Value, *keys: ast.expr) -> ast.expr:
    """One element by position."""
    owner = x.node if x.is_in("numpy") else py("{}.iat", to.pandas(x))
    return ast.Subscript(owner, ast.Tuple(list(keys)) if keys[1:] else keys[0])


def _holder(x: Value) -> Array:
    return replace(x.array, holder="numpy" if x.is_in("numpy") else "pandas")


def of_vector(scope: Scope, x: Value, index: Subscript) -> Value:
    if not index.value:
        return x
    rows, cells = x.array.rows, x.cells.picked(index.may_give_na)
    may_have_more = rows.names != "none" or x.is_kind("any")  # a name, or levels
    keeps_more = x.is_kind("factor") or (scope.general and may_have_more)
    if index.is_single and not keeps_more:
        if index.is_inside and not x.may_be_null:
            return replace(scalar(_cell(x, index.from_zero()), cells), texts=x.known_texts)
        if index.is_known_label and x.is_in("pandas") and not x.may_be_null:
            return scalar(py("{}[{}]", x, index.node), x.cells.picked())
        return scalar(py("element({}, {})", x, index.node), cells)
    chosen = index.chosen()
    if index.is_mask or index.is_negative or (index.is_inside and index.value.cells.distinct):
        cells = replace(cells, distinct=x.cells.distinct)
    if index.is_mask and not x.may_be_null:
        x = x if x.is_in("numpy") else to.pandas(x)
        mask = to.unlabelled(index.value).node if x.is_in("numpy") else index.mask()
        return Value(py("{}[{}]", x, mask), replace(x.array, cells=cells, axes=(chosen,)))
    if index.is_inside and index.value.ndim == 1 and not x.may_be_null:
        type_ = replace(_holder(x), cells=cells, axes=(chosen,))
        return Value(_located(x, index.from_zero()), type_)
    type_ = Array(cells, (chosen,), is_table=x.array.is_table and chosen.size != 1)
    return Value(py("take({}, {})", x, index.given), type_, fresh=True)


def renumbered(rows: Value) -> Value:
    """A frame as dplyr leaves it: with its rows numbered afresh, unless they have names."""
    frame = rows.frame
    if frame.rows.numbering == "automatic":
        return rows
    if frame.rows.numbering == "unknown" and frame.flavour == "data.frame":
        type_ = replace(frame, rows=replace(frame.rows, index=None))
        return Value(py("{}.pipe(renumbered)", rows), type_)
    type_ = replace(frame, rows=replace(frame.rows.renumbered(), names="index"))
    return Value(py("{}.reset_index(drop=True)", rows), type_, fresh=True)


def _sorted_by_numbers(x: Value, positions: Value) -> ast.expr | None:
    """`d[order(d$x), ]`. Text is not sorted so, since R's order of it is the locale's."""
    for part in ast.walk(positions.node):
        name = getattr(part, "value", None)
        if not isinstance(name, str) or name not in x.frame.names:
            continue
        for template, options in _ORDERS.items():
            is_it = ast.dump(positions.node) == ast.dump(py(template, x, name))
            if is_it and x.frame.cells_of(name).kind == "number":
                return tree.method(x, "sort_values", name, **options, kind="stable")
    return None


def rows_of(x: Value, index: Subscript) -> Value:
    if not index.value:
        return x
    chosen, cells = index.chosen(), index.value.cells
    if index.is_mask:
        node = py("{}[{}]", x, index.mask())
    elif index.is_inside and index.value.ndim == 0:
        node = _located(x, tree.as_node([index.from_zero()]))
    elif index.is_inside and cells.distinct and tree.arguments_of(index.node, "as_vector"):
        node = py("take_rows({}, {})", x, index.given)
    elif index.is_inside and cells.distinct:
        node = _sorted_by_numbers(x, index.value) or _located(x, index.from_zero())
    else:
        node = py("take_rows({}, {})", x, index.given)
        chosen = replace(chosen, numbering="unknown") if not index.is_negative else chosen
    found = Value(node, x.frame.with_rows(chosen, index.may_give_na))
    return found if x.frame.flavour == "data.frame" else renumbered(found)


def only_row(x: Value) -> ast.expr:
    """The cells of a frame that has one row."""
    match x.node:
        case ast.Subscript(
            ast.Attribute(_, "iloc") as whole, ast.Tuple([ast.List([row]), columns])
        ):
            return ast.Subscript(whole, ast.Tuple([row, columns]))
    return py("one_column({}.T)", x)


def column(x: Value, name: str) -> Value:
    return Value(py("{}[{}]", x, name), x.frame.column(name))


def optional_column(x: Value, name: str) -> Value:
    """`x$name`, which is NULL where the frame has no such column."""
    is_tibble = x.frame.flavour == "tibble"
    node = py("{}.get({})" if is_tibble else "optional_column({}, {})", x, name)
    return Value(node, vector(ANY, Axis()), may_be_null=True)


def _of_any_column(frame: Frame) -> Cells:
    kinds = {cells.kind for _, cells in frame.columns}
    if not frame.closed or len(kinds) > 1 or kinds & {"factor", "any"}:
        return SOME_COLUMN
    return joins.together(map(frame.cells_of, frame.names))


def _one_column(scope: Scope, x: Value, index: Subscript) -> Value:
    frame, names = x.frame, index.names_in(x.frame)
    if names and (frame.closed or index.is_kind("text")) and frame.names.count(names[0]) < 2:
        return column(x, names[0])
    held = index.held_names(frame)
    if len(held) == 1:
        return Value(py("{}[{}]", x, index.node), frame.column(held[0]))
    cells = _of_any_column(frame.only(held) if held else frame)
    if index.is_kind("text"):
        node = py("{}[{}]", x, index.node)
    elif index.is_positive:
        node = _located(x, EVERYTHING, index.from_zero())
    else:
        node = py("one_column(take_columns({}, {}, drop=False))", x, index.node)
    return Value(node, vector(cells, replace(frame.rows, names="none")))


def columns_of(x: Value, index: Subscript, drop: bool = False) -> Value:
    """Several columns, as a frame. With `drop`, the code raises if they turn out to be one."""
    if not index.value:
        return x
    frame, names = x.frame, index.names_in(x.frame)
    is_sure = not drop or index.chosen().least > 1
    if index.value.ndim == 1 and is_sure and not frame.groups and (held := index.held_names(frame)):
        return Value(py("{}[{}]", x, index.node), frame.only(held))
    are_known = frame.closed or index.is_kind("text")
    if names is not None and are_known and (is_sure or len(names) > 1):
        type_ = frame.only(names)
        if index.is_kind("text") or (not index.is_positive and len(names) <= 3):
            return Value(py("{}[{}]", x, names), type_)
    else:
        type_ = replace(frame, columns=frame.only(names or []).columns, closed=False)
        if names and index.value.constants and index.is_kind("number"):
            type_ = type_.laid_out(frame.across.at(index.value.constants))
    if frame.groups:
        raise Untranslatable("it chooses among the columns of a grouped tibble")
    if index.is_positive and index.value.cells.distinct and is_sure:
        key = index.from_zero() if index.value.ndim else tree.as_node([index.from_zero()])
        return Value(_located(x, EVERYTHING, key), type_)
    are_names = index.is_kind("text") and index.value.ndim == 1 and not index.value.cells.na
    if are_names and index.value.cells.distinct and is_sure:
        return Value(py("{}[{}]", x, index.node), type_)
    template = "take_columns({}, {})" if drop else "take_columns({}, {}, drop=False)"
    return Value(py(template, x, index.node), type_)


def _turns_out_one(call: Arguments, frame: Frame, across: Subscript) -> bool:
    if not across.value:
        is_unsure = len(frame.columns) < 2 and not frame.closed
        is_alone = frame.closed and len(frame.columns) == 1
        return is_alone or (is_unsure and not call.scope.has_usual_shape(call.call))
    if names := across.names_in(frame):
        return len(names) == 1
    return across.chosen().least < 2 and not call.scope.has_usual_shape(call.call)


def _of_frame(call: Arguments, x: Value, codes: list[Code]) -> Value:
    scope, frame = call.scope, x.frame
    rows, across = Subscript.pair(scope, codes, x)
    if frame.flavour == "data.table" and across.value and not across.value.constants:
        raise Untranslatable("data.table's own indexing is not translated")
    usual = frame.flavour == "data.frame"
    drop = call.choice("drop", usual, not usual)
    if drop and across.is_single:
        return of_vector(scope, _one_column(scope, x, across), rows)
    if drop and _turns_out_one(call, frame, across):
        type_ = vector(ANY, replace(frame.rows, names="none"))
        return of_vector(scope, Value(py("one_column({})", columns_of(x, across)), type_), rows)
    return rows_of(columns_of(x, across, drop), rows)


def _line(x: Value, index: Subscript, along: int) -> ast.expr | None:
    """Plain code for one row or column of a matrix."""
    if index.is_positive:
        key = index.from_zero()
        return _located(x, EVERYTHING, key) if along else _located(x, key)
    is_named = x.is_in("pandas") and x.array.axes[along].names == "index"
    if index.is_kind("text") and is_named and along == 1:
        return py("{}[{}]", x, index.node)
    return None


def _block(x: Value, rows: Subscript, across: Subscript) -> Value:
    """Rows and columns of a matrix, as a matrix."""
    if not rows.value and not across.value:
        return x
    cells = x.cells.picked(bool(rows.value and rows.value.cells.na))
    type_ = Array(cells, (rows.chosen(), across.chosen()), is_table=x.array.is_table)
    if all(not each.value or (each.is_positive and each.value.ndim) for each in (rows, across)):
        keys = rows.from_zero(), across.from_zero()
        if not x.is_in("numpy") or any(isinstance(key, ast.Slice) for key in keys):
            return Value(_located(x, *keys), replace(type_, holder=_holder(x).holder))
    if rows.is_mask and not across.value and x.array.holder != "either":
        mask = to.unlabelled(rows.value).node if rows.value and x.is_in("numpy") else rows.mask()
        return Value(py("{}[{}]", x, mask), replace(type_, holder=x.array.holder))
    if not rows.value:
        return Value(tree.call("submatrix", x, columns=across.node), type_)
    given = [each.node for each in (rows, across) if each.value]
    return Value(tree.call("submatrix", x, *given), type_)


def _as_line(block: Value, kept: int, is_sure: bool) -> Value:
    """A matrix of one row or column as the vector that R makes of it."""
    if is_sure:
        node = _located(block, *([EVERYTHING, tree.as_node(0)] if kept == 0 else [tree.as_node(0)]))
    else:
        node = py("one_column({})" if kept == 0 else "one_column({}.T)", block)
    holder = _holder(block).holder if is_sure else "pandas"
    return Value(node, vector(block.cells, block.array.axes[kept], holder))


def by_labels(x: Value, both: list[Subscript]) -> ast.expr | None:
    """One cell of a matrix that surely has it."""
    labels = [each.label() for each in both]
    return py("{}.at[{}, {}]", x, *labels) if all(labels) and x.is_in("pandas") else None


def _of_matrix(call: Arguments, x: Value, codes: list[Code]) -> Value:
    scope = call.scope
    rows, across = both = Subscript.pair(scope, codes, x)
    if not call.choice("drop", True, False):
        return _block(x, rows, across)
    if rows.is_single and across.is_single:
        if rows.is_positive and across.is_positive:
            return scalar(_cell(x, rows.from_zero(), across.from_zero()), x.cells.picked())
        if cell := by_labels(x, both):
            return scalar(cell, x.cells.picked())
        return scalar(py("single({})", _block(x, rows, across)), x.cells.picked(na=True))
    for along, (index, other) in enumerate((both, both[::-1])):
        is_plain = index.is_single and (not other.value or other.is_inside or other.is_mask)
        if is_plain and (node := _line(x, index, along)):
            line = vector(x.cells.picked(), x.array.axes[1 - along], _holder(x).holder)
            return of_vector(scope, Value(node, line), other)
    if across.is_single and across.is_positive and rows.is_positive and rows.chosen().least > 1:
        line = vector(x.cells.picked(), rows.chosen(), _holder(x).holder)
        return Value(_located(x, rows.from_zero(), across.from_zero()), line)
    block = _block(x, rows, across)
    for along, (index, axis) in enumerate(zip(both, block.array.axes, strict=True)):
        if index.is_single or axis.size == 1:
            return _as_line(block, 1 - along, is_sure=axis.size == 1)
    unsure = [along for along in (1, 0) if block.array.axes[along].least < 2]
    for along in unsure:
        if not scope.has_usual_shape(codes[along] if both[along].value else call.call):
            return _as_line(block, 1 - along, is_sure=False)
    return replace(block, node=py("several({})", block)) if unsure else block


def _is_likely_there(dollar: Arguments) -> bool:
    """Of a column that the frame may lack. `d$new[i] <- x` is how scripts make one."""
    return assignment.NEW not in dollar.scope.values and dollar.scope.has_usual_shape(dollar.call)


def _column_by_name(x: Value, name: str, dollar: Arguments | None) -> Value:
    frame = x.frame
    is_exact = not dollar or frame.flavour == "tibble"
    begun = [each for each in frame.names if not is_exact and each.startswith(name)]
    if dollar and name in frame.optional and not _is_likely_there(dollar):
        return optional_column(x, name)
    if not frame.names or name in frame.names:
        return column(x, name)
    if len(begun) == 1 and frame.lacks(name):
        return column(x, begun[0])
    if not begun and not frame.closed and dollar and not dollar.scope.general:
        if _is_likely_there(dollar):
            return column(x, name)  # one that the data add. It raises where R gives NULL
        return optional_column(x, name)
    if begun or not frame.closed:
        raise Untranslatable(f"${name} is NULL")
    return NULL


def field(x: Value, name: str, dollar: Arguments | None = None) -> Value:
    """For R's `dollar`, the start of a name will do."""
    if isinstance(x.type, Record | ListOf):
        return list_items.by_name(x, x.type, name, is_exact=not dollar)
    if isinstance(x.type, Result):
        return model_results.field(x, x.type, name, dollar)
    if not x.is_frame:
        raise x.unsuited("a data frame or a list")
    return _column_by_name(x, name, dollar)


@rule("$", "x, name")
def dollar(call: Arguments) -> Value:
    owner, name = call.code("x"), text_of(call.code("name")) or ""
    if isinstance(owner, Call) and owner.name == "attributes":
        attribute = r_code.call("attr", *owner.arguments, Constant("character", name))
        return rewriting.same_as(call.scope, attribute)
    return field(call["x"], name, call)


@rule("[[", "x, i")
def double_bracket(call: Arguments) -> Value:
    scope, x, index = call.scope, call["x"], to.scalar(call.scope, call["i"])
    if isinstance(x.type, Record | ListOf):
        return list_items.one(x, x.type, index)
    if isinstance(x.type, Result) and x.type.name == "summary.aov" and index.constant == 1:
        return model_results.variance_table(scope, x)
    if isinstance(x.type, Result) and (name := model_results.field_name(x.type, index.constant)):
        return field(x, name)
    if isinstance(index.constant, str) and x.is_frame:
        return field(x, index.constant)
    if isinstance(x.type, Frame):
        return _one_column(scope, x, Subscript(scope, index, x.type.across))
    cells = to.vector(scope, replace(x, type=x.array))
    return of_vector(scope, cells, Subscript(scope, index, cells.array.rows))


def layer_number(scope: Scope, x: Value, code: Code) -> Value:
    """The third subscript of an array of three axes."""
    if not isinstance(x.type, Result) or x.type.name != "array":
        raise x.unsuited("an array of three axes")
    number = to.scalar(scope, scope.translate(code))
    if not number.is_kind("number"):
        raise number.unsuited("the number of a layer")
    return number


@rule("[", "x, ..., drop")
def single_bracket(call: Arguments) -> Value:
    scope, codes = call.scope, [code for name, code in call.dots if not name]
    if len(codes) != len(call.dots):
        raise Untranslatable("a subscript has a name")
    if len(codes) == 1 and (name := extremes.chosen_name(scope, call.code("x"), codes[0])):
        return name
    x = call["x"]
    if len(codes) == 3 and isinstance(x.type, Record):  # package data with three axes
        x, codes = list_items.one(x, x.type, to.scalar(scope, scope.translate(codes[2]))), codes[:2]
    if len(codes) == 3:
        node = py("layer({}, {})", x, layer_number(scope, x, codes[2]))
        x, codes = Value(node, matrix(DOUBLE, Axis.of(least=2), Axis.of(least=2))), codes[:2]
        if codes == [GAP, GAP]:
            return x
    if isinstance(x.type, Result) and x.type.name == "blong" and len(codes) == 2:
        x = model_results.blong_matrix(x)
    if len(codes) == 2 and x.is_frame:
        return _of_frame(call, x, codes)
    if len(codes) == 2 and x.ndim == 2:
        return _of_matrix(call, x, codes)
    if len(codes) == 1 and isinstance((items := model_results.as_list(scope, x)).type, Record):
        return list_items.several(scope, items, scope.translate(codes[0]))
    if len(codes) != 1 or isinstance(x.type, ListOf):
        raise x.unsuited("a vector, matrix or data frame")
    if isinstance(x.type, Frame):
        index = Subscript.of(scope, codes[0], x.type.across)
        if x.type.flavour == "data.table" or (index.value and index.value.ndim == 2):
            raise Untranslatable("it chooses a frame's rows or cells by one subscript")
        return columns_of(x, index)
    x = to.values(scope, x) if isinstance(x.type, Result) else replace(x, type=x.array)
    index = Subscript.of(scope, codes[0], x.array.rows if x.ndim == 1 else Axis.of())
    if x.ndim == 2 and index.value and index.value.ndim == 2:
        return Value(py("take({}, {})", x, index.node), vector(x.cells.picked(na=True)), fresh=True)
    scope = replace(scope, in_general_call=True) if call.shows_names_from(x) else scope
    found = of_vector(scope, to.vector(scope, x), index)
    if call.choice("drop", False, True) and found.is_kind("factor", "any"):
        return replace(found, node=py("droplevels({})", found))
    return found


@rule("utils::head tail", "x, n")
def first_or_last(call: Arguments) -> Value:
    x = call["x"] if call["x"].is_frame else replace(call["x"], type=call["x"].array)
    n = to.scalar(call.scope, to.numbers(call.scope, call["n"])) if "n" in call else None
    count = n.constant if n else 6
    if (x.is_frame or x.is_in("pandas")) and isinstance(count, int) and count > 0:
        node = tree.method(x, call.name, count)
    else:
        node = tree.call(call.name, x, *([n] if n else []))
    if isinstance(x.type, Frame):
        found = Value(node, replace(x.type, rows=x.type.rows.picked()))
        return found if x.type.flavour == "data.frame" or call.name == "head" else renumbered(found)
    rows = x.array.rows.picked(least=min(x.array.rows.least, max(count or 0, 0)))
    return Value(node, replace(x.array, axes=(rows, *x.array.axes[1:]), holder="pandas"))
