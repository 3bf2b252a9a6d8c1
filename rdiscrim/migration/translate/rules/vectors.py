"""Making, measuring, converting and ordering vectors and lists."""

from __future__ import annotations

import ast
import math
from dataclasses import replace
from typing import Any

from rdiscrim.migration.run.r_code import Call
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    COUNT,
    DOUBLE,
    LOGICAL,
    NUMBER,
    POSITION,
    TEXT,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Cells,
    Frame,
    Function,
    ListOf,
    Null,
    Record,
    Result,
    Type,
    vector,
)
from rdiscrim.migration.translate.core.value import NULL, Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.rules import replacement

_LONGEST_WRITTEN_OUT = 1000


def _written_out(values: list[Value], names: list[str]) -> Value:
    """Single values of one kind."""
    constants = [each.constant for each in values]
    cells = joins.together(each.cells for each in values)
    if cells.kind == "number":
        held = {each.cells.held_as for each in values}
        held_as: Any = (
            "int"
            if held == {"int"}
            else "either"
            if "float" not in held and not cells.na
            else "float"
        )
        low, high = min(v.cells.low for v in values), max(v.cells.high for v in values)
        cells = replace(
            cells,
            low=low,
            high=high,
            held_as="either" if cells.na and "float" not in held else held_as,
        )
    is_known = None not in constants
    cells = replace(cells, distinct=is_known and len(set(constants)) == len(constants))
    if any(names):
        node = py("pd.Series({})", dict(zip(names, values, strict=True)))
        return Value(node, vector(cells, Axis.named(len(values))), fresh=True)
    found = to.as_numpy(py("np.array({})", values), cells, Axis.of(len(values)))
    return replace(found, constant=constants if is_known else None)


def combined(scope: Scope, parts: list[tuple[str, Value]]) -> Value:
    parts = [(name, to.values(scope, value)) for name, value in parts if not value.is_null]
    if not parts:
        return NULL
    names, values = [name for name, _ in parts], [value for _, value in parts]
    if len(parts) == 1 and not names[0] and values[0].ndim != 2 and not values[0].array.is_table:
        return values[0]
    kinds = {each.cells.kind for each in values}
    is_one_kind = (
        kinds - {"missing"} == {"number"}
        or (kinds <= {"text"} or kinds <= {"logical"})
        and not any(v.cells.na for v in values)
    )
    are_single = all(each.ndim == 0 and not each.may_be_null for each in values)
    if are_single and is_one_kind and (not any(names) or len(set(names) - {""}) == len(names)):
        return _written_out(values, names)
    if "text" in kinds:
        values = list(map(to.spelled_as_in_r, values))
    sizes = [each.array.size if not each.may_be_null else None for each in values]
    labels = {each.array.rows.names if each.ndim == 1 else "none" for each in values}
    numbered = any(
        v.ndim == 1 and v.array.rows.names == "index" and v.array.rows.numbering != "unknown"
        for v in values
    )
    axis = Axis(None if None in sizes else sum(filter(None, sizes)), sum(filter(None, sizes)))
    axis = replace(
        axis,
        names="lost"
        if numbered or "lost" in labels
        else "index"
        if any(names) or "index" in labels
        else "none",
    )
    given = [
        {name: value} if name else to.bare(value) for name, value in zip(names, values, strict=True)
    ]
    cells = joins.together(each.cells for each in values)
    constants = [each.constants for each in values]
    constant = (
        [c for each in constants for c in each or ()]
        if all(constants) and len(kinds) == 1 and not any(names)
        else None
    )
    if constant:
        cells = replace(cells, distinct=len(set(constant)) == len(constant))
        cells = (
            replace(cells, low=min(constant), high=max(constant))
            if cells.kind == "number"
            else cells
        )
    return Value(tree.call("combine", *given), vector(cells, axis), constant, fresh=True)


@rule("c", "...")
def combine(call: Arguments) -> Value:
    return combined(call.scope, call.dot_values())


@rule("append", "x, values, after")
def append(call: Arguments) -> Value:
    return combined(call.scope, [("", call["x"]), ("", call["values"])])


