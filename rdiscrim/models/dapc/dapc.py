"""adegenet's `dapc` on a table: lda of the first principal components.

Jombart, Devillard and Balloux (2010), Discriminant analysis of principal components.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import centred_means
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Posteriors, Scorer
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import FrameLike, PerGroup, TableLike, VectorLike
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.models.dapc.retained_axes import retained_axes
from rdiscrim.models.family import Axes, Discriminants, Family, Options, Sample
from rdiscrim.models.fit import Fit
from rdiscrim.models.lda.lda import Linear
from rdiscrim.models.pipeline import fit_model
from rdiscrim.models.predictions import Prediction, discriminant_names
from rdiscrim.random import stream
from rdiscrim.signatures import checked_arguments

# The components are independent by construction, so lda is to drop none short of rounding.
_OF_LDA = {**Linear.defaults, "tol": 1e-10}


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}.{j + 1}" for j in range(count)]


class DAPCPrediction(Prediction):
    """A `Prediction` that also has adegenet's names: `assign` and `ind_scores`."""

    @property
    def assign(self) -> pd.Series[Any]:
        return self.class_

    @property
    def ind_scores(self) -> pd.DataFrame | None:
        return self.x

    def _in_r(self) -> dict[str, Any]:
        return {name: self[name] for name in ("assign", "posterior", "ind_scores")}


class DAPCFit(Fit):
    """adegenet's class "dapc". As there, `means` are the groups' means on the components.

    Attributes
    ----------
    n_pca, n_da : how many components, and how many discriminants, were kept.
    var : the components' share of the variance.
    eig : each discriminant's ratio of between- to within-group variance.
    loadings, scaling : the discriminants' coefficients, of the components and of the columns.
    grp_coord : the groups' means on the discriminants.
    var_load, var_contr : the standardised columns' coefficients, and their squares as shares.
    pca_loadings, pca_cent, pca_norm, pca_eig : the components' axes, centre, units and variances.
    """

    n_pca: int
    n_da: int
    var: float
    eig: Array
    loadings: pd.DataFrame
    scaling: pd.DataFrame
    grp_coord: pd.DataFrame
    var_load: pd.DataFrame
    var_contr: pd.DataFrame
    pca_loadings: pd.DataFrame
    pca_cent: pd.Series[float]
    pca_norm: pd.Series[float]
    pca_eig: Array

    def _fitted(self) -> Prediction:
        x = self._model.matrix()
        return Prediction(self._model.posteriors(x), self._model.classes, x.index)

    @property
    def tab(self) -> pd.DataFrame:
        """The training rows on the components."""
        rule = cast(OnComponents, self._model.rule)
        return self._mapped(None, rule.components, _numbered("PCA-pc", self.n_pca))

    @property
    def ind_coord(self) -> pd.DataFrame | None:
        """The training rows on the discriminants."""
        return self._fitted().x

    @property
    def posterior(self) -> pd.DataFrame:
        """The training rows' posteriors."""
        return self._fitted().posterior

    @property
    def assign(self) -> pd.Series[Any]:
        """The training rows' most probable groups."""
        return self._fitted().class_

    @checked_arguments("predict")
    def predict(
        self,
        newdata: TableLike | None = None,
        prior: PerGroup | None = None,
        dimen: int | str | None = None,
        method: str = "plug-in",
        *,
        cost: TableLike | None = None,
    ) -> DAPCPrediction:
        """As for lda. The result also has adegenet's names, `assign` and `ind_scores`."""
        found = super().predict(newdata, prior, dimen, method, cost=cost)
        if not isinstance(found, Prediction):  # it is lazy
            return found
        return DAPCPrediction(found._found, found._classes, found._index)


