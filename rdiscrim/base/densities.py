"""R's kernel `density`, and its plot."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.graphics import new_plot
from rdiscrim.base.palette import colours
from rdiscrim.base.values import Values, as_floats, as_vector
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.naive_bayes.binned_density import POINTS, binned_density, rule_of_thumb
from rdiscrim.results import Result


@dataclass(frozen=True, eq=False, repr=False)
class Density(Result):
    """R's class "density": the heights `y` at `x`, the bandwidth, and the number of values."""

    x: np.ndarray
    y: np.ndarray
    bw: float
    n: int
    _old_coords: bool

    def _error_scales(self) -> dict[str, Any]:
        return {"y": np.array([self.y.max()])}  # R's tails are its Fourier transform's rounding

    def _size(self) -> str:
        return f"N = {self.n}   Bandwidth = {rformat.number(self.bw, 4)}"

    def _blocks(self) -> dict[str, Any]:
        figures = pd.DataFrame({"x": self.x, "y": self.y}).describe()
        return {self._size(): figures.loc[["min", "25%", "50%", "mean", "75%", "max"]]}


def density(
    x: Values,
    adjust: float = 1,
    *,
    bw: float | None = None,
    n: int = POINTS,
    na_rm: bool = False,
    ends: Values = None,
    old_coords: bool = False,
) -> Density:
    """R's `density`. `old_coords` gives that of R before 4.4."""
    values = as_floats(as_vector(x))
    values = values[~np.isnan(values)] if na_rm else values
    if len(values) < 2 or not np.isfinite(values).all():
        raise RDiscrimError("a density needs two values or more, of which none is missing.")
    width = adjust * (rule_of_thumb(values) if bw is None else bw)
    if not 0 < width < np.inf:
        raise RDiscrimError(f"a density's bandwidth must be a positive number, not {width}.")
    span, heights = binned_density(values, width, ends, old_coords, int(n))
    return Density(np.linspace(span[0], span[1], int(n)), heights, width, len(values), old_coords)


def plot_density(curve: Density, *, line: Any = None, **options: Any) -> None:
    """R's `plot` of a density. `line` has matplotlib's settings, and the rest `new_plot`'s."""
    options = {"xlabel": curve._size(), "ylabel": "Density", **options}
    ax = new_plot(curve.x, curve.y, **options)
    ax.plot(curve.x, curve.y, **line or {"color": "black"})
    ax.axhline(0, color=colours("gray")[0], linewidth=0.1 if curve._old_coords else 0.25)
