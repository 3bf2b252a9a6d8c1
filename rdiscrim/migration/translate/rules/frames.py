"""Making data frames, and base R's ways of working inside one."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.files.syntactic_names import make_names
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.r_code import Call, Code, Name
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.deparse import deparse
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    FACTOR,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Cells,
    Frame,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import indexing, model_results, replacement
from rdiscrim.migration.translate.rules.subscripts import Subscript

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


def _fresh_rows(size: int | None = None) -> Axis:
    return replace(Axis.of(size), names="index")


def _as_part(scope: Scope, name: str, code: Code, value: Value) -> tuple[str, Value]:
    """A part of a new frame under its name. Only R's own names may name the rows."""
    if isinstance(value.type, Result) and value.type.name.endswith("prediction"):
        value = model_results.as_frame(value, value.type)
    if isinstance(value.type, Result) and value.type.name == "blong":
        value = model_results.blong_matrix(value)
    if value.is_frame:
        return name, value
    value = to.values(scope, value)
    if value.array.is_table:
        return name, as_frame(scope, value)
    rows = value.array.rows
    if value.ndim == 2:
        if not name and value.array.axes[1].names != "index":
            is_one = value.array.axes[1].size == 1
            name = deparse(code) if is_one else ""
        if rows.names != "index" and rows.numbering != "automatic" and not value.is_in("numpy"):
            value = Value(
                py("{}.reset_index(drop=True)", to.pandas(value)),
                matrix(value.cells, rows.renumbered(), value.array.axes[1]),
            )
        return name, value
    keeps_index = rows.names == "index" or rows.numbering == "automatic"
    return name or deparse(code), value if keeps_index else to.unlabelled(value)


def _columns_of(name: str, value: Value) -> list[tuple[str, Cells]] | None:
    if isinstance(value.type, Frame):
        is_prefixed = name and len(value.type.columns) > 1
        return [
            (f"{name}.{each}" if is_prefixed else each, cells) for each, cells in value.type.columns
        ]
    return None if value.ndim == 2 else [(name, replace(value.cells, length_of=None))]


def assembled(parts: Parts, check_names: bool = True, factors: bool = False) -> Value:
    columns = [_columns_of(name, value) for name, value in parts]
    known = [column for each in columns for column in each or ()]
    names = [name for name, _ in known]
    cells = [
        FACTOR if factors and c.kind == "text" else ANY if factors and c.kind == "any" else c
        for _, c in known
    ]
    frames = [value.type for _, value in parts if isinstance(value.type, Frame)]
    closed = None not in columns and all(frame.closed for frame in frames)
    axes = [
        value.frame.rows if value.is_frame else value.array.rows
        for _, value in parts
        if value.ndim != 0
    ]
    rows = axes[0] if axes else Axis.of(1 if parts else 0)
    is_one_length = all(axis.is_as_long_as(rows) for axis in axes)
    rows = replace(rows.renumbered(), names="index") if is_one_length else _fresh_rows()
    if any(axis.numbering != "automatic" for axis in axes):
        rows = replace(
            rows, numbering="unknown" if any(a.numbering == "unknown" for a in axes) else "numbers"
        )
    contracts = frozenset(contract for frame in frames for contract in frame.contracts)
    titles = make_names(names) if check_names else names
    type_ = Frame(tuple(zip(titles, cells, strict=True)), rows, closed, contracts)
    options = (
        {"check_names": False}
        if not check_names and (not closed or make_names(names) != names)
        else {}
    )
    options |= {"strings_as_factors": True} if factors else {}
    return Value(call_with_names("data_frame", parts, **options), type_, fresh=True)


def _parts(call: Arguments, values: Parts) -> Parts:
    pairs = zip(call.dots, values, strict=True)
    return [
        _as_part(call.scope, name, code, value)
        for (name, code), (_, value) in pairs
        if not value.is_null
    ]


@rule("data.frame", "..., row.names, check.rows, check.names, fix.empty.names, stringsAsFactors")
def data_frame(call: Arguments) -> Value:
    parts = _parts(call, call.dot_values())
    if (
        len(parts) == 1
        and not parts[0][0]
        and parts[0][1].ndim == 2
        and parts[0][1].array.axes[1].names == "none"
    ):
        parts = [("", Value(py("pd.DataFrame({})", parts[0][1]), parts[0][1].type))]
    found = assembled(
        parts, call.choice("check.names", True, False), call.choice("stringsAsFactors", False, True)
    )
    if "row.names" not in call:
        return found
    if call["row.names"].ndim == 0:
        raise Untranslatable("row.names names a column")
    return replacement.with_names(call.scope, found, call["row.names"], 0)


def as_tibble(found: Value) -> Value:
    return indexing.renumbered(
        replace(found, type=replace(found.frame, flavour="tibble", groups=()))
    )


