"""What plotnine needs in order to draw the numbers that ggplot2 does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import LARGEST_INTEGER
from rdiscrim.base.densities import density
from rdiscrim.base.factors import as_factor
from rdiscrim.base.palette import rgb
from rdiscrim.base.values import as_floats, as_vector, kind_of
from rdiscrim.base.viridis import viridis
from rdiscrim.errors import RDiscrimError, require
from rdiscrim.random.draws import current_stream
from rdiscrim.random.stream import Stream

_ROUNDING = 2.0**-26  # values that differ by less are one to ggplot2
_NA_LEVEL = "\0"  # which no label is
_FUZZ = 1e-8  # the share of a bin's width by which a value may lie beyond it


def density_stat(
    adjust: float = 1, bw: float | None = None, n: int = 512, old_coords: bool = False
) -> Any:
    """The `stat` with which plotnine's `geom_density` draws ggplot2's curves."""
    usual: Any = require("plotnine", "plotnine").stat_density

    class stat_binned_density(usual):  # type: ignore[misc]
        def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
            if len(data) < 2:
                return pd.DataFrame()
            ends = scales.x.dimension()
            curve = density(data["x"], adjust, bw=bw, n=n, ends=ends, old_coords=old_coords)
            return pd.DataFrame({"x": curve.x, "density": curve.y, "count": curve.y * len(data)})

    return stat_binned_density()


def violin_stat(
    adjust: float = 1,
    bw: float | None = None,
    trim: bool = True,
    scale: str = "area",
    old_coords: bool = False,
) -> Any:
    """The `stat` with which plotnine's `geom_violin` draws ggplot2's outlines."""
    usual: Any = require("plotnine", "plotnine").stat_ydensity

    class stat_binned_ydensity(usual):  # type: ignore[misc]
        def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
            if data["x"].nunique() > 1:
                raise RDiscrimError("a violin's rows have several values of x. Make x a factor.")
            if len(data) < 2:
                return pd.DataFrame()
            ends = (data["y"].min(), data["y"].max()) if trim else None
            curve = density(data["y"], adjust, bw=bw, ends=ends, old_coords=old_coords)
            outline = {"y": curve.x, "density": curve.y, "scaled": curve.y / curve.y.max()}
            return pd.DataFrame({**outline, "x": data["x"].iloc[0], "n": len(data)})

    return stat_binned_ydensity(scale=scale)


def _edges(low: float, high: float, width: float, boundary: float | None) -> np.ndarray:
    """Steps from the last boundary that is not above `low`, until `high` is covered."""
    boundary = width / 2 if boundary is None else boundary
    first = boundary + np.floor((low - boundary) / width) * width
    return first + width * np.arange(max(np.ceil((high - first) / width - _FUZZ), 1) + 1)


def _edges_of_bins(
    low: float, high: float, bins: int, boundary: float | None, old_bins: bool
) -> np.ndarray:
    if high - low <= 1e-13 * abs(low):
        return _edges(low, high, 0.1, boundary)
    if bins == 1:
        return np.array([low, high])
    width = (high - low) / (bins - 1)
    if old_bins:
        return _edges(low, high, width, boundary)
    if boundary is None:
        return _edges(low, high, width, low - width / 2)
    is_on_an_end = boundary % width in (low % width, high % width)
    return _edges(low, high, (high - low) / bins if is_on_an_end else width, boundary)


def bin_stat(
    bins: int = 30,
    binwidth: float | None = None,
    breaks: Sequence[float] | None = None,
    boundary: float | None = None,
    old_bins: bool = False,
) -> Any:
    """The `stat` with which plotnine's `geom_histogram` has ggplot2's bins.

    They span the whole axis, with its other layers. `old_bins` gives those before ggplot2 4.0.
    """
    usual: Any = require("plotnine", "plotnine").stat_bin

    def edges_on(scale: Any) -> np.ndarray:
        low, high = scale.dimension()
        if breaks is not None:
            return np.sort(scale.transform(as_floats(as_vector(breaks))))
        if binwidth is not None:
            return _edges(low, high, binwidth, boundary)
        return _edges_of_bins(low, high, bins, boundary, old_bins)

    class stat_fuzzy_bin(usual):  # type: ignore[misc]
        def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
            edges = edges_on(scales.x)
            left, right, widths = edges[:-1], edges[1:], np.diff(edges)
            fuzz = _FUZZ * np.median(widths)
            cuts = pd.cut(data["x"], [left[0] - fuzz, *(right + fuzz)], include_lowest=True)
            counts = cuts.value_counts(sort=False).to_numpy(float)
            places = {"x": (left + right) / 2, "xmin": left, "xmax": right, "width": widths}
            shares = counts / (counts.sum() or np.nan)
            return pd.DataFrame({**places, "count": counts, "density": shares / widths})

    return stat_fuzzy_bin(bins=bins)


def tile_stat() -> Any:
    """The `stat` with which `geom_tile` keeps its tiles when a place is NA or beyond the limits."""
    usual: Any = require("plotnine", "plotnine").stat_identity

    class stat_sized(usual):  # type: ignore[misc]
        def compute_layer(self, data: pd.DataFrame, layout: Any) -> pd.DataFrame:
            for name, size in (("x", "width"), ("y", "height")):
                if data[name].hasnans:
                    gaps = np.diff(np.unique(as_floats(data[name].dropna())))
                    data = data.assign(**{size: min(gaps, default=1)})
            return data

    return stat_sized()


def _as_layer(part: Any) -> Any:
    return part.to_layer() if hasattr(part, "to_layer") else part


def with_lone_points(part: Any) -> Any:
    """The layer of point ranges, which as in ggplot2 draws a point whose range is missing."""
    layer = _as_layer(part)

    class geom_lone_pointrange(type(layer.geom)):  # type: ignore[misc]
        def handle_na(self, data: pd.DataFrame) -> pd.DataFrame:
            is_whole = data["ymin"].notna() & data["ymax"].notna()
            ends = {end: data[end].where(is_whole, data["y"]) for end in ("ymin", "ymax")}
            found: pd.DataFrame = super().handle_na(data.assign(**ends))
            return found

    layer.geom.__class__ = geom_lone_pointrange
    return layer


def missing_last(part: Any) -> Any:
    """The layer with the group of NA stacked or dodged last, as in ggplot2, and not first."""
    layer = _as_layer(part)

    class stat_regrouped(type(layer.stat)):  # type: ignore[misc]
        def setup_data(self, data: pd.DataFrame) -> pd.DataFrame:
            labels = data.select_dtypes(["category", "object", "string"])
            is_missing = labels.isna().any(axis=1).groupby(data["group"]).transform("all")
            groups = data["group"] + is_missing * (data["group"].max() + 1)
            found: pd.DataFrame = super().setup_data(data.assign(group=groups))
            return found

    layer.stat.__class__ = stat_regrouped
    return layer


def facet_grid(*formula: str, **options: Any) -> Any:
    """plotnine's `facet_grid` with the panels of NA last, as in ggplot2, and not first."""
    usual: Any = require("plotnine", "plotnine").facet_grid

    def with_level_for_na(column: pd.Series[Any]) -> pd.Series[Any]:
        return column.astype("category").cat.add_categories(_NA_LEVEL).fillna(_NA_LEVEL)

    class facet_ordered_grid(usual):  # type: ignore[misc]
        def compute_layout(self, data: list[pd.DataFrame]) -> pd.DataFrame:
            keys = [*self.rows, *self.cols]
            gaps = {key for rows in data for key in keys if key in rows and rows[key].hasnans}
            filled = [
                rows.assign(**{key: with_level_for_na(rows[key]) for key in gaps if key in rows})
                for rows in data
            ]
            layout: pd.DataFrame = super().compute_layout(filled)
            return layout.assign(**{k: layout[k].cat.remove_categories(_NA_LEVEL) for k in gaps})

    return facet_ordered_grid(*formula, **options)


