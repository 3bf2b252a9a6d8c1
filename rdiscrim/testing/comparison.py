"""`compare` and `assert_matches`: our results beside R's, field by field."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.inputs.annotations import VectorLike
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.labels import find_level, level_positions
from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.predictions import CrossValidation
from rdiscrim.models.textbook.blong import Blong
from rdiscrim.results import Fields
from rdiscrim.rformat import left, number, width
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.tables import paired
from rdiscrim.testing.carried_fits import RFit
from rdiscrim.testing.field_comparison import (
    Finding,
    Measure,
    compare_field,
    differing_labels,
    layout_fault,
    values_of,
)
from rdiscrim.testing.r_lists import ResultFields, result_fields

TOLERANCE = 1e-9
_NEAR_TIE = 1.001e-5  # R picks at random among posteriors within 1e-5 of the largest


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


def _fields(value: Any) -> Any:
    """One of our results as the list that R has for it."""
    return isinstance(value, Fields) and result_fields(value) or native(value)


def _accuracies(finding: Finding, ours: Any, theirs: Any, truth: Any) -> Finding:
    if truth is None or len(ours) != len(theirs):
        return finding
    shares = []
    for predicted in (ours, theirs):
        known, guess = paired([truth, predicted])
        if isinstance(ours, Blong) and not set(known.levels) <= set(
            range(1, len(known.levels) + 2)
        ):
            known = replace(known, levels=list(range(1, len(known.levels) + 1)))
        right = guess.recode(known.levels).codes == known.codes
        shares.append(number(right[known.codes >= 0].mean()))
    return replace(finding, detail=f"{finding.detail}; accuracy ours {shares[0]}, R {shares[1]}")


def _classes(field: str, ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> Finding:
    """Classes that differ only where both sides' posteriors tie are a near-tie."""
    a, b = ours["class"], theirs["class"]
    finding = compare_field(field, a, b, None)
    posterior = ours["posterior"]
    comparable = isinstance(posterior, pd.DataFrame) and len(posterior) == len(values_of(a))
    if finding.status == "match" or not comparable or layout_fault(a, b, True):
        return finding
    if (
        layout_fault(posterior, theirs["posterior"], True)
        or (pd.isna(values_of(a)) != pd.isna(values_of(b))).any()
    ):
        return finding
    rows, groups = differing_labels(a, b)[:, 0], level_positions(posterior.columns)
    for labels in (a, b):
        chosen = [find_level(groups, label) for label in values_of(labels)[rows]]
        for side in (ours, theirs):
            cells = values_of(side["posterior"])[rows]
            if (
                -1 in chosen
                or not (
                    cells[range(len(rows)), chosen] >= (1 - _NEAR_TIE) * cells.max(axis=1)
                ).all()
            ):
                return finding
    return Finding(
        field, "near-tie", f"{finding.detail} (R picks at random when posteriors are this close)"
    )


