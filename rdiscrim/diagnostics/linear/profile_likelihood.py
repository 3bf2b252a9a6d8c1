"""A logistic coefficient's interval from its profile likelihood, interpolated as in R.

The coefficient is moved from its estimate in equal steps, and the others are refitted. The signed
root z of the rise in deviance is about normal, so the limits are where a spline of z crosses the
normal quantiles. Venables and Ripley (2002), Modern Applied Statistics with S, section 8.4.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.special import expit, log_expit, ndtri

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError

_MOST_STEPS, _STEPS_TO_REACH = 9, 5
_MOST_ITERATIONS, _CONVERGED = 25, 1e-8


def _spline(x: Array, y: Array, at: Array) -> Array:
    """The cubic spline whose third derivative at each end is that of the last four points' cubic.

    Forsythe, Malcolm and Moler (1977), Computer Methods for Mathematical Computations.
    """
    if len(x) < 4:
        return np.asarray(CubicSpline(x, y)(at))

    def with_curvatures(first: float, last: float) -> CubicSpline:
        return CubicSpline(x, y, bc_type=((2, first), (2, last)))

    wanted = [CubicSpline(x[end], y[end]).c[0, 0] for end in (slice(4), slice(-4, None))]
    flat, *bent = (with_curvatures(*ends).c[0, [0, -1]] for ends in ((0, 0), (1, 0), (0, 1)))
    return np.asarray(with_curvatures(*np.linalg.solve((bent - flat).T, wanted - flat))(at))


@dataclass(frozen=True, eq=False)
class Profile:
    """`x` has a column for each of the `estimates`."""

    x: Array
    outcomes: Array
    weights: Array
    estimates: Array

    def _deviance(self, log_odds: Array) -> float:
        return float(-2 * self.weights @ log_expit(np.where(self.outcomes, log_odds, -log_odds)))

    def _refitted(self, others: Array, offset: Array, log_odds: Array) -> Array:
        """The log odds by Fisher scoring from a start, with R's rule for stopping."""
        for _ in range(_MOST_ITERATIONS):
            fitted, before = expit(log_odds), self._deviance(log_odds)
            variances = np.maximum(fitted * expit(-log_odds), np.finfo(float).eps)
            working = log_odds - offset + (self.outcomes - fitted) / variances
            roots = np.sqrt(self.weights * variances)
            q, upper = np.linalg.qr(others * roots[:, None])
            log_odds = offset + others @ np.linalg.solve(upper, (working * roots) @ q)
            deviance = self._deviance(log_odds)
            if abs(deviance - before) < _CONVERGED * (deviance + 0.1):
                break
        return log_odds

    def limits(self, column: int, error: float, level: float) -> Array:
        """NaN for a limit that the profile does not reach."""
        others, best = np.delete(self.x, column, axis=1), self.x @ self.estimates
        reach, least = -ndtri((1 - level) / 8), self._deviance(best)
        points = [(self.estimates[column], 0.0)]
        for sign in (-1, 1):
            log_odds = best
            for step in range(1, _MOST_STEPS + 1):
                value = self.estimates[column] + sign * step * reach / _STEPS_TO_REACH * error
                log_odds = self._refitted(others, value * self.x[:, column], log_odds)
                if (rise := self._deviance(log_odds) - least) < -1e-3:
                    raise RDiscrimError("profiling found a better fit, so glm had not converged.")
                points.append((value, sign * np.sqrt(max(rise, 0))))
                if rise >= reach**2:
                    break
        values, z = np.array(sorted(points)).T
        grid = np.linspace(values[0], values[-1], 3 * len(values))
        curve, cutoffs = _spline(values, z, grid), ndtri([(1 - level) / 2, (1 + level) / 2])
        order = curve.argsort()
        return np.asarray(np.interp(cutoffs, curve[order], grid[order], np.nan, np.nan))
