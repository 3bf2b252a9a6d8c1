"""Charts that show each row of a table by its name: R's `stars`, and `biplot` of two matrices."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from rdiscrim.base.charts import as_codes
from rdiscrim.base.coercion import as_text, labels_of
from rdiscrim.base.devices import panel_cex
from rdiscrim.base.graphics import label_points, limits, new_plot
from rdiscrim.base.palette import colours
from rdiscrim.base.strokes import arrows, polygon, segments
from rdiscrim.base.values import Values, as_floats, as_table, as_vector, has_names, recycled
from rdiscrim.errors import RDiscrimError

_CEX, _LWD = 0.8, 0.25  # of the stars' labels and lines
_REGION, _LINE = (6.56, 6.36), 0.16  # inches on R's usual page: the stars' region, a line of text
_MOST_LETTERS = 30  # in a row of labels of mean length. With more, they are staggered


def _cells(x: Values) -> np.ndarray:
    cells = as_floats(as_table(x))
    if np.isinf(cells).any() or not len(cells) or cells.shape[1] < 2:
        raise RDiscrimError("rows with two columns or more are needed, and no infinite value.")
    return cells


def _around(middle: complex, radii: Any, angles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return middle.real + radii * np.cos(angles), middle.imag + radii * np.sin(angles)


def _star(middle: complex, radii: np.ndarray, angles: np.ndarray, has_rays: bool) -> None:
    corners = _around(middle, radii, angles)
    polygon(*corners, lwd=_LWD)
    if has_rays:
        segments(middle.real, middle.imag, *corners, lwd=_LWD)


def _sectors(middle: complex, radii: np.ndarray, edges: np.ndarray, col: Values) -> None:
    """Each arc has steps of one degree, and so may stop short of the next."""
    fills = recycled(colours(col), len(radii))
    for radius, first, last, fill in zip(radii, edges[:-1], edges[1:], fills, strict=True):
        steps = np.arange(int(np.degrees(last - first) + 1e-10) + 1)
        x, y = _around(middle, radius, first + np.radians([0, *steps]))
        polygon([middle.real, *x], [middle.imag, *y], col=fill, lwd=_LWD)


def _drops(labels: Values, ends: np.ndarray, columns: int, full: bool, flip: bool | None) -> Any:
    """How much lower each label stands for being staggered."""
    letters = as_text(as_vector(labels)).str.len()
    if not (columns * letters.mean() > _MOST_LETTERS if flip is None else flip):
        return 0
    line = _LINE * 1.08 * (np.ptp(ends, axis=1) / _REGION).max()
    return line * (np.resize([1, 0], len(letters)) - 0.4 * full)


def stars(
    x: Values,
    labels: Values = None,
    *,
    full: bool = True,
    radius: bool = True,
    len: float = 1,
    key_loc: Values = None,
    key_labels: Values = None,
    flip_labels: bool | None = None,
    draw_segments: bool = False,
    col_segments: Values = None,
    **titles: str,
) -> None:
    """R's `stars`: for each row, a ray or a sector for each column, which is scaled from 0 to 1.

    NA has the length 0, as has a column that does not vary.
    """
    table = as_table(_cells(as_codes(x)))
    table = (table - table.min()) / (table.max() - table.min())
    count, rays = table.shape
    rows, gap = math.ceil(math.sqrt(count)), 2.1 if labels is None else 2.3
    columns = math.ceil(count / rows)
    down, along = np.divmod(np.arange(count), columns)
    middles = gap * (along + 1) + 1j * gap * (rows - down)
    ends = gap * np.array([[1, columns], [1, rows]]) + [-len, len]
    bare: dict[str, Any] = {"xaxt": "n", "yaxt": "n", **titles}
    ax = new_plot(*ends, aspect=1, **bare)
    ax.spines[:].set_visible(False)
    edges = np.linspace(0, 2 * np.pi if full else np.pi, rays + (full or draw_segments))
    fills = np.arange(1, rays + 1) if col_segments is None else col_segments

    def draw(middle: complex, radii: np.ndarray) -> None:
        if draw_segments:
            return _sectors(middle, len * radii, edges, fills)
        return _star(middle, len * radii, edges[:rays], radius)

    for middle, radii in zip(middles, table.fillna(0).to_numpy(), strict=True):
        draw(middle, radii)
    if labels is not None:
        drops = len * (1 if full else 0.1) + _drops(labels, ends, columns, full, flip_labels)
        label_points(middles.real, middles.imag - drops, labels=labels, adj=[0.5, 1], cex=_CEX)
    if key_loc is not None:
        draw(key := complex(*as_floats(as_vector(key_loc))), np.ones(rays))
    if key_loc is not None and key_labels is not None:
        angles = edges[:rays] + draw_segments * edges[1] / 2
        for text, angle in zip(as_vector(key_labels), angles, strict=True):
            adj = 0.5 - np.array([np.cos(angle), np.sin(angle)]) / 2
            label_points(*_around(key, 1.1 * len, angle), labels=text, adj=adj, cex=_CEX)
    for each in (*ax.patches, *ax.lines, *ax.texts):  # the key may stand in the margin
        each.set_clip_on(False)
    for each in ax.texts:
        each.set_annotation_clip(False)


def _reach(points: np.ndarray) -> np.ndarray:
    """The limits of both axes, which have 0 between them."""
    if np.isnan(points).any():
        raise RDiscrimError("a point of the biplot is missing. Drop its row first.")
    return np.array([-np.abs(points.min(axis=0)).max(), np.abs(points.max(axis=0)).max()])


def biplot(
    x: Values,
    y: Values,
    *,
    xlabs: Values = None,
    ylabs: Values = None,
    col: Values = (1, 2),
    cex: Values = None,
    var_axes: bool = True,
    arrow_len: float = 0.1,
    **titles: Any,
) -> None:
    """R's `biplot` of the first two columns of two matrices.

    `y` has the scales above and on the right, and so has whatever is added afterwards.
    """
    rows, variables = _cells(x)[:, :2], _cells(y)[:, :2]
    ends, inks = _reach(rows), recycled(colours(col), 2)
    if not ends.all():
        raise RDiscrimError("a biplot needs points on more than one side of 0.")
    sizes = recycled(panel_cex() if cex is None else cex, 2)
    names = as_table(x).columns if has_names(as_table(x).columns) else ("x[,1]", "x[,2]")
    titles = {"xlabel": names[0], "ylabel": names[1], **titles}
    first = new_plot(ends, ends, **titles)
    first.set_title(first.get_title(), pad=24, fontproperties=first.title.get_fontproperties())
    label_points(rows, labels=xlabs, col=inks[0], cex=sizes[0])
    second = first.figure.add_subplot(first.get_subplotspec(), frameon=False)
    other_ends = limits(ends * (_reach(variables) / ends).max())
    second.set(xlim=other_ends, ylim=other_ends)
    second.xaxis.tick_top()
    second.yaxis.tick_right()
    second.tick_params(color=inks[1])
    for ax in (first, second):
        ax.set_box_aspect(1)
    ylabs = [f"Var {at + 1}" for at in range(len(variables))] if ylabs is None else ylabs
    label_points(variables, labels=ylabs, col=inks[1], cex=sizes[1])
    if var_axes:
        arrows(0, 0, *(0.8 * variables.T), length=arrow_len, col=inks[1])


def components_biplot(fit: Any, choices: Values = (1, 2), scale: float = 1, **options: Any) -> None:
    """R's `biplot` of a `prcomp` or `princomp`. Further options are those of `biplot`.

    The scores are divided, and the loadings multiplied, by (√n × sdev) to the power `scale`.
    """
    rows, axes = (fit.x, fit.rotation) if hasattr(fit, "rotation") else (fit.scores, fit.loadings)
    at = as_floats(as_vector(choices)).astype(int) - 1
    if len(at) != 2 or not np.isin(at, range(axes.shape[1])).all():
        raise RDiscrimError(f"a biplot needs two of the {axes.shape[1]} components.")
    sizes = (as_floats(fit.sdev)[at] * np.sqrt(len(rows))) ** scale
    names = {"xlabs": labels_of(rows.index)}
    names |= {"ylabs": axes.index} if has_names(axes.index) else {}
    biplot(rows.iloc[:, at] / sizes, axes.iloc[:, at] * sizes, **names | options)
