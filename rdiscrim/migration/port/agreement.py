"""Whether a value of the port's is the same as one of R's, and if not, where it differs most."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import listing
from rdiscrim.migration.port.concealing import same_text
from rdiscrim.migration.port.forms import Column, Digest, Form, Grid, Items, Opaque, Text, grid_of
from rdiscrim.testing.comparison import _MEASURES
from rdiscrim.testing.field_comparison import Measure, relative_errors

_ROW_NUMBER = re.compile(r"\d+")
_CAPITAL = re.compile(r"(?<=[a-z])([A-Z])")
_UNRECORDED = "R's text is recorded only as a digest; rdiscrim verify shows it"


@dataclass(frozen=True)
class Fault:
    """How a part of a value differs, or why it is not `comparable`."""

    text: str
    ours: Form = None
    theirs: Form = None
    field: str = ""
    comparable: bool = True

    def __str__(self) -> str:
        return f"{self.field}: {self.text}" if self.field else self.text


def _differing(what: str, ours: Text | Digest, theirs: Text | Digest) -> str:
    if isinstance(ours, Digest) or isinstance(theirs, Digest):
        return f"{what} differ ({_UNRECORDED})"
    first = next((i for i, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b), 0)
    start = first if first >= 8 else 0
    where = f" from number {start + 1}" if start else ""
    return f"{what} differ{where}: the port {listing(ours[start:])}; R {listing(theirs[start:])}"


def _plain(name: str | None) -> str:
    return "NA" if name in (None, "<NA>") else str(name).replace(".", "_")


def _field_names(items: Items, as_result: bool) -> list[str]:
    """Our results spell R's `byClass` as `by_class`."""
    names = [_plain(name) for name in items.names or ()]
    return [_CAPITAL.sub(r"_\1", name).lower() for name in names] if as_result else names


def _same_labels(ours: Text | Digest, theirs: Text | Digest, by_row: bool) -> bool:
    """Row numbers only count the rows, so they may start elsewhere, but not be R's reordered."""
    if same_text(ours, theirs):
        return True
    if isinstance(ours, Digest):
        return False
    if by_row and all(_ROW_NUMBER.fullmatch(name or "") for name in ours):
        return isinstance(theirs, Digest) or set(ours) != set(theirs)
    return isinstance(theirs, list) and all(
        b == "" or _plain(a) == _plain(b) for a, b in zip(ours, theirs, strict=True)
    )


def reshaped(ours: Grid, theirs: Grid) -> Grid | None:
    """`ours` in R's shape, if it has it, or if one is a vector and the other one row or column."""
    if ours.shape == theirs.shape:
        return ours
    size = math.prod(theirs.shape)
    if sorted((len(ours.shape), len(theirs.shape))) != [1, 2] or math.prod(ours.shape) != size:
        return None
    if not size or size not in ours.shape or size not in theirs.shape:
        return None
    along, labels = theirs.shape.index(size), ours.labels[ours.shape.index(size)]
    axes = tuple(labels if axis == along else None for axis in range(len(theirs.shape)))
    if ours.shape[0] == theirs.shape[0]:
        return Grid(theirs.shape, ours.columns, axes)
    return grid_of(ours.cells().reshape(theirs.shape), axes)


def _cell_name(grid: Grid, row: int, column: int) -> str:
    """A cell as R would index it: by label, or else by position from 1."""
    cell = np.unravel_index(column * grid.shape[0] + row, grid.shape, order="F")
    parts = (
        f'"{axis[i]}"' if isinstance(axis, list) and axis[i] else str(i + 1)
        for axis, i in zip(grid.labels, cell, strict=True)
    )
    return f"[{', '.join(parts)}]"


