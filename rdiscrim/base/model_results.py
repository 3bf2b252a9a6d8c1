"""The results of rdiscrim's models in the shapes that R's have."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import text_labels
from rdiscrim.base.frames import data_frame
from rdiscrim.base.values import Values
from rdiscrim.models.predictions import Prediction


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
