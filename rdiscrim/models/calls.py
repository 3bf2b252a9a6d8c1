"""The `Call:` line, in R's spelling."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from rdiscrim.errors import user_frame
from rdiscrim.formula.syntax import parse, parse_formula, quote_text
from rdiscrim.rformat import label, number

_BREAK_AFTER = 60
_ORDER = (
    "formula",
    "x",
    "data",
    "grouping",
    "prior",
    "tol",
    "method",
    "CV",
    "nu",
    "subset",
    "na_action",
)
_BREAKS = re.compile(
    r"""("(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`|.)*?(, | [-+*&|<>] | [<>=!]= |$)""", re.DOTALL
)


def _variable_name(value: object, otherwise: str) -> str:
    """What the caller calls this object, since R's call shows that."""
    frame, _ = user_frame()
    variables = frame.f_locals
    for name in (
        *frame.f_code.co_varnames,
        *frame.f_code.co_freevars,
        *frame.f_code.co_cellvars,
        *frame.f_code.co_names,
    ):
        if (
            variables.get(name, frame.f_globals.get(name)) is value
            and name.isidentifier()
            and name[0] != "_"
        ):
            return name
    return otherwise


def spell(name: str, value: Any) -> str:
    """One argument as R code. Data appear by name only."""
    if isinstance(value, str):
        if name == "na_action":
            return "na." + value.removeprefix("na.").removeprefix("na_")
        if name == "formula":
            return " ~ ".join(side.text for side in parse_formula(value))
        return parse(value).text if name == "subset" else quote_text(value)
    if name in ("tol", "CV", "nu"):
        return label(value)
    if (
        name == "prior"
        and isinstance(value, list | tuple)
        and all(isinstance(v, float | int) for v in value)
    ):
        return f"c({', '.join(number(v) for v in value)})"
    return _variable_name(value, name) if np.iterable(value) or hasattr(value, "shape") else name


def call_text(function: str, spelt: Mapping[str, str]) -> str:
    first, *rest = (name for name in _ORDER if name in spelt)
    arguments = [spelt[first], *(f"{name.replace('_', '.')} = {spelt[name]}" for name in rest)]
    return f"{function}({', '.join(arguments)})"


def wrapped(call: str) -> str:
    """The call broken as R breaks it: at the first comma or operator past 60 bytes."""
    lines = [""]
    for piece in _BREAKS.finditer(call):
        if len(lines[-1].encode()) > _BREAK_AFTER and piece[0]:
            lines.append("    ")
        lines[-1] += piece[0]
    return "\n".join(lines)
