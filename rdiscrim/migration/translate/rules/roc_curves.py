"""The plot of one of pROC's curves."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.value import NOTHING, Value
from rdiscrim.migration.translate.rules import model_results
from rdiscrim.migration.translate.rules.graphics_options import (
    AXES,
    Drawing,
    axes_in,
    curve_style_in,
)

_SWITCHES = ("legacy.axes", "auc.polygon", "max.auc.polygon", "print.auc")
_LOOKS = ("grid.col", "auc.polygon.col")
_PLACES = ("print.auc.x", "print.auc.y")
OPTIONS = ", ".join((*_SWITCHES, *_LOOKS, *_PLACES, "grid", "identity", "print.thres"))
ALL_OPTIONS = f"add, col, lty, lwd, {OPTIONS}, {AXES}"


def is_curve(x: Value) -> bool:
    return getattr(x.type, "name", "") == "roc"


def plotting(call: Arguments, curve: ast.expr) -> ast.expr:
    """The call that draws the curve with this call's options, and gives it back."""
    is_added = call.name.startswith("lines") or call.choice("add", False, True)
    options: dict[str, Any] = {"add": True} if is_added else {}
    options |= {n.replace(".", "_"): True for n in _SWITCHES if call.choice(n, False, True)}
    options |= {} if call.choice("identity", True, False) else {"identity": False}
    options |= {"print_thres": True} if call.choice("print.thres", False, True, "best") else {}
    if steps := call.constant("grid"):
        options["grid"] = 0.1 if steps is True else steps
    options |= call.options(*_LOOKS)
    options |= {n: to.scalar(call.scope, v) for n, v in call.options(*_PLACES).items()}
    return tree.call("plot_roc", curve, **options, **curve_style_in(call), **axes_in(call))


@rule("pROC::plot.roc lines.roc", f"x, ..., {ALL_OPTIONS}")
@Drawing
def plot(call: Arguments) -> Value:
    model_results.result_in(call, "x", "roc")
    return replace(NOTHING, node=plotting(call, call["x"].node))
