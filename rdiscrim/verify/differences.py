"""Telling a documented difference from a mismatch, and noticing R's silent mistakes."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import read
from rdiscrim.errors import RDiscrimError, suggestion
from rdiscrim.inputs.frames import Frame
from rdiscrim.models.descriptive import cov_rob
from rdiscrim.models.draws import set_seed
from rdiscrim.models.predictions import Prediction
from rdiscrim.testing import wire
from rdiscrim.testing.comparison import compare
from rdiscrim.testing.stored import resume_stream
from rdiscrim.verify.running import Capture
from rdiscrim.verify.twins import Twin, positions

_SWALLOWS = {
    "lda": "prior tol method CV nu subset",
    "qda": "prior method CV nu subset",
    "predict": "prior dimen method",
}


def mistakes(capture: Capture) -> Iterator[str]:
    """What R did silently that the script's author is unlikely to have meant."""
    function = capture.name.partition(".")[0]
    for name in capture.swallowed if function in _SWALLOWS else ():
        if function == "predict" and name == "data" and "newdata" not in capture.values:
            yield "R ignored data= and classified the training rows. The argument is newdata=."
        else:
            ignored = f"the argument {name}=" if name else "an unnamed argument"
            hint = suggestion(name, _SWALLOWS[function].split()) or "."
            yield f"R's {function} ignored {ignored}{hint}"
    if capture.ignored_newdata:
        yield (
            "R ignored newdata, because the formula's variables are not its columns, as with "
            "frame$column. Fit with bare names and data=."
        )


def _unnamed(value: Any) -> Any:
    return value.to_numpy() if isinstance(value, pd.DataFrame | pd.Series) else value


def _imitations(twin: Twin) -> Iterator[tuple[str, Twin]]:
    """Each documented accident of R's, with a Python call that would repeat it."""
    given, captured = twin.arguments, twin.capture.values
    yield "only the row names differ", twin
    if twin.function == "distinguish.bayes":
        reason = "the script subtracts the log-determinant, which the Bayes rule adds"
        yield reason, twin.changed(as_printed=True)
    for name in {"prior", "p"} & given.keys():
        yield (
            "R ignores the names on a prior; rdiscrim matches by them",
            twin.changed(**{name: _unnamed(given[name])}),
        )
    if twin.function not in ("lda", "qda") and not (twin.fit and twin.fit.capture.formula):
        plain = {name: _unnamed(value) for name, value in given.items() if name != "TrnG"}
        yield "R paired the columns by position; rdiscrim pairs them by name", twin.changed(**plain)
    if twin.function == "mahalanobis" and given.get("center") is not None:
        recycled = np.resize(given["center"], len(np.atleast_1d(given["cov"])))
        yield "R recycled a short center, which rdiscrim refuses", twin.changed(center=recycled)
    if isinstance(given.get("x"), pd.DataFrame) and "grouping" in given:
        coded = given["x"].apply(
            lambda c: c if c.dtype.kind in "fiub" else c.astype("category").cat.codes + 1
        )
        yield (
            "R fitted a text column as integer codes, which rdiscrim refuses",
            twin.changed(x=coded),
        )
    if captured.get("reread"):
        rows = wire.decode(captured["reread"])
        if "reread_rows" in captured:
            frame, kept = Frame(rows), positions(wire.decode(captured["reread_rows"]), 0)
            rows = {name: np.asarray(frame[name])[kept] for name in frame.names}
        reason = (
            "R read the training variables again, and they had changed; rdiscrim remembers them"
        )
        yield (
            "R ignored newdata, which rdiscrim never does"
            if twin.capture.ignored_newdata
            else reason,
            twin.changed(newdata=rows),
        )


def _ties_at_the_cut(twin: Twin) -> bool:
    training = twin.result.training()
    x = pd.DataFrame(read(training.x.rows))
    groups = x.groupby(training.y.codes)
    parts = (
        [x - groups.transform("mean")] if twin.function == "lda" else [rows for _, rows in groups]
    )
    try:
        if twin.capture.seed:
            resume_stream(twin.capture.seed)
        return any(np.size(cov_rob(part).best) > (sum(part.shape) + 1) // 2 for part in parts)  # type: ignore[arg-type]
    finally:
        set_seed(None)


def _numerical_cause(twin: Twin, theirs: Any, tolerance: float) -> str | None:
    ours = twin.result
    if lenient := compare(
        ours, theirs, tolerance=tolerance, allow_sign_flips=True, allow_near_ties=True
    ):
        return "; ".join(
            f"{f.status} in {f.field}: {f.detail}" for f in lenient.findings if f.status != "match"
        )
    if isinstance(ours, Prediction) and np.shape(theirs["posterior"]) == ours.posterior.shape:
        mine, other = ours.posterior.to_numpy(), np.asarray(theirs["posterior"])
        lost = np.isnan(other).any(axis=1) & ~np.isnan(mine).any(axis=1)
        if lost.any() and compare(mine[~lost].round(6), other[~lost].round(6), tolerance=1e-3):
            return f"R's posteriors under- or overflowed to NaN in {lost.sum()} rows"
    if twin.arguments.get("prior") is not None and abs(np.sum(twin.arguments["prior"]) - 1) > 1e-12:
        return "the prior does not sum to exactly 1; rdiscrim renormalises it"
    if (
        twin.arguments.get("method")
        and twin.function in ("lda", "qda")
        and twin.seeded
        and _ties_at_the_cut(twin)
    ):
        return "rows tie at the cut-off of method mve, where R's choice depends on rounding"
    return None


def known_difference(twin: Twin, theirs: Any, tolerance: float) -> tuple[str, Twin] | None:
    """The documented reason why the results differ, if there is one, and the call to suggest."""
    for reason, imitation in _imitations(twin):
        with contextlib.suppress(RDiscrimError):
            answer = replace(imitation, seeded=True).result
            if compare(
                answer, _without_row_names(theirs), tolerance=tolerance, allow_sign_flips=True
            ):
                return reason, imitation if "as_printed" in imitation.arguments else twin
    with contextlib.suppress(RDiscrimError):
        if cause := _numerical_cause(twin, theirs, tolerance):
            return cause, twin
    return None


def _without_row_names(theirs: Any) -> Any:
    if isinstance(theirs, dict) and "posterior" in theirs:
        return {name: _unnamed(value) for name, value in theirs.items()}
    return theirs if isinstance(theirs, dict) else _unnamed(theirs)