def _errors(ours: Array, theirs: Array, measure: Measure) -> Array:
    """Each cell's error, or 0 within the tolerance. Whole numbers, such as ids, must be equal."""
    errors = np.nan_to_num(relative_errors(ours, theirs, measure), nan=np.inf, posinf=np.inf)
    errors[np.isnan(ours) != np.isnan(theirs)] = np.inf
    both = np.nan_to_num([ours, theirs], posinf=0, neginf=0)
    whole = (both == both.round()).all() and np.abs(both).max() < 2**53
    return np.where(errors > (0 if whole else measure.tolerance), errors, 0)


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return "NA" if math.isnan(cell) else repr(float(cell)).removesuffix(".0")
    return "NA" if cell is None else repr(cell)


def _column_fault(ours: Column, theirs: Column) -> str | None:
    both_factors = ours.levels is not None and theirs.levels is not None
    if both_factors and not same_text(ours.levels or [], theirs.levels or []):
        return _differing("levels", ours.levels or [], theirs.levels or [])
    a, b = ours.numbers, theirs.numbers
    if theirs.levels is None and (a is None) != (b is None):
        return f"the port has {'text and R numbers' if a is None else 'numbers and R text'}"
    if isinstance(theirs.cells, Digest) and not same_text(ours.text, theirs.cells):
        return _differing("the labels", ours.text, theirs.cells)
    return None


def _cell_fault(ours: Grid, theirs: Grid, measure: Measure) -> str | None:
    count, worst, where = 0, 0.0, ""
    for j, (mine, other) in enumerate(zip(ours.columns, theirs.columns, strict=True)):
        if fault := _column_fault(mine, other):
            name = _cell_name(theirs, 0, j).rpartition(", ")[2][:-1]
            return f"column {name}: {fault}" if len(theirs.shape) > 1 else fault
        if isinstance(other.cells, Digest):
            continue
        a, b = mine.numbers, other.numbers
        if a is None or b is None:
            a, b = np.array(mine.text, dtype=object), np.array(other.text, dtype=object)
            errors = np.where(a != b, np.inf, 0)
        else:
            own = measure if mine.scales is None else replace(measure, least=mine.scales)
            errors = _errors(a, b, own)
        count += int(np.count_nonzero(errors))
        if errors.max() > worst:
            i = int(errors.argmax())
            worst, where = errors[i], _cell_name(theirs, i, j)
            values = f"the port {_shown(a[i])}, R {_shown(b[i])}"
    if not count:
        return None
    size = math.prod(theirs.shape)
    which = "first" if worst == np.inf else f"worst error {worst:.1e}"
    return values if size == 1 else f"{count} of {size} differ; {which} at {where}: {values}"


def _size(grid: Grid) -> str:
    return " x ".join(map(str, grid.shape))


def _grid_fault(ours: Grid, theirs: Grid, measure: Measure) -> str | None:
    shaped = reshaped(ours, theirs)
    if shaped is None:
        return f"sizes differ: the port {_size(ours)}, R {_size(theirs)}"
    for axis, (mine, other) in enumerate(zip(shaped.labels, theirs.labels, strict=True)):
        by_row = axis == 0 and theirs.kind != "table"
        if mine and other and not _same_labels(mine, other, by_row):
            what = "names" if len(theirs.shape) == 1 else "column names" if axis else "row names"
            return _differing(what, mine, other)
    return _cell_fault(shaped, theirs, measure) if theirs.shape[0] else None


def _as_items(grid: Grid) -> Items | None:
    """A frame as the list of its columns, and a vector as the list of its cells."""
    if grid.kind == "frame":
        vectors = [Grid(grid.shape[:1], [column], grid.labels[:1]) for column in grid.columns]
        return Items([*vectors], grid.labels[1])
    if len(grid.shape) > 1:
        return None
    return Items([grid_of(np.array([cell])) for cell in grid.cells()], grid.labels[0])


