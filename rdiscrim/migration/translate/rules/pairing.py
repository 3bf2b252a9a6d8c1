"""How the operands of an elementwise operation pair up, and the shape of its result."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.types import Array, Axis, Cells, Names
from rdiscrim.migration.translate.core.value import Value


def _names_from(axes: list[Axis]) -> Axis:
    return next((axis for axis in axes if axis.names == "index"), axes[0])


def _axis_of(axes: list[Axis], in_numpy: list[bool]) -> Axis:
    """What a twin gives for vectors along these axes, which may differ in length."""
    first = _names_from(axes)
    same_length = all(axis.is_as_long_as(first) for axis in axes)
    labelled = [axis for axis, bare in zip(axes, in_numpy, strict=True) if not bare]
    if same_length and all(axis.is_aligned_with(first) for axis in labelled):
        return first if labelled else first.renumbered()
    names: Names = "none" if all(axis.names == "none" for axis in axes) else "lost"
    size, length = (first.size, first.length) if same_length else (None, None)
    return Axis(size, min(axis.least for axis in axes), length, names=names)


def recycled_shape(cells: Cells, *operands: Value) -> Array:
    """The result of a twin, which recycles as R does."""
    arrays = [each.array for each in operands if each.ndim]
    if not arrays:
        return Array(cells)
    arrays = [each for each in arrays if len(each.axes) == 2] or arrays
    bare = [each.holder == "numpy" for each in arrays]
    if len(arrays[0].axes) == 2:
        axes = tuple(_names_from([each.axes[at] for each in arrays]) for at in (0, 1))
    else:
        axes = (_axis_of([each.rows for each in arrays], bare),)
    return Array(cells, axes, "pandas", any(each.is_table for each in arrays))


def may_not_conform(a: Value, b: Value) -> bool:
    """Whether R stops if these differ in length, where it would recycle a plain vector."""
    are_arrays = all(v.ndim == 1 and (v.array.is_table or v.array.is_array) for v in (a, b))
    return are_arrays and not a.array.rows.is_as_long_as(b.array.rows)


def for_operator(scope: Scope, a: Value, b: Value) -> tuple[Value, Value, Array] | None:
    """The operands, such that Python's operator pairs them as R does or raises; and its shape."""
    if a.may_be_null or b.may_be_null:
        return None
    if a.ndim == 0 or b.ndim == 0:
        return a, b, (b if a.ndim == 0 else a).array
    if a.ndim != b.ndim:
        return None
    pairs = list(zip(a.array.axes, b.array.axes, strict=True))
    if any((x.names, y.names) == ("lost", "index") for x, y in pairs):
        return None  # the first's names count, if it has any
    has_groups = a.ndim == 2 and any(v.array.is_table or v.array.is_array for v in (a, b))
    surely_differ = any(x.size and y.size for x, y in pairs if x.size != y.size)
    unsure = [(x, y) for x, y in pairs if not x.is_as_long_as(y)]
    may_broadcast = a.ndim == 2 and any(min(x.least, y.least) < 2 for x, y in unsure)  # R stops
    has_groups |= any(tree.arguments_of(v.node, "diag") for v in (a, b))  # a class may be absent
    if unsure and (scope.general or surely_differ or has_groups or may_broadcast):
        return None
    is_table = a.array.is_table or b.array.is_table
    if all(x.is_aligned_with(y) for x, y in pairs) and not (a.is_in("numpy") or b.is_in("numpy")):
        axes = tuple(_names_from(list(pair)) for pair in pairs)
        holder = a.array.holder if a.is_in("pandas") else b.array.holder
        return a, b, replace(a.array, axes=axes, holder=holder, is_table=is_table)

    def rank(value: Value) -> tuple[bool, bool]:
        names = {axis.names for axis in value.array.axes}
        may_have_names = "lost" in names and not value.is_in("numpy")
        return "index" in names, may_have_names or value.is_in("pandas")

    if rank(a) >= rank(b):
        return a, to.unlabelled(b), replace(a.array, is_table=is_table)
    return to.unlabelled(a), b, replace(b.array, is_table=is_table)
