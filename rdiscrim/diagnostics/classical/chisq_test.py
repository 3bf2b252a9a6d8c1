"""R's `chisq.test`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from rdiscrim.core.blocks import Array, read
from rdiscrim.diagnostics.classical.htest import HTest, data_name
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.inputs.annotations import PerGroup, TableLike, VectorLike
from rdiscrim.inputs.collation import chosen_collation
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.labels import sort_levels
from rdiscrim.inputs.level_order import refuse_open_order
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.inputs.weights import per_level
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.tables import table


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ChisqTest(HTest):
    """With the counts, and their Pearson and standardised residuals, each shaped like the table."""

    observed: Any
    expected: Any
    residuals: Any
    stdres: Any

    def _in_r(self) -> dict[str, Any]:
        names = "observed", "expected", "residuals", "stdres"
        return {**super()._in_r(), **{name: np.asarray(self[name]) for name in names}}


def counts_in(x: Any) -> pd.DataFrame | pd.Series[float]:
    """A table of one row or column is a vector, as in R."""
    matrix = as_matrix(x, "x")
    counts = pd.DataFrame(read(matrix.rows), matrix.index, matrix.labels, copy=True)
    if not (np.isfinite(counts) & (counts >= 0)).all(axis=None) or not counts.any(axis=None):
        raise RDiscrimError("all entries of 'x' must be nonnegative and finite, and not all 0.")
    if counts.index[-1] == "Sum" or counts.columns[-1] == "Sum":
        raise RDiscrimError("the table has margins ('Sum'). Pass it without them.")
    if counts.size < 2:
        raise RDiscrimError("'x' must have at least 2 elements.")
    return counts.squeeze()


def crossed(x: Any, y: Any) -> pd.DataFrame:
    if np.ndim(native(x)) > 1 and min(np.shape(native(x))) > 1:
        raise RDiscrimError("give either a table, or two vectors of labels, not a table and 'y'.")
    counts = table(x, y)
    cells = counts.to_numpy()
    counts = counts.iloc[cells.any(axis=1), cells.any(axis=0)]
    if min(counts.shape) < 2:
        raise RDiscrimError("'x' and 'y' must have at least 2 levels.")
    return counts


def _shares(p: Any, cells: pd.Index[Any], rescale: bool) -> Array:
    if p is None:
        return np.full(len(cells), 1 / len(cells))
    shares = per_level(p, list(cells), "p")
    if not hasattr(p, "keys") and chosen_collation() is None and sort_levels(cells) == list(cells):
        refuse_open_order(list(cells), "which count each of 'p' goes with", "name them", shares)
    if not shares.all():
        raise RDiscrimError("every probability in 'p' must be above 0.")
    if not rescale and abs(shares.sum() - 1) > 1.5e-8:
        raise RDiscrimError("probabilities must sum to 1. Or pass rescale_p=True.")
    return shares / shares.sum() if rescale else shares


@checked_arguments("chisq.test")
def chisq_test(
    x: TableLike,
    y: VectorLike | None = None,
    correct: bool = True,
    p: PerGroup | None = None,
    rescale_p: bool = False,
) -> ChisqTest:
    """R's `chisq.test`: of independence in a two-way table, or of counts against probabilities.

    Parameters
    ----------
    x, y : a table or a vector of counts; or two vectors of labels, which are crossed.
    correct : whether a 2×2 table gets Yates's continuity correction.
    p : for a vector of counts, their probabilities, in order or by label; by default equal.
    rescale_p : whether to scale `p` to a sum of 1.

    Returns
    -------
    A result with `statistic parameter p_value observed expected residuals stdres`.

    >>> round(rd.chisq_test([[12, 7], [5, 16]]).p_value, 4)
    0.0283
    """
    correct, rescale = as_flag(correct, "correct"), as_flag(rescale_p, "rescale_p")
    observed = counts_in(x) if y is None else crossed(x, y)
    counts, correction = observed.to_numpy(), 0.0
    n = counts.sum()
    if counts.ndim == 1:
        method, df = "Chi-squared test for given probabilities", len(counts) - 1
        shares = _shares(p, observed.index, rescale)
        expected, free = n * shares, 1 - shares
    else:
        if p is not None:
            raise RDiscrimError("'p' is for a vector of counts, and has no meaning for a table.")
        down, across = counts.sum(axis=1) / n, counts.sum(axis=0) / n
        if not (down.all() and across.all()):
            raise RDiscrimError("a row or column of the table has no counts. Leave it out.")
        method, df = "Pearson's Chi-squared test", (len(down) - 1) * (len(across) - 1)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / n
        free = np.outer(1 - down, 1 - across)
        if correct and df == 1 and np.abs(counts - expected).min() > 1e-12 * n:
            method, correction = f"{method} with Yates' continuity correction", 0.5
    if expected.min() < 5 - 1e-12:
        warn("Chi-squared approximation may be incorrect: an expected count is below 5.")
    statistic = float((np.maximum(np.abs(counts - expected) - correction, 0) ** 2 / expected).sum())
    residuals = (observed - expected) / np.sqrt(expected)
    return ChisqTest(
        method,
        "X-squared",
        statistic,
        df,
        float(chdtrc(df, statistic)),
        data_name=data_name(x, "x") + ("" if y is None else f" and {data_name(y, 'y')}"),
        observed=observed,
        expected=observed * 0 + expected,
        residuals=residuals,
        stdres=residuals / np.sqrt(free),
    )
