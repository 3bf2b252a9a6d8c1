"""R's serialization, format 2, which every R since 1.4 reads."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator

import numpy as np

from rdiscrim.errors import RDiscrimError
from rdiscrim.files.rdata.objects import (
    HAS_ATTRIBUTES,
    HAS_TAG,
    IS_OBJECT,
    NULL,
    UTF8,
    RObject,
    Type,
    symbol,
)

_FORMAT, _WRITTEN_BY, _READABLE_BY = 2, 0x040200, 0x020300  # as R 4.2.0, for R 2.3.0
_NA_REAL_BITS = 0x7FF00000000007A2


def _integers(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


def _string(text: str | None) -> bytes:
    if text is None:
        return _integers(Type.STRING, -1)
    if "\0" in text:
        raise RDiscrimError(f"R's text cannot hold the NUL character in {text!r:.60}.")
    try:
        encoded = text.encode()
    except UnicodeEncodeError:
        raise RDiscrimError(f"{text!r:.60} is not valid Unicode, so R cannot hold it.") from None
    return _integers(Type.STRING | UTF8, len(encoded)) + encoded


def _cells(pairs: Iterable[tuple[str, RObject]]) -> Iterator[bytes | RObject]:
    for tag, value in pairs:
        if tag:
            yield from (_integers(Type.PAIRLIST | HAS_TAG), symbol(tag))
        else:
            yield _integers(Type.PAIRLIST)
        yield value
    yield NULL


def _parts(item: RObject) -> Iterator[bytes | RObject]:
    """The item's own bytes, with its inner items in their places."""
    flags = int(item.type)
    if item.attributes:
        flags |= HAS_ATTRIBUTES
    if item.classes:
        flags |= IS_OBJECT
    attributes = _cells(item.attributes.items()) if item.attributes else ()
    if item.type == Type.PAIRLIST:
        yield from _cells(zip(item.tags, item.values, strict=True))
        return
    yield _integers(flags)
    if item.type == Type.CALL:
        yield from attributes
        yield item.values[0]
        yield from _cells(zip(item.tags[1:], item.values[1:], strict=True))
    elif item.type == Type.SYMBOL:
        yield _string(item.values)
    elif item.type not in (Type.NULL, Type.GLOBAL_ENVIRONMENT):
        yield _integers(len(item.values))
        if item.type == Type.LIST:
            yield from item.values
        elif item.type == Type.CHARACTER:
            yield b"".join(map(_string, item.values))
        elif item.type == Type.DOUBLE:
            doubles = np.array(item.values, dtype=">f8")
            doubles.view(">u8")[np.isnan(doubles)] = _NA_REAL_BITS
            yield doubles.tobytes()
        else:
            yield np.asarray(item.values, dtype=">i4").tobytes()
        yield from attributes


def serialize(item: RObject) -> bytes:
    written = [b"X\n", _integers(_FORMAT, _WRITTEN_BY, _READABLE_BY)]
    unfinished = [_parts(item)]
    while unfinished:
        part = next(unfinished[-1], None)
        if part is None:
            unfinished.pop()
        elif isinstance(part, RObject):
            unfinished.append(_parts(part))
        else:
            written.append(part)
    return b"".join(written)
