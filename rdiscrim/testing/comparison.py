"""`compare` and `assert_matches`: our results beside R's, field by field."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rdiscrim.comparison.forms import Grid
from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.comparison.policies import KIT
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.comparison.walk import Finding, findings
from rdiscrim.inputs.annotations import VectorLike
from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.predictions import CrossValidation
from rdiscrim.models.textbook.blong import Blong
from rdiscrim.rformat import left, number, width
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.tables import paired
from rdiscrim.testing.carried_fits import RFit


@dataclass(frozen=True)
class Comparison:
    """One finding per field. It is true when all of them match, and prints as a report."""

    findings: tuple[Finding, ...]
    allowed: tuple[str, ...] = ("match",)

    @property
    def ok(self) -> bool:
        return all(finding.status in self.allowed for finding in self.findings)

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        size = max(width(finding.field) for finding in self.findings)
        lines = [f"  {left(f.field, size)}  {f.status:9}  {f.detail}" for f in self.findings]
        return "\n".join(
            ["The results match R's." if self.ok else "The results differ from R's.", *lines]
        )


def _as_r_gave_it(theirs: Any, ours: Any) -> Any:
    """R's fits as R's own numbers, and not our reading of them, where the fields are the same."""
    if isinstance(theirs, RFit):
        return dict(theirs) if "means" in theirs or not isinstance(ours, Fit) else theirs
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return {name: _as_r_gave_it(part, ours.get(name)) for name, part in theirs.items()}
    if isinstance(theirs, list | tuple) and isinstance(ours, list | tuple):
        return list(map(_as_r_gave_it, theirs, ours)) if len(ours) == len(theirs) else theirs
    return theirs


def _with_accuracies(finding: Finding, truth: Any) -> Finding:
    ours, theirs = finding.ours, finding.theirs
    if not isinstance(ours, Grid) or not isinstance(theirs, Grid) or len(ours.shape) > 1:
        return finding
    are_classes = ours.kind == "blong" or ours.columns[0].levels or finding.field.endswith("class")
    if not are_classes or len(theirs.cells()) != ours.shape[0]:
        return finding
    shares = []
    for predicted in (ours, theirs):
        known, guess = paired([truth, predicted.cells().tolist()])
        if ours.kind == "blong" and not set(known.levels) <= set(range(1, len(known.levels) + 2)):
            known = replace(known, levels=list(range(1, len(known.levels) + 1)))
        right = guess.recode(known.levels).codes == known.codes
        shares.append(number(right[known.codes >= 0].mean()))
    return replace(finding, detail=f"{finding.detail}; accuracy ours {shares[0]}, R {shares[1]}")


@checked_arguments()
def compare(
    ours: object,
    theirs: object,
    *,
    truth: VectorLike | None = None,
    tolerance: float = TOLERANCE,
    allow_sign_flips: bool = False,
    allow_near_ties: bool = False,
) -> Comparison:
    """Compare one of our results with R's: a fit, prediction, blong, table, array, frame or list.

    Parameters
    ----------
    ours, theirs : our result, and R's as `r.eval` gives it.
    truth : the true classes; the report then gives both sides' accuracy.
    tolerance : the largest relative error; for posteriors, the largest absolute error.
    allow_sign_flips : accept a discriminant that is R's with the opposite sign.
    allow_near_ties : accept a different class where R chose among tied posteriors at random.

    Returns
    -------
    A `Comparison`, which is true if they match and prints as a report. A difference in shape, names
    or missing values always fails.

    >>> from rdiscrim.testing import compare
    >>> compare([1.0, 2.0], [1.0, 2.5])
    The results differ from R's.
      value  mismatch   1 of 2 differ; worst error 2.0e-01 at [1] ours 2, R 2.5
    """
    policy = KIT.within(as_number(tolerance, "tolerance", "0 or more", lambda v: 0 <= v < np.inf))
    known: Any = truth
    if truth is None and isinstance(ours, CrossValidation):
        known = model_of(ours).remembered().labels
    whole = "blong" if isinstance(ours, Blong) else "value"
    found = tuple(
        replace(each if known is None else _with_accuracies(each, known), field=each.field or whole)
        for each in findings(from_python(ours), from_python(_as_r_gave_it(theirs, ours)), policy)
    )
    accepted = {"match": True, "sign flip": allow_sign_flips, "near-tie": allow_near_ties}
    allowed = tuple(status for status in accepted if accepted[status])
    return Comparison(found or (Finding("value", "match", "both are empty"),), allowed)


def assert_matches(ours: object, theirs: object, **options: Any) -> None:
    """Raise AssertionError with `compare`'s report unless they match; it takes its options.

    Parameters
    ----------
    ours, theirs : as for `compare`.
    options : `compare`'s.

    Returns
    -------
    Nothing.
    """
    __tracebackhide__ = True
    comparison = compare(ours, theirs, **options)
    if not comparison:
        raise AssertionError(str(comparison))
