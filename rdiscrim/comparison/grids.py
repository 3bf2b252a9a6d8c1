"""Comparing two grids: their shapes, their labels, and then their cells."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from rdiscrim.comparison.digests import Checksums, Digest, same_text
from rdiscrim.comparison.forms import Column, Grid, Labels, grid_of, has_all_digits
from rdiscrim.comparison.measures import TOLERANCE, Measure, are_whole
from rdiscrim.comparison.policies import Policy, is_same_label
from rdiscrim.core.blocks import Array
from rdiscrim.errors import listing

_MOST_SHOWN = 8


def _unrecorded(policy: Policy) -> str:
    remedy = "; rdiscrim verify shows them" if policy.theirs == "R" else ""
    return f"{policy.theirs}'s are recorded only as a digest{remedy}"


def differing(what: str, ours: Labels, theirs: Labels, policy: Policy) -> str:
    if isinstance(ours, Digest) or isinstance(theirs, Digest):
        return f"{what} differ ({_unrecorded(policy)})"
    ours, theirs = ours or [], theirs or []
    first = next((i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0)
    start = first if first >= _MOST_SHOWN else 0
    where = f" from number {start + 1}" if start else ""
    mine, other = (listing(side[start:]) or "none" for side in (ours, theirs))
    return f"{what} differ{where}: {policy.ours} {mine}; {policy.theirs} {other}"


def size(grid: Grid) -> str:
    return " x ".join(map(str, grid.shape))


def reshaped(ours: Grid, theirs: Grid) -> Grid | None:
    """`ours` in R's shape, if it has it, or if one is a vector and the other one row or column."""
    if ours.shape == theirs.shape:
        return ours
    n = math.prod(theirs.shape)
    if sorted((len(ours.shape), len(theirs.shape))) != [1, 2] or math.prod(ours.shape) != n:
        return None
    if not n or n not in ours.shape or n not in theirs.shape:
        return None
    along, labels = theirs.shape.index(n), ours.labels[ours.shape.index(n)]
    axes = tuple(labels if axis == along else None for axis in range(len(theirs.shape)))
    if ours.shape[0] == theirs.shape[0]:
        return Grid(theirs.shape, ours.columns, axes)
    return grid_of(ours.cells().reshape(theirs.shape), axes)


def _subscripts(grid: Grid, row: int, column: int, policy: Policy) -> list[str]:
    """A cell's place on each axis: its label, or else its position."""
    cell = np.unravel_index(column * grid.shape[0] + row, grid.shape, order="F")
    return [
        f'"{axis[i]}"'
        if isinstance(axis, list) and axis[i]
        else str(i if policy.in_python else i + 1)
        for axis, i in zip(grid.labels, cell, strict=True)
    ]


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return "NA" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
    return "NA" if cell is None else repr(cell)


def _measure(ours: Column, name: str, policy: Policy) -> Measure:
    if ours.scales is not None:
        return Measure(policy.measure.tolerance, least=ours.scales)
    return policy.measure.of_name(name)


def _recorded_fault(
    ours: Column, theirs: Checksums, measure: Measure, policy: Policy
) -> str | None:
    numbers = ours.numbers
    assert numbers is not None
    fault = theirs.fault(numbers, measure)
    if fault and theirs.sample:
        row, value = max(theirs.sample, key=lambda each: abs(numbers[each[0]] - each[1]))
        sides = f"{policy.ours} {_shown(numbers[row])}, {policy.theirs} {_shown(value)}"
        return f"{fault}; in row {row + 1}, {sides}"
    return fault and f"{fault} ({_unrecorded(policy)})"


def _column_fault(ours: Column, theirs: Column, name: str, policy: Policy) -> str | None:
    """A difference that shows without the cells, or in what was recorded in their place."""
    if isinstance(theirs.cells, Digest) and not theirs.cells.sha256:
        return None
    if fault := policy.type_fault(ours, theirs):
        return fault
    mine, other = ours.levels, theirs.levels
    if isinstance(mine, list) and other is not None and not same_text(mine, other):
        alike = isinstance(other, list) and len(mine) == len(other)
        if not (alike and all(map(is_same_label, mine, other))):  # type: ignore[arg-type]
            return differing("levels", mine, other, policy)
    if isinstance(theirs.cells, Checksums):
        return _recorded_fault(ours, theirs.cells, _measure(ours, name, policy), policy)
    if isinstance(theirs.cells, Digest) and not same_text(ours.text, theirs.cells):
        return differing("the labels", ours.text, theirs.cells, policy)
    return None


def label_errors(ours: Column, theirs: Column) -> Array:
    """Inf for each cell whose label is not R's, and 0 for the others."""
    errors = np.zeros(len(ours.text))
    if ours.text != theirs.text:
        same = is_same_label if ours.levels is not None else lambda a, b: a == b
        errors[~np.array(list(map(same, ours.text, theirs.text)))] = np.inf
    return errors


def is_same_numeral(ours: str | None, theirs: str | None, tolerance: float) -> bool:
    """For a computed number that a script has turned to text, as `cbind` does beside labels."""
    if not (has_all_digits(ours) or has_all_digits(theirs)):
        return False
    a, b = pd.to_numeric([ours, theirs], errors="coerce")
    return math.isclose(a, b, rel_tol=tolerance)


