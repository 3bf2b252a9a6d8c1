"""Splitting text, and stringr."""

from __future__ import annotations

import ast
import re
from dataclasses import replace

from rdiscrim.base.patterns import compiled_like_perl
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    LOGICAL,
    NUMBER,
    TEXT,
    Array,
    Cells,
    ListOf,
    vector,
)
from rdiscrim.migration.translate.core.value import Untranslatable, Value, literal
from rdiscrim.migration.translate.rules import text
from rdiscrim.rlang.r_code import Call

_LIKE_BASE = {"str_to_lower": "tolower", "str_to_upper": "toupper", "str_trim": "str_trim"}


def _unnamed(x: Value, node: ast.expr, cells: Cells) -> Value:
    if x.ndim == 2 or x.array.rows.names != "none":
        raise Untranslatable("versions of R and stringr differ in the names that they keep")
    return x.giving(node, cells)


@rule("strsplit", "x, split, fixed")
def strsplit(call: Arguments) -> Value:
    x, split = text.texts(call), to.scalar(call.scope, call["split"])
    node = _unnamed(x, tree.call("strsplit", x, split, **call.options("fixed")), TEXT).node
    return Value(node, ListOf(joins.forgetting(vector(TEXT)), False), fresh=True)


@rule("startsWith", "x, prefix")
@rule("endsWith", "x, suffix")
def has_end(call: Arguments) -> Value:
    x, end = text.texts(call), to.scalar(call.scope, call[call.parameters[1]])
    return _unnamed(x, tree.call(call.name.lower(), x, end), replace(LOGICAL, na=x.cells.na))


@rule("make.names", "names, unique")
def make_names(call: Arguments) -> Value:
    x = to.vector(call.scope, text.texts(call, "names"))
    node = tree.call("valid_names", x, **call.options("unique"))
    return Value(node, vector(replace(TEXT, na=False), x.array.rows.renumbered()), fresh=True)


@rule("readLines", "con")
def read_lines(call: Arguments) -> Value:
    path = to.scalar(call.scope, call["con"])
    if (
        not path.is_kind("text")
        or call.scope.script.encoding
        or re.search("://|^stdin$", str(path.constant))
    ):
        raise Untranslatable("readLines() is translated for the path of a file in UTF-8")
    return Value(py("read_lines({})", path), vector(replace(TEXT, na=False)), fresh=True)


def _pattern(call: Arguments) -> tuple[Value, dict[str, bool]]:
    """The pattern, and the option that says whether it is `fixed`."""
    code = call.code("pattern")
    if isinstance(code, Call) and code.name == "fixed" and len(code.arguments) == 1:
        return to.scalar(call.scope, call.scope.translate(code.arguments[0])), {"fixed": True}
    pattern = to.scalar(call.scope, call["pattern"])
    try:
        compiled_like_perl(str(pattern.constant))
    except (RDiscrimError, re.error) as error:
        raise Untranslatable(str(error).rstrip(".")) from None
    return pattern, {}


@rule("stringr::str_detect str_extract str_starts", "string, pattern")
def search(call: Arguments) -> Value:
    x, (pattern, options) = text.texts(call, "string"), _pattern(call)
    cells = replace(LOGICAL, na=x.cells.na) if call.name != "str_extract" else TEXT
    return _unnamed(x, tree.call(call.name, x, pattern, **options), cells)


@rule("stringr::str_split", "string, pattern")
def split_at_matches(call: Arguments) -> Value:
    x, (pattern, options) = text.texts(call, "string"), _pattern(call)
    node = _unnamed(x, tree.call("str_split", x, pattern, **options), TEXT).node
    return Value(node, ListOf(joins.forgetting(vector(TEXT)), False), fresh=True)


@rule("strrep", "x, times")
def repeated_text(call: Arguments) -> Value:
    x = to.scalar(call.scope, to.text(call.scope, call["x"]))
    if x.cells.na:
        raise Untranslatable("strrep() is translated for one text that is not missing")
    return Value(
        py("{} * {}", x, to.integer(call.scope, call["times"])), Array(replace(TEXT, na=False))
    )


@rule("stringr::str_replace str_replace_all", "string, pattern, replacement")
@rule("stringr::str_remove str_remove_all", "string, pattern")
def replace_matches(call: Arguments) -> Value:
    x, (pattern, options) = text.texts(call, "string"), _pattern(call)
    new = to.scalar(call.scope, call.get("replacement") or literal(""))
    every = {"count": 0} if call.name.endswith("_all") else {}
    node = tree.call("str_replace", x, pattern, new, **every, **options)
    return _unnamed(x, node, replace(TEXT, na=x.cells.na))


@rule("stringr::str_to_lower str_to_upper str_trim str_squish", "string")
@rule("stringr::str_sub", "string, start, end")
@rule("stringr::str_pad", "string, width, side, pad")
def changed(call: Arguments) -> Value:
    x, options = text.texts(call, "string"), call.options(*call.parameters[1:])
    options = {name: to.scalar(call.scope, each) for name, each in options.items()}
    node = tree.call(_LIKE_BASE.get(call.name, call.name), x, **options)
    return _unnamed(x, node, replace(TEXT, na=x.cells.na))


@rule("stringr::str_length", "string")
def length(call: Arguments) -> Value:
    x = to.text(call.scope, call["string"])
    return _unnamed(x, py("nchar({})", x), replace(NUMBER, na=x.cells.na, low=0, in_r="integer"))


@rule("stringr::str_c", "..., sep")
def concatenate(call: Arguments) -> Value:
    parts = [to.spelled_as_in_r(to.values(call.scope, each)) for each in call.unnamed_values()]
    type_ = vector(TEXT) if any(each.ndim for each in parts) else Array(TEXT)
    return Value(tree.call("str_c", *parts, **call.options("sep")), type_, fresh=True)
