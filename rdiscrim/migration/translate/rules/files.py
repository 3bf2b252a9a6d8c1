"""Reading and writing files. Each read is R's own function's, with a contract."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import Any

from rdiscrim.errors import require
from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import samples, tree
from rdiscrim.migration.translate.core.arguments import Arguments, rule
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import (
    TEXT,
    TRUE_OR_FALSE,
    Frame,
    Record,
    vector,
)
from rdiscrim.migration.translate.core.value import (
    NOTHING,
    NULL,
    Untranslatable,
    Value,
    checked,
    literal,
    scalar,
)
from rdiscrim.migration.translate.rules import frames, text
from rdiscrim.rlang.deparse import deparse
from rdiscrim.rlang.r_code import GAP, Call

_TABLE = (
    "file, header, sep, quote, dec, numerals, row.names, col.names, as.is, na.strings, colClasses, "
    "nrows, skip, check.names, fill, strip.white, blank.lines.skip, comment.char, allowEscapes, "
    "flush, stringsAsFactors, fileEncoding, encoding, text"
)
_CSV = "file, header, sep, quote, dec, fill, comment.char"
_CSV += "".join(f", {name}" for name in _TABLE.split(", ") if name not in _CSV.split(", "))
_PASSED_ON = (
    "header", "sep", "quote", "dec", "row.names", "col.names", "na.strings", "nrows", "skip",
    "check.names", "fill", "strip.white", "comment.char", "text",
)  # fmt: skip


def path_in(call: Arguments, name: str) -> Value:
    path = to.scalar(call.scope, call[name])
    if not path.is_kind("text", "any") or "://" in str(path.constant):
        raise Untranslatable("it reads or writes something other than a file")
    return path


def files_read(call: Arguments, path: Value) -> list[str]:
    """The file that was read in this run, if that can be told."""
    files = {str(file or asked) for asked, file in call.scope.script.statement.files}
    return [path.constant] if path.constant else list(files) if len(files) == 1 else []


def _trial(
    call: Arguments, function: str, path: Value | None, options: dict[str, Any]
) -> ast.Call | None:
    """The same read of this run's file, which shows its columns and their kinds."""
    example = files_read(call, path) if path else []
    is_fixed = all(getattr(each, "constant", each) is not None for each in options.values())
    return tree.call(function, *example, **options) if is_fixed and (example or not path) else None


def _read(
    call: Arguments, function: str, path: Value | None, options: dict[str, Any], **facts: Any
) -> Value:
    reading = tree.call(function, *([path] if path else []), **options)
    trial = _trial(call, function, path, options)
    return Value(
        reading, samples.table_read(call.scope.script, reading, trial, **facts), fresh=True
    )


def _encoding(call: Arguments) -> dict[str, Any]:
    encoding = call.scope.script.encoding
    return {"file_encoding": encoding} if encoding else {}


def _column_classes(call: Arguments) -> Any:
    """As text for each column in turn, or by name."""
    code = call.code("colClasses")
    if not (isinstance(code, Call) and code.name == "c" and any(code.names)):
        return call.constant("colClasses")
    return call.named_constants("colClasses")


@rule("utils::read.table", _TABLE)
@rule("utils::read.csv read.csv2 read.delim", _CSV)
def read_table(call: Arguments) -> Value:
    call.scope.needs_default("stringsAsFactors")
    call.ignore("encoding")
    path = None if "text" in call else path_in(call, "file")
    options: dict[str, Any] = {**(_encoding(call) if path else {}), **call.options(*_PASSED_ON)}
    options |= {"file_encoding": call["fileEncoding"]} if "fileEncoding" in call else {}
    factors = call.choice("stringsAsFactors", False, True) or not call.choice("as.is", True, False)
    options |= {"strings_as_factors": True} if factors else {}
    facts: dict[str, Any] = {"has_row_names": "row_names" in options}
    if "colClasses" in call:
        options["col_classes"], facts["in_r"] = _column_classes(call), "unknown"
    function, naming = call.name.replace(".", "_"), {"named_rows": True}
    if "row_names" not in options:
        trial = _trial(call, function, path, options | naming | {"nrows": 5})
        is_named = samples.has_text_index(call.scope.script, trial) if trial else call.scope.general
        options |= naming if is_named else {}
    return _read(call, function, path, options, **facts)


@rule(
    "readr::read_csv read_tsv read_csv2",
    "file, col_names, col_types, col_select, id, locale, na, ..., skip, show_col_types, progress",
)
def read_by_readr(call: Arguments) -> Value:
    call.ignore("show_col_types", "progress")
    if deparse(call.given.get("col_types", GAP)).removeprefix("readr::") == "cols()":
        call.ignore("col_types")  # which only silences the message
    options = call.options("col_names", "na", "skip")
    return _read(
        call, f"readr_{call.name}", path_in(call, "file"), options, in_r="double", flavour="tibble"
    )


@rule("data.table::fread", "input, file, ..., header, data.table")
def fread(call: Arguments) -> Value:
    flavour = "data.table" if call.choice("data.table", True, False) else "data.frame"
    return _read(
        call,
        "fread",
        path_in(call, "file" if "file" in call else "input"),
        call.options("header"),
        flavour=flavour,
    )


@rule(
    "readxl::read_excel read_xlsx read_xls",
    "path, sheet, range, col_names, col_types, na, trim_ws, skip",
)
def read_excel(call: Arguments) -> Value:
    options = call.options("sheet", "range", "col_names", "na", "skip")
    return _read(
        call, "read_excel", path_in(call, "path"), options, in_r="double", flavour="tibble"
    )


