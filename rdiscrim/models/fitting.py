"""Where every interface to lda and qda meets: from arguments, through moments, to a fit."""

from __future__ import annotations

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rdiscrim.core.blocks import serial_blas
from rdiscrim.core.estimators import METHODS, ROBUST, Settings, fit_linear, fit_quadratic
from rdiscrim.core.moments import Moments, moments_of
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError, choose, listing, warn
from rdiscrim.formula.design import Design
from rdiscrim.inputs.frames import is_dask
from rdiscrim.inputs.labels import as_factor, warn_of_odd_labels
from rdiscrim.inputs.pairing import column_names
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.inputs.weights import as_prior
from rdiscrim.models.calls import call_text, spell
from rdiscrim.models.fits import Fit, LDAFit, QDAFit
from rdiscrim.models.predictions import Classes, CrossValidation, decide
from rdiscrim.models.refits import refuse_robust
from rdiscrim.models.training import (
    Origin,
    Training,
    fingerprint,
    formula_training,
    matrix_training,
    snapshot,
)
from rdiscrim.rformat import label


def settings_of(method: Any = "moment", tol: Any = 1e-4, nu: Any = 5) -> Settings:
    method = choose("method", method, METHODS)
    tol = as_number(tol, "tol", "at least 0 and below 1", lambda v: 0 <= v < 1)
    least = 2 if method == "t" else -math.inf
    return Settings(
        method,
        tol,
        as_number(nu, "nu", "finite, and must exceed 2", lambda v: least < v < math.inf),
    )


@dataclass(frozen=True, eq=False)
class Problem:
    """A model to be fitted, apart from its rows."""

    kind: str
    settings: Settings
    prior: Any
    call: str
    levels: Sequence[Any]
    ordered: bool
    keys: tuple[str, ...] | None
    design: Design | None = None
    dropped: int = 0

    def solve(
        self, moments: Moments, training: Training | None = None, origin: Origin | None = None
    ) -> Fit:
        """The fit to moments that have a group for every level. Robust methods need `training`."""
        present = (
            np.flatnonzero(moments.counts) if self.kind == "lda" else np.arange(len(self.levels))
        )
        classes = Classes(self.levels, present, self.ordered)
        prior = moments.counts[present] / moments.n
        if self.prior is not None:
            prior = as_prior(self.prior, self.levels, present)
        warn_of_odd_labels(classes.groups)
        if len(present) < len(self.levels):
            empty = [label(level) for level in self.levels if level not in classes.groups]
            warn(
                f"group {listing(empty)} is empty."
                if len(empty) == 1
                else f"groups {listing(empty)} are empty."
            )
            moments = moments.take(present)
        names = Names(column_names(self.keys), classes.groups)
        rows = None
        if training and self.settings.method in ROBUST:
            rows = training.x.rows, training.y.recode(classes.groups).codes
        shared = classes, self.keys, self.design, self.settings, self.call, self.dropped, origin
        if self.kind == "qda":
            return QDAFit(fit_quadratic(moments, prior, self.settings, names, rows), *shared)
        rule, warning = fit_linear(moments, prior, self.settings, names, rows)
        if warning:
            warn(warning)
        return LDAFit(rule, *shared)


def training_moments(training: Training, remedy: str = "Correct or drop that row.") -> Moments:
    moments = moments_of(training.x.rows, training.y.codes, len(training.y.levels))
    if not np.isfinite(moments.means).all():
        training.x.refuse_non_finite("x", remedy)
    return moments


def _interface(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments under their own names: a formula's data may come second, like a grouping."""
    given = dict(arguments)
    for first, second in (("x", "formula"), ("grouping", "data")):
        if first in given and (isinstance(given.get("x"), str) or "formula" in given):
            if second in given:
                raise RDiscrimError(
                    "give either a formula with data, or x with grouping, not both."
                )
            given[second] = given.pop(first)
    if not isinstance(given.get("formula", ""), str):
        raise RDiscrimError("the formula must be text, as in 'Species ~ .'.")
    if "formula" not in given and ("data" in given or "x" not in given):
        raise RDiscrimError(
            "give a formula with data, as in lda('Species ~ .', iris), or x with grouping."
        )
    return given


def fit_model(kind: str, arguments: dict[str, Any], spelt: dict[str, str] | None = None) -> Any:
    """Fit lda or qda to the `arguments` that the user gave; `spelt` holds some as R code."""
    given = _interface(arguments)
    settings = settings_of(
        **{name: given[name] for name in ("method", "tol", "nu") if name in given}
    )
    cv = as_flag(given.get("CV", False), "CV")
    if cv:
        refuse_robust(settings)
    spelt = {name: (spelt or {}).get(name) or spell(name, value) for name, value in given.items()}
    call, source = call_text(kind, spelt), "data" if "formula" in given else "x"
    if is_dask(given.get(source)):
        from rdiscrim.distributed.fitting import fit_distributed

        return fit_distributed(kind, given, settings, call)

    given[source], shared = snapshot(given.get(source))
    given.update({name: copy.copy(given[name]) for name in ("prior", "subset") if name in given})
    selection = given.get("subset"), given.get("na_action")
    if "formula" in given:
        training = formula_training(given["formula"], given["data"], *selection)
    else:
        if not isinstance(given.get("grouping", ""), str):
            given["grouping"] = as_factor(given["grouping"])
        training = matrix_training(given["x"], given.get("grouping"), *selection)
    x, y, prior = training.x, training.y, given.get("prior")
    problem = Problem(
        kind, settings, prior, call, y.levels, y.ordered, x.keys, training.design, training.dropped
    )
    with serial_blas:
        moments = training_moments(training, "Correct it, or for NA pass na_action='omit'.")
        origin = Origin(given, spelt, training, fingerprint(x.rows) if shared else None)
        fit = problem.solve(moments, training, origin)
    if cv:
        return CrossValidation(
            decide(fit.posteriors(x, method="looCV")), fit.classes, x.index, call, origin
        )
    return fit