def counting(first: Value, last: Value, node: ast.expr | None = None) -> Value:
    """Whole numbers upwards from `first` to `last`, of which there may be none."""
    a, b = first.cells, last.cells
    cells = replace(COUNT, low=a.low, high=b.high, within=b.length_of or b.within, distinct=True)
    is_fixed = a.low == a.high and b.low == b.high
    least = max(int(b.low - a.high + 1), 0) if math.isfinite(b.low - a.high) else 0
    axis = Axis.of(least if is_fixed else None, max(least, int(node is not None)))
    axis = replace(axis, length=b.length_of) if b.length_of and a.low == a.high == 1 else axis
    found = to.as_numpy(node or py("np.arange({}, {})", first, tree.shifted(last, 1)), cells, axis)
    if first.constant is None or last.constant is None or least > _LONGEST_WRITTEN_OUT:
        return found
    return replace(found, constant=list(range(first.constant, last.constant + 1)))


def _from_to(scope: Scope, first: Value, last: Value) -> Value:
    a, b = (to.scalar(scope, to.numbers(scope, each)) for each in (first, last))
    are_whole = a.cells.held_as == b.cells.held_as == "int"
    if are_whole and a.cells.high <= b.cells.low:
        return counting(a, b)
    if a.constant == 1 and not scope.general:
        return counting(a, b, py("one_to({})", b))
    low, high = min(a.cells.low, b.cells.low), max(a.cells.high, b.cells.high)
    cells = replace(
        COUNT if a.cells.held_as == "int" else NUMBER, na=False, low=low, high=high, distinct=True
    )
    if (
        a.cells.high <= 0
        or b.cells.high <= 0
        or not (a.cells.within or a.cells.length_of or a.cells.high <= b.cells.low)
    ):
        found = to.as_numpy(py("seq({}, {})", a, b), cells, Axis.of(least=1))
    else:
        same = (a.cells.within or a.cells.length_of) == (
            within := b.cells.within or b.cells.length_of
        )
        found = to.as_numpy(
            py("seq({}, {})", a, b),
            replace(cells, within=within if same else None),
            Axis.of(least=1),
        )
    if are_whole and a.constant is not None and b.constant is not None:
        return replace(
            found,
            constant=list(range(a.constant, b.constant - 1, -1)),
            type=vector(cells, Axis.of(a.constant - b.constant + 1), "numpy"),
        )
    return found


@rule(":", "from, to")
def colon(call: Arguments) -> Value:
    return _from_to(call.scope, call["from"], call["to"])


@rule("seq seq.int", "from, to, by, length.out, along.with")
def seq(call: Arguments) -> Value:
    scope, given = call.scope, set(call.given)
    if given == {"along.with"} or (
        given == {"from"} and call["from"].ndim == 1 and call["from"].array.rows.least > 1
    ):
        return counting(literal(1), length_of(scope, call[given.pop()]))
    if given <= {"from", "to"}:
        first, last = (
            (call["from"], call["to"]) if len(given) == 2 else (literal(1), call[given.pop()])
        )
        return _from_to(scope, first, last)
    options = {
        name: to.scalar(scope, to.numbers(scope, each))
        for name, each in call.options("from", "to", "by", "length.out").items()
    }
    if len(options) != 3 and options.keys() != {"from_", "length_out"} or "from_" not in options:
        raise Untranslatable("seq() is translated with from, and two of to, by and length.out")
    ends = [options.pop(name) for name in ("from_", "to") if name in options]
    cells = replace(
        DOUBLE,
        na=False,
        held_as="either",
        low=min(end.cells.low for end in ends) if len(ends) == 2 else -math.inf,
    )
    size = getattr(options.get("length_out"), "constant", None)
    return to.as_numpy(
        tree.call("seq", *ends, **options), cells, Axis.of(size if isinstance(size, int) else None)
    )


@rule("seq_len", "length.out")
def seq_len(call: Arguments) -> Value:
    return counting(literal(1), to.integer(call.scope, call["length.out"]))


@rule("seq_along", "along.with")
def seq_along(call: Arguments) -> Value:
    return counting(literal(1), length_of(call.scope, call["along.with"]))


def axis_of_size(count: Value) -> Axis:
    """An axis with as many elements as this number says."""
    low = max(int(count.cells.low), 0) if math.isfinite(count.cells.low) else 0
    axis = Axis.of(low if count.cells.low == count.cells.high else None, low)
    return replace(axis, length=count.cells.length_of) if count.cells.length_of else axis


