"""caret's `plsda`: the function, its result, and its family."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.moments import centred_means
from rdiscrim.core.posterior import Posteriors, Scorer
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import FrameLike, TableLike, VectorLike
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.fit import Fit
from rdiscrim.models.pipeline import fit_model
from rdiscrim.models.plsda.kernel_pls import pls_components
from rdiscrim.models.predictions import PredictedValues, by_type
from rdiscrim.signatures import checked_arguments

_DESCRIPTION = (
    "Partial least squares classification, fitted with the kernel algorithm.\n"
    "The softmax function was used to compute class probabilities."
)


def _component_names(count: int) -> list[str]:
    return [f"Comp {a + 1}" for a in range(count)]


class PLSDAFit(Fit):
    """caret's class "plsda".

    Attributes
    ----------
    ncomp : the number of components.
    coefficients : R's `coef`: a column for each group, from all the components.
    loadings, loading_weights, projection, Yloadings : a column for each component.
    Xmeans, Ymeans : the predictors' means, and the groups' shares.
    Xvar, Xtotvar : the predictors' sum of squares that each component explains, and their total.
    """

    ncomp: int
    coefficients: pd.DataFrame
    loadings: pd.DataFrame
    loading_weights: pd.DataFrame
    projection: pd.DataFrame
    Yloadings: pd.DataFrame
    Xmeans: Array
    Ymeans: Array
    Xvar: pd.Series[float]
    Xtotvar: float

    @property
    def scores(self) -> pd.DataFrame:
        """The training rows on the components."""
        rule = cast(PartialLeastSquares, self._model.rule)
        return self._mapped(None, rule.scores, _component_names(self.ncomp))

    @checked_arguments("predict.plsda")
    def predict(  # type: ignore[override]
        self, newdata: TableLike | None = None, ncomp: int | None = None, type: str = "class"
    ) -> PredictedValues | pd.DataFrame:
        """caret's `predict`.

        Parameters
        ----------
        newdata : the rows; by default the training rows.
        ncomp : how many of the components to use; by default all.
        type : "class"; "raw" for the fitted indicators; or "prob" for their softmax.

        Returns
        -------
        The classes, as a Series that also has `class_` and `posterior`; or a frame.
        """
        type = choose("type", type, ("class", "prob", "raw"))
        rule = cast(PartialLeastSquares, self._model.rule)
        if ncomp is not None:
            rule = rule.reduced(as_count(ncomp, "ncomp", 1))
        if type == "raw":
            return self._mapped(newdata, rule.indicators, self._model.classes.index())
        return by_type(Fit(replace(self._model, rule=rule)).predict(newdata), type == "prob")

    def _in_r(self) -> dict[str, Any]:
        """R's coefficients have a layer for each number of components."""
        layers = self.projection.to_numpy()[:, None] * self.Yloadings.to_numpy()
        return {**super()._in_r(), "coefficients": layers.cumsum(axis=2)}

    def __repr__(self) -> str:
        return _DESCRIPTION


