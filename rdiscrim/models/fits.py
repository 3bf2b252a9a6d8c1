"""Fitted lda and qda models: their fields, printout and predictions."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.core.estimators import Settings
from rdiscrim.core.linear import Linear
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Posteriors, Scorer, linear_scorer, posteriors, quadratic_scorer
from rdiscrim.core.quadratic import Quadratic
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.formula.design import Design
from rdiscrim.inputs.frames import is_dask
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.inputs.pairing import column_names
from rdiscrim.inputs.scalars import as_count
from rdiscrim.inputs.weights import as_cost, as_prior
from rdiscrim.models.calls import wrapped
from rdiscrim.models.fields import Fields
from rdiscrim.models.predictions import Classes, Prediction, decide, discriminant_names
from rdiscrim.models.refits import leave_one_out
from rdiscrim.models.training import Origin, Training
from rdiscrim.signatures import checked_arguments

if TYPE_CHECKING:
    from rdiscrim.diagnostics.summary import Summary


@dataclass(frozen=True, eq=False, repr=False)
class Fit(Fields):
    """What lda and qda fits share. Each field is a fresh copy, so editing one changes nothing."""

    kind: ClassVar[str]
    _methods: ClassVar[tuple[str, ...]]

    rule: Linear | Quadratic
    classes: Classes
    keys: tuple[str, ...] | None
    design: Design | None
    settings: Settings
    call: str
    dropped: int = 0
    origin: Origin | None = None

    @property
    def columns(self) -> tuple[str, ...] | None:
        return column_names(self.keys)

    @property
    def prior(self) -> pd.Series[float]:
        return pd.Series(self.rule.prior, self.classes.index(), copy=True)

    @property
    def counts(self) -> pd.Series[int]:
        return pd.Series(self.rule.counts, self.classes.index(), copy=True)

    @property
    def means(self) -> pd.DataFrame:
        return pd.DataFrame(self.rule.means, self.classes.index(), self.columns, copy=True)

    @property
    def lev(self) -> list[Any]:
        return list(self.classes.levels)

    @property
    def N(self) -> int:
        return int(self.rule.counts.sum())

    def training(self) -> Training:
        """The rows that were fitted."""
        if self.origin is None:
            raise RDiscrimError(
                "this model holds no training rows: it was loaded from a file, or fitted in parts. "
                "Pass newdata to predict; for anything else, fit it on data in memory."
            )
        return self.origin.training()

    def model_matrix(self, newdata: Any = None) -> Matrix:
        """The predictors of `newdata`, or of the training rows, in the fit's column order."""
        if newdata is None:
            return self.training().x
        if self.design:
            return self.design.apply(newdata)
        return aligned(
            as_matrix(newdata, "newdata", "row"), self.keys, self.rule.means.shape[1], "newdata"
        )

    def _scorer(self, prior: Array, dimen: Any, method: str) -> tuple[Scorer, int]:
        raise NotImplementedError

    @serial_blas
    def posteriors(
        self,
        x: Matrix,
        prior: Any = None,
        dimen: Any = None,
        method: str = "plug-in",
        log: bool = False,
    ) -> Posteriors:
        """`predict`'s numbers as arrays, without draws. For "looCV", x is the training rows."""
        weights = self.rule.prior if prior is None else as_prior(prior, self.classes.groups)
        if method == "looCV":
            assert self.origin is not None
            groups = self.classes.groups
            codes = self.origin.labels.recode(groups).codes
            return leave_one_out(
                x, codes, self.rule, weights, self.settings, Names(self.columns, groups)
            )
        scorer, d = self._scorer(weights, dimen, method)
        return posteriors(x.rows, scorer, len(weights), d, log)

    @checked_arguments("predict")
    def predict(
        self,
        newdata: Any = None,
        prior: Any = None,
        dimen: int | None = None,
        method: str = "plug-in",
        *,
        cost: Any = None,
    ) -> Any:
        """The same as `rdiscrim.predict(fit, ...)`."""
        if self.kind == "qda" and isinstance(dimen, str):  # in R, qda's method comes in this place
            dimen, method = None, dimen
        method = choose("method", method, self._methods)
        if method == "looCV" and newdata is not None:
            raise RDiscrimError(
                "cannot have leave-one-out CV with 'newdata'. Leave one of them out."
            )
        costs = None if cost is None else as_cost(cost, self.classes.groups)
        if is_dask(newdata):
            from rdiscrim.distributed.mapping import predict_lazily

            return predict_lazily(self, newdata, prior, dimen, method, costs)
        x = self.model_matrix(newdata)
        return Prediction(
            decide(self.posteriors(x, prior, dimen, method), costs), self.classes, x.index
        )

    def summary(self) -> Summary:
        """The whole report: tests, coefficients, classification functions and confusion tables."""
        from rdiscrim.diagnostics.summary import Summary

        return Summary(self)

    @checked_arguments("plot.lda")
    def plot(self, dimen: int | None = None, ax: Any = None) -> Any:
        """MASS's `plot.lda`: histograms of one discriminant, a scatter of two, or pairs of more.

        A qda fit is drawn on the linear discriminants of its data, with each group's own ellipse.
        """
        from rdiscrim.plots.scores import plot_fit

        return plot_fit(self, dimen, ax)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, without its training rows. `rdiscrim.load` reads it."""
        from rdiscrim.files.saved import save

        save(self, path)

    def _blocks(self) -> dict[str, str]:
        groups = [rformat.label(group) for group in self.classes.groups]
        columns = self.columns or [str(j + 1) for j in range(self.rule.means.shape[1])]
        return {
            "Call": wrapped(self.call),
            "Prior probabilities of groups": rformat.named_vector(groups, self.rule.prior),
            "Group means": rformat.matrix(self.rule.means, groups, columns),
        }

    def __repr__(self) -> str:
        return "\n\n".join(f"{title}:\n{body}" for title, body in self._blocks().items())


@dataclass(frozen=True, eq=False, repr=False)
class LDAFit(Fit):
    """MASS's class "lda": `prior counts means scaling lev svd N call`."""

    kind = "lda"
    _methods = ("plug-in", "predictive", "debiased")

    rule: Linear

    @property
    def scaling(self) -> pd.DataFrame:
        names = discriminant_names(len(self.rule.svd))
        return pd.DataFrame(self.rule.scaling, self.columns, names, copy=True)

    @property
    def svd(self) -> Array:
        return self.rule.svd.copy()

    def _scorer(self, prior: Array, dimen: Any, method: str) -> tuple[Scorer, int]:
        d = len(self.rule.svd)
        if dimen is not None and not (isinstance(dimen, float) and dimen > d):
            d = min(max(as_count(dimen, "dimen"), 1), d)
        return linear_scorer(self.rule, prior, d, method), d

    def _blocks(self) -> dict[str, str]:
        svd = self.rule.svd
        names = discriminant_names(len(svd)).tolist()
        blocks = super()._blocks()
        blocks["Coefficients of linear discriminants"] = rformat.matrix(
            self.rule.scaling, self.columns, names
        )
        if len(svd) > 1:
            blocks["Proportion of trace"] = rformat.named_vector(
                names, np.round(svd**2 / (svd @ svd), 4)
            )
        return blocks


@dataclass(frozen=True, eq=False, repr=False)
class QDAFit(Fit):
    """MASS's class "qda": `prior counts means scaling ldet lev N call`."""

    kind = "qda"
    _methods = ("plug-in", "predictive", "debiased", "looCV")

    rule: Quadratic

    @property
    def scaling(self) -> Array:
        """p×p×K; slice k turns group k's deviations into uncorrelated unit normals."""
        return self.rule.scaling.transpose(1, 2, 0).copy()

    @property
    def ldet(self) -> pd.Series[float]:
        return pd.Series(self.rule.ldet, self.classes.index(), copy=True)

    def _scorer(self, prior: Array, dimen: Any, method: str) -> tuple[Scorer, int]:
        if dimen is not None:
            raise RDiscrimError("qda has no discriminants, so 'dimen' does not apply.")
        return quadratic_scorer(self.rule, prior, method), 0
