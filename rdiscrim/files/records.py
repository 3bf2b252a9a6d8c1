"""Standard CSV as columns of cells. Arrow's parser splits it, and each row keeps its line."""

from __future__ import annotations

import codecs
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.numerals import BLANKS

Cells: TypeAlias = Any  # Arrow's array of strings, in which an empty, unquoted field is null
Record: TypeAlias = tuple[int, list[str]]  # a line number and its trimmed fields

MOST_COLUMNS = 100_000
_MOST_CELLS = 20_000_000  # of a block, once its short rows are padded


@dataclass(frozen=True)
class Chunk:
    """Some rows: their line numbers, how many fields each had, and their cells by column."""

    lines: Array
    lengths: Array
    columns: list[Cells]

    def __len__(self) -> int:
        return len(self.lines)

    def where(self, wanted: Array) -> Chunk:
        if wanted.all():
            return self
        mask = pa.array(wanted)
        columns = [cells.filter(mask) for cells in self.columns]
        return Chunk(self.lines[wanted], self.lengths[wanted], columns)

    def without_empty_rows(self) -> Chunk:
        used = np.zeros(len(self), dtype=bool)
        for cells in self.columns:
            if not used.all():
                used |= is_filled(cells)
        return self.where(used)

    def records(self) -> list[Record]:
        rows = zip(*(trimmed(cells).to_pylist() for cells in self.columns), strict=True)
        return [
            (int(line), list(row[:length]))
            for line, length, row in zip(self.lines, self.lengths, rows, strict=True)
        ]


def joined(chunks: Sequence[Chunk]) -> Chunk:
    by_column = zip(*(chunk.columns for chunk in chunks), strict=True)
    return Chunk(
        np.concatenate([chunk.lines for chunk in chunks]),
        np.concatenate([chunk.lengths for chunk in chunks]),
        [pa.chunked_array(parts) for parts in by_column],
    )


def trimmed(cells: Cells) -> Cells:
    return pc.utf8_trim(cells, BLANKS).fill_null("")


def nulled(cells: Cells, where: Any) -> Cells:
    """Null where the mask is true. In pyarrow 17, `if_else` garbles a slice of strings."""
    mask = np.asarray(where.fill_null(False))
    return cells.take(pa.array(np.arange(len(cells)), mask=mask)) if mask.any() else cells


def is_filled(cells: Cells) -> Array:
    return np.asarray(pc.binary_length(trimmed(cells))) > 0


def count_lines(content: bytes) -> int:
    """Several times as fast as `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(content, np.uint8) == ord("\n")))


def _parsed(
    content: bytes, delimiter: str, width: int, nulls: Sequence[str]
) -> tuple[Any, list[Any]]:
    """The rows that have `width` fields, as a table; and the other rows."""
    names, others = list(map(str, range(width))), []

    if content.startswith(codecs.BOM_UTF8):  # Arrow drops one, but here it is part of a cell
        content = codecs.BOM_UTF8 + content

    def set_aside(row: Any) -> str:
        others.append(row)
        return "skip"

    table = csv.read_csv(
        pa.BufferReader(content),
        csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
        csv.ParseOptions(
            delimiter=delimiter,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        csv.ConvertOptions(
            check_utf8=False,
            column_types=dict.fromkeys(names, pa.string()),
            null_values=list(nulls),
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
        ),
    )
    return table, others


def split(
    content: bytes, delimiter: str, width: int, line: int, name: str, nulls: Sequence[str] = ("",)
) -> Chunk:
    """The rows of a block that starts at `line`. It is quickest if they have `width` fields.

    A field is null if it is one of the `nulls` and has no quotes.
    """
    table, others = _parsed(content, delimiter, width, nulls)
    lengths = np.full(len(table) + len(others), width)
    if others:
        is_other = np.zeros(len(lengths), dtype=bool)
        is_other[[row.number - 1 for row in others]] = True
        lengths[is_other] = [row.actual_columns for row in others]
        widest = int(lengths.max(initial=width))
        if widest > MOST_COLUMNS or widest * len(lengths) > _MOST_CELLS:
            raise RDiscrimError(
                f"{name}, line {line + lengths.argmax()} has {widest} fields: more than "
                f"{MOST_COLUMNS} columns, the limit, or far more than the lines around it."
            )
        padded = "".join(f"{r.text}{delimiter * (widest - r.actual_columns)}\n" for r in others)
        parts = [table, _parsed(padded.encode(), delimiter, widest, nulls)[0]]
        order = np.argsort(np.argsort(is_other, kind="stable"))
        table = pa.concat_tables(parts, promote_options="default").take(order)
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    lines = line + np.arange(len(lengths))
    if b'"' in content and count_lines(content) > len(lengths):  # some quoted fields span lines
        breaks = np.sum([pc.count_substring(c, "\n").fill_null(0) for c in columns], axis=0)
        lines += breaks.cumsum() - breaks
    return Chunk(lines, lengths, columns)
