"""`lookup`: from what someone types to an entry of the table of twins."""

from __future__ import annotations

import difflib
import re
import unicodedata
from dataclasses import replace
from typing import overload

from rdiscrim import rformat
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.migration.entries import Advice, Entry, elsewhere, entries
from rdiscrim.migration.translate.rules.ggplot_parts import INNER, LAYERS, PARTS
from rdiscrim.migration.translate.rules.model_results import FIELDS
from rdiscrim.signatures import checked_arguments
from rdiscrim.twins.registry import python_name

_LONGEST = 2000  # characters
_TEXT_OR_COMMENT = re.compile(r"""("[^"]*"|'[^']*'|#.*)""")
_USED = re.compile(r"((?:[\w.]+::)?[\w.]+)\s*\(|(\$[\w.]+)|(%[^%\s]+%|[\[~])|\b(CV)\s*=\s*T")
_LOADED = re.compile(r"""(?:library|require|install\.packages)\(["']?([\w.]+)[^();]*\)$""")
# What to know of ggplot2's functions in plotnine, by how their names begin.
_IN_PLOTNINE = {
    "geom_histogram": "R has 30 bins: give bins=30.",
    "geom_density": "For R's bandwidth, give stat=density_stat() from rdiscrim.base.",
    "stat_ellipse": "For R's points on the ellipse, give segments=52.",
    "theme_": "It is added to a plot with +, as in R.",
    "theme": 'Dots become underscores, as in p9.theme(legend_position="top").',
    "facet_": 'The formula is text, as in p9.facet_wrap("~Species").',
    "": 'Its arguments have the same names, with "color" for "colour" and "_" for a dot.',
}
_HELD_AS = {
    "frame": "a DataFrame",
    "formula": "text",
    "levels": "a list",
    "cluster": "a Series that counts from 1",
    "merge": "an array",
    "one or two": "a Series for two classes, and a DataFrame for more",
}
# The twins in rdiscrim.base that give a dict for R's list.
_BY_KEY = {
    "eigen": "values vectors",
    "svd": "d u v",
    "cancor": "cor xcoef ycoef xcenter ycenter",
    "varimax, promax": "rotmat",
    "hist": "breaks density mids",
    "lowess, boxcox": "y",
}
_TOO_PLAIN = ("c", "function", "if", "for", "while", "return", "print", "%>%")  # within more code


class Catalogue(tuple[Entry, ...]):
    """Every entry; it prints as two columns."""

    def __repr__(self) -> str:
        size = max(rformat.width(entry.name) for entry in self)
        return "\n".join(f"{rformat.left(entry.name, size)}  {entry.spelling}" for entry in self)


class Answers(tuple[Entry | Advice, ...]):
    """One for each function or field in some R code. It prints briefly."""

    def text(self, arrow: str = "->") -> str:
        lines = dict.fromkeys(each.brief(arrow) for each in self)
        twins = sorted({name for each in self if isinstance(each, Entry) for name in each.twins})
        return "\n".join(
            [*lines, *[f"\nfrom rdiscrim.base import {', '.join(twins)}"] * bool(twins)]
        )

    def __repr__(self) -> str:
        return self.text()


def _key(name: str) -> str:
    return re.sub(r"[\s._]|\(\)$", "", name).casefold()


def entry_for(name: str) -> Entry | None:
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


def _fits(name: str, listed: str) -> bool:
    """A listed name that ends in a star stands for all that begin so."""
    return name.startswith(listed[:-1]) if listed.endswith("*") else _key(name) == _key(listed)


def advice_for(name: str, package: str = "") -> Advice | None:
    """The usual Python for a function that has no twin, or else for its package."""
    rows = [row for row in elsewhere() if any(_fits(name, each) for each in row["names"])]
    rows += [row for row in elsewhere() if package in row.get("packages", ())]
    return Advice(name, rows[0]["python"], rows[0]["difference"]) if rows else None


def _held_as(shape: str) -> str:
    """A field's shape, which twins/declarations.py explains, in words."""
    if shape in FIELDS or shape == "fit":
        return "a result with fields of its own"
    axes = [word for word in shape.split() if word in ("classes", "rows", "names", "plain")]
    usual = ("a single value", "a Series", "a DataFrame")[len(axes)]
    return _HELD_AS.get(shape, "an array" if set(axes) == {"plain"} else usual)


def _field(name: str) -> Advice | None:
    holders: dict[str, list[str]] = {}
    for result, fields in FIELDS.items():
        if name in fields:
            holders.setdefault(_held_as(fields[name]), []).append(result)
    note = " ".join(f"From {', '.join(each)}, it is {held}." for held, each in holders.items())
    python = re.sub("(?<=[a-z])Class$", "_class", python_name(name))
    if makers := ", ".join(maker for maker, keys in _BY_KEY.items() if name in keys.split()):
        note += f' From {makers}, it is read as result["{name}"].'
    spelling = f"result.{python}" if holders else f'result["{name}"]'
    return Advice(f"${name}", spelling, note.strip()) if note else None


