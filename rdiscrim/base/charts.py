"""R's histograms, boxes and bars, whose numbers are not matplotlib's.

Further arguments go to `new_plot`.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_text, labels_of
from rdiscrim.base.devices import panel_cex, pyplot
from rdiscrim.base.distributions import ppoints
from rdiscrim.base.factors import as_factor
from rdiscrim.base.graphics import legend, new_plot, points, pretty
from rdiscrim.base.matrices import data_matrix
from rdiscrim.base.outliers import boxplot_stats
from rdiscrim.base.palette import colours, symbol
from rdiscrim.base.strokes import segments
from rdiscrim.base.values import (
    Values,
    as_floats,
    as_table,
    as_vector,
    by_column,
    has_names,
    is_table,
    kind_of,
    recycled,
)
from rdiscrim.errors import RDiscrimError, require

_INCHES_PER_LETTER = 0.075
_MOST_KNOTS = 1000  # from which an ecdf has no points


def _finite(x: Values) -> np.ndarray:
    values = as_floats(as_vector(x))
    return values[np.isfinite(values)]


def as_codes(x: Values) -> pd.DataFrame:
    """Text counts as a factor, and that by its levels' numbers."""
    return data_matrix(
        by_column(lambda c: as_factor(c) if kind_of(c) == "text" else c, as_table(x))
    )


def histogram(x: Values, breaks: Values = None, xname: str = "x") -> dict[str, Any]:
    """R's `hist(plot = FALSE)`: bins closed on the right, whose number is Sturges's, or a wish."""
    values = _finite(x)
    edges = np.sort(_finite(breaks))
    if len(edges) < 2:
        edges = pretty(
            values, int(edges[0]) if len(edges) else math.ceil(np.log2(len(values) or 1) + 1)
        )
    widths = np.diff(edges)
    fuzz = 1e-7 * (np.median(widths) if len(edges) > 5 else widths.min())
    if values.min() < edges[0] - fuzz or values.max() > edges[-1] + fuzz:
        raise RDiscrimError("the breaks do not span the values.")
    counts = np.bincount(np.searchsorted(edges[1:-1] + fuzz, values), minlength=len(widths))
    return {
        "breaks": edges,
        "counts": counts,
        "density": counts / len(values) / widths,
        "mids": (edges[:-1] + edges[1:]) / 2,
        "xname": xname,
        "equidist": bool(np.ptp(widths) < 1e-7 * np.ptp(edges)),
    }


def hist(
    x: Values,
    breaks: Values = None,
    *,
    freq: bool | None = None,
    col: Values = "lightgray",
    border: Values = 1,
    add: bool = False,
    **options: Any,
) -> None:
    """R's `hist`: the bars of `histogram`."""
    bins = histogram(x, breaks)
    edges, freq = bins["breaks"], bins["equidist"] if freq is None else freq
    heights, widths = bins["counts" if freq else "density"], np.diff(edges)
    options.setdefault("ylabel", "Frequency" if freq else "Density")
    ax = pyplot().gca() if add else new_plot(edges, [0, *heights], **options)
    ax.spines[["top", "right"]].set_visible(False)
    ax.bar(edges[:-1], heights, widths, align="edge", color=colours(col), edgecolor=colours(border))


def _box(values: np.ndarray, outline: bool) -> dict[str, Any]:
    """Tukey's hinges, which are not the quartiles that matplotlib takes."""
    found = boxplot_stats(values)
    box = dict(zip(("whislo", "q1", "med", "q3", "whishi"), found["stats"], strict=True))
    return box | {"fliers": found["out"].to_numpy() if outline else []}


def _widths(groups: list[Values], width: Values, varwidth: bool) -> np.ndarray:
    if width is None and not varwidth:
        return np.full(len(groups), 0.8 if groups[1:] else 0.4)
    shares = np.sqrt(list(map(len, groups))) if width is None else as_floats(as_vector(width))
    if len(shares) != len(groups) or (width is not None and not (shares > 0).all()):
        raise RDiscrimError(f"width must be a positive number for each of {len(groups)} boxes.")
    return np.asarray(0.8 * shares / shares.max())


def _box_looks(fill: str, edge: str, pch: Any) -> dict[str, Any]:
    marker, inside = symbol(pch)
    return {
        "boxprops": {"facecolor": fill, "edgecolor": edge},
        "medianprops": {"color": edge, "linewidth": 3},
        "whiskerprops": {"color": edge, "linestyle": "--"},
        "capprops": {"color": edge},
        "flierprops": {"marker": marker, "mec": edge, "mfc": edge if inside == "col" else "none"},
    }


