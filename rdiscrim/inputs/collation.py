"""Text order as R has it in an en_US locale, the same on every machine."""

from __future__ import annotations

import unicodedata

_MARKS = "\t\n\r _-–—,、;:!¡?¿.。·'‘’\"“”()[]{}〈〉《》「」【】§@*/\\&#%‰`^°©®+±÷×<=>|~≤≥¢$£¥€"
_ACCENTS = "\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304"
_LETTERS = {
    "ß": "ss\u0335",
    "æ": "a\u0335e",
    "œ": "o\u0335e",
    "ø": "o\u0338",
    "ł": "l\u0335",
    "đ": "d\u0335",
}


def _letter(char: str) -> tuple[int, int]:
    code = ord(char)
    if char in _MARKS:
        return 0, _MARKS.index(char)
    if not char.isalnum():
        return 1, code
    if 0x30A1 <= code <= 0x30F6:  # katakana sorts with hiragana
        code -= 0x60
    return 2, code


def sort_key(text: str) -> tuple[object, ...]:
    """Letters decide first, then accents, then case (lower first)."""
    letters, accents, cases = [], [], []
    for char in unicodedata.normalize("NFKD", text):
        lower = char.lower()
        for part in _LETTERS.get(lower, lower):
            if unicodedata.combining(part):
                accents.append(_ACCENTS.find(part) + 1 or ord(part))
            else:
                letters.append(_letter(part))
                accents.append(0)
                cases.append(char != lower)
    return letters, accents, cases, text
