"""Making data frames, and base R's ways of working inside one."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.files.syntactic_names import make_names
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    FACTOR,
    NUMBER,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Cells,
    Frame,
    ListOf,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import indexing, model_results, renaming, replacement
from rdiscrim.migration.translate.rules.subscripts import Subscript
from rdiscrim.rlang import r_code
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import Call, Code, Name, is_call, text_of

Parts = list[tuple[str, Value]]

_OPTIONS = ("check_names", "strings_as_factors")


def call_with_names(function: str, parts: Parts, **options: Any) -> ast.Call:
    """The last parts go as keywords where they can, and other named ones each in a dict."""
    in_order, names = list(parts), dict[str, Value]()
    while (
        in_order and tree.is_identifier(name := in_order[-1][0]) and name not in (*names, *_OPTIONS)
    ):
        names = {name: to.bare(in_order.pop()[1]), **names}
    groups: list[Any] = []
    for name, value in in_order:
        if name and groups and isinstance(groups[-1], dict) and name not in groups[-1]:
            groups[-1][name] = to.bare(value)
        else:
            groups.append({name: to.bare(value)} if name else to.bare(value))
    return tree.call(function, *groups, **names, **options)


def fresh_rows(size: int | None = None) -> Axis:
    return replace(Axis.of(size), names="index")


def _is_one_unnamed_column(scope: Scope, code: Code, columns: Axis) -> bool:
    """R names such a matrix after its code, and otherwise numbers its columns."""
    if columns.names == "index" or columns.least > 1:
        return False
    return columns.size == 1 or not scope.has_usual_shape(code)


def _as_part(scope: Scope, name: str, code: Code, value: Value) -> tuple[str, Value]:
    """A part of a new frame under its name. Only R's own names may name the rows."""
    if isinstance(value.type, Result) and value.type.name.endswith("prediction"):
        value = model_results.as_frame(value, value.type)
    if isinstance(value.type, Result) and value.type.name == "blong":
        value = model_results.blong_matrix(value)
    if value.is_frame:
        return name, value
    if isinstance(value.type, Record | ListOf):
        return name, as_frame(scope, value)
    value = to.values(scope, value)
    if value.array.is_table:
        return name, as_frame(scope, value)
    rows = value.array.rows
    if value.ndim == 2 and _is_one_unnamed_column(scope, code, value.array.axes[1]):
        value = Value(py("one_column({})", value), vector(value.cells, rows))
    if value.ndim == 2:
        if rows.names != "index" and rows.numbering != "automatic" and not value.is_in("numpy"):
            type_ = matrix(value.cells, rows.renumbered(), value.array.axes[1])
            value = Value(py("{}.reset_index(drop=True)", to.pandas(value)), type_)
        return name, value
    if value.may_be_null and value.ndim == 1:
        node = value.node if rows.names == "index" else py("set_names({}, None)", value)
        return name or deparse(code), replace(value, node=node)
    is_from_r = value.node in scope.script.r_calls  # so with R's names
    keeps_index = rows.names == "index" or rows.numbering == "automatic" or is_from_r
    return name or deparse(code), value if keeps_index else to.unlabelled(value)


def _columns_of(name: str, value: Value) -> list[tuple[str, Cells]] | None:
    if isinstance(value.type, Frame):
        prefix = f"{name}." if name and len(value.type.columns) > 1 else ""
        return [(prefix + each, cells) for each, cells in value.type.columns]
    return None if value.ndim == 2 else [(name, replace(value.cells, length_of=None))]


def _assembled_rows(values: list[Value]) -> Axis:
    axes = [v.frame.rows if v.is_frame else v.array.rows for v in values if v.ndim != 0]
    first = axes[0] if axes else Axis.of(1 if values else 0)
    is_one_length = all(axis.is_as_long_as(first) for axis in axes)
    rows = replace(first.renumbered() if is_one_length else Axis.of(), names="index")
    numberings = {axis.numbering for axis in axes} - {"automatic"}
    if not numberings:
        return rows
    return replace(rows, numbering="unknown" if "unknown" in numberings else "numbers")


