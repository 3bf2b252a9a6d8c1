"""A whole migration of a script or a project: R's runs, the translation, and the written files."""

from __future__ import annotations

import re
import site
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from importlib.machinery import PathFinder
from pathlib import Path

from rdiscrim.comparison.forms import grids_in
from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.migration.migrate.modules import Module, modules_of
from rdiscrim.migration.migrate.notebook import Notebook
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, PORTED, Outcome
from rdiscrim.migration.migrate.packaging import pyproject
from rdiscrim.migration.migrate.program import ModuleProgram, Program, PytestProgram
from rdiscrim.migration.migrate.report import Migration, ProjectMigration
from rdiscrim.migration.migrate.translating import translate
from rdiscrim.migration.new_files import require_new, write_new
from rdiscrim.migration.port.environment import withhold_messages
from rdiscrim.migration.port.expectations import Expected, expectations
from rdiscrim.migration.port.outputs import relative_name
from rdiscrim.migration.port.port_report import run_and_check
from rdiscrim.migration.port.port_tests import write_tests_of
from rdiscrim.migration.run.altered_runs import affordable, altered_jobs
from rdiscrim.migration.run.project_runs import DOCUMENTS, Job, is_test, run_project
from rdiscrim.migration.run.running import Settings, run_script
from rdiscrim.migration.translate.core.types import Function, Mixed, holds_handles, is_for_drawing
from rdiscrim.migration.verify.writing import data_folder, tests_path


def _names(files: Iterable[Path]) -> dict[Path, str]:
    """For each file, a name that no other has, and that hides no module which may be imported."""
    taken, names = {*sys.stdlib_module_names, "conftest", "rdiscrim", "tests"}, dict[Path, str]()
    libraries = [*site.getsitepackages(), site.getusersitepackages()]
    for file in files:
        name = re.sub(r"\W", "_", file.stem)
        name = (
            f"{name}_analysis" if name in taken or PathFinder.find_spec(name, libraries) else name
        )
        for folder in (*(each.name for each in file.parents), *"123456789"):
            if name.lower() not in map(str.lower, names.values()):
                break
            name = re.sub(r"\W", "_", f"{name}_{folder}")
        names[file] = name
    return names


def _is_testable(each: Expected, outcome: Outcome) -> bool:
    columns = (column for grid in grids_in(each.value) for column in grid.columns)
    if any(column.spells_computed_numbers for column in columns):  # a digest would be too exact
        return False
    if each.kind != "variable":
        return outcome.is_steady and (outcome.status == PORTED or each.kind == "file")
    variable = outcome.translation.variables.get(each.name)
    if (
        not variable
        or variable.in_package
        or not outcome.is_steady
        or is_for_drawing(variable.type)
    ):
        return False
    return not isinstance(variable.type, Function | Mixed) and not holds_handles(variable.type)


def _test_whole_program(migration: Migration, programs: Mapping[Job, Path], tests: Path) -> None:
    """Run the written program by itself, compare it with R once more, and write its tests."""
    job, run = migration.job, migration.run
    by_number = {each.statement.number: each for each in migration.outcomes}
    expected = expectations(run, job.settings.folder)
    folder = job.settings.folder_of(job.script)
    unsteady = (each.statement for each in migration.outcomes if not each.is_steady)
    varying = {relative_name(o.path, folder) for each in unsteady for o in each.outputs}
    expected = [each for each in expected if not (each.kind == "file" and each.name in varying)]
    expected = [each for each in expected if _is_testable(each, by_number[each.statement])]
    for each in expected:
        if each.kind == "variable":
            each.spellings = [by_number[each.statement].translation.variables[each.name].python]
    earlier = {programs[each]: each.run for each in job.upstream() if each in programs}
    settings = replace(job.settings, replaced={}, earlier=list(earlier))
    report = run_and_check(run, programs[job], expected, settings, TOLERANCE)
    checks = [each for each in (*report.variables, *report.outputs) if each.passed or each.differs]
    differing = [check.expected.label for check in checks if check.differs]
    if report.error or differing:
        fault = report.error or f"{listing(differing)} differed from R's"
        migration.problem = migration.problem or f"when the whole program was run, {fault}."
    runs = list(earlier.values())
    migration.stored = write_tests_of(report, run, tests, checks, migration.problem, runs)
    wanted = (each for each in report.checks if each.required and not each.excused)
    if untested := [each.expected.label for each in wanted if each.unchecked]:
        migration.stored += f"\nThe tests cannot compare {listing(untested)}."


