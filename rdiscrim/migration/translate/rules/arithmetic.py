"""Arithmetic, elementwise functions and distributions."""

from __future__ import annotations

import ast
import math
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    DOUBLE,
    NUMBER,
    TIME,
    TIME_DIFFERENCE,
    Array,
    Cells,
    Frame,
    Result,
)
from rdiscrim.migration.translate.core.value import Value, literal
from rdiscrim.migration.translate.rules import clock, dates, ggplots, pairing

_OPERATORS: dict[str, tuple[ast.operator, str]] = {
    "+": (ast.Add(), "np.add"),
    "-": (ast.Sub(), "np.subtract"),
    "*": (ast.Mult(), "np.multiply"),
    "/": (ast.Div(), "np.divide"),
    "^": (ast.Pow(), "np.power"),
    "%%": (ast.Mod(), "np.mod"),
    "%/%": (ast.FloorDiv(), "np.floor_divide"),
}
_METHODS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_NUMPY_NAMES = {"ceiling": "ceil", "atan": "arctan", "asin": "arcsin", "acos": "arccos"}
_SCIPY_NAMES = {"logis": "logistic", "chisq": "chi2", "f": "f", "t": "t", "norm": "norm"}


def _bounds(operator: str, a: Cells, b: Cells) -> tuple[float, float]:
    if operator == "+":
        return a.low + b.low, a.high + b.high
    if operator == "-":
        return a.low - b.high, a.high - b.low
    if operator == "^" and b.low == b.high == 2:
        return 0, math.inf
    if min(a.low, b.low) < 0:
        return -math.inf, math.inf
    return a.low * b.low if operator == "*" else 0, math.inf


def _held_as(operator: str, a: Cells, b: Cells) -> Any:
    if operator == "/" or "float" in (a.held_as, b.held_as):
        return "float"
    return "int" if a.held_as == b.held_as == "int" else "either"


def _in_r(operator: str, a: Cells, b: Cells) -> Any:
    if operator in ("/", "^") or "double" in (a.in_r, b.in_r):
        return "double"
    if "as read" in (a.in_r, b.in_r):
        return "as read"
    return a.in_r if a.in_r == b.in_r else "unknown"


def _is_defined(operator: str, a: Cells, b: Cells) -> bool:
    """Whether it gives a number for any two, and Python's operator the same one."""
    if operator == "^":
        is_counted = b.held_as == "int" and b.low >= 0
        return is_counted or (a.low > 0 and "float" in (a.held_as, b.held_as))
    return operator in "+-*" or b.low > 0


def _result_cells(operator: str, a: Cells, b: Cells) -> Cells:
    na, (low, high) = a.na or b.na or not _is_defined(operator, a, b), _bounds(operator, a, b)
    cells = Cells("number", na, _held_as(operator, a, b), _in_r(operator, a, b), low, high)
    is_shift = operator in "+-" and b.low == b.high
    within = (a.within or a.length_of) if operator == "-" and b.low >= 0 else None
    # Integers overflow, and are divided by 0, to NA.
    nan = na and a.is_never_na and b.is_never_na and cells.in_r == "double"
    undefined = a.undefined or b.undefined or not _is_defined(operator, a, b)
    cells = replace(cells, nan=nan, undefined=undefined)
    return replace(cells, within=within, distinct=a.distinct and is_shift)


def _with_frame(value: Value, *operands: Value) -> Value:
    """Arithmetic on a data frame gives one."""
    frame = next((each.type for each in operands if isinstance(each.type, Frame)), None)
    if frame is None:
        return value
    return replace(value, type=replace(frame.holding(value.cells), flavour="data.frame", groups=()))


def _signed(scope: Scope, operator: str, given: Value) -> Value:
    x = to.numbers(scope, given)
    if operator == "+":
        return x
    if x.ndim == 0 and x.constant is not None:
        return literal(-x.constant, x.cells.in_r == "integer")
    cells = replace(x.cells, low=-x.cells.high, high=-x.cells.low, within=None, length_of=None)
    constant = x.constants and [-each for each in x.constants]
    return _with_frame(
        Value(py("-{}", x), replace(x.array, cells=cells), constant, fresh=True), given
    )


