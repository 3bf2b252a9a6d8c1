"""The Python call that `verify` ran, spelt for the user.

An argument is shown as a name only if R's variable of that name held the value that ran, and as a
literal only if the script has that literal. Anything else is `<R: code>`, which is not Python.
"""

from __future__ import annotations

import re
from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.syntax import Node, parse
from rdiscrim.migration.verify.twin_calls import TwinCall, is_literal, python_literal, python_text
from rdiscrim.twins.registry import python_name

_BUILT_IN = ("T", "F", "pi", "NULL")
_MOST_LISTED = 12
_MOST_QUOTED = 80


def _parsed(code: str) -> Node | None:
    try:
        return parse(code)
    except RDiscrimError:
        return None


def _is_constant(node: Node) -> bool:
    """Whether the code depends on no variable and on no random draw."""
    return all(
        part.value in _BUILT_IN if part.kind == "name" else part.value in ("c", "rep")
        for part in node.walk()
        if part.kind in ("name", "call")
    )


def _placeholder(code: str, note: str = "R") -> str:
    return f"<{note}: {code if len(code) <= _MOST_QUOTED else code[:_MOST_QUOTED] + '...'}>"


def _argument(code: str, value: Any) -> str:
    node = _parsed(code)
    if node and _is_constant(node):
        if re.fullmatch(r"[0-9.]+/[0-9.]+", code):
            return code
        if is_literal(value):
            return python_literal(value)
        short = isinstance(value, np.ndarray) and value.size <= _MOST_LISTED
        if short and all(map(is_literal, value.tolist())):
            return f"[{', '.join(map(python_literal, value.tolist()))}]"
    elif node and node.kind == "name":
        variable = python_name(node.tags[0] if node.tags else node.value)
        if variable.isidentifier() and variable != "rd" and not variable.startswith("__"):
            return f"{variable}[{python_text(node.value)}]" if node.tags else variable
    return _placeholder(code)


def python_call(twin: TwinCall) -> str:
    written = twin.capture.written

    def spell(name: str, value: Any) -> str:
        if (
            name == "as_printed"
            or name in ("formula", "form", "x", "response", "subset", "family", "na_action")
            and isinstance(value, str)
        ):
            return python_literal(value)
        code = written.get(twin.r_names.get(name, name), name)
        if name == "subset":
            return _placeholder(code, "positions, from 0, of the rows in R")
        return _argument(code, value)

    return twin.python(spell, _argument(written["object"], twin) if twin.fit else "")