@dataclass(frozen=True)
class _Walk:
    measure: Measure
    truth: Any

    def findings(self, name: str, ours: Any, theirs: Any) -> Iterator[Finding]:
        if isinstance(theirs, RFit) and ("means" in theirs or not isinstance(ours, Fit)):
            theirs = dict(theirs)  # R's own numbers, not our reading of them
        result = isinstance(ours, Fields | ResultFields) or isinstance(theirs, Fields)
        truth = (
            model_of(ours).remembered().labels
            if self.truth is None and isinstance(ours, CrossValidation)
            else self.truth
        )
        ours, theirs = _fields(ours), _fields(theirs)
        field = name or "value"
        if isinstance(ours, Mapping) and isinstance(theirs, Mapping):
            yield from replace(self, truth=truth).lists(name, ours, theirs, result)
        elif isinstance(ours, Mapping) or isinstance(theirs, Mapping):
            kinds = type(ours).__name__, type(theirs).__name__
            yield Finding(
                field,
                "mismatch",
                f"only one side is a list of fields: ours {kinds[0]}, R {kinds[1]}",
            )
        elif isinstance(ours, Blong):
            codes = values_of(theirs)
            codes = codes[0] if codes.ndim == 2 and len(codes) == 1 else codes
            yield _accuracies(compare_field(name or "blong", ours, codes, None), ours, codes, truth)
        elif all(_is_list(side) for side in (ours, theirs)) and len(ours) == len(theirs):
            for i, pair in enumerate(zip(ours, theirs, strict=True)):
                yield from self.findings(f"{name}[{i}]", *pair)
        elif (
            _is_mixed_frame(ours)
            and isinstance(theirs, pd.DataFrame)
            and not layout_fault(ours, theirs, True)
        ):
            for j, column in enumerate(ours.columns):
                yield from self.findings(
                    f"{name}.{column}".lstrip("."), ours.iloc[:, j], theirs.iloc[:, j]
                )
        else:
            is_table = getattr(theirs, "attrs", {}).get("r_class") == "table"
            scores = any(str(column) == "LD1" for column in getattr(ours, "columns", ()))
            finding = compare_field(
                field, ours, theirs, replace(self.measure, may_flip=scores), not is_table
            )
            labels = isinstance(getattr(ours, "dtype", None), pd.CategoricalDtype)
            yield _accuracies(finding, ours, values_of(theirs), truth) if labels else finding

    def lists(
        self, name: str, ours: Mapping[Any, Any], theirs: Mapping[Any, Any], result: bool
    ) -> Iterator[Finding]:
        """For a fit or prediction, R's further fields (call, terms) are not compared."""
        scales = ours.scales if isinstance(ours, ResultFields) else {}
        ours, theirs = (
            {str(k).replace(".", "_"): v for k, v in side.items()} for side in (ours, theirs)
        )
        fit, prediction = (
            "means" in ours and "prior" in ours,
            "class" in ours and "posterior" in ours,
        )
        only_theirs = [key for key in theirs if key not in ours]
        for key in [*ours, *(k for k in only_theirs if not result or (prediction and k == "x"))]:
            field = f"{name}.{key}".lstrip(".")
            if key not in ours or key not in theirs:
                if not (result and key in ours and ours[key] is None):
                    yield Finding(
                        field,
                        "mismatch",
                        f"only {'we have' if key in ours else 'R has'} this field",
                    )
            elif prediction and key == "class" and "posterior" in theirs:
                yield _accuracies(_classes(field, ours, theirs), ours[key], theirs[key], self.truth)
            elif key in scales:
                measure = replace(self.measure, least=scales[key])
                yield compare_field(field, ours[key], theirs[key], measure)
            elif fit and key == "lev":
                yield compare_field(field, ours[key], theirs[key], None)
            elif (fit or prediction) and key in _MEASURES:
                measure = replace(self.measure, **_MEASURES[key])
                yield compare_field(
                    field, ours[key], theirs[key], measure, prediction or key == "scaling"
                )
            else:
                yield from self.findings(field, ours[key], theirs[key])


# How each field's error is measured, where that differs from the default.
_MEASURES: dict[str, dict[str, Any]] = {
    "prior": {},
    "counts": {},
    "means": {"floor": 1.0},
    "scaling": {"may_flip": True},
    "ldet": {"least": 1.0},
    "posterior": {"least": 1.0},
    "x": {"floor": 1.0, "may_flip": True},
}


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and not all(map(pd.api.types.is_scalar, value))


def _is_mixed_frame(value: Any) -> bool:
    return isinstance(value, pd.DataFrame) and not all(
        dtype.kind in "fiub" for dtype in value.dtypes
    )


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
      value  mismatch   1 of 2 differ; worst error 2.0e-01 at [1] ours 2.0, R 2.5
    """
    measure = Measure(as_number(tolerance, "tolerance", "0 or more", lambda v: 0 <= v < np.inf))
    findings = tuple(_Walk(measure, truth).findings("", ours, theirs))
    accepted = {"match": True, "sign flip": allow_sign_flips, "near-tie": allow_near_ties}
    allowed = tuple(status for status in accepted if accepted[status])
    return Comparison(findings or (Finding("value", "match", "both are empty"),), allowed)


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
