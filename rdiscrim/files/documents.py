"""Versioned JSON documents, and writing any file so that a failure leaves the old one untouched."""

from __future__ import annotations

import json
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from rdiscrim.errors import RDiscrimError

MOST_BYTES = 1 << 30


def as_path(path: object) -> str:
    """The file's name, with `~` expanded."""
    if not isinstance(path, str | os.PathLike):
        raise RDiscrimError(f"the file must be given by its path, not as {type(path).__name__}.")
    return os.path.expanduser(path)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """A new file that takes `path`'s place, and its permissions, only once it is complete."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or device cannot be replaced
            with open(path, "wb") as file:
                yield file
            return
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RDiscrimError(
            f"cannot write {path}: {error.strerror}. Check the folder, and close the file if it is "
            "open."
        ) from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _layout(value: Any, indent: str = "") -> str:
    """JSON with one line for each field, and for each list of plain values."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        fields = (f"{inner}{_layout(key)}: {_layout(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(fields) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def write_document(
    path: str | os.PathLike[str], kind: str, version: int, body: dict[str, Any]
) -> None:
    text = _layout({"format": kind, "version": version, **body}) + "\n"
    with replacing(path) as file:
        file.write(text.encode())


def read_document(path: str | os.PathLike[str], kind: str, version: int) -> dict[str, Any]:
    """The document, if it is of this `kind` and no newer than `version`."""
    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MOST_BYTES:
                raise RDiscrimError(f"{path} is larger than 1 GiB, the limit for an {kind} file.")
            content = file.read(MOST_BYTES)
    except OSError as error:
        raise RDiscrimError(f"cannot open file {path}: {error.strerror}.") from None
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if kind.encode() in content[:200]:
            raise RDiscrimError(
                f"{path} is truncated or damaged ({error}). Write it again."
            ) from None
        document = None
    if not isinstance(document, dict) or document.get("format") != kind:
        raise RDiscrimError(f"{path} is {'not' if content else 'empty, so not'} an {kind} file.")
    found = document.get("version")
    if type(found) is not int or found < 1:
        raise RDiscrimError(f"{path} is damaged: it has no valid format version.")
    if found > version:
        raise RDiscrimError(
            f"{path} has format version {found}, which is newer than the {version} that this "
            "rdiscrim reads. Upgrade rdiscrim."
        )
    return document
