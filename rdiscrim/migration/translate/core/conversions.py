"""A value in the form that a piece of Python needs. Each conversion writes its own guard."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.migration.translate.core import in_r, joins, tree
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    COUNT,
    DOUBLE,
    FACTOR,
    LOGICAL,
    POSITION,
    TEXT,
    TIME_DIFFERENCE,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Cells,
    Frame,
    InR,
    Result,
)
from rdiscrim.migration.translate.core.types import matrix as matrix_of
from rdiscrim.migration.translate.core.types import vector as vector_of
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.core.value import scalar as scalar_of
from rdiscrim.rformat import label


def values(scope: Scope, value: Value) -> Value:
    """A single value, vector or matrix. One that R holds is fetched, as a vector."""
    if value.type == InR() and not scope.general:
        return Value(in_r.fetched(scope, value, "vector"), vector_of(ANY, Axis(names="lost")))
    if isinstance(value.type, Result) and value.type.name == "blong":
        return Value(py("np.asarray({})", value), vector_of(POSITION, holder="numpy"))
    if isinstance(value.type, Result) and value.type.name == "auc":
        return scalar_of(py("float({})", value), DOUBLE)
    if value.type == TIME_DIFFERENCE:
        return scalar_of(py("float({})", value), replace(DOUBLE, na=False))
    if isinstance(value.type, Result) and value.type.name == "ftable":
        return as_numpy(py("{}.to_numpy(copy=True)", value), COUNT, Axis.of(), Axis.of())
    return replace(value, type=value.array)


def pairs_if_distances(value: Value) -> Value:
    """A `dist` as the vector that R has."""
    is_dist = isinstance(value.type, Result) and value.type.name == "dist"
    return as_numpy(py("each_pair({})", value), DOUBLE, Axis.of()) if is_dist else value


def values_or_null(scope: Scope, value: Value) -> Value:
    """For a twin that takes None as an empty vector."""
    return (
        Value(value.node, vector_of(Cells("missing"), Axis.of(0)))
        if value.is_null
        else values(scope, value)
    )


def table(scope: Scope, value: Value) -> Value:
    """A matrix or vector, or a data frame taken as a matrix of whatever its columns hold."""
    if isinstance(value.type, Frame):
        return Value(value.node, matrix_of(ANY, value.type.rows, value.type.across))
    return values(scope, value)


def vector(scope: Scope, value: Value) -> Value:
    """With one axis. A matrix is read column by column."""
    value = values(scope, value)
    if value.ndim == 1:
        return value
    return Value(py("as_vector({})", value), vector_of(value.cells, Axis.of(value.array.size)))


def pandas(value: Value) -> Value:
    """A vector as a Series, and a matrix as a DataFrame."""
    if value.is_in("pandas"):
        return value
    node = py("pd.DataFrame({})" if value.ndim == 2 else "as_vector({})", bare(value))
    return Value(
        node, replace(value.array, axes=value.array.axes or (Axis.of(1),), holder="pandas")
    )


def unlabelled(value: Value) -> Value:
    """Without an index, so that pandas pairs it by position."""
    if not value.ndim or value.is_in("numpy"):
        return value
    value = pandas(value) if value.may_be_null else value
    type_ = replace(value.array, axes=tuple(axis.renumbered() for axis in value.array.axes))
    if value.is_kind("number", "text") or (value.is_kind("logical") and not value.cells.na):
        template = "{}.to_numpy()" if value.is_in("pandas") else "np.asarray({})"
        return Value(py(template, value), replace(type_, holder="numpy"))
    template = "{}.array" if value.ndim == 1 else "{}.to_numpy()"
    return Value(py(template, pandas(value)), replace(type_, holder="either"))


def beside(value: Value, rows: Axis) -> Value:
    """A vector, ready to be paired by position with these rows."""
    return value if value.ndim and value.array.rows.is_aligned_with(rows) else unlabelled(value)


def for_a_model(scope: Scope, value: Value, rows: Axis) -> Value:
    """`beside` for rdiscrim's functions, which pair by position or else refuse."""
    return beside(value, rows) if scope.general else value


