"""The one reader behind `read_csv`, `read_table`, `read_excel` and the command line."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.files.columns import Notation, Place
from rdiscrim.files.layout import find_layout, make_names
from rdiscrim.files.records import SPACES, Record, detect_separator, records
from rdiscrim.files.text import Source
from rdiscrim.files.workbooks import sheet_records
from rdiscrim.inputs.scalars import as_count, as_flag
from rdiscrim.rformat import label

_HEAD = 200


@dataclass(frozen=True)
class Options:
    """R's arguments, with None for those to be worked out. `usually_headed` settles a toss-up."""

    header: bool | None = None
    sep: str | None = None
    quote: str | None = None
    dec: str | None = None
    na_strings: Any = None
    skip: int = 0
    fill: bool | None = None
    check_names: bool = True
    sheet: str | int | None = None
    usually_headed: bool = True

    def __post_init__(self) -> None:
        if self.sep is not None and (
            not isinstance(self.sep, str) or len(self.sep) > 1 or self.sep in ('"', "\n")
        ):
            raise RDiscrimError(
                f"invalid 'sep' value {self.sep!r}: give one character, or '' for white space."
            )
        if self.dec not in (None, ".", ","):
            raise RDiscrimError(f"invalid decimal separator {self.dec!r}: dec is '.' or ','.")
        if self.quote not in (None, "", '"', "'", "\"'", "'\""):
            raise RDiscrimError(
                f"invalid 'quote' value {self.quote!r}: give \", ', both, or nothing."
            )

    def missing(self) -> frozenset[str] | None:
        given = self.na_strings
        return (
            None
            if given is None
            else frozenset(map(label, [given] if pd.api.types.is_scalar(given) else given))
        )


@dataclass(frozen=True)
class Chunk:
    """Some rows: their line numbers, and their cells column by column."""

    lines: Sequence[int]
    columns: list[Sequence[str]]


class Table:
    """A file's table, to be read once, whole or in chunks."""

    def __init__(self, source: Source, options: Options, workbook: bool | None = None) -> None:
        self.name, self.sep = source.name, ","
        skip = as_count(options.skip, "skip")
        workbook = source.is_workbook() if workbook is None else workbook
        if workbook:
            sheet, found = sheet_records(source, options.sheet)
            self.name = f"{source.name} (sheet {sheet})"
            rest: Iterator[Record] = (record for record in found if record[0] > skip)
        else:
            rest = self._text_records(source, options, skip)
        head = list(itertools.islice(rest, _HEAD))
        header = None if options.header is None else as_flag(options.header, "header")
        self.layout = find_layout(
            head, self.name, header, options.usually_headed, workbook, self.sep == SPACES
        )
        self._records = itertools.chain(head[self.layout.start :], rest)
        self._fill, self._warned = options.fill, False
        self.notation = Notation(options.dec, options.missing(), self.layout.verbatim, self.sep)
        titles, numbered = self.layout.titles, int(self.layout.row_names)
        self.names = titles[:numbered] + (
            make_names(titles[numbered:]) if options.check_names else titles[numbered:]
        )
        if numbered and options.sep is None and self.sep == "," and len(titles) == 2:
            self._refuse_lone_decimal_commas(head[self.layout.start :])

    def _text_records(self, source: Source, options: Options, skip: int) -> Iterator[Record]:
        lines = source.lines()
        sample = list(itertools.islice(lines, skip + _HEAD))
        declared = re.fullmatch(r'"?sep=(.)"?\s*', sample[skip]) if len(sample) > skip else None
        skip += bool(declared)
        if options.sep is not None or declared:
            self.sep = declared[1] if declared and options.sep is None else str(options.sep)
        else:
            self.sep = detect_separator([line[:20_000] for line in sample[skip:]], options.quote)
        return records(itertools.chain(sample, lines), self.sep, options.quote, self.name, skip)

    def _refuse_lone_decimal_commas(self, body: list[Record]) -> None:
        if all(re.fullmatch(r"-?[0-9]+(,[0-9]+)?", ",".join(fields)) for _, fields in body):
            raise RDiscrimError(
                f"{self.name}, line {body[0][0]}: '{','.join(body[0][1])}' is ambiguous. For a "
                "decimal comma pass sep=';', and for a row name and a value pass sep=','."
            )

    def _regular(self, line: int, fields: list[str], dropped: list[int]) -> list[str]:
        """A row that has too many or too few fields, fitted to the table's."""
        length, count = self.layout.kept[-1] + 1, len(self.layout.kept)
        if any(fields[length:]) or any(fields[j] for j in dropped if j < len(fields)):
            raise RDiscrimError(
                f"more columns than column names: {self.name}, line {line} has a value outside the "
                f"table's {count} columns. Name its column, quote any cell that holds the "
                "separator, or give sep."
            )
        if len(fields) < length and not self._fill:
            fault = f"{self.name}, line {line} did not have {count} elements"
            if self._fill is False or self.sep == SPACES:
                raise RDiscrimError(
                    f"{fault}. Write NA in the gap, or pass fill=True if it is at the end."
                )
            if not self._warned:
                warn(f"{fault}. The last cells of such lines count as missing.")
                self._warned = True
        return (fields + [""] * length)[:length]

    def chunk(self, rows: int | None = None) -> Chunk:
        """The next `rows` rows, or all that are left."""
        kept = self.layout.kept
        length = kept[-1] + 1
        dropped = sorted(set(range(length)) - set(kept))
        lines, cells = [], []
        for line, fields in itertools.islice(self._records, rows):
            lines.append(line)
            cells += (
                fields
                if len(fields) == length and not dropped
                else self._regular(line, fields, dropped)
            )
        return Chunk(lines, [cells[j::length] for j in kept])

    def frame(self, chunk: Chunk, kinds: Mapping[int, str | None] | None = None) -> pd.DataFrame:
        """The chunk typed: every column, or those at the positions in `kinds`."""
        if kinds is None:
            kinds = dict.fromkeys(range(self.layout.row_names, len(self.names)))

        def place(j: int) -> Place:
            return lambda i: f"{self.name}, line {chunk.lines[i]}, column '{self.names[j]}'"

        numeric = [j for j, kind in kinds.items() if kind != "text"]
        self.notation.learn_mark([chunk.columns[j] for j in numeric], [place(j) for j in numeric])
        typed = {
            j: self.notation.column(chunk.columns[j], place(j), kind) for j, kind in kinds.items()
        }
        frame = pd.DataFrame(typed, index=pd.RangeIndex(len(chunk.lines)), copy=False)
        frame.columns = [self.names[j] for j in kinds]
        return frame
