"""`predict` on a Dask collection."""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any

import dask
import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.core.posterior import Posteriors
from rdiscrim.distributed.mapping import map_rows
from rdiscrim.inputs.frames import is_dask
from rdiscrim.models.model import Model
from rdiscrim.models.predictions import Classes, PredictedValues, Prediction, decide
from rdiscrim.results import Fields


def _packed(model: Model, options: tuple[Any, ...], cost: Array | None, rows: Any) -> Any:
    """Each row's group, posteriors and scores side by side, so that one task serves all three."""
    x = model.matrix(rows)
    found = decide(model.posteriors(x, *options), cost)
    values = np.column_stack([found.best, found.posterior, found.scores])
    return pd.DataFrame(values, rows.index) if isinstance(rows, pd.DataFrame) else values


def _unpacked(classes: Classes, packed: Any) -> Prediction:
    values, end = np.asarray(packed), len(classes.present) + 1
    found = Posteriors(values[:, 1:end], values[:, end:], values[:, 0].astype(int))
    return Prediction(found, classes, getattr(packed, "index", None))


def _field(classes: Classes, name: str, packed: Any) -> Any:
    value = _unpacked(classes, packed)[name]
    if isinstance(packed, pd.DataFrame):
        return value
    numbers = name != "class" or classes.dtype.categories.dtype.kind in "fiu"
    return np.asarray(value.astype(float if numbers else object))


@dataclass(frozen=True, eq=False, repr=False)
class LazyPrediction(Fields):
    """`class_`, `posterior` and `x` as Dask collections of the data's kind."""

    _packed: Any
    _classes: Classes
    _as_classes: bool = False

    def _lazy(self, name: str) -> Any:
        return map_rows(functools.partial(_field, self._classes, name), self._packed)

    @property
    def class_(self) -> Any:
        return self._lazy("class")

    @property
    def posterior(self) -> Any:
        return self._lazy("posterior")

    @property
    def x(self) -> Any:
        has_scores = self._packed.shape[1] > len(self._classes.present) + 1
        return self._lazy("x") if has_scores else None

    def compute(self, **options: Any) -> Prediction | PredictedValues:
        """What `predict` would give for the rows in memory."""
        found = _unpacked(self._classes, *dask.compute(self._packed, **options))
        return PredictedValues.of(found.class_, found) if self._as_classes else found

    def __repr__(self) -> str:
        return (
            "A lazy prediction; call compute()" if is_dask(self._packed) else repr(self.compute())
        )


def predict_lazily(
    model: Model, newdata: Any, prior: Any, dimen: Any, method: str, cost: Array | None
) -> LazyPrediction:
    work = functools.partial(_packed, replace(model, origin=None), (prior, dimen, method), cost)
    return LazyPrediction(map_rows(work, newdata), model.classes)