def _write_program(migration: Migration, path: Path, modules: Mapping[Path, Module]) -> None:
    job = migration.job
    assert migration.script
    parts = migration.script, migration.outcomes
    folder = job.settings.folder_of(job.script)
    if is_test(job.script):
        PytestProgram(*parts, path, folder, modules).write()
    else:
        is_lacking = bool(migration.problem and migration.counts[FAILED_IN_R])
        Program(*parts, path, folder, modules).write(is_lacking)
    if job.script.suffix.lower() in DOCUMENTS:
        Notebook(*parts, path.with_suffix(".ipynb"), folder, modules).write_notebook()


def _translated(
    jobs: Sequence[Job], altered: int | None, started: float, scratch: Path
) -> list[Migration]:
    for job in jobs:
        withhold_messages(job.run)
    seconds = time.monotonic() - started
    count = affordable(seconds / len(jobs)) if altered is None else altered
    return translate(jobs, altered_jobs(jobs, count, scratch, seconds))


def _own_paths(program: Path, tests: Path) -> list[Path]:
    data = program.parent / "data" / program.stem
    return [program, program.with_suffix(".ipynb"), data, tests, data_folder(tests)]


def migrate(
    script: Path, folder: Path, settings: Settings, altered: int | None = None
) -> Migration:
    """`altered` is the number of alterations to check on, by default as many as time allows."""
    name, tests = _names([script])[script], tests_path(folder, script.name)
    program, report = folder / f"{name}.py", folder / f"{name}_report.txt"
    require_new(*(paths := [*_own_paths(program, tests), report]))
    started = time.monotonic()
    job = Job(run_script(script, settings), settings)
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as scratch:
        (migration,) = _translated([job], altered, started, Path(scratch))
    if not migration.script:
        raise RDiscrimError(str(migration.problem))
    require_new(*paths)
    _write_program(migration, program, {})
    if not is_test(script):
        _test_whole_program(migration, {job: program}, tests)
    write_new(report, f"{migration.summary()}\n")
    migration.files = [path for path in paths if path.exists()]
    return migration


def _write_project(project: ProjectMigration, folder: Path) -> None:
    written = [each for each in project.migrations if each.script]
    modules = modules_of([(each.script, each.outcomes) for each in written if each.script])
    names, tests = _names([*modules, *(each.job.script for each in written)]), folder / "tests"
    for file, module in modules.items():
        module.name = names[file] if names[file].isidentifier() else f"r_{names[file]}"
        path = folder / f"{module.name}.py"
        if not module.is_empty:
            ModuleProgram(module.script, module.outcomes, path, folder, modules).write()
    for migration in written:
        script = migration.job.script
        path = (tests if is_test(script) else folder) / f"{names[script]}.py"
        project.programs[migration.job] = path
        _write_program(migration, path, modules)
    project.modules = modules
    for migration in written:
        name = f"test_{names[migration.job.script]}_against_r.py"
        if not is_test(migration.job.script):
            _test_whole_program(migration, project.programs, tests / name)
    write_new(folder / "pyproject.toml", pyproject(project.root.name, folder, modules.values()))


def _require_empty(folder: Path) -> None:
    if folder.is_dir() and any(folder.iterdir()):
        raise RDiscrimError(f"{folder} is not empty. Delete it, or write to another folder.")


def migrate_project(
    root: Path, folder: Path, settings: Settings, altered: int | None = None
) -> ProjectMigration:
    """Every script and document under `root`, as one Python project in a `folder` of its own."""
    root, started = root.resolve(), time.monotonic()
    _require_empty(folder)
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as name:
        jobs = run_project(root, settings, scratch := Path(name))
        project = ProjectMigration(root, _translated(jobs, altered, started, scratch))
    _require_empty(folder)
    _write_project(project, folder)
    write_new(folder / "report.txt", f"{project.summary()}\n")
    project.files = sorted(path for path in folder.rglob("*") if path.is_file())
    return project
