"""Pipes, `switch`, checks, and questions about what a value is."""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import in_r, joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    TEXT,
    TRUE_OR_FALSE,
    Array,
    Frame,
    Function,
    InR,
    ListOf,
    Mixed,
    Record,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.passes import desugar, effects
from rdiscrim.migration.translate.rules import indexing, logic, waivers
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import GAP, Call, Code, Name, text_of

DOT = Name(".")

_ALWAYS_ATTACHED = ("base", "stats", "graphics", "grDevices", "utils", "datasets", "methods")
_KINDS = {
    "is.numeric": "number",
    "is.factor": "factor",
    "is.character": "text",
    "is.logical": "logical",
}


def _uses_of_dot(code: Code) -> int:
    if not isinstance(code, Call) or code.name in ("~", "function"):
        return code == DOT
    return sum(map(_uses_of_dot, code.arguments[:1] if code.name == "%>%" else code.arguments))


@rule("magrittr|dplyr::%>%", "lhs, rhs")
def pipe(call: Arguments) -> Value:
    scope, left, right = call.scope, call["lhs"], call.code("rhs")
    step = right if isinstance(right, Call) and right.name != "::" else Call(right)
    if call.code("lhs") == DOT and "." not in scope.values:
        raise Untranslatable("a pipeline that begins with a dot is a function")
    if DOT not in step.arguments and step.name != "{":
        step = desugar.with_items(step, [("", DOT), *step.items()])
    if _uses_of_dot(step) > 1:
        left = scope.repeatable(left, "piped")
    return in_r.step_of_pipe(scope, call.call, left, step)


@rule("invisible identity I", "x")
@rule("noquote", "obj")
@rule("suppressWarnings suppressMessages", "expr")
def unchanged(call: Arguments) -> Value:
    name = call.parameters[0]
    value = call[name] if call.given else NOTHING  # a call that gives NULL may still do something
    if value.r_call:
        raise value.r_call.cause
    return replace(value, visible=value.visible and call.name != "invisible")


@rule("library require", "package, ..., quietly, warn.conflicts")
def attach_package(call: Arguments) -> Value:
    """Within other code. R attaches the package before the statement, if it is called at all."""
    script, name = call.scope.script, text_of(call.code("package"))
    call.ignore("quietly", "warn.conflicts")
    attached = (each for statement in script.run.statements for each in statement.libraries)
    if name not in (*_ALWAYS_ATTACHED, *attached):
        raise Untranslatable(f"R's run did not attach the package of this {call.name}()")
    script.loaded.add(name)
    return replace(literal(True), visible=False) if call.name == "require" else NOTHING


@rule("switch", "EXPR, ...")
def switch(call: Arguments) -> Value:
    scope = call.scope
    choice = scope.repeatable(to.scalar(scope, call["EXPR"]), "choice")
    if not choice.is_kind("text") or any(code == GAP for _, code in call.dots):
        raise Untranslatable("switch() is translated for text, with a value for each case")
    cases = [(name, scope.without_statements(code)) for name, code in call.dots]
    last = cases.pop()[1] if not cases[-1][0] else NOTHING
    type_ = joins.any_of([last.type, *(value.type for _, value in cases)])
    if type_ == Mixed() or isinstance(type_, Function):
        raise Untranslatable("what kind of value this switch() gives depends on the data")
    node = last.node
    for name, value in reversed(cases):
        node = ast.IfExp(py("{} == {}", choice, name), value.node, node)
    return Value(node, type_, may_be_null=last.is_null)


@rule("match.arg", "arg, choices")
def match_arg(call: Arguments) -> Value:
    given = [to.values_or_null(call.scope, call[name]) for name in ("arg", "choices")]
    if not given[1].is_kind("text") or not given[0].is_kind("text", "missing"):
        raise given[0].unsuited("text")
    return scalar(py("match_arg({}, {})", *map(to.bare, given)), replace(TEXT, na=False))


@rule("stopifnot", "..., exprs, exprObject, local")
def stopifnot(call: Arguments) -> Value:
    scope = call.scope
    for name, code in call.dots:
        test = logic.nearly_equal(scope, code) or to.table(scope, scope.translate(code))
        holds = test.node if test.ndim == 0 and not test.cells.na else py("is_true(all_({}))", test)
        refusal = tree.statement("raise StopError({})", name or f"{deparse(code)} is not TRUE")
        scope.body.append(ast.If(py("not {}", holds), [refusal], []))
    return NOTHING


