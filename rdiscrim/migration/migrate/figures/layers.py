"""The marks of ggplot2's layer data, and those of plotnine's, in the same form."""

from __future__ import annotations

import copy
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base import palette
from rdiscrim.base.coercion import as_text
from rdiscrim.base.r_stream import follow, random_seed
from rdiscrim.migration.migrate.figures.marks import Marks, NotDrawn, floats, hex_colours
from rdiscrim.migration.run.run_records import Step
from rdiscrim.migration.translate.rules.ggplot_parts import (
    POINTS_PER_MM,
    font_of,
    nearest_alignment,
)

_PLACES = (
    "PANEL", "x", "y", "xmin", "xmax", "ymin", "ymax", "lower", "middle", "upper", "xend", "yend",
    "xintercept", "yintercept", "slope", "intercept", "violinwidth",
)  # fmt: skip
_STYLES = ("color", "fill", "shape", "size", "alpha", "linetype")
_CONNECTED = ("line", "path", "polygon", "smooth", "density", "step")
_WITHOUT_RANGE = ("point", "line")  # which draw no ymin or ymax, though a summary gives them
_IN_THE_ROWS = ("width", "label")  # also where a layer sets them
_RULED = ("hline", "vline", "abline")  # ggplot2 hides their legends by itself
_SPELLINGS = {"colour": "color", "linewidth": "size", "hjust": "ha", "vjust": "va"}
_SAME_GEOM = {"col": "bar", "histogram": "bar", "lone_pointrange": "pointrange"}
_HIDING = ("text", "axis.text", "axis.title", "plot.title", "legend.t", "strip.text")
_ALIGNED = {"left": 0, "bottom": 0, "center": 0.5, "right": 1, "top": 1}


def _colours(values: Any) -> list[str]:
    return (
        hex_colours(["none" if pd.isna(each) else each for each in values]) if len(values) else []
    )


def _colours_in_r(values: list[Any]) -> list[str]:
    """Those that a layer sets, which may be numbers in R's palette."""
    return _colours([each if isinstance(each, str) else palette.colour(each) for each in values])


def _keys(keys: Any) -> list[str]:
    return ["NA" if pd.isna(each) or each == "nan" else str(each) for each in keys]


def _add_rows(found: Marks, name: str, geom: str, columns: dict[str, Any], groups: Any) -> None:
    """A line's points are told apart by where they lead, so that their order counts."""
    rows = pd.DataFrame(columns)
    if geom in _CONNECTED and len(rows):
        following = rows[["x", "y"]].groupby([rows["PANEL"], np.asarray(groups)]).shift(-1)
        rows[["next x", "next y"]] = following
    found.add(f"{name} ({geom})", rows.filter(["x", "y"]).notna().all(axis=1), **rows) if len(
        rows
    ) else None


def _as_keys(name: str, values: Any, scale: Any) -> Any:
    """Each row's colour, or key in the legend. A continuous scale's rows have their numbers."""
    if scale is None:
        return floats(values)
    if name in ("color", "fill"):
        return _colours(values)
    places = {value: at for at, value in reversed(list(enumerate(scale)))}
    return [places.get(each, -1) for each in values]


def _line_style(lty: Any) -> str:
    return str(palette.line_style(lty))


def _given_in_r(name: str, value: Any, geom: str) -> Any:
    if name == "size" and geom in ("text", "label"):
        return round(value * POINTS_PER_MM, 1)
    if name in ("color", "fill"):
        return _colours_in_r([value])
    if name in ("ha", "va") and not isinstance(value, str):
        return nearest_alignment(value)
    spell = {"shape": lambda pch: palette.symbol(pch)[0], "linetype": _line_style}
    return spell[name](value) if name in spell else value


def _place(first: Any, *others: Any) -> str:
    return first if isinstance(first, str) else "inside"


