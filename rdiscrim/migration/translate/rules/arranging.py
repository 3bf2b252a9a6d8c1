"""Several ggplots on one page."""

from __future__ import annotations

import math
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.types import ARRANGED, is_ggplot
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value
from rdiscrim.migration.translate.rules.ggplots import can_draw
from rdiscrim.rlang.r_code import Name

_LETTERS = {"AUTO": ascii_uppercase, "auto": ascii_lowercase}


def _options(call: Arguments, count: int) -> dict[str, Any]:
    """They are not compared with R's, and so must be written out."""
    found: dict[str, Any] = {}
    for name in (each for each in call.given if each.endswith(("widths", "heights", "labels"))):
        if not (items := call[name].constants) or None in items:
            raise Untranslatable(f"{name} in {call.name}() is computed, not written out")
        found[name.removeprefix("rel_")] = items
    if labels := found.get("labels"):
        if not call["labels"].is_kind("text"):
            raise call["labels"].unsuited("text")
        found["labels"] = list(_LETTERS.get(labels[0], labels)[:count])
    is_common = call.choice("common.legend", False, True)
    if is_common or call.get("legend"):
        found["legend"] = call.choice("legend", "top", "bottom", "left", "right", "none")
    return found | ({"common_legend": True} if is_common else {})


@rule("gridExtra::grid.arrange", "..., nrow, ncol, widths, heights")
@rule("ggpubr::ggarrange", "..., ncol, nrow, labels, align, widths, heights, legend, common.legend")
@rule("cowplot::plot_grid", "..., align, nrow, ncol, rel_widths, rel_heights, labels")
def arranged(call: Arguments) -> Value:
    """Of plots in variables, each of which was compared with R's where it was made."""
    call.ignore("align")  # plotnine always lines the panels up
    scope, plots = call.scope, call.unnamed_values()
    if not all(isinstance(code, Name) for _, code in call.dots) or len(plots) < 2:
        raise Untranslatable(f"{call.name}() is translated for plots in variables")
    for plot in (each for each in plots if not is_ggplot(each.type)):
        raise plot.unsuited("a plot of plotnine's")
    can_draw(scope)
    scope.needs_default("last")
    count, rows, columns = len(plots), call.constant("nrow"), call.constant("ncol")
    options, usual = _options(call, count), math.ceil(math.sqrt(count))
    wide, high = (len(options.get(name, ())) for name in ("widths", "heights"))
    if call.name == "grid.arrange":  # as R's n2mfrow
        usual = 1 if count <= 3 else 2 if count <= 6 else math.ceil(count / max(usual, 3))
        rows, columns = rows or high, columns or wide
    if call.name == "ggarrange" and not (rows and columns) and 1 < (rows or columns or 1) < count:
        raise Untranslatable("ggarrange() would give several pages")
    columns = columns or (math.ceil(count / rows) if rows else usual)
    if {rows, high} - {None, 0, math.ceil(count / columns)} or wide not in (0, columns):
        raise Untranslatable(f"{call.name}() is translated for plots and sizes that fill one page")
    page = tree.call("arrange_plots", *plots, columns=columns, **options)
    if call.name == "grid.arrange":
        return replace(NOTHING, node=tree.method(page, "show"))
    return Value(page, ARRANGED, fresh=True)
