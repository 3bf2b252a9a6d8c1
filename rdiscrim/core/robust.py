"""Robust means and scatters: the multivariate t, and the minimum volume ellipsoid."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np

from rdiscrim.core import stream as streams
from rdiscrim.core.blocks import Array
from rdiscrim.core.distance import squared_lengths
from rdiscrim.core.moments import column_norms, one_group
from rdiscrim.core.names import Names
from rdiscrim.core.sampling import swap_draws
from rdiscrim.core.whitening import QR_TOLERANCE, SOLVE_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError

_MOST_ROUNDS = 1000
_SETTLED = 0.01  # R stops at this loose change in the weights, so the same answer needs it too
_ALL_SUBSETS_BELOW = 5000


def t_residuals(
    x: Array, codes: Array, means: Array, nu: float, phrase: str, names: Names
) -> tuple[Array, Array]:
    """How far reweighting moves the group means, and rows whose cross-product is the t scatter."""
    n, p = x.shape
    weights = np.ones(n)
    size = np.abs(means).max(axis=0)
    x, means = x - means[codes], np.zeros_like(means)
    settled = False
    for _ in range(_MOST_ROUNDS):
        residuals = x - means[codes]
        root = np.sqrt((1 + p / nu) / n * weights)[:, None] * residuals
        whitener, _ = triangular_whitener(root, 1, size, QR_TOLERANCE, phrase, names)
        if settled:
            return means, root
        previous, weights = weights, 1 / (1 + squared_lengths(whitener.T @ residuals.T) / nu)
        settled = bool(np.abs(weights - previous).max() < _SETTLED)
        moves = np.array([np.bincount(codes, weights * column) for column in residuals.T])
        means = means + (moves / np.bincount(codes, weights)).T
    raise RDiscrimError(f"method 't' did not settle in {_MOST_ROUNDS} rounds. Try a larger nu.")


@dataclass(frozen=True, eq=False)
class Ellipsoid:
    """`core` lists the rows in the smallest ellipsoid found, and `kept` those not outlying."""

    core: Array
    kept: Array
    criterion: float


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
    count = min(500 * (p + 1), 3000)
    picks = stream.uniform(count * (p + 1)).reshape(count, p + 1) * (m - np.arange(p + 1))
    return rows[np.array([swap_draws(m, row) for row in picks.astype(int).tolist()])]


def _smallest_ellipsoid(x: Array, h: int, where: str) -> tuple[Array, float]:
    """The rows inside the candidate ellipsoid that covers h rows in the least volume."""
    m, p = x.shape
    candidates = _candidates(x)
    least, core = np.inf, None
    batch = max(1, 2**19 // x.size)
    for start in range(0, len(candidates), batch):
        subsets = x[candidates[start : start + batch]]
        centres = subsets.mean(axis=1, keepdims=True)
        uppers = np.linalg.qr(subsets - centres, mode="r")
        pivots = np.abs(uppers.diagonal(axis1=1, axis2=2))
        floor = np.maximum(QR_TOLERANCE * column_norms(uppers), 1e-14 * np.abs(centres[:, 0]))
        regular = (pivots > floor).all(axis=1)
        if not regular.any():
            continue
        white = (x - centres[regular]) @ np.linalg.inv(uppers[regular])
        distances = np.einsum("bij,bij->bi", white, white)
        cuts = np.partition(distances, h - 1, axis=1)[:, h - 1]
        with np.errstate(divide="ignore"):
            volumes = p * np.log(cuts) + 2 * np.log(pivots[regular]).sum(axis=1)
        best = int((volumes <= volumes.min() + 1e-10).argmax())
        if volumes[best] < least - 1e-10:
            least, core = volumes[best], np.flatnonzero(distances[best] <= cuts[best] * (1 + 1e-10))
    if core is None:
        raise RDiscrimError(
            f"'x' is probably collinear{where}: every subset of {p + 1} rows is singular. "
            "Leave out the redundant columns."
        )
    return core, float(least)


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
    core, volume = _smallest_ellipsoid(x, h, where)
    inner = one_group(x[core])
    phrase = f"system is computationally singular for the central rows{where}"
    whitener, _ = triangular_whitener(
        inner.roots[0], len(core) - 1, np.abs(inner.means[0]), SOLVE_TOLERANCE, phrase, names
    )
    distances = squared_lengths(whitener.T @ (x - inner.means[0]).T)
    cut = chdtri(p, 0.025) * np.quantile(distances, h / m) / chdtri(p, 1 - h / m)
    criterion = volume + 2 * float(np.log(spread).sum()) + p * math.log(p)  # on R's scale
    return Ellipsoid(core, np.flatnonzero(distances < cut), criterion)
