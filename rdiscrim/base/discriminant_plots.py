"""MASS's `ldahist` and `plot.lda` as R draws them. `rd.ldahist` and `fit.plot()` are our own."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import integer_text
from rdiscrim.base.devices import fill_by_column, region_inches, set_panels
from rdiscrim.base.graphics import finite_range, label_points, new_plot, xy_coords
from rdiscrim.base.scatter_matrix import pair_panels
from rdiscrim.base.strokes import rect
from rdiscrim.base.values import Values, as_floats, as_vector, has_names
from rdiscrim.models.fit import Fit, model_of
from rdiscrim.plots.fit_scores import scores_of
from rdiscrim.plots.ldahist import bar_heights, bin_edges, values_by_group


def group_histograms(
    data: Values,
    g: Values,
    *,
    nbins: int = 25,
    h: float | None = None,
    x0: float | None = None,
    breaks: Values = None,
    ymax: float = 0,
    col: Values = 5,
    **options: Any,
) -> None:
    """MASS's `ldahist`: a page with a panel for each group. Further options go to `new_plot`."""
    _, values, groups, codes = values_by_group(data, g)
    edges = bin_edges(values, nbins, h, x0, breaks)
    heights = [bar_heights(values[codes == k], edges) for k in range(len(groups))]
    earlier = set_panels(len(groups), 1)
    for group, tops in zip(integer_text(as_vector(groups)), heights, strict=True):
        own: dict[str, Any] = {"bty": "n", **options, "xlabel": f"group {group}"}
        new_plot(edges[[0, -1]], [0, max(ymax, np.max(heights))], **own)
        rect(edges[:-1], 0, edges[1:], tops, col=col)
    set_panels(*earlier)


def new_equal_plot(
    x: Values, y: Values = None, *, xlim: Values = None, ylim: Values = None, **options: Any
) -> None:
    """MASS's `eqscplot`: a `new_plot` on which a unit is as long across as up."""
    given = zip((xlim, ylim), xy_coords(x, y), strict=True)
    ends = np.array(
        [finite_range(each) if lim is None else as_floats(as_vector(lim)) for lim, each in given]
    )
    if y is None and isinstance(x, pd.DataFrame) and has_names(x.columns):
        options = dict(zip(("xlabel", "ylabel"), x.columns, strict=False)) | options
    region = np.array(region_inches())
    reach = 0.52 * region * (np.ptp(ends, axis=1) / region).max()  # 4% more than the points need
    across, up = np.transpose([ends.mean(axis=1) - reach, ends.mean(axis=1) + reach])
    ax = new_plot(across, up, **options)
    ax.set(xlim=across, ylim=up, box_aspect=region[1] / region[0])


def plot_discriminants(
    fit: Fit,
    dimen: int | None = None,
    *,
    col: Values = None,
    cex: float = 0.7,
    xlim: Values = None,
    ylim: Values = None,
    **labels: Any,
) -> None:
    """MASS's `plot.lda`: histograms of one discriminant, a plot of two, or pairs of more.

    Each training row stands as its group's name. `labels` go to `new_plot`, but not for histograms.
    """
    scores = scores_of(model_of(fit), int(dimen or len(fit.lev)))
    values, groups = scores.values, pd.Categorical.from_codes(scores.codes, scores.groups)
    if values.shape[1] == 1:
        fill = 5 if col is None else col
        return group_histograms(values, groups, col=fill, xlim=xlim)
    look = {"labels": integer_text(groups), "col": 1 if col is None else col, "cex": cex}
    if values.shape[1] == 2:
        new_equal_plot(values, xlim=xlim, ylim=ylim, **{"xlabel": "LD1", "ylabel": "LD2", **labels})
        return label_points(values, **look)
    table = pd.DataFrame(values, columns=[f"LD{j + 1}" for j in range(values.shape[1])])
    for _, below, across, up in pair_panels(table, labels.get("title"), 1, 0.5):
        if below:
            label_points(across, up, **look)
    fill_by_column()
