"""The `Call:` line, in R's spelling."""

from __future__ import annotations

import functools
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from rdiscrim.errors import user_frame
from rdiscrim.formula.syntax import parse, parse_formula, quote_text
from rdiscrim.rformat import label, number
from rdiscrim.twins.registry import python_name, section

_BREAK_AFTER = 60  # bytes; the width at which R's deparse starts to look for a break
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


def as_r_code(name: str, value: Any) -> str:
    """One argument as R code. Data appear by name only."""
    if name in ("x", "data", "grouping") and not isinstance(value, str):
        return _variable_name(value, name)
    if isinstance(value, str):
        if name == "na_action":
            return "na." + value.removeprefix("na.").removeprefix("na_")
        if name == "family":  # a function in R
            return value
        if name == "formula":
            return " ~ ".join(side.text for side in parse_formula(value))
        return parse(value).text if name in ("subset", "weights") else quote_text(value)
    if isinstance(value, bool | int | float | np.number | np.bool_):
        return label(value)
    if (
        name != "subset"
        and isinstance(value, list | tuple)
        and all(isinstance(v, float | int) for v in value)
    ):
        return f"c({', '.join(number(v) for v in value)})"
    return _variable_name(value, name) if hasattr(value, "shape") or np.iterable(value) else name


@functools.cache
def _spelling(function: str) -> tuple[str, dict[str, str], bool]:
    """R's name for the function; R's names for its arguments by Python's, in R's order; and whether
    the first of them is shown, as it is outside MASS."""
    twin = next((each for each in section("functions") if each.twin == function), None)
    own = list(twin.parameters) if twin else []
    # Where the data come second in a usage, they follow the formula; in glm the family does.
    first = own[:2] if "formula" in own[:1] else ["formula", "x", "data", "grouping"]
    in_r = {python_name(name): name for name in (*first, *own)}
    if twin and "grouping" in twin.renamed:
        in_r["grouping"] = twin.renamed["grouping"]
    if twin is None or twin.package in ("MASS", ""):
        return function, in_r, False
    return twin.name, in_r, True


def call_text(function: str, code: Mapping[str, str]) -> str:
    """The call, from each argument's R code by its Python name."""
    name, in_r, names_first = _spelling(function)
    order = list(dict.fromkeys([*(each for each in in_r if each in code), *code]))
    parts = [f"{in_r.get(each) or each.replace('_', '.')} = {code[each]}" for each in order]
    return f"{name}({', '.join(parts if names_first else [code[order[0]], *parts[1:]])})"


def wrapped(call: str) -> str:
    """The call broken as R breaks it: at the first comma or operator past 60 bytes."""
    lines = [""]
    for piece in _BREAKS.finditer(call):
        if len(lines[-1].encode()) > _BREAK_AFTER and piece[0]:
            lines.append("    ")
        lines[-1] += piece[0]
    return "\n".join(lines)
