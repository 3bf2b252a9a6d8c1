"""Arithmetic, comparison and logic, which pair elements by position and recycle the shorter."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import literal
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value
from rdiscrim.migration.run.r_code import Call, Code, Name

_ARITHMETIC = {"+": "+", "-": "-", "*": "*", "/": "/", "^": "**", "%%": "%", "%/%": "//"}


def fitted_to(scope: Scope, part: Value, whole: Value) -> Value:
    """`part` as code that pairs with the cells of `whole` in R's order."""
    if part.has("scalar") or whole.has("scalar"):
        return part
    if np.size(part.live) == 1 and np.size(whole.live) != 1:
        return to.scalar(scope, part)
    if np.shape(part.live) == np.shape(whole.live):
        if not whole.has("pandas") and not part.has("factor"):
            return part
        return to.beside(scope, part, whole) if part.has("series") else to.array(scope, part)
    cells = to.flat(scope, part)
    if whole.has("vector"):
        return scope.value(f"recycled({cells}, len({whole}))", **cells.facts())
    if len(cells.live) == len(whole.live):
        return scope.value(f"{cells}[:, None]", **cells.facts())
    return scope.value(f"as_matrix({cells}, *{whole}.shape)", **cells.facts())


def paired(scope: Scope, a: Value, b: Value) -> tuple[Value, Value, Value]:
    """Both operands, and the one whose shape and labels the result takes."""
    for value in (a, b):
        if not value.has("scalar", "vector", "matrix", "frame"):
            raise Untranslatable(f"there is no rule for an operator on {value.describe()}")

    def rank(value: Value) -> tuple[Any, ...]:
        return np.size(value.live) != 1, np.ndim(value.live), np.size(value.live), value.named

    first_leads = rank(a) >= rank(b)
    lead, other = (a, b) if first_leads else (b, a)
    if np.shape(lead.live) != np.shape(other.live) and np.size(other.live) not in (
        1,
        len(np.atleast_1d(lead.live)),
    ):
        lead = scope.repeatable(lead)
    other = fitted_to(scope, other, lead)
    shape = other if other.has("pandas") and not lead.has("pandas") else lead
    shape = replace(shape, least=shape.least if other.has("scalar") else min(a.least, b.least))
    return (lead, other, shape) if first_leads else (other, lead, shape)


def _lower_bound(operator: str, a: Value, b: Value) -> float | None:
    if operator == "^" and b.constant == 2:
        return 0
    if a.low is None or b.low is None:
        return None
    fixed = b.has("constant") and b.has("scalar")
    if operator == "+" or (operator == "-" and fixed):
        return a.low + b.low if operator == "+" else a.low - b.low
    if operator == "-" or min(a.low, b.low) < 0:
        return None
    return (
        a.low * b.low
        if operator == "*"
        else a.low / b.low
        if operator == "/" and fixed and b.low
        else 0
    )


def _may_be_undefined(operator: str, a: Value, b: Value) -> bool:
    if operator == "^":
        return not (b.whole or a.is_at_least(0))
    by_zero = (
        b.constant == 0 if b.has("constant") and b.has("scalar") else not b.is_at_least(1e-300)
    )
    return operator in ("/", "%%", "%/%") and by_zero


def arithmetic(scope: Scope, arguments: Arguments) -> Value:
    operator = arguments.call.name
    if "e2" not in arguments:
        value = to.number(scope, arguments["e1"])
        fixed = value.has("constant") and value.has("scalar")
        low = value.low if operator == "+" else -value.constant if fixed else None
        return scope.value(f"{operator}{value}", **value.facts(low=low))
    a, b = to.numeric(scope, arguments["e1"]), to.numeric(scope, arguments["e2"])
    if a.has("logical") and (a.na or b.has("logical") or operator == "^"):
        a = to.number(scope, a)  # NumPy's True + True is True
    if b.has("logical") and b.na:
        b = to.number(scope, b)
    a, b, shape = paired(scope, a, b)
    whole = a.whole and b.whole and operator not in ("/", "^")
    undefined = _may_be_undefined(operator, a, b)
    facts = shape.layout(
        na=a.na or b.na or undefined, low=_lower_bound(operator, a, b), whole=whole
    )
    # Powers of integers would overflow, and their remainders by 0 would be 0.
    needs_floats = b.constant != 2 if operator == "^" else undefined and operator != "/"
    if needs_floats and not (b.has("constant") and isinstance(b.constant, float)):
        b = replace(
            b, code=repr(float(b.live)) if b.has("constant") and b.has("scalar") else f"1.0 * {b}"
        )
    if operator == "^" and undefined and a.has("scalar"):
        return scope.value(f"np.power({a}, {b})", **facts)  # Python's would be a complex number
    return scope.value(f"{a} {_ARITHMETIC[operator]} {b}", **facts)