def _by_rows(operator: str, a: Value, b: Value) -> ast.expr | None:
    """A matrix with a vector that has an element for each of its rows."""
    if operator not in _METHODS or (a.ndim, b.ndim) != (2, 1) or not a.is_in("pandas"):
        return None
    if b.array.is_table or b.array.is_array or not b.array.rows.is_as_long_as(a.array.rows):
        return None
    return tree.method(a, _METHODS[operator], to.beside(b, a.array.rows), axis=0)


@rule("+ - * / ^ %% %/%", "e1, e2")
def arithmetic(call: Arguments) -> Value:
    scope, operator = call.scope, call.name
    if "e2" not in call:
        return _signed(scope, operator, call["e1"])
    if operator == "+" and (plot := ggplots.plus(call)):
        return plot
    if operator == "-" and call["e1"].type == TIME:
        return clock.between(call["e1"], call["e2"])
    if call["e1"].is_kind("date") or call["e2"].is_kind("date"):
        return dates.shifted(scope, operator, call["e1"], call["e2"])
    a, b = to.numbers(scope, call["e1"]), to.numbers(scope, call["e2"])
    if (
        call["e1"].is_frame
        and b.ndim == 2
        and b.array.axes[1].size == 1
        and not call["e2"].is_frame
    ):
        b = to.vector(scope, b)  # a frame recycles a matrix as a vector
    cells, (sign, function) = _result_cells(operator, a.cells, b.cells), _OPERATORS[operator]
    is_division = operator == "/" and (a.ndim or b.ndim or not scope.general)
    paired = pairing.for_operator(scope, a, b)
    found = pairing.recycled_shape(replace(cells, held_as="float", na=True), a, b)
    if pairing.may_not_conform(a, b):
        node: ast.expr = tree.call(function, ast.Starred(py("conformable({}, {})", a, b)))
        found = replace(a.array, cells=found.cells, holder="pandas", is_table=found.is_table)
    elif operator == "*" and a.cells.in_r == b.cells.in_r == "as read":
        node = py("integer_product({}, {})", a, b)
    elif paired and (is_division or _is_defined(operator, a.cells, b.cells)):
        node = ast.BinOp(paired[0].node, sign, paired[1].node)
        found = replace(paired[2], cells=cells)
    elif paired and operator == "^":
        node = py("np.float_power({}, {})", *paired[:2])
        found = replace(paired[2], cells=replace(cells, held_as="float"))
    elif by_rows := _by_rows(operator, a, b):
        node, found = by_rows, replace(found, cells=cells)
    elif operator in _METHODS:
        node = tree.call(function.removeprefix("np."), a, b)
    else:
        node = py("arithmetic({}, {}, {})", py(function), a, b)
    return _with_frame(Value(node, found, fresh=True), call["e1"], call["e2"])


def _each(
    call: Arguments, node: ast.expr, x: Value, undefined: bool = False, **facts: Any
) -> Value:
    cells = replace(DOUBLE, na=x.cells.na or undefined, **facts)
    nan = cells.na and x.cells.is_never_na
    cells = replace(cells, nan=nan, undefined=undefined or x.cells.undefined)
    return _with_frame(Value(node, replace(x.array, cells=cells), fresh=True), call["x"])


