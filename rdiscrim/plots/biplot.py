"""Rows as points and variables as arrows, from plain arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from wcwidth import wrap

from rdiscrim.core.blocks import Array
from rdiscrim.inputs.scalars import as_count
from rdiscrim.plots import style
from rdiscrim.plots.label_placement import place_labels
from rdiscrim.rformat import width

MOST_LOADINGS = 10
_INK = "#222222"
_REACH = 0.65  # the longest arrow, as a share of the farthest score
_LABEL_WIDTH, _LABEL_LINES = 28, 2


def largest(loadings: Array, most: int) -> Array:
    """The positions of the `most` longest rows, longest first."""
    lengths = np.linalg.norm(loadings, axis=1)
    return np.argsort(-lengths, kind="stable")[: as_count(most, "most", 1)]


def short_label(name: str) -> str:
    if width(name) <= _LABEL_WIDTH:
        return name
    lines = wrap(name, _LABEL_WIDTH)
    if len(lines) > _LABEL_LINES:
        return f"{lines[0]}…\n{lines[-1]}"
    return "\n".join(lines)


def _loading_axes(panel: Any, stretch: float, longest: float) -> None:
    """The arrows' own scale along the top and the right, marked as far as they reach."""
    from matplotlib.ticker import FixedLocator, MaxNLocator

    ticks = MaxNLocator(4, steps=[1, 2, 5], symmetric=True).tick_values(-longest, longest)
    functions = (lambda score: score / stretch, lambda loading: loading * stretch)
    top = panel.secondary_xaxis("top", functions=functions)
    right = panel.secondary_yaxis("right", functions=functions)
    for side, axis in ((top, top.xaxis), (right, right.yaxis)):
        axis.set_major_locator(FixedLocator(list(ticks)))
        side.tick_params(colors="0.35", labelsize="small")
        side.spines[:].set_color("0.6")


def draw_biplot(
    scores: Array,
    loadings: Array,
    variables: Sequence[str],
    titles: Sequence[str],
    codes: Array | None = None,
    groups: Sequence[Any] = (),
    ax: Any = None,
    *,
    most: int = MOST_LOADINGS,
    meaning: str = "loadings",
    legend_title: str | None = None,
) -> style.Panel:
    """Draw the points and the longest arrows, with both axes to one scale.

    Parameters
    ----------
    scores, loadings : n×2 and p×2 arrays. All arrows are stretched by one factor.
    variables, titles : the p names, and the two axis titles.
    codes, groups : each row's group from 0, and the groups' labels; by default there are none.
    ax : matplotlib axes to draw on; by default new ones.
    most : the most arrows to draw.
    meaning : what the loadings are, in the plural, for the line above the plot.
    legend_title : the heading of the groups' legend.

    Returns
    -------
    The axes.
    """
    kept = largest(loadings, most)
    axes = style.panels(ax, 1, 1, (6.4, 4.0))
    panel = axes[0]
    longest = float(np.abs(loadings[kept]).max()) or 1
    stretch = _REACH * (np.abs(scores).max() or 1) / longest
    tips = loadings[kept] * stretch
    if codes is None:
        handles = style.scatter_groups(panel, scores, np.zeros(len(scores)), ["rows"])
    else:
        handles = style.scatter_groups(panel, scores, codes, groups)
    for handle in handles:
        handle.set_alpha(0.65)
    panel.axhline(0, color="0.88", linewidth=0.8, zorder=0)
    panel.axvline(0, color="0.88", linewidth=0.8, zorder=0)
    arrow = {"arrowstyle": "-|>", "color": _INK, "linewidth": 1.1, "shrinkA": 0, "shrinkB": 0}
    for tip in tips:
        panel.annotate("", tip, (0, 0), arrowprops=arrow)
    backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.75, "pad": 1}
    look = {"ha": "center", "va": "center", "color": _INK, "fontsize": 9, "bbox": backing}
    labels = [
        panel.annotate(short_label(variables[j]), tip, (0, 0), textcoords="offset points", **look)
        for j, tip in zip(kept, tips, strict=True)
    ]
    panel.update_datalim(1.15 * tips)  # room for the labels
    panel.autoscale_view()
    panel.set(xlabel=titles[0], ylabel=titles[1])
    panel.set_aspect("equal", "datalim")
    cut = f"; the {len(kept)} longest of {len(loadings)}" if len(kept) < len(loadings) else ""
    panel.set_title(f"Arrows: {meaning}{cut}", fontsize="medium")
    _loading_axes(panel, stretch, longest)
    if codes is not None:
        style.group_legend(panel, handles, legend_title, outside=ax is None)
    style.finish(axes)
    for text in panel.texts:
        text.set_in_layout(False)
    place_labels(panel, labels, tips, scores)
    return panel
