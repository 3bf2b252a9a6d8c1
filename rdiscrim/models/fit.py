"""A fitted model as its user sees it: R's fields, the printout, and the methods."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.errors import RDiscrimError, choose, suggestion
from rdiscrim.inputs.annotations import PerGroup, TableLike
from rdiscrim.inputs.frames import is_dask
from rdiscrim.inputs.matrix import picked
from rdiscrim.inputs.weights import as_cost, refuse_unnamed
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import (
    CrossValidation,
    PredictedValues,
    Prediction,
    by_type,
    decide,
)
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments

if TYPE_CHECKING:
    from rdiscrim.diagnostics.summary import Summary
    from rdiscrim.plots.style import AxesLike, Panel


class Fit(Result):
    """What the fits of every family share. Each field is a fresh copy, which is safe to edit.

    Attributes
    ----------
    prior, counts, means : each group's prior probability, number of rows and mean.
    lev : the labels of all the levels, in order.
    N : the number of rows that were fitted.
    """

    prior: pd.Series[float]
    counts: pd.Series[int]
    means: pd.DataFrame
    lev: list[Any]
    N: int

    def __init__(self, model: Model) -> None:
        self._model = model

    if not TYPE_CHECKING:  # a type checker is to know only the declared fields

        def __getattr__(self, name: str) -> Any:
            fields = {} if name.startswith("_") else self._model.fields()
            if name not in fields:
                raise AttributeError(f"a fit has no field '{name}'{suggestion(name, fields)}")
            return fields[name]

    def __setattr__(self, name: str, value: object) -> None:
        if name != "_model":
            raise AttributeError(f"cannot assign to '{name}'. To change a fit, call update.")
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._model.fields()]

    @property
    def call(self) -> str:
        """The call, as R would spell it."""
        return self._model.call

    @property
    def columns(self) -> tuple[str, ...] | None:
        """The names of the predictors, if they have any."""
        return self._model.columns

    @property
    def dropped(self) -> int:
        """How many training rows were left out for a missing value."""
        return self._model.dropped

    @checked_arguments("predict")
    def predict(
        self,
        newdata: TableLike | None = None,
        prior: PerGroup | None = None,
        dimen: int | str | None = None,
        method: str = "plug-in",
        *,
        cost: TableLike | None = None,
    ) -> Prediction:
        """The same as `rdiscrim.predict(fit, ...)`, which describes the arguments."""
        model = self._model
        if isinstance(dimen, str) and model.rule.discriminants is None:
            method = dimen  # without discriminants, R's method comes in this place
            dimen = None
        method = choose("method", method, model.rule.methods)
        if method == "looCV" and newdata is not None:
            raise RDiscrimError(
                "cannot have leave-one-out CV with 'newdata'. Leave one of them out."
            )
        if model.classes.sorted_by_default:
            refuse_unnamed(prior, model.classes.groups, "prior")
            refuse_unnamed(cost, model.classes.groups, "cost")
        costs = None if cost is None else as_cost(cost, model.classes.groups)
        if is_dask(newdata):
            from rdiscrim.models.lazy_prediction import predict_lazily

            return cast(Prediction, predict_lazily(model, newdata, prior, dimen, method, costs))
        x = model.matrix(newdata)
        found = decide(model.posteriors(x, prior, dimen, method), costs, model.rule)
        return Prediction(found, model.classes, x.index)

    def _mapped(
        self, newdata: Any, function: Callable[[Array], Array], columns: Any = None
    ) -> pd.DataFrame:
        """A family's own figures for each row of `newdata`, or of the training rows."""
        if is_dask(newdata):
            raise RDiscrimError("only classes and posteriors run on Dask. Call .compute() first.")
        x = self._model.matrix(newdata)
        with serial_blas, np.errstate(all="ignore"):
            return pd.DataFrame(function(read(x.rows)), x.index, columns)

    def summary(self) -> Summary:
        """The whole report: tests, coefficients, classification functions and confusion tables."""
        from rdiscrim.diagnostics.summary import Summary

        return Summary(self._model)

    @checked_arguments("plot.lda")
    def plot(
        self,
        dimen: int | None = None,
        ax: AxesLike | None = None,
        *,
        type: str | None = None,
        colours: Sequence[Any] | Mapping[Any, Any] | None = None,
        markers: Sequence[Any] | Mapping[Any, Any] | None = None,
        level: float | None = 0.95,
    ) -> Panel | Any:
        """MASS's `plot.lda`: histograms of one discriminant, a scatter of two, or pairs of more.

        A fit without discriminants is drawn on those of its data, with each group's own ellipse.

        Parameters
        ----------
        dimen : the most discriminants to draw; by default 6.
        ax : matplotlib axes to draw on; by default new ones.
        type : "histogram", "density" or "both" draws the scores' distributions: as `ldahist` does
            for one discriminant, and for several in a panel each, with the groups overlaid.
        colours, markers : matplotlib's, one for each group: in the levels' order, or by level.
        level : the share of a group's fitted normal that its ellipse holds. None draws no ellipses.

        Returns
        -------
        The axes: one for a single panel, and otherwise an array.
        """
        from rdiscrim.plots.fit_plot import plot_fit

        return plot_fit(self._model, dimen, ax, type, colours, markers, level)

    @checked_arguments()
    def biplot(self, *, most: int = 10, ax: AxesLike | None = None) -> Panel | Any:
        """The training rows on the first two discriminants, with an arrow for each variable.

        The arrows are the structure correlations, on the top and right scales. With one
        discriminant, the scores' densities stand above a bar for each variable. A fit without
        discriminants is drawn on those of its data.

        Parameters
        ----------
        most : the most variables to draw. Those with the largest loadings are kept.
        ax : matplotlib axes to draw on, two for one discriminant; by default new ones.

        Returns
        -------
        The axes: one, or for one discriminant an array of two.
        """
        from rdiscrim.plots.fit_biplot import biplot_fit

        return biplot_fit(self._model, most, ax)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model without its training rows: for R if `path` ends in .rds, else as JSON.

        `rdiscrim.load` opens both. Nearest neighbours are the exception: their rows are the model.
        """
        from rdiscrim.files.saved_models import save

        save(self._model, path)

    def _in_r(self) -> dict[str, Any]:
        fields, in_r = self._model.fields(), self._model.rule.r_fields
        return {name: field for name, field in fields.items() if name in (in_r or fields)}

    def _error_scales(self) -> dict[str, Any]:
        return self._model.rule.error_scales()

    def _blocks(self) -> dict[str, Any]:
        groups = pd.Index([rformat.label(group) for group in self._model.classes.groups])
        return self._model.rule.printout(self._model.axes._replace(groups=groups), self.call)


class TrainedFit(Fit):
    """The model that `train` chose, with its preprocessing."""

    @checked_arguments("predict.train")
    def predict(  # type: ignore[override]
        self, newdata: TableLike | None = None, type: str = "raw"
    ) -> PredictedValues | pd.DataFrame:
        """caret's `predict`: preprocess the rows, and classify them with the final model.

        Parameters
        ----------
        newdata : the rows, in their original columns; by default the training rows.
        type : "raw" for the classes, or "prob" for the posteriors.

        Returns
        -------
        The classes, as a Series that also has `class_` and `posterior`; or the posteriors. A row
        with NA stays, as missing.
        """
        wants_posterior = choose("type", type, ("raw", "prob")) == "prob"
        if self._model.design is None and not is_dask(newdata):
            newdata = picked(newdata, self._model.keys)
        return by_type(super().predict(newdata), wants_posterior)


def as_fit(model: Model) -> Fit:
    return (TrainedFit if model.trained else model.rule.fit_class or Fit)(model)


def model_of(fit: Fit | CrossValidation) -> Model:
    return fit._model