@rule("exp sin cos tan atan sinh cosh tanh sqrt log10 log2 log1p asin acos", "x")
def function(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    node = tree.call(f"np.{_NUMPY_NAMES.get(call.name, call.name)}", x)
    always_defined = call.name in ("exp", "atan", "sinh", "cosh", "tanh")
    low = 0 if call.name in ("exp", "sqrt") else -math.inf
    return _each(call, node, x, undefined=not always_defined, low=low)


@rule("factorial", "x")
def factorial(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    return _each(call, py("factorial({})", x), x, undefined=True)


@rule("choose", "n, k")
def choose(call: Arguments) -> Value:
    n, k = (to.numbers(call.scope, to.values(call.scope, call[name])) for name in "nk")
    return Value(py("choose({}, {})", n, k), pairing.recycled_shape(DOUBLE, n, k), fresh=True)


@rule("atan2", "y, x")
def angle(call: Arguments) -> Value:
    y, x = (to.numbers(call.scope, to.values(call.scope, call[name])) for name in "yx")
    return _of_two(call.scope, "np.arctan2", y, x)


@rule("Re", "z")
def real_part(call: Arguments) -> Value:
    """Python's numbers are real, those of `eigen` included."""
    return to.numbers(call.scope, to.values(call.scope, call["z"]))


@rule("abs", "x")
def absolute(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    return _each(call, py("abs({})", x), x, low=0, held_as=x.cells.held_as, in_r=x.cells.in_r)


@rule("floor ceiling trunc sign", "x")
def to_whole(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    node = tree.call(f"np.{_NUMPY_NAMES.get(call.name, call.name)}", x)
    return _each(call, node, x, held_as="either", low=0 if x.cells.low >= 0 else -math.inf)


@rule("log", "x, base")
def log(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    if "base" not in call:
        return _each(call, py("np.log({})", x), x, undefined=True)
    base = to.scalar(call.scope, to.numbers(call.scope, call["base"]))
    if base.constant in (2, 10):
        return _each(call, tree.call(f"np.log{base.constant}", x), x, undefined=True)
    return _each(call, py("np.log({}) / np.log({})", x, base), x, undefined=True)


@rule("round signif", "x, digits")
def rounded(call: Arguments) -> Value:
    if call.name == "round" and call["x"].type == TIME_DIFFERENCE:
        places = to.integer(call.scope, call.get("digits") or literal(0))
        return Value(tree.method(call["x"], "rounded", places), TIME_DIFFERENCE)
    if isinstance(result := call["x"].type, Result) and result.name == "dist":
        digits = to.integer(call.scope, call.get("digits") or literal(6 * (call.name == "signif")))
        return Value(tree.call(call.name.replace("round", "round_"), call["x"], digits), result)
    x = to.numbers(call.scope, call["x"])
    if call.name == "round" and "digits" not in call:
        return _each(call, py("np.round({})", x), x, held_as=x.cells.held_as)
    given = [to.numbers(call.scope, call["digits"])] if "digits" in call else []
    node = tree.call("round_" if call.name == "round" else "signif", x, *given)
    return _each(call, node, replace(x, type=x.array.holding(x.cells)))


def _of_two(scope: Scope, function: str, a: Value, b: Value) -> Value:
    if paired := pairing.for_operator(scope, a, b):
        return Value(tree.call(function, *paired[:2]), replace(paired[2], cells=NUMBER))
    node = tree.call("arithmetic", py(function), a, b)
    return Value(node, pairing.recycled_shape(replace(DOUBLE, in_r="unknown"), a, b))


@rule("pmax pmin", "..., na.rm")
def parallel_extreme(call: Arguments) -> Value:
    values = [to.numbers(call.scope, value) for value in call.unnamed_values()]
    word = call.name[1:]
    function = f"np.f{word}" if call.choice("na.rm", False, True) else f"np.{word}imum"
    return reduce(partial(_of_two, call.scope, function), values)


def _distribution(call: Arguments, *parameters: str) -> Value:
    """R's d, p and q functions, whose first letter says which."""
    for name in {"ncp", "log", "log.p"} & call.given.keys():
        call.choice(name, 0)
    upper = "lower.tail" in call and not call.choice("lower.tail", True, False)
    name = {"d": "pdf", "p": "sf" if upper else "cdf", "q": "isf" if upper else "ppf"}[call.name[0]]
    function = py(f"stats.{_SCIPY_NAMES[call.name[1:]]}.{name}")
    usual = {"mean": literal(0), "location": literal(0), "sd": literal(1), "scale": literal(1)}
    needed = [each for each in parameters if each not in usual or usual.keys() & call.given.keys()]
    given = [call.get(each) or usual.get(each) or call[each] for each in needed]
    values = [to.numbers(call.scope, each) for each in given]
    if not any(value.ndim for value in values):
        return Value(tree.call(function, *values), Array(DOUBLE))
    node = tree.call("arithmetic", function, *values)
    return Value(node, pairing.recycled_shape(DOUBLE, *values))


def _declare_distribution(name: str, *parameters: str) -> None:
    noncentral = [] if name in ("norm", "logis") else ["ncp"]
    for letter, first in {"d": "x", "p": "q", "q": "p"}.items():
        names = (first, *parameters)
        last = "log" if letter == "d" else "lower.tail, log.p"

        def lower(call: Arguments, names: tuple[str, ...] = names) -> Value:
            return _distribution(call, *names)

        rule(f"stats::{letter}{name}", ", ".join((*names, *noncentral, last)))(lower)


_declare_distribution("chisq", "df")
_declare_distribution("f", "df1", "df2")
_declare_distribution("t", "df")
_declare_distribution("norm", "mean", "sd")
_declare_distribution("logis", "location", "scale")
