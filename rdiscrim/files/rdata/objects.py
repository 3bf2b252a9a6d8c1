"""R's objects as inert data, and the type codes of R Internals, "Serialization Formats"."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

NA_INTEGER = -(2**31)

# The bits of an item's header, above its type.
IS_OBJECT, HAS_ATTRIBUTES, HAS_TAG = 1 << 8, 1 << 9, 1 << 10
LATIN1, UTF8 = 1 << 14, 1 << 15


class Type(IntEnum):
    SYMBOL = 1
    PAIRLIST = 2
    CLOSURE = 3
    ENVIRONMENT = 4
    PROMISE = 5
    CALL = 6
    SPECIAL = 7
    BUILTIN = 8
    STRING = 9
    LOGICAL = 10
    INTEGER = 13
    DOUBLE = 14
    COMPLEX = 15
    CHARACTER = 16
    DOTS = 17
    LIST = 19
    EXPRESSION = 20
    BYTECODE = 21
    EXTERNALPTR = 22
    WEAKREF = 23
    RAW = 24
    S4 = 25
    ALTREP = 238
    PAIRLIST_WITH_ATTRIBUTES = 239
    CALL_WITH_ATTRIBUTES = 240
    BASE_ENVIRONMENT = 241
    EMPTY_ENVIRONMENT = 242
    SHARED_CODE_REFERENCE = 243
    SHARED_CODE = 244
    PERSISTENT = 247
    PACKAGE = 248
    NAMESPACE = 249
    BASE_NAMESPACE = 250
    MISSING_ARGUMENT = 251
    UNBOUND = 252
    GLOBAL_ENVIRONMENT = 253
    NULL = 254
    REFERENCE = 255


@dataclass(eq=False, repr=False, slots=True)
class RObject:
    """`values` is an array of numbers, a list of texts or of objects, or a symbol's name.

    A call's values are its function and arguments, and `tags` has their names, or "".
    """

    type: Type
    values: Any = ()
    attributes: dict[str, RObject] = field(default_factory=dict)
    tags: list[str] | tuple[()] = ()

    def attribute(self, name: str) -> RObject:
        return self.attributes.get(name, NULL)

    @property
    def classes(self) -> list[str]:
        return list(self.attribute("class").values)

    def named(self) -> dict[str, Any]:
        """The elements by name."""
        return dict(zip(self.tags or self.attribute("names").values, self.values, strict=False))

    def element(self, name: str) -> RObject:
        return self.named().get(name, NULL)


NULL = RObject(Type.NULL)


def symbol(name: str) -> RObject:
    return RObject(Type.SYMBOL, name)


def texts(values: Iterable[str | None]) -> RObject:
    return RObject(Type.CHARACTER, list(values))


def numbers(values: Any, kind: Type = Type.DOUBLE) -> RObject:
    """A vector, in R's column-major order."""
    return RObject(kind, np.ravel(values, order="F"))


def named_list(elements: Mapping[str, RObject]) -> RObject:
    return RObject(Type.LIST, list(elements.values()), {"names": texts(elements)})


def call(function: str, *arguments: RObject, **named: RObject) -> RObject:
    unnamed = [symbol(function), *arguments]
    tags = ["" for _ in unnamed]
    return RObject(Type.CALL, [*unnamed, *named.values()], tags=[*tags, *named])
