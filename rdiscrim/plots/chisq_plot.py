"""The chi-square Q–Q plot of Mahalanobis distances."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import chdtri

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.formula.model_frame import either_training
from rdiscrim.inputs.annotations import FrameLike, TableLike, VectorLike
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.plots import style
from rdiscrim.plots.style import AxesLike
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import grouped, whitened


def _ppoints(n: int) -> Array:
    offset = 3 / 8 if n <= 10 else 1 / 2
    return (np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset)


@checked_arguments()
@serial_blas
def chisq_plot(
    x: TableLike | str,
    grouping: VectorLike | FrameLike | None = None,
    *,
    data: FrameLike | None = None,
    ax: AxesLike | None = None,
) -> style.Panel:
    """R's `qqplot(qchisq(ppoints(n), p), mahalanobis(...))`: normal rows fall along the line.

    Parameters
    ----------
    x : rows of numbers, or lda's formula.
    grouping : a label per row. Each distance is then from the row's own group mean, under the
        pooled covariance that lda assumes.
    data : the formula's data, by name.
    ax : matplotlib axes to draw on; by default new ones.

    Returns
    -------
    The axes.

    >>> rd.chisq_plot("Species ~ .", rd.datasets.iris()).get_xlabel()
    'Chi-square quantile (4 df)'
    """
    codes: Array
    groups: list[Any]
    if grouping is None and not isinstance(x, str):
        white = whitened(as_matrix(x, "x"))
        codes, groups = np.zeros(len(white)), ["rows"]
    else:
        training = either_training(x, grouping, data)
        samples = grouped(training)
        groups = list(samples.names.groups)
        codes = training.y.recode(groups).codes
        white = (read(training.x.rows) - samples.moments.means[codes]) @ samples.pooled_whitener()
    n, p = white.shape
    squares = (white**2).sum(axis=1)
    order = squares.argsort(kind="stable")
    axes = style.panels(ax, 1, 1, (4.2, 3.8))
    panel = axes[0]
    panel.axline((0, 0), slope=1, color="0.4", linewidth=1, zorder=1)
    points = np.column_stack([chdtri(p, _ppoints(n)[::-1]), squares[order]])
    handles = style.scatter_groups(panel, points, codes[order], groups)
    panel.set(xlabel=f"Chi-square quantile ({p} df)", ylabel="Squared Mahalanobis distance")
    if len(groups) > 1:
        style.legend(panel, handles, loc="upper left")
    style.finish(axes)
    return panel
