"""A fit's training rows on its linear discriminants."""

from __future__ import annotations

import itertools
from pathlib import Path
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.errors import RDiscrimError, require
from rdiscrim.files.documents import replacing
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.family import Discriminants, Sample
from rdiscrim.models.lda.lda import Linear
from rdiscrim.models.model import Model
from rdiscrim.plots import style
from rdiscrim.plots.ldahist import ldahist
from rdiscrim.stats.samples import grouped

COVERAGE = 0.95
_MOST_DISCRIMINANTS = 6


def _ellipse(points: Array) -> Array:
    """The outline within which a normal fitted to the points has 95% of its mass."""
    variances, axes = np.linalg.eigh(np.cov(points.T))
    angles = np.linspace(0, 2 * np.pi, 121)
    radii = np.sqrt(-2 * np.log(1 - COVERAGE) * np.maximum(variances, 0))
    return np.asarray(
        points.mean(axis=0) + np.column_stack([np.cos(angles), np.sin(angles)]) * radii @ axes.T
    )


def _discriminants(model: Model) -> Discriminants:
    if model.rule.discriminants:
        return model.rule.discriminants
    groups = grouped(model.training())
    sample = Sample(groups.moments, model.rule.prior, groups.names, warn=lambda message: None)
    return Linear.estimate(sample, Linear.defaults).discriminants


def _pair_axes(ax: Any, d: int) -> Array:
    """Axes for each pair of d discriminants; new ones form a lower triangle."""
    if ax is not None or d == 2:
        return style.panels(ax, 1, d * (d - 1) // 2, (5.4, 3.6))
    grid = style.panels(None, d - 1, d - 1, (2.3, 2.1)).reshape(d - 1, d - 1)
    for spare in grid[np.triu_indices(d - 1, 1)]:
        spare.remove()
    return np.array([grid[j - 1, i] for i, j in itertools.combinations(range(d), 2)])


@serial_blas
def plot_fit(model: Model, dimen: int | None, ax: Any) -> Any:
    training, found, groups = model.training(), _discriminants(model), model.classes.groups
    d = min(len(found.svd), _MOST_DISCRIMINANTS if dimen is None else as_count(dimen, "dimen", 1))
    centre = model.rule.means.mean(axis=0)  # as in MASS, whatever the prior
    scores = (read(training.x.rows) - centre) @ found.scaling[:, :d]
    shares = found.svd**2 / (found.svd @ found.svd)
    titles = [f"LD{j + 1} ({share:.1%} of trace)" for j, share in enumerate(shares)]
    if len(shares) == 1:
        titles = ["LD1"]
    if d == 1:
        return ldahist(scores, training.y, xlab=titles[0], ax=ax)
    axes, codes = _pair_axes(ax, d), training.y.recode(groups).codes
    for panel, pair in zip(axes, itertools.combinations(range(d), 2), strict=True):
        points = scores[:, pair]
        handles = style.scatter_groups(panel, points, codes, groups)
        for k in np.flatnonzero(model.rule.counts > 2).tolist():
            panel.plot(
                *_ellipse(points[codes == k]).T, color=style.colour(k), linewidth=1.2, zorder=1
            )
        panel.set(xlabel=titles[pair[0]], ylabel=titles[pair[1]])
        panel.set_aspect("equal", "datalim" if ax is None else "box")  # distances are Mahalanobis's
    title = model.design.terms.variables[0].text if model.design else None
    if ax is None:
        style.legend(
            axes[0].figure, handles, title, loc="outside right upper" if d == 2 else "upper right"
        )
    else:
        style.legend(axes[0], handles, title)
    style.finish(axes)
    return axes[0] if d == 2 else axes


def save_plot(model: Model, path: Path) -> None:
    require("matplotlib", "plot").use("agg")
    kind = path.suffix[1:].lower()
    if kind not in ("png", "pdf", "svg", "jpg", "jpeg", "eps"):
        raise RDiscrimError(
            f"cannot tell the picture's format from {path.name}. End it in .png, .pdf or .svg."
        )
    figure = np.ravel(plot_fit(model, None, None))[0].figure
    with replacing(path) as file:
        figure.savefig(file, format=kind, dpi=200)
