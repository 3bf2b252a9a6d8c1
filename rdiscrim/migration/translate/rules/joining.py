"""Joins, `merge`, and dplyr's binds."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, statements, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, TEXT, Frame, ListOf, Record
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import (
    frames,
    indexing,
    pipelines,
    reshaping,
    rewriting,
    selection,
)
from rdiscrim.rlang.r_code import Call, Constant, is_call, text_of

_ROW_NAMES = "Row.names"  # the column that `merge` makes of them


def _join_keys(call: Arguments) -> dict[str, str] | None:
    """y's name for each of x's keys, if any are given."""
    if "by" not in call:
        return None
    code, pairs = call.code("by"), {}
    is_list = isinstance(code, Call) and code.name in ("c", "join_by")
    for name, item in code.items() if isinstance(code, Call) and is_list else [("", code)]:
        if isinstance(item, Call) and item.name == "==":
            name, item = text_of(item.arguments[0]) or "", item.arguments[1]
        other = text_of(item)
        if not other or not (isinstance(item, Constant) or is_call(code, "join_by")):
            raise Untranslatable("the keys of a join must be written out")
        pairs[name or other] = other
    return pairs


def _by(keys: dict[str, str] | None) -> dict[str, Any]:
    return {"by": list(keys) if list(keys) == list(keys.values()) else keys} if keys else {}


def _joined_type(
    x: Frame, y: Frame, keys: dict[str, str] | None, suffixes: list[str], how: str
) -> Frame:
    """Without keys, they are the columns that both have, so those of both must be fixed."""
    contracts, rows = x.contracts | y.contracts, frames.fresh_rows()
    found = replace(x, rows=rows, closed=x.closed and y.closed, contracts=contracts)
    if not (x.columns and y.columns) or (keys is None and not found.closed and not contracts):
        return selection.unknown(found)
    keys = keys or {name: name for name in x.names if name in y.names}
    left = x.with_rows(rows, na=how in ("right", "full"))
    right = y.without(list(keys.values())).with_rows(rows, na=how in ("left", "full"))
    for name, other in keys.items():
        cells = joins.either_cells(x.cells_of(name), y.cells_of(other)).picked()
        left = left.with_column(name, cells)
    shared = set(left.names) & set(right.names)
    columns = [(n + suffixes[0] if n in shared - keys.keys() else n, c) for n, c in left.columns]
    columns += [(n + suffixes[1] if n in shared else n, c) for n, c in right.columns]
    return replace(found, columns=tuple(columns))


@rule(
    "dplyr::left_join inner_join right_join full_join", "x, y, by, copy, suffix, ..., relationship"
)
def join(call: Arguments) -> Value:
    x, y, keys = pipelines.data(call, "x"), pipelines.data(call, "y"), _join_keys(call)
    call.choice("relationship", "many-to-many")
    how, suffixes = call.name.removesuffix("_join"), call.constant("suffix", [".x", ".y"])
    type_ = _joined_type(x.frame, y.frame, keys, suffixes, how)
    if type_.groups and not set(type_.groups) <= set(type_.names):
        raise Untranslatable("the join renames a grouping column")
    node = pipelines.piped(x, "join", y, how, **_by(keys), **call.options("suffix"))
    return Value(node, type_, fresh=True)


@rule("dplyr::semi_join anti_join", "x, y, by")
def filtering_join(call: Arguments) -> Value:
    x, y = pipelines.data(call, "x"), pipelines.data(call, "y")
    return pipelines.some_rows(pipelines.piped(x, call.name, y, **_by(_join_keys(call))), x.frame)


def _with_keys(call: Arguments, side: str) -> tuple[Value, list[str]]:
    """One of the two frames, and its keys' names. Row names that are the key become a column."""
    is_matrix, by = call[side].ndim == 2, call.get(f"by.{side}") or call.get("by")
    x = frames.as_frame(call.scope, call[side]) if is_matrix else pipelines.data(call, side)
    if not by:
        return x, []
    if by.constant in ("row.names", 0) and x.frame.lacks(_ROW_NAMES):
        return reshaping.with_row_names(x, _ROW_NAMES), [_ROW_NAMES]
    if not by.is_kind("text") or not by.constants or "row.names" in by.constants:
        raise Untranslatable("merge() is translated for columns whose names are written out")
    return x, by.constants


