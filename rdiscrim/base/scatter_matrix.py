"""Each column against each other: R's `pairs`, and psych's `pairs.panels`."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base import graphics, strokes
from rdiscrim.base.charts import as_codes, histogram
from rdiscrim.base.densities import density
from rdiscrim.base.devices import fill_by_column, get_panels, new_page, set_panels
from rdiscrim.base.graphics import limits, points
from rdiscrim.base.operators import round_
from rdiscrim.base.palette import colours
from rdiscrim.base.smoothing import lowess
from rdiscrim.base.summaries import iqr
from rdiscrim.base.values import Values, Vector, as_floats, has_names
from rdiscrim.errors import RDiscrimError, choose, require

CEX_OF_PAIRS = 0.5  # R too shrinks the symbols of small panels
_HEIGHT = 1.5  # of a histogram's panel, in which the tallest bar has 1
_MOST_BARS = 10  # with no more different values, each has a bar of its own


def pair_panels(
    x: Values, title: str | None, gap: float, name_at: float
) -> Iterator[tuple[Any, int, Vector, Vector]]:
    """Each panel's axes, how far below the diagonal it is, and the values across and up."""
    table = as_codes(x)
    cells, count = as_floats(table), table.shape[1]
    if count < 2:
        raise RDiscrimError(f"pairs need two columns or more, and there are {count}.")
    names = table.columns if has_names(table.columns) else [f"var {n + 1}" for n in range(count)]
    set_panels(*get_panels())
    page = new_page(count, count, 1.3)
    page.set_layout_engine("none")
    if title:
        page.suptitle(title)
    margins = {"left": 0.07, "bottom": 0.07, "right": 0.97, "top": 0.92}
    grid = page.add_gridspec(count, count, wspace=0.12 * gap, hspace=0.12 * gap, **margins)
    for column, row in itertools.product(range(count), repeat=2):
        ax = page.add_subplot(grid[row, column])
        ax.set(xlim=limits(cells[:, column]), ylim=limits(cells[:, row]))
        ax.xaxis.set_visible(row == count - 1)
        ax.yaxis.set_visible(column == 0)
        if row == column:
            _write(ax, names[row], name_at)
        yield ax, row - column, pd.Series(cells[:, column]), pd.Series(cells[:, row])


def _write(ax: Any, text: str, height: float) -> None:
    ax.text(0.5, height, text, ha="center", va="center", transform=ax.transAxes)


def pairs(x: Values, *, title: str | None = None, gap: float = 1, **style: Any) -> None:
    """R's `pairs`: each column against each other. `style` goes to `points`.

    As in R, the panels of `set_panels` are filled by column afterwards, until they are set anew.
    """
    style["cex"] = CEX_OF_PAIRS * style.get("cex", 1)
    for _, below, across, up in pair_panels(x, title, gap, 0.5):
        if below:
            points(across, up, **style)
    fill_by_column()


def plot_frame(x: pd.DataFrame, *, title: str | None = None, **style: Any) -> None:
    """R's `plot` of a data frame: the points of two columns, or the `pairs` of more."""
    if x.shape[1] > 2:
        return pairs(x, title=title, **style)
    graphics.new_plot(x).set_title(title or "")
    points(x, **style)


def _distribution(ax: Any, values: Vector, fill: Values, has_density: bool) -> None:
    """The bars and the density, each scaled to a height of 1."""
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) > _MOST_BARS:
        bins = histogram(values)
        middles, width, counts = bins["mids"], np.diff(bins["breaks"]), bins["counts"]
    else:
        middles, width = distinct, 2 * np.diff(distinct).min() * (len(distinct) - 1) / 41
    shrunk = require("matplotlib.transforms", "plot").Affine2D().scale(1, 1 / _HEIGHT)
    place = {"transform": shrunk + ax.get_xaxis_transform()}
    ax.bar(middles, counts / counts.max(), width, color=colours(fill), ec="black", **place)
    scott = 1.06 * min(values.std(), iqr(values) / 1.34) * len(values) ** -0.2
    if has_density and scott:
        curve = density(values, 1.2, bw=scott)
        ax.plot(curve.x, curve.y / curve.y.max(), color="black", **place)


def _ellipse(ax: Any, across: Vector, up: Vector, r: float) -> None:
    """The means, and the outline at a Mahalanobis distance of 1 from them."""
    angles = np.linspace(0, 2 * np.pi, 52)
    along, aside = np.sqrt((1 + r) / 2) * np.cos(angles), np.sqrt((1 - r) / 2) * np.sin(angles)
    x, y = np.copysign(1, r) * np.array([along - aside, along + aside])
    points(across.mean(), up.mean(), col="blue", pch=19, cex=1.5 * CEX_OF_PAIRS)
    ax.plot(across.mean() + across.std() * x, up.mean() + up.std() * y, color="black")


def pairs_panels(
    x: Values,
    *,
    smooth: bool = True,
    density: bool = True,
    ellipses: bool = True,
    rug: bool = True,
    method: str = "pearson",
    hist_col: Values = "cyan",
    pch: Values = 20,
    bg: Values = 0,
    title: str | None = None,
    gap: float = 1,
) -> None:
    """psych's `pairs.panels`: points below the histograms, and correlations above them."""
    kind: Any = choose("method", method, ("pearson", "spearman", "kendall"))
    for ax, below, across, up in pair_panels(x, title, gap, 5 / 6):
        both = across.notna() & up.notna()
        if min(across[both].nunique(), up[both].nunique()) < 2:
            raise RDiscrimError("a column does not vary, so it has no correlations.")
        if below == 0:
            _distribution(ax, across.dropna(), hist_col, density)
            if rug:
                strokes.rug(across)
        elif below < 0:
            _write(ax, f"{round_(across.corr(up, kind), 2) + 0:.2f}", 0.5)
        else:
            points(across, up, pch=pch, bg=bg, cex=CEX_OF_PAIRS)
            if smooth:
                ax.plot(*lowess(across[both], up[both]).values(), color="blue")
            if ellipses:
                _ellipse(ax, across, up, across.corr(up, kind))
