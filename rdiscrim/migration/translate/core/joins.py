"""What holds of a value that may be either of two, as after a branch or a round of a loop."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core.types import (
    ANY,
    MISSING,
    SOME_COLUMN,
    Array,
    Axis,
    Cells,
    Frame,
    ListOf,
    Mixed,
    Null,
    Record,
    Result,
    Token,
    Type,
    new_token,
)

_KINDRED_RESULTS = {
    "lda or qda": ("lda", "qda"),
    "classification": ("lda prediction", "prediction"),
}


def _common(a: Any, b: Any, otherwise: Any) -> Any:
    return a if a == b else otherwise


def _lower(a: float, b: float) -> Any:
    """A bound that has moved drops to one of a few, so that loops settle."""
    return a if a == b else next(bound for bound in (2, 1, 0, -math.inf) if bound <= min(a, b))


def either_cells(a: Cells, b: Cells) -> Cells:
    if "missing" in (a.kind, b.kind):
        return (b if a.kind == "missing" else a).picked(na=True)
    if a.kind != b.kind or a.origin != b.origin:
        return replace(SOME_COLUMN if "as read" in (a.in_r, b.in_r) else ANY, na=a.na or b.na)
    return replace(
        a,
        na=a.na or b.na,
        nan=(a.nan or b.nan) and a.is_never_na and b.is_never_na,
        undefined=a.undefined or b.undefined,
        held_as=_common(a.held_as, b.held_as, "either"),
        in_r=_common(a.in_r, b.in_r, "unknown"),
        low=_lower(a.low, b.low),
        high=_common(a.high, b.high, math.inf),
        within=_common(a.within, b.within, None),
        length_of=_common(a.length_of, b.length_of, None),
        distinct=a.distinct and b.distinct,
        blank=a.blank or b.blank,
        text_levels=a.text_levels and b.text_levels,
    )


def together(parts: Iterable[Cells]) -> Cells:
    """The cells of one vector that holds them all, in the widest of their kinds."""
    parts = list(parts)
    kinds = {cells.kind for cells in parts} - {"missing"}
    if len(kinds) < 2:
        found = functools.reduce(either_cells, parts or [MISSING]).picked()
        return replace(found, text_levels=True) if found.kind == "factor" else found
    kind: Any = "any" if kinds & {"any", "date"} else "text" if "text" in kinds else "number"
    return Cells(kind, any(cells.na for cells in parts))


def _either_axis(a: Axis, b: Axis) -> Axis:
    numbering = "unknown" if "unknown" in (a.numbering, b.numbering) else "numbers"
    return Axis(
        _common(a.size, b.size, None),
        _lower(a.least, b.least),
        _common(a.length, b.length, None),
        _common(a.index, b.index, None),
        _common(a.names, b.names, "lost"),
        _common(a.numbering, b.numbering, numbering),
    )


def _either_array(a: Array, b: Array) -> Type:
    cells = either_cells(a.cells, b.cells)
    if {len(a.axes), len(b.axes)} == {0, 1}:
        return Array(
            cells, (replace(_either_axis(a.rows, b.rows), length=None, index=None),), "either"
        )
    if len(a.axes) != len(b.axes) or a.is_table != b.is_table:
        return Mixed()
    axes = tuple(map(_either_axis, a.axes, b.axes))
    holder = _common(a.holder, b.holder, "either")
    return Array(
        cells,
        axes,
        holder,
        a.is_table,
        is_marked=a.is_marked or b.is_marked,
        is_glue=a.is_glue and b.is_glue,
        when_empty=_common(a.when_empty, b.when_empty, "either"),
    )


def _either_frame(a: Frame, b: Frame) -> Type:
    if (a.flavour, a.groups) != (b.flavour, b.groups):
        return Mixed()
    first, second = dict(a.columns), dict(b.columns)
    columns = tuple(
        (name, _either_column(a, b, name) if name in first and name in second else ANY)
        for name in first | second
    )
    closed = a.closed and b.closed and a.names == b.names
    rows = _either_axis(a.rows, b.rows)
    optional = a.optional | b.optional | (first.keys() ^ second.keys())
    contracts = a.contracts | b.contracts
    return Frame(columns, rows, closed, contracts, a.flavour, a.groups, frozenset(optional))


def _either_column(a: Frame, b: Frame, name: str) -> Cells:
    first, second = dict(a.columns)[name], dict(b.columns)[name]
    if first.origin == second.origin or first.kind != second.kind:
        return either_cells(first, second)
    return either_cells(a.cells_of(name), b.cells_of(name))


def item_of(items: Record | ListOf) -> Type:
    """What holds of every item."""
    if isinstance(items, ListOf):
        return items.item
    return any_of(each for _, each in items.items)


def any_of(types: Iterable[Type]) -> Type:
    found: Type = Null()
    for each in types:
        found = either(found, each)
    return found


def _either_list(a: Record | ListOf, b: Record | ListOf) -> Type:
    if isinstance(a, Record) and isinstance(b, Record):
        names = [name for name, _ in a.items]
        if names == [name for name, _ in b.items]:
            types = (either(x, y) for (_, x), (_, y) in zip(a.items, b.items, strict=True))
            return Record(tuple(zip(names, types, strict=True)))
    return ListOf(either(item_of(a), item_of(b)), _common(a.is_named, b.is_named, None))


def _either_name(a: str, b: str) -> str | None:
    kinds = (name for name, among in _KINDRED_RESULTS.items() if {a, b} <= {name, *among})
    return a if a == b else next(kinds, None)


def either(a: Type, b: Type) -> Type:
    """NULL joins with anything: whoever holds the value knows that it may be NULL."""
    if a == b or isinstance(b, Null):
        return a
    if isinstance(a, Null):
        return b
    if isinstance(a, Array) and isinstance(b, Array):
        return _either_array(a, b)
    if isinstance(a, Frame) and isinstance(b, Frame):
        return _either_frame(a, b)
    if isinstance(a, Record | ListOf) and isinstance(b, Record | ListOf):
        return _either_list(a, b)
    if isinstance(a, Result) and isinstance(b, Result) and (name := _either_name(a.name, b.name)):
        return Result(name, _either_axis(a.rows, b.rows), either_cells(a.classes, b.classes))
    return Mixed()


def _mapped(type_: Type, axis: Callable[[Axis], Axis], cells: Callable[[Cells], Cells]) -> Type:
    if isinstance(type_, Array):
        return replace(type_, cells=cells(type_.cells), axes=tuple(map(axis, type_.axes)))
    if isinstance(type_, Frame):
        columns = tuple((name, cells(each)) for name, each in type_.columns)
        return replace(type_, columns=columns, rows=axis(type_.rows)).laid_out(axis(type_.layout))
    if isinstance(type_, Record):
        return Record(tuple((name, _mapped(each, axis, cells)) for name, each in type_.items))
    if isinstance(type_, ListOf):
        return replace(type_, item=_mapped(type_.item, axis, cells))
    if isinstance(type_, Result):
        return replace(type_, rows=axis(type_.rows))
    return type_


def forgetting(type_: Type, since: int = 0) -> Type:
    """Without the tokens made since then, each of which may have stood for several values."""

    def kept(token: Token) -> Token:
        return token if token and token < since else None

    return _mapped(
        replace(type_, data=None) if isinstance(type_, Result) else type_,
        lambda axis: replace(axis, length=kept(axis.length), index=kept(axis.index)),
        lambda cells: replace(cells, within=kept(cells.within), length_of=kept(cells.length_of)),
    )


def identified(type_: Type) -> Type:
    """With a token for each axis that has none, now that it is that of one value."""
    if isinstance(type_, ListOf):
        return type_

    def with_tokens(axis: Axis) -> Axis:
        return replace(axis, length=axis.length or new_token(), index=axis.index or new_token())

    if isinstance(type_, Record):
        return Record(tuple((name, identified(each)) for name, each in type_.items))
    return _mapped(type_, with_tokens, lambda cells: cells)


def loosened(type_: Type) -> Type:
    """With few enough facts that a function is right for other arguments of the same kind."""

    def axis(each: Axis) -> Axis:
        return Axis(None, min(each.least, 1), None, None, each.names)

    def cells(each: Cells) -> Cells:
        return Cells(each.kind, text_levels=each.text_levels, origin=each.origin, in_r=each.in_r)

    found = _mapped(forgetting(type_), axis, cells)
    return replace(found, holder="either") if isinstance(found, Array) and found.axes else found


def widened(type_: Type, other: Type | None) -> Type:
    """An argument's type, with only such facts as hold of this `other` argument too."""
    if isinstance(type_, Frame) and isinstance(other, Frame):
        kinds = {name: cells.kind for name, cells in other.columns}
        columns = tuple(
            (name, cells if kinds.get(name, cells.kind) == cells.kind else ANY)
            for name, cells in type_.columns
        )
        closed = type_.closed and other.closed and type_.names == other.names
        return replace(type_, columns=columns, closed=closed)
    if isinstance(type_, Array) and isinstance(other, Array):
        both = either(type_, other)
        return type_ if both == Mixed() else loosened(both)
    return type_
