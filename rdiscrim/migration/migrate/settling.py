"""Finding, for each statement in turn, a translation that gives R's results in every trial."""

from __future__ import annotations

import contextlib
import itertools
import pickle
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.migrate.branches import Branch, branches_in
from rdiscrim.migration.migrate.candidates import Candidates
from rdiscrim.migration.migrate.figures.together import Redraw, Together
from rdiscrim.migration.migrate.parts import parts_of
from rdiscrim.migration.migrate.r_accidents import PredictionOfR, accident_in, proves_nothing
from rdiscrim.migration.migrate.trial import Fault, Trial, source_of
from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.altered_runs import Alteration
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.translate.core.in_r import NeededInR
from rdiscrim.migration.translate.core.scope import Variable, Variables
from rdiscrim.migration.translate.core.script import Plan, Script, Shared
from rdiscrim.migration.translate.core.types import Function, InR
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.translator import Translation, Translator
from rdiscrim.models.predictions import Prediction

_MOST_PASSES = 30
_MOST_STEPS_BACK = 3  # each is a pass, which leaves in R only what the last one sent there
_VOLATILE = {
    "proc.time", "system.time", "date", "tempfile", "tempdir", "Sys.getpid", "tic", "toc", "getwd",
    "sessionInfo", "resamples",
}  # fmt: skip

Accepts = Callable[[Trial, Fault], bool]


@dataclass
class Settled:
    """
    Attributes
    ----------
    faults : what was wrong with a statement's Python, where that was given up.
    accidents : why a statement's Python rightly differs from R.
    harmless : how a statement differed from R in some trial, without harm.
    volatile : the statements whose results differ from one run to the next.
    ended : for an alteration whose trial stopped early, why and where.
    untaken : the branches that no trial took, each with the first statement that reaches it.
    """

    script: Script
    translations: list[Translation] = field(default_factory=list)
    faults: dict[Statement, Fault] = field(default_factory=dict)
    accidents: dict[Statement, str] = field(default_factory=dict)
    harmless: dict[Statement, Fault] = field(default_factory=dict)
    volatile: set[Statement] = field(default_factory=set)
    ended: dict[str, str] = field(default_factory=dict)
    untaken: dict[Branch, Statement] = field(default_factory=dict)
    problem: str | None = None


class _Restart(Exception):
    """For the sake of `statement`, these earlier ones must keep their values in R."""

    def __init__(
        self, statement: Statement, makers: Sequence[Statement], reason: str, fault: Fault | None
    ) -> None:
        self.statement, self.makers, self.reason, self.fault = statement, makers, reason, fault


@dataclass
class Lessons:
    """What earlier passes found. The `hopeless` differ even when everything is left in R."""

    plans: dict[Statement, Plan] = field(default_factory=dict)
    faults: dict[Statement, Fault] = field(default_factory=dict)
    failures: Counter[Statement] = field(default_factory=Counter)
    hopeless: set[Statement] = field(default_factory=set)
    second_run: Run | None = None
    figures_in_r: set[Statement] = field(default_factory=set)


def _course_of(statement: Statement) -> tuple[str, bool, bool]:
    """Its text, whether it failed, and whether it made a ggplot that R cannot draw."""
    plots = (step for step in statement.drawn if step["kind"] == "ggplot")
    return statement.text, bool(statement.error), not all(step.get("plot") for step in plots)


