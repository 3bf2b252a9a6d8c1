"""What a migration says of itself: statuses, the R that is still needed, and what was checked."""

from __future__ import annotations

import os
import textwrap
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rdiscrim.migration.lookup import advice_for, entry_for
from rdiscrim.migration.migrate.definitions import UNCHECKED, files_of, place_of
from rdiscrim.migration.migrate.modules import Module, weightiest
from rdiscrim.migration.migrate.outcomes import (
    FAILED_IN_R,
    LEFT_IN_R,
    STATUSES,
    Outcome,
    functions_needed,
)
from rdiscrim.migration.run.project_runs import Job
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.translate.core.script import Script

Placed = list[tuple[str, str, Outcome]]  # each statement's file, its place in words, and itself


def _section(title: str, lines: Iterable[str]) -> list[str]:
    wrapped = [
        textwrap.fill(line, 100, initial_indent="  ", subsequent_indent=" " * 6) for line in lines
    ]
    return [f"\n{title}", *wrapped] if wrapped else []


def _hint(function: str, package: str) -> str:
    """Where to look for its Python. For a subscript, the statement's reason says more."""
    if function.startswith(("$", "[")):
        return ""
    if entry := entry_for(f"{package}::{function}" if package else function):
        if entry.twin:
            return f"see {entry.spelling}"
        return f"not translated as it is used here; see `rdiscrim lookup {entry.name}`"
    advice = advice_for(function, package)
    return f"in Python, try {advice.spelling}" if advice else ""


class _Report:
    """What a script's report and a project's have in common."""

    files: list[Path]

    def placed(self) -> Placed:
        raise NotImplementedError

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(outcome.status for _, _, outcome in self.placed())
        return {status: found[status] for status in STATUSES}

    def needs(self) -> list[dict[str, Any]]:
        """Each R function that is still called, with the places that need it."""
        places, packages = defaultdict[str, dict[str, None]](dict), dict[str, str]()
        functions = (outcome.translation.defines for _, _, outcome in self.placed())
        own = {function.name for function in functions if function}
        for _, place, outcome in self.placed():
            packages |= outcome.statement.packages
            for call in outcome.r_calls:
                for name in functions_needed(call, outcome.translation.variables, own):
                    places[name][place] = None
        return [
            {
                "function": name,
                "package": packages.get(name),
                "places": list(found),
                "hint": _hint(name, packages.get(name, "")),
            }
            for name, found in places.items()
        ]

    def as_json(self) -> dict[str, Any]:
        statements = [
            {
                "file": file,
                "line": outcome.statement.line,
                "r": outcome.statement.text,
                "analysis": outcome.statement.analysis,
                "status": outcome.status,
                "reason": outcome.reason,
                "detail": outcome.detail,
            }
            for file, _, outcome in self.placed()
        ]
        files = list(map(str, self.files))
        return {
            "files": files,
            "counts": self.counts,
            "statements": statements,
            "needs": self.needs(),
        }

    def _counted(self) -> str:
        parts = [f"{count} {status}" for status, count in self.counts.items() if count]
        total = sum(self.counts.values())
        return f"{total} statement{'s' * (total != 1)}{': ' * bool(parts)}{', '.join(parts)}"

    def _statements(self, with_details: bool) -> Iterator[str]:
        for _, place, outcome in self.placed():
            if outcome.status in (LEFT_IN_R, FAILED_IN_R) or outcome.differs:
                title = "error" if outcome.status == FAILED_IN_R else "reason"
                yield f"\n{place}: {outcome.status}"
                yield f"  R       {' '.join(outcome.statement.text.split()):.90}"
                yield f"  {title:7} {' '.join(str(outcome.reason).split())}"
                if with_details and outcome.detail:
                    yield f"  detail  {' '.join(outcome.detail.split()):.200}"

    def _needed(self) -> Iterator[str]:
        for need in self.needs():
            name = f"{need['package']}::{need['function']}" if need["package"] else need["function"]
            yield ": ".join(filter(None, [f"{name} ({'; '.join(need['places'])})", need["hint"]]))

    def _uncalled(self) -> Iterator[str]:
        for _, place, outcome in self.placed():
            if (function := outcome.translation.defines) and outcome.reason == UNCHECKED:
                yield f"{place}: {function.name}, which nothing calls"


