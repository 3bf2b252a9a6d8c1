"""The parts of R's lists for fits and predictions, which scripts look at."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.models.predictions import CrossValidation, Prediction

if TYPE_CHECKING:  # it needs SciPy
    from rdiscrim.diagnostics.linear.lm import AOVFit, LMFit

_PLAIN = "-none-"
_FIELDS = ("prior", "counts", "means", "scaling", "ldet", "lev", "svd", "N")

Parts = dict[str, tuple[int, str, str]]


def _of_the_call(result: Fit | CrossValidation) -> Parts:
    model = model_of(result)
    call = {"call": (1 + len(model.remembered().code), _PLAIN, "call")}
    if not model.design:
        return call
    terms = {"terms": (3, "terms", "call")}
    found = call | terms if isinstance(result, Fit) else terms | call
    factors = [each for each in model.design.codings.values() if each.kind != "numeric"]
    are_logical = (isinstance(each.levels[0], bool | np.bool_) for each in factors)
    found["xlevels"] = len(factors) - sum(are_logical), _PLAIN, "list"
    return found | ({"na.action": (model.dropped, "omit", "numeric")} if model.dropped else {})


def _parts(result: Fit | Prediction) -> Parts:
    if isinstance(result, Fit):
        fields = {name: result[name] for name in _FIELDS if hasattr(result, name)}
    else:
        fields = {"class": result.class_, "posterior": result.posterior, "x": result.x}
    found = {
        name: (
            int(np.size(each)),
            "factor" if name == "class" else _PLAIN,
            "character" if name == "lev" else "numeric",
        )
        for name, each in fields.items()
        if each is not None
    }
    return found | (_of_the_call(result) if isinstance(result, Fit | CrossValidation) else {})


def list_summary(result: Fit | Prediction) -> pd.DataFrame:
    """R's `summary` of a fit or prediction: the length, class and mode of each part of its list."""
    parts = _parts(result)
    table = pd.DataFrame(list(parts.values()), list(parts), ["Length", "Class", "Mode"])
    lengths = table["Length"].astype(str)
    return table.assign(Length=lengths.str.rjust(lengths.str.len().max()))


def _of_linear_model(fit: LMFit | AOVFit) -> list[str]:
    model = fit._found.model
    codings, predictors = model.design.codings, model.design.terms.variables[1:]
    if len(codings) < len(predictors):
        raise RDiscrimError("R's names depend on the variables that the formula takes out.")
    plain, weighted = "effects rank fitted.values", "fitted.values effects weights rank"
    return [
        *("coefficients", "residuals", *(plain if model.weights is None else weighted).split()),
        *("assign", "qr", "df.residual"),
        *["na.action"] * bool(model.dropped),
        *["contrasts"] * any(each.kind != "numeric" for each in codings.values()),
        *["xlevels"] * bool(predictors),
        *("call", "terms", "model"),
    ]


def list_names(result: Fit | Prediction | LMFit | AOVFit) -> np.ndarray:
    """R's `names` of a fit of `lda`, `qda`, `lm` or `aov`, or of a prediction."""
    if isinstance(result, Fit | Prediction):
        return np.array(list(_parts(result)))
    return np.array(_of_linear_model(result))
