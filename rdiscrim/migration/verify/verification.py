"""All that `verify` found, as text with the summary first, and as JSON."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rdiscrim.migration.port.port_report import PortReport
from rdiscrim.migration.port.variable_checks import VARIABLE_STATUSES, VariableCheck
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.verify.altered_data import (
    ALTERED_STATUSES,
    INCONCLUSIVE,
    MATCH,
    MISMATCH,
    STOPPED,
    AlteredCheck,
)
from rdiscrim.migration.verify.checking import STATUSES, Report

_MOST_LISTED = 10  # entries of a section, without --all
_NO_PORT = "Only rdiscrim is checked, not your own code. For that: rdiscrim verify SCRIPT PORT.py"
_ALTERED_TITLES = {
    MISMATCH: "On altered data, the port silently differs from R",
    STOPPED: "On altered data, the port stopped where R did not",
    INCONCLUSIVE: "Altered data that prove nothing",
    MATCH: "Altered data on which the port matches",
}

Entry = Sequence[str]


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _totals(checks: list[VariableCheck], noun: str) -> str:
    counts = (f"{sum(c.status == status for c in checks)} {status}" for status in VARIABLE_STATUSES)
    return f"{_counted(len(checks), noun)}: {', '.join(counts)}"


def _where(statement: Statement) -> dict[str, Any]:
    return {"file": statement.file, "line": statement.line}


@dataclass(frozen=True)
class Verification:
    calls: Report
    port: PortReport | None = None
    show_all: bool = False
    altered: Sequence[AlteredCheck] | None = None  # None if it was not tried

    @property
    def problem(self) -> str | None:
        if not self.port:
            return self.calls.problem
        problems = [self.calls.failure(has_port=True), self.port.problem]
        return "\n".join(filter(None, problems)) or None

    @property
    def exit_status(self) -> int:
        if self.calls.counts["mismatch"] or (self.port and self.port.differs) or self._broken:
            return 1
        return 2 if self.problem else 0

    @property
    def lasting_problem(self) -> str | None:
        """What a port's written tests must fail with, since none of the others would."""
        assert self.port
        if self._broken:
            return f"the port differed from R on altered data: {self._broken[0].name}."
        return self.calls.lasting_problem(has_port=True) or self.port.lasting_problem

    @property
    def _broken(self) -> list[AlteredCheck]:
        return [each for each in self.altered or () if each.status == MISMATCH]

    @property
    def _failed(self) -> list[Statement]:
        return [statement for statement in self.calls.run.statements if statement.error]

    def as_json(self) -> dict[str, Any]:
        statements = self.calls.run.statements
        found = {
            **self.calls.as_json(),
            "error": self.problem,
            "failed": [
                {**_where(each), "error": each.error, "analysis": each.analysis}
                for each in self._failed
            ],
            "changes": [
                {**_where(each), "change": change} for each in statements for change in each.changes
            ],
            "port": str(self.port.path) if self.port else None,
        }
        if self.port:
            found["variables"] = [check.as_json() for check in self.port.variables]
            found["variable_counts"] = {s: self.port.counts[s] for s in VARIABLE_STATUSES}
            found["outputs"] = [check.as_json() for check in self.port.outputs]
            found["altered"] = [each.as_json() for each in self.altered or ()]
            found["only_printed"] = [
                {"file": check.expected.file, "line": check.expected.line}
                for check in self.port.outputs
                if check.unchecked and check.expected.result and not check.excused
            ]
        return found

    def _summary(self) -> Iterator[str]:
        run, counts = self.calls.run, self.calls.counts
        subject = f"{self.port.path.name} against " if self.port else "rdiscrim against "
        verdict = ("verified", "mismatch", "not verified")[self.exit_status]
        if self.port and not self.exit_status:
            checks = [check for check in self.port.checks if check.expected.analysis]
            partial = any(not (c.passed or c.excused) or c.expected.repeated for c in checks)
            verdict += ", but for the values below that were not compared" if partial else ""
        verdict += " on altered data" if self._broken else ""
        yield f"{subject}{self.calls.script}: {verdict}"
        if self.port:
            yield _totals(self.port.variables, "variable")
            if outputs := [check for check in self.port.outputs if not check.excused]:
                yield _totals(outputs, "output")
        totals = ", ".join(f"{counts[status]} {status}" for status in STATUSES)
        versions = [
            f"{name} {run.versions[name]}" for name in ("R", "MASS") if name in run.versions
        ]
        yield f"{_counted(len(self.calls.sites), 'call site')}: {totals} ({', '.join(versions)})"
        analysis = sum(statement.analysis for statement in run.statements)
        statements = _counted(len(run.statements), "statement")
        yield f"{statements}: {analysis} in the analysis, {len(self._failed)} failed in R"
        if self.altered:
            found = Counter(each.status for each in self.altered)
            totals = ", ".join(f"{found[status]} {status}" for status in ALTERED_STATUSES)
            yield f"{_counted(len(self.altered), 'alteration')} of the data: {totals}"
        elif self.altered is not None:
            yield "Nothing to alter: the script reads no table as text, and draws no numbers."
        sorts_otherwise = run.collation != "en_US" and any(
            v.sorts_text for v in self.calls.verdicts
        )
        if self.port and sorts_otherwise and b"set_collation" not in self.port.path.read_bytes():
            yield f'To sort text as R did, begin the port with rd.set_collation("{run.collation}").'
        if not self.port:
            yield _NO_PORT
        elif aside := sum(c.unchecked and not c.expected.analysis for c in self.port.variables):
            yield f"Not compared, but outside the analysis: {_counted(aside, 'variable')}"

    def _section(self, title: str, entries: Iterable[Entry]) -> Iterator[str]:
        entries = list(entries)
        shown = entries if self.show_all else entries[:_MOST_LISTED]
        if entries:
            yield f"\n{title}"
        yield from (textwrap.indent(line, "  ") for entry in shown for line in entry)
        if len(shown) < len(entries):
            yield f"  and {len(entries) - len(shown)} more (--all)"

    def _variables(self, port: PortReport) -> Iterator[str]:
        def entries(checks: Iterable[VariableCheck]) -> list[Entry]:
            return [[*check.lines(port.path.name)] for check in checks]

        differing = entries(check for check in port.checks if check.differs)
        known = (check for check in port.checks if check.status == "known difference")
        unchecked = [c for c in port.checks if c.unchecked and not (c.waived or c.excused)]
        optional = [check for check in unchecked if not check.required]
        yield from self._section("The port did not finish", [[port.error]] if port.error else [])
        yield from self._section("First divergence", differing[:1])
        yield from self._section("Later mismatches", differing[1:])
        yield from self._section("Known differences", entries(known))
        yield from self._section(
            "Results that were not compared", entries(c for c in unchecked if c.required)
        )
        yield from self._section("Waived", entries(c for c in port.checks if c.waived))
        yield from self._section(
            "Not compared, which a port need not keep",
            entries(check for check in optional if check.expected.analysis),
        )
        repeated = (check.expected for check in port.variables if check.expected.repeated)
        yield from self._section(
            "Overwritten within a loop or block, so that only the last value was compared",
            ([f"{self.calls.run.place(each.file, each.line)}: {each.name}"] for each in repeated),
        )
        if self.show_all:
            others = entries(check for check in optional if not check.expected.analysis)
            matching = entries(check for check in port.checks if check.status == "match")
            yield from self._section("Not compared, and outside the analysis", others)
            yield from self._section("Variables and outputs that match", matching)

    def _alterations(self, port: PortReport) -> Iterator[str]:
        for status, title in _ALTERED_TITLES.items():
            if status != MATCH or self.show_all:
                found = (each for each in self.altered or () if each.status == status)
                yield from self._section(title, ([*each.lines(port.path.name)] for each in found))

    def _quoted(self, statement: Statement) -> str:
        text = textwrap.shorten(statement.text, 70, placeholder=" ...")
        return f"{self.calls.run.place(statement.file, statement.line)}: {text}"

    def _call(self, call: dict[str, Any]) -> Iterator[str]:
        times = f" ({call['times_matched']} of {call['times']} calls match)"
        heading = f"{self.calls.run.place(call['file'], call['line'])}: {call['status']}"
        heading += times if call["times"] > 1 else ""
        yield heading if call["analysis"] else f"{heading}, outside the analysis"
        details = [("R", call["r"]), ("Python", call["python"]), ("reason", call["reason"])]
        for title, text in [*details, *(("note", note) for note in call["notes"])]:
            if text:
                yield f"  {title:7} " + text.replace("\n", "\n" + " " * 10)

    def _calls(self) -> Iterator[str]:
        calls = [site.as_json() for site in self.calls.sites]
        for status in reversed(STATUSES):
            shown = (
                [*self._call(call)]
                for call in calls
                if call["status"] == status
                and (status != "match" or call["notes"] or self.show_all)
            )
            title = "Calls that match" if status == "match" else f"Calls: {status}"
            yield from self._section(title, shown)

    def _statements(self) -> Iterator[str]:
        run = self.calls.run
        for analysis, title in ((True, "in the analysis"), (False, "outside the analysis")):
            failed = (each for each in self._failed if each.analysis == analysis)
            errors = (
                [self._quoted(each), textwrap.indent(str(each.error), "  ")] for each in failed
            )
            yield from self._section(f"Failed in R, {title}", errors)
        changes = (
            [f"{run.place(statement.file, statement.line)}: {change}"]
            for statement in run.statements
            for change in statement.changes
        )
        yield from self._section("Skipped or redirected", changes)

    def __str__(self) -> str:
        ported = [*self._alterations(self.port), *self._variables(self.port)] if self.port else []
        lines = [*self._summary(), *ported, *self._calls(), *self._statements()]
        if not self.show_all:
            lines.append("\n--all also lists what matches, with the Python for each call.")
        return "\n".join(lines)
