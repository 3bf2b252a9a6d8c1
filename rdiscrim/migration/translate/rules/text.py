"""Printing, and joining and searching text."""

from __future__ import annotations

import ast
import re
from dataclasses import replace
from typing import Any

from rdiscrim.base.patterns import compiled
from rdiscrim.base.text import FIELD
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import statements, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    NUMBER,
    POSITION,
    TEXT,
    TRUE_OR_FALSE,
    Array,
    Axis,
    Cells,
    InR,
    vector,
)
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, literal, scalar
from rdiscrim.migration.translate.rules import clock, vectors
from rdiscrim.rlang.r_code import Call

_KNOWN_TEXT = replace(TEXT, na=False)
_MOST_WRITTEN_OUT = 8

Piece = str | ast.FormattedValue


def _in_braces(node: ast.expr, spec: str = "") -> ast.FormattedValue | None:
    """Python 3.11 allows no backslash there, and runs out of kinds of quote."""
    for part in ast.walk(node):
        text = str(part.value) if isinstance(part, ast.Constant) else ""
        if isinstance(part, ast.JoinedStr | ast.Lambda) or not re.fullmatch(r"[\w .%+-]*", text):
            return None
    return ast.FormattedValue(node, -1, ast.JoinedStr([ast.Constant(spec)]) if spec else None)


def _f_string(pieces: list[Piece]) -> ast.expr:
    parts: list[ast.expr] = []
    for piece in pieces:
        if isinstance(piece, str) and parts and isinstance(last := parts[-1], ast.Constant):
            parts[-1] = ast.Constant(f"{last.value!s}{piece}")
        elif piece:
            parts.append(ast.Constant(piece) if isinstance(piece, str) else piece)
    is_plain = all(isinstance(part, ast.Constant) for part in parts)
    return (parts[0] if parts else ast.Constant("")) if is_plain else ast.JoinedStr(parts)


def _pieces(scope: Scope, value: Value) -> list[Piece] | None:
    """A single value that Python writes as R does, as part of an f-string."""
    if value.ndim != 0 or value.cells.na or value.may_be_null:
        return None
    if isinstance(value.node, ast.JoinedStr):
        parts: list[Any] = value.node.values
        return [str(part.value) if isinstance(part, ast.Constant) else part for part in parts]
    is_count = value.cells.held_as == "int" and value.cells.in_r == "integer"
    if value.constant is not None and (text := to.text(scope, value)).constant is not None:
        return [text.constant]
    field = _in_braces(value.node) if is_count or value.is_kind("text") else None
    return [field] if field else None


def _joined(scope: Scope, values: list[Value], sep: str) -> list[Piece] | None:
    pieces: list[Piece] = []
    for value in values:
        more = _pieces(scope, value)
        if more is None:
            return None
        pieces += [sep, *more]
    return pieces[1:]


def _parts(call: Arguments) -> list[Value]:
    call.scope.needs_default("OutDec")
    values = [value for _, value in call.dot_values()]
    if call.name != "cat":  # which prints a time's seconds since 1970
        values = [clock.as_text(call.scope, each) for each in values]
    return [to.values_or_null(call.scope, each) for each in values]


def _recycled(values: list[Value], least: int = 0) -> Array:
    if not any(each.ndim or each.may_be_null for each in values):
        return Array(_KNOWN_TEXT)
    axes = [each.array.rows for each in values if each.ndim]
    is_one = len(axes) == 1 and axes[0].least and all(each.ndim != 2 for each in values)
    return vector(_KNOWN_TEXT, axes[0].renumbered() if is_one else Axis.of(least=least))


def _pasted(values: list[Value]) -> Cells:
    """Texts differ from each other if only whole numbers that differ stand among single values."""
    vectors = [each.cells for each in values if each.ndim]
    distinct = len(vectors) == 1 and vectors[0].distinct and vectors[0].held_as == "int"
    blank = not any(each.ndim == 0 and each.constant for each in values)
    return replace(_KNOWN_TEXT, distinct=distinct, blank=blank)


def _numbered_names(values: list[Value], sep: str) -> list[str]:
    """`paste0("x", 1:4)`, written out if that is short."""
    if len(values) != 2 or not isinstance(prefix := values[0].constant, str):
        return []
    numbers = values[1].constants or []
    are_few_counts = values[1].cells.in_r == "integer" and 1 < len(numbers) <= _MOST_WRITTEN_OUT
    return [f"{prefix}{sep}{each}" for each in numbers] if are_few_counts else []


