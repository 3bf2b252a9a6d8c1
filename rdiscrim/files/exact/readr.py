"""readr's `read_csv`, `read_csv2` and `read_tsv`."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Concatenate, Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.column_classes import classes_by_column
from rdiscrim.files.dialect import Dialect
from rdiscrim.files.exact.cell_types import readr_forms
from rdiscrim.files.exact.contract import Contract
from rdiscrim.files.exact.fields import (
    R_BLANKS,
    Fields,
    first_fields,
    lines_of,
    of_width,
    rows_between,
    without,
)
from rdiscrim.files.options import Options
from rdiscrim.files.records import is_filled
from rdiscrim.files.text import Source
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.signatures import P

_CLASSES = {
    "c": "character", "d": "numeric", "i": "integer", "l": "logical", "D": "Date", "T": "POSIXct",
    "_": "NULL", "-": "NULL", "?": None,
}  # fmt: skip


def unique_names(titles: Sequence[str]) -> list[str]:
    """The tidyverse's repair: an empty or repeated name gets its position, as in x...2."""
    names = [re.sub(r"(\.\.\.\d+)+$|^\.\.(\.|\d+)$", "", title) for title in titles]
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name}...{j + 1}" for j, name in enumerate(names)
    ]


def _classes(col_types: str | Mapping[str, str] | None, names: list[str]) -> list[str | None]:
    letters = col_types.values() if isinstance(col_types, Mapping) else col_types or ""
    if unknown := set(letters) - _CLASSES.keys():
        raise RDiscrimError(
            f"col_types {listing(sorted(unknown))} is not supported; there are {''.join(_CLASSES)}."
        )
    classes = [_CLASSES[letter] for letter in letters]
    if isinstance(col_types, Mapping):
        return classes_by_column(dict(zip(col_types, classes, strict=True)), names)
    if classes and len(classes) != len(names):
        raise RDiscrimError(f"col_types has {len(classes)} letters for {len(names)} columns.")
    return classes or [None for _ in names]


def _read(
    marks: tuple[str, str],
    /,
    file: FileLike | None = None,
    col_names: bool | Sequence[str] = True,
    col_types: str | Mapping[str, str] | None = None,
    *,
    na: str | Sequence[str] = ("", "NA"),
    quote: str = '"',
    comment: str = "",
    trim_ws: bool = True,
    skip: int = 0,
    n_max: float | None = None,
    file_encoding: str | None = None,
    text: str | None = None,
    **contract: Unpack[Contract],
) -> pd.DataFrame:
    sep, dec = marks
    rows: Any = n_max
    given = Options(quote=quote, na_strings=na, nrows=rows, skip=skip, comment_char=comment)
    source = Source.of_either(file, text, file_encoding)
    most = None if given.nrows is None else given.nrows + 1
    lines = lines_of(source, Dialect(sep, quote, comment, trim_ws, R_BLANKS), given.skip, most)
    lines = lines.where(lines.lengths > 0)
    if sep == "\t":  # a line of tabs is blank too
        is_used = np.any([is_filled(cells) for cells in lines.columns], axis=0)
        lines = lines.where(is_used | (lines.lengths == 1) | ~is_used.any())
    first = [title.strip(R_BLANKS) if trim_ws else title for title in first_fields(lines)]
    if col_names is True:
        titles = first
    else:
        titles = [] if col_names is False else list(col_names)
        titles = [*titles, *(f"X{j + 1}" for j in range(len(titles), len(first)))][: len(first)]
    names = unique_names(titles)
    body = rows_between(lines, int(col_names is True), given.nrows)
    body = of_width(body, len(names), True, source.name)
    columns = [
        without(pc.utf8_trim(cells, R_BLANKS) if trim_ws else cells, given.na_strings)
        for cells in body.columns
    ]
    forms = readr_forms(dec) if len(body) else []  # without rows, every column is text
    fields = Fields(source.name, body.lines, names, columns, forms, dec)
    return fields.frame(_classes(col_types, names), False, contract)


def _reader(
    read: Callable[Concatenate[tuple[str, str], P], pd.DataFrame], name: str, sep: str, dec: str
) -> Callable[P, pd.DataFrame]:
    reader: Any = functools.partial(read, (sep, dec))
    reader.__name__ = f"readr_{name}"
    reader.__doc__ = (
        f"readr's `{name}`. `col_types` are its letters: one string, or a dict by column."
    )
    return reader


readr_read_csv = _reader(_read, "read_csv", ",", ".")
readr_read_csv2 = _reader(_read, "read_csv2", ";", ",")
readr_read_tsv = _reader(_read, "read_tsv", "\t", ".")