def scalar(scope: Scope, value: Value) -> Value:
    """One value. The code raises if there are ever more or fewer."""
    value = values(scope, value)
    if value.ndim == 0:
        return value
    cells = ANY if value.is_kind("factor") else value.cells
    return scalar_of(py("single({})", value), cells)


def _holds_only_floats(frame: Frame) -> bool:
    kinds = {(cells.kind, cells.held_as) for _, cells in frame.columns}
    return frame.closed and kinds == {("number", "float")}


def numbers(scope: Scope, value: Value) -> Value:
    """With TRUE as 1. The code raises for text and factors."""
    if isinstance(frame := value.type, Frame) and _holds_only_floats(frame):
        cells = joins.together(map(frame.cells_of, frame.names))
        return Value(value.node, matrix_of(cells, frame.rows, frame.across))
    value = table(scope, value)
    if value.is_kind("number"):
        return value
    if value.is_kind("text", "factor", "date"):
        raise value.unsuited(f"numbers, not the kind {value.cells.kind}")
    if value.is_kind("missing"):
        return replace(value, type=replace(value.array, cells=DOUBLE))
    low = 0 if value.is_kind("logical") else DOUBLE.low
    held_in_r: Any = "as read" if value.cells.in_r == "as read" else "unknown"
    cells = replace(DOUBLE, na=value.cells.na, low=low, in_r=held_in_r)
    holder = value.array.holder if value.is_in("pandas") else "either"
    return Value(py("numbers({})", value), replace(value.array, cells=cells, holder=holder))


def integer(scope: Scope, value: Value) -> Value:
    value = scalar(scope, numbers(scope, value))
    if value.cells.held_as == "int":
        return value
    low = value.cells.low // 1 if value.cells.low >= 0 else DOUBLE.low
    return scalar_of(py("int({})", value), replace(value.cells, na=False, held_as="int", low=low))


def logical(scope: Scope, value: Value) -> Value:
    value = values(scope, value)
    if value.is_kind("logical"):
        return value
    return value.giving(py("as_logical({})", value), LOGICAL)


def where_true(scope: Scope, value: Value) -> Value:
    """A condition with False for NA."""
    value = logical(scope, value)
    type_ = replace(value.array, cells=TRUE_OR_FALSE)
    if not value.cells.na:
        return value
    if value.where_true:
        return Value(value.where_true, type_)
    if value.ndim == 0:
        return Value(py("is_true({})", value), type_)
    return Value(py("{}.fillna(False)", pandas(value)), replace(type_, holder="pandas"))


def spelled_as_in_r(value: Value) -> Value:
    """Held as R holds it, where that decides between 100000 and 1e+05."""
    if not value.is_kind("number", "any") or max(-value.cells.low, value.cells.high) < 1e5:
        return value
    if value.cells.in_r in ("integer", "as read") and value.cells.held_as != "int":
        return value.giving(py("integer_text({})", value), TEXT)
    if value.cells.in_r == "double" and value.cells.held_as != "float":
        node = py("numbers({})" if value.ndim else "float({})", value)
        return value.giving(node, replace(value.cells, held_as="float"))
    return value


def held_as_in_r(x: Value) -> Value:
    """As integers where R has those, since it shows them as 100000 and a double as 1e+05."""
    is_integer = x.is_kind("number", "any") and x.cells.in_r in ("integer", "as read")
    if is_integer and x.cells.held_as != "int":
        return replace(x, node=py("whole({})", x))
    return spelled_as_in_r(x) if x.cells.in_r == "double" else x


def computed_from(x: Value) -> Cells:
    """Doubles that may be NaN, and NA only where `x` has some."""
    return replace(DOUBLE, nan=x.cells.is_never_na, undefined=x.cells.undefined)


