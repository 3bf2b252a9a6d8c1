"""Checking a run's calls, and reporting them by call site."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.migration.run.records import Capture, Run
from rdiscrim.migration.verify.accidents import met_a_tie
from rdiscrim.migration.verify.differences import Difference, known_difference, nearest_imitation
from rdiscrim.migration.verify.notes import mistakes
from rdiscrim.migration.verify.spelling import python_call
from rdiscrim.migration.verify.twin_calls import TwinCall, twins_of
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import TOLERANCE, compare

STATUSES = ("match", "known difference", "unsupported", "mismatch")  # a site gets its calls' last


# What does not depend on which rows method mve keeps.
_BEFORE_THE_CUT = ("prior", "counts", "lev", "N", "n_obs")


@dataclass(frozen=True)
class Verdict:
    capture: Capture
    status: str
    reason: str = ""
    twin: TwinCall | None = None
    difference: Difference | None = None

    def notes(self) -> Iterator[str]:
        yield from mistakes(self.capture)
        if self.twin and self.twin.seeded and self.status == "match" and self.capture.seed:
            yield "it uses random numbers: call rd.set_seed and make the same draws before it."
        if self.twin and self.capture.constants:
            yield f"{listing(self.capture.constants)} is written out as its value in this run."


def _mismatch(twin: TwinCall, theirs: Any, tolerance: float) -> Verdict:
    findings = compare(twin.result, theirs, tolerance=tolerance).findings
    wrong = [finding for finding in findings if finding.status != "match"]
    pooled = isinstance(twin.result, Fit) and model_of(twin.result).rule.discriminants
    unaffected = (*_BEFORE_THE_CUT, "means") if pooled else _BEFORE_THE_CUT  # only W is robust then
    if all(finding.field not in unaffected for finding in wrong) and met_a_tie(twin.result):
        reason = "ellipsoids or rows tie in method mve, where rounding decides R's choice."
        return Verdict(twin.capture, "unsupported", reason, twin)
    return Verdict(
        twin.capture, "mismatch", "\n".join(f"{f.field}: {f.detail}" for f in wrong), twin
    )


def _verdict(capture: Capture, earlier: dict[int, Verdict], tolerance: float) -> Verdict:
    if capture.failed:
        return Verdict(capture, "unsupported", "R stopped with an error in this call.")
    model = earlier.get(capture.fit or 0)
    usable = model.twin if model and model.status != "unsupported" else None
    try:
        twins = twins_of(capture, usable)
    except RDiscrimError as error:
        return Verdict(capture, "unsupported", str(error))
    theirs = wire.decode(capture.result)
    for twin in (*twins, *(replace(twin, seeded=True) for twin in twins if capture.seed)):
        with contextlib.suppress(RDiscrimError):
            if compare(twin.result, theirs, tolerance=tolerance):
                return Verdict(capture, "match", "", twin)
    twin = twins[-1]
    if known := known_difference(twin, theirs, tolerance, model.difference if model else None):
        # For these two, a user can write the Python that gives R's result.
        shown = known.imitation if known.reasons in (("as_printed",), ("center",)) else twin
        return Verdict(capture, "known difference", str(known), shown, known)
    try:
        return _mismatch(twin if twin.runs else nearest_imitation(twin), theirs, tolerance)
    except RDiscrimError as error:
        return Verdict(capture, "unsupported", f"rdiscrim refuses it: {error}", twin)


@dataclass
class Site:
    """The calls made from one place in the script."""

    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def worst(self) -> Verdict:
        return max(self.verdicts, key=lambda verdict: STATUSES.index(verdict.status))

    @property
    def ran(self) -> bool:
        """Whether Python accepted every call. It may refuse one for a known difference."""
        return all(verdict.twin and verdict.twin.runs for verdict in self.verdicts)

    def as_json(self) -> dict[str, Any]:
        worst = self.worst
        notes = (note for verdict in self.verdicts for note in verdict.notes())
        return {
            "file": worst.capture.file,
            "line": worst.capture.line,
            "function": "predict"
            if worst.capture.name.startswith("predict")
            else worst.capture.name,
            "r": worst.capture.code,
            "python": python_call(worst.twin) if worst.twin and worst.twin.runs else None,
            "status": worst.status,
            "reason": worst.reason or None,
            "times": len(self.verdicts),
            "times_matched": sum(verdict.status == "match" for verdict in self.verdicts),
            "notes": list(dict.fromkeys(notes)),
        }


@dataclass
class Report:
    script: str
    run: Run
    sites: list[Site]

    @property
    def counts(self) -> Counter[str]:
        return Counter(site.worst.status for site in self.sites)

    @property
    def problem(self) -> str | None:
        """Why the script as a whole was not verified."""
        if self.run.error:
            return self.run.error
        if not self.sites:
            return "no call to lda, qda, mahalanobis or a textbook rule, so nothing was verified."
        if count := sum(site.worst.status == "unsupported" or not site.ran for site in self.sites):
            return f"{count} of {len(self.sites)} call sites could not be repeated in Python."
        return None

    @property
    def exit_status(self) -> int:
        return 1 if self.counts["mismatch"] else 2 if self.problem else 0

    def as_json(self) -> dict[str, Any]:
        return {
            "script": self.script,
            "versions": self.run.versions,
            "calls": [site.as_json() for site in self.sites],
            "counts": {status: self.counts[status] for status in STATUSES},
            "error": self.problem,
        }

    def __str__(self) -> str:
        lines = []
        for call in (site.as_json() for site in self.sites):
            where = (
                f"line {call['line']}"
                if call["file"] == self.script
                else f"{call['file']}:{call['line']}"
            )
            times = (
                f" ({call['times_matched']} of {call['times']} calls match)"
                if call["times"] > 1
                else ""
            )
            lines += [f"{where}: {call['status']}{times}", f"  R       {call['r']}"]
            details = [
                ("Python", call["python"]),
                ("reason", call["reason"]),
                *(("note", n) for n in call["notes"]),
            ]
            lines += [
                f"  {title:7} " + text.replace("\n", "\n" + " " * 10)
                for title, text in details
                if text
            ]
        totals = ", ".join(f"{self.counts[status]} {status}" for status in STATUSES)
        versions = ", ".join(f"{name} {version}" for name, version in self.run.versions.items())
        return "\n".join(
            [*lines, f"\n{len(self.sites)} call sites: {totals} ({versions})"]
        ).lstrip()


def check(script: str, run: Run, tolerance: float = TOLERANCE) -> Report:
    verdicts: dict[int, Verdict] = {}
    sites: dict[tuple[str, int, str, str], Site] = {}
    for capture in run.calls:
        verdicts[capture.number] = verdict = _verdict(capture, verdicts, tolerance)
        place = capture.file, capture.line, capture.code, capture.name
        sites.setdefault(place, Site()).verdicts.append(verdict)
    return Report(script, run, list(sites.values()))
