"""A user's file, or text in memory, as lines."""

from __future__ import annotations

import io
import itertools
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from rdiscrim.errors import RDiscrimError

MOST_LINE = 1 << 22
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_R_NAMES = {"UTF-8-BOM": "utf-8", "UCS-2LE": "utf-16-le", "UCS-2BE": "utf-16-be"}


@dataclass
class Source:
    """A regular file, or the `content` of anything that can be read only once."""

    name: str
    content: bytes | None = None
    encoding: str | None = None
    on_progress: Callable[[int], None] | None = None

    @classmethod
    def of(cls, file: Any, encoding: str | None = None) -> Source:
        if hasattr(file, "read"):
            content, name = file.read(), str(getattr(file, "name", "the text"))
            if isinstance(content, str):
                return cls(name, content.encode(errors="replace"), "utf-8")
            return cls(name, content, encoding)
        if not isinstance(file, str | os.PathLike):
            raise RDiscrimError(
                f"'file' must be a path or an open file, not {type(file).__name__}."
            )
        source = cls(os.path.expanduser(file), None, encoding)
        if Path(source.name).is_fifo():
            with source.open() as pipe:
                source.content = pipe.read()
        return source

    def open(self) -> IO[bytes]:
        try:
            return open(self.name, "rb") if self.content is None else io.BytesIO(self.content)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise RDiscrimError(f"cannot open file '{self.name:.200}': {reason}.") from None

    def is_workbook(self) -> bool:
        with self.open() as file:
            return file.read(4) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

    def _detected(self) -> str:
        import chardet

        with self.open() as file:
            lines = iter(lambda: file.readline(MOST_LINE), b"")
            telling = (line for line in lines if not line.isascii() or b"\0" in line)
            sample = b"".join(itertools.islice(telling, 200))
        encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None:
            raise RDiscrimError(
                f"{self.name} is not a text file. Save it as CSV, or give file_encoding."
            )
        return encoding

    def lines(self) -> Iterator[str]:
        """The lines, each ending in a plain newline unless it is the last."""
        self.encoding = self.encoding or self._detected()
        with self.open() as file:
            try:
                text = io.TextIOWrapper(file, _R_NAMES.get(self.encoding.upper(), self.encoding))
            except LookupError:
                raise RDiscrimError(
                    f"unknown file_encoding '{self.encoding}'. Try UTF-8 or GBK."
                ) from None
            try:
                for count, line in enumerate(iter(lambda: text.readline(MOST_LINE), "")):
                    if len(line) == MOST_LINE:
                        raise RDiscrimError(
                            f"{self.name}, line {count + 1} is longer than the limit of "
                            f"{MOST_LINE} characters."
                        )
                    if self.on_progress and not count % 20_000:
                        self.on_progress(file.tell())
                    yield line if count else line.removeprefix("\ufeff")
            except UnicodeError as error:
                raise RDiscrimError(
                    f"{self.name} is not {self.encoding} throughout "
                    f"({getattr(error, 'reason', error)}). Give its file_encoding, or save it as "
                    "UTF-8."
                ) from None


def read_text(path: str | os.PathLike[str]) -> str:
    return "".join(Source.of(path).lines())
