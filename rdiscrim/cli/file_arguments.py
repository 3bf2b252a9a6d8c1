"""The files that a command reads."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click
import pandas as pd

from rdiscrim.files.delimited import text_table
from rdiscrim.files.dialect import SPACES
from rdiscrim.files.frame_table import FrameTable
from rdiscrim.files.options import Options
from rdiscrim.files.statistical_packages import read_package_file
from rdiscrim.files.table import Table
from rdiscrim.files.text import Source
from rdiscrim.files.workbooks import sheet_table

_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": SPACES}


def open_table(
    file: Path, options: dict[str, Any], on_progress: Callable[[int], None] | None = None
) -> Table:
    """The table in a file of any kind. The options about files are taken out of `options`."""
    source = Source.of(file, options.pop("encoding"))
    source.on_progress = on_progress
    sep, sheet, cells, name, na = map(options.pop, ("sep", "sheet", "range", "name", "na"))
    value_labels = options.pop("value_labels")
    given = Options(
        sep=_SEPARATORS.get(sep, sep),
        na_strings=["NA", *na] if na else None,
        fill=options.pop("fill") or None,
        strip_white=True,
        **{key: options.pop(key) for key in ("dec", "header", "skip", "quote", "comment_char")},
    )
    reader = source.reader()
    if reader == "read_excel":
        return sheet_table(source, given, sheet, cells)
    if reader in ("read_rds", "read_rdata"):
        from rdiscrim.files.rdata.r_files import only_object  # which loads every reader of R's fits

        return FrameTable(*only_object(source, pd.DataFrame, "data frame", name), na)
    if reader in ("read_sav", "read_dta", "read_sas"):
        return FrameTable(source.name, read_package_file(source, reader, value_labels), na)
    return text_table(source, given)


@contextlib.contextmanager
def progress(file: Path, wanted: bool) -> Iterator[Callable[[int], None] | None]:
    """On a terminal, a bar, and the function that moves it to a number of bytes read."""
    if not (wanted and sys.stderr.isatty() and file.is_file()):
        yield None
        return
    with click.progressbar(length=file.stat().st_size, label="Classifying", file=sys.stderr) as bar:
        yield lambda done: bar.update(done - bar.pos)
