"""One variable's distribution in each group."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, overload

import numpy as np

from rdiscrim.core.blocks import Array, read
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import TableLike, VectorLike
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.inputs.training import Training, matrix_training
from rdiscrim.plots import style
from rdiscrim.plots.kernel_density import density_curve
from rdiscrim.plots.style import AxesLike
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments

MOST_BINS = 10_000
_OVERLAID_BINS = 16
KINDS = ("histogram", "density", "both")


def pretty_step(values: Array, bins: int, bias: float = 1.5) -> float:
    """The step of R's `pretty`: 1, 2 or 5 times a power of ten, leaning towards the larger.

    The ticks of R's axes have a `bias` of 0.8.
    """
    wanted = (np.ptp(values) or abs(values[0]) or 1) / bins
    step = base = 10.0 ** np.floor(np.log10(wanted))
    for multiple, leaning in ((2, bias), (5, 0.5 + 1.5 * bias), (10, bias)):
        if multiple * base - wanted < leaning * (wanted - step):
            step = multiple * base
    return float(step)


def bin_edges(values: Array, nbins: int, h: float | None, x0: float | None, breaks: Any) -> Array:
    """The given breaks, or those at x0 + h × (…, −1, 0, 1, …) that cover the values."""
    if breaks is not None:
        edges = as_numbers(as_vector(np.atleast_1d(breaks), "breaks"), "breaks")
        increasing = len(edges) > 1 and (np.diff(edges) > 0).all()
        if not increasing or edges[0] > values.min() or edges[-1] < values.max():
            raise RDiscrimError(
                "'breaks' do not cover the data: give increasing edges that span it, or nbins."
            )
        return edges
    if h is None:
        h = pretty_step(values, as_count(nbins, "nbins", 1))
    h = as_number(h, "h", "a positive width", lambda v: 0 < v < np.inf)
    x0 = -h / 1000 if x0 is None else as_number(x0, "x0")
    first, last = np.floor((values.min() - x0) / h), np.ceil((values.max() - x0) / h)
    if last - first > MOST_BINS:
        raise RDiscrimError(f"this gives more than {MOST_BINS} bins, the limit. Use wider ones.")
    return np.asarray(x0 + h * np.arange(first, max(last, first + 1) + 1))


def bar_heights(values: Array, edges: Array) -> Array:
    """Densities in bins that are closed on the right, as R's are; the first is closed on both."""
    bins = np.searchsorted(edges[1:-1], values, "left")
    return np.asarray(np.bincount(bins, minlength=len(edges) - 1) / np.diff(edges) / len(values))


def _curve(values: Array, edges: Array) -> tuple[Any, Any]:
    """A kernel density; a group with one value has none, and gets a spike of its bar's height."""
    if not np.ptp(values):
        return values[[0, 0]], [0, bar_heights(values, edges).max()]
    return density_curve(values)


def _draw_group(
    panel: Any, values: Array, edges: Array, kind: str, k: int, group: Any, alone: bool
) -> Any:
    """The bars or curve of group number k, and their handle for a legend."""
    look = {"color": style.colour(k), "label": label(group)}
    if kind != "density":
        handle = panel.bar(
            edges[:-1],
            bar_heights(values, edges),
            np.diff(edges),
            align="edge",
            edgecolor="white",
            linewidth=0.5,
            alpha=0.9 if alone and kind == "histogram" else 0.55,
            **look,
        )
    if kind != "histogram":
        curve = _curve(values, edges)
        (handle,) = panel.plot(*curve, **look)
        handle.sticky_edges.y.append(0)
        if kind == "density":
            panel.fill_between(*curve, color=style.colour(k), alpha=0.15, linewidth=0)
    panel.set_ylabel("Density")
    return handle


def overlay_groups(
    panel: Any, values: Array, codes: Array, groups: Sequence[Any], kind: str
) -> list[Any]:
    """Every group on one panel. Returns the handles for a legend."""
    edges = bin_edges(values, _OVERLAID_BINS, None, None, None)
    return [
        _draw_group(panel, values[codes == k], edges, kind, k, group, alone=False)
        for k, group in enumerate(groups)
    ]


def values_by_group(data: TableLike, g: VectorLike) -> tuple[Training, Array, list[Any], Array]:
    """The rows without NA, their values, the groups that occur, and each row's code."""
    training = matrix_training(data, g, None, "omit", "data")
    if training.x.p != 1:
        raise RDiscrimError(
            f"ldahist draws one column, not {training.x.p}. Choose one, such as x['LD1']."
        )
    values, groups = read(training.x.rows)[:, 0], training.y.used()
    if not np.isfinite(values).all():
        training.x.refuse_non_finite("data", "Drop that row.")
    return training, values, groups, training.y.recode(groups).codes


@overload
def ldahist(
    data: TableLike,
    g: VectorLike,
    nbins: int = ...,
    h: float | None = ...,
    x0: float | None = ...,
    breaks: VectorLike | None = ...,
    *,
    type: Literal["histogram", "both"] = ...,
    sep: Literal[True] | None = ...,
    xlab: str | None = ...,
    ax: Array | None = ...,
) -> Array: ...
@overload
def ldahist(
    data: TableLike,
    g: VectorLike,
    nbins: int = ...,
    h: float | None = ...,
    x0: float | None = ...,
    breaks: VectorLike | None = ...,
    *,
    type: str = ...,
    sep: bool | None = ...,
    xlab: str | None = ...,
    ax: AxesLike | None = ...,
) -> style.Panel | Any: ...
@checked_arguments("ldahist")
def ldahist(
    data: TableLike,
    g: VectorLike,
    nbins: int = 25,
    h: float | None = None,
    x0: float | None = None,
    breaks: VectorLike | None = None,
    *,
    type: str = "histogram",
    sep: bool | None = None,
    xlab: str | None = None,
    ax: AxesLike | None = None,
) -> style.Panel | Array:
    """MASS's `ldahist`: a density histogram of `data` for each group in `g`, on MASS's bins.

    Parameters
    ----------
    data, g : one variable, and a label for each of its values. Rows with NA are left out.
    nbins : about how many bins.
    h, x0 : the bins' width, and where one of them starts.
    breaks : the bins' edges, in place of those three.
    type : "histogram", "density" or "both".
    sep : a panel for each group; by default, unless only densities are drawn.
    xlab : the label of the horizontal axis.
    ax : matplotlib axes to draw on; by default new ones.

    Returns
    -------
    An array of axes, one per group; or the one that they share.

    >>> iris = rd.datasets.iris()
    >>> len(rd.ldahist(iris["Petal.Length"], iris.Species))
    3
    """
    kind = choose("type", type, KINDS)
    sep = kind != "density" if sep is None else as_flag(sep, "sep")
    training, values, groups, codes = values_by_group(data, g)
    edges = bin_edges(values, nbins, h, x0, breaks)
    together = not sep or hasattr(ax, "spines")
    shape = (1, 1, (5.2, 3.2)) if together else (len(groups), 1, (5.2, 1.35))
    axes = style.panels(ax, *shape, sharex=True, sharey=True)
    handles = []
    for k, group in enumerate(groups):
        panel, own = axes[0 if together else k], values[codes == k]
        handles.append(_draw_group(panel, own, edges, kind, k, group, alone=not together))
        if not together:
            panel.set_title(f"group {label(group)} (n = {len(own)})", fontsize="medium")
    if together:
        style.legend(axes[0], handles)
    axes[-1].set_xlabel((training.x.names or [""])[0] if xlab is None else xlab)
    style.finish(axes)
    return axes[0] if together else axes
