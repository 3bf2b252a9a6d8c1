"""A port beside the run of its script."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from rdiscrim.errors import listing
from rdiscrim.migration.port.agreement import faults
from rdiscrim.migration.port.expectations import Expected, divisors_of, expectations, results_of
from rdiscrim.migration.port.forms import Form, Items, from_python, from_r
from rdiscrim.migration.port.port_run import run_port
from rdiscrim.migration.port.variable_checks import Judge, VariableCheck
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.dataflow import Step, flow_of
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.run.running import Settings
from rdiscrim.migration.verify.checking import Verdict

_NOTHING_AT_THE_TOP = (
    " Variables inside a function such as main() are not seen: assign them at the top level."
)
_SHOWING = ("print", "cat", "head", "str", "$", "(", "paste", "paste0", "sprintf", "format")
_WRITER = re.compile(r"write[._]|(fwrite|saveWorkbook|save|saveRDS)$")


@dataclass(frozen=True)
class PortReport:
    """`printed` are the statements that print or save a result without keeping it to compare."""

    path: Path
    variables: list[VariableCheck]
    printed: list[Statement]
    error: str | None
    settings: Settings
    tolerance: float

    @property
    def counts(self) -> Counter[str]:
        return Counter(check.status for check in self.variables)

    @property
    def problem(self) -> str | None:
        """Why the port was not verified, mismatches aside."""
        if self.error:
            return self.error
        unchecked = [check for check in self.variables if check.unchecked]
        if names := [check.expected.label for check in unchecked if check.expected.required]:
            hint = "" if any(check.port_name for check in self.variables) else _NOTHING_AT_THE_TOP
            return f"{listing(names)} could not be compared, so the port is not verified.{hint}"
        if not any(c.expected.result for c in self.variables if c not in unchecked):
            return (
                "no result of a discriminant call was compared, so the port is not verified. "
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
        fields = dict(zip(ours.names or (), ours.values, strict=True))
        named = zip(theirs.names or (), theirs.values, strict=True)
        yield from ((value, fields[name]) for name, value in named if name in fields)
    yield theirs, ours


def _add_known_differences(expected: list[Expected], verdicts: Iterable[Verdict]) -> None:
    """Where a variable holds R's side of a known difference, the port may have rdiscrim's."""
    for verdict in verdicts:
        for theirs, ours in _known_pairs(verdict) if verdict.difference else ():
            for each in expected:
                if each.result and not faults(theirs, each.value, 0):
                    each.known.append((verdict.reason, ours))


def _shows_more_than_it_keeps(step: Step) -> bool:
    """Whether a statement saves a file, or prints what it works out, unlike `print(fit$means)`."""
    statement, calls = step.statement, list(step.calls())
    if statement.written or any(_WRITER.match(call.name) for call in calls):
        return True
    if not statement.shown:
        return False
    counters = {r_code.text_of(call.arguments[0]) for call in calls if call.name == "for"}
    if statement.assigned.keys() - counters:
        printing = (call for call in calls if call.name in ("print", "cat"))
        parts = (part for call in printing for part in r_code.walk(call))
        calls = [part for part in parts if isinstance(part, r_code.Call)]
    return any(call.name not in _SHOWING for call in calls)


def compare_port(
    run: Run,
    port: Path,
    verdicts: Iterable[Verdict],
    settings: Settings,
    pairs: Mapping[str, str],
    tolerance: float,
) -> PortReport:
    expected = expectations(run, pairs)
    _add_known_differences(expected, verdicts)
    wanted = {name for each in expected for name in each.spellings}
    ran = run_port(port, wanted, replace(settings, inputs=run.inputs))
    checks = list(Judge(tolerance, divisors_of(expected, run)).checks(expected, ran))
    steps = flow_of(run)
    results = results_of(steps, run)
    printed = [
        step.statement for step in steps if step in results and _shows_more_than_it_keeps(step)
    ]
    return PortReport(port, checks, printed, ran.error, settings, tolerance)
