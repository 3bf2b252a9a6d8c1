"""Long and wide tables, and moving cells between columns and row names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    FACTOR,
    NUMBER,
    TEXT,
    Axis,
    Cells,
    Frame,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import (
    frames,
    indexing,
    pipelines,
    rewriting,
    selection,
    verbs,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Name, is_call, text_of

_FILLINGS = {"down": "{}.ffill()", "up": "{}.bfill()"}
_FILLINGS |= {"downup": "{}.ffill().bfill()", "updown": "{}.bfill().ffill()"}


def _choice(call: Arguments, name: str, frame: Frame) -> selection.Choice:
    return selection.choice(call.scope, [call.code(name)], frame)


def _long(frame: Frame, wanted: selection.Choice, key: str, value: str, labels: Cells) -> Frame:
    """Once the chosen columns have become a key and a value."""
    found, names = replace(frame.with_rows(frames.fresh_rows()), groups=()), wanted.seen_in(frame)
    if names is None or not frame.columns:
        return selection.unknown(found)
    parts = [] if wanted.is_open(frame) else [frame.cells_of(name) for name in names]
    is_plain = {cells.kind for cells in parts} in ({"number"}, {"text"}, {"logical"})
    cells = joins.together(parts) if is_plain else ANY
    found = found.without(names).with_column(key, labels).with_column(value, cells)
    return replace(found, groups=tuple(name for name in frame.groups if name not in names))


def _dropping_groups(call: Arguments, x: Value, found: Frame) -> Frame:
    if x.frame.groups and not found.columns:
        raise Untranslatable(f"which groups {call.name}() keeps depends on the data")
    return found


@rule("tidyr::pivot_longer", "data, cols, ..., names_to, names_prefix, values_to, values_drop_na")
def pivot_longer(call: Arguments) -> Value:
    x = pipelines.data(call, "data")
    key, value = call.constant("names_to", "name"), call.constant("values_to", "value")
    if not isinstance(key, str) or key == ".value":
        raise Untranslatable("pivot_longer() is translated for one column of names")
    wanted = _choice(call, "cols", x.frame)
    options = call.options("names_to", "names_prefix", "values_to", "values_drop_na")
    type_ = _dropping_groups(call, x, _long(x.frame, wanted, key, value, replace(TEXT, na=False)))
    node = pipelines.piped(x, "pivot_longer", wanted.written(x.frame), **options)
    return Value(node, replace(type_, flavour="tibble"), fresh=True)


def _dropping_na(call: Arguments, frame: Frame) -> Frame:
    """`na.rm` leaves gaps in the numbers of a data.frame's rows."""
    return replace(frame, rows=frame.rows.picked()) if call.choice("na.rm", False, True) else frame


def _title(call: Arguments, name: str) -> str:
    title = text_of(call.code(name)) if name in call else name
    if not title:
        raise Untranslatable(f"{name} in {call.name}() is computed, not written out")
    return title


@rule("tidyr::gather", "data, key, value, ..., na.rm, convert, factor_key")
def gather(call: Arguments) -> Value:
    x, key, value = pipelines.data(call, "data"), _title(call, "key"), _title(call, "value")
    codes = pipelines.codes(call) or [r_code.call("everything")]
    wanted = selection.choice(call.scope, codes, x.frame)
    labels = replace(FACTOR if call.choice("factor_key", False, True) else TEXT, na=False)
    type_ = _dropping_na(
        call, _dropping_groups(call, x, _long(x.frame, wanted, key, value, labels))
    )
    options = call.options("na.rm", "factor_key")
    found = Value(
        pipelines.piped(x, "gather", wanted.written(x.frame), key, value, **options), type_
    )
    return found if type_.flavour == "data.frame" else indexing.renumbered(found)


