"""dplyr's verbs for rows and columns, each as a step of a method chain."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from rdiscrim.base.selection import moved
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, Dots, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, DOUBLE, Frame, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import indexing, logic, pipelines, replacement, selection
from rdiscrim.migration.translate.rules.across import Across
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call, text_of


@rule("dplyr::filter", ".data, ..., .by")
def filter_rows(call: Arguments) -> Value:
    x, codes = pipelines.data(call), pipelines.codes(call)
    if not codes:
        raise Untranslatable("filter() has no condition")

    def test(scope: Scope) -> Value:
        found, *others = (to.logical(scope, scope.translate(code)) for code in codes)
        for other in others:
            found = logic.joined(scope, "&", found, other)
        found, rows = to.where_true(scope, found), scope.masks[-1]
        if found.ndim == 1 and found.array.rows.is_as_long_as(rows.frame.rows):
            return to.beside(found, rows.frame.rows)
        return Value(py("as_column({}, {})", found, rows), vector(found.cells, rows.frame.rows))

    mask = pipelines.of_groups(call.scope, x, pipelines.keys(call, x.frame), test)
    type_ = x.frame.with_rows(x.frame.rows.picked())
    return indexing.renumbered(Value(py("{}.loc[{}]", x, mask), type_))


def _assignments(node: ast.expr) -> tuple[ast.expr, dict[str, ast.expr]]:
    """The frame and the columns of the `assign` that this code ends in, if it does."""
    if not (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr == "assign"
    ):
        return node, {}
    columns = {each.arg: each.value for each in node.keywords if each.arg}
    listed: Any = node.keywords[0].value
    if not columns:
        columns = {key.value: each for key, each in zip(listed.keys, listed.values, strict=True)}
    return node.func.value, columns


def assigned(x: Value, name: str, value: Value) -> Value:
    owner, columns = _assignments(x.node)
    if name in columns:
        owner, columns = x.node, {}
    type_ = x.frame.with_column(name, replace(value.cells, length_of=None))
    return Value(tree.method(owner, "assign", **columns, **{name: value}), type_, fresh=True)


def with_column(scope: Scope, x: Value, name: str, code: Code, keys: list[str]) -> Value:
    """One step of `mutate`."""
    if name in keys:
        raise Untranslatable(f"it changes the grouping column {name}")
    if code == Constant("NULL", None):
        return Value(py("{}.drop(columns={})", x, name), x.frame.without([name]), fresh=True)

    def column(inner: Scope) -> Value:
        value = to.values(inner, inner.translate(code))
        return value if keys else replacement.as_column(inner, inner.masks[-1], value)

    new = pipelines.of_groups(scope, x, keys, column)
    if isinstance(new.node, ast.Lambda) and not effects.draws(code, scope.variables):
        uses_rows = new.node.args.args[0].arg in tree.names_in(new.node.body)
        new = new if uses_rows else replace(new, node=new.node.body)
    return assigned(x, name, new)


@rule("dplyr::mutate", ".data, ..., .by, .before, .after")
@rule("dplyr::transmute", ".data, ...")
def mutate(call: Arguments) -> Value:
    scope, x, made = call.scope, pipelines.data(call), list[str]()
    keys, earlier = pipelines.keys(call, x.frame), x.frame
    for name, code in call.dots:
        new: Dots | None = [(name or deparse(code).strip("`"), code)]
        if isinstance(code, Call) and code.name == "across" and not name:
            across = Across.of(scope, code, x.frame)
            new = across.written_out(x.frame, keys)
            if new is None and call.name == "transmute":
                raise Untranslatable("which columns across() takes depends on the data", "across")
            if new is None:
                node = pipelines.piped(x, "mutate", across.step(x.frame), *([keys] if keys else []))
                x = Value(node, across.changing(x.frame, keys), fresh=True)
        for title, each in new or ():
            x = (
                x
                if each == Name(title) and title in x.frame.names
                else with_column(scope, x, title, each, keys)
            )
            made.append(title)
    if call.given.keys() & {".before", ".after"}:
        if not earlier.columns or any(is_call(code, "across") for _, code in call.dots):
            raise Untranslatable("which of its columns are new depends on the data")
        return _moved(call, x, [name for name in dict.fromkeys(made) if earlier.lacks(name)])
    if call.name == "mutate":
        return x
    return selection.selected(scope, x, [Constant("character", name) for name in made])


def _renamed(x: Value, new: dict[str, str]) -> Value:
    columns = tuple((new.get(name, name), cells) for name, cells in x.frame.columns)
    groups = tuple(new.get(name, name) for name in x.frame.groups)
    node = tree.method(x, "rename", columns=new, errors="raise")
    return Value(node, replace(x.frame, columns=columns, groups=groups), fresh=True)


def _only(scope: Scope, code: Code, frame: Frame) -> str:
    names = selection.names(scope, [code], frame)
    if len(names) != 1:
        raise Untranslatable("it chooses several columns where one is needed")
    return names[0]


def _new_names(call: Arguments, frame: Frame) -> dict[str, str]:
    return {_only(call.scope, code, frame): name for name, code in call.dots if name}


@rule("dplyr::select", ".data, ...")
def select(call: Arguments) -> Value:
    x = pipelines.data(call)
    places = [getattr(code, "value", None) if name else None for name, code in call.dots]
    are_numbered = all(isinstance(each, int | float) and each >= 1 for each in places)
    if places and are_numbered and not x.frame.groups and not selection.are_all_known(x.frame):
        names, at = [name for name, _ in call.dots], [int(each or 0) - 1 for each in places]
        node = py("{}.iloc[:, {}].set_axis({}, axis=1)", x, at, names)
        return Value(node, selection.unknown(x.frame).only(names), fresh=True)
    found = selection.selected(call.scope, x, [code for _, code in call.dots])
    new = _new_names(call, x.frame)
    return _renamed(found, new) if new else found


@rule("dplyr::select_if", ".tbl, .predicate")
def select_if(call: Arguments) -> Value:
    wanted = r_code.call("where", call.code(".predicate"))
    return selection.selected(call.scope, pipelines.data(call, ".tbl"), [wanted])


@rule("dplyr::rename", ".data, ...")
def rename(call: Arguments) -> Value:
    x = pipelines.data(call)
    if not all(name for name, _ in call.dots):
        raise Untranslatable("rename() is translated for new = old")
    return _renamed(x, _new_names(call, x.frame))


@rule("dplyr::relocate", ".data, ..., .before, .after")
def relocate(call: Arguments) -> Value:
    x = pipelines.data(call)
    return _moved(call, x, selection.names(call.scope, pipelines.codes(call), x.frame))


def _moved(call: Arguments, x: Value, moving: list[str]) -> Value:
    sides = [side for side in (".before", ".after") if side in call]
    if sides == [".before"] and getattr(call.code(".before"), "value", None) == 1:
        sides = []  # first, whichever column that is
    places = {side[1:]: selection.names(call.scope, [call.code(side)], x.frame) for side in sides}
    names = moved(dict.fromkeys(x.frame.names, "any"), moving, **places) if x.frame.columns else []
    type_ = replace(x.frame, columns=x.frame.only(names).columns)
    return Value(pipelines.piped(x, "relocate", moving, **places), type_)


@rule("dplyr::pull", ".data, var")
def pull(call: Arguments) -> Value:
    x = pipelines.data(call)
    if "var" not in call:
        return Value(py("{}.iloc[:, -1]", x), vector(ANY, replace(x.frame.rows, names="none")))
    return indexing.column(x, _only(call.scope, call.code("var"), x.frame))


def _sort_key(code: Code, scope: Scope) -> Value:
    return to.vector(scope, scope.translate(code))


def arranged(scope: Scope, x: Value, codes: Sequence[Code]) -> Value:
    keys = list[Any]()
    for code in codes:
        is_column = isinstance(code, Name) and code.name in x.frame.names
        keys.append(
            text_of(code)
            if is_column
            else pipelines.of_rows(scope, x, [], partial(_sort_key, code))
        )
    rows = replace(x.frame.rows, index=None)
    if rows.numbering != "unknown":
        rows = replace(rows.renumbered(), names="index")
    return Value(pipelines.piped(x, "arrange", *keys), replace(x.frame, rows=rows), fresh=True)


@rule("dplyr::arrange", ".data, ..., .by_group")
def arrange(call: Arguments) -> Value:
    x = pipelines.data(call)
    first = x.frame.groups if call.choice(".by_group", False, True) else ()
    return arranged(call.scope, x, [*map(Name, first), *pipelines.codes(call)])


@rule("dplyr::desc", "x")
def descending(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    return to.as_numpy(py("desc({})", x), DOUBLE, x.array.rows.renumbered())
