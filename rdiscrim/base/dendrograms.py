"""The plot of an `hclust`, and boxes around its clusters."""

from __future__ import annotations

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from rdiscrim.base.clustering import Tree, cutree
from rdiscrim.base.coercion import as_text
from rdiscrim.base.devices import pyplot
from rdiscrim.base.graphics import new_plot
from rdiscrim.base.palette import colours
from rdiscrim.base.values import Values, as_vector
from rdiscrim.errors import RDiscrimError


def _leaf_heights(tree: Tree, hang: float) -> np.ndarray:
    """Where a leaf ends that each step joins."""
    return tree.height - hang * np.ptp(tree.height) if hang >= 0 else np.zeros(len(tree.height))


def draw_tree(ax: Any, tree: Tree, hang: float, cex: float, col: Values, lwd: float) -> None:
    places = {-int(row): float(at) for at, row in enumerate(tree.order, 1)}
    colour, size = colours(col)[0], cex * pyplot().rcParams["font.size"]
    look = {"rotation": 90, "ha": "center", "va": "top", "size": size, "color": colour}
    steps = zip(tree.merge, tree.height, _leaf_heights(tree, hang), strict=True)
    for step, (parts, height, leaf) in enumerate(steps, 1):
        x = [places[part] for part in parts]
        y = [leaf if part < 0 else tree.height[part - 1] for part in parts]
        ax.plot(np.repeat(x, 2), [y[0], height, height, y[1]], color=colour, lw=lwd)
        for part in parts[parts < 0]:
            ax.text(places[part], leaf, f"{tree.labels[-part - 1]} ", **look)
        places[step] = sum(x) / 2


def dendrogram(
    tree: Tree,
    *,
    labels: Values = True,
    hang: float = 0.1,
    cex: float = 1,
    col: Values = 1,
    lwd: float = 1,
    sub: str = "",
    **options: Any,
) -> Any:
    """R's `plot` of an `hclust`. `labels` may be False, and further options go to `new_plot`.

    A leaf hangs below its join by `hang` times the heights' range, or if that is negative to 0.
    """
    count = len(tree.order)
    if labels is not True:
        texts = [""] * count if labels is False else as_text(as_vector(labels), na="NA")
        if len(texts) != count:
            raise RDiscrimError(f"the tree's {count} rows need as many labels, not {len(texts)}.")
        tree = replace(tree, labels=list(texts))
    options = {"title": "Cluster Dendrogram", "ylabel": "Height", **options, "xaxt": "n"}
    options["xlabel"] = f"{options.get('xlabel', '')}\n{sub}".strip()
    ax = new_plot([1, count], [_leaf_heights(tree, hang).min(), tree.height.max()], **options)
    ax.spines[["top", "right", "bottom"]].set_visible(False)
    draw_tree(ax, tree, hang, cex, col, lwd)
    return ax


def rect_hclust(tree: Tree, k: int, border: Values = 2) -> None:
    """R's `rect.hclust`: a box around each of `k` clusters, on the tree's plot."""
    if not 2 <= k < len(tree.order):
        raise RDiscrimError(f"k must be between 2 and {len(tree.order) - 1}, not {k}.")
    ax, clusters = pyplot().gca(), cutree(tree, k).to_numpy()[tree.order - 1]
    bottom, top = ax.get_ylim()[0], tree.height[::-1][int(k) - 2 : int(k)].mean()
    ends = np.flatnonzero(np.diff(clusters, prepend=0, append=0))
    for before, last, colour in zip(ends, ends[1:], itertools.cycle(colours(border)), strict=False):
        corner, size = (before + 0.66, bottom), (last - before - 0.33, top - bottom)
        ax.add_artist(pyplot().Rectangle(corner, *size, fill=False, ec=colour, clip_on=False))
