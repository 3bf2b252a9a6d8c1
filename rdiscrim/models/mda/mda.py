"""mda's `mda`: each group is a mixture of normal subclasses, which all share one covariance.

The EM algorithm alternates between optimal scoring of the subclasses, in which each row counts
towards those of its group by its weights, and weights from the distances on the variates.

Hastie and Tibshirani (1996), Discriminant analysis by Gaussian mixtures.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, read
from rdiscrim.core.posterior import log_prior, normalise
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import FrameLike
from rdiscrim.inputs.level_order import GIVE_LEVELS, refuse_open_order
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.family import Axes, Options, Sample
from rdiscrim.models.fda.fda import FDAFit, Flexible, regression_options
from rdiscrim.models.fda.optimal_scoring import Regression, centroid_logs
from rdiscrim.models.fda.polynomial_basis import expanded
from rdiscrim.models.fit import model_of
from rdiscrim.models.mda.starting_weights import starting_weights
from rdiscrim.models.pipeline import fit_model
from rdiscrim.random.draws import current_stream
from rdiscrim.signatures import checked_arguments


class MDAFit(FDAFit):
    """mda's class "mda". It has an fda fit's fields, and its `means` are the subclasses'.

    Attributes
    ----------
    sub_prior : for each group, its subclasses' shares.
    deviance : −2 times the sum of the training rows' log posteriors of their own groups. As in
        R, it leaves out a row whose posterior is below the machine epsilon.
    """

    sub_prior: dict[Any, pd.Series[float]]
    deviance: float


def _asked(subclasses: int | tuple[int, ...], counts: Array) -> Array:
    """Each group's number of subclasses, up to the number of all the rows."""
    if isinstance(subclasses, tuple) and len(subclasses) != len(counts):
        raise RDiscrimError(
            f"'subclasses' has {len(subclasses)} numbers, and there are {len(counts)} groups."
        )
    return np.minimum(subclasses, np.full(len(counts), counts.sum()))


def _softmax(logs: Array, logarithm: bool = False) -> Array:
    shares = np.empty(logs.shape)
    normalise(logs.copy(), shares, logarithm)
    return shares


def _mixed(logs: Array, sizes: Array) -> Array:
    """From the subclasses' weighted log densities to the groups'."""
    return np.asarray(np.logaddexp.reduceat(logs, sizes.cumsum() - sizes, axis=0))


