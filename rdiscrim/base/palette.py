"""R's colours, plotting symbols and line types, as matplotlib spells them."""

from __future__ import annotations

import colorsys
import functools
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.values import Values, Vector, as_vector, kind_of
from rdiscrim.errors import RDiscrimError, require

_PALETTE = ("#000000", "#df536b", "#61d04f", "#2297e6", "#28e2e5", "#cd0bbc", "#f5c710", "#9e9e9e")
_LINE_TYPES = ("blank", "solid", "dashed", "dotted", "dotdash", "longdash", "twodash")
LINE_STYLES = ("None", "-", "--", ":", "-.", (0, (7, 3)), (0, (2, 2, 6, 2)))
# Each symbol's marker, and what fills it: nothing, its colour, or the background colour.
SYMBOLS: dict[int | str, tuple[str, str]] = {
    **{pch: (marker, "none") for pch, marker in {0: "s", 1: "o", 2: "^", 5: "D", 6: "v"}.items()},
    **{
        pch: (marker, "col") for pch, marker in zip((3, 4, *range(15, 21)), "+xso^Do.", strict=True)
    },
    **{pch: (marker, "bg") for pch, marker in enumerate("osD^v", 21)},
    ".": (",", "col"),
    "+": ("+", "col"),
    "*": ("*", "col"),
}
QUALITATIVE = ("Accent", "Dark2", "Paired", "Pastel1", "Pastel2", "Set1", "Set2", "Set3")
# The symbols that are two markers, one over the other.
OVERLAID = {7: "sx", 8: "+x", 9: "D+", 10: "o+", 11: "^v", 12: "s+", 13: "ox", 14: "s^"}


@functools.cache
def _named_colours() -> dict[str, str]:
    """X11's, which R has."""
    pairs = Path(__file__).with_name("colours.txt").read_text("ascii").split()
    return dict(pair.split("=") for pair in pairs)


def colour(col: Any) -> str:
    if pd.isna(col) or col in ("transparent", "NA", 0, "0"):
        return "none"
    if not isinstance(col, str) or col.isdigit():
        if int(col) > 0:
            return _PALETTE[(int(col) - 1) % len(_PALETTE)]
    elif re.fullmatch(r"#([0-9a-fA-F]{2}){3,4}", col):
        return col.lower()
    elif found := _named_colours().get(col.lower().replace(" ", "").replace("grey", "gray")):
        return f"#{found}"
    raise RDiscrimError(f"{col!r} is none of R's colours.")


def rgb(*parts: float, top: float = 1) -> str:
    """R's `rgb`: red, green, blue and perhaps opacity, each from 0 to `top`, as "#RRGGBB"."""
    if not all(0 <= part <= top for part in parts):
        raise RDiscrimError(f"the parts of a colour must be from 0 to {top}.")
    levels = (int(part) if top == 255 else int(255 * (part / top) + 0.5) for part in parts)
    return "#" + bytes(levels).hex().upper()


def _parts(col: Any) -> list[int]:
    if (code := colour(col)) == "none":
        raise RDiscrimError("a colour that is missing or transparent has no red, green and blue.")
    return list(bytes.fromhex(code[1:].ljust(8, "f")))


def adjustcolor(col: Values, alpha_f: float = 1) -> Vector:
    """R's `adjustcolor`: the colours with their opacity times `alpha_f`."""
    shares = np.array(list(map(_parts, codes(col)))) / 255 * [1, 1, 1, alpha_f]
    return pd.Series([rgb(*each) for each in shares.clip(0, 1)], dtype=str)


def rainbow(n: int, end: float | None = None) -> Vector:
    """R's `rainbow`: `n` full colours, at equal steps around the circle from red to `end`."""
    hues = np.linspace(0, max(n - 1, 1) / max(n, 1) if end is None else end, n)
    return pd.Series([rgb(*colorsys.hsv_to_rgb(hue, 1, 1)) for hue in hues], dtype=str)


