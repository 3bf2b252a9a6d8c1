"""A sample's outliers and shape, adjusted p-values, and caret's rates of a classifier."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import COUNT, DOUBLE, Array, Axis, Record, vector
from rdiscrim.migration.translate.core.value import Value, scalar


def _sample(call: Arguments, name: str = "x") -> Value:
    return to.numbers(call.scope, to.vector(call.scope, call[name]))


def _five(x: Value) -> Axis:
    """R's figures have the names of some of the values."""
    return replace(Axis.of(5), names="none" if x.array.rows.names == "none" else "lost")


@rule("stats::fivenum", "x")
def fivenum(call: Arguments) -> Value:
    x = _sample(call)
    return to.as_numpy(py("fivenum({})", x), replace(DOUBLE, in_r="unknown"), _five(x))


@rule("grDevices::boxplot.stats", "x, coef")
def boxplot_stats(call: Arguments) -> Value:
    x = _sample(call)
    fields = {
        "stats": vector(replace(DOUBLE, in_r="unknown"), _five(x)),
        "n": Array(COUNT),
        "conf": vector(DOUBLE, Axis.of(2), "numpy"),
        "out": vector(replace(x.cells.picked(), na=False, held_as="float"), x.array.rows.picked()),
    }
    node = tree.call("boxplot_stats", x, **call.options("coef"))
    return Value(node, Record(tuple(fields.items())), fresh=True)


@rule("e1071::skewness kurtosis", "x, na.rm")
def standard_moment(call: Arguments) -> Value:
    node = tree.call(call.name, _sample(call), **call.options("na.rm"))
    return scalar(node, replace(DOUBLE, undefined=True))


@rule("stats::p.adjust", "p, method")
def p_adjust(call: Arguments) -> Value:
    call.choice("method", "holm", "bonferroni", "hochberg", "BH", "fdr")
    p = _sample(call, "p")
    return p.giving(tree.call("p_adjust", p, **call.options("method")), DOUBLE)


@rule("caret::sensitivity", "data, reference, positive")
@rule("caret::specificity", "data, reference, negative")
def rate(call: Arguments) -> Value:
    for name in ("data", "reference"):
        if call[name].ndim != 1:
            raise call[name].unsuited("a factor")
    level = call.get(call.parameters[2])
    levels = [to.scalar(call.scope, to.text(call.scope, level))] if level else []
    return scalar(tree.call(call.name, call["data"], call["reference"], *levels), DOUBLE)
