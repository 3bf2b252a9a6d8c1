"""R's generic functions on fits: `predict`, `coef` and `update`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeVar, overload

import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.terms import updated
from rdiscrim.inputs.annotations import PerGroup, TableLike
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.pipeline import fit_arguments
from rdiscrim.models.predictions import CrossValidation, Prediction
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments

if TYPE_CHECKING:
    from rdiscrim.models.lda.lda import LDAFit
    from rdiscrim.models.qda.qda import QDAFit
    from rdiscrim.models.rda.rda import RDAFit

SameFit = TypeVar("SameFit", bound=Fit | CrossValidation)


def _not_a_fit(function: str, found: object) -> RDiscrimError:
    return RDiscrimError(
        f"no applicable method for '{function}': it needs a fit, not {type(found).__name__}."
    )


class Predicts(Protocol):
    """A fit, or a result of `train`, `prcomp` or `pre_process`."""

    @property
    def predict(self) -> Callable[..., Any]: ...


@overload
def predict(
    fit: LDAFit | QDAFit | RDAFit,
    newdata: TableLike | None = ...,
    prior: PerGroup | None = ...,
    dimen: int | str | None = ...,
    method: str = ...,
    *,
    cost: TableLike | None = ...,
) -> Prediction: ...
@overload
def predict(
    fit: Predicts,
    newdata: TableLike | None = ...,
    prior: PerGroup | None = ...,
    dimen: int | str | None = ...,
    method: str = ...,
    *,
    cost: TableLike | None = ...,
    type: str | None = ...,
    dimension: int | None = ...,
    ncomp: int | None = ...,
    interval: str | None = ...,
    level: float | None = ...,
) -> Any: ...
@checked_arguments("predict")
def predict(
    fit: Predicts,
    newdata: TableLike | None = None,
    prior: PerGroup | None = None,
    dimen: int | str | None = None,
    method: str = "plug-in",
    *,
    cost: TableLike | None = None,
    type: str | None = None,
    dimension: int | None = None,
    ncomp: int | None = None,
    interval: str | None = None,
    level: float | None = None,
) -> Any:
    """R's `predict`: classify or transform `newdata`, or the training rows.

    Parameters
    ----------
    fit : a fitted model, or the result of `train`, `prcomp` or `pre_process`.
    newdata : a frame for a formula fit, otherwise rows of numbers. A vector is one row.
    prior : probabilities to use in place of the fit's.
    dimen : for lda, the number of discriminants to use.
    method : "plug-in", "predictive", "debiased" or, for qda, "looCV".
    cost : a K×K matrix whose [i, j] is the cost of assigning a row of group i to group j. The
        class is then the one of least expected cost.
    type, dimension, ncomp, interval, level : for the models whose own `predict` describes them.
        `type` may come third.

    Returns
    -------
    For lda, qda and rda, a `Prediction` with `class_`, `posterior` and, for lda, `x`, indexed like
    the data. A row with NA gets a missing class. For Dask data, those fields are Dask collections.
    For the others, what R gives.

    >>> iris = rd.datasets.iris()
    >>> rd.predict(rd.lda("Species ~ .", iris), iris.iloc[[0, 70]]).class_.tolist()
    ['setosa', 'virginica']
    """
    if not isinstance(fit, Result) or not hasattr(fit, "predict"):
        raise _not_a_fit("predict", fit)
    takes_type = isinstance(prior, str) and "type" in inspect.signature(fit.predict).parameters
    if type is None and takes_type:
        type, prior = str(prior), None
    given = {"prior": prior, "dimen": dimen, "cost": cost, "type": type}
    given |= {"dimension": dimension, "ncomp": ncomp, "interval": interval, "level": level}
    given["method"] = None if method == "plug-in" else method
    return fit.predict(newdata, **{name: v for name, v in given.items() if v is not None})


@checked_arguments("coef")
def coef(fit: Result) -> pd.DataFrame | pd.Series[float]:
    """R's `coef`: the coefficients of the discriminants, or of a regression.

    Parameters
    ----------
    fit : a fit that has coefficients.

    Returns
    -------
    For lda and dapc its `scaling`, with a column per discriminant; otherwise its `coefficients`.

    >>> rd.coef(rd.lda("Species ~ .", rd.datasets.iris())).shape
    (4, 2)
    """
    if isinstance(fit, Fit) and model_of(fit).rule.discriminants:
        return model_of(fit).fields()["scaling"]
    if not hasattr(fit, "coefficients"):
        raise RDiscrimError(
            f"only an lda fit has coefficients, or a regression, and this is {type(fit).__name__}."
        )
    return fit.coefficients


@overload
def update(
    fit: Fit | CrossValidation, formula: str | None = ..., *, CV: Literal[True], **changes: object
) -> CrossValidation: ...
@overload
def update(fit: SameFit, formula: str | None = ..., **changes: object) -> SameFit: ...
@checked_arguments("update")
def update(
    fit: Fit | CrossValidation, formula: str | None = None, **changes: object
) -> Fit | CrossValidation:
    """R's `update`: fit again with some arguments changed.

    Parameters
    ----------
    fit : a fit, or the result of `CV=True`.
    formula : a new formula, in which a dot stands for the same side of the old one.
    changes : other arguments of the fit; None restores a default. The data are those that were
        fitted, so pass `data=` to use columns added since.

    Returns
    -------
    What the changed call gives.

    >>> fit = rd.lda("Species ~ .", rd.datasets.iris())
    >>> rd.update(fit, ". ~ . - Sepal.Width", method="mle").columns
    ('Sepal.Length', 'Petal.Length', 'Petal.Width')
    """
    if not isinstance(fit, Fit | CrossValidation):
        raise _not_a_fit("update", fit)
    model = model_of(fit)
    origin = model.remembered()
    if not changes.keys() & {"x", "data"}:
        origin.training()  # refuses shared data that have been edited
    if not isinstance(formula, str | None):
        raise RDiscrimError(
            "update's second argument is a formula, as text. For new rows, write data=."
        )
    if formula is not None:
        if model.design is None:
            raise RDiscrimError(
                "this model was fitted to x and grouping, so it has no formula to update."
            )
        changes["formula"] = updated(model.design.terms, formula)
    code = {name: text for name, text in origin.code.items() if name not in changes}
    return fit_arguments(type(model.rule), {**origin.arguments, **changes}, code)