def brewer_pal(n: int, name: str) -> Vector:
    """RColorBrewer's `brewer.pal` for the qualitative palettes, which gives three or more."""
    parts = require("matplotlib", "plot").colormaps[name].colors
    return pd.Series([rgb(*each) for each in parts[: max(n, 3)]], dtype=str)


def codes(x: Values) -> list[Any]:
    """The values, and for a factor its levels' numbers, as R's graphics read it."""
    vector = as_vector(x)
    if kind_of(vector) == "factor":
        vector = (vector.cat.codes + 1).where(vector.notna())
    return [None if pd.isna(each) else each for each in vector.tolist()]


def colours(col: Values) -> list[str]:
    """R's colours for matplotlib: by name, by number in R's palette, or by a factor's level."""
    return list(map(functools.cache(colour), codes(col)))


@functools.cache
def _overlaid(markers: str) -> Any:
    styles = map(require("matplotlib.markers", "plot").MarkerStyle, markers)
    paths = [each.get_path().transformed(each.get_transform()) for each in styles]
    return paths[0].make_compound_path(*paths)


@functools.cache
def _letter(character: str) -> Any:
    outline = require("matplotlib.textpath", "plot").TextPath((0, 0), character)
    middle = outline.get_extents().get_points().mean(axis=0)
    return require("matplotlib.path", "plot").Path(outline.vertices - middle, outline.codes)


def symbol(pch: Any) -> tuple[Any, str]:
    """Of a text, R draws the first character."""
    if isinstance(pch, str) and pch[:1].isascii() and pch[:1].isalnum():
        return _letter(pch[0]), "col"
    if pch in OVERLAID:
        return _overlaid(OVERLAID[pch]), "none"
    if pch not in SYMBOLS:
        raise RDiscrimError(f"matplotlib has no marker like R's pch = {pch!r}.")
    return SYMBOLS[pch]


def _traced(pch: int) -> tuple[tuple[float, float], ...]:
    """A hollow outline runs there and back, and so encloses nothing. Strokes meet in the middle."""
    marker, fill = symbol(pch)
    style = require("matplotlib.markers", "plot").MarkerStyle(marker)
    lines = style.get_path().to_polygons(
        style.get_transform().frozen().scale(100), closed_only=False
    )
    points = (
        [(0, 0), *(each for line in lines for each in (*line, (0, 0)))]
        if lines[1:]
        else [*lines[0]]
    )
    points += points[::-1] if fill == "none" else []
    return tuple((round(float(x), 1), round(float(y), 1)) for x, y in points)


def shapes(pch: Values) -> list[Any]:
    """R's symbols for plotnine's `scale_shape_manual`, whose own markers are never hollow."""
    numbers = codes(pch)
    if all(symbol(each)[1] != "none" for each in numbers):
        return [symbol(each)[0] for each in numbers]
    if not set(numbers) <= {*range(7), 8, *range(15, 20)}:
        raise RDiscrimError(f"plotnine cannot draw the symbols {numbers} in one scale.")
    return list(map(_traced, numbers))


def point_style(pch: Any, col: Any, bg: Any = "none", cex: float = 1) -> dict[str, Any]:
    """The arguments of `scatter` for one symbol, with colours that are matplotlib's already."""
    marker, fill = symbol(pch)
    inside = {"none": "none", "bg": bg}.get(fill)
    style = {"color": col} if fill == "col" else {"facecolors": inside, "edgecolors": col}
    size = round((1 if pch == "." else 36) * cex**2, 10)
    return (
        style | ({} if marker == "o" else {"marker": marker}) | ({} if size == 36 else {"s": size})
    )


def line_style(lty: Any) -> Any:
    """After 6, R's numbers begin again at 1."""
    number = _LINE_TYPES.index(lty) if lty in _LINE_TYPES else 0 if pd.isna(lty) else lty
    if isinstance(number, str) or number < 0 or number % 1:
        raise RDiscrimError(f"matplotlib has no line style like R's lty = {lty!r}.")
    return LINE_STYLES[int(number and (number - 1) % 6 + 1)]
