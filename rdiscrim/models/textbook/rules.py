"""The textbook's rules as families. Each picks the group of least D + penalty.

D is the squared Mahalanobis distance from the group's mean under its covariance S or, with
`var_equal`, under the covariance of all the rows together.

Xue Yi and Chen Liping (2007), 统计建模与R软件 (Statistical Modeling and R Software).
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from rdiscrim.core.blocks import Array, Rows
from rdiscrim.core.posterior import Posteriors, log_prior
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.models.family import Axes, Family, Options, Sample
from rdiscrim.models.textbook.nearest_group import nearest_group
from rdiscrim.stats.samples import Groups


@dataclass(frozen=True, eq=False)
class TextbookRule(Family):
    """`two_sample` gives the conventions of `discriminiant.*` rather than of `distinguish.*`.

    Left as None, it is true for two groups.
    """

    defaults: ClassVar[Options] = {"var_equal": False, "pooled": False, "two_sample": None}
    takes_prior = False
    gives_posteriors = False
    drops_empty_groups = False

    centres: Array
    whiteners: Array
    penalties: Array

    @classmethod
    def checked(cls, options: Options) -> Options:
        flags = {
            name: as_flag(value, name) for name, value in options.items() if name != "two_sample"
        }
        if flags.get("pooled") and not flags["var_equal"]:
            raise RDiscrimError(
                "pooled=True chooses the shared covariance, so it needs var_equal=True."
            )
        return {**options, **flags}

    @classmethod
    def default_prior(cls, counts: Array) -> Array:
        return np.ones(len(counts))

    @property
    def _two_sample(self) -> bool:
        given = self.options.get("two_sample")
        return len(self.counts) == 2 if given is None else given

    @property
    def _last_wins_tie(self) -> bool:
        return self._two_sample

    def classify(
        self, x: Rows, prior: Array, method: str, dimen: int, log: bool = False
    ) -> Posteriors:
        best = nearest_group(x, self.centres, self.whiteners, self.penalties, self._last_wins_tie)
        return Posteriors(np.empty((len(best), 0)), np.empty((len(best), 0)), best)

    def printout(self, axes: Axes, call: str) -> dict[str, Any]:
        function = f"{'discriminiant' if self._two_sample else 'distinguish'}.{self.name}"
        if self.options.get("var_equal"):
            function += ", with one covariance"
        return {"": f"Rule: {function}"}


def _groups(sample: Sample) -> Groups:
    """Every level must have rows, since the result's codes count levels."""
    counts, names = sample.moments.counts, sample.names
    if not counts.all():
        raise RDiscrimError(
            f"group '{names.of_group(int(counts.argmin()))}' is empty. Drop that level with "
            ".cat.remove_unused_categories()."
        )
    if len(counts) < 2:
        raise RDiscrimError(
            f"at least two groups are needed, but every row is '{names.of_group(0)}'."
        )
    return Groups(sample.moments, names)


def _whiteners(sample: Sample, var_equal: bool, pooled: bool) -> tuple[Array, Array]:
    """Each group's whitener and ln det S, which counts as 0 when S is shared."""
    groups, count = _groups(sample), len(sample.prior)
    if not var_equal:
        return groups.whiteners()
    shared = groups.pooled_whitener() if pooled else groups.total_whitener()
    return np.tile(shared, (count, 1, 1)), np.zeros(count)


class Distance(TextbookRule):
    """No penalty."""

    name = "distance"
    title = "Distance rule"

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        whiteners, _ = _whiteners(sample, options["var_equal"], options["pooled"])
        counts, means = sample.moments.counts, sample.moments.means
        return cls(options, sample.prior, counts, means, means, whiteners, np.zeros(len(counts)))


class Bayes(TextbookRule):
    """The penalty is ln det S − 2 ln p, for the group's prior weight p."""

    name = "bayes"
    title = "Bayes rule"
    defaults: ClassVar[Options] = {**TextbookRule.defaults, "as_printed": False}
    takes_prior = True

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        whiteners, ldet = _whiteners(sample, options["var_equal"], options["pooled"])
        penalties = (-ldet if options["as_printed"] else ldet) - 2 * log_prior(sample.prior)
        counts, means = sample.moments.counts, sample.moments.means
        return cls(options, sample.prior, counts, means, means, whiteners, penalties)


class Fisher(TextbookRule):
    """Group 1 if (x − grand mean)ᵀW⁻¹(μ₂ − μ₁) ≤ 0, for the within-group covariance W.

    That is the distance rule under W, with its midpoint moved to the grand mean.
    """

    name = "fisher"
    title = "Fisher's rule"
    defaults: ClassVar[Options] = {}

    @property
    def _last_wins_tie(self) -> bool:
        return False

    @classmethod
    def estimate(cls, sample: Sample, options: Options) -> Self:
        counts, means = sample.moments.counts, sample.moments.means
        if len(counts) > 2:
            raise RDiscrimError(f"Fisher's rule is for two groups, not {len(counts)}. Use lda.")
        whiteners, _ = _whiteners(sample, var_equal=True, pooled=True)
        shift = (means[1] - means[0]) * (counts[1] - counts[0]) / (2 * counts.sum())
        return cls(options, sample.prior, counts, means, means + shift, whiteners, np.zeros(2))
