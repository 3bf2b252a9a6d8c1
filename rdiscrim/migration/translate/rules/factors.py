"""Factors and dates."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DATE,
    DOUBLE,
    FACTOR,
    TEXT,
    Axis,
    Frame,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value, literal, scalar


def _subject(call: Arguments) -> Value:
    return to.vector(call.scope, call["x"])


@rule("factor", "x, levels, labels, exclude, ordered")
@rule("ordered", "x, levels, labels")
def factor(call: Arguments) -> Value:
    x, options = _subject(call), call.options("levels", "labels", "ordered")
    cells = replace(FACTOR, na=x.cells.na or bool(options))
    if call.name == "ordered":
        options["ordered"] = literal(True)
    return x.giving(tree.call("factor", to.bare(x), **options), cells)


@rule("as.factor", "x")
def as_factor(call: Arguments) -> Value:
    return to.factor(call.scope, _subject(call))


@rule("gl", "n, k, length, labels, ordered")
def gl(call: Arguments) -> Value:
    counts = [to.integer(call.scope, call[name]) for name in ("n", "k")]
    node = tree.call("gl", *counts, **call.options("length", "labels"))
    return Value(node, vector(replace(FACTOR, na=False)), fresh=True)


@rule("levels", "x")
def levels(call: Arguments) -> Value:
    x = _subject(call)
    if not x.is_kind("factor", "any"):
        raise Untranslatable("only a factor has levels")
    return Value(py("levels({})", x), vector(replace(TEXT, na=False, distinct=True)), fresh=True)


@rule("nlevels", "x")
def nlevels(call: Arguments) -> Value:
    x = _subject(call)
    template = "len({}.cat.categories)" if x.is_kind("factor") else "len(levels({}))"
    return scalar(py(template, x), COUNT)


@rule("droplevels", "x")
def droplevels(call: Arguments) -> Value:
    x = call["x"]
    if isinstance(x.type, Frame):
        return Value(py("droplevels({})", x), x.type, fresh=True)
    return _subject(call).giving(py("droplevels({})", x), replace(FACTOR, na=x.cells.na))


@rule("stats::relevel", "x, ref")
def relevel(call: Arguments) -> Value:
    x, first = _subject(call), to.scalar(call.scope, call["ref"])
    return x.giving(py("relevel({}, {})", x, first), replace(FACTOR, na=x.cells.na))


@rule("cut", "x, breaks, labels, include.lowest, right, dig.lab, ordered_result")
def cut(call: Arguments) -> Value:
    x, breaks = to.numbers(call.scope, _subject(call)), to.numbers(call.scope, call["breaks"])
    options = call.options("labels", "include.lowest", "right", "dig.lab", "ordered_result")
    labels, cells = options.get("labels", NULL), FACTOR
    if labels.constant is False:
        cells = replace(DOUBLE, low=1, in_r="integer")
    elif labels.ndim == 0 and labels.is_kind("logical", "any"):
        raise Untranslatable("labels in cut() must be written out, or be a vector")
    node = tree.call("cut", x, to.bare(breaks), **options)
    return Value(node, vector(cells, replace(x.array.rows, names="none")), fresh=True)


@rule("stats::contrasts", "x")
def contrasts(call: Arguments) -> Value:
    call.scope.needs_default("contrasts")
    return Value(py("contrasts({})", _subject(call)), matrix(DOUBLE, Axis.named(), Axis.named()))


@rule("as.Date", "x, format")
def as_date(call: Arguments) -> Value:
    x, format_ = to.values(call.scope, call["x"]), call.constant("format")
    return x.giving(tree.call("as_date", x, *([format_] if format_ else [])), DATE)
