"""Every line of a text file as fields, and those fields as a frame."""

from __future__ import annotations

import itertools
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rdiscrim.core.blocks import Array, threaded_map
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.delimited import below
from rdiscrim.files.dialect import Dialect
from rdiscrim.files.exact.cell_types import Form, blanks_as_missing, guessed_form, typed
from rdiscrim.files.exact.contract import (
    Contract,
    Kind,
    check_numerals,
    names_category,
    promised_kinds,
)
from rdiscrim.files.records import Cells, Chunk, joined, nulled, split
from rdiscrim.files.text import Source
from rdiscrim.inputs.labels import as_factor

R_BLANKS = " \t"
_SAMPLE = 20  # lines, which show how many fields to expect


def _widened(chunk: Chunk, width: int) -> Chunk:
    spare = [pa.nulls(len(chunk), pa.string())] * (width - len(chunk.columns))
    return replace(chunk, columns=[*chunk.columns, *spare])


def _block(
    content: bytes, dialect: Dialect, width: int, line: int, name: str, nulls: Sequence[str]
) -> Chunk:
    """Arrow gives a blank line as many empty fields as any other; here it has none."""
    chunk = split(content, dialect.delimiter, width, line, name, nulls)
    ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
    is_blank = np.diff(ends, prepend=-1) == 1
    return replace(chunk, lengths=np.where(is_blank[chunk.lines - line], 0, chunk.lengths))


def lines_of(
    source: Source, dialect: Dialect, skip: int, most: int | None, nulls: Sequence[str] = ()
) -> Chunk:
    """The lines below `skip`, up to the `most` that are not blank. Only `nulls` are null."""
    source.require(None)
    blocks = below(source.blocks(), skip)
    first = next(blocks, "")
    start = dialect.closed_part("\n".join([*first.split("\n", _SAMPLE)[:-1], ""]))[0].encode()
    width = statistics.mode(split(start or b"\n", dialect.delimiter, 1, 1, source.name).lengths)
    chunks, count = [], 0
    for line, content in dialect.blocks(itertools.chain([first], blocks), skip + 1, source.name):
        chunk = _block(content, dialect, int(width), line, source.name, nulls)
        is_filled = chunk.lengths > 0
        before, count = count + is_filled.cumsum() - is_filled, count + int(is_filled.sum())
        chunks.append(chunk if most is None else chunk.where(before < most))
        if most is not None and count >= most:
            break
    if not count:
        raise RDiscrimError(f"no lines available in input: {source.name} is empty.")
    widest = max(len(chunk.columns) for chunk in chunks)
    return joined([_widened(chunk, widest) for chunk in chunks])


def rows_between(chunk: Chunk, start: int, count: int | None = None) -> Chunk:
    span = slice(start, None if count is None else start + count)
    return Chunk(chunk.lines[span], chunk.lengths[span], [cells[span] for cells in chunk.columns])


def first_fields(chunk: Chunk) -> list[str]:
    return [cells[0].as_py() or "" for cells in chunk.columns[: chunk.lengths[0]]]


def of_width(body: Chunk, width: int, fill: bool, name: str) -> Chunk:
    """R's readers wrap, merge or drop a line that is too long, which is an error here."""
    long = body.lengths > width + 1
    if len(body.columns) > width:  # a separator at the end of the line is harmless
        long |= np.asarray(pc.not_equal(body.columns[width], "").fill_null(False))
    if (wrong := long if fill else long | (body.lengths < width)).any():
        i = wrong.argmax()
        raise RDiscrimError(
            f"{name}, line {body.lines[i]} did not have {width} elements, but {body.lengths[i]}. "
            "Correct the line, and quote any cell that holds the separator."
        )
    return replace(body, columns=_widened(body, width).columns[:width])


def without(cells: Cells, missing: Collection[str]) -> Cells:
    """A short line's last cells are empty, and those that spell `missing` are null."""
    cells = cells.fill_null("")
    return nulled(cells, pc.is_in(cells, pa.array(list(missing), pa.string())))


@dataclass(frozen=True)
class Fields:
    """A table's cells, which are null where they are NA, and how its reader types them."""

    file: str
    lines: Array
    names: list[str]
    columns: list[Cells]
    forms: Sequence[Form]
    dec: str

    def frame(
        self, classes: Sequence[str | None], strings_as_factors: bool, contract: Contract
    ) -> pd.DataFrame:
        """`classes` has R's class for each column, "NULL" to drop it, or None to guess."""
        kept = [j for j, name in enumerate(classes) if name != "NULL"]
        promised = promised_kinds(contract, [self.names[j] for j in kept], self.file)

        def column(j: int) -> Any:
            name, given = self.names[j], classes[j]
            kind = _CLASS_KINDS.get(given or "") or promised.get(name)
            if promised.get(name, kind) != kind:
                raise RDiscrimError(f"column '{name}' cannot be both {given} and {promised[name]}.")

            def place(i: int) -> str:
                return f"{self.file}, line {self.lines[i]}, column '{name}'"

            cells = self.columns[j]
            form = guessed_form(cells, self.forms) if kind == "text" and not given else None
            cells = blanks_as_missing(cells) if form else cells  # as R does, unless it has text
            values = typed(cells, self.forms, kind, place, self.dec, r_guesses=not given)
            if form and form.kind == "number":
                numbers = typed(cells, self.forms, "number", place, self.dec)
                check_numerals(values, numbers, place, names_category(contract, name))
            return values.normalize() if given == "Date" else values

        columns = dict(zip(kept, threaded_map(column, kept), strict=True))
        for j, values in columns.items():
            is_text = not classes[j] and values.dtype.kind == "O"
            if classes[j] == "factor" or (strings_as_factors and is_text):
                columns[j] = as_factor(pd.Series(values)).categorical()
        frame = pd.DataFrame(columns, index=pd.RangeIndex(len(self.lines)), copy=False)
        frame.columns = [self.names[j] for j in kept]
        return frame


_CLASS_KINDS: Mapping[str, Kind] = {
    "numeric": "number", "integer": "number", "character": "text", "factor": "text",
    "logical": "logical", "Date": "date", "POSIXct": "date",
}  # fmt: skip
