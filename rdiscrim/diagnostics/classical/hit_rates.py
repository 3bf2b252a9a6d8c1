"""R's `binom.test` and `mcnemar.test`: one hit rate, and two of the same rows."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import betaincinv, chdtrc

from rdiscrim.core.blocks import Array, read
from rdiscrim.diagnostics.classical.chisq_test import counts_in, crossed
from rdiscrim.diagnostics.classical.htest import ALTERNATIVES, HTest, data_name, one_tail
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import TableLike, VectorLike
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.scalars import as_confidence, as_flag, as_number
from rdiscrim.signatures import checked_arguments

_RATE = "probability of success"


def exact_interval(x: int, n: int, tail: float) -> Array:
    """Clopper and Pearson's, which leaves this chance beyond each end."""
    low = betaincinv(x, n - x + 1, tail) if x else 0.0
    return np.array([low, betaincinv(x + 1, n - x, 1 - tail) if x < n else 1.0])


def asymmetry(counts: Array, correct: bool = True) -> tuple[float, int]:
    """McNemar's statistic for a square table, and its degrees of freedom."""
    upper = np.triu_indices(len(counts), 1)
    gaps = np.abs(counts - counts.T)[upper]
    if correct and len(counts) == 2:
        gaps = np.maximum(gaps - 1, 0)
    return float((gaps**2 / (counts + counts.T)[upper]).sum()), len(gaps)


def _successes_and_trials(x: Any, n: Any) -> tuple[int, int]:
    counts = np.ravel(read(as_matrix(x if np.ndim(x) else [x], "x").rows))
    if len(counts) != (2 if n is None else 1):
        raise RDiscrimError("give the successes and 'n', or the successes and the failures as 'x'.")
    both = np.array([counts[0], counts.sum() if n is None else as_number(n, "n")])
    if not (np.abs(both - np.rint(both)) < 1e-7).all():
        raise RDiscrimError("the successes and the trials must be whole numbers.")
    successes, trials = map(int, np.rint(both))
    if not 0 <= successes <= trials or not trials:
        raise RDiscrimError(f"there cannot be {successes} successes in {trials} trials.")
    return successes, trials


@checked_arguments("binom.test")
def binom_test(
    x: float | VectorLike,
    n: float | None = None,
    p: float = 0.5,
    alternative: str = "two.sided",
    conf_level: float = 0.95,
) -> HTest:
    """R's `binom.test`: whether `x` successes in `n` trials suit the probability `p`.

    Parameters
    ----------
    x, n : the numbers of successes, such as rightly classified rows, and of trials. Without
        `n`, `x` has those of the successes and the failures.
    p : the probability under the null hypothesis.
    alternative : "two.sided", "less" or "greater".
    conf_level : the interval's level.

    Returns
    -------
    A result with `statistic parameter p_value conf_int estimate`.

    >>> round(rd.binom_test(7, 20, 0.3).p_value, 4)
    0.6295
    """
    alternative = choose("alternative", alternative, list(ALTERNATIVES))
    name = data_name(x, "x") if n is None else None
    x, n = _successes_and_trials(x, n)
    p, level = as_confidence(p, "p"), as_confidence(conf_level)
    interval = exact_interval(x, n, one_tail(level, alternative))
    interval = np.where([alternative == "less", alternative == "greater"], [0.0, 1.0], interval)
    return HTest(
        "Exact binomial test",
        "number of successes",
        x,
        n,
        float(stats.binomtest(x, n, p, alternative.replace(".", "-")).pvalue),
        data_name=name or f"{x} and {n}",
        conf_int=interval,
        conf_level=level,
        estimate=pd.Series({_RATE: x / n}),
        null_value=pd.Series({_RATE: p}),
        alternative=alternative,
        _df_name="number of trials",
    )


@checked_arguments("mcnemar.test")
def mcnemar_test(x: TableLike, y: VectorLike | None = None, correct: bool = True) -> HTest:
    """R's `mcnemar.test`: whether a square table is symmetric, as for two classifiers' hits.

    Parameters
    ----------
    x, y : a square table; or two vectors of labels, which are crossed.
    correct : whether a 2×2 table gets the continuity correction.

    Returns
    -------
    A result with `statistic parameter p_value`.

    >>> round(rd.mcnemar_test([[10, 7], [3, 12]]).p_value, 4)
    0.3428
    """
    counts = (counts_in(x) if y is None else crossed(x, y)).to_numpy()
    if counts.ndim != 2 or counts.shape[0] != counts.shape[1]:
        raise RDiscrimError(f"the table must be square, and its shape is {counts.shape}.")
    if not (counts + counts.T + np.eye(len(counts))).all():
        raise RDiscrimError("two classes are never taken for each other, so the test is 0 / 0.")
    correct = as_flag(correct, "correct") and len(counts) == 2 and counts[0, 1] != counts[1, 0]
    statistic, df = asymmetry(counts, correct)
    return HTest(
        "McNemar's Chi-squared test" + " with continuity correction" * bool(correct),
        "McNemar's chi-squared",
        statistic,
        df,
        float(chdtrc(df, statistic)),
        data_name=data_name(x, "x") + ("" if y is None else f" and {data_name(y, 'y')}"),
    )
