"""R's `read.csv` and `read.table`, and readxl's `read_excel`."""

from __future__ import annotations

import io
from collections.abc import Sequence
from typing import Any

import pandas as pd

from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.files.layout import make_names
from rdiscrim.files.records import BLANKS
from rdiscrim.files.table import Options, Table
from rdiscrim.files.text import Source
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.inputs.cells import first_bad_cell
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.scalars import as_count
from rdiscrim.signatures import checked_arguments


def _row_name_column(table: Table, row_names: str | int | None) -> int | None:
    if row_names is None:
        return 0 if table.layout.row_names else None
    if isinstance(row_names, str) and row_names in table.names:
        return table.names.index(row_names)
    if isinstance(row_names, int) and 1 <= row_names <= len(table.names):
        return row_names - 1
    raise RDiscrimError(
        f"invalid 'row_names' {row_names!r:.60}{suggestion(str(row_names), table.names) or '.'} "
        "Give a column's name or, as in R, its number counting from 1."
    )


def _read(
    table: Table,
    row_names: str | int | None,
    col_names: Sequence[str] | None,
    nrows: int | None,
    check_names: bool,
    strings_as_factors: bool,
) -> pd.DataFrame:
    if col_names is not None:
        first, given = int(table.layout.row_names), list(map(str, col_names))
        if len(given) != len(table.names) - first:
            raise RDiscrimError(
                f"col_names has {len(given)} names for {len(table.names) - first} columns."
            )
        table.names[first:] = make_names(given) if check_names else given
    chunk = table.chunk(None if nrows is None else as_count(nrows, "nrows"))
    naming = _row_name_column(table, row_names)
    frame = table.frame(chunk, dict.fromkeys(j for j in range(len(table.names)) if j != naming))
    if naming is not None:
        frame.index = pd.Index([str(cell.strip(BLANKS)) for cell in chunk.columns[naming]])
        if len(repeated := frame.index[frame.index.duplicated()].unique()):
            raise RDiscrimError(
                f"duplicate 'row.names' are not allowed: {table.name} repeats {listing(repeated)}."
                + " Its header is one name short, so add the missing name." * (row_names is None)
            )
    for j in range(frame.shape[1]) if strings_as_factors else ():
        if frame.dtypes.iloc[j].kind == "O" and first_bad_cell(frame.iloc[:, j]) is None:
            factor = as_factor(frame.iloc[:, j])
            frame.isetitem(j, pd.Categorical.from_codes(factor.codes, factor.levels))
    return frame


def _text_reader(name: str, usually_headed: bool, doc: str) -> Any:
    def read(
        file: FileLike | None = None,
        header: bool | None = None,
        sep: str | None = None,
        quote: str | None = None,
        dec: str | None = None,
        *,
        row_names: str | int | None = None,
        col_names: Sequence[str] | None = None,
        na_strings: str | Sequence[str] | None = None,
        nrows: int | None = None,
        skip: int = 0,
        check_names: bool = True,
        fill: bool | None = None,
        strings_as_factors: bool = False,
        file_encoding: str | None = None,
        text: str | None = None,
    ) -> pd.DataFrame:
        source = Source.of(file if text is None else io.StringIO(text), file_encoding)
        if source.is_workbook():
            raise RDiscrimError(f"{source.name} is a workbook, not a text file. Use read_excel.")
        options = Options(
            header, sep, quote, dec, na_strings, skip, fill, check_names, None, usually_headed
        )
        return _read(
            Table(source, options, False),
            row_names,
            col_names,
            nrows,
            check_names,
            strings_as_factors,
        )

    read.__name__ = read.__qualname__ = name
    read.__doc__ = doc
    return checked_arguments(name.replace("_", "."))(read)


read_csv = _text_reader(
    "read_csv",
    True,
    """R's `read.csv` and `read.csv2`: a text file as a DataFrame with R's column names and types.

    The encoding, `sep`, `dec` and `header` are worked out unless given, and a title above the
    header is passed over. `row_names` is a column's name, or its number counting from 1.
    `check_names=False` keeps the header's own spelling. A bad cell in a numeric column leaves the
    column as text, and is reported with its line once a model uses the column.

    Parameters
    ----------
    file, text : a path or an open file; or the content itself.
    header, sep, quote, dec, file_encoding : as in R, but worked out unless given.
    row_names, col_names, na_strings, nrows, skip, check_names, fill, strings_as_factors : as in R.

    Returns
    -------
    A DataFrame.

    >>> rd.read_csv(text="net income;ok\\n1,5;T\\n-0,25;F").to_dict("list")
    {'net.income': [1.5, -0.25], 'ok': [True, False]}
    """,
)
read_table = _text_reader(
    "read_table",
    False,
    """R's `read.table`: the same as `read_csv`, but a first row that could be data is data.

    Parameters
    ----------
    file, text : a path or an open file; or the content itself.
    header, sep, quote, dec, file_encoding : as in R, but worked out unless given.
    row_names, col_names, na_strings, nrows, skip, check_names, fill, strings_as_factors : as in R.

    Returns
    -------
    A DataFrame.

    >>> rd.read_table(text="1 2\\n3 4").to_dict("list")
    {'V1': [1, 3], 'V2': [2, 4]}
    """,
)


@checked_arguments("read_excel")
def read_excel(
    path: FileLike,
    sheet: str | int | None = None,
    *,
    header: bool | None = None,
    dec: str | None = None,
    row_names: str | int | None = None,
    col_names: Sequence[str] | None = None,
    na_strings: str | Sequence[str] | None = None,
    nrows: int | None = None,
    skip: int = 0,
    check_names: bool = True,
    strings_as_factors: bool = False,
) -> pd.DataFrame:
    """readxl's `read_excel`, with `read_csv`'s names, types and options.

    It needs the extra `excel`.

    Parameters
    ----------
    path : the workbook.
    sheet : a name, or a number counting from 1; by default, the first that holds a table.
    header, dec, row_names, col_names, na_strings, nrows, skip, check_names, strings_as_factors : as
        for `read_csv`.

    Returns
    -------
    A DataFrame.

    >>> rd.datasets.iris().to_excel("iris.xlsx", index=False)
    >>> rd.read_excel("iris.xlsx").shape
    (150, 5)
    """
    options = Options(
        header, dec=dec, na_strings=na_strings, skip=skip, check_names=check_names, sheet=sheet
    )
    return _read(
        Table(Source.of(path), options, True),
        row_names,
        col_names,
        nrows,
        check_names,
        strings_as_factors,
    )