def _optional_part(scope: Scope, code: Code) -> ast.expr | None:
    """A column or item by name, as None if the data have not made it."""
    match code:
        case Call(Name("$" | "[[" as bracket), (Name() as variable, key)):
            owner = scope.translate(variable)
        case _:
            return None
    is_open = owner.is_frame and not owner.frame.closed
    if is_open and bracket == "$":
        return indexing.optional_column(owner, text_of(key) or "").node
    is_keyed = isinstance(owner.type, ListOf) and owner.type.is_named and not owner.may_be_null
    if is_keyed and bracket == "$":
        return py("optional_column({}, {})", owner, text_of(key))
    is_named = (is_open or is_keyed) and scope.fork().translate(key).is_kind("text")
    return py("{}.get({})", owner, to.scalar(scope, scope.translate(key))) if is_named else None


@rule("is.null missing", "x")
def is_null(call: Arguments) -> Value:
    if part := _optional_part(call.scope, call.code("x")):
        return scalar(py("{} is None", part), TRUE_OR_FALSE)
    x = call["x"]
    if x.type == InR() or isinstance(x.type, Function):
        raise x.unsuited("a value of its own")
    if x.ndim and x.array.when_empty == "NULL" and not x.array.rows.least:
        return scalar(py("length({}) == 0", x), TRUE_OR_FALSE)
    if x.ndim and x.array.when_empty == "either" and not x.array.rows.least:
        return scalar(py("is_null({})", x), TRUE_OR_FALSE)
    is_sure = isinstance(call.code("x"), Name) and not x.may_be_null
    return Value(py("{} is None", x), Array(TRUE_OR_FALSE), x.is_null if is_sure else None)


@rule("is.numeric is.factor is.character is.logical", "x")
def is_of_kind(call: Arguments) -> Value:
    waivers.allow_other_kinds(call.scope, call.code("x"))
    x = call["x"]
    if x.is_frame or x.is_null:
        return literal(False)
    node = py("is_kind({}, {})", replace(x, type=x.array), _KINDS[call.name])
    is_sure = call.name == "is.factor" and isinstance(call.code("x"), Name) and not x.may_be_null
    if is_sure and not x.is_kind("any"):
        return literal(x.is_kind("factor"))
    return scalar(node, TRUE_OR_FALSE)


@rule("is.vector is.matrix is.data.frame is.list", "x")
def has_shape(call: Arguments) -> Value:
    """Python holds a matrix and a data frame alike, so the answer is that for this caller's."""
    x = call["x"]
    if (
        not isinstance(x.type, Array | Frame | Record | ListOf)
        or x.may_be_null
        or not effects.is_repeatable(call.code("x"), call.scope.variables)
    ):
        raise x.unsuited("a variable of its own")
    is_list = isinstance(x.type, Record | ListOf)
    answers = {
        "is.matrix": x.ndim == 2,
        "is.data.frame": x.is_frame,
        "is.list": is_list or x.is_frame,
    }
    if call.name in answers:
        return literal(answers[call.name])
    if x.ndim == 1 and x.array.is_marked:
        raise Untranslatable("is.vector() sees the attribute that na.omit() may add")
    if x.ndim in (0, 1) and x.is_kind("any"):
        return scalar(py("kind_of(as_vector({})) not in ('factor', 'date')", x), TRUE_OR_FALSE)
    is_plain = x.ndim in (0, 1) and not (x.array.is_table or x.array.is_array)
    return literal(is_list or (is_plain and not x.is_kind("factor", "date")))


@rule("Sys.getenv", "x, unset")
def environment_variable(call: Arguments) -> Value:
    name = to.scalar(call.scope, call["x"])
    unset = to.scalar(call.scope, call.get("unset") or literal(""))
    unset = unset if unset.is_kind("missing") else to.text(call.scope, unset)
    return scalar(py("os.environ.get({}, {})", name, unset), replace(TEXT, na=unset.cells.na))


@rule("commandArgs", "trailingOnly")
def command_line(call: Arguments) -> Value:
    if not call.constant("trailingOnly"):
        raise Untranslatable("only the arguments after the script's name are translated")
    return Value(
        py("pd.Series(sys.argv[1:], dtype=str)"), vector(replace(TEXT, na=False)), fresh=True
    )


@rule("interactive", "")
def is_interactive(call: Arguments) -> Value:
    return literal(False)


@rule("quit q", "save, status")
def quit_(call: Arguments) -> Value:
    call.choice("save", "default", "no")
    call.scope.emit("sys.exit({})", to.integer(call.scope, call.get("status") or literal(0)))
    call.scope.ended = True
    return NOTHING