@rule("paste", "..., sep, collapse")
@rule("paste0", "..., collapse, recycle0")
@rule("file.path", "..., fsep")
def paste(call: Arguments) -> Value:
    values, options = _parts(call), call.options("sep", "collapse")
    drops_all = call.choice("recycle0", False, True)
    if call.name == "file.path":
        options["sep"] = literal("/")
    function, usual = ("paste0", "") if call.name == "paste0" else ("paste", " ")
    sep = options["sep"].constant if "sep" in options else usual
    is_plain = isinstance(sep, str) and "collapse" not in options
    if is_plain and (pieces := _joined(call.scope, values, sep)):
        node = _f_string(pieces)
        return Value(node, Array(_pasted(values)), getattr(node, "value", None))
    if is_plain and (texts := _numbered_names(values, sep)):
        return vectors.combined(call.scope, [("", literal(text)) for text in texts])
    given = [to.bare(to.spelled_as_in_r(each)) for each in values]
    least = any(each.array.rows.least and not each.may_be_null for each in values)
    type_ = replace(_recycled(values, int(least)), cells=_pasted(values))
    if drops_all and not all(each.array.rows.least and not each.may_be_null for each in values):
        type_, options = vector(_KNOWN_TEXT), options | {"recycle0": literal(True)}
    type_ = Array(_KNOWN_TEXT) if "collapse" in options else type_
    node = tree.call(function, *given, **options, **to.spelling_of_missing(*values))
    return Value(node, type_, fresh=True)


@rule("glue::as_glue", "x")
def as_glue(call: Arguments) -> Value:
    """R's parser hands over a `glue` as this around a `paste0`."""
    x = to.text(call.scope, call["x"])
    return replace(x, type=replace(x.array, is_glue=True))


def _field(
    scope: Scope, field: re.Match[str], value: Value, is_printed: bool
) -> list[Piece] | None:
    """Outside a printed line, `sprintf` is the shorter way with a number that may be missing."""
    if field[0] == "%s":
        return _pieces(scope, value)
    spec = field["flags"].replace("-", "<") + field["width"] + (field["precision"] or "")
    is_number = value.ndim == 0 and value.is_kind("number")
    is_exact = field["type"] in "feg" and (is_printed or not value.cells.na)
    is_integer = value.cells.held_as == "int" and not value.cells.na
    is_whole = field["type"] == "d" and is_integer and not field["precision"]
    suits = is_number and (is_exact or is_whole) and re.fullmatch(r"<?[+ ]?0?\d*(\.\d+)?", spec)
    if not suits:
        return None
    node = value.node
    if value.cells.na:
        node = tree.call("or_nan" if value.cells.nan else "or_na", value)
    braces = _in_braces(node, spec if is_whole else spec + field["type"])
    return [braces] if braces else None


def _formatted(
    scope: Scope, text: str, values: list[Value], is_printed: bool
) -> list[Piece] | None:
    pieces, waiting, end = list[Piece](), list(values), 0
    for field in FIELD.finditer(text):
        more: list[Piece] | None = ["%"]
        if field[0] != "%%":
            more = _field(scope, field, waiting.pop(0), is_printed) if waiting else None
        if more is None:
            return None
        pieces, end = [*pieces, text[end : field.start()], *more], field.end()
    return None if waiting else [*pieces, text[end:]]


def _sprintf(call: Arguments, is_printed: bool = False) -> Value:
    template, values = to.values(call.scope, call["fmt"]), _parts(call)
    if isinstance(template.constant, str):
        if "%" in FIELD.sub("", template.constant):
            raise Untranslatable("its format has a field that is not translated")
        if pieces := _formatted(call.scope, template.constant, values, is_printed):
            return scalar(_f_string(pieces), _KNOWN_TEXT)
    if not isinstance(template.constant, str) or any(
        f["type"] == "s" for f in FIELD.finditer(template.constant)
    ):
        values = list(map(to.held_as_in_r, values))
    node = tree.call("sprintf", template, *values, **to.spelling_of_missing(*values))
    return Value(node, _recycled([template, *values]), fresh=True)


@rule("sprintf", "fmt, ...")
def sprintf(call: Arguments) -> Value:
    return _sprintf(call)


def _printed(call: Arguments) -> list[Value]:
    scope, only = call.scope, call.dots[0][1] if len(call.dots) == 1 else None
    if isinstance(only, Call) and only.name == "sprintf" and "sprintf" not in scope.variables:
        return [_sprintf(Arguments(scope, only, ("fmt", "...")), is_printed=True)]
    return _parts(call)


def _cat_to_file(call: Arguments) -> Value:
    path, values = to.scalar(call.scope, call["file"]), _parts(call)
    if call.scope.script.encoding or not path.is_kind("text") or path.cells.blank:
        raise Untranslatable("cat() is translated for the name of a file in UTF-8")
    given = [to.bare(to.held_as_in_r(each)) for each in values]
    options = call.options("sep", "append") | to.spelling_of_missing(*values)
    return replace(NOTHING, node=tree.call("write_text", given, path, **options))


@rule("cat", "..., file, sep, fill, labels, append")
def cat(call: Arguments) -> Value:
    scope, sep = call.scope, call.constant("sep", " ")
    if not isinstance(sep, str):
        raise Untranslatable("cat() is translated with one separator")
    if "file" in call:
        return _cat_to_file(call)
    scope.needs_default("sink")
    values = _printed(call)
    is_rounded = any(isinstance(each.constant, float) for each in values)
    pieces = None if is_rounded or sep == "\n" else _joined(scope, values, sep)
    if not pieces:
        given = [to.bare(to.held_as_in_r(each)) for each in values]
        options = call.options("sep") | to.spelling_of_missing(*values)
        return replace(NOTHING, node=tree.call("cat", *given, **options))
    while len(pieces) > 1 and pieces[-1] == "":
        pieces.pop()
    last = pieces[-1]
    if isinstance(last, str) and last.endswith("\n"):
        return replace(NOTHING, node=py("print({})", _f_string([*pieces[:-1], last[:-1]])))
    return replace(NOTHING, node=py("print({}, end='')", _f_string(pieces)))


