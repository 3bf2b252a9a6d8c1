"""The profile log-likelihood of a linear model's power transformation.

With the response y divided by its geometric mean, that of the power λ is -n/2 log RSS, where RSS is
of the fit of (y^λ - 1) / λ. Box and Cox (1964), An analysis of transformations.
"""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np

from rdiscrim.base.graphics import label_points, new_plot
from rdiscrim.base.smoothing import spline
from rdiscrim.base.strokes import segments
from rdiscrim.base.values import Values, as_floats, as_vector
from rdiscrim.core.blocks import read
from rdiscrim.errors import RDiscrimError

if TYPE_CHECKING:
    from rdiscrim.diagnostics.linear.lm import AOVFit, LMFit

LEVEL_LABEL = " 95%"
_NEAR_ZERO = 1 / 50  # for smaller powers, MASS has four terms of the series
_POINTS = 100  # of the spline


def _transformed(logs: np.ndarray, power: float) -> np.ndarray:
    if abs(power) > _NEAR_ZERO:
        return np.expm1(power * logs) / power
    return np.sum([power**j * logs ** (j + 1) / math.factorial(j + 1) for j in range(4)], axis=0)


def _profile(fit: LMFit | AOVFit, powers: np.ndarray) -> np.ndarray:
    found = fit._found
    if found.model.weights is not None:
        raise RDiscrimError("boxcox takes a fit without weights.")
    if (found.y <= 0).any():
        raise RDiscrimError(f"boxcox needs a positive response, and one is {found.y.min()}.")
    logs = np.log(found.y) - np.log(found.y).mean()
    basis = np.linalg.qr((read(found.model.x.rows) - found.centre)[:, found.kept])[0]
    responses = np.column_stack([_transformed(logs, power) for power in powers])
    responses -= responses.mean(axis=0) * found.intercept
    rss = ((responses - basis @ (basis.T @ responses)) ** 2).sum(axis=0)
    if not np.ptp(logs) or (rss <= 1e-20 * (responses**2).sum(axis=0)).any():
        raise RDiscrimError("the fit is exact for some power, so its likelihood is infinite.")
    return np.asarray(-len(logs) / 2 * np.log(rss))


def _draw(x: np.ndarray, y: np.ndarray) -> None:
    """The curve, with dotted lines at its top and at the ends of the 95% interval."""
    level = y.max() - NormalDist().inv_cdf(0.975) ** 2 / 2
    ax = new_plot(x[[0, -1]], [min(y.min(), level), y.max()], xlabel="λ", ylabel="log-Likelihood")
    ax.plot(x, y, color="black")
    ax.axhline(level, color="black", linestyle=":")
    label_points(x[0] + 0.02 * np.ptp(x), level + 0.03 * np.ptp(ax.get_ylim()), labels=LEVEL_LABEL)
    marks = [(x[y.argmax()], y.max())] if 0 < y.argmax() < len(y) - 1 else []
    first, last = np.flatnonzero(y > level)[[0, -1]]
    for outside, inside in ((first - 1, first), (last + 1, last)):
        if 0 <= outside < len(y):
            marks.append((np.interp(level, y[[outside, inside]], x[[outside, inside]]), level))
    for place, height in marks:
        segments(place, ax.get_ylim()[0], place, height, lty=3)


def boxcox(
    fit: LMFit | AOVFit, lambda_: Values = None, plotit: bool = True, interp: bool | None = None
) -> dict[str, np.ndarray]:
    """MASS's `boxcox`: the powers `x`, by default from -2 to 2, and their log-likelihoods `y`.

    `interp` gives 100 points of a spline through them, as a plot of fewer does by default.
    """
    x = -2 + np.arange(41) * 0.1 if lambda_ is None else as_floats(as_vector(lambda_))
    y = _profile(fit, x)
    if interp is None:
        interp = plotit and len(x) < _POINTS
    if (plotit or interp) and not (np.diff(x) > 0).all():
        raise RDiscrimError("the powers of a curve must increase.")
    if interp:
        places = np.linspace(x[0], x[-1], _POINTS)
        x, y = places, spline(x, y, places)
    if plotit:
        _draw(x, y)
    return {"x": x, "y": y}
