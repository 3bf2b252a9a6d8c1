"""The lines and shapes that are added to a plot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from rdiscrim.base.devices import pyplot
from rdiscrim.base.graphics import pretty, xy_coords
from rdiscrim.base.palette import codes, colours, line_style
from rdiscrim.base.values import Values, as_floats, as_table, as_vector, recycled
from rdiscrim.errors import RDiscrimError


def straight_lines(h: Values = None, v: Values = None, **style: Any) -> None:
    """R's `abline` at any number of heights `h` or places `v`. `style` is matplotlib's."""
    for places, draw in ((h, pyplot().axhline), (v, pyplot().axvline)):
        for place in as_floats(as_vector(places)):
            draw(place, **style)


def _strokes(ends: Sequence[Values], col: Values, lty: Values, lwd: Values) -> Iterator[Any]:
    """The two ends and the style of each line, all recycled."""
    places = [as_floats(as_vector(each)) for each in ends]
    size = max(map(len, places)) if all(map(len, places)) else 0
    columns = (recycled(each, size) for each in (*places, colours(col), codes(lty), lwd))
    for x0, y0, x1, y1, color, style, width in zip(*columns, strict=True):
        if np.isfinite(x0 + y0 + x1 + y1):
            yield (x0, y0), (x1, y1), {"color": color, "ls": line_style(style), "lw": float(width)}


def segments(*ends: Values, col: Values = 1, lty: Values = 1, lwd: Values = 1) -> None:
    """R's `segments`, whose `ends` are x0, y0, x1 and y1."""
    for start, end, style in _strokes(ends, col, lty, lwd):
        pyplot().plot(*zip(start, end, strict=True), **style)


def spikes(
    x: Values, y: Values = None, *, col: Values = 1, lty: Values = 1, lwd: Values = 1
) -> None:
    """R's `type = "h"`: an upright line from 0 to each point. Only the colours are recycled."""
    across, up = xy_coords(x, y)
    if pyplot().gca().get_yscale() == "log":
        raise RDiscrimError("a line from 0 cannot be drawn on a log axis.")
    segments(across, 0, across, up, col=col, lty=codes(lty)[:1], lwd=codes(lwd)[:1])


def arrows(
    *ends: Values,
    length: float = 0.25,
    angle: float = 30,
    col: Values = 1,
    lty: Values = 1,
    lwd: Values = 1,
) -> None:
    """R's `arrows`, whose `ends` are x0, y0, x1 and y1. The heads' `length` is in inches."""
    back, aside = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    shape = f"->, head_length={back:.3f}, head_width={aside:.3f}"
    head = {"arrowstyle": shape, "mutation_scale": 72 * length, "shrinkA": 0, "shrinkB": 0}
    for start, end, style in _strokes(ends, col, lty, lwd):
        pyplot().annotate("", end, start, arrowprops=head | style, annotation_clip=False)


def polygon(
    x: Values,
    y: Values = None,
    *,
    border: Values = 1,
    col: Values = 0,
    lty: int | str = 1,
    lwd: float = 1,
) -> None:
    """R's `polygon`, for one outline."""
    across, up = xy_coords(x, y)
    if not np.isfinite(across + up).all():
        raise RDiscrimError("a corner of the polygon is missing, where R would begin another.")
    look = {"facecolor": colours(col)[0], "edgecolor": colours(border)[0]}
    closed = (np.append(each, each[:1]) for each in (across, up))
    pyplot().fill(*closed, ls=line_style(lty), lw=lwd, **look)


def rect(*corners: Values, col: Values = 0, border: Values = 1) -> None:
    """R's `rect`, whose `corners` are the left, the bottom, the right and the top."""
    sides = [as_floats(as_vector(each)) for each in corners]
    size = max(map(len, sides)) if all(map(len, sides)) else 0
    columns = (recycled(each, size) for each in (*sides, colours(col), colours(border)))
    for left, bottom, right, top, face, edge in zip(*columns, strict=True):
        if np.isfinite(left + bottom + right + top):
            box = pyplot().Rectangle((left, bottom), right - left, top - bottom, fc=face, ec=edge)
            pyplot().gca().add_patch(box)


def rug(x: Values, *, side: int = 1, col: Values = 1) -> None:
    """R's `rug`: a tick for each value, at the bottom (1) or the left (2)."""
    ax, places = pyplot().gca(), as_floats(as_vector(x))
    look = {"colors": colours(col)[0], "linewidths": 0.5, "gid": f"rug {side}"}
    if side == 1:
        ax.vlines(places, 0, 0.03, transform=ax.get_xaxis_transform(), **look)
    else:
        ax.hlines(places, 0, 0.03, transform=ax.get_yaxis_transform(), **look)


def contour(
    x: Values,
    y: Values,
    z: Values,
    *,
    levels: Values = None,
    drawlabels: bool = True,
    col: Values = 1,
    lty: int | str = 1,
    lwd: float = 1,
) -> None:
    """R's `contour(add = TRUE)`, in which `z` has a row for each `x`."""
    heights = as_floats(as_table(z))
    levels = pretty(heights, 10) if levels is None else as_floats(as_vector(levels))
    style = {"colors": colours(col), "linestyles": [line_style(lty)], "linewidths": float(lwd)}
    lines = pyplot().contour(as_floats(x), as_floats(y), heights.T, levels, **style)
    if drawlabels:
        lines.clabel(inline=False, fontsize="x-small")