def _groups(x: Any, by: Values) -> tuple[list[Any], list[Values]]:
    if by is not None:
        values = as_floats(as_vector(x))
        labels = as_factor(as_vector(by)[~np.isnan(values)])
        names, values = list(labels.cat.categories), values[~np.isnan(values)]
        return names, [values[(labels == name).to_numpy()] for name in names]
    if is_table(x):
        table = as_codes(x)
        return list(labels_of(table.columns)), [column for _, column in table.items()]
    return (list(x), list(x.values())) if isinstance(x, Mapping) else ([""], [x])


def _name_places(ax: Any, is_horizontal: bool, places: Values, names: Values) -> None:
    texts = as_text(as_vector(names)).astype(object).fillna("").tolist()
    (ax.yaxis if is_horizontal else ax.xaxis).set_ticks(places if texts else [], texts)
    inches = _INCHES_PER_LETTER * max(map(len, texts), default=0) * len(texts)
    if not is_horizontal and inches * ax.figure.dpi > ax.get_window_extent().width:
        for label in ax.get_xticklabels():  # R leaves out the names that do not fit
            if not label.get_rotation():
                label.set(rotation=45, ha="right", rotation_mode="anchor")


def boxplot(
    x: Values,
    by: Values = None,
    *,
    names: Values = None,
    horizontal: bool = False,
    col: Values = "lightgray",
    border: Values = 1,
    outline: bool = True,
    width: Values = None,
    varwidth: bool = False,
    pch: int | str = 1,
    **options: Any,
) -> None:
    """R's `boxplot`: of a vector `by` groups, of a table's columns, or of a dict's items.

    `outline` shows the outliers, as the symbol `pch`. `width` has the boxes' relative widths, which
    with `varwidth` are the roots of the groups' sizes.
    """
    titles, groups = _groups(x, by)
    groups, count = list(map(_finite, groups)), len(groups)
    boxes = {at: _box(values, outline) for at, values in enumerate(groups) if len(values)}
    reach = [each for box in boxes.values() for each in np.hstack([*box.values()])]
    ends = [0.5, count + 0.5], [min(reach), max(reach)]
    if horizontal:  # R's limits stay with the groups and the values
        options["xlim"], options["ylim"] = options.get("ylim"), options.get("xlim")
    widths = _widths(groups, width, varwidth)
    ax = new_plot(*(ends[::-1] if horizontal else ends), **options)
    is_new = require("matplotlib", "plot").__version_info__ >= (3, 10)
    turned = {"orientation": "horizontal"} if is_new else {"vert": False}
    style = {"patch_artist": True, "manage_ticks": False, **(turned if horizontal else {})}
    fills, edges = (recycled(colours(each), count).tolist() for each in (col, border))
    for at, box in boxes.items():
        ax.bxp([box], [at + 1], widths=widths[at], **style, **_box_looks(fills[at], edges[at], pch))
    names = titles if names is None else names
    _name_places(ax, horizontal, range(1, count + 1), names if count > 1 else None)


def _grays(count: int) -> list[str]:
    shades = np.linspace(0.3**2.2, 0.9**2.2, count) ** (1 / 2.2)
    return ["#" + f"{int(255 * shade + 0.5 + 1e-9):02x}" * 3 for shade in shades]


def _middles(space: Values, rows: int, columns: int, is_grouped: bool) -> np.ndarray:
    """Of each cell's bar, which has a width of 1."""
    usual = [0, 1] if is_grouped else 0.2
    gaps = as_floats(as_vector(usual if space is None else space))
    if is_grouped and len(gaps) == 2:
        gaps = np.tile([gaps[1], *[gaps[0]] * (rows - 1)], columns)
    fits = len(gaps) == rows * columns if is_grouped else 0 < len(gaps) <= columns
    if not fits or not np.isfinite(gaps).all():
        raise RDiscrimError(
            "space must have a number for each bar, one for all, or two for groups."
        )
    if is_grouped:
        return np.asarray((gaps + 1).cumsum() - 0.5).reshape(columns, rows).T
    return np.tile((np.resize(gaps, columns) + 1).cumsum() - 0.5, (rows, 1))