@rule("tibble|dplyr::tibble", "..., .rows")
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
    if x.array.is_table:
        return Value(py("as_long({})", x), Frame((), _fresh_rows()), fresh=True)
    if x.ndim != 2:
        return assembled([_as_part(scope, "", code, x)], check_names=False)
    rows = (
        x.array.rows
        if x.array.rows.names == "index" or x.array.rows.numbering == "automatic"
        else None
    )
    node = py("as_data_frame({})" if rows else "as_data_frame({}).reset_index(drop=True)", x)
    rows = replace(rows or x.array.rows.renumbered(), names="index")
    return Value(
        node,
        Frame(
            (),
            rows
            if rows.numbering == "automatic"
            else replace(rows, index=None, numbering="unknown"),
        ),
        fresh=True,
    )


@rule("as.data.frame", "x")
def as_data_frame(call: Arguments) -> Value:
    return as_frame(call.scope, call["x"], call.code("x"))


@rule("tibble|dplyr::as_tibble", "x")
def to_tibble(call: Arguments) -> Value:
    if call["x"].ndim == 1 or (call["x"].ndim and call["x"].array.is_table):
        raise Untranslatable("as_tibble() is translated for frames and matrices")
    return as_tibble(as_frame(call.scope, call["x"]))


def stacked_type(frames: list[Frame], rows: Axis) -> Frame:
    first = frames[0]
    same = [dict(frame.columns) for frame in frames]
    columns = []
    for name, cells in first.columns:
        is_alike = all(name in each and each[name].kind == cells.kind for each in same)
        is_same = all(each.get(name) == cells for each in same)
        joined = (
            cells
            if is_same
            else joins.together(frame.cells_of(name) for frame in frames)
            if is_alike
            else ANY
        )
        columns.append((name, joined.picked()))
    return replace(first, columns=tuple(columns), rows=rows, groups=())


def bound(call: Arguments, given: Parts) -> Value:
    """`cbind` or `rbind` with a data frame among the arguments."""
    frames = [value.frame for _, value in given if value.is_frame]
    if any(frame.groups or frame.flavour == "data.table" for frame in frames):
        raise Untranslatable(
            f"{call.name}() is not translated for a grouped tibble or a data.table"
        )
    if call.name == "cbind":
        return assembled(_parts(call, given), check_names=False)
    if any(name or not (value.is_frame or value.is_null) for name, value in given):
        raise Untranslatable("rbind() is translated for data frames alone, without names")
    is_plain = all(frame.rows.numbering == "automatic" for frame in frames)
    type_ = stacked_type(
        [each for each in frames if each.columns or not each.closed] or frames,
        _fresh_rows() if is_plain else Axis.named(),
    )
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
    return Value(node, Frame(columns, _fresh_rows(), closed=True), fresh=True)


def _selected_columns(scope: Scope, x: Value, code: Code) -> Value:
    """In `select =`, a column's name stands for its position."""
    parts = [
        part for part in r_code.walk(code) if isinstance(part, Name) and part.name in x.frame.names
    ]
    is_dropping = isinstance(code, Call) and code.name == "-"
    listed = code.arguments[0] if isinstance(code, Call) and is_dropping else code
    items = listed.arguments if isinstance(listed, Call) and listed.name == "c" else (listed,)
    if parts and list(items) == parts:
        names = [part.name for part in parts]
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
    data = call.scope.repeatable(replace(call["data"], type=call["data"].frame), "rows")
    code = call.code("expr")
    found = call.scope.masked_by(data).translate(code)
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
    x, steps = (
        call["data"],
        code.arguments if isinstance(code, Call) and code.name == "{" else (code,),
    )
    old = x.frame.names
    for step in steps:
        if not (
            isinstance(step, Call)
            and step.name in ("<-", "=")
            and isinstance(step.arguments[0], Name)
        ):
            raise Untranslatable("within() is translated for plain assignments only")
        x = scope.repeatable(x, "rows")
        found = replacement.with_column(
            scope, x, step.arguments[0].name, scope.masked_by(x).translate(step.arguments[1])
        )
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
    if isinstance(x.type, Frame):
        columns = tuple((name, replace(cells, na=False)) for name, cells in x.type.columns)
        found = Value(
            py("{}.dropna()", x), replace(x.type, columns=columns, rows=x.type.rows.picked())
        )
        return found if x.type.flavour == "data.frame" else indexing.renumbered(found)
    axes = (x.array.rows.picked(), *x.array.axes[1:])
    return Value(py("na_omit({})", x), Array(replace(x.cells, na=False), axes))


@rule("stats::complete.cases", "...")
def complete_cases(call: Arguments) -> Value:
    x, *others = (to.table(call.scope, each) for each in call.unnamed_values())
    if others:
        raise Untranslatable("complete.cases() is translated for one argument")
    return Value(
        py("complete_cases({})", x),
        vector(TRUE_OR_FALSE, replace(x.array.rows, names="none")),
        fresh=True,
    )
