"""Sums, means, quantiles, covariances and tables."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    COUNT,
    DOUBLE,
    NUMBER,
    TEXT,
    Array,
    Axis,
    Cells,
    Holder,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, scalar
from rdiscrim.migration.translate.passes import survey
from rdiscrim.migration.translate.rules import frames, indexing, model_results, selection
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Name

_TWINS = {"IQR": "iqr", "weighted.mean": "weighted_mean", "rowSums": "row_sums"}
_TWINS |= {"colSums": "col_sums", "rowMeans": "row_means", "colMeans": "col_means"}


def _is_countable(x: Value) -> bool:
    """Whether pandas' own methods do, NA aside: logical values are summed exactly."""
    return x.ndim == 1 and x.is_kind("logical") and x.array.holder != "either"


@rule("sum prod", "..., na.rm")
def total(call: Arguments) -> Value:
    scope, given = call.scope, call.unnamed_values()
    x, *others = [to.values_or_null(scope, v) if v.is_null else to.table(scope, v) for v in given]
    skips_na = "na.rm" in call and call["na.rm"].constant is True
    if call.name == "sum" and not others and _is_countable(x) and (skips_na or not x.cells.na):
        cells = replace(COUNT, within=x.array.rows.length)
        return scalar(py("{}.sum()", x.where_true or x), cells)
    cells = joins.together(each.cells for each in (x, *others))
    is_count = call.name == "sum" and cells.kind == "logical"
    held_as: Any = "int" if is_count else "float" if cells.held_as == "float" else "either"
    cells = replace(COUNT, na=cells.na) if cells.kind == "logical" else cells
    low = 0 if cells.low >= 0 else -math.inf
    in_r: Any = "double" if call.name == "prod" else cells.in_r
    summed = tree.call("combine", x, *others) if others else x
    node = tree.call("sum_" if call.name == "sum" else "prod", summed, **call.options("na.rm"))
    found = Cells("number", cells.na, held_as, in_r, low, nan=cells.nan, undefined=cells.undefined)
    return scalar(node, found)


@rule("mean", "x, trim, na.rm")
def mean(call: Arguments) -> Value:
    x = to.values(call.scope, call["x"])
    is_numeric = x.is_kind("number", "logical")
    is_known = is_numeric and x.array.rows.least and not x.cells.na
    skips_na = "na.rm" in call and call["na.rm"].constant is True
    nan = is_numeric and (skips_na or x.cells.is_never_na) and "trim" not in call
    undefined = x.cells.undefined or skips_na or not x.array.rows.least
    cells = replace(DOUBLE, na=not is_known, nan=nan and not is_known, undefined=undefined)
    if _is_countable(x) and not x.cells.na and len(call.given) == 1:
        return scalar(py("{}.mean()", x), cells)
    return scalar(tree.call("mean", x, **call.options("na.rm", "trim")), cells)


@rule("stats::median sd IQR", "x, na.rm")
@rule("stats::mad", "x, center, constant, na.rm")
def statistic(call: Arguments) -> Value:
    x = to.values(call.scope, call["x"])
    cells = replace(DOUBLE, na=x.cells.na or x.array.rows.least < 2, in_r="unknown")
    return scalar(tree.call(_TWINS.get(call.name, call.name), x, **call.options("na.rm")), cells)


@rule("stats::weighted.mean", "x, w, ..., na.rm")
def weighted_mean(call: Arguments) -> Value:
    x, w = (to.values(call.scope, call[name]) for name in ("x", "w"))
    return scalar(tree.call("weighted_mean", x, w, **call.options("na.rm")), DOUBLE)


@rule("max min range", "..., na.rm")
def extreme(call: Arguments) -> Value:
    parts = [to.table(call.scope, each) for each in call.unnamed_values()]
    cells = joins.together(each.cells for each in parts)
    cells = {"logical": NUMBER, "factor": ANY, "missing": ANY}.get(cells.kind, cells)
    if not any(each.array.rows.least for each in parts) or cells.na:  # of nothing, it is infinite
        unbounded = replace(cells.picked(na=True), low=-math.inf, high=math.inf, within=None)
        cells = replace(unbounded, na=cells.na)
    node = tree.call(f"{call.name}_", *parts, **call.options("na.rm"))
    return Value(node, vector(cells, Axis.of(2))) if call.name == "range" else scalar(node, cells)