@dataclass(frozen=True, eq=False)
class Mixture(Flexible):
    """`sizes` count each group's subclasses, and `shares` are theirs within the group."""

    name = "mda"
    title = "Mixture discriminant analysis"
    defaults: ClassVar[Options] = {
        "subclasses": 3,
        "iter": 5,
        "tries": 5,
        **Flexible.defaults,
        "eps": 100 * EPS,
    }
    r_fields = (*Flexible.r_fields, "sub_prior", "deviance")
    fit_class = MDAFit

    sizes: Array
    shares: Array
    deviance: float

    @classmethod
    def checked(cls, options: Options) -> Options:
        given = options["subclasses"]
        if isinstance(given, dict | pd.Series):
            raise RDiscrimError("give 'subclasses' as one number, or as a list in level order.")
        sizes = tuple(as_count(size, "subclasses", 1) for size in np.ravel(given).tolist())
        return {
            **super().checked(options),
            "subclasses": sizes[0] if len(sizes) == 1 else sizes,
            "iter": as_count(options["iter"], "iter", 1),
            "tries": as_count(options["tries"], "tries", 1),
        }

    @classmethod
    def needs_rows(cls, options: Options) -> bool:
        return True

    @classmethod
    def check_leave_one_out(cls, options: Options) -> None:
        raise RDiscrimError("mda starts at random, so it has no leave-one-out. Use train.")

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        return {"subclasses": range(2, length + 2)}

    @classmethod
    def complexity(cls, options: Options) -> tuple[float, ...]:
        return (int(np.sum(options["subclasses"])),)

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        assert sample.rows is not None
        (x, codes), counts = sample.rows, sample.moments.counts
        regression = Regression(cls.basis_moments(sample, options))
        asked = _asked(options["subclasses"], counts)
        weights = starting_weights(
            x, codes, asked, options["tries"], sample.names, current_stream()
        )
        sizes = np.array([each.shape[1] for each in weights])

        def basis(group: int) -> Array:
            """Made anew for each use, so that only one group's rows are held."""
            rows = read(x, np.flatnonzero(codes == group))
            return np.asarray(
                expanded(rows, options["degree"], options["monomial"]) - regression.centre
            )

        def logs(group: int) -> Array:
            """Each subclass's weighted log density at the group's rows."""
            variates = basis(group) @ found.scaling
            return np.asarray(centroid_logs(variates, found.centroids) + np.log(shares)[:, None])

        owners, groups = np.repeat(np.arange(len(sizes)), sizes), range(len(sizes))
        for _ in range(options["iter"]):
            totals = np.concatenate([each.sum(axis=0) for each in weights])
            if not totals.min() > 0:
                raise RDiscrimError("a subclass lost all its rows. Ask for fewer subclasses.")
            sums = np.concatenate([weights[k].T @ basis(k) for k in groups])
            found = regression.variates(
                totals, sums / totals[:, None], options["dimension"], options["eps"]
            )
            shares = totals / counts[owners]
            for k in groups:
                weights[k] = _softmax(logs(k)[owners == k]).T
        base = log_prior(sample.prior)[:, None]
        own = (_softmax(base + _mixed(logs(k), sizes), True)[k] for k in groups)
        deviance = -2 * sum(each[each > np.log(EPS)].sum() for each in own)
        means = sample.moments.means
        return cls(options, sample.prior, counts, means, *found, sizes, shares, deviance)

    def log_densities(self, variates: Array) -> Array:
        logs = centroid_logs(variates, self.centroids) + log_prior(self.shares)[:, None]
        return _mixed(logs, self.sizes)

    def group_figures(self) -> dict[str, Array]:
        return {"subclasses": self.sizes}

    def _sub_prior(self, axes: Axes) -> dict[Any, pd.Series[float]]:
        parts = np.split(self.shares, self.sizes.cumsum()[:-1])
        return {
            group: pd.Series(own, [f"s{j + 1}" for j in range(len(own))], copy=True)
            for group, own in zip(axes.groups, parts, strict=True)
        }

    def centroid_names(self, axes: Axes) -> pd.Index[Any]:
        groups = self._sub_prior(axes).items()
        return pd.Index([f"{rformat.label(g)}.{name}" for g, own in groups for name in own.index])

    def fields(self, axes: Axes) -> dict[str, Any]:
        own = {"sub_prior": self._sub_prior(axes), "deviance": float(self.deviance)}
        return {**super().fields(axes), **own}

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        deviance = rformat.number(round(float(self.deviance), 3))
        return {**super().printout(axes, call), "Deviance": f"{deviance} "}


@checked_arguments("mda")
def mda(
    formula: str,
    data: FrameLike | None = None,
    subclasses: int | Sequence[int] = 3,
    *,
    dimension: int | None = None,
    eps: float = Mixture.defaults["eps"],
    iter: int = 5,
    method: str = "polyreg",
    tries: int = 5,
    degree: int = 1,
    monomial: bool = False,
) -> MDAFit:
    """mda's `mda`: mixture discriminant analysis, for groups that are made of several clusters.

    It starts from k-means, at random. After `set_seed`, the start and the fit are R's.

    Parameters
    ----------
    formula, data : R's formula as text, and the frame that holds its columns.
    subclasses : how many each group has: one number, or one for each group in level order.
        A group with no more rows than that is not divided.
    dimension, eps, method, degree, monomial : as for `fda`.
    iter : the number of EM steps.
    tries : the number of random starts, of which the best is taken.

    Returns
    -------
    An `MDAFit`, with an fda fit's fields and `sub_prior deviance`.

    >>> rd.set_seed(1)
    >>> round(rd.mda("Species ~ .", rd.datasets.iris()).deviance, 3)
    13.229
    """
    options = {"subclasses": subclasses, "eps": eps, "iter": iter, "tries": tries}
    options |= {"degree": degree, "monomial": monomial, **regression_options(method, dimension)}
    fit = cast(MDAFit, fit_model(Mixture, formula=formula, data=data, **options))
    if (classes := model_of(fit).classes).sorted_by_default and np.size(subclasses) > 1:
        refuse_open_order(
            classes.groups, "whose subclasses are whose", GIVE_LEVELS, np.ravel(subclasses)
        )
    return fit
