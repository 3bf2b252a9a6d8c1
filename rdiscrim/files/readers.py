"""R's `read.csv` and `read.table`, and readxl's `read_excel`."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, Concatenate

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.files.column_classes import KINDS, ColumnClasses, classes_by_column, converted
from rdiscrim.files.delimited import text_table
from rdiscrim.files.dialect import SPACES
from rdiscrim.files.options import Options
from rdiscrim.files.records import trimmed
from rdiscrim.files.table import Table
from rdiscrim.files.text import Source
from rdiscrim.files.workbooks import sheet_table
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.inputs.cells import first_bad_cell
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.signatures import P, checked_arguments


def _row_name_column(table: Table, row_names: str | int | None) -> int | None:
    if row_names is None:
        return 0 if table.row_names else None
    if isinstance(row_names, str) and row_names in table.names:
        return table.names.index(row_names)
    if isinstance(row_names, int) and 1 <= row_names <= len(table.names):
        return row_names - 1
    raise RDiscrimError(
        f"invalid 'row_names' {row_names!r:.60}{suggestion(str(row_names), table.names) or '.'} "
        "Give a column's name or, as in R, its number counting from 1."
    )


def _row_index(table: Table, names: Sequence[str], count: int) -> pd.Index[Any]:
    index = pd.Index(names)
    if len(index) != count:
        raise RDiscrimError(f"invalid 'row_names' length: {len(index)} for {count} rows.")
    if len(repeated := index[index.duplicated()].unique()):
        hint = " Its header is one name short, so add the missing name." if table.row_names else ""
        raise RDiscrimError(
            f"duplicate 'row.names' are not allowed: {table.name} repeats "
            f"{listing(repeated)}.{hint}"
        )
    return index


def _read(
    table: Table,
    row_names: str | int | Sequence[str] | None,
    col_classes: ColumnClasses,
    strings_as_factors: bool,
) -> pd.DataFrame:
    classes = classes_by_column(col_classes, table.names)
    strings_as_factors = as_flag(strings_as_factors, "strings_as_factors")
    listed = None
    if isinstance(row_names, np.generic):
        row_names = row_names.item()
    if row_names is not None and not isinstance(row_names, str | int | float):
        listed, row_names = row_names, None
    naming = _row_name_column(table, row_names)
    wanted = [j for j, name in enumerate(classes) if j != naming and name != "NULL"]
    chunk = table.whole()
    frame = table.frame(chunk, {j: KINDS[classes[j]] for j in wanted})
    for position, j in enumerate(wanted):
        name = classes[j]
        if name is None and not strings_as_factors:
            continue
        column = frame.iloc[:, position].set_axis(chunk.lines)
        if name or (column.dtype.kind == "O" and first_bad_cell(column) is None):
            frame.isetitem(position, converted(column, name or "factor", table.name).array)
    if listed is None and naming is not None:
        listed = trimmed(chunk.columns[naming]).to_pylist()
    if listed is not None:
        frame.index = _row_index(table, listed, len(frame))
    return frame


_TEXT_PARAMETERS = """
    Parameters
    ----------
    file, text : a path or an open file, which may be compressed; or the content itself.
    header, sep, dec : as in R. One that is not given is worked out only if R's default fails, gives
        one column, or turns numbers into text.
    row_names : a column's name, its number counting from 1, or the names themselves.
    col_classes : R's `colClasses`: one class, a list, or a dict by column.
    file_encoding : needed unless the file is UTF-8 or has a byte-order mark: "gbk", "cp1252"…
    quote, col_names, na_strings, nrows, skip, check_names, fill, strip_white, comment_char,
    strings_as_factors : as in R.
    empty_as_na : whether an empty cell in a text column is missing. If False it is "", as in R.

    Returns
    -------
    A DataFrame with R's names and types. A bad cell in a numeric column leaves the column as text,
    and is reported with its line once a model uses the column.
