"""What must be known of the whole script before its first statement is translated."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, is_call

_KEEPING_NAMES = {
    "c", "append", "(", "if", "+", "-", "*", "/", "^", "<", ">", "<=", ">=", "==", "!=", "!", "abs",
    "round", "signif", "sqrt", "log", "exp", "floor", "ceiling",
}  # fmt: skip


def _calls(statement: Statement) -> Iterator[Call]:
    parts = r_code.walk(statement.code) if statement.code else ()
    return (part for part in parts if isinstance(part, Call))


def _all_calls(run: Run) -> Iterator[Call]:
    return (call for statement in run.statements for call in _calls(statement))


def words(run: Run) -> set[str]:
    """Every name that the script gives a variable or a parameter."""
    found = {
        name
        for each in run.statements
        for name in (*each.assigned, *each.attached, *each.package_data)
    }
    for call in _all_calls(run):
        found |= {*call.names} if call.name == "function" else set()
        if call.name in (*r_code.ASSIGNMENTS, "for") and call.arguments:
            found.add(r_code.assigned_name(call.arguments[0]) or "")
    return found - {"", "..."}


def keyed(run: Run) -> set[str]:
    """The lists that the script fills by name."""
    targets = [
        call.arguments[0]
        for call in _all_calls(run)
        if call.name in r_code.ASSIGNMENTS and call.arguments
    ]
    names = {r_code.assigned_name(target) or "" for target in targets if is_call(target, "$")}
    for name in {r_code.assigned_name(target) or "" for target in targets if is_call(target, "[[")}:
        values = (each.assigned[name] for each in run.statements if name in each.assigned)
        if any(value and "names" in value for value in values):
            names.add(name)
    return names


def read_by_functions(run: Run) -> set[str]:
    """The variables that a function with a name reads from outside, and so may hand on."""
    definitions = (dataflow.defined_function(call) for call in _all_calls(run))
    return {name for each in definitions if each for name in r_code.names_read(each[1])}


def _read_outside_loops(code: Code, own: frozenset[str]) -> Iterator[str]:
    if isinstance(code, r_code.Name) and code.name not in own:
        yield code.name
    if not isinstance(code, Call):
        return
    parts = code.arguments
    if code.name == "for":
        yield from _read_outside_loops(parts[1], own)
        own, parts = own | {r_code.text_of(parts[0]) or ""}, parts[2:]
    for part in parts:
        yield from _read_outside_loops(
            part, own | {*code.names} if code.name == "function" else own
        )


def read_outside_loops(run: Run) -> set[str]:
    """The names that stand somewhere else than in a `for` over them."""
    codes = (each.code for each in run.statements if each.code)
    return {name for code in codes for name in _read_outside_loops(code, frozenset())}


def given_to_eigen(run: Run) -> set[Code]:
    """The code whose value `eigen` is given, at once or through a variable."""
    calls = list(_all_calls(run))
    found = {each for call in calls if call.name == "eigen" for each in call.arguments}
    assignments = (call.arguments for call in calls if call.name in r_code.ASSIGNMENTS)
    return found | {parts[-1] for parts in assignments if parts and parts[0] in found}


def _sources_of_names(code: Code) -> tuple[Code, ...]:
    """The parts of a call from which its value gets its names."""
    if not isinstance(code, Call) or code.name not in _KEEPING_NAMES:
        return ()
    return code.arguments[1:] if code.name == "if" else code.arguments


def read_for_names(run: Run) -> set[Code]:
    """The code whose value's names may show, as those of `x[i]` do in `y <- c(y, x[i])`."""
    waiting, sources = list[Code](), defaultdict[Code, list[Code]](list)
    for call in _all_calls(run):
        if call.name in r_code.ASSIGNMENTS and len(call.arguments) == 2:
            sources[call.arguments[0]].append(source := call.arguments[1])
            waiting += [source] if is_call(source, "c", "append") else []
        waiting += call.arguments if call.name in ("names", "data.frame") else ()
    found = set[Code]()
    while waiting:
        if (code := waiting.pop()) not in found:
            found.add(code)
            waiting += [*_sources_of_names(code), *sources.get(code, ())]
    return found


def last_readers(run: Run) -> dict[str, int]:
    """For each name, the place among the statements of the last that mentions it."""
    return {
        part.name: at
        for at, statement in enumerate(run.statements)
        for part in (r_code.walk(statement.code) if statement.code else ())
        if isinstance(part, r_code.Name)
    }


def names_home(run: Run) -> bool:
    """Whether some text is a path from the home folder."""
    texts = (r_code.text_of(part) or "" for call in _all_calls(run) for part in call.arguments)
    return any(text == "~" or text.startswith(("~/", "~\\")) for text in texts)


def callers(run: Run, function: str) -> list[Statement]:
    """The statements that use files and name this function, or a later one that does."""
    names, found = {function}, list[Statement]()
    for statement in run.statements:
        defined = dataflow.defined_function(statement.code)
        is_relevant = defined or statement.files or statement.outputs
        if is_relevant and statement.code and names & {*r_code.names_read(statement.code)}:
            names |= {defined[0]} if defined else set()
            found.append(statement)
    return found


def under_a_sink(run: Run) -> set[Statement]:
    """The statements whose printing R sends to a file."""
    found, depth = set[Statement](), 0
    for statement in run.statements:
        sinks = [call for call in _calls(statement) if call.name == "sink"]
        found |= {statement} if depth or sinks else set()
        depth = max(depth + sum(1 if call.arguments else -1 for call in sinks), 0)
    return found


def has_only_plain_sinks(run: Run) -> bool:
    """Whether each `sink` is a statement of its own, and they open and close in turn."""
    sinks = [(s, call) for s in run.statements for call in _calls(s) if call.name == "sink"]
    return all(
        call is statement.code and bool(call.arguments) != at % 2 and not statement.error
        for at, (statement, call) in enumerate(sinks)
    )
