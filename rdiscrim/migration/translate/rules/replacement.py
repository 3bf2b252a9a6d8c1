"""`x[i] <- `, `d$name <- `, `names(x) <- ` and their kin. Each gives the changed copy."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.run.r_code import GAP, Code, text_of
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.assignment import Changed
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py, statement
from rdiscrim.migration.translate.core.types import (
    ANY,
    DOUBLE,
    FACTOR,
    NUMBER,
    Array,
    Axis,
    Cells,
    Frame,
    Function,
    ListOf,
    Record,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import indexing
from rdiscrim.migration.translate.rules.subscripts import Subscript


def _after(old: Cells, new: Cells, may_have_gaps: bool) -> Cells:
    """The cells once some of them are replaced."""
    if old.kind == "factor":
        return old.picked(na=True)
    if old.kind == "any" or new.kind == "any":
        return ANY
    found = joins.together([old, NUMBER if new.kind == "factor" else new]).picked(may_have_gaps)
    return replace(found, held_as="float") if "float" in (old.held_as, new.held_as) else found


def _for_text(scope: Scope, old: Cells, value: Value) -> Value:
    return to.spelled_as_in_r(value) if old.kind == "text" else value


def _for_assigning(index: Subscript, value: Value) -> Subscript:
    """One value goes where a mask is TRUE, and NA there is passed over."""
    if index.value and index.is_kind("logical") and index.value.ndim == 1 and value.ndim == 0:
        return replace(index, value=to.where_true(index.scope, index.value))
    return index


def _is_storable(x: Value, value: Value) -> bool:
    """Whether storing a single value in place keeps it whole."""
    is_number = value.ndim == 0 and value.is_kind("number", "missing")
    return is_number and x.is_kind("number") and x.cells.held_as == "float" and not x.may_be_null


def _in_vector(scope: Scope, x: Value, index: Subscript, value: Value) -> Value:
    rows, index = x.array.rows, _for_assigning(index, value)
    keeps_length = not index.value or index.is_inside or index.is_mask or index.is_negative
    cells = _after(x.cells, value.cells, not keeps_length)
    names = "index" if index.is_kind("text") else rows.names
    type_ = vector(cells, rows if keeps_length else Axis(least=rows.least, names=names))
    type_ = replace(type_, is_table=x.array.is_table)
    if index.is_mask and x.is_in("pandas") and _is_storable(x, value):
        return Value(py("{}.mask({}, {})", x, index.mask(), value), type_, fresh=True)
    node = py("replace({}, {}, {})", x, index.node, to.bare(_for_text(scope, x.cells, value)))
    if index.is_inside and index.is_single and _is_storable(x, value) and x.is_in("pandas"):
        key = index.from_zero()
        return Changed(
            node, type_, fresh=True, in_place=lambda: statement("{}.iloc[{}] = {}", x, key, value)
        )
    return Value(node, type_, fresh=True)


def _in_matrix(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    both = [
        _for_assigning(Subscript.of(scope, *pair), value)
        for pair in zip(codes, x.array.axes, strict=True)
    ]
    type_ = x.array.holding(_after(x.cells, value.cells, False))
    node = py(
        "replace_block({}, {}, {}, {})",
        x,
        both[0].node,
        both[1].node,
        to.bare(_for_text(scope, x.cells, value)),
    )
    if (
        all(each.is_positive and each.is_single for each in both)
        and _is_storable(x, value)
        and x.is_in("pandas")
    ):
        keys = [each.from_zero() for each in both]
        return Changed(
            node,
            type_,
            fresh=True,
            in_place=lambda: statement("{}.iloc[{}, {}] = {}", x, *keys, value),
        )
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
    if (scope.general or (is_short and rows.size)) and not value.array.rows.is_as_long_as(rows):
        if not tree.is_simple(x.node):
            raise Untranslatable("a column is recycled to fit a frame that has no name")
        return Value(py("as_column({}, {})", value, x), vector(value.cells, rows))
    return to.bare(to.unlabelled(value))


def with_column(scope: Scope, x: Value, name: str, value: Value) -> Value:
    frame = x.frame
    if name in frame.groups or frame.names.count(name) > 1:
        raise Untranslatable(f"it replaces {name}, which is a grouping or a repeated column")
    if value.is_null:
        node = tree.method(
            x,
            "drop",
            columns=name,
            **({} if frame.closed and name in frame.names else {"errors": "ignore"}),
        )
        return Value(node, frame.without([name]), fresh=True)
    new = as_column(scope, x, value)
    cells = replace(new.cells, length_of=None)
    return Changed(
        tree.method(x, "assign", **{name: new}),
        frame.with_column(name, cells),
        fresh=True,
        in_place=lambda: statement("{}[{}] = {}", x, name, new),
    )


def _in_frame(scope: Scope, x: Value, codes: list[Code], value: Value) -> Value:
    frame = x.frame
    rows, across = (
        Subscript.of(scope, *pair) for pair in zip(codes, (frame.rows, frame.across), strict=True)
    )
    if frame.flavour == "data.table" or frame.groups:
        raise Untranslatable("it replaces cells of a data.table or a grouped tibble")
    names = (
        across.names_in(frame)
        if across.value and (frame.closed or across.is_kind("text"))
        else None
    )
    if names and len(names) == 1 and not rows.value:
        return with_column(scope, x, names[0], value)
    if value.is_null and across.value and not rows.value:
        kept = across.names_in(frame)
        type_ = replace(
            frame.without(kept or frame.names), closed=frame.closed and kept is not None
        )
        return Value(py("drop_columns({}, {})", x, across.node), type_, fresh=True)
    new = (
        value
        if value.is_frame or isinstance(value.type, Record | ListOf)
        else to.values(scope, value)
    )
    rows = _for_assigning(rows, new) if scope.general is False and new.ndim == 0 else rows
    if (
        names
        and len(names) == 1
        and names[0] in frame.names
        and new.ndim is not None
        and (rows.is_mask or rows.is_inside)
    ):
        return with_column(
            scope, x, names[0], _in_vector(scope, indexing.column(x, names[0]), rows, new)
        )
    keeps_rows = not rows.value or rows.is_inside or rows.is_mask or rows.is_negative
    type_ = frame if keeps_rows else frame.with_rows(Axis.named(least=frame.rows.least), na=True)
    for name in frame.names if names is None else names:
        type_ = type_.with_column(name, ANY)
    type_ = replace(type_, closed=frame.closed and names is not None)
    return Value(
        py("replace_cells({}, {}, {}, {})", x, rows.node, across.node, new), type_, fresh=True
    )


@rule("[<-", "x, ..., value")
def bracket(call: Arguments) -> Value:
    scope, x, codes = call.scope, call["x"], [code for _, code in call.dots]
    if isinstance(x.type, Frame) and len(codes) == 1:
        index = Subscript.of(scope.fork(), codes[0], x.type.across)
        if index.value and index.value.ndim == 2 and index.is_kind("logical"):
            value = to.scalar(scope, call["value"])
            node = py("replace_where({}, {}, {})", x, scope.translate(codes[0]), value)
            return Value(node, x.type.holding(ANY), fresh=True)
        codes = [GAP, *codes]
    if x.is_frame and len(codes) == 2:
        return _in_frame(scope, x, codes, call["value"])
    x = to.values_or_null(scope, x) if x.is_null else replace(x, type=x.array)
    if call["value"].is_frame:
        raise Untranslatable("a data frame makes a list of what it is stored in")
    value = to.values(scope, call["value"])
    if x.ndim == 2 and len(codes) == 2:
        return _in_matrix(scope, x, codes, value)
    if len(codes) != 1:
        raise Untranslatable(f"it has {len(codes)} subscripts")
    if x.ndim == 2:
        node = py("replace({}, {}, {})", x, Subscript.of(scope, codes[0], Axis.of()).node, value)
        return x.giving(node, _after(x.cells, value.cells, False))
    return _in_vector(scope, x, Subscript.of(scope, codes[0], x.array.rows), value)


def _in_list(x: Value, index: Value, value: Value) -> Value:
    items = x.type if isinstance(x.type, Record | ListOf) else Record(())
    if value.is_null or value.may_be_null or isinstance(value.type, Function):
        raise Untranslatable("it stores NULL or a function in a list")
    is_text = index.is_kind("text")
    type_: Record | ListOf
    if (
        isinstance(items, Record)
        and isinstance(index.constant, str)
        and (items.is_named or not items.items)
    ):
        type_ = Record(tuple({**dict(items.items), index.constant: value.type}.items()))
    else:
        is_empty = items == Record(())
        is_named = True if is_text else items.is_named if index.is_kind("number") else None
        item = joins.forgetting(joins.either(joins.item_of(items), value.type))
        type_ = ListOf(item, False if is_empty and index.is_kind("number") else is_named)
    node = py("replace_item({}, {}, {})", x, index, value)
    if is_text and items.is_named and not x.may_be_null:
        return Changed(
            node, type_, fresh=True, in_place=lambda: statement("{}[{}] = {}", x, index, value)
        )
    return Value(node, type_, fresh=True)


def _element(call: Arguments, index: Value) -> Value:
    scope, x, value = call.scope, call["x"], call["value"]
    if x.is_frame and isinstance(index.constant, str):
        return with_column(scope, x, index.constant, value)
    if isinstance(x.type, Frame):
        node = py("replace_cells({}, ALL, {}, {})", x, index, to.values(scope, value))
        return Value(node, replace(x.type.holding(ANY), closed=False), fresh=True)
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


def _renamed_columns(x: Value, labels: Value) -> Value:
    """Naming by position relies on the columns' order, which the contracts then promise."""
    frame, names = x.frame, labels.constants
    if frame.groups:
        raise Untranslatable("it renames the columns of a grouped tibble")
    if not names or not labels.is_kind("text") or len(names) != len(frame.columns):
        node = py("set_names({}, {}, axis=1)", x, to.bare(labels))
        return Value(
            node, replace(frame, columns=(), closed=False, contracts=frozenset()), fresh=True
        )
    for contract in frame.contracts:
        contract.fixes_order = True
    is_known = frame.closed or (frame.contracts and all(each.takes_it for each in frame.contracts))
    cells = [each if is_known else ANY for _, each in frame.columns]
    type_ = replace(
        frame, columns=tuple(zip(names, cells, strict=True)), closed=True, contracts=frozenset()
    )
    node = py("{}.set_axis({}, axis=1)", x, names)
    return Changed(node, type_, fresh=True, in_place=lambda: statement("{}.columns = {}", x, names))


