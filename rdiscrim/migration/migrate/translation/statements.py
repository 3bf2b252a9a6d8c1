"""Blocks, `if` and loops."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import indexing, python_code
from rdiscrim.migration.migrate.translation.assignment import assign
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.operators import condition
from rdiscrim.migration.migrate.translation.python_code import indented, tidy
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import (
    Untranslatable,
    Value,
    either,
    same_kind,
)
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.r_code import Call, Code, is_call

Use = Callable[[Scope, Value], None]  # what is done with the value of a statement

_MOST_PASSES = 5
_NOTHING = Value("None", None, invisible=True)


def discard(scope: Scope, value: Value) -> None:
    if not value.code.isidentifier():
        scope.emit(value.code)


def show(scope: Scope, value: Value) -> None:
    if value.invisible:
        return discard(scope, value)
    scope.emit(python_code.printing_of(value.code))


def give_back(scope: Scope, value: Value) -> None:
    scope.returned.append(value)
    scope.lines.append("return" if value.code == "None" else tidy(f"return {value}"))


def _leaves(lines: list[str]) -> bool:
    return bool(lines) and lines[-1].split(" ")[0] in ("return", "raise")


def with_comments(lines: list[str], comments: dict[int, str], first: int, last: int) -> list[str]:
    """A statement's lines with the comments from `first` to `last` that they do not have yet."""
    missing = {
        at: text
        for at in range(first, last + 1)
        if (text := comments.get(at, "")).strip("# ")
        and not any(line.endswith(text) for line in lines)
    }
    if last in missing and len(lines) == 1:
        lines = [f"{lines[0]}  {missing.pop(last)}"]
    return [*missing.values(), *lines]


def _block(scope: Scope, block: Call, use: Use) -> None:
    comments, first = scope.script.comments.get(scope.file, {}), scope.line
    places = block.lines or [(0, -1)] * len(block.arguments)
    for at, (code, (line, last)) in enumerate(zip(block.arguments, places, strict=True)):
        before, scope.line = len(scope.lines), line
        perform(scope, code, use if at == len(block.arguments) - 1 else discard)
        scope.lines[before:] = with_comments(scope.lines[before:], comments, first, last)
        first = last + 1
    if not block.arguments:
        use(scope, _NOTHING)


def _branch(scope: Scope, code: Code | None, use: Use, taken: bool) -> Scope:
    """A branch that cannot be translated raises when it is reached."""
    branch = scope.fork()
    try:
        perform(branch, code, use) if code else use(branch, _NOTHING)
    except Untranslatable as error:
        if taken:
            raise
        branch.lines = [f"raise NotImplementedError({f'Not ported: {error}'!r})"]
    return branch


def _if(scope: Scope, code: Call, use: Use) -> None:
    test = condition(scope, code.arguments[0])
    yes = _branch(scope, code.arguments[1], use, test.live)
    no = _branch(scope, (*code.arguments, None)[2], use, not test.live)
    scope.lines += [f"if {test.code}:", *indented(yes.lines)]
    starts = [line for line in no.lines if not line.startswith((" ", "elif ", "else:"))]
    if len(starts) == 1 and starts[0].startswith("if "):
        scope.lines += [f"el{no.lines[0]}", *no.lines[1:]]
    elif no.lines not in ([], ["return"]):
        scope.lines += ["else:", *indented(no.lines)]
    staying = [each for each in ((no, yes) if test.live else (yes, no)) if not _leaves(each.lines)]
    for branch in staying:
        scope.adopt(branch)
    for name in yes.variables.keys() & no.variables.keys() if len(staying) == 2 else ():
        first, second = (branch.variables[name] for branch in staying)
        if first is not second:
            empty = first.has("null") or second.has("null")
            if not (empty or same_kind(first, second) or scope.script.careful):
                raise Untranslatable(f"what kind of value {name} has depends on the data")
            scope.variables[name] = either(first, first if second.has("null") else second)
            if second.has("null"):
                scope.namespace[first.code] = first.live


