"""The usual porting mistakes. One is named only if it accounts for the difference."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from rdiscrim.comparison.digests import Checksums
from rdiscrim.comparison.forms import Grid
from rdiscrim.comparison.grids import reshaped
from rdiscrim.comparison.walk import Finding
from rdiscrim.core.blocks import Array

OTHER_STREAM = (
    "another random stream: R drew here, and the port's stream is not where R's was. Use "
    "rd.set_seed, rd.sample and rd.rnorm, with the same draws in the same order"
)


def _numbers(grid: Grid) -> Array | None:
    """The columns that hold numbers, side by side, unless only their checksums are known."""
    if any(isinstance(column.cells, Checksums) for column in grid.columns):
        return None
    columns = [numbers for column in grid.columns if (numbers := column.numbers) is not None]
    return np.column_stack(columns) if columns else None


def _close(a: Array, b: Array) -> bool:
    return a.shape == b.shape and a.size > 0 and np.allclose(a, b, 1e-8, 1e-12, equal_nan=True)


def _reordered(ours: object, theirs: object) -> bool:
    if not isinstance(ours, list) or not isinstance(theirs, list):
        return False
    return ours != theirs and len(ours) == len(theirs) == len(set(ours) & set(theirs))


def _level_order(ours: Grid, theirs: Grid) -> str | None:
    pairs = zip(ours.columns, theirs.columns, strict=False)
    if any(_reordered(mine.levels, other.levels) for mine, other in pairs):
        return "another level order: give the categories in R's order"
    a, b = _numbers(ours), _numbers(theirs)
    if a is None or b is None or a.shape != b.shape or theirs.kind == "frame":
        return None
    moved = False
    for axis, (mine, other) in enumerate(zip(ours.labels[:2], theirs.labels, strict=False)):
        if not isinstance(mine, list) or not isinstance(other, list):
            continue
        if _reordered(mine, other) and len(mine) == a.shape[axis]:
            position = {name: i for i, name in enumerate(mine)}
            a, moved = a.take([position[name] for name in other], axis), True
    return "another level order: the cells agree by label" if moved and _close(a, b) else None


def _off_by_one(ours: Grid, theirs: Grid, a: Array, b: Array) -> str | None:
    if np.array_equal(b, b.round()) and any(np.array_equal(a + step, b) for step in (1, -1)):
        return "off by one: R counts from 1, and Python from 0"
    shorter, longer = sorted((a, b), key=len)
    if _close(shorter, longer[1:]) or _close(shorter, longer[:-1]):
        return "off by one: the rows agree but for one at an end. R's a:b includes both ends"
    shifted = len(a) > 3 and (_close(a[1:], b[:-1]) or _close(a[:-1], b[1:]))
    return "off by one: the rows are R's, moved by one place" if shifted else None


def _next_rows(ours: Grid, theirs: Grid, a: Array, b: Array) -> str | None:
    """Rows that were picked by R's positions have R's row numbers, yet each holds the next row."""
    rows = theirs.labels[0]
    if not isinstance(rows, list) or rows != ours.labels[0] or a.shape != b.shape:
        return None
    position = {name: i for i, name in enumerate(rows) if name and name.isdecimal()}
    following = {i: position.get(str(int(name) + 1)) for name, i in position.items()}
    pairs = {i: j for i, j in following.items() if j is not None}
    if len(pairs) > 1 and _close(a[[*pairs]], b[[*pairs.values()]]):
        return "off by one: each row is the one after R's. R counts from 1, and iloc from 0"
    return None


def _swapped(theirs: Grid, a: Array, b: Array) -> str | None:
    if theirs.kind == "table" and len(theirs.shape) == 2 and _close(a.T, b):
        return "rows and columns are swapped: give the two variables in R's order"
    return None


def _filled_by_row(a: Array, b: Array) -> str | None:
    if a.shape != b.shape or min(a.shape) < 2:
        return None
    if _close(a.ravel("C"), b.ravel("F")):
        return 'filled by row, where R fills a matrix by column: reshape with order="F"'
    by_column = _close(a.ravel("F"), b.ravel("C"))
    return "filled by column, where R's matrix is filled by row" if by_column else None


def _divisor(a: Array, b: Array, divisors: Collection[tuple[int, int]]) -> str | None:
    # Two short decimals, such as accuracies of 1 and 0.98, have such a ratio by chance.
    if a.shape != b.shape or (a.size == 1 and _close(np.round([a, b], 3), np.array([a, b]))):
        return None
    changed = ~np.isclose(a, b, 1e-12, 0, equal_nan=True).all(axis=0)
    for n, lost in divisors:
        ratio = (n - lost) / n
        if any(_close(a[:, changed], b[:, changed] * ratio**k) for k in (1, 0.5, -0.5, -1)):
            remedy = "pass ddof=1" if lost == 1 else 'leave out method="mle"'
            return f"divisor n, where R divides by n - {lost} (n = {n}): {remedy}"
    return None


def cause_of(fault: Finding, divisors: Collection[tuple[int, int]]) -> str | None:
    """`divisors` are the script's numbers of rows, each with what R may subtract from it."""
    if not isinstance(fault.ours, Grid) or not isinstance(fault.theirs, Grid):
        return None
    ours, theirs = reshaped(fault.ours, fault.theirs) or fault.ours, fault.theirs
    if cause := _level_order(ours, theirs):
        return cause
    a, b = _numbers(ours), _numbers(theirs)
    if a is None or b is None or np.array_equal(a, b, equal_nan=True):
        return None
    return (
        _off_by_one(ours, theirs, a, b)
        or _next_rows(ours, theirs, a, b)
        or _swapped(theirs, a, b)
        or _filled_by_row(a, b)
        or _divisor(a, b, divisors)
    )
