"""Base graphics, as matplotlib: pyplot's own call where it means the same, and else a twin."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.base import palette
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    DOUBLE,
    Axis,
    InR,
    Record,
    Result,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, checked, scalar
from rdiscrim.migration.translate.rules import (
    charts,
    clustering,
    model_results,
    rewriting,
    roc_curves,
    rocr,
)
from rdiscrim.migration.translate.rules.graphics_options import (
    AXES,
    Drawing,
    axes_in,
    colour_name,
    drawn,
    formula_sides,
    in_turn,
    labels_in,
    line_style_in,
    plain_numbers,
    single_text,
)
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Constant, Name, is_call

_MARKS = "col, pch, bg, cex, lty, lwd"
_OF_A_NEW_PLOT = "main, xlab, ylab, xlim, ylim"  # R passes over them in what adds to a plot
_PLACES = {
    "topleft": "upper left", "top": "upper center", "topright": "upper right",
    "left": "center left", "center": "center", "right": "center right",
    "bottomleft": "lower left", "bottom": "lower center", "bottomright": "lower right",
}  # fmt: skip


def _coordinates(call: Arguments, has_y: bool = True) -> tuple[list[Value], list[str]]:
    """Two vectors, or one vector or table, with R's labels for them."""
    scope, code = call.scope, call.code("x")
    if is_call(code, "~"):
        return formula_sides(call, "x")
    if charts.is_density(call["x"]):
        whole = scope.repeatable(call["x"], "curve")
        return [model_results.field(whole, Result("density"), name) for name in "xy"], []
    if has_y and call.get("y"):
        is_point = call["x"].ndim == call["y"].ndim == 0
        sides = [call[name] if is_point else to.vector(scope, call[name]) for name in "xy"]
        return sides, [deparse(code), deparse(call.code("y"))]
    if isinstance(curve_type := call["x"].type, Record) and [*dict(curve_type.items)] == ["x", "y"]:
        whole = scope.repeatable(call["x"], "curve")
        sides = [Value(py("{}[{}]", whole, name), each) for name, each in curve_type.items]
        return sides, [f"{deparse(code)}${name}" for name in "xy"]
    x = call["x"] if call["x"].is_frame else plain_numbers(scope, call["x"])
    if x.ndim == 2 and x.array.axes[1].names == "none":
        return [x], [f"{deparse(code)}[,{at}]" for at in (1, 2)]
    return [x], [] if x.is_frame or x.ndim == 2 else ["Index", deparse(code)]


def _pair(scope: Scope, xy: list[Value]) -> list[Any]:
    """As pyplot takes them."""
    if len(xy) == 1:
        return [ast.Starred(tree.call("xy_coords", xy[0]))]
    return [to.bare(plain_numbers(scope, each)) for each in xy]


def _scatter(call: Arguments, xy: list[Value]) -> Value:
    style = call.options("col", "pch", "bg", "cex", "lwd")
    given = {name: each.constant for name, each in style.items()}
    varies = any(each is None or isinstance(each, list) for each in given.values())
    if len(xy) == 1 or varies or given.get("pch", 1) not in palette.SYMBOLS:
        return drawn("points", *xy, **style)
    colours = colour_name(given.get("col", 1)), colour_name(given.get("bg", 0))
    plain = checked(palette.point_style, given.get("pch", 1), *colours, given.get("cex", 1))
    plain |= {"linewidths": given["lwd"]} if "lwd" in given else {}
    return drawn("plt.scatter", *_pair(call.scope, xy), **plain)


def _marks(call: Arguments, xy: list[Value], kind: str) -> list[Value]:
    """R passes over the symbols of a plain line, and the line type of points."""
    call.ignore(*_MARKS.split(", "))
    if kind == "h":
        return [drawn("spikes", *xy, **call.options("col", "lty", "lwd"))]
    marks = (
        [drawn("plt.plot", *_pair(call.scope, xy), **line_style_in(call))] if kind in "lbo" else []
    )
    return [*marks, *([_scatter(call, xy)] if kind in "pbo" else [])]


