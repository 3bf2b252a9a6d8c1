"""`x[i] <- `, `d$name <- `, `names(x) <- ` and their kin. Each gives the changed copy."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.assignment import changed
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    DOUBLE,
    FACTOR,
    NUMBER,
    SOME_COLUMN,
    Array,
    Axis,
    Cells,
    Frame,
    Function,
    ListOf,
    Record,
    Result,
    Type,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import indexing
from rdiscrim.migration.translate.rules.subscripts import Subscript
from rdiscrim.rlang.r_code import GAP, Code, text_of

_AXES = {"lda": ("scaling",), "prcomp": ("rotation", "x")}  # whose signs a script may turn


def _after(old: Cells, new: Cells, may_have_gaps: bool) -> Cells:
    """The cells once some of them are replaced."""
    if old.kind == "factor":
        return old.picked(na=True)
    if old.kind == "any" or new.kind == "any":
        return SOME_COLUMN if "as read" in (old.in_r, new.in_r) else ANY
    found = joins.together([old, NUMBER if new.kind == "factor" else new]).picked(may_have_gaps)
    fills_gaps = old.kind == "missing" and found.kind == "number"  # which are held as NaN
    is_float = fills_gaps or "float" in (old.held_as, new.held_as)
    return replace(found, held_as="float") if is_float else found


def _for_text(scope: Scope, old: Cells, value: Value) -> Value:
    """Text that is all NA may be held as NaN, which would take a number as it is."""
    return to.text(scope, value) if old.kind == "text" and value.is_kind("number") else value


def _for_assigning(index: Subscript, value: Value) -> Subscript:
    """One value goes where a mask is TRUE, and NA there is passed over."""
    if index.value and index.is_condition and value.ndim == 0:
        return replace(index, value=to.where_true(index.scope, index.value))
    return index


def _is_storable(x: Value, value: Value) -> bool:
    """Whether storing a single value in place keeps it whole."""
    is_number = value.ndim == 0 and value.is_kind("number", "missing")
    return is_number and x.is_kind("number") and x.cells.held_as == "float" and not x.may_be_null


def _in_vector(scope: Scope, x: Value, index: Subscript, value: Value) -> Value:
    is_one_cell = index.is_positive and index.is_single and not scope.general
    value = to.scalar(scope, value) if is_one_cell and value.ndim == 2 else value
    rows, index = x.array.rows, _for_assigning(index, value)
    is_there = index.is_inside or index.is_known_label
    keeps_length = not index.value or is_there or index.is_mask or index.is_negative
    cells = _after(x.cells, value.cells, not keeps_length)
    names = "index" if index.is_kind("text") else rows.names
    axis = rows if keeps_length else Axis(least=rows.least, names=names)
    axis = replace(axis, is_begun=x.may_be_null or rows.size == 0)
    type_ = Array(cells, (axis,), is_table=x.array.is_table)
    is_text = x.is_kind("text") and value.is_kind("text") and not (value.ndim or x.may_be_null)
    is_aligned = index.value and index.value.array.rows.is_aligned_with(rows)
    if index.is_mask and x.is_in("pandas") and (_is_storable(x, value) or (is_text and is_aligned)):
        return Value(py("{}.mask({}, {})", x, index.mask(), value), type_, fresh=True)
    is_spelled = value.is_kind("text") and x.is_kind("number", "any") and not x.may_be_null
    old = py("whole({})", x) if is_spelled and x.cells.in_r in ("integer", "as read") else x
    may_lack_name = (
        index.value and index.is_single and index.is_kind("text") and index.value.cells.na
    )
    new = to.bare(_for_text(scope, x.cells, value))
    node = tree.call("replace_named" if may_lack_name else "replace", old, index.node, new)
    if value.is_one_number:
        scope.script.adding_a_number.add(node)
    is_storable = _is_storable(x, value) or (is_text and not x.cells.na)
    if index.is_inside and index.is_single and is_storable and x.is_in("pandas"):
        key = index.from_zero()
        return changed(node, type_, "{}.iat[{}] = {}", x, key, value)
    if index.is_known_label and is_storable and x.is_in("pandas"):
        return changed(node, type_, "{}[{}] = {}", x, index.node, value)
    return Value(node, type_, fresh=True)


def _in_matrix(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    both = [_for_assigning(each, value) for each in Subscript.pair(scope, codes, x)]
    type_ = x.array.holding(_after(x.cells, value.cells, False))
    is_one_cell = all(each.is_positive and each.is_single for each in both)
    value = to.scalar(scope, value) if is_one_cell and value.is_kind("number") else value
    new = to.bare(_for_text(scope, x.cells, value))
    node = tree.call("replace_block", x, both[0].node, both[1].node, new)
    if is_one_cell and _is_storable(x, value) and x.is_in("pandas"):
        keys = [each.from_zero() for each in both]
        return changed(node, type_, "{}.iat[{}, {}] = {}", x, *keys, value)
    if _is_storable(x, value) and (cell := indexing.by_labels(x, both)):
        return changed(node, type_, "{} = {}", cell, value)
    is_numeric = value.ndim == 1 and value.is_kind("number") and x.cells.held_as == "float"
    if is_numeric and x.is_in("pandas") and not (scope.general or x.may_be_null):
        for template, (line, rest) in (
            ("{}.iloc[{}] = {}", both),
            ("{}.iloc[:, {}] = {}", both[::-1]),
        ):
            if line.is_positive and line.is_single and not rest.value:
                cells = to.bare(to.unlabelled(value))
                return changed(node, type_, template, x, line.from_zero(), cells)
    return Value(node, type_, fresh=True)


def _along_matrix(x: Value, index: Subscript, value: Value) -> Value:
    """With one subscript, which counts the cells column by column."""
    node = py("replace({}, {}, {})", x, index.node, value)
    type_, sizes = x.array.holding(_after(x.cells, value.cells, False)), x.array.axes
    is_one_cell = index.is_positive and index.is_single and _is_storable(x, value)
    if is_one_cell and x.is_in("pandas") and 1 in (sizes[0].size, sizes[1].size):
        keys = (0, index.from_zero()) if sizes[0].size == 1 else (index.from_zero(), 0)
        return changed(node, type_, "{}.iat[{}, {}] = {}", x, *keys, value)
    return Value(node, type_, fresh=True)


def as_column(scope: Scope, x: Value, value: Value) -> Value:
    """The value as pandas takes it for a column of this frame, or else refuses it."""
    rows = x.frame.rows
    if value.is_frame or value.ndim == 2:
        table = to.table(scope, value)
        value = Value(py("one_column({})", table), vector(table.cells, table.array.rows))
    value = to.values(scope, value)
    if value.ndim == 0 or value.array.rows.is_aligned_with(rows):
        return value
    is_short = value.array.rows.size is not None and value.array.rows.size != rows.size
    may_add_rows = not rows.least and value.array.rows.least  # as pandas does to a frame of none
    is_begun = value.array.rows.is_begun
    may_recycle = scope.general or is_begun or may_add_rows or (is_short and rows.size)
    if may_recycle and not value.array.rows.is_as_long_as(rows):
        if not tree.is_simple(x.node):
            raise Untranslatable("a column is recycled to fit a frame that has no name")
        return Value(py("as_column({}, {})", value, x), vector(value.cells, rows))
    return to.bare(to.unlabelled(value))


def with_column(scope: Scope, x: Value, name: str, value: Value) -> Value:
    frame = x.frame
    if (name in frame.groups and value.is_null) or frame.names.count(name) > 1:
        raise Untranslatable(f"{name} is a repeated column, or a grouping that is dropped")
    if value.is_null:
        options = {} if frame.closed and name in frame.names else {"errors": "ignore"}
        node = tree.method(x, "drop", columns=name, **options)
        return Value(node, frame.without([name]), fresh=True)
    new = as_column(scope, x, value)
    type_ = frame.with_column(name, replace(new.cells, length_of=None))
    return changed(tree.method(x, "assign", **{name: new}), type_, "{}[{}] = {}", x, name, new)


def _with_named_column(scope: Scope, x: Value, index: Subscript, value: Value) -> Value:
    """`d[[name]] <- value`, for a name or number that is computed."""
    assert index.value
    frame, held, cells = x.frame, index.held_names(x.frame), index.value.cells
    type_: Type = replace(frame.holding(SOME_COLUMN), closed=False)
    is_name = index.is_kind("text") and not (cells.na or cells.blank)
    if not is_name or value.may_be_null or not tree.is_simple(x.node):
        node = py("replace_cells({}, ALL, {}, {})", x, index.node, to.values(scope, value))
        return Value(node, type_, fresh=True)
    new = as_column(scope, x, value)
    if held:
        stored = replace(new.cells, length_of=None)
        type_ = joins.any_of(frame.with_column(name, stored) for name in held)
    node = py("{}.assign(**{})", x, ast.Dict([index.node], [new.node]))
    return changed(node, type_, "{}[{}] = {}", x, index.node, new)


def _in_frame(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    frame, (rows, across) = x.frame, Subscript.pair(scope, codes, x)
    if frame.flavour == "data.table" or frame.groups:
        raise Untranslatable("it replaces cells of a data.table or a grouped tibble")
    seen = across.names_in(frame) if across.value else None
    names = seen if frame.closed or across.is_kind("text") else None
    only = names[0] if names and len(names) == 1 else None
    if only and not rows.value:
        return with_column(scope, x, only, value)
    if across.is_single and across.held_names(frame) and not rows.value and value.ndim is not None:
        return _with_named_column(scope, x, across, value)
    if value.is_null and across.value and not rows.value:
        type_ = replace(frame.without(seen or frame.names), closed=frame.closed and bool(seen))
        return Value(py("drop_columns({}, {})", x, across.node), type_, fresh=True)
    new = value if isinstance(value.type, Frame | Record | ListOf) else to.values(scope, value)
    if only and only in frame.names and new.ndim is not None and (rows.is_mask or rows.is_inside):
        return with_column(scope, x, only, _in_vector(scope, indexing.column(x, only), rows, new))
    keeps_rows = not rows.value or rows.is_inside or rows.is_mask or rows.is_negative
    type_ = frame if keeps_rows else frame.with_rows(Axis.named(least=frame.rows.least), na=True)
    if names is None and across.value and across.value.ndim == 1:
        names = across.held_names(frame) or None
    are_read = new.is_frame and any(cells.in_r == "as read" for _, cells in new.frame.columns)
    other = SOME_COLUMN if are_read else ANY
    for name in frame.names if names is None else names:
        old = dict(frame.columns).get(name, ANY)
        is_number = new.ndim is not None and new.is_kind("number", "missing")
        keeps_kind = rows.value and is_number and old.kind in ("number", "text")
        type_ = type_.with_column(name, Cells(old.kind, origin=old.origin) if keeps_kind else other)
    node = tree.call("replace_cells", x, rows.node, across.node, new)
    return Value(node, replace(type_, closed=frame.closed and names is not None), fresh=True)


@rule("[<-", "x, ..., value")
def bracket(call: Arguments) -> Value:
    scope, x, codes = call.scope, call["x"], [code for _, code in call.dots]
    if isinstance(x.type, Frame) and len(codes) == 1:
        index = Subscript.of(scope.fork(), codes[0], x.type.across)
        if index.value and index.value.ndim == 2 and index.is_kind("logical"):
            value = to.scalar(scope, call["value"])
            node = py("replace_where({}, {}, {})", x, scope.translate(codes[0]), value)
            return Value(node, x.type.holding(SOME_COLUMN), fresh=True)
        codes = [GAP, *codes]
    if x.is_frame and len(codes) == 2:
        return _in_frame(scope, x, codes, call["value"])
    if codes[:-1] == [GAP, GAP]:
        number = indexing.layer_number(scope, x, codes[2])
        value = to.numbers(scope, to.values(scope, call["value"]))
        return Value(py("replace_layer({}, {}, {})", x, number, value), x.type, fresh=True)
    x = to.values_or_null(scope, x) if x.is_null else replace(x, type=x.array)
    if call["value"].is_frame:
        raise Untranslatable("a data frame makes a list of what it is stored in")
    value = to.values(scope, call["value"])
    if x.ndim == 2 and len(codes) == 2:
        return _in_matrix(scope, x, codes, value)
    if len(codes) != 1:
        raise Untranslatable(f"it has {len(codes)} subscripts")
    if x.ndim == 2:
        return _along_matrix(x, Subscript.of(scope, codes[0], Axis.of()), value)
    return _in_vector(scope, x, Subscript.of(scope, codes[0], x.array.rows), value)


def _with_item(items: Record | ListOf, index: Value, new: Type) -> Record | ListOf:
    is_empty = items == Record(())
    takes_names = items.is_named or is_empty
    if isinstance(items, Record) and takes_names and isinstance(index.constant, str):
        return Record(tuple({**dict(items.items), index.constant: new}.items()))
    is_named = {"text": True, "number": items.is_named}.get(index.cells.kind)
    return ListOf(joins.forgetting(joins.either(joins.item_of(items), new)), is_named)


def _in_list(x: Value, index: Value, value: Value) -> Value:
    items = x.type if isinstance(x.type, Record | ListOf) else Record(())
    if value.is_null or value.may_be_null or isinstance(value.type, Function):
        raise Untranslatable("it stores NULL or a function in a list")
    node, type_ = tree.call("replace_item", x, index, value), _with_item(items, index, value.type)
    if index.is_kind("text") and items.is_named and not x.may_be_null:
        return changed(node, type_, "{}[{}] = {}", x, index, value)
    is_next = ast.dump(index.node) == ast.dump(py("len({}) + 1", x))
    if is_next and items.is_named is False and not x.may_be_null:
        return changed(node, type_, "{}.append({})", x, value)
    return Value(node, type_, fresh=True)


def _element(call: Arguments, index: Value) -> Value:
    scope, x, value = call.scope, call["x"], call["value"]
    if isinstance(x.type, Result) and index.constant in _AXES.get(x.type.name, ()):
        parts = {index.constant: to.numbers(scope, value)}
        return Value(tree.call("with_signs", x, **parts), x.type, fresh=True)
    if x.is_frame and isinstance(index.constant, str) and index.constant:
        return with_column(scope, x, index.constant, value)
    if isinstance(x.type, Frame):
        return _with_named_column(scope, x, Subscript(scope, index, x.type.across), value)
    if x.is_null or isinstance(x.type, Record | ListOf):
        return _in_list(x, index, value)
    if x.ndim != 1 or call.name == "$<-":
        raise x.unsuited("a data frame or a list")
    return _in_vector(scope, x, Subscript(scope, index, x.array.rows), to.scalar(scope, value))


@rule("[[<-", "x, i, value")
def double_bracket(call: Arguments) -> Value:
    return _element(call, to.scalar(call.scope, call["i"]))


@rule("$<-", "x, name, value")
def dollar(call: Arguments) -> Value:
    return _element(call, literal(text_of(call.code("name"))))


@rule("dim<-", "x, value")
def reshaped(call: Arguments) -> Value:
    x, sides = to.vector(call.scope, to.numbers(call.scope, call["x"])), call["value"]
    if call["x"].is_frame or sides.ndim != 1 or sides.array.size != 2:
        raise Untranslatable("dim<- is translated for numbers and two sizes")
    node = py("np.reshape({}, np.int64({}), order='F')", to.unlabelled(x), to.bare(sides))
    return to.as_numpy(node, x.cells.picked(), Axis.of(), Axis.of())


@rule("levels<-", "x, value")
def levels(call: Arguments) -> Value:
    x, labels = to.vector(call.scope, call["x"]), to.values(call.scope, call["value"])
    return x.giving(py("set_levels({}, {})", x, to.bare(labels)), FACTOR)


@rule("diag<-", "x, value")
def diagonal(call: Arguments) -> Value:
    x = to.numbers(call.scope, replace(call["x"], type=call["x"].array))
    return x.giving(py("set_diag({}, {})", x, to.numbers(call.scope, call["value"])), DOUBLE)


@rule("replace", "x, list, values")
def replaced(call: Arguments) -> Value:
    scope, x = call.scope, to.values(call.scope, call["x"])
    if x.ndim == 2:
        raise x.unsuited("a vector")
    index = Subscript.of(scope, call.code("list"), x.array.rows)
    found = _in_vector(scope, to.vector(scope, x), index, to.values(scope, call["values"]))
    return Value(found.node, found.type, fresh=True)
