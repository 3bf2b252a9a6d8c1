"""Several of plotnine's plots on one page, as `grid.arrange` and `plot_grid` have them."""

from __future__ import annotations

import copy
import itertools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from rdiscrim.base import devices
from rdiscrim.errors import RDiscrimError, require


def _fix(grid: Any, side: str, ratios: Sequence[float] | None) -> None:
    """plotnine would set them again, to make the panels equal."""
    if ratios:
        getattr(grid, f"set_{side}_ratios")(ratios)
        setattr(grid, f"set_{side}_ratios", lambda _: None)


@dataclass(frozen=True)
class Arrangement:
    """The plots fill the page row by row. `widths` and `heights` are relative.

    `legend` is the side for every plot's legend. A `common_legend` is the first plot's alone.
    """

    plots: Sequence[Any]
    columns: int
    widths: Sequence[float] | None = None
    heights: Sequence[float] | None = None
    labels: Sequence[str] = ()
    legend: str | None = None
    common_legend: bool = False

    def draw(self, inches: tuple[float, float] | None = None) -> Any:
        p9, compose = require("plotnine", "plotnine"), require("plotnine.composition", "plotnine")
        bold, columns = p9.theme(plot_tag=p9.element_text(weight="bold")), self.columns
        tagged = itertools.zip_longest(self.plots, self.labels[: len(self.plots)])
        cells = [plot + p9.labs(tag=label) + bold if label else plot for plot, label in tagged]
        if self.legend:
            sides = (
                "none" if at and self.common_legend else self.legend for at in range(len(cells))
            )
            cells = [
                cell + p9.theme(legend_position=s) for cell, s in zip(cells, sides, strict=True)
            ]
        cells += [compose.plot_spacer() for _ in range(-len(cells) % columns)]
        lines = [cells[at : at + columns] for at in range(0, len(cells), columns)]
        page = compose.Stack([compose.Beside(line) if line[1:] else line[0] for line in lines])
        size = inches or (max(6.4, 4.2 * columns), max(4.8, 3.2 * len(lines)))
        page = copy.deepcopy(page & p9.theme(figure_size=size))
        figure = page.draw()
        _fix(page.gridspec, "height", self.heights)
        for line in page if columns > 1 else ():
            _fix(line.gridspec, "width", self.widths)
        return figure

    def show(self) -> None:
        if devices.devices[-1].path:
            raise RDiscrimError("arranged plots are shown or saved, and not drawn on a device.")
        devices.pyplot().figure(self.draw())  # plotnine's own `show` fails on matplotlib 3.11
        devices.pyplot().show()

    def save(self, path: str | os.PathLike[str], width: float, height: float, dpi: float) -> None:
        self.draw((width, height)).savefig(path, dpi=dpi)


def arrange_plots(*plots: Any, columns: int, **options: Any) -> Arrangement:
    """A page to `show` or `save`. The options are the fields of `Arrangement`."""
    return Arrangement(plots, columns, **options)
