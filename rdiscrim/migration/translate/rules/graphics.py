"""Base graphics, as matplotlib: pyplot's own call where it means the same, and else a twin."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace
from typing import Any

from rdiscrim.base import palette
from rdiscrim.errors import require
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, Lowering, match, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    Axis,
    InR,
    Record,
    Result,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, checked, scalar
from rdiscrim.migration.translate.passes import desugar
from rdiscrim.migration.translate.rules import frames, model_results, rewriting
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.plotmath import plain_text
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

_FRAME = "xlim, ylim, las, bty, xaxt, yaxt, cex.axis, cex.lab, cex.main, font.lab, font.main"
_AXES = f"main, xlab, ylab, {_FRAME}, font, axes, frame.plot, frame"
_MARKS = "col, pch, bg, cex, lty, lwd"
_LABELS = {"main": "title", "xlab": "xlabel", "ylab": "ylabel"}
_PLACES = {
    "topleft": "upper left", "top": "upper center", "topright": "upper right",
    "left": "center left", "center": "center", "right": "center right",
    "bottomleft": "lower left", "bottom": "lower center", "bottomright": "lower right",
}  # fmt: skip
_COMPONENTS = ("prcomp", "princomp")
_PANELS = Record((("mfrow", vector(COUNT, Axis.of(2), "numpy")),))
PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}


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


def _drawn(function: str, *arguments: Any, **named: Any) -> Value:
    return replace(NOTHING, node=tree.call(function, *arguments, **named))


def _in_turn(scope: Scope, calls: list[Value]) -> Value:
    scope.body += [ast.Expr(each.node) for each in calls[:-1]]
    return calls[-1] if calls else NOTHING


def _labels(call: Arguments, **labels: Any) -> dict[str, Any]:
    """`labels` are R's by default."""
    usual = set(labels)  # a twin may have defaults for the others, which a blank must replace
    for name, ours in _LABELS.items():
        if value := call.get(name):
            labels[ours] = "" if value.is_kind("missing") else single_text(call.scope, value)
    blank = {name for name in usual if getattr(labels[name], "constant", labels[name]) == ""}
    return {name: each for name, each in labels.items() if name not in blank}


def _axes(call: Arguments, **labels: Any) -> dict[str, Any]:
    call.ignore("font")  # that of the ticks
    found = _labels(call, **labels) | call.options(*_FRAME.split(", "))
    has_axes = call.choice("axes", True, False)
    found |= {} if has_axes else {"xaxt": "n", "yaxt": "n"}
    return found | (
        {}
        if call.constant("frame.plot", has_axes) and call.constant("frame", True)
        else {"bty": "n"}
    )


def _sides(call: Arguments, name: str) -> tuple[list[Value], list[str]]:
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


def _numbers(scope: Scope, value: Value) -> Value:
    if value.ndim and value.array.is_table:
        raise value.unsuited("numbers that are no table of counts")
    return to.numbers(scope, value)


def _of_density(scope: Scope, code: Call) -> tuple[Value, dict[str, Any]]:
    call = Arguments(scope, code, ("x", "bw", "adjust"))
    if "bw" in call and not call["bw"].is_kind("number"):
        raise call["bw"].unsuited("a number")
    found = to.numbers(scope, call["x"]), {**call.options("bw", "adjust"), **has_old_density(scope)}
    call.check_all_seen()
    return found


def _density_plot(call: Arguments, code: Call) -> Value:
    """R's title is the call, with every argument named."""
    values, options = _of_density(call.scope, code)
    given = match(code, ("x", "bw", "adjust"))[0]
    title = deparse(
        r_code.call("density.default" if "old_coords" in options else "density", **given)
    )
    style = _line_style(call)
    options |= {} if style == {"color": "black"} else {"line": style}
    return _drawn("plot_density", values, **options, **_axes(call, title=title))


