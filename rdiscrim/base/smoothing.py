"""Curves through points: Cleveland's robust locally weighted regression, and R's spline."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, Vector, as_floats, as_vector
from rdiscrim.errors import RDiscrimError

_NEAR, _FAR = 0.001, 0.999  # shares of a radius within which the weight is 1, and beyond which 0


def _kernel(distances: np.ndarray, radius: float, power: int) -> np.ndarray:
    """The tricube for power 3, and the bisquare for power 2."""
    with np.errstate(all="ignore"):
        weights = (1 - (distances / radius) ** power) ** power
    return np.select([distances <= _NEAR * radius, distances <= _FAR * radius], [1, weights], 0)


def _local_line(x: np.ndarray, y: np.ndarray, at: int, size: int, trust: np.ndarray) -> float:
    """The value at one point of the weighted line through its `size` nearest neighbours."""
    distances = np.abs(x - x[at])
    weights = trust * _kernel(distances, np.partition(distances, size - 1)[size - 1], 3)
    if weights.sum() <= 0:
        return y[at]
    weights /= weights.sum()
    centred = x - weights @ x
    spread = weights @ centred**2
    if np.sqrt(spread) > _NEAR * (x[-1] - x[0]):  # or else the points give no slope
        weights *= 1 + centred[at] * centred / spread
    return weights @ y


def _knots(x: np.ndarray, delta: float) -> list[int]:
    """The points to fit: each the last within `delta` of the one before, or else the next."""
    found = [0]
    while x[found[-1]] < x[-1]:
        following, beyond = np.searchsorted(x, x[found[-1]] + np.array([0, delta]), side="right")
        found.append(max(following, beyond - 1))
    return found


def lowess(x: Values, y: Values = None, f: float = 2 / 3, iter: int = 3) -> dict[str, Vector]:
    """The points sorted by `x`, with `y` smoothed. Without `y`, `x` is smoothed in its order."""
    ys = as_floats(as_vector(x if y is None else y))
    xs = np.arange(1.0, len(ys) + 1) if y is None else as_floats(as_vector(x))
    if len(xs) != len(ys) or len(xs) < 2 or not np.isfinite(xs + ys).all():
        raise RDiscrimError("lowess needs two or more points, none missing or infinite.")
    xs, ys = np.sort(xs), ys[np.argsort(xs, kind="stable")]
    size, knots = min(max(int(f * len(xs) + 1e-7), 2), len(xs)), _knots(xs, (xs[-1] - xs[0]) / 100)
    trust = np.ones(len(xs))
    for _ in range(int(iter) + 1):
        smooth = np.interp(xs, xs[knots], [_local_line(xs, ys, at, size, trust) for at in knots])
        residuals = np.abs(ys - smooth)
        radius = 6 * np.median(residuals)
        if int(iter) and residuals.max() < 1e-10 * np.ptp(ys):
            raise RDiscrimError("the points lie on a line, and R's weights then follow rounding.")
        if radius < 1e-7 * residuals.mean():
            break
        trust = _kernel(residuals, radius, 2)
    return {"x": pd.Series(xs), "y": pd.Series(smooth)}


def spline(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> np.ndarray:
    """R's `spline`, whose third derivative at each end is that of a cubic through four points."""
    from scipy.interpolate import make_interp_spline

    if len(x) < 4:
        raise RDiscrimError(f"a curve needs four points or more, and there are {len(x)}.")
    ends = [[(3, 6 * np.polyfit(x[end], y[end], 3)[0])] for end in (slice(4), slice(-4, None))]
    return np.asarray(make_interp_spline(x, y, bc_type=ends)(at))