def assembled(parts: Parts, check_names: bool = True, factors: bool = False) -> Value:
    columns = [_columns_of(name, value) for name, value in parts]
    known = [column for each in columns for column in each or ()]
    names, cells = [name for name, _ in known], [each for _, each in known]
    frames = [value.frame for _, value in parts if value.is_frame]
    closed = None not in columns and all(frame.closed for frame in frames)
    options = {}
    if check_names:
        names = make_names(names)
    elif not closed or make_names(names) != names:
        options["check_names"] = False
    if factors:
        cells = [{"text": FACTOR, "any": ANY}.get(each.kind, each) for each in cells]
        options["strings_as_factors"] = True
    contracts = frozenset(contract for frame in frames for contract in frame.contracts)
    rows = _assembled_rows([value for _, value in parts])
    type_ = Frame(tuple(zip(names, cells, strict=True)), rows, closed, contracts)
    return Value(call_with_names("data_frame", parts, **options), type_, fresh=True)


def _parts(call: Arguments, values: Parts) -> Parts:
    pairs = zip(call.dots, (value for _, value in values), strict=True)
    return [_as_part(call.scope, *written, value) for written, value in pairs if not value.is_null]


@rule("data.frame", "..., row.names, check.rows, check.names, fix.empty.names, stringsAsFactors")
def data_frame(call: Arguments) -> Value:
    parts = _parts(call, call.dot_values())
    only = parts[0][1] if len(parts) == 1 and not parts[0][0] else None
    if only and only.ndim == 2 and only.array.axes[1].names == "none":
        parts = [("", Value(py("pd.DataFrame({})", only), only.type))]
    factors = call.choice("stringsAsFactors", False, True)
    found = assembled(parts, call.choice("check.names", True, False), factors)
    if "row.names" not in call:
        return found
    if call["row.names"].ndim == 0:
        raise Untranslatable("row.names names a column")
    labels = call["row.names"]
    if not parts:
        labels = call.scope.repeatable(to.vector(call.scope, labels), "labels")
        type_ = replace(found.frame, rows=fresh_rows())
        found = Value(py("pd.DataFrame(index=range(len({})))", labels), type_, fresh=True)
    return renaming.with_names(call.scope, found, labels, 0)


@rule("cbind.data.frame", "...")
def bound_as_frame(call: Arguments) -> Value:
    if any(name == "stringsAsFactors" for name, _ in call.dots):
        raise Untranslatable("cbind.data.frame() is not translated with stringsAsFactors")
    return assembled(_parts(call, call.dot_values()), check_names=False)


def as_tibble(found: Value) -> Value:
    type_ = replace(found.frame, flavour="tibble", groups=())
    return indexing.renumbered(replace(found, type=type_))


@rule("tibble|dplyr::tibble", "..., .rows")
@rule("tibble|dplyr::data_frame", "...")
def tibble(call: Arguments) -> Value:
    names = {name for name, _ in call.dots}
    if any(names & set(r_code.names_read(code)) - {name} or not name for name, code in call.dots):
        raise Untranslatable("tibble() is translated for named columns that do not use one another")
    parts = [
        (name, to.unlabelled(to.values(call.scope, value))) for name, value in call.dot_values()
    ]
    if any(value.ndim == 2 for _, value in parts):
        raise Untranslatable("a tibble's column is a matrix")
    return as_tibble(assembled(parts, check_names=False))


@rule("data.table::data.table", "..., keep.rownames")
def data_table(call: Arguments) -> Value:
    titles = [name or getattr(code, "name", "") for name, code in call.dots]
    values = [to.unlabelled(to.values(call.scope, value)) for _, value in call.dot_values()]
    is_named = all(name or isinstance(code, Name) for name, code in call.dots)
    if not is_named or any(each.ndim == 2 or each.array.is_table for each in values):
        raise Untranslatable("data.table() is translated for vectors with a name or a variable")
    found = assembled(list(zip(titles, values, strict=True)), check_names=False)
    return replace(found, type=replace(found.frame, flavour="data.table"))


