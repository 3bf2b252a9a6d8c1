"""`train`'s methods: caret's names for the families, and what it does differently for some."""

from __future__ import annotations

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.models.families import FAMILIES, family_named
from rdiscrim.models.family import Family

# caret's own "fda" is another model, and so ours goes by the name of its regression.
_RENAMED = {"plsda": "pls", "fda": "polyreg"}

# For these, caret's tunings are the first components of one fit. So they share a seed, and the
# default grid stops short of the number of columns.
NESTED = ("plsda",)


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