def barplot(
    height: Values,
    *,
    names: Values = None,
    axisnames: bool = True,
    space: Values = None,
    beside: bool = False,
    horizontal: bool = False,
    col: Values = None,
    border: Values = 1,
    keys: Values = False,
    **options: Any,
) -> np.ndarray:
    """R's `barplot`: a matrix's columns are stacked, or groups `beside`. Gives their middles.

    `space` is the gap before each bar, in bars' widths. Groups may have two: within and between.
    `keys` are the labels of a legend, or True for a matrix's row names.
    """
    table = as_table(height) if is_table(height) else as_table(as_vector(height)).T
    cells, (rows, columns) = as_floats(table), table.shape
    is_grouped = beside and is_table(height)
    middles = _middles(space, rows, columns, is_grouped)
    if is_grouped:
        tops, bottoms = cells, np.zeros_like(cells)
    else:
        tops = cells.cumsum(axis=0)
        bottoms = np.vstack([np.zeros(columns), tops[:-1]])
    shades = colours((_grays(rows) if is_table(height) else "gray") if col is None else col)
    shades = shades if beside or rows == 1 else recycled(shades, rows).tolist()
    reach = _finite([*tops.ravel(), *(-0.01 * tops.ravel())])
    ends = [middles.min() - 0.5, middles.max() + 0.5], [reach.min(), reach.max()]
    ax = new_plot(*(ends[::-1] if horizontal else ends), **options)
    values = "xlim" if horizontal else "ylim"  # the one axis that R does not lengthen
    ax.set(**{values: tuple(as_floats(as_vector(options.get(values, ends[1]))))})
    ax.spines[["top", "right"]].set_visible(False)
    places, sizes, starts = (each.ravel("F") for each in (middles, tops - bottoms, bottoms))
    draw = ax.barh if horizontal else ax.bar
    draw(places, sizes, 1, starts, color=shades, edgecolor=colours(border))
    names = table.columns if names is None and has_names(table.columns) else names
    is_of_bars = beside and names is not None and len(names) == cells.size
    _name_places(
        ax, horizontal, places if is_of_bars else middles.mean(axis=0), names if axisnames else None
    )
    labels = table.index if keys is True and is_table(height) and has_names(table.index) else keys
    if not isinstance(labels, bool):
        step = -1 if beside == horizontal else 1  # so that they lie as the bars do
        fills = list(recycled(shades, len(labels)))
        legend(list(labels)[::step], "upper right", fill=fills[::step])
    return places if beside else middles[0]


def plot_ecdf(x: Values, **options: Any) -> None:
    """R's `plot(ecdf(x))`: the share of the known values up to each, as steps."""
    knots, counts = np.unique(as_floats(as_vector(x).dropna()), return_counts=True)
    if len(knots) < 2 or not np.isfinite(knots).all():
        raise RDiscrimError("these steps need two different values or more, and none infinite.")
    shares = counts.cumsum() / counts.sum()
    beyond = max(0.08 * np.ptp(knots), np.median(np.diff(knots))) * np.array([-1, 1])
    ends = knots[[0, -1]] + beyond
    ax = new_plot(ends, [0, 1], **{"xlabel": "x", "ylabel": "Fn(x)", **options})
    first, last = ends + beyond
    segments([first, *knots], [0, *shares], [*knots, last], [0, *shares])
    if len(knots) < _MOST_KNOTS:
        points(knots, shares, pch=19, cex=panel_cex())
    for share in (0, 1):
        ax.axhline(share, color=colours("gray70")[0], linestyle="--")


def qqnorm(y: Values, *, col: Values = 1, pch: Values = 1, cex: float = 1, **options: Any) -> None:
    """R's `qqnorm`: each value against the normal quantile of its rank."""
    from scipy.special import ndtri

    values = as_vector(as_floats(as_vector(y))).dropna()
    scores = ndtri(ppoints(len(values)))[values.rank(method="first").astype(int) - 1]
    options.setdefault("title", "Normal Q-Q Plot")
    options.setdefault("xlabel", "Theoretical Quantiles")
    options.setdefault("ylabel", "Sample Quantiles")
    new_plot(scores, values, **options)
    points(scores, values, col=col, pch=pch, cex=cex)


def qqplot(
    x: Values, y: Values, *, col: Values = 1, pch: Values = 1, cex: float = 1, **options: Any
) -> None:
    """R's `qqplot`: the sorted values of both, those of the longer thinned by interpolation."""
    both = [np.sort(as_floats(as_vector(each).dropna())) for each in (x, y)]
    size = min(map(len, both))
    places = (np.linspace(0, len(each) - 1, size) for each in both)
    x, y = (np.interp(at, range(len(v)), v) for at, v in zip(places, both, strict=True))
    new_plot(x, y, **options)
    points(x, y, col=col, pch=pch, cex=cex)


def qqline(y: Values, **style: Any) -> None:
    """R's `qqline`: the line through the quartiles. `style` is matplotlib's."""
    low, high = np.nanquantile(as_floats(as_vector(y)), [0.25, 0.75])
    slope = (high - low) / (2 * NormalDist().inv_cdf(0.75))
    pyplot().axline((0, (low + high) / 2), slope=slope, **style)
