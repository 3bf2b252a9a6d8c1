"""R code as text, as formulas and the default names of columns need it."""

from __future__ import annotations

import re

from rdiscrim.formula.syntax import quote_text
from rdiscrim.migration.run.r_code import Code, Constant, Name
from rdiscrim.rformat import label

_TIGHT = (":", "^", "$", "::", "/")
_SPACED = ("+", "-", "*", "~", "<", ">", "<=", ">=", "==", "!=", "&", "|")


def _constant(code: Constant) -> str:
    if code.value is None:
        return "NULL" if code.type == "NULL" else "NA"
    return quote_text(code.value) if code.type == "character" else label(code.value)


def deparse(code: Code) -> str:
    if isinstance(code, Constant):
        return _constant(code)
    if isinstance(code, Name):
        plain = re.fullmatch(r"((?:[^\W\d_]|\.(?!\d))[\w.]*)?", code.name)
        return code.name if plain else "`" + re.sub(r"([\\`])", r"\\\1", code.name) + "`"
    name = code.function.name if isinstance(code.function, Name) else ""
    parts = [f"{key} = {deparse(part)}" if key else deparse(part) for key, part in code.items()]
    if name == "(":
        return f"({parts[0]})"
    if name in ("[", "[["):
        return f"{parts[0]}{name}{', '.join(parts[1:])}{name.replace('[', ']')}"
    if len(parts) == 1 and name in ("-", "+", "!", "~"):
        return name + parts[0]
    if name in _TIGHT:
        return name.join(parts)
    if name in _SPACED or name.startswith("%"):
        return f" {name} ".join(parts)
    return f"{deparse(code.function)}({', '.join(parts)})"
