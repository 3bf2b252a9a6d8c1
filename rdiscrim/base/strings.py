"""Splitting text, the parts of paths, and stringr's functions, in which NA stays NA."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.coercion import as_text
from rdiscrim.base.patterns import compiled, compiled_like_perl, substitution
from rdiscrim.base.text import each_text, paste
from rdiscrim.base.values import Values, Vector, as_vector, is_single, shaped_like, to_one_length
from rdiscrim.errors import RDiscrimError, StopError, listing
from rdiscrim.files.documents import as_path
from rdiscrim.files.syntactic_names import make_names


def strsplit(x: Values, split: str, fixed: bool = False) -> list[Vector]:
    """Each text's pieces. As in R, an empty piece at the end is left out."""
    if split and not fixed and re.search(r"(?<![\[\\])[\^$]", split):
        raise RDiscrimError(f"R would try the anchor in '{split}' again after each piece.")
    pattern = compiled(split, False, fixed) if split else None

    def pieces(text: str) -> list[str]:
        found = pattern.split(text)[:: pattern.groups + 1] if pattern else list(text)
        return found[:-1] if found[-1:] == [""] else found

    return [
        pd.Series([t] if pd.isna(t) else pieces(t), dtype=object) for t in as_text(as_vector(x))
    ]


def _whether(function: Callable[[str], bool], x: Values) -> Values:
    return shaped_like(as_vector(each_text(function, as_vector(x))).astype("boolean"), x)


def startswith(x: Values, prefix: str) -> Values:
    """R's `startsWith`."""
    return _whether(lambda text: text.startswith(prefix), x)


def endswith(x: Values, suffix: str) -> Values:
    """R's `endsWith`."""
    return _whether(lambda text: text.endswith(suffix), x)


def file_path_sans_ext(x: Values) -> Values:
    """A path without its extension."""
    return each_text(lambda text: re.sub(r"(?<=[^.])\.[^\W_]+\Z", "", text), x)


def file_ext(x: Values) -> Values:
    """A path's extension, without the dot."""
    return each_text(lambda text: "".join(re.findall(r"\.([^\W_]+)\Z", text)), x)


def dirname(path: Values) -> Values:
    """All but the last part of a path."""
    return each_text(
        lambda text: text and (posixpath.dirname(text.rstrip("/") or "/") or "."), path
    )


def valid_names(x: Values, unique: bool = False) -> Vector:
    """R's `make.names`."""
    texts = list(paste(as_vector(x)))
    return pd.Series(
        make_names(texts) if unique else [make_names([t])[0] for t in texts], dtype=str
    )


def read_lines(file: str) -> Vector:
    """The lines of a text file in UTF-8."""
    with open(as_path(file), encoding="utf-8") as lines:
        return pd.Series([line.removesuffix("\n") for line in lines], dtype=str)


def str_detect(string: Values, pattern: str, fixed: bool = False) -> Values:
    """Whether each text has a match."""
    found = compiled_like_perl(pattern, fixed)
    return _whether(lambda text: bool(found.search(text)), string)


def str_starts(string: Values, pattern: str, fixed: bool = False) -> Values:
    """Whether each text begins with a match."""
    found = compiled_like_perl(pattern, fixed)
    return _whether(lambda text: bool(found.match(text)), string)


def str_split(string: Values, pattern: str, fixed: bool = False) -> list[Vector]:
    """Each text's pieces, also an empty one at the end."""
    found = compiled_like_perl(pattern, fixed)
    texts = as_text(as_vector(string))
    pieces = ([t] if pd.isna(t) else found.split(t)[:: found.groups + 1] for t in texts)
    return [pd.Series(each, dtype=object) for each in pieces]


def str_replace(
    string: Values, pattern: str, replacement: str, count: int = 1, fixed: bool = False
) -> Values:
    """Replace the first match, or with `count=0` all."""
    found, new = compiled_like_perl(pattern, fixed), substitution(replacement, fixed)
    return each_text(lambda text: found.sub(new, text, count=count), string)


def str_extract(string: Values, pattern: str, fixed: bool = False) -> Values:
    """The first match, or NA."""
    found = compiled_like_perl(pattern, fixed)
    return each_text(lambda text: first[0] if (first := found.search(text)) else None, string)


def str_sub(string: Values, start: int = 1, end: int = -1) -> Values:
    """The characters from `start` to `end`. Negative ones count from the last."""
    first, stop = int(start) - (start > 0), int(end) if end >= 0 else int(end) + 1 or None
    return each_text(lambda text: text[first:stop], string)


def str_trim(string: Values) -> Values:
    """Without white space of any script at either end."""
    return each_text(str.strip, string)


def str_squish(string: Values) -> Values:
    """`str_trim`, with each run of white space inside as one space."""
    return each_text(lambda text: " ".join(text.split()), string)


def str_pad(string: Values, width: int, side: str = "left", pad: str = " ") -> Values:
    """Each text at least so wide, padded on the "left", the "right" or "both" sides."""

    def padded(text: str) -> str:
        count = max(int(width) - rformat.width(text), 0)
        before = {"left": count, "right": 0, "both": count // 2}[side]
        return pad * before + text + pad * (count - before)

    return each_text(padded, string)


def str_c(*parts: Values, sep: str = "") -> Values:
    """`paste`, with NA where any part is missing."""
    vectors = to_one_length(part for part in parts if part is not None)
    texts = paste(*vectors, sep=sep).mask(np.any([each.isna() for each in vectors], axis=0))
    return texts.iloc[0] if all(map(is_single, parts)) else texts


def match_arg(arg: Values, choices: Values) -> str:
    """R's `match.arg`: the choice that `arg` names or begins. None or all is the first."""
    known, given = list(map(str, as_vector(choices))), list(map(str, as_vector(arg)))
    if arg is None or given == known:
        return known[0]
    begun = [each for each in known if len(given) == 1 and given[0] and each.startswith(given[0])]
    if begun and (len(begun) == 1 or given[0] in begun):
        return given[0] if given[0] in begun else begun[0]
    raise StopError(f"the argument is {listing(given)}, and must be one of {listing(known)}.")
