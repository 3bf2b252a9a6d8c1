"""A file's table, to be read once, whole or in chunks."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rdiscrim.core.blocks import threaded_map
from rdiscrim.errors import RDiscrimError
from rdiscrim.files.columns import Kind, Notation
from rdiscrim.files.layout import Layout
from rdiscrim.files.options import Options
from rdiscrim.files.records import Chunk, joined
from rdiscrim.files.syntactic_names import make_names

_THREADED_ROWS = 50_000


class Table(ABC):
    """What the readers and the commands need of any file.

    Attributes
    ----------
    name : the file, for messages.
    titles, names : the columns as the file heads them, and as R names them.
    row_names : whether the first column holds row names.
    sep, mark : the separator and decimal mark of the CSV that its user's Excel opens.
    """

    name: str
    titles: list[str]
    names: list[str]
    row_names: bool
    sep = ","
    mark = "."

    @abstractmethod
    def chunks(self) -> Iterator[Chunk]:
        """The rows as text, in at least one chunk."""

    @abstractmethod
    def frame(self, chunk: Chunk, kinds: Mapping[int, Kind] | None = None) -> pd.DataFrame:
        """The chunk typed: every column, or those at the positions in `kinds`."""

    def whole(self) -> Chunk:
        return joined(list(self.chunks()))

    def data_columns(self) -> range:
        return range(self.row_names, len(self.names))


class CellTable(Table):
    """A text file or worksheet. `declared` has the kinds that a worksheet's cells have."""

    def __init__(
        self,
        name: str,
        layout: Layout,
        options: Options,
        notation: Notation,
        chunks: Iterator[Chunk],
        declared: Mapping[int, Kind] | None = None,
    ) -> None:
        self.name, self.titles, self.row_names = name, layout.titles, layout.row_names
        self.mark = notation.mark
        self._notation, self._chunks, self._declared = notation, chunks, declared or {}
        first = int(self.row_names)
        names = list(self.titles[first:] if options.col_names is None else options.col_names)
        if len(names) != len(self.titles) - first:
            raise RDiscrimError(
                f"col_names has {len(names)} names for {len(self.titles) - first} columns."
            )
        self.names = self.titles[:first] + (make_names(names) if options.check_names else names)

    def chunks(self) -> Iterator[Chunk]:
        nothing = np.arange(0)
        empty = Chunk(nothing, nothing, [pa.array([], pa.string()) for _ in self.names])
        yield next(self._chunks, empty)
        yield from self._chunks

    def frame(self, chunk: Chunk, kinds: Mapping[int, Kind] | None = None) -> pd.DataFrame:
        if kinds is None:
            kinds = dict.fromkeys(self.data_columns())

        def column(j: int) -> Any:
            def place(i: int) -> str:
                return f"{self.name}, line {chunk.lines[i]}, column '{self.names[j]}'"

            kind = kinds[j] or self._declared.get(j)
            return self._notation.column(j, chunk.columns[j], place, kind)

        each = threaded_map if len(chunk) > _THREADED_ROWS else map
        typed = dict(zip(kinds, each(column, kinds), strict=True))
        frame = pd.DataFrame(typed, index=pd.RangeIndex(len(chunk)), copy=False)
        frame.columns = [self.names[j] for j in kinds]
        return frame
