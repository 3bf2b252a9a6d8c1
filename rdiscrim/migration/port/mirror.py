"""A copy of the file system for the port to work in, filled as the port asks for files.

What the port changes through Python's own file functions is changed in the copy, whatever the path.
Compiled code that writes by a relative path, or one built on `__file__`, is in the copy already.
"""

from __future__ import annotations

import builtins
import functools
import importlib
import io
import os
import shutil
import sqlite3
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# Functions by module, each with the names of its leading arguments that are paths.
_READING = {os: dict.fromkeys(("stat", "lstat", "access"), ("path",))}
_CHANGING: dict[Any, dict[str, tuple[str, ...]]] = {
    os: {
        **dict.fromkeys(("remove", "unlink", "rmdir", "mkdir", "chdir"), ("path",)),
        **dict.fromkeys(("truncate", "chmod", "utime"), ("path",)),
        **dict.fromkeys(("rename", "replace", "link", "symlink"), ("src", "dst")),
    },
    shutil: {"rmtree": ("path",)},
    sqlite3: {"connect": ("database",)},
}


def _within(path: str, folder: str) -> bool:
    return (path + os.sep).startswith(folder + os.sep)


def _absolute(path: Any) -> str | None:
    is_path = isinstance(path, str | bytes | os.PathLike)
    return os.path.abspath(os.fsdecode(path)) if is_path else None


def _opens_to_write(*arguments: Any, mode: Any = "r", flags: int = 0, **_: Any) -> bool:
    how = arguments[1] if len(arguments) > 1 else flags or mode
    return bool(how & _WRITING if isinstance(how, int) else set(how) & set("wax+"))


def _real(path: str, root: str) -> str:
    rest = path.removeprefix(root) or os.sep
    return f"{rest[1]}:{rest[2:] or os.sep}" if os.name == "nt" and rest[1:] else rest


def written_files(root: Path) -> dict[Path, bytes]:
    """What was written in the mirror at `root`, by the user's paths. A mere copy keeps its date."""
    written = {}
    for file in filter(Path.is_file, sorted(root.rglob("*"))):
        real = Path(_real(str(file), str(root)))
        if not real.is_file() or real.stat().st_mtime_ns != file.stat().st_mtime_ns:
            written[real] = file.read_bytes()
    return written


class Mirror:
    def __init__(self, scratch: str) -> None:
        self._scratch, self.root = scratch, os.path.join(scratch, "mirror")
        self._asked_for = {self.root}  # each path has one chance to be copied
        self._changed: set[str] = set()
        self._lock, self._copying = threading.RLock(), False
        os.mkdir(self.root)

    def mirrored(self, path: str) -> str:
        """The place in the copy for an absolute path, with the user's file or folder in it."""
        if not _within(path, self.root):
            drive, rest = os.path.splitdrive(path)
            path = os.path.normpath(self.root + os.sep + drive.rstrip(":") + rest)
        with self._lock:
            if not self._copying:
                self._copying = True
                try:
                    self._copy_in(path)
                finally:
                    self._copying = False
        return path

    def _real(self, path: str) -> str:
        return _real(path, self.root)

    def _copy_in(self, path: str) -> None:
        if path in self._asked_for:
            return
        self._asked_for.add(path)
        self._copy_in(os.path.dirname(path))
        if os.path.lexists(path) or not os.path.isdir(os.path.dirname(path)):
            return
        if os.path.isdir(self._real(path)):
            os.mkdir(path)
        elif os.path.isfile(self._real(path)) and os.access(self._real(path), os.R_OK):
            shutil.copy2(self._real(path), path)

    def _is_users(self, path: str) -> bool:
        return not _within(path, self._scratch) and not path.startswith(("/dev/", "\\\\.\\"))

    def _located(self, path: Any, changing: bool) -> Any:
        absolute = _absolute(path)
        if absolute is None:
            return path
        if _within(absolute, self.root):
            self.mirrored(absolute)
        elif self._is_users(absolute) and (changing or absolute in self._changed):
            with self._lock:
                if not self._copying:
                    self._changed.add(absolute)
                    return self.mirrored(absolute)
        return path

    def _redirect(
        self, module: Any, name: str, paths: tuple[str, ...], changes: Callable[..., bool]
    ) -> None:
        function = getattr(module, name)

        @functools.wraps(function)
        def redirected(*arguments: Any, **named: Any) -> Any:
            if any(key.endswith("dir_fd") and value is not None for key, value in named.items()):
                return function(*arguments, **named)
            changing = changes(*arguments, **named)
            leading = [self._located(path, changing) for path in arguments[: len(paths)]]
            named |= {key: self._located(named[key], changing) for key in paths if key in named}
            return function(*leading, *arguments[len(paths) :], **named)

        # Like a built-in function, and unlike `redirected`, this does not bind as a method.
        setattr(module, name, staticmethod(redirected))

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """See to listings, and to files that are opened by a way that was not redirected."""
        if event in ("os.listdir", "os.scandir"):
            folder = _absolute(arguments[0] or ".")
            if folder and _within(folder, self.root):
                self._fill(self.mirrored(folder))
        elif event == "open" and (path := _absolute(arguments[0])):
            if arguments[2] & _WRITING and self._is_users(path):
                raise PermissionError(f"a check may not write to {path}. Use open().")
            if _within(path, self.root):
                self.mirrored(path)

    def _fill(self, folder: str) -> None:
        if os.path.isdir(self._real(folder)):
            for name in os.listdir(self._real(folder)):
                self.mirrored(os.path.join(folder, name))

    def enter(self, folder: str) -> None:
        os.chdir(self.mirrored(folder))
        for functions, changes in ((_READING, False), (_CHANGING, True)):
            for module, names in functions.items():
                for name, paths in names.items():
                    self._redirect(module, name, paths, lambda *_, c=changes, **__: c)
        for module, path in ((builtins, "file"), (io, "file"), (os, "path")):
            self._redirect(module, "open", (path,), _opens_to_write)
        sys.addaudithook(self._audit)
        parquet = importlib.import_module("pandas.io.parquet")  # it hands the path to compiled code
        self._redirect(parquet, "to_parquet", ("df", "path"), lambda *_, **__: True)
