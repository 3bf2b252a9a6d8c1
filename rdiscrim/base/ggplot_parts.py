"""What plotnine needs in order to draw the numbers that ggplot2 does."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.charts import density
from rdiscrim.base.coercion import LARGEST_INTEGER
from rdiscrim.base.factors import as_factor
from rdiscrim.base.values import as_floats, as_vector, kind_of
from rdiscrim.errors import RDiscrimError, require
from rdiscrim.random.draws import current_stream
from rdiscrim.random.stream import Stream

_ROUNDING = 2.0**-26  # values that differ by less are one to ggplot2


def density_stat(adjust: float = 1, old_coords: bool = False) -> Any:
    """The `stat` with which plotnine's `geom_density` draws ggplot2's curves."""
    usual: Any = require("plotnine", "plotnine").stat_density

    class stat_binned_density(usual):  # type: ignore[misc]
        def compute_group(self, data: pd.DataFrame, scales: Any) -> pd.DataFrame:
            if len(data) < 2:
                return pd.DataFrame()
            curve = density(data["x"], adjust, ends=scales.x.dimension(), old_coords=old_coords)
            heights = curve.pop("y")
            return curve.assign(density=heights, count=heights * len(data))

    return stat_binned_density()


def with_factors(frame: pd.DataFrame) -> pd.DataFrame:
    """With text and logical columns as factors, so that plotnine orders and spells them as R."""
    discrete = (
        name for name, each in frame.items() if kind_of(as_vector(each)) not in ("number", "date")
    )
    return frame.assign(**{name: as_factor(frame[name]).array for name in discrete})


def known_keys(names: Collection[str] | None = None) -> Callable[[Sequence[Any]], list[Any]]:
    """The `breaks` of a manual scale: neither NA, nor a class that its values do not name."""
    return lambda keys: [key for key in keys if pd.notna(key) and (names is None or key in names)]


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
