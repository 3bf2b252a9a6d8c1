"""The marks of R's display list."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.base import palette
from rdiscrim.base.clustering import Tree
from rdiscrim.base.dendrograms import draw_tree
from rdiscrim.base.graphics import alignment
from rdiscrim.base.scatter_matrix import CEX_OF_PAIRS
from rdiscrim.migration.migrate.figures.artists import add_artists
from rdiscrim.migration.migrate.figures.drawing import (
    Drawing,
    is_box,
    outline_of,
    rounded,
)
from rdiscrim.migration.migrate.figures.marks import NotDrawn, floats
from rdiscrim.migration.run.run_records import Step

_BLACK = ["#000000ff"]
_GRID = ["#d3d3d3ff"], ["dotted"]
_MEASURING = ("C_strWidth", "C_strHeight")
# What is compared of a step, and then what the graphics functions pass along to no effect.
_KNOWN = {
    "kind", "device", "x", "y", "z", "xlim", "ylim", "log", "asp", "type", "title", "xlabel",
    "ylabel", "a", "b", "h", "v", "labels", "adj", "pos", "side", "at", "x0", "y0", "x1", "y1",
    "text", "outer", "levels", "drawlabels", "las", "lwd", "lty", "cex", "bg", "pch", "col",
    "border",
    "untf", "offset", "line", "labcex", "method", "vfont", "font", "xpd", "lend", "xaxs", "yaxs",
    "cex.axis", "cex.lab", "cex.main", "font.lab", "font.main", "bty", "xaxt", "yaxt", "length",
    "merge", "height", "hang", "steps", "angle", "code", "tck", "col.ticks",
    "tick", "lwd.ticks", "col.line", "padj", "extent", "main", "xlab", "ylab", "sub", "col.lab",
    "col.main",
}  # fmt: skip


def _symbols(step: Step) -> tuple[list[str], Any, Any, Any]:
    size = len(step["x"])
    known = {
        each: ("", "none") if each is None else palette.symbol(each) for each in {*step["pch"]}
    }
    outlines = {
        each: "" if marker == "" else outline_of(marker) for each, (marker, _) in known.items()
    }
    fills = np.resize([known[each][1] for each in step["pch"]], size)
    edge, back = (np.resize(step.get(name, ["none"]), size) for name in ("col", "bg"))
    face = np.select([fills == "col", fills == "bg"], [edge, back], "none")
    unit = np.resize([1 if each == "." else 36 for each in step["pch"]], size)
    return (
        [outlines[each] for each in step["pch"]],
        edge,
        face,
        unit * np.resize(step["cex"], size) ** 2,
    )


def _stroke(step: Step) -> tuple[list[str], list[str], np.ndarray]:
    styles = [str(palette.line_style(each)) for each in step.get("lty", [1])]
    return step.get("col", _BLACK), styles, floats(step.get("lwd", [1]))


def _legend_of_r(found: Drawing, steps: Sequence[Step]) -> None:
    """Its last step writes the labels, and a step for each kind of key comes before that."""
    labels = ["NA" if each is None else each for each in steps[-1]["labels"]]
    rows = {"row": np.arange(len(labels)), "label": labels}
    found.put("legend", **rows, colour=steps[-1].get("col", _BLACK))
    for step in steps[:-1]:
        if step["kind"] == "C_text":
            found.texts("legend's title", title=step["labels"][0])
        elif step["kind"] == "C_rect" and step["col"] != ["none"] and step["col"] != ["#ffffffff"]:
            found.put("legend's boxes", **rows, colour=step["col"])
        elif step["kind"] in ("C_segments", "C_plotXY"):
            _keys_of_r(found, step, steps[-1])


def _keys_of_r(found: Drawing, step: Step, labels: Step) -> None:
    """A key belongs to the nearest label on its right, where a reversed axis has less."""
    x, y = (floats(step.get(name) or step.get(f"{name}0", [])) for name in "xy")
    gaps = floats(labels["x"]) - x[:, None]
    gaps = -gaps if (gaps[:, -1] < 0).all() else gaps
    is_level = np.isclose(floats(labels["y"]), y[:, None], 1e-12, 0)
    rows = np.where(is_level & (gaps > 0), gaps, np.inf).argmin(axis=1)
    if step["kind"] == "C_segments":
        colour, style, width = _stroke(step)
        found.put(
            "legend's lines",
            np.array(style) != "None",
            row=rows,
            colour=colour,
            style=style,
            width=width,
        )
    else:
        shape, edge, face, _ = _symbols(step)
        found.put("legend's points", row=rows, symbol=shape, colour=edge, fill=face)


def _text_of_r(found: Drawing, step: Step, is_of_pairs: bool) -> None:
    size = max(len(step["x"]), len(step["labels"]))
    x, y = (np.resize(floats(step[name]), size) for name in "xy")
    labels = np.resize(np.array(step["labels"], dtype=object), size)
    side = " ".join(alignment(step.get("adj", 0.5), step.get("pos", [None])[0]))
    shown = np.isfinite(x + y) & np.array([each is not None for each in labels])
    scale = 1.0 if is_of_pairs and size == 1 else floats(step["cex"])
    found.put(
        "labels",
        shown,
        x=x,
        y=y,
        label=labels,
        colour=step.get("col", _BLACK),
        side=side,
        size=scale,
        font=floats(step.get("font", [1])),
    )


def _margin_of_r(found: Drawing, step: Step) -> None:
    """Its colour, size and place along the side are NA unless they are given."""
    along = np.nan_to_num(floats(step["adj"]), nan=0.5)
    colour = _BLACK if step["col"] == ["none"] else step["col"]
    side = floats(step["side"])
    if step["at"] == [None]:
        found.put("margins", text=step["text"], side=side, along=along, colour=colour)
        return
    size = max(len(step[name]) for name in ("text", "at", "col"))
    texts, at = (
        np.resize(each, size) for each in (list(map(str, step["text"])), floats(step["at"]))
    )
    end = [alignment(each, None)[0] for each in along]
    found.put("texts along an axis", text=texts, side=side, colour=colour, at=at, end=end)


def _polygons_of_r(found: Drawing, step: Step) -> None:
    """NA parts them, and each has the next of the colours."""
    corners = np.array([floats(step["x"]), floats(step["y"])])
    is_known = np.isfinite(corners).all(axis=0)
    parts = np.cumsum(~is_known)
    looks = step.get("col", ["none"]), step.get("border", _BLACK), *_stroke(step)[1:]
    for at, part in enumerate(np.unique(parts[is_known])):
        x, y = corners[:, is_known & (parts == part)]
        face, edge, style, width = (each[at % len(each)] for each in looks)
        if is_box(x, y):
            edge = "none" if style == "None" else edge
            found.boxes([[x.min()], [y.min()], [x.max()], [y.max()]], face, edge)
        elif {face, edge} != {"none"}:
            found.polygon(x, y, face, edge, style, width)


def _tree_of_r(found: Drawing, step: Step) -> None:
    """R records the tree, and not its lines. Its limits depend on the device."""
    from matplotlib.figure import Figure

    merge, order = np.reshape(step["merge"], (2, -1)).T, np.argsort(step["x"]) + 1
    tree = Tree(merge, floats(step["height"]), order, step["labels"], "")
    looks = (step.get(name, [1])[0] for name in ("hang", "cex", "col", "lwd"))
    draw_tree(ax := Figure().add_subplot(), tree, *looks)
    add_artists(found, ax)
    found.windows.append(np.full((2, 2), np.nan))
    found.put("axes", scales="linear linear", aspect=np.nan)


def _step_of_r(found: Drawing, step: Step, is_of_pairs: bool) -> None:
    from matplotlib.figure import Figure

    kind, x, y = step["kind"], floats(step.get("x", [])), floats(step.get("y", []))
    ends = [floats(step.get(name, [])) for name in ("x0", "y0", "x1", "y1")]
    if kind == "C_plot_window":
        if step.get("xaxs") == step.get("yaxs") == ["i"]:
            found.fitted.add(len(found.windows))
        found.windows.append(floats([*step["xlim"], *step["ylim"]]).reshape(2, 2))
        scales = " ".join("log" if axis in step["log"][0] else "linear" for axis in "xy")
        found.put("axes", scales=scales, aspect=floats(step["asp"]))
    elif kind == "C_plotXY" and step["type"][0] in "plbon":
        if step["type"][0] in "lbo":
            found.segments([x[:-1], y[:-1], x[1:], y[1:]], *(each[:1] for each in _stroke(step)))
        if step["type"][0] in "pbo" and len(x):
            shape, edge, face, area = _symbols(step)
            scale = CEX_OF_PAIRS**2 if is_of_pairs else 1
            found.points(x, y, shape, edge, face, area * scale, step["lwd"])
    elif kind == "C_plotXY" and step["type"] == ["h"]:
        colour, style, width = _stroke(step)
        found.segments([x, np.zeros(1), x, y], colour, style[:1], width[:1])
    elif kind == "C_dend":
        _tree_of_r(found, step)
    elif kind == "C_segments":
        found.segments(ends, *_stroke(step)) if len(ends[0]) else None
    elif kind == "C_arrows" and step["code"] == [2]:
        found.arrows(ends, *_stroke(step))
    elif kind == "C_rect":
        found.boxes(ends, step.get("col", ["none"]), step.get("border", _BLACK))
    elif kind == "C_polygon":
        _polygons_of_r(found, step)
    elif kind == "C_abline" and (step.get("col"), step.get("lty")) == _GRID:
        for name in step.keys() & {"h", "v"}:  # at the ticks, which matplotlib chooses otherwise
            found.put("grid", lines=name)
    elif kind == "C_abline":
        colour, style, width = _stroke(step)
        found.extents["straight lines", "at"].extend(step.get("extent", [0]))
        if "a" in step and "b" not in step:  # abline(c(a, b))
            step = step | {"a": step["a"][:1], "b": step["a"][1:2]}
        for name in step.keys() & {"a", "h", "v"}:
            slope = floats(step["b"]) if name == "a" else 0.0 if name == "h" else np.inf
            found.put(
                "straight lines",
                at=floats(step[name]),
                slope=slope,
                colour=colour,
                style=style,
                width=width,
            )
    elif kind == "C_text":
        _text_of_r(found, step, is_of_pairs) if len(x) and "labels" in step else None
    elif kind == "C_title":
        found.texts(
            "titles",
            **{n: "\n".join(filter(None, step.get(n, []))) for n in ("title", "xlabel", "ylabel")},
        )
        if any(step.get("sub", ())):
            found.put("margins", text=step["sub"], side=1.0, along=0.5, colour=_BLACK)
    elif kind == "C_mtext" and step["outer"] == [True] and is_of_pairs:
        found.texts("titles", page=step["text"][0])
    elif kind == "C_mtext" and step["outer"] == [False]:
        _margin_of_r(found, step)
    elif kind == "C_axis" and step.get("tck") == [0.03] and step["labels"] == [False]:
        found.rug(floats(step["at"]), step["side"][0], step["col.ticks"])
    elif kind == "C_axis" and "tck" not in step:
        if step.get("yx"[int(step["side"][0]) % 2] + "axt") == ["n"]:
            return
        if step.get("labels") == [False]:
            found.put("bare ticks", at=floats(step["at"]), axis="yx"[int(step["side"][0]) % 2])
            return
        if step.get("labels", [True]) != [True]:
            names = [str(each or "") for each in step["labels"]]
            found.put(
                "names on an axis",
                at=floats(step["at"]),
                name=names,
                axis="yx"[int(step["side"][0]) % 2],
            )
        found.put("upright names", step["side"] == [1] and step.get("las", [0])[0] > 1, angle=90.0)
    elif kind == "C_contour":
        colour, _, width = _stroke(step)
        z = floats(step["z"]).reshape(len(y), len(x))
        lines = (
            Figure()
            .add_subplot()
            .contour(
                x,
                y,
                z,
                floats(step["levels"]),
                colors=colour,
                linestyles=[palette.line_style(step.get("lty", [1])[0])],
                linewidths=width,
            )
        )
        is_seen = any(np.size(path.vertices) for path in lines.get_paths())
        found.contours(lines, step["drawlabels"][0] and is_seen)
    elif kind not in _MEASURING:
        raise NotDrawn(kind.removeprefix("C_"))


def of_r(steps: Sequence[Step]) -> Drawing:
    found, at, is_of_pairs = Drawing(), 0, False
    while at < len(steps):
        step = steps[at]
        if step["kind"] == "panel":
            unusual = set(step.get("unusual", ()))
            for name in sorted(unusual - {"new", "pty"}):
                raise NotDrawn(f"with par({name})")
            found.panel += 1
            row, column, rows, columns = step["place"]
            found.put(
                "panels",
                place=f"{row} {column} of {rows} {columns}",
                file=step["file"],
                over="new" in unusual,
                square="pty" in unusual,
            )
            found.put(
                "files",
                step["file"],
                **dict(zip(("width", "height"), rounded(step["inches"]), strict=True)),
            )
        elif further := step["kind"].startswith("C_") and step.keys() - _KNOWN:
            raise NotDrawn(f"with {min(further)}")
        elif step["kind"] in _MEASURING:
            end = next(
                (
                    n
                    for n in range(at, len(steps))
                    if steps[n]["kind"] == "C_text" and steps[n].get("adj") != [0.5, 0]
                ),
                at,
            )
            if steps[end].get("adj") == [0, 0.5] and all(
                s["kind"] != "panel" for s in steps[at:end]
            ):
                _legend_of_r(found, steps[at : end + 1])
                at = end
            else:
                is_of_pairs = True  # which fits the size of its names to the panels
        elif step["kind"] == "C_plotXY" and at and steps[at - 1].get("lty") == ["blank"]:
            _step_of_r(found, step | {"cex": [1]}, is_of_pairs)  # outliers shrink with the panels
        else:
            _step_of_r(found, step, is_of_pairs)
        at += 1
    return found
