"""R's plotting region, and its points and texts. `col`, `pch`, `lty` and `cex` are R's own."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_text
from rdiscrim.base.devices import name_angle, next_panel, pyplot
from rdiscrim.base.palette import codes, colours, line_style, point_style, symbol
from rdiscrim.base.values import Values, Vector, as_floats, as_table, as_vector, is_table, recycled
from rdiscrim.errors import RDiscrimError, require
from rdiscrim.plots.ldahist import pretty_step

_SIDES = {
    1: ("center", "top"),
    2: ("right", "center"),
    3: ("center", "bottom"),
    4: ("left", "center"),
}
_AWAY = {"left": 1, "bottom": 1, "center": 0, "right": -1, "top": -1}


def xy_coords(x: Values, y: Values = None) -> tuple[np.ndarray, np.ndarray]:
    """R's `xy.coords`: two vectors, a table's first two columns, or a vector against 1, 2, ..."""
    if y is None and is_table(x) and x.shape[1] > 1:
        x, y = (as_table(x).iloc[:, at] for at in (0, 1))
    elif y is None:
        x, y = np.arange(1, len(as_vector(x)) + 1), x
    across, up = as_floats(as_vector(x)), as_floats(as_vector(y))
    if len(across) != len(up):
        raise RDiscrimError(f"x has {len(across)} values, and y has {len(up)}.")
    return across, up


def _corners(points: np.ndarray) -> np.ndarray:
    from scipy.spatial import ConvexHull

    dimensions = np.linalg.matrix_rank(points - points[:1])
    if len(points) == dimensions + 1:  # a point, a stroke or a triangle
        return np.arange(len(points))
    if dimensions == 2:
        hull = ConvexHull(points)
        gaps = (points @ hull.equations[:, :2].T + hull.equations[:, 2]).max(axis=1)
        if (gaps > -1e-12 * np.abs(points).max()).sum() == len(hull.vertices):
            return np.asarray(hull.vertices)
    raise RDiscrimError(
        "a corner of the hull is repeated, or a point lies on its edge. Which of such points R "
        "lists is not known."
    )


def chull(x: Values, y: Values = None) -> np.ndarray:
    """R's `chull`: the numbers from 1 of the convex hull's corners, clockwise from the left."""
    points = np.column_stack(xy_coords(x, y))
    if not np.isfinite(points).all():
        raise RDiscrimError("a hull needs points of which none is missing or infinite.")
    corners = _corners(points)
    across, up = (points[corners] - points[corners].mean(axis=0)).T
    ranked: np.ndarray = corners[np.argsort(np.arctan2(up, -across))]
    return ranked + 1


def pretty(values: Values, n: int) -> np.ndarray:
    """R's `pretty`: about `n` equal steps between round numbers, which cover the values."""
    ends = np.array(finite_range(as_floats(values)))
    if ends[0] == ends[1]:
        raise RDiscrimError("the values are all equal, so no steps can be chosen for them.")
    step = pretty_step(ends, n)
    return np.arange(np.floor(ends[0] / step + 1e-10), np.ceil(ends[1] / step - 1e-10) + 1) * step


def finite_range(values: np.ndarray, is_log: bool = False) -> tuple[float, float]:
    usable = values[np.isfinite(values) & ((values > 0) | (not is_log))]
    if not usable.size:
        raise RDiscrimError("there is no finite value to plot.")
    return usable.min(), usable.max()


def limits(values: np.ndarray, given: Values = None, is_log: bool = False) -> np.ndarray:
    """An axis as R has it: 4% longer at each end than its range."""
    ends = np.array(finite_range(values, is_log)) if given is None else as_floats(as_vector(given))
    ends = np.log10(ends) if is_log else ends
    ends = ends + np.array([-0.04, 0.04]) * (ends[1] - ends[0] or 10 * abs(ends[0]) or 25)
    return 10**ends if is_log else ends


