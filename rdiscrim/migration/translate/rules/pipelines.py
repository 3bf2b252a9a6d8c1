"""What the rules for dplyr's and tidyr's verbs share."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import functions, tree
from rdiscrim.migration.translate.core.arguments import Arguments
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import Axis, Frame, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import frames, selection
from rdiscrim.rlang.r_code import Code


def data(call: Arguments, name: str = ".data") -> Value:
    x = call[name]
    if x.frame.flavour == "data.table":
        raise Untranslatable("dplyr's verbs are not translated for a data.table")
    return x


def piped(x: Value, function: str, /, *arguments: Any, **named: Any) -> ast.expr:
    return tree.method(x, "pipe", py(function), *arguments, **named)


def keys(call: Arguments, frame: Frame) -> list[str]:
    """The columns that group the rows for this verb."""
    by = [call.code(".by")] if ".by" in call else []
    return selection.names(call.scope, by, frame) if by else list(frame.groups)


def of_rows(scope: Scope, x: Value, keys: list[str], lower: Callable[[Scope], Value]) -> Value:
    """A function of the frame's rows, or with keys of one group's."""
    frame = replace(x.frame, groups=())
    frame = frame.with_rows(frame.rows.picked()) if keys else frame
    return functions.of_frame(replace(scope, in_groups=bool(keys)), replace(x, type=frame), lower)


def of_groups(scope: Scope, x: Value, keys: list[str], lower: Callable[[Scope], Value]) -> Value:
    """A function of the frame that gives a column, computed within each group."""
    found = of_rows(scope, x, keys, lower)
    if not keys or found.constant is not None:
        return found
    cells = replace(found.cells.picked(), within=None, length_of=None)
    return Value(py("by_group({}, {})", keys, found), vector(cells, x.frame.rows))


def ungrouped(call: Arguments, name: str = ".data") -> Value:
    x = data(call, name)
    if x.frame.groups:
        raise Untranslatable(f"{call.name}() is not translated for a grouped tibble")
    return x


def some_rows(node: ast.expr, frame: Frame) -> Value:
    """From a twin that numbers the rows afresh, unless they have names."""
    may_have_names = frame.rows.numbering == "unknown" and frame.flavour == "data.frame"
    rows = Axis.named() if may_have_names else frames.fresh_rows()
    return Value(node, frame.with_rows(rows), fresh=True)


def codes(call: Arguments) -> list[Code]:
    if any(name for name, _ in call.dots):
        raise Untranslatable(f"{call.name}() is translated for arguments that have no names")
    return [code for _, code in call.dots]