def with_factors(frame: pd.DataFrame) -> pd.DataFrame:
    """With text and logical columns as factors, so that plotnine orders and spells them as R."""
    discrete = (
        name for name, each in frame.items() if kind_of(as_vector(each)) not in ("number", "date")
    )
    return frame.assign(**{name: as_factor(frame[name]).array for name in discrete})


def known_keys(names: Collection[str] | None = None) -> Callable[[Sequence[Any]], list[Any]]:
    """The `breaks` of a manual scale: neither NA, nor a class that its values do not name."""
    return lambda keys: [key for key in keys if pd.notna(key) and (names is None or key in names)]


def mean_se(y: pd.Series[float]) -> pd.DataFrame:
    """ggplot2's `mean_se`, whose variance divides by n − 1 where plotnine's divides by n."""
    centre, error = y.mean(), y.sem()
    return pd.DataFrame({"y": [centre], "ymin": centre - error, "ymax": centre + error})


def _shades(options: dict[str, Any]) -> dict[str, Any]:
    """Takes out the options that choose viridis' colours."""
    return {n: options.pop(n) for n in ("begin", "end", "direction", "option") if n in options}


def viridis_gradient(aesthetic: str, **options: Any) -> Any:
    """ggplot2's continuous viridis scale, which runs through six of its shades."""
    usual = getattr(require("plotnine", "plotnine"), f"scale_{aesthetic}_gradientn")
    shades = _shades(options)
    return usual(colors=list(viridis(6, **shades)), **options)