def _add_scale(found: Marks, name: str, title: str, keys: Any, values: Any) -> None:
    found.add("legends", title=title, aesthetic=name)
    found.add(f"keys of {name}", key=keys, place=np.arange(len(keys)), value=values)


def _add_axes(
    found: Marks, name: str, at: int, title: str, keys: Any, breaks: Any, labels: Any
) -> None:
    found.add("titles", text=title, place=f"{name} {at}")
    found.add(f"limits or names of {name}", key=keys, place=np.arange(len(keys)), scale=at)
    found.add(f"breaks of {name}", at=floats(breaks))
    found.add(f"labels of the breaks of {name}", label=_keys(labels), place=np.arange(len(labels)))


def _add_hidden(found: Marks, blank: list[str]) -> None:
    """What is hidden for both axes counts as that of each."""
    texts = {each for each in blank if each.startswith(_HIDING)}
    for whole in texts & {"axis.text", "axis.title"}:
        texts = texts - {whole} | {f"{whole}.x", f"{whole}.y"}
    found.add("hidden texts", name=sorted(texts))


def _add_hollow(found: Marks, at: int, layer: Step) -> None:
    """plotnine's symbols are solid, unless their fill is none."""
    given = dict(layer["given"] or {})
    if "shape" not in given:  # the shapes that neither side chose may differ
        return
    inside = palette.symbol(given["shape"][0])[1]
    if inside != "col" and "fill" not in {*given, *layer["mapped"]}:
        found.add(f"fill of layer {at}", value="none")


def _check_shapes(plot: Step, shapes: Any) -> None:
    has_fill = any(palette.symbol(each)[1] == "bg" for each in shapes)
    points = [each for each in plot["layers"] if each["geom"][0] == "GeomPoint"]
    are_filled = all("fill" in {*dict(each["given"] or {}), *each["mapped"]} for each in points)
    if has_fill and not are_filled:
        raise NotDrawn("a scale of shapes that lack their fill")


def _outline(rows: dict[str, Any]) -> dict[str, Any]:
    """A violin's rows without those of its quartiles, which ggplot2 4 adds and does not mark.

    `ymin` and `ymax` only repeat `y`.
    """
    table = pd.DataFrame(rows).drop(columns=["ymin", "ymax"], errors="ignore")
    table = table[table["quantile"].isna()] if "quantile" in table else table
    return {str(name): column.tolist() for name, column in table.items()}