def as_frame(scope: Scope, x: Value, code: Code = r_code.GAP) -> Value:
    if isinstance(x.type, Frame):
        return replace(x, type=replace(x.type, flavour="data.frame", groups=()))
    if isinstance(x.type, Result) and x.type.name.endswith("prediction"):
        return model_results.as_frame(x, x.type)
    if isinstance(x.type, Result) and x.type.name == "blong":
        x = model_results.blong_matrix(x)
    if isinstance(x.type, Record) and x.type.is_named:
        names = [name for name, _ in x.type.items]
        x = scope.repeatable(x, "columns")
        return assembled([_as_part(scope, name, code, indexing.field(x, name)) for name in names])
    if isinstance(x.type, ListOf) and x.type.is_named and isinstance(x.type.item, Array):
        node, rows = py("data_frame({})", x), x.type.item.rows
        if rows.names != "none":
            return Value(node, Frame((), Axis.named()), fresh=True)
        node = node if rows.numbering == "automatic" else py("{}.reset_index(drop=True)", node)
        return Value(node, Frame((), fresh_rows()), fresh=True)
    if x.array.is_table:
        return Value(py("as_long({})", x), Frame((), fresh_rows()), fresh=True)
    if x.ndim != 2:
        return assembled([_as_part(scope, "", code, x)], check_names=False)
    node, rows = py("as_data_frame({})", x), x.array.rows
    if rows.numbering != "automatic" and rows.names == "index":
        rows = replace(rows, index=None, numbering="unknown")
    elif rows.numbering != "automatic":
        node, rows = py("{}.reset_index(drop=True)", node), rows.renumbered()
    return Value(node, Frame((), replace(rows, names="index")), fresh=True)


@rule("as.data.frame", "x, row.names, optional, ..., stringsAsFactors, responseName")
def as_data_frame(call: Arguments) -> Value:
    x = call["x"]
    is_table = x.ndim is not None and x.array.is_table
    call.choice("stringsAsFactors", is_table)
    found = as_frame(call.scope, x, call.code("x"))
    if not is_table or "responseName" not in call:
        return found
    title = call.constant("responseName")
    columns = tuple((title if name == "Freq" else name, c) for name, c in found.frame.columns)
    node = tree.method(found, "rename", columns={"Freq": title})
    return Value(node, replace(found.frame, columns=columns), fresh=True)


@rule("as.data.frame.matrix", "x")
def matrix_as_frame(call: Arguments) -> Value:
    x = call["x"]
    if x.ndim != 2:
        raise x.unsuited("a matrix or a table of two ways")
    return as_frame(call.scope, replace(x, type=replace(x.array, is_table=False)))


@rule("tibble|dplyr::as_tibble as_data_frame as.tibble", "x")
def to_tibble(call: Arguments) -> Value:
    if call["x"].ndim == 1 or (call["x"].ndim and call["x"].array.is_table):
        raise Untranslatable("as_tibble() is translated for frames and matrices")
    return as_tibble(as_frame(call.scope, call["x"]))


def _stacked_cells(frames: list[Frame], name: str) -> Cells:
    first, *others = (dict(frame.columns).get(name, ANY) for frame in frames)
    if all(each == first for each in others):
        return first
    if all(each.kind == first.kind for each in others):
        return joins.together(frame.cells_of(name) for frame in frames)
    return ANY


def stacked_type(frames: list[Frame], rows: Axis) -> Frame:
    columns = tuple((name, _stacked_cells(frames, name).picked()) for name in frames[0].names)
    return replace(frames[0], columns=columns, rows=rows, groups=())


