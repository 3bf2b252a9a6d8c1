"""A port beside the run of its script."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rdiscrim.comparison.forms import Form, Items
from rdiscrim.comparison.policies import VERIFY
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.comparison.walk import faults
from rdiscrim.errors import listing
from rdiscrim.migration.port.expectations import (
    Expected,
    divisors_of,
    expectations,
    follow_user,
    require_known,
)
from rdiscrim.migration.port.output_checks import all_checks
from rdiscrim.migration.port.port_run import PortRun, run_port
from rdiscrim.migration.port.variable_checks import Judge, VariableCheck
from rdiscrim.migration.run.run_records import Run
from rdiscrim.migration.run.running import Settings
from rdiscrim.migration.verify.checking import Verdict

_NOTHING_AT_THE_TOP = (
    " Variables inside a function such as main() are not seen: assign them at the top level."
)


@dataclass(frozen=True)
class PortReport:
    """`checks` are of the variables, the printing and the files, in the script's order."""

    ran: PortRun
    checks: list[VariableCheck]
    settings: Settings
    judge: Judge

    @property
    def path(self) -> Path:
        return self.ran.path

    @property
    def error(self) -> str | None:
        return self.ran.error

    @property
    def variables(self) -> list[VariableCheck]:
        return [check for check in self.checks if check.expected.kind == "variable"]

    @property
    def outputs(self) -> list[VariableCheck]:
        return [check for check in self.checks if check.expected.kind != "variable"]

    @property
    def counts(self) -> Counter[str]:
        return Counter(check.status for check in self.variables)

    @property
    def differs(self) -> bool:
        return any(check.differs for check in self.checks)

    @property
    def lasting_problem(self) -> str | None:
        """What a written test must fail with, since no other test would."""
        tested = (c for c in self.checks if c.passed or c.differs or c.required)
        return None if any(c.expected.result for c in tested) else "no result was compared."

    @property
    def problem(self) -> str | None:
        """Why the port was not verified, mismatches aside."""
        if self.error:
            return self.error
        if names := [c.expected.label for c in self.checks if c.unchecked and c.required]:
            hint = "" if any(check.port_name for check in self.variables) else _NOTHING_AT_THE_TOP
            return (
                f"{listing(names)} could not be compared, so the port is not verified.{hint} "
                "To do without one, pass --waive NAME."
            )
        if not any(c.expected.result and (c.passed or c.differs) for c in self.checks):
            return (
                "no result was compared, so the port is not verified. "
                "Assign the results to top-level variables of the same names in both programs."
            )
        return None


def _known_pairs(verdict: Verdict) -> Iterator[tuple[Form, Form]]:
    """R's result and rdiscrim's on the same inputs, as a whole and field by field."""
    if not verdict.twin or not verdict.twin.runs:
        return
    theirs, ours = from_r(verdict.capture.result), from_python(verdict.twin.result)
    if isinstance(theirs, Items) and isinstance(ours, Items):
        theirs = replace(theirs, kind=ours.kind)
        fields, named = ours.by_name(), theirs.by_name().items()
        yield from ((value, fields[name]) for name, value in named if name in fields)
    yield theirs, ours


def _add_known_differences(expected: list[Expected], verdicts: Iterable[Verdict]) -> None:
    """Where a variable holds R's side of a known difference, the port may have rdiscrim's."""
    for verdict in verdicts:
        for theirs, ours in _known_pairs(verdict) if verdict.difference else ():
            for each in expected:
                if each.result and not faults(theirs, each.value, VERIFY.within(0)):
                    each.known.append((verdict.reason, ours))


def run_and_check(
    run: Run, port: Path, expected: list[Expected], settings: Settings, tolerance: float
) -> PortReport:
    wanted = {name for each in expected if each.kind == "variable" for name in each.spellings}
    inputs = [run.script, *run.inputs]  # with the script, its folder is there for a path with `..`
    ran = run_port(port, wanted, replace(settings, inputs=inputs))
    judge = Judge(tolerance, divisors_of(expected, run))
    folders = [settings.folder or each.parent for each in (port, run.script)]
    return PortReport(ran, all_checks(expected, ran, judge, folders), settings, judge)


def compare_port(
    run: Run,
    port: Path,
    verdicts: Iterable[Verdict],
    settings: Settings,
    pairs: Mapping[str, str],
    tolerance: float,
    waived: Collection[str] = (),
) -> PortReport:
    expected = expectations(run, settings.folder)
    require_known(expected, pairs, waived)
    follow_user(expected, pairs, waived)
    _add_known_differences(expected, verdicts)
    return run_and_check(run, port, expected, settings, tolerance)
