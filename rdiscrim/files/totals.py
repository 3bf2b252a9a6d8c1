"""Noticing the row of totals with which people end a table."""

from __future__ import annotations

import re

import numpy as np
import pandas as pd

from rdiscrim.errors import warn
from rdiscrim.files.records import Chunk

_TITLE = re.compile(
    r"\s*((grand )?totals?|sum|summe|gesamt|mean|average|[合总小共]\s*计|总和|平均值?)\s*[:：]?\s*",
    re.IGNORECASE,
)
_FEWEST_ROWS = 5  # among fewer, one may well be the sum of the others
_ROUNDING = 1e-3


class Totals:
    """Follows a table's chunks, with the columns that the model uses."""

    def __init__(self) -> None:
        self._sums, self._count = pd.Series(dtype=float), 0
        self._suspect: int | None = None

    def add(self, chunk: Chunk, frame: pd.DataFrame) -> None:
        if not len(chunk):
            return
        numbers = (
            frame.set_axis(range(frame.shape[1]), axis=1).select_dtypes("number").astype(float)
        )
        with np.errstate(all="ignore"):
            self._sums = self._sums.add(numbers.sum(), fill_value=0)
            last = numbers.iloc[-1].dropna()
            above = self._sums[last.index] - last
            is_sum = last.any() and np.allclose(last, above, rtol=_ROUNDING, atol=0)
        self._count += len(chunk)
        titles = (cells[-1].as_py() or "" for cells in chunk.columns[:2])
        is_total = (is_sum and self._count > _FEWEST_ROWS) or any(map(_TITLE.fullmatch, titles))
        self._suspect = int(chunk.lines[-1]) if is_total else None

    def warn(self, file: str) -> None:
        if self._suspect is not None:
            warn(
                f"{file}, line {self._suspect} looks like a row of totals, but was taken as a "
                "case. If it is none, delete it."
            )