@rule("stats::quantile", "x, probs, na.rm, names, type")
def quantile(call: Arguments) -> Value:
    x, options = to.values(call.scope, call["x"]), call.options("probs", "na.rm", "names")
    probs = [options.pop("probs")] if "probs" in options else []
    size = probs[0].array.size if probs else 5
    options |= call.options("type") if call.choice("type", 7, 4, 5, 6, 8, 9) != 7 else {}
    axis = Axis.named(size) if call.choice("names", True, False) else Axis.of(size)
    return Value(tree.call("quantile", x, *probs, **options), vector(DOUBLE, axis), fresh=True)


@rule("summary", "object, ..., test, loadings")
def summary(call: Arguments) -> Value:
    x = call["object"]
    if isinstance(x.type, Result):
        return model_results.summary(call, x, x.type)
    if x.ndim == 1 and x.is_kind("text", "logical"):
        return Value(py("vector_summary({})", x), vector(TEXT, Axis.named(least=1)), fresh=True)
    if x.ndim == 2 and not x.array.is_table:
        x = frames.as_frame(call.scope, x)
    if x.is_frame:
        call.scope.needs_default("OutDec", "scipen")
        type_ = Array(TEXT, (Axis(names="lost"), x.frame.across), is_table=True)
        options = {"old_rounding": True} if call.scope.script.r_version < (4, 5) else {}
        return Value(tree.call("frame_summary", x, **options), type_, fresh=True)
    if x.ndim != 1 or x.array.is_table or not x.is_kind("number", "factor", "any"):
        raise x.unsuited("numbers or a factor")
    return Value(py("summary({})", x), vector(NUMBER, Axis.named(least=1)), fresh=True)


