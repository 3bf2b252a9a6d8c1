"""R's serialization, formats 2 and 3, read as data. Code is walked over and never run.

A formula of n terms is nested n deep, which Python's stack would not hold. So each reading step is
a generator, which yields the step for an inner item and is sent that item.
"""

from __future__ import annotations

import struct
from collections.abc import Generator
from typing import Any, TypeAlias

import numpy as np

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.objects import (
    HAS_ATTRIBUTES,
    HAS_TAG,
    LATIN1,
    NA_INTEGER,
    NULL,
    UTF8,
    RObject,
    Type,
)
from rdiscrim.rformat import label

MOST_EXPANDED = 20_000_000
MOST_DEPTH = 50_000
MOST_OBJECTS = 2_000_000
_MOST_NAME = 10_000  # R's own limit for a symbol

Step: TypeAlias = Generator[Any, Any, Any]

_integer, _two_integers = struct.Struct(">i").unpack_from, struct.Struct(">ii").unpack_from
_TYPES = {kind.value: kind for kind in Type}
_STRING, _CHARACTER = Type.STRING.value, Type.CHARACTER.value
_CODES = {
    Type.LOGICAL: "i4", Type.INTEGER: "i4", Type.DOUBLE: "f8", Type.COMPLEX: "c16", Type.RAW: "u1",
}  # fmt: skip
_NUMBERS = {kind: (np.dtype(f">{code}"), np.dtype(code)) for kind, code in _CODES.items()}
_VECTORS = {*_NUMBERS, Type.CHARACTER}
_LINKED = (Type.PAIRLIST, Type.CALL, Type.DOTS)
_SINGLETONS = (
    Type.BASE_ENVIRONMENT, Type.EMPTY_ENVIRONMENT, Type.BASE_NAMESPACE, Type.GLOBAL_ENVIRONMENT,
    Type.MISSING_ARGUMENT, Type.UNBOUND,
)  # fmt: skip
_CODE_WITH_ATTRIBUTES = (Type.CALL_WITH_ATTRIBUTES, Type.PAIRLIST_WITH_ATTRIBUTES)


