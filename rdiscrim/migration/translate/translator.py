"""A script's top-level statements, one after another, through the passes."""

from __future__ import annotations

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.translate import rules, session
from rdiscrim.migration.translate.core import (
    assignment,
    expressions,
    in_r,
    samples,
    statements,
    tree,
)
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.scope import Scope, Variable, Variables
from rdiscrim.migration.translate.core.script import Definition, Plan, Script, Shared
from rdiscrim.migration.translate.core.types import Function, InR, Mixed
from rdiscrim.migration.translate.core.value import RCall, Untranslatable, literal
from rdiscrim.migration.translate.passes import effects, figures, resolve, simplify, survey
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Name, is_call
from rdiscrim.testing.wire import Wire

__all__ = ["Translation", "Translator", "rules"]


@dataclass(eq=False)
class Translation:
    """One statement in Python.

    Attributes
    ----------
    variables, options : those of the script once it has run.
    data : the packages' data that it is the first to name, by their Python names.
    setup : R code that later calls to R rely on, such as `library` or a function's definition.
    defines : the function that it defines.
    guesses : the code whose value could have another shape than the one assumed.
    is_set_up : it only sets up R's session.
    leaves_variables : Python lacks those of its variables that nothing reads later.
    """

    statement: Statement
    plan: Plan
    variables: Variables
    options: set[str]
    folder: Path
    body: list[ast.stmt] = field(default_factory=list)
    data: dict[str, tuple[str, Wire]] = field(default_factory=dict)
    setup: str = ""
    defines: Definition | None = None
    guesses: tuple[Code, ...] = ()
    is_set_up: bool = False
    leaves_variables: bool = False


def _target(code: Code) -> str:
    """The variable that a statement assigns as a whole, if it does."""
    if isinstance(code, Call) and code.name in ("<-", "="):
        return r_code.text_of(code.arguments[0]) or ""
    return ""


