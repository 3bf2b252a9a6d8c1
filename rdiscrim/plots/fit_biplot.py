"""A fit's training rows together with each variable's structure correlations."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.core.blocks import serial_blas
from rdiscrim.diagnostics.summary_tables import structure_correlations, variable_names
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.model import Model
from rdiscrim.plots import style
from rdiscrim.plots.biplot import MOST_LOADINGS, draw_biplot, largest, short_label
from rdiscrim.plots.fit_scores import Scores, scores_of
from rdiscrim.plots.ldahist import overlay_groups

_BAR_INCHES, _DENSITY_INCHES = 0.32, 2.2


def _names(model: Model) -> list[str]:
    names = variable_names(model)
    return [name.replace("`", "") for name in names] if model.design else names


def _bars_height(model: Model, most: int) -> float:
    return _BAR_INCHES * (min(most, model.rule.means.shape[1]) + 1)


def loading_bars(model: Model, scores: Scores, most: int = MOST_LOADINGS, ax: Any = None) -> Any:
    """A bar for each of the largest structure correlations with the first discriminant."""
    loadings, names = structure_correlations(scores.discriminants)[:, :1], _names(model)
    kept = largest(loadings, most)
    axes = style.panels(ax, 1, 1, (5.2, _bars_height(model, most) + 0.4))
    panel, places = axes[0], np.arange(len(kept))
    bars = panel.barh(places, loadings[kept, 0], height=0.62, color="0.4")
    panel.bar_label(bars, fmt="%.2f", padding=3, fontsize="small")
    panel.axvline(0, color="0.2", linewidth=0.8)
    panel.set_yticks(places, [short_label(names[j]) for j in kept], parse_math=False)
    panel.set_xticks(np.linspace(-1, 1, 5))
    panel.tick_params(axis="y", length=0)
    cut = f"\n(the {len(kept)} largest of {len(names)})" if len(kept) < len(names) else ""
    panel.set(
        xlim=(-1.2, 1.2),
        ylim=(len(kept) - 0.4, -0.6),
        xlabel=f"Structure correlation with LD1{cut}",
    )
    style.finish(axes, panel.get_yticklabels())
    return panel


def arrows(model: Model, scores: Scores, most: int = MOST_LOADINGS, ax: Any = None) -> Any:
    return draw_biplot(
        scores.values[:, :2],
        structure_correlations(scores.discriminants)[:, :2],
        _names(model),
        scores.titles,
        scores.codes,
        scores.groups,
        ax,
        most=most,
        meaning="structure correlations",
        legend_title=scores.response,
    )


@serial_blas
def biplot_fit(model: Model, most: int, ax: Any) -> Any:
    most, scores = as_count(most, "most", 1), scores_of(model, 2)
    if len(scores.titles) == 2:
        return arrows(model, scores, most, ax)
    heights = _DENSITY_INCHES, _bars_height(model, most)
    axes = style.panels(ax, 2, 1, (5.8, sum(heights) / 2 + 0.3), height_ratios=heights)
    handles = overlay_groups(axes[0], scores.values[:, 0], scores.codes, scores.groups, "density")
    axes[0].set_xlabel(scores.titles[0])
    style.group_legend(axes[0], handles, scores.response, outside=ax is None)
    loading_bars(model, scores, most, axes[1])
    style.finish(axes)
    return axes
