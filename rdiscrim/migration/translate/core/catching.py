"""Which uses of `tryCatch` have a Python form.

The program catches only `StopError`, which it raises where R stops too. Its other errors say that
it cannot give R's answer, and to catch one of those would hide a difference.
"""

from __future__ import annotations

from dataclasses import dataclass

from rdiscrim.migration.translate.passes import effects
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Name, is_call

_TO_THE_CONSOLE = ("message", "warning", "stop")


@dataclass(frozen=True)
class Catching:
    """`handler` is a plain block, in which `message` names the error's text."""

    tried: Code
    handler: Code
    message: str


def _with_message(code: Code, error: Name, is_allowed: bool = False) -> Code:
    """Our errors have other words than R's, so they may go to the console and nowhere else."""
    if not isinstance(code, Call):
        return code
    is_message = code.arguments == (error,) and code.name == "conditionMessage"
    if is_message or (code.name == "$" and code.arguments == (error, Name("message"))):
        return Name(f" {error.name}") if is_allowed else code
    is_allowed = is_allowed or code.name in _TO_THE_CONSOLE
    parts = tuple(_with_message(each, error, is_allowed) for each in code.arguments)
    return Call(code.function, parts, code.names)


def _without_last_return(body: Code) -> Code:
    if isinstance(body, Call) and body.name == "return" and len(body.arguments) == 1:
        return body.arguments[0]
    if isinstance(body, Call) and body.name == "{" and body.arguments:
        return r_code.call("{", *body.arguments[:-1], _without_last_return(body.arguments[-1]))
    return body


def _assigns_twice(code: Code) -> bool:
    """If so, what is known before it and after it may not hold where it stops."""
    calls = [each for each in effects.calls_in(code) if each.name in r_code.ASSIGNMENTS]
    return len({r_code.assigned_name(each.arguments[0]) for each in calls}) < len(calls)


def catching(code: Code) -> Catching | None:
    """For `tryCatch(tried, error = function(e) handler)`, whose handler assigns nothing."""
    if not isinstance(code, Call) or code.name != "tryCatch":
        return None
    if [name for name, _ in code.items()] not in (["", "error"], ["expr", "error"]):
        return None
    tried, function = code.arguments
    if not isinstance(function, Call) or function.name != "function" or not function.names[0]:
        return None
    error = Name(function.names[0])
    handler = _with_message(_without_last_return(function.arguments[-1]), error)
    parts = list(r_code.walk(handler))
    needs_a_function = any(is_call(each, "return", *r_code.ASSIGNMENTS) for each in parts)
    if needs_a_function or error in parts or _assigns_twice(tried):
        return None
    return Catching(tried, handler, f" {error.name}")
