"""Writing that never replaces anything, not even what has appeared since it was looked for."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rdiscrim.errors import RDiscrimError


def _taken(path: Path) -> RDiscrimError:
    return RDiscrimError(f"{path} already exists. Delete it, or write to another folder.")


def require_new(*paths: Path) -> None:
    """Refuse early, before a long run."""
    for path in filter(os.path.lexists, paths):
        raise _taken(path)


@contextmanager
def _creating(path: Path) -> Iterator[None]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield
    except FileExistsError as error:
        raise _taken(Path(error.filename)) from None
    except OSError as error:
        raise RDiscrimError(f"cannot write {path}: {error.strerror}.") from None


def write_new(path: Path, text: str) -> None:
    with _creating(path), path.open("x", encoding="utf-8", newline="\n") as file:
        file.write(text)


def new_folder(path: Path) -> None:
    with _creating(path):
        path.mkdir()