def _label_type(value: Value) -> str:
    kinds = ("text", "number", "logical")
    return next((kind for kind in kinds if value.has(kind, f"{kind}_levels")), "")


def as_labels_of(scope: Scope, value: Value, other: Value) -> Value:
    """A written-out label such as "1" as the number that a factor of numbers has for it."""
    if value.has("text") and value.has("constant") and other.has("number_levels"):
        texts = np.atleast_1d(value.live).tolist()
        numbers = pd.to_numeric(texts, errors="coerce").astype(float).tolist()
        if [scope.namespace["as_text"](number) for number in numbers] == texts:
            cells = ", ".join(map(literal, numbers))
            return scope.value(
                cells if value.has("scalar") else f"np.array([{cells}])", least=value.least
            )
    return value


def comparable(scope: Scope, a: Value, b: Value) -> tuple[Value, Value]:
    """Both as text, unless they are of one type."""
    a, b = as_labels_of(scope, a, b), as_labels_of(scope, b, a)
    types = {_label_type(a), _label_type(b)}
    if a.has("frame") and b.has("text") and b.has("scalar"):
        return a, b
    if "" not in types and (
        len(types) == 1 or not ("text" in types or a.has("factor") or b.has("factor"))
    ):
        return a, b
    return to.text(scope, a), to.text(scope, b)


def comparison(scope: Scope, arguments: Arguments) -> Value:
    operator, a, b = arguments.call.name, arguments["e1"], arguments["e2"]
    if (
        operator in ("==", "!=")
        and a.has("logical")
        and b.has("logical")
        and b.has("constant")
        and b.has("scalar")
    ):
        return a if b.constant == (operator == "==") else _negated(scope, a)
    a, b = comparable(scope, a, b)
    if operator not in ("==", "!=") and not a.has("factor") and (a.has("text") or b.has("text")):
        raise Untranslatable("R orders text by its locale")
    if a.has("factor") and b.has("factor") and (scope.script.careful or not a.shares_rows(b)):
        b = to.array(scope, b)
    holds_na = any(np.any(pd.isna(value.live)) for value in (a, b))
    keeps_na = (a.na or b.na) and (holds_na or scope.script.handles_na)
    if not keeps_na or max(np.ndim(a.live), np.ndim(b.live)) != 1:
        a, b, shape = paired(scope, to.known(scope, a), to.known(scope, b))
        return scope.value(f"{a} {operator} {b}", **shape.layout(na=False))
    a, b, shape = paired(scope, *(scope.repeatable(v) if v.na else v for v in (a, b)))
    operands = ", ".join(format(value) for value in (a, b) if value.na)
    return scope.value(f"unless_na({a} {operator} {b}, {operands})", **shape.layout(na=True))


def _truth(scope: Scope, value: Value) -> Value:
    value = to.logical(scope, value)
    return value if value.has("series") else to.known(scope, value)


def _negated(scope: Scope, value: Value) -> Value:
    value = _truth(scope, value)
    return scope.value(f"not {value}" if value.has("scalar") else f"~{value}", **value.layout())


def negation(scope: Scope, arguments: Arguments) -> Value:
    return _negated(scope, arguments["x"])


def condition(scope: Scope, code: Code) -> Value:
    """One truth value. R stops at NA here, and so does the Python."""
    return to.scalar(scope, to.known(scope, to.logical(scope, scope.translate(code))))


def logic(scope: Scope, arguments: Arguments) -> Value:
    operator = arguments.call.name
    word = "and" if operator[0] == "&" else "or"
    if len(operator) == 2:
        a, b = condition(scope, arguments.code("x")), condition(scope, arguments.code("y"))
        return scope.value(f"{a} {word} {b}")
    a, b, shape = paired(scope, _truth(scope, arguments["x"]), _truth(scope, arguments["y"]))
    return scope.value(f"{a} {operator} {b}", **shape.layout(na=a.na or b.na))


