"""The kinds of argument that the public functions take, for type checkers."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import IO, Any, Protocol, TypeAlias, TypedDict


class HasArray(Protocol):
    """An array, column or frame of NumPy, pandas, polars, Arrow or Dask."""

    def __array__(self) -> Any: ...


Label: TypeAlias = Hashable
VectorLike: TypeAlias = HasArray | Sequence[Any]
NumbersLike: TypeAlias = float | VectorLike
FrameLike: TypeAlias = HasArray | Mapping[Any, Any]
TableLike: TypeAlias = NumbersLike | FrameLike
PerGroup: TypeAlias = VectorLike | Mapping[Any, float]
Subset: TypeAlias = str | slice | VectorLike
FileLike: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]


class RowArguments(TypedDict, total=False):
    """The keywords with which every family is told its rows."""

    formula: str | None
    data: FrameLike | None
    subset: Subset | None
    na_action: str | None
