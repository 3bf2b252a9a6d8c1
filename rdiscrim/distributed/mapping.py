"""Row-by-row results on Dask, left lazy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.frames import is_dask


def is_array(collection: Any) -> bool:
    return hasattr(type(collection), "rechunk")


def whole_rows(array: Any) -> Any:
    return array.rechunk({1: -1}) if array.ndim == 2 and array.numblocks[1] > 1 else array


def empty_like(collection: Any) -> Any:
    """The collection's columns and types, with no rows."""
    if not hasattr(collection, "ndim") or collection.ndim != 2:
        raise RDiscrimError(
            "the data must be a Dask DataFrame, or a Dask array with a row per observation."
        )
    return (
        np.empty((0, collection.shape[1]), collection.dtype)
        if is_array(collection)
        else collection._meta
    )


def map_rows(work: Callable[[Any], Any], collection: Any) -> Any:
    """`work` on each partition. It runs on no rows first, so bad arguments are refused at once."""
    if not is_dask(collection):  # dask.compute has filled in a lazy prediction
        return work(collection)
    meta = work(empty_like(collection))
    if not is_array(collection):
        return collection.map_partitions(work, meta=meta)
    array = whole_rows(collection)
    chunks = (array.chunks[0], *((size,) for size in meta.shape[1:]))
    return array.map_blocks(work, chunks=chunks, drop_axis=[1] if meta.ndim == 1 else [], meta=meta)
