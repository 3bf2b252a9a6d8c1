"""Finding, for each statement in turn, a translation that gives R's results in every trial."""

from __future__ import annotations

import contextlib
import functools
import itertools
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.migration.migrate.accidents import PredictionOfR, accident_in
from rdiscrim.migration.migrate.branches import Branch, branches_in
from rdiscrim.migration.migrate.parts import parts_of
from rdiscrim.migration.migrate.trial import Fault, Trial, source_of
from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.altered_runs import Alteration
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.run.running import Settings
from rdiscrim.migration.translate.core.in_r import NeededInR
from rdiscrim.migration.translate.core.script import Plan, Script
from rdiscrim.migration.translate.core.types import Function, InR
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.translator import Translation, Translator
from rdiscrim.models.predictions import Prediction

_MOST_GUESSES = 4  # that are tried the other way one at a time
_MOST_RESTARTS = 12
_VOLATILE = {
    "Sys.time", "proc.time", "system.time", "date", "tempfile", "tempdir", "Sys.getpid", "tic",
    "toc", "getwd", "sessionInfo", "resamples",
}  # fmt: skip

Accepts = Callable[[Trial, Fault], bool]


@dataclass
class Settled:
    """
    Attributes
    ----------
    faults : what was wrong with a statement's Python, where that was given up.
    accidents : why a statement's Python rightly differs from R.
    volatile : the statements whose results differ from one run to the next.
    ended : for an alteration whose trial stopped early, why and where.
    untaken : the branches that no trial took, each with the first statement that reaches it.
    """

    script: Script
    translations: list[Translation] = field(default_factory=list)
    faults: dict[Statement, Fault] = field(default_factory=dict)
    accidents: dict[Statement, str] = field(default_factory=dict)
    volatile: set[Statement] = field(default_factory=set)
    ended: dict[str, str] = field(default_factory=dict)
    untaken: dict[Branch, Statement] = field(default_factory=dict)
    problem: str | None = None


class _Restart(Exception):
    """These earlier statements must keep their values in R."""

    def __init__(
        self, makers: Sequence[Statement], reason: str, fault: Fault | None = None
    ) -> None:
        self.makers, self.reason, self.fault = makers, reason, fault