class _Pass:
    """One pass over the script, with a trial for the user's data and one for each alteration."""

    def __init__(self, trials: list[Trial], lessons: Lessons, shared: Shared) -> None:
        self.first, self.trials, self._all_trials = trials[0], list(trials), trials
        self.lessons, self.plans = lessons, lessons.plans
        self.run, settings = self.first.run, self.first.settings
        folder = settings.folder_of(self.run.script)
        self.translator = Translator(self.run, folder, settings.encoding, self.first.peek, shared)
        self.settled = Settled(self.translator.script, faults=lessons.faults)
        self.volatile: set[str] = set()
        self._variables_before: dict[Statement, Variables] = {}
        self.figures = Together(
            self.translator, lessons.figures_in_r, lessons.faults, [t.canvas for t in trials]
        )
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
            if list(map(_course_of, theirs)) != [_course_of(statement)]:
                self._end(trial, statement, "R stopped")

    def _attempt(
        self, translation: Translation, at: int, accepts: Accepts
    ) -> tuple[Trial, Fault] | None:
        """Keeps the trials' new state, unless one of them has a fault that is not accepted."""
        if self.figures.cannot_be_tried(translation):
            return None
        source, ended = source_of(translation, self.settled.script), dict[Trial, str]()
        harmless = dict[Statement, Fault]()
        with contextlib.ExitStack() as stack:
            keepers = []
            for trial in self.trials:
                keepers.append(stack.enter_context(trial.undoing(translation)))
                theirs = trial.run.statements[at]
                if not (fault := trial.attempt(translation, source, theirs)):
                    continue
                if fault.is_harmless:
                    harmless.setdefault(translation.statement, fault)
                elif trial is not self.first and proves_nothing(trial.run, theirs):
                    ended[trial] = "R's answer was an accident"
                elif not accepts(trial, fault):
                    return trial, fault
                elif fault.raised and trial is not self.first:
                    ended[trial] = "the program stopped with an error"
            for keep in keepers:
                keep()
        self.settled.harmless |= harmless
        for trial, why in ended.items():
            self._end(trial, translation.statement, why)
        for trial in self.trials if translation.setup else ():
            trial.copy.r.setup(translation.setup)
        return None

    def _raises_on_altered_data(self, trial: Trial, fault: Fault) -> bool:
        return trial is not self.first and fault.raised

    def _in_python(
        self, at: int, statement: Statement, previous: Translation
    ) -> Translation | None:
        """One that only raises on altered data will do, if no other has as little left in R."""
        failures: dict[Translation, tuple[Trial, Fault]] = {}
        candidates = Candidates(self.translator, statement, previous)
        usual = candidates.usual(self.plans.get(statement, Plan()))
        for _, group in itertools.groupby(usual, candidates.share_of_r):
            tried = []
            for translation in group:
                if not (failure := self._attempt(translation, at, lambda trial, fault: False)):
                    return translation
                if failure[1].is_too_slow:
                    self.settled.faults[statement] = failure[1]
                    return None
                failures[translation] = failure
                tried.append(translation)
            for translation in tried:
                if self._raises_on_altered_data(*failures[translation]):
                    if not (again := self._attempt(translation, at, self._raises_on_altered_data)):
                        return translation
                    failures[translation] = again
            if self._is_accident(at, tried[0]):
                return tried[0]
            self.settled.faults[statement] = self._clearest(failures)
        if self.settled.faults[statement].is_of_drawing:  # a figure stays whole
            return None
        for translation in candidates.with_one_call_in_r():
            if not self._attempt(translation, at, self._raises_on_altered_data):
                return translation
        return None

    def _clearest(self, failures: dict[Translation, tuple[Trial, Fault]]) -> Fault:
        """That of the translation which went furthest. A value from R may not suit the Python."""
        further = (each for each, (trial, _) in failures.items() if trial is not self.first)
        translation = next(further, next(iter(failures)))
        trial, fault = failures[translation]
        if fault.raised and (calls := parts_of(translation.body, self.settled.script).r_calls):
            return replace(fault, summary=str(calls[0].cause))
        where = f", on data with {trial.alteration}" if trial.alteration else ""
        return replace(fault, summary=fault.summary + where)

    def _is_accident(self, at: int, translation: Translation) -> bool:
        """Whether it predicts rightly where R's answer is an accident. R's is used from here."""
        statement = translation.statement
        later = (each for each in dataflow.flow_of(self.run)[at + 1 :])
        verdict = len(statement.assigned) == 1 and accident_in(self.run, statement)
        if not (verdict and verdict.twin and verdict.twin.runs) or any(map(dataflow.draws, later)):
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
        """Whether it may give other results each time, for a cause that no trial can replay."""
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

    def _differs_in_r_itself(self, at: int, fault: Fault) -> bool:
        """Whether the script's second run has this fault too, as where a package prints times."""
        if not self.lessons.second_run:
            settings = replace(self.first.settings, echo=None)
            self.lessons.second_run = run_script(self.run.script, settings)
        first = self.run.statements[at]
        for second in self.lessons.second_run.statements[at : at + 1]:
            if not fault.variable:
                return fault.is_of_printing and first.output != second.output
            values = (pickle.dumps(each.assigned.get(fault.variable)) for each in (first, second))
            return len(set(values)) > 1
        return False

    def _in_r(
        self, at: int, statement: Statement, previous: Translation, plan: Plan
    ) -> Translation:
        is_volatile = bool(statement.clock) or self._is_volatile(statement, previous)

        def accepts(trial: Trial, fault: Fault) -> bool:
            nonlocal is_volatile
            if fault.raised:
                return trial is not self.first
            is_volatile = is_volatile or self._differs_in_r_itself(at, fault)
            self.volatile |= {fault.variable} if is_volatile else set()
            return is_volatile

        for each in dict.fromkeys([plan, replace(plan, general=True), replace(plan, keeps=True)]):
            translation = self.translator.translate(statement, each, previous)
            if not (failure := self._attempt(translation, at, accepts)):
                self.settled.volatile |= {statement} if is_volatile else set()
                return translation
        assert statement.code and failure
        place = self.run.place(statement.file, statement.line)
        if statement in self.lessons.hopeless:
            self.settled.problem = (
                self.settled.problem
                or f"even when it is left in R, {place} does not repeat what the script did."
            )
            self.settled.faults[statement] = failure[1]
            self._attempt(translation, at, lambda trial, fault: True)
            return translation
        reason = f"{place} needs its value as R has it"
        self.lessons.failures[statement] += 1
        is_deep = self.lessons.failures[statement] > _MOST_STEPS_BACK
        makers = self._ancestors(statement) if is_deep else self._senders(statement)
        raise _Restart(statement, makers, reason, failure[1])

    def _ancestors(self, statement: Statement) -> list[Statement]:
        """All whose values go into it, however indirectly."""
        found = [statement]
        for each in found:  # it grows by the makers of what each reads
            read = (v for v in self._variables_read(each) if not isinstance(v.type, Function))
            makers = dict.fromkeys(v.made_by for v in read if not v.in_package)
            found += [maker for maker in makers if maker and maker not in found]
        return found[1:]

    def _senders(self, statement: Statement) -> list[Statement]:
        """Those whose Python values it reads, or else those that its values in R were made from."""
        waiting, seen = [statement], {statement}
        while waiting:
            read = [each for one in waiting for each in self._variables_read(one)]
            sent = (v for v in read if not isinstance(v.type, InR | Function) and not v.in_package)
            if makers := [v.made_by for v in sent if v.made_by]:
                return makers
            waiting = [*{v.made_by for v in read if v.type == InR() and v.made_by} - seen]
            seen.update(waiting)
        return []

    def _variables_read(self, statement: Statement) -> list[Variable]:
        variables = self._variables_before[statement]
        names = effects.names_reached(statement.code, variables) if statement.code else ()
        return [variables[name] for name in names if name in variables]

    def _settle(self, at: int, statement: Statement, previous: Translation) -> Translation:
        plan = self.plans.get(statement, Plan())
        if (
            not plan.in_r
            and (statement.assigned or statement.shown)
            and self._is_volatile(statement, previous)
        ):
            plan = Plan(in_r="its result holds a time, or something else of this one run")
        if not plan.in_r:
            found = self._in_python(at, statement, previous)
            if not found and self.figures.hand_to_r(statement):
                found = self._in_python(at, statement, previous)
            if found:
                return found
            plan = Plan(in_r=self.settled.faults[statement].summary)
        return self._in_r(at, statement, previous, plan)

    def over_all(self, on_progress: Callable[[str], None] | None) -> Settled:
        previous, reported = self.translator.start, time.monotonic()
        for at, statement in enumerate(self.run.statements):
            place = self.run.place(statement.file, statement.line)
            self._drop_those_that_r_stopped(at, statement)
            self._variables_before[statement] = previous.variables
            try:
                previous = self._settle(at, statement, previous)
            except NeededInR as needed:
                self.figures.give_up(statement)
                reason = f"{place} needs {', '.join(needed.makers)} in R, as {needed.cause}"
                raise _Restart(statement, [*needed.makers.values()], reason, None) from None
            self.figures.note(previous)
            self.settled.translations.append(previous)
            self.plans[statement] = previous.plan
            for branch in branches_in(source_of(previous, self.settled.script)):
                self.settled.untaken.setdefault(branch, statement)
            if on_progress and time.monotonic() > reported + 2:
                on_progress(f"Checking {place}")
                reported = time.monotonic()
        self.figures.end()
        for branch in {each for trial in self._all_trials for each in trial.branches_taken}:
            self.settled.untaken.pop(branch, None)
        return self.settled


