"""Python's file functions, made to work in a temporary copy of the file system.

What the port changes through Python's own file functions is changed in the copy, whatever the path.
Compiled code that writes by a relative path, or one built on `__file__`, is in the copy already.
"""

from __future__ import annotations

import builtins
import fnmatch
import functools
import io
import os
import shutil
import sqlite3
import sys
import types
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from rdiscrim.migration.run.folder_copy import FolderCopy, is_within

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

# Functions by module, each with the names of its leading arguments that are paths.
_READING = {os: dict.fromkeys(("stat", "lstat", "access", "listdir"), ("path",))}
_CHANGING: dict[Any, dict[str, tuple[str, ...]]] = {
    os: {
        **dict.fromkeys(("remove", "unlink", "rmdir", "mkdir", "chdir"), ("path",)),
        **dict.fromkeys(("truncate", "chmod", "chown", "utime", "mkfifo"), ("path",)),
        **dict.fromkeys(("rename", "replace", "link", "symlink"), ("src", "dst")),
    },
    shutil: {"rmtree": ("path",), "copy2": ("src", "dst")},  # Windows copies in compiled code
    sqlite3: {"connect": ("database",)},
}
# Writers that hand their path to compiled code: by module, with their leading arguments.
_COMPILED: dict[str, dict[str, tuple[str, ...]]] = {
    "pandas.io.parquet": {"to_parquet": ("df", "path")},
    "polars": {"DataFrame.write_[cijnpa]*": ("self", "file"), "LazyFrame.sink_*": ("self", "path")},
    "pyarrow.csv": {"write_csv": ("data", "output_file")},
    "pyarrow.feather": {"write_feather": ("df", "dest")},
    "pyarrow.parquet": {"write_table": ("table", "where")},
    "pyreadstat": {"write_*": ("df", "dst_path")},
}


def _absolute(path: Any) -> str | None:
    is_path = isinstance(path, str | bytes | os.PathLike)
    return os.path.abspath(os.fsdecode(path)) if is_path else None


def _opens_to_write(*arguments: Any, mode: Any = "r", flags: int = 0, **_: Any) -> bool:
    how = arguments[1] if len(arguments) > 1 else flags or mode
    return bool(how & _WRITING if isinstance(how, int) else set(how) & set("wax+"))


def _always(*arguments: Any, **named: Any) -> bool:
    return True


class Mirror(FolderCopy):
    """`read` has the user's paths of the files that were opened in the copy to be read."""

    def __init__(self, scratch: str) -> None:
        super().__init__(scratch)
        self.read = set[str]()

    def _is_users(self, path: str) -> bool:
        is_device = path.startswith(("/dev/", "\\\\.\\"))
        return not is_within(path, self.scratch) and not is_device

    def _is_changed(self, path: str) -> bool:
        """Whether the copy has its own idea of the path, which the port's R may have given it."""
        place = self.place_of(path)
        if os.access(place, os.F_OK):
            return not (os.path.isdir(place) and os.path.isdir(path))
        return place in self._asked_for

    def _located(self, path: Any, changing: bool) -> Any:
        absolute = _absolute(path)
        if absolute is None:
            return path
        with self._lock:
            if self._copying:
                return path
            if is_within(absolute, self.root):
                self.mirrored(absolute)
            elif self._is_users(absolute):
                with self._undisturbed():
                    changing = changing or self._is_changed(absolute)
                if changing:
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

        # Like a built-in function, a static method does not bind when a class holds it.
        is_python = isinstance(function, types.FunctionType)
        setattr(module, name, redirected if is_python else staticmethod(redirected))

    def _redirect_compiled(self, module: types.ModuleType) -> None:
        for pattern, paths in _COMPILED[module.__name__].items():
            owner, _, functions = pattern.rpartition(".")
            holder = getattr(module, owner) if owner else module
            for name in fnmatch.filter(dir(holder), functions):
                self._redirect(holder, name, paths, _always)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Redirect a compiled writer as soon as its module is imported."""
        spec = PathFinder.find_spec(name, path, target) if name in _COMPILED else None
        if spec and spec.loader:
            loader: Any = spec.loader
            load = loader.exec_module

            def load_and_redirect(module: types.ModuleType) -> None:
                load(module)
                self._redirect_compiled(module)

            loader.exec_module = load_and_redirect
        return spec

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        """See to listings, and to files that are opened by a way that was not redirected."""
        if event in ("os.listdir", "os.scandir"):
            folder = _absolute(arguments[0] or ".")
            if folder and is_within(folder, self.root):
                self._fill(self.mirrored(folder))
        elif event == "open" and (path := _absolute(arguments[0])):
            if arguments[2] & _WRITING and self._is_users(path):
                raise PermissionError(f"a check may not write to {path}. Use open().")
            if is_within(path, self.root):
                self.mirrored(path)
                if not arguments[2] & _WRITING:
                    self.read.add(self.real(path))

    def _fill(self, folder: str) -> None:
        with self._undisturbed():
            names = os.listdir(self.real(folder)) if os.path.isdir(self.real(folder)) else []
        for name in names:
            self.mirrored(os.path.join(folder, name))

    def enter(self, folder: str) -> None:
        os.chdir(self.mirrored(folder))
        for functions, changes in ((_READING, False), (_CHANGING, True)):
            for module, names in functions.items():
                for name, paths in names.items():
                    if hasattr(module, name):
                        self._redirect(module, name, paths, lambda *_, c=changes, **__: c)
        for module, path in ((builtins, "file"), (io, "file"), (os, "path")):
            self._redirect(module, "open", (path,), _opens_to_write)
        sys.addaudithook(self._audit)
        for name in _COMPILED.keys() & sys.modules.keys():
            self._redirect_compiled(sys.modules[name])
        sys.meta_path.insert(0, self)
