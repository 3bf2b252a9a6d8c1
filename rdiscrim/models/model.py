"""A fitted rule with its labels and design: what stands behind a `Fit`."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from rdiscrim.core.blocks import read, serial_blas, serial_blas_for
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Posteriors
from rdiscrim.core.projection import Projection
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.design import Design
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.inputs.pairing import column_names
from rdiscrim.inputs.scalars import as_count
from rdiscrim.inputs.training import Training
from rdiscrim.inputs.weights import as_prior
from rdiscrim.models.family import Axes, Family
from rdiscrim.models.leave_one_out import leave_one_out
from rdiscrim.models.origin import Origin
from rdiscrim.models.predictions import Classes


@dataclass(frozen=True, eq=False)
class Model:
    """`keys` name the predictors, and `dropped` counts the training rows that had NA.

    If there is a `projection`, the rule sees the predictors through it. A `trained` model came
    from `train`, and predicts as caret does.
    """

    rule: Family
    classes: Classes
    keys: tuple[str, ...] | None
    design: Design | None
    call: str
    dropped: int = 0
    origin: Origin | None = None
    projection: Projection | None = None
    trained: bool = False

    @property
    def columns(self) -> tuple[str, ...] | None:
        """The names of the columns that the rule sees."""
        return self.projection.names if self.projection else column_names(self.keys)

    @property
    def axes(self) -> Axes:
        return Axes(self.classes.index(), self.columns, None if self.projection else self.design)

    @property
    def n(self) -> int:
        return int(self.rule.counts.sum())

    def fields(self) -> dict[str, Any]:
        """R's list for the fit, less its call."""
        own = self.rule.fields(self.axes)
        return {**own, "lev": list(self.classes.levels), "N": self.n}

    def remembered(self) -> Origin:
        if self.origin is None:
            raise RDiscrimError(
                "this model holds no training rows: it was loaded from a file, or fitted in parts. "
                "Pass newdata to predict; for anything else, fit it on data in memory."
            )
        return self.origin

    def training(self) -> Training:
        return self.remembered().training()

    def complete_rows(self) -> Training:
        """The training rows for tests and plots, which cannot take NA."""
        training = self.training()
        return training.complete() if self.rule.reading.keeps_missing else training

    def matrix(self, newdata: Any = None) -> Matrix:
        """The predictors of `newdata`, or of the training rows, in the fit's column order."""
        if newdata is None:
            return self.training().x
        if self.design:
            x = self.design.apply(newdata)
        else:
            p = self.projection.inputs if self.projection else self.rule.means.shape[1]
            x = aligned(as_matrix(newdata, "newdata", "row"), self.keys, p, "newdata")
        if self.projection is None:
            return x
        return Matrix(self.projection.apply(read(x.rows)), self.projection.names, x.index)

    def dimensions(self, dimen: Any) -> int:
        """How many discriminants `dimen` asks for. As in R, it is held to those that there are."""
        discriminants = self.rule.discriminants
        if discriminants is None:
            if dimen is not None:
                raise RDiscrimError(
                    f"{self.rule.name} has no discriminants, so 'dimen' does not apply."
                )
            return 0
        if dimen is None or dimen == math.inf:
            return len(discriminants.svd)
        return min(max(as_count(dimen, "dimen"), 1), len(discriminants.svd))

    def posteriors(
        self,
        x: Matrix,
        prior: Any = None,
        dimen: Any = None,
        method: str = "plug-in",
        log: bool = False,
    ) -> Posteriors:
        """`predict`'s numbers as arrays, without draws. For "looCV", x is the training rows."""
        groups = self.classes.groups
        if prior is not None and not self.rule.takes_prior:
            raise RDiscrimError(f"{self.rule.name} takes no prior.")
        weights = self.rule.prior if prior is None else as_prior(prior, groups)
        if method == "looCV":
            codes = self.remembered().labels.recode(groups).codes
            with serial_blas:
                return leave_one_out(
                    self.rule, x, codes, weights, Names(self.columns, groups), self.axes.design
                )
        with serial_blas_for(x.n, x.p, len(groups)):
            return self.rule.classify(x.rows, weights, method, self.dimensions(dimen), log)

    def labels(self, found: Posteriors) -> Factor:
        """The most probable classes, under the response's levels."""
        return Factor(found.best, self.classes.groups).recode(self.classes.levels)
