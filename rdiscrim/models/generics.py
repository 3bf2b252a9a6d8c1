"""R's generic functions on fits: `predict`, `coef` and `update`."""

from __future__ import annotations

from typing import Literal, TypeVar, overload

import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.terms import updated
from rdiscrim.inputs.annotations import PerGroup, TableLike
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.pipeline import fit_arguments
from rdiscrim.models.predictions import CrossValidation, Prediction
from rdiscrim.signatures import checked_arguments

SameFit = TypeVar("SameFit", bound=Fit | CrossValidation)


def _not_a_fit(function: str, found: object) -> RDiscrimError:
    return RDiscrimError(
        f"no applicable method for '{function}': it needs a fit, not {type(found).__name__}."
    )


@checked_arguments("predict")
def predict(
    fit: Fit,
    newdata: TableLike | None = None,
    prior: PerGroup | None = None,
    dimen: int | str | None = None,
    method: str = "plug-in",
    *,
    cost: TableLike | None = None,
) -> Prediction:
    """MASS's `predict.lda` and `predict.qda`: classify `newdata`, or the training rows.

    Parameters
    ----------
    fit : a fitted model.
    newdata : a frame for a formula fit, otherwise rows of numbers. A vector is one row.
    prior : probabilities to use in place of the fit's.
    dimen : for lda, the number of discriminants to use.
    method : "plug-in", "predictive", "debiased" or, for qda, "looCV".
    cost : a K×K matrix whose [i, j] is the cost of assigning a row of group i to group j. The
        class is then the one of least expected cost.

    Returns
    -------
    A `Prediction` with `class_`, `posterior` and, for lda, `x`, indexed like the data. A row with
    NA gets a missing class. For Dask data, those fields are Dask collections.

    >>> iris = rd.datasets.iris()
    >>> rd.predict(rd.lda("Species ~ .", iris), iris.iloc[[0, 70]]).class_.tolist()
    ['setosa', 'virginica']
    """
    if not isinstance(fit, Fit | CrossValidation):
        raise _not_a_fit("predict", fit)
    return fit.predict(newdata, prior, dimen, method, cost=cost)


@checked_arguments("coef")
def coef(fit: Fit) -> pd.DataFrame:
    """R's `coef`: the coefficients of the linear discriminants.

    Parameters
    ----------
    fit : an lda fit.

    Returns
    -------
    Its `scaling`, with a row per predictor and a column per discriminant.

    >>> rd.coef(rd.lda("Species ~ .", rd.datasets.iris())).shape
    (4, 2)
    """
    if not isinstance(fit, Fit) or model_of(fit).rule.discriminants is None:
        raise RDiscrimError(f"only an lda fit has coefficients, and this is {type(fit).__name__}.")
    return fit["scaling"]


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
