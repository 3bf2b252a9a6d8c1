"""Making matrices, their shapes, and their algebra."""

from __future__ import annotations

import math
from dataclasses import replace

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
    TRUE_OR_FALSE,
    Axis,
    Cells,
    Frame,
    Names,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.rules import (
    frames,
    model_results,
    naming,
    renaming,
    rewriting,
    vectors,
)
from rdiscrim.rlang.r_code import Call, Name, text_of

_NORMS = {"O": 1, "1": 1, "2": 2, "F": "fro", "f": "fro", "E": "fro", "I": math.inf}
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
    if x.ndim == 0 and tree.is_simple(x.node):
        return NULL
    if x.ndim != 2 and not x.array.is_table:
        raise Untranslatable("dim() of a vector is NULL")
    return to.as_numpy(py("np.array({}.shape)", x), COUNT, Axis.of(x.ndim))


@rule("row col", "x")
def cell_numbers(call: Arguments) -> Value:
    x = _table(call)
    node = py("np.indices({}.shape)[{}] + 1", x, int(call.name == "col"))
    return to.as_numpy(node, POSITION, *(axis.renumbered() for axis in _axes(x)))


def _matrix_axes(data: Value, sizes: dict[str, Value]) -> list[Axis]:
    """The side that is not given follows from the number of values."""
    given = {name: vectors.axis_of_size(size) for name, size in sizes.items()}
    given = given or {"ncol": Axis.of(1)}
    side, cells = next(iter(given.values())).size, data.array.size
    other = Axis.of(math.ceil(cells / side) if side and cells is not None else None)
    return [given.get(name, other) for name in ("nrow", "ncol")]


@rule("matrix", "data, nrow, ncol, byrow, dimnames")
def make_matrix(call: Arguments) -> Value:
    scope = call.scope
    data = to.values(scope, call.get("data") or literal(None))
    sides = [name for name in ("nrow", "ncol") if name in call]
    sizes = {name: to.scalar(scope, to.numbers(scope, call[name])) for name in sides}
    cells = (TEXT if data.is_kind("factor") else data.cells).picked(na=not data.array.rows.least)
    if isinstance(data.constant, int) and cells.in_r == "double":
        data = replace(data, node=tree.as_node(float(data.constant)))
        cells = replace(cells, held_as="float")
    type_, options = matrix(cells, *_matrix_axes(data, sizes)), sizes | call.options("byrow")
    if labels := call.get("dimnames"):
        node = tree.call("matrix", to.bare(data), **options, dimnames=labels)
        return replace(renaming.with_dimnames(node, type_, labels), fresh=True)
    return Value(tree.call("matrix", to.bare(data), **options), type_, fresh=True)


@rule("array", "data, dim")
def make_array(call: Arguments) -> Value:
    sides = call.code("dim")
    if not isinstance(sides, Call) or sides.name != "c" or len(sides.arguments) not in (2, 3):
        raise Untranslatable("array() is translated for two or three axes")
    if any(call.scope.fork().translate(each).ndim != 0 for each in sides.arguments):
        raise Untranslatable("how many axes the array has depends on the data")
    if len(sides.arguments) == 2:
        code = rewriting.in_package("base::matrix", call.code("data"), *sides.arguments)
        return rewriting.same_as(call.scope, code)
    data = to.values(call.scope, call.get("data") or literal(None))
    if not data.is_kind("number", "missing"):
        raise data.unsuited("numbers")
    node = tree.call("layers", to.bare(data), *map(call.scope.translate, sides.arguments))
    return Value(node, Result("array"), fresh=True)


