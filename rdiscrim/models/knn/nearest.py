"""Nearest neighbours as a family: caret's `knn3`, which is the model of `train`'s method "knn"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.posterior import Posteriors, Update
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.knn.majority import sampled_winners
from rdiscrim.models.knn.neighbours import count_votes
from rdiscrim.random.draws import current_stream


@dataclass(frozen=True, eq=False)
class Nearest(Family):
    """Its estimates are the training `rows` and their `codes`. A posterior is a share of votes."""

    name = "knn"
    title = "Nearest neighbours"
    defaults: ClassVar[Options] = {"k": 5}
    takes_prior = False
    r_fields = ("k",)

    rows: Array
    codes: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        return {"k": as_count(options["k"], "k", 1)}

    @classmethod
    def needs_rows(cls, options: Options) -> bool:
        return True

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return {"k": range(5, 5 + 2 * length, 2)}

    @classmethod
    def complexity(cls, options: Options) -> tuple[float, ...]:
        return (-options["k"],)

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        assert sample.rows is not None
        (x, codes), moments = sample.rows, sample.moments
        if options["k"] > moments.n:
            sample.warn(
                f"k = {options['k']} exceeds number {moments.n} of patterns, so all of them vote."
            )
        rows = np.array(read(x), order="C")
        return cls(options, sample.prior, moments.counts, moments.means, rows, codes.astype(int))

    def _votes(self, x: Rows | None) -> Array:
        if (others := len(self.rows) - (x is None)) == 0:
            raise RDiscrimError("leave-one-out needs at least two rows.")
        k = min(self.options["k"], others)
        return count_votes(self.rows, self.codes, len(self.counts), k, x)

    def classify(
        self, x: Rows, prior: Array, method: str, dimen: int, log: bool = False
    ) -> Posteriors:
        votes = self._votes(x)
        best = np.where(votes.any(axis=1), votes.argmax(axis=1), -1)
        with np.errstate(all="ignore"):
            shares = votes / votes.sum(axis=1, keepdims=True)
            return Posteriors(np.log(shares) if log else shares, np.empty((len(best), 0)), best)

    def break_ties(self, found: Posteriors) -> Array:
        best, known = found.best.copy(), found.best >= 0
        best[known] = sampled_winners(found.posterior[known], current_stream())
        return best

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> Update:
        votes = self._votes(None).T
        return lambda span: (np.log(votes[:, span]), np.ones(span.stop - span.start))

    def fields(self, axes: Axes) -> dict[str, Any]:
        return {"k": self.options["k"], **super().fields(axes)}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        return {
            "": f"{self.options['k']}-nearest neighbor model",
            "Training set outcome distribution": pd.Series(self.counts, axes.groups),
        }
