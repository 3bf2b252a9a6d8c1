"""One variable's distribution in each group."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.core.blocks import read
from rdiscrim.errors import RDiscrimError, checked_keywords, choose
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.training import matrix_training
from rdiscrim.plots import style
from rdiscrim.rformat import label


def _curve(values: Any, edges: Any) -> tuple[Any, Any]:
    """A kernel density; a group with one value has none, and gets a spike of its bar's height."""
    from scipy.stats import gaussian_kde

    if not np.ptp(values):
        return values[[0, 0]], [0, np.histogram(values, edges, density=True)[0].max()]
    grid = np.linspace(edges[0], edges[-1], 200)
    return grid, gaussian_kde(values)(grid)


@checked_keywords()
def ldahist(
    data: Any,
    g: Any,
    nbins: int = 25,
    *,
    breaks: Any = None,
    type: str = "histogram",
    sep: bool = True,
    xlab: str | None = None,
    ax: Any = None,
) -> Any:
    """MASS's `ldahist`: a density histogram of `data` for each group in `g`, on common bins.

    `type` is "histogram", "density" or "both". It returns an array of axes, one per group; with
    `sep=False` or a single `ax`, the groups share one. Rows with NA are left out.

    >>> iris = rd.datasets.iris()
    >>> len(rd.ldahist(iris["Petal.Length"], iris.Species))
    3
    """
    kind = choose("type", type, ("histogram", "density", "both"))
    training = matrix_training(data, g, None, "omit", "data")
    if training.x.p != 1:
        raise RDiscrimError(
            f"ldahist draws one column, not {training.x.p}. Choose one, such as x['LD1']."
        )
    values, groups = read(training.x.rows)[:, 0], training.y.used()
    if not np.isfinite(values).all():
        training.x.refuse_non_finite("data", "Drop that row.")
    codes = training.y.recode(groups).codes
    edges = (
        np.histogram_bin_edges(values, as_count(nbins, "nbins", 1))
        if breaks is None
        else np.ravel(breaks)
    )
    if (
        len(edges) < 2
        or (np.diff(edges) <= 0).any()
        or edges[0] > values.min()
        or edges[-1] < values.max()
    ):
        raise RDiscrimError(
            "'breaks' do not cover the data: give increasing edges that span it, or nbins."
        )
    together = not sep or hasattr(ax, "spines")
    shape = (1, 1, (5.2, 3.2)) if together else (len(groups), 1, (5.2, 1.35))
    axes = style.panels(ax, *shape, sharex=True, sharey=True)
    handles = []
    for k, group in enumerate(groups):
        panel, own = axes[0 if together else k], values[codes == k]
        look = {"color": style.colour(k), "label": label(group)}
        if kind != "density":
            heights, _ = np.histogram(own, edges, density=True)
            alpha = 0.55 if together or kind == "both" else 0.9
            handle = panel.bar(
                edges[:-1],
                heights,
                np.diff(edges),
                align="edge",
                edgecolor="white",
                linewidth=0.5,
                alpha=alpha,
                **look,
            )
        if kind != "histogram":
            (handle,) = panel.plot(*_curve(own, edges), **look)
        handles.append(handle)
        panel.set_ylabel("Density")
        if not together:
            panel.set_title(f"group {label(group)} (n = {len(own)})", fontsize="medium")
    if together:
        style.legend(axes[0], handles)
    axes[-1].set_xlabel((training.x.names or [""])[0] if xlab is None else xlab)
    style.finish(axes)
    return axes[0] if together else axes
