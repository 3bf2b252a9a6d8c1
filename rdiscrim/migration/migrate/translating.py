"""From R's runs of one script or several, to what became of each statement."""

from __future__ import annotations

import contextlib
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence

from rdiscrim.base import set_digits, set_scipen
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.collation import chosen_collation, set_collation
from rdiscrim.migration.migrate.definitions import (
    Definitions,
    files_of,
    place_of,
    translate_uncalled,
)
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, LEFT_IN_R, NOT_NEEDED, outcomes_of
from rdiscrim.migration.migrate.report import Migration
from rdiscrim.migration.migrate.settling import Lessons, settle
from rdiscrim.migration.port.environment import secret_statements
from rdiscrim.migration.run.altered_runs import Alteration
from rdiscrim.migration.run.project_runs import Job
from rdiscrim.migration.translate.core.script import Shared
from rdiscrim.migration.translate.passes import survey
from rdiscrim.random import stream


@contextlib.contextmanager
def _trying_out() -> Iterator[None]:
    """The programs that are tried open no window, and leave this process as it was."""
    os.environ.setdefault("MPLBACKEND", "Agg")
    collation = chosen_collation()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        stream.install(None)
        set_collation(collation)
        set_scipen(0)
        set_digits(7)


def _failure(migration: Migration) -> str | None:
    """A script with some failed statements still has a program, unless its analysis is lost."""
    run, outcomes = migration.run, migration.outcomes
    failed = [each.statement for each in outcomes if each.status == FAILED_IN_R]
    has_worked = any(each.status not in (FAILED_IN_R, NOT_NEEDED) for each in outcomes)
    has_a_model = any(not call.failed for call in run.calls)
    if not failed or (has_worked and (has_a_model or not any(each.analysis for each in failed))):
        return None
    words = [f"the script fails in R, from {run.place(failed[0].file, failed[0].line)} on."]
    changes = [change for each in run.statements for change in each.changes]
    words += [f"R {change}." for change in changes if "missing package" in change]
    takes_arguments = any("commandArgs" in each.text for each in run.statements)
    if takes_arguments and not migration.job.settings.arguments:
        words.append("It reads its command line: give its arguments with --args.")
    return " ".join(words)


def _migration(
    job: Job, alterations: Sequence[Alteration], shared: Shared, lessons: Lessons
) -> Migration:
    run = job.run
    if not run.statements:
        return Migration(job, problem=run.error or f"{run.script.name} has no R code to migrate.")
    try:
        settled = settle(run, job.settings, alterations, shared, lessons)
    except RDiscrimError as error:
        return Migration(job, problem=str(error))
    migration, secret = Migration(job, settled.script, outcomes_of(settled)), secret_statements(run)
    for outcome in migration.outcomes:
        outcome.detail = None if outcome.statement in secret else outcome.detail
    migration.alterations = {each.name: settled.ended.get(each.name) for each in alterations}
    for branch, statement in settled.untaken.items():
        migration.untaken.append((run.place(statement.file, statement.line), str(branch)))
    migration.problem = settled.problem or run.error or _failure(migration)
    return migration


def _definitions(migrations: Sequence[Migration]) -> Definitions:
    return Definitions([(each.script, each.outcomes) for each in migrations if each.script])


def _is_no_worse(new: Migration, old: Migration) -> bool:
    return new.counts[LEFT_IN_R] <= old.counts[LEFT_IN_R] and new.problem == old.problem


def _add_uncalled(migrations: Sequence[Migration]) -> None:
    """In a lone script its own functions, and in a project those of the sourced files too."""
    used = {
        place_of(outcome.statement, files_of(migration.run))
        for migration in migrations
        for outcome in migration.outcomes
        if outcome.translation.defines and outcome.status != NOT_NEEDED
    }
    for migration in migrations:
        files, idle = files_of(migration.run), []
        for outcome in migration.outcomes:
            is_own = outcome.statement.file == migration.run.script.name or len(migrations) > 1
            is_idle = outcome.translation.defines and outcome.status == NOT_NEEDED
            if is_own and is_idle and place_of(outcome.statement, files) not in used:
                idle.append(outcome)
        if migration.script:
            translate_uncalled(migration.script, migration.outcomes, idle)


def translate(jobs: Sequence[Job], altered: Mapping[Job, Sequence[Alteration]]) -> list[Migration]:
    """Where a function comes out as several `def`s, its callers are translated again, for one."""
    shared = Shared(frozenset(word for job in jobs for word in survey.words(job.run)))
    lessons = {job: Lessons() for job in jobs}
    with _trying_out():
        migrations = [_migration(job, altered.get(job, ()), shared, lessons[job]) for job in jobs]
        plans = (each.translation.plan for m in migrations for each in m.outcomes)
        general = frozenset(plan.general_call for plan in plans if plan.general_call)
        shared = Shared(shared.words, _definitions(migrations).common_arguments(), general)
        for at, old in enumerate(migrations):
            functions = (each.translation.defines for each in old.outcomes if each.body)
            if any(function.code in shared.arguments for function in functions if function):
                new = _migration(old.job, altered.get(old.job, ()), shared, lessons[old.job])
                migrations[at] = new if _is_no_worse(new, old) else old
        _definitions(migrations)
        _add_uncalled(migrations)
    for contract in (each for m in migrations if m.script for each in m.script.contracts.values()):
        contract.write()
    _definitions(migrations)
    return migrations