def membership(scope: Scope, arguments: Arguments) -> Value:
    if arguments["table"].constant is True and arguments["x"].has(
        "logical"
    ):  # R's way to say "and not NA"
        x = arguments["x"]
        return (
            scope.value(f"{x}.fillna(False)", **x.facts(na=False))
            if x.na and x.has("series")
            else x
        )
    x, table = comparable(scope, arguments["x"], to.known(scope, arguments["table"]))
    if x.has("logical") != table.has("logical"):
        x, table = to.number(scope, x), to.number(scope, table)
    table = to.bare(scope, to.vector(scope, table))
    if x.has("series"):
        return scope.value(f"{x}.isin({table})", **x.layout(na=False, named=False))
    if x.has("scalar"):
        return scope.value(f"{x} in {to.array(scope, table)}")
    x = to.known(scope, to.vector(scope, x))
    return scope.value(f"np.isin({x}, {table})", **x.layout())


def ifelse(scope: Scope, arguments: Arguments) -> Value:
    test = to.logical(scope, arguments["test"])
    yes, no = (to.codes(scope, arguments[name]) for name in ("yes", "no"))
    if yes.has("text") != no.has("text"):
        yes, no = (
            scope.value("None", na=True) if v.code == "np.nan" else to.text(scope, v)
            for v in (yes, no)
        )
    elif yes.has("logical") != no.has("logical") and not any(v.code == "np.nan" for v in (yes, no)):
        raise Untranslatable("the type that this ifelse gives depends on the data")
    na = test.na or yes.na or no.na
    facts: dict[str, Any] = {"na": na, "whole": yes.whole and no.whole, "least": test.least}
    if yes.low is not None and no.low is not None:
        facts["low"] = min(yes.low, no.low)
    if test.has("scalar"):
        yes, no = (v if v.has("null") else to.scalar(scope, v) for v in (yes, no))
        return scope.value(f"{yes} if {to.known(scope, test)} else {no}", **facts)
    keeps_na = test.na and test.has("series") and not yes.has("logical")
    test = scope.repeatable(test, "test") if keeps_na else to.known(scope, test)
    yes, no = (
        v if v.has("null") else to.array(scope, fitted_to(scope, v, test)) for v in (yes, no)
    )
    if keeps_na:
        chosen = f"pd.Series(np.where({test}.fillna(False), {yes}, {no}), {test}.index)"
        return scope.value(f"{chosen}.mask({test}.isna())", **test.layout(**facts))
    chosen = f"np.where({test}, {yes}, {no})"
    if test.named and test.live.index.dtype.kind != "i":
        return scope.value(f"pd.Series({chosen}, {test}.index)", **test.layout(**facts))
    return scope.value(chosen, **facts)


def matrix_product(scope: Scope, arguments: Arguments) -> Value:
    """A vector counts as a row or a column, whichever fits, and the result is always a matrix."""
    a, b = (to.number(scope, arguments[name]) for name in ("x", "y"))
    a, b = (v if v.has("matrix") else to.flat(scope, v) for v in (a, b))
    left, right = format(a), format(b)
    if a.has("vector"):
        left += "[:, None]" if b.has("matrix") and len(b.live) != len(a.live) else "[None, :]"
    if b.has("vector"):
        right += "[None, :]" if a.has("matrix") and a.live.shape[1] != len(b.live) else "[:, None]"
    labelled = a.has("pandas") or b.has("pandas")
    code = f"matrix_product({left}, {right})" if labelled else f"{left} @ {right}"
    rows, least = (a.rows, a.least) if a.has("matrix") else (None, 1)
    return scope.value(code, na=a.na or b.na, rows=rows, least=least)


def _with_first(first: Code, call: Call) -> Call:
    return Call(call.function, (first, *call.arguments), call.names and ("", *call.names))


def _mentions_dot(code: Code) -> bool:
    if isinstance(code, Call):
        return code.name != "~" and any(map(_mentions_dot, code.arguments))
    return code == Name(".")


def piped(scope: Scope, arguments: Arguments) -> Value:
    left, right = arguments.code("lhs"), arguments.code("rhs")
    if not isinstance(right, Call) or right.name == "::":
        right = Call(right)
    if not _mentions_dot(right):
        return scope.translate(_with_first(left, right))
    value = scope.repeatable(scope.translate(left), "piped")
    inner = scope.within()
    inner.variables["."], inner.namespace[value.code] = value, value.live
    placed = Name(".") in right.arguments or right.name == "{"
    return inner.translate(right if placed else _with_first(Name("."), right))