def elements(scope: Scope, x: Value) -> tuple[str, list[Value]]:
    """Code to iterate over, and its first two elements."""
    if x.has("frame"):
        iterable = f"(column for _, column in {x}.items())"
        facts: dict[str, Any] = {"na": x.na, "rows": x.rows, "least": x.least}
    elif x.has("list"):
        iterable = f"{x}.values()" if x.has("dict") else x.code
        found = [
            indexing.item(scope, x, f"list({iterable})[{at}]") for at in range(min(len(x.live), 2))
        ]
        facts = found[0].facts() if found else {}
    else:
        x = to.vector(scope, x)
        iterable, facts = (
            to.bare(scope, to.text(scope, x) if x.has("factor") else x).code,
            x.facts(),
        )
    lives = scope.value(f"list({iterable})").live[:2]
    if not lives and x.has("vector") and x.has("number"):
        lives = [np.asarray(x.live).dtype.type(max(x.low or 1, 1))]  # to learn the body's types by
    if not lives:
        raise Untranslatable("it loops over nothing in this run, so its body cannot be checked")
    scalar: dict[str, Any] = (
        {"least": 1, "rows": None, "named": False}
        if np.ndim(lives[0]) == 0 and not x.has("list")
        else {}
    )
    return iterable, [Value("None", live, **(facts | scalar)) for live in lives]


def _same_facts(first: Value, second: Value) -> bool:
    return first.facts() == second.facts()


def _over_rounds(before: Value, after: Value, round_: int) -> Value:
    """A bound that still falls after the first round may fall in every one."""
    if before is after:
        return after
    joined = either(before, after)
    if round_ and joined.low != before.low:
        joined = replace(joined, low=None)
    return replace(joined, least=0) if round_ and joined.least < before.least else joined


def _loop(scope: Scope, body: Code, begin: Callable[[Scope, int], str], rebound: set[str]) -> None:
    """The body is translated for round after round, until what is known at its start stays true."""
    start = scope.fork()
    for round_ in range(_MOST_PASSES):
        trial = start.fork()
        head = begin(trial, round_)
        perform(trial, body, discard)
        joined = {
            name: _over_rounds(start.variables.get(name, value), value, round_)
            for name, value in trial.variables.items()
        }
        settled = round_ and all(
            _same_facts(v, start.variables.get(name, v)) for name, v in joined.items()
        )
        start.variables, start.namespace = joined, trial.namespace
        if settled:
            break
    else:
        raise Untranslatable("the types of its variables keep changing")
    for name in scope.variables.keys() - rebound:
        before, after = scope.variables[name], start.variables[name]
        if (
            before is not after
            and before.has("array")
            and after.has("array")
            and before.live.dtype != after.live.dtype
            and before.live.size
        ):
            scope.emit(
                f"{before.code} = {before}.astype({'object' if after.has('text') else 'float'})"
            )
        elif (
            before is not after
            and before.has("pandas")
            and before.has("number")
            and _widens(before.live, after.live)
        ):
            scope.emit(f"{before.code} = {before}.astype(float)")
    lines = [head, *indented(trial.lines)]
    scope.lines += lines
    entry = scope.fork()
    scope.adopt(start)
    if (
        scope.outer
        or scope.script.statement.code is not None
        and not is_call(scope.script.statement.code, "for", "while", "repeat")
    ):
        entry.protect()
        with contextlib.suppress(Untranslatable):  # as when it has a `return`
            entry.run("\n".join(lines))
            scope.namespace.update(entry.namespace)


def _widens(before: Any, after: Any) -> bool:
    return (
        before.shape == after.shape
        and before.to_numpy().dtype.kind != after.to_numpy().dtype.kind == "f"
    )


def _plainly_assigned(code: Code) -> set[str]:
    assignments = (
        part for part in r_code.walk(code, False) if is_call(part, *r_code.ASSIGNMENTS, "for")
    )
    return {
        r_code.text_of(part.arguments[0]) or "" for part in assignments if isinstance(part, Call)
    }