def of_r(plot: Step) -> Marks:
    found, scales = Marks(), dict[str, Any]()
    for scale in plot["scales"]:
        name, is_discrete = _SPELLINGS.get(scale["name"][0], scale["name"][0]), scale["discrete"][0]
        keys, values = (
            _keys(scale["keys"]) if is_discrete else floats(scale["keys"]),
            scale["values"],
        )
        if is_discrete and "NA" in keys:  # plotnine's legend has no key for it
            keys, values = keys[:-1], values[:-1]
        scales[name] = values if is_discrete else None
        if name == "shape" and scale["own"][0]:
            _check_shapes(plot, values)
            values = list(map(str, palette.shapes(values)))
        elif name == "linetype" and scale["own"][0]:
            values = list(map(_line_style, values))
        elif not (scale["own"][0] or (name in ("color", "fill") and is_discrete)):
            values = ""
        _add_scale(found, name, scale["title"][0], keys, values)
    for at, layer in enumerate(plot["layers"], 1):
        geom = layer["geom"][0].removeprefix("Geom").lower()
        geom, rows = _SAME_GEOM.get(geom, geom), dict(layer["rows"] or {})
        if geom == "blank":
            continue
        if geom == "violin":
            rows = _outline(rows)
        elif geom == "ribbon":  # its y only repeats ymin
            rows.pop("y", None)
        elif geom in _WITHOUT_RANGE:
            rows = {name: each for name, each in rows.items() if name not in ("ymin", "ymax")}
        columns: dict[str, Any] = {n: floats(rows[n]) for n in _PLACES if n in rows}
        for name in (
            each for each in layer["mapped"] if each in rows and each not in layer["given"]
        ):
            if (ours := _SPELLINGS.get(name, name)) in scales.keys() & _STYLES:
                columns[ours] = _as_keys(ours, rows[name], scales[ours])
        given = dict(layer["given"] or {})
        by_row = [name for name in ("colour", "fill") if len(given.get(name, ())) > 1]
        columns |= {_SPELLINGS.get(n, n): _colours_in_r(rows[n]) for n in by_row}
        columns |= {"label": _keys(as_text(rows["label"]))} if "label" in rows else {}
        _add_rows(found, f"layer {at}", geom, columns, rows.get("group"))
        for x, values in zip(rows.get("x", ()), rows.get("outliers", ()), strict=False):
            found.add(f"outliers of layer {at}", y=floats(values), x=float(x))
        for name, (value, *_) in given.items():
            if name in (*_IN_THE_ROWS, *by_row, "family"):  # the fonts are matplotlib's
                continue
            ours = _SPELLINGS.get(name, name)
            looks = font_of(value) if name == "fontface" else {ours: _given_in_r(ours, value, geom)}
            for look, each in looks.items():
                found.add(f"{look} of layer {at}", value=each)
        if geom == "point":
            _add_hollow(found, at, layer)
        found.add("hidden legends", not layer["legend"][0] and geom not in _RULED, layer=at)
    found.add("panels", **plot["panels"])
    for name in "xy":
        for at, axis in enumerate(plot[name]):
            keys = axis.get("keys") or []
            keys = floats(keys) if keys and isinstance(keys[0], float) else _keys(keys)
            _add_axes(
                found,
                name,
                at,
                axis["title"][0],
                keys,
                axis.get("breaks") or [],
                axis.get("labels") or [],
            )
    found.add(
        "titles", text=[each[0] for each in plot["titles"].values()], place=list(plot["titles"])
    )
    found.add("coordinates", flipped=plot["flipped"], ratio=floats(plot.get("ratio") or [None]))
    found.add("zoom", limit=floats(plot.get("zoom") or []))
    found.add("legend's place", place=_place(*plot.get("legend") or ["right"]))
    _add_hidden(found, plot["blank"])
    return found


def _built(plot: Any) -> Any:
    plot = copy.deepcopy(plot)
    plot.labels.add_defaults(plot.mapping.labels)
    plot._build()  # plotnine's public layer_data has neither scales nor labels
    return plot


def _built_from(seed: tuple[int, ...], plot: Any) -> Any:
    """With the random stream at `seed`, and afterwards as it was."""
    earlier = random_seed()
    follow(seed)
    try:
        return _built(plot)
    finally:
        follow(earlier)


def use_draws(plot: Any) -> None:
    """Move the random stream as drawing the plot would."""
    if any("jitter" in type(layer.position).__name__ for layer in plot.layers):
        _built(plot)