class _Reader:
    def __init__(self, content: bytes, encoding: str | None, trusted: bool) -> None:
        self.content, self.at = content, 0
        self.encoding, self.trusted = encoding, trusted
        self.objects = 0
        self.references: list[RObject] = []
        self.expansion = 0  # values that the file does not spell out

    def skip_to(self, end: int) -> int:
        """Returns where we were."""
        start, self.at = self.at, end
        if not start <= end <= len(self.content):
            raise ValueError("it ends too soon")
        return start

    def take(self, count: int) -> bytes:
        return self.content[self.skip_to(self.at + count) : self.at]

    def integer(self) -> int:
        self.at += 4
        try:
            return _integer(self.content, self.at - 4)[0]
        except struct.error:
            raise ValueError("it ends too soon") from None

    def length(self) -> int:
        count = self.integer()
        if count == -1:  # a long vector's length follows
            count = int.from_bytes(self.take(8))
        if not 0 <= count <= len(self.content) - self.at:
            raise ValueError("a vector is longer than the file")
        return count

    def header(self) -> None:
        if self.take(2) != b"X\n":
            raise RDiscrimError("only R's default binary form is read. Save it with ascii = FALSE.")
        version = self.integer()
        self.take(8)  # the versions of R that wrote it and that can read it
        if version not in (2, 3):
            raise RDiscrimError(f"it has format {version}, and only formats 2 and 3 are read.")
        if version == 3:
            native = self.take(self.integer()).decode("ascii")
            if self.encoding is None and native != "ANSI_X3.4-1968":  # the C locale's
                self.encoding = native

    def texts(self, count: int) -> list[str | None]:
        """Most of a file's items are texts, so this loop calls as little as it can."""
        content, at, texts = self.content, self.at, list[str | None]()
        unmarked = encoding = self.encoding or "utf-8"
        errors = "backslashreplace" if self.trusted else "strict"
        try:
            for _ in range(count):
                flags, size = _two_integers(content, at)
                at += 8
                if flags & 0xFF != _STRING or size < -1:
                    raise ValueError("a text is not where it should be")
                if size < 0:
                    texts.append(None)
                    continue
                # R takes latin1 to mean cp1252.
                encoding = "cp1252" if flags & LATIN1 else "utf-8" if flags & UTF8 else unmarked
                texts.append(content[at : (at := at + size)].decode(encoding, errors))
        except struct.error:
            at = len(content) + 1
        except (UnicodeError, LookupError):
            if at <= len(content):
                raise RDiscrimError(
                    f"it holds text that is not {encoding:.40}. Give the file_encoding of the R "
                    "that wrote it: gbk on Chinese Windows, cp1252 on Western."
                ) from None
        self.skip_to(at)
        return texts

    def vector(self, kind: Type) -> Any:
        """The cells of a vector of numbers or texts."""
        count = self.length()
        if kind == _CHARACTER:
            return self.texts(count)
        stored, native = _NUMBERS[kind]
        start = self.skip_to(self.at + count * stored.itemsize)
        return np.frombuffer(self.content, stored, count, start).astype(native)

    def leaf(self, flags: int) -> RObject | None:
        """An item that has no inner ones, which needs no step of its own; or else None."""
        self.objects += 1
        if self.objects > MOST_OBJECTS and not self.trusted:
            raise RDiscrimError(f"it holds more than {MOST_OBJECTS} objects, the limit.")
        kind = _TYPES.get(flags & 0xFF)
        if kind in _VECTORS and not flags & HAS_ATTRIBUTES:
            return RObject(kind, self.vector(kind))
        if kind == Type.NULL:
            return NULL
        if kind == Type.REFERENCE:
            return self.references[(flags >> 8 or self.integer()) - 1]
        if kind == Type.SYMBOL:
            (name,) = self.texts(1)
            if name is None or len(name) > _MOST_NAME:
                raise ValueError("a name is missing or too long")
            return self.remembered(RObject(kind, name))
        return RObject(kind) if kind in _SINGLETONS else None

    def remembered(self, found: RObject) -> RObject:
        self.references.append(found)
        return found

    def attributes(self) -> Step:
        found = yield from self.item()
        return dict(zip(found.tags, found.values, strict=True))

    def item(self, flags: int | None = None) -> Step:
        flags = self.integer() if flags is None else flags
        return self.leaf(flags) or (yield self.branch(flags))

    def branch(self, flags: int) -> Step:
        kind = Type(flags & 0xFF)
        if kind in (Type.NAMESPACE, Type.PACKAGE, Type.PERSISTENT):
            self.integer()
            self.texts(self.length())
            return self.remembered(RObject(Type.ENVIRONMENT))
        if kind == Type.ENVIRONMENT:
            self.integer()  # whether it is locked
            found = self.remembered(RObject(kind))
            yield from self.skip(4)  # its enclosure, frame, hash table and attributes
            return found
        if kind in (Type.CLOSURE, Type.PROMISE):
            yield from self.skip(bool(flags & HAS_ATTRIBUTES) + bool(flags & HAS_TAG) + 2)
            return RObject(kind)
        if kind in _LINKED:
            return (yield from self.linked(kind, flags))
        if kind == Type.ALTREP:
            about, state = (yield from self.item()), (yield from self.item())
            found = self.expanded(about.values[0].values, state)
            found.attributes = yield from self.attributes()
            return found
        found = RObject(kind)
        found.values = yield from self.contents(found)
        if flags & HAS_ATTRIBUTES:
            found.attributes = yield from self.attributes()
        return found

    def skip(self, count: int) -> Step:
        for _ in range(count):
            yield from self.item()

    def linked(self, kind: Type, flags: int) -> Step:
        """A pairlist or call, as flat lists."""
        values, tags, attributes = [], [], []
        while flags & 0xFF in _LINKED:
            attributes.append((yield from self.attributes()) if flags & HAS_ATTRIBUTES else {})
            tags.append(str((yield from self.item()).values) if flags & HAS_TAG else "")
            values.append((yield from self.item()))
            flags = self.integer()
        if flags & 0xFF != Type.NULL:  # a dotted pair
            tags.append("")
            values.append((yield from self.item(flags)))
        return RObject(kind, values, attributes[0], tags)

    def contents(self, found: RObject) -> Step:
        kind = found.type
        if kind in _VECTORS:
            return self.vector(kind)
        if kind in (Type.LIST, Type.EXPRESSION):
            values = []
            for _ in range(self.length()):
                flags = self.integer()
                values.append(self.leaf(flags) or (yield self.branch(flags)))
            return values
        if kind in (Type.SPECIAL, Type.BUILTIN):
            self.take(self.integer())
        elif kind == Type.BYTECODE:
            self.integer()  # how many of its calls are shared
            yield self.bytecode()
        elif kind == Type.EXTERNALPTR:
            self.remembered(found)
            yield from self.skip(2)
        elif kind == Type.WEAKREF:
            self.remembered(found)
        elif kind != Type.S4:
            raise ValueError(f"type {kind.value} is not where it should be")
        return ()

    def bytecode(self) -> Step:
        yield from self.item()  # the instructions, which their constants follow
        for _ in range(self.length()):
            yield self.constant(self.integer())

    def constant(self, kind: int) -> Step:
        if kind == Type.SHARED_CODE:
            self.integer()
            kind = self.integer()
        if kind == Type.BYTECODE:
            yield self.bytecode()
        elif kind == Type.SHARED_CODE_REFERENCE:
            self.integer()
        elif kind in (Type.CALL, Type.PAIRLIST, *_CODE_WITH_ATTRIBUTES):
            yield from self.skip(2 if kind in _CODE_WITH_ATTRIBUTES else 1)  # the last is its tag
            yield self.constant(self.integer())
            yield self.constant(self.integer())
        else:
            yield from self.item()

    def grow(self, count: int) -> None:
        self.expansion += abs(count)
        if self.expansion > MOST_EXPANDED:
            raise RDiscrimError(f"its sequences hold more than {MOST_EXPANDED} values, the limit.")

    def expanded(self, name: str, state: RObject) -> RObject:
        """The ordinary vector that one of R's compact (ALTREP) forms stands for."""
        if name in ("compact_intseq", "compact_realseq"):
            count, start, step = map(int, state.values)
            self.grow(count)
            values = start + step * np.arange(count)
            if name == "compact_intseq":
                return RObject(Type.INTEGER, values.astype(np.int32))
            return RObject(Type.DOUBLE, values.astype(float))
        if name.startswith("wrap_"):
            return RObject(state.values[0].type, state.values[0].values)
        if name == "deferred_string":
            source, scipen = state.values[0], int(state.values[1].values[0])
            self.grow(len(source.values))
            gaps = np.isnan(source.values) | (source.values == NA_INTEGER)
            cells = zip(source.values.tolist(), gaps, strict=True)
            texts = [None if gap else label(cell, scipen) for cell, gap in cells]
            return RObject(Type.CHARACTER, texts)
        raise RDiscrimError(f"it holds a vector of class '{name:.60}', which only R can expand.")

    def run(self) -> RObject:
        steps, result = [self.item()], None
        while steps:
            try:
                steps.append(steps[-1].send(result))
                result = None
            except StopIteration as finished:
                steps.pop()
                result = finished.value
            if len(steps) > MOST_DEPTH:
                raise RDiscrimError(f"it is nested more than {MOST_DEPTH} deep, the limit.")
        assert result is not None
        return result


def unserialize(content: bytes, encoding: str | None = None, trusted: bool = False) -> RObject:
    """The object in uncompressed bytes. `encoding` is that of texts that R did not mark.

    What our own R wrote is `trusted`: it may hold any number of objects, and text that is invalid.
    """
    reader = _Reader(content, encoding, trusted)
    reader.header()
    return reader.run()
