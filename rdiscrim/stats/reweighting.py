"""From a search for the central rows to the rows that are not outlying, as in MASS's `cov.rob`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.distance import squared_lengths
from rdiscrim.core.moments import one_group
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import SOLVE_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError

_OUTLYING = 0.025  # the chi-square tail beyond which a row is left out


class Core(NamedTuple):
    """What a search finds: the central rows, its criterion, and whether rounding chose them."""

    rows: Array
    criterion: float
    tied: bool


@dataclass(frozen=True, eq=False)
class Ellipsoid:
    """`core` lists the rows in the smallest ellipsoid found, and `kept` those not outlying.

    `tied` says that other rows, or another ellipsoid, did as well, so that rounding decides R's.
    """

    core: Array
    kept: Array
    criterion: float
    tied: bool


def reweighted(
    search: Callable[[Array, int], Core],
    method: str,
    x: Array,
    names: Names,
    where: str,
    h: int | None,
) -> Ellipsoid:
    """Search for h central rows, in units of each column's IQR, and keep the rows near them."""
    from scipy.special import chdtri

    m, p = x.shape
    h = (m + p + 1) // 2 if h is None else h
    if h > m - 1:
        raise RDiscrimError(
            f"'quantile' must be at most {m - 1}{where}: method '{method}' needs at least {p + 2} "
            f"rows for {p} columns, and must leave a row out. Use fewer columns or another method."
        )
    spread = np.subtract(*np.quantile(x, [0.75, 0.25], axis=0))
    if not spread.all():
        raise RDiscrimError(
            f"at least one column has IQR 0{where}: {names.of_columns(np.flatnonzero(spread == 0))}"
            ". Leave it out, or use another method."
        )
    x = x / spread
    core = search(x, h)
    inner = one_group(x[core.rows])
    centre = inner.means[0]
    phrase = f"system is computationally singular for the central rows{where}"
    whitener, _ = triangular_whitener(
        inner.roots[0], len(core.rows) - 1, np.abs(centre), SOLVE_TOLERANCE, phrase, names
    )
    distances = squared_lengths(whitener.T @ (x - centre).T)
    cut = chdtri(p, _OUTLYING) * np.quantile(distances, h / m) / chdtri(p, 1 - h / m)
    criterion = core.criterion + 2 * float(np.log(spread).sum())
    return Ellipsoid(core.rows, np.flatnonzero(distances < cut), criterion, core.tied)