def settle(
    run: Run,
    settings: Settings,
    alterations: Sequence[Alteration],
    shared: Shared,
    lessons: Lessons,
) -> Settled:
    """Where a statement differs even in R, those before it stay in R too, and at worst all do.

    If that does not help either, it is the problem that is reported, and the others are ported.
    """
    before_the_worst, restarts = None, 0
    while restarts < _MOST_PASSES:
        trials = [Trial(run, settings), *(Trial(a.run, a.settings, a.name) for a in alterations)]
        try:
            with contextlib.ExitStack() as stack:
                for trial in trials:
                    stack.callback(trial.close)
                return _Pass(trials, lessons, shared).over_all(settings.on_progress)
        except Redraw:  # each leaves one more figure in R, so there is an end to them
            continue
        except _Restart as again:
            restarts += 1
            makers = [each for each in again.makers if not lessons.plans.get(each, Plan()).keeps]
            if before_the_worst is not None:
                lessons.plans, before_the_worst = before_the_worst, None
                lessons.hopeless.add(again.statement)
                continue
            if again.fault:
                lessons.faults |= dict.fromkeys(makers, again.fault)
            if not makers or restarts > _MOST_PASSES // 2:
                before_the_worst, makers = dict(lessons.plans), run.statements
            lessons.plans |= dict.fromkeys(makers, Plan(in_r=again.reason, keeps=True))
    raise RDiscrimError(f"R does not give the same results twice for {run.script.name}.")
