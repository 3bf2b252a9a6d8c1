"""`train`'s methods: caret's names for the families."""

from __future__ import annotations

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
