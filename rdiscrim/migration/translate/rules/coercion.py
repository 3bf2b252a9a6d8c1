"""`as.numeric` and its kin."""

from __future__ import annotations

import math
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    DOUBLE,
    LOGICAL,
    TIME,
    Array,
    Axis,
    Record,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, scalar
from rdiscrim.migration.translate.passes import desugar
from rdiscrim.migration.translate.rules import clock, dates, indexing, naming, rewriting, waivers
from rdiscrim.rlang.r_code import Name


def _flat(call: Arguments) -> Value:
    if "x" not in call:
        return call.scope.translate(rewriting.in_package(f"base::{call.name.removeprefix('as.')}"))
    is_numeric = call.name in ("as.numeric", "as.double", "as.integer")
    if is_numeric:
        waivers.allow_other_kinds(call.scope, call.code("x"))
    x = (is_numeric and dates.as_number(call.scope, call.code("x"))) or call["x"]
    if x.is_frame:
        return Value(indexing.only_row(x), vector(ANY, Axis()))
    if is_numeric and x.type == Record((("", Array(DOUBLE)),)):  # as ROCR holds an area
        return scalar(py("{}[0]", x), DOUBLE)
    x = to.values(call.scope, x)
    return naming.without_names(to.vector(call.scope, x) if x.ndim == 2 else x)


@rule("as.numeric as.double", "x, ..., units")
def as_numeric(call: Arguments) -> Value:
    if "units" in call:
        return clock.in_units(call)
    x = _flat(call)
    if x.is_kind("number"):
        return replace(x, type=replace(x.array, cells=replace(x.cells, in_r="double")))
    low = {"factor": 1, "logical": 0}.get(x.cells.kind, -math.inf)
    na = x.cells.na or x.is_kind("text", "any")
    return x.giving(py("as_number({})", x), replace(DOUBLE, na=na, low=low))


@rule("as.integer", "x")
def as_integer(call: Arguments) -> Value:
    x = _flat(call)
    low = {"factor": 1, "logical": 0}.get(x.cells.kind, 0 if x.cells.low >= 0 else -math.inf)
    na = x.cells.na or not x.is_kind("factor", "logical")
    return x.giving(py("as_integer({})", x), replace(DOUBLE, na=na, in_r="integer", low=low))


@rule("unclass", "x")
def unclass(call: Arguments) -> Value:
    """R's numbers keep the levels as an attribute, which `migrate` does not read."""
    if not call["x"].is_kind("factor") or call["x"].array.rows.names != "none":
        raise call["x"].unsuited("a factor")
    return as_integer(call)


@rule("as.logical", "x")
def as_logical(call: Arguments) -> Value:
    x = _flat(call)
    return x if x.is_kind("logical") else x.giving(py("as_logical({})", x), LOGICAL)


@rule("as.character", "x")
def as_character(call: Arguments) -> Value:
    if "x" in call and call["x"].type == TIME:
        return clock.as_text(call.scope, call["x"])
    return to.text(call.scope, _flat(call))


@rule("as.vector", "x, mode")
def as_vector(call: Arguments) -> Value:
    if call["x"].is_frame:
        raise Untranslatable("as.vector() makes a list of a data frame")
    x = _flat(call)
    if x.is_kind("any", "date"):
        return x.giving(py("as_plain({})", x), ANY)
    return to.text(call.scope, x) if x.is_kind("factor") else x


@rule("as.list", "x")
def as_list(call: Arguments) -> Value:
    same = desugar.function_of(["each"], Name("each"))
    return rewriting.same_as(call.scope, rewriting.in_package("base::lapply", call.code("x"), same))
