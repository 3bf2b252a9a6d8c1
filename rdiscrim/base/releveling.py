"""Reordering, renaming and crossing the levels of factors, as forcats does."""

from __future__ import annotations

from collections.abc import Callable

from rdiscrim.base.applying import tapply
from rdiscrim.base.factors import as_factor, droplevels, factor, levels, set_levels
from rdiscrim.base.frames import expand_grid
from rdiscrim.base.indexing import take
from rdiscrim.base.strings import str_c
from rdiscrim.base.text import paste
from rdiscrim.base.values import Values, Vector, as_vector
from rdiscrim.base.vectors import intersect, order, union
from rdiscrim.errors import RDiscrimError


def fct_relevel(x: Values, first: Values) -> Vector:
    """With these levels first, as far as the factor has them."""
    vector = as_factor(x)
    return factor(vector, union(intersect(first, levels(vector)), levels(vector)))


def fct_infreq(x: Values) -> Vector:
    """With the commonest level first."""
    vector = as_factor(x)
    counts = vector.value_counts(sort=False)
    return factor(vector, take(levels(vector), order(counts, decreasing=True)))


def reorder(
    x: Values, by: Values, function: Callable[[Vector], Values], descending: bool = False
) -> Vector:
    """With the levels sorted by the function's result for their values of `by`, and NA last."""
    vector = as_factor(x)
    ranked = order(tapply(by, vector, function), decreasing=descending)
    return factor(vector, take(levels(vector), ranked))


def fct_reorder(
    x: Values, by: Values, function: Callable[[Vector], Values], descending: bool = False
) -> Vector:
    """forcats' `reorder`, whose versions differ where `by` is missing."""
    if as_vector(by).hasnans:
        raise RDiscrimError("some values to order the levels by are missing. Leave those rows out.")
    return reorder(x, by, function, descending)


def fct_recode(x: Values, new: dict[str, str]) -> Vector:
    """With new names for the levels that are keys of `new`."""
    vector = as_factor(x)
    return set_levels(vector, [new.get(level, level) for level in levels(vector)])


def interaction(*parts: Values, sep: str = ".", drop: bool = False) -> Vector:
    """A factor of the combinations, with the first part's levels varying fastest."""
    factors = [as_factor(part) for part in parts]
    grid = expand_grid(**{str(at): levels(each) for at, each in enumerate(factors)})
    known = paste(*(column for _, column in grid.items()), sep=sep)
    found = factor(str_c(*factors, sep=sep), known)
    return droplevels(found) if drop else found
