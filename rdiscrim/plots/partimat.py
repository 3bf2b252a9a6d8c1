"""A classifier's regions on each pair of variables."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np
import pandas as pd
from wcwidth import wrap

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.names import column_titles
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.formula.model_frame import either_training
from rdiscrim.inputs.annotations import FrameLike, PerGroup, TableLike, VectorLike
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.families import FAMILIES, family_named
from rdiscrim.models.family import Family
from rdiscrim.models.fit import model_of
from rdiscrim.models.pipeline import fit_model
from rdiscrim.plots import style
from rdiscrim.plots.style import AxesLike
from rdiscrim.random import stream
from rdiscrim.signatures import checked_arguments

_MARGIN = 0.05  # of each variable's range, on either side
_LEAST_LOG = -1e6  # stands for the logarithm of 0, which contours cannot take


def _grid(points: Array, margin: float, prec: int) -> tuple[Array, Array, Matrix]:
    """The values across and up, and every pair of them."""
    beyond = margin * np.ptp(points, axis=0)
    across, up = np.linspace(points.min(axis=0) - beyond, points.max(axis=0) + beyond, prec).T
    return across, up, Matrix(np.column_stack([axis.ravel() for axis in np.meshgrid(across, up)]))


def _panel(
    ax: Any, pair: pd.DataFrame, y: Factor, family: type[Family], prior: Any, prec: int
) -> list[Any]:
    model = model_of(fit_model(family, pair, y, prior=prior))
    points: Array = pair.to_numpy()
    if stream.seeded():  # klaR classifies a grid without a margin, and R draws for near ties
        model.rule.break_ties(model.posteriors(_grid(points, 0, prec)[2]))
        model.rule.break_ties(model.posteriors(Matrix(points)))
    across, up, grid = _grid(points, _MARGIN, prec)
    logs = model.posteriors(grid, log=True).posterior.clip(_LEAST_LOG)
    for k in range(len(y.levels)):
        lead = (logs[:, k] - np.delete(logs, k, axis=1).max(axis=1)).reshape(prec, prec)
        if lead.min() < 0 < lead.max():
            ax.contour(across, up, lead, [0], colors="0.35", linewidths=0.6, zorder=1)
        if lead.max() > 0:
            ax.contourf(
                across, up, lead, [0, lead.max()], colors=[style.colour(k)], alpha=0.14, zorder=0
            )
    handles = style.scatter_groups(ax, points, y.codes, y.levels)
    wrong = model.posteriors(Matrix(points)).best != y.codes
    ring = {"s": 75, "facecolors": "none", "edgecolors": "black", "linewidths": 0.8, "zorder": 3}
    handles.append(ax.scatter(*points[wrong].T, label="misclassified", **ring))
    across_name, up_name = ("\n".join(wrap(name.replace("`", ""), 26)) for name in pair.columns)
    ax.set(xlabel=across_name, ylabel=up_name)
    ax.set_title(f"error rate {wrong.mean():.3f}", fontsize="medium")
    return handles


@checked_arguments("partimat")
def partimat(
    x: TableLike | str,
    grouping: VectorLike | FrameLike | None = None,
    method: str = "lda",
    prec: int = 100,
    *,
    data: FrameLike | None = None,
    prior: PerGroup | None = None,
    ax: AxesLike | None = None,
) -> Array:
    """klaR's `partimat`: fit "lda" or "qda" to each pair of variables, and draw its regions.

    After `set_seed`, it leaves the random stream where klaR does.

    Parameters
    ----------
    x, grouping : rows of numbers and one label per row; or a formula and its data.
    method : the family to fit, such as "lda" or "qda".
    prec : the number of grid points a side.
    data : the formula's data, by name.
    prior : the groups' probabilities.
    ax : matplotlib axes to draw on; by default new ones.

    Returns
    -------
    An array of axes, one per pair. Misclassified rows are ringed.

    >>> len(rd.partimat("Species ~ .", rd.datasets.iris(), method="qda"))
    6
    """
    drawable = [name for name in FAMILIES if family_named(name).gives_posteriors]
    method = "naive_bayes" if method == "naiveBayes" else method
    family, prec = family_named(choose("method", method, drawable)), as_count(prec, "prec", 2)
    training = either_training(x, grouping, data)
    y, p = training.y.recode(training.y.used()), training.x.p
    if p < 2 or len(y.levels) < 2:
        raise RDiscrimError(
            "at least 2 variables and 2 groups are required. For one variable, use ldahist."
        )
    count = math.comb(p, 2)
    columns = count if count < 4 else math.ceil(math.sqrt(count))
    axes = style.panels(
        ax, math.ceil(count / columns), columns, (3.0, 2.8) if p > 2 else (4.6, 3.8), count
    )
    frame = pd.DataFrame(
        read(training.x.rows), training.x.index, column_titles(training.x.names, p)
    )
    for panel, pair in zip(axes, itertools.combinations(range(p), 2), strict=True):
        handles = _panel(panel, frame.iloc[:, list(pair)], y, family, prior, prec)
    if ax is None:
        style.legend(
            axes[0].figure,
            handles,
            loc="outside lower center",
            ncols=min(len(handles), 2 * columns + 2),
        )
    else:
        style.legend(axes[0], handles)
    style.finish(axes)
    return axes