@rule(
    "base|graphics|ROCR|adegenet|kernlab::plot",
    f"x, y, ..., data, type, log, asp, gap, dimen, labels, hang, add, colorize, "
    f"{roc_curves.OPTIONS}, {AXES}, {_MARKS}",
)
@Drawing
def plot(call: Arguments) -> Value:
    """The packages with a `plot` of their own extend it only for their classes."""
    scope, is_formula = call.scope, is_call(call.code("x"), "~")
    if isinstance(code := call.code("x"), Call) and code.name == "ecdf":
        return charts.ecdf_plot(call, Arguments(scope, code, ["x"])["x"], deparse(code))
    if not is_formula and isinstance(result := call["x"].type, Result):
        if charts.is_density(call["x"]):
            return charts.density_plot(call, result)
        if result.name == rocr.CURVE:
            return rocr.plot(call)
        if result.name == "hclust":
            return clustering.dendrogram(call)
        if roc_curves.is_curve(call["x"]):
            return roc_curves.plot(call)
        if result.name == "lda" and charts.draws_only_bars(call):
            return charts.discriminants(call, result)
        return charts.scree(call) if result.name in charts.COMPONENTS else model_results.plot(call)
    if not is_formula and call["x"].type == InR():
        raise call["x"].unsuited("numbers")
    if not is_formula and call["x"].is_frame:
        if len(call["x"].frame.columns) > 2:
            return charts.pairs(call)
        if not call["x"].frame.columns and call.given.keys() <= {"x", "main", *charts.SYMBOLS}:
            looks = labels_in(call) | call.options(*charts.SYMBOLS)
            return drawn("plot_frame", call["x"], **looks)
    if not is_formula and "y" not in call and call["x"].is_kind("factor"):
        counts = py("rd.table({})", call["x"])
        return drawn("barplot", counts, **call.options("col"), **axes_in(call))
    xy, texts = _coordinates(call)
    labels = dict(zip(("xlabel", "ylabel"), texts, strict=False))
    if len(xy) == 2 and xy[0].is_kind("factor"):
        return charts.boxes(
            call, *xy[::-1], **(labels if is_formula else {"xlabel": "x", "ylabel": "y"})
        )
    if xy[0].ndim == 2 and xy[0].array.axes[1].size != 2:
        xy = [replace(xy[0], node=py("{}.iloc[:, :2]", to.pandas(xy[0])))]
    kind, hints = call.choice("type", *"plbonh"), ("across", "up") if xy[1:] else ("plotted",)
    xy = [scope.repeatable(each, hint) for each, hint in zip(xy, hints, strict=True)]
    options = axes_in(call, **labels) | call.options("log")
    options |= {"aspect": call["asp"]} if call.get("asp") else {}
    return in_turn(scope, [drawn("new_plot", *xy, **options), *_marks(call, xy, kind)])


@rule("MASS::eqscplot", f"x, y, ..., type, {AXES}, {_MARKS}")
@Drawing
def eqscplot(call: Arguments) -> Value:
    xy, texts = _coordinates(call)
    xy = [call.scope.repeatable(each, "plotted") for each in xy]
    labels = dict(zip(("xlabel", "ylabel"), texts, strict=False)) if xy[1:] else {}
    axes = drawn("new_equal_plot", *xy, **axes_in(call, **labels))
    return in_turn(call.scope, [axes, *_marks(call, xy, call.choice("type", *"plbon"))])


@rule("graphics::points lines", f"x, y, type, ..., data, {_MARKS}, {_OF_A_NEW_PLOT}")
@Drawing
def points(call: Arguments) -> Value:
    call.ignore(*_OF_A_NEW_PLOT.split(", "))
    if call.name == "lines" and not is_call(call.code("x"), "~") and roc_curves.is_curve(call["x"]):
        return roc_curves.plot(call)
    kind = call.choice("type", call.name[0], *"plboh")
    xy = _coordinates(call)[0]
    xy = [call.scope.repeatable(each) for each in xy] if kind in "bo" else xy
    return in_turn(call.scope, _marks(call, xy, kind))


@rule("graphics::text", "x, y, labels, adj, pos, offset, ..., col, cex, font, xpd")
@Drawing
def text(call: Arguments) -> Value:
    """Beside a table, the second argument is the labels."""
    options = call.options("labels", "adj", "pos", "offset", "col", "cex", "font", "xpd")
    has_y = "y" in call and ("labels" in call or not (call["x"].is_frame or call["x"].ndim == 2))
    options |= {"labels": to.values(call.scope, call["y"])} if "y" in call and not has_y else {}
    return drawn("label_points", *_coordinates(call, has_y)[0], **options)


