"""Telling a listed difference from a mismatch.

A difference is known only when it is demonstrated: Python repeats R's accident, and then everything
agrees to the full tolerance. So an unrelated error beside the accident is still a mismatch.
"""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.frames import Frame
from rdiscrim.inputs.labels import as_factor
from rdiscrim.migration.verify import accidents
from rdiscrim.migration.verify.twin_calls import TwinCall, positions
from rdiscrim.models.families import FAMILIES
from rdiscrim.models.fit import Fit
from rdiscrim.models.predictions import Prediction
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import compare

# docs/differences.md lists each.
REASONS = {
    "as_printed": "the script subtracts the log-determinant, which the Bayes rule adds",
    "prior_names": "R ignores the names on a prior; rdiscrim matches by them",
    "prior_sum": "the prior does not sum to exactly 1; rdiscrim renormalises it",
    "columns": "R paired the columns by position; rdiscrim pairs them by name",
    "center": "R recycled a short center, which rdiscrim refuses",
    "text": "R fitted a text column as integer codes, which rdiscrim refuses",
    "newdata": "R ignored newdata, or took a variable from outside it, which rdiscrim never does",
    "reread": "R read the training variables again, and they had changed; rdiscrim remembers them",
    "signs": "a discriminant has the opposite sign, which is arbitrary here and changes no class",
    "ties": "posteriors tie, and R picked a class at random",
    "underflow": "R's posteriors under- or overflowed in remote rows, to NaN or to fewer digits",
    "row_names": "only the row names differ",
}

Change = Callable[[TwinCall], TwinCall]


@dataclass(frozen=True)
class Difference:
    """Why the results differ, and the call that repeats R's result."""

    reasons: tuple[str, ...]
    imitation: TwinCall

    def __str__(self) -> str:
        return "; ".join(REASONS[reason] for reason in self.reasons)


def _unnamed(value: Any) -> Any:
    return value.to_numpy() if isinstance(value, pd.DataFrame | pd.Series) else value


def _without_names(*names: str) -> Change:
    return lambda twin: twin.changed(**{name: _unnamed(twin.arguments[name]) for name in names})


def _in_our_spelling(twin: TwinCall, name: str, template: str) -> TwinCall:
    written = {**twin.capture.written, name: template.format(twin.capture.written[name])}
    return replace(twin, capture=replace(twin.capture, written=written))


def _text_as_codes(twin: TwinCall) -> TwinCall:
    def codes(column: pd.Series[Any]) -> pd.Series[Any]:
        numeric = column.dtype.kind in "fiub"
        return column if numeric else pd.Series(as_factor(column).codes + 1, column.index)

    return _in_our_spelling(twin, "x", "data.matrix({})").changed(
        x=twin.arguments["x"].apply(codes)
    )


def _recycled_center(twin: TwinCall) -> TwinCall:
    p = len(np.atleast_1d(twin.arguments["cov"]))
    twin = _in_our_spelling(twin, "center", f"rep_len({{}}, {p})")
    return twin.changed(center=np.resize(twin.arguments["center"], p))


def _reread_rows(twin: TwinCall) -> TwinCall:
    captured = twin.capture.values
    rows = wire.decode(captured["reread"])
    if "reread_rows" in captured:
        frame, kept = Frame(rows), positions(wire.decode(captured["reread_rows"]), 0)
        rows = {name: np.asarray(frame[name])[kept] for name in frame.names}
    return twin.changed(newdata=rows)


def _input_accidents(twin: TwinCall) -> Iterator[tuple[str, Change]]:
    """What R may have done to this call's arguments, each with the change that repeats it."""
    given = twin.arguments
    if twin.function == "distinguish.bayes":
        yield "as_printed", lambda twin: twin.changed(as_printed=True)
    for name in {"prior", "p"} & given.keys():
        yield "prior_names", _without_names(name)
    if twin.function not in FAMILIES and not (twin.fit and twin.fit.capture.formula):
        yield "columns", _without_names(*given.keys() - {"TrnG", "prior", "p"})
    if twin.function == "mahalanobis" and given.get("center") is not None:
        yield "center", _recycled_center
    if isinstance(given.get("x"), pd.DataFrame) and "grouping" in given:
        yield "text", _text_as_codes
    if twin.capture.values.get("reread"):
        yield "newdata" if "newdata" in given else "reread", _reread_rows


