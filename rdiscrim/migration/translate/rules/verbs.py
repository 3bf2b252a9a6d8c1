"""dplyr's verbs, each as a step of a method chain. Their expressions go by the other rules."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import functions, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import COUNT, DOUBLE, Axis, Cells, Frame, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.rules import (
    frames,
    indexing,
    logic,
    replacement,
    selection,
    sequences,
    vectors,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Name, is_call


def _data(call: Arguments, name: str = ".data") -> Value:
    x = call[name]
    if x.frame.flavour == "data.table":
        raise Untranslatable("dplyr's verbs are not translated for a data.table")
    return x


def _piped(x: Value, function: str, /, *arguments: Any, **named: Any) -> ast.expr:
    return tree.method(x, "pipe", py(function), *arguments, **named)


def _keys(call: Arguments, frame: Frame) -> list[str]:
    return (
        selection.names(call.scope, [call.code(".by")], frame)
        if ".by" in call
        else list(frame.groups)
    )


def _of_groups(scope: Scope, x: Value, keys: list[str], lower: Callable[[Scope], Value]) -> Value:
    """A function of the frame that is computed within each group."""
    frame = replace(x.frame, groups=())
    if not keys:
        return functions.of_frame(scope, replace(x, type=frame), lower)
    found = functions.of_frame(scope, replace(x, type=frame.with_rows(frame.rows.picked())), lower)
    cells = replace(found.cells.picked(), within=None, length_of=None)
    return (
        found
        if found.constant is not None
        else Value(py("by_group({}, {})", keys, found), vector(cells, frame.rows))
    )


@rule("dplyr::filter", ".data, ..., .by")
def filter_rows(call: Arguments) -> Value:
    x, codes = _data(call), [code for name, code in call.dots if not name]
    if not codes or len(codes) < len(call.dots):
        raise Untranslatable("filter() is translated with conditions that have no names")

    def test(scope: Scope) -> Value:
        found, *others = (to.logical(scope, scope.translate(code)) for code in codes)
        for other in others:
            found = logic.joined(scope, "&", found, other)
        found, rows = to.where_true(scope, found), scope.masks[-1]
        if found.ndim == 1 and found.array.rows.is_as_long_as(rows.frame.rows):
            return to.beside(found, rows.frame.rows)
        return Value(py("as_column({}, {})", found, rows), vector(found.cells, rows.frame.rows))

    node = py("{}.loc[{}]", x, _of_groups(call.scope, x, _keys(call, x.frame), test))
    return indexing.renumbered(Value(node, x.frame.with_rows(x.frame.rows.picked())))


def _assigned(x: Value, name: str, value: Value) -> Value:
    """Another column for the `assign` that `x` ends in, if it does and may take it."""
    node, type_ = x.node, x.frame.with_column(name, replace(value.cells, length_of=None))
    is_assign = isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "assign"
    if (
        isinstance(node, ast.Call)
        and is_assign
        and tree.is_identifier(name)
        and all(k.arg not in (name, None) for k in node.keywords)
    ):
        return Value(
            ast.Call(node.func, [], [*node.keywords, ast.keyword(name, value.node)]),
            type_,
            fresh=True,
        )
    return Value(tree.method(x, "assign", **{name: value}), type_, fresh=True)


@rule("dplyr::mutate", ".data, ..., .by")
def mutate(call: Arguments) -> Value:
    x = _data(call)
    keys = _keys(call, x.frame)
    for name, code in selection.named_expressions(call.scope, call.dots, x.frame, keys):
        if name in keys:
            raise Untranslatable(f"mutate() changes the grouping column {name}")
        if code == r_code.Constant("NULL", None):
            x = Value(py("{}.drop(columns={})", x, name), x.frame.without([name]), fresh=True)
            continue

        def column(scope: Scope, code: Code = code) -> Value:
            value = scope.translate(code)
            if value.ndim == 2 or value.is_frame:
                raise Untranslatable("mutate() would make a column of a table")
            return (
                to.values(scope, value)
                if keys
                else replacement.as_column(scope, scope.masks[-1], value)
            )

        x = _assigned(x, name, _of_groups(call.scope, x, keys, column))
    return x


@rule("dplyr::select", ".data, ...")
def select(call: Arguments) -> Value:
    x = _data(call)
    if any(name for name, _ in call.dots):
        raise Untranslatable("select() is not translated with new names")
    return selection.selected(call.scope, x, [code for _, code in call.dots])


@rule("dplyr::rename", ".data, ...")
def rename(call: Arguments) -> Value:
    x = _data(call)
    new = {r_code.text_of(code) or "": name for name, code in call.dots}
    if "" in new or "" in new.values() or new.keys() & set(x.frame.groups):
        raise Untranslatable("rename() is translated for new = old, of columns that do not group")
    columns = tuple((new.get(name, name), cells) for name, cells in x.frame.columns)
    return Value(
        tree.method(x, "rename", columns=new, errors="raise"),
        replace(x.frame, columns=columns),
        fresh=True,
    )


@rule("dplyr::pull", ".data, var")
def pull(call: Arguments) -> Value:
    x = _data(call)
    (name,) = selection.names(call.scope, [call.code("var")], x.frame)
    return indexing.column(x, name)


def _sort_key(code: Code, scope: Scope) -> Value:
    return to.vector(scope, scope.translate(code))


@rule("dplyr::arrange", ".data, ..., .by_group")
def arrange(call: Arguments) -> Value:
    x, keys = _data(call), list[Any]()
    for _, code in call.dots:
        if isinstance(code, Name) and code.name in x.frame.names:
            keys.append(code.name)
        else:
            keys.append(_of_groups(call.scope, x, [], partial(_sort_key, code)))
    rows = x.frame.rows
    rows = (
        replace(rows, index=None)
        if rows.numbering == "unknown"
        else replace(rows.renumbered(), names="index")
    )
    return Value(_piped(x, "arrange", *keys), replace(x.frame, rows=rows), fresh=True)


@rule("dplyr::desc", "x")
def descending(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    return to.as_numpy(py("desc({})", x), DOUBLE, x.array.rows.renumbered())


def _ungrouped(call: Arguments, name: str = ".data") -> Value:
    x = _data(call, name)
    if x.frame.groups:
        raise Untranslatable(f"{call.name}() is not translated for a grouped tibble")
    return x


def _some_rows(node: ast.expr, frame: Frame) -> Value:
    rows = (
        Axis.named()
        if frame.rows.numbering == "unknown" and frame.flavour == "data.frame"
        else replace(Axis.of(), names="index")
    )
    return Value(node, frame.with_rows(rows), fresh=True)


@rule("dplyr::slice", ".data, ...")
def slice_rows(call: Arguments) -> Value:
    x = _ungrouped(call)
    if any(is_call(part, "n") for _, code in call.dots for part in r_code.walk(code)):
        raise Untranslatable("slice() is not translated with n()")
    numbers = vectors.combined(call.scope, call.dot_values())
    return _some_rows(_piped(x, "slice_rows", to.bare(numbers)), x.frame)


@rule("dplyr::distinct", ".data, ...")
def distinct(call: Arguments) -> Value:
    x = _ungrouped(call)
    x = selection.selected(call.scope, x, [code for _, code in call.dots]) if call.dots else x
    return indexing.renumbered(
        Value(py("{}.drop_duplicates()", x), replace(x.frame, rows=x.frame.rows.picked()))
    )


@rule("dplyr::sample_n sample_frac", "tbl, size, replace")
@rule("dplyr::slice_sample", ".data, ..., n, prop, replace")
def sample_rows(call: Arguments) -> Value:
    scope = call.scope
    x = scope.repeatable(
        _ungrouped(call, ".data" if call.name == "slice_sample" else "tbl"), "rows"
    )
    size = to.scalar(
        scope, to.numbers(scope, call[next((n for n in ("size", "prop") if n in call), "n")])
    )
    with_replacement = call.choice("replace", False, True)
    if call.name == "sample_frac" or "prop" in call:
        count = py(
            "round({} * len({}))" if call.name == "sample_frac" else "int({} * len({}))", size, x
        )
    else:
        count = size.node
    count = (
        py("min({}, len({}))", count, x)
        if call.name == "slice_sample" and not with_replacement
        else count
    )
    drawn = tree.call("rd.sample", py("range(1, len({}) + 1)", x), count, **call.options("replace"))
    return _some_rows(_piped(x, "slice_rows", drawn), x.frame)


@rule("dplyr::group_by", ".data, ..., .add, .drop")
def group_by(call: Arguments) -> Value:
    """The groups are in the type, so no Python is written until a verb uses them."""
    x = _data(call)
    if not all(not name and isinstance(code, Name) for name, code in call.dots):
        raise Untranslatable("group_by() is translated for plain columns only")
    keys = tuple(deparse(code).strip("`") for _, code in call.dots)
    found = frames.as_tibble(x)
    return replace(found, type=replace(found.frame, groups=keys))


@rule("dplyr::ungroup", "x")
def ungroup(call: Arguments) -> Value:
    return replace(call["x"], type=replace(call["x"].frame, groups=()))


def _summarised(x: Value, keys: list[str], summaries: dict[str, Value], sort: bool = True) -> Value:
    columns: list[tuple[str, Cells]] = [(name, x.frame.cells_of(name).picked()) for name in keys]
    columns += [
        (name, replace(v.cells.picked(), within=None, length_of=None))
        for name, v in summaries.items()
    ]
    rows = replace(Axis.of(None if keys else 1), names="index")
    by: list[Any] = [keys, *([] if sort else [False])] if keys else []
    type_ = Frame(tuple(columns), rows, closed=True, flavour=x.frame.flavour)
    return Value(_piped(x, "summarise", *by, **summaries), type_, fresh=True)


def _summary(code: Code, scope: Scope) -> Value:
    return replace(to.values(scope, scope.translate(code)), constant=None)


@rule("dplyr::summarise summarize", ".data, ..., .by, .groups")
def summarise(call: Arguments) -> Value:
    x = _data(call)
    keys, summaries = _keys(call, x.frame), dict[str, Value]()
    group = replace(
        x, type=replace(x.frame, groups=()).with_rows(x.frame.rows.picked(least=int(bool(keys))))
    )
    for name, code in selection.named_expressions(call.scope, call.dots, x.frame, keys):
        if summaries.keys() & set(r_code.names_read(code)):
            raise Untranslatable("one summary uses another")
        summaries[name] = functions.of_frame(call.scope, group, partial(_summary, code))
    found = _summarised(x, keys, summaries, sort=".by" not in call)
    kept = {"drop_last": x.frame.groups[:-1], "drop": (), "keep": x.frame.groups}
    return replace(found, type=replace(found.frame, groups=kept[call.choice(".groups", *kept)]))


@rule("dplyr::count", "x, ..., wt, sort, name")
def count(call: Arguments) -> Value:
    x = _data(call, "x")
    if not all(not name and isinstance(code, Name) for name, code in call.dots):
        raise Untranslatable("count() is translated for plain columns only")
    keys = list(
        dict.fromkeys([*x.frame.groups, *(deparse(code).strip("`") for _, code in call.dots)])
    )
    name = call.constant("name", "n")
    if name in keys:
        raise Untranslatable(f"count() is not translated for a column named {name}")
    found = _summarised(x, keys, {name: scalar(py("len"), COUNT)})
    return replace(found, type=replace(found.frame, groups=x.frame.groups))


@rule("dplyr::n row_number", "")
def row_count(call: Arguments) -> Value:
    if not call.scope.masks:
        raise Untranslatable(f"{call.name}() stands outside a verb")
    rows = call.scope.masks[-1]
    size = vectors.size_of(py("len({})", rows), rows.frame.rows)
    return size if call.name == "n" else sequences.counting(literal(1), size)


@rule("dplyr::n_distinct", "...")
def n_distinct(call: Arguments) -> Value:
    x, *others = call.unnamed_values()
    if others:
        raise Untranslatable("n_distinct() is translated for one vector")
    return scalar(py("n_distinct({})", to.vector(call.scope, x)), COUNT)


def _join_keys(call: Arguments) -> dict[str, str]:
    code = call.code("by")
    items = code.items() if isinstance(code, Call) and code.name == "c" else [("", code)]
    if not all(isinstance(each, r_code.Constant) and each.type == "character" for _, each in items):
        raise Untranslatable("the keys of a join must be written out")
    return {name or str(r_code.text_of(each)): str(r_code.text_of(each)) for name, each in items}


@rule("dplyr::left_join inner_join", "x, y, by")
def join(call: Arguments) -> Value:
    x, y, keys = _ungrouped(call, "x"), _data(call, "y"), _join_keys(call)
    right = y.frame.without(list(keys.values())).with_rows(Axis(), na=call.name == "left_join")
    shared = set(x.frame.names) & set(right.names)
    columns = [
        (
            name + suffix * (name in shared),
            replace(cells, kind="any", origin=None)
            if name in keys and cells.kind == "factor"
            else cells.picked(),
        )
        for frame, suffix in ((x.frame, ".x"), (right, ".y"))
        for name, cells in frame.columns
    ]
    is_known = x.frame.columns and y.frame.columns
    type_ = replace(
        x.frame, columns=tuple(columns) if is_known else (), rows=replace(Axis.of(), names="index")
    )
    type_ = replace(
        type_,
        closed=x.frame.closed and y.frame.closed,
        contracts=x.frame.contracts | y.frame.contracts,
    )
    by = list(keys) if list(keys) == list(keys.values()) else keys
    return Value(_piped(x, "join", y, call.name.removesuffix("_join"), by=by), type_, fresh=True)


@rule("dplyr::bind_rows", "..., .id")
def bind_rows(call: Arguments) -> Value:
    parts = [each for each in call.unnamed_values() if not each.is_null]
    given = [each.frame for each in parts]
    if any(frame.groups or frame.names != given[0].names for frame in given):
        raise Untranslatable("bind_rows() is translated for ungrouped frames with the same columns")
    type_ = frames.stacked_type(given, replace(Axis.of(), names="index"))
    return Value(tree.call("bind_rows", *parts), type_, fresh=True)


@rule("dplyr::bind_cols", "...")
def bind_cols(call: Arguments) -> Value:
    parts = call.unnamed_values()
    names = [name for each in parts for name in each.frame.names]
    if len(set(names)) < len(names) or parts[0].frame.groups:
        raise Untranslatable("bind_cols() would rename repeated columns")
    found = frames.assembled([("", indexing.renumbered(each)) for each in parts], check_names=False)
    return replace(found, type=replace(found.frame, flavour=parts[0].frame.flavour))


@rule("tidyr::drop_na", "data, ...")
def drop_na(call: Arguments) -> Value:
    x = _data(call, "data")
    names = (
        selection.names(call.scope, [code for _, code in call.dots], x.frame)
        if call.dots
        else x.frame.names
    )
    columns = tuple(
        (name, replace(cells, na=cells.na and name not in names)) for name, cells in x.frame.columns
    )
    node = tree.method(x, "dropna", **({"subset": names} if call.dots else {}))
    return indexing.renumbered(
        Value(node, replace(x.frame, columns=columns, rows=x.frame.rows.picked()))
    )
