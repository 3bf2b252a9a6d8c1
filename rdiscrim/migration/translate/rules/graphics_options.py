"""What the rules for base graphics share: labels, axes, colours and lines."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from typing import Any

from rdiscrim.base import palette
from rdiscrim.errors import require
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, Lowering
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, checked
from rdiscrim.migration.translate.passes import desugar
from rdiscrim.migration.translate.rules import frames
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.plotmath import plain_text
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

_FRAME = (
    "xlim, ylim, las, bty, xaxt, yaxt, cex.axis, cex.lab, cex.main, font.lab, font.main, col.lab, "
    "col.main"
)
AXES = f"main, sub, xlab, ylab, {_FRAME}, font, axes, frame.plot, frame"
_LABELS = {"main": "title", "xlab": "xlabel", "ylab": "ylabel"}


@dataclass(frozen=True)
class Drawing:
    """A rule that draws. The call's own obstacle is named before that of the rest of its figure."""

    lower: Lowering

    def __call__(self, call: Arguments) -> Value:
        checked(require, "matplotlib", "plot")
        call.given = {
            name: with_plain_labels(call.scope, code) for name, code in call.given.items()
        }
        value = self.lower(call)
        call.check_all_seen()
        call.scope.needs_default("figure")
        return value


def can_draw(scope: Scope) -> None:
    checked(require, "matplotlib", "plot")
    scope.needs_default("figure")


def with_plain_labels(scope: Scope, code: Code) -> Code:
    """With text for each `expression`, among the arguments of something that draws."""

    def as_text(each: Call) -> Code:
        if each.name != "expression" or each.name in scope.variables:
            return each
        texts = tuple(Constant("character", checked(plain_text, e)) for e in each.arguments)
        return texts[0] if len(texts) == 1 else Call(Name("c"), texts, each.names)

    return desugar.rewritten(code, as_text)


def colour_name(col: Any) -> str:
    """R's name for it, if that means the same to matplotlib."""
    exact, known = checked(palette.colour, col), require("matplotlib.colors", "plot").CSS4_COLORS
    names = (name for name in (col, "black") if known.get(name, "").lower() == exact)
    return next(names, exact)


def single_text(scope: Scope, value: Value) -> Value:
    return to.scalar(scope, to.text(scope, value))


def has_old_density(scope: Scope) -> dict[str, bool]:
    return {"old_coords": True} if scope.script.r_version < (4, 4) else {}


def drawn(function: str, *arguments: Any, **named: Any) -> Value:
    return replace(NOTHING, node=tree.call(function, *arguments, **named))


def in_turn(scope: Scope, calls: list[Value]) -> Value:
    scope.body += [ast.Expr(each.node) for each in calls[:-1]]
    return calls[-1] if calls else NOTHING


def labels_in(call: Arguments, **labels: Any) -> dict[str, Any]:
    """`labels` are R's by default."""
    usual = set(labels)  # a twin may have defaults for the others, which a blank must replace
    for name, ours in _LABELS.items():
        if value := call.get(name):
            labels[ours] = "" if value.is_kind("missing") else single_text(call.scope, value)
    blank = {name for name in usual if getattr(labels[name], "constant", labels[name]) == ""}
    return {name: each for name, each in labels.items() if name not in blank}


def axes_in(call: Arguments, **labels: Any) -> dict[str, Any]:
    call.ignore("font")  # that of the ticks
    found = labels_in(call, **labels) | call.options(*_FRAME.split(", "))
    if (sub := call.get("sub")) and sub.constant != "" and not sub.is_kind("missing"):
        found["sub"] = single_text(call.scope, sub)
    has_axes = call.choice("axes", True, False)
    found |= {} if has_axes else {"xaxt": "n", "yaxt": "n"}
    return found | (
        {}
        if call.constant("frame.plot", has_axes) and call.constant("frame", True)
        else {"bty": "n"}
    )


def formula_sides(call: Arguments, name: str) -> tuple[list[Value], list[str]]:
    """The values and texts of a formula's two sides, x first."""
    scope, code = call.scope, call.code(name)
    assert isinstance(code, Call)
    sides = code.arguments[::-1]
    if len(sides) != 2 or any(
        is_call(s, "+", "*", ":", "-", "/", "^") or s == Name(".") for s in sides
    ):
        raise Untranslatable(f"{call.name}() is translated for a formula with one term a side")
    if data := next((each for each in ("data", "y") if each in call and each != name), None):
        scope = scope.masked_by(scope.repeatable(frames.as_frame(scope, call[data]), "rows"))
    return [to.vector(scope, scope.translate(side)) for side in sides], list(map(deparse, sides))


def plain_numbers(scope: Scope, value: Value) -> Value:
    if value.ndim and value.array.is_table:
        raise value.unsuited("numbers that are no table of counts")
    return to.numbers(scope, value)


def _colour(call: Arguments, name: str = "col") -> Any:
    """One colour. R's lines take the first of several."""
    value = call.get(name)
    if value is None or value.constants:
        return colour_name(value.constants[0] if value and value.constants else "black")
    return py("colours({})[0]", to.values(call.scope, value))


def line_style_in(call: Arguments) -> dict[str, Any]:
    lty = call.constant("lty", 1)
    style = {"color": _colour(call), "linestyle": checked(palette.line_style, lty)}
    style |= {"linewidth": to.scalar(call.scope, call["lwd"])} if call.get("lwd") else {}
    return {name: each for name, each in style.items() if each != "-"}


def curve_style_in(call: Arguments) -> dict[str, Any]:
    """The option `line` of a twin that draws a curve."""
    style = line_style_in(call)
    return {} if style == {"color": "black"} else {"line": style}