"""


def _read_text(
    usual_sep: str,
    /,
    file: FileLike | None = None,
    header: bool | None = None,
    sep: str | None = None,
    quote: str | None = None,
    dec: str | None = None,
    *,
    row_names: str | int | Sequence[str] | None = None,
    col_names: Sequence[str] | None = None,
    na_strings: str | Sequence[str] | None = None,
    col_classes: ColumnClasses = None,
    nrows: int | None = None,
    skip: int = 0,
    check_names: bool = True,
    fill: bool | None = None,
    strip_white: bool = False,
    comment_char: str | None = None,
    strings_as_factors: bool = False,
    file_encoding: str | None = None,
    text: str | None = None,
    empty_as_na: bool = True,
) -> pd.DataFrame:
    source = Source.of_either(file, text, file_encoding)
    options = Options(
        header, sep, quote, dec, col_names, na_strings, nrows, skip, check_names, fill,
        strip_white, comment_char, usual_sep, empty_as_na,
    )  # fmt: skip
    return _read(text_table(source, options), row_names, col_classes, strings_as_factors)


def _text_reader(
    read_text: Callable[Concatenate[str, P], pd.DataFrame],
    name: str,
    usual_sep: str,
    summary: str,
    example: str,
) -> Callable[P, pd.DataFrame]:
    """`read_text` is an argument so that type checkers see its parameters."""
    read: Any = functools.partial(read_text, usual_sep)
    read.__name__, read.__qualname__, read.__module__ = name, name, __name__
    read.__annotations__ = read_text.__annotations__
    read.__doc__ = f"{summary}\n{_TEXT_PARAMETERS}{example}"
    return checked_arguments(name.replace("_", "."))(read)


read_csv = _text_reader(
    _read_text,
    "read_csv",
    ",",
    "R's `read.csv`, `read.csv2` and `read.delim`: a text file with a header.",
    """
    >>> rd.read_csv(text="net income;ok\\n1,5;T\\n-0,25;F").to_dict("list")
    {'net.income': [1.5, -0.25], 'ok': [True, False]}
    """,
)
read_table = _text_reader(
    _read_text,
    "read_table",
    SPACES,
    "R's `read.table`: fields between white space, `#` for comments, and usually no header.",
    """
    >>> rd.read_table(text="1 2\\n3 4").to_dict("list")
    {'V1': [1, 3], 'V2': [2, 4]}
    """,
)


@checked_arguments("read_excel")
def read_excel(
    path: FileLike,
    sheet: str | int | None = None,
    range: str | None = None,
    col_names: bool | Sequence[str] | None = None,
    col_types: ColumnClasses = None,
    na_strings: str | Sequence[str] | None = None,
    trim_ws: bool = True,
    skip: int = 0,
    nrows: int | None = None,
    *,
    header: bool | None = None,
    dec: str | None = None,
    row_names: str | int | Sequence[str] | None = None,
    check_names: bool = True,
    strings_as_factors: bool = False,
) -> pd.DataFrame:
    """readxl's `read_excel`, for .xlsx, .xls, .xlsb and .ods. It needs the extra `excel`.

    Parameters
    ----------
    path : the workbook.
    sheet : a name, or a number counting from 1; by default, the first that holds a table.
    range : the cells to read, such as "B3:F40", "Sheet2!B3:F40" or "B:F".
    col_names : whether the first row names the columns; or their names, if it does not.
    col_types : "text", "numeric", "logical", "date", "skip" or "guess": one, a list or a dict.
    na_strings, nrows : readxl's `na` and `n_max`, whose names work too.
    trim_ws, skip : as in readxl.
    header, dec, row_names, check_names, strings_as_factors : as for `read_csv`.

    Returns
    -------
    A DataFrame whose columns have their cells' types. An error cell is missing.

    >>> rd.datasets.iris().to_excel("iris.xlsx", index=False)
    >>> rd.read_excel("iris.xlsx", range="A1:C11").shape
    (10, 3)
    """
    if header is None and col_names is not None:
        header = col_names is True
    options = Options(
        header,
        dec=dec,
        col_names=None if isinstance(col_names, bool) else col_names,
        na_strings=na_strings,
        nrows=nrows,
        skip=skip,
        check_names=check_names,
        strip_white=trim_ws,
    )
    table = sheet_table(Source.of(path), options, sheet, range)
    if col_names is False:
        table.names = [f"...{j + 1}" for j in table.data_columns()]
    return _read(table, row_names, col_types, strings_as_factors)
