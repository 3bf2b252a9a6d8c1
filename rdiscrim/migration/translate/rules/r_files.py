"""R's own files: .rds and .RData. A read names what the run's file held, and raises for another."""

from __future__ import annotations

import ast
from collections.abc import Mapping

from rdiscrim.base.r_files import MATRICES, Kind
from rdiscrim.migration.translate.core import assignment, in_r, samples, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    ANY,
    DOUBLE,
    FACTOR,
    Axis,
    Record,
    Result,
    matrix,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Listed, Untranslatable, Value
from rdiscrim.migration.translate.rules import indexing
from rdiscrim.migration.translate.rules.files import files_read, path_in, writing
from rdiscrim.rlang.r_code import Name

Items = dict[str, Value]


def _items(call: Arguments, kinds: Mapping[str, Kind], whole: ast.expr, trial: ast.Call) -> Items:
    """Each is taken out by a call, around which a frame's contract can be put."""
    found = {}
    for name, kind in kinds.items():
        reading, own = (tree.call(tree.attribute(x, "pop"), name) for x in (whole, trial))
        found[name] = _stored(call, kind, reading, own)
    return found


def _bundle(
    call: Arguments, kinds: Mapping[str, Kind], reading: ast.Call, trial: ast.Call
) -> Value:
    stored = call.scope.new_name("stored")
    items = _items(call, kinds, stored, trial)
    type_ = Record(tuple((name, each.type) for name, each in items.items()))
    if all(not each.is_frame and not isinstance(each.type, Record) for each in items.values()):
        return Value(reading, type_, fresh=True)
    call.scope.emit("{} = {}", stored, reading)
    return Value(tree.as_node(items), type_, fresh=True)


def _stored(call: Arguments, kind: Kind, reading: ast.Call, trial: ast.Call) -> Value:
    """What `reading` gives. `trial` is the same on this run's file."""
    if not isinstance(kind, str):
        return _bundle(call, kind, reading, trial)
    if kind in MATRICES:
        axes = (Axis.named() if has_names else Axis.of() for has_names in MATRICES[kind])
        return Value(reading, matrix(DOUBLE, *axes), fresh=True)
    if kind in ("data.frame", "tibble"):
        frame = samples.table_read(
            call.scope.script,
            reading,
            trial,
            takes_contract=False,
            in_r="unknown",
            flavour=kind,
            has_row_names=kind != "tibble",
        )
        return Value(reading, frame, fresh=True)
    if kind not in ("vector", "named vector", "lda", "qda"):
        raise Untranslatable(f"{call.name}() is translated for data, lda, qda and lists of them")
    values = vector(ANY, Axis(names="index" if kind == "named vector" else "none"))
    type_ = Result(kind, classes=FACTOR) if kind in ("lda", "qda") else values
    return Value(reading, type_, fresh=True)


@rule("readRDS readr::read_rds", "file")
def read_rds(call: Arguments) -> Value:
    path = path_in(call, "file")
    example = files_read(call, path)
    kind = call.scope.script.peek(tree.call("read_rds_kind", *example)) if example else ""
    reading, trial = (tree.call("read_rds", *each, kind=kind) for each in ([path], example))
    return _stored(call, kind, reading, trial)


@rule("load", "file")
def load(call: Arguments) -> Value:
    scope, path = call.scope, path_in(call, "file")
    example = files_read(call, path) if scope.script.statement.code is call.call else []
    kinds = scope.script.peek(tree.call("read_rdata_kinds", *example)) if example else None
    if not kinds:
        raise Untranslatable("load() is translated as a statement of its own, for a file")
    stored, whole = scope.new_name("stored"), tree.call("read_rdata", *example, kinds)
    scope.emit("{} = read_rdata({}, {})", stored, path, kinds)
    for name, value in _items(call, kinds, stored, whole).items():
        assignment.assign_name(scope, name, value)
    return NOTHING


def _to_store(scope: Scope, x: Value) -> ast.expr:
    if isinstance(x.type, Record) and x.type.is_named:
        names = [name for name, _ in x.type.items]
        whole = x if isinstance(x, Listed) else scope.repeatable(x, "items")
        items = x.items if isinstance(x, Listed) else [indexing.field(whole, n) for n in names]
        stored = (_to_store(scope, each) for each in items)
        return tree.as_node(dict(zip(names, stored, strict=True)))
    if isinstance(x.type, Result) and x.type.name in ("lda", "qda", "lda or qda"):
        return x.node
    is_plain_frame = x.is_frame and x.frame.flavour != "data.table" and not x.frame.groups
    if (x.ndim is not None or is_plain_frame) and (node := in_r.sent(x.node, x.type)):
        return node
    raise x.unsuited("data, lda, qda or a list of them")


@rule("saveRDS", "object, file")
@rule("readr::write_rds", "x, file")
def write_rds(call: Arguments) -> Value:
    stored = _to_store(call.scope, call[call.parameters[0]])
    return writing(py("write_rds({}, {})", stored, path_in(call, "file")))


@rule("save", "..., list, file")
def save(call: Arguments) -> Value:
    names = [code.name for name, code in call.dots if not name and isinstance(code, Name)]
    if not names or len(names) < len(call.dots):
        raise Untranslatable("save() is translated for variables that it names")
    objects = {name: _to_store(call.scope, call.scope.translate(Name(name))) for name in names}
    return writing(py("write_rdata({}, {})", objects, path_in(call, "file")))