@rule("openxlsx::read.xlsx", "xlsxFile, sheet, startRow, colNames, rowNames")
def read_xlsx(call: Arguments) -> Value:
    options = call.options("sheet", "colNames", "rowNames")
    return _read(
        call,
        "read_xlsx",
        path_in(call, "xlsxFile"),
        options,
        in_r="double",
        has_row_names="rowNames" in options,
    )


def _written(call: Arguments) -> Value:
    """The table as the writer takes it. A matrix keeps its row names, also repeated ones."""
    x = call["x"]
    if x.ndim in (0, 1) and not x.array.is_table:
        x = to.vector(call.scope, x)
        return frames.assembled([("x", x if x.array.rows.names == "index" else to.unlabelled(x))])
    if x.ndim == 2:
        rows = x.array.rows
        if rows.names == "index" or rows.numbering == "automatic":
            return to.pandas(x)
        template = "{}.reset_index(drop=True)" if rows.names == "none" else "renumbered({})"
        return Value(py(template, to.pandas(x)), x.type)
    return frames.as_frame(call.scope, x)


def writing(node: ast.expr) -> Value:
    return replace(NOTHING, node=node)


@rule(
    "utils::write.csv write.csv2 write.table",
    "x, file, append, quote, sep, eol, na, dec, row.names, col.names, qmethod, fileEncoding",
)
def write_table(call: Arguments) -> Value:
    call.scope.needs_default("OutDec")
    encoding = call.choice("fileEncoding", "", "UTF-8", "utf-8", "GBK", "gbk", "GB18030")
    if call.scope.script.encoding and not encoding:
        raise Untranslatable("the file would be written in the script's own encoding")
    for name in ("quote", "row.names"):
        call.choice(name, True, False)
    call.ignore("sep", "col.names", "append", "dec")  # as write.csv does
    own = ("sep", "col.names", "append", "dec") if call.name == "write.table" else ()
    options = call.options("quote", "na", "row.names", *own)
    if "col_names" in options and options["col_names"].is_kind("missing"):
        options["col_names"] = NULL
    elif own:
        call.choice("col.names", True, False)
    options |= {"file_encoding": literal(encoding)} if encoding[:1] in ("G", "g") else {}
    table, path = _written(call), path_in(call, "file")
    if path.constant in ("", "clipboard"):
        raise Untranslatable("it writes to the console or the clipboard")
    return writing(tree.call(call.name.replace(".", "_"), table, path, **options))


@rule("writeLines", "text, con")
def write_lines(call: Arguments) -> Value:
    if "con" not in call:
        call.scope.needs_default("sink")
        return writing(py("cat({}, sep='\\n')", text.texts(call, "text")))
    if call.scope.script.encoding or not call["con"].is_kind("text"):
        raise Untranslatable("writeLines() is translated for the name of a file in UTF-8")
    return writing(py("write_lines({}, {})", text.texts(call, "text"), path_in(call, "con")))


@rule("readr::write_csv write_tsv", "x, file, na")
def write_by_readr(call: Arguments) -> Value:
    table = replace(call["x"], type=call["x"].frame)
    options = call.options("na") | ({"sep": literal("\t")} if call.name == "write_tsv" else {})
    return writing(tree.call("readr_write_csv", table, path_in(call, "file"), **options))


@rule("writexl::write_xlsx", "x, path")
@rule("openxlsx::write.xlsx", "x, file, ..., sheetName, rowNames, overwrite")
def write_workbook(call: Arguments) -> Value:
    """A table, or a list of tables with names."""
    for module in ("xlsxwriter", "python_calamine"):  # to write it, and to compare it with R's
        checked(require, module, "excel")
    x, path = call["x"], path_in(call, call.parameters[1])
    call.choice("overwrite", True)
    tables = [each for _, each in x.type.items] if isinstance(x.type, Record) else []
    if getattr(x.type, "is_named", False) and tables and all(isinstance(t, Frame) for t in tables):
        sheets: Any = x
    else:
        usual = "Sheet1" if call.name == "write_xlsx" else "Sheet 1"
        sheets = {call.constant("sheetName", usual): replace(x, type=x.frame)}
    options = {"row_names": True} if call.choice("rowNames", False, True) else {}
    return writing(tree.call("write_xlsx", sheets, path, **options))


@rule("dir.create", "path, showWarnings, recursive")
def make_folder(call: Arguments) -> Value:
    call.ignore("showWarnings", "recursive")
    path = to.system_path(call.scope, path_in(call, "path"))
    return writing(py("os.makedirs({}, exist_ok=True)", path))


@rule("setwd", "dir")
def change_folder(call: Arguments) -> Value:
    return writing(py("os.chdir({})", to.system_path(call.scope, path_in(call, "dir"))))


@rule("file.exists", "...")
@rule("dir.exists", "paths")
def file_exists(call: Arguments) -> Value:
    path, *others = [call["paths"]] if "paths" in call else call.unnamed_values()
    if others:
        raise Untranslatable("file.exists() is translated for one path")
    path = to.system_path(call.scope, to.scalar(call.scope, path))
    test = "os.path.isdir" if call.name == "dir.exists" else "os.path.exists"
    return scalar(tree.call(test, path), TRUE_OR_FALSE)


@rule("list.files dir", "path, pattern, all.files, full.names")
def list_files(call: Arguments) -> Value:
    path = [path_in(call, "path")] if "path" in call else []
    node = tree.call("list_files", *path, **call.options("pattern", "full.names"))
    return Value(node, vector(replace(TEXT, na=False, distinct=True)), fresh=True)
