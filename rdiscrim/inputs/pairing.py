"""Which row goes with which, and which column with which, when two inputs meet."""

from __future__ import annotations

import functools
import itertools
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, TypeGuard

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError, listing, warn
from rdiscrim.rformat import label


@functools.lru_cache(maxsize=256)
def _positions(n: int) -> pd.RangeIndex:
    return pd.RangeIndex(n)


def position_index(n: int) -> pd.Index[Any]:
    """The index of a result for data that had none. Like an array, it pairs by position."""
    return _positions(n).view()


def has_labels(index: pd.Index[Any] | None) -> TypeGuard[pd.Index[Any]]:
    return index is not None and not index.is_(_positions(len(index)))


def reordered_rows(first: str, second: str) -> RDiscrimError:
    return RDiscrimError(
        f"{first} and {second} have the same index labels in another order, so their rows could "
        "pair by label or by position. To pair by label, reorder one, as in y.loc[x.index]; to "
        "pair by position, pass y.to_numpy() or y.array."
    )


def _is_reordering(a: pd.Index[Any], b: pd.Index[Any]) -> bool:
    if len(a) != len(b):
        return False
    codes, labels = a.to_flat_index().append(b.to_flat_index()).factorize(use_na_sentinel=False)
    left, right = codes[: len(a)], codes[len(a) :]
    counts = [np.bincount(side, minlength=len(labels)) for side in (left, right)]
    return np.array_equal(counts[0], counts[1]) and not np.array_equal(left, right)


def refuse_reordered_rows(indexes: Mapping[str, pd.Index[Any] | None]) -> None:
    """Rows pair by position, unless two inputs have the same index labels in another order."""
    distinct: dict[str, pd.Index[Any]] = {}
    for name, index in indexes.items():
        if has_labels(index) and not any(index.equals(known) for known in distinct.values()):
            distinct[name] = index
    for first, second in itertools.combinations(distinct, 2):
        if _is_reordering(distinct[first], distinct[second]):
            raise reordered_rows(first, second)


def index_of(value: Any) -> pd.Index[Any] | None:
    return value.index if isinstance(value, pd.Series | pd.DataFrame) else None


def column_keys(labels: pd.Index[Any]) -> tuple[str, ...]:
    return tuple(map(str, labels.tolist()))


def is_numbering(keys: Sequence[str]) -> bool:
    """Whether these are pandas' default labels 0, 1, 2, which are hardly names."""
    return all(key == str(j) for j, key in enumerate(keys))


def column_names(keys: tuple[str, ...] | None) -> tuple[str, ...] | None:
    """The names to show for columns with these keys."""
    return None if keys is None or is_numbering(keys) else keys


def folded(name: str) -> str:
    """A name without its case and punctuation. A number, R's X450 included, is its value."""
    text = unicodedata.normalize("NFKC", name).strip().casefold()
    if number := re.fullmatch(r"-?[0-9]+\.?[0-9]*(e[-+]?[0-9]+)?|x([0-9]+\.?[0-9]*)", text):
        return label(float(number[2] or text))
    spaced = "".join(" " if unicodedata.category(char)[0] in "PZ" else char for char in text)
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", " ".join(spaced.split())) or text  # 1.5 is not 15


def _places(have: Sequence[str], want: Sequence[str]) -> list[int | None]:
    """Where each wanted name is: as written, or else as the one other name that folds like it."""
    exact = {name: j for j, name in enumerate(have)}
    alike: dict[str, list[int]] = {}
    for j in sorted(set(range(len(have))) - {exact.get(name) for name in want}):
        alike.setdefault(folded(have[j]), []).append(j)
    places: list[int | None] = []
    for name in want:
        found = [exact[name]] if name in exact else alike.get(folded(name), [])
        if len(found) > 1:
            raise RDiscrimError(
                f"variable names do not match: '{name}' could be any of "
                f"{listing(have[j] for j in found)}. Spell the names alike."
            )
        places.append(found[0] if found else None)
    return places


def column_order(
    have: tuple[str, ...] | None, want: tuple[str, ...] | None, what: str
) -> list[int] | None:
    """Where each wanted column is, or None when they pair by position."""
    if have is None or want is None or have == want:
        return None
    if (is_numbering(have) or is_numbering(want)) and set(have) != set(want):
        return None
    places = _places(have, want)
    found = {j for j in places if j is not None}
    if len(found) == len(have) == len(want):
        return [j for j in places if j is not None]
    if not found:
        if len(have) == len(want):
            warn(
                f"variable names in '{what}' do not match those in 'object': {listing(have)} are "
                f"taken as {listing(want)}, by position."
            )
        return None
    faults = []
    if missing := [name for name, j in zip(want, places, strict=True) if j is None]:
        faults.append(f"lacks {listing(missing)}")
    if extra := [name for j, name in enumerate(have) if j not in found]:
        faults.append(f"adds {listing(extra)}")
    phrase = (
        "variable names do not match" if len(have) == len(want) else "wrong number of variables"
    )
    raise RDiscrimError(
        f"{phrase}: {what} {' and '.join(faults) or 'repeats a name'}. Select or rename its "
        f"columns to be {listing(want)}, or pass a plain array to match by position."
    )