@rule("as.matrix", "x, ..., nrow, ncol")
@rule("data.matrix", "frame")
def as_matrix(call: Arguments) -> Value:
    name = "x" if "x" in call else "frame"
    call.ignore("nrow", "ncol")  # as R does
    if isinstance(pairs := call[name].type, Result) and pairs.name == "dist":
        side = replace(pairs.rows, index=None, names="index", numbering="unknown")
        return Value(call[name].node, matrix(replace(DOUBLE, low=0), side, side))
    x = _table(call, name)
    if x.ndim == 2 and not call[name].is_frame:
        return x
    if x.is_kind("text", "factor") and call.name == "as.matrix":
        texts = to.pandas(to.text(call.scope, x))
        return Value(py("{}.to_frame(0)", texts), matrix(texts.cells, *_axes(x)))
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
    if x.ndim == 2 and call.scope.general and x.array.rows.names == "index":
        x = call.scope.repeatable(x)  # R's row numbers become the names of columns
        x = renaming.with_names(call.scope, x, naming.labels(x, 0), 0)
    if x.ndim == 2:
        return Value(py("{}.T", x), replace(x.array, axes=x.array.axes[::-1]))
    if x.is_kind("factor"):
        raise Untranslatable("t() of a factor is not translated")
    return Value(py("transpose({})", x), matrix(x.cells, *_axes(x)[::-1]))


def _shared_axis(values: list[Value], axis: int) -> Axis:
    """The axis that the bound parts have in common."""
    tables = [each.array.axes[1 - axis] for each in values if each.ndim == 2]
    candidates = [*tables, *(each.array.rows for each in values if each.ndim == 1)] or [Axis.of(1)]
    first = next((each for each in candidates if each.names == "index"), candidates[0])
    shared = Axis(None, max(each.least for each in candidates), names=first.names)
    if tables or all(each.is_as_long_as(first) for each in candidates):
        shared = replace(shared, size=first.size, length=candidates[0].length)
    is_numbered = first.names == "index" and first.numbering != "unknown"
    keeps_numbers = axis and first is candidates[0]
    return replace(shared, names="lost") if is_numbered and not keeps_numbers else shared


def _lines_added(value: Value, axis: int) -> int | None:
    is_sure = not value.may_be_null and (value.ndim == 2 or value.array.rows.least)
    lines = value.array.axes[axis].size if value.ndim == 2 else 1
    return lines if is_sure else None


def _grown_axis(parts: list[tuple[str, Value]], axis: int) -> Axis:
    """The axis along which the parts are bound."""
    sizes = [_lines_added(value, axis) for _, value in parts]
    tables = [value.array.axes[axis] for _, value in parts if value.ndim == 2]
    has_names = any(name for name, _ in parts) or any(each.names == "index" for each in tables)
    total = sum(filter(None, sizes))
    return Axis(None if None in sizes else total, total, names="index" if has_names else "none")


def _bound_cells(values: list[Value]) -> Cells:
    cells = [NUMBER if each.is_kind("factor", "date") else each.cells for each in values]
    return joins.together(cells).picked()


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
    shared, across = _shared_axis([value for _, value in parts], axis), _grown_axis(parts, axis)
    node = frames.call_with_names(call.name, parts)
    return Value(node, matrix(cells, *((shared, across) if axis else (across, shared))), fresh=True)


@rule("%*%", "x, y")
def product(call: Arguments) -> Value:
    a, b = (to.values(call.scope, call[name]) for name in ("x", "y"))
    is_inner = a.ndim == b.ndim == 1
    is_row = is_inner or (b.ndim == 2 and b.array.rows.least > 1)
    is_column = is_inner or (a.ndim == 2 and a.array.axes[1].least > 1)
    rows = a.array.rows if a.ndim == 2 else Axis.of(1 if is_row else None)
    columns = b.array.axes[1] if b.ndim == 2 else Axis.of(1 if is_column else None)
    factors = tree.arguments_of(a.node, "matmul") or [a.node]
    if b.ndim == 2 and is_row:  # before such a matrix, a vector is a row as it is
        factors = tree.arguments_of(a.node, "transpose") or factors
    return Value(tree.call("matmul", *factors, b), matrix(DOUBLE, rows, columns), fresh=True)


@rule("crossprod", "x, y")
def crossprod(call: Arguments) -> Value:
    parts = [to.values(call.scope, each) for each in (call["x"], call.get("y")) if each]
    type_ = matrix(DOUBLE, _axes(parts[0])[1], _axes(parts[-1])[1])
    return Value(tree.call("crossprod", *parts), type_, fresh=True)


