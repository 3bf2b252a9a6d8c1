"""R's `abbreviate`, by the steps of its help page."""

from __future__ import annotations

import re
from collections import Counter

from rdiscrim.base.coercion import as_text
from rdiscrim.base.values import Values, Vector, as_vector, single
from rdiscrim.errors import RDiscrimError

# What goes, in this order and from the right. A word's first character always stays.
_DISPENSABLE = [
    re.compile(f"(?<=[^ ]){each}")
    for each in ("[aeiou](?![^ ])", "[aeiou]", "[a-z](?![^ ])", "[a-z]", "[^ ]")
]


def _shortened(text: str, size: int) -> str:
    if len(text) > size and not (text.isascii() and text.isprintable()):
        raise RDiscrimError(f"only plain ASCII text is abbreviated as in R, and not {text!r}.")
    for pattern in _DISPENSABLE:
        for at in reversed(range(len(text))):
            if len(text) - text.count(" ") > size and pattern.match(text, at):
                text = text[:at] + text[at + 1 :]
    return text.replace(" ", "") if len(text) > size else text


def abbreviate(x: Values, minlength: Values = 4) -> Vector:
    """Each text shortened to `minlength`, or as far as leaves it distinct, named by the whole."""
    texts, size = as_text(as_vector(x)), int(single(minlength))
    if size < 1:
        raise RDiscrimError(f"minlength must be 1 or more, not {size}.")
    texts = texts.str.strip(" ")
    found, waiting = dict[str, str](), list(texts.dropna().unique())
    while waiting:
        found |= {each: _shortened(each, size) for each in waiting}
        uses = Counter(found.values())
        waiting, size = [each for each in found if uses[found[each]] > 1], size + 1
    return texts.map(found).set_axis(texts.tolist())
