"""Histograms, boxes, bars, pairs and the other charts that R computes before it draws them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    TEXT,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Record,
    Result,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import model_results, rewriting
from rdiscrim.migration.translate.rules.graphics_options import (
    AXES,
    Drawing,
    axes_in,
    can_draw,
    curve_style_in,
    drawn,
    formula_sides,
    has_old_density,
    labels_in,
    line_style_in,
    plain_numbers,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Name, is_call

_BOXES = "names, col, horizontal, border, outline, width, varwidth, pch"
SYMBOLS = ("col", "pch", "bg", "cex")
COMPONENTS = ("prcomp", "princomp")


@rule("stats::density", "x, bw, adjust, ..., width, n, na.rm")
def density(call: Arguments) -> Value:
    """Its type has the title of R's plot, which is the call with every argument named."""
    scope, old = call.scope, has_old_density(call.scope)
    if "bw" in call and not call["bw"].is_kind("number"):
        raise call["bw"].unsuited("a number")
    options: dict[str, Any] = call.options("bw", "adjust", "n", "na.rm")
    if "width" in call and "bw" not in call:  # S's, which is four standard deviations
        options["bw"] = py("{} / 4", to.scalar(scope, to.numbers(scope, call["width"])))
    given = {name: call.given[name] for name in call.parameters if name in call}
    title = deparse(r_code.call("density.default" if old else "density", **given))
    node = tree.call("density", to.numbers(scope, call["x"]), **options, **old)
    return Value(node, Result(f"density:{title}"), fresh=True)


def is_density(x: Value) -> bool:
    return isinstance(x.type, Result) and x.type.name.startswith("density:")


def density_plot(call: Arguments, result: Result) -> Value:
    options = curve_style_in(call) | axes_in(call, title=result.name.partition(":")[2])
    return drawn("plot_density", call["x"], **options)


def ecdf_plot(call: Arguments, values: Value, title: str) -> Value:
    if call.given.keys() & {"xlim", "ylim"}:
        raise Untranslatable("the plot of an ecdf is translated with R's own limits")
    return drawn("plot_ecdf", to.numbers(call.scope, values), **axes_in(call, title=title))


@rule("stats::plot.ecdf", "x, ..., main, xlab, ylab")
@Drawing
def plot_ecdf(call: Arguments) -> Value:
    return ecdf_plot(call, call["x"], "ecdf(x)")


def boxes(call: Arguments, *values: Any, **labels: Any) -> Value:
    return drawn("boxplot", *values, **axes_in(call, **labels), **call.options(*_BOXES.split(", ")))


def draws_only_bars(call: Arguments) -> bool:
    """MASS's densities have a bandwidth that is not reproduced, so ours are pictures of our own."""
    return "histogram".startswith(call.constant("type", "histogram"))


def discriminants(call: Arguments, result: Result) -> Value:
    """R passes over the symbols."""
    model_results.check_columns_unchanged(call.scope, result)
    call.ignore("pch")
    dimen = call.options("dimen").values()
    options = call.options("col", "cex", "xlim", "ylim") | labels_in(call)
    return drawn("plot_discriminants", call["x"], *dimen, **options)


@Drawing
def _group_histograms(call: Arguments) -> Value:
    call.ignore("xlab", "main")  # as R does
    data, groups = (to.vector(call.scope, call[name]) for name in ("data", "g"))
    options = call.options("nbins", "h", "x0", "breaks", "xlim", "ymax", "col")
    return drawn("group_histograms", data, to.beside(groups, data.array.rows), **options)


@rule(
    "MASS::ldahist", "data, g, nbins, h, x0, breaks, xlim, ymax, width, type, ..., col, xlab, main"
)
def ldahist(call: Arguments) -> Value:
    if draws_only_bars(call):
        return _group_histograms(call)
    call.ignore("col")
    data, groups = (to.vector(call.scope, call[name]) for name in ("data", "g"))
    groups = to.for_a_model(call.scope, groups, data.array.rows)
    node = tree.call("rd.ldahist", data, groups, **call.options("nbins", "h", "x0", "type"))
    return model_results.picture(call, node)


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


@Drawing
def _bars_of_bins(call: Arguments) -> Value:
    name, options = deparse(call.code("x")), call.options("breaks", "freq", "col", "border")
    shares = {"freq": not call.constant("probability")} if "probability" in call else {}
    axes = axes_in(call, title=f"Histogram of {name}", xlabel=name)
    axes = {"add": True} if call.choice("add", False, True) else axes
    return drawn("hist", plain_numbers(call.scope, call["x"]), **options, **shares, **axes)


