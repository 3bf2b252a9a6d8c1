"""R's pages, panels and files of figures, on matplotlib's pyplot."""

from __future__ import annotations

import atexit
import os
import re
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError, require
from rdiscrim.plots.style import chinese_fonts


@dataclass
class Device:
    """The screen, or a file. `panel` is the next one's number, and `page` is yet to be saved."""

    path: str | None = None
    inches: tuple[float, float] | None = None
    options: dict[str, Any] = field(default_factory=dict)
    earlier_font_size: float | None = None
    rows: int = 1
    columns: int = 1
    panel: int = 0
    by_column: bool = False
    las: int = 0
    is_square: bool = False
    page: Any = None
    pages: int = 0
    pdf: Any = None

    @property
    def file(self) -> str:
        """That of the page in hand, since the path may have a place for its number."""
        path = str(self.path)
        return path % self.pages if re.search(r"%\d*d", path) else path


devices = [Device()]  # the last is drawn on


def pyplot() -> Any:
    return require("matplotlib.pyplot", "plot")


def save_page(device: Device) -> None:
    """A PDF gains a page. Any other file is replaced, unless its name has a place for a number."""
    if device.options["format"] == "pdf":
        pages = require("matplotlib.backends.backend_pdf", "plot").PdfPages
        device.pdf = device.pdf or pages(device.file)
        device.pdf.savefig(device.page)
    else:
        device.page.savefig(device.file, **device.options)
    pyplot().close(device.page)


def turn_to(page: Any) -> None:
    device = devices[-1]
    if device.page is not None:
        save_page(device)
    device.page, device.pages, device.panel = page if device.path else None, device.pages + 1, 0


def use_style() -> None:
    """From here on, pyplot has R's thin lines, and shows text as it is, also in Chinese."""
    plt = pyplot()
    fonts = list(dict.fromkeys([*plt.rcParams["font.family"], *chinese_fonts()]))
    plt.rcParams.update({"font.family": fonts, "text.parse_math": False, "lines.linewidth": 1})
    plt.rcParams["figure.max_open_warning"] = 0


def new_page(rows: int, columns: int, inches: float = 3.0) -> Any:
    use_style()
    size = devices[-1].inches or (max(6.4, inches * columns), max(4.8, inches * rows))
    turn_to(page := pyplot().figure(figsize=size, layout="constrained"))
    return page


def next_panel() -> Any:
    device = devices[-1]
    page = pyplot().gcf() if device.panel else new_page(device.rows, device.columns)
    column, row = divmod(device.panel, device.rows)
    place = row * device.columns + column if device.by_column else device.panel
    ax = page.add_subplot(device.rows, device.columns, place + 1)
    ax.set_box_aspect(1 if device.is_square else None)
    device.panel = (device.panel + 1) % (device.rows * device.columns)
    return ax


def panel_cex() -> float:
    """R's `par("cex")`, which several panels on a page reduce."""
    shape = get_panels()
    return 0.66 if max(shape) > 2 else 0.83 if shape == (2, 2) else 1


def region_inches() -> tuple[float, float]:
    """R's `par("pin")` with its usual margins, on its usual page unless a file has another."""
    (width, height), (rows, columns) = devices[-1].inches or (7, 7), get_panels()
    return width / columns - 1.24 * panel_cex(), height / rows - 1.84 * panel_cex()


def get_panels() -> tuple[int, int]:
    """R's `par("mfrow")`: a page's rows and columns of panels."""
    return devices[-1].rows, devices[-1].columns


def set_panels(rows: int, columns: int, by_column: bool = False) -> tuple[int, int]:
    """R's `par(mfrow = )`: the next plots fill new pages of so many panels, row by row.

    `by_column` makes it `mfcol`. It gives the earlier setting, as R does.
    """
    if min(rows, columns) < 1:
        raise RDiscrimError(f"a page cannot have {rows} rows and {columns} columns of panels.")
    earlier = get_panels()
    devices[-1] = replace(
        devices[-1], rows=int(rows), columns=int(columns), panel=0, by_column=by_column
    )
    return earlier


def fill_by_column() -> None:
    devices[-1].by_column = True


def set_las(las: int) -> None:
    """R's `par(las = )`: with 2 or 3, the names under this device's next plots stand upright."""
    devices[-1].las = las


def set_square(is_square: bool) -> None:
    """R's `par(pty = )`: whether this device's next plots are square."""
    devices[-1].is_square = is_square


def name_angle(las: int | None) -> int:
    """That of the names under a plot, by its own `las` or else the device's."""
    return 90 if (devices[-1].las if las is None else las) > 1 else 0


def open_device(
    path: str | os.PathLike[str],
    figsize: tuple[float, float] = (7, 7),
    dpi: float = 72,
    format: str | None = None,
    pointsize: float = 12,
) -> None:
    """R's `png`, `pdf` and the like: the next plots go to this file, of `figsize` inches.

    `pointsize` is R's size of text, whose usual 12 stands for matplotlib's 10.
    """
    path = os.path.abspath(os.path.expanduser(path))
    options = {"dpi": dpi, "format": format or os.path.splitext(path)[1][1:].lower()}
    settings = pyplot().rcParams  # first, so that its exit handler drops the figures after ours
    width, height = (round(side * dpi, 1) / dpi + 1e-9 for side in figsize)  # 6.9444 is 500 pixels
    devices.append(Device(path, (width, height), options, settings["font.size"]))
    settings["font.size"] = pointsize / 1.2
    atexit.unregister(_close_all)
    atexit.register(_close_all)


def close_device() -> None:
    """R's `dev.off`: finish the file. Without one, the next plot has a page to itself."""
    device = devices.pop()
    if not devices:
        devices.append(Device())
    if device.page is not None:
        save_page(device)
    if device.pdf is not None:
        device.pdf.close()
    if device.earlier_font_size:
        pyplot().rcParams["font.size"] = device.earlier_font_size


def add_page(plot: Any) -> None:
    """Print a plotnine plot: into the file of `open_device`, if one is open."""
    if not (inches := devices[-1].inches):
        return plot.show()
    turn_to((plot + require("plotnine", "plotnine").theme(figure_size=inches)).draw())


def add_picture(axes: Any) -> None:
    """Make the picture of a result, as its `plot` gives it, a page of the open file."""
    page = np.ravel(axes)[0].figure
    page.set_size_inches(devices[-1].inches or page.get_size_inches())
    turn_to(page)


def _close_all() -> None:
    while devices[-1].path:
        close_device()
