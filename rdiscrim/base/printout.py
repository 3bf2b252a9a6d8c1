"""Reports in files: R's `sink`, and values in the layout in which R prints them there."""

from __future__ import annotations

import atexit
import contextlib
import sys
from typing import Any, TextIO

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.base.coercion import as_text, integer_text, labels_of, shown_digits
from rdiscrim.base.describing import FrameSummary, class_of
from rdiscrim.base.factors import levels
from rdiscrim.base.formatting import format_
from rdiscrim.base.values import Values, Vector, as_table, as_vector, kind_of
from rdiscrim.base.writing import FilePath, opened
from rdiscrim.errors import RDiscrimError

_MOST_CELLS = 99_999  # R's max.print
_EMPTY = {"factor": "factor()", "date": "Date of length 0"}
_sinks: list[contextlib.ExitStack] = []


class _Both:
    def __init__(self, *streams: TextIO) -> None:
        self._streams = streams

    def write(self, text: str) -> int:
        return max(stream.write(text) for stream in self._streams)

    def flush(self) -> None:
        for stream in self._streams:
            stream.flush()


def sink(file: FilePath | None = None, append: bool = False, split: bool = False) -> None:
    """R's `sink`: what is printed goes to this file, until `sink()`. With `split` it shows too."""
    if file is None:
        return _sinks.pop().close() if _sinks else None
    stack = contextlib.ExitStack()
    report = stack.enter_context(opened(file, append))
    stack.enter_context(contextlib.redirect_stdout(_Both(report, sys.stdout) if split else report))
    _sinks.append(stack)
    atexit.register(stack.close)


def _cells(column: Vector, quote: bool, na: str) -> list[str]:
    kind = kind_of(column)
    if kind == "number":
        return list(format_(column, na=na, trim=True))
    texts = as_text(integer_text(column) if kind == "factor" else column).astype(object)
    if kind in ("text", "date") and quote:
        texts = texts.map(lambda text: '"' + text.replace('"', '\\"') + '"', na_action="ignore")
    return list(texts.fillna("NA" if quote and kind != "factor" or kind == "logical" else "<NA>"))


def _names(axis: pd.Index[Any]) -> list[str]:
    return list(labels_of(axis).fillna("<NA>"))


def vector_text(x: Values, named: bool = False, na: str = "NA") -> str:
    """A vector as R prints it: after the positions, or with `named` under its index."""
    vector = as_vector(x)
    cells = _cells(vector, True, na)
    if not cells:
        text = "named " * named + (_EMPTY.get(kind_of(vector)) or f"{class_of(vector)}(0)")
    elif named:
        text = rformat.under_names(_names(vector.index), cells)
    else:
        is_text, size = kind_of(vector) in ("text", "factor"), max(map(rformat.width, cells))
        text = rformat.numbered([rformat.left(cell, size) for cell in cells] if is_text else cells)
    if kind_of(vector) == "factor":
        text += "\nLevels: " + (" < " if vector.cat.ordered else " ").join(levels(vector))
    return text


def summary_text(figures: Vector) -> str:
    """The `summary` of a vector, as R prints it."""
    if "Median" not in figures:
        return rformat.under_names(_names(figures.index), list(integer_text(figures)))
    cells = format_(figures.iloc[:6], max(3, shown_digits() - 3), na="NaN", trim=True)
    return rformat.under_names(_names(figures.index), [*cells, *as_text(figures.iloc[6:])])


def table_text(x: Values, kind: str = "data.frame", row_names: bool = True, na: str = "NA") -> str:
    """A "data.frame", a "matrix" or a "table" of one or two ways, as R prints it."""
    if np.size(x) > _MOST_CELLS:
        raise RDiscrimError(f"R prints only {_MOST_CELLS:,} cells, and there are more.")
    if isinstance(x, FrameSummary):
        return repr(x)
    if kind == "table" and not np.size(x):
        return f"< table of extent {' x '.join(map(str, x.shape))} >"
    if np.ndim(x) == 1:
        return f"{x.index.name or ''}\n{vector_text(x, True, na)}"
    table = as_table(x)
    if table.empty and kind == "data.frame":
        return f"{rformat.numbered(_names(table.columns))}\n<0 rows> (or 0-length row.names)"
    rows, headers = _names(table.index), _names(table.columns)
    if kind == "matrix" and table.index.dtype.kind in "iu" and not row_names:
        rows = [f"[{at},]" for at in range(1, len(rows) + 1)]
    elif not row_names:
        rows = [""] * len(rows)
    if kind == "matrix" and table.columns.dtype.kind in "iu":
        headers = [f"[,{at}]" for at in range(1, len(headers) + 1)]
    columns = [_cells(as_vector(each), kind == "matrix", na) for _, each in table.items()]
    if kind != "table":
        return rformat.grid(rows, headers, columns)
    columns = np.reshape(_cells(as_vector(table), False, na), table.shape[::-1]).tolist()
    rows, corner = [f"  {each}" for each in rows], str(table.index.name or "")
    margin = max(map(rformat.width, [corner, *rows]))
    heading = f"{' ' * margin}{table.columns.name or ''}"
    return f"{heading}\n{rformat.grid(rows, headers, columns, corner)}"
