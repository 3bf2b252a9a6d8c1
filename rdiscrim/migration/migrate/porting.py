"""Taking a run's statements in order, and porting each or else keeping R's values for the next."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import rdiscrim as rd
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.migrate.checked_run import run_and_compare
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, PORTED, Outcome, Source, take
from rdiscrim.migration.migrate.r_data import is_plain_data, variable_of
from rdiscrim.migration.migrate.same_as_r import disagreement
from rdiscrim.migration.migrate.survey import script_of
from rdiscrim.migration.migrate.translation import indexing, statements
from rdiscrim.migration.migrate.translation.r_scope import (
    HELPERS,
    LIBRARIES,
    Function,
    Scope,
    is_function,
)
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value
from rdiscrim.migration.migrate.translation.rule_table import drawing_calls
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.dataflow import Step, defined_function, draws, flow_of
from rdiscrim.migration.run.r_code import Call, Code, is_call
from rdiscrim.migration.run.run_records import FIRST_SEED, Run, Statement
from rdiscrim.random import stream
from rdiscrim.testing import wire
from rdiscrim.testing.stored import resume_stream
from rdiscrim.testing.values_from_r import digest, stream_digest

_QUIET = (
    "library", "require", "source", "setwd", "options", "install.packages", "View", "help", "?",
    "rm", "remove", "detach", "gc", "q", "quit", "suppressPackageStartupMessages",
)  # fmt: skip
_STREAM = " stream"  # stands among the variables for the random stream


def _visible_targets(code: Code) -> list[str]:
    """The global variables that a statement, or a function that it calls, may assign."""
    outward = (c for c in r_code.walk(code) if isinstance(c, Call) and c.name == "<<-")
    return [
        *r_code.names_assigned(code),
        *(name for c in outward for name in r_code.names_assigned(c)),
    ]


class Porting:
    """The state between two statements: the Python's variables, R's, and where each came from."""

    def __init__(self, run: Run, scratch: Path, encoding: str | None, timeout: float) -> None:
        self.run, self.timeout = run, timeout
        self.script = script_of(run, encoding)
        names = {**LIBRARIES, **HELPERS, "HERE": scratch, "INPUT": self.script.folder}
        self.scope = Scope(self.script, {}, {**names, "print": lambda *_, **__: None})
        self.sources: dict[str, Source] = {}
        self.in_r: dict[str, Statement] = {}
        self.stream: stream.Stream | None = stream.Stream.from_seed(FIRST_SEED)
        self.definitions: dict[Statement, Outcome] = {}
        self.seeded = self.needs_first_seed = False

    def _load(self, name: str, value: wire.Wire) -> bool:
        """Make a variable of R's value, if that is plain data."""
        python = self.script.python_name(name)
        variable = variable_of(python, value)
        self.scope.variables[name] = variable or Value(python, None)
        self.scope.namespace.pop(python, None)
        if variable:
            self.scope.namespace[python] = variable.live
        return variable is not None

    def _offer_data(self, outcome: Outcome, values: Iterable[tuple[str, wire.Wire]]) -> None:
        for name, value in values:
            if value is not None and self._load(name, value):
                source = self.sources[name] = Source(
                    outcome, name, self.script.python_name(name), value=value
                )
                if name.endswith("iris") and not disagreement(rd.datasets.iris(), value):
                    source.line = f"{source.python} = rd.datasets.iris()"
                    self.scope.namespace[source.python] = rd.datasets.iris()
                outcome.data = [*(each for each in outcome.data if each.name != name), source]

    def _forget(self, names: Iterable[str]) -> None:
        for name in list(names):
            for known in (self.scope.variables, self.sources, self.in_r, self.script.attached):
                known.pop(name, None)

    def _take_inputs(self, outcome: Outcome, names: Iterable[str]) -> None:
        """Only the analysis may lean on values from R, whose guards can stop the whole program."""
        sources = [self.sources[name] for name in names if name in self.sources]
        for source in sources:
            from_r = source in source.outcome.offers and source.outcome.is_from_r()
            if from_r and not outcome.statement.analysis and not source.outcome.needed:
                place = self.run.place(source.outcome.statement.file, source.outcome.statement.line)
                raise Untranslatable(f"it needs {place}, which is not ported")
        for source in sources:
            take(source)

    def _attach(self, outcome: Outcome, code: Call) -> None:
        trial = self.scope.fork()
        frame, owner = trial.translate(code.arguments[0]), r_code.text_of(code.arguments[0])
        if not frame.has("frame") or sorted(frame.live.columns) != sorted(
            outcome.statement.attached
        ):
            raise Untranslatable("there is no rule for attach() but of a data frame")
        self._take_inputs(outcome, self.script.used)
        for name in (name for name in frame.live.columns if name not in self.in_r):
            column = indexing.column(trial, frame, name)
            changes = {name, owner} & self.script.mutated
            python = self.scope.bind(name, replace(column, live=column.live.copy())).code
            line = f"{python} = {column.code}{'.copy()' if changes else ''}"
            outcome.offers.append(Source(outcome, name, python, line))
            self.sources[name] = outcome.offers[-1]
            if owner:
                self.script.attached[name] = owner, self.scope.variables[owner]

    def _attempt(self, outcome: Outcome, step: Step, after: stream.Stream | None) -> None:
        statement, script, scope = outcome.statement, self.script, self.scope
        script.used, script.defined = set(), []
        script.deadline = time.monotonic() + self.timeout
        trial = scope.fork(file=statement.file, line=statement.line)
        trial.protect()
        assert statement.code is not None
        statements.perform(
            trial, statement.code, statements.show if statement.shown else statements.discard
        )
        changed = {
            name: v for name, v in trial.variables.items() if v is not scope.variables.get(name)
        }
        theirs = {
            name: self.in_r[name].assigned[name] for name in changed.keys() & self.in_r.keys()
        }
        theirs |= statement.assigned
        code = "\n".join(trial.lines)
        called = [
            (f, name, source)
            for f, name, source in script.defined
            if not source
            or f"{name}(" in code
            or any(f"{name}(" in other for _, _, other in script.defined)
        ]
        definitions = "".join(f"def {name}{source}\n" for _, name, source in called if source)
        checked = scope.fork()
        checked.protect()
        run_and_compare(checked, definitions + code, changed, theirs, after)
        needs_stream = (
            bool(statement.seed)
            and bool(drawing_calls().search(definitions + code))
            and not is_call(statement.code, "set.seed")
        )
        used = {name for name in script.used if name.rpartition("::")[2] in step.names}
        used |= changed.keys() - statement.assigned.keys()  # these may keep their earlier values
        self._take_inputs(outcome, used | ({_STREAM} if needs_stream else set()))
        self.needs_first_seed |= needs_stream and not self.seeded
        scope.namespace.update(checked.namespace)
        for function, name, source in called:
            function.versions[source] = name
            self._define(function)
        for name, variable in changed.items():
            if not is_function(variable) and variable.code in scope.namespace:
                variable = replace(variable, live=scope.namespace[variable.code])
            scope.variables[name] = variable
            self.sources[name] = Source(outcome, name, variable.code)
            outcome.offers.append(self.sources[name])
        outcome.lines = trial.lines

    def _define(self, function: Function) -> None:
        outcome = self.definitions.get(function.statement) or self.sources[function.name].outcome
        outcome.status, outcome.reason = PORTED, None
        if "" in function.versions:  # a twin stands for the function, and for those that it calls
            self._subsume(function)
        for source, name in function.versions.items():
            lines = (
                f"def {name}{source}".split("\n") if source else [f"# {function.name!r} is {name}."]
            )
            if "\n".join(lines) not in "\n".join(outcome.lines):
                outcome.lines += lines

    def _subsume(self, function: Function) -> None:
        for name in set(r_code.names_read(function.code)) & self.scope.variables.keys():
            inner = self.scope.variables[name].live
            outcome = isinstance(inner, Function) and self.definitions.get(inner.statement)
            if outcome and outcome.status != PORTED:
                outcome.status, outcome.reason = PORTED, None
                self._subsume(inner)

    def _translate(self, outcome: Outcome, step: Step, after: stream.Stream | None) -> None:
        """Plain code first, and then code that leans on general helpers."""
        try:
            self.script.careful = False
            self._attempt(outcome, step, after)
        except Untranslatable as first:
            self.script.careful = True
            try:
                self._attempt(outcome, step, after)
            except Untranslatable:
                raise first from None

    def _keep_from_r(self, outcome: Outcome, step: Step) -> None:
        statement, namespace = outcome.statement, self.scope.namespace
        values, may_draw = dict(statement.assigned), bool(statement.seed)
        if not statement.error and not outcome.quiet:  # other data may make it do more
            targets = {name for code in step.code for name in _visible_targets(code)}
            values = {
                n: self.in_r[n].assigned[n] for n in sorted(targets & self.in_r.keys())
            } | values
            may_draw = may_draw or draws(step)
        if not (values or may_draw or statement.attached or statement.written):
            return
        for name in sorted(step.names & self.sources.keys()):
            source = self.sources[name]
            if not is_function(self.scope.variables[name]):
                from_r = source in source.outcome.offers and source.outcome.is_from_r()
                outcome.needs.append(Source(source.outcome, name, "") if from_r else source)
                if from_r:
                    source.outcome.offers.append(outcome.needs[-1])
                elif source.python in namespace:
                    outcome.inputs[source.python] = digest(namespace[source.python])
        for path in filter(None, dict.fromkeys(path for _, path in statement.files)):
            relative = Path(os.path.relpath(path, self.script.folder)).as_posix()
            outcome.inputs[f"INPUT / {relative!r}"] = digest(path)
        if may_draw:
            stream.install(self.stream)
            outcome.stream = None if is_call(statement.code, "set.seed") else stream_digest()
            outcome.needs += (
                [self.sources[_STREAM]] if _STREAM in self.sources and outcome.stream else []
            )
            self.sources[_STREAM] = Source(outcome, _STREAM, "")
            outcome.offers.append(self.sources[_STREAM])
        hidden = [name for name in statement.attached if name not in self.in_r]
        for name, value in [
            *values.items(),
            *((name, {"type": "", "class": ["attached"]}) for name in hidden),
        ]:
            loaded = self._load(name, value)
            self.sources[name] = Source(
                outcome, name, self.script.python_name(name) if loaded else "", value=value
            )
            outcome.offers.append(self.sources[name])

    def _stream_after(self, statement: Statement) -> stream.Stream | None:
        if not statement.seed:
            return self.stream
        with contextlib.suppress(RDiscrimError):
            resume_stream(statement.seed)
            return stream.seeded()
        return None

    def _port(self, outcome: Outcome, step: Step, after: stream.Stream | None) -> None:
        statement, code = outcome.statement, outcome.statement.code
        if statement.error or code is None:
            outcome.status, outcome.reason = FAILED_IN_R, statement.error
        elif definition := defined_function(code):
            name, function = definition
            self.scope.variables[name] = Value(
                self.script.python_name(name), Function(name, function, statement, True)
            )
            self.sources.pop(name, None)
            self.definitions[statement], outcome.reason = outcome, "no ported statement calls it"
            return
        elif is_call(code, *_QUIET) and not statement.assigned and not statement.seed:
            outcome.quiet, outcome.reason = True, "it needs no Python"
        elif is_call(code, "data") and all(map(is_plain_data, statement.assigned.values())):
            self._offer_data(outcome, statement.assigned.items())
            outcome.status = PORTED
        else:
            try:
                if isinstance(code, Call) and code.name == "attach":
                    self._attach(outcome, code)
                else:
                    self._translate(outcome, step, after)
                outcome.status = PORTED
            except Untranslatable as error:
                outcome.reason = str(error)
            except Exception as error:  # a fault in a rule must cost only this statement
                outcome.reason = f"its translation failed with {type(error).__name__}: {error}"
        if outcome.is_from_r():
            self._keep_from_r(outcome, step)
        elif is_call(code, "set.seed"):
            self.seeded = True
            self.sources.pop(_STREAM, None)

    def port(self, step: Step) -> Outcome:
        statement, script = step.statement, self.script
        outcome, after = Outcome(statement), self._stream_after(statement)
        script.statement, script.stream_before, script.used = statement, self.stream, set()
        new_data = statement.package_data.keys() - self.scope.variables.keys()
        self._offer_data(
            outcome, ((name, statement.package_data[name]) for name in sorted(new_data))
        )
        targets = r_code.names_assigned(statement.code) if statement.code else ()
        for name in (*statement.assigned, *targets):
            script.attached.pop(name, None)
        self._port(outcome, step, after)
        self.needs_first_seed |= bool(outcome.stream) and not self.seeded and statement.analysis
        self.in_r |= dict.fromkeys(statement.assigned, statement)
        self._forget(statement.removed)
        if isinstance(statement.code, Call) and statement.code.name == "detach":
            owner = (
                r_code.text_of(statement.code.arguments[0]) if statement.code.arguments else None
            )
            self._forget(
                name for name, (frame, _) in script.attached.items() if owner in (frame, None)
            )
        self.stream = after
        return outcome

    def port_all(self, on_progress: Callable[[str], None] | None) -> list[Outcome]:
        outcomes, reported = [], time.monotonic()
        try:
            for step in flow_of(self.run):
                outcomes.append(self.port(step))
                if on_progress and time.monotonic() > reported + 2:
                    on_progress(
                        f"Checking {self.run.place(step.statement.file, step.statement.line)}"
                    )
                    reported = time.monotonic()
        finally:
            stream.install(None)
        return outcomes
