"""Joining frames by their keys, with the rows in R's order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import integer_text, joined
from rdiscrim.base.frames import frame_of, stacked_column
from rdiscrim.base.indexing import rows_at
from rdiscrim.base.text import paste
from rdiscrim.base.values import (
    Values,
    Vector,
    as_vector,
    at_positions,
    has_names,
    kind_of,
    recycled,
)
from rdiscrim.base.vectors import order
from rdiscrim.base.verbs import end_to_end, renumbered
from rdiscrim.errors import RDiscrimError

Keys: TypeAlias = Sequence[str] | dict[str, str] | None  # a dict has y's names under x's
Rows: TypeAlias = tuple[np.ndarray, np.ndarray]  # positions in x and y, with -1 for no partner


def _key_pairs(x: pd.DataFrame, y: pd.DataFrame, by: Keys) -> dict[str, str]:
    names = [name for name in x.columns if name in y.columns] if by is None else by
    pairs = names if isinstance(names, dict) else {name: name for name in as_vector(names)}
    if not pairs:
        raise RDiscrimError("the two frames have no key in common.")
    return pairs


def _labels(key: Vector) -> Vector:
    return integer_text(key) if kind_of(key) == "factor" else as_vector(key)


def _key_codes(x: pd.DataFrame, y: pd.DataFrame, pairs: dict[str, str]) -> Rows:
    """A number for each row's keys, which count up from 0 as they first occur. NA matches NA."""
    keys = [joined([_labels(x[left]), _labels(y[right])]) for left, right in pairs.items()]
    codes = pd.DataFrame({at: pd.factorize(key)[0] for at, key in enumerate(keys)})
    numbers = codes.groupby(list(codes), sort=False).ngroup().to_numpy()
    return numbers[: len(x)], numbers[len(x) :]


def _partners(first: np.ndarray, second: np.ndarray) -> Rows:
    """Each pair of positions with equal codes, in the order of the first and then the second."""
    left, right = (pd.DataFrame({"code": codes}).reset_index() for codes in (first, second))
    pairs = left.merge(right, on="code").sort_values(["index_x", "index_y"])
    return pairs["index_x"].to_numpy(dtype=int), pairs["index_y"].to_numpy(dtype=int)


def _with_lone(rows: Rows, lone_x: np.ndarray, lone_y: np.ndarray) -> Rows:
    in_x = np.concatenate([rows[0], lone_x, np.full(len(lone_y), -1)])
    return in_x, np.concatenate([rows[1], np.full(len(lone_x), -1), lone_y])


def _side_by_side(
    x: pd.DataFrame, y: pd.DataFrame, rows: Rows, keys: dict[str, Vector], suffix: Values
) -> pd.DataFrame:
    """`keys` has x's cells and then y's. Any other name that both frames have gains a suffix."""
    left, right = rows_at(x, rows[0]), rows_at(y, rows[1])
    source = np.where(rows[0] < 0, len(x) + rows[1], rows[0])
    left = left.assign(**{name: at_positions(cells, source) for name, cells in keys.items()})
    shared, (for_x, for_y) = set(x.columns) & set(y.columns), suffix
    left = left.rename(columns={name: name + for_x for name in shared - keys.keys()})
    return left.join(right.rename(columns={name: name + for_y for name in shared}))


def join(
    x: pd.DataFrame, y: pd.DataFrame, how: str, by: Keys = None, suffix: Values = (".x", ".y")
) -> pd.DataFrame:
    """dplyr's "inner", "left", "right" or "full" join: x's rows in order, then y's lone ones."""
    pairs = _key_pairs(x, y, by)
    keys = {
        left: end_to_end([as_vector(x[left]), as_vector(y[right])]) for left, right in pairs.items()
    }
    first, second = _key_codes(x, y, pairs)
    lone_x = np.flatnonzero(~np.isin(first, second) & (how in ("left", "full")))
    lone_y = np.flatnonzero(~np.isin(second, first) & (how in ("right", "full")))
    in_x, in_y = _with_lone(_partners(first, second), lone_x, lone_y)
    ranked = np.argsort(np.where(in_x < 0, len(x), in_x), kind="stable")
    rest = y.drop(columns=list(pairs.values()))
    return _side_by_side(x, rest, (in_x[ranked], in_y[ranked]), keys, suffix)


