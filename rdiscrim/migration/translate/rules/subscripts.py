"""One of R's subscripts, and what can be proved about it along an axis."""

from __future__ import annotations

import ast
import math
from dataclasses import dataclass, replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import Axis, Frame
from rdiscrim.migration.translate.core.value import Value
from rdiscrim.rlang.r_code import GAP, Code

EVERYTHING = ast.Slice()
_MOST_LISTED = 2  # positions that are written one by one


@dataclass(frozen=True)
class Subscript:
    """`value` is None for the gap in `x[, 1]`."""

    scope: Scope
    value: Value | None
    axis: Axis

    @classmethod
    def of(cls, scope: Scope, code: Code, axis: Axis) -> Subscript:
        if code == GAP:
            return cls(scope, None, axis)
        value = to.values_or_null(scope, scope.translate(code))
        value = to.pandas(value) if value.may_be_null and value.ndim == 1 else value
        is_column = value.ndim == 2 and value.array.axes[1].size == 1 and value.is_kind("number")
        return cls(scope, to.vector(scope, value) if is_column else value, axis)

    @classmethod
    def pair(cls, scope: Scope, codes: list[Code], x: Value) -> list[Subscript]:
        """Those of the rows and the columns of a frame or matrix."""
        axes = (x.frame.rows, x.frame.across) if x.is_frame else x.array.axes
        both = (cls.of(scope, code, axis) for code, axis in zip(codes, axes, strict=True))
        return [
            replace(each, value=to.vector(scope, each.value))
            if each.value and each.value.ndim == 2
            else each
            for each in both
        ]

    @property
    def node(self) -> ast.expr:
        """As a twin takes it."""
        return to.bare(self.value).node if self.value else py("ALL")

    @property
    def given(self) -> ast.expr:
        """As a twin takes it along one axis, where a matrix counts as a vector."""
        return (tree.arguments_of(self.node, "as_vector") or [self.node])[0]

    def is_kind(self, kind: str) -> bool:
        return bool(self.value and self.value.is_kind(kind))

    @property
    def is_positive(self) -> bool:
        cells = self.value and self.value.cells
        return bool(cells and cells.kind == "number" and not cells.na and cells.low >= 1)

    @property
    def is_negative(self) -> bool:
        return bool(self.value and self.is_kind("number") and self.value.cells.high < 0)

    @property
    def is_inside(self) -> bool:
        """Whether it is of positions that surely exist."""
        if not self.value or not self.is_positive:
            return False
        cells, length = self.value.cells, self.axis.length
        is_bounded = length is not None and length in (cells.within, cells.length_of)
        return is_bounded or cells.high <= self.axis.least

    @property
    def is_single(self) -> bool:
        """Whether it chooses one element. A number of unknown sign is taken to, and guarded."""
        if not self.value or self.value.ndim != 0 or self.value.is_kind("logical"):
            return False
        is_negated = isinstance(self.value.node, ast.UnaryOp) or self.value.cells.high < 1
        return self.is_positive or self.is_kind("text") or not (is_negated or self.scope.general)

    @property
    def is_condition(self) -> bool:
        return bool(self.value and self.is_kind("logical") and self.value.ndim == 1)

    @property
    def is_mask(self) -> bool:
        """Whether it is a mask without NA that pandas applies as R does, or else refuses."""
        if not self.value or not self.is_condition or self.value.cells.na:
            return False
        rows = self.value.array.rows
        return rows.is_as_long_as(self.axis) or not (self.scope.general or rows.size)

    @property
    def may_give_na(self) -> bool:
        if not self.value or self.is_inside or self.is_mask:
            return False
        return not (self.is_kind("number") and self.value.cells.high <= 0)

    @property
    def is_known_label(self) -> bool:
        """Whether it is one name, which exactly one element surely has."""
        names = self.value.known_texts if self.value and self.value.ndim == 0 else ()
        return bool(names) and all(name and self.axis.labels.count(name) == 1 for name in names)

    def label(self) -> ast.expr | None:
        """The label of the one element that it chooses, if that surely exists."""
        if self.is_single and self.is_inside and self.axis.numbering == "automatic":
            return self.from_zero()
        return self.node if self.is_known_label else None

    def mask(self) -> ast.expr:
        assert self.value
        return to.beside(self.value, self.axis).node

    def from_zero(self) -> ast.expr:
        """Positions for NumPy or `.iloc`, which raise past the end."""
        if not self.value:
            return EVERYTHING
        value, bounds = self.value, tree.arguments_of(self.value.node, "np.arange")
        if bounds and len(bounds) == 2:
            first, end = (tree.shifted(bound, -1) for bound in bounds)
            is_start = getattr(first, "value", None) == 0
            if self.is_inside:
                return ast.Slice(None if is_start else first, end)
            if not (value.constants and len(value.constants) <= _MOST_LISTED):
                return tree.call("range", *([end] if is_start else [first, end]))
        if value.ndim and value.constants and value.cells.held_as == "int":
            return tree.as_node([each - 1 for each in value.constants])
        if value.cells.held_as != "int":
            return tree.shifted(py("{}.astype(int)" if value.ndim else "int({})", value), -1)
        return tree.shifted(value, -1)

    def chosen(self) -> Axis:
        """The axis of what it chooses."""
        if not self.value:
            return self.axis
        index = self.value.array
        if self.is_positive or self.is_kind("text"):
            found = self.axis.picked(index.size, index.rows.least)
            return replace(found, length=index.rows.length) if len(index.axes) == 1 else found
        if self.is_negative and index.size is not None:
            least = max(self.axis.least - index.size, 0)
            all_count = index.cells.distinct and -index.cells.low <= self.axis.least
            is_exact = all_count and self.axis.size is not None
            return self.axis.picked(least if is_exact else None, least)
        return self.axis.picked()

    def held_names(self, frame: Frame) -> list[str]:
        """The `texts` of a variable, if each names another column of this run's frame."""
        names = list(self.value.texts) if self.value else []
        is_each_once = all(frame.names.count(n) == names.count(n) == 1 for n in names)
        return names if is_each_once and frame.optional.isdisjoint(names) else []

    def names_in(self, frame: Frame) -> list[str] | None:
        """The columns that it chooses in this run's frame, if it is written out."""
        names = frame.names
        assert self.value
        cells, chosen = self.value.cells, self.value.constants
        if not chosen or self.is_kind("logical"):
            return None
        if self.is_kind("text"):
            return chosen if len(set(chosen)) == len(chosen) else None
        if cells.high < 0 and math.isfinite(cells.low):
            return [name for at, name in enumerate(names, 1) if -at not in chosen]
        is_usable = cells.low >= 1 and cells.high <= len(names) and len(set(chosen)) == len(chosen)
        return [names[int(at) - 1] for at in chosen] if is_usable else None
