"""A fit's training rows on its linear discriminants."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.errors import RDiscrimError, choose, require
from rdiscrim.files.documents import replacing
from rdiscrim.inputs.scalars import as_count, as_number
from rdiscrim.models.model import Model
from rdiscrim.plots import style
from rdiscrim.plots.fit_scores import Scores, scores_of
from rdiscrim.plots.ldahist import KINDS, ldahist, overlay_groups

COVERAGE = 0.95
_MOST_DISCRIMINANTS = 6


def _ellipse(points: Array, level: float) -> Array:
    """The outline within which a normal fitted to the points has this share of its mass."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 121)
    radii = np.sqrt(-2 * np.log(1 - level) * np.maximum(variances, 0))
    return np.asarray(
        points.mean(axis=0) + np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ axes.T
    )


def _pair_axes(ax: Any, d: int) -> Array:
    """Axes for each pair of d discriminants; new ones form a lower triangle."""
    if ax is not None or d == 2:
        return style.panels(ax, 1, d * (d - 1) // 2, (5.4, 3.6))
    grid = style.panels(None, d - 1, d - 1, (2.3, 2.1)).reshape(d - 1, d - 1)
    for spare in grid[np.triu_indices(d - 1, 1)]:
        spare.remove()
    return np.array([grid[j - 1, i] for i, j in itertools.combinations(range(d), 2)])


def scatter_pairs(scores: Scores, ax: Any, level: float | None = COVERAGE) -> Any:
    titles, codes, groups = scores.titles, scores.codes, scores.groups
    d = len(titles)
    axes = _pair_axes(ax, d)
    for panel, pair in zip(axes, itertools.combinations(range(d), 2), strict=True):
        points = scores.values[:, pair]
        handles = style.scatter_groups(panel, points, codes, groups)
        for k in np.flatnonzero(np.bincount(codes) > 2).tolist() if level else ():
            panel.plot(
                *_ellipse(points[codes == k], level or 0).T,
                color=style.colour(k),
                linewidth=1.2,
                zorder=1,
            )
        panel.set(xlabel=titles[pair[0]], ylabel=titles[pair[1]])
        panel.set_aspect("equal", "datalim" if ax is None else "box")  # distances are Mahalanobis's
    if ax is None and d > 2:
        style.legend(axes[0].figure, handles, scores.response, loc="upper right")
    else:
        style.group_legend(axes[0], handles, scores.response, outside=ax is None)
    style.finish(axes)
    return axes[0] if d == 2 else axes


def distributions(scores: Scores, kind: str, ax: Any) -> Any:
    """`ldahist` of a lone discriminant; of several, a panel for each with the groups overlaid."""
    if len(scores.titles) == 1:
        labels = pd.Categorical.from_codes(
            scores.codes, pd.Index(scores.groups, tupleize_cols=False)
        )
        return ldahist(scores.values, labels, type=kind, xlab=scores.titles[0], ax=ax)
    axes = style.panels(ax, len(scores.titles), 1, (5.8, 1.8))
    for panel, values, title in zip(axes, scores.values.T, scores.titles, strict=True):
        handles = overlay_groups(panel, values, scores.codes, scores.groups, kind)
        panel.set_xlabel(title)
    style.group_legend(axes[0], handles, scores.response, outside=ax is None)
    style.finish(axes)
    return axes


@serial_blas
def plot_fit(
    model: Model,
    dimen: int | None,
    ax: Any,
    kind: str | None = None,
    colours: Any = None,
    markers: Any = None,
    level: float | None = COVERAGE,
) -> Any:
    if level is not None:
        level = as_number(level, "level", "a share between 0 and 1", lambda v: 0 < v < 1)
    if kind is not None:
        kind = choose("type", kind, KINDS)
    most = _MOST_DISCRIMINANTS if dimen is None else as_count(dimen, "dimen", 1)
    scores = scores_of(model, most)
    with style.looks(scores.groups, colours, markers):
        if kind is None and len(scores.titles) > 1:
            return scatter_pairs(scores, ax, level)
        return distributions(scores, kind or "histogram", ax)


def save_plot(model: Model, path: Path) -> None:
    require("matplotlib", "plot").use("agg")
    kind = path.suffix[1:].lower()
    if kind not in ("png", "pdf", "svg", "jpg", "jpeg", "eps"):
        raise RDiscrimError(
            f"cannot tell the picture's format from {path.name}. End it in .png, .pdf or .svg."
        )
    figure = np.ravel(plot_fit(model, None, None))[0].figure
    # Other formats name their maker by themselves, and so are known as plots to be replaced.
    signed = {"pil_kwargs": {"comment": "Matplotlib"}} if kind in ("jpg", "jpeg") else {}
    with replacing(path) as file:
        figure.savefig(file, format=kind, dpi=200, **signed)
