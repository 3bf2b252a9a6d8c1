"""R's own files: .rds and .RData. A read names what the run's file held, and raises for another."""

from __future__ import annotations

import ast

from rdiscrim.migration.translate.core import assignment, in_r, samples, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, FACTOR, Axis, Result, vector
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value
from rdiscrim.migration.translate.rules.files import files_read, path_in, writing
from rdiscrim.rlang.r_code import Name


def _stored(call: Arguments, kind: str, reading: ast.Call, trial: ast.Call) -> Value:
    """What `reading` gives. `trial` is the same on this run's file."""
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
        raise Untranslatable(f"{call.name}() is translated for data frames, vectors, lda and qda")
    values = vector(ANY, Axis(names="index" if kind == "named vector" else "none"))
    type_ = Result(kind, classes=FACTOR) if kind in ("lda", "qda") else values
    return Value(reading, type_, fresh=True)


@rule("readRDS", "file")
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
    for name, kind in kinds.items():
        reading, trial = (tree.call(tree.attribute(x, "pop"), name) for x in (stored, whole))
        assignment.assign_name(scope, name, _stored(call, kind, reading, trial))
    return NOTHING


def _to_store(x: Value) -> ast.expr:
    if isinstance(x.type, Result) and x.type.name in ("lda", "qda"):
        return x.node
    is_plain_frame = x.is_frame and x.frame.flavour != "data.table" and not x.frame.groups
    if (x.ndim is not None or is_plain_frame) and (node := in_r.sent(x.node, x.type)):
        return node
    raise x.unsuited("a data frame, a vector, a matrix, lda or qda")


@rule("saveRDS", "object, file")
def write_rds(call: Arguments) -> Value:
    return writing(py("write_rds({}, {})", _to_store(call["object"]), path_in(call, "file")))


@rule("save", "..., list, file")
def save(call: Arguments) -> Value:
    names = [code.name for name, code in call.dots if not name and isinstance(code, Name)]
    if not names or len(names) < len(call.dots):
        raise Untranslatable("save() is translated for variables that it names")
    objects = {name: _to_store(call.scope.translate(Name(name))) for name in names}
    return writing(py("write_rdata({}, {})", objects, path_in(call, "file")))
