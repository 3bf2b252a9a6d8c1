"""`train`'s methods: caret's names for the families, and what it does differently for some."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.models.families import FAMILIES, family_named
from rdiscrim.models.family import Family

# caret's own "fda" is another model, and so ours goes by the name of its regression.
_RENAMED = {"plsda": "pls", "fda": "polyreg", "NaiveBayes": "nb"}

# For these, caret's tunings are the first components of one fit. So they share a seed.
NESTED = ("plsda", "lda2")

# Only caret's `predict` applies this one's tuning. Its `finalModel` is of the other family.
FINAL_FAMILIES = {"lda2": "lda"}


def default_grid(
    family: type[Family], length: int, columns: int, classes: int
) -> dict[str, Sequence[Any]]:
    """The values that caret crosses, in its order, for data of this shape."""
    lengths = {"plsda": min(length, max(columns - 1, 1)), "lda2": min(columns, classes - 1)}
    grid = family.tuning_grid(lengths.get(family.name, length))
    return {"usekernel": grid["usekernel"], **grid} if family.name == "NaiveBayes" else grid


def method_of(family: str) -> str:
    return _RENAMED.get(family, family)


def family_of(method: str) -> type[Family]:
    methods = {method_of(name): name for name in FAMILIES}
    if method == "fda":
        raise RDiscrimError(
            "caret's method 'fda' regresses by MARS, which is not supported. For fda with linear "
            'or polynomial regression, write method="polyreg".'
        )
    if method not in methods:
        hint = suggestion(_RENAMED.get(method, method), methods)
        raise RDiscrimError(
            f"there is no model family {method!r:.60}"
            + (hint or f"; there are {listing(methods, len(methods))}.")
        )
    return family_named(methods[method])
