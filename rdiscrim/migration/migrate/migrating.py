"""A whole migration: the run, the program with its data and test, and the report."""

from __future__ import annotations

import importlib.metadata
import os
import re
import sys
import tempfile
import warnings
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, PORTED, STATUSES, Outcome
from rdiscrim.migration.migrate.porting import Porting
from rdiscrim.migration.migrate.program import Program
from rdiscrim.migration.new_files import require_new, write_new
from rdiscrim.migration.port.environment import WITHHELD, secret_statements, withhold_messages
from rdiscrim.migration.port.expectations import expectations
from rdiscrim.migration.port.port_report import run_and_check
from rdiscrim.migration.port.port_tests import write_tests_of
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.verify.writing import tests_path


@dataclass
class Migration:
    run: Run
    outcomes: list[Outcome]
    needs_first_seed: bool
    files: list[Path] = field(default_factory=list)
    problem: str | None = None
    stored: str = ""

    @property
    def analysis(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.statement.analysis]

    @property
    def exit_status(self) -> int:
        whole = all(outcome.status == PORTED for outcome in self.analysis)
        return 0 if whole and not self.problem else 1

    def as_json(self) -> dict[str, Any]:
        return {
            "script": self.run.script.name,
            "versions": self.run.versions,
            "files": [str(path) for path in self.files],
            "counts": {
                status: sum(o.status == status for o in self.analysis) for status in STATUSES
            },
            "statements": [
                {
                    "file": outcome.statement.file,
                    "line": outcome.statement.line,
                    "r": outcome.statement.text,
                    "analysis": outcome.statement.analysis,
                    "status": outcome.status,
                    "reason": outcome.reason,
                }
                for outcome in self.outcomes
            ],
            "error": self.problem,
        }

    def __str__(self) -> str:
        return "\n".join(
            [self.summary(), "", *(f"Wrote {path}" for path in self.files), self.stored]
        )

    def summary(self) -> str:
        def counted(outcomes: list[Outcome]) -> str:
            counts = Counter(outcome.status for outcome in outcomes)
            return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])

        others = [
            o
            for o in self.outcomes
            if not o.statement.analysis and not o.quiet and o.statement.file == self.run.script.name
        ]
        lines = [
            f"{self.run.script.name}: the analysis has {len(self.analysis)} statements: "
            f"{counted(self.analysis)}."
        ]
        lines += [f"Its other statements: {counted(others)}."] if others else []
        lines += [self.problem] if self.problem else []
        for outcome in self.outcomes:
            statement = outcome.statement
            place = self.run.place(statement.file, statement.line)
            if outcome.status != PORTED and (statement.analysis or outcome.needed):
                reason = " ".join(str(outcome.reason).split())
                lines += [
                    f"\n{place}: {outcome.status}",
                    f"  R       {' '.join(statement.text.split()):.90}",
                    f"  {'error ' if outcome.status == FAILED_IN_R else 'reason'}  {reason}",
                ]
        changes = [
            f"  {self.run.place(s.file, s.line)}: {change}"
            for s in self.run.statements
            for change in s.changes
        ]
        lines += ["\nWhat the run in R did differently:", *changes] if changes else []
        return "\n".join(lines)


def _stem(script: Path) -> str:
    """A module name that hides no module which the program may import."""
    stem = re.sub(r"\W", "_", script.stem)
    installed = {*sys.stdlib_module_names, *importlib.metadata.packages_distributions(), "conftest"}
    return f"{stem}_analysis" if stem in installed or stem == "rdiscrim" else stem


def translate(run: Run, settings: Settings) -> Migration:
    os.environ.setdefault("MPLBACKEND", "Agg")  # the plots that are tried out must open no window
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        porting = Porting(run, Path(scratch), settings.encoding, settings.timeout)
        outcomes = porting.port_all(settings.on_progress)
    secret = secret_statements(run)
    for outcome in outcomes:  # any other reason may quote a value
        if outcome.statement in secret and outcome.reason and not outcome.quiet:
            is_of_code = outcome.reason.startswith(("there is no rule", "it needs"))
            outcome.reason = outcome.reason if is_of_code else WITHHELD
    return Migration(run, outcomes, porting.needs_first_seed, problem=run.error)


def _test_whole_program(
    migration: Migration, program: Path, tests: Path, settings: Settings
) -> None:
    """Run the written program by itself, compare it with R once more, and write its tests."""
    run = migration.run
    sources = [source for outcome in migration.outcomes for source in outcome.offers]
    names = {source.name: source.python for source in sources if source.python}
    assigned = {
        (source.name, source.outcome.statement.line)
        for source in sources
        if source.outcome.status == PORTED and not source.line
    }
    ported = {o.statement.number for o in migration.outcomes if o.status == PORTED}
    expected = [
        each
        for each in expectations(run, settings.folder)
        if each.kind == "variable" or each.statement in ported
    ]
    for each in (each for each in expected if each.kind == "variable" and each.name in names):
        each.spellings = [names[each.name]]
    report = run_and_check(run, program, expected, replace(settings, folder=None), TOLERANCE)
    variables = [c for c in report.variables if (c.expected.name, c.expected.line) in assigned]
    checks = [check for check in (*variables, *report.outputs) if check.passed or check.differs]
    if report.error or (differing := [check.expected.label for check in checks if check.differs]):
        fault = report.error or f"{listing(differing)} differed from R's"
        migration.problem = f"When the whole program was run, {fault}."
    problem = "R had stopped before the end of the script." if run.error else None
    migration.stored = write_tests_of(report, run, tests, checks, problem)


def migrate(script: Path, folder: Path, settings: Settings) -> Migration:
    stem = _stem(script)
    tests = tests_path(folder, script.name)
    program, report = folder / f"{stem}.py", folder / f"{stem}_report.txt"
    paths = [program, folder / "data" / stem, tests, folder / "data" / tests.stem, report]
    require_new(*paths)
    run = run_script(script, settings)
    withhold_messages(run)
    if not any(statement.analysis for statement in run.statements):
        raise RDiscrimError(run.error or f"{script.name} has no discriminant analysis to migrate.")
    migration = translate(run, settings)
    require_new(*paths)
    Program(run, program).write(migration.outcomes, migration.needs_first_seed)
    _test_whole_program(migration, program, tests, settings)
    write_new(report, f"{migration.summary()}\n")
    migration.files = [path for path in paths if path.exists()]
    return migration
