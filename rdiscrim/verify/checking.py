"""Checking a run's calls, and reporting them by call site."""

from __future__ import annotations

import contextlib
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import TOLERANCE, compare
from rdiscrim.verify.differences import known_difference, mistakes
from rdiscrim.verify.running import Capture, Run
from rdiscrim.verify.twins import Twin, twins_of

STATUSES = ("match", "known difference", "unsupported", "mismatch")  # a site gets its calls' last


@dataclass(frozen=True)
class Verdict:
    capture: Capture
    status: str
    reason: str = ""
    twin: Twin | None = None


def _verdict(capture: Capture, earlier: dict[int, Verdict], tolerance: float) -> Verdict:
    if capture.failed:
        return Verdict(capture, "unsupported", "R stopped with an error in this call.")
    model = earlier.get(capture.fit or 0)
    usable = (
        {capture.fit: model.twin}
        if capture.fit and model and model.twin and model.status != "unsupported"
        else {}
    )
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
    if known := known_difference(twin, theirs, tolerance):
        return Verdict(capture, "known difference", *known)
    if model and model.status == "known difference":
        return Verdict(capture, "known difference", f"as for its model: {model.reason}", twin)
    try:
        findings = compare(twin.result, theirs, tolerance=tolerance).findings
    except RDiscrimError as error:
        return Verdict(capture, "unsupported", f"rdiscrim refuses it: {error}", twin)
    return Verdict(
        capture,
        "mismatch",
        "\n".join(f"{f.field}: {f.detail}" for f in findings if f.status != "match"),
        twin,
    )


@dataclass
class Site:
    """The calls made from one place in the script."""

    verdicts: list[Verdict] = field(default_factory=list)

    @property
    def worst(self) -> Verdict:
        return max(self.verdicts, key=lambda verdict: STATUSES.index(verdict.status))

    def as_json(self) -> dict[str, Any]:
        worst = self.worst
        notes = (note for verdict in self.verdicts for note in mistakes(verdict.capture))
        return {
            "file": worst.capture.file,
            "line": worst.capture.line,
            "function": "predict"
            if worst.capture.name.startswith("predict")
            else worst.capture.name,
            "r": worst.capture.code,
            "python": worst.twin.suggestion() if worst.twin else None,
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
        if self.counts["unsupported"] == len(self.sites):
            return "no call could be repeated in Python, so nothing was verified."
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
        tally = ", ".join(f"{self.counts[status]} {status}" for status in STATUSES)
        versions = ", ".join(f"{name} {version}" for name, version in self.run.versions.items())
        return "\n".join([*lines, f"\n{len(self.sites)} call sites: {tally} ({versions})"]).lstrip()


def check(script: str, run: Run, tolerance: float = TOLERANCE) -> Report:
    verdicts: dict[int, Verdict] = {}
    sites: dict[tuple[str, int, str, str], Site] = {}
    for capture in run.calls:
        verdicts[capture.number] = verdict = _verdict(capture, verdicts, tolerance)
        place = capture.file, capture.line, capture.code, capture.name
        sites.setdefault(place, Site()).verdicts.append(verdict)
    return Report(script, run, list(sites.values()))
