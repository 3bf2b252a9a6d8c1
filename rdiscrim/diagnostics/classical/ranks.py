"""R's `wilcox.test` and `kruskal.test`, which compare samples by their ranks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, ndtr

from rdiscrim.core.blocks import Array
from rdiscrim.diagnostics.classical.htest import ALTERNATIVES, HTest, sided
from rdiscrim.diagnostics.classical.measurements import one_or_two_samples, several_samples
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import FrameLike, Subset, VectorLike
from rdiscrim.inputs.scalars import as_flag, as_number
from rdiscrim.signatures import checked_arguments

_FEWEST_FOR_A_NORMAL = 50
_MOST_FOR_AN_EXACT = 170


def ranked(values: Array) -> tuple[Array, Array]:
    """The ranks, with their mean for equal values, and the size of each run of equal values."""
    _, places, runs = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(runs) - (runs - 1) / 2)[places], runs.astype(float)


def is_exact(exact: Any, size: int) -> bool:
    """Whether the exact distribution is wanted for untied samples of at most this size."""
    if exact is None:
        return size < _FEWEST_FOR_A_NORMAL
    if as_flag(exact, "exact") and size > _MOST_FOR_AN_EXACT:
        raise RDiscrimError(f"an exact test takes up to {_MOST_FOR_AN_EXACT} values, not {size}.")
    return bool(exact)


def _exact_p_value(samples: list[Array], alternative: str) -> float:
    from scipy.stats import mannwhitneyu, wilcoxon  # slow to import

    test = mannwhitneyu if len(samples) == 2 else wilcoxon
    return float(test(*samples, alternative=alternative.replace(".", "-"), method="exact").pvalue)


def _signed_ranks(differences: Array) -> tuple[float, float, float, bool]:
    """The statistic, its mean and variance, and whether any values are tied or 0."""
    kept = differences[differences != 0]
    (ranks, runs), n = ranked(np.abs(kept)), len(kept)
    variance = n * (n + 1) * (2 * n + 1) / 24 - (runs**3 - runs).sum() / 48
    return ranks[kept > 0].sum(), n * (n + 1) / 4, variance, len(runs) < len(differences)


def _rank_sum(first: Array, second: Array) -> tuple[float, float, float, bool]:
    (ranks, runs), m, n = ranked(np.concatenate([first, second])), len(first), len(second)
    variance = m * n / 12 * (m + n + 1 - (runs**3 - runs).sum() / (m + n) / (m + n - 1))
    return ranks[:m].sum() - m * (m + 1) / 2, m * n / 2, variance, len(runs) < m + n


@checked_arguments("wilcox.test")
def wilcox_test(
    x: VectorLike | str,
    y: VectorLike | FrameLike | None = None,
    alternative: str = "two.sided",
    mu: float = 0,
    paired: bool = False,
    exact: bool | None = None,
    correct: bool = True,
    *,
    data: FrameLike | None = None,
    subset: Subset | None = None,
) -> HTest:
    """R's `wilcox.test`: of signed ranks for one sample or pairs, and Mann and Whitney's for two.

    Parameters
    ----------
    x, y, alternative, mu, paired, data, subset : as for `t_test`.
    exact : whether the p-value is exact; by default, if each sample has under 50 values. With ties,
        or differences of 0, it is always from the normal distribution.
    correct : whether that approximation has a continuity correction.

    Returns
    -------
    A result with `statistic` and `p_value`.

    >>> round(rd.wilcox_test("Sepal.Width ~ Species", rd.datasets.iris()[50:]).p_value, 6)
    0.004572
    """
    alternative = choose("alternative", alternative, list(ALTERNATIVES))
    mu, paired = as_number(mu, "mu"), as_flag(paired, "paired")
    samples, half = one_or_two_samples(x, y, paired, data, subset), as_flag(correct, "correct") / 2
    values, is_two = [samples.values[0] - mu, *samples.values[1:]], len(samples.values) == 2
    if not all(map(len, values)):
        raise RDiscrimError("not enough observations: a sample has no known value.")
    statistic, mean, variance, is_tied = _rank_sum(*values) if is_two else _signed_ranks(*values)
    if variance <= 0:
        raise RDiscrimError("all values are equal, so they have no ranks to compare.")
    if not is_tied and is_exact(exact, max(map(len, values))):
        kind, p = "exact test", _exact_p_value(values, alternative)
    else:
        kind, spread = "test with continuity correction" if half else "test", np.sqrt(variance)
        below, above = (statistic + half - mean) / spread, (mean + half - statistic) / spread
        p = sided(ndtr(below), ndtr(above), alternative)
    return HTest(
        f"Wilcoxon {'rank sum' if is_two else 'signed rank'} {kind}",
        "W" if is_two else "V",
        float(statistic),
        None,
        p,
        data_name=samples.name,
        null_value=pd.Series({"location shift" if is_two or paired else "location": mu}),
        alternative=alternative,
    )


@checked_arguments("kruskal.test")
def kruskal_test(
    x: VectorLike | FrameLike | Sequence[VectorLike] | str,
    g: VectorLike | FrameLike | None = None,
    *,
    data: FrameLike | None = None,
    subset: Subset | None = None,
) -> HTest:
    """R's `kruskal.test`, of whether groups have the same location.

    Parameters
    ----------
    x, g, data, subset : as for `bartlett_test`.

    Returns
    -------
    A result with `statistic`, `parameter` and `p_value`.

    >>> round(rd.kruskal_test("Sepal.Width ~ Species", rd.datasets.iris()).statistic, 3)
    63.571
    """
    samples, name = several_samples(x, g, data, subset)
    sizes = np.array([len(each) for each in samples.values()])
    ranks, runs = ranked(np.concatenate(list(samples.values())))
    if not sizes.all() or len(runs) < 2:
        raise RDiscrimError("each group needs a known value, and the values must not all be equal.")
    ranks -= (len(ranks) + 1) / 2
    sums, df = np.add.reduceat(ranks, np.cumsum(sizes) - sizes), len(sizes) - 1
    statistic = float((sums**2 / sizes).sum() / ranks.var(ddof=1))
    method, p = "Kruskal-Wallis rank sum test", float(chdtrc(df, statistic))
    return HTest(method, "Kruskal-Wallis chi-squared", statistic, df, p, data_name=name)
