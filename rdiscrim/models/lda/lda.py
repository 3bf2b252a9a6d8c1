"""MASS's `lda`: the function, its result, and its family."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self, Unpack, overload

import numpy as np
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
from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.family import Axes, Discriminants, Options, Sample
from rdiscrim.models.fit import Fit
from rdiscrim.models.lda.fisher_discriminants import fisher_discriminants
from rdiscrim.models.lda.linear_scores import linear_scorer, linear_update
from rdiscrim.models.lda.wide_refits import is_wide, with_wide_refits
from rdiscrim.models.mass_methods import MassFamily
from rdiscrim.models.pipeline import fit_model
from rdiscrim.models.predictions import CrossValidation, discriminant_names
from rdiscrim.signatures import checked_arguments


class LDAFit(Fit):
    """MASS's class "lda". Besides the fields of every fit, it has these.

    Attributes
    ----------
    scaling : the coefficients, with a column for each discriminant.
    svd : each discriminant's ratio of between- to within-group standard deviation.
    """

    scaling: pd.DataFrame
    svd: Array


@dataclass(frozen=True, eq=False)
class Linear(MassFamily):
    """Normal groups with one covariance. The estimates are those of `Discriminants`."""

    name = "lda"
    title = "Linear discriminant analysis"
    defaults: ClassVar[Options] = {"tol": 1e-4, **MassFamily.defaults}
    methods = ("plug-in", "predictive", "debiased")
    fit_class = LDAFit

    scaling: Array
    svd: Array
    whitener: Array
    spread: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        tol = as_number(options["tol"], "tol", "at least 0 and below 1", lambda v: 0 <= v < 1)
        return {**super().checked(options), "tol": tol}

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        means, found, tied = fisher_discriminants(sample, **options)
        return cls(options, sample.prior, sample.moments.counts, means, **vars(found), tied=tied)

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        return linear_scorer(self, prior, method, dimen)

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> Update:
        update = linear_update(self, x, codes, prior)
        return with_wide_refits(update, self, x, codes, prior) if is_wide(self) else update

    @property
    def discriminants(self) -> Discriminants:
        return Discriminants(self.scaling, self.svd, self.whitener, self.spread)

    def fields(self, axes: Axes) -> dict[str, Any]:
        names = discriminant_names(len(self.svd))
        scaling = pd.DataFrame(self.scaling, axes.columns, names, copy=True)
        return {**super().fields(axes), "scaling": scaling, "svd": self.svd.copy()}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        blocks, scaling = super().printout(axes, call), self.fields(axes)["scaling"]
        blocks["Coefficients of linear discriminants"] = scaling
        if len(self.svd) > 1:
            shares = np.round(self.svd**2 / (self.svd @ self.svd), 4)
            blocks["Proportion of trace"] = pd.Series(shares, scaling.columns)
        return blocks


@overload
def lda(
    x: TableLike | str | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: PerGroup | None = ...,
    tol: float = ...,
    method: str = ...,
    CV: Literal[False] = ...,
    nu: float = ...,
    **rows: Unpack[RowArguments],
) -> LDAFit: ...
@overload
def lda(
    x: TableLike | str | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: PerGroup | None = ...,
    tol: float = ...,
    method: str = ...,
    *,
    CV: Literal[True],
    nu: float = ...,
    **rows: Unpack[RowArguments],
) -> CrossValidation: ...
@overload
def lda(
    x: TableLike | str | None = ...,
    grouping: VectorLike | FrameLike | None = ...,
    prior: PerGroup | None = ...,
    tol: float = ...,
    method: str = ...,
    CV: bool = ...,
    nu: float = ...,
    **rows: Unpack[RowArguments],
) -> LDAFit | CrossValidation: ...
@checked_arguments("lda")
def lda(
    x: TableLike | str | None = None,
    grouping: VectorLike | FrameLike | None = None,
    prior: PerGroup | None = None,
    tol: float = Linear.defaults["tol"],
    method: str = Linear.defaults["method"],
    CV: bool = False,
    nu: float = Linear.defaults["nu"],
    *,
    formula: str | None = None,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    na_action: str | None = None,
) -> Fit | CrossValidation:
    """MASS's `lda`: linear discriminant analysis, as `lda(formula, data)` or `lda(x, grouping)`.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    prior : the groups' probabilities, in level order or by label. By default, their shares.
    tol : directions whose standardised within-group spread is below this are dropped.
    method : "moment", "mle", or the robust "t" or "mve".
    CV : return leave-one-out classes and posteriors instead of a fit.
    nu : the degrees of freedom of method "t".
    formula, data : R's formula as text, and the frame that holds its columns.
    subset : an R condition as text (with a formula), a boolean mask, or positions from 0.
    na_action : "omit" or "fail". Rows with NA are dropped for a formula, and an error for `x`.

    Returns
    -------
    An `LDAFit`, with `prior counts means scaling lev svd N call`; or a `CrossValidation`.

    >>> fit = rd.lda("Direction ~ Lag1 + Lag2", rd.datasets.smarket(), subset="Year < 2005")
    >>> fit.scaling
               LD1
    Lag1 -0.642019
    Lag2 -0.513529
    """
    return fit_model(Linear, **locals())
