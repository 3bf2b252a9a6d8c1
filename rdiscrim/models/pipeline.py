"""The one pipeline for every family: from arguments, through moments, to a fit."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read, serial_blas_for
from rdiscrim.core.moments import Moments, moments_of
from rdiscrim.core.names import Names
from rdiscrim.errors import ArgumentError, RDiscrimError, listing, suggestion, warn
from rdiscrim.formula.design import Design
from rdiscrim.formula.model_frame import Reading, formula_training, frame_training
from rdiscrim.inputs.frames import is_dask
from rdiscrim.inputs.labels import Factor, as_factor, odd_labels
from rdiscrim.inputs.level_order import GIVE_LEVELS, refuse_open_order
from rdiscrim.inputs.pairing import column_names
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.inputs.training import Training, TrainingParts, matrix_training, training_moments
from rdiscrim.inputs.weights import as_prior, refuse_unnamed
from rdiscrim.models.calls import as_r_code, call_text
from rdiscrim.models.family import Family, Options, Passes, Sample
from rdiscrim.models.fit import Fit, as_fit
from rdiscrim.models.model import Model
from rdiscrim.models.origin import Origin, fingerprint, snapshot
from rdiscrim.models.predictions import Classes, CrossValidation, decide
from rdiscrim.rformat import label

_FOR_EVERY_FAMILY = ("x", "grouping", "formula", "data", "prior", "CV", "subset", "na_action")


def options_of(family: type[Family], given: Mapping[str, Any]) -> Options:
    """The family's options: those among the `given` arguments, and the defaults for the rest."""
    known = (*_FOR_EVERY_FAMILY, *family.defaults, *["weights"] * family.reading.takes_weights)
    if unknown := given.keys() - known:
        name = min(unknown)
        raise ArgumentError(f"{family.name}() has no argument '{name}'{suggestion(name, known)}")
    if given.get("prior") is not None and not family.takes_prior:
        raise ArgumentError(f"{family.name} takes no prior.")
    return family.checked({name: given.get(name, value) for name, value in family.defaults.items()})


def refuse_other_options(family: type[Family], names: Iterable[str], prior: str) -> None:
    """For a caller that takes only the family's own options. `prior` is its name for the prior."""
    for name in names:
        if name not in family.defaults:
            own = f"; it has {listing(family.defaults) or 'none'}."
            hint = f". Give it as {prior}." if name == "prior" and family.takes_prior else own
            raise ArgumentError(
                f"{family.name} has no option '{name}'"
                f"{suggestion(str(name), family.defaults) or hint}"
            )


def _passes(parts: TrainingParts | None, groups: Sequence[Any]) -> Passes | None:
    def passes(work: Callable[..., Any]) -> list[Any]:
        assert parts is not None
        return parts(lambda part: work(part.x.rows, part.y.recode(groups).codes, part.weights))

    return passes if parts else None


@dataclass(frozen=True, eq=False)
class Problem:
    """A model to be fitted, apart from its data."""

    family: type[Family]
    options: Options
    prior: Any
    call: str

    def _present(self, moments: Moments) -> Array:
        if self.family.drops_empty_groups:
            return moments.counts.nonzero()[0]
        return np.arange(len(moments.counts))

    def refuse_open_order(self, levels: Sequence[Any]) -> None:
        """For levels that were sorted by default: refuse if the locale would change the model."""
        refuse_unnamed(self.prior, levels, "prior")
        if self.family.models_second_level and len(levels) == 2:
            refuse_open_order(levels, f"which class {self.family.name} models", GIVE_LEVELS)

    def solve(
        self,
        moments: Moments,
        levels: Sequence[Any],
        keys: tuple[str, ...] | None,
        training: Training | None = None,
        design: Design | None = None,
        warn: Callable[[str], object] = warn,
        parts: TrainingParts | None = None,
    ) -> tuple[Family, Classes]:
        """The rule for moments with a group for every level. Some options need `training` too.

        For rows that are not in memory, `parts` reaches them.
        """
        present = self._present(moments)
        classes = Classes(levels, present, training is not None and training.y.ordered)
        if self.prior is None:
            prior = self.family.default_prior(moments.counts[present])
        else:
            prior = as_prior(self.prior, levels, present)
        for oddity in odd_labels(classes.groups):
            warn(oddity)
        if len(present) < len(levels):
            empty = [label(level) for level in levels if level not in classes.groups]
            which = listing(empty)
            warn(f"group {which} is empty." if len(empty) == 1 else f"groups {which} are empty.")
            moments = moments.take(present)
        rows = None
        if training and (self.family.needs_rows(self.options) or self.family.reading.keeps_missing):
            rows = training.x.rows, training.y.recode(classes.groups).codes
        names = Names(column_names(keys), classes.groups)
        passes = _passes(training.whole if training else parts, classes.groups)
        sample = Sample(moments, prior, names, rows, warn, design, passes)
        with serial_blas_for(moments.n, moments.means.shape[1], len(present)):
            return self.family.estimate(sample, self.options), classes

    def moments(self, training: Training) -> Moments:
        """The rows' moments, which are finite unless the family takes NA."""
        if self.family.reading.keeps_missing:
            moments = moments_of(training.x.rows, training.y.codes, len(training.y.levels))
            if np.isfinite(moments.means).all() or not np.isinf(read(training.x.rows)).any():
                return moments
        return training_moments(training, "Correct it, or for NA pass na_action='omit'.")

    def fit(self, origin: Origin) -> Model:
        """The model of training rows that are in memory."""
        training = origin.rows
        keys, design = training.x.keys, training.design
        if training.y.sorted_by_default:
            self.refuse_open_order(training.y.levels)
        rule, classes = self.solve(
            self.moments(training), training.y.levels, keys, training, design
        )
        classes = replace(classes, sorted_by_default=training.y.sorted_by_default)
        return Model(rule, classes, keys, design, self.call, training.dropped, origin)

    def fit_partitions(self, given: dict[str, Any]) -> Model:
        """The model of a Dask collection."""
        from rdiscrim.distributed.partitions import partitioned_moments

        remedy = "Call .compute() on the data if they fit in memory"
        if self.family.needs_rows(self.options) and not self.family.fits_in_passes:
            method = self.options.get("method")
            subject = f"method '{method}'" if method else self.family.name
            raise RDiscrimError(f"{subject} cannot run on Dask, since it needs all rows. {remedy}.")
        if given.get("CV"):
            raise RDiscrimError(f"CV=True cannot run on Dask. {remedy}, or hold rows out.")
        found = partitioned_moments(given, self.family.reading)
        if found.sorted_by_default:
            self.refuse_open_order(found.levels)
        rule, classes = self.solve(
            found.moments, found.levels, found.keys, design=found.design, parts=found.parts
        )
        classes = replace(classes, sorted_by_default=found.sorted_by_default)
        return Model(rule, classes, found.keys, found.design, self.call, found.dropped)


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
    if "weights" in given and "formula" not in given:
        raise RDiscrimError("weights need a formula and its data.")
    return given


