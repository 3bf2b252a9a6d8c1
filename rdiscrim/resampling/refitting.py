"""Fitting to each resample's rows, with its own preprocessing, and classifying those held out.

In cross-validation the rows are read once, for each fold's moments. A fit then merges the others'.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.moments import Moments, moments_of
from rdiscrim.core.names import Names, column_titles
from rdiscrim.core.posterior import Posteriors
from rdiscrim.core.projection import Projection
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.training import Training
from rdiscrim.models.model import Model
from rdiscrim.models.pipeline import Problem
from rdiscrim.models.predictions import decide
from rdiscrim.resampling.control import Resample
from rdiscrim.stats.forward_selection import forward_steps
from rdiscrim.stats.pre_process import Recipe
from rdiscrim.stats.samples import Groups

_FEW_PARTS = 12


@dataclass(frozen=True)
class Preparation:
    """What is learnt before the model: a `recipe`, and then a selection at the level `niveau`."""

    recipe: Recipe | None
    niveau: float | None

    def selected(self, moments: Moments, mapping: Projection | None, names: Names) -> Projection:
        """`mapping`, cut down to the columns that forward selection takes: at least the best."""
        assert self.niveau is not None
        p = moments.means.shape[1]
        mapping = mapping or Projection(np.zeros(p), np.ones(p), None)
        moments = moments.mapped(mapping.centre, mapping.matrix)
        present, width = np.flatnonzero(moments.counts), moments.means.shape[1]
        if len(present) < 2:
            raise RDiscrimError("every row is in one group, so no variable can be selected.")
        columns = column_titles(mapping.names or names.columns, width)
        samples = Groups(moments.take(present), Names(columns))
        chosen = [step.column for step in forward_steps(samples, self.niveau)]
        return mapping.keeping(chosen, tuple(columns[j] for j in chosen))

    def learn(self, moments: Moments, names: Names) -> Projection | None:
        mapping = self.recipe.of_moments(moments, names) if self.recipe else None
        return mapping if self.niveau is None else self.selected(moments, mapping, names)


def _without_each(parts: Sequence[Moments], others: Sequence[Moments] = ()) -> Iterator[Moments]:
    """For each part in turn, the merged moments of all the rest. Halves share their merges."""
    if len(parts) <= _FEW_PARTS:
        for i in range(len(parts)):
            yield Moments.merge(*others, *parts[:i], *parts[i + 1 :])
        return
    first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    for inside, outside in ((first, second), (second, first)):
        yield from _without_each(inside, [Moments.merge(*others, *outside)])


def _gathered(x: Rows, rows: Array) -> Array:
    return read(x.take(rows, axis=0)) if isinstance(x, np.ndarray) else read(x, rows)


def _projected(x: Matrix, mapping: Projection | None) -> Matrix:
    return x if mapping is None else Matrix(mapping.apply(read(x.rows)), mapping.names)


class Fold:
    """One resample, ready for any of the family's options."""

    def __init__(
        self, data: Training, resample: Resample, moments: Moments | None, preparation: Preparation
    ) -> None:
        """Without `moments`, the fit gets the rows."""
        x, y, self._rows = replace(data.x, index=None), data.y, None
        if moments is None:
            kept = resample.fitted_rows(x.n)
            self._rows = Training(x.take(kept), y.take(kept), None, 0)
            moments = moments_of(self._rows.x.rows, self._rows.y.codes, len(y.levels))
        mapping = preparation.learn(moments, Names(x.names))
        if mapping:
            moments = moments.mapped(mapping.centre, mapping.matrix)
            self._rows = self._rows and replace(self._rows, x=_projected(self._rows.x, mapping))
        self._held = _projected(Matrix(_gathered(x.rows, resample.held), x.keys), mapping)
        self._moments, self._data = moments, data

    def classify(self, problem: Problem) -> Posteriors:
        """The held-out rows' classes and posteriors, under all of the data's levels."""
        levels, keys, design = self._data.y.levels, self._held.keys, self._data.design
        rule, classes = problem.solve(
            self._moments, levels, keys, self._rows, design, warn=lambda message: None
        )
        found = Model(rule, classes, keys, None, "").posteriors(self._held)
        found = decide(found, rule=rule)
        posterior = np.zeros((self._held.n, len(levels) * rule.gives_posteriors))
        if rule.gives_posteriors:
            posterior[:, classes.present] = found.posterior
        return found._replace(posterior=posterior, best=np.append(classes.present, -1)[found.best])


def round_moments(
    data: Training, resamples: list[Resample], needs_rows: bool
) -> Iterator[Moments | None]:
    """The moments of each resample's fitted rows, where merging gives them."""
    if needs_rows or len(resamples) == 1:
        return iter([None] * len(resamples))

    def of_fold(rows: Array) -> Moments:
        return moments_of(_gathered(data.x.rows, rows), data.y.codes[rows], len(data.y.levels))

    return _without_each([of_fold(resample.held) for resample in resamples])
