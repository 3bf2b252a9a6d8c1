"""From a family's scores to posterior probabilities, worked in logarithms.

Inside a block, groups run down and rows run across, so that sums over groups are vectorised.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from rdiscrim.core.blocks import Array, Rows, each_block, read

# From m rows to their K×m log posteriors (up to a constant a row) and their d×m scores.
Scorer: TypeAlias = Callable[[Array], tuple[Array, Array | None]]

# From a span of the training rows to their K×m leave-one-out log posteriors, and for each the
# factor η by which leaving it out multiplies the determinant of the scatter.
Update: TypeAlias = Callable[[slice], tuple[Array, Array]]


class Posteriors(NamedTuple):
    """n×K posteriors, n×d scores, and each row's most probable group (−1 if it has NA)."""

    posterior: Array
    scores: Array
    best: Array


def log_prior(prior: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(prior))


def normalise(logs: Array, out: Array, logarithm: bool = False) -> Array:
    """Write the softmax of each column of `logs` to `out`; return its first largest entry."""
    logs -= logs.max(axis=0)
    best = np.full(logs.shape[1], -1, dtype=np.int16 if len(logs) < 2**15 else np.int64)
    beaten = np.ones(logs.shape[1], dtype=bool)
    for row in logs:
        best += beaten
        beaten &= row != 0
    np.exp(logs, out=out)
    total = out.sum(axis=0)
    if logarithm:
        np.subtract(logs, np.log(total), out=out)
    else:
        out /= total
    best[np.isnan(total)] = -1
    return best


def posteriors(
    x: Rows, scorer: Scorer, groups: int, dimen: int = 0, logarithm: bool = False
) -> Posteriors:
    n = x.shape[0]
    posterior, scores = np.empty((groups, n)), np.empty((dimen, n))
    best = np.empty(n, dtype=np.min_scalar_type(-groups))

    def work(span: slice) -> None:
        logs, projected = scorer(read(x, span))
        best[span] = normalise(logs, posterior[:, span], logarithm)
        if projected is not None:
            scores[:, span] = projected

    each_block(work, x, groups)
    return Posteriors(posterior.T, scores.T, best)


def log_scores(x: Rows, scorer: Scorer, groups: int) -> Array:
    """The n×K log posteriors as the scorer gives them, before they are normalised."""
    logs = np.empty((groups, x.shape[0]))

    def work(span: slice) -> None:
        logs[:, span] = scorer(read(x, span))[0]

    each_block(work, x, groups)
    return logs.T
