"""What counts as the same value: for the pytest kit, for verify and for migrate."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rdiscrim.comparison.digests import Checksums, Digest, Text, same_text
from rdiscrim.comparison.forms import Column, Grid
from rdiscrim.comparison.measures import TOLERANCE, Measure

_ROW_NUMBER = re.compile(r"(\d+)(\.\d+)?")  # R writes a repeated row 5 as 5.1


@dataclass(frozen=True)
class Policy:
    """`ours` is what a report calls the Python side, and `theirs` the other.

    `same_labels` judges an axis of two grids of one shape, and `type_fault` two columns.
    With `any_container`, a dict may be a frame, and a one-column frame a vector. With
    `r_types`, the containers and types must be those in which a migrated program holds R's values.
    With `shared_fields`, a result is compared only in the fields that both sides have. With
    `in_python`, R's value is as `r.eval` gives it, and a report indexes ours, from 0.
    """

    ours: str
    measure: Measure
    same_labels: Callable[[Grid, Grid, int], bool]
    type_fault: Callable[[Column, Column], str | None]
    any_container: bool = False
    r_types: bool = False
    shared_fields: bool = False
    in_python: bool = False
    theirs: str = "R"

    def within(self, tolerance: float) -> Policy:
        return replace(self, measure=replace(self.measure, tolerance=tolerance))

    def of_name(self, name: str) -> Policy:
        """The policy for a value with this name, or for the value of this R code."""
        return replace(self, measure=self.measure.of_name(name))


def plain_name(name: str | None) -> str:
    return "NA" if name in (None, "<NA>") else str(name).replace(".", "_")


def _are_rows(theirs: Grid, axis: int) -> bool:
    return axis == 0 and theirs.kind != "table"


def _row_numbers(names: Text) -> list[int] | None:
    """The names as integers, if they are only a numbering."""
    matches = [_ROW_NUMBER.fullmatch(name or "") for name in names]
    return [int(match[1]) for match in matches if match] if all(matches) else None


def _spelt_out(grid: Grid, axis: int) -> Text:
    labels = grid.labels[axis]
    if isinstance(labels, list):
        return labels
    return list(map(str, range(grid.shape[axis]))) if grid.indexed else []


def _kit_labels(ours: Grid, theirs: Grid, axis: int) -> bool:
    """Two pandas objects must have the same labels, but row numbers may count from 0 in ours."""
    if not (ours.indexed and theirs.indexed) or ours.labels[axis] == theirs.labels[axis]:
        return True
    factors = len(ours.shape) == 1 and ours.columns[0].levels and theirs.columns[0].levels
    if factors and theirs.labels[0] is None:  # as R's predicted classes are
        return True
    mine, other = _spelt_out(ours, axis), _spelt_out(theirs, axis)
    if [name or "NA" for name in mine] == [name or "NA" for name in other]:
        return True
    a, b = _row_numbers(mine), _row_numbers(other)
    numbered = _are_rows(theirs, axis) or (axis == 1 and ours.labels[1] is None)
    if a is None or b is None or not numbered:
        return False
    unnamed = None in (ours.labels[axis], theirs.labels[axis])
    renumbered = b == list(range(1, len(b) + 1)) and a == sorted(a)
    return unnamed or renumbered or a == b or [number + 1 for number in a] == b


def _port_labels(ours: Grid, theirs: Grid, axis: int) -> bool:
    """Labels count where both sides have them. Row numbers may be any but R's reordered."""
    mine, other = ours.labels[axis], theirs.labels[axis]
    if not isinstance(mine, list) or not mine or not other or same_text(mine, other):
        return True
    if _are_rows(theirs, axis) and all((name or "").isdecimal() for name in mine):
        return isinstance(other, Digest) or set(mine) != set(other)
    return isinstance(other, list) and all(
        b == "" or plain_name(a) == plain_name(b) for a, b in zip(mine, other, strict=True)
    )


def is_same_label(ours: str | None, theirs: str | None) -> bool:
    """A computed number is a label to 15 digits, of which the last may differ by rounding."""
    if ours != theirs and ours and theirs and "." in ours and min(len(ours), len(theirs)) > 14:
        with contextlib.suppress(ValueError):
            return math.isclose(float(ours), float(theirs), rel_tol=1e-13)
    return ours == theirs


def _program_labels(ours: Grid, theirs: Grid, axis: int) -> bool:
    """R's labels must be ours, unless they only number the rows, or name a single value."""
    other = _spelt_out(theirs, axis)
    if theirs.kind == "frame" and axis == 1:
        return _spelt_out(ours, axis) == other
    if not any(other) or theirs.shape == (1,) or len(theirs.shape) > 2 or ours.kind == "blong":
        return True
    if _are_rows(theirs, axis) and all(map(_ROW_NUMBER.fullmatch, filter(None, other))):
        return True
    mine = _spelt_out(ours, axis)
    return bool(mine) and all(
        is_same_label(mine[at], name) for at, name in enumerate(other) if name
    )


def _holds_numbers(column: Column) -> bool:
    return column.numbers is not None or isinstance(column.cells, Checksums)


def _port_types(ours: Column, theirs: Column) -> str | None:
    """Numbers are not text, but either may stand for a factor's labels."""
    if theirs.levels is not None or _holds_numbers(ours) == _holds_numbers(theirs):
        return None
    return "one side holds numbers and the other text"


def _kit_types(ours: Column, theirs: Column) -> str | None:
    """A whole number may also be a label, as a class is."""
    doubles = any(np.asarray(side.cells).dtype.kind == "f" for side in (ours, theirs))
    return _port_types(ours, replace(theirs, levels=None)) if doubles else None


def _type(column: Column) -> str:
    if column.levels is not None:
        return "ordered factor" if column.ordered else "factor"
    cells = np.asarray(column.cells)
    present = cells[~pd.isna(cells)]
    if not present.size:
        return "NA"
    if pd.api.types.infer_dtype(present) == "boolean":
        return "logical"
    return "date" if column.dates else "number" if _holds_numbers(column) else "character"


def _program_types(ours: Column, theirs: Column) -> str | None:
    """Later statements are translated for the Python value's type, so that must be R's."""
    mine, other = _type(ours), _type(theirs)
    return None if mine == other else f"it is of type {mine}, and R's of type {other}"


_EVERY_CELL = Measure(TOLERANCE, leading_digits=True, residues=True)

KIT = Policy("ours", Measure(), _kit_labels, _kit_types, in_python=True)
VERIFY = Policy(
    "the port", _EVERY_CELL, _port_labels, _port_types, any_container=True, shared_fields=True
)
MIGRATE = Policy("the Python", _EVERY_CELL, _program_labels, _program_types, r_types=True)


def inside_result(policy: Policy) -> Policy:
    """The types of a fit's or a test's fields are rdiscrim's affair, and not a program's."""
    if not policy.r_types:
        return policy
    return replace(policy, same_labels=_port_labels, type_fault=_kit_types, r_types=False)
