"""Row-by-row results on Dask, left lazy."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import dask
import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array
from rdiscrim.core.posterior import Posteriors
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.frames import is_dask
from rdiscrim.models.fields import Fields
from rdiscrim.models.fits import Fit
from rdiscrim.models.predictions import Classes, Prediction, decide


def is_array(collection: Any) -> bool:
    return hasattr(type(collection), "rechunk")


def whole_rows(array: Any) -> Any:
    return array.rechunk({1: -1}) if array.ndim == 2 and array.numblocks[1] > 1 else array


def empty_like(collection: Any) -> Any:
    """The collection's columns and types, with no rows."""
    if not hasattr(collection, "ndim") or collection.ndim != 2:
        raise RDiscrimError(
            "the data must be a Dask DataFrame, or a Dask array with a row per observation."
        )
    return (
        np.empty((0, collection.shape[1]), collection.dtype)
        if is_array(collection)
        else collection._meta
    )


def map_rows(work: Callable[[Any], Any], collection: Any) -> Any:
    """`work` on each partition. It runs on no rows first, so bad arguments are refused at once."""
    if not is_dask(collection):  # dask.compute has filled in a lazy prediction
        return work(collection)
    meta = work(empty_like(collection))
    if not is_array(collection):
        return collection.map_partitions(work, meta=meta)
    array = whole_rows(collection)
    chunks = (array.chunks[0], *((size,) for size in meta.shape[1:]))
    return array.map_blocks(work, chunks=chunks, drop_axis=[1] * (meta.ndim == 1), meta=meta)


def _packed(fit: Fit, options: tuple[Any, ...], cost: Array | None, rows: Any) -> Any:
    """Each row's group, posteriors and scores side by side, so that one task serves all three."""
    x = fit.model_matrix(rows)
    found = decide(fit.posteriors(x, *options), cost, draws=False)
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

    def compute(self, **options: Any) -> Prediction:
        """The whole prediction, in memory."""
        return _unpacked(self._classes, *dask.compute(self._packed, **options))

    def __repr__(self) -> str:
        return (
            "A lazy prediction; call compute()" if is_dask(self._packed) else repr(self.compute())
        )


def predict_lazily(
    fit: Fit, newdata: Any, prior: Any, dimen: Any, method: str, cost: Array | None
) -> LazyPrediction:
    work = functools.partial(_packed, replace(fit, origin=None), (prior, dimen, method), cost)
    return LazyPrediction(map_rows(work, newdata), fit.classes)
