"""A whole migration: the run, the program with its data and test, and the report."""

from __future__ import annotations

import importlib.util
import os
import re
import tempfile
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, PORTED, STATUSES, Outcome
from rdiscrim.migration.migrate.porting import Porting
from rdiscrim.migration.migrate.program import Program
from rdiscrim.migration.run.records import Run
from rdiscrim.migration.run.running import Settings, run_script


@dataclass
class Migration:
    run: Run
    outcomes: list[Outcome]
    files: list[Path] = field(default_factory=list)
    problem: str | None = None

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
        def counted(outcomes: list[Outcome]) -> str:
            counts = Counter(outcome.status for outcome in outcomes)
            return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])

        others = [
            o
            for o in self.outcomes
            if not o.statement.analysis and not o.quiet and o.statement.file == self.run.script.name
        ]
        lines = [
            f"{self.run.script.name}: the analysis has {len(self.analysis)} statements: {counted(self.analysis)}."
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
        return "\n".join([*lines, "", *(f"Wrote {path}" for path in self.files)]).rstrip()


def _stem(script: Path) -> str:
    """A module name that hides no module which the program may import."""
    stem = re.sub(r"\W", "_", script.stem)
    spec = importlib.util.find_spec(stem) if stem else None
    is_library = (
        spec and not str(spec.origin or "").startswith(os.getcwd()) and spec.origin is not None
    )
    return f"{stem}_analysis" if is_library or stem == "conftest" else stem


def translate(run: Run, folder: Path, settings: Settings) -> tuple[Migration, Program, str]:
    os.environ.setdefault("MPLBACKEND", "Agg")  # the plots that are tried out must open no window
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        porting = Porting(run, Path(scratch), settings.encoding, settings.timeout)
        outcomes = porting.port_all(settings.on_progress)
    program = Program(run, folder, _stem(run.script))
    return (
        Migration(run, outcomes, problem=run.error),
        program,
        program.text(outcomes, porting.needs_first_seed),
    )


def migrate(script: Path, folder: Path, settings: Settings) -> Migration:
    stem = _stem(script)
    program_path, data, report = (
        folder / f"{stem}{end}" for end in (".py", "_data", "_report.txt")
    )
    for path in (program_path, data, report):
        if path.exists():
            raise RDiscrimError(f"{path} already exists. Delete it, or write to another folder.")
    run = run_script(script, settings)
    if not any(statement.analysis for statement in run.statements):
        raise RDiscrimError(run.error or f"{script.name} has no discriminant analysis to migrate.")
    migration, program, text = translate(run, folder, settings)
    folder.mkdir(parents=True, exist_ok=True)
    program_path.write_text(text, encoding="utf-8")
    program.write_data(data)
    migration.files = [path for path in (program_path, data) if path.exists()] + [report]
    report.write_text(f"{migration}\n", encoding="utf-8")
    return migration
