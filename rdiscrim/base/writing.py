"""Writing tables as R's functions do."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Mapping
from typing import Any, TextIO

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_text, integer_text, labels_of
from rdiscrim.base.text import cat
from rdiscrim.base.values import Values, Vector, as_vector, has_names, kind_of
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.documents import as_path
from rdiscrim.files.workbooks import save_sheets

FilePath = str | os.PathLike[str]


def _quoted(texts: Vector, escape: str) -> Vector:
    return texts.map(lambda text: '"' + text.replace('"', escape) + '"', na_action="ignore")


def opened(file: FilePath, append: bool = False, encoding: str = "utf-8") -> TextIO:
    return open(as_path(file), "a" if append else "w", encoding=encoding)


def _write(
    file: FilePath, header: list[str] | None, columns: list[Vector], sep: str, **opening: Any
) -> None:
    rows = zip(*(column.tolist() for column in columns), strict=True)
    with opened(file, **opening) as lines:
        lines.writelines(sep.join(row) + "\n" for row in ([] if header is None else [header]))
        lines.writelines(sep.join(row) + "\n" for row in rows)


def write_text(parts: list[Values], file: FilePath, append: bool = False, **options: str) -> None:
    """R's `cat` to a file. The options are those of `cat`."""
    with opened(file, append) as out, contextlib.redirect_stdout(out):
        cat(*parts, **options)


def write_lines(text: Values, file: FilePath) -> None:
    """R's `writeLines` to a file."""
    _write(file, None, [as_text(as_vector(text)).fillna("NA")], "")


def write_table(
    x: pd.DataFrame,
    file: FilePath,
    quote: bool = True,
    sep: str = " ",
    na: str = "NA",
    row_names: bool = True,
    col_names: bool | None = True,
    qmethod: str = "escape",
    append: bool = False,
    file_encoding: str = "utf-8",
    dec: str = ".",
) -> None:
    """R's `write.table`. With `col_names=None`, the row names get an empty title."""
    escape = '""' if qmethod == "double" else '\\"'

    def cells(vector: Vector) -> Vector:
        texts = integer_text(vector).astype(object)
        if dec != "." and kind_of(vector) == "number":
            texts = texts.map(lambda text: text.replace(".", dec), na_action="ignore")
        texts = _quoted(texts, escape) if quote and kind_of(vector) in ("text", "factor") else texts
        return texts.where(texts.notna(), na)

    columns = [as_vector(column) for _, column in x.items()]
    own = x.columns if has_names(x.columns) else [f"V{j + 1}" for j in range(x.shape[1])]
    titles = [*([""] if row_names and col_names is None else []), *own]
    header = None if col_names is False else list(cells(pd.Series(titles, dtype=object)))
    names = [pd.Series(labels_of(x.index)).fillna("NA")] if row_names else []
    texts = [cells(column) for column in (*names, *columns)]
    texts = texts if columns else [each + sep for each in texts]
    _write(file, header, texts, sep, append=append, encoding=file_encoding)


def write_csv(
    x: pd.DataFrame | None,
    file: FilePath,
    quote: bool = True,
    na: str = "NA",
    row_names: bool = True,
    file_encoding: str = "utf-8",
) -> None:
    """R's `write.csv`: text in quotes, TRUE and FALSE, and rows numbered from 1."""
    table = pd.DataFrame() if x is None else x
    write_table(table, file, quote, ",", na, row_names, None, "double", file_encoding=file_encoding)


def write_csv2(x: pd.DataFrame, file: FilePath, **options: Any) -> None:
    """`write_csv` with semicolons and decimal commas."""
    write_table(x, file, sep=";", dec=",", col_names=None, qmethod="double", **options)


def _with_all_digits(number: float) -> str:
    """A long identifier is written without an exponent, as readr does."""
    text = repr(number).removesuffix(".0")
    return (
        min(np.format_float_positional(number, trim="-"), text, key=len) if "e+" in text else text
    )


def readr_write_csv(x: pd.DataFrame, file: FilePath, na: str = "NA", sep: str = ",") -> None:
    """readr's `write_csv`: no row names, every digit, and quotes only where they are needed."""

    def cells(vector: Vector) -> Vector:
        if vector.dtype.kind == "f":
            texts = vector.map(_with_all_digits, na_action="ignore")
            return (
                texts.astype(object)
                .replace({"inf": "Inf", "-inf": "-Inf"})
                .where(vector.notna(), na)
            )
        texts = as_text(vector).astype(object)
        needs_quotes = texts.map(lambda t: isinstance(t, str) and bool(set(t) & set(f'{sep}"\r\n')))
        return texts.mask(needs_quotes, _quoted(texts, '""')).where(texts.notna(), na)

    columns = [cells(as_vector(column)) for _, column in x.items()]
    _write(file, list(cells(pd.Series(x.columns, dtype=object))), columns, sep)


def _sheet_column(column: Vector) -> list[Any]:
    vector = as_vector(column)
    if kind_of(vector) == "number" and np.isinf(vector).any():
        raise RDiscrimError(f"a workbook cannot hold the infinite number in '{column.name}'.")
    vector = integer_text(vector) if kind_of(vector) == "factor" else vector
    return [None if pd.isna(cell) else cell for cell in vector.astype(object).tolist()]


def write_xlsx(sheets: Mapping[str, pd.DataFrame], file: FilePath, row_names: bool = False) -> None:
    """writexl's `write_xlsx` and openxlsx's `write.xlsx`, with the tables by sheet."""
    rows = {}
    for name, table in sheets.items():
        titles, columns = list(table.columns), [_sheet_column(each) for _, each in table.items()]
        if row_names:
            titles, columns = ["", *titles], [list(labels_of(table.index)), *columns]
        rows[name] = [titles, *zip(*columns, strict=True)]
    save_sheets(rows, as_path(file))
