"""Sequences, repetitions and vectors of one value."""

from __future__ import annotations

import ast
import math
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    NUMBER,
    TEXT,
    TRUE_OR_FALSE,
    Axis,
    Cells,
    ListOf,
    Null,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import vectors

_LONGEST_WRITTEN_OUT = 1000


_EMPTY: dict[str, tuple[Any, Cells]] = {
    **dict.fromkeys(("numeric", "double"), (0.0, replace(DOUBLE, na=False, low=0))),
    "integer": (0.0, replace(DOUBLE, na=False, low=0, in_r="integer")),
    "character": ("", replace(TEXT, na=False)),
    "logical": (False, TRUE_OR_FALSE),
}


def counting(first: Value, last: Value, node: ast.expr | None = None) -> Value:
    """Whole numbers upwards from `first` to `last`, of which there may be none."""
    a, b = first.cells, last.cells
    cells = replace(COUNT, low=a.low, high=b.high, within=b.length_of or b.within, distinct=True)
    is_fixed = a.low == a.high and b.low == b.high
    least = max(int(b.low - a.high + 1), 0) if math.isfinite(b.low - a.high) else 0
    axis = Axis.of(least if is_fixed else None, max(least, int(node is not None)))
    axis = replace(axis, length=b.length_of) if b.length_of and a.low == a.high == 1 else axis
    found = to.as_numpy(node or py("np.arange({}, {})", first, tree.shifted(last, 1)), cells, axis)
    if first.constant is None or last.constant is None or least > _LONGEST_WRITTEN_OUT:
        return found
    return replace(found, constant=list(range(first.constant, last.constant + 1)))


def _from_to(scope: Scope, first: Value, last: Value) -> Value:
    first, last = (to.scalar(scope, to.numbers(scope, each)) for each in (first, last))
    a, b = first.cells, last.cells
    are_whole = a.held_as == b.held_as == "int"
    if are_whole and a.high <= b.low:
        return counting(first, last)
    if first.constant == 1 and not scope.general:
        return counting(first, last, py("one_to({})", last))
    kind, node = COUNT if a.held_as == "int" else NUMBER, py("seq({}, {})", first, last)
    cells = replace(kind, na=False, low=min(a.low, b.low), high=max(a.high, b.high), distinct=True)
    limit = a.within or a.length_of
    if min(a.high, b.high) > 0 and limit == (b.within or b.length_of):
        cells = replace(cells, within=limit)
    if not are_whole or None in (first.constant, last.constant):
        return to.as_numpy(node, cells, Axis.of(least=1))
    numbers = list(range(first.constant, last.constant - 1, -1))
    return replace(to.as_numpy(node, cells, Axis.of(len(numbers))), constant=numbers)


@rule(":", "from, to")
def colon(call: Arguments) -> Value:
    return _from_to(call.scope, call["from"], call["to"])


def _is_counted(x: Value) -> bool:
    """Whether `seq(x)` counts its elements. Of one number it counts up to that, unless it is 1."""
    starts_at_one = tree.arguments_of(x.node, "one_to") is not None
    return x.array.rows.least > 1 or starts_at_one


@rule("seq seq.int", "from, to, by, length.out, along.with")
def seq(call: Arguments) -> Value:
    scope, given = call.scope, set(call.given)
    is_along = given == {"from"} and call["from"].ndim == 1 and _is_counted(call["from"])
    if is_along or given == {"along.with"}:
        return counting(literal(1), vectors.length_of(scope, call[given.pop()]))
    if given == {"length.out"}:
        count = to.numbers(scope, call["length.out"])
        if count.cells.held_as != "int":
            count = replace(count, node=py("np.ceil({})", count))
        return counting(literal(1), to.integer(scope, count))
    if given == {"from", "to"}:
        return _from_to(scope, call["from"], call["to"])
    if given in ({"from"}, {"to"}):
        return _from_to(scope, literal(1), call[given.pop()])
    if "from" not in given or (len(given) != 3 and given != {"from", "length.out"}):
        raise Untranslatable("seq() is translated with from, and two of to, by and length.out")
    options = call.options("from", "to", "by", "length.out")
    options = {name: to.scalar(scope, to.numbers(scope, each)) for name, each in options.items()}
    ends = [options.pop(name) for name in ("from_", "to") if name in options]
    low = min(end.cells.low for end in ends) if len(ends) == 2 else -math.inf
    cells = replace(DOUBLE, na=False, held_as="either", low=low)
    size = getattr(options.get("length_out"), "constant", None)
    axis = Axis.of(size if isinstance(size, int) else None)
    return to.as_numpy(tree.call("seq", *ends, **options), cells, axis)


@rule("seq_len", "length.out")
def seq_len(call: Arguments) -> Value:
    return counting(literal(1), to.integer(call.scope, call["length.out"]))


@rule("seq_along", "along.with")
def seq_along(call: Arguments) -> Value:
    return counting(literal(1), vectors.length_of(call.scope, call["along.with"]))


def _series_of(value: Any, cells: Cells, size: Value) -> Value:
    node = py("pd.Series({}, range({}))", value, size)
    return Value(node, vector(cells, vectors.axis_of_size(size)), fresh=True)


@rule("rep", "x, times, length.out, each")
@rule("rep.int", "x, times")
@rule("rep_len", "x, length.out")
def rep(call: Arguments) -> Value:
    x, options = to.values(call.scope, call["x"]), call.options("times", "length.out", "each")
    count = options.get("length_out")
    if x.ndim == 0 and options.keys() == {"times"}:
        count = options["times"]
    axis = vectors.axis_of_size(count) if count and count.ndim == 0 else Axis.of()
    is_plain = x.ndim == 0 and x.is_kind("number") and len(options) == 1 and not call.scope.general
    if is_plain and count and count.ndim == 0 and count.is_kind("number"):
        size = to.integer(call.scope, count)
        if x.constant == 0:  # as `numeric`, so that a loop can fill it in place
            zeros = replace(x.cells.picked(), held_as="float")
            return _series_of(0.0, zeros, size)
        return to.as_numpy(py("np.full({}, {})", size, x), x.cells.picked(), axis)
    axis = replace(axis, names=x.array.rows.names) if x.ndim == 1 else axis
    axis = replace(axis, numbering="unknown" if x.ndim == 1 and not x.is_in("numpy") else "numbers")
    times = [options.pop("times")] if "times" in options else []
    node = tree.call("rep", to.bare(x), *times, **options)
    return Value(node, vector(x.cells.picked(not x.array.rows.least), axis), fresh=True)


def _filled(call: Arguments, mode: str) -> Value:
    size = to.integer(call.scope, call.get("length") or literal(0))
    if mode == "list":
        return Value(py("[None] * {}", size), ListOf(Null(), False), fresh=True)
    return _series_of(*_EMPTY[mode], size)


@rule("numeric double integer character logical", "length")
def empty_vector(call: Arguments) -> Value:
    return _filled(call, call.name)


@rule("vector", "mode, length")
def vector_of_mode(call: Arguments) -> Value:
    return _filled(call, call.choice("mode", "logical", "list", *_EMPTY))
