"""R's runs on altered copies of the data, and how many of them there is time for."""

from __future__ import annotations

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from rdiscrim.migration.run import alterations
from rdiscrim.migration.run.project_runs import Job, kept, written_by
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.run.running import Settings, run_script

# By default, what runs within so many seconds is checked on so many alterations.
_BUDGET = {10: len(alterations.ALTERATIONS), 60: 3}
_PATIENCE, _LEAST_SECONDS = 10, 60  # altered data may send a loop round for ever


@dataclass
class Alteration:
    """R's run on altered data."""

    name: str
    run: Run
    settings: Settings


def affordable(seconds: float) -> int:
    """The default number of alterations, where one run takes this long."""
    return next((count for limit, count in _BUDGET.items() if seconds < limit), 1)


def _altered_in_turn(
    jobs: Sequence[Job],
    name: str,
    changed: dict[Path, Path],
    offset: int,
    scratch: Path,
    seconds: float,
) -> dict[Job, Alteration]:
    """What one job writes from the altered files is altered data for those after it."""
    found = {}
    for job in jobs:
        draws = offset and any(statement.seed for statement in job.run.statements)
        if not job.run.error and (draws or job.reads & changed.keys()):
            files = {**job.settings.replaced, **changed}
            timeout = min(job.settings.timeout, max(round(_PATIENCE * seconds), _LEAST_SECONDS))
            settings = replace(
                job.settings, replaced=files, seed_offset=offset, echo=None, timeout=timeout
            )
            found[job] = Alteration(name, run_script(job.script, settings), settings)
            changed = changed | written_by(found[job].run, scratch)
    return found


def altered_jobs(
    jobs: Sequence[Job], count: int, scratch: Path, seconds: float
) -> dict[Job, list[Alteration]]:
    """R's runs on altered copies of the data, which are kept in `scratch`.

    On the user's own data, the jobs took these `seconds`.
    """
    whole = Run(jobs[0].script, [statement for job in jobs for statement in job.run.statements])
    whole.handed_on = {path for job in jobs for path in job.run.handed_on}
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        chains = [
            workers.submit(
                _altered_in_turn, jobs, name, kept(contents, scratch), offset, scratch, seconds
            )
            for name, contents, offset in alterations.altered(whole, count)
        ]
    return {job: [each.result()[job] for each in chains if job in each.result()] for job in jobs}


def altered_runs(
    run: Run, settings: Settings, count: int, scratch: Path, seconds: float
) -> list[Alteration]:
    job = Job(run, settings)
    return altered_jobs([job], count, scratch, seconds)[job]
