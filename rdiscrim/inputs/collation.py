"""Text order as R has it in a locale, the same on every machine.

en_US has the Unicode Collation Algorithm's order: letters decide first, then accents, then case.
zh_CN puts Chinese characters before the letters, by pinyin. C goes by code point.
"""

from __future__ import annotations

import contextlib
import functools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any, Literal, TypeAlias

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.resources import shipped
from rdiscrim.signatures import checked_arguments

Collation: TypeAlias = Literal["zh_CN", "en_US", "C"]
COLLATIONS = ("zh_CN", "en_US", "C")

_ASCII = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
_RANKS = str.maketrans({char: rank for rank, char in enumerate(_ASCII)})

_HAN = "[\u3007\u2f00-\u2fd5\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufad9\U00020000-\U000323af]"
_TONES = "\u0304\u0301\u030c\u0300"
# In these words the first character has another reading, and follows the character given.
_WORDS = {"重庆": "虫", "沈阳": "弞", "藏文": "銺"}
_PIECE = re.compile(
    f"(?P<word>{'|'.join(f'{first}(?={second})' for first, second in map(tuple, _WORDS))})"
    f"|(?P<han>{_HAN})|(?P<toned>(?:[aeioumnAEIOUMN]|[uU]\u0308)[{_TONES}])"
)

_chosen: Collation | None = None
_for_now: ContextVar[Collation | None] = ContextVar("collation")


@checked_arguments("icuSetCollate")
def set_collation(locale: Collation | None) -> None:
    """R's `Sys.setlocale("LC_COLLATE")`: the order of text levels, from now on.

    With none chosen the order is en_US's, and a call is refused if pinyin order would change
    what its numbers mean. Models that are already fitted keep their order.

    Parameters
    ----------
    locale : "zh_CN" for pinyin, "en_US", or "C" for code points. None takes the choice back.

    Returns
    -------
    Nothing.

    >>> rd.set_collation("zh_CN")
    >>> rd.table(["正常", "破产", "正常"]).index.tolist()
    ['破产', '正常']
    >>> rd.set_collation(None)
    """
    global _chosen
    if locale is not None and not (isinstance(locale, str) and locale in COLLATIONS):
        raise RDiscrimError(
            f"'locale' should be one of {listing(COLLATIONS)} or None, not {locale!r:.60}."
        )
    _chosen = locale


def chosen_collation() -> Collation | None:
    return _for_now.get(_chosen)


@contextlib.contextmanager
def collating(locale: Collation | None) -> Iterator[None]:
    """Another collation for this block, in this thread alone."""
    token = _for_now.set(locale)
    try:
        yield
    finally:
        _for_now.reset(token)


def has_chinese(text: str) -> bool:
    return re.search(_HAN, text) is not None


@functools.cache
def _collator() -> Any:
    from pyuca.collator import Collator_10_0_0

    return Collator_10_0_0()


@functools.cache
def _pinyin_ranks() -> dict[str, int]:
    _, *lines = (shipped("data") / "pinyin_order.txt").read_text(encoding="utf-8").splitlines()
    return {character: rank for rank, character in enumerate("".join(lines))}


def _chinese_weights(piece: re.Match[str]) -> list[list[float]]:
    """The weights for letter, accent and case of a piece that zh_CN has its own place for."""
    ranks, weights = _pinyin_ranks(), _collator().collation_elements
    if piece.lastgroup == "toned":  # the four tones come before the bare letter
        *before, (letter, accent, case) = weights(piece[0][:-1])
        return [*before, [letter, accent - 4 + _TONES.index(piece[0][-1]), case]]
    character = unicodedata.normalize("NFKC", piece[0])  # a radical counts as its character
    rank: float = ranks.get(character, len(ranks) + ord(character))
    if piece.lastgroup == "word":
        rank = ranks[_WORDS[piece.string[piece.start() : piece.end() + 1]]] + 0.5
    letter, accent, case = weights("a")[0]
    return [[letter - 1 + (rank + 1) / 2**20, accent, case + (character != piece[0])]]


def _chinese_key(text: str) -> tuple[float, ...]:
    text, collator = unicodedata.normalize("NFD", text), _collator()
    weights, done = [], 0
    for piece in _PIECE.finditer(text):
        weights += collator.collation_elements(text[done : piece.start()]) + _chinese_weights(piece)
        done = piece.end()
    return collator.sort_key_from_collation_elements(
        weights + collator.collation_elements(text[done:])
    )


def sort_texts(texts: Iterable[str]) -> list[str]:
    """In the chosen collation's order, or with none in en_US's."""
    texts, collation = list(texts), chosen_collation()
    if collation == "C":
        return sorted(texts)
    joined = "".join(texts)
    if joined.isascii() and joined.isprintable():  # spares loading Unicode's table
        return sorted(texts, key=lambda text: (text.lower().translate(_RANKS), text.swapcase()))
    key = _chinese_key if collation == "zh_CN" else _collator().sort_key
    return sorted(texts, key=lambda text: (key(text), text))
