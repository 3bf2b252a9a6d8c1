"""What stands for cells that a test's data must not hold, or that are too many to hold.

Each is made with a `key` that comes from the script's inputs and is stored nowhere, so that the
tests' folder alone does not let anyone try out guesses.
"""

from __future__ import annotations

import hashlib
import json
import math
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from rdiscrim.comparison.measures import (
    FLOOR,
    LEADING_DIGITS,
    UNDERFLOW,
    Measure,
    are_whole,
    is_residue,
    residue_limit,
)
from rdiscrim.core.blocks import Array

Text: TypeAlias = list[str | None]

_MOST_BLOCKS, _SMALLEST_BLOCK = 256, 100
_ROUNDING = 1e-12  # of a term of a checksum


def _sha256(key: str, content: bytes) -> str:
    return hashlib.sha256(key.encode() + content).hexdigest()


@dataclass(frozen=True)
class Digest:
    """Stands for text. Without `sha256` nothing was recorded, and any text agrees."""

    sha256: str = ""
    key: str = ""

    @classmethod
    def of(cls, text: Text, key: str) -> Digest:
        return cls(_sha256(key, json.dumps(text).encode()), key)


def same_text(ours: Text | Digest, theirs: Text | Digest) -> bool:
    if isinstance(theirs, Digest) and isinstance(ours, list):
        return not theirs.sha256 or Digest.of(ours, theirs.key) == theirs
    return ours == theirs


def _exactly(cells: Array, key: str) -> str:
    return _sha256(key, np.where(np.isnan(cells), np.nan, cells + 0.0).astype("<f8").tobytes())


def _gaps(cells: Array) -> Array:
    return np.where(np.isfinite(cells), 0, cells)


def _starts(n: int) -> Array:
    return np.arange(0, n, max(_SMALLEST_BLOCK, math.ceil(n / _MOST_BLOCKS)))


@dataclass
class Checksums:
    """Stands for numbers. Whole numbers have only their `digest`.

    Of other numbers, `digest` covers where they are NA or infinite. Each block of rows has two
    sums with random weights: `sums` of asinh(x / floor), which a cell moves by its error as
    `Measure` has it, and `leading` of log |x|, which sees the first digits of the smallest cells.
    `largest` is a power of 10 above the cells, and cells up to `residue` count as 0. `sample` has
    a few rows with their values. Without a `digest`, any numbers agree.
    """

    key: str
    digest: str
    residue: float
    largest: float = 0.0
    salt: str = ""
    sums: list[float] = field(default_factory=list)
    leading: list[float] = field(default_factory=list)
    sample: list[tuple[int, float]] = field(default_factory=list)

    @classmethod
    def of(cls, cells: Array, key: str, residues: bool) -> Checksums:
        residue = residue_limit(cells) if residues else 0.0
        residue = residue and 10.0 ** math.ceil(math.log10(residue))  # which names no cell
        cells = np.where(is_residue(cells, residue), 0, cells)
        if are_whole(cells):
            return cls(key, _exactly(cells, key), residue)
        finite = np.where(np.isfinite(cells), cells, 0)
        exponent = np.clip(math.ceil(math.log10(np.abs(finite).max())), -300, 308)
        salt = _exactly(cells, key)[:16]
        found = cls(key, _exactly(_gaps(cells), key), residue, 10.0 ** int(exponent), salt)
        found.sums, found.leading = found._totals(finite).tolist()
        return found

    def _weights(self, n: int) -> Array:
        """Two rows of n numbers, each between 1 and 2 in size and of either sign."""
        stream = hashlib.shake_256((self.key + self.salt).encode()).digest(8 * n)
        uniform = np.frombuffer(stream, "<i4").reshape(2, n) / 2**31
        return uniform + np.copysign(1, uniform)

    def _totals(self, cells: Array) -> Array:
        logs = np.log(np.maximum(np.abs(cells), UNDERFLOW)) - math.log(UNDERFLOW)
        terms = np.array([np.arcsinh(cells / (FLOOR * self.largest)), np.sign(cells) * logs])
        return np.add.reduceat(terms * self._weights(len(cells)), _starts(len(cells)), axis=1)

    def _allowances(self, cells: Array, measure: Measure) -> Array:
        """How far errors within the tolerance move each total: 3 standard deviations at most."""
        slopes = 1 / np.hypot(cells, FLOOR * self.largest)
        errors = measure.tolerance * measure.scales(cells, self.largest) * slopes + _ROUNDING
        digits = max(measure.tolerance, LEADING_DIGITS) if measure.leading_digits else np.inf
        moves = np.abs(self._weights(len(cells))) * [errors, np.full(len(cells), digits)]
        starts = _starts(len(cells))
        worst, spread = (each.reduceat(moves, starts, axis=1) for each in (np.add, np.hypot))
        return np.minimum(worst, 3 * spread)

    def fault(self, cells: Array, measure: Measure) -> str | None:
        """Where these cells are not the ones that were recorded."""
        if not self.digest:
            return None
        cells = np.where(is_residue(cells, self.residue), 0, cells)
        if not self.sums:
            is_whole = measure.errors(cells, cells.round()).max() <= measure.tolerance
            same = is_whole and _exactly(cells.round(), self.key) == self.digest
            return None if same else "the numbers differ"
        if _exactly(_gaps(cells), self.key) != self.digest:
            return "NA or Inf is in different cells"
        cells = np.where(np.isfinite(cells), cells, 0)
        if np.abs(cells).max() > 2 * self.largest + measure.tolerance * np.max(measure.least):
            return "the numbers are larger than those recorded"
        distances = np.abs(self._totals(cells) - [self.sums, self.leading])
        blocks = np.flatnonzero((distances > self._allowances(cells, measure)).any(axis=0))
        if not blocks.size:
            return None
        first, last = [*_starts(len(cells)), len(cells)][blocks[0] : blocks[0] + 2]
        return f"the numbers differ, first in rows {first + 1} to {last}"
