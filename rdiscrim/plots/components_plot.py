"""The biplot of principal components."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.training import matrix_training
from rdiscrim.plots import style
from rdiscrim.plots.biplot import draw_biplot
from rdiscrim.rformat import label
from rdiscrim.stats.prcomp import PrincipalComponents


def plot_components(
    found: PrincipalComponents, groups: Any, ax: Any, scale: float, most: int, row_names: bool
) -> style.Panel:
    if found.rotation.shape[1] < 2:
        raise RDiscrimError("a biplot needs two components, and there is one.")
    scores, shares = found.predict().iloc[:, :2], found.sdev**2 / (found.sdev @ found.sdev)
    titles = [f"PC{j + 1} ({shares[j]:.1%} of variance)" for j in range(2)]
    names = [label(name) if found._keys else f"V{name + 1}" for name in found.rotation.index]
    stretch = (found.sdev[:2] * np.sqrt(len(scores))) ** scale
    scores, loadings = scores / stretch, found.rotation.to_numpy()[:, :2] * stretch
    codes, levels = None, list[Any]()
    if groups is not None:
        rows = matrix_training(scores, groups, None, "omit", "the scores")
        y = rows.y.recode(rows.y.used())
        scores = scores if rows.positions is None else scores.iloc[rows.positions]
        codes, levels = y.codes, list(y.levels)
    panel = draw_biplot(scores.to_numpy(), loadings, names, titles, codes, levels, ax, most=most)
    if row_names:
        look: dict[str, Any] = {
            "textcoords": "offset points",
            "fontsize": "x-small",
            "parse_math": False,
        }
        for name, point in zip(scores.index, scores.to_numpy(), strict=True):
            panel.annotate(name if isinstance(name, str) else name + 1, point, (3, 2), **look)
    return panel
