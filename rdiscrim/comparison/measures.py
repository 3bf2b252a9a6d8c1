"""How far a number is from R's."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array

TOLERANCE = 1e-9
FLOOR = 1e-3
LEADING_DIGITS = 1e-4
UNDERFLOW = 1e-305
# A p-value that R takes from 1 is right to about 1e-15, so a smaller one is judged by this size.
COMPLEMENT_SCALE = 1e-5

# Cancellation leaves multiples of the operands' last bit, so a smaller number is no residue.
_SMALLEST_RESIDUE, _RESIDUE, _LARGEST_RESIDUE = 1e-20, 1e-12, 1e-9

# Names and R code that stand for tail areas, densities and products, which may truly be tiny.
TRULY_TINY = re.compile(
    r"(?i:p[._ -]?val)|\bPr\(|posterior|\.test\b|\b([pd](norm|t|f|chisq|binom|beta|gamma|pois|"
    r"hyper|mvnorm)|det|prod|exp)\("
)

# How the fields of a discriminant fit or prediction are measured.
_OF_FIELD: dict[str, dict[str, Any]] = {
    "means": {"floor": 1.0},
    "scaling": {"may_flip": True},
    "ldet": {"least": 1.0},
    "posterior": {"least": 1.0},
    "x": {"floor": 1.0, "may_flip": True},
}


@dataclass(frozen=True)
class Measure:
    """An error counts relative to the largest of R's value, `floor` × its column's largest, and
    `least`. Without a floor, rounding in a cell that should be 0 would be an infinite error.

    With `leading_digits`, a cell under the floor must still have R's first four digits. With
    `residues`, two numbers that both look like the rounding left of a 0 are equal.
    """

    tolerance: float = TOLERANCE
    floor: float = FLOOR
    least: float | Array = 0.0
    may_flip: bool = False
    leading_digits: bool = False
    residues: bool = False

    def of_field(self, name: str) -> Measure:
        """The measure for a field of a discriminant fit or prediction."""
        return Measure(self.tolerance, **_OF_FIELD[name]) if name in _OF_FIELD else self

    def of_name(self, name: str) -> Measure:
        """The measure for a value with this name, or for the value of this R code."""
        return replace(self, residues=False) if self.residues and TRULY_TINY.search(name) else self

    def scales(self, cells: Array, largest: float) -> Array:
        return np.maximum(np.maximum(np.abs(cells), self.floor * largest), self.least)

    def errors(self, ours: Array, theirs: Array) -> Array:
        """Each cell's error. It is infinite where only one side is NA or infinite."""
        size = np.where(np.isfinite(theirs), np.abs(theirs), 0)
        with np.errstate(all="ignore"):
            distance = np.abs(ours - theirs)
            errors = distance / self.scales(size, size.max())
            if self.leading_digits:
                lost = distance > np.maximum(LEADING_DIGITS * size, UNDERFLOW)
                errors = np.where(lost, distance / size, errors)
        errors[np.isnan(errors)] = np.inf
        errors[(ours == theirs) | (np.isnan(ours) & np.isnan(theirs))] = 0
        if self.residues and errors.any():
            limit = residue_limit(theirs)
            errors[is_residue(ours, limit) & is_residue(theirs, limit)] = 0
        return errors


def residue_limit(column: Array) -> float:
    """The size up to which a cell may be rounding alone. Beside probabilities, none is."""
    finite = column[np.isfinite(column)]
    largest = np.abs(finite).max(initial=0)
    if _LARGEST_RESIDUE < largest <= 1 and finite.min() > 0:
        return 0.0
    return float(np.clip(_RESIDUE * largest, _RESIDUE, _LARGEST_RESIDUE))


def is_residue(cells: Array, limit: float) -> Array:
    size = np.abs(cells)
    return (size == 0) | ((size >= _SMALLEST_RESIDUE) & (size <= limit))


def are_whole(cells: Array) -> bool:
    finite = cells[np.isfinite(cells)]
    return bool((finite == finite.round()).all() and np.abs(finite).max(initial=0) < 2**53)
