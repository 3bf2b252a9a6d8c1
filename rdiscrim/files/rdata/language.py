"""R's calls as code, and parsed code as R's calls."""

from __future__ import annotations

from rdiscrim.files.rdata.objects import NA_INTEGER, RObject, Type, call, numbers, symbol, texts
from rdiscrim.formula.syntax import MOST_NESTING, Node, quote_name, quote_text
from rdiscrim.rformat import number

_SPACED = ("+", "-", "*", "~", "==", "!=", "<", ">", "<=", ">=", "&", "|", "%in%")
_TIGHT = ("/", "^", ":", "%%", "%/%", "$", "::")
_MOST_SHOWN = 20  # a longer vector in a call is data, which do.call has put there
_DATA = "`<data>`"


def function_of(item: RObject) -> str | None:
    """The name of the function that a call calls."""
    if item.type == Type.CALL and item.values[0].type == Type.SYMBOL:
        return item.values[0].values
    return None


def is_binary(item: RObject) -> bool:
    return function_of(item) in (*_SPACED, *_TIGHT) and len(item.values) == 3


def _constant(value: object, kind: Type) -> str:
    if value is None or value != value or value == NA_INTEGER:
        return "NA"
    if isinstance(value, str):
        return quote_text(value)
    if kind == Type.LOGICAL:
        return "TRUE" if value else "FALSE"
    short = number(float(str(value)), 15)
    return short if float(short) == value else str(value)


def deparse(item: RObject, depth: int = 0) -> str:
    """R code for a call. Data that stand in it are not written out."""
    if item.type == Type.SYMBOL:
        return "." if item.values == "." else quote_name(item.values)
    if item.type in (Type.NULL, Type.MISSING_ARGUMENT):
        return "NULL" if item.type == Type.NULL else ""
    if item.type in (Type.LOGICAL, Type.INTEGER, Type.DOUBLE, Type.CHARACTER):
        if len(item.values) > _MOST_SHOWN or item.classes or "dim" in item.attributes:
            return _DATA
        cells = [_constant(value, item.type) for value in item.values]
        return cells[0] if len(cells) == 1 else f"c({', '.join(cells)})"
    if item.type != Type.CALL or depth > MOST_NESTING:
        return _DATA
    if is_binary(item):
        pieces = []
        while is_binary(item):  # a long sum nests on its left
            operator, item, right = item.values
            sign = operator.values if operator.values in _TIGHT else f" {operator.values} "
            pieces.append(sign + deparse(right, depth + 1))
        return deparse(item, depth + 1) + "".join(reversed(pieces))
    function = function_of(item)
    head, *codes = (deparse(value, depth + 1) for value in item.values)
    arguments = [
        f"{quote_name(tag)} = {code}" if tag else code
        for tag, code in zip(item.tags[1:], codes, strict=True)
    ]
    if function in ("-", "+", "!") and len(arguments) == 1:
        return f"{function}{arguments[0]}"
    if function == "[":
        return f"{arguments[0]}[{', '.join(arguments[1:])}]"
    return f"{'' if function == '(' else head}({', '.join(arguments)})"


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