def _errors(ours: Column, theirs: Column, measure: Measure, policy: Policy) -> Array:
    a, b = ours.numbers, theirs.numbers
    if a is None or b is None:
        errors = label_errors(ours, theirs)
        for at in np.flatnonzero(errors) if policy.r_types and ours.levels is None else ():
            if is_same_numeral(ours.text[at], theirs.text[at], measure.tolerance):
                errors[at] = 0
        return errors
    errors = measure.errors(a, b)
    if not ((errors > 0) & (errors <= measure.tolerance)).any():
        return errors
    # Whole numbers, such as ids, must be equal. The kit's user says so by their type.
    typed = all(np.asarray(side.cells).dtype.kind in "iu" for side in (ours, theirs))
    exact = typed or (not policy.in_python and are_whole(a) and are_whole(b))
    return np.where(errors > 0, np.inf, 0) if exact else errors


def _flipped(ours: Grid, theirs: Grid, errors: Array, measure: Measure) -> list[int]:
    """The columns that have the opposite sign, if that is all that differs."""
    wrong = np.flatnonzero((errors > measure.tolerance).any(axis=1)).tolist()
    for j in wrong:
        a, b = ours.columns[j].numbers, theirs.columns[j].numbers
        if a is None or b is None or measure.errors(-a, b).max() > measure.tolerance:
            return []
    return wrong


def _cell_verdict(ours: Grid, theirs: Grid, policy: Policy) -> tuple[str, str]:
    labels = zip(theirs.labels, ours.labels, strict=True)
    named = replace(theirs, labels=tuple(b if isinstance(b, list) else a for b, a in labels))
    if policy.in_python:
        named = ours
    measure, errors = policy.measure, np.zeros((len(ours.columns), ours.shape[0]))
    headings = named.labels[-1] if len(named.shape) == 2 else None

    def heading(j: int) -> str:
        return ", ".join(_subscripts(named, 0, j, policy)[1:])

    for j, (mine, other) in enumerate(zip(ours.columns, theirs.columns, strict=True)):
        name = headings[j] or "" if isinstance(headings, list) else ""
        if fault := _column_fault(mine, other, name, policy):
            return "mismatch", f"column {heading(j)}: {fault}" if len(ours.shape) > 1 else fault
        if isinstance(other.cells, np.ndarray):
            errors[j] = _errors(mine, other, _measure(mine, name, policy), policy)

    def cells(places: Iterable[Array]) -> str:
        shown = []
        for j, i in places:
            pair = ours.columns[j], theirs.columns[j]
            numeric = all(side.numbers is not None for side in pair)
            a, b = (_shown((side.numbers if numeric else side.text)[i]) for side in pair)
            place = ", ".join(_subscripts(named, i, j, policy))
            sides = f"{policy.ours} {a}, {policy.theirs} {b}"
            shown.append(f"[{place}] {sides}" if errors.size > 1 else sides)
        return "; ".join(shown)

    wrong, worst = np.argwhere(errors > measure.tolerance), errors.max(initial=0)
    if not worst:
        return "match", f"all {errors.size} equal"
    has_scores = isinstance(headings, list) and "LD1" in headings
    may_flip = len(ours.shape) > 1 and (measure.may_flip or has_scores)
    if may_flip and (flipped := _flipped(ours, theirs, errors, measure)):
        columns = "; ".join(map(heading, flipped))
        return "sign flip", f"column {columns} equals {policy.theirs}'s with the opposite sign"
    count = f"{len(wrong)} of {errors.size} differ"
    if worst == np.inf:
        more = "; ..." if len(wrong) > _MOST_SHOWN else ""
        listed = cells(wrong[:_MOST_SHOWN]) + more
        return "mismatch", f"{count}: {listed}" if errors.size > 1 else listed
    at = cells(np.argwhere(errors == worst)[:1])
    detail = f"worst error {worst:.1e} at {at}" if errors.size > 1 else at
    if not len(wrong):
        return "match", detail
    return "mismatch", f"{count}; {detail}" if errors.size > 1 else detail


def _each_pair_once(ours: Grid) -> Grid:
    """A square table of distances as R's class "dist" has them. Any other grid stays as it is."""
    columns = [each.numbers for each in ours.columns if each.numbers is not None]
    if ours.shape != (len(columns), len(columns)) or not columns:
        return ours
    cells = np.array(columns)
    if cells.diagonal().any() or not np.allclose(cells, cells.T, TOLERANCE, 0):
        return ours
    return grid_of(cells[np.triu_indices(len(cells), 1)])


def grid_verdict(ours: Grid, theirs: Grid, policy: Policy) -> tuple[str, str]:
    """Whether it is a match, a mismatch or a sign flip, and the details."""
    if ours.kind == "blong" and theirs.shape == (1, *ours.shape):  # R's is a matrix of one row
        theirs = grid_of(theirs.cells()) if not policy.any_container else theirs
    ours = _each_pair_once(ours) if theirs.kind == "dist" else ours
    shaped = reshaped(ours, theirs) if policy.any_container or ours.shape == theirs.shape else None
    if shaped is None:
        sizes = f"{policy.ours} {size(ours)}, {policy.theirs} {size(theirs)}"
        return "mismatch", f"sizes differ: {sizes}"
    for axis, (mine, other) in enumerate(zip(shaped.labels, theirs.labels, strict=True)):
        if not policy.same_labels(shaped, theirs, axis):
            what = "names" if len(theirs.shape) == 1 else "column names" if axis else "row names"
            return "mismatch", differing(what, mine, other, policy)
    return _cell_verdict(shaped, theirs, policy) if theirs.shape[0] else ("match", "both are empty")
