"""data.table's `fread`, for regular files. Where it would drop lines, this stops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.files.column_classes import ColumnClasses, classes_by_column
from rdiscrim.files.dialect import SPACES, Dialect
from rdiscrim.files.exact.cell_types import Form, fread_forms, guessed_form
from rdiscrim.files.exact.contract import Contract
from rdiscrim.files.exact.fields import Fields, first_fields, lines_of, of_width, rows_between
from rdiscrim.files.options import Options
from rdiscrim.files.records import Chunk, is_filled
from rdiscrim.files.syntactic_names import make_names
from rdiscrim.files.text import Source
from rdiscrim.inputs.annotations import FileLike

_SEPARATORS = (",", "|", ";", "\t", " ")
_SAMPLE = 100  # lines


def _dialect(sep: str, quote: str, strip: bool) -> Dialect:
    return Dialect(SPACES if sep == " " else sep, quote, "", strip, " ")


def _separator(source: Source, quote: str, skip: int) -> str:
    """The one that gives the first lines the most fields, and each the same number."""
    counts, uneven = {}, []
    for sep in _SEPARATORS:
        try:
            lengths = lines_of(source, _dialect(sep, quote, True), skip, _SAMPLE).lengths
        except RDiscrimError:  # its quotes do not pair up under this separator
            continue
        lengths = lengths[lengths > 0]
        if (lengths[1:] == lengths[-1]).all() and 0 <= lengths[-1] - lengths[0] <= 1 < lengths[0]:
            counts[sep] = lengths[-1]
        elif lengths.max() > 1 and sep != " ":
            uneven.append(sep)
    if counts.keys() - {" "}:
        counts.pop(" ", None)
    elif uneven:  # reading by it names the line that does not fit
        return uneven[0]
    return max(counts, key=counts.__getitem__, default=",")


def _has_header(lines: Chunk, forms: Sequence[Form]) -> bool:
    """Whether the first line has text above a column of another type, or nothing but text."""
    columns = lines.columns[: lines.lengths[0]]
    bodies = [cells[1:] for cells in columns if guessed_form(cells[:1], forms) is None]
    return len(bodies) == len(columns) or any(
        is_filled(body).any() and guessed_form(body, forms) for body in bodies
    )


def _decimal_mark(lines: Chunk) -> str:
    """A comma, if more columns are numbers with it than with a point."""

    def numeric(dec: str) -> int:
        forms = fread_forms(dec)
        return sum(bool(guessed_form(cells[1:_SAMPLE], forms)) for cells in lines.columns)

    return "," if numeric(",") > numeric(".") else "."


def _positions(wanted: Sequence[str | int] | str | int, names: list[str], file: str) -> list[int]:
    found = []
    for each in [wanted] if isinstance(wanted, str | int) else wanted:
        if each not in names and each not in range(1, len(names) + 1):
            raise RDiscrimError(f"{file} has no column {each!r:.60}; it has {listing(names)}.")
        found.append(names.index(each) if isinstance(each, str) else int(each) - 1)
    return found


def fread(
    file: FileLike | None = None,
    *,
    text: str | None = None,
    sep: str = "auto",
    dec: str = "auto",
    quote: str = '"',
    nrows: float | None = None,
    header: bool | str = "auto",
    na_strings: str | Sequence[str] = "NA",
    strings_as_factors: bool = False,
    skip: int = 0,
    select: Sequence[str | int] | str | int | None = None,
    drop: Sequence[str | int] | str | int = (),
    col_classes: ColumnClasses = None,
    col_names: Sequence[str] | None = None,
    check_names: bool = False,
    strip_white: bool = True,
    blank_lines_skip: bool = False,
    file_encoding: str | None = None,
    **contract: Unpack[Contract],
) -> pd.DataFrame:
    """data.table's `fread`. `select` and `drop` take names, or numbers counting from 1.

    >>> from rdiscrim.base.reading import fread
    >>> fread(text="a;b\\n1;x", numbers=["a"]).to_dict("list")
    {'a': [1.0], 'b': ['x']}
    """
    chosen: dict[str, Any] = {"header": header, "sep": sep, "dec": dec, "nrows": nrows}
    chosen = {name: value for name, value in chosen.items() if value != "auto"}
    given = Options(quote=quote, na_strings=na_strings, skip=skip, **chosen)
    source = Source.of_either(file, text, file_encoding)
    sep = given.sep or _separator(source, quote, given.skip)
    most = None if given.nrows is None else given.nrows + 1
    dialect = _dialect(sep, quote, strip_white)
    lines = lines_of(source, dialect, given.skip, most, list(given.na_strings))
    filled = np.flatnonzero(lines.lengths).tolist()
    lines, width = rows_between(lines, filled[0]), int(lines.lengths[filled[:2]].max())
    if blank_lines_skip:
        lines = lines.where(lines.lengths > 0)
    elif width > 1:  # in a single column, a blank line is a missing value
        lines = rows_between(lines, 0, filled[-1] - filled[0] + 1)
    dec = given.dec or ("." if sep == "," else _decimal_mark(lines))
    forms = fread_forms(dec)
    headed = _has_header(lines, forms) if given.header is None else given.header
    titles = first_fields(lines) if headed else ["" for _ in range(width)]
    if len(titles) == width - 1:  # the first column holds row names
        titles.insert(0, "")
    names = [title or f"V{j + 1}" for j, title in enumerate(titles)]
    body = rows_between(lines, int(headed), given.nrows)
    body = of_width(body, len(names), width == 1, source.name)

    classes, dropped = classes_by_column(col_classes, names), _positions(drop, names, source.name)
    kept = range(len(names)) if select is None else _positions(select, names, source.name)
    kept = [j for j in kept if j not in dropped and classes[j] != "NULL"]
    names = [names[j] for j in kept] if col_names is None else list(col_names)
    if len(names) != len(kept):
        raise RDiscrimError(f"col_names has {len(names)} names for {len(kept)} columns.")
    names = make_names(names) if check_names else names
    fields = Fields(source.name, body.lines, names, [body.columns[j] for j in kept], forms, dec)
    return fields.frame([classes[j] for j in kept], strings_as_factors, contract)
