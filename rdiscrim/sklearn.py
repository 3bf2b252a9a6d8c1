"""scikit-learn estimators with R's numbers."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Rows
from rdiscrim.core.moments import Moments
from rdiscrim.core.posterior import Posteriors
from rdiscrim.errors import RDiscrimError, RDiscrimWarning, listing, require
from rdiscrim.inputs.annotations import PerGroup, TableLike, VectorLike
from rdiscrim.inputs.frames import is_dask
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.matrix import SMALL_CELLS, Matrix, as_matrix
from rdiscrim.inputs.pairing import column_keys, column_order, index_of, refuse_reordered_rows
from rdiscrim.inputs.training import Training, training_moments
from rdiscrim.inputs.weights import as_prior, per_level
from rdiscrim.models.families import family_named
from rdiscrim.models.family import Family
from rdiscrim.models.fit import Fit, as_fit, model_of
from rdiscrim.models.lda.lda import LDAFit, Linear
from rdiscrim.models.model import Model
from rdiscrim.models.pipeline import Problem, options_of, refuse_other_options
from rdiscrim.models.qda.qda import QDAFit, Quadratic

require("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin  # noqa: E402
from sklearn.exceptions import NotFittedError  # noqa: E402
from sklearn.utils.metaestimators import available_if  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import (  # noqa: E402
    _check_feature_names_in,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

__all__ = ["LDA", "QDA", "Classifier"]


def _refuse_dask(X: Any) -> None:
    if is_dask(X):
        raise RDiscrimError(
            "scikit-learn would collect a Dask collection. Use rd.lda or rd.qda on it."
        )


class _Discriminant(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    prior: Any

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        """The family, and its options as the user gave them."""
        raise NotImplementedError

    def _problem(self, prior: Any = None) -> Problem:
        family, given = self._specification()
        refuse_other_options(family, given, prior="the estimator's own parameter prior")
        return Problem(family, options_of(family, given), prior, f"{family.name}(X, grouping = y)")

    def _fits_in_parts(self) -> bool:
        family, given = self._specification()
        return not family.needs_rows({**family.defaults, **given})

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
        prior = self.prior
        if prior is not None and not isinstance(prior, Mapping | pd.Series):
            prior = per_level(prior, self.classes_.tolist(), "prior")[
                self._level_of_class.argsort()
            ]
        problem, keys = self._problem(prior), training.x.keys
        rule, classes = problem.solve(moments, self._levels, keys, training)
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
            if self.prior is not None:
                as_prior(
                    self.prior, self.classes_.tolist()
                )  # refuses a bad one now, not at predict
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

    def _posteriors(self, X: Any, log: bool = False) -> Posteriors:
        model = model_of(self.fit_)
        _refuse_dask(X)
        rows = validate_data(self, self._in_fitted_order(X), reset=False, dtype="numeric")
        return model.posteriors(Matrix(rows), dimen=getattr(self, "dimen", None), log=log)

    def _by_class(self, posterior: Array, absent: float) -> Array:
        levels = model_of(self.fit_).classes.present
        if np.array_equal(levels, self._level_of_class):
            return posterior
        result = np.full((len(posterior), len(self.classes_)), absent)
        result[:, self._level_of_class.argsort()[levels]] = posterior
        return result

    def predict(self, X: TableLike) -> Array:
        """The most probable class. It never draws from R's random stream."""
        best = self._posteriors(X).best
        return np.asarray(
            self.classes_[self._level_of_class.argsort()[model_of(self.fit_).classes.present]][best]
        )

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


class LDA(TransformerMixin, _Discriminant):  # type: ignore[misc]
    """MASS's `lda` as a classifier and transformer.

    Parameters
    ----------
    prior : the classes' probabilities, as a mapping by label or a sequence in the order of
        `classes_`. By default, their shares of the rows.
    tol : directions whose standardised within-group spread is below this are dropped.
    method : how means and covariance are estimated: "moment", "mle", or the robust "t" or "mve".
        The robust two need all rows at once, so they have no `partial_fit`.
    nu : the degrees of freedom of method "t", above 2.
    dimen : how many discriminants `transform` gives and predictions use; by default all.

    >>> from rdiscrim.sklearn import LDA
    >>> iris = rd.datasets.iris()
    >>> LDA().fit(iris.iloc[:, :4], iris.Species).fit_.svd.round(5)
    array([48.64264,  4.57998])
    """

    def __init__(
        self,
        prior: PerGroup | None = None,
        tol: float = Linear.defaults["tol"],
        method: str = Linear.defaults["method"],
        nu: float = Linear.defaults["nu"],
        dimen: int | None = None,
    ) -> None:
        self.prior = prior
        self.tol = tol
        self.method = method
        self.nu = nu
        self.dimen = dimen

    if TYPE_CHECKING:

        @property
        def fit_(self) -> LDAFit: ...

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        return Linear, {name: getattr(self, name) for name in Linear.defaults}

    def transform(self, X: TableLike) -> Array:
        """The scores: R's `predict(fit, X)$x`."""
        return self._posteriors(X).scores

    def get_feature_names_out(self, input_features: VectorLike | None = None) -> Array:
        d = model_of(self.fit_).dimensions(self.dimen)
        _check_feature_names_in(self, input_features)
        return np.array([f"LD{j + 1}" for j in range(d)], dtype=object)


class QDA(_Discriminant):
    """MASS's `qda` as a classifier.

    Parameters
    ----------
    prior : the classes' probabilities, as a mapping by label or a sequence in the order of
        `classes_`. By default, their shares of the rows.
    method : how means and covariances are estimated: "moment", "mle", or the robust "t" or "mve".
        The robust two need all rows at once, so they have no `partial_fit`.
    nu : the degrees of freedom of method "t", above 2.

    >>> from rdiscrim.sklearn import QDA
    >>> iris = rd.datasets.iris()
    >>> QDA().fit(iris.iloc[:, :4], iris.Species).score(iris.iloc[:, :4], iris.Species)
    0.98
    """

    def __init__(
        self,
        prior: PerGroup | None = None,
        method: str = Quadratic.defaults["method"],
        nu: float = Quadratic.defaults["nu"],
    ) -> None:
        self.prior = prior
        self.method = method
        self.nu = nu

    if TYPE_CHECKING:

        @property
        def fit_(self) -> QDAFit: ...

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        return Quadratic, {name: getattr(self, name) for name in Quadratic.defaults}


class Classifier(_Discriminant):
    """Any family that gives posteriors, by its name.

    Parameters
    ----------
    family : its name, such as "lda" or "qda".
    prior : the classes' probabilities, as a mapping by label or a sequence in the order of
        `classes_`. By default, their shares of the rows.
    options : the family's own options by name, such as `tol`, `method` and `nu`, which `LDA`
        describes. Any other name is refused.

    >>> from rdiscrim.sklearn import Classifier
    >>> iris = rd.datasets.iris()
    >>> Classifier("qda", options={"method": "mle"}).fit(iris.iloc[:, :4], iris.Species).fit_.N
    150
    """

    def __init__(
        self,
        family: str = "lda",
        prior: PerGroup | None = None,
        options: Mapping[str, object] | None = None,
    ) -> None:
        self.family = family
        self.prior = prior
        self.options = options

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        family = family_named(self.family)
        if not family.gives_posteriors:
            raise RDiscrimError(f"the {family.name} rule has no posteriors, so no estimator.")
        return family, self.options or {}
