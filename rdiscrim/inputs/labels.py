"""Class labels and other factors: integer codes, and levels in R's order."""

from __future__ import annotations

import re
import unicodedata
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, count_codes
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.inputs.cells import NumberCell, is_number
from rdiscrim.inputs.collation import chosen_collation, sort_texts
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.pairing import index_of
from rdiscrim.rformat import label

# The categories, by id, of the categoricals that we made of levels sorted by default.
_SORTED_BY_DEFAULT: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class Factor:
    """`codes` index `levels`, with −1 for missing. Levels keep the labels' own type.

    `keep` says which levels a model takes, as in R: all of a categorical's, those that `factor()`
    found in the whole column, or those of a plain column that are in the selected rows.
    `index` is that of the Series that the labels came from. Levels that are `sorted_by_default`
    have their order neither from the user nor from a chosen collation.
    """

    codes: Array
    levels: list[Any]
    ordered: bool = False
    keep: Literal["all", "found", "selected"] = "all"
    index: pd.Index[Any] | None = None
    sorted_by_default: bool = False

    def __len__(self) -> int:
        return len(self.codes)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """The labels, with None where they are missing."""
        return np.array([*self.levels, None], dtype=object)[self.codes]

    def categorical(self) -> pd.Categorical:
        """The labels in pandas, from which `as_factor` can still tell how they were sorted."""
        values = pd.Categorical.from_codes(self.codes, self.levels, self.ordered)
        if self.sorted_by_default:
            _SORTED_BY_DEFAULT[id(values.categories)] = values.categories
        return values

    def take(self, rows: Array | None) -> Factor:
        return self if rows is None else replace(self, codes=self.codes[rows], index=None)

    def counts(self) -> Array:
        return count_codes(self.codes + 1, len(self.levels) + 1)[1:]

    def recode(self, levels: Sequence[Any]) -> Factor:
        """The same values under other levels; a value that has none becomes missing."""
        if list(levels) == self.levels:
            return replace(self, levels=list(levels))
        position = level_positions(levels)
        table = [find_level(position, level) for level in self.levels]
        if table == list(range(len(levels))):
            return replace(self, levels=list(levels))
        return replace(
            self, codes=_codes([*table, -1], len(levels))[self.codes], levels=list(levels)
        )

    def used(self) -> list[Any]:
        return [level for level, count in zip(self.levels, self.counts(), strict=True) if count]

    def selected(self, rows: Array | None) -> Factor:
        """These rows, without the levels that R would then no longer have."""
        chosen = self.take(rows)
        if self.keep == "all" or (rows is None and self.keep == "selected"):
            return chosen
        return chosen.recode((self if self.keep == "found" else chosen).used())


def _codes(values: Any, levels: int) -> Array:
    return np.asarray(values, dtype=np.min_scalar_type(-levels - 1))


def level_positions(levels: Iterable[Any]) -> dict[Any, int]:
    """A table for `find_level`. Labels match by value or by R's text, so 1, 1.0 and "1" agree."""
    table: dict[Any, int] = {}
    for position, level in enumerate(levels):
        table[level] = table[label(level)] = position
    return table


def find_level(table: dict[Any, int], value: Any) -> int:
    return table.get(label(value), table.get(value, -1))


def sort_levels(values: Iterable[Any]) -> list[Any]:
    """Distinct labels in R's order: numbers by size, text by the collation."""
    distinct = {label(value): value for value in values}
    if all(is_number(value) and not isinstance(value, str) for value in distinct.values()):
        return sorted(set(distinct.values()))
    return [distinct[text] for text in sort_texts(distinct)]


def _plain(value: Any) -> Any:
    if isinstance(value, NumberCell):
        return int(value.value) if value.value.is_integer() else value.value
    return value.item() if isinstance(value, np.generic) else value


def _factorize(vector: Any) -> tuple[Array, list[Any]]:
    """Codes in a narrow type. Working in chunks keeps pandas' hash table and int64 codes small."""
    found: dict[Any, int] = {}
    plain = isinstance(vector.dtype, np.dtype) and vector.dtype.kind not in "mM"
    values = np.asarray(vector) if plain else pd.Series(vector).array
    chunks = []
    for start in range(0, max(len(values), 1), 1 << 16):
        codes, uniques = pd.factorize(values[start : start + (1 << 16)])
        table = [found.setdefault(value, len(found)) for value in uniques.tolist()]
        chunks.append(_codes([*table, -1], len(found))[codes])
    return np.concatenate(chunks), [_plain(value) for value in found]


def as_factor(values: Any, what: str = "grouping") -> Factor:
    """R's `as.factor`: a categorical keeps its levels, and anything else is sorted."""
    if isinstance(values, Factor):
        return values
    vector = as_vector(values, what)
    index = index_of(vector)
    if isinstance(vector, pd.Series) and isinstance(vector.dtype, pd.CategoricalDtype):
        array: Any = vector.array
        return Factor(
            _codes(array.codes.copy(), len(array.categories)),
            array.categories.tolist(),
            bool(array.ordered),
            index=index,
            sorted_by_default=id(array.categories) in _SORTED_BY_DEFAULT,
        )
    if isinstance(vector.dtype, np.dtype) and vector.dtype.kind == "i" and len(vector):
        numbers = np.asarray(vector)
        if numbers.min() >= 0 and (most := numbers.max()) < 127:  # a byte's codes need no hashing
            present = count_codes(numbers, int(most) + 1) > 0
            ranks = present.cumsum(dtype=np.int8) - np.int8(1)
            return Factor(
                ranks.take(numbers), present.nonzero()[0].tolist(), keep="selected", index=index
            )
    try:
        codes, uniques = _factorize(vector)
    except TypeError as error:
        raise RDiscrimError(f"{what} must hold one label per row ({error}).") from None
    by_default = chosen_collation() is None
    found = Factor(codes, uniques, keep="selected", index=index, sorted_by_default=by_default)
    return found.recode(sort_levels(uniques))


def lookalikes(levels: Iterable[Any]) -> tuple[str, str] | None:
    """Two labels that differ only in case, spaces, character width or a final full stop."""
    seen: dict[str, str] = {}
    for level in levels:
        if isinstance(level, str):
            key = " ".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".。")
            if seen.setdefault(key, level) != level:
                return seen[key], level
    return None


def odd_labels(levels: Sequence[Any]) -> Iterator[str]:
    """What to warn of: labels that are probably not meant as groups of their own."""
    if pair := lookalikes(levels):
        yield (
            f"the labels '{pair[0]}' and '{pair[1]}' differ only in case or spaces, and count as "
            "separate groups. If they are one group, give them one spelling."
        )
    for level in levels:
        if isinstance(level, str) and re.fullmatch(r"|#[\w/]+[!?]", level):  # such as #DIV/0!
            yield f"the label '{level}' counts as a group. If it means unknown, make it missing."


def warn_of_odd_labels(levels: Sequence[Any]) -> None:
    for oddity in odd_labels(levels):
        warn(oddity)
