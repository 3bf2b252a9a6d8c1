"""Statements that set up R's session, and compute nothing: `library`, `options`, `attach`."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.translate.core import assignment
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.value import Untranslatable
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import ggplots, indexing
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Name, is_call

_LOADING = {"library", "require"}
_FOR_A_PERSON = {
    "View", "fix", "help", "?", "??", "help.search", "example", "demo", "vignette", "browseURL",
    "install.packages", "update.packages", "install_github", "install", "windows", "x11", "X11",
    "quartz", "win.graph", "gc", "graphics.off", "getwd", "ls", "rm", "remove", "sessionInfo",
    "requireNamespace", "installed.packages", "knit_exit", "dev.new", "citation", "interactive",
    "flush.console", "warnings", "traceback", "search", "packageVersion", "methods", "args",
}  # fmt: skip
_SETTING = {"options", "Sys.setlocale"}
_FOLLOWED = ("scipen", "digits")  # the options that rdiscrim.base has
_AROUND = {
    "suppressPackageStartupMessages", "suppressMessages", "suppressWarnings", "invisible", "if",
    "!", "-", "{", "(", "c", "::",
}  # fmt: skip
_FINDING_PACKAGES = {"installed.packages", "install.packages", "requireNamespace", "p_load"}
_OVER_NAMES = {
    "lapply", "sapply", "vapply", "logical", "for", "function", "%in%", "[", "rownames", "length",
    ">", "==", "any", "all", "setdiff", "is.element", "<-", "=", "message", "cat", "stop", "paste",
    "paste0",
}  # fmt: skip
_ASKING_FOR_DEVICES = {"dev.list", "dev.cur"}
_CLOSING = {"dev.off", "try", "is.null", "length", ">", "!=", "while", "[", *_ASKING_FOR_DEVICES}


def _only_handles_packages(code: Code, helpers: set[str]) -> bool:
    """Whether it finds, installs or attaches packages by their names, as in a loop."""
    calls = list(effects.calls_in(code))
    called = {call.name for call in calls}
    takes_names = any("character.only" in call.names for call in calls)
    own = _FINDING_PACKAGES | helpers
    others = called - own - _LOADING - _FOR_A_PERSON - _AROUND - _OVER_NAMES
    return (takes_names or bool(called & own)) and not others


def about_packages(run: Run) -> set[Statement]:
    """Those that only handle packages, and assign nothing that another statement reads."""
    found, helpers, read = set[Statement](), set[str](), set[str]()
    for statement in run.statements:
        helpers -= statement.assigned.keys()
        if statement.code and _only_handles_packages(statement.code, helpers):
            found.add(statement)
            helpers |= {*statement.assigned} if dataflow.defined_function(statement.code) else set()
    for statement in reversed(run.statements):
        if statement.code and (statement not in found or read & statement.assigned.keys()):
            found.discard(statement)
            read.update(r_code.names_read(statement.code))
    return found


def _removes_variables(code: Call) -> bool:
    """Of the top level, however their names are found. The run says which they are."""
    place = dict(code.items()).get("envir", Name(".GlobalEnv"))
    return deparse(place) in (".GlobalEnv", "globalenv()")


def _closes_leftover_devices(code: Call, statement: Statement) -> bool:
    called = {call.name for call in effects.calls_in(code)}
    is_wary = bool(called & _ASKING_FOR_DEVICES) or {"try", "dev.off"} <= called
    is_idle = not (statement.outputs or statement.drawn)
    return is_wary and is_idle and called <= _CLOSING | _AROUND


def _is_for_knitr(code: Call) -> bool:
    return deparse(code.function).removeprefix("knitr::").startswith(("opts_chunk$", "opts_knit$"))


def _sets_language(code: Call) -> bool:
    """That of R's messages."""
    return code.name == "Sys.setenv" and any(code.names) and {*code.names} <= {"LANG", "LANGUAGE"}


def _was_passed_over(statement: Statement) -> bool:
    """For want of its folder or package. A transcript's first line has a note in any case."""
    return any("transcript" not in change for change in statement.changes)


def is_set_up(code: Call, statement: Statement, variables: Collection[str]) -> bool:
    if (
        _is_for_knitr(code)
        or _sets_language(code)
        or _closes_leftover_devices(code, statement)
        or ggplots.theme_set_by(code)
        or (code.name == "setwd" and _was_passed_over(statement))
        or (code.name in ("q", "quit") and not code.arguments)
    ):
        return True
    if code.name in ("rm", "remove"):
        return _removes_variables(code) and not statement.assigned
    if code.name == "try" and is_call(code.arguments[0], "detach"):
        return deparse(code).startswith(("try(detach(package:", 'try(detach("package:'))
    if code.name == "detach":
        return deparse(code).startswith(("detach(package:", 'detach("package:'))
    called = {call.name for call in effects.calls_in(code)}
    if code.name == "source":  # its statements follow by themselves
        return not statement.assigned
    if called & _SETTING and any(name in variables for name in r_code.names_read(code)):
        return False  # R would not have that variable when it is set up
    known = _LOADING | _FOR_A_PERSON | _SETTING
    known -= {*variables}  # the script's own `search` or `fix` is not R's
    return bool(called & known) and called <= known | _AROUND and not statement.assigned


def attaching(packages: Iterable[str]) -> str:
    return "\n".join(f"library({name})" for name in packages)


def set_up(scope: Scope, code: Call) -> str:
    """Follow what changes results in Python. Gives the code that calls to R will rely on."""
    statement, lines = scope.script.statement, []
    for call in effects.calls_in(code):
        if call.name in _LOADING and not _was_passed_over(statement):
            lines.append(deparse(replace(call, function=Name("library"))))
        elif call.name in (*_SETTING, "detach", "theme_set"):
            lines.append(deparse(code if code.name == "try" else call))
        for name, value in call.items() if call.name == "options" else ():
            scope.script.options |= {name} - {"stringsAsFactors"}
            if name in _FOLLOWED:
                scope.emit(f"set_{name}({{}})", to.integer(scope, scope.translate(value)))
    if statement.collation:
        scope.emit("rd.set_collation({})", statement.collation)
    return "\n".join(dict.fromkeys(lines))


def follow_options_of_r(scope: Scope, code: Code) -> None:
    """After code in R that sets options, perhaps back to earlier ones, Python takes R's."""
    calls = [call for call in effects.calls_in(code) if call.name == "options"]
    scope.script.options |= {name for call in calls for name in call.names if name}
    for name in (name for name in _FOLLOWED if calls and name in scope.script.options):
        scope.emit(f"set_{name}(int(r.scalar({{}})))", f'getOption("{name}")')


def attach_or_detach(scope: Scope, code: Call, is_read_later: Callable[[str], bool]) -> None:
    """The columns that are used by name become variables, unless the script has its own."""
    owner = deparse(code.arguments[0]).strip('"') if code.arguments else None
    if code.name == "detach":
        for name, variable in list(scope.variables.items()):
            if variable.attached_from and owner in (None, variable.attached_from):
                del scope.variables[name]
        return
    frame = scope.repeatable(scope.translate(code.arguments[0]), "attached")
    if not frame.is_frame:
        raise Untranslatable("attach() is translated for a data frame only", "attach")
    for name in filter(is_read_later, scope.script.statement.attached):
        known = scope.variables.get(name)
        if known is None or known.attached_from or known.in_package:
            assignment.assign_name(scope, name, indexing.column(frame, name))
            scope.variables[name] = replace(scope.variables[name], attached_from=owner)
