"""A temporary copy of the file system, filled on demand. paths.R has the same layout."""

from __future__ import annotations

import contextlib
import os
import shutil
import threading
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

_SAME_DATE = 1e-5  # seconds; R copies a date as a double


def is_within(path: str, folder: str, paths: Any = os.path) -> bool:
    return bool(paths.normcase(path + paths.sep).startswith(paths.normcase(paths.join(folder, ""))))


def mirrored_path(path: str, root: str, paths: Any = os.path) -> str:
    r"""C:\a is at C\a under the root, and \\server\share\a at UNC\server\share\a."""
    drive, rest = paths.splitdrive(path.replace("\\\\?\\UNC", "\\", 1).removeprefix("\\\\?\\"))
    place = drive[0].upper() if drive.endswith(":") else drive and "UNC" + drive[1:]
    return str(paths.normpath(root + paths.sep + place + rest))


def real_path(path: str, root: str, paths: Any = os.path) -> str:
    rest: str = path[len(root) :] or paths.sep
    if paths.sep == "/":
        return rest
    place, _, rest = rest[1:].partition("\\")
    return f"\\\\{rest}" if place == "UNC" else f"{place}:\\{rest}"


def _on_its_share(path: str) -> str:
    """A mapped drive and its network path are one place."""
    drive, rest = os.path.splitdrive(path)
    return os.path.realpath(drive + os.sep).rstrip(os.sep) + rest if drive.endswith(":") else path


class FolderCopy:
    """The copy in `scratch`. It has the second file of each pair in `replaced` for the first."""

    def __init__(self, scratch: str | Path, replaced: Mapping[Path, Path] | None = None) -> None:
        self.scratch, self.root = str(scratch), os.path.join(scratch, "mirror")
        self._asked_for = {self.root}  # each path has one chance to be copied
        self._lock, self._copying = threading.RLock(), False
        os.makedirs(self.root, exist_ok=True)
        for file, other in (replaced or {}).items():
            for spelt in {os.path.abspath(file), os.path.realpath(file)}:
                place = self.place_of(spelt)
                os.makedirs(os.path.dirname(place), exist_ok=True)
                shutil.copyfile(other, place)
                os.utime(place, (os.path.getmtime(file if file.exists() else other),) * 2)

    def place_of(self, path: str) -> str:
        """Where an absolute path is in the copy. Other temporary files stay where they are."""
        if is_within(path, self.scratch):
            return path
        return mirrored_path(_on_its_share(path), self.root)

    def real(self, path: str) -> str:
        return real_path(path, self.root)

    def mirrored(self, path: str) -> str:
        """The place in the copy for an absolute path, with the user's file or folder in it."""
        path = self.place_of(path)
        with self._lock:
            if not self._copying and is_within(path, self.root):
                with self._undisturbed():
                    self._copy_in(path)
        return path

    @contextlib.contextmanager
    def _undisturbed(self) -> Iterator[None]:
        """While we look at the real files, the file functions are not redirected."""
        with self._lock:
            before, self._copying = self._copying, True
            try:
                yield
            finally:
                self._copying = before

    def _copy_in(self, path: str) -> None:
        if path in self._asked_for:
            return
        self._asked_for.add(path)
        folder, real = os.path.dirname(path), self.real(path)
        self._copy_in(folder)
        if os.path.lexists(path) or not os.path.isdir(folder):
            return
        if os.path.isdir(real) or os.path.splitdrive(real + os.sep)[1] == "":  # or only a server
            os.mkdir(path)
        elif os.path.isfile(real) and os.access(real, os.R_OK):
            shutil.copyfile(real, path)
            os.utime(path, (os.path.getmtime(real),) * 2)

    def outputs(self) -> dict[Path, bytes]:
        """What was written in the copy, by the user's paths. A file only copied keeps its date."""
        written = {}
        for file in filter(Path.is_file, sorted(Path(self.root).rglob("*"))):
            real = Path(self.real(str(file)))
            if not real.is_file() or abs(real.stat().st_mtime - file.stat().st_mtime) > _SAME_DATE:
                written[real] = file.read_bytes()
        return written
