"""Factors, with forcats' functions."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    FACTOR,
    TEXT,
    Axis,
    Frame,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.rules import rewriting, vectors
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Name

_USUAL_CENTRES = {"fct_reorder": ("stats", "median"), "reorder": ("base", "mean")}


def _subject(call: Arguments) -> Value:
    return to.vector(call.scope, call["x"])


@rule("factor", "x, levels, labels, exclude, ordered")
@rule("ordered", "x, levels, labels")
def factor(call: Arguments) -> Value:
    x, options = _subject(call), call.options("levels", "labels", "ordered")
    x = x if "levels" in options else to.without_nan(x)
    cells = replace(FACTOR, na=x.cells.na or bool(options))
    if call.name == "ordered":
        options["ordered"] = literal(True)
    return x.giving(tree.call("factor", to.bare(x), **options), cells)


@rule("as.factor", "x")
def as_factor(call: Arguments) -> Value:
    return to.factor(call.scope, to.without_nan(_subject(call)))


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


def _releveled(call: Arguments, twin: str, *further: Any, **options: Any) -> Value:
    x = to.vector(call.scope, call[call.parameters[0]])
    return x.giving(tree.call(twin, x, *further, **options), replace(FACTOR, na=x.cells.na))


@rule("forcats::fct_relevel", ".f, ...")
def fct_relevel(call: Arguments) -> Value:
    first = vectors.combined(call.scope, [("", each) for each in call.unnamed_values()])
    return _releveled(call, "fct_relevel", to.bare(to.text(call.scope, first)))


@rule("forcats::fct_infreq", "f")
def fct_infreq(call: Arguments) -> Value:
    return _releveled(call, "fct_infreq")


@rule("forcats::fct_rev fct_inorder fct_drop", "f")
def by_own_values(call: Arguments) -> Value:
    x = call.scope.repeatable(to.factor(call.scope, to.vector(call.scope, call["f"])))
    wanted = {"fct_rev": "rev(levels({}))", "fct_inorder": "union({0}, levels({0}))"}
    wanted["fct_drop"] = "levels(droplevels({}))"
    return x.giving(py("factor({}, {})", x, py(wanted[call.name], x)), x.cells)


@rule("forcats::fct_reorder", ".f, .x, .fun, ..., .desc")
@rule("stats::reorder", "x, X, FUN, ..., decreasing")
def fct_reorder(call: Arguments) -> Value:
    _, values, given, _, descending = call.parameters
    by, usual = to.vector(call.scope, call[values]), _USUAL_CENTRES[call.name]
    code = call.code(given) if given in call else r_code.call("::", *map(Name, usual))
    group = joins.forgetting(vector(by.cells.picked(), by.array.rows.picked()))
    function = to.values(
        call.scope, rewriting.callback(call.scope, code, {"group": group}, call.dots)
    )
    options = {"descending": True} if call.choice(descending, False, True) else {}
    return _releveled(call, call.name, by, function, **options)


@rule("forcats::fct_recode", ".f, ...")
def fct_recode(call: Arguments) -> Value:
    new = {value.constant: name for name, value in call.dot_values()}
    if not all(isinstance(old, str) and name not in ("", "NULL") for old, name in new.items()):
        raise Untranslatable("fct_recode() is translated for levels that are written out")
    return _releveled(call, "fct_recode", new)


@rule("forcats::fct_collapse", ".f, ...")
def fct_collapse(call: Arguments) -> Value:
    given = call.dot_values()
    if not all(name and value.is_kind("text") and value.constants for name, value in given):
        raise Untranslatable("fct_collapse() is translated for levels that are written out")
    new = {old: name for name, value in given for old in value.constants or ()}
    return _releveled(call, "fct_recode", new)


@rule("interaction", "..., drop, sep")
def interaction(call: Arguments) -> Value:
    parts = [to.vector(call.scope, each) for each in call.unnamed_values()]
    node = tree.call("interaction", *parts, **call.options("drop", "sep"))
    return Value(node, vector(FACTOR, parts[0].array.rows.renumbered()), fresh=True)
