"""`str`, `class` and `attr`."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import DOUBLE, TEXT, Cells, ListOf, Record, vector
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import vectors


def _is_read_as_whole(cells: Cells) -> bool:
    return cells.in_r in ("integer", "as read") and cells.held_as != "int"


def as_r_holds(x: Value) -> ast.expr:
    """With integers where R has them, and doubles where it has those."""
    if not x.is_frame:
        if x.is_kind("number", "any") and x.cells.in_r == "unknown":
            raise Untranslatable("whether R holds it as integers depends on the data")
        if x.cells.in_r == "double" and x.is_kind("number"):
            return py("numbers({})", x)
        return py("whole({})", x) if _is_read_as_whole(x.cells) else x.node
    columns = [(name, cells) for name, cells in x.frame.columns if cells.kind in ("number", "any")]
    if not x.frame.columns or any(cells.in_r == "unknown" for _, cells in columns):
        raise Untranslatable("which columns R holds as integers depends on the data")
    doubles = [name for name, cells in columns if cells.in_r == "double"]
    if not any(_is_read_as_whole(cells) for _, cells in columns):
        return x.node
    return tree.call("whole", x, **({"doubles": doubles} if doubles else {}))


@rule("utils::str", "object")
def structure(call: Arguments) -> Value:
    x = call["object"]
    call.scope.needs_default("sink", "OutDec", "scipen", "str")
    if x.frame.groups or x.frame.flavour == "data.table":
        raise x.unsuited("a data.frame or a plain tibble")
    options = {"tibble": True} if x.frame.flavour == "tibble" else {}
    return replace(NOTHING, node=tree.call("str_", as_r_holds(x), **options))


def _fixed_classes(x: Value) -> list[str] | None:
    if x.is_frame:
        tibble = [*["grouped_df"] * bool(x.frame.groups), "tbl_df", "tbl"]
        first = {"tibble": tibble, "data.table": ["data.table"]}.get(x.frame.flavour, [])
        return [*first, "data.frame"]
    if isinstance(x.type, Record | ListOf):
        return ["list"]
    if x.array.is_table or x.ndim == 2:
        return ["table"] if x.array.is_table else ["matrix", "array"]
    return None


@rule("class", "x")
def class_of(call: Arguments) -> Value:
    x = call["x"]
    classes = _fixed_classes(x)
    if classes is None:
        return scalar(py("class_of({})", as_r_holds(x)), replace(TEXT, na=False))
    if x.may_be_null or not effects.is_repeatable(call.code("x"), call.scope.variables):
        raise x.unsuited("a variable of its own")
    return vectors.combined(call.scope, [("", literal(name)) for name in classes])


@rule("attr", "x, which")
def attribute(call: Arguments) -> Value:
    x, name = call["x"], call.constant("which")
    if name not in ("scaled:center", "scaled:scale") or x.ndim != 2:
        raise Untranslatable(f"the attribute {name} is not translated")
    return Value(py("scaling_of({}, {})", x, name), vector(DOUBLE, x.array.axes[1]), fresh=True)