class _Pass:
    """One pass over the script, with a trial for the user's data and one for each alteration.

    On the `last` pass, a statement that differs even in R is the problem that is reported.
    """

    def __init__(self, trials: list[Trial], plans: dict[Statement, Plan], last: bool) -> None:
        self.first, self.trials, self.plans, self.is_last = trials[0], list(trials), plans, last
        self._all_trials = trials
        self.run, settings = self.first.run, self.first.settings
        folder = (settings.folder or self.run.script.parent).resolve()
        self.translator = Translator(self.run, folder, settings.encoding, self.first.peek)
        self.settled = Settled(self.translator.script)
        self.volatile: set[str] = set()
        for trial in trials:
            trial.begin(self.settled.script)

    def _end(self, trial: Trial, statement: Statement, why: str) -> None:
        self.trials.remove(trial)
        self.settled.ended[trial.alteration] = (
            f"{why} at {self.run.place(statement.file, statement.line)}"
        )

    def _drop_those_that_r_stopped(self, at: int, statement: Statement) -> None:
        """An alteration that R itself cannot run proves nothing from there on."""
        for trial in self.trials[1:]:
            theirs = trial.run.statements[at : at + 1]
            if [(s.text, bool(s.error)) for s in theirs] != [
                (statement.text, bool(statement.error))
            ]:
                self._end(trial, statement, "R stopped")

    def _attempt(
        self, translation: Translation, at: int, accepts: Accepts
    ) -> tuple[Trial, Fault] | None:
        """Keeps the trials' new state, unless one of them has a fault that is not accepted."""
        source, ended = source_of(translation, self.settled.script), dict[Trial, str]()
        with contextlib.ExitStack() as stack:
            keepers = []
            for trial in self.trials:
                keepers.append(stack.enter_context(trial.undoing(translation)))
                theirs = trial.run.statements[at]
                if not (fault := trial.attempt(translation, source, theirs)):
                    continue
                if trial is not self.first and accident_in(trial.run, theirs):
                    ended[trial] = "R's answer was an accident"
                elif not accepts(trial, fault):
                    return trial, fault
                elif fault.raised and trial is not self.first:
                    ended[trial] = "the program stopped with an error"
            for keep in keepers:
                keep()
        for trial, why in ended.items():
            self._end(trial, translation.statement, why)
        for trial in self.trials if translation.setup else ():
            trial.copy.r.setup(translation.setup)
        return None

    def _calls_r(self, translation: Translation) -> bool:
        return bool(parts_of(translation.body, self.settled.script).r_calls)

    def _candidates(self, statement: Statement, previous: Translation) -> Iterator[Translation]:
        """Plain code first, then more general code, then the other shapes of its values."""
        plans, seen = [self.plans.get(statement, Plan()), Plan(general=True)], set[str]()
        translated = functools.cache(
            lambda plan: self.translator.translate(statement, plan, previous)
        )
        if self._calls_r(translated(plans[0])) and not self._calls_r(translated(plans[1])):
            plans.reverse()
        for plan in plans:  # the list grows by the guesses that are met
            translation = translated(plan)
            guesses = translation.guesses if not plan.other_shapes else ()
            flips = [*([guess] for guess in guesses[:_MOST_GUESSES]), guesses]
            plans += [replace(plan, other_shapes=frozenset(flip)) for flip in flips if flip]
            if (source := source_of(translation, self.settled.script)) not in seen:
                seen.add(source)
                yield translation

    def _raises_on_altered_data(self, trial: Trial, fault: Fault) -> bool:
        return trial is not self.first and fault.raised

    def _in_python(
        self, at: int, statement: Statement, previous: Translation
    ) -> Translation | Fault:
        """One that only raises on altered data will do, if no other holds there too."""
        failures: dict[Translation, tuple[Trial, Fault]] = {}
        for translation in self._candidates(statement, previous):
            if not (failure := self._attempt(translation, at, lambda trial, fault: False)):
                return translation
            failures[translation] = failure
        for translation, failure in failures.items():
            if self._raises_on_altered_data(*failure):
                if not (again := self._attempt(translation, at, self._raises_on_altered_data)):
                    return translation
                failures[translation] = again
        plainest = next(iter(failures))
        if self._is_accident(at, plainest):
            return plainest
        trial, fault = next(
            (each for each in failures.values() if each[0] is not self.first), failures[plainest]
        )
        return (
            replace(fault, summary=f"{fault.summary}, on data with {trial.alteration}")
            if trial.alteration
            else fault
        )

    def _is_accident(self, at: int, translation: Translation) -> bool:
        """Whether it predicts rightly where R's answer is an accident. R's is used from here."""
        statement = translation.statement
        later = (each for each in dataflow.flow_of(self.run)[at + 1 :])
        verdict = len(statement.assigned) == 1 and accident_in(self.run, statement)
        if not verdict or not verdict.twin or any(map(dataflow.draws, later)):
            return False
        ((name, theirs),), right = statement.assigned.items(), verdict.twin.result

        def accepts(trial: Trial, fault: Fault) -> bool:
            python = translation.variables[name].python
            ours = trial.namespace.get(python)
            if (
                trial is not self.first
                or not isinstance(ours, Prediction)
                or not isinstance(right, Prediction)
            ):
                return self._raises_on_altered_data(trial, fault)
            trial.namespace[python] = PredictionOfR.of(theirs, ours)
            return np.allclose(ours.posterior, right.posterior, 0, TOLERANCE, equal_nan=True)

        if self._attempt(translation, at, accepts):
            return False
        self.settled.accidents[statement] = verdict.reason
        return True

    def _is_volatile(self, statement: Statement, previous: Translation) -> bool:
        """Whether it may give other results each time, as a clock does."""
        if statement.code is None or dataflow.defined_function(statement.code):
            return False
        names = set(effects.names_reached(statement.code, previous.variables))
        handles = (previous.variables[name] for name in names & previous.variables.keys())
        uses_clock = (
            effects.functions_reached(statement.code, previous.variables) & _VOLATILE
            or names & self.volatile
        )
        return bool(uses_clock) or any(
            v.type == InR() and v.made_by in self.settled.volatile for v in handles
        )

    def _in_r(
        self, at: int, statement: Statement, previous: Translation, plan: Plan
    ) -> Translation:
        is_volatile = self._is_volatile(statement, previous)

        def accepts(trial: Trial, fault: Fault) -> bool:
            self.volatile |= {fault.variable} if is_volatile else set()
            return trial is not self.first if fault.raised else is_volatile

        for each in dict.fromkeys([plan, replace(plan, general=True), replace(plan, keeps=True)]):
            translation = self.translator.translate(statement, each, previous)
            if not (failure := self._attempt(translation, at, accepts)):
                self.settled.volatile |= {statement} if is_volatile else set()
                return translation
        assert statement.code and failure
        place = self.run.place(statement.file, statement.line)
        if self.is_last:
            self.settled.problem = (
                self.settled.problem
                or f"even when it is left in R, {place} does not repeat what the script did."
            )
            self.settled.faults[statement] = failure[1]
            self._attempt(translation, at, lambda trial, fault: True)
            return translation
        names = effects.names_reached(statement.code, previous.variables)
        variables = [previous.variables[name] for name in names if name in previous.variables]
        sent = (v for v in variables if not isinstance(v.type, InR | Function) and not v.in_package)
        raise _Restart(
            [v.made_by for v in sent if v.made_by],
            f"{place} needs its value as R has it",
            failure[1],
        )

    def _settle(self, at: int, statement: Statement, previous: Translation) -> Translation:
        plan = self.plans.get(statement, Plan())
        if (
            not plan.in_r
            and (statement.assigned or statement.shown)
            and self._is_volatile(statement, previous)
        ):
            plan = Plan(in_r="its value differs from one run to the next")
        if not plan.in_r:
            found = self._in_python(at, statement, previous)
            if isinstance(found, Translation):
                return found
            self.settled.faults[statement], plan = found, Plan(in_r=found.summary)
        return self._in_r(at, statement, previous, plan)

    def over_all(self, on_progress: Callable[[str], None] | None) -> Settled:
        previous, reported = self.translator.start, time.monotonic()
        for at, statement in enumerate(self.run.statements):
            place = self.run.place(statement.file, statement.line)
            self._drop_those_that_r_stopped(at, statement)
            try:
                previous = self._settle(at, statement, previous)
            except NeededInR as needed:
                raise _Restart([needed.maker], f"{place} needs {needed.name} in R") from None
            self.settled.translations.append(previous)
            self.plans[statement] = previous.plan
            for branch in branches_in(source_of(previous, self.settled.script)):
                self.settled.untaken.setdefault(branch, statement)
            if on_progress and time.monotonic() > reported + 2:
                on_progress(f"Checking {place}")
                reported = time.monotonic()
        for branch in {each for trial in self._all_trials for each in trial.branches_taken}:
            self.settled.untaken.pop(branch, None)
        return self.settled


def settle(run: Run, settings: Settings, alterations: Sequence[Alteration] = ()) -> Settled:
    """Where a statement differs even in R, those before it stay in R too, and at worst all do."""
    plans, faults, is_last = dict[Statement, Plan](), dict[Statement, Fault](), False
    for restarts in itertools.count():
        trials = [
            Trial(run, settings),
            *(Trial(each.run, each.settings, each.name) for each in alterations),
        ]
        with contextlib.ExitStack() as stack:
            for trial in trials:
                stack.enter_context(trial.copy)
            current = _Pass(trials, plans, is_last)
            current.settled.faults = faults
            try:
                return current.over_all(settings.on_progress)
            except _Restart as again:
                makers = [each for each in again.makers if not plans.get(each, Plan()).keeps]
                is_last = not makers or restarts >= _MOST_RESTARTS
                plans |= dict.fromkeys(
                    run.statements if is_last else makers, Plan(in_r=again.reason, keeps=True)
                )
                faults |= dict.fromkeys(makers, again.fault) if again.fault else {}
    raise AssertionError
