"""A delimited text file as a table, read in blocks."""

from __future__ import annotations

import functools
import itertools
import re
from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from rdiscrim.core.blocks import threaded_map
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.files.columns import Notation
from rdiscrim.files.dialect import SPACES, Dialect
from rdiscrim.files.layout import HEAD, Layout, find_layout, head_length
from rdiscrim.files.numerals import MISSING, is_numeral
from rdiscrim.files.options import Options
from rdiscrim.files.records import Chunk, Record, is_filled, split
from rdiscrim.files.separators import find_separator
from rdiscrim.files.table import CellTable
from rdiscrim.files.text import Source

_DECLARED = re.compile(r'"?sep=(.)"? *\n')  # Excel's own first line
_NOTE = r"^(```\w*|#([#\s].*)?)\s*$"  # a line that is a remark, or Markdown's fence


def below(blocks: Iterator[str], skip: int) -> Iterator[str]:
    """The blocks without the first `skip` lines. Each ends in a newline."""
    for block in blocks:
        *skipped, rest = (block if block.endswith("\n") else block + "\n").split("\n", skip)
        skip -= len(skipped)
        if rest:
            yield rest


def _dialect(sep: str, options: Options) -> Dialect:
    """`read.table` has comments and single quotes, unless its separator had to be replaced."""
    as_table = options.usual_sep != "," and sep == SPACES
    as_table |= options.usual_sep == SPACES and options.sep is not None
    quote, comment = ("\"'", "#") if as_table else ('"', "")
    return Dialect(
        sep,
        quote if options.quote is None else options.quote,
        comment if options.comment_char is None else options.comment_char,
        options.strip_white,
    )


def _without_notes(chunk: Chunk, options: Options) -> Chunk:
    """In a table of several columns, R would make a remark a row, and its column text."""
    chunk = chunk.without_empty_rows()
    lone = chunk.lengths == 1
    if options.comment_char is not None or lone.all() or not lone.any():
        return chunk
    is_note = np.asarray(pc.match_substring_regex(chunk.columns[0].fill_null(""), _NOTE))
    return chunk.where(~(lone & is_note))


def _first_rows(chunks: Iterator[Chunk], count: int) -> Iterator[Chunk]:
    for chunk in chunks:
        yield chunk.where(np.arange(len(chunk)) < count)
        count -= len(chunk)
        if count <= 0:
            return


def _fitted(
    chunks: Iterator[Chunk], layout: Layout, name: str, fill: bool | None
) -> Iterator[Chunk]:
    """The table's own columns. Short lines are filled, with one warning if `fill` is None."""
    count = len(layout.kept)
    for chunk in chunks:
        for j in set(range(len(chunk.columns))) - set(layout.kept):
            if (outside := is_filled(chunk.columns[j])).any():
                raise RDiscrimError(
                    f"more columns than column names: {name}, line {chunk.lines[outside][0]} has a "
                    f"value outside the table's {count} columns. Name its column, quote any cell "
                    "that holds the separator, or give sep."
                )
        if not fill and (short := chunk.lengths <= layout.kept[-1]).any():
            fault = f"{name}, line {chunk.lines[short][0]} did not have {count} elements"
            if fill is not None:
                raise RDiscrimError(
                    f"{fault}. Write NA in the gap, or pass fill=True if it is at the end."
                )
            warn(f"{fault}. The last cells of such lines count as missing.")
            fill = True
        yield Chunk(chunk.lines, chunk.lengths, [chunk.columns[j] for j in layout.kept])


def _refuse_lone_decimal_commas(layout: Layout, name: str) -> None:
    lines = [",".join(filter(None, row)) for row in layout.body]
    if all(re.fullmatch(r"-?[0-9]+(,[0-9]+)?", line) for line in lines):
        raise RDiscrimError(
            f"{name}, line {layout.start}: '{lines[0]}' is ambiguous. For a decimal comma pass "
            "sep=';', and for a row name and a value pass sep=','."
        )


def _quotes_numbers(sample: str) -> bool:
    """Whether every field is quoted, so that "" is a gap and not R's empty text."""
    last = sample.rstrip("\n").rpartition("\n")[2]
    quoted = re.findall(r'"([^"]*)"', last)
    return any(map(is_numeral, quoted)) and not re.search(r"\w", re.sub(r'"[^"]*"', "", last))


def text_table(source: Source, options: Options) -> CellTable:
    source.require(None)
    name, line, sep = source.name, options.skip + 1, options.sep
    blocks = below(source.blocks(), options.skip)
    first = next(blocks, "")
    if declared := _DECLARED.match(first):
        first, line = first[declared.end() :], line + 1
        sep = declared[1] if sep is None else sep

    @functools.cache
    def head(sep: str) -> list[Record]:
        """The first records. If the first lines are only comments, the whole block is split."""
        dialect, records = _dialect(sep, options), list[Record]()
        for count in (2 * HEAD, -1):
            lines = first.split("\n", count)
            if standard := dialect.closed_part("\n".join([*lines[:-1], ""]))[0]:
                chunk = _without_notes(
                    split(standard.encode(), dialect.delimiter, 1, line, name), options
                )
                records = chunk.where(np.arange(len(chunk)) < head_length(options)).records()
            if len(records) > 1 or not lines[-1]:
                break
        return records

    if sep is None:
        usual = "," if options.usual_sep is None else options.usual_sep
        sep = find_separator(lambda sep: [fields for _, fields in head(sep)], usual)
    dialect = _dialect(sep, options)
    standard = dialect.blocks(itertools.chain([first], blocks), line, name)
    if not head(sep):
        next(standard, None)  # raises if the cause is an open quote
    headed = sep != SPACES if options.usual_sep is None else options.usual_sep == ","
    layout = find_layout(head(sep), name, options, headed, padded=False, spaced=sep == SPACES)
    if layout.row_names and options.sep is None and sep == "," and len(layout.kept) == 2:
        _refuse_lone_decimal_commas(layout, name)

    width = max(len(head(sep)[-1][1]), layout.kept[-1] + 1)

    def rows(block: tuple[int, bytes]) -> Chunk:
        chunk = _without_notes(split(block[1], dialect.delimiter, width, block[0], name), options)
        return chunk.where(chunk.lines >= layout.start)

    if options.nrows is None:
        body = threaded_map(rows, standard)
    else:  # working ahead could meet a fault below the rows that are wanted
        body = _first_rows(map(rows, standard), options.nrows)
    missing = MISSING if options.na_strings is None else options.na_strings
    if options.empty_as_na and _quotes_numbers(first):
        missing |= {""}
    european = sep == ";" and options.sep is None
    unsplit = len(layout.titles) == 1 and "," in layout.titles[0]  # so its commas are no decimals
    notation = Notation([] if unsplit else layout.body, options, missing, "," if european else ".")
    if sep == "," and not options.dec:  # so "1,2" is two answers, or needs dec to be a number
        notation.mark = "."
    fill = False if options.fill is None and sep == SPACES else options.fill
    table = CellTable(name, layout, options, notation, _fitted(body, layout, name, fill))
    table.sep = ";" if sep == ";" or notation.mark == "," else ","
    return table