def _imitations(twin: TwinCall, model: Difference | None) -> Iterator[Difference]:
    """The call under each combination of accidents, the fewest first."""
    changes = list(_input_accidents(twin))
    for size in range(len(changes) + 1):
        for chosen in itertools.combinations(changes, size):
            reasons, imitation = tuple(reason for reason, _ in chosen), replace(twin, seeded=True)
            with contextlib.suppress(RDiscrimError):
                for _, change in chosen:
                    imitation = change(imitation)
                found = [Difference(reasons, imitation)]
                if model:
                    on_model = replace(imitation, fit=model.imitation)
                    found.append(Difference((*model.reasons, *reasons), on_model))
                for each in found:
                    yield each
                    if unnormalised := accidents.with_unnormalised_prior(each.imitation):
                        yield Difference((*each.reasons, "prior_sum"), unnormalised)


def _explained(candidate: Difference, theirs: Any, tolerance: float) -> Difference | None:
    """The candidate, with any further reasons that its result needs in order to agree with R's."""
    reasons, imitation = list(candidate.reasons), candidate.imitation
    if isinstance(imitation.result, Fit) and (flipped := accidents.with_signs(imitation, theirs)):
        reasons, imitation = [*reasons, "signs"], flipped
    ours = imitation.result
    if isinstance(ours, Prediction):
        lost = accidents.underflowed_rows(imitation, theirs)
        if lost.any():
            reasons.append("underflow")
        fields = [name for name in ("class", "posterior", "x") if name in theirs]
        ours = {name: ours[name] for name in fields}
        if lost.any():
            ours, theirs = (
                {name: side[name] if name == "x" else side[name][~lost] for name in fields}
                for side in (ours, theirs)
            )
            if isinstance(theirs["class"], pd.Series):  # R's classes have no row names to keep
                theirs["class"] = theirs["class"].reset_index(drop=True)
        else:
            theirs = {name: theirs[name] for name in fields}
    found = compare(ours, theirs, tolerance=tolerance, allow_near_ties=True)
    if not found:
        found = compare(
            *map(_renumbered, (ours, theirs)), tolerance=tolerance, allow_near_ties=True
        )
        if not {"newdata", "reread", "columns"} & set(reasons):
            reasons.append("row_names")
    if any(finding.status == "near-tie" for finding in found.findings):
        reasons.append("ties")
    return Difference(tuple(dict.fromkeys(reasons)), imitation) if found and reasons else None


def _renumbered(result: Any) -> Any:
    """A result with a row for each row of the data, without those rows' names."""
    if isinstance(result, dict) and "posterior" in result:
        return {name: _renumbered(value) for name, value in result.items()}
    return result.reset_index(drop=True) if isinstance(result, pd.Series | pd.DataFrame) else result


def known_difference(
    twin: TwinCall, theirs: Any, tolerance: float, model: Difference | None
) -> Difference | None:
    """The listed reasons why the results differ, if they account for all of it.

    `model` is the known difference, if any, of the fit that a prediction was made from.
    """
    for candidate in _imitations(twin, model):
        with contextlib.suppress(RDiscrimError):
            if difference := _explained(candidate, theirs, tolerance):
                return difference
    return None


def nearest_imitation(twin: TwinCall) -> TwinCall:
    """For a call that Python refuses, the one that recycles or recodes as R did, if that runs."""
    changes = [change for reason, change in _input_accidents(twin) if reason in ("center", "text")]
    return next((each for change in changes if (each := change(twin)).runs), twin)
