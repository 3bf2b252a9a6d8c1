"""The marks of a base figure, in the form in which R's and matplotlib's are compared."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.base.box_cox import LEVEL_LABEL
from rdiscrim.migration.migrate.figures.marks import Marks, floats, hex_colours

_MOST_PADDING = 0.05


def outline_of(marker: Any) -> str:
    from matplotlib.markers import MarkerStyle

    style = MarkerStyle(marker)
    return shape_of(style.get_path().transformed(style.get_transform()))


def shape_of(path: Any) -> str:
    return str(hash((np.round(path.vertices, 6) + 0).tobytes()))


def _recycled(columns: Sequence[Any]) -> list[np.ndarray]:
    return [np.resize(each, max(map(len, columns))) for each in columns]


def is_box(x: np.ndarray, y: np.ndarray) -> bool:
    return len(x) == 4 and max(len({*x}), len({*y})) <= 2


class Drawing(Marks):
    """`panel` numbers the one that is drawn on. 0 is that of an earlier statement.

    The `fitted` windows have one scale across and up, so that R's margins decide their size.
    """

    def __init__(self) -> None:
        super().__init__()
        self.panel, self.windows = 0, list[np.ndarray]()
        self.fitted = set[int]()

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

    def polygon(self, x: Any, y: Any, face: Any, edge: Any, style: Any, width: Any) -> None:
        if len(x) > 1 and (x[0], y[0]) == (x[-1], y[-1]):
            x, y = x[:-1], y[:-1]
        looks = {"fill": face, "colour": edge, "style": style, "width": width}
        self.put("polygons", x=x, y=y, next_x=np.roll(x, -1), next_y=np.roll(y, -1), **looks)

    def rug(self, at: Any, side: Any, colour: Any) -> None:
        self.put("rug", np.isfinite(at), at=at, side=float(side), colour=colour)

    def texts(self, kind: str, **texts: Any) -> None:
        for name, text in texts.items():
            self.put(kind, bool(text), text=text or "", place=name)

    def forget_device(self, has_tree: bool) -> None:
        """R places two marks by its device's inches: `boxcox`'s label, and a tree's boxes' foot.

        Under a tree it writes the code that made it, unless the script has a text for there.
        """
        for table in self.tables.get("labels", ()):
            table.loc[table["label"] == LEVEL_LABEL, ["x", "y"]] = 0.0
        for table in self.tables.get("outlines of boxes", ()) if has_tree else ():
            table["bottom"] = 0.0
        if has_tree and "titles" in self.tables:
            self.tables["titles"] = [t[t["place"] != "xlabel"] for t in self.tables["titles"]]
        for table in self.tables.pop("margins", ()) if has_tree else ():
            self.add("margins", table["side"] != 1, **table)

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


def rounded(inches: Any) -> np.ndarray:
    return np.round(floats(inches), 1)


def have_same_limits(ours: Drawing, theirs: Drawing) -> bool:
    """R's limits, with at most R's own padding at each end, unless an aspect lengthens them."""
    panels = zip(theirs.tables["axes"], ours.windows, theirs.windows, strict=True)
    for at, (table, *windows) in enumerate(panels):
        if at in theirs.fitted:
            mine, wanted = (each.mean(axis=1) for each in windows)
            if not np.allclose(mine, wanted, 0, 1e-9 * np.ptp(windows[1])):
                return False
            continue
        most = _MOST_PADDING if table["aspect"].isna().all() else np.inf
        for scale, mine, wanted in zip(table["scales"][0].split(), *windows, strict=True):
            mine, wanted = np.log([mine, wanted]) if scale == "log" else (mine, wanted)
            padding = (mine - wanted) * [-1, 1] / (wanted[1] - wanted[0] or np.nan)
            if (padding < -1e-9).any() or (padding > most).any():
                return False
    return True
