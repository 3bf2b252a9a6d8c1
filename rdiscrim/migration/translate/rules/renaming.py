"""`names(x) <- ` and its kin for rows and columns. Each gives the renamed copy."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.assignment import changed
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, Array, Axis, ListOf, Record
from rdiscrim.migration.translate.core.value import Listed, Untranslatable, Value


def _renamed_columns(x: Value, labels: Value) -> Value:
    """Naming by position relies on the columns' order, which the contracts then promise."""
    frame, names = x.frame, labels.constants
    if frame.groups:
        raise Untranslatable("it renames the columns of a grouped tibble")
    if not names or not labels.is_kind("text") or len(names) != len(frame.columns):
        known = list(labels.known_texts) if labels.ndim == 1 else []  # any other count raises
        type_ = replace(replace(frame, columns=()).only(known), closed=bool(known))
        return Value(py("set_names({}, {}, axis=1)", x, to.bare(labels)), type_, fresh=True)
    for contract in frame.contracts:
        contract.fixes_order = True
    is_known = frame.closed or (frame.contracts and all(each.takes_it for each in frame.contracts))
    cells = [each if is_known else ANY for _, each in frame.columns]
    type_ = replace(frame.only([]), columns=tuple(zip(names, cells, strict=True)))
    node = py("{}.set_axis({}, axis=1)", x, names)
    return changed(node, type_, "{}.columns = {}", x, names)


def _relabelled(axis: Axis, labels: Value) -> Axis:
    plain = axis.renumbered()
    if labels.ndim == 1 and labels.known_texts and len(labels.known_texts) == axis.size:
        return replace(Axis.labelled(labels.known_texts), length=axis.length)
    return plain if labels.is_null else replace(plain, names="index", numbering="unknown")


def with_names(scope: Scope, x: Value, value: Value, along: int) -> Value:
    if x.is_frame and along == 1:
        return _renamed_columns(x, to.values(scope, value))
    labels = value if value.is_null else to.bare(to.values(scope, value))
    if x.is_frame:
        rows = replace(_relabelled(x.frame.rows, labels), names="index")
        return Value(
            py("set_row_names({}, {})", x, labels), replace(x.frame, rows=rows), fresh=True
        )
    axes = list(x.array.axes or [Axis.of(1)])
    axes[along] = _relabelled(axes[along], labels)
    node = py("set_names({}, {}, axis=1)" if along else "set_names({}, {})", x, labels)
    return Value(node, replace(x.array, axes=tuple(axes), holder="pandas"), fresh=True)


@rule("names<-", "x, value")
def names(call: Arguments) -> Value:
    return named(call.scope, call["x"], call["value"])


def named(scope: Scope, x: Value, value: Value) -> Value:
    if isinstance(x.type, Record | ListOf):
        node = py("name_items({}, {})", x, to.bare(to.values(scope, value)))
        titles = list(map(str, value.constants or ()))
        if isinstance(x.type, Record) and titles and len(titles) == len(x.type.items):
            types = [each for _, each in x.type.items]
            return Value(node, Record(tuple(zip(titles, types, strict=True))))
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
    unknown = [Value(labels.node, each) for _, each in labels.type.items]
    axes = tuple(
        map(_relabelled, matrix.axes, labels.items if isinstance(labels, Listed) else unknown)
    )
    return Value(node, replace(matrix, axes=axes, holder="pandas"))


@rule("dimnames<-", "x, value")
def dimnames(call: Arguments) -> Value:
    x, labels = call["x"], call["value"]
    return with_dimnames(py("set_dimnames({}, {})", x, labels), x.array, labels)
