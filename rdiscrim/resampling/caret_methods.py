"""`train`'s methods: caret's names and grids for the families."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.models.families import FAMILIES, family_named, in_caret
from rdiscrim.models.family import Family


def method_of(name: str) -> str:
    return in_caret(name).method or name


def family_of(method: str) -> type[Family]:
    if method == "fda":
        raise RDiscrimError(
            "caret's method 'fda' regresses by MARS, which is not supported. For fda with linear "
            'or polynomial regression, write method="polyreg".'
        )
    methods = {method_of(name): name for name in FAMILIES}
    if method not in methods:
        hint = suggestion(method_of(method), methods)
        raise RDiscrimError(
            f"there is no model family {method!r:.60}"
            + (hint or f"; there are {listing(methods, len(methods))}.")
        )
    return family_named(methods[method])


def caret_grid(
    family: type[Family], length: int, columns: int, classes: int
) -> dict[str, Sequence[Any]]:
    """The values that caret crosses, in its order, for data of this shape."""
    caret = in_caret(family.name)
    grid = family.tuning_grid(caret.length(length, columns, classes))
    return {name: grid[name] for name in (*caret.first, *grid)}
