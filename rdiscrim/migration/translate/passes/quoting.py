"""A function that looks at its arguments' code, or at its own defaults, as one that does not."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from rdiscrim.migration.translate.passes import desugar
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, call, is_call

Given = dict[str, Code]

_ONE_LINE = 60  # `deparse` cuts longer code into several texts


def _replaced(code: Code, old: Code, new: Code) -> Code:
    return desugar.rewritten(code, lambda each: new if each == old else each)


def _steps(function: Call) -> list[Code]:
    body = function.arguments[-1]
    return list(body.arguments) if isinstance(body, Call) and body.name == "{" else [body]


def _uses(code: Code, part: Code) -> int:
    return sum(each == part for each in r_code.walk(code))


def _is_assignment(step: Code, name: str, source: Code) -> bool:
    return step in (call("<-", Name(name), source), call("=", Name(name), source))


def with_choices(function: Call) -> Call:
    """Each `match.arg(x)` is given the default of x, whose first choice becomes the default."""
    *parameters, (_, body) = function.items()
    for at, (name, default) in enumerate(parameters):
        matching = call("match.arg", Name(name))
        if not (isinstance(default, Call) and default.name == "c" and _uses(body, matching)):
            continue
        first_use = next(step for step in _steps(function) if _uses(step, Name(name)))
        is_matched_first = _is_assignment(first_use, name, matching) or _uses(body, Name(name)) == 1
        if is_matched_first and not any(_uses(other, Name(name)) for _, other in parameters):
            parameters[at] = name, default.arguments[0]
        body = _replaced(body, matching, call("match.arg", Name(name), default))
    if body is function.arguments[-1]:
        return function
    return replace(function, arguments=(*(default for _, default in parameters), body))


def _is_seen_unchanged(function: Call, name: str, asking: Code) -> bool:
    """Whether `asking` is evaluated only while the parameter is still its caller's code."""
    steps = _steps(function)
    changing = (at for at, step in enumerate(steps) if name in r_code.names_assigned(step))
    first = next(changing, None)
    later = () if first is None else (*steps[first:], *function.arguments[:-1])
    return not any(_uses(each, asking) for each in later)


def with_texts_of_arguments(function: Call, given: Given, words: set[str]) -> tuple[Call, Given]:
    """The caller passes what `deparse(substitute(x))` gives, as one more argument.

    Code with other names than the script's `words` is a rule's, as for `sapply`, and not R's.
    """
    texts = Given()
    for name, code in given.items():
        asking, title = call("deparse", call("substitute", Name(name))), f"{name}_name"
        if not _uses(function, asking) or _uses(function, Name(title)) or title in function.names:
            continue
        if not set(r_code.names_read(code)) <= {*words, "."}:
            continue
        if len(text := deparse(code)) <= _ONE_LINE and _is_seen_unchanged(function, name, asking):
            parts = [_replaced(each, asking, Name(title)) for each in function.arguments]
            at = function.names.index(name) + 1
            items = list(zip(function.names, parts, strict=True))
            items.insert(at, (title, r_code.GAP))
            function = desugar.with_items(function, items)
            texts[title] = Constant("character", text)
    return function, given | texts


def _with_column(body: Code, name: str, column: Name) -> Code:
    """For `{{ name }}`, and for `!!name` after `name <- enquo(name)`."""
    body = desugar.rewritten(body, lambda each: column if _is_embracing(each, name) else each)
    if not isinstance(body, Call) or body.name != "{":
        return body
    quoting = call("enquo", Name(name))
    kept = [at for at, s in enumerate(body.arguments) if not _is_assignment(s, name, quoting)]
    if len(kept) == len(body.arguments):
        return body
    lines = tuple(body.lines[at] for at in kept) if body.lines else ()
    body = replace(body, arguments=tuple(body.arguments[at] for at in kept), lines=lines)
    return _replaced(body, call("!", call("!", Name(name))), column)


def _is_embracing(code: Call, name: str) -> bool:
    inner = code.arguments[0] if is_call(code, "{") and len(code.arguments) == 1 else None
    return isinstance(inner, Call) and inner.name == "{" and inner.arguments == (Name(name),)


def with_columns(function: Call, given: Given, local: Collection[str]) -> tuple[Call, Given]:
    """A column that the caller names without quotes is written into the body.

    That is not done with the caller's `local` names, which the body would not see.
    """
    own = {*function.names, *r_code.names_assigned(function.arguments[-1])}
    for name, column in dict(given).items():
        if not isinstance(column, Name) or column.name in local or column.name in own - {name}:
            continue
        *parameters, (_, body) = function.items()
        written = _with_column(body, name, Name(" column"))
        others = [(each, default) for each, default in parameters if each != name]
        rest = call("{", written, *(default for _, default in others))
        if _uses(written, Name(" column")) and not _uses(rest, Name(name)):
            parts = (*(default for _, default in others), _with_column(body, name, column))
            function = Call(function.function, parts, (*(each for each, _ in others), ""))
            given = {each: code for each, code in given.items() if each != name}
    return function, given


def takes_code(function: Call) -> bool:
    """Whether an argument is still evaluated among a frame's columns, and so is no value yet."""
    calls = [each for each in r_code.walk(function) if isinstance(each, Call)]
    return any(
        each.name in ("enquo", "enquos") or any(_is_embracing(each, n) for n in function.names)
        for each in calls
    )
