"""A user's file, or content in memory: what kind it is, and its bytes or text."""

from __future__ import annotations

import bz2
import contextlib
import gzip
import io
import json
import lzma
import os
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from rdiscrim.errors import RDiscrimError, StopError

MOST_LINE = 1 << 22
_BLOCK = 1 << 21  # characters; less than MOST_LINE, so that only a block's last line can be longer
_R_NAMES = {"UTF-8-BOM": "utf-8", "UCS-2LE": "utf-16-le", "UCS-2BE": "utf-16-be"}


def _open_zstd(stored: IO[bytes]) -> Any:
    import pyarrow as pa

    return io.BufferedReader(pa.input_stream(stored, compression="zstd"))


_COMPRESSED: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY|\x17rE)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": _open_zstd,
}
# Each reader of binary files, with what they are and how they start.
_BINARY = {
    "read_excel": ("a workbook or zip archive", rb"PK\x03\x04|\xd0\xcf\x11\xe0"),
    "read_rds": ("an R object (.rds)", rb"X\n\0\0\0|B\n[\x02\x03]\0|A\n[23]\n\d{6}\n\d{6}\n"),
    "read_rdata": ("an R workspace (.RData)", rb"RD[XAB][23]\n"),
    "read_sav": ("an SPSS file", rb"\$FL[23]"),
    "read_dta": ("a Stata file", rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01"),
    "read_sas": ("a SAS file", rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB"),
    "pandas.read_parquet": ("a Parquet file", rb"PAR1\x15"),
}
_SIGNATURE = 32


@dataclass
class Source:
    """A regular file, or the `content` of anything that can be read only once."""

    name: str
    content: bytes | None = None
    encoding: str | None = None
    on_progress: Callable[[int], None] | None = None

    @classmethod
    def of(cls, file: Any, encoding: str | None = None) -> Source:
        if not isinstance(encoding, str | None):
            raise RDiscrimError(
                f"unknown file_encoding {encoding!r:.60}. Try utf-8, gbk or cp1252."
            )
        if hasattr(file, "read"):
            name = str(getattr(file, "name", "the text"))
            try:
                content = file.read()
            except UnicodeError:
                raise RDiscrimError(
                    f"{name} was opened as text, which it is not in that encoding. Give its path, "
                    "or open it with mode 'rb'."
                ) from None
            except (OSError, ValueError) as error:
                raise RDiscrimError(f"cannot read {name}: {error}") from None
            if isinstance(content, str):
                return cls(name, content.encode(errors="replace"), "utf-8")
            return cls(name, content, encoding or None)
        if not isinstance(file, str | os.PathLike):
            raise RDiscrimError(
                f"'file' must be a path or an open file, not {type(file).__name__}."
            )
        source = cls(os.path.expanduser(file), None, encoding or None)
        if Path(source.name).is_fifo():
            with source._stored() as pipe:
                source.content = pipe.read()
        return source

    @classmethod
    def of_either(cls, file: Any, text: object, encoding: str | None) -> Source:
        """A reader's `file`, or the `text` that stands in for one."""
        if text is None:
            return cls.of(file, encoding)
        if file is not None:
            raise RDiscrimError("give either 'file' or 'text', not both.")
        if not isinstance(text, str):
            raise RDiscrimError(f"'text' must be one string, not {type(text).__name__}.")
        return cls.of(io.StringIO(text), encoding)

    def _stored(self) -> IO[bytes]:
        try:
            return open(self.name, "rb") if self.content is None else io.BytesIO(self.content)
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            where = "" if os.path.isabs(self.name) else f" The current folder is {os.getcwd()}."
            raise StopError(f"cannot open file '{self.name:.200}': {reason}.{where}") from None

    @contextlib.contextmanager
    def _decompressed(self, stored: IO[bytes]) -> Iterator[IO[bytes]]:
        start = stored.read(_SIGNATURE)
        stored.seek(0)
        opener = next((f for mark, f in _COMPRESSED.items() if re.match(mark, start)), None)
        try:
            yield opener(stored) if opener else stored
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise RDiscrimError(f"{self.name} is truncated or damaged ({error}).") from None

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes, decompressed if they are gzip, bzip2, xz or zstd."""
        with self._stored() as stored, self._decompressed(stored) as file:
            yield file

    def _start(self) -> bytes:
        with self.open() as file:
            return file.read(_SIGNATURE)

    def reader(self) -> str | None:
        """The name of the function that reads this file, if it is of a known binary kind."""
        start = self._start()
        return next((name for name, (_, mark) in _BINARY.items() if re.match(mark, start)), None)

    def require(self, reader: str | None) -> None:
        """Refuse a file that is not for this reader; None stands for the readers of text."""
        found = self.reader()
        if found and found != reader:
            raise RDiscrimError(f"{self.name} is {_BINARY[found][0]}. Use {found}.")
        if reader and not found:
            raise RDiscrimError(
                f"{self.name} is empty, damaged or not {_BINARY[reader][0]}. For text use read_csv."
            )

    def blocks(self) -> Iterator[str]:
        """The text in blocks of whole lines, with plain newlines."""
        encoding = self.encoding or json.detect_encoding(self._start())  # by its byte-order mark
        with self._stored() as stored, self._decompressed(stored) as file:
            try:
                text = io.TextIOWrapper(file, _R_NAMES.get(encoding.upper(), encoding))
            except LookupError:
                raise RDiscrimError(
                    f"unknown file_encoding '{encoding}'. Try utf-8, gbk or cp1252."
                ) from None
            try:
                block = text.read(_BLOCK).removeprefix("\ufeff")
                while block:
                    block += text.readline(MOST_LINE)
                    self._check(block)
                    if self.on_progress:
                        self.on_progress(stored.tell())
                    yield block
                    block = text.read(_BLOCK)
            except UnicodeError:
                raise RDiscrimError(
                    f"{self.name} is not {encoding} text. Give its file_encoding: usually gbk "
                    "from Chinese Excel, and cp1252 from Western. Or save it as UTF-8."
                ) from None

    def _check(self, block: str) -> None:
        if len(block) - block.rfind("\n", 0, -1) > MOST_LINE:
            raise RDiscrimError(
                f"{self.name} has a line longer than the limit of {MOST_LINE} characters."
            )
        if "\0" in block:
            raise RDiscrimError(
                f"{self.name} holds NUL bytes, so it is not text. Save it as CSV, or give its "
                "file_encoding."
            )


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    return "".join(Source.of(path, encoding).blocks())
