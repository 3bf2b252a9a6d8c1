"""Factors: categorical Series whose categories are text, in R's order."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import integer_text, level_texts
from rdiscrim.base.logic import match
from rdiscrim.base.values import Values, Vector, as_floats, as_vector, by_column, is_single, kind_of
from rdiscrim.base.vectors import sort, unique
from rdiscrim.errors import RDiscrimError, listing


def _from_codes(codes: np.ndarray, labels: list[str], like: Vector, ordered: bool) -> Vector:
    """Labels that are the same become one level."""
    levels = pd.Index([label for label in dict.fromkeys(labels) if pd.notna(label)], dtype=str)
    merged = np.append(levels.get_indexer(labels), -1)
    cells = pd.Categorical.from_codes(merged[codes], levels, ordered)
    return pd.Series(cells, like.index, name=like.name)


def factor(
    x: Values, levels: Values = None, labels: Values = None, ordered: bool | None = None
) -> Vector:
    """R's `factor`: by default its levels are the values that occur, in R's order."""
    vector = as_vector(x)
    known = sort(unique(vector)) if levels is None else as_vector(levels).dropna()
    texts = list(integer_text(known))
    if levels is not None and labels is None and len(set(texts)) < len(texts):
        raise RDiscrimError(f"the levels {listing(texts)} are not all different.")
    codes = match(vector, known).fillna(0).to_numpy(dtype=int) - 1
    if labels is not None:
        given = list(integer_text(as_vector(labels)))
        if len(given) not in (1, len(texts)):
            raise RDiscrimError(
                f"there are {len(given)} labels for the {len(texts)} levels {listing(texts)}."
            )
        numbered = [f"{given[0]}{number}" for number in range(1, len(texts) + 1)]
        texts = given if len(given) == len(texts) else numbered
    if ordered is None:
        ordered = kind_of(vector) == "factor" and vector.cat.ordered
    return _from_codes(codes, texts, vector, bool(ordered))


def as_factor(x: Values) -> Vector:
    """R's `as.factor`, in which a factor keeps its unused levels."""
    vector = as_vector(x)
    is_factor = kind_of(vector) == "factor"
    return set_levels(vector, level_texts(vector)) if is_factor else factor(vector)


def levels(x: Values) -> Vector:
    """A factor's levels, as text. Any other vector has none."""
    vector = as_vector(x)
    return pd.Series(level_texts(vector) if kind_of(vector) == "factor" else [], dtype=str)


def _only_factor(x: Values) -> Vector:
    vector = as_vector(x)
    if kind_of(vector) != "factor":
        raise RDiscrimError(f"a factor is needed here, and this is of the kind {kind_of(vector)}.")
    return vector


def set_levels(x: Values, labels: Values) -> Vector:
    """A copy of a factor after R's `levels(x) <- labels`."""
    vector, texts = _only_factor(x), list(integer_text(as_vector(labels)))
    if len(texts) < len(vector.cat.categories):
        raise RDiscrimError(
            f"there are {len(texts)} labels for the levels {listing(vector.cat.categories)}."
        )
    return _from_codes(vector.cat.codes.to_numpy(), texts, vector, vector.cat.ordered)


def relevel(x: Values, ref: str | int) -> Vector:
    """The factor with the level of this name, or number from 1, first."""
    known = level_texts(_only_factor(x))
    first = ref if isinstance(ref, str) else known[int(ref) - 1]
    if first not in known:
        raise RDiscrimError(f"'{first}' is none of the levels {listing(known)}.")
    return factor(x, [first, *(level for level in known if level != first)])


def droplevels(x: Values) -> Values:
    """A factor, or each factor of a frame, without the levels that do not occur."""
    if isinstance(x, pd.DataFrame):
        return by_column(lambda each: factor(each) if kind_of(each) == "factor" else each, x)
    return factor(_only_factor(x))