@rule("reshape2::melt", "data, id.vars, measure.vars, variable.name, ..., na.rm, value.name")
def melt(call: Arguments) -> Value:
    x, type_ = call["data"], Frame((), frames.fresh_rows())
    if x.ndim == 2:
        call.ignore(*["id.vars"] * any(name.startswith("id") for name in call.call.names))  # as R
        return Value(tree.call("melt_matrix", x, **call.options("value.name")), type_, fresh=True)
    options = call.options("id.vars", "measure.vars", "variable.name", "value.name", "na.rm")
    node = tree.call("melt", pipelines.data(call, "data"), **options)
    return Value(node, _dropping_na(call, type_), fresh=True)


def _wide(call: Arguments, x: Value, used: list[selection.Choice]) -> Frame:
    """The new columns are named by the data."""
    names = [each.names_in(x.frame) for each in used] if x.frame.groups else []
    if None in names:
        raise Untranslatable(f"which groups {call.name}() keeps depends on the data")
    groups = [key for key in x.frame.groups if not any(key in (each or ()) for each in names)]
    return Frame((), frames.fresh_rows(), flavour=x.frame.flavour, groups=tuple(groups))


@rule(
    "tidyr::pivot_wider", "data, ..., id_cols, names_from, names_prefix, values_from, values_fill"
)
def pivot_wider(call: Arguments) -> Value:
    x = pipelines.data(call, "data")
    used = {name: _choice(call, name, x.frame) for name in ("names_from", "values_from")}
    options: dict[str, Any] = call.options("names_prefix", "values_fill")
    if "id_cols" in call and not x.frame.groups:
        options["id_cols"] = _choice(call, "id_cols", x.frame)
    type_ = replace(_wide(call, x, list(used.values())), flavour="tibble")
    return Value(pipelines.piped(x, "pivot_wider", **used, **options), type_, fresh=True)


@rule("tidyr::spread", "data, key, value, fill")
def spread(call: Arguments) -> Value:
    x = pipelines.data(call, "data")
    used = [_choice(call, name, x.frame) for name in ("key", "value")]
    node = pipelines.piped(x, "spread", *used, **call.options("fill"))
    return Value(node, _wide(call, x, used), fresh=True)


@rule("reshape2::dcast", "data, formula, fun.aggregate, ..., fill, value.var")
def dcast(call: Arguments) -> Value:
    x, formula = pipelines.data(call, "data"), call.code("formula")
    sides = formula.arguments if isinstance(formula, Call) and formula.name == "~" else ()
    parts = [part for side in sides for part in r_code.walk(side)]
    if len(sides) != 2 or not all(is_call(each, "+") or isinstance(each, Name) for each in parts):
        raise Untranslatable("dcast() is translated for a formula of plain columns")
    names = [[n for n in r_code.names_read(side) if n != "+"] for side in sides]
    value = call.constant("value.var", "value")
    if {".", "..."} & {*names[0], *names[1]} or (x.frame.closed and x.frame.lacks(value)):
        raise Untranslatable("dcast() is translated where it names all its columns")
    options = call.options("fill")
    if "fun.aggregate" in call:
        cell = joins.forgetting(vector(x.frame.cells_of(value).picked(), Axis.of()))
        code = call.code("fun.aggregate")
        function = rewriting.callback(call.scope, code, {"values": cell}, call.dots)
        options["function"] = to.values(call.scope, function)
    node = pipelines.piped(x, "dcast", *names, value, **options)
    return Value(node, Frame((), frames.fresh_rows()), fresh=True)


@rule("tidyr::complete", "data, ..., fill")
def complete(call: Arguments) -> Value:
    x, codes = pipelines.ungrouped(call, "data"), pipelines.codes(call)
    if not all(isinstance(code, Name) and code.name in x.frame.names for code in codes):
        raise Untranslatable("complete() is translated for columns that it names")
    keys = selection.names(call.scope, codes, x.frame)
    first = [(name, x.frame.cells_of(name).picked()) for name in keys]
    others = [(n, cells.picked(na=True)) for n, cells in x.frame.columns if n not in keys]
    type_ = replace(x.frame, columns=(*first, *others), rows=frames.fresh_rows(), flavour="tibble")
    found = Value(pipelines.piped(x, "complete_combinations", keys), type_, fresh=True)
    if "fill" not in call:
        return found
    filling = rewriting.in_package("tidyr::replace_na", Name(" rows"), call.code("fill"))
    return rewriting.same_as(call.scope.with_values(**{" rows": found}), filling)


