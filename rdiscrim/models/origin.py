"""How a fit remembers its arguments and training rows."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Columns, Rows, block_rows, map_blocks
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import SMALL_CELLS
from rdiscrim.inputs.training import Training

_HASHED_BLOCKS = 16  # a hash is so quick that a thread needs this many blocks to be worth it


def snapshot(data: Any) -> tuple[Any, bool]:
    """The data as they are now, and whether that still shares memory with the user's object."""
    data = native(data)
    if isinstance(data, pd.DataFrame | pd.Series):
        shared = data.size > SMALL_CELLS
        return data.copy(deep=not shared), shared
    if isinstance(data, np.ndarray):
        return (data, True) if data.size > SMALL_CELLS else (data.copy(), False)
    if isinstance(data, Mapping):
        columns = {name: snapshot(column) for name, column in data.items()}
        return {name: c for name, (c, _) in columns.items()}, any(s for _, s in columns.values())
    if isinstance(data, list | tuple):
        return [copy.copy(row) for row in data], False
    return data, True


def fingerprint(x: Rows) -> list[int]:
    """Hashes that change when any value does. They cost no memory, unlike a copy."""
    from xxhash import xxh3_64_intdigest

    if isinstance(x, Columns):
        pieces, step = x.columns, _HASHED_BLOCKS * block_rows(1)
    elif x.flags.f_contiguous:
        pieces, step = [x.T.reshape(-1)], _HASHED_BLOCKS * block_rows(1)
    else:
        pieces, step = [x], block_rows(x.shape[1]) * (_HASHED_BLOCKS if x.flags.c_contiguous else 1)
    chunks = [
        piece[start : start + step] for piece in pieces for start in range(0, len(piece), step)
    ]

    def digest(span: slice) -> int:
        return xxh3_64_intdigest(np.ascontiguousarray(chunks[span.start]).data)

    return map_blocks(digest, len(chunks), 1)


@dataclass(frozen=True, eq=False)
class Origin:
    """What a fit was made from: its rows, and its arguments as values and as R code.

    Small data are copied. Large data are shared, so `training()` checks their fingerprint.
    """

    rows: Training
    arguments: dict[str, Any] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)
    _fingerprint: list[int] | None = None

    @property
    def labels(self) -> Factor:
        return self.rows.y

    def _is_edited(self) -> bool:
        return self._fingerprint not in (None, self._current_fingerprint())

    def _current_fingerprint(self) -> list[int] | None:
        return None if self._fingerprint is None else fingerprint(self.rows.x.rows)

    def training(self) -> Training:
        if self._is_edited():
            raise RDiscrimError(
                "the training data were modified after fitting, and were too large for the fit to "
                "keep a copy. Pass the rows that you mean as newdata, or fit again."
            )
        return self.rows

    def __getstate__(self) -> tuple[dict[str, Any], bool]:
        return vars(self), self._is_edited()

    def __setstate__(self, state: tuple[dict[str, Any], bool]) -> None:
        """A pickle may lay the data out anew, which changes their fingerprint."""
        fields, edited = state
        vars(self).update(fields)
        if not edited:
            vars(self)["_fingerprint"] = self._current_fingerprint()
