"""The minimum volume ellipsoid, searched for among subsets of p + 1 rows.

Rousseeuw and Leroy (1987), Robust Regression and Outlier Detection.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.distance import squared_lengths
from rdiscrim.core.moments import column_norms, one_group
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import QR_TOLERANCE, SOLVE_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError
from rdiscrim.random import stream as streams
from rdiscrim.random.sampling import swap_draws

# MASS tries every subset when there are few, and otherwise 500 for each row in one, up to 3000.
_ALL_SUBSETS_BELOW = 5000
_DRAWS_PER_ROW, _MOST_DRAWS = 500, 3000
_OUTLYING = 0.025  # the chi-square tail beyond which a row is left out
_TIE = 1e-10  # log-volumes, or relative distances, as close as this differ only by rounding
_BATCH_CELLS = 2**19  # candidates are whitened together up to 4 MB


@dataclass(frozen=True, eq=False)
class Ellipsoid:
    """`core` lists the rows in the smallest ellipsoid found, and `kept` those not outlying.

    `tied` says that other rows, or another ellipsoid, did as well, so that rounding decides R's.
    """

    core: Array
    kept: Array
    criterion: float
    tied: bool


def _candidates(x: Array) -> Array:
    """Subsets of p + 1 rows.

    Without `set_seed`, a fixed stream draws them from the rows ranked by leverage, so that neither
    chance, nor units, nor the order of the rows matters.
    """
    m, p = x.shape
    if math.comb(m, p + 1) < _ALL_SUBSETS_BELOW:
        return np.array(list(itertools.combinations(range(m), p + 1)))
    stream, rows = streams.seeded(), np.arange(m)
    if stream is None:
        stream = streams.Stream.from_seed(1)
        rows = squared_lengths(np.linalg.qr(x - x.mean(axis=0))[0].T).argsort(kind="stable")
    count = min(_DRAWS_PER_ROW * (p + 1), _MOST_DRAWS)
    picks = stream.uniform(count * (p + 1)).reshape(count, p + 1) * (m - np.arange(p + 1))
    return rows[np.array([swap_draws(m, row) for row in picks.astype(int).tolist()])]


def _smallest_ellipsoid(x: Array, h: int, where: str) -> tuple[Array, float, bool]:
    """The rows inside the first smallest ellipsoid of h rows, its volume, and whether it tied."""
    m, p = x.shape
    candidates = _candidates(x)
    least, core, tied = np.inf, None, False
    batch = max(1, _BATCH_CELLS // x.size)
    for start in range(0, len(candidates), batch):
        subsets = x[candidates[start : start + batch]]
        centres = subsets.mean(axis=1, keepdims=True)
        uppers = np.linalg.qr(subsets - centres, mode="r")
        pivots = np.abs(uppers.diagonal(axis1=1, axis2=2))
        floor = np.maximum(
            QR_TOLERANCE * column_norms(uppers), 1e-14 * np.abs(centres[:, 0])
        )  # or rounding
        regular = (pivots > floor).all(axis=1)
        if not regular.any():
            continue
        white = (x - centres[regular]) @ np.linalg.inv(uppers[regular])
        distances = np.einsum("bij,bij->bi", white, white)
        cuts = np.partition(distances, h - 1, axis=1)[:, h - 1]
        with np.errstate(divide="ignore"):
            volumes = p * np.log(cuts) + 2 * np.log(pivots[regular]).sum(axis=1)
        for i in np.flatnonzero(volumes <= min(volumes.min(), least) + _TIE):
            inside = np.flatnonzero(distances[i] <= cuts[i] * (1 + _TIE))
            if core is None or volumes[i] < least - _TIE:
                least, core, tied = volumes[i], inside, len(inside) > h
            elif not np.array_equal(inside, core):
                tied = True
    if core is None:
        raise RDiscrimError(
            f"'x' is probably collinear{where}: every subset of {p + 1} rows is singular. "
            "Leave out the redundant columns."
        )
    return core, float(least), tied


def minimum_volume(x: Array, names: Names, where: str = "", h: int | None = None) -> Ellipsoid:
    """MASS's `cov.rob(method = "mve")`; `where` names the group in messages."""
    from scipy.special import chdtri

    m, p = x.shape
    h = (m + p + 1) // 2 if h is None else h
    if h > m - 1:
        raise RDiscrimError(
            f"'quantile' must be at most {m - 1}{where}: method 'mve' needs at least {p + 2} rows "
            f"for {p} columns, and must leave a row out. Use fewer columns or another method."
        )
    spread = np.subtract(*np.quantile(x, [0.75, 0.25], axis=0))
    if not spread.all():
        raise RDiscrimError(
            f"at least one column has IQR 0{where}: {names.of_columns(np.flatnonzero(spread == 0))}"
            ". Leave it out, or use another method."
        )
    x = x / spread
    core, volume, tied = _smallest_ellipsoid(x, h, where)
    inner = one_group(x[core])
    phrase = f"system is computationally singular for the central rows{where}"
    whitener, _ = triangular_whitener(
        inner.roots[0], len(core) - 1, np.abs(inner.means[0]), SOLVE_TOLERANCE, phrase, names
    )
    distances = squared_lengths(whitener.T @ (x - inner.means[0]).T)
    cut = chdtri(p, _OUTLYING) * np.quantile(distances, h / m) / chdtri(p, 1 - h / m)
    criterion = volume + 2 * float(np.log(spread).sum()) + p * math.log(p)  # on R's scale
    return Ellipsoid(core, np.flatnonzero(distances < cut), criterion, tied)