def new_plot(
    x: Values,
    y: Values = None,
    *,
    xlim: Values = None,
    ylim: Values = None,
    log: str = "",
    aspect: float | None = None,
    las: int | None = None,
    bty: str = "o",
    xaxt: str = "s",
    yaxt: str = "s",
    cex_axis: float = 1,
    cex_lab: float = 1,
    cex_main: float = 1.2,
    font_lab: int = 1,
    font_main: int = 1,
    col_lab: Values = 1,
    col_main: Values = 1,
    sub: str = "",
    **labels: str,
) -> Any:
    """Empty axes that fit these points, in the next panel. As in R, nothing added moves the limits.

    `labels` are `title`, `xlabel` and `ylabel`. A table's two columns give theirs by themselves.
    The arguments from `las` on are R's graphical parameters.
    """
    if y is None and isinstance(x, pd.DataFrame):
        if x.shape[1] != 2:
            raise RDiscrimError(f"two columns are needed here, and there are {x.shape[1]}.")
        labels = dict(zip(("xlabel", "ylabel"), x.columns, strict=True)) | labels
    across, up = xy_coords(x, y)
    ax = next_panel()
    ax.set(**{f"{axis}scale": "log" for axis in log}, **labels)
    for axis in (getattr(ax, f"{name}axis") for name in log):  # as text, not as mathematics
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(require("matplotlib.ticker", "plot").LogFormatter())
    ends = np.array([limits(across, xlim, "x" in log), limits(up, ylim, "y" in log)])
    if aspect and not log:  # R lengthens one axis, where matplotlib would shrink the panel
        density = np.ptp(ends, axis=1) * [1, aspect] / ax.get_window_extent().size
        middles = ends.mean(axis=1, keepdims=True)
        ends = middles + (ends - middles) * (density.max() / density)[:, None]
    ax.set(xlim=ends[0], ylim=ends[1])
    ax.set_aspect(aspect or "auto")
    ax.tick_params("x", labelrotation=name_angle(las))
    ax.tick_params(labelsize=cex_axis * pyplot().rcParams["font.size"])
    ax.spines[["top", "right"]].set_visible(bty == "o")
    for axis, kind in ((ax.xaxis, xaxt), (ax.yaxis, yaxt)):
        axis.label.set(**_font(cex_lab, font_lab), color=colours(col_lab)[0])
        if kind == "n":
            axis.set_ticks([])
    ax.title.set(**_font(cex_main, font_main), color=colours(col_main)[0])
    if sub:
        margin_text(sub, side=1, line=4)
    return ax


def plot_limits() -> np.ndarray:
    """R's `par("usr")`: the left, right, lower and upper limit, on a log axis as logarithms."""
    ax = pyplot().gca()
    if ax.get_aspect() != "auto":
        raise RDiscrimError("R's limits are known only for a plot without a fixed aspect.")
    ends = (ax.get_xlim(), ax.get_xscale()), (ax.get_ylim(), ax.get_yscale())
    return np.concatenate([np.log10(each) if scale == "log" else each for each, scale in ends])


def plotted_xlim() -> np.ndarray:
    """The range of x that the last plot was made for, without the 4% at each end."""
    if pyplot().gca().get_xscale() == "log":
        raise RDiscrimError("a curve on a log axis needs its two ends.")
    ends = plot_limits()[:2]
    return np.asarray(ends + np.array([1, -1]) * (ends[1] - ends[0]) / 27)


def _font(cex: float, font: int) -> dict[str, Any]:
    return {
        "size": cex * pyplot().rcParams["font.size"],
        "weight": "bold" if font in (2, 4) else "normal",
        "style": "italic" if font > 2 else "normal",
    }


def _chosen_ticks(line: Any) -> dict[float, str]:
    """The places and names that were given to this axis, and not left to matplotlib."""
    places = getattr(line.get_major_locator(), "locs", [])
    return dict(zip(places, line.get_major_formatter().format_ticks(places), strict=True))


def axis(
    side: int,
    at: Values = None,
    labels: Values = None,
    *,
    tick: bool = True,
    las: int | None = None,
    cex_axis: float = 1,
) -> None:
    """R's `axis`, below (1) or on the left (2): ticks `at` these places, or at round numbers.

    Those of `labels=False` are matplotlib's minor ticks, so that names can stand between them.
    """
    ax, name, settings = pyplot().gca(), "xy"[side - 1], pyplot().rcParams
    line, ends = getattr(ax, f"{name}axis"), getattr(ax, f"get_{name}lim")()
    places, length = as_floats(as_vector(at)), settings[f"{name}tick.major.size"] if tick else 0
    if labels is False:
        line.remove_overlapping_locs = False
        line.set_ticks([*line.get_minorticklocs(), *places], minor=True)
        line.set_tick_params("minor", length=length, label1On=False)
    else:
        earlier = _chosen_ticks(line)
        if at is None:
            ax.set(**{f"{name}scale": line.get_scale()})  # which brings back its own ticks
        elif labels is None and not earlier:
            line.set_ticks(places)
        else:
            texts = as_text(as_vector(places if labels is None else labels))
            line.set_ticks([*earlier, *places], [*earlier.values(), *texts])
        angle, size = name_angle(las) if side == 1 else 0, cex_axis * settings["font.size"]
        line.set_tick_params(length=length, labelrotation=angle, labelsize=size)
    ax.set(**{f"{name}lim": ends})


