"""What a statement's Python draws in a trial. Only the user's own data are rendered."""

from __future__ import annotations

import contextlib
import importlib
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from rdiscrim.base import devices
from rdiscrim.base.arrangement import Arrangement
from rdiscrim.base.r_stream import random_seed
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.migrate.figures import artists, display_list, drawing, layers
from rdiscrim.migration.migrate.figures.marks import NotDrawn, difference
from rdiscrim.migration.migrate.parts import parts_of
from rdiscrim.migration.port.outputs import FIGURES
from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.run_records import Statement, Step
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.script import Script
from rdiscrim.migration.translate.core.types import ARRANGED, is_ggplot
from rdiscrim.migration.translate.passes import effects, link
from rdiscrim.migration.translate.passes.figures import ARRANGING
from rdiscrim.migration.translate.translator import Translation
from rdiscrim.rlang.r_code import ASSIGNMENTS, Call, Code, Name, is_call

ON_AXES = {
    "plt", "points", "label_points", "legend", "contour", "segments", "arrows", "axis", "qqline",
    "polygon", "rug", "margin_text", "plot_limits", "rect_hclust", "spikes", "rect",
    "plotted_xlim", "straight_lines",
}  # fmt: skip
NEW_AXES = {
    "new_plot", "hist", "boxplot", "barplot", "pairs", "pairs_panels", "plot_density", "plot_ecdf",
    "qqnorm", "qqplot", "screeplot", "boxcox", "plot_performance", "stars", "biplot",
    "plot_discriminants", "matplot", "plot_roc", "dendrogram", "group_histograms",
    "components_biplot", "new_equal_plot", "plot_frame",
}  # fmt: skip
DRAWING = {*ON_AXES, *NEW_AXES, "p9", "set_panels", "open_device", "close_device", "add_page"}
DRAWING |= {"arrange_plots", "get_panels", "set_las", "set_square", "add_picture"}
_WINDOW = ("xscale", "yscale", "xlim", "ylim", "aspect")  # what later statements may ask of a plot


def drawn_with(translation: Translation, script: Script) -> set[str]:
    """The names by which its Python draws, other than the pictures of fits."""
    body = [*parts_of(translation.body, script).global_definitions, *translation.body]
    names, words = link.library_names(body) & DRAWING, tree.names_in(*body)
    plots = (each.python for each in translation.variables.values() if is_ggplot(each.type))
    pages = (each.python for each in translation.variables.values() if each.type == ARRANGED)
    names |= {"arrange_plots"} if words.intersection(pages) else set()
    return names | ({"p9"} if words.intersection(plots) or "arrange_plots" in names else set())


def calls_r_to_draw(translation: Translation, script: Script) -> bool:
    codes = (call.code for call in parts_of(translation.body, script).r_calls)
    return any(dataflow.is_plot(each) for code in codes for each in effects.calls_in(code))


def _only_arranges(code: Code | None) -> bool:
    if isinstance(code, Call) and is_call(code, "print", "show", *ASSIGNMENTS):
        return _only_arranges(code.arguments[-1])
    return isinstance(code, Name) or is_call(code, "ggsave", *ARRANGING)


class LazyModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module(self._name), name)


class _Shown(NamedTuple):
    """A ggplot, with the size of its file and the random stream from which it is jittered."""

    plot: Any
    inches: Any
    seed: tuple[int, ...]


