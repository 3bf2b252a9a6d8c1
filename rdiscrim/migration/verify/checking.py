"""Checking a run's calls, and reporting them by call site."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.collation import Collation, collating
from rdiscrim.migration.run.run_records import Capture, Run
from rdiscrim.migration.verify.accidents import met_a_tie
from rdiscrim.migration.verify.differences import Difference, known_difference, nearest_imitation
from rdiscrim.migration.verify.notes import mistakes
from rdiscrim.migration.verify.spelling import python_call
from rdiscrim.migration.verify.twin_calls import TwinCall, twins_of
from rdiscrim.migration.verify.workflow_differences import known_accident, why_unrepeatable
from rdiscrim.migration.verify.workflow_twins import workflow_twins
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import compare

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
    collation: Collation = "en_US"

    @property
    def sorts_text(self) -> bool:
        """Whether an argument has text that is not yet a factor."""
        values = [self.capture.values[name] for name in self.capture.values]
        columns = [c for v in values if v for c in (v["values"] if v["type"] == "list" else [v])]
        return any(c and c["type"] == "character" and len(c["values"]) > 1 for c in columns)

    def notes(self) -> Iterator[str]:
        yield from mistakes(self.capture)
        if self.twin and self.twin.seeded and self.status == "match" and self.capture.seed:
            yield "it uses random numbers: call rd.set_seed and make the same draws before it."
        if self.twin and self.collation != "en_US" and self.sorts_text:
            yield f'R sorted text by {self.collation}: call rd.set_collation("{self.collation}").'
        if self.twin and self.capture.constants:
            yield f"{listing(self.capture.constants)} is written out as its value in this run."


def _mismatch(twin: TwinCall, theirs: Any, tolerance: float) -> Verdict:
    findings = compare(twin.compared, theirs, tolerance=tolerance).findings
    wrong = [finding for finding in findings if finding.status != "match"]
    pooled = isinstance(twin.result, Fit) and model_of(twin.result).rule.discriminants
    unaffected = (*_BEFORE_THE_CUT, "means") if pooled else _BEFORE_THE_CUT  # only W is robust then
    if all(finding.field not in unaffected for finding in wrong) and met_a_tie(twin.result):
        reason = "ellipsoids or rows tie in method mve, where rounding decides R's choice."
        return Verdict(twin.capture, "unsupported", reason, twin)
    return Verdict(
        twin.capture, "mismatch", "\n".join(f"{f.field}: {f.detail}" for f in wrong), twin
    )


def _workflow_verdict(twin: TwinCall, theirs: Any, tolerance: float) -> Verdict:
    try:
        if reason := known_accident(twin, theirs, tolerance):
            return Verdict(twin.capture, "known difference", reason, twin, Difference((), twin))
        if reason := why_unrepeatable(twin):
            return Verdict(twin.capture, "unsupported", reason, twin)
        return _mismatch(twin, theirs, tolerance)
    except RDiscrimError as error:
        return Verdict(twin.capture, "unsupported", f"rdiscrim refuses it: {error}", twin)


def _verdict(capture: Capture, earlier: dict[int, Verdict], tolerance: float) -> Verdict:
    if capture.failed:
        return Verdict(capture, "unsupported", "R stopped with an error in this call.")
    model = earlier.get(capture.fit or 0)
    usable = model.twin if model and model.status != "unsupported" else None
    try:
        twins = (workflow_twins if capture.workflow else twins_of)(capture, usable)
    except RDiscrimError as error:
        return Verdict(capture, "unsupported", str(error))
    theirs = wire.decode(capture.result)
    for twin in (*twins, *(replace(twin, seeded=True) for twin in twins if capture.seed)):
        with contextlib.suppress(RDiscrimError):
            if compare(twin.compared, theirs, tolerance=tolerance):
                return Verdict(capture, "match", "", twin)
    twin = twins[-1]
    if capture.workflow:
        return _workflow_verdict(
            next((each for each in twins if each.runs), twin), theirs, tolerance
        )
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
    """The calls made from one place in the script. An `optional` one need not be repeatable."""

    verdicts: list[Verdict] = field(default_factory=list)
    analysis: bool = False
    optional: bool = False

    @property
    def worst(self) -> Verdict:
        return max(self.verdicts, key=lambda verdict: STATUSES.index(verdict.status))

    @property
    def repeated(self) -> bool:
        """Whether Python accepted every call. It may refuse one for a known difference."""
        return all(v.status != "unsupported" and v.twin and v.twin.runs for v in self.verdicts)

    @property
    def uses_a_stored_model(self) -> bool:
        """If so, only a port that reads the model too can repeat its predictions."""
        capture = self.worst.capture
        return capture.name.startswith("predict") and not capture.fit and not capture.failed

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
            "analysis": self.analysis,
        }


@dataclass
class Report:
    script: str
    run: Run
    sites: list[Site]

    @property
    def verdicts(self) -> list[Verdict]:
        return [verdict for site in self.sites for verdict in site.verdicts]

    @property
    def counts(self) -> Counter[str]:
        return Counter(site.worst.status for site in self.sites)

    def failure(self, has_port: bool) -> str | None:
        """Why the script's analysis cannot be verified."""
        if self.run.error:
            return self.run.error
        failed = [each for each in self.run.statements if each.error and each.analysis]
        if failed:
            place = self.run.place(failed[0].file, failed[0].line)
            return f"the analysis failed in R at {place}: {failed[0].error}"
        sites = [site for site in self.sites if site.analysis and not site.optional]
        sites = [site for site in sites if not (has_port and site.uses_a_stored_model)]
        if count := sum(not site.repeated for site in sites):
            return f"{count} of {len(self.sites)} call sites could not be repeated in Python."
        return None

    @property
    def problem(self) -> str | None:
        """Why the calls alone do not verify the script, mismatches aside."""
        if failure := self.run.error if self.run.is_all_analysis else self.failure(has_port=False):
            return failure
        if not any(site.repeated and not site.optional for site in self.sites):
            return (
                "no call to lda, qda, mahalanobis or another classifier, so nothing was verified. "
                "To check any other script, give its PORT."
            )
        return None

    def lasting_problem(self, has_port: bool = False) -> str | None:
        """What a written test must fail with. It quotes nothing of the data."""
        if (self.failure(has_port) if has_port else self.problem) or self.counts["mismatch"]:
            return "rdiscrim verify could not verify the script itself. Run it to see why."
        return None

    def as_json(self) -> dict[str, Any]:
        return {
            "script": self.script,
            "versions": self.run.versions,
            "calls": [site.as_json() for site in self.sites],
            "counts": {status: self.counts[status] for status in STATUSES},
            "error": self.problem,
        }


