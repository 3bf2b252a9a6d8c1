"""R code in fewer forms: dots by name, and defaults as the statements that compute them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from rdiscrim.migration.translate.core.value import Untranslatable
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import GAP, Call, Code, Constant, Name, call, is_call

_DOTS = Name("...")
_WRITING = ("cat", "message", "paste", "paste0", "sprintf")


def rewritten(code: Code, change: Callable[[Call], Code]) -> Code:
    """With each call changed, from the inside out. Code that stays the same is the same object."""
    if not isinstance(code, Call):
        return code
    parts = tuple(rewritten(part, change) for part in code.arguments)
    is_same = all(new is old for new, old in zip(parts, code.arguments, strict=True))
    return change(code if is_same else replace(code, arguments=parts))


def with_items(code: Call, items: Sequence[tuple[str, Code]]) -> Call:
    names = tuple(name for name, _ in items)
    return replace(
        code, arguments=tuple(part for _, part in items), names=names if any(names) else ()
    )


def function_of(parameters: Sequence[str], body: Code) -> Call:
    return Call(Name("function"), (*[GAP] * len(parameters), body), (*parameters, ""))


def without_dots(function: Call, names: Sequence[str], passed: Sequence[tuple[str, Code]]) -> Call:
    """The function with these parameters for its `...`, which it passes on as these arguments."""
    if "..." not in function.names:
        return function

    def passing_on(each: Call) -> Code:
        if each.name == "function" and "..." in each.names:
            raise Untranslatable("a function with dots is defined inside another")
        items = [i for item in each.items() for i in (passed if item[1] == _DOTS else [item])]
        return with_items(each, items) if _DOTS in each.arguments else each

    *parameters, (_, body) = function.items()
    own = [(name, GAP) for name in names]
    items = [i for item in parameters for i in (own if item[0] == "..." else [item])]
    parts = [*items, ("", rewritten(body, passing_on))]
    return Call(
        function.function, tuple(part for _, part in parts), tuple(name for name, _ in parts)
    )


def only_writes_dots(function: Call, given: Collection[str]) -> bool:
    """Whether its `...` only go into text, and come after parameters that must all be given."""
    if "..." not in function.names:
        return False
    before = function.items()[: function.names.index("...")]
    calls = [each for each in r_code.walk(function.arguments[-1]) if isinstance(each, Call)]
    return (
        all(name in given and default == GAP for name, default in before)
        and not any(each.name == "function" for each in calls)
        and all(each.name in _WRITING for each in calls if _DOTS in each.arguments)
    )


def is_written_out(default: Code) -> bool:
    if isinstance(default, Call) and default.name == "-":
        return all(isinstance(part, Constant) for part in default.arguments)
    return isinstance(default, Constant) or default in (Name("T"), Name("F"))


def with_lazy_defaults(function: Call) -> Code:
    """The body, in which each computed default is filled in just before it is first needed."""
    *parameters, (_, body) = function.items()
    waiting = {name: code for name, code in parameters if code != GAP and not is_written_out(code)}
    if not waiting:
        return body
    block = body if isinstance(body, Call) and body.name == "{" else call("{", body)
    steps: list[tuple[Code, tuple[int, int]]] = []

    def fill_in(code: Code, user: Code) -> None:
        for name in r_code.names_read(code):
            if default := waiting.pop(name, None):
                inner = (
                    user.arguments[1]
                    if isinstance(user, Call) and user.name in r_code.ASSIGNMENTS
                    else user
                )
                if set(r_code.names_read(default)) & set(r_code.names_assigned(inner)):
                    raise Untranslatable(
                        f"when the default of {name} is computed depends on the data"
                    )
                fill_in(default, user)
                filling = call("if", call("is.null", Name(name)), call("<-", Name(name), default))
                steps.append((filling, (0, -1)))

    for code, lines in zip(
        block.arguments, block.lines or [(0, -1)] * len(block.arguments), strict=True
    ):
        if any(is_call(part, "missing") for part in r_code.walk(code)):
            raise Untranslatable("it asks whether an argument with a computed default is missing")
        fill_in(code, code)
        steps.append((code, lines))
    return replace(
        block, arguments=tuple(code for code, _ in steps), lines=tuple(at for _, at in steps)
    )


def with_finally(body: Code) -> Code:
    """A function's body, in which what follows its only `on.exit` stands in a `tryCatch`."""
    exits = [each for each in r_code.walk(body, into_functions=False) if is_call(each, "on.exit")]
    if not isinstance(body, Call) or body.name != "{" or len(exits) != 1:
        return body
    match exits[0]:
        case Call(_, (closing,), ()) | Call(_, (closing, _), ("", "add")) if (
            exits[0] in body.arguments[:-1]
        ):
            at = body.arguments.index(exits[0])
            rest = replace(body, arguments=body.arguments[at + 1 :], lines=body.lines[at + 1 :])
            guarded = call("tryCatch", rest, **{"finally": closing})
            return replace(
                body, arguments=(*body.arguments[:at], guarded), lines=body.lines[: at + 1]
            )
    return body