def _intercept_and_slope(call: Arguments) -> list[Value]:
    scope, a = call.scope, call["coef" if "coef" in call else "a"]
    if "b" in call and "coef" not in call:
        return [to.scalar(scope, to.numbers(scope, each)) for each in (a, call["b"])]
    if isinstance(a.type, Result):
        a = model_results.field(a, a.type, "coefficients")
    line = scope.repeatable(to.pandas(to.vector(scope, a)), "line")
    return [scalar(py("{}.iloc[{}]", line, at), DOUBLE) for at in (0, 1)]


@rule("graphics::abline", "a, b, h, v, ..., coef, col, lty, lwd")
@Drawing
def abline(call: Arguments) -> Value:
    scope, lines = call.scope, []
    style = line_style_in(call)
    if "a" in call or "coef" in call:
        a, b = _intercept_and_slope(call)
        lines.append(drawn("plt.axline", (0, a), slope=b, **style))
    for name, value in call.options("h", "v").items():
        if value.constants or value.ndim == 0:
            places = value.constants or [value]
            lines += [drawn(f"plt.ax{name}line", place, **style) for place in places]
        else:
            lines.append(drawn("straight_lines", **{name: value}, **style))
    return in_turn(scope, lines)


@rule("graphics::segments", "x0, y0, x1, y1, col, lty, lwd")
@rule("graphics::arrows", "x0, y0, x1, y1, length, angle, code, col, lty, lwd")
@Drawing
def strokes(call: Arguments) -> Value:
    names = (name if name in call else f"{name[0]}0" for name in ("x0", "y0", "x1", "y1"))
    ends = (to.bare(to.numbers(call.scope, call[name])) for name in names)
    return drawn(call.name, *ends, **call.options("length", "angle", "col", "lty", "lwd"))


@rule("graphics::polygon", "x, y, density, angle, border, col, lty, ..., lwd")
@Drawing
def polygon(call: Arguments) -> Value:
    outline = map(to.bare, _coordinates(call)[0])
    return drawn("polygon", *outline, **call.options("border", "col", "lty", "lwd"))


@rule("graphics::rect", "xleft, ybottom, xright, ytop, density, angle, col, border")
@Drawing
def rect(call: Arguments) -> Value:
    corners = (to.bare(to.numbers(call.scope, call[name])) for name in call.parameters[:4])
    return drawn("rect", *corners, **call.options("col", "border"))


@rule("graphics::matplot", f"x, y, type, lty, lwd, lend, pch, col, ..., {AXES}")
@Drawing
def matplot(call: Arguments) -> Value:
    call.choice("type", *"plbo")
    sides = [name for name in "xy" if name in call]
    texts = [deparse(call.code(name)) for name in sides]
    labels = dict(zip(("xlabel", "ylabel")[-len(texts) :], texts, strict=True))
    looks = call.options("type", "col", "lty", "lwd", "pch")
    xy = (plain_numbers(call.scope, call[name]) for name in sides)
    return drawn("matplot", *xy, **looks, **axes_in(call, **labels))


@rule("graphics::rug", "x, ticksize, side, lwd, col")
@Drawing
def rug(call: Arguments) -> Value:
    call.choice("side", 1, 2)
    return drawn("rug", to.numbers(call.scope, call["x"]), **call.options("side", "col"))


@rule("graphics::mtext", "text, side, line, outer, at, adj, padj, cex, col, font")
@Drawing
def margin_text(call: Arguments) -> Value:
    call.choice("outer", False)
    options = call.options("side", "line", "adj", "cex", "col", "font")
    if at := call.get("at"):
        options["at"] = to.bare(to.numbers(call.scope, at))
    text = (
        to.bare(to.text(call.scope, call["text"])) if at else single_text(call.scope, call["text"])
    )
    return drawn("margin_text", text, **options)


@rule("graphics::curve", f"expr, from, to, n, add, ..., col, lty, lwd, {AXES}")
def curve(call: Arguments) -> Value:
    """A line through the function's values at equal steps."""
    code, x = call.code("expr"), Name("x")
    code = Call(code, (x,)) if isinstance(code, Name) and code != x else code
    count = "length.out", call.code("n") if "n" in call else Constant("double", 101)
    is_added = call.choice("add", False, True)
    if is_added and not call.given.keys() & {"from", "to"}:
        size = to.integer(call.scope, call.scope.translate(count[1]))
        node = py("np.linspace(*plotted_xlim(), {})", size)
        steps = to.as_numpy(node, replace(DOUBLE, na=False), Axis.of())
    else:
        ends = call.code("from"), call.code("to")
        steps = call.scope.translate(rewriting.in_package("base::seq", *ends, count))
    scope = call.scope.with_values(x=call.scope.repeatable(steps, "steps"))
    looks = [(name, call.code(name)) for name in call.given if name not in call.parameters[:5]]
    drawing = "graphics::lines" if is_added else "graphics::plot"
    line = "type", Constant("character", "l")
    return rewriting.same_as(scope, rewriting.in_package(drawing, x, code, line, *looks))


