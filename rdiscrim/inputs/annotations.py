"""The kinds of argument that the public functions take, for type checkers."""

from __future__ import annotations

import os
from collections.abc import Hashable, Mapping, Sequence
from typing import IO, Any, Protocol, TypeAlias, TypedDict

import numpy as np


class HasArray(Protocol):
    """An array, column or frame of NumPy, pandas, polars, Arrow or Dask."""

    def __array__(self) -> Any: ...


class PandasFrame(HasArray, Protocol):
    """A DataFrame. Without pandas' stubs, the class itself would match every argument."""

    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def iloc(self) -> Any: ...


class PandasSeries(HasArray, Protocol):
    """A Series, likewise."""

    @property
    def iloc(self) -> Any: ...
    def to_frame(self) -> Any: ...


Label: TypeAlias = Hashable
VectorLike: TypeAlias = HasArray | Sequence[Any]
NumbersLike: TypeAlias = float | VectorLike
FrameLike: TypeAlias = HasArray | Mapping[Any, Any]
TableLike: TypeAlias = NumbersLike | FrameLike
Unlabelled: TypeAlias = np.ndarray[Any, Any] | Sequence[Any]
PerGroup: TypeAlias = VectorLike | Mapping[Any, float]
Subset: TypeAlias = str | slice | VectorLike
FileLike: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]


class RowArguments(TypedDict, total=False):
    """The keywords with which every family is told its rows."""

    formula: str | None
    data: FrameLike | None
    subset: Subset | None
    na_action: str | None