@rule("utils::stack", "x")
def stack(call: Arguments) -> Value:
    columns = ("values", NUMBER), ("ind", replace(FACTOR, na=False))
    type_ = Frame(columns, frames.fresh_rows(), closed=True)
    return Value(py("stack({})", pipelines.ungrouped(call, "x")), type_, fresh=True)


def _inserted(frame: Frame, at: int, names: Sequence[str], cells: Cells) -> Frame:
    columns = (*frame.columns[:at], *((name, cells) for name in names), *frame.columns[at:])
    return replace(frame, columns=columns if frame.columns else ())


@rule("tibble::rownames_to_column", ".data, var")
def rownames_to_column(call: Arguments) -> Value:
    return with_row_names(pipelines.data(call), call.constant("var", "rowname"))


def with_row_names(x: Value, name: str) -> Value:
    rows = replace(x.frame.rows.renumbered(), names="index")
    type_ = _inserted(replace(x.frame, rows=rows), 0, [name], replace(TEXT, na=False))
    return Value(pipelines.piped(x, "rownames_to_column", name), type_, fresh=True)


@rule("tibble::column_to_rownames", ".data, var")
def column_to_rownames(call: Arguments) -> Value:
    x, name = pipelines.ungrouped(call), call.constant("var", "rowname")
    rows = replace(x.frame.rows, index=None, numbering="unknown")
    type_ = replace(x.frame.without([name]), rows=rows, flavour="data.frame")
    return Value(pipelines.piped(x, "column_to_rownames", name), type_, fresh=True)


@rule("tidyr::unite", "data, col, ..., sep, remove")
def unite(call: Arguments) -> Value:
    x, name = pipelines.ungrouped(call, "data"), _title(call, "col")
    names = selection.names(call.scope, pipelines.codes(call), x.frame)
    at = next((at for at, each in enumerate(x.frame.names) if each in names), 0)
    kept = x.frame.without(names if call.choice("remove", True, False) else [])
    node = pipelines.piped(x, "unite", name, names, **call.options("sep", "remove"))
    type_ = _inserted(kept, at, [name], TEXT)
    return Value(node, replace(type_, closed=type_.closed and bool(type_.columns)), fresh=True)


@rule("tidyr::separate", "data, col, into, sep, remove")
def separate(call: Arguments) -> Value:
    x, name, into = pipelines.ungrouped(call, "data"), _title(call, "col"), call["into"].constants
    if not into or not isinstance(call.constant("sep", ""), str):
        raise Untranslatable(
            "separate() is translated for names that are written out, at a pattern"
        )
    at = next((at for at, each in enumerate(x.frame.names, 1) if each == name), 0)
    removes = call.choice("remove", True, False)
    type_ = _inserted(x.frame, at, [f" {each}" for each in into], TEXT).without([name] * removes)
    columns = tuple((title[1:] if title[1:] in into else title, c) for title, c in type_.columns)
    node = pipelines.piped(x, "separate", name, into, **call.options("sep", "remove"))
    return Value(node, replace(type_, columns=columns), fresh=True)


@rule("tidyr::fill", "data, ..., .direction")
def fill(call: Arguments) -> Value:
    """Each column is filled as `mutate` would, and so within its groups."""
    x = pipelines.data(call, "data")
    direction = call.choice(".direction", *_FILLINGS)

    def filled(name: str, scope: Scope) -> Value:
        column = indexing.column(scope.masks[-1], name)
        return replace(column, node=py(_FILLINGS[direction], column))

    for name in selection.names(call.scope, pipelines.codes(call), x.frame):
        new = pipelines.of_groups(call.scope, x, list(x.frame.groups), partial(filled, name))
        x = verbs.assigned(x, name, new)
    return x
