"""MASS's functions: `lda`, `qda`, `predict`, `coef` and `update`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

import pandas as pd

from rdiscrim.errors import ArgumentError, RDiscrimError, suggestion
from rdiscrim.formula.terms import updated
from rdiscrim.models.fits import Fit, LDAFit
from rdiscrim.models.fitting import fit_model
from rdiscrim.models.predictions import CrossValidation
from rdiscrim.signatures import checked_arguments

_DEFAULTS = {"tol": 1e-4, "method": "moment", "CV": False, "nu": 5}


def _given(arguments: dict[str, Any]) -> dict[str, Any]:
    """The arguments that are not at their defaults, which are the ones that the call shows."""
    return {
        name: value
        for name, value in arguments.items()
        if value is not None
        and not (type(value) is type(_DEFAULTS.get(name)) and value == _DEFAULTS[name])
    }


@checked_arguments("lda")
def lda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    tol: float = 1e-4,
    method: str = "moment",
    CV: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
) -> Any:
    """MASS's `lda`: linear discriminant analysis, as `lda(formula, data)` or `lda(x, grouping)`.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    prior : the groups' probabilities, in level order or by label. By default, their shares.
    tol : directions whose standardised within-group spread is below this are dropped.
    method : "moment", "mle", or the robust "t" (with `nu` degrees of freedom) or "mve".
    CV : return leave-one-out `class_` and `posterior` instead of a fit.
    subset : an R condition as text (with a formula), a boolean mask, or positions from 0.
    na_action : "omit" or "fail". Rows with NA are dropped for a formula, and an error for `x`.

    Returns an `LDAFit`, with the fields `prior counts means scaling lev svd N call`.

    >>> fit = rd.lda("Direction ~ Lag1 + Lag2", rd.datasets.smarket(), subset="Year < 2005")
    >>> fit.scaling
               LD1
    Lag1 -0.642019
    Lag2 -0.513529
    """
    return fit_model("lda", _given(locals()))


@checked_arguments("qda")
def qda(
    x: Any = None,
    grouping: Any = None,
    prior: Any = None,
    method: str = "moment",
    CV: bool = False,
    nu: float = 5,
    *,
    formula: str | None = None,
    data: Any = None,
    subset: Any = None,
    na_action: str | None = None,
) -> Any:
    """MASS's `qda`: quadratic discriminant analysis. The arguments are those of `lda`, less `tol`.

    Returns a `QDAFit`, with the fields `prior counts means scaling ldet lev N call`.

    >>> rd.qda("Species ~ .", rd.datasets.iris()).ldet.round(3).tolist()
    [-13.067, -10.874, -8.927]
    """
    return fit_model("qda", _given(locals()))


def _not_a_fit(function: str, found: object) -> RDiscrimError:
    return RDiscrimError(
        f"no applicable method for '{function}': it needs a fit, not {type(found).__name__}."
    )


@checked_arguments("predict")
def predict(
    fit: Any,
    newdata: Any = None,
    prior: Any = None,
    dimen: int | None = None,
    method: str = "plug-in",
    *,
    cost: Any = None,
) -> Any:
    """MASS's `predict.lda` and `predict.qda`: classify `newdata`, or the training rows.

    Parameters
    ----------
    newdata : a frame for a formula fit, otherwise rows of numbers. A vector is one row.
    prior : probabilities to use in place of the fit's.
    dimen : for lda, the number of discriminants to use.
    method : "plug-in", "predictive", "debiased" or, for qda, "looCV".
    cost : a K×K matrix whose [i, j] is the cost of assigning a row of group i to group j. The
        class is then the one of least expected cost.

    Returns a `Prediction` with `class_`, `posterior` and, for lda, `x`, indexed like the data.
    A row with NA gets a missing class.

    >>> iris = rd.datasets.iris()
    >>> rd.predict(rd.lda("Species ~ .", iris), iris.iloc[[0, 70]]).class_.tolist()
    ['setosa', 'virginica']
    """
    if not isinstance(fit, Fit | CrossValidation):
        raise _not_a_fit("predict", fit)
    return fit.predict(newdata, prior, dimen, method, cost=cost)


@checked_arguments("coef")
def coef(fit: Any) -> pd.DataFrame:
    """R's `coef`: an lda fit's `scaling`.

    >>> rd.coef(rd.lda("Species ~ .", rd.datasets.iris())).shape
    (4, 2)
    """
    if not isinstance(fit, LDAFit):
        raise RDiscrimError(f"only an lda fit has coefficients, and this is {type(fit).__name__}.")
    return fit.scaling


@checked_arguments("update")
def update(fit: Any, formula: str | None = None, **changes: Any) -> Any:
    """R's `update`: fit again with some arguments changed. None restores an argument's default.

    In `formula`, a dot stands for the same side of the old formula. The data are those that were
    fitted; pass `data=` to use columns added since.

    >>> fit = rd.lda("Species ~ .", rd.datasets.iris())
    >>> rd.update(fit, ". ~ . - Sepal.Width", method="mle").columns
    ('Sepal.Length', 'Petal.Length', 'Petal.Width')
    """
    if not isinstance(fit, Fit | CrossValidation):
        raise _not_a_fit("update", fit)
    if isinstance(fit, Fit) and fit.origin is None:
        fit.training()
    origin = fit.origin if isinstance(fit, Fit) else fit._origin
    assert origin is not None
    kind = fit.call.partition("(")[0]
    function: Callable[..., Any] = lda if kind == "lda" else qda
    known = inspect.signature(function).parameters
    for name in changes.keys() - known:
        raise ArgumentError(f"{kind}() has no argument '{name}'{suggestion(name, known)}")
    design = origin.design
    if not changes.keys() & {"x", "data"}:
        origin.training()
    if not isinstance(formula, str | None):
        raise RDiscrimError(
            "update's second argument is a formula, as text. For new rows, write data=."
        )
    if formula is not None:
        if design is None:
            raise RDiscrimError(
                "this model was fitted to x and grouping, so it has no formula to update."
            )
        changes["formula"] = updated(design.terms, formula)
    spelt = {name: text for name, text in origin.spelt.items() if name not in changes}
    return fit_model(kind, _given({**origin.arguments, **changes}), spelt)