class Canvas:
    """Each statement gets blank axes to add to, so that only what it draws itself is compared."""

    script: Script

    def __init__(self, place: Callable[[str], Path], renders: bool) -> None:
        self.devices, self._place, self._renders = [devices.Device()], place, renders
        self._names, self._ours = set[str](), drawing.Drawing()
        self._has_picture, self._page_size = False, (0, 0)
        self._plots: list[_Shown] = []
        self._window: dict[str, Any] = {}

    def _watch_ggplots(self, stack: contextlib.ExitStack) -> None:
        ggplot = importlib.import_module("plotnine").ggplot
        draw, save, save_page = ggplot.draw, ggplot.save, Arrangement.save

        def shown(plot: Any) -> None:
            self._plots.append(_Shown(plot, None, random_seed()))
            if self._renders:
                draw(plot + [])
            else:
                layers.use_draws(plot)

        def paged(plot: Any) -> Any:
            self._plots.append(_Shown(plot + [], plot.theme.getp("figure_size"), random_seed()))
            return draw(plot)

        def saved(plot: Any, path: str, **options: Any) -> None:
            self._plots.append(_Shown(plot, (options["width"], options["height"]), random_seed()))
            if not self._renders:
                layers.use_draws(plot)
                return self._place(path).touch()
            with mock.patch.object(ggplot, "draw", draw):
                save(plot, self._place(path), **options)

        def saved_page(page: Arrangement, path: str, **options: Any) -> None:
            self._page_size = options["width"], options["height"]
            save_page(page, self._place(path), **options)

        stack.enter_context(mock.patch.object(Arrangement, "save", saved_page))
        stack.enter_context(mock.patch.multiple(ggplot, show=shown, draw=paged, save=saved))

    @contextlib.contextmanager
    def _watching_pages(self, stack: contextlib.ExitStack) -> Iterator[None]:
        plt, turn_to, save_page = devices.pyplot(), devices.turn_to, devices.save_page
        stack.enter_context(plt.rc_context())
        devices.use_style()
        earlier = plt.figure(figsize=self.devices[-1].inches).add_subplot(**self._window)
        in_file = {earlier.figure: bool(self.devices[-1].path)}
        self.devices = [replace(d, page=d.page and earlier.figure, pdf=None) for d in self.devices]

        def turned(page: Any) -> None:
            if not type(page.get_layout_engine()).__module__.startswith("plotnine"):
                in_file[page] = bool(self.devices[-1].path)
            turn_to(page)

        saved = save_page if self._renders else lambda device: Path(device.file).touch()
        with mock.patch.multiple(devices, devices=self.devices, turn_to=turned, save_page=saved):
            stack.callback(lambda: [each.pdf.close() for each in self.devices if each.pdf])
            yield
        panels = [(ax, in_file[page]) for page in in_file for ax in page.axes if ax is not earlier]
        for ax, _ in panels[-1:]:
            self._window = {name: getattr(ax, f"get_{name}")() for name in _WINDOW}
        if "add_picture" not in self._names:
            self._ours = artists.of_python(earlier, panels)

    @contextlib.contextmanager
    def watching(self, translation: Translation) -> Iterator[None]:
        self._names, self._plots, before = drawn_with(translation, self.script), [], _open_figures()
        with contextlib.ExitStack() as stack:
            stack.callback(_close_figures, before)
            if "p9" in self._names:
                self._watch_ggplots(stack)
            with self._watching_pages(stack) if self._names else contextlib.nullcontext():
                yield
            self._has_picture = _open_figures() != before

    def _ggplot_faults(self, plots: list[_Shown], steps: list[Step]) -> Iterator[str | None]:
        if len(plots) != len(steps):
            yield f"it makes {len(plots)} plots where R makes {len(steps)}"
        for (plot, inches, seed), step in zip(plots, steps, strict=False):
            if not step.get("plot"):
                raise NotDrawn("a ggplot with a statistic or label that is not read")
            surface = step.get("surface", {"file": [False]})
            if bool(inches) != surface["file"][0] or (
                inches and not np.allclose(inches, surface["inches"], 0, 0.05)
            ):
                yield "its file has another size than R's"
            yield difference(layers.of_python(plot, seed), layers.of_r(step["plot"]))

    def _faults(self, statement: Statement, variables: Mapping[str, Any]) -> Iterator[str | None]:
        steps = [step for step in statement.drawn if step["kind"] != "surface"]
        ggplots = [step for step in steps if step["kind"] == "ggplot"]
        made = {step["variable"][0]: step for step in ggplots if "variable" in step}
        printed = [step for step in ggplots if "variable" not in step]
        yield from self._ggplot_faults(self._plots, printed)
        for name in variables.keys() & statement.assigned.keys() - made.keys():
            yield f"R's {name} is no ggplot"
        yield from self._ggplot_faults(
            [_Shown(variables[n], None, random_seed()) for n in made if n in variables],
            [*made.values()],
        )
        theirs = display_list.of_r([step for step in steps if step["kind"] != "ggplot"])
        for each in (self._ours, theirs):
            each.forget_device(has_tree=bool({"dendrogram", "rect_hclust"} & self._names))
        yield difference(self._ours, theirs)
        if not drawing.have_same_limits(self._ours, theirs):
            yield "its axes have other limits"
        if any(
            step["files"] != [len(self.devices) - 1] for step in statement.drawn if "files" in step
        ):
            yield "it leaves other files open than R"

    def _arrangement_fault(self, statement: Statement) -> str | None:
        """Each of the plots was compared where it was made."""
        if not _only_arranges(statement.code):
            return "it does more than to arrange plots, or to show or save them"
        files = (step["surface"] for step in statement.drawn if step.get("saved") == [True])
        if not all(np.allclose(self._page_size, each["inches"], 0, 0.05) for each in files):
            return "its file has another size than R's"
        is_made = statement.assigned or (statement.drawn and self._plots)
        return None if is_made else "it arranges no plots"

    def only_closes(self, translation: Translation) -> bool:
        """R prints the name of its next device then, which means nothing to Python."""
        return "close_device" in self._names and is_call(translation.statement.code, "dev.off")

    def is_writing(self, path: Path) -> bool:
        """R begins a picture's file before its device is closed."""
        return bool(self.devices[-1].path) and path.suffix.lower() in FIGURES

    def disagreement(
        self, translation: Translation, statement: Statement, namespace: Mapping[str, Any]
    ) -> str | None:
        if not self._names:  # R draws, or the picture is a fit's, or there must be none
            is_r_s = parts_of(translation.body, self.script).r_calls or translation.is_set_up
            is_lost = statement.drawn and not is_r_s and not self._has_picture
            return "it draws nothing" if is_lost else None
        if calls_r_to_draw(translation, self.script):
            return "R and Python would each draw a part of it"
        if "add_picture" in self._names:  # rdiscrim's own, which only has to draw
            return None if self._names == {"add_picture"} else "it draws more than a fit's picture"
        if "arrange_plots" in self._names:
            return self._arrangement_fault(statement)
        plots = {name: each for name, each in translation.variables.items() if is_ggplot(each.type)}
        variables = {name: namespace.get(each.python) for name, each in plots.items()}
        try:
            return next(filter(None, self._faults(statement, variables)), None)
        except (NotDrawn, RDiscrimError) as error:
            return f"R drew what is not compared: {error}"
        except Exception as error:  # plotnine finds a plot's faults only when it builds it
            return f"building it raised {type(error).__name__}: {error}"


def _open_figures() -> set[int]:
    plt = sys.modules.get("matplotlib.pyplot")
    return set(plt.get_fignums() if plt else ())


def _close_figures(but: set[int]) -> None:
    for number in _open_figures() - but:
        devices.pyplot().close(number)
