"""The results of rdiscrim's models in the shapes that R's have."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import text_labels
from rdiscrim.base.frames import data_frame
from rdiscrim.base.values import Values, as_floats
from rdiscrim.diagnostics.linear.linear_fit import least_squares
from rdiscrim.diagnostics.responses import LinearModel, linear_model
from rdiscrim.inputs.annotations import FrameLike
from rdiscrim.models.fit import model_of
from rdiscrim.models.predictions import Prediction
from rdiscrim.plots.fit_plot import distributions, scatter_pairs
from rdiscrim.plots.fit_scores import scores_of
from rdiscrim.plots.style import chinese_fonts
from rdiscrim.resampling.splits import create_data_partition
from rdiscrim.results import Result

if TYPE_CHECKING:  # they need SciPy, without which a program starts sooner
    from rdiscrim.diagnostics.linear.lm import Responses
    from rdiscrim.diagnostics.manova import Manova
    from rdiscrim.models.fda.fda import FDAFit


@dataclass(frozen=True, eq=False, repr=False)
class ManovaFit(Result):
    """R's class "manova": the fit, whose `summary` is the test that `rdiscrim.manova` gives."""

    coefficients: pd.DataFrame
    df_residual: int
    _model: LinearModel

    def summary(self, test: str = "Pillai") -> Manova:
        from rdiscrim.diagnostics.manova import sequential_manova

        return sequential_manova(self._model, test)

    def by_response(self) -> Responses:
        """R's `summary.aov`."""
        from rdiscrim.diagnostics.linear.lm import by_response

        return by_response(self._model)

    def _blocks(self) -> dict[str, Any]:
        return {"Coefficients": self.coefficients}


def manova_fit(formula: str, data: FrameLike) -> ManovaFit:
    """R's `manova`, before its `summary`."""
    model = linear_model(formula, data)
    fits = [least_squares(model, j) for j in range(model.y.p)]
    coefficients = pd.concat([each.coefficients() for each in fits], axis=1, keys=model.y.names)
    return ManovaFit(coefficients, fits[0].df, model)


def prediction_frame(prediction: Prediction) -> pd.DataFrame:
    """R's `as.data.frame` of a prediction."""
    parts = {"class": prediction.class_, "posterior": text_labels(prediction.posterior, 1)}
    return data_frame(parts, x=prediction.x)


def blong_matrix(blong: Values) -> pd.DataFrame:
    """A textbook rule's classes as the matrix of one row that R has."""
    classes = np.asarray(blong)
    return pd.DataFrame([classes], ["blong"], [str(at + 1) for at in range(len(classes))])


def from_one(folds: dict[str, Any] | list[Any], by: int = 1) -> dict[str, Any] | list[Any]:
    """Each fold's positions from 0 as R's numbers from 1, or with `by=-1` the other way."""
    if isinstance(folds, dict):
        return {name: np.asarray(rows) + by for name, rows in folds.items()}
    return [np.asarray(rows) + by for rows in folds]


def data_partition(y: Values, **options: Any) -> pd.DataFrame:
    """caret's `createDataPartition(list = FALSE)`: a column of rows' numbers from 1."""
    return pd.DataFrame({"Resample1": np.asarray(create_data_partition(y, **options)) + 1})


def plot_variates(fit: FDAFit) -> Any:
    """mda's `plot.fda`: the training rows on the first two variates, by their predicted class."""
    scores, values = scores_of(model_of(fit), 2), as_floats(fit.predict(type="variates"))[:, :2]
    titles = [f"Canonical Var {j + 1}" for j in range(values.shape[1])]
    codes = pd.Index(scores.groups).get_indexer(pd.Index(fit.predict()))
    scores = replace(scores, values=values, titles=titles, codes=codes, response="Predicted")
    return scatter_pairs(scores, None) if titles[1:] else distributions(scores, "histogram", None)


def with_title(axes: Any, title: str) -> Any:
    """Put a title above the panel or panels of a result's picture."""
    np.ravel(axes)[0].figure.suptitle(title, parse_math=False, family=[*chinese_fonts(), "sans"])
    return axes
