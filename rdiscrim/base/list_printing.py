"""Lists that print item by item, as R's do."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

Items = dict[str, Any] | list[Any]


def _paragraphs(items: Items, path: str = "") -> Iterator[str]:
    if isinstance(items, dict):
        titled = [(f"{path}${name}", each) for name, each in items.items()]
    else:
        titled = [(f"{path}[[{number}]]", each) for number, each in enumerate(items, 1)]
    for title, each in titled:
        if isinstance(each, dict | list) and each:
            yield from _paragraphs(each, title)
        else:
            yield f"{title}\n{each}\n"


class _Named(dict[str, Any]):
    def __repr__(self) -> str:
        return "\n".join(_paragraphs(self)) or "list()"


class _Numbered(list[Any]):
    def __repr__(self) -> str:
        return "\n".join(_paragraphs(self)) or "list()"


def itemized(items: Items) -> Items:
    """The same items, each of which prints under its name or number.

    >>> print(itemized({"bad": 0.2, "good": [1, 2]}))
    $bad
    0.2
    <BLANKLINE>
    $good[[1]]
    1
    <BLANKLINE>
    $good[[2]]
    2
    <BLANKLINE>
    """
    return _Named(items) if isinstance(items, dict) else _Numbered(items)
