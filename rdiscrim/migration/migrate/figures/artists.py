"""The marks of matplotlib's artists."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.base.palette import LINE_STYLES
from rdiscrim.migration.migrate.figures.drawing import (
    Drawing,
    is_box,
    outline_of,
    rounded,
    shape_of,
)
from rdiscrim.migration.migrate.figures.marks import floats, hex_colours


def _style(line: Any) -> str:
    """`get_linestyle` calls any pattern of one's own dashed."""
    pattern = line._unscaled_dash_pattern
    return str(pattern if pattern in LINE_STYLES else line.get_linestyle())


def _line(found: Drawing, line: Any, ax: Any) -> None:
    x, y = np.asarray(line.get_xydata(), dtype=float).T
    stroke = {
        "colour": hex_colours(line.get_color()),
        "style": _style(line),
        "width": float(line.get_linewidth()),
    }
    if hasattr(line, "get_slope"):
        (start, height), slope = line.get_xy1(), float(line.get_slope())
        found.put("straight lines", at=float(height - slope * start), slope=slope, **stroke)
    elif line.get_transform() is ax.get_yaxis_transform():
        found.put("straight lines", at=y[0], slope=0.0, **stroke)
    elif line.get_transform() is ax.get_xaxis_transform():
        found.put("straight lines", at=x[0], slope=np.inf, **stroke)
    else:
        found.segments([x[:-1], y[:-1], x[1:], y[1:]], *stroke.values())
        if line.get_marker() not in ("None", "") and len(x):
            found.points(
                x, y, *_marker(line), line.get_markersize() ** 2, line.get_markeredgewidth()
            )


def _marker(line: Any) -> tuple[str, list[str], list[str]]:
    edge, face = line.get_markeredgecolor(), line.get_markerfacecolor()
    return outline_of(line.get_marker()), hex_colours(edge), hex_colours(face)


def _legend(found: Drawing, box: Any) -> None:
    found.texts("legend's title", title=box.get_title().get_text())
    for row, (text, key) in enumerate(zip(box.get_texts(), box.legend_handles, strict=True)):
        found.put("legend", row=row, label=text.get_text(), colour=hex_colours(text.get_color()))
        if not hasattr(key, "get_marker"):
            found.put(
                "legend's boxes",
                row=row,
                label=text.get_text(),
                colour=hex_colours(key.get_facecolor()),
            )
            continue
        style, width = _style(key), float(key.get_linewidth())
        found.put(
            "legend's lines",
            style != "None",
            row=row,
            colour=hex_colours(key.get_color()),
            style=style,
            width=width,
        )
        if key.get_marker() != "None":
            shape, edge, face = _marker(key)
            found.put("legend's points", row=row, symbol=shape, colour=edge, fill=face)


def _patch(found: Drawing, patch: Any) -> None:
    x, y = patch.get_patch_transform().transform(patch.get_path().vertices[:-1]).T
    face, edge = hex_colours(patch.get_facecolor()), hex_colours(patch.get_edgecolor())
    if not hasattr(patch, "get_closed") or is_box(x, y):  # only `polygon` makes other shapes
        found.boxes([[x.min()], [y.min()], [x.max()], [y.max()]], face, edge)
    elif {*face, *edge} != {"none"}:
        found.polygon(x, y, face, edge, str(patch.get_linestyle()), patch.get_linewidth())


def _text(found: Drawing, text: Any) -> None:
    from matplotlib import rcParams

    if arrow := getattr(text, "arrow_patch", None):
        stroke = (
            hex_colours(arrow.get_edgecolor()),
            str(arrow.get_linestyle()),
            arrow.get_linewidth(),
        )
        found.arrows([[float(each)] for each in (*text.xyann, *text.xy)], *stroke)
        return
    x, y = np.asarray(getattr(text, "xy", text.get_position()), dtype=float)
    if (text.get_gid() or "").startswith("margin"):
        margin, colour = float(text.get_gid()[-1]), hex_colours(text.get_color())
        along = x if margin % 2 else y
        place = {"at": along, "end": text.get_ha()} if "data" in text.xycoords else {"along": along}
        kind = "texts along an axis" if "at" in place else "margins"
        found.put(kind, text=text.get_text(), side=margin, colour=colour, **place)
        return
    side, size = f"{text.get_ha()} {text.get_va()}", text.get_size() / rcParams["font.size"]
    found.put(
        "labels",
        x=x,
        y=y,
        label=text.get_text(),
        colour=hex_colours(text.get_color()),
        side=side,
        size=size,
        font=1.0 + (text.get_weight() == "bold") + 2 * (text.get_style() == "italic"),
    )


