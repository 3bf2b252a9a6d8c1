"""Arithmetic, elementwise functions and distributions."""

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
from rdiscrim.migration.translate.core.types import DOUBLE, Array, Cells, Frame
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import pairing

_OPERATORS: dict[str, tuple[ast.operator, str]] = {
    "+": (ast.Add(), "np.add"),
    "-": (ast.Sub(), "np.subtract"),
    "*": (ast.Mult(), "np.multiply"),
    "/": (ast.Div(), "np.divide"),
    "^": (ast.Pow(), "np.power"),
    "%%": (ast.Mod(), "np.mod"),
    "%/%": (ast.FloorDiv(), "np.floor_divide"),
}
_NUMPY_NAMES = {"ceiling": "ceil", "atan": "arctan", "asin": "arcsin", "acos": "arccos"}
_SCIPY_NAMES = {"chisq": "chi2", "f": "f", "t": "t", "norm": "norm"}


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


def _is_defined(operator: str, a: Cells, b: Cells) -> bool:
    """Whether it gives a number for any two, and Python's operator the same one."""
    if operator == "^":
        return (b.held_as == "int" and b.low >= 0) or (
            a.low > 0 and "float" in (a.held_as, b.held_as)
        )
    return operator in "+-*" or b.low > 0


def _result_cells(operator: str, a: Cells, b: Cells) -> Cells:
    low, high = _bounds(operator, a, b)
    held = {a.held_as, b.held_as}
    held_as: Any = (
        "float" if "float" in held or operator == "/" else "int" if held == {"int"} else "either"
    )
    kinds = {a.in_r, b.in_r}
    is_double = "double" in kinds or operator in ("/", "^")
    in_r: Any = (
        "double"
        if is_double
        else "as read"
        if "as read" in kinds
        else a.in_r
        if len(kinds) == 1
        else "unknown"
    )
    is_shift = operator in "+-" and b.low == b.high
    within = (a.within or a.length_of) if operator == "-" and b.low >= 0 else None
    na = a.na or b.na or not _is_defined(operator, a, b)
    return Cells("number", na, held_as, in_r, low, high, within, distinct=a.distinct and is_shift)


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


@rule("+ - * / ^ %% %/%", "e1, e2")
def arithmetic(call: Arguments) -> Value:
    scope, operator = call.scope, call.name
    if "e2" not in call:
        return _signed(scope, operator, call["e1"])
    a, b = to.numbers(scope, call["e1"]), to.numbers(scope, call["e2"])
    cells, (sign, function) = _result_cells(operator, a.cells, b.cells), _OPERATORS[operator]
    may_overflow = operator == "*" and a.cells.in_r == b.cells.in_r == "as read"
    is_plain = _is_defined(operator, a.cells, b.cells) or (
        operator == "/" and (a.ndim or b.ndim or not scope.general)
    )
    paired = pairing.for_operator(scope, a, b)
    if paired and is_plain and not may_overflow:
        node: ast.expr = ast.BinOp(paired[0].node, sign, paired[1].node)
        found = replace(paired[2], cells=cells)
    elif paired and operator == "^":
        node = py("np.float_power({}, {})", *paired[:2])
        found = replace(paired[2], cells=replace(cells, held_as="float"))
    else:
        node = (
            py("integer_product({}, {})", a, b)
            if may_overflow
            else py("arithmetic({}, {}, {})", py(function), a, b)
        )
        found = pairing.recycled_shape(replace(cells, held_as="float", na=True), a, b)
    return _with_frame(Value(node, found, fresh=True), call["e1"], call["e2"])


def _each(call: Arguments, node: ast.expr, x: Value, **facts: Any) -> Value:
    cells = replace(DOUBLE, **{"na": x.cells.na, **facts})
    return _with_frame(Value(node, replace(x.array, cells=cells), fresh=True), call["x"])


@rule("exp sin cos tan atan sinh cosh tanh sqrt log10 log2 log1p asin acos", "x")
def function(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    node = tree.call(f"np.{_NUMPY_NAMES.get(call.name, call.name)}", x)
    always_defined = call.name in ("exp", "atan", "sinh", "cosh", "tanh")
    low = 0 if call.name in ("exp", "sqrt") else -math.inf
    return _each(call, node, x, na=x.cells.na or not always_defined, low=low)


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
        return _each(call, py("np.log({})", x), x, na=True)
    base = to.scalar(call.scope, to.numbers(call.scope, call["base"]))
    if base.constant in (2, 10):
        return _each(call, tree.call(f"np.log{base.constant}", x), x, na=True)
    return _each(call, py("np.log({}) / np.log({})", x, base), x, na=True)


@rule("round signif", "x, digits")
def rounded(call: Arguments) -> Value:
    x = to.numbers(call.scope, call["x"])
    if call.name == "round" and "digits" not in call:
        return _each(call, py("np.round({})", x), x, held_as=x.cells.held_as)
    digits = [to.numbers(call.scope, call["digits"])] if "digits" in call else []
    node = tree.call("round_" if call.name == "round" else "signif", x, *digits)
    return _each(call, node, replace(x, type=x.array.holding(x.cells)))


@rule("pmax pmin", "..., na.rm")
def parallel_extreme(call: Arguments) -> Value:
    values = [to.numbers(call.scope, value) for value in call.unnamed_values()]
    if len(values) != 2:
        raise Untranslatable(f"{call.name}() is translated for two arguments only")
    word = call.name[1:]
    function = f"np.f{word}" if call.choice("na.rm", False, True) else f"np.{word}imum"
    cells = replace(DOUBLE, in_r="unknown")
    if paired := pairing.for_operator(call.scope, *values):
        return Value(
            tree.call(function, *paired[:2]),
            replace(paired[2], cells=replace(cells, held_as="either")),
        )
    return Value(
        tree.call("arithmetic", py(function), *values), pairing.recycled_shape(cells, *values)
    )


def _distribution(call: Arguments, *parameters: str) -> Value:
    """R's d, p and q functions, whose first letter says which."""
    upper = "lower.tail" in call and not call.choice("lower.tail", True, False)
    name = {"d": "pdf", "p": "sf" if upper else "cdf", "q": "isf" if upper else "ppf"}[call.name[0]]
    function = py(f"stats.{_SCIPY_NAMES[call.name[1:]]}.{name}")
    usual = {"mean": literal(0), "sd": literal(1)}
    given = [each for each in parameters if each not in usual or usual.keys() & call.given.keys()]
    values = [
        to.numbers(call.scope, call[each] if each in call else usual.get(each) or call[each])
        for each in given
    ]
    if not any(value.ndim for value in values):
        return Value(tree.call(function, *values), Array(DOUBLE))
    return Value(
        tree.call("arithmetic", function, *values), pairing.recycled_shape(DOUBLE, *values)
    )


def _declare_distribution(name: str, *parameters: str) -> None:
    for letter, first in {"d": "x", "p": "q", "q": "p"}.items():
        names = (first, *parameters)
        rest = ("ncp",) * (name != "norm") + (
            ("log",) if letter == "d" else ("lower.tail", "log.p")
        )

        def lower(call: Arguments, names: tuple[str, ...] = names) -> Value:
            return _distribution(call, *names)

        rule(f"stats::{letter}{name}", ", ".join((*names, *rest)))(lower)


_declare_distribution("chisq", "df")
_declare_distribution("f", "df1", "df2")
_declare_distribution("t", "df")
_declare_distribution("norm", "mean", "sd")
