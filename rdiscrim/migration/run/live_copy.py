"""A temporary copy in which Python, in this process, and a live R can both work."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Self

from rdiscrim.base.live_r import LiveR
from rdiscrim.base.r_process import Sandbox
from rdiscrim.migration.run.folder_copy import FolderCopy
from rdiscrim.migration.run.running import Settings, harness_environment


class LiveCopy:
    """`r` has the stand-ins of the script's recorded run, and writes only in the copy."""

    def __init__(self, script: Path, settings: Settings) -> None:
        self._temporary = tempfile.TemporaryDirectory(prefix="rdiscrim-")
        scratch = Path(self._temporary.name).resolve()
        self._copy = FolderCopy(scratch, settings.replaced)
        folder = Path(self._copy.mirrored(str(settings.folder_of(script))))
        environment = harness_environment("serve_copy", script, settings, scratch)
        self._sandbox = Sandbox(scratch, folder, environment, settings.timeout)
        self.r = LiveR(self._sandbox)

    @property
    def folder(self) -> Path:
        """The working folder, in the copy. R's `setwd` moves it."""
        return self._sandbox.folder

    def path(self, path: str | os.PathLike[str]) -> Path:
        """The place in the copy for a real or relative path, with the user's file in it."""
        return Path(self._copy.mirrored(os.path.abspath(self.folder / Path(path).expanduser())))

    def names_in(self, folder: str) -> list[str]:
        """What a folder holds: the user's files, and those written in the copy."""
        place = self.path(folder)
        folders = [
            each for each in (str(place), self._copy.real(str(place))) if os.path.isdir(each)
        ]
        return sorted({name for each in folders for name in os.listdir(each)})

    def change_folder(self, path: str | os.PathLike[str]) -> None:
        self._sandbox.folder = self.path(path)

    def outputs(self) -> dict[Path, bytes]:
        """The written files, by the user's paths. `r.close()` first finishes those still open."""
        return self._copy.outputs()

    def close(self) -> None:
        with self._temporary:
            self.r.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()