@rule("graphics::axis", "side, at, labels, tick, ..., las, cex.axis")
@Drawing
def axis(call: Arguments) -> Value:
    side = call.choice("side", 1, 2)
    if "at" not in call:
        return drawn("axis", side, **call.options("las", "cex.axis"))
    at = to.bare(to.numbers(call.scope, call["at"]))
    labels = call.options("labels")
    if any(each.is_kind("logical") for each in labels.values()):
        labels = {} if call.choice("labels", True, False) else labels
    return drawn("axis", side, at, *labels.values(), **call.options("tick", "las", "cex.axis"))


@rule("graphics::box", "")
@Drawing
def box(call: Arguments) -> Value:
    return replace(NOTHING, node=py("plt.gca().spines[:].set_visible(True)"))


@rule("graphics::grid", "nx, ny, col, lty")
@Drawing
def grid(call: Arguments) -> Value:
    """Its usual settings may be written out."""
    for name, usual in {"nx": None, "ny": None, "col": "lightgray", "lty": "dotted"}.items():
        call.choice(name, usual)
    return drawn("plt.grid", color="lightgray", linestyle=":")


@rule("graphics::title", "main, sub, xlab, ylab, ..., cex.main, cex.lab")
@Drawing
def title(call: Arguments) -> Value:
    steps = []
    for name, text in labels_in(call).items():
        cex = call.constant("cex.main" if name == "title" else "cex.lab")
        steps.append(drawn(f"plt.{name}", text, **({"size": round(10 * cex, 2)} if cex else {})))
    if sub := call.get("sub"):
        steps.append(drawn("margin_text", single_text(call.scope, sub), side=1, line=4))
    return in_turn(call.scope, steps)


@rule(
    "graphics::legend",
    "x, y, legend, fill, col, ..., lty, lwd, pch, pt.bg, cex, bty, title, inset, ncol, "
    "text.col, horiz, pt.cex, bg, xpd, x.intersp, y.intersp, text.width, seg.len",
)
@Drawing
def legend(call: Arguments) -> Value:
    """matplotlib spaces the keys by itself, has them on white, and never cuts them off."""
    call.ignore("x.intersp", "y.intersp", "text.width", "seg.len", "xpd")
    call.choice("bg", "white", "transparent")
    options: dict[str, Any] = call.options("fill", "col", "pch", "lty", "lwd", "cex", "title")
    options |= call.options("text.col", "horiz")
    options |= {
        ours: call[name] for name, ours in (("pt.bg", "bg"), ("ncol", "ncols")) if name in call
    }
    options |= {"markerscale": to.scalar(call.scope, call["pt.cex"])} if "pt.cex" in call else {}
    options |= {"frameon": False} if call.choice("bty", "o", "n") == "n" else {}
    if call["x"].is_kind("text"):
        inset = call.constant("inset", 0)
        if not isinstance(inset, int | float) or inset < 0:
            raise Untranslatable("legend() is translated with one inset, into the plot")
        options |= (
            {"bbox_to_anchor": (inset, inset, *[round(1 - 2 * inset, 9)] * 2)} if inset else {}
        )
        place: Any = _PLACES[call.choice("x", *_PLACES)]
    else:
        place = tuple(to.scalar(call.scope, call[name]) for name in "xy")
    labels = to.values(call.scope, call["legend" if "legend" in call else "y"])
    return drawn("legend", to.bare(labels), place, **options)


@rule("graphics::contour", "x, y, z, ..., levels, drawlabels, add, col, lty, lwd")
@Drawing
def contour(call: Arguments) -> Value:
    if not call.constant("add"):
        raise Untranslatable("contour() is translated with add = TRUE only")
    grid = (to.numbers(call.scope, call[name]) for name in "xyz")
    return drawn("contour", *grid, **call.options("levels", "drawlabels", "col", "lty", "lwd"))