@rule("solve", "a, b")
def solve(call: Arguments) -> Value:
    a, b = _table(call, "a"), _table(call, "b") if "b" in call else None
    rows, columns = _axes(a)
    if b is None:
        return Value(py("solve({})", a), matrix(DOUBLE, columns, rows), fresh=True)
    type_ = matrix(DOUBLE, columns, b.array.axes[1]) if b.ndim == 2 else vector(DOUBLE, columns)
    return Value(py("solve({}, {})", a, b), type_, fresh=True)


@rule("MASS::ginv", "X")
def pseudo_inverse(call: Arguments) -> Value:
    x = _table(call, "X")
    node = py("np.linalg.pinv(as_matrix({}), np.finfo(float).eps ** 0.5)", x)
    return to.as_numpy(node, DOUBLE, *(axis.renumbered() for axis in _axes(x)[::-1]))


@rule("norm", "x, type")
def norm(call: Arguments) -> Value:
    order = _NORMS[call.choice("type", *_NORMS)]
    node = py("np.linalg.norm(as_matrix({}), {})", _table(call), order)
    return scalar(node, replace(DOUBLE, low=0))


@rule("det", "x")
def det(call: Arguments) -> Value:
    return scalar(py("det({})", _table(call)), DOUBLE)


@rule("chol", "x")
def chol(call: Arguments) -> Value:
    x = _table(call)
    return Value(py("chol({})", x), matrix(DOUBLE, *_axes(x)), fresh=True)


@rule("chol2inv", "x")
def inverse_from_root(call: Arguments) -> Value:
    x = _table(call)
    side = Axis.of(_axes(x)[1].size, least=1)
    return Value(py("chol2inv({})", x), matrix(DOUBLE, side, side), fresh=True)


@rule("diag", "x, nrow, ncol, names")
def diag(call: Arguments) -> Value:
    x = _table(call)
    rows, columns = _axes(x)
    if x.ndim == 2:
        size = rows.size if rows.size == columns.size else None
        names: Names = "index" if rows.names == columns.names == "index" else "none"
        axis = Axis(size, min(rows.least, columns.least), names=names)
        return Value(py("diag({})", x), vector(x.cells.picked(), axis), fresh=True)
    if size_given := call.get("nrow"):
        count = to.integer(call.scope, size_given)
        rows = replace(
            vectors.axis_of_size(count), names="none" if rows.names == "none" else "lost"
        )
        return Value(
            py("diagonal_matrix({}, {})", x, count), matrix(DOUBLE, rows, rows), fresh=True
        )
    if x.ndim == 0:
        rows = vectors.axis_of_size(x)
    elif rows.least < 2:  # one number would be the size
        rows = Axis(names=rows.names)
    return Value(py("diagonal_matrix({})", x), matrix(DOUBLE, rows, rows), fresh=True)


def _without_row_numbers(axis: Axis) -> Axis:
    """As a twin leaves it that keeps only labels of text."""
    if axis.numbering == "numbers":
        return replace(axis.renumbered(), names="none" if axis.names == "none" else "lost")
    return axis if axis.numbering == "automatic" or axis.labels else replace(axis, index=None)


@rule("outer", "X, Y, FUN, ...")
@rule("%o%", "X, Y")
def outer(call: Arguments) -> Value:
    scope = call.scope
    x, y = (to.values(scope, call[name]) for name in ("X", "Y"))
    if 2 in (x.ndim, y.ndim):
        raise Untranslatable("outer() of a matrix has more than two axes")
    axes = [_without_row_numbers(each.array.rows) for each in (x, y)]
    if "FUN" not in call:
        return Value(py("outer({}, {})", x, y), matrix(DOUBLE, *axes), fresh=True)
    pairs = Axis.of()
    given = {"first": vector(x.cells.picked(), pairs), "second": vector(y.cells.picked(), pairs)}
    function = rewriting.callback(scope, call.code("FUN"), given, call.dots)
    type_ = matrix(to.values(scope, function).cells.picked(), *axes)
    return Value(py("outer({}, {}, {})", x, y, function), type_, fresh=True)


