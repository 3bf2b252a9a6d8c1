"""MASS's `qda`: the function, its result, and its family."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, Self, Unpack, overload

import pandas as pd

from rdiscrim.core.blocks import Array, Rows
from rdiscrim.core.posterior import Scorer, Update
from rdiscrim.inputs.annotations import (
    FrameLike,
    PerGroup,
    RowArguments,
    Subset,
    TableLike,
    VectorLike,
)
from rdiscrim.models.family import Axes, Options, Sample
from rdiscrim.models.fit import Fit
from rdiscrim.models.mass_methods import MassFamily
from rdiscrim.models.pipeline import fit_model
from rdiscrim.models.predictions import CrossValidation
from rdiscrim.models.qda.group_covariances import group_covariances
from rdiscrim.models.qda.quadratic_scores import quadratic_scorer, quadratic_update
from rdiscrim.signatures import checked_arguments


class QDAFit(Fit):
    """MASS's class "qda". Besides the fields of every fit, it has these.

    Attributes
    ----------
    scaling : p×p×K; slice k turns group k's deviations into uncorrelated unit normals.
    ldet : the log-determinant of each group's covariance.
    """

    scaling: Array
    ldet: pd.Series[float]


@dataclass(frozen=True, eq=False)
class Quadratic(MassFamily):
    """Normal groups with a covariance each. Here `scaling` is K×p×p."""

    name = "qda"
    title = "Quadratic discriminant analysis"
    methods = ("plug-in", "predictive", "debiased", "looCV")
    drops_empty_groups = False
    fit_class = QDAFit

    scaling: Array
    ldet: Array

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        found = group_covariances(sample, **options)
        return cls(options, sample.prior, sample.moments.counts, **found._asdict())

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        return quadratic_scorer(self, prior, method)

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> Update:
        return quadratic_update(self, x, codes, prior)

    def group_figures(self) -> dict[str, Array]:
        return {"log_det": self.ldet}

    def fields(self, axes: Axes) -> dict[str, Any]:
        return {
            **super().fields(axes),
            "scaling": self.scaling.transpose(1, 2, 0).copy(),
            "ldet": pd.Series(self.ldet, axes.groups, copy=True),
        }


@overload
def qda(
    x: TableLike | str | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: PerGroup | None = ...,
    method: str = ...,
    CV: Literal[False] = ...,
    nu: float = ...,
    **rows: Unpack[RowArguments],
) -> QDAFit: ...
@overload
def qda(
    x: TableLike | str | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: PerGroup | None = ...,
    method: str = ...,
    *,
    CV: Literal[True],
    nu: float = ...,
    **rows: Unpack[RowArguments],
) -> CrossValidation: ...
@overload
def qda(
    x: TableLike | str | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: PerGroup | None = ...,
    method: str = ...,
    CV: bool = ...,
    nu: float = ...,
    **rows: Unpack[RowArguments],
) -> QDAFit | CrossValidation: ...
@checked_arguments("qda")
def qda(
    x: TableLike | str | None = None,
    grouping: VectorLike | FrameLike | None = None,
    prior: PerGroup | None = None,
    method: str = Quadratic.defaults["method"],
    CV: bool = False,
    nu: float = Quadratic.defaults["nu"],
    *,
    formula: str | None = None,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    na_action: str | None = None,
) -> Fit | CrossValidation:
    """MASS's `qda`: quadratic discriminant analysis, as `qda(formula, data)` or `qda(x, grouping)`.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    prior : the groups' probabilities, in level order or by label. By default, their shares.
    method : "moment", "mle", or the robust "t" or "mve".
    CV : return leave-one-out classes and posteriors instead of a fit.
    nu : the degrees of freedom of method "t".
    formula, data : R's formula as text, and the frame that holds its columns.
    subset : an R condition as text (with a formula), a boolean mask, or positions from 0.
    na_action : "omit" or "fail". Rows with NA are dropped for a formula, and an error for `x`.

    Returns
    -------
    A `QDAFit`, with `prior counts means scaling ldet lev N call`; or a `CrossValidation`.

    >>> rd.qda("Species ~ .", rd.datasets.iris()).ldet.round(3).tolist()
    [-13.067, -10.874, -8.927]
    """
    return fit_model(Quadratic, **locals())