def _with_row(call: Arguments, x: Value, name: str, row: Value) -> Value:
    if not row.is_kind("number") or x.frame.flavour != "data.frame":
        raise Untranslatable("rbind() is translated for a row of numbers below a data.frame")
    node = tree.call("add_row", x, to.bare(row), *([name] if name else []))
    return Value(node, replace(x.frame.holding(NUMBER), rows=Axis.named()), fresh=True)


def bound(call: Arguments, given: Parts) -> Value:
    """`cbind` or `rbind` with a data frame among the arguments."""
    frames = [value.frame for _, value in given if value.is_frame]
    if any(frame.groups or frame.flavour == "data.table" for frame in frames):
        raise Untranslatable(
            f"{call.name}() is not translated for a grouped tibble or a data.table"
        )
    if call.name == "cbind":
        return assembled(_parts(call, given), check_names=False)
    if len(given) == 2 and given[0][1].is_frame and given[1][1].ndim == 1 and not given[0][0]:
        return _with_row(call, given[0][1], *given[1])
    if any(name or not (value.is_frame or value.is_null) for name, value in given):
        raise Untranslatable("rbind() is translated for data frames alone, without names")
    is_plain = all(frame.rows.numbering == "automatic" for frame in frames)
    filled = [each for each in frames if each.columns or not each.closed] or frames
    type_ = stacked_type(filled, fresh_rows() if is_plain else Axis.named())
    found = Value(tree.call("stack_rows", *(value for _, value in given)), type_, fresh=True)
    return found if type_.flavour == "data.frame" else indexing.renumbered(found)


@rule("expand.grid", "..., KEEP.OUT.ATTRS, stringsAsFactors")
def expand_grid(call: Arguments) -> Value:
    parts = {
        name or f"Var{at}": to.values(call.scope, value)
        for at, (name, value) in enumerate(call.dot_values(), 1)
    }
    columns = tuple(
        (name, FACTOR if v.is_kind("text") else v.cells.picked()) for name, v in parts.items()
    )
    node = tree.call("expand_grid", **{name: to.bare(value) for name, value in parts.items()})
    return Value(node, Frame(columns, fresh_rows(), closed=True), fresh=True)


def _selected_columns(scope: Scope, x: Value, code: Code) -> Value:
    """In `select =`, a column's name stands for its position."""
    is_dropping = isinstance(code, Call) and code.name == "-"
    listed = code.arguments[0] if isinstance(code, Call) and is_dropping else code
    items = listed.arguments if isinstance(listed, Call) and listed.name == "c" else (listed,)
    parts = [
        part for part in r_code.walk(code) if isinstance(part, Name) and part.name in x.frame.names
    ]
    names = [each.name for each in items if isinstance(each, Name)]
    if not x.frame.columns and len(names) == len(items) and not scope.variables.keys() & names:
        parts = list(map(Name, names))  # which can only be columns
    if parts and list(items) == parts:
        if is_dropping:
            return Value(py("{}.drop(columns={})", x, names), x.frame.without(names), fresh=True)
        return Value(py("{}[{}]", x, names), x.frame.only(names))
    for contract in x.frame.contracts if parts else ():
        contract.fixes_order = True
    numbers = {part.name: literal(x.frame.names.index(part.name) + 1) for part in parts}
    return indexing.columns_of(x, Subscript.of(scope.with_values(**numbers), code, x.frame.across))


def where(scope: Scope, x: Value, test: Value) -> Value:
    """The rows or elements for which a condition is TRUE."""
    axis = x.frame.rows if x.is_frame else x.array.rows
    index = Subscript(scope, to.where_true(scope, test), axis)
    return indexing.rows_of(x, index) if x.is_frame else indexing.of_vector(scope, x, index)