@rule("cumsum cumprod cummax cummin", "x")
def cumulative(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    cells = replace(DOUBLE, na=x.cells.na or not x.is_kind("number", "logical"), in_r="unknown")
    return Value(tree.call(call.name, x), vector(cells, x.array.rows), fresh=True)


@rule("diff", "x, lag, differences")
def diff(call: Arguments) -> Value:
    x = call["x"]
    if x.ndim != 1:
        raise x.unsuited("a vector")
    type_ = vector(replace(DOUBLE, in_r="unknown"), x.array.rows.picked())
    return Value(tree.call("diff", x, **call.options("lag")), type_, fresh=True)


def _as_matrix(call: Arguments, name: str) -> Value:
    x = to.table(call.scope, call[name])
    if x.ndim != 2:
        raise x.unsuited("a matrix or data frame")
    return x


@rule("rowSums colSums rowMeans colMeans", "x, na.rm, dims")
def along_an_axis(call: Arguments) -> Value:
    x = _as_matrix(call, "x")
    axis = x.array.axes[call.name.startswith("col")]
    are_truths = x.is_kind("logical") and not x.cells.na and x.is_in("pandas")
    if are_truths and call.name.endswith("Sums") and "na.rm" not in call:
        counts = py("{}.sum()" if call.name == "colSums" else "{}.sum(axis=1)", x)
        cells = replace(COUNT, held_as="either", in_r="double")
        return Value(counts, vector(cells, axis), fresh=True)
    node = tree.call(_TWINS[call.name], x, **call.options("na.rm"))
    return Value(node, vector(to.computed_from(x), axis), fresh=True)


def _holder(columns: Axis) -> Holder:
    """For columns without names, rdiscrim's statistics may give an array."""
    return "pandas" if columns.names == "index" else "either"


def _of_columns(call: Arguments, function: str, *options: str) -> Value:
    """A number for vectors, and otherwise a matrix with an axis for each argument's columns."""
    given = [to.table(call.scope, each) for each in (call["x"], call.get("y")) if each]
    x, *others = (to.pandas(each) if each.ndim == 2 else each for each in given)
    others = [each if each.ndim == 2 else to.unlabelled(each) for each in others]
    is_plain = x.ndim == 2 and list(call.given) == ["x"]
    if is_plain and call.call in survey.given_to_eigen(call.scope.script.run):
        function = "precise_cor" if function == "cor" else "precise_cov"
    node = tree.call(function, x, *others, **call.options(*options))
    if all(each.ndim != 2 for each in given):
        return scalar(node, DOUBLE)
    axes = [each.array.axes[1] if each.ndim == 2 else Axis.of(1) for each in (x, given[-1])]
    return Value(node, replace(matrix(DOUBLE, *axes), holder=_holder(axes[0])), fresh=True)


@rule("stats::var", "x, y, na.rm, use")
def var(call: Arguments) -> Value:
    return _of_columns(call, "rd.var", "na.rm", "use")


@rule("stats::cov", "x, y, use, method")
def cov(call: Arguments) -> Value:
    return _of_columns(call, "rd.cov", "use")


@rule("stats::cor", "x, y, use, method")
def cor(call: Arguments) -> Value:
    use = call.choice("use", "everything", "complete.obs", "pairwise.complete.obs")
    if call.choice("method", "pearson", "spearman", "kendall") != "pearson" and use != "everything":
        raise Untranslatable("rank correlations are translated for complete data only")
    return _of_columns(call, "cor", "use", "method")


@rule("scale", "x, center, scale")
def scale(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    options = {name: to.unlabelled(call[name]) for name in ("center", "scale") if name in call}
    if x.ndim != 2:
        x = Value(py("as_matrix({})", x), matrix(x.cells, x.array.rows, Axis.of(1)))
    rows, columns = x.array.axes
    if call["x"].is_frame and rows.numbering == "automatic":
        rows = replace(rows, names="none")
    node = tree.call("scale", to.pandas(x), **options)
    return Value(node, matrix(replace(DOUBLE, undefined=True), rows, columns), fresh=True)


def _is_small_and_whole(x: Value) -> bool:
    """Whether Python spells each value as R does."""
    is_small = x.cells.in_r == "integer" or max(-x.cells.low, x.cells.high) < 1e5
    return x.is_kind("number") and x.cells.held_as == "int" and is_small


def _crossed(call: Arguments) -> tuple[list[str], list[Value]]:
    """The titles and the values of what is counted, which may be a frame's columns."""
    scope, pairs = call.scope, call.dot_values()
    titles = [name or (code.name if isinstance(code, Name) else "") for name, code in call.dots]
    if len(pairs) == 1 and pairs[0][1].is_frame:
        frame = scope.repeatable(pairs[0][1], "rows")
        titles = selection.names(scope, [r_code.call("everything")], frame.frame)
        pairs = [(name, indexing.column(frame, name)) for name in titles]
    elif len(pairs) == 1 and isinstance(items := pairs[0][1].type, Record) and items.is_named:
        listed, titles = scope.repeatable(pairs[0][1], "factors"), [*dict(items.items)]
        pairs = [(name, indexing.field(listed, name)) for name in titles]
    return titles, [value for _, value in pairs]


@rule("stats::ftable", "...")
def flat_table(call: Arguments) -> Value:
    if {"exclude", "row.vars", "col.vars", "dnn", "useNA"} & dict(call.dots).keys():
        raise Untranslatable("ftable() is translated without options")
    titles, given = _crossed(call)
    if len(given) < 2 or any(each.ndim != 1 or each.array.is_table for each in given):
        raise Untranslatable("ftable() is translated for two vectors or more")
    values = [to.factor(call.scope, each) for each in given]
    options = {"dnn": titles} if any(titles) else {}
    return Value(tree.call("ftable", *values, **options), Result("ftable"), fresh=True)


@rule("table", "..., exclude, useNA, dnn, deparse.level")
def table(call: Arguments) -> Value:
    scope, (titles, given) = call.scope, _crossed(call)
    if len(given) not in (1, 2):
        raise Untranslatable("a table of more than two factors is not translated")
    values = [to.vector(scope, value) for value in given]
    whole = [at for at, each in enumerate(values) if _is_small_and_whole(each)]
    values = [
        each if each.cells.is_label_text or at in whole else to.factor(scope, each)
        for at, each in enumerate(values)
    ]
    values[1:] = [to.for_a_model(call.scope, each, values[0].array.rows) for each in values[1:]]
    options: dict[str, Any] = call.options("useNA", "dnn")
    by_keyword = (
        all(map(tree.is_identifier, titles)) and len({*titles, "dnn", "useNA"}) == len(titles) + 2
    )
    if "dnn" not in options and by_keyword:
        node = tree.call("rd.table", **dict(zip(titles, values, strict=True)), **options)
    else:
        options = {"dnn": titles, **options} if any(titles) else options
        node = tree.call("rd.table", *values, **options)
    node = tree.call("text_labels", node, *whole) if whole else node
    return Value(node, Array(COUNT, tuple(Axis.named() for _ in values), is_table=True), fresh=True)


@rule("prop.table proportions", "x, margin")
def prop_table(call: Arguments) -> Value:
    x = to.pandas(to.numbers(call.scope, to.values(call.scope, call["x"])))
    return x.giving(
        tree.call("rd.prop_table", x, *call.options("margin").values()), to.computed_from(x)
    )


@rule("stats::addmargins", "A, margin, FUN, quiet")
def addmargins(call: Arguments) -> Value:
    x = to.pandas(to.numbers(call.scope, to.values(call.scope, call["A"])))
    cells = replace(x.cells, in_r="double", high=math.inf)
    type_ = replace(x.array, cells=cells, axes=tuple(Axis.named() for _ in x.array.axes))
    return Value(tree.call("rd.addmargins", x, *call.options("margin").values()), type_, fresh=True)


@rule("margin.table marginSums", "x, margin")
def margin_table(call: Arguments) -> Value:
    x, along = _as_matrix(call, "x"), call.choice("margin", None, 1, 2)
    if along is None:
        return scalar(py("sum_({})", x), NUMBER)
    cells, axis = replace(DOUBLE, in_r=x.cells.in_r), x.array.axes[along - 1]
    node = tree.call("row_sums" if along == 1 else "col_sums", x)
    return Value(node, Array(cells, (axis,), is_table=x.array.is_table))


@rule("stats::ecdf()", "function, v")
def distribution_at(call: Arguments) -> Value:
    maker = call.code("function")
    assert isinstance(maker, Call)
    x = to.values(call.scope, Arguments(call.scope, maker, ["x"])["x"])
    at = to.vector(call.scope, call["v"])
    type_ = vector(replace(DOUBLE, na=at.cells.na, low=0, high=1), at.array.rows.renumbered())
    return Value(py("ecdf({}, {})", x, at), type_, fresh=True)


@rule("tabulate", "bin, nbins")
def tabulate(call: Arguments) -> Value:
    node = tree.call("tabulate", to.values(call.scope, call["bin"]), **call.options("nbins"))
    return to.as_numpy(node, COUNT, Axis.of())


@rule("stats::lowess", "x, y, f, iter")
def lowess(call: Arguments) -> Value:
    given = [each for each in (call["x"], call.get("y")) if each]
    if any(each.ndim != 1 for each in given):
        raise Untranslatable("lowess() is translated for vectors")
    line = vector(replace(DOUBLE, na=False), given[0].array.rows.renumbered())
    node = tree.call("lowess", *given, **call.options("f", "iter"))
    return Value(node, Record((("x", line), ("y", line))), fresh=True)


@rule("as.table", "x")
def as_table(call: Arguments) -> Value:
    x = to.pandas(to.values(call.scope, call["x"]))
    if any(axis.names != "index" or axis.numbering != "unknown" for axis in x.array.axes):
        raise Untranslatable("as.table() is translated where everything has names")
    return Value(x.node, replace(x.array, is_table=True))
