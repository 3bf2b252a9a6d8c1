"""klaR's `NaiveBayes`, which adds a prior and kernel densities to e1071's `naiveBayes`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.posterior import Scorer, log_prior
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.model_frame import Reading
from rdiscrim.inputs.annotations import FrameLike, PerGroup, Subset, TableLike, VectorLike
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.models.calls import wrapped
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.fit import Fit
from rdiscrim.models.naive_bayes.binned_density import POINTS, binned_density, rule_of_thumb
from rdiscrim.models.naive_bayes.marginals import marginal_tables, marginals, variables
from rdiscrim.models.naive_bayes.naive_scores import log_probabilities, naive_scorer
from rdiscrim.models.pipeline import fit_model
from rdiscrim.results import Fields
from rdiscrim.signatures import checked_arguments


@dataclass(frozen=True, eq=False)
class _Density(Fields):
    """As R's class "density" is compared. Its least heights are R's rounding."""

    x: Array
    y: Array

    def _error_scales(self) -> dict[str, Array]:
        return {"y": np.full(len(self.y), self.y.max())}


class KernelBayesFit(Fit):
    """klaR's class "NaiveBayes". Besides the fields of every fit, it has these.

    Attributes
    ----------
    apriori : the prior.
    tables : by predictor, each group's mean and sd, or its probabilities of a factor's levels.
        With kernels, a numeric predictor has for each group a frame of the density's `x` and `y`.
    levels, varnames, usekernel : the groups' labels, the predictors' names, and the option.
    """

    apriori: pd.Series[float]
    tables: dict[str, Any]
    levels: list[Any]
    varnames: list[str]
    usekernel: bool

    def _in_r(self) -> dict[str, Any]:
        tables = self.tables
        for name, table in tables.items():
            if isinstance(table, dict):
                tables[name] = {key: _Density(*each.to_numpy().T) for key, each in table.items()}
        return {**super()._in_r(), "tables": tables}


def _densities(sample: Sample, columns: Array, adjust: float) -> tuple[Array, Array]:
    assert sample.rows is not None
    (x, codes), shape = sample.rows, (len(sample.prior), len(columns))
    ends, heights = np.empty((*shape, 2)), np.empty((*shape, POINTS))
    for k in range(len(sample.prior)):
        for j, column in enumerate(read(x, np.flatnonzero(codes == k)).T[columns]):
            values = column[~np.isnan(column)]
            ends[k, j], heights[k, j] = binned_density(values, adjust * rule_of_thumb(values))
    return ends, heights


def _nearest(values: Array, first: float, last: float) -> Array:
    """Of a density's points, the position of the nearest to each value; of two, the lower."""
    points, step = np.linspace(first, last, POINTS, retstep=True)
    below = ((values - first) / step).clip(0, POINTS - 2).astype(np.intp)
    return np.asarray(below + (points[below + 1] - values < values - points[below]))


