"""R's runs on altered copies of the data, and how many of them there is time for."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from rdiscrim.migration.run import alterations
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.run.running import Settings, run_script

# By default, what runs within so many seconds is checked on so many alterations.
_BUDGET = {10: len(alterations.ALTERATIONS), 60: 3}


@dataclass
class Alteration:
    """R's run on altered data."""

    name: str
    run: Run
    settings: Settings


def affordable(seconds: float) -> int:
    """The default number of alterations, where one run takes this long."""
    return next((count for limit, count in _BUDGET.items() if seconds < limit), 1)


def altered_runs(run: Run, settings: Settings, count: int, scratch: Path) -> list[Alteration]:
    """R's runs on altered copies of the data, which are kept in `scratch`."""
    planned = []
    for number, (name, contents, offset) in enumerate(alterations.altered(run, count)):
        replaced = {
            path: scratch / f"{number}_{at}{path.suffix}" for at, path in enumerate(contents)
        }
        for path, content in contents.items():
            replaced[path].write_bytes(content)
        planned.append((name, replace(settings, replaced=replaced, seed_offset=offset, echo=None)))
    with ThreadPoolExecutor(os.cpu_count()) as workers:
        runs = workers.map(lambda each: run_script(run.script, each[1]), planned)
        return [
            Alteration(name, found, each) for (name, each), found in zip(planned, runs, strict=True)
        ]
