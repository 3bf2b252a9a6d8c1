"""pROC's curves as R draws them, so that several can share a plot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from rdiscrim.base.devices import pyplot
from rdiscrim.base.graphics import axis, label_points, new_plot, points
from rdiscrim.base.palette import colours
from rdiscrim.base.strokes import polygon
from rdiscrim.base.values import Values, recycled

if TYPE_CHECKING:  # it needs SciPy
    from rdiscrim.diagnostics.roc import Roc

_TICKS = np.linspace(0, 1, 6)


def _frame(legacy_axes: bool, options: dict[str, Any]) -> None:
    across = "1 - Specificity" if legacy_axes else "Specificity"
    options = {"xlim": [1, 0], "ylim": [0, 1], "xlabel": across, "ylabel": "Sensitivity", **options}
    new_plot(_TICKS, _TICKS, aspect=1, **options)
    if legacy_axes:
        labels = [f"{each:.1f}" for each in _TICKS]
        axis(1, 1 - _TICKS, labels)
        axis(2, _TICKS, labels)


def _grid(steps: Values, col: Values) -> None:
    """The first step and colour are the upright lines', and the second the level ones'."""
    rules = pyplot().axvline, pyplot().axhline
    for rule, step, colour in zip(
        rules, recycled(steps, 2), recycled(colours(col), 2), strict=True
    ):
        for place in np.arange(0, 1 + 1e-10, step):
            rule(place, color=colour, linestyle=":", zorder=0)


def _best_thresholds(curve: Roc) -> None:
    from rdiscrim.diagnostics.roc_points import coords

    best = coords(curve, "best")
    places = best[["specificity", "sensitivity"]]
    texts = ["{:.3f} ({:.3f}, {:.3f})".format(*row) for row in best.to_numpy()]
    points(places, pch=20)
    label_points(places, labels=texts, adj=[-0.05, 1.25])


def plot_roc(
    curve: Roc,
    *,
    add: bool = False,
    line: dict[str, Any] | None = None,
    legacy_axes: bool = False,
    grid: Values = None,
    grid_col: Values = "#dddddd",
    identity: bool = True,
    auc_polygon: bool = False,
    auc_polygon_col: Values = "gainsboro",
    max_auc_polygon: bool = False,
    print_thres: bool = False,
    print_auc: bool = False,
    print_auc_x: float = 0.5,
    print_auc_y: float = 0.5,
    **options: Any,
) -> Roc:
    """pROC's `plot`, which gives back the curve. `grid` has the steps between its lines.

    `line` has matplotlib's settings, and further options go to `new_plot`.
    """
    x, y = np.sort(curve.specificities), np.sort(curve.sensitivities)[::-1]
    look = {"color": "black", "linewidth": 2} | (line or {})
    if not add:
        _frame(legacy_axes, options)
    if grid is not None:
        _grid(grid, grid_col)
    if max_auc_polygon:
        polygon([1, 1, 0, 0], [0, 1, 1, 0], col="#eeeeee")
    if auc_polygon:
        polygon(np.append(x, 0), np.append(y, 0), col=auc_polygon_col)
    if identity and not add:
        pyplot().axline((0, 1), slope=-1, color="darkgray")
    pyplot().plot(x, y, **look)
    if print_thres:
        _best_thresholds(curve)
    if print_auc:
        text = f"AUC: {curve.auc:.3f}"
        label_points(print_auc_x, print_auc_y, labels=text, adj=[0, 1], col=look["color"])
    return curve