def _coordinates(call: Arguments, has_y: bool = True) -> tuple[list[Value], list[str]]:
    """Two vectors, or one vector or table, with R's labels for them."""
    scope, code = call.scope, call.code("x")
    if is_call(code, "~"):
        return _sides(call, "x")
    if isinstance(code, Call) and code.name == "density" and call.name == "lines":
        values, options = _of_density(scope, code)
        return [Value(tree.call("density", values, **options), NOTHING.type)], []
    if has_y and call.get("y"):
        is_point = call["x"].ndim == call["y"].ndim == 0
        sides = [call[name] if is_point else to.vector(scope, call[name]) for name in "xy"]
        return sides, [deparse(code), deparse(call.code("y"))]
    if isinstance(curve_type := call["x"].type, Record) and [*dict(curve_type.items)] == ["x", "y"]:
        whole = scope.repeatable(call["x"], "curve")
        sides = [Value(py("{}[{}]", whole, name), each) for name, each in curve_type.items]
        return sides, [f"{deparse(code)}${name}" for name in "xy"]
    x = call["x"] if call["x"].is_frame else _numbers(scope, call["x"])
    if x.ndim == 2 and x.array.axes[1].names == "none":
        return [x], [f"{deparse(code)}[,{at}]" for at in (1, 2)]
    return [x], [] if x.is_frame or x.ndim == 2 else ["Index", deparse(code)]


def _pair(scope: Scope, xy: list[Value]) -> list[Any]:
    """As pyplot takes them."""
    if len(xy) == 1:
        return [ast.Starred(tree.call("xy_coords", xy[0]))]
    return [to.bare(_numbers(scope, each)) for each in xy]


def _colour(call: Arguments, name: str = "col") -> Any:
    """One colour. R's lines take the first of several."""
    value = call.get(name)
    if value is None or value.constants:
        return colour_name(value.constants[0] if value and value.constants else "black")
    return py("colours({})[0]", to.values(call.scope, value))


def _line_style(call: Arguments) -> dict[str, Any]:
    lty = call.constant("lty", 1)
    style = {"color": _colour(call), "linestyle": checked(palette.line_style, lty)}
    style |= {"linewidth": to.scalar(call.scope, call["lwd"])} if call.get("lwd") else {}
    return {name: each for name, each in style.items() if each != "-"}


def _scatter(call: Arguments, xy: list[Value]) -> Value:
    style = call.options("col", "pch", "bg", "cex", "lwd")
    given = {name: each.constant for name, each in style.items()}
    varies = any(each is None or isinstance(each, list) for each in given.values())
    if len(xy) == 1 or varies or given.get("pch") in palette.OVERLAID:
        return _drawn("points", *xy, **style)
    colours = colour_name(given.get("col", 1)), colour_name(given.get("bg", 0))
    plain = checked(palette.point_style, given.get("pch", 1), *colours, given.get("cex", 1))
    plain |= {"linewidths": given["lwd"]} if "lwd" in given else {}
    return _drawn("plt.scatter", *_pair(call.scope, xy), **plain)


def _marks(call: Arguments, xy: list[Value], kind: str) -> list[Value]:
    """R passes over the symbols of a plain line, and the line type of points."""
    call.ignore(*_MARKS.split(", "))
    marks = (
        [_drawn("plt.plot", *_pair(call.scope, xy), **_line_style(call))] if kind in "lbo" else []
    )
    return [*marks, *([_scatter(call, xy)] if kind in "pbo" else [])]


def _boxes(call: Arguments, *values: Any, **labels: Any) -> Value:
    return _drawn(
        "boxplot", *values, **_axes(call, **labels), **call.options("col", "names", "horizontal")
    )


def _scree(call: Arguments) -> Value:
    model_results.result_in(call, "x", *_COMPONENTS)
    kind = {"type": "lines"} if "lines".startswith(call.constant("type", "barplot")) else {}
    title = _labels(call, title=deparse(call.code("x")))
    return _drawn("screeplot", call["x"], **kind, **call.options("npcs"), **title)


rule("stats::screeplot", "x, npcs, type, main")(Drawing(_scree))