@rule("rep", "x, times, length.out, each")
@rule("rep.int", "x, times")
@rule("rep_len", "x, length.out")
def rep(call: Arguments) -> Value:
    scope = call.scope
    x, options = to.values(scope, call["x"]), call.options("times", "length.out", "each")
    count = options.get("length_out") or (
        options.get("times") if x.ndim == 0 and len(options) == 1 else None
    )
    axis = axis_of_size(count) if count and count.ndim == 0 else Axis.of()
    if x.ndim == 1 and x.array.rows.names != "none":
        axis = replace(axis, names=x.array.rows.names)
    axis = replace(axis, numbering="unknown" if x.ndim == 1 and not x.is_in("numpy") else "numbers")
    times = [options.pop("times")] if "times" in options else []
    return Value(
        tree.call("rep", to.bare(x), *times, **options),
        vector(x.cells.picked(not x.array.rows.least), axis),
        fresh=True,
    )


_EMPTY: dict[str, tuple[Any, Cells]] = {
    **dict.fromkeys(("numeric", "double"), (0.0, replace(DOUBLE, na=False, low=0))),
    "integer": (0.0, replace(DOUBLE, na=False, low=0, in_r="integer")),
    "character": ("", replace(TEXT, na=False)),
    "logical": (False, TRUE_OR_FALSE),
}


def _filled(call: Arguments, mode: str) -> Value:
    size = to.integer(call.scope, call.get("length") or literal(0))
    if mode == "list":
        return Value(py("[None] * {}", size), ListOf(Null(), False), fresh=True)
    value, cells = _EMPTY[mode]
    return Value(
        py("pd.Series({}, range({}))", value, size), vector(cells, axis_of_size(size)), fresh=True
    )


@rule("numeric double integer character logical", "length")
def empty_vector(call: Arguments) -> Value:
    return _filled(call, call.name)


@rule("vector", "mode, length")
def vector_of_mode(call: Arguments) -> Value:
    return _filled(call, call.choice("mode", "logical", "list", *_EMPTY))


@rule("list", "...")
def make_list(call: Arguments) -> Value:
    items = call.dot_values()
    names = [name for name, _ in items]
    if any(names) and len(set(names) - {""}) < len(names):
        raise Untranslatable("only some of the list's items have names of their own")
    for _, value in items:
        if isinstance(value.type, Function):
            raise Untranslatable("a list holds a function")
        call.scope.share(value)
    node = tree.as_node(dict(items) if any(names) else [value for _, value in items])
    return Value(node, Record(tuple((name, value.type) for name, value in items)), fresh=True)


def _cells_in(type_: Type) -> Cells:
    if isinstance(type_, Record):
        return joins.together(_cells_in(each) for _, each in type_.items if each != Null())
    if isinstance(type_, ListOf):
        return _cells_in(type_.item)
    if not isinstance(type_, Array | Frame):
        raise Untranslatable("the list holds something other than vectors")
    return type_.cells.picked() if isinstance(type_, Array) else ANY


@rule("unlist", "x, recursive, use.names")
def unlist(call: Arguments) -> Value:
    x = call["x"]
    if x.ndim is not None:
        return x
    is_named = call.choice("use.names", True, False) and (
        x.is_frame or getattr(x.type, "is_named", False)
    )
    node = tree.call("unlist", x, **call.options("use.names"))
    return Value(
        node, vector(_cells_in(x.type), Axis(names="index" if is_named else "lost")), fresh=True
    )


def size_of(node: ast.expr, axis: Axis) -> Value:
    high = math.inf if axis.size is None else axis.size
    return scalar(node, replace(COUNT, low=axis.least, high=high, length_of=axis.length))


def length_of(scope: Scope, x: Value) -> Value:
    if isinstance(x.type, Frame):
        return size_of(py("{}.shape[1]", x), x.type.across)
    if isinstance(x.type, Record | ListOf) and not x.may_be_null:
        return size_of(
            py("len({})", x), Axis.of(len(x.type.items) if isinstance(x.type, Record) else None)
        )
    x = to.values_or_null(scope, x)
    if x.ndim == 1 and x.array.holder != "either" and not x.may_be_null and x.array.rows.size != 0:
        return size_of(py("len({})", x), x.array.rows)
    axis = x.array.rows if x.ndim == 1 and not x.may_be_null else Axis.of()
    return size_of(py("{}.size" if x.ndim == 2 and not x.may_be_null else "length({})", x), axis)


