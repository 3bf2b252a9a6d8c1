"""R's `format` and its kin, which give a whole vector one layout."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.coercion import as_text, integer_text, shown_digits
from rdiscrim.base.values import Values, Vector, as_vector, kind_of, not_null, numbers, shaped_like
from rdiscrim.errors import RDiscrimError

_ALWAYS = 1000  # a `scipen` that no number's width outweighs


def _marked(text: str, mark: str) -> str:
    """With the mark between the thousands of the number's whole part."""
    return re.sub(r"\d+", lambda digits: re.sub(r"\B(?=(\d{3})+$)", mark, digits[0]), text, count=1)


def _is_integer(x: Values) -> bool:
    return pd.api.types.is_integer_dtype(x.dtype if hasattr(x, "dtype") else as_vector(x).dtype)


def _padded(texts: list[str], width: int, x: Values) -> Values:
    """A negative width pads on the right."""
    pad = rformat.left if width < 0 else rformat.right
    return shaped_like(pd.Series([pad(text, abs(width)) for text in texts], dtype=str), x)


def _doubles(vector: Vector, digits: int, nsmall: int, scipen: int, na: str) -> list[str]:
    texts = rformat.numbers(vector, digits, scipen)
    for at, (text, value) in enumerate(zip(texts, vector, strict=True)):
        if np.isnan(value):
            texts[at] = na
        elif np.isfinite(value) and "e" not in text and len(text.partition(".")[2]) < nsmall:
            texts[at] = f"{value:.{nsmall}f}"
    return texts


def format_(
    x: Values,
    digits: int | None = None,
    nsmall: int = 0,
    big_mark: str = "",
    na: str = "NA",
    width: int = 0,
    scientific: bool | None = None,
    trim: bool = False,
) -> Values:
    """R's `format` of numbers: all get the same decimals, and unless `trim` the same width."""
    vector = as_vector(not_null(x))
    if kind_of(vector) not in ("number", "missing") and vector.notna().any():
        raise RDiscrimError(f"format_ takes numbers, and this is of the kind {kind_of(vector)}.")
    if _is_integer(x):
        texts = list(integer_text(vector).fillna("NA"))
    else:
        scipen = {None: 0, True: -_ALWAYS, False: _ALWAYS}[scientific]
        shown = int(shown_digits() if digits is None else digits)
        texts = _doubles(numbers(vector), shown, int(nsmall), scipen, na)
    texts = [_marked(text, big_mark) for text in texts]
    return _padded(texts, 0 if trim else max([int(width), *map(len, texts)]), x)


def format_text(x: Values, width: int = 0, justify: str = "left") -> Values:
    """R's `format` of text, which pads it to the widest. A Chinese character counts twice."""
    texts = list(as_text(as_vector(not_null(x))).fillna("NA"))
    if not all(text.isprintable() and "\\" not in text for text in texts):
        raise RDiscrimError("a text has a backslash or a control character, which R counts twice.")
    size = max([int(width), *map(rformat.width, texts)])
    return _padded(texts, size if justify == "right" else -size, x)


def format_c(
    x: Values,
    digits: int | None = None,
    format: str | None = "f",
    big_mark: str = "",
    width: int | None = None,
    flag: str = "",
    na: str = "NA",
) -> Values:
    """R's `formatC` of numbers. The format None is "d" for integers, and otherwise "g"."""
    vector, format = numbers(as_vector(x)), format or ("d" if _is_integer(x) else "g")
    if format == "d" and ((vector % 1 > 0) | (abs(vector) >= 2**31)).any():
        raise RDiscrimError('the format "d" takes integers, and R\'s versions differ on others.')
    size = int(width or (0 if digits is None else digits + (width is None)))
    size = -abs(size) if flag == "-" else size
    precision = "" if format == "d" else f".{4 if digits is None else int(digits)}"
    field = f"%{flag}{size if flag == '0' else ''}{precision}{format}"
    words = {"nan": na, "inf": "Inf", "-inf": "-Inf"}  # which R pads to the widest that occurs
    widest = max((len(words[str(each)]) for each in vector if str(each) in words), default=0)
    pad = rformat.left if size < 0 else rformat.right
    texts = [
        pad(words[str(each)], widest) if str(each) in words else _marked(field % each, big_mark)
        for each in vector
    ]
    return _padded(texts, size, x)


def pretty_num(x: Values, big_mark: str = "", na: str = "NA") -> Values:
    """R's `prettyNum`, which formats each number by itself."""
    vector = as_vector(x)
    texts = as_text(integer_text(vector) if _is_integer(x) else vector, shown_digits(), na)
    return _padded([_marked(text, big_mark) for text in texts.fillna(na)], 0, x)


def format_pval(p: float, digits: int = 5, eps: float = 2.0**-52) -> str:
    """R's `format.pval` of one p-value. One below `eps` is given as less than that."""
    if not p < eps:
        return rformat.number(p, int(digits))
    shown = max(1, int(digits) - 2)
    return f"<{' ' * (shown > 1)}{rformat.number(eps, shown)}"


def percent(share: float, decimals: int = 0) -> str | float:
    """scales' `percent` of one number."""
    if not np.isfinite(share):
        return as_text(share)
    accuracy = 10.0**-decimals
    rounded = np.round(share / (accuracy / 100)) * (accuracy / 100)
    return _marked(f"{100 * rounded + 0:.{decimals}f}%", " ")
