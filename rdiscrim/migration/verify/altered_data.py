"""A port that matches on the user's data, beside its script on altered copies of them."""

from __future__ import annotations

import filecmp
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rdiscrim.errors import listing
from rdiscrim.migration.port.environment import (
    nameable_inputs,
    secret_statements,
    withhold_messages,
)
from rdiscrim.migration.port.expectations import expectations, follow_user
from rdiscrim.migration.port.port_report import PortReport, run_and_check
from rdiscrim.migration.port.variable_checks import VariableCheck
from rdiscrim.migration.run.altered_runs import Alteration, affordable, altered_runs
from rdiscrim.migration.run.dataflow import draws, flow_of, is_plot
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.verify.checking import Checker

ALTERED_STATUSES = ("match", "mismatch", "stopped", "inconclusive")
MATCH, MISMATCH, STOPPED, INCONCLUSIVE = ALTERED_STATUSES


@dataclass(frozen=True)
class AlteredCheck:
    """`kept` has each altered file that was kept, with the user's file that it stands for."""

    name: str
    status: str
    reason: str = ""
    differing: Sequence[VariableCheck] = ()
    kept: Mapping[Path, Path | None] = field(default_factory=dict)
    seed_offset: int = 0

    def lines(self, port: str) -> Iterator[str]:
        yield f"{self.name}: {self.reason}" if self.reason else self.name
        for check in self.differing[:1]:
            yield from (f"  {line}" for line in check.lines(port))
        if later := [check.expected.label for check in self.differing[1:]]:
            yield f"  and later: {listing(later)}"
        for copy, original in self.kept.items():
            yield f"  the altered {original.name if original else 'file'} is kept as {copy}"
        if self.seed_offset:
            yield f"  every seed was raised by {self.seed_offset}"

    def as_json(self) -> dict[str, Any]:
        return {
            "data": self.name,
            "status": self.status,
            "reason": self.reason or None,
            "differing": [check.as_json() for check in self.differing],
            "kept": [
                {"path": str(copy), "in_place_of": original and str(original)}
                for copy, original in self.kept.items()
            ],
            "seed_offset": self.seed_offset,
        }


def _why_r_stopped(first: Run, altered: Run) -> str | None:
    known = {(each.file, each.line) for each in first.statements if each.error}
    for each in altered.statements:
        if each.error and (each.file, each.line) not in known and not is_plot(each.code):
            error = " ".join(each.error.split())
            return f"R fails at {altered.place(each.file, each.line)}: {error}"
    return altered.error


def _with_own_copies(replaced: Mapping[Path, Path], port: PortReport, run: Run) -> dict[Path, Path]:
    """A port in another folder may read a copy of the script's file, which is altered alike."""
    found = dict(replaced)
    for original, altered in replaced.items():
        beside = port.path.parent / os.path.relpath(original, run.script.parent)
        for own in filter(Path.is_file, {beside.resolve(), *port.ran.inputs}):
            if filecmp.cmp(own, original, shallow=False):
                found.setdefault(own, altered)
    return found


def _accidents(run: Run, tolerance: float) -> dict[int, str]:
    """For each statement that rests on a call in which R's answer is no standard, the reason."""
    found = dict[int, str]()
    for verdict in Checker(tolerance).report(run).verdicts:
        if verdict.status == "known difference" or (
            verdict.status == "unsupported" and verdict.twin
        ):
            place = run.place(verdict.capture.file, verdict.capture.line)
            found.setdefault(verdict.capture.statement, f"at {place}, {verdict.reason}")
    for step in flow_of(run):
        for earlier in (*step.needs, *(step.draws_after if draws(step) else ())):
            if earlier.statement.number in found:
                found.setdefault(step.statement.number, found[earlier.statement.number])
    return found


def _judged(alteration: Alteration, report: PortReport) -> AlteredCheck:
    """What the port gave before an error is not silent, as the user would see the error."""
    name = alteration.name
    if report.error:
        return AlteredCheck(name, STOPPED, report.error)
    lacking = [check for check in report.checks if check.required and check.unchecked]
    wrong = [c for c in report.checks if c.differs or (c.required and c.status == "missing")]
    accidents = _accidents(alteration.run, report.judge.tolerance) if wrong else {}
    if differing := [check for check in wrong if check.expected.statement not in accidents]:
        return AlteredCheck(name, MISMATCH, differing=differing)
    if wrong:
        return AlteredCheck(name, INCONCLUSIVE, accidents[wrong[0].expected.statement])
    if lacking:
        return AlteredCheck(name, INCONCLUSIVE, f"{lacking[0].expected.label} is not comparable")
    return AlteredCheck(name, MATCH)


def _kept(alteration: Alteration, run: Run) -> dict[Path, Path | None]:
    """Copies of the altered files, in a new folder that only the user can read."""
    replaced, found = alteration.settings.replaced, dict[Path, Path | None]()
    if not replaced:
        return found
    prefix = "rdiscrim-" + re.sub(r"\W+", "-", alteration.name).strip("-") + "-"
    folder = Path(tempfile.mkdtemp(prefix=prefix))
    nameable = nameable_inputs(run, secret_statements(run))
    for number, (original, altered) in enumerate(replaced.items(), 1):
        name = original.name if original in nameable else f"file{original.suffix}"
        copy = folder / (name if len(replaced) == 1 else f"{number}_{name}")
        shutil.copyfile(altered, copy)
        found[copy] = original if original in nameable else None
    return found


def _checked(
    alteration: Alteration,
    run: Run,
    port: PortReport,
    pairs: Mapping[str, str],
    waived: Collection[str],
) -> AlteredCheck:
    theirs, settings = alteration.run, alteration.settings
    withhold_messages(theirs)
    if reason := _why_r_stopped(run, theirs):
        return AlteredCheck(alteration.name, INCONCLUSIVE, reason)
    expected = expectations(theirs, settings.folder)
    follow_user(expected, pairs, waived)
    for_port = replace(settings, replaced=_with_own_copies(settings.replaced, port, run))
    found = _judged(
        alteration, run_and_check(theirs, port.path, expected, for_port, port.judge.tolerance)
    )
    if found.status in (MISMATCH, STOPPED):
        return replace(found, kept=_kept(alteration, run), seed_offset=settings.seed_offset)
    return found


def check_on_altered_data(
    run: Run,
    port: PortReport,
    pairs: Mapping[str, str],
    waived: Collection[str],
    count: int | None,
    seconds: float,
) -> list[AlteredCheck]:
    """Without a `count`, as many as there is time for, if the first check took these `seconds`."""
    count = affordable(seconds) if count is None else count
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as scratch:
        alterations = altered_runs(run, port.settings, count, Path(scratch), seconds)
        return [_checked(each, run, port, pairs, waived) for each in alterations]
