"""What jobs, reports and tests use: warnings, `here`, `kable` and testthat."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import functions, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.types import TEXT
from rdiscrim.migration.translate.core.value import NOTHING, Untranslatable, Value, scalar
from rdiscrim.migration.translate.passes import desugar
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Constant

_RELATIONS = {"expect_gt": ">", "expect_gte": ">=", "expect_lt": "<", "expect_lte": "<="}


@rule("warning", "..., call., immediate.")
def warning(call: Arguments) -> Value:
    call.ignore("call.", "immediate.")
    call.scope.needs_default("warn")
    parts = (to.values(call.scope, each) for each in call.unnamed_values())
    return replace(NOTHING, node=tree.call("warning", *map(to.spelled_as_in_r, parts)))


def _project_of(folder: Path) -> Path:
    """The nearest folder that `here` takes for a project's."""
    marks = (".here", "*.Rproj", "DESCRIPTION", "renv.lock", ".git", "_quarto.yml")
    marked = (each for each in (folder, *folder.parents) if any(any(each.glob(m)) for m in marks))
    return next(marked, folder)


@rule("here::here", "...")
def here(call: Arguments) -> Value:
    """As a path from the folder that the script runs in."""
    script, parts = call.scope.script, [code for _, code in call.dots]
    if "setwd" in script.packages:
        raise Untranslatable("here() is not translated in a script that changes its folder")
    root = Path(os.path.relpath(_project_of(script.folder), script.folder)).as_posix()
    start = [] if root == "." and parts else [Constant("character", root)]
    return call.scope.translate(r_code.call("file.path", *start, *parts))


@rule("knitr::kable", "x, format, digits, row.names, col.names, align, caption")
def kable(call: Arguments) -> Value:
    x = to.table(call.scope, call["x"])
    if x.ndim != 2 and (x.array.is_table or x.array.is_array):
        raise x.unsuited("a vector, matrix or data frame")
    call.choice("format", "pipe", "markdown")
    call.scope.needs_default("digits", "OutDec", "scipen", "knitr.kable.NA")
    options: dict[str, Any] = {
        name: to.scalar(call.scope, v) for name, v in call.options("digits", "caption").items()
    }
    options |= {"row_names": call.choice("row.names", True, False)} if "row.names" in call else {}
    options |= call.options("col.names")
    if align := call.get("align"):
        options["align"] = "".join(map(str, align.constants or "?"))
        if options["align"].strip("lcr"):
            raise Untranslatable("kable() is translated for an align of l, c and r, written out")
    return scalar(tree.call("kable", x, **options), replace(TEXT, na=False))


@rule("testthat::test_that", "desc, code")
def testthat_block(call: Arguments) -> Value:
    scope, title = call.scope, str(call.constant("desc", ""))
    if scope.script.statement.code is not call.call:
        raise Untranslatable("test_that() is translated at the top level only")
    scope.write_test(title, functions.procedure(scope, call.code("code")))
    return NOTHING


def _asserted(call: Arguments, test: Value) -> Value:
    call.scope.emit("assert {}", to.scalar(call.scope, to.where_true(call.scope, test)))
    return NOTHING


@rule("testthat::expect_equal", "object, expected, ..., tolerance")
def expect_equal(call: Arguments) -> Value:
    pair = (to.bare(to.table(call.scope, call[name])) for name in ("object", "expected"))
    return replace(NOTHING, node=tree.call("expect_equal", *pair, **call.options("tolerance")))


@rule("testthat::expect_true expect_false", "object")
def expect_truth(call: Arguments) -> Value:
    code = call.code("object")
    test = code if call.name == "expect_true" else r_code.call("!", code)
    return _asserted(call, call.scope.translate(test))


@rule("testthat::" + " ".join(_RELATIONS), "object, expected")
def expect_relation(call: Arguments) -> Value:
    test = r_code.call(_RELATIONS[call.name], call.code("object"), call.code("expected"))
    return _asserted(call, call.scope.translate(test))


@rule("testthat::expect_length", "object, n")
def expect_length(call: Arguments) -> Value:
    test = r_code.call("==", r_code.call("length", call.code("object")), call.code("n"))
    return _asserted(call, call.scope.translate(test))


@rule("testthat::expect_error", "object, regexp")
def expect_error(call: Arguments) -> Value:
    failing = desugar.function_of([], call.code("object"))
    function = functions.callback(call.scope, "failing", failing, [])
    pattern = [call.constant("regexp")] if call.get("regexp") else []
    return replace(NOTHING, node=tree.call("expect_error", function, *pattern))
