"""Whether the Python gave R's value, printed what R printed and wrote what R wrote."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from rdiscrim.comparison.policies import MIGRATE
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.comparison.text_files import table_of
from rdiscrim.comparison.walk import faults
from rdiscrim.results import Fields
from rdiscrim.testing import wire

# The classes of R's vectors that mean no more than a Python value holds.
_HELD = {
    *("factor", "ordered", "table", "summaryDefault", "AsIs", "matrix", "array", "numeric"),
    *("auc", "ci.auc", "ci", "Date", "POSIXct", "POSIXt", "formula", "language"),
}


def _class_not_held(value: wire.Wire) -> str | None:
    if value is None or "nrow" in value:
        return None
    if value["type"] != "list":
        return value["class"][0] if set(value.get("class", ())) - _HELD else None
    parts = () if "class" in value else value["values"]
    return next(filter(None, map(_class_not_held, parts)), None)


def _test_figures(ours: Any, theirs: wire.Wire) -> tuple[Any, wire.Wire]:
    """Of a test, only the figures that both sides have, since packages differ in the rest."""
    if not isinstance(ours, Fields) or theirs is None or "htest" not in theirs.get("class", ()):
        return ours, theirs
    figures = {
        name: {"type": "double", "values": value["values"]}
        for name, value in zip(theirs["names"], theirs["values"], strict=True)
        if value and value["type"] == "double" and hasattr(ours, name.replace(".", "_"))
    }
    if len(figures) < 2:
        return ours, theirs
    mine = {name: np.ravel(ours[name], order="F") for name in figures}
    return mine, {"type": "list", "names": [*figures], "values": [*figures.values()]}


def disagreement(ours: Any, theirs: wire.Wire, code: str = "") -> str | None:
    """How our value is not R's. `code`, the R that gave it, tells p-values from rounding."""
    if name := _class_not_held(theirs):
        return f"R's value is of class {name}"
    ours, theirs = _test_figures(ours, theirs)
    found = faults(from_python(ours), from_r(theirs), MIGRATE.of_name(code))
    return str(found[0]) if found else None


def _in_words(shown: Sequence[Any]) -> list[Any]:
    """What was printed, with each stretch of text as its words."""
    items, text = list[Any](), ""
    for item in shown:
        if isinstance(item, str):
            text += item
        else:
            items, text = [*items, *text.split(), item], ""
    return [*items, *text.split()]


def printing_disagreement(ours: Sequence[Any], theirs: Sequence[wire.Wire | str]) -> str | None:
    """`ours` has the text, or in a tuple the value, of each call of `print`."""

    def as_line(item: Any) -> Any:
        single = isinstance(item, dict) and item["type"] == "character" and len(item["values"]) == 1
        return f"{item['values'][0]}\n" if single else item

    def our_line(item: Any) -> Any:
        is_text = (
            isinstance(item, tuple)
            and np.shape(item[0]) == (1,)
            and getattr(item[0], "dtype", None) != "category"
        )
        return (
            f"{np.asarray(item[0])[0]}\n"
            if is_text and isinstance(np.asarray(item[0])[0], str)
            else item
        )

    mine, wanted = _in_words(list(map(our_line, ours))), _in_words(list(map(as_line, theirs)))
    for item, other in zip(mine, wanted, strict=False):
        if isinstance(item, str) or isinstance(other, str):
            if not (isinstance(item, str) and item == other):
                return "it prints other text than R"
        elif fault := disagreement(item[0], other):
            return fault
    return None if len(mine) == len(wanted) else "it prints more or less than R"


def is_same_csv(ours: str, theirs: str) -> bool:
    mine, wanted = (table_of(list(csv.reader(io.StringIO(text)))) for text in (ours, theirs))
    return not faults(mine, wanted, MIGRATE)