@rule("merge", "x, y, by, by.x, by.y, all, all.x, all.y, sort, suffixes")
def merge(call: Arguments) -> Value:
    (x, left), (y, right) = _with_keys(call, "x"), _with_keys(call, "y")
    if len(left) != len(right):
        raise Untranslatable("merge() is translated for as many keys on each side")
    keys = dict(zip(left, right, strict=True)) or None
    both = call.choice("all", False, True)
    kept = {f"all_{side}": True for side in "xy" if call.choice(f"all.{side}", both, not both)}
    how = "full" if len(kept) == 2 else {"all_x": "left", "all_y": "right"}.get("".join(kept), "")
    type_ = _joined_type(x.frame, y.frame, keys, call.constant("suffixes", [".x", ".y"]), how)
    first = list(keys or (name for name in x.frame.names if name in y.frame.names))
    if type_.columns:
        type_ = replace(type_, columns=type_.only(first).columns + type_.without(first).columns)
    node = tree.call("merge", x, y, **_by(keys), **kept, **call.options("sort", "suffixes"))
    return Value(node, replace(type_, flavour="data.frame", groups=()), fresh=True)


def stacked(given: list[Frame]) -> Frame:
    """The type of `bind_rows`, in which a column need not be in every frame."""
    found = frames.stacked_type(given, frames.fresh_rows())
    for name in (name for frame in given for name in frame.names if name not in found.names):
        found = found.with_column(name, ANY)
    contracts = frozenset(each for frame in given for each in frame.contracts)
    closed = all(frame.closed for frame in given)
    found = replace(found, closed=closed, contracts=contracts, groups=given[0].groups)
    return found if all(each.closed or each.columns for each in given) else selection.unknown(found)


def _bound_with_source(call: Arguments) -> Value:
    """With a first column that has each frame's name, or else its number."""
    name, given = call.constant(".id"), call.dot_values()
    items = given[0][1] if len(given) == 1 else None
    if not (items and isinstance(items.type, Record | ListOf)):
        items = call.scope.translate(rewriting.in_package("base::list", *call.dots))
    assert isinstance(items.type, Record | ListOf)
    each = replace(items, type=joins.item_of(items.type)).frame
    if not each.lacks(name):
        raise Untranslatable(f"the frames have a column {name} already")
    type_ = stacked([each])
    columns = ((name, replace(TEXT, na=False)), *type_.columns) if type_.columns else ()
    return Value(
        py("bind_sources({}, {})", items, name), replace(type_, columns=columns), fresh=True
    )


@rule("dplyr::bind_rows", "..., .id")
def bind_rows(call: Arguments) -> Value:
    if ".id" in call:
        return _bound_with_source(call)
    parts = [each for each in call.unnamed_values() if not each.is_null]
    items = parts[0].type if len(parts) == 1 else None
    if isinstance(items, Record | ListOf) and isinstance(item := joins.item_of(items), Frame):
        every, _ = statements.elements(call.scope, parts[0])
        return Value(py("bind_rows(*{})", every), stacked([item]), fresh=True)
    type_ = stacked([each.frame for each in parts])
    return Value(tree.call("bind_rows", *parts), type_, fresh=True)


@rule("dplyr::bind_cols", "...")
def bind_cols(call: Arguments) -> Value:
    parts = [
        (name, to.unlabelled(to.vector(call.scope, each)) if name else indexing.renumbered(each))
        for name, each in call.dot_values()
    ]
    found, first = frames.assembled(parts, check_names=False), parts[0][1]
    if len(set(found.frame.names)) < len(found.frame.names):
        raise Untranslatable("bind_cols() would rename repeated columns")
    like = first.frame if first.is_frame else replace(found.frame, flavour="tibble")
    return replace(found, type=replace(found.frame, flavour=like.flavour, groups=like.groups))
