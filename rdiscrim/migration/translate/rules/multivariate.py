"""`princomp`, rotations, `cancor`, convex hulls, and the multivariate normal distribution."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    DOUBLE,
    POSITION,
    Axis,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Value, scalar
from rdiscrim.migration.translate.rules import model_results, vectors


@rule("stats::princomp", "x, cor, scores")
def princomp(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    call.choice("scores", True)
    result = Result("princomp", replace(x.array.rows, names="index"))
    return Value(tree.call("princomp", x, **call.options("cor")), result, fresh=True)


@rule("stats::loadings", "x")
def loadings(call: Arguments) -> Value:
    return model_results.field(
        call["x"], model_results.result_in(call, "x", "princomp"), "loadings"
    )


@rule("stats::varimax", "x, normalize, eps")
@rule("stats::promax", "x, m")
def rotation(call: Arguments) -> Value:
    x = to.values(call.scope, call["x"])
    if x.ndim != 2:
        raise x.unsuited("a matrix")
    side = x.array.axes[1].renumbered()
    items = {"loadings": matrix(DOUBLE, *x.array.axes), "rotmat": matrix(DOUBLE, side, side)}
    node = tree.call(call.name, x, **call.options(*call.parameters[1:]))
    return Value(node, Record(tuple(items.items())), fresh=True)


def _moments(call: Arguments) -> tuple[Value, Value]:
    return to.vector(call.scope, call["mean"]), to.table(call.scope, call["sigma"])


@rule("mvtnorm::dmvnorm", "x, mean, sigma, log")
def normal_density(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    node = tree.call("dmvnorm", x, *map(to.bare, _moments(call)), **call.options("log"))
    if x.ndim != 2:
        return scalar(py("single({})", node), DOUBLE)
    rows = x.array.rows
    rows = replace(rows, names="none") if rows.numbering == "automatic" else rows
    return Value(node, vector(DOUBLE, rows), fresh=True)


@rule("mvtnorm::rmvnorm", "n, mean, sigma")
def normal_rows(call: Arguments) -> Value:
    n, (mean, sigma) = to.integer(call.scope, call["n"]), _moments(call)
    across = mean.array.rows
    across = across if across.names == "index" else across.renumbered()
    type_ = matrix(replace(DOUBLE, na=mean.cells.na), vectors.axis_of_size(n), across)
    return Value(tree.call("rmvnorm", n, to.bare(mean), sigma), type_, fresh=True)


@rule("stats::ppoints", "n")
def ppoints(call: Arguments) -> Value:
    node = py("ppoints({})", to.values(call.scope, call["n"]))
    return to.as_numpy(node, replace(DOUBLE, na=False, low=0, high=1), Axis.of())


@rule("grDevices::chull", "x, y")
def convex_hull(call: Arguments) -> Value:
    sides = [to.numbers(call.scope, call[name]) for name in "xy" if name in call]
    cells = replace(POSITION, within=sides[0].array.rows.length, distinct=True)
    return to.as_numpy(tree.call("chull", *sides), cells, Axis.of())


def _columns(x: Value) -> Axis:
    return replace(x.array.axes[1], index=None) if x.ndim == 2 else Axis.of(1)


@rule("stats::cancor", "x, y")
def canonical_correlations(call: Arguments) -> Value:
    sides = {name: to.table(call.scope, call[name]) for name in "xy"}
    across = {name: _columns(each) for name, each in sides.items()}
    items = {"cor": vector(DOUBLE, Axis.of(least=1), "numpy")}
    items |= {f"{name}coef": matrix(DOUBLE, a, a.renumbered()) for name, a in across.items()}
    items |= {f"{name}center": vector(DOUBLE, each) for name, each in across.items()}
    return Value(tree.call("cancor", *sides.values()), Record(tuple(items.items())), fresh=True)