def _of_plotnine(name: str) -> Advice | None:
    note = next(note for start, note in _IN_PLOTNINE.items() if name.startswith(start))
    twin = "theme_bw" if name == "theme_test" else name.replace("colour", "color")
    advice = Advice(name, f"p9.{twin}", f"p9 is plotnine. {note}")
    return advice if name in LAYERS | PARTS | INNER else None


def _of_package(package: str) -> Advice | None:
    """Its functions that are listed here, and the usual Python for the rest."""
    own = [entry for entry in entries() if package in entry.package.split()]
    others = advice_for("", package)
    if not own:
        return others and replace(others, name=package)
    note = f"Look up each function by name: {', '.join(entry.name for entry in own[:12])}"
    note += f" and {len(own) - 12} more." if own[12:] else "."
    if any(entry.twin for entry in own):
        rest = f" For its other functions: {others.spelling}." if others else ""
        return Advice(package, "import rdiscrim as rd", note + rest)
    return Advice(package, others.spelling if others else "pandas and rdiscrim.base", note)


def _answer(name: str) -> Entry | Advice | None:
    package, _, bare = name.rpartition("::")
    field = bare.removeprefix("$")
    if field != bare:
        return entry_for(name) or _field(field)
    if package:
        return entry_for(name) or _of_plotnine(bare) or advice_for(bare, package.rstrip(":"))
    found = entry_for(name) or _of_plotnine(name) or advice_for(name) or _of_package(name)
    return found or (_answer(f"${name}") if name else None)


def _answers_in(code: str) -> list[Entry | Advice]:
    """A `$` that is no result's field is taken for a column, and passed over."""
    if loaded := _LOADED.match(code):
        return [each for each in [_of_package(loaded[1]) or advice_for("library")] if each]
    used = dict.fromkeys(map("".join, _USED.findall(_TEXT_OR_COMMENT.sub("", code))))
    names = [name for name in used if name not in _TOO_PLAIN] or list(used)
    answers = {name: _answer(name) for name in names}
    if not any(answers.values()):
        return []
    unknown = "Nothing is listed under this name. `rdiscrim migrate` would run it in R."
    called = [name for name in names if answers[name] or not name.startswith("$")]
    return [answers[name] or Advice(name, "?", unknown) for name in called]


def _near(name: str) -> list[str]:
    """The names of entries that list this one as related, or that look much like it."""
    key = _key(name.rpartition("::")[2])
    known = {
        _key(term): entry.name
        for entry in entries()
        for term in (entry.name, *entry.terms, *entry.related, entry.twin or entry.name)
    }
    shortest = 4 if key.isascii() else 2  # a shorter part is in too many names to tell anything
    near = difflib.get_close_matches(key, known, 3, 0.85)
    near += [term for term in known if len(key) >= shortest and key in term]
    near += sorted((t for t in known if not t.isascii() and t in key), key=len, reverse=True)
    return list(dict.fromkeys(known[term] for term in near))


@overload
def lookup(name: None = ...) -> Catalogue: ...
@overload
def lookup(name: str) -> Entry | Advice | Answers: ...
@checked_arguments()
def lookup(name: str | None = None) -> Entry | Advice | Answers | Catalogue:
    """R's `help`, in reverse: the Python for an R name, or with no name a list of all the twins.

    Parameters
    ----------
    name : an R name, with or without its package; a field such as `fit$scaling`; a Python name; a
        term in Chinese or English; or R code. Any other is an error, which lists the near ones.

    Returns
    -------
    An entry, which prints its signatures and a paired example. For what has no twin, the usual
    Python and how it differs. For code, a tuple with one of these for each function and field.

    >>> rd.lookup("prop.table").python_signature
    'rd.prop_table(x, margin=None)'
    >>> rd.lookup("马氏距离").name
    'mahalanobis'
    >>> [each.spelling for each in rd.lookup("predict(fit, test)$class")]
    ['rd.predict', 'prediction.class_']
    """
    if name is None:
        return Catalogue(entries())
    typed = unicodedata.normalize("NFKC", str(name)[:_LONGEST]).strip()
    function = typed.partition("(")[0][:200]
    found = entry_for(typed) if "(" in typed else _answer(typed)
    answers = [found] if found else _answers_in(typed)
    if answers:
        return answers[0] if len(answers) == 1 else Answers(answers)
    near = _near(function)
    hint = f" Other functions with near names or uses: {listing(near, 4)}." if near else ""
    raise RDiscrimError(
        f"no Python twin is listed for '{name!s:.60}'.{hint} With no name, lookup lists them all."
    )