def with_names(scope: Scope, x: Value, value: Value, along: int) -> Value:
    labels = value if value.is_null else to.values(scope, value)
    if x.is_frame and along == 1:
        return _renamed_columns(x, to.values(scope, labels))
    if isinstance(x.type, Frame):
        rows = x.type.rows
        rows = (
            replace(rows.renumbered(), names="index")
            if labels.is_null
            else replace(rows, index=None, numbering="unknown")
        )
        node = py("set_row_names({}, {})", x, labels if labels.is_null else to.bare(labels))
        return Value(node, replace(x.type, rows=rows), fresh=True)
    axes = list(x.array.axes or [Axis.of(1)])
    plain = axes[along].renumbered()
    axes[along] = plain if labels.is_null else replace(plain, names="index", numbering="unknown")
    node = tree.call(
        "set_names",
        x,
        labels if labels.is_null else to.bare(labels),
        **({"axis": 1} if along else {}),
    )
    return Value(node, replace(x.array, axes=tuple(axes), holder="pandas"))


@rule("names<-", "x, value")
def names(call: Arguments) -> Value:
    return named(call.scope, call["x"], call["value"])


def named(scope: Scope, x: Value, value: Value) -> Value:
    if isinstance(x.type, Record | ListOf):
        node = py("name_items({}, {})", x, to.bare(to.values(scope, value)))
        if (
            isinstance(x.type, Record)
            and value.constants
            and len(value.constants) == len(x.type.items)
        ):
            return Value(
                node,
                Record(
                    tuple(
                        (str(name), each)
                        for name, (_, each) in zip(value.constants, x.type.items, strict=True)
                    )
                ),
            )
        return Value(node, ListOf(joins.item_of(x.type), True))
    if x.ndim == 2:
        raise Untranslatable("it names the cells of a matrix")
    return with_names(scope, x, value, int(x.is_frame))