class Checker:
    """Gives each call its verdict once. It may be told of calls while R is still running.

    R's collation is known only at the end, so a call under another than en_US is repeated then.
    """

    def __init__(self, tolerance: float = TOLERANCE) -> None:
        self._tolerance, self._verdicts = tolerance, dict[int, Verdict]()

    def verdict(self, capture: Capture, collation: Collation = "en_US") -> Verdict:
        known = self._verdicts.get(capture.number)
        if not known or known.collation != collation:
            with collating(collation):
                found = _verdict(capture, self._verdicts, self._tolerance)
            self._verdicts[capture.number] = replace(found, collation=collation)
        return self._verdicts[capture.number]

    def report(self, run: Run, on_progress: Callable[[str], None] | None = None) -> Report:
        sites: dict[tuple[str, int, str, str], Site] = {}
        analysis = {statement.number for statement in run.statements if statement.analysis}
        order = {statement.number: at for at, statement in enumerate(run.statements)}
        collations, current = dict[int, Collation](), run.collation
        for statement in run.statements:
            collations[statement.number] = current = statement.collation or current
        calls, optional = [*run.calls, *run.other_calls], {each.number for each in run.other_calls}
        for done, capture in enumerate(
            sorted(calls, key=lambda each: order.get(each.statement, 0))
        ):
            if on_progress:
                on_progress(f"Python has repeated {done} of {len(calls)} calls")
            place = capture.file, capture.line, capture.code, capture.name
            site = sites.setdefault(place, Site(optional=capture.number in optional))
            site.verdicts.append(self.verdict(capture, collations.get(capture.statement, current)))
            site.analysis |= capture.statement in analysis
        return Report(run.script.name, run, list(sites.values()))


def check(script: str, run: Run, tolerance: float = TOLERANCE) -> Report:
    return replace(Checker(tolerance).report(run), script=script)