@dataclass(eq=False)
class Migration(_Report):
    """Of one script.

    Attributes
    ----------
    script : what the translation knows of it, unless there was nothing to translate.
    alterations : each kind of altered data that was tried, with why any ended early.
    untaken : the place and the condition of each branch that no run took.
    problem : why there is no checked program.
    stored : what the tests' data hold.
    """

    job: Job
    script: Script | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    alterations: dict[str, str | None] = field(default_factory=dict)
    untaken: list[tuple[str, str]] = field(default_factory=list)
    problem: str | None = None
    files: list[Path] = field(default_factory=list)
    stored: str = ""

    @property
    def run(self) -> Run:
        return self.job.run

    @property
    def exit_status(self) -> int:
        return 2 if self.problem else int(any(outcome.r_calls for outcome in self.outcomes))

    def placed(self) -> Placed:
        places = ((each.statement.file, each.statement.line, each) for each in self.outcomes)
        return [(file, self.run.place(file, line), outcome) for file, line, outcome in places]

    def checks_as_json(self) -> dict[str, Any]:
        return {
            "versions": self.run.versions,
            "altered": [{"data": name, "ended": ended} for name, ended in self.alterations.items()],
            "untaken": [{"place": place, "branch": branch} for place, branch in self.untaken],
            "error": self.problem,
        }

    def as_json(self) -> dict[str, Any]:
        return {"script": self.run.script.name, **super().as_json(), **self.checks_as_json()}

    def verdict(self) -> str:
        verdicts = ("needs no R.", "works, and needs R.", f"is not checked: {self.problem}")
        failed = self.counts[FAILED_IN_R] * (not self.problem)
        return verdicts[self.exit_status] + f" It lacks what failed in R ({failed})." * bool(failed)

    def altered(self) -> list[str]:
        if self.problem:
            return []
        ends = self.alterations.items()
        return [f"{name}, until {end}" if end else name for name, end in ends] or ["none"]

    def branches(self) -> list[str]:
        return [f"{place}: {branch}, which no run reached" for place, branch in self.untaken]

    def changes(self) -> list[str]:
        run = self.run
        return [
            f"{run.place(s.file, s.line)}: {each}" for s in run.statements for each in s.changes
        ]

    def summary(self, with_details: bool = False) -> str:
        lines = [
            f"{self.run.script.name} has {self._counted()}.",
            f"The program {self.verdict()}",
            *self._statements(with_details),
            *_section("R is still needed for:", self._needed()),
            *_section("Altered data on which it also gave R's results:", self.altered()),
            *_section("Translated, but unchecked:", [*self.branches(), *self._uncalled()]),
            *_section("What the run in R did differently:", self.changes()),
        ]
        return "\n".join(lines)

    def __str__(self) -> str:
        written = (f"Wrote {path}" for path in self.files)
        return "\n".join([self.summary(with_details=True), "", *written, self.stored]).rstrip()


@dataclass(eq=False)
class ProjectMigration(_Report):
    """Of the scripts under `root`, in the order in which they are to be run."""

    root: Path
    migrations: list[Migration]
    programs: dict[Job, Path] = field(default_factory=dict)
    modules: Mapping[Path, Module] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        return max(each.exit_status for each in self.migrations)

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def placed(self) -> Placed:
        """A sourced file's statements count once."""
        copies = defaultdict[tuple[Path, int, str], list[Outcome]](list)
        for migration in self.migrations:
            files = files_of(migration.run)
            for outcome in migration.outcomes:
                copies[place_of(outcome.statement, files)].append(outcome)
        return [
            (self._name(file), f"{self._name(file)}, line {line}", weightiest(same))
            for (file, line, _), same in copies.items()
        ]

    def as_json(self) -> dict[str, Any]:
        scripts = [
            {
                "script": self._name(each.job.script),
                "program": each.script and str(self.programs[each.job]),
                "after": [self._name(job.script) for job in each.job.needs],
                "exit_status": each.exit_status,
                **each.checks_as_json(),
            }
            for each in self.migrations
        ]
        return {"script": self.root.name, **super().as_json(), "scripts": scripts}

    def _order(self) -> Iterator[str]:
        for each in self.migrations:
            name, program = self._name(each.job.script), self.programs.get(each.job)
            yield (
                f"{name} → {program.name} {each.verdict()}"
                if program
                else f"{name}: {each.problem}"
            )

    def _sourced(self) -> Iterator[str]:
        scripts = {each.job.script for each in self.migrations}
        files = (file for each in self.migrations for file in files_of(each.run).values())
        for file in dict.fromkeys(file for file in files if file not in scripts):
            if file not in self.modules:
                yield f"{self._name(file)} is in each program, as it cannot stand by itself"
            elif not self.modules[file].is_empty:
                yield f"{self._name(file)} → {self.modules[file].name}.py"

    def _of_each(self, lines: Callable[[Migration], list[str]]) -> Iterator[str]:
        for each in self.migrations:
            yield from (f"{self._name(each.job.script)}: {line}" for line in lines(each))

    def summary(self, with_details: bool = False) -> str:
        altered = self._of_each(lambda each: ["; ".join(each.altered())] if each.altered() else [])
        unchecked = [*self._of_each(Migration.branches), *self._uncalled()]
        lines = [
            f"{self.root.name} has {self._counted()}.",
            *_section("The programs, in the order in which to run them:", self._order()),
            *_section("The files that they source:", self._sourced()),
            *self._statements(with_details),
            *_section("R is still needed for:", self._needed()),
            *_section("Altered data on which they also gave R's results:", altered),
            *_section("Translated, but unchecked:", unchecked),
            *_section("What the runs in R did differently:", self._of_each(Migration.changes)),
        ]
        return "\n".join(lines)

    def __str__(self) -> str:
        stored = (each.stored for each in self.migrations if each.stored)
        written = (f"Wrote {path}" for path in self.files if "data" not in path.parts[-3:-1])
        return "\n".join([self.summary(with_details=True), "", *written, *stored])
