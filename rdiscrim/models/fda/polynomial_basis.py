"""The terms of a polynomial regression, in the order and with the names of mda's `polyreg`."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError

MOST_TERMS = 5000

# A term is a product of columns, each as often as its power.
Term = tuple[int, ...]


@functools.lru_cache(maxsize=8)
def polynomial_terms(p: int, degree: int, monomial: bool) -> tuple[Term, ...]:
    """The terms in p columns, up to a total `degree`. A `monomial` basis has no cross terms."""
    count = p * degree if monomial else math.comb(p + degree, min(p, degree)) - 1
    if degree > 1 and count > MOST_TERMS:
        raise RDiscrimError(
            f"degree {degree} in {p} columns gives more than {MOST_TERMS} terms. Lower the degree, "
            "or pass monomial=True to leave out the cross terms."
        )
    powers = range(1, degree + 1)
    if monomial or degree == 1:
        return tuple((column,) * power for power in powers for column in range(p))
    terms: list[Term] = []
    for column in reversed(range(p)):
        own = [(column,) * power for power in powers]
        crossed = [a + b for b in terms for a in own if len(a) + len(b) <= degree]
        terms = [*own, *terms, *crossed]
    return tuple(terms)


def term_names(terms: Sequence[Term], p: int) -> list[str]:
    """Each column's power, in order: 201 is x₁²x₃."""
    return ["".join(str(term.count(column)) for column in range(p)) for term in terms]


def expanded(rows: Array, degree: int, monomial: bool) -> Array:
    """The rows' values of each term."""
    if degree == 1:
        return rows
    terms = polynomial_terms(rows.shape[1], degree, monomial)
    with np.errstate(all="ignore"):
        return np.array([rows.T[list(term)].prod(axis=0) for term in terms]).T
