"""The public estimators: their parameters, and the attributes that scikit-learn's have."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import _check_feature_names_in

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import centred_means
from rdiscrim.core.posterior import log_prior
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import PerGroup, TableLike, VectorLike
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.families import family_named
from rdiscrim.models.family import Discriminants, Family
from rdiscrim.models.lda.lda import LDAFit, Linear
from rdiscrim.models.qda.qda import QDAFit, Quadratic
from rdiscrim.sklearn.adapter import FamilyEstimator


def _refuse_shrinking(name: str, value: object, lambda_: int) -> None:
    if value:
        raise RDiscrimError(
            f"MASS does not shrink covariances, so {name}={value!r} is not supported. klaR's rda "
            f"does: Classifier('rda', options={{'gamma': 0.1, 'lambda_': {lambda_}}})."
        )


class LDA(TransformerMixin, FamilyEstimator):  # type: ignore[misc]
    """MASS's `lda` as a classifier and transformer, in place of `LinearDiscriminantAnalysis`.

    Parameters
    ----------
    prior, priors : the classes' probabilities, under R's name or scikit-learn's: a mapping by
        label, or a sequence in the order of `classes_`. By default, their shares of the rows.
    tol : directions whose standardised within-group spread is below this are dropped.
    method : how means and covariance are estimated: "moment", "mle", or the robust "t" or "mve".
        The robust two need all rows at once, so they have no `partial_fit`.
    nu : the degrees of freedom of method "t", above 2.
    dimen : how many discriminants predictions use and `transform` gives; by default all.
    n_components : how many of those `transform` gives. It does not change predictions.
    solver, store_covariance : scikit-learn's. They change nothing here.
    shrinkage : must be None or 0.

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
        *,
        priors: PerGroup | None = None,
        n_components: int | None = None,
        solver: str = "svd",
        shrinkage: float | str | None = None,
        store_covariance: bool = False,
    ) -> None:
        self.prior = prior
        self.tol = tol
        self.method = method
        self.nu = nu
        self.dimen = dimen
        self.priors = priors
        self.n_components = n_components
        self.solver = solver
        self.shrinkage = shrinkage
        self.store_covariance = store_covariance

    if TYPE_CHECKING:

        @property
        def fit_(self) -> LDAFit: ...

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        return Linear, {name: getattr(self, name) for name in Linear.defaults}

    def _check_parameters(self) -> None:
        choose("solver", self.solver, ("svd", "lsqr", "eigen"))
        _refuse_shrinking("shrinkage", self.shrinkage, lambda_=1)
        most = min(self.n_features_in_, len(self.classes_) - 1)
        if self.n_components is not None and as_count(self.n_components, "n_components", 1) > most:
            raise RDiscrimError(
                f"n_components cannot be larger than min(n_features, n_classes - 1) = {most}."
            )

    @property
    def _discriminants(self) -> Discriminants:
        assert self._model.rule.discriminants is not None
        return self._model.rule.discriminants

    @property
    def _components(self) -> int:
        used = self._model.dimensions(self.dimen)
        return used if self.n_components is None else min(used, int(self.n_components))

    @property
    def scalings_(self) -> Array:
        """R's `scaling`, with a column for each discriminant that predictions use."""
        return self._discriminants.scaling[:, : self._model.dimensions(self.dimen)].copy()

    @property
    def xbar_(self) -> Array:
        """The prior-weighted mean of the class means, on which the scores are centred."""
        return centred_means(self._model.rule.means, self._model.rule.prior)[0]

    @property
    def explained_variance_ratio_(self) -> Array:
        """R's proportion of trace, for the discriminants that `transform` gives."""
        squares = self._discriminants.svd**2
        return np.asarray(squares[: self._components] / squares.sum())

    @property
    def covariance_(self) -> Array:
        """The within-class covariance that the fit used."""
        root = self._discriminants.within_root()
        return np.asarray(root.T @ root)

    def _classification_functions(self) -> tuple[Array, Array]:
        """Each class's slopes and constant; for two classes, the second's less the first's."""
        rule, scaling = self._model.rule, self.scalings_
        centre, gaps = centred_means(rule.means, rule.prior)
        centroids = gaps @ scaling
        slopes = centroids @ scaling.T
        constants = log_prior(rule.prior) - (centroids**2).sum(axis=1) / 2 - slopes @ centre
        slopes, constants = self._by_class(slopes.T, 0.0).T, self._by_class(constants, -np.inf)
        if len(self.classes_) == 2:
            return np.diff(slopes, axis=0), np.diff(constants)
        return slopes, constants

    @property
    def coef_(self) -> Array:
        """`decision_function(X)` is `X @ coef_.T + intercept_`."""
        return self._classification_functions()[0]

    @property
    def intercept_(self) -> Array:
        """The constants that go with `coef_`."""
        return self._classification_functions()[1]

    def transform(self, X: TableLike) -> Array:
        """The scores: R's `predict(fit, X)$x`."""
        return self._posteriors(X).scores[:, : self._components]

    def get_feature_names_out(self, input_features: VectorLike | None = None) -> Array:
        components = self._components
        _check_feature_names_in(self, input_features)
        return np.array([f"LD{j + 1}" for j in range(components)], dtype=object)