@rule("colnames<- rownames<- row.names<-", "x, value")
def axis_names(call: Arguments) -> Value:
    if not call["x"].is_frame and call["x"].ndim != 2:
        raise call["x"].unsuited("a matrix or data frame")
    return with_names(call.scope, call["x"], call["value"], int(call.name == "colnames<-"))


def with_dimnames(node: ast.expr, matrix: Array, labels: Value) -> Value:
    if not isinstance(labels.type, Record) or len(labels.type.items) != 2 or len(matrix.axes) != 2:
        raise Untranslatable("dimnames must be a list of two, for a matrix")
    axes = tuple(
        replace(axis.renumbered(), names="index", numbering="unknown")
        if isinstance(each, Array)
        else axis.renumbered()
        for axis, (_, each) in zip(matrix.axes, labels.type.items, strict=True)
    )
    return Value(node, replace(matrix, axes=axes, holder="pandas"))


@rule("dimnames<-", "x, value")
def dimnames(call: Arguments) -> Value:
    return with_dimnames(
        py("set_dimnames({}, {})", call["x"], call["value"]), call["x"].array, call["value"]
    )


@rule("levels<-", "x, value")
def levels(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    return x.giving(
        py("set_levels({}, {})", x, to.bare(to.values(call.scope, call["value"]))), FACTOR
    )


@rule("diag<-", "x, value")
def diagonal(call: Arguments) -> Value:
    x = to.numbers(call.scope, replace(call["x"], type=call["x"].array))
    return x.giving(py("set_diag({}, {})", x, to.numbers(call.scope, call["value"])), DOUBLE)