def viridis_scale(aesthetic: str, **options: Any) -> Any:
    """ggplot2's discrete viridis scale for "color" or "fill". plotnine's has other shades."""
    usual = getattr(require("plotnine", "plotnine"), f"scale_{aesthetic}_cmap_d")
    shades = _shades(options)
    scale = usual(**{"na_value": "none"} | options)
    scale.palette = lambda n: viridis(n, **shades)
    return scale


def grey_scale(aesthetic: str, start: float = 0.2, end: float = 0.8, **options: Any) -> Any:
    """ggplot2's grey scale for "color" or "fill", whose steps are even after a gamma of 2.2."""
    usual = getattr(require("plotnine", "plotnine"), f"scale_{aesthetic}_grey")
    scale = usual(**{"na_value": "red"} | options)
    scale.palette = lambda n: [
        rgb(*[level ** (1 / 2.2)] * 3) for level in np.linspace(start**2.2, end**2.2, n)
    ]
    return scale


def _usual_jitter(column: pd.Series[Any]) -> float:
    """40% of the smallest gap. For integers ggplot2 takes that as 1, whatever it is."""
    places = np.unique(as_floats(column.dropna()))
    gaps = np.diff(places)
    gap = min(gaps[gaps > _ROUNDING], default=1)
    if gap > 1 and (places == places.round()).all():
        raise RDiscrimError(
            "R's jitter of these whole numbers depends on whether it holds them as integers. "
            "Give the width and the height."
        )
    return 0.4 * gap


def jitter_position(width: float | None = None, height: float | None = None) -> Any:
    """The `position` that moves points as ggplot2's jitter does, by R's random stream."""
    usual: Any = require("plotnine", "plotnine").position_jitter

    class position_seeded_jitter(usual):  # type: ignore[misc]
        def setup_params(self, data: pd.DataFrame) -> dict[str, Any]:
            given, running = {"x": width, "y": height}, current_stream()
            amounts = {k: _usual_jitter(data[k]) if v is None else v for k, v in given.items()}
            seed = running.index(LARGEST_INTEGER) + 1
            return {"amounts": amounts, "seed": seed, "rounding": running.rounding}

        @classmethod
        def compute_layer(cls, data: pd.DataFrame, params: Any, layout: Any) -> pd.DataFrame:
            data = data.astype({"x": float, "y": float})
            for rows in data.groupby("PANEL", observed=True).groups.values():
                stream = Stream.from_seed(params["seed"], params["rounding"])
                for name, amount in params["amounts"].items():
                    if amount > 0:
                        data.loc[rows, name] += amount * (2 * stream.uniform(len(rows)) - 1)
            return data

    return position_seeded_jitter()
