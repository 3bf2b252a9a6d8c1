"""haven's readers of SPSS, Stata and SAS files, on pyreadstat."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, choose, require
from rdiscrim.files.text import Source
from rdiscrim.inputs.annotations import FileLike
from rdiscrim.rformat import label
from rdiscrim.signatures import checked_arguments

VALUE_LABELS = ("auto", "labels", "codes")
_SPSS_DATE = re.compile(r"([AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*")
_SPSS_DURATION = re.compile(r"[DM]?TIME[\d.]*")
_SPSS_DAY_ZERO = np.datetime64("1582-10-14", "ms")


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


def _durations(seconds: pd.Series[Any]) -> Any:
    return np.round(1000 * seconds.to_numpy(float)).astype("timedelta64[ms]")


def _typed(
    column: pd.Series[Any], labels: Mapping[Any, str], gaps: list[dict[str, Any]], value_labels: str
) -> Any:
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
    is_factor = value_labels == "labels" or (
        value_labels == "auto" and column.dropna().isin(list(labels)).all()
    )
    return _labelled(column, labels) if labels and is_factor else column


def _spss_times(column: pd.Series[Any], spss_format: str) -> Any:
    """SPSS counts seconds, which may be more than a day's or reach beyond Python's years."""
    if column.dtype.kind == "f" and _SPSS_DATE.fullmatch(spss_format):
        return _SPSS_DAY_ZERO + _durations(column)
    if column.dtype.kind == "f" and _SPSS_DURATION.fullmatch(spss_format):
        return _durations(column)
    return column


def _content(source: Source) -> io.BytesIO:
    with source.open() as file:
        return io.BytesIO(file.read())


def read_package_file(
    source: Source, reader: str, value_labels: str, catalog: Source | None = None
) -> pd.DataFrame:
    """The table in a file that is for `reader`: read_sav, read_dta or read_sas."""
    pyreadstat = require("pyreadstat", "spss")
    value_labels = choose("value_labels", value_labels, VALUE_LABELS)
    source.require(reader)
    content = _content(source)
    if reader == "read_sas":
        reader = "read_xport" if content.getvalue().startswith(b"HEADER") else "read_sas7bdat"
    try:
        read, is_spss = getattr(pyreadstat, reader), reader == "read_sav"
        as_stored = {"user_missing": True, "disable_datetime_conversion": True} if is_spss else {}
        frame, about = read(content, encoding=source.encoding, **as_stored)
        clocks = [name for name in frame if pd.api.types.infer_dtype(frame[name]) == "time"]
        if clocks and reader != "read_dta":  # a SAS time may be more than a day's seconds
            stored = read(
                _content(source), encoding=source.encoding, disable_datetime_conversion=True
            )
            frame = frame.assign(**{name: _durations(stored[0][name]) for name in clocks})
        labels = about.variable_value_labels
        if catalog:
            formats = pyreadstat.read_sas7bcat(_content(catalog))[1].value_labels
            labels = {name: formats.get(key) for name, key in about.variable_to_label.items()}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as e:
        raise RDiscrimError(
            f"{source.name} is damaged, or needs its file_encoding to be given ({e})."
        ) from None
    for name, column in frame.items():
        gaps = about.missing_ranges.get(name, [])
        frame[name] = _typed(column, labels.get(name) or {}, gaps, value_labels)
        if is_spss:
            frame[name] = _spss_times(frame[name], about.original_variable_types[name] or "")
    return frame


@checked_arguments("read_sav")
def read_sav(
    file: FileLike, file_encoding: str | None = None, *, value_labels: str = "auto"
) -> pd.DataFrame:
    """haven's `read_sav`, for SPSS's .sav and .zsav. It needs the extra `spss`.

    Parameters
    ----------
    file : a path, or a file open for reading bytes.
    file_encoding : needed only if the file names the wrong one.
    value_labels : with "auto", a column is a categorical if each of its values has a label, and
        otherwise keeps its codes. "labels" and "codes" choose one for all labelled columns.

    Returns
    -------
    A DataFrame. A categorical has the codes' order. User-defined missing values are missing.

    >>> import pyreadstat
    >>> labels = {"g": {1: "low", 2: "high"}}
    >>> pyreadstat.write_sav(pd.DataFrame({"g": [2, 1]}), "a.sav", variable_value_labels=labels)
    >>> rd.read_sav("a.sav").g.tolist()
    ['high', 'low']
    """
    return read_package_file(Source.of(file, file_encoding), "read_sav", value_labels)


@checked_arguments("read_dta")
def read_dta(
    file: FileLike, file_encoding: str | None = None, *, value_labels: str = "auto"
) -> pd.DataFrame:
    """haven's `read_dta`, for Stata's .dta. It needs the extra `spss`.

    Parameters
    ----------
    file : a path, or a file open for reading bytes.
    file_encoding : that of a file from Stata 13 or earlier, if it is not cp1252.
    value_labels : as for `read_sav`.

    Returns
    -------
    A DataFrame, as from `read_sav`.

    >>> pd.DataFrame({"x": [1.5, 2.5]}).to_stata("a.dta", write_index=False)
    >>> rd.read_dta("a.dta").x.tolist()
    [1.5, 2.5]
    """
    return read_package_file(Source.of(file, file_encoding), "read_dta", value_labels)


@checked_arguments("read_sas")
def read_sas(
    file: FileLike,
    catalog_file: FileLike | None = None,
    file_encoding: str | None = None,
    *,
    value_labels: str = "auto",
) -> pd.DataFrame:
    """haven's `read_sas` and `read_xpt`, for SAS's .sas7bdat and .xpt. It needs the extra `spss`.

    Parameters
    ----------
    file : a path, or a file open for reading bytes.
    catalog_file : the .sas7bcat file that holds the value labels.
    file_encoding : needed only if the file names the wrong one.
    value_labels : as for `read_sav`.

    Returns
    -------
    A DataFrame, as from `read_sav`.

    >>> import pyreadstat
    >>> pyreadstat.write_xport(pd.DataFrame({"x": [1.5, 2.5]}), "a.xpt")
    >>> rd.read_sas("a.xpt").x.tolist()
    [1.5, 2.5]
    """
    catalog = None if catalog_file is None else Source.of(catalog_file)
    return read_package_file(Source.of(file, file_encoding), "read_sas", value_labels, catalog)