@rule("subset", "x, subset, select, drop, ...")
def subset(call: Arguments) -> Value:
    """R ignores the dots, as in the well-known `subset(d, Year = 2005)`."""
    scope, x = call.scope, call["x"]
    call.ignore("...")
    if x.ndim == 1:
        return where(scope, x, call["subset"])
    if x.frame.groups:
        raise Untranslatable("subset() is not translated for a grouped tibble")
    if "subset" in call:
        x = scope.repeatable(x, "rows")
        x = where(scope, x, scope.masked_by(x).translate(call.code("subset")))
    return _selected_columns(scope, x, call.code("select")) if "select" in call else x


@rule("with", "data, expr")
def with_data(call: Arguments) -> Value:
    data, code = call.scope.repeatable(call["data"], "rows"), call.code("expr")
    if isinstance(data.type, Result) and data.type.name.endswith("prediction"):
        fields = model_results.FIELDS[data.type.name]
        inner = call.scope.with_values(**{name: indexing.field(data, name) for name in fields})
    else:
        inner = call.scope.masked_by(replace(data, type=data.frame))
    found = inner.translate(code)
    if found.r_call and found.r_call.code == code:
        raise found.r_call.cause  # so that a formula in it finds the columns too
    return found


@rule("transform", "_data, ...")
def transform(call: Arguments) -> Value:
    scope = call.scope
    x = scope.repeatable(replace(call["_data"], type=call["_data"].frame), "rows")
    if x.frame.flavour != "data.frame" or not all(name for name, _ in call.dots):
        raise Untranslatable("transform() is translated for a data.frame, with named columns")
    new = {
        name: replacement.as_column(scope, x, scope.masked_by(x).translate(code))
        for name, code in call.dots
    }
    type_ = x.frame
    for name, value in new.items():
        type_ = type_.with_column(name, value.cells)
    return Value(tree.method(x, "assign", **new), type_, fresh=True)


@rule("within", "data, expr")
def within(call: Arguments) -> Value:
    """R adds the new columns last first."""
    scope, code = call.scope, call.code("expr")
    x, old = call["data"], call["data"].frame.names
    steps = code.arguments if isinstance(code, Call) and code.name == "{" else (code,)
    for step in steps:
        name = is_call(step, "<-", "=") and isinstance(step, Call) and text_of(step.arguments[0])
        if not isinstance(step, Call) or not name:
            raise Untranslatable("within() is translated for plain assignments only")
        x = scope.repeatable(x, "rows")
        value = scope.masked_by(x).translate(step.arguments[1])
        found = replacement.with_column(scope, x, name, value)
        x = Value(found.node, found.type, fresh=True)
    added = [name for name in x.frame.names if name not in old]
    if len(added) < 2:
        return x
    type_ = x.frame.only([*old, *added[::-1]])
    return Value(
        py("{}.pipe(moved_last, {})", x, added[::-1]), replace(x.frame, columns=type_.columns)
    )


@rule("stats::na.omit na.exclude", "object")
def na_omit(call: Arguments) -> Value:
    x = call["object"]
    if getattr(x.type, "name", "") in ("lda prediction", "prediction"):
        return x  # R leaves a list as it is
    if isinstance(x.type, Frame):
        columns = tuple((name, replace(cells, na=False)) for name, cells in x.type.columns)
        found = Value(
            py("{}.dropna()", x), replace(x.type, columns=columns, rows=x.type.rows.picked())
        )
        return found if x.type.flavour == "data.frame" else indexing.renumbered(found)
    axes = (x.array.rows.picked(), *x.array.axes[1:])
    return Value(py("na_omit({})", x), Array(replace(x.cells, na=False), axes, is_marked=True))


@rule("stats::complete.cases", "...")
def complete_cases(call: Arguments) -> Value:
    x, *others = (to.table(call.scope, each) for each in call.unnamed_values())
    if others:
        raise Untranslatable("complete.cases() is translated for one argument")
    type_ = vector(TRUE_OR_FALSE, replace(x.array.rows, names="none"))
    return Value(py("complete_cases({})", x), type_, fresh=True)
