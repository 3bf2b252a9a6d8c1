"""The minimum volume ellipsoid, searched for among subsets of p + 1 rows.

Rousseeuw and Leroy (1987), Robust Regression and Outlier Detection.
"""

from __future__ import annotations

import functools
import math

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.names import Names
from rdiscrim.stats.reweighting import Core, Ellipsoid, reweighted
from rdiscrim.stats.subset_search import TIE, all_singular, candidates, fit_subsets, hth_smallest


def _smallest_ellipsoid(x: Array, h: int, nsamp: int | str, where: str) -> Core:
    """The rows inside the first smallest ellipsoid of h rows, with its volume on R's scale."""
    p = x.shape[1]
    least, core, tied = np.inf, None, False
    for subsets in candidates(x, nsamp):
        log_determinants, distances = fit_subsets(x, subsets)
        cuts = hth_smallest(distances, h)
        with np.errstate(divide="ignore"):
            volumes = p * np.log(cuts) + log_determinants
        for i in np.flatnonzero(volumes <= volumes.min(initial=least) + TIE):
            inside = np.flatnonzero(distances[i] <= cuts[i] * (1 + TIE))
            if core is None or volumes[i] < least - TIE:
                least, core, tied = volumes[i], inside, len(inside) > h
            elif not np.array_equal(inside, core):
                tied = True
    if core is None:
        raise all_singular(p, where)
    return Core(core, float(least) + p * math.log(p), tied)


def minimum_volume(
    x: Array, names: Names, where: str = "", h: int | None = None, nsamp: int | str = "best"
) -> Ellipsoid:
    """MASS's `cov.rob(method = "mve")`; `where` names the group in messages."""
    search = functools.partial(_smallest_ellipsoid, nsamp=nsamp, where=where)
    return reweighted(search, "mve", x, names, where, h)