def semi_join(x: pd.DataFrame, y: pd.DataFrame, by: Keys = None) -> pd.DataFrame:
    """The rows of `x` that have a partner in `y`."""
    return renumbered(x[np.isin(*_key_codes(x, y, _key_pairs(x, y, by)))])


def anti_join(x: pd.DataFrame, y: pd.DataFrame, by: Keys = None) -> pd.DataFrame:
    """The rows of `x` that have no partner in `y`."""
    return renumbered(x[~np.isin(*_key_codes(x, y, _key_pairs(x, y, by)))])


def _shell_order(codes: np.ndarray) -> np.ndarray:
    """The order after Shell's sort with the gaps 1, 4, 13, ..., which shuffles ties as R does."""
    at, gaps = np.arange(len(codes)), [1]
    while gaps[-1] <= len(codes) // 9:
        gaps.append(3 * gaps[-1] + 1)
    for gap in reversed(gaps):
        chain = np.arange(len(codes)) % gap
        at[np.argsort(chain, kind="stable")] = at[np.lexsort([codes[at], chain])]
    return at


def _merged_rows(first: np.ndarray, second: np.ndarray, all_x: bool, all_y: bool) -> Rows:
    """Before any sorting: key by key with y's rows varying fastest, and then the lone rows."""
    first, second = (np.where(np.isin(a, b), a, -1) for a, b in ((first, second), (second, first)))
    at_x, at_y = _shell_order(first), _shell_order(second)
    lone_x, lone_y = at_x[(first[at_x] < 0) & all_x], at_y[(second[at_y] < 0) & all_y]
    at_x, at_y = at_x[first[at_x] >= 0], at_y[second[at_y] >= 0]
    in_x, in_y = _partners(first[at_x], second[at_y])
    return _with_lone((at_x[in_x], at_y[in_y]), lone_x, lone_y)


def _merged_order(keys: list[Vector], has_lone_rows: bool) -> np.ndarray:
    """Where every row has a partner, R sorts factors as text, and several keys as one text."""
    if has_lone_rows:
        return order(*keys) - 1
    if len(keys) == 1:
        return order(_labels(keys[0])) - 1
    return order(paste(*map(integer_text, keys), sep="\r")) - 1


def merge(
    x: pd.DataFrame,
    y: pd.DataFrame,
    by: Keys = None,
    all_x: bool = False,
    all_y: bool = False,
    sort: bool = True,
    suffixes: Values = (".x", ".y"),
) -> pd.DataFrame:
    """R's `merge`: the keys come first, and rows with equal keys come in R's order."""
    pairs = _key_pairs(x, y, by)
    rows = _merged_rows(*_key_codes(x, y, pairs), all_x, all_y)
    has_lone_y = (rows[0] < 0).any()
    keys = {
        left: stacked_column([x[left], y[right]]) if has_lone_y else x[left]
        for left, right in pairs.items()
    }
    found = _side_by_side(x, y.drop(columns=list(pairs.values())), rows, keys, suffixes)
    found = found[[*keys, *found.columns.drop(list(keys))]]
    if not sort or found.empty:
        return found
    has_lone_rows = bool(has_lone_y or (rows[1] < 0).any())
    return rows_at(found, _merged_order([found[name] for name in keys], has_lone_rows))


def bind_rows(*frames: pd.DataFrame | None) -> pd.DataFrame:
    """Frames one below another. A column that one of them lacks is NA there."""
    given = [frame for frame in frames if frame is not None]
    if any(has_names(frame.index) for frame in given):
        raise RDiscrimError("bind_rows does not take frames with row names here.")
    columns = []
    for name in dict.fromkeys(name for frame in given for name in frame.columns):
        parts = [recycled(frame.get(name, np.nan), len(frame)) for frame in given]
        columns.append((name, end_to_end(parts)))
    return frame_of(columns, None)


def bind_sources(frames: dict[str, pd.DataFrame] | list[pd.DataFrame], name: str) -> pd.DataFrame:
    """`bind_rows`, with a first column of this name: each frame's own, or its number from 1."""
    named = frames if isinstance(frames, dict) else {str(at): f for at, f in enumerate(frames, 1)}
    found = bind_rows(*named.values())
    found.insert(0, name, pd.array([key for key, f in named.items() for _ in f.index], dtype=str))
    return found