@rule(
    "base|graphics::plot",
    f"x, y, ..., data, type, log, asp, gap, dimen, print.auc, hang, sub, {_AXES}, {_MARKS}",
)
@Drawing
def plot(call: Arguments) -> Value:
    scope, is_formula = call.scope, is_call(call.code("x"), "~")
    if isinstance(code := call.code("x"), Call) and code.name == "density":
        return _density_plot(call, code)
    if not is_formula and isinstance(result := call["x"].type, Result):
        return _scree(call) if result.name in _COMPONENTS else model_results.plot(call)
    if not is_formula and call["x"].type == InR():
        raise call["x"].unsuited("numbers")
    if not is_formula and call["x"].is_frame and len(call["x"].frame.columns) > 2:
        return pairs(call)
    if not is_formula and "y" not in call and call["x"].is_kind("factor"):
        counts = py("rd.table({})", call["x"])
        return _drawn("barplot", counts, **call.options("col"), **_axes(call))
    xy, texts = _coordinates(call)
    labels = dict(zip(("xlabel", "ylabel"), texts, strict=False))
    if len(xy) == 2 and xy[0].is_kind("factor"):
        return _boxes(call, *xy[::-1], **(labels if is_formula else {"xlabel": "x", "ylabel": "y"}))
    if xy[0].ndim == 2 and xy[0].array.axes[1].size != 2:
        xy = [replace(xy[0], node=py("{}.iloc[:, :2]", to.pandas(xy[0])))]
    kind, hints = call.choice("type", *"plbon"), ("across", "up") if xy[1:] else ("plotted",)
    xy = [scope.repeatable(each, hint) for each, hint in zip(xy, hints, strict=True)]
    options = _axes(call, **labels) | call.options("log")
    options |= {"aspect": call["asp"]} if call.get("asp") else {}
    return _in_turn(scope, [_drawn("new_plot", *xy, **options), *_marks(call, xy, kind)])


@rule("graphics::points lines", f"x, y, type, ..., data, {_MARKS}")
@Drawing
def points(call: Arguments) -> Value:
    kind = call.choice("type", call.name[0], *"plbo")
    xy = _coordinates(call)[0]
    xy = [call.scope.repeatable(each) for each in xy] if kind in "bo" else xy
    return _in_turn(call.scope, _marks(call, xy, kind))


@rule("graphics::text", "x, y, labels, adj, pos, ..., col, cex")
@Drawing
def text(call: Arguments) -> Value:
    """Beside a table, the second argument is the labels."""
    options = call.options("labels", "adj", "pos", "col", "cex")
    has_y = "y" in call and ("labels" in call or not (call["x"].is_frame or call["x"].ndim == 2))
    options |= {"labels": to.values(call.scope, call["y"])} if "y" in call and not has_y else {}
    return _drawn("label_points", *_coordinates(call, has_y)[0], **options)


def _intercept_and_slope(call: Arguments) -> list[Value]:
    scope, a = call.scope, call["a"]
    if "b" in call:
        return [to.scalar(scope, to.numbers(scope, each)) for each in (a, call["b"])]
    if isinstance(a.type, Result):
        a = model_results.field(a, a.type, "coefficients")
    line = scope.repeatable(to.pandas(to.vector(scope, a)), "line")
    return [scalar(py("{}.iloc[{}]", line, at), DOUBLE) for at in (0, 1)]


@rule("graphics::abline", "a, b, h, v, ..., col, lty, lwd")
@Drawing
def abline(call: Arguments) -> Value:
    scope, lines = call.scope, []
    style = _line_style(call)
    if "a" in call:
        a, b = _intercept_and_slope(call)
        lines.append(_drawn("plt.axline", (0, a), slope=b, **style))
    for name, value in call.options("h", "v").items():
        places: list[Any] = value.constants or [to.scalar(scope, call[name])]
        lines += [_drawn(f"plt.ax{name}line", place, **style) for place in places]
    return _in_turn(scope, lines)


@rule("graphics::segments", "x0, y0, x1, y1, col, lty, lwd")
@rule("graphics::arrows", "x0, y0, x1, y1, length, angle, code, col, lty, lwd")
@Drawing
def strokes(call: Arguments) -> Value:
    names = (name if name in call else f"{name[0]}0" for name in ("x0", "y0", "x1", "y1"))
    ends = (to.bare(to.numbers(call.scope, call[name])) for name in names)
    return _drawn(call.name, *ends, **call.options("length", "angle", "col", "lty", "lwd"))


@rule("graphics::polygon", "x, y, density, angle, border, col, lty, ..., lwd")
@Drawing
def polygon(call: Arguments) -> Value:
    outline = map(to.bare, _coordinates(call)[0])
    return _drawn("polygon", *outline, **call.options("border", "col", "lty", "lwd"))


@rule("graphics::rug", "x, ticksize, side, lwd, col")
@Drawing
def rug(call: Arguments) -> Value:
    call.choice("side", 1, 2)
    return _drawn("rug", to.numbers(call.scope, call["x"]), **call.options("side", "col"))


@rule("graphics::mtext", "text, side, line, outer, at, adj, padj, cex, col, font")
@Drawing
def margin_text(call: Arguments) -> Value:
    call.choice("outer", False)
    options = call.options("side", "line", "adj", "cex", "col", "font")
    return _drawn("margin_text", single_text(call.scope, call["text"]), **options)


