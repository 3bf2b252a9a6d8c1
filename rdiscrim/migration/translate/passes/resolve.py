"""The paths that the run redirected, written into the code, so that the program has those files."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.translate.passes import desugar
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Constant, call, is_call

_FILE_FUNCTION = re.compile(
    r"read.*|write.*|fread|fwrite|load|scan|save.*|ggsave|png|pdf|jpeg|tiff|svg|bmp|sink|file"
)
_PATH_ARGUMENTS = ("file", "path", "input", "xlsxFile", "con", "filename")


def _text(text: str) -> Constant:
    return Constant("character", text)


def _relative(path: Path, folder: Path) -> Constant:
    return _text(Path(os.path.relpath(path, folder)).as_posix())


def _asked_as(code: Code) -> str | None:
    """How the run's records name the file that this code stands for."""
    if is_call(code, "file.choose"):
        return "file.choose()"
    if code == call("pipe", _text("pbpaste")):
        return "clipboard"
    if isinstance(code, Call) and code.name == "url" and code.arguments:
        code = code.arguments[0]
    return code.value if isinstance(code, Constant) and code.type == "character" else None


def _path_place(code: Call) -> int | None:
    """Which of its arguments is a path, if it reads or writes a file."""
    if not _FILE_FUNCTION.fullmatch(code.name):
        return None
    named = (code.names.index(name) for name in _PATH_ARGUMENTS if name in code.names)
    return next(named, int(code.name.startswith(("write", "fwrite", "saveRDS"))))


def _computed(path: Code, moved: dict[str, Path], folder: Path) -> Code:
    """A computed path keeps only its last part. An address gives way to its one stand-in."""
    (asked, file), *others = moved.items()
    name = re.split(r"[/\\]", asked)[-1]
    is_spelled = any((_asked_as(part) or "").endswith(name) for part in r_code.walk(path))
    if not others and ("://" in asked or is_spelled):
        return _relative(file, folder)
    if any(each.parent != file.parent for _, each in others):
        return path
    if any("\\" in each for each in moved):
        path = call("gsub", _text("\\"), _text("/"), path, fixed=Constant("logical", True))
    last = call("basename", path)
    return (
        last if file.parent == folder else call("file.path", _relative(file.parent, folder), last)
    )


def _files_used(statement: Statement) -> dict[str, Path]:
    """By the script's name for each. A stand-in is also opened under its own, which is left out."""
    used = {asked: path for asked, path in statement.files if path}
    named = {path for asked, path in used.items() if Path(asked) != path}
    used = {asked: path for asked, path in used.items() if Path(asked) != path or path not in named}
    return used | {output.asked: output.path for output in statement.outputs}


def with_real_paths(code: Code, users: Sequence[Statement], folder: Path) -> Code:
    """`users` are the statements that ran the code, and `folder` is the working folder."""
    used = {asked: path for each in users for asked, path in _files_used(each).items()}
    moved = {
        asked: path
        for asked, path in used.items()
        if (folder / os.path.expanduser(asked)).resolve() != path.resolve()
    }

    def redirected(each: Call) -> Code:
        parts = list(each.arguments)
        for at, part in enumerate(parts):
            if (asked := _asked_as(part)) in moved:
                parts[at] = _relative(moved[asked], folder)
            elif at == _path_place(each) and not isinstance(part, Constant) and moved == used:
                parts[at] = _computed(part, moved, folder)
        return each if tuple(parts) == each.arguments else replace(each, arguments=tuple(parts))

    return desugar.rewritten(code, redirected) if moved else code
