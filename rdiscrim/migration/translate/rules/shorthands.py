"""Functions of the tidyverse that say in one call what others say in several."""

from __future__ import annotations

from dataclasses import replace

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import FACTOR, TEXT
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.rules import pipelines, selection
from rdiscrim.migration.translate.rules.rewriting import (
    as_function,
    in_package,
    same_as,
    substituted,
)
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Constant, Name, text_of

_X = Name(" x")


def _with_x(call: Arguments, x: Value, code: Code) -> Value:
    return same_as(call.scope.with_values(**{_X.name: call.scope.repeatable(x)}), code)


@rule("dplyr::case_match", ".x, ..., .default")
def case_match(call: Arguments) -> Value:
    cases = []
    for code in pipelines.codes(call):
        if not isinstance(code, Call) or code.name != "~" or len(code.arguments) != 2:
            raise Untranslatable("each case must be written out as a formula")
        cases.append(
            r_code.call("~", r_code.call("%in%", _X, code.arguments[0]), code.arguments[1])
        )
    default = [(".default", call.code(".default"))] if ".default" in call else []
    return _with_x(call, call[".x"], in_package("dplyr::case_when", *cases, *default))


@rule("plyr::revalue", "x, replace, warn_missing")
@rule("plyr::mapvalues", "x, from, to, warn_missing")
def revalue(call: Arguments) -> Value:
    call.ignore("warn_missing")
    x = to.vector(call.scope, call["x"])
    if call.name == "revalue":
        pairs = call.named_constants("replace")
    else:
        old, new = (call[name].constants or [None] for name in ("from", "to"))
        pairs = dict(zip(old, new, strict=False)) if len(set(old)) == len(old) == len(new) else {}
    are_labels = pairs and all(isinstance(each, str) for each in (*pairs, *pairs.values()))
    if not are_labels or not x.is_kind("text", "factor") or x.array.rows.names != "none":
        raise Untranslatable(f"{call.name}() is translated for text that is written out")
    cells = replace(FACTOR if x.is_kind("factor") else TEXT, na=x.cells.na)
    return x.giving(py("recode({}, {})", x, pairs), cells)


@rule("dplyr::rename_with", ".data, .fn, .cols, ...")
def rename_with(call: Arguments) -> Value:
    function = as_function(call.scope, call.code(".fn"), ["names"], call.dots)
    titles = {function.names[0]: in_package("base::names", _X)}
    code = in_package("stats::setNames", _X, substituted(function.arguments[-1], titles))
    return _with_x(call, pipelines.ungrouped(call), code)


@rule("tibble::add_column", ".data, ..., .before, .after")
def add_column(call: Arguments) -> Value:
    """Unlike `mutate`, it does not see the frame's columns."""
    x, given = pipelines.ungrouped(call), call.dot_values()
    if not all(name and x.frame.lacks(name) and value.ndim in (0, 1) for name, value in given):
        raise Untranslatable("add_column() is translated for vectors with new names")
    values = {f" {name}": call.scope.repeatable(value) for name, value in given}
    columns = [(name, Name(f" {name}")) for name, _ in given]
    places = [(side, call.code(side)) for side in (".before", ".after") if side in call]
    code = in_package("dplyr::mutate", Name("  rows"), *columns, *places)
    return same_as(call.scope.with_values(**values, **{"  rows": x}), code)


@rule("tibble::rowid_to_column", ".data, var")
def rowid_to_column(call: Arguments) -> Value:
    x, name = pipelines.ungrouped(call), call.constant("var", "rowid")
    if x.frame.rows.numbering != "automatic" or not x.frame.lacks(name):
        raise Untranslatable("rowid_to_column() is translated for a new column of numbered rows")
    first = ".before", Constant("integer", 1)
    code = in_package("dplyr::mutate", _X, (name, in_package("dplyr::row_number")), first)
    return same_as(call.scope.with_values(**{_X.name: x}), code)


@rule("tibble::tribble", "...")
def tribble(call: Arguments) -> Value:
    codes = pipelines.codes(call)
    names = [text_of(c.arguments[0]) or "" for c in codes if isinstance(c, Call) and c.name == "~"]
    if not names or not codes[len(names) :]:
        raise Untranslatable("tribble() is translated for names and some cells")
    cells = codes[len(names) :]
    columns = [(n, in_package("base::c", *cells[at :: len(names)])) for at, n in enumerate(names)]
    return same_as(call.scope, in_package("tibble::tibble", *columns))


@rule("tibble::enframe", "x, name, value")
def enframe(call: Arguments) -> Value:
    x = to.vector(call.scope, replace(call["x"], type=call["x"].array))
    if x.array.rows.names != "index":
        raise x.unsuited("a vector with names")
    columns = [
        (call.constant("name", "name"), in_package("base::names", _X)),
        (call.constant("value", "value"), in_package("base::unname", _X)),
    ]
    return _with_x(call, x, in_package("tibble::tibble", *columns))


@rule("dplyr::pick", "...")
@rule("dplyr::across", ".cols")
def chosen_columns(call: Arguments) -> Value:
    """Without a function, as in `rowSums(across(a:c))`."""
    if not call.scope.masks or call.scope.in_groups:
        raise Untranslatable(f"{call.name}() is translated within a verb, on rows without groups")
    codes = [call.code(".cols")] if call.name == "across" else pipelines.codes(call)
    return selection.selected(call.scope, call.scope.masks[-1], codes)