@rule("graphics::curve", f"expr, from, to, n, add, ..., col, lty, lwd, {_AXES}")
def curve(call: Arguments) -> Value:
    """A line through the function's values at equal steps."""
    code, x = call.code("expr"), Name("x")
    code = Call(code, (x,)) if isinstance(code, Name) and code != x else code
    count = "length.out", call.code("n") if "n" in call else Constant("double", 101)
    steps = rewriting.in_package("base::seq", call.code("from"), call.code("to"), count)
    scope = call.scope.with_values(x=call.scope.repeatable(call.scope.translate(steps), "steps"))
    is_added = call.choice("add", False, True)
    looks = [(name, call.code(name)) for name in call.given if name not in call.parameters[:5]]
    drawing = "graphics::lines" if is_added else "graphics::plot"
    line = "type", Constant("character", "l")
    return rewriting.same_as(scope, rewriting.in_package(drawing, x, code, line, *looks))


@rule("graphics::axis", "side, at, labels, ..., las, cex.axis")
@Drawing
def axis(call: Arguments) -> Value:
    side, at = call.choice("side", 1, 2), to.bare(to.numbers(call.scope, call["at"]))
    labels = call.options("labels")
    if any(each.is_kind("logical") for each in labels.values()):
        raise Untranslatable("axis() is translated with labels that are text or numbers")
    return _drawn("axis", side, at, *labels.values(), **call.options("las", "cex.axis"))


@rule("stats::qqnorm", f"y, ..., col, pch, cex, {_AXES}")
@Drawing
def qqnorm(call: Arguments) -> Value:
    y = to.numbers(call.scope, to.vector(call.scope, call["y"]))
    return _drawn("qqnorm", y, **call.options("col", "pch", "cex"), **_axes(call))


@rule("stats::qqplot", f"x, y, ..., col, pch, cex, {_AXES}")
@Drawing
def qqplot(call: Arguments) -> Value:
    x, y = (to.numbers(call.scope, to.vector(call.scope, call[name])) for name in "xy")
    labels = {f"{name}label": deparse(call.code(name)) for name in "xy"}
    return _drawn("qqplot", x, y, **call.options("col", "pch", "cex"), **_axes(call, **labels))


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
    return _drawn("plt.grid", color="lightgray", linestyle=":")


@rule("stats::qqline", "y, ..., col, lty, lwd")
@Drawing
def qqline(call: Arguments) -> Value:
    y = to.numbers(call.scope, to.vector(call.scope, call["y"]))
    return _drawn("qqline", y, **_line_style(call))


@rule("graphics::title", "main, sub, xlab, ylab")
@Drawing
def title(call: Arguments) -> Value:
    return _in_turn(
        call.scope, [_drawn(f"plt.{name}", each) for name, each in _labels(call).items()]
    )


@rule(
    "graphics::legend",
    "x, y, legend, fill, col, ..., lty, lwd, pch, pt.bg, cex, bty, title, inset, ncol",
)
@Drawing
def legend(call: Arguments) -> Value:
    options: dict[str, Any] = call.options("fill", "col", "pch", "lty", "lwd", "cex", "title")
    options |= {
        ours: call[name] for name, ours in (("pt.bg", "bg"), ("ncol", "ncols")) if name in call
    }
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
    return _drawn("legend", to.bare(labels), place, **options)


@rule("graphics::contour", "x, y, z, ..., levels, drawlabels, add, col, lty, lwd")
@Drawing
def contour(call: Arguments) -> Value:
    if not call.constant("add"):
        raise Untranslatable("contour() is translated with add = TRUE only")
    grid = (to.numbers(call.scope, call[name]) for name in "xyz")
    return _drawn("contour", *grid, **call.options("levels", "drawlabels", "col", "lty", "lwd"))


@rule("graphics::hist", f"x, breaks, freq, probability, ..., add, col, border, {_AXES}")
@Drawing
def hist(call: Arguments) -> Value:
    name, options = deparse(call.code("x")), call.options("breaks", "freq", "col", "border")
    shares = {"freq": not call.constant("probability")} if "probability" in call else {}
    axes = _axes(call, title=f"Histogram of {name}", xlabel=name)
    axes = {"add": True} if call.choice("add", False, True) else axes
    return _drawn("hist", _numbers(call.scope, call["x"]), **options, **shares, **axes)