@rule("graphics::hist", f"x, breaks, freq, probability, ..., plot, add, col, border, {AXES}")
def hist(call: Arguments) -> Value:
    """It gives its bins where they are assigned, or not drawn."""
    scope, is_drawn = call.scope, call.choice("plot", True, False)
    whole = scope.script.statement.code
    parts = whole.arguments if isinstance(whole, Call) else ()
    is_assigned = is_call(whole, *r_code.ASSIGNMENTS) and call.call in parts
    if is_drawn and not is_assigned:
        return _bars_of_bins(call)
    if is_drawn:
        for name in (each for each in ("x", "breaks") if each in call):
            call.compute_once(name)
        scope.emit("{}", _bars_of_bins(call))
    x, name = plain_numbers(scope, call["x"]), deparse(call.code("x"))
    node = tree.call("histogram", x, **call.options("breaks"), xname=name)
    bins = Axis.of(least=1)
    items = {
        "breaks": vector(replace(DOUBLE, in_r=x.cells.in_r), Axis.of(least=2), "numpy"),
        "counts": vector(COUNT, bins, "numpy"),
        **dict.fromkeys(("density", "mids"), vector(DOUBLE, bins, "numpy")),
        "xname": Array(TEXT),
        "equidist": Array(TRUE_OR_FALSE),
    }
    return Value(node, Record(tuple(items.items())), fresh=True)


def _boxes_by(call: Arguments) -> tuple[list[Value], list[str]]:
    """The formula's sides. Two factors on its right make a box for each pair of levels."""
    match call.code("x"):
        case Call(Name("~"), (y, Call(Name("*" | "+" | ":"), (Name() as a, Name() as b)))):
            call.given["x"] = r_code.call("~", y, rewriting.in_package("base::interaction", a, b))
            return formula_sides(call, "x")[0], [f"{a.name} : {b.name}", deparse(y)]
    return formula_sides(call, "x")


@rule("graphics::boxplot", f"x, ..., formula, data, cex, {_BOXES}, {AXES}")
@Drawing
def boxplot(call: Arguments) -> Value:
    """The outliers keep matplotlib's size."""
    call.ignore("cex")
    scope, others = call.scope, [code for name, code in call.dots if not name]
    if len(others) != len(call.dots):
        call.unnamed_values()
    if "x" not in call and "formula" in call:
        call.given["x"] = call.given.pop("formula")
    if is_call(call.code("x"), "~"):
        if others:
            call.given["data"] = others.pop()
        (by, x), texts = _boxes_by(call)
        order = -1 if call.constant("horizontal") else 1
        return boxes(call, x, by, **dict(zip(("xlabel", "ylabel"), texts[::order], strict=True)))
    vectors = [call["x"], *map(scope.translate, others)]
    if others:
        return boxes(call, {str(at): to.numbers(scope, v) for at, v in enumerate(vectors, 1)})
    return boxes(call, to.table(scope, call["x"]))


@rule(
    "graphics::barplot",
    "height, ..., names.arg, names, legend.text, legend, axisnames, space, beside, horiz, col, "
    f"border, {AXES}",
)
@Drawing
def barplot(call: Arguments) -> Value:
    height, options = (
        to.numbers(call.scope, call["height"]),
        call.options("axisnames", "space", "beside", "col", "border"),
    )
    for name, ours in (("names.arg", "names"), ("names", "names"), ("horiz", "horizontal")):
        options |= {ours: to.bare(to.values(call.scope, call[name]))} if name in call else {}
    for name in {"legend.text", "legend"} & call.given.keys():
        options["keys"] = to.bare(to.values(call.scope, call[name]))
    bars = drawn("barplot", height, **options, **axes_in(call))
    middles = replace(bars, type=vector(DOUBLE, holder="numpy"))
    column = to.as_numpy(py("{}[:, None]", bars), DOUBLE, Axis.of(), Axis.of(1))  # in some Rs
    return middles if call.scope.has_usual_shape(call.call) else replace(column, visible=False)


@rule("graphics::pairs", "x, ..., main, gap, col, pch, bg, cex")
@Drawing
def pairs(call: Arguments) -> Value:
    style = call.options("gap", *SYMBOLS)
    return drawn("pairs", to.table(call.scope, call["x"]), **labels_in(call), **style)


@rule(
    "psych::pairs.panels",
    "x, smooth, scale, density, ellipses, digits, method, pch, ..., hist.col, rug, main, gap, bg",
)
@Drawing
def pairs_panels(call: Arguments) -> Value:
    call.choice("scale", False)
    call.choice("digits", 2)
    options = call.options("smooth", "density", "ellipses", "rug", "method", "hist.col")
    options |= call.options("gap", "pch", "bg")
    return drawn("pairs_panels", to.table(call.scope, call["x"]), **labels_in(call), **options)


@rule("MASS::boxcox", "object, lambda, plotit, interp, ..., data")
def boxcox(call: Arguments) -> Value:
    scope, code = call.scope, call.code("object")
    if is_call(code, "~"):
        data = [("data", call.code("data"))] if "data" in call else []
        fit = scope.translate(rewriting.in_package("stats::lm", code, *data))
    else:
        fit = call["object"]
        result = model_results.result_in(call, "object", "lm", "aov")
        model_results.check_data_unchanged(scope, result)
    node = tree.call("boxcox", fit, **call.options("lambda", "plotit", "interp"))
    line = vector(DOUBLE, Axis.of(least=1), "numpy")
    curve = Value(node, Record((("x", line), ("y", line))), fresh=True)
    if not call.choice("plotit", True, False):
        return curve
    can_draw(scope)
    return replace(curve, visible=False)