def _as_grid(items: Items, theirs: Grid) -> Grid | None:
    """A dict of cells or of a frame's columns, or a list of a matrix's rows."""
    parts = [part for part in items.values if isinstance(part, Grid) and len(part.shape) == 1]
    if len(parts) < len(items.values) or len({part.shape for part in parts}) != 1:
        return None
    if items.names is not None and theirs.kind == "frame":
        columns = [part.columns[0] for part in parts]
        return Grid((parts[0].shape[0], len(parts)), columns, (None, items.names))
    return grid_of(np.array([part.cells() for part in parts]), (items.names, None))


def _paired(ours: Items, theirs: Items) -> dict[str, tuple[Form, Form]] | str:
    """The items by name where both sides name them all, and else by position; or the fault."""
    mine, other = ours.names, theirs.names
    if isinstance(mine, list) and isinstance(other, list):
        results = ours.kind == theirs.kind == "result"
        a = dict(zip(_field_names(ours, results), ours.values, strict=True))
        b = dict(zip(_field_names(theirs, results), theirs.values, strict=True))
        if len(a) == len(mine) and len(b) == len(other) and "" not in b:
            shared = {name: (a[name], b[name]) for name in b if name in a}
            # A test's result has fields of R's own, such as the name of its data.
            if a.keys() == b.keys() or (shared and results):
                return shared
            return _differing("fields", mine, other)
    if len(ours.values) != len(theirs.values):
        return f"lengths differ: the port {len(ours.values)}, R {len(theirs.values)}"
    if mine and other and not _same_labels(mine, other, False):
        return _differing("names", mine, other)
    pairs = zip(ours.values, theirs.values, strict=True)
    return {f"[[{i + 1}]]": pair for i, pair in enumerate(pairs)}


def _item_faults(ours: Items, theirs: Items, tolerance: float) -> Iterator[Fault]:
    pairs = _paired(ours, theirs)
    if isinstance(pairs, str):
        yield Fault(pairs, ours, theirs)
        return
    for name, (mine, other) in pairs.items():
        scale = _MEASURES.get(name, {}) if theirs.is_discriminant else {}
        for fault in _faults(mine, other, Measure(tolerance, **scale)):
            yield replace(fault, field=f"{name}${fault.field}" if fault.field else name)


def _described(value: Form) -> str:
    if isinstance(value, Grid):
        return f"a value of size {_size(value)}"
    return "nothing" if value is None else f"a {value.kind}"


def _faults(ours: Form, theirs: Form, measure: Measure) -> Iterator[Fault]:
    kinds = f"the port has {_described(ours)}, and R {_described(theirs)}"
    if isinstance(ours, Opaque) or isinstance(theirs, Opaque):
        yield Fault(kinds, comparable=False)
        return
    if ours is None and isinstance(theirs, Grid) and theirs.shape == (1,):
        ours = grid_of(np.array([None]))
    if isinstance(ours, Grid) and isinstance(theirs, Items) and not theirs.is_discriminant:
        ours = _as_items(ours)
    elif isinstance(ours, Items) and isinstance(theirs, Grid):
        ours = _as_grid(ours, theirs)
    if isinstance(ours, Grid) and isinstance(theirs, Grid):
        if fault := _grid_fault(ours, theirs, measure):
            yield Fault(fault, ours, theirs)
    elif isinstance(ours, Items) and isinstance(theirs, Items):
        yield from _item_faults(ours, theirs, measure.tolerance)
    elif ours is not None or theirs is not None:
        yield Fault(kinds)


def faults(ours: Form, theirs: Form, tolerance: float) -> list[Fault]:
    """Every part in which the port's value is not shown to be R's. A match has none."""
    return list(_faults(ours, theirs, Measure(tolerance)))


def fields_left_out(ours: Form, theirs: Form) -> list[str]:
    """R's fields that a result of ours, such as a test's, does not have."""
    if isinstance(ours, Items) and isinstance(theirs, Items) and ours.kind == "result":
        return [name for name in _field_names(theirs, True) if name not in _field_names(ours, True)]
    return []
