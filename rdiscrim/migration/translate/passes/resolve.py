"""The paths that the run redirected, written into the code, so that the program has those files."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from pathlib import Path

from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.translate.passes import desugar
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
    homes = {each.parent for each in moved.values()}
    if len(moved) == 1 and "://" in next(iter(moved)):
        return _relative(next(iter(moved.values())), folder)
    if len(homes) > 1:
        return path
    slashed = call("gsub", _text("\\"), _text("/"), path, fixed=Constant("logical", True))
    return call("file.path", _relative(homes.pop(), folder), call("basename", slashed))


def with_real_paths(code: Code, statement: Statement, folder: Path) -> Code:
    """`folder` is the working folder."""
    used = {asked: path for asked, path in statement.files if path}
    chosen = used.get("file.choose()")
    used = {asked: path for asked, path in used.items() if path != chosen or asked.endswith(")")}
    used |= {output.asked: output.path for output in statement.outputs}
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
