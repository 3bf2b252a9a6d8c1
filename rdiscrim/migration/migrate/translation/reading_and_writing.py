"""Files. The program reads the user's where they are, and writes its own beside itself."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from rdiscrim.migration.migrate.translation import conversions as to
from rdiscrim.migration.migrate.translation import data_frames
from rdiscrim.migration.migrate.translation.call_arguments import Arguments
from rdiscrim.migration.migrate.translation.python_code import keywords, listed
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import MANY, Rows, Untranslatable, Value
from rdiscrim.migration.run.r_code import is_call

# R's reader, with its twin and what the twin must be told in order to behave like it.
_READERS = {
    "read.csv": ("read_csv", {}),
    "read.csv2": ("read_csv", {"sep": "';'", "dec": "','"}),
    "read.delim": ("read_csv", {"sep": r"'\t'"}),
    "read.table": ("read_table", {}),
    "read_csv": ("read_csv", {"check_names": "False", "na_strings": "['', 'NA']"}),
    "read_tsv": ("read_csv", {"sep": r"'\t'", "check_names": "False", "na_strings": "['', 'NA']"}),
    "fread": ("read_csv", {"check_names": "False"}),
    "read_excel": ("read_excel", {"check_names": "False"}),
    "read_xlsx": ("read_excel", {"check_names": "False"}),
    "read.xlsx": ("read_excel", {}),
}
_RENAMED = {
    "stringsAsFactors": "strings_as_factors", "fileEncoding": "file_encoding", "colNames": "header",
    "col_names": "header", "na": "na_strings", "sheetIndex": "sheet", "sheetName": "sheet",
}  # fmt: skip


def _own_file(path: Value) -> str:
    if path.has("constant"):
        return f"HERE / {PureWindowsPath(path.live).name!r}"
    return f"HERE / PureWindowsPath({path}).name"


def _from_input(scope: Scope, file: Path) -> str:
    relative = Path(os.path.relpath(file, scope.script.folder)).as_posix()
    return "INPUT" if relative == "." else f"INPUT / {relative!r}"


def _file_read(scope: Scope, arguments: Arguments) -> str:
    """Code for the file that R read for this argument."""
    files = scope.script.statement.files
    chosen = is_call(arguments.code("file"), "file.choose", "pipe")
    path = None if chosen else to.scalar(scope, arguments["file"])
    found = {file for asked, file in files if path is None or asked == path.live}
    if len(found) != 1:
        raise Untranslatable("it is not clear which file R read here")
    file = found.pop()
    if path is None or path.has("constant") or path.live.startswith("clipboard"):
        return _from_input(scope, file) if file else _own_file(path or scope.value("''"))
    if file is None:
        return _own_file(path)
    if (scope.script.folder / path.live).resolve() == file.resolve():
        return f"INPUT / {path}"
    return f"{_from_input(scope, file.parent)} / PureWindowsPath({path}).name"


def read(scope: Scope, arguments: Arguments) -> Value:
    twin, usual = _READERS[arguments.call.name]
    options = dict(usual)
    arguments.ignore("show_col_types", "encoding", "progress")
    if arguments.call.name == "read.xlsx" and scope.script.careful:
        options["check_names"] = "False"
    if twin != "read_excel" and scope.script.encoding and "text" not in arguments:
        options["file_encoding"] = repr(scope.script.encoding)
    if arguments.constant("rowNames"):
        options["row_names"] = "1"
    for name in arguments.given.keys() - {
        "file",
        "show_col_types",
        "encoding",
        "progress",
        "rowNames",
    }:
        options[_RENAMED.get(name, name.replace(".", "_"))] = to.bare(scope, arguments[name]).code
    parts = [_file_read(scope, arguments)] if "file" in arguments else []

    def reading() -> Value:
        code = f"rd.{twin}({listed([*parts, keywords(sorted(options.items()))])})"
        return scope.value(code, frame=True, rows=Rows(True, True), least=MANY, na=True)

    frame = reading()
    if not scope.script.handles_na and not frame.live.isna().any(axis=None):
        return to.known(scope, frame)  # one guard here spares the rest of the program its own
    if twin != "read_excel" and not arguments.call.name.startswith("read_"):
        options["empty_as_na"] = "False"  # to base R, an empty text cell is ""
    return reading()


def read_rds(scope: Scope, arguments: Arguments) -> Value:
    found = scope.value(f"rd.read_rds({_file_read(scope, arguments)})", frame=True, na=True)
    if not found.has("frame", "fit"):
        raise Untranslatable("there is no rule for readRDS() but of a data frame or a fit")
    return replace(found, rows=Rows(unique=True), least=MANY)


def write(scope: Scope, arguments: Arguments) -> Value:
    frame = scope.repeatable(data_frames.as_frame(scope, arguments["x"]), "rows")
    options = ["na_rep='NA'"]
    if arguments.call.name == "write_csv" or not arguments.constant("row.names", True):
        options.append("index=False")
    elif frame.live.index.dtype.kind == "i":
        if not (frame.rows and frame.rows.faithful) and not scope.script.careful:
            frame = scope.value(f"{frame}.set_axis(range(1, len({frame}) + 1))")
        else:
            frame = scope.value(f"{frame}.set_axis(row_names({frame}))")
    arguments.constant("quote")
    target = _own_file(to.scalar(scope, arguments["file"]))
    return scope.value(f"{frame}.to_csv({listed([target, *options])})", invisible=True)
