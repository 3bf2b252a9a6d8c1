"""`str`, `class`, `mode` and `attr`."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    DOUBLE,
    TEXT,
    Frame,
    ListOf,
    Record,
    Result,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import rewriting, vectors
from rdiscrim.rlang.r_code import Call, Code, text_of

_STORAGE = ("double", "integer", "as read", "unknown")


def _check_unchanged(frame: Frame, name: str) -> None:
    """Only its reader knows whether R took a column for integers."""
    origin = dict(frame.columns).get(name, ANY).origin
    if not origin or origin[1] != name or len(frame.contracts) > 1:
        raise Untranslatable(f"whether R holds {name} as integers depends on the data")


def _frame_as_r_holds(x: Value) -> ast.expr:
    columns = {name: c for name, c in x.frame.columns if c.kind in ("number", "any")}
    held = {kind: [name for name, c in columns.items() if c.in_r == kind] for kind in _STORAGE}
    if not x.frame.columns or held["unknown"]:
        raise Untranslatable("which columns R holds as integers depends on the data")
    for name in held["as read"]:
        _check_unchanged(x.frame, name)
    if held["as read"]:
        options = {f"{kind}s": held[kind] for kind in ("double", "integer") if held[kind]}
        return tree.call("as_read", x, **options)
    types = {name: "Int64" for name in held["integer"] if columns[name].held_as != "int"}
    types |= {name: "float" for name in held["double"] if columns[name].held_as == "int"}
    return py("{}.astype({})", x, types) if types else x.node


def as_r_holds(x: Value) -> ast.expr:
    """With integers where R has them, and doubles where it has those."""
    if x.is_frame:
        return _frame_as_r_holds(x)
    if not x.is_kind("number", "any"):
        return x.node
    if x.cells.in_r in ("unknown", "as read") or x.is_kind("any"):
        raise Untranslatable("whether R holds it as integers depends on the data")
    return py("numbers({})" if x.cells.in_r == "double" else "whole({})", x)


@rule("utils::str", "object")
def structure(call: Arguments) -> Value:
    x = call["object"]
    call.scope.needs_default("sink", "OutDec", "scipen", "str")
    if x.ndim == 1 and x.is_kind("factor") and x.array.rows.names == "none":
        return replace(NOTHING, node=py("str_({})", to.pandas(x)))
    if x.frame.groups or x.frame.flavour == "data.table":
        raise x.unsuited("a data.frame or a plain tibble")
    options = {"tibble": True} if x.frame.flavour == "tibble" else {}
    return replace(NOTHING, node=tree.call("str_", as_r_holds(x), **options))


@rule("dplyr|tibble|pillar::glimpse", "x")
def glimpse(call: Arguments) -> Value:
    x = call["x"]
    call.scope.needs_default("sink", "OutDec", "scipen", "width")
    if x.frame.groups or x.frame.flavour == "data.table":
        raise x.unsuited("a data.frame or a plain tibble")
    return replace(NOTHING, node=py("glimpse({})", as_r_holds(x)))


def _fixed_classes(x: Value) -> list[str] | None:
    if x.is_frame:
        tibble = [*["grouped_df"] * bool(x.frame.groups), "tbl_df", "tbl"]
        first = {"tibble": tibble, "data.table": ["data.table"]}.get(x.frame.flavour, [])
        return [*first, "data.frame"]
    is_prediction = isinstance(x.type, Result) and x.type.name in ("lda prediction", "prediction")
    if isinstance(x.type, Record | ListOf) or is_prediction:
        return ["list"]
    if isinstance(x.type, Result) and x.type.name in ("lda", "qda"):
        return [x.type.name]
    if x.array.is_table or x.ndim == 2:
        return ["table"] if x.array.is_table else ["matrix", "array"]
    return None


def _column_as_read(scope: Scope, code: Code, x: Value) -> ast.expr | None:
    """For `frame$name`."""
    if not isinstance(code, Call) or code.name != "$" or x.cells.in_r != "as read":
        return None
    _check_unchanged(
        scope.fork().translate(code.arguments[0]).frame, text_of(code.arguments[1]) or ""
    )
    return py("as_read({})", x)


@rule("class", "x")
def class_of(call: Arguments) -> Value:
    x = call["x"]
    classes = _fixed_classes(x)
    if classes is None:
        node = x.is_kind("number") and _column_as_read(call.scope, call.code("x"), x)
        return scalar(py("class_of({})", node or as_r_holds(x)), replace(TEXT, na=False))
    if x.may_be_null or not effects.is_repeatable(call.code("x"), call.scope.variables):
        raise x.unsuited("a variable of its own")
    return vectors.combined(call.scope, [("", literal(name)) for name in classes])


@rule("mode", "x")
def mode(call: Arguments) -> Value:
    x = call["x"]
    if x.may_be_null or not effects.is_repeatable(call.code("x"), call.scope.variables):
        raise x.unsuited("a variable of its own")
    if isinstance(x.type, Frame | Record | ListOf):
        return literal("list")
    if x.array.when_empty != "vector":
        raise Untranslatable("whether it is NULL depends on the data")
    return scalar(py("mode_of({})", x), replace(TEXT, na=False))


@rule("attr", "x, which")
def attribute(call: Arguments) -> Value:
    name = call.constant("which")
    if name in ("dim", "dimnames", "levels", "names"):
        return rewriting.same_as(call.scope, rewriting.in_package(f"base::{name}", call.code("x")))
    x = call["x"]
    if name == "prob" and x.is_kind("factor"):  # of knn's classes
        return x.giving(py("numbers({}.prob)", x), DOUBLE)
    if name not in ("scaled:center", "scaled:scale") or x.ndim != 2:
        raise Untranslatable(f"the attribute {name} is not translated")
    return Value(py("scaling_of({}, {})", x, name), vector(DOUBLE, x.array.axes[1]), fresh=True)
