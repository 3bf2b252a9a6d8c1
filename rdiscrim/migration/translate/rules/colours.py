"""Colours that a script computes."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.base import palette
from rdiscrim.errors import require
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    TEXT,
    Axis,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, checked, scalar


@rule("grDevices::rgb", "red, green, blue, alpha, names, maxColorValue")
def rgb(call: Arguments) -> Value:
    parts = [to.numbers(call.scope, call[name]) for name in call.parameters[:4] if name in call]
    if any(each.ndim != 0 for each in parts):
        raise Untranslatable("rgb() is translated for one colour")
    top = {"top": call["maxColorValue"]} if "maxColorValue" in call else {}
    return scalar(tree.call("rgb", *parts, **top), replace(TEXT, na=False))


@rule("grDevices::gray grey", "level")
def gray(call: Arguments) -> Value:
    level = call.scope.repeatable(to.numbers(call.scope, call["level"]), "level")
    if level.ndim != 0:
        raise Untranslatable(f"{call.name}() is translated for one level")
    return scalar(tree.call("rgb", *[level] * 3), replace(TEXT, na=False))


@rule("grDevices::rainbow", "n")
def rainbow(call: Arguments) -> Value:
    n = to.integer(call.scope, call["n"])
    type_ = vector(replace(TEXT, na=False), Axis.of(n.constant))
    return Value(py("rainbow({})", n), type_, fresh=True)


@rule("RColorBrewer::brewer.pal", "n, name")
def brewer_palette(call: Arguments) -> Value:
    checked(require, "matplotlib", "plot")
    n, name = to.integer(call.scope, call["n"]), call.choice("name", *palette.QUALITATIVE)
    type_ = vector(replace(TEXT, na=False), Axis.of(least=3))
    return Value(py("brewer_pal({}, {})", n, name), type_, fresh=True)


@rule("grDevices::adjustcolor", "col, alpha.f")
def adjusted(call: Arguments) -> Value:
    col = to.values(call.scope, call["col"])
    node = tree.call("adjustcolor", to.bare(col), **call.options("alpha.f"))
    return Value(node, vector(replace(TEXT, na=False), Axis.of(col.array.size)), fresh=True)
