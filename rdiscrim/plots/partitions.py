"""A classifier's regions on each pair of variables."""

from __future__ import annotations

import itertools
import math
from typing import Any

import numpy as np
import pandas as pd
from wcwidth import wrap

from rdiscrim.core.blocks import Array, read
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.inputs.scalars import as_count
from rdiscrim.models.fitting import fit_model
from rdiscrim.models.training import either_training
from rdiscrim.plots import style
from rdiscrim.signatures import checked_arguments


def _panel(ax: Any, pair: pd.DataFrame, y: Factor, method: str, prior: Any, prec: int) -> list[Any]:
    fit = fit_model(
        method, {"x": pair, "grouping": y, **({} if prior is None else {"prior": prior})}
    )
    points: Array = pair.to_numpy()
    margin = 0.05 * np.ptp(points, axis=0)
    across, up = np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, prec).T
    grid = np.column_stack([axis.ravel() for axis in np.meshgrid(across, up)])
    logs = fit.posteriors(Matrix(grid), log=True).posterior.clip(-1e6)
    for k in range(len(y.levels)):
        lead = (logs[:, k] - np.delete(logs, k, axis=1).max(axis=1)).reshape(prec, prec)
        if lead.min() < 0 < lead.max():
            ax.contour(across, up, lead, [0], colors="0.35", linewidths=0.6, zorder=1)
        if lead.max() > 0:
            ax.contourf(
                across, up, lead, [0, lead.max()], colors=[style.colour(k)], alpha=0.14, zorder=0
            )
    handles = style.scatter_groups(ax, points, y.codes, y.levels)
    wrong = fit.posteriors(Matrix(points)).best != y.codes
    ring = {"s": 75, "facecolors": "none", "edgecolors": "black", "linewidths": 0.8, "zorder": 3}
    handles.append(ax.scatter(*points[wrong].T, label="misclassified", **ring))
    across_name, up_name = ("\n".join(wrap(name.replace("`", ""), 26)) for name in pair.columns)
    ax.set(xlabel=across_name, ylabel=up_name)
    ax.set_title(f"error rate {wrong.mean():.3f}", fontsize="medium")
    return handles


@checked_arguments("partimat")
def partimat(
    x: Any,
    grouping: Any = None,
    method: str = "lda",
    prec: int = 100,
    *,
    data: Any = None,
    prior: Any = None,
    ax: Any = None,
) -> Any:
    """klaR's `partimat`: fit "lda" or "qda" to each pair of variables, and draw its regions.

    It takes `(x, grouping)` or `(formula, data)`. Misclassified rows are ringed, and `prec` is the
    number of grid points a side. It returns an array of axes, one per pair.

    >>> len(rd.partimat("Species ~ .", rd.datasets.iris(), method="qda"))
    6
    """
    method, prec = choose("method", method, ("lda", "qda")), as_count(prec, "prec", 2)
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
        read(training.x.rows), training.x.index, training.x.names or [f"V{j + 1}" for j in range(p)]
    )
    for panel, pair in zip(axes, itertools.combinations(range(p), 2), strict=True):
        handles = _panel(panel, frame.iloc[:, list(pair)], y, method, prior, prec)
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
