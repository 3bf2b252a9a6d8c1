"""mda's `fda`: the function, its result, and its family."""

from __future__ import annotations

import contextlib
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import Moments, moments_of
from rdiscrim.core.names import column_titles
from rdiscrim.core.posterior import Scorer, log_prior
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import FrameLike, PerGroup, TableLike
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.models.calls import wrapped
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.fda.optimal_scoring import Regression, centroid_logs
from rdiscrim.models.fda.polynomial_basis import expanded, polynomial_terms, term_names
from rdiscrim.models.fit import Fit
from rdiscrim.models.pipeline import fit_model
from rdiscrim.models.predictions import PredictedValues, by_type
from rdiscrim.results import block_text
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.tables import table


class FDAFit(Fit):
    """mda's class "fda". As there, `means` are the groups' means on the variates.

    Attributes
    ----------
    dimension : the number of variates.
    values : the squared canonical correlations, with those of the variates that were dropped.
    percent_explained : their cumulative shares of the variance between the groups.
    coefficients : R's `coef`: a column for each variate. A redundant term's are missing.
    """

    dimension: int
    values: pd.Series[float]
    percent_explained: pd.Series[float]
    coefficients: pd.DataFrame

    @property
    def confusion(self) -> pd.DataFrame:
        """The training rows, with the predicted classes down and the true ones across."""
        model = self._model
        training, groups = model.training(), model.classes.groups
        predicted = model.labels(model.posteriors(training.x))
        counts: pd.DataFrame = table(
            predicted=predicted.recode(groups), true=training.y.recode(groups)
        )
        return counts

    @checked_arguments("predict.fda")
    def predict(  # type: ignore[override]
        self,
        newdata: TableLike | None = None,
        type: str = "class",
        prior: PerGroup | None = None,
        dimension: int | None = None,
    ) -> PredictedValues | pd.DataFrame:
        """mda's `predict`.

        Parameters
        ----------
        newdata : the rows; by default the training rows. A row with NA stays, as missing.
        type : "class", "posterior" or "variates".
        prior : probabilities to use in place of the groups' shares.
        dimension : the most variates to use.

        Returns
        -------
        The classes, as a Series that also has `class_` and `posterior`; or a frame.
        """
        type = choose("type", type, ("class", "variates", "posterior"))
        rule = cast(Flexible, self._model.rule)
        if dimension is not None:
            rule = rule.reduced(as_count(dimension, "dimension", 1))
        if type == "variates":
            return self._mapped(newdata, rule.variates)
        prediction = Fit(replace(self._model, rule=rule)).predict(newdata, prior)
        return by_type(prediction, type == "posterior")

    def _blocks(self) -> dict[str, Any]:
        blocks = super()._blocks()
        with contextlib.suppress(RDiscrimError):  # without its training rows
            error = rformat.number(round(1 - np.trace(self.confusion) / self.N, 5))
            blocks["Training Misclassification Error"] = f"{error} ( N = {self.N} )"
        if "Deviance" in blocks:
            blocks["Deviance"] = blocks.pop("Deviance")
        return blocks

    def __repr__(self) -> str:
        return "\n\n".join(
            f"{title}: {block}"
            if isinstance(block, str) and title != "Call"
            else f"{title}:\n{block_text(block)}"
            for title, block in self._blocks().items()
        )


