"""`lookup`: from what someone types to an entry of the table of twins."""

from __future__ import annotations

import difflib
import re
import unicodedata
from typing import overload

from rdiscrim import rformat
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.migration.entries import Entry, entries
from rdiscrim.signatures import checked_arguments


class Catalogue(tuple[Entry, ...]):
    """Every entry; it prints as two columns."""

    def __repr__(self) -> str:
        size = max(rformat.width(entry.name) for entry in self)
        return "\n".join(f"{rformat.left(entry.name, size)}  {entry.spelling}" for entry in self)


def _key(name: str) -> str:
    return re.sub(r"[\s._]|\(\)$", "", name).casefold()


def _answer(name: str) -> Entry | None:
    """The entry that `name` names: in R, with or without its package; in Python; or in words."""
    package, _, bare = name.rpartition("::")
    exact_first = sorted(
        entries(), key=lambda entry: bare not in (entry.name, entry.spelling, *entry.terms)
    )
    for entry in exact_first:
        names = [entry.name, *entry.terms]
        if package:
            found = package.rstrip(":") in entry.package.split() and bare in names
        else:
            keys = map(_key, [*names, entry.twin or entry.name])
            found = bare not in entry.related and _key(bare.removeprefix("rd.")) in keys
        if found:
            return entry
    return None


def _near(name: str) -> list[str]:
    """The names of entries that list this one as related, or that look somewhat like it."""
    key = _key(name.rpartition("::")[2])
    known = {
        _key(term): entry.name
        for entry in entries()
        for term in (entry.name, *entry.terms, *entry.related, entry.twin or entry.name)
    }
    shortest = 4 if key.isascii() else 2  # a shorter part is in too many names to tell anything
    near = difflib.get_close_matches(key, known, 3, 0.6)
    near += [term for term in known if len(key) >= shortest and key in term]
    near += sorted((t for t in known if not t.isascii() and t in key), key=len, reverse=True)
    return list(dict.fromkeys(known[term] for term in near))


@overload
def lookup(name: None = ...) -> Catalogue: ...
@overload
def lookup(name: str) -> Entry: ...
@checked_arguments()
def lookup(name: str | None = None) -> Entry | Catalogue:
    """R's `help`, in reverse: the Python twin of an R name, or with no name a list of them all.

    Parameters
    ----------
    name : an R name, with or without its package; a Python name; or a Chinese term. Any other is an
        error, which lists the near ones.

    Returns
    -------
    An entry, which prints its signatures and a paired example; or a tuple of all the entries.

    >>> rd.lookup("prop.table").python_signature
    'rd.prop_table(x, margin=None)'
    >>> rd.lookup("马氏距离").name
    'mahalanobis'
    """
    if name is None:
        return Catalogue(entries())
    typed = unicodedata.normalize("NFKC", str(name)[:200]).strip()
    function = typed.partition("(")[0]
    if entry := _answer(typed) or _answer(function):
        return entry
    near = _near(function)
    hint = f" Other functions with near names or uses: {listing(near, 4)}." if near else ""
    raise RDiscrimError(
        f"no Python twin is listed for '{name!s:.60}'.{hint} With no name, lookup lists them all."
    )