class Translator:
    def __init__(
        self,
        run: Run,
        folder: Path,
        encoding: str | None,
        peek: Callable[[ast.Call], Any],
        shared: Shared,
    ) -> None:
        """`folder` is where the script starts, and `peek` reads a table as the run did."""
        words, keyed, read = survey.words(run), survey.keyed(run), survey.read_by_functions(run)
        self.script = Script(
            run,
            folder,
            words,
            keyed,
            read,
            peek,
            expressions.lower,
            run.statements[0],
            encoding,
            shared,
        )
        self.start = Translation(run.statements[0], Plan(), {}, set(), folder)
        self._last_readers = survey.last_readers(run)
        self._about_packages = session.about_packages(run)
        self.figures = figures.figures_of(run)
        self._diverted = {**self.figures.options(), "sink": survey.under_a_sink(run)}
        self._places = {statement: at for at, statement in enumerate(run.statements)}

    def _is_read_later(self, name: str) -> bool:
        at = self._places[self.script.statement]
        return self._last_readers.get(name, -1) > at or name in self.script.read_by_functions

    def _users(self, statement: Statement) -> list[Statement]:
        """Those that run its code: itself, or for a function those that may call it."""
        function = dataflow.defined_function(statement.code)
        return survey.callers(self.script.run, function[0]) if function else [statement]

    def translate(self, statement: Statement, plan: Plan, previous: Translation) -> Translation:
        """Raises NeededInR if an earlier statement must stay in R for this one's sake."""
        script = self.script
        script.statement, script.plan, script.guesses = statement, plan, {}
        script.packages |= statement.packages
        script.options = previous.options - self._diverted.keys()
        script.options |= {name for name, among in self._diverted.items() if statement in among}
        script.options -= {"sink"} if "report" in script.options else set()  # which is Python's
        scope = Scope(script, dict(previous.variables), file=statement.file, line=statement.line)
        folder = statement.folder or previous.folder
        found = Translation(statement, plan, scope.variables, script.options, folder)
        for name, value in statement.package_data.items():
            self._offer_data(scope, found, name, value)
        if statement.code is not None:
            code = resolve.with_real_paths(statement.code, self._users(statement), previous.folder)
            self._lower(scope, found, code, statement.text if code is statement.code else None)
        if not found.setup:
            found.setup = session.attaching(n for n in statement.libraries if n in script.loaded)
        for name in statement.removed:
            scope.variables.pop(name, None)
        for path in (to.system_path(scope, literal(each)) for each in statement.missing_folders):
            scope.body.insert(0, tree.statement("os.makedirs({}, exist_ok=True)", path))
        found.body, found.guesses = simplify.simplified(scope.body), tuple(script.guesses)
        return found

    def _offer_data(self, scope: Scope, found: Translation, name: str, value: Wire) -> None:
        type_ = samples.of_package_data(value, self.script)
        if type_ != InR() and (name not in scope.variables or name in found.statement.assigned):
            python = self.script.python_name(name)
            scope.variables[name] = Variable(python, type_, found.statement, in_package=True)
            found.data[python] = name, value

    def _lower(self, scope: Scope, found: Translation, code: Code, text: str | None) -> None:
        statement = found.statement
        if statement.error:
            if statement.assigned or statement.outputs or statement.seed:
                self._leave_in_r(
                    scope, r_code.call("try", code), Untranslatable(statement.error), None
                )
            return
        if is_call(code, "data") and not found.plan.in_r:
            for name, value in statement.assigned.items():
                self._offer_data(scope, found, name, value)
            if len(found.data) >= len(statement.assigned):
                found.setup = statement.text
                return
        if statement in self._about_packages and not statement.seed:
            found.setup = session.attaching(statement.libraries)
            found.is_set_up = found.leaves_variables = True
            return
        is_set_up = isinstance(code, Call) and session.is_set_up(code, statement, scope.variables)
        if isinstance(code, Call) and is_set_up and not statement.seed:
            found.setup, found.is_set_up = session.set_up(scope, code), True
            return
        try:
            if found.plan.in_r and not dataflow.defined_function(code):
                raise Untranslatable(found.plan.in_r)
            self._in_python(scope, found, code, text)
            if statement in self.figures.page_ends - self.figures.in_r:
                scope.emit("set_panels(*get_panels())")
            if statement in self.figures.layout_ends - self.figures.in_r:
                scope.emit("set_panels(1, 1)")
            if statement in self.figures.settings and not self.script.r_calls.keys() & tree.walk(
                scope.body
            ):
                found.setup = "graphics.off()" if "dev.off" in statement.text else statement.text
                found.is_set_up = True
        except in_r.NeededInR:
            raise
        except Exception as error:  # even a fault in a rule costs only this statement
            fault = Untranslatable(f"its translation failed with {type(error).__name__}")
            found.leaves_variables = True
            self._leave_in_r(
                scope, code, error if isinstance(error, Untranslatable) else fault, text
            )
        if self.script.r_calls.keys() & tree.walk(scope.body):
            session.follow_options_of_r(scope, code)
        is_in_r = self.script.trial_only.isdisjoint(scope.body)
        if isinstance(code, Call) and code.name == "test_that" and is_in_r:
            body, scope.body = scope.body, []
            scope.write_test(r_code.text_of(code.arguments[0]) or "", body)

    def _in_python(self, scope: Scope, found: Translation, code: Code, text: str | None) -> None:
        inner = scope.fork()
        if isinstance(code, Call) and code.name in ("attach", "detach"):
            session.attach_or_detach(inner, code, self._is_read_later)
        else:
            statements.perform(
                inner, code, statements.show if self._shows(found.statement) else statements.discard
            )
        for name, variable in inner.variables.items():
            if isinstance(variable.type, Mixed) and variable is not scope.variables.get(name):
                self._require_unread(name)
        scope.variables.clear()
        scope.variables.update(inner.variables)
        scope.body += inner.body
        type_ = getattr(scope.variables.get(_target(code)), "type", None)
        function = type_.definition if isinstance(type_, Function) else None
        if isinstance(function, Definition) and function.statement is found.statement:
            found.defines, found.setup = function, text or deparse(code)

    def _require_unread(self, name: str) -> None:
        if self._is_read_later(name) and name in self.script.read_outside_loops:
            raise Untranslatable(f"what kind of value {name} has depends on the data")

    def _shows(self, statement: Statement) -> bool:
        """A file that is sourced prints only what it asks to, and a change in place nothing."""
        if statement.code and effects.changed_in_place(statement.code):
            return bool(statement.output)
        return statement.file == self.script.run.script.name or bool(statement.shown)

    def _leave_in_r(
        self, scope: Scope, code: Code, cause: Untranslatable, text: str | None
    ) -> None:
        """The whole statement runs in R, and Python takes the variables that it may change."""
        statement, variables = self.script.statement, scope.variables
        scope.body.clear()
        changed = [
            *r_code.names_assigned(code),
            *effects.assigned_outside(code, variables),
            *effects.changed_in_place(code),
            *filter(self._is_read_later, effects.assigned_by_text(code, variables)),
        ]
        changed = list(dict.fromkeys([*changed, *statement.assigned]))
        is_plain = changed == [_target(code)]
        source = code.arguments[1] if isinstance(code, Call) and is_plain else None
        if source and effects.is_self_contained(source, variables):
            return assignment.assign_name(scope, changed[0], in_r.expression(scope, source, cause))
        sees_all = any(map(effects.finds_variables, effects.code_reached(code, variables)))
        also = [
            name
            for name, each in variables.items()
            if (sees_all or name in changed) and each.type != Mixed()
        ]
        in_r.run(scope, in_r.gathered(scope, code, cause, *also), self._shows(statement), text)
        for name in changed:
            is_new = name in statement.assigned
            if (
                (is_new or name in also)
                and name not in statement.removed
                and (self._is_read_later(name) or name in variables)
            ):
                self._take_from_r(scope, name, cause)

    def _take_from_r(self, scope: Scope, name: str, cause: Untranslatable) -> None:
        value, maker = (
            in_r.held(scope, RCall(Name(name), cause)),
            getattr(scope.variables.get(name), "made_by", None),
        )
        if name not in self.script.statement.assigned and maker and name in maker.assigned:
            value = in_r.as_in_run(scope, value, maker.assigned[name], Name(name))
        assignment.assign_name(scope, name, value)