@dataclass(frozen=True, eq=False)
class KernelBayes(Family):
    """The estimates of `marginals`; and with kernels, a density for each group and numeric column.

    A density has `heights` at equally spaced points between its two `ends`.
    """

    name = "NaiveBayes"
    title = "Naive Bayes"
    defaults: ClassVar[Options] = {"fL": 0, "usekernel": False, "adjust": 1}
    reading = Reading(by_level=True, keeps_missing=True)
    r_fields = ("apriori", "tables", "levels", "varnames", "usekernel")
    fit_class = KernelBayesFit

    deviations: Array
    levels: Array
    ends: Array
    heights: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        return {
            "fL": as_number(options["fL"], "fL", "0 or more", lambda v: 0 <= v < np.inf),
            "usekernel": as_flag(options["usekernel"], "usekernel"),
            "adjust": as_number(options["adjust"], "adjust", "above 0", lambda v: 0 < v < np.inf),
        }

    @classmethod
    def needs_rows(cls, options: Options) -> bool:
        return bool(options["usekernel"])

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return {"fL": [0], "usekernel": [True, False], "adjust": [1]}

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        means, deviations, levels = marginals(sample, options["fL"])
        ends, heights = np.empty(0), np.empty(0)
        if options["usekernel"]:
            ends, heights = _densities(sample, np.flatnonzero(levels == 0), options["adjust"])
        elif len(flat := np.flatnonzero((deviations == 0).any(axis=0) & (levels == 0))):
            raise RDiscrimError(
                "zero variances for at least one class in variables: "
                f"{sample.names.of_columns(flat)}. Make them factors, or pass usekernel=True."
            )
        counts = sample.moments.counts
        return cls(options, sample.prior, counts, means, deviations, levels, ends, heights)

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        """As in klaR, a value has the density of the nearest point, however far that is."""
        if not self.options["usekernel"]:
            return naive_scorer(self, prior)
        numeric = self.levels == 0
        of_levels = log_probabilities(self.means[:, ~numeric])
        of_points = np.log(np.maximum(self.heights, np.finfo(float).tiny))

        def score(block: Array) -> tuple[Array, None]:
            logs = log_prior(prior)[:, None] + of_levels @ np.nan_to_num(block[:, ~numeric]).T
            for j, values in enumerate(block.T[numeric]):
                known = ~np.isnan(values)
                for k, (first, last) in enumerate(self.ends[:, j]):
                    logs[k, known] += of_points[k, j, _nearest(values[known], first, last)]
            logs[:, np.isinf(block).any(axis=1)] = np.nan
            return logs, None

        return score

    def _curves(self, j: int, axes: Axes) -> dict[Any, pd.DataFrame]:
        points = np.linspace(self.ends[:, j, 0], self.ends[:, j, 1], POINTS, axis=1)
        curves = zip(axes.groups, points, self.heights[:, j], strict=True)
        return {group: pd.DataFrame({"x": x, "y": y}) for group, x, y in curves}

    def fields(self, axes: Axes) -> dict[str, Any]:
        fields = super().fields(axes)
        tables: dict[str, Any] = marginal_tables(self.means, self.deviations, axes)
        if self.options["usekernel"]:
            every = variables(axes.design, axes.columns, len(self.levels))
            numeric = (each.name for each in every if not each.levels)
            tables |= {name: self._curves(j, axes) for j, name in enumerate(numeric)}
        fields |= {"apriori": fields["prior"].copy(), "tables": tables, "varnames": list(tables)}
        return {**fields, "levels": list(axes.groups), "usekernel": self.options["usekernel"]}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        fields = self.fields(axes)
        blocks = {"Call": wrapped(call), "A-priori probabilities": fields["prior"]}
        for name, table in fields["tables"].items():
            shown = table if isinstance(table, pd.DataFrame) else "a kernel density in each group"
            blocks[f"Conditional distribution of {name}"] = shown
        return blocks


@checked_arguments("NaiveBayes")
def NaiveBayes(
    x: TableLike | str | None = None,
    grouping: VectorLike | FrameLike | None = None,
    prior: PerGroup | None = None,
    usekernel: bool = False,
    fL: float = 0,
    *,
    adjust: float = 1,
    formula: str | None = None,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    na_action: str | None = None,
) -> KernelBayesFit:
    """klaR's `NaiveBayes`. It keeps R's spelling, since `naive_bayes` is e1071's `naiveBayes`.

    Parameters
    ----------
    x, grouping, prior, formula, data, subset : as for `lda`. `x` may hold factors.
    usekernel : give numbers a kernel density in each group, in place of a normal one.
    fL : a count to add to every level of every factor, in each group.
    adjust : what to multiply the kernels' bandwidths by.
    na_action : as for `naive_bayes`.

    Returns
    -------
    A `KernelBayesFit`, with `apriori tables levels`. `predict` gives `class_` and `posterior`.

    >>> iris = rd.datasets.iris()
    >>> fit = rd.NaiveBayes("Species ~ .", iris, usekernel=True)
    >>> rd.accuracy(iris.Species, fit.predict().class_)
    0.96
    """
    rows = {"formula": formula, "data": data, "subset": subset, "na_action": na_action}
    options = {"prior": prior, "usekernel": usekernel, "fL": fL, "adjust": adjust}
    return cast(KernelBayesFit, fit_model(KernelBayes, x, grouping, **options, **rows))