@rule("drop", "x")
def drop(call: Arguments) -> Value:
    x = _table(call)
    if x.ndim != 2:
        return x
    rows, columns = x.array.axes
    is_product = rows.size == 1 and tree.arguments_of(x.node, "matmul")
    if is_product and columns.size in (1, None) and call.scope.has_usual_shape(call.call):
        return scalar(py("single({})", x), x.cells)
    is_row = rows.size == 1 or (columns.size != 1 and not call.scope.has_usual_shape(call.call))
    node = py("one_column({}.T)" if is_row else "one_column({})", x)
    return Value(node, vector(x.cells, columns if is_row else rows))


@rule("sweep", "x, MARGIN, STATS, FUN")
def sweep(call: Arguments) -> Value:
    x, margin = _table(call), call.choice("MARGIN", 1, 2)
    sign = text_of(call.code("FUN")) if "FUN" in call else "-"
    if sign not in _OPERATIONS or x.ndim != 2:
        raise Untranslatable("sweep() is translated for a matrix and + - * /")
    operation = [py(name)] if (name := _OPERATIONS[sign]) else []
    node = tree.call("sweep", x, margin, to.values(call.scope, call["STATS"]), *operation)
    shape = call["x"].frame if call["x"].is_frame else x.array
    return Value(node, shape.holding(DOUBLE), fresh=True)


@rule("eigen", "x, symmetric, only.values")
def eigen(call: Arguments) -> Value:
    x = _table(call)
    side = x.array.rows.renumbered()
    options = {"symmetric": True} if call.choice("symmetric", None, True) else {}
    fields = {"values": vector(DOUBLE, side), "vectors": matrix(DOUBLE, side, side)}
    return Value(tree.call("eigen", x, **options), Record(tuple(fields.items())), fresh=True)


@rule("svd", "x")
def svd(call: Arguments) -> Value:
    x, side = _table(call), Axis.of(least=1)
    u, v = (matrix(DOUBLE, axis.renumbered(), side) for axis in _axes(x))
    return Value(
        py("svd({})", x), Record((("d", vector(DOUBLE, side)), ("u", u), ("v", v))), fresh=True
    )


@rule("stats::cov2cor", "V")
def cov2cor(call: Arguments) -> Value:
    x = _table(call, "V")
    return x.giving(py("cov2cor({})", x), DOUBLE)


@rule("tcrossprod", "x, y")
def tcrossprod(call: Arguments) -> Value:
    x = call.scope.repeatable(_table(call))
    y = _table(call, "y") if "y" in call else x
    if x.ndim != y.ndim:
        raise Untranslatable("tcrossprod() is translated for two matrices or two vectors")
    node = py("crossprod(transpose({}), transpose({}))", x, y)
    return Value(node, matrix(DOUBLE, x.array.rows, y.array.rows), fresh=True)


@rule("base|methods::kronecker %x%", "X, Y")
def kronecker(call: Arguments) -> Value:
    x, y = (py("as_matrix({}).to_numpy()", _table(call, name)) for name in ("X", "Y"))
    if 2 not in (call["X"].ndim, call["Y"].ndim):
        raise Untranslatable("kronecker() of two vectors is not translated")
    return to.as_numpy(py("np.kron({}, {})", x, y), DOUBLE, Axis.of(), Axis.of())


@rule("upper.tri lower.tri", "x, diag")
def triangle(call: Arguments) -> Value:
    x, with_diagonal = _table(call), call.choice("diag", False, True)
    is_upper = call.name == "upper.tri"
    lower = py("np.tri(*{}.shape, {}, dtype=bool)", x, 0 if with_diagonal != is_upper else -1)
    axes = (axis.renumbered() for axis in _axes(x))
    return to.as_numpy(py("~{}", lower) if is_upper else lower, TRUE_OR_FALSE, *axes)


@rule("max.col", "m, ties.method")
def max_col(call: Arguments) -> Value:
    x, ties = _table(call, "m"), call.choice("ties.method", "random", "first", "last")
    cells = replace(DOUBLE, na=x.cells.na, in_r="integer", low=1, within=_axes(x)[1].length)
    node = tree.call("max_col", x, *([] if ties == "random" else [ties]))
    return Value(node, vector(cells, x.array.rows.renumbered()), fresh=True)
