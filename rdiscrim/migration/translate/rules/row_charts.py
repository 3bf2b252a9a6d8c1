"""`stars` and `biplot`, which are given the names that R's table has."""

from __future__ import annotations

from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.value import Value
from rdiscrim.migration.translate.rules import model_results, naming
from rdiscrim.migration.translate.rules.graphics_options import Drawing, drawn, labels_in

_STARS = "radius, ..., len, key.loc, flip.labels, draw.segments, col.segments"
_BIPLOT = "var.axes, col, cex, xlabs, ylabs, ..., arrow.len"


def _names(x: Value, **wanted: int) -> dict[str, Any]:
    """For each option, the names along its axis. A frame's automatic row names are none."""
    axes = (x.frame.rows, x.frame.across) if x.is_frame else x.array.axes
    are_named = [each.names != "none" for each in axes]
    are_named[0] &= not (x.is_frame and axes[0].numbering == "automatic")
    return {name: naming.labels(x, along) for name, along in wanted.items() if are_named[along]}


def _matrix(call: Arguments, name: str) -> Value:
    x = to.numbers(call.scope, call[name])
    if call[name].is_frame or x.ndim != 2:
        raise call[name].unsuited("a matrix")
    return call.scope.repeatable(x, "plotted")


@rule("graphics::stars", f"x, full, scale, {_STARS}, main")
@Drawing
def stars(call: Arguments) -> Value:
    call.choice("scale", True)
    x = call.scope.repeatable(call["x"], "plotted") if call["x"].is_frame else _matrix(call, "x")
    names = _names(x, labels=0) | (_names(x, key_labels=1) if "key.loc" in call else {})
    return drawn(
        "stars", x, **names, **call.options("full", *_STARS.split(", ")), **labels_in(call)
    )


@rule("stats::biplot", f"x, y, {_BIPLOT}, main, xlab, ylab, choices, scale")
@Drawing
def biplot(call: Arguments) -> Value:
    options = call.options(*_BIPLOT.split(", ")) | labels_in(call)
    if "y" not in call:
        model_results.result_in(call, "x", "prcomp", "princomp")
        return drawn("components_biplot", call["x"], **call.options("choices", "scale"), **options)
    x, y = _matrix(call, "x"), _matrix(call, "y")
    return drawn("biplot", x, y, **_names(x, xlabs=0) | _names(y, ylabs=0) | options)
