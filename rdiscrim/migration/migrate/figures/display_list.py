"""The marks of R's display list, and those of matplotlib's artists, in the same form."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.base import palette
from rdiscrim.base.charts import CEX_OF_PAIRS
from rdiscrim.base.graphics import alignment
from rdiscrim.migration.migrate.figures.marks import Marks, NotDrawn, floats, hex_colours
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
    "angle", "code",
}  # fmt: skip
_MOST_PADDING = 0.05


def _outline(marker: Any) -> str:
    from matplotlib.markers import MarkerStyle

    style = MarkerStyle(marker)
    return _shape(style.get_path().transformed(style.get_transform()))


def _shape(path: Any) -> str:
    return str(hash((np.round(path.vertices, 6) + 0).tobytes()))


def _recycled(columns: Sequence[Any]) -> list[np.ndarray]:
    return [np.resize(each, max(map(len, columns))) for each in columns]


class Drawing(Marks):
    """`panel` numbers the one that is drawn on. 0 is that of an earlier statement."""

    def __init__(self) -> None:
        super().__init__()
        self.panel, self.windows = 0, list[np.ndarray]()

    def put(self, kind: str, shown: Any = True, /, **columns: Any) -> None:
        self.add(kind, shown, **columns, panel=self.panel)

    def points(
        self, x: Any, y: Any, shape: Any, edge: Any, face: Any, area: Any, width: Any
    ) -> None:
        shown = np.isfinite(x + y) & (np.resize(shape, len(x)) != "")
        self.put(
            "points",
            shown,
            x=x,
            y=y,
            symbol=shape,
            colour=edge,
            fill=face,
            size=np.asarray(area, float),
            width=np.asarray(width, float),
        )

    def segments(self, ends: Sequence[Any], colour: Any, style: Any, width: Any) -> None:
        x0, y0, x1, y1 = _recycled(ends)
        shown = np.isfinite(x0 + y0 + x1 + y1) & (np.resize(style, len(x0)) != "None")
        back = (x0 > x1) | ((x0 == x1) & (y0 > y1))
        x0, y0, x1, y1 = np.where(back, [x1, y1, x0, y0], [x0, y0, x1, y1])
        self.put(
            "lines", shown, x0=x0, y0=y0, x1=x1, y1=y1, colour=colour, style=style, width=width
        )

    def arrows(self, ends: Sequence[Any], colour: Any, style: Any, width: Any) -> None:
        x0, y0, x1, y1 = _recycled(ends)
        looks = {"colour": colour, "style": style, "width": width}
        self.put("arrows", np.isfinite(x0 + y0 + x1 + y1), x0=x0, y0=y0, x1=x1, y1=y1, **looks)

    def boxes(self, ends: Sequence[Any], face: Any, edge: Any) -> None:
        x0, y0, x1, y1 = _recycled(ends)
        sides = {"left": np.minimum(x0, x1), "right": np.maximum(x0, x1)}
        sides |= {"bottom": np.minimum(y0, y1), "top": np.maximum(y0, y1)}
        for kind, colour in (("boxes", face), ("outlines of boxes", edge)):
            shown = np.isfinite(x0 + y0 + x1 + y1) & (np.resize(colour, len(x0)) != "none")
            self.put(kind, shown, **sides, colour=colour)

    def texts(self, kind: str, **texts: Any) -> None:
        for name, text in texts.items():
            self.put(kind, bool(text), text=text or "", place=name)

    def contours(self, lines: Any, is_labelled: bool) -> None:
        for at, (level, path) in enumerate(zip(lines.levels, lines.get_paths(), strict=True)):
            colours, (x, y) = hex_colours(lines.get_edgecolor()), path.vertices.T
            self.put(
                "contours",
                x=x,
                y=y,
                level=float(level),
                colour=colours[at % len(colours)],
                width=float(np.ravel(lines.get_linewidth())[0]),
                style=str(lines.get_linestyle()[0][1]),
                labelled=is_labelled,
            )


# --- R


def _symbols(step: Step) -> tuple[list[str], Any, Any, Any]:
    size = len(step["x"])
    known = {
        each: ("", "none") if each is None else palette.symbol(each) for each in {*step["pch"]}
    }
    outlines = {
        each: "" if marker == "" else _outline(marker) for each, (marker, _) in known.items()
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
    styles = list(map(palette.line_style, step.get("lty", [1])))
    return step.get("col", _BLACK), styles, floats(step.get("lwd", [1]))


def _legend_of_r(found: Drawing, steps: Sequence[Step]) -> None:
    """Its last step writes the labels, and a step for each kind of key comes before that."""
    labels = ["NA" if each is None else each for each in steps[-1]["labels"]]
    rows = {"row": np.arange(len(labels)), "label": labels}
    found.put("legend", **rows)
    for step in steps[:-1]:
        if step["kind"] == "C_text":
            found.texts("legend's title", title=step["labels"][0])
        elif step["kind"] == "C_rect" and step["col"] != ["none"] and step["col"] != ["#ffffffff"]:
            found.put("legend's boxes", **rows, colour=step["col"])
        elif step["kind"] in ("C_segments", "C_plotXY"):
            _keys_of_r(found, step, steps[-1])


def _keys_of_r(found: Drawing, step: Step, labels: Step) -> None:
    """A key belongs to the nearest label on its right."""
    x, y = (floats(step.get(name) or step.get(f"{name}0", [])) for name in "xy")
    gaps = floats(labels["x"]) - x[:, None]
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
    scale = 1.0 if is_of_pairs else floats(step["cex"])
    found.put(
        "labels",
        shown,
        x=x,
        y=y,
        label=labels,
        colour=step.get("col", _BLACK),
        side=side,
        size=scale,
    )


def _step_of_r(found: Drawing, step: Step, is_of_pairs: bool) -> None:
    from matplotlib.figure import Figure

    kind, x, y = step["kind"], floats(step.get("x", [])), floats(step.get("y", []))
    ends = [floats(step.get(name, [])) for name in ("x0", "y0", "x1", "y1")]
    if kind == "C_plot_window":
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
    elif kind == "C_segments":
        found.segments(ends, *_stroke(step)) if len(ends[0]) else None
    elif kind == "C_arrows" and step["code"] == [2]:
        found.arrows(ends, *_stroke(step))
    elif kind == "C_rect":
        found.boxes(ends, step.get("col", ["none"]), step.get("border", _BLACK))
    elif kind == "C_polygon" and len(x) == 4 and max(len({*x}), len({*y})) <= 2:
        edge = ["none"] if step["lty"] == ["blank"] else step.get("border", _BLACK)
        found.boxes([[x.min()], [y.min()], [x.max()], [y.max()]], step.get("col", ["none"]), edge)
    elif kind == "C_abline" and (step.get("col"), step.get("lty")) == _GRID:
        for name in step.keys() & {"h", "v"}:  # at the ticks, which matplotlib chooses otherwise
            found.put("grid", lines=name)
    elif kind == "C_abline":
        colour, style, width = _stroke(step)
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
        _text_of_r(found, step, is_of_pairs) if len(x) else None
    elif kind == "C_title":
        found.texts(
            "titles",
            **{n: "\n".join(filter(None, step.get(n, []))) for n in ("title", "xlabel", "ylabel")},
        )
    elif kind == "C_mtext" and step["outer"] == [True] and is_of_pairs:
        found.texts("titles", page=step["text"][0])
    elif kind == "C_axis":
        if step.get("yx"[int(step["side"][0]) % 2] + "axt") == ["n"]:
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
        colour, style, width = _stroke(step)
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
                linestyles=style[0],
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
            for name in step.get("unusual", ()):
                raise NotDrawn(f"with par({name})")
            found.panel += 1
            row, column, rows, columns = step["place"]
            found.put("panels", place=f"{row} {column} of {rows} {columns}", file=step["file"])
            found.put(
                "files",
                step["file"],
                **dict(zip(("width", "height"), _rounded(step["inches"]), strict=True)),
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


def _rounded(inches: Any) -> np.ndarray:
    return np.round(floats(inches), 1)


# --- matplotlib


def _line(found: Drawing, line: Any, ax: Any) -> None:
    x, y = np.asarray(line.get_xydata(), dtype=float).T
    stroke = {
        "colour": hex_colours(line.get_color()),
        "style": line.get_linestyle(),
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
    return _outline(line.get_marker()), hex_colours(edge), hex_colours(face)


def _legend(found: Drawing, box: Any) -> None:
    found.texts("legend's title", title=box.get_title().get_text())
    for row, (text, key) in enumerate(zip(box.get_texts(), box.legend_handles, strict=True)):
        found.put("legend", row=row, label=text.get_text())
        if not hasattr(key, "get_marker"):
            found.put(
                "legend's boxes",
                row=row,
                label=text.get_text(),
                colour=hex_colours(key.get_facecolor()),
            )
            continue
        style, width = key.get_linestyle(), float(key.get_linewidth())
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


def _artists(found: Drawing, ax: Any) -> None:
    from matplotlib import legend, rcParams

    of_contours = [text for each in ax.collections for text in getattr(each, "labelTexts", ())]
    for each in ax.collections:
        if hasattr(each, "levels"):
            found.contours(each, bool(each.labelTexts))
        elif len(places := np.ma.filled(each.get_offsets().astype(float), np.nan)):
            edge, face = hex_colours(each.get_edgecolor()), hex_colours(each.get_facecolor())
            x, y, shape = places[:, 0], places[:, 1], _shape(each.get_paths()[0])
            found.points(x, y, shape, edge, face, each.get_sizes(), each.get_linewidths())
    for line in ax.lines:
        _line(found, line, ax)
    for name, axis in (("v", ax.xaxis), ("h", ax.yaxis)):
        found.put("grid", axis.get_tick_params().get("gridOn", False), lines=name)
    for patch in ax.patches:
        corners = patch.get_patch_transform().transform(patch.get_path().vertices[:4])
        ends = [[each] for each in (*corners.min(axis=0), *corners.max(axis=0))]
        found.boxes(ends, hex_colours(patch.get_facecolor()), hex_colours(patch.get_edgecolor()))
    for text in (each for each in ax.texts if each not in of_contours):
        if arrow := getattr(text, "arrow_patch", None):
            stroke = (
                hex_colours(arrow.get_edgecolor()),
                arrow.get_linestyle(),
                arrow.get_linewidth(),
            )
            found.arrows([[float(each)] for each in (*text.xyann, *text.xy)], *stroke)
            continue
        x, y = np.asarray(getattr(text, "xy", text.get_position()), dtype=float)
        side, size = f"{text.get_ha()} {text.get_va()}", text.get_size() / rcParams["font.size"]
        found.put(
            "labels",
            x=x,
            y=y,
            label=text.get_text(),
            colour=hex_colours(text.get_color()),
            side=side,
            size=size,
        )
    for box in (each for each in ax.get_children() if isinstance(each, legend.Legend)):
        _legend(found, box)
    found.texts("titles", title=ax.get_title(), xlabel=ax.get_xlabel(), ylabel=ax.get_ylabel())


def _named_ticks(found: Drawing, ax: Any) -> None:
    from matplotlib.ticker import FixedLocator, ScalarFormatter

    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        formatter, locator = axis.get_major_formatter(), axis.get_major_locator()
        if isinstance(locator, FixedLocator) and not isinstance(formatter, ScalarFormatter):
            places = np.asarray(axis.get_majorticklocs(), dtype=float)
            found.put("names on an axis", at=places, name=formatter.format_ticks(places), axis=name)
    is_upright = ax.xaxis.get_major_ticks(1)[0].label1.get_rotation() == 90
    found.put("upright names", is_upright and len(ax.get_xticks()) > 0, angle=90.0)


def _frame(found: Drawing, ax: Any, is_file: bool) -> None:
    rows, columns, at, _ = ax.get_subplotspec().get_geometry()
    found.put(
        "panels", place=f"{at // columns + 1} {at % columns + 1} of {rows} {columns}", file=is_file
    )
    found.put(
        "files",
        is_file,
        **dict(zip(("width", "height"), _rounded(ax.figure.get_size_inches()), strict=True)),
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
        _artists(found, earlier)
        _named_ticks(found, earlier)
    for ax, is_file in panels:
        found.panel += 1
        _frame(found, ax, is_file)
        _artists(found, ax)
    return found


def have_same_limits(ours: Drawing, theirs: Drawing) -> bool:
    """R's limits, with at most R's own padding at each end, unless an aspect lengthens them."""
    for table, *windows in zip(theirs.tables["axes"], ours.windows, theirs.windows, strict=True):
        most = _MOST_PADDING if table["aspect"].isna().all() else np.inf
        for scale, mine, wanted in zip(table["scales"][0].split(), *windows, strict=True):
            mine, wanted = np.log([mine, wanted]) if scale == "log" else (mine, wanted)
            padding = (mine - wanted) * [-1, 1] / (wanted[1] - wanted[0] or np.nan)
            if (padding < -1e-9).any() or (padding > most).any():
                return False
    return True
