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
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.training import Training
from rdiscrim.models.families import in_caret
from rdiscrim.models.model import Model
from rdiscrim.models.pipeline import Problem
from rdiscrim.models.predictions import Classes, decide
from rdiscrim.resampling.balancing import balanced_rows
from rdiscrim.resampling.control import Resample
from rdiscrim.rformat import label
from rdiscrim.stats.forward_selection import forward_steps
from rdiscrim.stats.recipe import Recipe
from rdiscrim.stats.samples import Groups

_FEW_PARTS = 12


@dataclass(frozen=True)
class Preparation:
    """What comes before the model: `sampling`, a `recipe`, and selection at the level `niveau`."""

    recipe: Recipe | None
    niveau: float | None
    sampling: str | None = None

    @property
    def needs_rows(self) -> bool:
        return bool(self.sampling or (self.recipe and self.recipe.needs_rows))

    def sampled(self, data: Training) -> Training:
        if self.sampling is None:
            return data
        rows = balanced_rows(data.y, self.sampling)
        return replace(data, x=data.x.take(rows), y=data.y.take(rows), positions=None)

    def selected(self, moments: Moments, mapping: Projection | None, names: Names) -> Projection:
        """`mapping`, cut down to the columns that forward selection takes: at least the best.

        The moments are those of the columns that `mapping` gives.
        """
        assert self.niveau is not None
        present, width = np.flatnonzero(moments.counts), moments.means.shape[1]
        mapping = mapping or Projection(np.zeros(width), np.ones(width), None)
        if len(present) < 2:
            raise RDiscrimError("every row is in one group, so no variable can be selected.")
        columns = column_titles(mapping.names or names.columns, width)
        samples = Groups(moments.take(present), Names(columns))
        chosen = [step.column for step in forward_steps(samples, self.niveau)]
        return mapping.keeping(chosen, tuple(columns[j] for j in chosen))

    def of_moments(self, moments: Moments, names: Names) -> Projection | None:
        learnt = self.recipe.of_moments(moments, names) if self.recipe else None
        mapping = learnt.projection(names.columns) if learnt else None
        if self.niveau is None:
            return mapping
        return self.selected(_mapped(moments, mapping), mapping, names)

    def with_selection(self, data: Training, mapping: Projection | None) -> Projection | None:
        """What the recipe learnt from these rows, followed by any selection."""
        if self.niveau is None:
            return mapping
        return self.selected(_moments(prepared(data, mapping)), mapping, Names(data.x.names))


def _moments(data: Training) -> Moments:
    return moments_of(data.x.rows, data.y.codes, len(data.y.levels))


def _mapped(moments: Moments, mapping: Projection | None) -> Moments:
    return moments.mapped(mapping.centre, mapping.factors) if mapping else moments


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
    return x if mapping is None else Matrix(mapping.apply(read(x.rows)), mapping.names, x.index)


def prepared(data: Training, mapping: Projection | None) -> Training:
    return replace(data, x=_projected(data.x, mapping))


def _refuse_skipped_classes(classes: Classes) -> None:
    if len(skipped := np.setdiff1d(np.arange(classes.present[-1]), classes.present)):
        raise RDiscrimError(
            f"it has no row of {listing(label(classes.levels[k]) for k in skipped)}, and caret "
            "cannot predict without one. Merge or drop rare classes."
        )


class Fold:
    """One resample, ready for any of the family's options."""

    def __init__(
        self, data: Training, resample: Resample, moments: Moments | None, preparation: Preparation
    ) -> None:
        """Without `moments`, the fit gets the rows."""
        x, rows, recipe = replace(data.x, index=None), None, preparation.recipe
        if moments is None:
            kept = resample.fitted_rows(x.n)
            rows = preparation.sampled(Training(x.take(kept), data.y.take(kept), None, 0))
        if rows and recipe and (recipe.needs_rows or "pca" not in recipe.steps):
            learnt = recipe.of_rows(rows.x, lambda message: None)
            mapping = preparation.with_selection(rows, learnt.projection(x.names))
            rows = prepared(rows, mapping)
            moments = _moments(rows)
        else:
            moments = _moments(rows) if rows else moments
            assert moments is not None
            mapping = preparation.of_moments(moments, Names(x.names))
            rows, moments = rows and prepared(rows, mapping), _mapped(moments, mapping)
        self._rows, self._moments = rows, moments
        self._held = _projected(Matrix(_gathered(x.rows, resample.held), x.keys), mapping)
        self._data = data

    def classify(self, problem: Problem) -> Posteriors:
        """The held-out rows' classes and posteriors, under all of the data's levels."""
        levels, keys, design = self._data.y.levels, self._held.keys, self._data.design
        rule, classes = problem.solve(
            self._moments, levels, keys, self._rows, design, warn=lambda message: None
        )
        if in_caret(rule.name).needs_first_classes:
            _refuse_skipped_classes(classes)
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
