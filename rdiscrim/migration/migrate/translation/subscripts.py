"""One subscript of R's, of any kind, as a key for pandas or NumPy."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import python_code
from rdiscrim.migration.migrate.translation.operators import as_labels_of
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import MANY, Rows, Untranslatable, Value
from rdiscrim.migration.run.r_code import GAP, Call, Code


@dataclass(frozen=True)
class Axis:
    """The rows (0) or columns (1) of a value."""

    of: Value
    number: int

    @property
    def size(self) -> str:
        return f"{self.of}.shape[1]" if self.number else f"len({self.of})"

    @property
    def live_size(self) -> int:
        return np.shape(self.of.live)[self.number] if self.number else len(self.of.live)

    @property
    def labels(self) -> str:
        return f"{self.of}.{'columns' if self.number else 'index'}"


@dataclass(frozen=True)
class Key:
    """`code` has positions from 0, a mask, or labels. For `drop` it has the positions to leave out.

    A `single` key selects one element, and `least` is the fewest that any other selects.
    """

    kind: Literal["all", "positions", "mask", "drop", "labels"]
    code: str = ":"
    single: bool = False
    least: int = 0
    repeats: bool = False

    def kept(self) -> Key:
        """The key for a list of one element, where this one is for the element itself."""
        return Key(self.kind, f"[{self.code}]", least=1) if self.single else self

    def positional(self, axis: Axis) -> str:
        """Code for `.iloc` or an array."""
        if self.kind == "drop":
            return f"np.delete(np.arange({axis.size}), {self.code})"
        if self.kind == "labels" and self.single:
            return f"{axis.labels}.get_loc({self.code})"
        if self.kind == "labels":
            return f"[{axis.labels}.get_loc(label) for label in {self.code}]"
        return self.code

    def rows_from(self, value: Value) -> Rows | None:
        if self.kind == "all" or value.rows is None:
            return value.rows
        return Rows(value.rows.faithful, value.rows.unique and not self.repeats)


def _from_zero(scope: Scope, index: Value, axis: Axis, may_slice: bool) -> str:
    """A slice would hide an index past the end, so it is only for rows that surely exist, and for
    columns, where R stops as well."""
    bounds = python_code.arguments_of(index.code, "np.arange")
    if not bounds or len(bounds) != 2:
        return python_code.shifted(to.array(scope, index).code, -1)
    first, end = (python_code.shifted(bound, -1) for bound in bounds)
    inside = end.isdigit() and int(end) <= axis.of.least and not scope.script.careful
    if may_slice and (axis.number == 1 or inside):
        return f"{'' if first == '0' else first}:{end}"
    return f"range({end})" if first == "0" else f"range({first}, {end})"


def _general(index: Value, axis: Axis, least: int = 0) -> Key:
    return Key("positions", f"positions({index}, {axis.size})", least=least, repeats=True)


def _mask(scope: Scope, index: Value, axis: Axis, na_as_false: bool) -> Key:
    if index.na and na_as_false and index.has("series"):
        index = scope.value(f"{index}.fillna(False)", **index.facts(na=False))
    index = to.known(scope, index)
    if index.has("scalar") or len(index.live) != axis.live_size:
        return _general(index, axis)
    aligned = axis.number == 0 and axis.of.has("pandas") and index.shares_rows(axis.of)
    return Key("mask", (index if aligned else to.array(scope, index)).code)


def _labels(scope: Scope, index: Value, axis: Axis) -> Key:
    if not axis.of.has("pandas"):
        raise Untranslatable("it selects by name from a value whose names the Python does not have")
    labels = axis.of.live.axes[axis.number]
    if labels.dtype.kind in "iuf" and (axis.number or axis.of.rows is None):
        index = as_labels_of(scope, index, Value("labels", pd.Series(labels, dtype="category")))
    elif labels.dtype.kind == "b" and index.constant in ("TRUE", "FALSE"):
        index = scope.value(index.constant.title())
    if not index.has("scalar"):
        index = to.bare(scope, to.array(scope, index))
    return Key("labels", index.code, index.has("scalar"), index.least, repeats=True)


def _dropping(scope: Scope, index: Value, axis: Axis) -> Key:
    index = index if index.has("scalar") else to.vector(scope, index)
    if not (index.is_at_least(1) and index.least and index.has("integer")):
        return _general(scope.value(f"-{index}"), axis, MANY)  # to R, x[-integer()] is empty
    if axis.number == 1:  # a frame's columns are fixed, and a matrix may have one for each group
        left = axis.live_size - np.size(index.live) if axis.of.has("frame") else 0
    else:
        fixed = axis.of.least > MANY
        left = axis.of.least - np.size(index.live) if fixed else axis.of.least
    return Key("drop", _from_zero(scope, index, axis, False), least=left)


def key_of(scope: Scope, code: Code, axis: Axis, na_as_false: bool = False) -> Key:
    if code == GAP:
        return Key("all", least=axis.of.least if axis.number == 0 else MANY)
    if isinstance(code, Call) and code.name == "-" and len(code.arguments) == 1:
        index = to.known(scope, to.number(scope, scope.translate(code.arguments[0])))
        return _dropping(scope, index, axis)
    index = to.codes(scope, scope.translate(code))
    index = index if index.has("scalar") else to.vector(scope, index)
    if index.has("logical"):
        return _mask(scope, index, axis, na_as_false)
    index = to.known(scope, index)
    if index.has("text"):
        return _labels(scope, index, axis)
    if index.has("constant") and np.size(index.live) and np.all(np.less(index.live, 0)):
        flipped = python_code.literal(np.negative(index.live).tolist())
        flipped = flipped if index.has("scalar") else f"np.array({flipped})"
        return _dropping(scope, scope.value(flipped, low=1, least=1), axis)
    if index.has("scalar") and index.live >= 1:
        plain = index.is_at_least(1) and index.has("integer")
        return Key(
            "positions",
            python_code.shifted(index.code, -1) if plain else f"position({index})",
            True,
            1,
        )
    if not (index.is_at_least(1) and index.has("integer")):
        return _general(index, axis, index.least if index.is_at_least(1) else 0)
    run = python_code.arguments_of(index.code, "np.arange") is not None
    return Key(
        "positions", _from_zero(scope, index, axis, True), least=index.least, repeats=not run
    )
