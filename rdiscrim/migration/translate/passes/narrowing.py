"""A function for one call's written-out arguments: each branch that they rule out stops."""

from __future__ import annotations

import operator
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.passes import effects
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Constant, Name

_REFUSAL = r_code.call("stop", Constant("character", "not translated for these arguments"))
_EQUALITIES = {"==": operator.eq, "!=": operator.ne}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ENDING_IN_A_STATEMENT = ("for", "while", "repeat", *r_code.ASSIGNMENTS)


def _value(code: Code, known: Mapping[str, Any]) -> Any:
    """Of a constant or a condition, or None if it depends on more than is known."""
    if isinstance(code, Name):
        return known.get(code.name, {"T": True, "F": False}.get(code.name))
    if isinstance(code, Constant):
        return code.value
    values = [_value(each, known) for each in code.arguments]
    match code.name, values:
        case "(", [value]:
            return value
        case "!", [bool(value)]:
            return not value
        case "&" | "&&" | "|" | "||", [a, b]:
            decides = code.name[0] == "|"
            return decides if a is decides or b is decides else b if a is (not decides) else None
        case name, [str(a), str(b)] if name in _EQUALITIES:
            return _EQUALITIES[name](a, b)
        case name, [int(a) | float(a), int(b) | float(b)] if name in _EQUALITIES | _ORDERS:
            return (_EQUALITIES | _ORDERS)[name](a, b)
    return None


def _pruned(code: Code, known: Mapping[str, Any]) -> Code:
    if not isinstance(code, Call) or code.name not in ("{", "if", *_ENDING_IN_A_STATEMENT):
        return code
    parts = [*code.arguments]
    for at in range(len(parts))[{"{": 0, "if": 1}.get(code.name, -1) :]:
        parts[at] = _pruned(parts[at], known)
    if code.name == "if" and isinstance(holds := _value(parts[0], known), bool):
        parts[1:] = [parts[1], _REFUSAL] if holds else [_REFUSAL, *parts[2:]]
    return replace(code, arguments=tuple(parts))


def fixed_arguments(function: Call, given: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters that hold a constant throughout. `given` has each argument's, or None."""
    *parameters, (_, body) = function.items()
    changed = {*r_code.names_assigned(body), *effects.assigned_outside(body)}
    values = {name: given.get(name, _value(default, {})) for name, default in parameters}
    return {name: v for name, v in values.items() if v is not None and name not in changed}


def narrowed(function: Call, known: Mapping[str, Any]) -> Call:
    *defaults, body = function.arguments
    return replace(function, arguments=(*defaults, _pruned(body, known)))
