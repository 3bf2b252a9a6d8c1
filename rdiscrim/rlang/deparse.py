"""R code as text that R parses to the same code."""

from __future__ import annotations

import math
import re
import textwrap

from rdiscrim.formula.syntax import quote_name, quote_text
from rdiscrim.rformat import label
from rdiscrim.rlang.r_code import GAP, Call, Code, Constant, Name

# From the loosest to the tightest. A unary operator has an underscore.
_LEVELS = (
    "?", "=", "<- <<- :=", "~ ~_", "| ||", "& &&", "!_", "== != < > <= >=", "+ -", "* /", "%", ":",
    "-_ +_", "^", "$ @ :: :::",
)  # fmt: skip
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS, 1) for sign in signs.split()}
_TIGHT = (":", "^", "$", "@", "::", ":::", "/", "%%", "%/%")
_FROM_THE_RIGHT = ("<-", "<<-", "=", ":=", "^")
_KEYWORDS = ("function", "if", "for", "while", "repeat")
_ARGUMENT_COUNTS = {"if": (2, 3), "for": (3,), "while": (2,), "repeat": (1,), "(": (1,)}
_MISSING = {"double": "NA_real_", "integer": "NA_integer_", "character": "NA_character_"}
_ATOM = len(_LEVELS)


def _constant(code: Constant) -> str:
    if code.value is None:
        return "NULL" if code.type == "NULL" else _MISSING.get(code.type, "NA")
    if code.type == "character":
        return quote_text(code.value)
    if code.type == "double":
        short = "NaN" if math.isnan(code.value) else label(float(code.value))
        return short if short == "NaN" or float(short) == code.value else repr(code.value)
    return f"{int(code.value)}L" if code.type == "integer" else label(code.value)


def quoted_name(name: str) -> str:
    return name if name in ("", ".", "...") else quote_name(name)


def _head(code: Code) -> str:
    """The function's name, unless it is syntax that cannot be written with so many arguments."""
    if not isinstance(code, Call) or not isinstance(code.function, Name):
        return ""
    name, count = code.function.name, len(code.arguments)
    fits = count > 0 if name == "function" else count in _ARGUMENT_COUNTS.get(name, (count,))
    return name if fits else ""


def _level(code: Code) -> int:
    """How tightly the code holds together as an operand."""
    head = _head(code)
    if not isinstance(code, Call) or any(code.names) and head != "function":
        return _ATOM
    if head in _KEYWORDS:
        return 0
    sign = "%" if re.fullmatch("%[^%]*%", head) else head
    by_count = {1: f"{sign}_", 2: sign}.get(len(code.arguments), "")
    return _PRECEDENCE.get(by_count, _ATOM)


def _operand(code: Code, least: int) -> str:
    return deparse(code) if _level(code) >= least else f"({deparse(code)})"


def _is_binary(code: Code) -> bool:
    is_operator = _level(code) not in (0, _ATOM) or _head(code) in _TIGHT
    return isinstance(code, Call) and len(code.arguments) == 2 and is_operator


def _right_side(sign: str, code: Code, level: int) -> str:
    """What begins with a keyword or a sign needs no parentheses there."""
    is_open = _level(code) == 0 or (isinstance(code, Call) and len(code.arguments) == 1)
    text = _operand(code, 0 if is_open else min(level + (sign not in _FROM_THE_RIGHT), _ATOM))
    return (sign if sign in _TIGHT else f" {sign} ") + text


def _binary(code: Code) -> str:
    """A long sum nests on its left, and is walked without recursion."""
    level, pieces = _level(code), list[str]()
    while isinstance(code, Call) and _is_binary(code) and _level(code) == level:
        pieces.append(_right_side(_head(code), code.arguments[1], level))
        code = code.arguments[0]
    return _operand(code, level) + "".join(reversed(pieces))


def _arguments(items: list[tuple[str, Code]]) -> str:
    def text(code: Code) -> str:
        return f"({deparse(code)})" if _head(code) == "=" else deparse(code)

    return ", ".join(
        f"{quoted_name(key)} = {text(code)}" if key else text(code) for key, code in items
    )


def _control(code: Call) -> str:
    head, parts = _head(code), list(map(deparse, code.arguments))
    if head == "function":
        pairs = code.items()[:-1]
        parameters = (quoted_name(n) + ("" if d == GAP else f" = {deparse(d)}") for n, d in pairs)
        return f"function({', '.join(parameters)}) {parts[-1]}"
    if head == "for":
        return f"for ({parts[0]} in {parts[1]}) {parts[2]}"
    if head == "repeat":
        return f"repeat {parts[0]}"
    return f"{head} ({parts[0]}) {' else '.join(parts[1:])}"


def deparse(code: Code) -> str:
    if isinstance(code, Constant):
        return _constant(code)
    if isinstance(code, Name):
        return quoted_name(code.name)
    head, level = _head(code), _level(code)
    if head in _KEYWORDS:
        return _control(code)
    if head in ("break", "next"):
        return head
    if head == "{":
        lines = "".join(textwrap.indent(deparse(each), "  ") + "\n" for each in code.arguments)
        return "{\n" + lines + "}"
    if head == "(":
        return f"({deparse(code.arguments[0])})"
    if head in ("[", "[[") and code.arguments:
        closing = head.replace("[", "]")
        return f"{_operand(code.arguments[0], _ATOM)}{head}{_arguments(code.items()[1:])}{closing}"
    if _is_binary(code):
        return _binary(code)
    if level < _ATOM:
        return head + _operand(code.arguments[0], level)
    return f"{_operand(code.function, _ATOM)}({_arguments(code.items())})"