def gl(n: int, k: int, length: int | None = None, labels: Values = None) -> Vector:
    """A factor of `n` levels, each `k` times in a row."""
    texts = list(integer_text(as_vector(range(1, int(n) + 1) if labels is None else labels)))
    size = int(n * k if length is None else length)
    codes = np.resize(np.repeat(np.arange(int(n)), int(k)), size)
    return _from_codes(codes, texts, pd.Series(codes), False)


def _even_breaks(values: np.ndarray, count: int) -> np.ndarray:
    """The outer ones lie a thousandth of the range beyond the data."""
    low, high = np.nanmin(values), np.nanmax(values)
    if low == high:
        raise RDiscrimError("values that are all the same cannot be cut into intervals.")
    breaks = np.linspace(low, high, count + 1)
    breaks[[0, -1]] += np.array([-1, 1]) * (high - low) / 1000
    return breaks


def _interval_labels(breaks: np.ndarray, right: bool, include_lowest: bool, digits: int) -> Values:
    for shown in range(digits, max(digits, 12) + 1):
        ends = [f"{end + 0.0:.{shown}g}".replace("inf", "Inf") for end in breaks]
        if len(set(ends)) == len(ends):
            break
    ends = [" Inf" if end == "Inf" and "-Inf" in ends else end for end in ends]
    opening, closing = "(]" if right else "[)"
    labels = [f"{opening}{low},{high}{closing}" for low, high in zip(ends, ends[1:], strict=False)]
    if include_lowest:
        at = 0 if right else -1
        labels[at] = f"[{labels[at][1:-1]}]"
    return labels


def cut(
    x: Values,
    breaks: Values,
    labels: Values = None,
    include_lowest: bool = False,
    right: bool = True,
    dig_lab: int = 3,
    ordered_result: bool = False,
) -> Vector:
    """R's `cut`: the interval of each number. With `labels=False`, that interval's number."""
    vector, ends = as_vector(x), np.sort(as_floats(as_vector(breaks).dropna()))
    values = as_floats(vector)
    ends = _even_breaks(values, int(ends[0])) if len(ends) == 1 else ends
    if len(set(ends)) < len(ends):
        raise RDiscrimError(f"the breaks {listing(ends)} are not all different.")
    codes = np.searchsorted(ends, values, side="left" if right else "right") - 1
    if include_lowest:
        codes[values == ends[0 if right else -1]] = 0 if right else len(ends) - 2
    codes[codes >= len(ends) - 1] = -1
    if is_single(labels) and labels is False:
        return pd.Series(codes + 1.0, vector.index).where(codes >= 0)
    if labels is None:
        labels = _interval_labels(ends, right, include_lowest, int(dig_lab))
    texts = list(integer_text(as_vector(labels)))
    if len(texts) != len(ends) - 1:
        raise RDiscrimError(f"there are {len(texts)} labels for {len(ends) - 1} intervals.")
    return _from_codes(codes, texts, vector, ordered_result)


def contrasts(x: Values) -> pd.DataFrame:
    """Each level's indicators in a model, where the first level has none."""
    vector = _only_factor(x)
    if vector.cat.ordered:
        raise RDiscrimError("an ordered factor has polynomial contrasts, which are not given here.")
    known = level_texts(vector)
    return pd.DataFrame(np.eye(len(known)), known, known).iloc[:, 1:]


def ftable(*vectors: Values, dnn: Values = None) -> pd.DataFrame:
    """R's `ftable`: counts with a column for each level of the last vector.

    The index has every combination of the others' levels. `dnn` names the vectors.
    """
    factors = [as_factor(each).array for each in vectors]
    if len(factors) < 2 or len(set(map(len, factors))) > 1:
        raise RDiscrimError("ftable needs two vectors or more, of one length.")
    *titles, last = [name or None for name in dnn] if dnn else [None] * len(factors)
    *sides, across = (each.categories for each in factors)
    codes = np.array([each.codes for each in factors])
    counts = np.zeros([len(each.categories) for each in factors], int)
    np.add.at(counts, tuple(codes[:, (codes >= 0).all(axis=0)]), 1)
    rows = pd.MultiIndex.from_product(sides, names=titles)
    return pd.DataFrame(counts.reshape(len(rows), len(across)), rows, across.rename(last))
