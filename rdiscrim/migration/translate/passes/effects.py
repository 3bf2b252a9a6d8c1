"""What R code reads, changes and draws, as far as its text shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.textbook_copies import known_copy
from rdiscrim.migration.translate.core.script import Definition
from rdiscrim.migration.translate.core.types import Array, Frame, Result
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, is_call

if TYPE_CHECKING:
    from rdiscrim.migration.translate.core.scope import Variable

Variables = Mapping[str, "Variable"]

_JUMPS = ("return", "break", "next")
_BY_TEXT = {
    "get", "get0", "mget", "exists", "eval", "ls", "source", "save.image", "glue", "glue_data",
    "str_glue", "str_glue_data", "str_interp",
}  # fmt: skip
# These find or make variables by other means than their names in the code.
_REFLECTION = _BY_TEXT | {
    "assign", "load", "attach", "detach", "data", "rm", "list2env", "environment", "parent.frame",
    "sys.function", "sys.call", "match.call", "match.arg", "substitute", "missing", "on.exit",
    "UseMethod", "nargs", "Recall",
}  # fmt: skip
_ASSIGNING = {"assign", "delayedAssign", "load", "eval", "list2env", "source", "sys.source", "rm"}
_OUTER_SCOPES = {".GlobalEnv", "globalenv", "parent.frame", "topenv", "source"}
_IN_PLACE = {
    ":=", "set", "setnames", "setkey", "setkeyv", "setorder", "setorderv", "setDT", "setDF",
    "setcolorder", "setattr",
}  # fmt: skip
_BREAK_TIES = {"predict", "max.col", "partimat"}
_PRINTING = {"print", "show", "cat", "str", "message", "writeLines"}
_OWN_ENVIRONMENT = {
    "with",
    "within",
    "local",
    "replicate",
    "function",
    "quote",
    "expression",
    "test_that",
}


def _definition(variables: Variables, name: str) -> Definition | None:
    found = getattr(getattr(variables.get(name), "type", None), "definition", None)
    return found if isinstance(found, Definition) else None


def names_used(code: Code) -> list[str]:
    """The names that code may look up. A text may name a function, as in `do.call("f", x)`."""
    names = list(r_code.names_read(code))
    for part in calls_in(code):
        if part.name in ("do.call", "match.fun", "get", "exists") or part.name.endswith("apply"):
            names += filter(None, map(r_code.text_of, part.arguments))
    return list(dict.fromkeys(names))


def names_looked_up(code: Code, variables: Variables) -> list[str]:
    """`names_used`, but for data with the name of a function that the code only calls."""
    uses = Counter(part.name for part in r_code.walk(code) if isinstance(part, Name))
    uses.subtract(call.name for call in calls_in(code))
    called = {call.name for call in calls_in(code) if not uses[call.name]} & variables.keys()
    data = {name for name in called if isinstance(variables[name].type, Array | Frame | Result)}
    return [name for name in names_used(code) if name not in data]


def calls_in(code: Code) -> Iterator[Call]:
    return (part for part in r_code.walk(code) if isinstance(part, Call))


def names_reached(code: Code, variables: Variables) -> list[str]:
    """The names that code uses, with those of the script's functions that it may call."""
    names = names_looked_up(code, variables)
    for name in names:  # the list grows by each function that is named
        if definition := _definition(variables, name):
            names += [each for each in names_used(definition.code) if each not in names]
    return names


def definitions_reached(code: Code, variables: Variables) -> list[Definition]:
    return list(
        filter(None, (_definition(variables, name) for name in names_reached(code, variables)))
    )


def code_reached(code: Code, variables: Variables) -> list[Code]:
    return [code, *(definition.code for definition in definitions_reached(code, variables))]


def functions_reached(code: Code, variables: Variables) -> set[str]:
    return {call.name for each in code_reached(code, variables) for call in calls_in(each)}


def assigned_outside(code: Code, variables: Variables | None = None) -> list[str]:
    """The variables that `<<-` assigns, here or in the functions of `variables` that it calls."""
    calls = (call for each in code_reached(code, variables or {}) for call in calls_in(each))
    names = (r_code.assigned_name(call.arguments[0]) for call in calls if call.name == "<<-")
    return list(dict.fromkeys(filter(None, names)))


def _pattern_assigned(call: Call) -> str:
    """What the names that one of `_ASSIGNING` may change look like."""
    if call.name == "rm" and not any(call.names):
        return "|".join(re.escape(r_code.text_of(each) or "") for each in call.arguments)
    match call.items()[0] if call.name == "assign" and call.arguments else None:
        case "" | "x", Constant("character", name):
            return re.escape(name)
        case "" | "x", Call(Name("paste0" | "paste")) as pasted:
            for title, first in pasted.items()[:1]:
                if isinstance(first, Constant) and not title:
                    return f"{re.escape(r_code.text_of(first) or '')}.*"
    return ".*"


