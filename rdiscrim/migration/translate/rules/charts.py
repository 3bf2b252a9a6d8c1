"""Histograms, boxes, bars, pairs and the other charts that R computes before it draws them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.arguments import Arguments, match, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    DOUBLE,
    Axis,
    vector,
)
from rdiscrim.migration.translate.core.value import Value
from rdiscrim.migration.translate.rules import model_results
from rdiscrim.migration.translate.rules.drawing import (
    AXES,
    Drawing,
    axes_in,
    drawn,
    formula_sides,
    has_old_density,
    labels_in,
    line_style_in,
    plain_numbers,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, is_call

COMPONENTS = ("prcomp", "princomp")


def density_in(scope: Scope, code: Call) -> tuple[Value, dict[str, Any]]:
    call = Arguments(scope, code, ("x", "bw", "adjust"))
    if "bw" in call and not call["bw"].is_kind("number"):
        raise call["bw"].unsuited("a number")
    found = to.numbers(scope, call["x"]), {**call.options("bw", "adjust"), **has_old_density(scope)}
    call.check_all_seen()
    return found


def density_plot(call: Arguments, code: Call) -> Value:
    """R's title is the call, with every argument named."""
    values, options = density_in(call.scope, code)
    given = match(code, ("x", "bw", "adjust"))[0]
    title = deparse(
        r_code.call("density.default" if "old_coords" in options else "density", **given)
    )
    style = line_style_in(call)
    options |= {} if style == {"color": "black"} else {"line": style}
    return drawn("plot_density", values, **options, **axes_in(call, title=title))


def boxes(call: Arguments, *values: Any, **labels: Any) -> Value:
    return drawn(
        "boxplot", *values, **axes_in(call, **labels), **call.options("col", "names", "horizontal")
    )


def scree(call: Arguments) -> Value:
    model_results.result_in(call, "x", *COMPONENTS)
    kind = {"type": "lines"} if "lines".startswith(call.constant("type", "barplot")) else {}
    title = labels_in(call, title=deparse(call.code("x")))
    return drawn("screeplot", call["x"], **kind, **call.options("npcs"), **title)


rule("stats::screeplot", "x, npcs, type, main")(Drawing(scree))


@rule("stats::qqnorm", f"y, ..., col, pch, cex, {AXES}")
@Drawing
def qqnorm(call: Arguments) -> Value:
    y = to.numbers(call.scope, to.vector(call.scope, call["y"]))
    return drawn("qqnorm", y, **call.options("col", "pch", "cex"), **axes_in(call))


@rule("stats::qqplot", f"x, y, ..., col, pch, cex, {AXES}")
@Drawing
def qqplot(call: Arguments) -> Value:
    x, y = (to.numbers(call.scope, to.vector(call.scope, call[name])) for name in "xy")
    labels = {f"{name}label": deparse(call.code(name)) for name in "xy"}
    return drawn("qqplot", x, y, **call.options("col", "pch", "cex"), **axes_in(call, **labels))


@rule("stats::qqline", "y, ..., col, lty, lwd")
@Drawing
def qqline(call: Arguments) -> Value:
    y = to.numbers(call.scope, to.vector(call.scope, call["y"]))
    return drawn("qqline", y, **line_style_in(call))


@rule("graphics::hist", f"x, breaks, freq, probability, ..., add, col, border, {AXES}")
@Drawing
def hist(call: Arguments) -> Value:
    name, options = deparse(call.code("x")), call.options("breaks", "freq", "col", "border")
    shares = {"freq": not call.constant("probability")} if "probability" in call else {}
    axes = axes_in(call, title=f"Histogram of {name}", xlabel=name)
    axes = {"add": True} if call.choice("add", False, True) else axes
    return drawn("hist", plain_numbers(call.scope, call["x"]), **options, **shares, **axes)


@rule("graphics::boxplot", f"x, ..., data, names, col, horizontal, {AXES}")
@Drawing
def boxplot(call: Arguments) -> Value:
    scope, others = call.scope, [code for name, code in call.dots if not name]
    if len(others) != len(call.dots):
        call.unnamed_values()
    if is_call(call.code("x"), "~"):
        if others:
            call.given["data"] = others.pop()
        (by, x), texts = formula_sides(call, "x")
        order = -1 if call.constant("horizontal") else 1
        return boxes(call, x, by, **dict(zip(("xlabel", "ylabel"), texts[::order], strict=True)))
    vectors = [call["x"], *map(scope.translate, others)]
    if others:
        return boxes(call, {str(at): to.numbers(scope, v) for at, v in enumerate(vectors, 1)})
    return boxes(call, to.table(scope, call["x"]))


@rule("graphics::barplot", f"height, ..., names.arg, names, beside, horiz, col, border, {AXES}")
@Drawing
def barplot(call: Arguments) -> Value:
    height, options = (
        to.numbers(call.scope, call["height"]),
        call.options("beside", "col", "border"),
    )
    for name, ours in (("names.arg", "names"), ("names", "names"), ("horiz", "horizontal")):
        options |= {ours: to.bare(to.values(call.scope, call[name]))} if name in call else {}
    bars = drawn("barplot", height, **options, **axes_in(call))
    middles = replace(bars, type=vector(DOUBLE, holder="numpy"))
    column = to.as_numpy(py("{}[:, None]", bars), DOUBLE, Axis.of(), Axis.of(1))  # in some Rs
    return middles if call.scope.has_usual_shape(call.call) else replace(column, visible=False)


@rule("graphics::pairs", "x, ..., main, gap, col, pch, bg, cex")
@Drawing
def pairs(call: Arguments) -> Value:
    style = call.options("gap", "col", "pch", "bg", "cex")
    return drawn("pairs", to.table(call.scope, call["x"]), **labels_in(call), **style)