@rule("message", "..., domain, appendLF")
def message(call: Arguments) -> Value:
    values = list(map(to.spelled_as_in_r, _parts(call)))
    return replace(NOTHING, node=tree.call("message", *values, **to.spelling_of_missing(*values)))


@rule("print", "x, digits, quote, ..., row.names")
def print_value(call: Arguments) -> Value:
    """How many digits show, and in what layout, is left to pandas, but not in a file."""
    scope, x = call.scope, call["x"]
    if x.type == InR():
        raise x.unsuited("a value of its own")
    if "report" in scope.script.options and "row.names" in call:
        scope.emit("print({})", to.printout(scope, x, call.choice("row.names", True, False)))
    else:
        call.ignore(*(() if "report" in scope.script.options else ("digits", "quote", "row.names")))
        statements.show(scope, replace(x, visible=True))
    return replace(x, visible=False) if tree.is_simple(x.node) else NOTHING


def texts(call: Arguments, name: str = "x") -> Value:
    return to.spelled_as_in_r(to.values(call.scope, call[name]))


@rule("nchar", "x, type")
def nchar(call: Arguments) -> Value:
    x = texts(call)
    may_be_nan = x.is_kind("text") and x.cells.na and not x.is_in("pandas")  # and so like a number
    node = py("nchar({}, keep_na=True)" if may_be_nan else "nchar({})", x)
    return x.giving(node, replace(NUMBER, na=x.cells.na, low=0, in_r="integer"))


@rule("toupper tolower trimws tools::file_path_sans_ext file_ext", "x")
@rule("basename dirname", "path")
def changed_text(call: Arguments) -> Value:
    x = texts(call, call.parameters[0])
    return x.giving(tree.call(call.name, x), replace(TEXT, na=x.cells.na))


@rule("substr", "x, start, stop")
@rule("substring", "text, first, last")
def substr(call: Arguments) -> Value:
    subject, *ends = ("x", "start", "stop") if call.name == "substr" else ("text", "first", "last")
    x = texts(call, subject)
    as_place = to.numbers if call.name == "substr" else to.integer  # substring recycles its text
    places = [to.bare(as_place(call.scope, call[end])) for end in ends if end in call]
    has_na = any(each.cells.na for each in (x, *places))
    return x.giving(tree.call("substr", x, *places), replace(TEXT, na=has_na))


def pattern_of(call: Arguments, only_whether: bool) -> Value:
    """One that Python would refuse is better left in R."""
    pattern = to.scalar(call.scope, call["pattern"])
    if isinstance(pattern.constant, str):
        try:
            compiled(pattern.constant, False, bool(call.constant("fixed")), only_whether)
        except (RDiscrimError, re.error) as error:
            raise Untranslatable(str(error).rstrip(".")) from None
    return pattern


@rule("gsub sub", "pattern, replacement, x, ignore.case, perl, fixed")
def substitute(call: Arguments) -> Value:
    replacement = to.scalar(call.scope, to.text(call.scope, call["replacement"]))
    parts = pattern_of(call, False), replacement, (x := texts(call))
    node = tree.call(call.name, *parts, **call.options("ignore.case", "fixed"))
    return x.giving(node, replace(TEXT, na=x.cells.na))


@rule("grepl", "pattern, x, ignore.case, perl, fixed")
def grepl(call: Arguments) -> Value:
    pattern, x = pattern_of(call, True), texts(call)
    x = to.vector(call.scope, x) if x.ndim else x
    type_ = Array(TRUE_OR_FALSE, tuple(replace(axis, names="none") for axis in x.array.axes))
    return Value(
        tree.call("grepl", pattern, x, **call.options("ignore.case", "fixed")), type_, fresh=True
    )


@rule("grep", "pattern, x, ignore.case, perl, value, fixed")
def grep(call: Arguments) -> Value:
    pattern, x = pattern_of(call, True), to.vector(call.scope, texts(call))
    node = tree.call("grep", pattern, x, **call.options("ignore.case", "value", "fixed"))
    found = vector(_KNOWN_TEXT, x.array.rows.picked())
    positions = vector(replace(POSITION, within=x.array.rows.length, distinct=True))
    return Value(node, found if call.choice("value", False, True) else positions)


@rule("toString", "x")
def to_string(call: Arguments) -> Value:
    return scalar(py("paste({}, collapse=', ')", texts(call)), _KNOWN_TEXT)


@rule("nzchar", "x")
def is_not_empty(call: Arguments) -> Value:
    """NA counts as not empty."""
    x = to.values(call.scope, call["x"])
    if not x.is_kind("text") or x.ndim == 2 or x.array.rows.names != "none":
        raise x.unsuited("text without names")
    return x.giving(py("{} != ''", to.pandas(x) if x.ndim else x), TRUE_OR_FALSE)
