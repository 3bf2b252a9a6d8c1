"""The contract that a model family fulfils.

Formulas, `predict`, `update`, leave-one-out, saving, Dask, scikit-learn and the command line reach
a family only through this class, and never ask which family it is.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeAlias

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, Rows
from rdiscrim.core.moments import Moments
from rdiscrim.core.names import Names
from rdiscrim.core.posterior import Posteriors, Scorer, Update, posteriors
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.formula.design import Design
from rdiscrim.formula.model_frame import AS_LDA, Reading
from rdiscrim.models.calls import wrapped

if TYPE_CHECKING:
    from rdiscrim.models.fit import Fit

Options: TypeAlias = Mapping[str, Any]

# Runs a function of some rows, their groups and their weights on each part that has rows.
Passes: TypeAlias = Callable[[Callable[[Rows, Array, Array | None], Any]], list[Any]]


@dataclass(frozen=True, eq=False)
class Sample:
    """What a family estimates from. There is one group for each entry of `prior`.

    `rows` are the predictors and each row's group; they are there when `needs_rows` asks for them,
    or when they have NA. `warn` tells the user something, except during a refit. `design` is the
    formula's, if there is one. `passes` reaches the rows of a family that `fits_in_passes`.
    """

    moments: Moments
    prior: Array
    names: Names
    rows: tuple[Rows, Array] | None = None
    warn: Callable[[str], object] = warn
    design: Design | None = None
    passes: Passes | None = None

    def need_two_groups(self, family: str) -> None:
        if len(self.prior) < 2:
            raise RDiscrimError(
                f"{family} needs at least two groups, but every row is in group "
                f"'{self.names.of_group(0)}'. Check the grouping and the subset."
            )


class Axes(NamedTuple):
    """The labels for a fit's tables."""

    groups: pd.Index[Any]
    columns: tuple[str, ...] | None
    design: Design | None = None


@dataclass(frozen=True, eq=False)
class Discriminants:
    """Linear discriminants: `scaling` is p×d, and `svd` has their d singular values.

    `whitener` is p×r and whitens the within covariance; `spread` standardised the columns for it.
    R's fit keeps no within covariance, so for a model from R, r is 0.
    """

    scaling: Array
    svd: Array
    whitener: Array
    spread: Array

    def known_whitener(self) -> Array:
        if not self.whitener.size:
            raise RDiscrimError("R's fit keeps no within covariance. Fit the model on its data.")
        return self.whitener

    def within_root(self) -> Array:
        """r×p, with the within covariance that the fit used as its cross-product."""
        axes = self.known_whitener() * self.spread[:, None]
        return np.asarray((axes / (axes**2).sum(axis=0)).T * self.spread)


@dataclass(frozen=True, eq=False)
class Family:
    """A subclass is a family of models, and an instance is one fitted rule.

    A subclass adds its estimates as fields that hold numbers or arrays of them, which is what gets
    saved. It must define `estimate` and `scorer`; everything else has a default.

    Attributes
    ----------
    name, title : its key in the table of families, and its name in a report.
    defaults : its options, in R's order, with their defaults.
    methods : what `predict` takes as `method`. The pipeline serves "looCV".
    takes_prior, gives_posteriors : whether it uses a prior, and whether it has probabilities.
    models_second_level : whether its estimates change sign with the order of two levels.
    drops_empty_groups : whether a level without rows is left out, or left to `estimate` to refuse.
    fits_in_passes : whether rows that it needs may come part by part. If not, Dask is refused.
    reading : how it reads factors, NA and weights.
    r_fields : those of its `fields` that R's fit has too, if not all.
    r_package : the R package whose class `name` has this family's `fields`, if there is one.
    fit_class : a subclass of `Fit` that declares the types of its fields, if it has one.
    tied : whether rounding had to choose between equally good estimates. It is not saved.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    defaults: ClassVar[Options] = {}
    methods: ClassVar[tuple[str, ...]] = ("plug-in",)
    models_second_level: ClassVar[bool] = False
    takes_prior: ClassVar[bool] = True
    gives_posteriors: ClassVar[bool] = True
    drops_empty_groups: ClassVar[bool] = True
    fits_in_passes: ClassVar[bool] = False
    reading: ClassVar[Reading] = AS_LDA
    r_fields: ClassVar[tuple[str, ...] | None] = None
    r_package: ClassVar[str | None] = None
    fit_class: ClassVar[type[Fit] | None] = None

    options: Options
    prior: Array
    counts: Array
    means: Array
    tied: bool = field(default=False, kw_only=True)

    @classmethod
    def checked(cls, options: Options) -> Options:
        """The options, one for each of `defaults`, refused or tidied."""
        return options

    @classmethod
    def default_prior(cls, counts: Array) -> Array:
        return np.asarray(counts / counts.sum())

    @classmethod
    def needs_rows(cls, options: Options) -> bool:
        """Whether the moments are not enough. If so, there is no `partial_fit`."""
        return False

    @classmethod
    def check_leave_one_out(cls, options: Options) -> None:
        """Refuse options under which there is no leave-one-out."""

    @classmethod
    def tuning_grid(cls, length: int) -> dict[str, Sequence[Any]]:
        """The options that `train` tunes, each with about `length` values to try."""
        return {}

    @classmethod
    def complexity(cls, options: Options) -> tuple[float, ...]:
        """Of tunings that do equally well, `train` takes the least complex."""
        return ()

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        raise NotImplementedError

    def scorer(self, prior: Array, method: str, dimen: int) -> Scorer:
        """The function from rows to log posteriors, and to scores on `dimen` discriminants."""
        raise NotImplementedError

    def classify(
        self, x: Rows, prior: Array, method: str, dimen: int, log: bool = False
    ) -> Posteriors:
        """A family without posteriors defines this in place of `scorer`."""
        return posteriors(x, self.scorer(prior, method, dimen), len(prior), dimen, log)

    def break_ties(self, found: Posteriors) -> Array:
        """Each row's group as R's `predict` picks it, with any draws that R makes for that."""
        return found.best

    def leave_one_out(self, x: Rows, codes: Array, prior: Array) -> Update | None:
        """A formula for leave-one-out on the training rows. Without one, each row is refitted."""
        return None

    @property
    def discriminants(self) -> Discriminants | None:
        """The linear discriminants, for `dimen`, `coef`, the plot and the report."""
        return None

    def group_figures(self) -> dict[str, Array]:
        """Further columns for the report's table of groups."""
        return {}

    def error_scales(self) -> dict[str, Array]:
        """For a field that rounding moves by more than its size suggests, the sizes to judge by."""
        return {}

    def report_tables(self, axes: Axes) -> dict[str, pd.DataFrame]:
        """The family's own parts of the report."""
        return {}

    def fields(self, axes: Axes) -> dict[str, Any]:
        """Fresh copies of the fit's fields, under R's names."""
        return {
            "prior": pd.Series(self.prior, axes.groups, copy=True),
            "counts": pd.Series(self.counts, axes.groups, copy=True),
            "means": pd.DataFrame(self.means, axes.groups, axes.columns, copy=True),
        }

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        """The printout's blocks by title: text, Series or frames."""
        fields = self.fields(axes)
        return {
            "Call": wrapped(call),
            "Prior probabilities of groups": fields["prior"],
            "Group means": fields["means"],
        }

    def estimates(self) -> dict[str, Any]:
        names = [each.name for each in dataclasses.fields(self) if each.init]
        return {name: getattr(self, name) for name in names if name not in ("options", "tied")}