def matplot(
    x: Values,
    y: Values = None,
    *,
    type: str = "p",
    col: Values = range(1, 7),
    lty: Values = range(1, 6),
    lwd: Values = 1,
    pch: Values = tuple("1234567890"),
    **options: Any,
) -> None:
    """R's `matplot`: each column of `y` against `x`, or against 1, 2, ... with looks of its own.

    Further arguments go to `new_plot`.
    """
    ups = as_floats(as_table(x if y is None else y))
    across = as_floats(as_table(np.arange(1, len(ups) + 1) if y is None else x))
    if len(across) != len(ups) or across.shape[1] not in (1, ups.shape[1]):
        raise RDiscrimError(f"x has the shape {across.shape}, which does not fit y's {ups.shape}.")
    across = np.broadcast_to(across, ups.shape)
    new_plot(across.ravel(), ups.ravel(), **options)
    looks = (recycled(each, ups.shape[1]) for each in (colours(col), codes(lty), lwd, codes(pch)))
    for xs, ys, color, style, width, mark in zip(across.T, ups.T, *looks, strict=True):
        if type in "lbo":
            pyplot().plot(xs, ys, color=color, ls=line_style(style), lw=float(width))
        if type in "pbo":
            points(xs, ys, col=color, pch=mark, lwd=float(width))


def margin_text(
    text: Values,
    *,
    side: int = 3,
    line: float = 0,
    at: Values = None,
    adj: float = 0.5,
    cex: float = 1,
    col: Values = 1,
    font: int = 1,
) -> None:
    """R's `mtext`: so many lines outside the bottom (1), left (2), top (3) or right (4).

    `at` has places on that side's axis, for as many texts.
    """
    if at is None:
        texts, places, unit = [text], np.array([adj]), "axes fraction"
    else:
        texts, places, unit = as_text(as_vector(text)).tolist(), as_floats(as_vector(at)), "data"
        if not texts or not len(places) or pd.isna([*texts, *places]).any():
            raise RDiscrimError("a text for the margin is missing, or its place.")
    edge, gap = float(side > 2), (3 + 12 * line) * (1 if side > 2 else -1)
    order, size = 1 if side % 2 else -1, max(len(texts), len(places))
    look = {"ha": alignment(adj, None)[0], "va": "top" if side in (1, 4) else "bottom"}
    turned = {"rotation": 0 if side % 2 else 90, "rotation_mode": "anchor"}
    for each, place, color in zip(
        *(recycled(v, size) for v in (texts, places, colours(col))), strict=True
    ):
        label = pyplot().annotate(
            each,
            (place, edge)[::order],
            (0, gap)[::order],
            (unit, "axes fraction")[::order],
            "offset points",
            annotation_clip=False,
            gid=f"margin {side}",
            color=color,
            **look,
            **turned,
        )
        label.set(**_font(cex, font))
    ax, reach = pyplot().gca(), abs(gap) + label.get_size()
    if side < 3 and line < 3:  # R has the axis' label on line 3, and the title near line 2
        (ax.xaxis, ax.yaxis)[side - 1].labelpad = max(reach - 10, 4)
    elif side == 3 and line < 1.5:
        ax.set_title(ax.get_title(), pad=reach + 5, fontproperties=ax.title.get_fontproperties())


def _as_rgba(names: Vector) -> np.ndarray:
    """matplotlib would look up each point's colour by itself."""
    places, distinct = pd.factorize(names)
    known = require("matplotlib.colors", "plot").to_rgba_array(list(distinct))
    return np.asarray(known).reshape(-1, 4)[places]


