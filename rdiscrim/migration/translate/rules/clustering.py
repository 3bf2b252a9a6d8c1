"""Distances between rows, and the clusters that they form."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.types import DOUBLE, POSITION, Axis, Result, matrix, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import model_results
from rdiscrim.migration.translate.rules.graphics_options import Drawing, axes_in, drawn


def _rows(call: Arguments) -> tuple[Value, Axis]:
    """The table, and its rows as R names them. Those that are simply numbered have no names."""
    if isinstance(pairs := call["x"].type, Result) and pairs.name == "dist":
        return call["x"], Axis.named()  # as a square matrix, which always has names
    x = to.table(call.scope, call["x"])
    rows = x.array.rows
    if rows.names == "index" and rows.numbering != "automatic":
        return x, rows
    return x if rows.numbering == "automatic" else to.unlabelled(x), rows.renumbered()


def _labelled(rows: Axis) -> Axis:
    """These rows as a table of distances labels them, which is by text if they have names."""
    return replace(rows, index=None, numbering="unknown") if rows.names == "index" else rows


@rule("stats::dist", "x, method, diag, upper, p")
def dist(call: Arguments) -> Value:
    call.choice("method", "euclidean", "manhattan", "maximum", "minkowski")
    call.ignore("diag", "upper")
    x, rows = _rows(call)
    node = tree.call("distances", x, **call.options("method", "p"))
    return Value(node, Result("dist", rows), fresh=True)


@rule("stats::as.dist", "m, diag, upper")
def as_dist(call: Arguments) -> Value:
    call.ignore("diag", "upper")
    x = to.values(call.scope, call["m"])
    if x.ndim != 2 or x.array.rows.names != "index":
        raise x.unsuited("a matrix with row names")
    return Value(tree.call("as_distances", x), Result("dist", x.array.rows), fresh=True)


@rule("stats::cmdscale", "d, k")
def cmdscale(call: Arguments) -> Value:
    d, across = call["d"], Axis.of(int(call.constant("k", 2)))
    if isinstance(d.type, Result):
        rows = model_results.result_in(call, "d", "dist").rows
    else:
        rows = to.table(call.scope, d).array.rows
    node = tree.call("cmdscale", d, **call.options("k"))
    return Value(node, matrix(DOUBLE, _labelled(rows), across), fresh=True)


@rule("stats::hclust", "d, method")
def hclust(call: Arguments) -> Value:
    result = replace(model_results.result_in(call, "d", "dist"), name="hclust")
    return Value(tree.call("hclust", call["d"], **call.options("method")), result, fresh=True)


@rule("stats::cutree", "tree, k, h")
def cutree(call: Arguments) -> Value:
    rows = _labelled(model_results.result_in(call, "tree", "hclust").rows)
    cuts = call.options("k", "h")
    if any(each.array.rows.least > 1 for each in cuts.values()):
        node = tree.call("cutree_table", call["tree"], **cuts)
        return Value(node, matrix(POSITION, rows, Axis.named(least=2)), fresh=True)
    cut = {name: to.scalar(call.scope, call[name]) for name in cuts}
    return Value(tree.call("cutree", call["tree"], **cut), vector(POSITION, rows), fresh=True)


def dendrogram(call: Arguments) -> Value:
    """`plot` of a tree, whose second argument is its labels."""
    options = call.options("hang", "cex", "col", "lwd")
    if labels := call.get("labels") or call.get("y"):
        options["labels"] = to.bare(to.spelled_as_in_r(to.values(call.scope, labels)))
    return drawn("dendrogram", call["x"], **options, **axes_in(call))


@rule("stats::rect.hclust", "tree, k, which, x, h, border")
@Drawing
def cluster_boxes(call: Arguments) -> Value:
    if call.scope.script.statement.code is not call.call:
        raise Untranslatable("rect.hclust() is translated as a statement of its own")
    model_results.result_in(call, "tree", "hclust")
    k = to.scalar(call.scope, call["k"])
    return drawn("rect_hclust", call["tree"], k, **call.options("border"))


@rule("stats::kmeans", "x, centers, iter.max, nstart")
def kmeans(call: Arguments) -> Value:
    (x, rows), k = _rows(call), to.table(call.scope, call["centers"])
    k = k if k.ndim == 2 else to.scalar(call.scope, k)
    node = tree.call("kmeans", x, k, **call.options("iter.max", "nstart"))
    return Value(node, Result("kmeans", rows), fresh=True)
