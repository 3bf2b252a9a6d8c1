"""The look that the plots share: axes, colours, markers and fonts."""

from __future__ import annotations

import functools
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing, require, warn
from rdiscrim.rformat import label, width

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    class Panel(Axes):
        """Axes on a whole figure, so that a type checker accepts `.figure.savefig`."""

        figure: Figure


AxesLike: TypeAlias = "Axes | Sequence[Axes] | Array"

# Okabe and Ito's colours, which stay distinct under colour blindness. Markers differ too.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#999999")
_MARKERS = "o^sDvPX<>"
_CJK_FONTS = (
    "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "Source Han Sans CN",
    "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "Heiti SC", "SimHei",
    "WenQuanYi Micro Hei", "WenQuanYi Zen Hei", "Noto Sans CJK JP", "Arial Unicode MS",
    "Droid Sans Fallback", "SimSun", "AR PL UMing CN",
)  # fmt: skip
MOST_PANELS = 45
_LEGEND_ROWS = 16
_USES_PYPLOT = ContextVar("uses_pyplot", default=True)
_LOOKS = ContextVar[tuple[Sequence[Any], Sequence[Any]]]("looks", default=(_COLOURS, _MARKERS))


def colour(k: int) -> Any:
    colours = _LOOKS.get()[0]
    return colours[k % len(colours)]


def _for_each(
    groups: Sequence[Any], given: Any, name: str, reading: Callable[[Any], Any]
) -> list[Any]:
    if hasattr(given, "items"):
        by_label = {label(group): each for group, each in given.items()}
        given = [by_label[label(group)] for group in groups if label(group) in by_label]
    if isinstance(given, str) or not hasattr(given, "__len__") or len(given) != len(groups):
        raise RDiscrimError(
            f"'{name}' needs one for each group: {listing(list(map(label, groups)))}."
        )
    for each in given:
        try:
            reading(each)
        except ValueError:
            raise RDiscrimError(f"matplotlib does not know {each!r} in '{name}'.") from None
    return list(given)


@contextmanager
def looks(groups: Sequence[Any], colours: Any, markers: Any) -> Iterator[None]:
    """Draw the groups with the user's colours and markers, where these are given."""
    as_colour = require("matplotlib.colors", "plot").to_rgba
    as_marker = require("matplotlib.markers", "plot").MarkerStyle
    colours = _COLOURS if colours is None else _for_each(groups, colours, "colours", as_colour)
    markers = _MARKERS if markers is None else _for_each(groups, markers, "markers", as_marker)
    token = _LOOKS.set((colours, markers))
    try:
        yield
    finally:
        _LOOKS.reset(token)


@contextmanager
def without_pyplot() -> Iterator[None]:
    """New figures are unknown to pyplot: they choose no backend, and are never shown or open."""
    token = _USES_PYPLOT.set(False)
    try:
        yield
    finally:
        _USES_PYPLOT.reset(token)


def _new_figure(size: tuple[float, float]) -> Any:
    if _USES_PYPLOT.get():
        return require("matplotlib.pyplot", "plot").figure(figsize=size, layout="constrained")
    return require("matplotlib.figure", "plot").Figure(figsize=size, layout="constrained")


def panels(
    ax: Any,
    rows: int,
    columns: int,
    size: tuple[float, float],
    needed: int | None = None,
    **shared: Any,
) -> Array:
    """A flat array of axes: the user's, or a new grid of panels of `size` inches."""
    needed = rows * columns if needed is None else needed
    if needed > MOST_PANELS:
        raise RDiscrimError(
            f"this plot would have {needed} panels, and the limit is {MOST_PANELS}. Plot fewer."
        )
    if ax is None:
        figure = _new_figure((size[0] * columns + 0.8, size[1] * rows + 0.6))
        ax = figure.subplots(rows, columns, **shared)
        for spare in np.ravel(ax)[needed:]:
            figure.delaxes(spare)
    axes = np.ravel(ax)[:needed]
    if len(axes) < needed or not all(hasattr(each, "spines") for each in axes):
        raise RDiscrimError(
            f"this plot needs {needed} matplotlib axes in 'ax'. Leave it out to get new ones."
        )
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
    return axes


def scatter_groups(ax: Any, points: Array, codes: Array, groups: Sequence[Any]) -> list[Any]:
    """One collection of markers for each group, in level order."""
    from matplotlib.markers import MarkerStyle

    many, markers = len(points) > 2000, _LOOKS.get()[1]
    filled = [MarkerStyle(each).is_filled() for each in markers]
    return [
        ax.scatter(
            *points[codes == k].T,
            s=4 if many else 24,
            color=colour(k),
            marker=markers[k % len(markers)],
            alpha=0.5 if many else 0.9,
            edgecolors="white" if filled[k % len(markers)] else None,
            linewidths=(0 if many else 0.4) if filled[k % len(markers)] else 1,
            rasterized=many,
            label=label(group),
            zorder=2,
        )
        for k, group in enumerate(groups)
    ]


def legend(owner: Any, handles: Sequence[Any], title: str | None = None, **place: Any) -> None:
    """A legend on an axes or a figure. Texts are set afterwards, or a leading _ would hide them."""
    box = owner.legend(handles, ["x"] * len(handles), title=title, frameon=False, **place)
    for text, handle in zip(box.get_texts(), handles, strict=True):
        text.set_text(handle.get_label())


def group_legend(panel: Any, handles: Sequence[Any], title: str | None, outside: bool) -> None:
    """The groups' legend: beside the panels of a figure of our own, or else in the user's panel."""
    if outside:
        columns = math.ceil(len(handles) / _LEGEND_ROWS)
        legend(panel.figure, handles, title, loc="outside right upper", ncols=columns)
    else:
        legend(panel, handles, title)


def chinese_fonts() -> list[str]:
    """The best one that is installed, if any is."""
    installed = set(require("matplotlib.font_manager", "plot").get_font_names())
    return [name for name in _CJK_FONTS if name in installed][:1]


def _has_glyphs(text: Any) -> bool:
    from matplotlib import font_manager

    fonts = [
        font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[family])))
        for family in text.get_fontfamily()
    ]
    wide = [ord(character) for character in text.get_text() if width(character) > 1]
    return all(any(font.get_char_index(code) for font in fonts) for code in wide)


@functools.cache
def _warn_once_of_font() -> None:
    warn(
        "matplotlib knows no Chinese font. Install one, such as Noto Sans CJK, and delete "
        "matplotlib's font cache; or name yours in rcParams['font.family']."
    )


def finish(axes: Array, ticks: Sequence[Any] = ()) -> None:
    """Show the user's labels as they are: never as mathematics, and in a font that has Chinese."""
    texts = list(ticks)
    for ax in axes:
        texts += [ax.xaxis.label, ax.yaxis.label, ax.title, *ax.texts]
        for box in filter(None, [ax.get_legend(), *ax.figure.legends]):
            texts += [box.get_title(), *box.get_texts()]
    for text in texts:
        text.set_parse_math(False)
    if wide := [text for text in texts if width(text.get_text()) > len(text.get_text())]:
        fonts = chinese_fonts()
        if not fonts and not all(map(_has_glyphs, wide)):
            # matplotlib would say it again for each character, whenever the figure is drawn.
            warnings.filterwarnings("ignore", r"Glyph \d+ \(\\N\{(CJK|FULLWIDTH|IDEOGRAPHIC)")
            _warn_once_of_font()
        for text in wide:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *fonts])))