def spelling_of_missing(*values: Value) -> dict[str, Value]:
    """The option that writes a missing number as NaN, where R can have no NA."""
    cells = [each.cells for each in values]
    is_nan = any(each.nan for each in cells) and all(each.is_never_na for each in cells)
    return {"na": literal("NaN")} if is_nan else {}


def without_nan(value: Value) -> Value:
    """For a step that keeps NaN apart from NA. The code raises at a number that may be NaN."""
    if not (value.cells.undefined and value.cells.na):
        return value
    cells = replace(value.cells, na=False, nan=False, undefined=False)
    return Value(py("known({})", value), replace(value.array, cells=cells))


def of_one_missing_kind(value: Value) -> Value:
    """For a step that tells NA from NaN, and is right if only one of them can be there."""
    return value if value.cells.nan else without_nan(value)


def text(scope: Scope, value: Value) -> Value:
    value = values(scope, value)
    if value.ndim == 0 and value.constant is not None and "scipen" not in scope.script.options:
        is_double = value.cells.in_r == "double"
        return literal(label(float(value.constant) if is_double else value.constant))
    value = spelled_as_in_r(of_one_missing_kind(value))
    if value.is_kind("text"):
        return value
    scope.needs_default("OutDec")
    node = tree.call("as_text", value, **spelling_of_missing(value))
    return value.giving(node, replace(TEXT, na=not value.cells.is_never_na))


def printout(scope: Scope, value: Value, row_names: bool = True) -> ast.expr:
    """What to print so that a file gets R's words. A fit or a test prints them by itself."""
    type_ = value.type
    if isinstance(type_, Result) and not value.may_be_null:
        return value.node
    is_plain_frame = isinstance(type_, Frame) and type_.flavour == "data.frame"
    if value.may_be_null or not (is_plain_frame or isinstance(type_, Array)):
        raise Untranslatable("it prints into a file, where the layout is to be R's")
    scope.needs_default("scipen", "OutDec", "width")
    if isinstance(type_, Frame):
        has_integers = not type_.closed or any(c.in_r != "double" for _, c in type_.columns)
        rows = py("whole({})", value) if has_integers else value.node
        return tree.call("table_text", rows, **({} if row_names else {"row_names": False}))
    if tree.library_function(value.node) in ("summary", "vector_summary"):
        return tree.call("summary_text", value)
    options: dict[str, Any] = spelling_of_missing(value)
    has_names, value = value.array.rows.names == "index", held_as_in_r(value)
    if value.array.is_table:
        return tree.call("table_text", value, "table", **options)
    if value.ndim == 2:
        options |= {} if has_names else {"row_names": False}
        return tree.call("table_text", value, "matrix", **options)
    return tree.call("vector_text", value, **({"named": True} if has_names else {}), **options)


def factor(scope: Scope, value: Value) -> Value:
    """A factor whose levels are text."""
    value = values(scope, value)
    if value.cells.text_levels:
        return value
    rows = value.array.rows if value.ndim == 1 else Axis.of()
    return Value(
        py("as_factor({})", bare(value)), vector_of(replace(FACTOR, na=value.cells.na), rows)
    )


def system_path(scope: Scope, path: Value) -> Value:
    """For a function of Python's own, to which `~` is not the home folder."""
    may_be_at_home = path.constant.startswith("~") if path.constant else scope.script.names_home
    return Value(py("os.path.expanduser({})", path), path.type) if may_be_at_home else path


def bare(value: Value) -> Value:
    """A plain list or range, where the code only builds an array of one."""
    if bounds := tree.arguments_of(value.node, "np.arange"):
        return replace(value, node=tree.call("range", *bounds))
    items = tree.arguments_of(value.node, "np.array")
    return replace(value, node=items[0]) if items and isinstance(items[0], ast.List) else value


def as_numpy(node: ast.expr, cells: Cells, *axes: Axis) -> Value:
    return Value(node, Array(cells, axes, "numpy"), fresh=True)