@dataclass(frozen=True, eq=False)
class Flexible(Family):
    """Normal groups with one covariance, in a polynomial basis. The estimates are `Variates`."""

    name = "fda"
    title = "Flexible discriminant analysis"
    defaults: ClassVar[Options] = {"dimension": 0, "eps": EPS, "degree": 1, "monomial": False}
    r_fields: ClassVar[tuple[str, ...]] = (
        "percent_explained",
        "values",
        "means",
        "dimension",
        "prior",
    )
    fit_class = FDAFit

    centre: Array
    scaling: Array
    centroids: Array
    values: Array
    percent: Array
    kept: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        """A `dimension` of 0 stands for all."""
        return {
            **options,
            "dimension": as_count(options["dimension"], "dimension"),
            "eps": as_number(options["eps"], "eps", "above 0 and below 1", lambda v: 0 < v < 1),
            "degree": as_count(options["degree"], "degree", 1),
            "monomial": as_flag(options["monomial"], "monomial"),
        }

    @classmethod
    def needs_rows(cls, options: Options) -> bool:
        return bool(options["degree"] > 1)

    @classmethod
    def basis_moments(cls, sample: Sample, options: Options) -> Moments:
        """The moments of the polynomial's terms."""
        sample.need_two_groups(cls.name)
        if options["degree"] == 1:
            return sample.moments
        assert sample.rows is not None
        x, codes = sample.rows
        basis = expanded(read(x), options["degree"], options["monomial"])
        moments = moments_of(basis, codes, len(sample.prior))
        if not np.isfinite(moments.means).all():
            raise RDiscrimError("the polynomial's terms are too large. Rescale the columns.")
        return moments

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        moments = cls.basis_moments(sample, options)
        regression = Regression(moments)
        found = regression.variates(
            moments.counts, regression.gaps, options["dimension"], options["eps"]
        )
        return cls(options, sample.prior, moments.counts, sample.moments.means, *found)

    def reduced(self, dimension: int) -> Self:
        """The rule on the first variates."""
        scaling, centroids = self.scaling[:, :dimension], self.centroids[:, :dimension]
        return replace(self, scaling=scaling, centroids=centroids)

    def variates(self, rows: Array) -> Array:
        basis = expanded(rows, self.options["degree"], self.options["monomial"])
        return np.asarray((basis - self.centre) @ self.scaling)

    def log_densities(self, variates: Array) -> Array:
        return centroid_logs(variates, self.centroids)

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        base = log_prior(prior)[:, None]
        return lambda block: (base + self.log_densities(self.variates(block)), None)

    def centroid_names(self, axes: Axes) -> pd.Index[Any]:
        return axes.groups

    def _coefficients(self, axes: Axes) -> pd.DataFrame:
        p, degree = self.means.shape[1], self.options["degree"]
        terms = polynomial_terms(p, degree, self.options["monomial"])
        names = column_titles(axes.columns, p) if degree == 1 else term_names(terms, p)
        slopes = np.where(self.kept[:, None], self.scaling, np.nan)
        return pd.DataFrame([-self.centre @ self.scaling, *slopes], ["Intercept", *names])

    def fields(self, axes: Axes) -> dict[str, Any]:
        names = [f"v{j + 1}" for j in range(len(self.percent))]
        dropped = len(self.values) - len(names)
        return {
            **super().fields(axes),
            "percent_explained": pd.Series(self.percent, names, copy=True),
            "values": pd.Series(self.values, [*names, *[""] * dropped], copy=True),
            "means": pd.DataFrame(self.centroids, self.centroid_names(axes), names, copy=True),
            "dimension": len(names),
            "coefficients": self._coefficients(axes),
        }

    def report_tables(self, axes: Axes) -> dict[str, pd.DataFrame]:
        percent = self.fields(axes)["percent_explained"]
        figures = {"squared_correlation": self.values[: len(percent)], "percent_explained": percent}
        return {"variates": pd.DataFrame(figures)}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        percent = self.fields(axes)["percent_explained"].round(2)
        return {
            "Call": wrapped(call),
            "Dimension": f"{len(percent)} ",
            "Percent Between-Group Variance Explained": percent,
            "Degrees of Freedom (per dimension)": f"{self.kept.sum() + 1} ",
        }


def regression_options(method: Any, dimension: Any) -> dict[str, Any]:
    """The arguments that fda and mda check before the family does."""
    if method != "polyreg":
        raise RDiscrimError(
            f"method {method!r:.60} is not supported. There is only 'polyreg', linear by default "
            "and polynomial with degree=."
        )
    return {"dimension": None if dimension is None else as_count(dimension, "dimension", 1)}


@checked_arguments("fda")
def fda(
    formula: str,
    data: FrameLike | None = None,
    *,
    dimension: int | None = None,
    eps: float = EPS,
    method: str = "polyreg",
    degree: int = 1,
    monomial: bool = False,
) -> FDAFit:
    """mda's `fda`: flexible discriminant analysis, by linear or polynomial regression.

    Parameters
    ----------
    formula, data : R's formula as text, and the frame that holds its columns.
    dimension : the most variates to keep; by default all.
    eps : a variate whose squared canonical correlation is below this is dropped, and one above
        1 − eps counts as that.
    method : only "polyreg".
    degree, monomial : the polynomial's total degree, and whether to leave out its cross terms.

    Returns
    -------
    An `FDAFit`, with `percent_explained values means dimension prior coefficients confusion`.

    >>> rd.fda("Species ~ .", rd.datasets.iris()).percent_explained.round(2).tolist()
    [99.12, 100.0]
    """
    options = {"eps": eps, "degree": degree, "monomial": monomial}
    options |= regression_options(method, dimension)
    return cast(FDAFit, fit_model(Flexible, formula=formula, data=data, **options))