class QDA(FamilyEstimator):
    """MASS's `qda` as a classifier, in place of `QuadraticDiscriminantAnalysis`.

    Parameters
    ----------
    prior, priors : as for `LDA`.
    method : how means and covariances are estimated: "moment", "mle", or the robust "t" or "mve".
        The robust two need all rows at once, so they have no `partial_fit`.
    nu : the degrees of freedom of method "t", above 2.
    store_covariance : scikit-learn's. It changes nothing here.
    reg_param : must be 0.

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
        *,
        priors: PerGroup | None = None,
        reg_param: float = 0.0,
        store_covariance: bool = False,
    ) -> None:
        self.prior = prior
        self.method = method
        self.nu = nu
        self.priors = priors
        self.reg_param = reg_param
        self.store_covariance = store_covariance

    if TYPE_CHECKING:

        @property
        def fit_(self) -> QDAFit: ...

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        return Quadratic, {name: getattr(self, name) for name in Quadratic.defaults}

    def _check_parameters(self) -> None:
        _refuse_shrinking("reg_param", self.reg_param, lambda_=0)

    @property
    def covariance_(self) -> list[Array]:
        """Each class's covariance."""
        whiteners = self._by_class(self.fit_.scaling, np.nan).transpose(2, 0, 1)
        return [root.T @ root for root in np.linalg.inv(whiteners)]


class Classifier(FamilyEstimator):
    """Any family that gives posteriors, by its name.

    Parameters
    ----------
    family : its name, such as "lda" or "qda".
    prior, priors : as for `LDA`.
    options : the family's own options by name, such as rda's `gamma` and `lambda_`. Any other name
        is refused. `set_params` and searches take each as `options__gamma`, or just `gamma`.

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
        *,
        priors: PerGroup | None = None,
    ) -> None:
        self.family = family
        self.prior = prior
        self.options = options
        self.priors = priors

    def _specification(self) -> tuple[type[Family], Mapping[str, Any]]:
        family = family_named(self.family)
        if not family.gives_posteriors:
            raise RDiscrimError(f"the {family.name} rule has no posteriors, so no estimator.")
        return family, self.options or {}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also each option that is set, as `options__name`."""
        options = self.options if deep and isinstance(self.options, Mapping) else {}
        nested = {f"options__{name}": value for name, value in options.items()}
        return {**super().get_params(deep), **nested}

    def set_params(self, **params: Any) -> Self:
        """A name that is not one of the estimator's own is an option, which `fit` checks."""
        own = self.get_params(deep=False)
        super().set_params(**{name: params.pop(name) for name in own if name in params})
        if params:
            options = {name.removeprefix("options__"): value for name, value in params.items()}
            self.options = {**(self.options or {}), **options}
        return self
