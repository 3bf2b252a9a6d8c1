"""haven's readers of SPSS, Stata and SAS files, on pyreadstat."""

from __future__ import annotations

import io
from collections.abc import Mapping
from typing import Any

import pandas as pd

from rdiscrim.errors import RDiscrimError, require
from rdiscrim.files.text import Source
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments


def _labelled(column: pd.Series[Any], labels: Mapping[Any, str]) -> pd.Categorical:
    """A categorical in the codes' order. A code without a label stands for itself."""
    codes = sorted({*labels, *column.dropna()})
    names = [labels.get(code, label(code)) for code in codes]
    counts = pd.Series(names).value_counts()
    levels = [
        name if counts[name] == 1 else f"{name} ({label(code)})"
        for name, code in zip(names, codes, strict=True)
    ]
    return pd.Categorical.from_codes(pd.Index(codes).get_indexer(column), levels)


def _typed(column: pd.Series[Any], labels: Mapping[Any, str], gaps: list[dict[str, Any]]) -> Any:
    """`gaps` are the ranges of codes that SPSS's user declared missing."""
    for gap in gaps:
        column = column.mask(column.between(gap["lo"], gap["hi"]))
        labels = {code: name for code, name in labels.items() if not gap["lo"] <= code <= gap["hi"]}
    kind = pd.api.types.infer_dtype(column)
    if kind in ("date", "datetime"):
        return pd.to_datetime(column)
    if kind == "integer":  # with gaps, these come as objects
        column = pd.to_numeric(column)
    # Stata and SAS may label their missing values .a to .z, which are letters here.
    labels = {c: name for c, name in labels.items() if isinstance(c, str) == (kind == "string")}
    if kind == "string":  # these programs have no other way to leave a text out
        column = column.mask(column == "")
    return _labelled(column, labels) if labels else column


def _content(source: Source) -> io.BytesIO:
    with source.open() as file:
        return io.BytesIO(file.read())


def read_package_file(source: Source, reader: str, catalog: Source | None = None) -> pd.DataFrame:
    """The table in a file that is for `reader`: read_sav, read_dta or read_sas."""
    pyreadstat = require("pyreadstat", "spss")
    source.require(reader)
    content = _content(source)
    if reader == "read_sas":
        reader = "read_xport" if content.getvalue().startswith(b"HEADER") else "read_sas7bdat"
    try:
        declared = {"user_missing": True} if reader == "read_sav" else {}
        frame, about = getattr(pyreadstat, reader)(content, encoding=source.encoding, **declared)
        labels = about.variable_value_labels
        if catalog:
            formats = pyreadstat.read_sas7bcat(_content(catalog))[1].value_labels
            labels = {name: formats.get(key) for name, key in about.variable_to_label.items()}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as e:
        raise RDiscrimError(
            f"{source.name} is damaged, or needs its file_encoding to be given ({e})."
        ) from None
    for name, column in frame.items():
        frame[name] = _typed(column, labels.get(name) or {}, about.missing_ranges.get(name, []))
    return frame


@checked_arguments("read_sav")
def read_sav(file: FileLike, file_encoding: str | None = None) -> pd.DataFrame:
    """haven's `read_sav`, for SPSS's .sav and .zsav. It needs the extra `spss`.

    Parameters
    ----------
    file : a path, or a file open for reading bytes.
    file_encoding : needed only if the file names the wrong one.

    Returns
    -------
    A DataFrame. A column with value labels is a categorical, in the codes' order. User-defined
    missing values are missing.

    >>> import pyreadstat
    >>> labels = {"g": {1: "low", 2: "high"}}
    >>> pyreadstat.write_sav(pd.DataFrame({"g": [2, 1]}), "a.sav", variable_value_labels=labels)
    >>> rd.read_sav("a.sav").g.tolist()
    ['high', 'low']
    """
    return read_package_file(Source.of(file, file_encoding), "read_sav")


@checked_arguments("read_dta")
def read_dta(file: FileLike, file_encoding: str | None = None) -> pd.DataFrame:
    """haven's `read_dta`, for Stata's .dta. It needs the extra `spss`.

    Parameters
    ----------
    file : a path, or a file open for reading bytes.
    file_encoding : that of a file from Stata 13 or earlier, if it is not cp1252.

    Returns
    -------
    A DataFrame, as from `read_sav`.

    >>> pd.DataFrame({"x": [1.5, 2.5]}).to_stata("a.dta", write_index=False)
    >>> rd.read_dta("a.dta").x.tolist()
    [1.5, 2.5]
    """
    return read_package_file(Source.of(file, file_encoding), "read_dta")


@checked_arguments("read_sas")
def read_sas(
    file: FileLike, catalog_file: FileLike | None = None, file_encoding: str | None = None
) -> pd.DataFrame:
    """haven's `read_sas` and `read_xpt`, for SAS's .sas7bdat and .xpt. It needs the extra `spss`.

    Parameters
    ----------
    file : a path, or a file open for reading bytes.
    catalog_file : the .sas7bcat file that holds the value labels.
    file_encoding : needed only if the file names the wrong one.

    Returns
    -------
    A DataFrame, as from `read_sav`.

    >>> import pyreadstat
    >>> pyreadstat.write_xport(pd.DataFrame({"x": [1.5, 2.5]}), "a.xpt")
    >>> rd.read_sas("a.xpt").x.tolist()
    [1.5, 2.5]
    """
    catalog = None if catalog_file is None else Source.of(catalog_file)
    return read_package_file(Source.of(file, file_encoding), "read_sas", catalog)
