"""`lookup`: from what someone types to an entry of the registry."""

from __future__ import annotations

import difflib
import re
import unicodedata
from typing import Any

from rdiscrim import rformat
from rdiscrim.errors import RDiscrimError, checked_keywords, listing
from rdiscrim.twins.registry import Entry, entries


class Catalogue(tuple[Entry, ...]):
    """Every entry; it prints as two columns."""

    def __repr__(self) -> str:
        size = max(rformat.width(entry.name) for entry in self)
        return "\n".join(f"{rformat.left(entry.name, size)}  {entry.spelling}" for entry in self)


def _key(name: str) -> str:
    name = re.sub(r"^\w+::|^rd\.|\(\)$", "", unicodedata.normalize("NFKC", name).strip())
    return re.sub(r"[\s._]", "", name).casefold()


@checked_keywords()
def lookup(name: str | None = None) -> Any:
    """R's `help`, in reverse: the Python twin of an R name, or with no name a list of them all.

    It finds near spellings, Python's names and Chinese terms.

    >>> rd.lookup("prop.table").python_signature
    'rd.prop_table(x, margin=None)'
    >>> rd.lookup("马氏距离").name
    'mahalanobis'
    """
    if name is None:
        return Catalogue(entries())
    index = {
        _key(term): entry
        for entry in entries()
        for term in (*entry.terms, entry.twin or entry.name)
    }
    index |= {_key(entry.name): entry for entry in entries()}
    key = _key(str(name)[:200])
    guesses = [
        key,
        _key(str(name).partition("(")[0]),
        *difflib.get_close_matches(key, index, 1, 0.85),
    ]
    if len(key) >= (
        4 if key.isascii() else 2
    ):  # part of a term, or in Chinese a phrase that holds one
        guesses += [known for known in index if key in known]
        guesses += sorted((k for k in index if not k.isascii() and k in key), key=len, reverse=True)
    for guess in guesses:
        if guess in index:
            return index[guess]
    near = dict.fromkeys(
        index[known].name for known in difflib.get_close_matches(key, index, 3, 0.6)
    )
    hint = f" The nearest are {listing(near)}." if near else ""
    raise RDiscrimError(
        f"no Python twin is listed for '{name!s:.60}'.{hint} With no name, lookup lists them all."
    )
