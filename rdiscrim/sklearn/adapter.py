"""Any model family behind scikit-learn's interface for a classifier."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from rdiscrim.core.blocks import Array, Rows
from rdiscrim.core.moments import Moments
from rdiscrim.core.posterior import Posteriors, log_scores
from rdiscrim.core.whitening import ConstantColumnError
from rdiscrim.errors import RDiscrimError, RDiscrimWarning, listing
from rdiscrim.inputs.annotations import TableLike, VectorLike
from rdiscrim.inputs.frames import is_dask
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.matrix import SMALL_CELLS, Matrix, as_matrix
from rdiscrim.inputs.pairing import column_keys, column_order, index_of, refuse_reordered_rows
from rdiscrim.inputs.training import Training, training_moments
from rdiscrim.inputs.weights import as_prior, per_level
from rdiscrim.models.family import Family
from rdiscrim.models.fit import Fit, as_fit, model_of
from rdiscrim.models.model import Model
from rdiscrim.models.pipeline import Problem, options_of, refuse_other_options

_FOR_CONSTANT_COLUMNS = (
    "In scikit-learn, make_pipeline(VarianceThreshold(), estimator) drops the columns that are "
    "constant in all rows, and Classifier('rda', options={'gamma': 0.1, 'lambda_': 0.5}) also "
    "takes those that are constant in a class."
)


def _refuse_dask(X: Any) -> None:
    if is_dask(X):
        raise RDiscrimError(
            "scikit-learn would collect a Dask collection. Use rd.lda or rd.qda on it."
        )


class FamilyEstimator(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A subclass holds the parameters, and says which family and options they stand for."""

    prior: Any
    priors: Any

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        """The family, and its options as the user gave them."""
        raise NotImplementedError

    def _check_parameters(self) -> None:
        """Refuse bad values of those that are not the family's. The classes are known by now."""

    def _given_prior(self) -> Any:
        if self.prior is not None and self.priors is not None:
            raise RDiscrimError("prior and priors are two names for one parameter. Give only one.")
        return self.prior if self.priors is None else self.priors

    def _problem(self, prior: Any = None) -> Problem:
        family, given = self._specification()
        refuse_other_options(family, given, prior="the estimator's own parameter prior")
        return Problem(family, options_of(family, given), prior, f"{family.name}(X, grouping = y)")

    def _fits_in_parts(self) -> bool:
        family, given = self._specification()
        return not family.needs_rows({**family.defaults, **given})

    def _has_log_scores(self) -> bool:
        return self._specification()[0].scorer is not Family.scorer

    def _start(self, labels: Any, declared: Any) -> None:
        """`classes_` are in scikit-learn's order, and the R-style fit's levels in R's."""
        self.classes_ = np.unique(labels)
        levels = as_factor(self.classes_)
        if isinstance(getattr(declared, "dtype", None), pd.CategoricalDtype):
            ordered = levels.recode(declared.dtype.categories.tolist())
            levels = ordered if ordered.codes.min() >= 0 else levels
        self._levels = levels.used()
        self._level_of_class = levels.recode(self._levels).codes
        if len(self._levels) != len(self.classes_) or len(self._levels) < 2:
            raise RDiscrimError(
                f"at least two groups are needed, but y has {len(self._levels)} class."
            )
        self._check_parameters()

    def _training(self, X: Rows, y: Array) -> Training:
        found = as_factor(y)
        labels = found.recode(self._levels)
        if labels.codes.min() < 0:
            raise RDiscrimError(
                f"y has {listing(set(y[labels.codes < 0]))}, which the first call's classes lack."
            )
        names = getattr(self, "feature_names_in_", None)
        return Training(Matrix(X, self._keys if names is None else tuple(names)), labels, None, 0)

    def _in_fitted_order(self, X: Any) -> Any:
        """scikit-learn checks names that are text, and takes any others by position."""
        if not isinstance(X, pd.DataFrame) or hasattr(self, "feature_names_in_"):
            return X
        order = column_order(column_keys(X.columns), self._keys, "X")
        return X if order is None else X.iloc[:, order]

    def _validated(self, X: Any, y: Any, reset: bool) -> tuple[Rows, Array]:
        _refuse_dask(X)
        refuse_reordered_rows({"X": index_of(X), "y": index_of(y)})
        if reset:
            self._keys = column_keys(X.columns) if isinstance(X, pd.DataFrame) else None
        X = self._in_fitted_order(X)
        if isinstance(X, pd.DataFrame) and X.size > SMALL_CELLS and (X.dtypes == np.float64).all():
            # scikit-learn would copy the columns into one array.
            validate_data(self, X, y, reset=reset, skip_check_array=True)
            check_consistent_length(X, y)
            X, y = as_matrix(X, "X").rows, column_or_1d(y, warn=True)
        else:
            X, y = validate_data(self, X, y, reset=reset, dtype="numeric")
        check_classification_targets(y)
        return X, y

    def _solve(self, moments: Moments, training: Training) -> Fit:
        prior = self._given_prior()
        if prior is not None and not isinstance(prior, Mapping | pd.Series):
            prior = per_level(prior, self.classes_.tolist(), "prior")[
                self._level_of_class.argsort()
            ]
        problem, keys = self._problem(prior), training.x.keys
        try:
            rule, classes = problem.solve(moments, self._levels, keys, training)
        except ConstantColumnError as error:
            raise RDiscrimError(f"{error} {_FOR_CONSTANT_COLUMNS}") from None
        return as_fit(Model(rule, classes, keys, None, problem.call))

    def fit(self, X: TableLike, y: VectorLike) -> Self:
        """Fit the model. `fit_` is then the R-style fit, without the training rows."""
        for stale in ("_moments", "_outcome"):  # so that a failed refit leaves no half of the old
            self.__dict__.pop(stale, None)
        rows, labels = self._validated(X, y, reset=True)
        self._start(labels, y)
        training = self._training(rows, labels)
        moments = training_moments(training)
        self._outcome: Fit | str = self._solve(moments, training)
        self._moments = moments
        return self

    @available_if(_fits_in_parts)  # type: ignore[untyped-decorator]
    def partial_fit(self, X: TableLike, y: VectorLike, classes: VectorLike | None = None) -> Self:
        """Add rows. The first call needs every class in `classes`; any chunk may be tiny."""
        problem = self._problem()
        if problem.family.needs_rows(problem.options):
            raise RDiscrimError("with these options the fit needs all rows at once. Use fit.")
        first = not hasattr(self, "_moments")
        if first and classes is None:
            raise RDiscrimError("classes must be passed on the first call to partial_fit.")
        rows, labels = self._validated(X, y, reset=first)
        if first:
            self._start(classes, y)
            if (prior := self._given_prior()) is not None:
                as_prior(prior, self.classes_.tolist())  # refuses a bad one now, not at predict
        elif classes is not None and not np.array_equal(np.unique(classes), self.classes_):
            raise RDiscrimError(
                f"classes={classes!r} is not the same as on the first call: {self.classes_!r}."
            )
        training = self._training(rows, labels)
        moments = training_moments(training)
        self._moments = moments if first else self._moments.merge(moments)
        with warnings.catch_warnings():
            if not self._moments.counts.all() or self._moments.n < sum(self._moments.means.shape):
                warnings.simplefilter("ignore", RDiscrimWarning)  # more rows are to come
            try:
                self._outcome = self._solve(self._moments, training)
            except RDiscrimError as error:
                self._outcome = f"the rows so far cannot be fitted: {error}"
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_outcome")

    @property
    def fit_(self) -> Fit:
        """The R-style fit: `print(model.fit_)` is R's printout."""
        check_is_fitted(self)
        if isinstance(self._outcome, str):
            raise NotFittedError(self._outcome)
        return self._outcome

    @property
    def _model(self) -> Model:
        return model_of(self.fit_)

    @property
    def _class_of_group(self) -> Array:
        """Where each of the fit's groups is in `classes_`."""
        present = self._model.classes.present
        return np.asarray(self._level_of_class.argsort()[present])

    def _by_class(self, values: Array, absent: float) -> Array:
        """With the last axis in the order of `classes_`. `absent` is for a class without rows."""
        classes = self._class_of_group
        if np.array_equal(classes, np.arange(len(self.classes_))):
            return values
        result = np.full((*values.shape[:-1], len(self.classes_)), absent)
        result[..., classes] = values
        return result

    @property
    def priors_(self) -> Array:
        """The classes' prior probabilities."""
        return self._by_class(self._model.rule.prior.copy(), 0.0)

    @property
    def means_(self) -> Array:
        """A row of means for each class."""
        return self._by_class(self._model.rule.means.copy().T, np.nan).T

    def _new_rows(self, X: Any) -> Array:
        _refuse_dask(X)
        return validate_data(self, self._in_fitted_order(X), reset=False, dtype="numeric")

    def _posteriors(self, X: Any, log: bool = False) -> Posteriors:
        dimen = getattr(self, "dimen", None)
        return self._model.posteriors(Matrix(self._new_rows(X)), dimen=dimen, log=log)

    @available_if(_has_log_scores)  # type: ignore[untyped-decorator]
    def decision_function(self, X: TableLike) -> Array:
        """The log posteriors, up to a constant a row; for two classes, the second's log odds."""
        rule, dimen = self._model.rule, self._model.dimensions(getattr(self, "dimen", None))
        scorer = rule.scorer(rule.prior, "plug-in", dimen)
        logs = self._by_class(log_scores(self._new_rows(X), scorer, len(rule.prior)), -np.inf)
        return logs[:, 1] - logs[:, 0] if len(self.classes_) == 2 else logs

    def predict(self, X: TableLike) -> Array:
        """The most probable class. It never draws from R's random stream."""
        best = self._posteriors(X).best
        return np.asarray(self.classes_[self._class_of_group][best])

    def score(self, X: TableLike, y: VectorLike, sample_weight: VectorLike | None = None) -> float:
        """The share of rows that are classified rightly."""
        refuse_reordered_rows(
            {"X": index_of(X), "y": index_of(y), "sample_weight": index_of(sample_weight)}
        )
        return float(super().score(X, y, sample_weight))

    def predict_proba(self, X: TableLike) -> Array:
        """The posteriors, in the order of `classes_`."""
        return self._by_class(self._posteriors(X).posterior, 0.0)

    def predict_log_proba(self, X: TableLike) -> Array:
        """The posteriors' logarithms, which stay finite where the posteriors underflow."""
        return self._by_class(self._posteriors(X, log=True).posterior, -np.inf)