@rule("length", "x")
def length(call: Arguments) -> Value:
    code, scope = call.code("x"), call.scope
    if (
        isinstance(code, Call)
        and code.name == "which"
        and len(code.arguments) == 1
        and "which" not in scope.variables
    ):
        mask = to.where_true(scope, to.vector(scope, scope.translate(code.arguments[0])))
        return scalar(py("{}.sum()", mask), COUNT)
    return length_of(scope, call["x"])


def labels(x: Value, along: int) -> Value:
    """R's names along an axis."""
    axes = (x.frame.rows, x.frame.across) if x.is_frame else x.array.axes
    if len(axes) <= along or axes[along].names != "index":
        raise Untranslatable("it asks for names that Python does not have")
    node = (
        py("{}.columns.to_numpy()" if x.is_frame else "names({}.T)", x)
        if along
        else py("names({})", x)
    )
    type_ = vector(
        replace(TEXT, na=not x.is_frame),
        axes[along].renumbered(),
        "numpy" if along and x.is_frame else "pandas",
    )
    return Value(node, type_)


@rule("names", "x")
def names(call: Arguments) -> Value:
    x = call["x"]
    if isinstance(x.type, Record | ListOf) and x.type.is_named:
        return to.as_numpy(py("np.array(list({}))", x), replace(TEXT, na=False), Axis.of())
    if isinstance(x.type, Result) and x.type.name == "lda prediction" and tree.is_simple(x.node):
        return combined(call.scope, [("", literal(name)) for name in ("class", "posterior", "x")])
    if x.ndim == 2:
        raise Untranslatable("a matrix has no names")
    return labels(x, int(x.is_frame))


@rule("colnames rownames row.names", "x")
def axis_names(call: Arguments) -> Value:
    x = call["x"]
    if x.ndim == 1 and not x.array.is_table:
        raise Untranslatable("a vector has no row or column names")
    return labels(x, int(call.name == "colnames"))


@rule("stats::setNames", "object, nm")
def set_names(call: Arguments) -> Value:
    found = replacement.named(call.scope, call["object"], call["nm"])
    return Value(found.node, found.type)


def _without_names(x: Value) -> Value:
    """A vector's index may stay, since nothing takes it for names then."""
    if x.ndim == 1 and (x.array.rows.names == "none" or x.array.rows.numbering != "unknown"):
        return replace(
            x,
            type=replace(x.array, axes=(replace(x.array.rows, names="none"),), is_table=False),
            r_call=None,
        )
    if x.ndim == 1 and x.is_in("pandas"):
        return Value(py("{}.reset_index(drop=True)", x), vector(x.cells, x.array.rows.renumbered()))
    return x if x.ndim == 0 else to.unlabelled(x)


@rule("unname", "obj, force")
def unname(call: Arguments) -> Value:
    return _without_names(to.values(call.scope, call["obj"]))


def _flat(call: Arguments) -> Value:
    x = call["x"]
    if x.is_frame:  # as of one row
        return Value(py("one_column({}.T)", x), vector(ANY, Axis()))
    x = to.values(call.scope, x)
    return _without_names(to.vector(call.scope, x) if x.ndim == 2 else x)


@rule("as.numeric as.double", "x")
def as_numeric(call: Arguments) -> Value:
    x = _flat(call)
    if x.is_kind("number"):
        return replace(x, type=replace(x.array, cells=replace(x.cells, in_r="double")))
    low = {"factor": 1, "logical": 0}.get(x.cells.kind, -math.inf)
    return x.giving(
        py("as_number({})", x), replace(DOUBLE, na=x.cells.na or x.is_kind("text", "any"), low=low)
    )


@rule("as.integer", "x")
def as_integer(call: Arguments) -> Value:
    x = _flat(call)
    low = 1 if x.is_kind("factor") else 0 if x.is_kind("logical") or x.cells.low >= 0 else -math.inf
    cells = replace(
        DOUBLE, na=x.cells.na or not x.is_kind("factor", "logical"), in_r="integer", low=low
    )
    return x.giving(py("as_integer({})", x), cells)