def add_artists(found: Drawing, ax: Any) -> None:
    from matplotlib import legend

    of_contours = [text for each in ax.collections for text in getattr(each, "labelTexts", ())]
    for each in ax.collections:
        if hasattr(each, "levels"):
            found.contours(each, bool(each.labelTexts))
        elif (each.get_gid() or "").startswith("rug"):
            side = int(each.get_gid()[-1])
            at = [line[0, side - 1] for line in each.get_segments() if len(line) == 2]
            found.rug(floats(at), side, hex_colours(each.get_color()))
        elif len(places := np.ma.filled(each.get_offsets().astype(float), np.nan)):
            edge, face = hex_colours(each.get_edgecolor()), hex_colours(each.get_facecolor())
            x, y, shape = places[:, 0], places[:, 1], shape_of(each.get_paths()[0])
            found.points(x, y, shape, edge, face, each.get_sizes(), each.get_linewidths())
    for line in ax.lines:
        _line(found, line, ax)
    for name, axis in (("v", ax.xaxis), ("h", ax.yaxis)):
        found.put("grid", axis.get_tick_params().get("gridOn", False), lines=name)
    for patch in ax.patches:
        _patch(found, patch)
    for text in (each for each in ax.texts if each not in of_contours):
        _text(found, text)
    for box in (each for each in ax.get_children() if isinstance(each, legend.Legend)):
        _legend(found, box)
    found.texts("titles", title=ax.get_title(), xlabel=ax.get_xlabel(), ylabel=ax.get_ylabel())


def _named_ticks(found: Drawing, ax: Any) -> None:
    from matplotlib.ticker import FixedLocator, ScalarFormatter

    beside = (("y", each.yaxis) for each in ax.child_axes)
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis), *beside):
        formatter, locator = axis.get_major_formatter(), axis.get_major_locator()
        if isinstance(locator, FixedLocator) and not isinstance(formatter, ScalarFormatter):
            places = np.asarray(axis.get_majorticklocs(), dtype=float)
            found.put("names on an axis", at=places, name=formatter.format_ticks(places), axis=name)
        if isinstance(bare := axis.get_minor_locator(), FixedLocator):
            found.put("bare ticks", at=floats(bare()), axis=name)
    is_upright = ax.xaxis.get_major_ticks(1)[0].label1.get_rotation() == 90
    found.put("upright names", is_upright and len(ax.get_xticks()) > 0, angle=90.0)


def _frame(found: Drawing, ax: Any, is_file: bool) -> None:
    rows, columns, at, _ = ax.get_subplotspec().get_geometry()
    earlier = ax.figure.axes[: ax.figure.axes.index(ax)]
    found.put(
        "panels",
        place=f"{at // columns + 1} {at % columns + 1} of {rows} {columns}",
        file=is_file,
        over=any(each.get_subplotspec() is ax.get_subplotspec() for each in earlier),
        square=ax.get_box_aspect() == 1,
    )
    found.put(
        "files",
        is_file,
        **dict(zip(("width", "height"), rounded(ax.figure.get_size_inches()), strict=True)),
    )
    aspect = np.nan if ax.get_aspect() == "auto" else ax.get_aspect()
    found.put("axes", scales=f"{ax.get_xscale()} {ax.get_yscale()}", aspect=aspect)
    found.windows.append(np.array([ax.get_xlim(), ax.get_ylim()]))
    _named_ticks(found, ax)
    if ax is ax.figure.axes[-1]:
        found.texts("titles", page=ax.figure.get_suptitle())


def of_python(earlier: Any, panels: Sequence[tuple[Any, bool]]) -> Drawing:
    """`earlier` stands for the axes of an earlier statement. Each new one is in a file, or not."""
    found = Drawing()
    if earlier:
        add_artists(found, earlier)
        _named_ticks(found, earlier)
    for ax, is_file in panels:
        found.panel += 1
        _frame(found, ax, is_file)
        add_artists(found, ax)
    return found