@dataclass(frozen=True, eq=False)
class OnComponents(Family):
    """The estimates are those of `RetainedAxes`, and then lda's on the components.

    `within` whitens the components' within covariance along its own principal axes.
    """

    name = "dapc"
    title = "Discriminant analysis of principal components"
    defaults: ClassVar[Options] = {"n_pca": None, "n_da": 0, "scale": False, "perc_pca": 0}
    methods = Linear.methods
    r_fields = (
        *("n_pca", "n_da", "var", "eig", "loadings", "means", "grp_coord", "prior"),
        *("pca_loadings", "pca_cent", "pca_norm", "pca_eig", "var_contr"),
    )
    fit_class = DAPCFit

    centre: Array
    unit: Array
    axes: Array
    variances: Array
    loadings: Array
    svd: Array
    within: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        """An `n_da` of 0 stands for all, and a `perc_pca` of 0 for none."""
        percent = as_number(
            options["perc_pca"], "perc_pca", "from 0 to 100", lambda v: 0 <= v <= 100
        )
        if (options["n_pca"] is None) == (percent == 0):
            raise RDiscrimError(
                "dapc needs either n_pca, the number of components, or perc_pca, their percentage "
                'of the variance. To choose by cross-validation, call train with method="dapc".'
            )
        return {
            "n_pca": None if percent else as_count(options["n_pca"], "n_pca", 1),
            "n_da": as_count(options["n_da"], "n_da"),
            "scale": as_flag(options["scale"], "scale"),
            "perc_pca": percent,
        }

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return {"n_pca": [2**j for j in range(min(length, 20))]}

    @classmethod
    def complexity(cls, options: Options) -> tuple[float, ...]:
        return (options["n_pca"],)

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        sample.need_two_groups(cls.name)
        moments = sample.moments
        kept = retained_axes(moments, options["scale"], options["n_pca"], options["perc_pca"])
        count, df = kept.axes.shape[1], moments.n - len(moments.counts)
        if count > df:
            raise RDiscrimError(
                f"{count} components separate any {len(moments.counts)} groups of {moments.n} rows "
                f"exactly. Keep at most {df}, and better far fewer."
            )
        projected = moments.mapped(kept.centre, kept.axes / kept.unit[:, None])
        names = Names(_numbered("PCA-pc", count), sample.names.groups)
        linear = Linear.estimate(replace(sample, moments=projected, names=names), _OF_LDA)
        directions, lengths, _ = np.linalg.svd(linear.whitener, full_matrices=False)
        loadings = linear.scaling[:, : options["n_da"] or None]
        shared = sample.prior, moments.counts, moments.means
        return cls(options, *shared, *kept, loadings, linear.svd, directions * lengths)

    def components(self, rows: Array) -> Array:
        return np.asarray((rows - self.centre) / self.unit @ self.axes)

    @property
    def _linear(self) -> Linear:
        shared = self.prior, self.counts, self.components(self.means)
        spread = np.ones(len(self.within))
        return Linear(_OF_LDA, *shared, self.loadings, self.svd, self.within, spread)

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        score = self._linear.scorer(prior, method, dimen)
        return lambda block: score(self.components(block))

    def break_ties(self, found: Posteriors) -> Array:
        return self._linear.break_ties(found)

    @property
    def discriminants(self) -> Discriminants:
        """Their within covariance is that of the columns as the components reproduce them."""
        back, svd = self.axes / self.unit[:, None], self.svd[: self.loadings.shape[1]]
        return Discriminants(back @ self.loadings, svd, back @ self.within, self.unit)

    def fields(self, axes: Axes) -> dict[str, Any]:
        count, d = self.loadings.shape
        components, names = _numbered("PCA-pc", count), discriminant_names(d)
        means, weights = self.components(self.means), self.axes @ self.loadings
        coordinates = centred_means(means, self.prior)[1] @ self.loadings
        return {
            **super().fields(axes),
            "n_pca": count,
            "n_da": d,
            "var": float(self.variances[:count].sum() / self.variances.sum()),
            "eig": self.svd**2,
            "loadings": pd.DataFrame(self.loadings, components, names, copy=True),
            "scaling": pd.DataFrame(self.discriminants.scaling, axes.columns, names),
            "means": pd.DataFrame(means, axes.groups, components),
            "grp_coord": pd.DataFrame(coordinates, axes.groups, names),
            "var_load": pd.DataFrame(weights, axes.columns, names),
            "var_contr": pd.DataFrame(weights**2 / (weights**2).sum(axis=0), axes.columns, names),
            "pca_loadings": pd.DataFrame(
                self.axes, axes.columns, _numbered("PCA-pa", count), copy=True
            ),
            "pca_cent": pd.Series(self.centre, axes.columns, copy=True),
            "pca_norm": pd.Series(self.unit, axes.columns, copy=True),
            "pca_eig": self.variances.copy(),
        }

    def report_tables(self, axes: Axes) -> dict[str, pd.DataFrame]:
        return {"contributions": self.fields(axes)["var_contr"]}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        fields = self.fields(axes)
        eigenvalues = " ".join(rformat.number(value, 4) for value in fields["eig"])
        return {
            "Call": call,
            "": f"$n.pca: {fields['n_pca']} first PCs of PCA used\n"
            f"$n.da: {fields['n_da']} discriminant functions saved\n"
            f"$var (proportion of conserved variance): {rformat.number(round(fields['var'], 3))}"
            f"\n\n$eig (eigenvalues): {eigenvalues}",
            "Coordinates of groups": fields["grp_coord"],
        }


@checked_arguments("dapc")
def dapc(
    x: TableLike | str,
    grp: VectorLike | FrameLike | None = None,
    n_pca: int | None = None,
    n_da: int | None = None,
    center: bool = True,
    scale: bool = False,
    var_contrib: bool = True,
    var_loadings: bool = False,
    *,
    pca_select: str | None = None,
    perc_pca: float | None = None,
    data: FrameLike | None = None,
) -> DAPCFit:
    """adegenet's `dapc`: lda of the first principal components, as for genetic markers.

    Parameters
    ----------
    x, grp : rows of numbers, such as allele counts, and one label per row; or a formula and its
        data.
    n_pca, perc_pca : the number of components to keep, or their least percentage of the variance.
        One of them is required.
    n_da : the number of discriminants to keep; by default all.
    center, scale : only True; and whether the columns are scaled before the components are found.
    var_contrib, var_loadings : have no effect; `var_contr` and `var_load` are always there.
    pca_select : "nbEig" or "percVar", as goes with `n_pca` or `perc_pca`.
    data : the formula's data, by name.

    Returns
    -------
    A `DAPCFit`, with `eig loadings ind_coord grp_coord posterior assign var_contr` and more.

    >>> iris = rd.datasets.iris()
    >>> rd.dapc(iris.iloc[:, :4], iris.Species, n_pca=3).eig.round(1).tolist()
    [2276.2, 19.2]
    """
    as_flag(var_contrib, "var_contrib"), as_flag(var_loadings, "var_loadings")
    if not as_flag(center, "center"):
        raise RDiscrimError("center=False is not supported.")
    wanted = "nbEig" if perc_pca is None else "percVar"
    if choose("pca_select", pca_select or wanted, ("nbEig", "percVar")) != wanted:
        raise RDiscrimError('pca_select="nbEig" goes with n_pca, and "percVar" with perc_pca.')
    n_da = None if n_da is None else as_count(n_da, "n_da", 1)
    options = {"n_pca": n_pca, "n_da": n_da, "scale": scale, "perc_pca": perc_pca}
    fit = cast(DAPCFit, fit_model(OnComponents, x, grp, data=data, **options))
    if stream.seeded():
        fit.predict()  # R classifies the training rows here, which draws
    return fit
