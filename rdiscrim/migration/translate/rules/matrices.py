"""Making matrices, their shapes, and their algebra."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.run.r_code import Name, text_of
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    COUNT,
    DOUBLE,
    NUMBER,
    POSITION,
    TEXT,
    Axis,
    Cells,
    Frame,
    Names,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.rules import frames, model_results, replacement, vectors

_OPERATIONS = {"-": None, "+": "np.add", "*": "np.multiply", "/": "np.divide"}


def _table(call: Arguments, name: str = "x") -> Value:
    x = call[name]
    if isinstance(x.type, Result) and x.type.name == "blong":
        return model_results.blong_matrix(x)
    return to.table(call.scope, x) if x.is_frame else replace(x, type=x.array)


def _axes(x: Value) -> tuple[Axis, Axis]:
    """Those of a matrix, or of a vector as a column."""
    return x.array.rows, x.array.axes[1] if x.ndim == 2 else Axis.of(1)


@rule("nrow ncol NROW NCOL", "x")
def extent(call: Arguments) -> Value:
    x, along = _table(call), call.name.lower() == "ncol"
    if x.ndim == 2:
        return vectors.size_of(py("{}.shape[1]" if along else "len({})", x), x.array.axes[along])
    if call.name.islower() and not (x.array.is_table and not along):
        raise Untranslatable(f"{call.name}() of a vector is NULL")
    return literal(1, is_integer=True) if along else vectors.length_of(call.scope, x)


@rule("dim", "x")
def dim(call: Arguments) -> Value:
    x = _table(call)
    if x.ndim != 2 and not x.array.is_table:
        raise Untranslatable("dim() of a vector is NULL")
    return to.as_numpy(py("np.array({}.shape)", x), COUNT, Axis.of(x.ndim))


@rule("row col", "x")
def cell_numbers(call: Arguments) -> Value:
    x = _table(call)
    node = py("np.indices({}.shape)[{}] + 1", x, int(call.name == "col"))
    return to.as_numpy(node, POSITION, *(axis.renumbered() for axis in _axes(x)))


@rule("matrix", "data, nrow, ncol, byrow, dimnames")
def make_matrix(call: Arguments) -> Value:
    scope = call.scope
    data = to.values(scope, call.get("data") or literal(None))
    sizes = {
        name: to.scalar(scope, to.numbers(scope, call[name]))
        for name in ("nrow", "ncol")
        if name in call
    }
    axes = [
        vectors.axis_of_size(sizes[name]) if name in sizes else Axis.of()
        for name in ("nrow", "ncol")
    ]
    size = data.array.size
    if (
        size is not None
        and len(sizes) < 2
        and (known := axes["ncol" in sizes].size if sizes else 1)
    ):
        axes["nrow" in sizes] = Axis.of(-(-size // known))
    if not sizes:
        axes[1] = Axis.of(1)
    cells = (TEXT if data.is_kind("factor") else data.cells).picked(na=not data.array.rows.least)
    if (
        cells.held_as == "int"
        and cells.in_r == "double"
        and data.constant is not None
        and data.ndim == 0
    ):
        data, cells = (
            replace(data, node=tree.as_node(float(data.constant))),
            replace(cells, held_as="float"),
        )
    labels = call.get("dimnames")
    node = tree.call(
        "matrix",
        to.bare(data),
        **sizes,
        **call.options("byrow"),
        **({"dimnames": labels} if labels else {}),
    )
    found = (
        replacement.with_dimnames(node, matrix(cells, *axes), labels)
        if labels
        else Value(node, matrix(cells, *axes))
    )
    return replace(found, fresh=True)


@rule("as.matrix", "x")
@rule("data.matrix", "frame")
def as_matrix(call: Arguments) -> Value:
    name = "x" if "x" in call else "frame"
    x = _table(call, name)
    if x.ndim == 2 and not call[name].is_frame:
        return x
    frame = call[name].type
    if isinstance(frame, Frame) and frame.closed and call.name == "as.matrix":
        kinds = {frame.cells_of(each).kind for each in frame.names}
        if kinds - {"number", "any"}:
            raise Untranslatable("as.matrix() is translated for numbers only")
    rows, columns = _axes(x)
    if call[name].is_frame and rows.numbering == "automatic":
        rows = replace(rows, names="none")
    function = "data_matrix" if call.name == "data.matrix" and call[name].is_frame else "as_matrix"
    return Value(tree.call(function, x), matrix(replace(DOUBLE, in_r="unknown"), rows, columns))


@rule("t", "x")
def transpose(call: Arguments) -> Value:
    x = to.numbers(call.scope, _table(call)) if call["x"].is_frame else _table(call)
    if x.ndim == 2:
        return Value(py("{}.T", x), replace(x.array, axes=x.array.axes[::-1]))
    if x.is_kind("factor"):
        raise Untranslatable("t() of a factor is not translated")
    return Value(py("transpose({})", x), matrix(x.cells, *_axes(x)[::-1]))


def _bound_axis(parts: list[tuple[str, Value]], axis: int) -> tuple[Axis, Axis]:
    """The axis that the parts share, and the one along which they are bound."""
    tables = [value.array.axes[1 - axis] for _, value in parts if value.ndim == 2]
    lines = [value.array.rows for _, value in parts if value.ndim == 1]
    candidates = [*tables, *lines] or [Axis.of(1)]
    first = next((each for each in candidates if each.names == "index"), candidates[0])
    is_alike = bool(tables) or all(each.is_as_long_as(first) for each in candidates)
    least = max(each.least for each in candidates)
    shared = Axis(first.size if is_alike else None, least, names=first.names)
    shared = replace(shared, length=candidates[0].length) if is_alike else shared
    if (
        first.names == "index"
        and first.numbering != "unknown"
        and (first is not candidates[0] or not axis)
    ):
        shared = replace(shared, names="lost")
    sizes = [
        v.array.axes[axis].size if v.ndim == 2 else 1 if v.array.rows.least else None
        for _, v in parts
    ]
    sizes = [
        None if value.may_be_null else size for size, (_, value) in zip(sizes, parts, strict=True)
    ]
    has_names = any(
        name or (v.ndim == 2 and v.array.axes[axis].names == "index") for name, v in parts
    )
    total = sum(filter(None, sizes))
    return shared, Axis(
        None if None in sizes else total, total, names="index" if has_names else "none"
    )


def _bound_cells(values: list[Value]) -> Cells:
    return joins.together(
        NUMBER if v.is_kind("factor", "date") else v.cells for v in values
    ).picked()


@rule("cbind rbind", "..., deparse.level")
def bind(call: Arguments) -> Value:
    scope, axis, given = call.scope, int(call.name == "cbind"), call.dot_values()
    if any(value.is_frame for _, value in given):
        return frames.bound(call, given)
    parts = []
    for (name, code), (_, value) in zip(call.dots, given, strict=True):
        if not value.is_null:
            is_blong = isinstance(value.type, Result) and value.type.name == "blong"
            value = model_results.blong_matrix(value) if is_blong else to.values(scope, value)
            title = name or (code.name if isinstance(code, Name) else "")
            parts.append(("" if value.ndim == 2 else title, value))
    if not parts:
        raise Untranslatable(f"{call.name}() has nothing to bind")
    cells = _bound_cells([value for _, value in parts])
    if cells.kind == "text":
        parts = [(name, to.spelled_as_in_r(value)) for name, value in parts]
    shared, across = _bound_axis(parts, axis)
    node = frames.call_with_names(call.name, parts)
    return Value(node, matrix(cells, *((shared, across) if axis else (across, shared))), fresh=True)


@rule("%*%", "x, y")
def product(call: Arguments) -> Value:
    a, b = (to.values(call.scope, call[name]) for name in ("x", "y"))
    is_inner = a.ndim == b.ndim == 1
    rows = (
        a.array.rows
        if a.ndim == 2
        else Axis.of(1 if is_inner or (b.ndim == 2 and b.array.rows.least > 1) else None)
    )
    columns = (
        b.array.axes[1]
        if b.ndim == 2
        else Axis.of(1 if is_inner or (a.ndim == 2 and a.array.axes[1].least > 1) else None)
    )
    return Value(py("matmul({}, {})", a, b), matrix(DOUBLE, rows, columns), fresh=True)


@rule("crossprod", "x, y")
def crossprod(call: Arguments) -> Value:
    parts = [to.values(call.scope, each) for each in (call["x"], call.get("y")) if each]
    return Value(
        tree.call("crossprod", *parts),
        matrix(DOUBLE, _axes(parts[0])[1], _axes(parts[-1])[1]),
        fresh=True,
    )


@rule("solve", "a, b")
def solve(call: Arguments) -> Value:
    a, b = _table(call, "a"), _table(call, "b") if "b" in call else None
    rows, columns = _axes(a)
    if b is None:
        return Value(py("solve({})", a), matrix(DOUBLE, columns, rows), fresh=True)
    type_ = matrix(DOUBLE, columns, b.array.axes[1]) if b.ndim == 2 else vector(DOUBLE, columns)
    return Value(py("solve({}, {})", a, b), type_, fresh=True)


@rule("det", "x")
def det(call: Arguments) -> Value:
    return scalar(py("det({})", _table(call)), DOUBLE)


@rule("chol", "x")
def chol(call: Arguments) -> Value:
    x = _table(call)
    return Value(py("chol({})", x), matrix(DOUBLE, *_axes(x)), fresh=True)


@rule("diag", "x, nrow, ncol, names")
def diag(call: Arguments) -> Value:
    x = _table(call)
    if x.ndim == 2:
        rows, columns = x.array.axes
        size = rows.size if rows.size == columns.size else None
        names: Names = "index" if rows.names == columns.names == "index" else "none"
        return Value(
            py("diag({})", x),
            vector(x.cells.picked(), Axis(size, min(rows.least, columns.least), names=names)),
            fresh=True,
        )
    axis = (
        vectors.axis_of_size(x)
        if x.ndim == 0
        else x.array.rows
        if x.array.rows.least > 1
        else Axis(names=x.array.rows.names)
    )
    return Value(py("diagonal_matrix({})", x), matrix(DOUBLE, axis, axis), fresh=True)


@rule("outer %o%", "X, Y, FUN")
def outer(call: Arguments) -> Value:
    x, y = (to.values(call.scope, call[name]) for name in ("X", "Y"))
    if 2 in (x.ndim, y.ndim):
        raise Untranslatable("outer() of a matrix has more than two axes")
    return Value(py("outer({}, {})", x, y), matrix(DOUBLE, x.array.rows, y.array.rows), fresh=True)


@rule("drop", "x")
def drop(call: Arguments) -> Value:
    x = _table(call)
    if x.ndim != 2:
        return x
    is_row = x.array.rows.size == 1 or (
        x.array.axes[1].size != 1 and not call.scope.has_usual_shape(call.call)
    )
    return Value(
        py("one_column({}.T)" if is_row else "one_column({})", x),
        vector(x.cells, x.array.axes[is_row]),
    )


@rule("sweep", "x, MARGIN, STATS, FUN")
def sweep(call: Arguments) -> Value:
    x, margin = _table(call), call.choice("MARGIN", 1, 2)
    sign = text_of(call.code("FUN")) if "FUN" in call else "-"
    if sign not in _OPERATIONS or x.ndim != 2:
        raise Untranslatable("sweep() is translated for a matrix and + - * /")
    operation = [py(name)] if (name := _OPERATIONS[sign]) else []
    node = tree.call("sweep", x, margin, to.values(call.scope, call["STATS"]), *operation)
    frame = call["x"].type
    return Value(
        node,
        frame.holding(DOUBLE) if isinstance(frame, Frame) else x.array.holding(DOUBLE),
        fresh=True,
    )


@rule("eigen", "x, symmetric, only.values")
def eigen(call: Arguments) -> Value:
    x = _table(call)
    side = x.array.rows.renumbered()
    fields = {"values": vector(DOUBLE, side), "vectors": matrix(DOUBLE, side, side)}
    return Value(py("eigen({})", x), Record(tuple(fields.items())), fresh=True)