def of_python(plot: Any, seed: tuple[int, ...]) -> Marks:
    import plotnine
    from plotnine.scales.scale_discrete import scale_discrete

    found, scales, built = Marks(), dict[str, Any](), _built_from(seed, plot)

    def title(scale: Any) -> str:
        return (
            (getattr(built.labels, scale.aesthetics[0]) or "") if scale.name is None else scale.name
        )

    for scale in built.scales.non_position_scales():
        name, is_discrete = scale.aesthetics[0], isinstance(scale, scale_discrete)
        breaks = list(scale.get_breaks() if is_discrete else scale.final_limits)
        keys = _keys(scale.get_labels()) if is_discrete else floats(breaks)
        values = list(scale.map(breaks if is_discrete else keys))
        values = _colours(values) if name in ("color", "fill") else values
        if is_discrete and "NA" in keys:
            keys, values = keys[:-1], values[:-1]
        scales[name] = values if is_discrete else None
        is_own = bool(plot.scales.get_scales(name)) and type(scale) is not plotnine.scale_shape
        is_exact = name in ("color", "fill") and is_discrete or is_own
        values = list(map(str, values)) if name in ("shape", "linetype") else values
        _add_scale(found, name, title(scale), keys, values if is_exact else "")
    raw = [getattr(plotnine, f"scale_{n}_identity")() for n, each in scales.items() if each is None]
    for at, layer in enumerate((_built_from(seed, plot + raw) if raw else built).layers, 1):
        geom, rows, given = (
            type(layer.geom).__name__.removeprefix("geom_"),
            layer.data,
            layer.geom.aes_params,
        )
        if (geom := _SAME_GEOM.get(geom, geom)) == "blank":
            continue
        if geom in ("boxplot", "ribbon"):  # a group of one row keeps its y, as a ribbon does
            rows = rows.drop(columns="y", errors="ignore")
        elif geom in ("violin", *_WITHOUT_RANGE):
            rows = rows.drop(columns=["ymin", "ymax"], errors="ignore")
        columns: dict[str, Any] = {
            n: np.asarray(rows[n], dtype=float) for n in _PLACES if n in rows
        }
        mapped = {*layer.mapping, *(plot.mapping if layer.inherit_aes else ())} - given.keys()
        for name in (each for each in _STYLES if each in mapped and each in rows):
            columns[name] = _as_keys(name, rows[name], scales[name])
        by_row = [name for name in ("color", "fill") if isinstance(given.get(name), list)]
        columns |= {name: _colours(rows[name]) for name in by_row}
        columns |= {"label": _keys(rows["label"])} if "label" in rows else {}
        _add_rows(found, f"layer {at}", geom, columns, rows.get("group"))
        for x, values in zip(rows.get("x", ()), rows.get("outliers", ()), strict=False):
            found.add(f"outliers of layer {at}", y=floats(values), x=float(x))
        for name, value in given.items():
            if name in (*_IN_THE_ROWS, *by_row):
                continue
            value = _colours([value]) if name in ("color", "fill") else _ALIGNED.get(value, value)
            found.add(f"{name} of layer {at}", value=str(value) if name == "linetype" else value)
        found.add("hidden legends", layer.show_legend is False and geom not in _RULED, layer=at)
    panels = built.layout.layout
    own = ["PANEL", "ROW", "COL", "SCALE_X", "SCALE_Y"]
    strips = panels.drop(columns=[*own, "AXIS_X", "AXIS_Y"], errors="ignore")
    strip = [" ".join(_keys(row)) for row in strips.to_numpy()]
    found.add("panels", **{name: np.asarray(panels[name], dtype=int) for name in own}, strip=strip)
    for name in "xy":
        for at, scale in enumerate(getattr(built.layout, f"panel_scales_{name}")):
            if isinstance(scale, scale_discrete):
                keys = _keys(scale.get_labels())
            else:
                keys = floats([] if scale.is_empty() else scale.final_limits)
            is_labelled = scale.labels is not True and not isinstance(scale, scale_discrete)
            breaks = [] if scale.breaks is True else scale.breaks
            _add_axes(
                found, name, at, title(scale), keys, breaks, scale.labels if is_labelled else []
            )
    places = ["title", "subtitle", "caption"]
    found.add("titles", text=[getattr(built.labels, each) or "" for each in places], place=places)
    system = built.coordinates
    found.add(
        "coordinates",
        flipped=isinstance(system, plotnine.coord_flip),
        ratio=float(getattr(system, "ratio", "nan")),
    )
    found.add(
        "zoom",
        limit=floats(
            [e for each in vars(system.limits).values() if each is not None for e in each]
        ),
    )
    found.add("legend's place", place=_place(plot.theme.getp("legend_position")))
    blank = [
        name.replace("_", ".") for name, each in plot.theme.themeables.items() if each.is_blank()
    ]
    _add_hidden(found, blank)
    return found