def _for(scope: Scope, code: Call, use: Use) -> None:
    name, sequence = r_code.text_of(code.arguments[0]) or "", scope.translate(code.arguments[1])
    changed = set(map(scope.script.python_name, r_code.names_assigned(code)))
    iterable, firsts = elements(scope, sequence)
    if changed & python_code.names_in(iterable) and not iterable.startswith("range("):
        iterable = f"list({iterable})"

    def begin(trial: Scope, round_: int) -> str:
        variable = trial.bind(name, firsts[min(round_, len(firsts) - 1)])
        return f"for {variable.code} in {tidy(iterable)}:"

    _loop(scope, code.arguments[2], begin, _plainly_assigned(code))
    use(scope, _NOTHING)


def _while(scope: Scope, code: Call, use: Use) -> None:
    def begin(trial: Scope, round_: int) -> str:
        test = (
            "True"
            if code.name == "repeat"
            else condition(trial.within(inline=True), code.arguments[0]).code
        )
        return f"while {test}:"

    _loop(scope, code.arguments[-1], begin, _plainly_assigned(code))
    use(scope, _NOTHING)


_CONTROL: dict[str, Callable[[Scope, Call, Use], None]] = {
    "{": _block, "if": _if, "for": _for, "while": _while, "repeat": _while,
}  # fmt: skip


def perform(scope: Scope, code: Code, use: Use) -> None:
    """Write the lines for a statement."""
    if not isinstance(code, Call):
        return use(scope, scope.translate(code))
    if code.name in _CONTROL:
        return _CONTROL[code.name](scope, code, use)
    if code.name in ("break", "next"):
        return scope.lines.append("break" if code.name == "break" else "continue")
    if code.name == "return" and scope.outer:
        return (
            perform(scope, code.arguments[0], give_back)
            if code.arguments
            else give_back(scope, _NOTHING)
        )
    if code.name == "stop":
        message = scope.translate(
            Call(r_code.Name("paste0"), tuple(part for name, part in code.items() if not name))
        )
        return scope.lines.append(tidy(f"raise ValueError({message})"))
    if code.name in ("<-", "=") and is_call(code.arguments[1], "if", "{"):
        target = code.arguments[0]
        perform(scope, code.arguments[1], lambda branch, value: assign(branch, target, value))
        return use(
            scope,
            replace(scope.translate(target), invisible=True) if use is give_back else _NOTHING,
        )
    use(scope, scope.translate(code))


def conditional(scope: Scope, arguments: Arguments) -> Value:
    """`if` inside an expression."""
    test, inner = condition(scope, arguments.code("cond")), scope.within(inline=True)
    yes, no = (inner.translate(arguments.code(name)) for name in ("yes", "no"))
    if not same_kind(yes, no):
        raise Untranslatable("what kind of value this `if` gives depends on the data")
    return scope.value(f"{yes} if {test} else {no}", **either(yes, no).facts())


def switch(scope: Scope, arguments: Arguments) -> Value:
    choice, inner = (
        scope.repeatable(to.scalar(scope, arguments["EXPR"]), "choice"),
        scope.within(inline=True),
    )
    if not choice.has("text"):
        raise Untranslatable("there is no rule for switch() on a number")
    options = [(name, inner.translate(code)) for name, code in arguments.dots]
    code, result = "None", options[-1][1]
    for name, value in reversed(options):
        if not same_kind(value, result):
            raise Untranslatable("what kind of value this switch() gives depends on the data")
        code, result = (
            f"{value} if {choice} == {name!r} else ({code})" if name else value.code,
            either(result, value),
        )
    return scope.value(code, **result.facts())


def stopifnot(scope: Scope, arguments: Arguments) -> Value:
    for _, value in arguments.dot_values():
        test = to.known(scope, to.logical(scope, value))
        scope.emit(f"assert {test}" if test.has("scalar") else f"assert np.all({test})")
    return _NOTHING


def unchanged(scope: Scope, arguments: Arguments) -> Value:
    value = arguments.get("x") or _NOTHING
    return replace(value, invisible=value.invisible or arguments.call.name == "invisible")