def points(
    x: Values,
    y: Values = None,
    *,
    col: Values = 1,
    pch: Values = 1,
    bg: Values = 0,
    cex: float = 1,
    lwd: float = 1,
) -> None:
    """R's `points`, in which each point may have its own colour and symbol, by recycling."""
    across, up = xy_coords(x, y)
    edge, fill, symbols = (
        recycled(each, len(up)) for each in (colours(col), colours(bg), codes(pch))
    )
    for each in symbols.dropna().unique():
        at = (symbols == each).to_numpy() & np.isfinite(across + up)
        style = point_style(each, _as_rgba(edge[at]), _as_rgba(fill[at]), cex)
        pyplot().gca().scatter(across[at], up[at], linewidths=lwd, **style)


def alignment(adj: Values, pos: int | None) -> tuple[str, str]:
    across, up = (*as_floats(as_vector(adj)), 0.5)[:2]
    side = np.sign(np.round([across - 0.5, up - 0.5], 9)).astype(int)
    words = ("center", "right", "left")[side[0]], ("center", "top", "bottom")[side[1]]
    return _SIDES[pos] if pos else words


def label_points(
    x: Values,
    y: Values = None,
    *,
    labels: Values = None,
    adj: Values = 0.5,
    pos: int | None = None,
    offset: float = 0.5,
    col: Values = 1,
    cex: float = 1,
    font: int = 1,
    xpd: bool = False,
) -> None:
    """R's `text`: a label at each point, by default its number from 1."""
    across, up = xy_coords(x, y)
    texts = as_text(as_vector(np.arange(1, len(up) + 1) if labels is None else labels))
    size, (ha, va) = max(len(up), len(texts)) if len(up) else 0, alignment(adj, pos)
    gap = 8 * offset if pos else 4 * (not 0 <= as_vector(adj).iloc[0] <= 1)
    style = {"ha": ha, "va": va, "clip_on": not xpd, "annotation_clip": False if xpd else None}
    style |= {"textcoords": "offset points", **_font(cex, font)}
    rows = zip(*(recycled(each, size) for each in (across, up, texts, colours(col))), strict=True)
    for *point, text, color in rows:
        if np.isfinite(point).all() and not pd.isna(text):
            pyplot().annotate(text, point, (gap * _AWAY[ha], gap * _AWAY[va]), color=color, **style)


def legend(
    labels: Values,
    loc: str | tuple[float, float],
    *,
    fill: Values = None,
    col: Values = 1,
    pch: Values = None,
    bg: Values = 0,
    lty: Values = None,
    lwd: Values = None,
    cex: float = 1,
    text_col: Values = 1,
    horiz: bool = False,
    **options: Any,
) -> None:
    """R's `legend`, with its own keys. `loc` is matplotlib's, or the data's upper left point."""
    plt, texts = pyplot(), as_text(as_vector(labels)).astype(object).fillna("NA").tolist()
    lty = int(lwd is not None) if lty is None else lty
    styles = colours(col), colours(bg), codes(pch), codes(lty), 1 if lwd is None else lwd
    keys = []
    for color, back, each, line, width in zip(
        *(recycled(s, len(texts)) for s in styles), strict=True
    ):
        marker, inside = ("None", "none") if pd.isna(each) else symbol(each)
        face = {"col": color, "bg": back}.get(inside, "none")
        keys.append(
            plt.Line2D([], [], lw=width, ls=line_style(line), c=color, marker=marker, mfc=face)
        )
    if fill is not None:
        faces = recycled(colours(fill), len(texts))
        keys = [plt.Rectangle((0, 0), 1, 1, facecolor=face, edgecolor="black") for face in faces]
    ax = plt.gca()
    if not isinstance(loc, str):
        options |= {"bbox_to_anchor": loc, "bbox_transform": ax.transData, "borderaxespad": 0}
    options["labelcolor"] = list(recycled(colours(text_col), len(texts)))
    options |= {"ncols": len(texts)} if horiz else {}
    if earlier := ax.get_legend():
        ax.add_artist(earlier)
    size, place = cex * plt.rcParams["font.size"], loc if isinstance(loc, str) else "upper left"
    box = ax.legend(keys, ["x"] * len(keys), loc=place, fontsize=size, **options)
    box.set_in_layout(False)
    for text, label in zip(box.get_texts(), texts, strict=True):  # or a leading _ would hide it
        text.set_text(label)