@rule("graphics::boxplot", f"x, ..., data, names, col, horizontal, {_AXES}")
@Drawing
def boxplot(call: Arguments) -> Value:
    scope, others = call.scope, [code for name, code in call.dots if not name]
    if len(others) != len(call.dots):
        call.unnamed_values()
    if is_call(call.code("x"), "~"):
        if others:
            call.given["data"] = others.pop()
        (by, x), texts = _sides(call, "x")
        order = -1 if call.constant("horizontal") else 1
        return _boxes(call, x, by, **dict(zip(("xlabel", "ylabel"), texts[::order], strict=True)))
    vectors = [call["x"], *map(scope.translate, others)]
    if others:
        return _boxes(call, {str(at): to.numbers(scope, v) for at, v in enumerate(vectors, 1)})
    return _boxes(call, to.table(scope, call["x"]))


@rule("graphics::barplot", f"height, ..., names.arg, names, beside, horiz, col, border, {_AXES}")
@Drawing
def barplot(call: Arguments) -> Value:
    height, options = (
        to.numbers(call.scope, call["height"]),
        call.options("beside", "col", "border"),
    )
    for name, ours in (("names.arg", "names"), ("names", "names"), ("horiz", "horizontal")):
        options |= {ours: to.bare(to.values(call.scope, call[name]))} if name in call else {}
    drawn = _drawn("barplot", height, **options, **_axes(call))
    middles = replace(drawn, type=vector(DOUBLE, holder="numpy"))
    column = to.as_numpy(py("{}[:, None]", drawn), DOUBLE, Axis.of(), Axis.of(1))  # in some Rs
    return middles if call.scope.has_usual_shape(call.call) else replace(column, visible=False)


@rule("graphics::pairs", "x, ..., main, gap, col, pch, bg, cex")
@Drawing
def pairs(call: Arguments) -> Value:
    style = call.options("gap", "col", "pch", "bg", "cex")
    return _drawn("pairs", to.table(call.scope, call["x"]), **_labels(call), **style)


@rule("graphics::par", "..., mfrow, cex, mar, mai, oma, omi, mgp")
@Drawing
def par(call: Arguments) -> Value:
    """matplotlib fits the margins to the labels by itself."""
    scope, steps = call.scope, []
    for earlier in call.unnamed_values():
        if earlier.type != _PANELS:
            raise earlier.unsuited("what par(mfrow = ) gave")
        steps.append(_drawn("set_panels", ast.Starred(py("{}['mfrow']", earlier))))
    call.ignore("mar", "mai", "oma", "omi", "mgp")
    if shape := call.options("mfrow").get("mfrow"):
        steps.append(_drawn("set_panels", *getattr(shape.node, "elts", [ast.Starred(shape.node)])))
        if list(call.given) == ["mfrow"] and len(steps) == 1:
            return replace(steps[0], type=_PANELS)
    if cex := call.constant("cex"):
        steps.append(_drawn("plt.rc", "font", size=round(10 * cex, 2)))
    return _in_turn(scope, steps)


def inches(call: Arguments, name: str, per_inch: float, default: float) -> Any:
    size = call.constant(name, default) / per_inch
    return int(size) if size == int(size) else round(size, 4)


def path_to_write(call: Arguments, name: str) -> Value:
    if call.scope.script.statement.changes:
        raise Untranslatable("the picture's path is another machine's")
    return single_text(call.scope, call[name])


@rule("grDevices::png jpeg tiff", "filename, width, height, units, ..., file, res")
@rule("grDevices::svg", "filename, width, height, ..., file")
@rule("grDevices::pdf", "file, width, height")
@Drawing
def open_device(call: Arguments) -> Value:
    path, dpi = (
        path_to_write(call, "file" if "file" in call else "filename"),
        call.constant("res", 72),
    )
    is_raster = call.name in ("png", "jpeg", "tiff")
    per_inch = PER_INCH.get(call.choice("units", "px", *PER_INCH), dpi) if is_raster else 1
    size = tuple(
        inches(call, name, per_inch, 480 if is_raster else 7) for name in ("width", "height")
    )
    options = {"figsize": size, **({"dpi": dpi} if is_raster else {})}
    options |= {} if str(path.constant).endswith(f".{call.name}") else {"format": call.name}
    return _drawn("open_device", path, **options)


@rule("grDevices::dev.off", "")
@Drawing
def close_device(call: Arguments) -> Value:
    call.scope.needs_default("sink")  # into which R prints the next device's name
    return _drawn("close_device")
