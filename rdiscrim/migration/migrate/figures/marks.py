"""What a figure shows, as tables of marks, and the first way in which two figures differ."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.comparison.measures import TOLERANCE


class NotDrawn(Exception):
    """R drew something that Python's figure cannot be compared with."""


def hex_colours(colours: Any) -> list[str]:
    """As figures.R spells them."""
    from matplotlib.colors import to_rgba_array

    parts = np.round(255 * to_rgba_array(colours)).astype(np.uint8)
    distinct, places = np.unique(parts.view(np.uint32), return_inverse=True)
    texts = [f"#{each.tobytes().hex()}" for each in distinct]
    return ["none" if texts[at].endswith("00") else texts[at] for at in places.ravel()] or ["none"]


def floats(values: Any) -> np.ndarray:
    """R's NA is None here, and its infinities are text."""
    return np.array([np.nan if each is None else each for each in values], dtype=float)


class Marks:
    """A table for each kind of mark. The order of the rows does not count.

    Numbers are compared on the scale of their column. `extents` has the sizes of the panels for a
    kind's column that may hold nothing but rounding, as the intercept of a line through 0 does.
    """

    def __init__(self) -> None:
        self.tables: dict[str, list[pd.DataFrame]] = defaultdict(list)
        self.extents: dict[tuple[str, str], list[float]] = defaultdict(list)

    def add(self, kind: str, shown: Any = True, /, **columns: Any) -> None:
        """The columns are recycled, as R's are. Only the rows that are `shown` are kept."""
        cells = {name: np.atleast_1d(each) for name, each in columns.items()}
        size = len(next(iter(cells.values())))
        table = pd.DataFrame({name: np.resize(each, size) for name, each in cells.items()})
        if len(table := table[np.resize(shown, size).astype(bool)]):
            self.tables[kind].append(table)


def _ranks(ours: pd.Series[Any], theirs: pd.Series[Any], extent: float) -> np.ndarray:
    """For both columns in turn, numbers that are equal where the cells are, to the tolerance."""
    if not all(each.dtype.kind in "iuf" for each in (ours, theirs)):
        both = np.concatenate([ours, theirs], dtype=object)
        places, distinct = pd.factorize(both, use_na_sentinel=False)
        return pd.factorize(np.array(list(map(str, distinct))), sort=True)[0][places]
    cells = np.concatenate([ours, theirs]).astype(float)
    distinct, places = np.unique(cells, return_inverse=True)
    largest = np.abs(theirs[np.isfinite(theirs)].to_numpy()).max(initial=extent)
    return np.cumsum([0, *~(np.diff(distinct) <= TOLERANCE * largest)])[places]


def _differing_column(ours: pd.DataFrame, theirs: pd.DataFrame, extents: list[float]) -> str | None:
    if missing := set(ours) ^ set(theirs):
        return min(missing)
    ranks = np.array(
        [_ranks(ours[n], theirs[n], each) for n, each in zip(theirs, extents, strict=True)]
    )
    mine, wanted = (each[:, np.lexsort(each[::-1])] for each in np.split(ranks, 2, axis=1))
    differs = (mine != wanted).any(axis=1)
    return str(theirs.columns[differs.argmax()]) if differs.any() else None


def difference(ours: Marks, theirs: Marks) -> str | None:
    for kind in dict.fromkeys([*theirs.tables, *ours.tables]):
        mine, wanted = (
            pd.concat(each.tables.get(kind) or [pd.DataFrame()], ignore_index=True)
            for each in (ours, theirs)
        )
        if len(mine) != len(wanted):
            return f"{kind}: it has {len(mine)} where R has {len(wanted)}"
        extents = [min(theirs.extents[kind, name], default=0) for name in wanted]
        if name := _differing_column(mine, wanted, extents):
            return f"{kind}: they differ in {name}"
    return None
