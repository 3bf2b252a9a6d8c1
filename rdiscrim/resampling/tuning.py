"""The candidates that `train` compares, and their figures over the resamples."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.core.posterior import Posteriors
from rdiscrim.errors import RDiscrimError, listing, warn
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.training import Training
from rdiscrim.models.families import in_caret
from rdiscrim.models.family import Family, Options
from rdiscrim.models.pipeline import Problem, options_of
from rdiscrim.random import stream as streams
from rdiscrim.random.draws import current_stream
from rdiscrim.random.sampling import equal_draws
from rdiscrim.random.stream import Stream
from rdiscrim.resampling.control import SUMMARIES, Resample, TrainControl
from rdiscrim.resampling.metrics import mean_and_sd, measure
from rdiscrim.resampling.refitting import Fold, Preparation, round_moments

MOST_FITS = 100_000
_DRY_RUN_ROWS = 10
UNTUNED = {"parameter": "none"}


def in_r(option: str) -> str:
    """R's name for an option, such as lambda for lambda_."""
    return option.removesuffix("_")


def grid_rows(family: type[Family], grid: Any) -> list[dict[str, Any]]:
    """Each candidate's options. A frame lists them, and a dict's values are crossed."""
    tuned, grid = family.tuning_grid(1), native(grid)
    if not isinstance(grid, pd.DataFrame | Mapping):
        raise RDiscrimError("'tuneGrid' must be a frame, or a dict of the values to cross.")
    names = {in_r(option): option for option in tuned}
    given = [in_r(str(name).removeprefix(".")) for name in grid]
    if not tuned and given in ([], list(UNTUNED)):
        return [{}]
    if sorted(given) != sorted(names):
        raise RDiscrimError(
            f"the tuning grid should have the columns {listing(names)}, not {listing(given)}."
            if tuned
            else f"{family.name} has nothing to tune. Leave out tuneGrid."
        )
    columns = [np.atleast_1d(np.asarray(grid[name], dtype=object)).tolist() for name in grid]
    is_frame = isinstance(grid, pd.DataFrame)
    if not 0 < (count := len(grid) if is_frame else math.prod(map(len, columns))) <= MOST_FITS:
        raise RDiscrimError(f"the tuning grid has {count} rows, and may have 1 to {MOST_FITS}.")
    rows = zip(*columns, strict=True) if is_frame else itertools.product(*columns)
    return [{names[name]: value for name, value in zip(given, row, strict=True)} for row in rows]


@dataclass(eq=False)
class Candidate:
    """A `tuning`, and for each resample its held-out predictions or the reason for having none."""

    tuning: dict[str, Any]
    problem: Problem
    outcomes: list[Posteriors | RDiscrimError] = field(default_factory=list)

    @property
    def settings(self) -> dict[str, Any]:
        return {in_r(name): value for name, value in self.tuning.items()} or UNTUNED


def candidates(
    family: type[Family], options: Options, prior: Any, tunings: list[dict[str, Any]]
) -> list[Candidate]:
    """A candidate for each tuning, with the other `options` in common."""
    given = [options_of(family, {**options, **tuning, "prior": prior}) for tuning in tunings]
    return [
        Candidate(tuning, Problem(family, checked, prior, f"{family.name}(x, y)"))
        for tuning, checked in zip(tunings, given, strict=True)
    ]


