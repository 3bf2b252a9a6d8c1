"""R's `read.table`, and its variants with other defaults."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from types import EllipsisType
from typing import Any, Unpack

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.column_classes import ColumnClasses, classes_by_column
from rdiscrim.files.dialect import Dialect
from rdiscrim.files.exact.cell_types import typed, utils_forms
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
from rdiscrim.files.records import Chunk
from rdiscrim.files.syntactic_names import make_names
from rdiscrim.files.text import Source
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.rformat import label

_SEEN = 5  # the lines from which R counts the columns
INTEGERS = "r_integers"  # the attribute that lists, one a line, the columns that R holds so


def _is_blank(lines: Chunk) -> Any:
    """A line of nothing but "" is blank too."""
    is_empty = np.asarray(pc.equal(lines.columns[0].fill_null(""), ""))
    return (lines.lengths <= 1) & is_empty


def _titles(source: Source, dialect: Dialect, line: int) -> list[str]:
    """The header, whose fields R trims unless they are quoted."""
    return first_fields(lines_of(source, replace(dialect, strip=True), line - 1, 1))


def _names(titles: list[str], width: int, has_row_names: bool, fill: bool, file: str) -> list[str]:
    if len(titles) + has_row_names < width:
        raise RDiscrimError(
            f"more columns than column names: {file} has {width} columns and {len(titles)} names."
        )
    if len(titles) > width and not fill:
        raise RDiscrimError(
            f"more column names than columns: {file} has {width} columns and {len(titles)} names."
        )
    return titles


def _row_labels(fields: Fields, j: int, as_written: bool) -> list[str | None]:
    """R types the column first, so 01 names the row 1, unless the header left it out."""
    values = typed(fields.columns[j], fields.forms, "text" if as_written else None, str, fields.dec)
    if values.dtype.kind == "f" and (values % 1 == 0).all() and (abs(values) < 2**31).all():
        values = values.astype(int)
    return [None if pd.isna(value) else label(value) for value in values]


def _integer_columns(frame: pd.DataFrame, fields: Fields, classes: Sequence[Any]) -> list[str]:
    """R goes by how the numbers are written, so 2.0 is a double."""
    found = []
    for name, cells, given in zip(fields.names, fields.columns, classes, strict=True):
        values = frame.get(name)
        if given not in (None, "integer") or values is None or values.ndim > 1:
            continue
        is_whole = values.dtype.kind == "f" and not (values > np.floor(values)).any()
        if is_whole and not pc.any(pc.match_substring_regex(cells, r"[^-+\d\s]")).as_py():
            found.append(name)
    return found


def row_index(labels: Sequence[str | None], count: int, file: str) -> pd.Index[Any]:
    index = pd.Index(labels)
    if len(index) != count:
        raise RDiscrimError(f"invalid 'row_names' length: {len(index)} for {count} rows.")
    if len(repeated := index[index.duplicated()].unique()):
        raise RDiscrimError(
            f"duplicate 'row.names' are not allowed: {file} repeats {listing(repeated)}."
        )
    if index.hasnans:
        raise RDiscrimError(f"missing values in 'row.names' are not allowed, and {file} has one.")
    return index


def _naming_column(row_names: str | float, names: list[str], file: str) -> int:
    if row_names in names:
        return names.index(str(row_names))
    if row_names in range(1, len(names) + 1):
        return int(row_names) - 1
    raise RDiscrimError(
        f"invalid 'row_names' {row_names!r:.60}: give the name or number of one of {file}'s "
        f"columns {listing(names)}."
    )


def read_table(
    file: FileLike | None = None,
    header: bool | None = None,
    sep: str = "",
    quote: str = "\"'",
    dec: str = ".",
    *,
    row_names: str | int | Sequence[str] | EllipsisType | None = ...,
    col_names: Sequence[str] | None = None,
    na_strings: str | Sequence[str] = "NA",
    col_classes: ColumnClasses = None,
    nrows: int = -1,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    blank_lines_skip: bool = True,
    comment_char: str = "#",
    strings_as_factors: bool = False,
    file_encoding: str | None = None,
    text: str | None = None,
    named_rows: bool = False,
    **contract: Unpack[Contract],
) -> pd.DataFrame:
    """R's `read.table`. Without `header`, there is one if the first line is one field short.

    `row_names` is a column's name, its number counting from 1, the names themselves, or None for
    R's NULL. A given `header` that is one short names the rows only with `named_rows`.

    >>> from rdiscrim.base.reading import read_table
    >>> read_table(text="x y\\na 1 2\\nb 3 4", numbers=["x"]).to_dict()
    {'x': {'a': 1.0, 'b': 3.0}, 'y': {'a': 2.0, 'b': 4.0}}
    """
    given = Options(header, sep, quote, dec, col_names, na_strings, nrows, skip, check_names, fill)
    given = replace(given, strip_white=strip_white, comment_char=comment_char)
    source, fill = Source.of_either(file, text, file_encoding), bool(fill or not blank_lines_skip)
    dialect = Dialect(sep, quote, comment_char, strip_white, R_BLANKS, inner_quotes=True)
    most = None if not given.nrows else given.nrows + 1
    lines = lines_of(source, dialect, given.skip, most)
    if blank_lines_skip:
        lines = lines.where(~_is_blank(lines))
    if not len(lines):
        raise RDiscrimError(f"no lines available in input: {source.name} is empty.")
    width = int(lines.lengths[:_SEEN].max())
    has_row_names = bool(lines.lengths[0] == width - 1) and given.header is not False
    header = has_row_names if given.header is None else given.header
    if given.col_names is not None:
        titles = list(given.col_names)
    elif header:
        titles = _titles(source, dialect, int(lines.lines[0]))
    else:
        titles = [f"V{j + 1}" for j in range(width)]
    names = _names(titles, width, has_row_names, fill, source.name)
    names = ["row.names"] * has_row_names + (make_names(names) if check_names else names)
    body = rows_between(lines, int(header), given.nrows or None)
    body = of_width(body, len(names), fill, source.name)
    columns = [without(cells, given.na_strings) for cells in body.columns]
    fields = Fields(source.name, body.lines, names, columns, utils_forms(dec), dec)

    classes, labels = classes_by_column(col_classes, names), None
    if has_row_names:
        classes[0] = classes[0] or "character"
    if row_names is ...:
        if has_row_names and given.header and not named_rows:
            raise RDiscrimError(
                f"{source.name} has one name fewer than columns, so R would take the first column "
                "as row names. Give that column a name. If it does name the rows, migrate the "
                "script on this file, which passes named_rows=True."
            )
        row_names = 1 if has_row_names else None
    if isinstance(row_names, str | int | float | np.number):
        j = _naming_column(row_names, names, source.name)
        labels, classes[j] = _row_labels(fields, j, classes[j] == "character"), "NULL"
    elif row_names is not None:
        labels = list(map(label, row_names))
    frame = fields.frame(classes, strings_as_factors, contract)
    frame.attrs[INTEGERS] = "\n".join(_integer_columns(frame, fields, classes))
    return frame if labels is None else frame.set_axis(row_index(labels, len(frame), source.name))


def read_csv(
    file: FileLike | None = None,
    header: bool = True,
    sep: str = ",",
    quote: str = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **others: Any,
) -> pd.DataFrame:
    """R's `read.csv`. The other arguments, and the contract, are those of `read_table`.

    >>> from rdiscrim.base.reading import read_csv
    >>> read_csv(text="id,net income\\n007,1", texts=["id"]).to_dict("list")
    {'id': ['007'], 'net.income': [1.0]}
    """
    return read_table(file, header, sep, quote, dec, fill=fill, comment_char=comment_char, **others)


def read_csv2(
    file: FileLike | None = None,
    header: bool = True,
    sep: str = ";",
    quote: str = '"',
    dec: str = ",",
    fill: bool = True,
    comment_char: str = "",
    **others: Any,
) -> pd.DataFrame:
    """R's `read.csv2`, for semicolons and decimal commas."""
    return read_csv(file, header, sep, quote, dec, fill, comment_char, **others)


def read_delim(
    file: FileLike | None = None,
    header: bool = True,
    sep: str = "\t",
    quote: str = '"',
    dec: str = ".",
    fill: bool = True,
    comment_char: str = "",
    **others: Any,
) -> pd.DataFrame:
    """R's `read.delim`, for tabs."""
    return read_csv(file, header, sep, quote, dec, fill, comment_char, **others)
