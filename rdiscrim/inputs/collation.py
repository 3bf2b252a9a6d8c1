"""Text order as R has it in an en_US locale, the same on every machine.

That order is the Unicode Collation Algorithm's: letters decide first, then accents, then case.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable
from typing import Any

_ASCII = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
_RANKS = str.maketrans({char: rank for rank, char in enumerate(_ASCII)})


@functools.cache
def _collator() -> Any:
    from pyuca.collator import Collator_10_0_0

    return Collator_10_0_0()


def sort_texts(texts: Iterable[str]) -> list[str]:
    texts = list(texts)
    joined = "".join(texts)
    if joined.isascii() and joined.isprintable():  # spares loading Unicode's table
        return sorted(texts, key=lambda text: (text.lower().translate(_RANKS), text.swapcase()))
    return sorted(texts, key=lambda text: (_collator().sort_key(text), text))