@dataclass(frozen=True, eq=False)
class PartialLeastSquares(Family):
    """The largest fitted indicator wins. The estimates are those of `Components`."""

    name = "plsda"
    title = "Partial least squares discriminant analysis"
    defaults: ClassVar[Options] = {"ncomp": 2}
    takes_prior = False
    r_fields = (
        *("ncomp", "loadings", "loading_weights", "projection", "Yloadings"),
        *("Xmeans", "Ymeans", "Xvar", "Xtotvar"),
    )
    fit_class = PLSDAFit

    projection: Array
    weights: Array
    loadings: Array
    y_loadings: Array
    explained: Array
    total: float

    @classmethod
    def checked(cls, options: Options) -> Options:
        return {"ncomp": as_count(options["ncomp"], "ncomp", 1)}

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return {"ncomp": range(1, length + 1)}

    @classmethod
    def complexity(cls, options: Options) -> tuple[float, ...]:
        return (options["ncomp"],)

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        moments = sample.moments
        sample.need_two_groups(cls.name)
        if options["ncomp"] > (most := min(moments.n - 1, moments.means.shape[1])):
            raise RDiscrimError(
                f"invalid number of components, ncomp: these rows and columns allow {most}."
            )
        found = pls_components(moments, options["ncomp"])
        return cls(options, sample.prior, moments.counts, moments.means, *found)

    def reduced(self, ncomp: int) -> Self:
        """The rule on the first components."""
        if ncomp > self.options["ncomp"]:
            raise RDiscrimError(f"the fit has only {self.options['ncomp']} components.")
        projection, y_loadings = self.projection[:, :ncomp], self.y_loadings[:, :ncomp]
        return replace(self, projection=projection, y_loadings=y_loadings)

    @property
    def shares(self) -> Array:
        return np.asarray(self.counts / self.counts.sum())

    @property
    def centre(self) -> Array:
        return centred_means(self.means, self.shares)[0]

    @property
    def coefficients(self) -> Array:
        return np.asarray(self.projection @ self.y_loadings.T)

    def scores(self, rows: Array) -> Array:
        return np.asarray((rows - self.centre) @ self.projection)

    def indicators(self, rows: Array) -> Array:
        """By the coefficients and not the scores, so that an Inf leaves its sign as in R."""
        return np.asarray((self.coefficients.T @ (rows - self.centre).T).T + self.shares)

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        return lambda block: (self.indicators(block).T, None)

    def classify(
        self, x: Rows, prior: Array, method: str, dimen: int, log: bool = False
    ) -> Posteriors:
        """As in R, a row with Inf goes to the first group whose indicator it makes greatest."""
        found = super().classify(x, prior, method, dimen, log)
        if len(undecided := np.flatnonzero(found.best < 0)):
            with np.errstate(all="ignore"):
                indicators = self.indicators(read(x, undecided))
                shares = np.exp(indicators) / np.exp(indicators).sum(axis=1, keepdims=True)
                found.posterior[undecided] = np.log(shares) if log else shares
            leads = indicators == np.fmax.reduce(indicators, axis=1, keepdims=True)
            found.best[undecided] = np.where(leads.any(axis=1), leads.argmax(axis=1), -1)
        return found

    def fields(self, axes: Axes) -> dict[str, Any]:
        names = _component_names(len(self.explained))
        return {
            **super().fields(axes),
            "ncomp": len(names),
            "coefficients": pd.DataFrame(self.coefficients, axes.columns, axes.groups),
            "loadings": pd.DataFrame(self.loadings, axes.columns, names, copy=True),
            "loading_weights": pd.DataFrame(self.weights, axes.columns, names, copy=True),
            "projection": pd.DataFrame(self.projection, axes.columns, names, copy=True),
            "Yloadings": pd.DataFrame(self.y_loadings, axes.groups, names, copy=True),
            "Xmeans": self.centre,
            "Ymeans": self.shares,
            "Xvar": pd.Series(self.explained, names, copy=True),
            "Xtotvar": float(self.total),
        }

    def report_tables(self, axes: Axes) -> dict[str, pd.DataFrame]:
        fields = self.fields(axes)
        explained = (100 * fields["Xvar"] / fields["Xtotvar"]).to_frame("percent_of_variance")
        return {"components": explained, "loadings": fields["loadings"]}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        return {"": _DESCRIPTION, "Coefficients": self.fields(axes)["coefficients"]}


@checked_arguments("plsda")
def plsda(
    x: TableLike | str,
    y: VectorLike | FrameLike | None = None,
    ncomp: int = 2,
    probMethod: str = "softmax",
    *,
    data: FrameLike | None = None,
) -> PLSDAFit:
    """caret's `plsda`: partial least squares for classes, which takes more columns than rows.

    Parameters
    ----------
    x, y : rows of numbers and one label per row; or a formula and its data. The columns are
        centred, and not scaled.
    ncomp : the number of components.
    probMethod : only "softmax".
    data : the formula's data, by name.

    Returns
    -------
    A `PLSDAFit`, with `coefficients scores loadings loading_weights Xvar` and more.

    >>> iris = rd.datasets.iris()
    >>> rd.plsda(iris.iloc[:, :4], iris.Species).predict(iris.iloc[[0, 149], :4]).tolist()
    ['setosa', 'virginica']
    """
    if probMethod != "softmax":
        raise RDiscrimError(f"probMethod {probMethod!r:.60} is not supported; only 'softmax' is.")
    return cast(PLSDAFit, fit_model(PartialLeastSquares, x, y, data=data, ncomp=ncomp))
