"""Which statements make one figure, and so go to Python or stay in R together."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from rdiscrim.migration.run import dataflow
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.migration.translate.passes import effects
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Name, is_call

_ADDITIONS = {
    "points", "lines", "abline", "text", "legend", "title", "mtext", "axis", "contour", "dev.copy",
    "grid", "segments", "arrows", "qqline", "box", "polygon", "rug", "rect", "rect.hclust",
}  # fmt: skip
_SETTING = {"par", "layout", "dev.off"}
_WRITTEN_OUT = {*_SETTING, "invisible", "c", "rep", "matrix", *"+-*/(:TF"}
ARRANGING = ("grid.arrange", "ggarrange", "plot_grid")
_TAKING_A_GGPLOT = ("+", "print", "show", "ggsave", "(", "{", *r_code.ASSIGNMENTS, *ARRANGING)


def _calls(statement: Statement) -> list[Call]:
    return list(effects.calls_in(statement.code)) if statement.code else []


def _saves_last_plot(statement: Statement) -> bool:
    saving = (call for call in _calls(statement) if call.name == "ggsave")
    return any("plot" not in c.names and len(c.arguments) - sum(map(bool, c.names)) < 2 and not
        ("filename" in c.names and "" in c.names) for c in saving)  # fmt: skip


def _lacks_a_rule(statement: Statement, plots: Iterable[str]) -> bool:
    """Whether its text shows that R will have to draw."""
    names = set(map(Name, plots))
    for call in _calls(statement):
        is_own = statement.packages.get(call.name) == ""
        is_drawing = dataflow.is_plot(r_code.call(call.name)) and not is_own
        takes_plot = any(each in names for each in call.arguments if isinstance(each, Name))
        if (is_drawing and call.name not in RULES) or (
            takes_plot and not is_own and call.name not in _TAKING_A_GGPLOT
        ):
            return True
    return False


@dataclass
class Figures:
    """
    Attributes
    ----------
    together : for each statement of a figure, all of that figure's.
    in_r : the statements of the figures that R must draw.
    settings : those that only set up the screen's pages, which is done in both Python and R.
    lasting : those that open a file, or leave other panels, for the statements after them.
    last_plots : those whose ggplot a later `ggsave` takes without naming it.
    page_ends : those whose page R leaves unfilled, for a figure with panels of its own.
    layout_ends : the last in the panels of a document's chunk. The next chunk has a new device.
    """

    together: dict[Statement, set[Statement]] = field(default_factory=dict)
    in_r: set[Statement] = field(default_factory=set)
    settings: set[Statement] = field(default_factory=set)
    lasting: set[Statement] = field(default_factory=set)
    last_plots: set[Statement] = field(default_factory=set)
    page_ends: set[Statement] = field(default_factory=set)
    layout_ends: set[Statement] = field(default_factory=set)

    def join(self, statement: Statement, other: Statement | None) -> None:
        parts = (self.together.get(each, {each}) for each in (statement, other or statement))
        whole = set[Statement]().union(*parts)
        self.together |= dict.fromkeys(whole, whole)

    def leave_in_r(self, statement: Statement) -> None:
        self.in_r |= self.together.get(statement, set())

    def options(self) -> dict[str, set[Statement]]:
        """The statements in which rules must mind each of these."""
        shared = {
            each
            for each, whole in self.together.items()
            if len(whole) > 1 or any(call.name in _ADDITIONS for call in _calls(each))
        }
        on_file = {
            each
            for each in self.together
            for step in each.drawn
            if step.get("surface", {}).get("file") == [True] and step["saved"] == [False]
        }
        found = {"device": shared, "figure": self.in_r, "file": on_file, "last": self.last_plots}
        return found | {"page": shared & self._on_own_pages()}

    def _on_own_pages(self) -> set[Statement]:
        """Those that draw into a file in which nothing is put beside a plot or added to it."""
        found, sharing = set[Statement](), {*_ADDITIONS, "par", "layout"}
        for whole in {frozenset(self.together[each]) for each in self.lasting}:
            if not any(call.name in sharing for each in whole for call in _calls(each)):
                found |= whole
        return found


def figures_of(run: Run) -> Figures:
    found, files, layout = Figures(), 0, [1, 1]
    pages, plots = dict[int, Statement](), dict[str, Statement]()  # by device, and by variable
    earlier_settings, place = set[str](), [1, 1, 1, 1]  # the last panel's, and the page's shape
    opener = arranger = last_ggplot = last_page = None
    for statement in (each for each in run.statements if each.code and not each.error):
        assert statement.code
        if dataflow.defined_function(statement.code):
            continue
        surface = next((step for step in statement.drawn if step["kind"] == "surface"), {})
        steps = [step for step in statement.drawn if step is not surface]
        had_files, files = files, surface.get("files", [files])[0]
        old_layout, layout = layout, surface.get("layout", layout)
        read, called = set(r_code.names_read(statement.code)), {c.name for c in _calls(statement)}
        is_setting = bool(called & _SETTING)
        earlier_settings -= statement.assigned.keys()
        if is_setting and read <= _WRITTEN_OUT | earlier_settings and not had_files:
            earlier_settings |= statement.assigned.keys()
            found.settings.add(statement)
            is_of_panels = "layout" in called or re.search("mf(row|col)", statement.text)
            arranger = None if surface or is_of_panels else arranger
            continue
        if files or had_files:
            opener = opener if had_files else statement
            if steps or surface or is_setting:
                found.join(statement, opener)
        elif arranger and (surface or is_setting or any(s["kind"] != "ggplot" for s in steps)):
            found.join(statement, arranger)
        if not files and not had_files and layout != old_layout:
            arranger = statement if layout != [1, 1] else None
        if surface:
            found.join(statement, None)
            found.lasting.add(statement)
        for name in read & plots.keys():
            found.join(statement, plots[name])
        if last_ggplot and _saves_last_plot(statement):
            found.join(statement, last_ggplot)
            found.last_plots.add(last_ggplot)
        if not steps and called & _ADDITIONS and not is_call(statement.code, "function"):
            found.join(statement, last_page)  # in a branch that other data may take
        if _lacks_a_rule(statement, read & plots.keys()):
            found.in_r.add(statement)
        plots = {name: maker for name, maker in plots.items() if name not in statement.assigned}
        for step in steps:
            if step["kind"] == "panel":
                has_room = place[2:] == layout and place[:2] != layout
                is_alone = place[2:] == layout != step["place"][2:] == [1, 1] and not surface
                if last_page and is_alone and statement.file.lower().endswith((".rmd", ".qmd")):
                    found.layout_ends.add(last_page)
                    layout = [1, 1]
                elif last_page and has_room and step["place"][2:] != layout and not surface:
                    found.page_ends.add(last_page)
                place = step["place"]
            is_new = step.get("page") == [True] or "variable" in step
            found.join(statement, None if is_new else pages.get(step["device"]))
            plots |= dict.fromkeys(step.get("variable", ()), statement)
            last_ggplot = statement if step["kind"] == "ggplot" else last_ggplot
            if "variable" not in step:
                pages[step["device"]] = last_page = statement
    found.in_r = {each for statement in found.in_r for each in found.together.get(statement, ())}
    return found
