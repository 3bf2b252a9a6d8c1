"""A file whose columns already have types, such as R's or SPSS's, as a table for the commands."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rdiscrim.files.columns import Kind
from rdiscrim.files.records import Cells, Chunk
from rdiscrim.files.table import Table
from rdiscrim.rformat import label


def _cells(column: pd.Series[Any]) -> Cells:
    if column.dtype.kind in "fiu":
        return pa.array(
            column.to_numpy() if column.dtype.kind == "f" else column, from_pandas=True
        ).cast(pa.string())
    gaps = column.isna().tolist()
    texts = [None if gap else label(cell) for cell, gap in zip(column, gaps, strict=True)]
    return pa.array(texts, pa.string())


def _with_gaps(column: pd.Series[Any], missing: Sequence[str]) -> pd.Series[Any]:
    gaps = [value for value in column.dropna().unique() if label(value) in missing]
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.remove_categories(gaps)
    return column.mask(column.isin(gaps))


class FrameTable(Table):
    """A row's line is its number, counting from 1. Cells that read as `missing` are NA."""

    def __init__(self, name: str, frame: pd.DataFrame, missing: Sequence[str] = ()) -> None:
        self.name, self.row_names = name, not isinstance(frame.index, pd.RangeIndex)
        self.titles = [label(title) for title in frame.columns]
        self._columns = [column.reset_index(drop=True) for _, column in frame.items()]
        if missing:
            self._columns = [_with_gaps(column, missing) for column in self._columns]
        if self.row_names:
            self.titles.insert(0, "")
            self._columns.insert(0, pd.Series(frame.index))
        self.names, self._count = list(self.titles), len(frame)

    def chunks(self) -> Iterator[Chunk]:
        lengths = np.full(self._count, len(self.names))
        yield Chunk(np.arange(self._count) + 1, lengths, list(map(_cells, self._columns)))

    def frame(self, chunk: Chunk, kinds: Mapping[int, Kind] | None = None) -> pd.DataFrame:
        wanted = self.data_columns() if kinds is None else kinds
        frame = pd.DataFrame({j: self._columns[j] for j in wanted}, pd.RangeIndex(self._count))
        return frame.set_axis([self.names[j] for j in wanted], axis=1)