def _departures(family: type[Family], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments that are not at their defaults, which are the ones that the call shows."""
    defaults = {"CV": False, **family.defaults}
    return {
        name: value
        for name, value in arguments.items()
        if value is not None
        and not (type(value) is type(defaults.get(name)) and value == defaults[name])
    }


def full_call(family: type[Family], options: Options, code: Mapping[str, str]) -> str:
    """The call, which also shows each option that has no default."""
    required = (name for name, default in family.defaults.items() if default is None)
    shown = {name: as_r_code(name, options[name]) for name in required if options[name] is not None}
    return call_text(family.name, {**code, **shown})


def _remembered(
    given: dict[str, Any], source: str, code: dict[str, str], reading: Reading
) -> Origin:
    """The training rows, with the arguments as they are now."""
    given = {**given}
    given[source], shared = snapshot(given.get(source))
    given.update(
        {name: copy.copy(given[name]) for name in ("prior", "subset", "weights") if name in given}
    )
    selection = given.get("subset"), given.get("na_action")
    if "formula" in given:
        training = formula_training(
            given["formula"], given["data"], *selection, reading, given.get("weights")
        )
    else:
        if not isinstance(given.get("grouping", ""), str):
            given["grouping"] = as_factor(given["grouping"])
        x, grouping = given["x"], given.get("grouping")
        if reading.by_level and isinstance(x, pd.DataFrame | dict) and isinstance(grouping, Factor):
            training = frame_training(x, grouping, *selection, reading)
        else:
            training = matrix_training(x, grouping, *selection)
    return Origin(training, given, code, fingerprint(training.x.rows) if shared else None)


def fit_arguments(
    family: type[Family], arguments: Mapping[str, Any], code: Mapping[str, str]
) -> Fit | CrossValidation:
    """`code` holds those of the arguments whose R code is already known."""
    given = _interface(_departures(family, arguments))
    options = options_of(family, given)
    cross_validate = as_flag(given.get("CV", False), "CV")
    if cross_validate:
        family.check_leave_one_out(options)
    code = {name: code.get(name) or as_r_code(name, value) for name, value in given.items()}
    problem = Problem(family, options, given.get("prior"), full_call(family, options, code))
    source = "data" if "formula" in given else "x"
    if is_dask(given.get(source)):
        return as_fit(problem.fit_partitions(given))
    origin = _remembered(given, source, code, family.reading)
    model = problem.fit(origin)
    if not cross_validate:
        return as_fit(model)
    x = origin.rows.x
    found = decide(model.posteriors(x, method="looCV"), rule=model.rule)
    return CrossValidation(found, model.classes, x.index, model)


def fit_model(
    family: type[Family], x: Any = None, grouping: Any = None, **arguments: Any
) -> Fit | CrossValidation:
    """Fit any family. It takes `lda`'s arguments, with the family's own options for lda's."""
    return fit_arguments(family, {"x": x, "grouping": grouping, **arguments}, {})