def _calls_that_assign_by_text(code: Code, variables: Variables) -> Iterator[Call]:
    """Inside a function, they count only if it can reach the top level."""
    for each in code_reached(code, variables):
        if not (calls := [call for call in calls_in(each) if call.name in _ASSIGNING]):
            continue
        names = {*r_code.names_read(each), *(name for call in calls for name in call.names)}
        reaches_top = bool(names & {*_OUTER_SCOPES, "pos", "inherits"})
        outside = _outside_functions(each)
        yield from (call for call in calls if reaches_top or call in outside)


def assigned_by_text(code: Code, variables: Variables) -> list[str]:
    """The variables that `assign`, `load` and the like may change, whatever they did in one run."""
    patterns = [_pattern_assigned(call) for call in _calls_that_assign_by_text(code, variables)]
    if not patterns:
        return []
    own = (
        name for name, v in variables.items() if not (v.in_package or _definition(variables, name))
    )
    return [name for name in own if re.fullmatch("|".join(patterns), name)]


def changed_in_place(code: Code) -> list[str]:
    """The tables that data.table changes without an assignment."""
    calls = (
        c
        for c in calls_in(code)
        if c.name in _IN_PLACE - {":="} or any(is_call(part, ":=") for part in c.arguments)
    )
    return [
        name
        for call in calls
        if call.arguments and (name := r_code.assigned_name(call.arguments[0]))
    ]


def _reaches_out(code: Code) -> bool:
    """Whether it assigns a variable of the code around it, or jumps out of that."""
    if not isinstance(code, Call) or code.name in _OWN_ENVIRONMENT:
        return False
    if code.name in (*r_code.ASSIGNMENTS, "%<>%", "for", *_JUMPS):
        return True
    return any(map(_reaches_out, (code.function, *code.arguments)))


def uses_reflection(code: Code) -> bool:
    calls = (part for part in r_code.walk(code, into_functions=False) if isinstance(part, Call))
    return any(call.name in _REFLECTION for call in calls)


def is_self_contained(code: Code, variables: Variables) -> bool:
    """Whether R can evaluate it apart from the code around it, given its variables."""
    changes = _reaches_out(code) or changed_in_place(code) or assigned_outside(code, variables)
    reflects = uses_reflection(code) or any(_calls_that_assign_by_text(code, variables))
    return not (changes or reflects or Name("...") in _outside_functions(code))


def _outside_functions(code: Code) -> list[Code]:
    return list(r_code.walk(code, into_functions=False))


def draws(code: Code, variables: Variables, ties: bool = True) -> bool:
    """Whether it may move the random stream, with or without counting the breaking of `ties`."""
    called = functions_reached(code, variables)
    return any((ties and name in _BREAK_TIES) or dataflow.is_draw(name) for name in called)


def is_repeatable(code: Code, variables: Variables) -> bool:
    """Whether evaluating it once more does nothing but give the same value."""
    is_quiet = not functions_reached(code, variables) & {*_PRINTING, "par", "Sys.time"}
    return is_quiet and is_self_contained(code, variables) and not draws(code, variables)


def _reads_clock_unprinted(code: Code) -> bool:
    if not isinstance(code, Call) or code.name in ("cat", "message") and "file" not in code.names:
        return False
    return code.name == "Sys.time" or any(map(_reads_clock_unprinted, code.arguments))


def may_keep_the_time(code: Code, variables: Variables) -> bool:
    """Whether it reads the clock for more than a line on the console."""
    return any(map(_reads_clock_unprinted, code_reached(code, variables)))


def draws_or_prints_by_itself(code: Code) -> bool:
    """Whether its value is invisible anyway, as that of base graphics is."""
    name = code.name if isinstance(code, Call) else ""
    return name in _PRINTING or name in ("plot", "points", "lines", "text", "legend", "abline")


def is_only_shown(code: Code, statement: Statement) -> bool:
    """Whether nothing but a printout or a figure is lost if it does not run."""
    if statement.seed or r_code.names_assigned(code):
        return False
    return dataflow.is_plot(code) or (bool(statement.shown) and not statement.outputs)


def textbook_twin_of(function: Definition, variables: Variables) -> str | None:
    """Our twin of a textbook function, if this is a known text of it, helpers and all."""
    if not dataflow.TEXTBOOK.match(function.name):
        return None
    return known_copy(code_reached(function.code, variables))


def finds_variables(code: Code) -> bool:
    """Whether it may read variables that its text does not name."""
    return any(call.name in _BY_TEXT for call in calls_in(code))
