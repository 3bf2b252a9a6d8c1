"""Forward selection of variables by Wilks's lambda.

Each step takes the column of least partial lambda Λ, the ratio of its within- to its total residual
scatter on the chosen columns, and tests it by F = (1/Λ − 1)(n − K − chosen)/(K − 1).
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.principal_axes import within_spread
from rdiscrim.core.whitening import QR_TOLERANCE
from rdiscrim.stats.samples import Groups


class Step(NamedTuple):
    column: int
    log_partial: float
    f: float
    p_value: float


def _without(root: Array, j: int) -> Array:
    """Every column's residual on column j."""
    unit = root[:, j] / np.linalg.norm(root[:, j])
    return np.asarray(root - np.outer(unit, unit @ root))


def forward_steps(samples: Groups, level: float) -> list[Step]:
    """The first step, and if it passes the `level`, each that follows while they do."""
    steps: list[Step] = []
    for step in _all_steps(samples):
        if not step.p_value < level:
            return steps or [step]
        steps.append(step)
    return steps


def _all_steps(samples: Groups) -> Iterator[Step]:
    from scipy.special import fdtrc

    moments = samples.moments
    q, residual_df = len(moments.counts) - 1, moments.n - len(moments.counts)
    unit = within_spread(moments, 0, samples.names) * np.sqrt(moments.n - 1)
    within, total = moments.within_root() / unit, moments.total_root() / unit
    for chosen in range(residual_df):
        left = np.linalg.norm(within, axis=0)
        candidates = np.flatnonzero(left > QR_TOLERANCE)
        if not len(candidates):
            return
        partial = 2 * np.log(left[candidates] / np.linalg.norm(total[:, candidates], axis=0))
        j, df = int(candidates[partial.argmin()]), residual_df - chosen
        f = np.expm1(-partial.min()) * df / q
        p = fdtrc(q, df + 1 if chosen else df, f)  # after the first step, klaR allows one more df
        yield Step(j, partial.min(), f, p)
        within, total = _without(within, j), _without(total, j)