@dataclass(eq=False)
class Trial:
    """Every candidate, tried on every resample."""

    data: Training
    control: TrainControl
    candidates: list[Candidate]
    resamples: list[Resample] = field(default_factory=list)

    @serial_blas
    def run(self, preparation: Preparation) -> None:
        """After `set_seed`, this draws as caret does, and leaves the stream ready for the last fit.

        One draw seeds a stream of its own for the resamples. Then each fit gets a seed.
        """
        if self.control.method == "none" and len(self.candidates) > 1:
            raise RDiscrimError("without resampling, tuneGrid can have only one row.")
        stream, is_seeded = current_stream(), streams.seeded() is not None
        seed = stream.index(2**31 - 1) + 1
        rounds = self.control.rounds(self.data.y, Stream.from_seed(seed, stream.rounding))
        if not rounds:
            self._skip_dry_run(stream)
            return
        self.resamples = [resample for resamples in rounds for resample in resamples]
        fits = len(self.resamples) * len(self.candidates)
        if fits > MOST_FITS:
            raise RDiscrimError(f"this would take {fits} fits, and the limit is {MOST_FITS}.")
        family = self.candidates[0].problem.family
        seeded = self.candidates[: 1 if in_caret(family.name).is_nested else None]
        seeds = iter(
            equal_draws(stream, 10**6, len(self.resamples) * len(seeded) + 1, False).tolist()
        )

        def reseed() -> None:
            if is_seeded:
                streams.install(Stream.from_seed(next(seeds) + 1, stream.rounding))

        needs_rows = any(family.needs_rows(each.problem.options) for each in self.candidates)
        needs_rows |= preparation.needs_rows
        needs_rows |= family.reading.keeps_missing and not self.data.x.complete().all()
        for resamples in rounds:
            merged = round_moments(self.data, resamples, needs_rows)
            for resample, moments in zip(resamples, merged, strict=True):
                fold = None
                for position, candidate in enumerate(self.candidates):
                    if position < len(seeded):
                        reseed()
                        fold = None if preparation.sampling else fold
                    try:
                        fold = fold or Fold(self.data, resample, moments, preparation)
                        candidate.outcomes.append(fold.classify(candidate.problem))
                    except RDiscrimError as error:
                        candidate.outcomes.append(error.with_traceback(None))
                if in_caret(family.name).needs_every_row:
                    self._fail_if_unclassified()
        reseed()
        self._report_failures()

    def _fail_if_unclassified(self) -> None:
        """All the candidates fail on the latest resample if one of them gave a row no class."""
        latest = (candidate.outcomes[-1] for candidate in self.candidates)
        if any(isinstance(found, Posteriors) and (found.best < 0).any() for found in latest):
            for candidate in self.candidates:
                candidate.outcomes[-1] = RDiscrimError(
                    "a held-out row has no class, as when Box-Cox meets values of 0 or less."
                )

    def _skip_dry_run(self, stream: Stream) -> None:
        """Without resamples no seed is set, so the draws of caret's dry run move the stream."""
        y = self.data.y
        rows = min(len(y), _DRY_RUN_ROWS)
        equal_draws(stream, rows, rows, False)
        equal_draws(stream, rows, rows, False)
        stream.uniform(rows * len(y.levels) if self.control.classProbs else 0)
        equal_draws(stream, len(y), rows, False)

    def _report_failures(self) -> None:
        failures = [
            f"in {resample.name}{_described(candidate)}: {outcome}"
            for candidate in self.candidates
            for resample, outcome in zip(self.resamples, candidate.outcomes, strict=True)
            if isinstance(outcome, RDiscrimError)
        ]
        fits = len(self.resamples) * len(self.candidates)
        if failures and len(failures) == fits:
            raise RDiscrimError(
                f"the model could not be fitted to any resample. It failed {failures[0]}"
            )
        if failures:
            warn(
                f"{len(failures)} of {fits} fits failed, and the figures leave them out. The first "
                f"failed {failures[0]}"
            )

    @property
    def measures(self) -> tuple[str, ...]:
        return SUMMARIES[self.control.summaryFunction]

    def _measured(self, rows: Array, found: Posteriors | RDiscrimError) -> dict[str, float]:
        if isinstance(found, RDiscrimError):
            return dict.fromkeys(self.measures, math.nan)
        figures = measure(self.data.y.codes[rows], found, len(self.data.y.levels))
        return {name: figures[name] for name in self.measures}

    def by_resample(self, candidate: Candidate) -> list[dict[str, Any]]:
        return [
            {**self._measured(resample.held, outcome), "Resample": resample.name}
            for resample, outcome in zip(self.resamples, candidate.outcomes, strict=True)
        ]

    def held_out(self, candidate: Candidate) -> tuple[list[Resample], Array, Posteriors] | None:
        """The resamples that could be fitted, their held-out rows, and those rows' predictions."""
        pairs = zip(self.resamples, candidate.outcomes, strict=True)
        fitted = [(each, found) for each, found in pairs if isinstance(found, Posteriors)]
        if not fitted:
            return None
        resamples, found = zip(*fitted, strict=True)
        posterior = np.concatenate([each.posterior for each in found])
        best = np.concatenate([each.best for each in found])
        rows = np.concatenate([resample.held for resample in resamples])
        return list(resamples), rows, Posteriors(posterior, np.empty((len(rows), 0)), best)

    def figures(self, candidate: Candidate) -> dict[str, float]:
        """Means and standard deviations over the resamples; for LOOCV, all rows' figures pooled."""
        if self.control.method == "LOOCV":
            pooled = self.held_out(candidate)
            return self._measured(*pooled[1:]) if pooled else dict.fromkeys(self.measures, math.nan)
        rows = self.by_resample(candidate)
        summaries = {name: mean_and_sd([row[name] for row in rows]) for name in self.measures}
        means = {name: mean for name, (mean, _) in summaries.items()}
        return means | {f"{name}SD": sd for name, (_, sd) in summaries.items()}

    def ranked(self, metric: str) -> tuple[pd.DataFrame, int]:
        """caret's `results`, in whose order this puts the candidates; and the best one's position.

        Of equal ones, that is the first of the least complex.
        """
        family = self.candidates[0].problem.family
        tuned = family.tuning_grid(1)
        self.candidates.sort(key=lambda each: [each.problem.options[name] for name in tuned])
        results = pd.DataFrame([each.settings | self.figures(each) for each in self.candidates])
        if tuned and self.control.method == "LOOCV":  # elsewhere, they are in the grid's order
            results = results[[*map(in_r, tuned), *self.measures]]
        if len(results) > 1 and results[metric].isna().all():
            raise RDiscrimError(f"{metric} is undefined in every resample. Use fewer folds.")
        tied = np.flatnonzero(results[metric] == results[metric].max()).tolist() or [0]
        return results, min(
            tied, key=lambda i: family.complexity(self.candidates[i].problem.options)
        )

    def predictions(self, candidate: Candidate) -> pd.DataFrame | None:
        """caret's `pred`, with `rowIndex` counting from 0."""
        if (pooled := self.held_out(candidate)) is None:
            return None
        (resamples, rows, found), y = pooled, self.data.y
        dtype = pd.CategoricalDtype(y.levels, y.ordered)
        columns: dict[Any, Any] = {
            "pred": pd.Categorical.from_codes(found.best, dtype=dtype),
            "obs": pd.Categorical.from_codes(y.codes[rows], dtype=dtype),
        }
        after = {"rowIndex": rows, **candidate.settings}
        if self.control.method != "LOOCV":
            sizes = [len(resample.held) for resample in resamples]
            after["Resample"] = np.repeat([resample.name for resample in resamples], sizes)
        posterior = found.posterior if self.control.classProbs else found.scores
        parts = columns, pd.DataFrame(posterior, columns=y.levels[: posterior.shape[1]]), after
        return pd.concat(map(pd.DataFrame, parts), axis=1)


def _described(candidate: Candidate) -> str:
    settings = ", ".join(f"{name}={value}" for name, value in candidate.tuning.items())
    return f" with {settings}" if settings else ""
