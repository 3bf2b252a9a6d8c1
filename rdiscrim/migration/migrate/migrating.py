"""A whole migration: R's runs, the translation and its check, and the files that are written."""

from __future__ import annotations

import importlib.metadata
import os
import re
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

from rdiscrim.base import set_scipen
from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.collation import chosen_collation, set_collation
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, NOT_NEEDED, PORTED, outcomes_of
from rdiscrim.migration.migrate.program import Program
from rdiscrim.migration.migrate.report import Migration
from rdiscrim.migration.migrate.settling import Settled, settle
from rdiscrim.migration.new_files import require_new, write_new
from rdiscrim.migration.port.environment import secret_statements, withhold_messages
from rdiscrim.migration.port.expectations import expectations
from rdiscrim.migration.port.port_report import run_and_check
from rdiscrim.migration.port.port_tests import write_tests_of
from rdiscrim.migration.run.altered_runs import affordable, altered_runs
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.translate.core.types import Function, InR, Mixed
from rdiscrim.migration.verify.writing import tests_path
from rdiscrim.random import stream


def _stem(script: Path) -> str:
    """A module name that hides no module which the program may import."""
    stem = re.sub(r"\W", "_", script.stem)
    installed = {*sys.stdlib_module_names, *importlib.metadata.packages_distributions(), "conftest"}
    return f"{stem}_analysis" if stem in installed or stem == "rdiscrim" else stem


def translate(run: Run, settings: Settings, altered: int = 0) -> tuple[Migration, Settled]:
    """Translate and check a run, also on this many alterations of its data."""
    os.environ.setdefault("MPLBACKEND", "Agg")  # the plots that are tried out must open no window
    collation = chosen_collation()
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        others = altered_runs(run, settings, altered, Path(scratch))
        try:
            settled = settle(run, settings, others)
        finally:
            stream.install(None)
            set_collation(collation)
            set_scipen(0)
    secret = secret_statements(run)
    migration = Migration(run, outcomes_of(settled), problem=settled.problem or run.error)
    migration.alterations = {each.name: settled.ended.get(each.name) for each in others}
    migration.untaken = [
        (run.place(each.file, each.line), str(branch)) for branch, each in settled.untaken.items()
    ]
    for outcome in migration.outcomes:
        outcome.detail = None if outcome.statement in secret else outcome.detail
    worked = [each for each in migration.outcomes if each.status not in (FAILED_IN_R, NOT_NEEDED)]
    failed = [each.statement for each in migration.outcomes if each.status == FAILED_IN_R]
    has_analysis = any(not call.failed for call in run.calls) or not any(
        each.analysis and not run.is_all_analysis for each in failed
    )
    if failed and not (worked and has_analysis):
        migration.problem = (
            migration.problem
            or f"the script fails in R, from {run.place(failed[0].file, failed[0].line)} on."
        )
    return migration, settled


def _test_whole_program(
    migration: Migration, program: Path, tests: Path, settings: Settings
) -> None:
    """Run the written program by itself, compare it with R once more, and write its tests."""
    run, by_number = migration.run, {each.statement.number: each for each in migration.outcomes}
    expected = []
    for each in expectations(run, settings.folder):
        outcome = by_number[each.statement]
        variable = outcome.translation.variables.get(each.name)
        if each.kind != "variable":
            expected += (
                [each]
                if outcome.is_steady and (outcome.status == PORTED or each.kind == "file")
                else []
            )
        elif (
            variable
            and not isinstance(variable.type, Function | InR | Mixed)
            and not variable.in_package
            and outcome.is_steady
        ):
            each.spellings = [variable.python]
            expected.append(each)
    report = run_and_check(run, program, expected, replace(settings, folder=None), TOLERANCE)
    checks = [
        check for check in (*report.variables, *report.outputs) if check.passed or check.differs
    ]
    differing = [check.expected.label for check in checks if check.differs]
    if report.error or differing:
        fault = report.error or f"{listing(differing)} differed from R's"
        migration.problem = migration.problem or f"when the whole program was run, {fault}."
    migration.stored = write_tests_of(report, run, tests, checks, migration.problem)


def migrate(
    script: Path, folder: Path, settings: Settings, altered: int | None = None
) -> Migration:
    """`altered` is the number of alterations to check on, by default as many as time allows."""
    stem = _stem(script)
    tests = tests_path(folder, script.name)
    program, report = folder / f"{stem}.py", folder / f"{stem}_report.txt"
    paths = [program, folder / "data" / stem, tests, folder / "data" / tests.stem, report]
    require_new(*paths)
    started = time.monotonic()
    run = run_script(script, settings)
    withhold_messages(run)
    if not run.statements:
        raise RDiscrimError(run.error or f"{script.name} has no R code to migrate.")
    if altered is None:
        altered = affordable(time.monotonic() - started)
    migration, settled = translate(run, settings, altered)
    require_new(*paths)
    Program(
        settled.script, migration.outcomes, program, (settings.folder or script.parent).resolve()
    ).write()
    _test_whole_program(migration, program, tests, settings)
    write_new(report, f"{migration.summary()}\n")
    migration.files = [path for path in paths if path.exists()]
    return migration