@rule("as.logical", "x")
def as_logical(call: Arguments) -> Value:
    x = _flat(call)
    return x if x.is_kind("logical") else x.giving(py("as_logical({})", x), LOGICAL)


@rule("as.character", "x")
def as_character(call: Arguments) -> Value:
    return to.text(call.scope, _flat(call))


@rule("as.vector", "x, mode")
def as_vector(call: Arguments) -> Value:
    if call["x"].is_frame:
        raise Untranslatable("as.vector() makes a list of a data frame")
    x = _flat(call)
    if x.is_kind("any", "date"):
        return x.giving(py("as_plain({})", x), ANY)
    return to.text(call.scope, x) if x.is_kind("factor") else x


@rule("rev", "x")
def rev(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    rows = replace(
        x.array.rows.picked(x.array.rows.size, x.array.rows.least), length=x.array.rows.length
    )
    return Value(py("rev({})", x), vector(x.cells, rows))


@rule("sort", "x, decreasing")
def sort(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    rows = x.array.rows
    rows = rows.picked() if x.cells.na else rows.picked(rows.size, rows.least)
    type_ = Array(replace(x.cells, na=False), (rows,), is_table=x.array.is_table)
    return Value(tree.call("sort", x, **call.options("decreasing")), type_)


@rule("order", "..., na.last, decreasing")
def order(call: Arguments) -> Value:
    keys = [to.vector(call.scope, each) for each in call.unnamed_values()]
    rows = keys[0].array.rows
    cells = replace(POSITION, within=rows.length, distinct=True)
    return to.as_numpy(
        tree.call("order", *keys, **call.options("decreasing")), cells, rows.renumbered()
    )


@rule("rank", "x, na.last, ties.method")
def rank(call: Arguments) -> Value:
    x = to.vector(call.scope, call["x"])
    call.choice("ties.method", "average", "min", "max", "first")
    return x.giving(
        tree.call("rank", x, **call.options("ties.method")), replace(DOUBLE, na=False, low=1)
    )


@rule("unique", "x, incomparables")
def unique(call: Arguments) -> Value:
    x = call["x"]
    if isinstance(x.type, Frame) and x.type.flavour == "data.frame":
        return Value(py("{}.drop_duplicates()", x), replace(x.type, rows=x.type.rows.picked()))
    if x.ndim == 2:
        raise Untranslatable("unique() is not translated for a matrix")
    x = to.vector(call.scope, x)
    return Value(
        py("unique({})", x),
        vector(replace(x.cells, distinct=True), Axis.of(least=min(x.array.rows.least, 1))),
    )


@rule("duplicated", "x, incomparables")
def duplicated(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    return Value(
        py("duplicated({})", x), vector(TRUE_OR_FALSE, x.array.rows.renumbered()), fresh=True
    )


@rule("base|generics::setdiff intersect union", "x, y")
def of_sets(call: Arguments) -> Value:
    x, y = (to.values_or_null(call.scope, call[name]) for name in ("x", "y"))
    if x.is_kind("factor") and y.is_kind("factor"):
        raise Untranslatable(f"{call.name}() of two factors depends on R's version")
    kinds = [
        TEXT if each.is_kind("factor") else each.cells
        for each in ((x,) if call.name == "setdiff" else (x, y))
    ]
    cells = replace(joins.together(kinds) if len(kinds) > 1 else kinds[0], distinct=True)
    return Value(tree.call(call.name, to.bare(x), to.bare(y)), vector(cells), fresh=True)


@rule("which.max which.min", "x")
def which_extreme(call: Arguments) -> Value:
    x = call["x"]
    x = to.vector(call.scope, to.table(call.scope, x))
    cells, function = replace(POSITION, within=x.array.rows.length), call.name.replace(".", "_")
    if x.array.rows.names == "index" and call.scope.general:
        return Value(py("named_position({}, {})", x, py(function)), vector(cells, Axis.named(1)))
    return scalar(tree.call(function, x), cells)


@rule("dplyr::lag lead", "x, n")
def lag(call: Arguments) -> Value:
    x, n = to.vector(call.scope, call["x"]), call.constant("n", 1)
    return x.giving(py("lag({}, {})", x, n if call.name == "lag" else -n), x.cells.picked(na=True))
