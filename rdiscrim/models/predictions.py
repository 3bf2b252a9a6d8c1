"""What `predict` and `CV=True` return."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.core.posterior import Posteriors
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.pairing import position_index
from rdiscrim.results import Result
from rdiscrim.stats.tables import accuracy_text, table, table_text

if TYPE_CHECKING:
    from rdiscrim.models.family import Family
    from rdiscrim.models.model import Model


@functools.lru_cache(maxsize=32, typed=True)
def _categorical(ordered: bool, *levels: Any) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(levels, tupleize_cols=False), ordered)


@dataclass(frozen=True, eq=False)
class Classes:
    """The response's levels, and the positions of those that had training rows."""

    levels: Sequence[Any]
    present: Array
    ordered: bool = False
    sorted_by_default: bool = False

    @functools.cached_property
    def groups(self) -> list[Any]:
        return [self.levels[k] for k in self.present]

    @functools.cached_property
    def dtype(self) -> pd.CategoricalDtype:
        return _categorical(self.ordered, *self.levels)

    def index(self) -> pd.Index[Any]:
        labels = self.dtype.categories
        return labels.view() if len(labels) == len(self.present) else labels[self.present]

    def series(self, groups: Array, index: pd.Index[Any] | None) -> pd.Series[Any]:
        """The labels of groups 0…K−1; −1 is missing."""
        if len(self.levels) > len(self.present):
            groups = np.append(self.present, -1)[groups]
        values = pd.Categorical.from_codes(groups, dtype=self.dtype, validate=False)
        index = position_index(len(groups)) if index is None else index
        return pd.Series(values, index=index, name="class", copy=False)


@functools.lru_cache(maxsize=32)
def _discriminant_names(d: int) -> pd.Index[Any]:
    return pd.Index([f"LD{j + 1}" for j in range(d)])


def discriminant_names(d: int) -> pd.Index[Any]:
    return _discriminant_names(d).view()


def decide(found: Posteriors, cost: Array | None = None, rule: Family | None = None) -> Posteriors:
    """Choose the classes: by least expected `cost`, or else with the draws of the `rule`."""
    if cost is not None:
        with serial_blas:
            cheapest = (found.posterior @ cost).argmin(axis=1)
        return found._replace(best=np.where(found.best < 0, -1, cheapest))
    return found._replace(best=rule.break_ties(found)) if rule else found


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Result):
    """R's list of `class`, `posterior` and, for lda, `x`; each is indexed like the data."""

    _found: Posteriors
    _classes: Classes
    _index: pd.Index[Any] | None

    # So that pandas and NumPy leave a comparison to __eq__, rather than find every row unequal.
    __pandas_priority__ = 5000
    __array_ufunc__ = None
    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, str) or np.iterable(other):
            raise RDiscrimError("a prediction is a list of results. Compare its .class_.")
        return self is other

    @property
    def _rows(self) -> pd.Index[Any]:
        return position_index(len(self._found.best)) if self._index is None else self._index

    @functools.cached_property
    def class_(self) -> pd.Series[Any]:
        """The predicted labels, as a categorical; missing for a row with NA."""
        return self._classes.series(self._found.best, self._index)

    @functools.cached_property
    def posterior(self) -> pd.DataFrame:
        """One column of probabilities per group."""
        return pd.DataFrame(self._found.posterior, self._rows, self._classes.index(), copy=False)

    @functools.cached_property
    def x(self) -> pd.DataFrame | None:
        """The scores on the linear discriminants; None for qda and for cross-validation."""
        scores = self._found.scores
        d = scores.shape[1]
        return pd.DataFrame(scores, self._rows, discriminant_names(d), copy=False) if d else None

    def to_frame(self) -> pd.DataFrame:
        """R's `as.data.frame`: the columns class, posterior.<group> and x.LD<n>."""
        posterior = self.posterior.rename(columns=lambda each: f"posterior.{rformat.label(each)}")
        parts = [self.class_.to_frame(), posterior]
        return pd.concat(parts if self.x is None else [*parts, self.x.add_prefix("x.")], axis=1)

    def _in_r(self) -> dict[str, Any]:
        return {name: self[name] for name in ("class", "posterior", "x") if self[name] is not None}

    def __repr__(self) -> str:
        return repr(self.to_frame())

    def _blocks(self) -> dict[str, Any]:
        return {f"Classes of {len(self.class_)} rows": self.to_frame()}


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Prediction):
    """Leave-one-out classes and posteriors. It prints as its confusion table."""

    _model: Model

    @property
    def call(self) -> str:
        return self._model.call

    def confusion(self) -> pd.DataFrame:
        """True classes down, leave-one-out classes across."""
        counts: pd.DataFrame = table(true=self._model.remembered().labels, predicted=self.class_)
        return counts

    def predict(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise RDiscrimError(
            "no applicable method for 'predict': CV=True gives leave-one-out results, not a model. "
            "Read them as .class_ and .posterior, or fit without CV=True to classify new rows."
        )

    def _blocks(self) -> dict[str, Any]:
        counts = self.confusion()
        return {
            f"Leave-one-out cross-validation of {self.call}": counts,
            "": accuracy_text(counts, len(self.class_)),
        }

    def __repr__(self) -> str:
        (title, counts), (_, accuracy) = self._blocks().items()
        return f"{title}\n\n{table_text(counts)}\n\n{accuracy}"


class PredictedValues(pd.Series):  # type: ignore[misc]
    """One value a row, as R's `predict` gives for some models, plus `class_` and `posterior`."""

    _metadata = [*pd.Series._metadata, "_prediction"]
    _prediction: Prediction

    @classmethod
    def of(cls, values: pd.Series[Any], prediction: Prediction) -> PredictedValues:
        made = cls(values)
        made._prediction = prediction
        return made

    @property
    def class_(self) -> pd.Series[Any]:
        return self._prediction.class_

    @property
    def posterior(self) -> pd.DataFrame:
        return self._prediction.posterior


def by_type(prediction: Prediction, wants_posterior: bool) -> PredictedValues | pd.DataFrame:
    """The classes or the posteriors. A lazy prediction stays lazy."""
    if wants_posterior:
        return prediction.posterior
    if not isinstance(prediction, Prediction):
        return replace(prediction, _as_classes=True)
    return PredictedValues.of(prediction.class_, prediction)
