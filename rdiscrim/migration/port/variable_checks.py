"""Pairing R's values with the port's, and giving each a status."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rdiscrim.comparison.forms import Column, Form, Grid, Items
from rdiscrim.comparison.policies import VERIFY, Policy
from rdiscrim.comparison.walk import faults, fields_left_out
from rdiscrim.errors import listing
from rdiscrim.migration.port.causes import OTHER_STREAM, cause_of
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.port_run import PortRun, Snapshot

VARIABLE_STATUSES = ("match", "known difference", "mismatch", "missing", "not comparable")

_QUOTED = re.compile(r"""['"].*['"]""")


def policy_for(expected: Expected, tolerance: float) -> Policy:
    measure = replace(VERIFY.measure, tolerance=tolerance, residues=not expected.tiny)
    theirs = "the baseline" if expected.accepted else VERIFY.theirs
    return replace(VERIFY, measure=measure, theirs=theirs).of_name(expected.name)


@dataclass(frozen=True)
class VariableCheck:
    """The status of a variable, or of an output. One that is `excused` need not be compared.

    `ours` is the port's variable or file, and `places` are where its printing has R's values.
    """

    expected: Expected
    status: str
    reason: str = ""
    cause: str | None = None
    port_name: str | None = None
    port_line: int | None = None
    excused: bool = False
    ours: Form = field(default=None, repr=False, compare=False)
    places: Sequence[int] = ()

    @property
    def passed(self) -> bool:
        return self.status in ("match", "known difference")

    @property
    def unchecked(self) -> bool:
        return self.status in ("missing", "not comparable")

    @property
    def waived(self) -> bool:
        """A variable that is there and differs cannot be waived."""
        may_be = self.unchecked or (self.expected.kind != "variable" and not self.passed)
        return self.expected.waived and may_be

    @property
    def required(self) -> bool:
        return self.expected.required and not self.excused and not self.waived

    @property
    def differs(self) -> bool:
        return self.status == "mismatch" and not self.waived

    @property
    def explanation(self) -> str:
        """The reason, without what an environment variable may have put in it."""
        if not self.expected.secret or self.status != "mismatch":
            return self.reason
        if self.expected.result and self.expected.kind == "variable":
            return _QUOTED.sub("...", self.reason)
        return "the values are not shown, as they may come from an environment variable"

    def lines(self, port: str) -> Iterator[str]:
        places = [f"{self.expected.file}, line {self.expected.line}"]
        if self.port_line:
            places.append(f"{port}, line {self.port_line}")
        yield f"{self.expected.label}: {self.status} ({'; '.join(places)})"
        yield from (f"  {line}" for line in self.explanation.splitlines())
        if self.cause:
            yield f"  cause: {self.cause}"
        if self.expected.accepted:
            yield f"  The baseline is no longer R's: it was accepted on {self.expected.accepted}."

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.expected.name,
            "file": self.expected.file,
            "line": self.expected.line,
            "status": self.status,
            "reason": self.explanation or None,
            "cause": self.cause,
            "port_name": self.port_name,
            "port_line": self.port_line,
            "overwritten": not self.expected.last,
            "only_last_compared": self.expected.repeated,
            "analysis": self.expected.analysis,
            "required": self.required,
            "waived": self.waived,
        }


def _from_one(positions: Form) -> Form:
    """Python's positions, or a list of them, as R counts; None for anything else."""
    if isinstance(positions, Items):
        parts = [_from_one(part) for part in positions.values]
        return None if None in parts else replace(positions, values=parts)
    if not isinstance(positions, Grid):
        return None
    columns = []
    for column in positions.columns:
        numbers = column.numbers
        if numbers is None or not ((numbers >= 0) & (numbers == numbers.round())).all():
            return None
        columns.append(Column(numbers + 1))
    return replace(positions, columns=columns)


@dataclass(frozen=True)
class Judge:
    tolerance: float
    divisors: Collection[tuple[int, int]]

    def _compared(self, expected: Expected, snapshot: Snapshot) -> VariableCheck:
        ours = snapshot.value
        check = VariableCheck(expected, "match", port_line=snapshot.line, ours=ours)
        policy = policy_for(expected, self.tolerance)
        found = faults(ours, expected.value, policy)
        if not found:
            rest = fields_left_out(ours, expected.value)
            return replace(check, reason=f"only R has {listing(rest)}" if rest else "")
        is_index = expected.is_index and getattr(expected.value, "kind", "") in ("array", "list")
        positions = _from_one(ours) if is_index else None
        if positions and not faults(positions, expected.value, policy):
            return replace(check, reason="the same positions, counted from 0")
        for reason, value in expected.known:
            if not faults(ours, value, policy):
                return replace(check, status="known difference", reason=reason)
        if any(not faults(ours, value, policy) for value in expected.superseded):
            return VariableCheck(expected, "missing", "the port keeps an earlier value")
        wrong = [fault for fault in found if fault.status != "not comparable"]
        if not wrong:
            return replace(check, status="not comparable", reason=str(found[0]))
        cause = next(filter(None, (cause_of(fault, self.divisors) for fault in wrong)), None)
        if not cause and expected.next_draw not in (None, snapshot.next_draw):
            cause = OTHER_STREAM
        cause = None if expected.accepted else cause  # each is a way in which Python is not R
        return replace(check, status="mismatch", reason="\n".join(map(str, wrong)), cause=cause)

    def _earlier(self, expected: Expected, unpaired: list[Snapshot]) -> VariableCheck | None:
        """An overwritten value against those that the port overwrote, which are used up in turn."""
        kind = getattr(expected.value, "kind", None)
        checks = {at: self._compared(expected, each) for at, each in enumerate(unpaired[:-1])}
        if kind in ("model", "prediction"):  # a value of another kind counts only if it matches
            checks = {
                at: check
                for at, check in checks.items()
                if check.passed or getattr(check.ours, "kind", "") == kind
            }
        if not checks:
            return None
        at = min(checks, key=lambda at: not checks[at].passed)
        del unpaired[: at + 1]
        return checks[at]

    def _paired(
        self, expected: Expected, later: list[Expected], unpaired: list[Snapshot]
    ) -> VariableCheck:
        last = self._compared(expected, unpaired[-1])
        ends_analysis = not any(each.analysis for each in later)
        if (expected.last and not later) or (ends_analysis and last.passed):
            return last
        if earlier := self._earlier(expected, unpaired):
            return earlier
        if ends_analysis or last.passed:
            return last
        reason = f"the port never has this value. {_remedy(expected)}"
        return VariableCheck(expected, "missing", reason)

    def checks(self, expected: list[Expected], port: PortRun) -> Iterator[VariableCheck]:
        unpaired = dict[tuple[str, str], list[Snapshot]]()
        for at, each in enumerate(expected):
            name = next((name for name in each.spellings if name in port.history), None)
            if name is None:
                yield VariableCheck(each, "missing", _why_missing(each, port))
                continue
            snapshots = unpaired.setdefault((each.name, name), list(port.history[name]))
            later = [e for e in expected[at + 1 :] if e.name == each.name and name in e.spellings]
            yield replace(self._paired(each, later, snapshots), port_name=name)


def _remedy(expected: Expected) -> str:
    return f"If it has another name, pass --map {expected.label}=NAME"


def _why_missing(expected: Expected, port: PortRun) -> str:
    if port.error:
        return "the port stopped before it had this variable"
    remedy = _remedy(expected)
    if not expected.spellings:
        return f"another of the script's variables has the same name in Python. {remedy}"
    return f"the port has no top-level variable {expected.spellings[0]}. {remedy}"
