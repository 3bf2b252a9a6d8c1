"""Calls in R's files as code, and parsed code as such calls."""

from __future__ import annotations

from rdiscrim.files.rdata.objects import NA_INTEGER, RObject, Type, call, numbers, symbol, texts
from rdiscrim.formula.syntax import MOST_NESTING, Node
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import GAP, Call, Code, Constant, Name

# Operators that may follow one another without end, as in a long sum, which nests on its left.
_CHAINS = (("+", "-"), ("*", "/"), (":",), ("&",), ("|",))
_CONSTANTS = {Type.LOGICAL: bool, Type.INTEGER: int, Type.DOUBLE: float, Type.CHARACTER: str}
_MOST_SHOWN = 20  # a longer vector in a call is data, which do.call has put there
_DATA = Name("<data>")


def function_of(item: RObject) -> str | None:
    """The name of the function that a call calls."""
    if item.type == Type.CALL and item.values[0].type == Type.SYMBOL:
        return item.values[0].values
    return None


def is_operator(item: RObject) -> bool:
    return (function_of(item) or "f")[0] in "+-*/^:~=!<>&|%$"


def _constant(value: object, kind: Type) -> Constant:
    if value is None or value != value or value == NA_INTEGER:
        return Constant("logical", None)
    return Constant(kind.name.lower(), _CONSTANTS[kind](value))


def _vector(item: RObject) -> Code:
    if len(item.values) > _MOST_SHOWN or item.classes or "dim" in item.attributes:
        return _DATA
    cells = tuple(_constant(value, item.type) for value in item.values)
    return cells[0] if len(cells) == 1 else Call(Name("c"), cells)


def _call(item: RObject, depth: int) -> Code:
    signs, links = next((each for each in _CHAINS if function_of(item) in each), ()), []
    while function_of(item) in signs and len(item.values) == 3:
        operator, item, right = item.values
        links.append((Name(operator.values), _code(right, depth)))
    if links:
        left = _code(item, depth)
        for sign, operand in reversed(links):
            left = Call(sign, (left, operand))
        return left
    parts, names = item.values[1:], item.tags[1:]
    if function_of(item) == "function" and len(parts) > 1:
        formals = parts[0] if parts[0].type == Type.PAIRLIST else RObject(Type.PAIRLIST)
        parts, names = [*formals.values, parts[1]], [*formals.tags, ""]
    arguments = tuple(_code(part, depth) for part in parts)
    return Call(_code(item.values[0], depth), arguments, tuple(names))


def _code(item: RObject, depth: int) -> Code:
    if item.type == Type.SYMBOL:
        return Name(item.values)
    if item.type in (Type.NULL, Type.MISSING_ARGUMENT):
        return Constant("NULL", None) if item.type == Type.NULL else GAP
    if item.type in _CONSTANTS:
        return _vector(item)
    return _call(item, depth + 1) if item.type == Type.CALL and depth <= MOST_NESTING else _DATA


def code_text(item: RObject) -> str:
    """R code for a call. Data that stand in it are not written out."""
    return deparse(_code(item, 0))


def language(node: Node, parts: list[RObject] | None = None) -> RObject:
    """The call that R's parser would make of the node, or of the node with other `parts`."""
    if parts is None:
        parts = [language(part) for part in node.parts]
    if node.kind == "name":
        return symbol(node.value)
    if node.kind == "constant":
        if isinstance(node.value, str):
            return texts([node.value])
        if node.value is None:
            return numbers(NA_INTEGER, Type.LOGICAL)
        return numbers(node.value, Type.LOGICAL if isinstance(node.value, bool) else Type.DOUBLE)
    if node.kind == "call":
        return RObject(Type.CALL, [symbol(node.value), *parts], tags=["", *node.tags])
    if node.kind != "chain":
        return call(node.value or "(", *parts)
    left = parts[0]
    for operator, right in zip(node.tags, parts[1:], strict=True):
        left = call(operator, left, right)
    return left
