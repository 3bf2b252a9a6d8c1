"""Statements whose result in R is a listed accident, such as a class drawn after underflow."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.verify.checking import Checker, Verdict
from rdiscrim.migration.verify.workflow_differences import SEPARATED
from rdiscrim.results import Fields
from rdiscrim.testing import wire
from rdiscrim.testing.values_from_r import as_variable


def _verdicts(run: Run, statement: Statement) -> list[Verdict]:
    calls, checker = {each.number: each for each in (*run.calls, *run.other_calls)}, Checker()
    verdicts = []
    for capture in (each for each in calls.values() if each.statement == statement.number):
        if capture.fit in calls:
            checker.verdict(calls[capture.fit])
        verdicts.append(checker.verdict(capture))
    return [] if any(each.status == "mismatch" for each in verdicts) else verdicts


def accident_in(run: Run, statement: Statement) -> Verdict | None:
    """The verdict of `verify` on a call in it, if that is a known difference and none is worse."""
    known = [each for each in _verdicts(run, statement) if each.status == "known difference"]
    return known[-1] if known else None


def proves_nothing(run: Run, statement: Statement) -> bool:
    """Whether altered data made R's answer an accident, or one that rounding decides."""
    verdicts = _verdicts(run, statement)
    return any(each.status == "known difference" or each.reason == SEPARATED for each in verdicts)


@dataclass(frozen=True)
class PredictionOfR(Fields):
    """R's own prediction, on which the statements after an accident are checked."""

    class_: Any
    posterior: Any
    x: Any

    @classmethod
    def of(cls, value: wire.Wire, like: Any) -> PredictionOfR:
        fields = as_variable(value)
        rows = like.class_.index
        parts = (fields.get(name) for name in ("class", "posterior", "x"))
        return cls(*(None if part is None else part.set_axis(rows) for part in parts))
