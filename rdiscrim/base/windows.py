"""dplyr's and tidyr's functions of vectors: ranks, recoding, and filling gaps."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number
from rdiscrim.base.factors import factor, levels, set_levels
from rdiscrim.base.logic import equal, match
from rdiscrim.base.values import (
    Values,
    Vector,
    as_vector,
    at_positions,
    kind_of,
    not_null,
    recycled,
    shaped_like,
    single,
    to_one_length,
)
from rdiscrim.base.vectors import combine, intersect, unique
from rdiscrim.base.verbs import code_point_key, end_to_end


def lag(x: Values, n: int = 1, default: Values = np.nan) -> Vector:
    """dplyr's `lag`: each element's predecessor, or with a negative `n` its successor."""
    vector = as_vector(x)
    at = np.arange(len(vector)) - int(n)
    at[(at < 0) | (at >= len(at))] = len(at)
    return at_positions(end_to_end([vector, as_vector(default)]), at).set_axis(vector.index)


def _ranks(x: Values, ties: str) -> Vector:
    return shaped_like(pd.Series(code_point_key(x)).rank(method=ties), as_vector(x))


def row_number(x: Values) -> Vector:
    """Ranks in which ties go by their order. In all of dplyr's ranks, NA stays NA."""
    return _ranks(x, "first")


def min_rank(x: Values) -> Vector:
    """Ranks in which ties share the least."""
    return _ranks(x, "min")


def dense_rank(x: Values) -> Vector:
    """Ranks without gaps after ties."""
    return _ranks(x, "dense")


def percent_rank(x: Values) -> Vector:
    """`min_rank`, scaled to lie between 0 and 1."""
    ranks = min_rank(x)
    return (ranks - 1) / (ranks.count() - 1)


def cume_dist(x: Values) -> Vector:
    """For each value, the share of those that are no greater."""
    ranks = _ranks(x, "max")
    return ranks / ranks.count()


def ntile(x: Values, n: Values) -> Vector:
    """Each value's bucket, of `n` that differ in size by one at most, the larger first."""
    ranks, buckets = row_number(x), int(single(n))
    size, larger = divmod(ranks.count(), buckets)
    ends = np.cumsum(size + (np.arange(buckets) < larger))
    return pd.Series(np.searchsorted(ends, ranks) + 1.0, ranks.index).where(ranks.notna())


def nth(x: Values, n: Values) -> Values:
    """The element of this number, counted from the end if negative, or NA if there is none."""
    vector, number = as_vector(x), int(single(n))
    at = number - 1 if number > 0 else len(vector) + number
    return at_positions(vector, np.array([at if 0 <= at < len(vector) else -1]))


def coalesce(*parts: Values) -> Vector:
    """For each position, the first value that is not missing."""
    vectors = to_one_length(map(not_null, parts))
    size, choice = len(vectors[0]), np.argmax([each.notna() for each in vectors], axis=0)
    cells = at_positions(end_to_end(vectors), choice * size + np.arange(size))
    return shaped_like(cells, *map(as_vector, parts))


def na_if(x: Values, y: Values) -> Vector:
    """With NA where `x` equals `y`."""
    vector = as_vector(x)
    is_equal = equal(vector, y).to_numpy(dtype=bool, na_value=False)
    return at_positions(vector, np.where(is_equal, -1, np.arange(len(vector)))).set_axis(
        vector.index
    )


def _recoded(vector: Vector, new: dict[str, Any], default: Values) -> Vector:
    old = as_number(list(new)) if kind_of(vector) == "number" else as_vector(list(new))
    values = as_vector(list(new.values()))
    if default is None:
        default = vector if kind_of(values) == kind_of(vector) else np.nan
    at = match(vector, old).to_numpy() - 1
    at = np.where(np.isnan(at), len(values) + np.arange(len(vector)), at)
    cells = end_to_end([values, recycled(default, len(vector))])
    return at_positions(cells, np.where(vector.isna(), -1, at).astype(int)).set_axis(vector.index)


def recode(x: Values, new: dict[str, Any], default: Values = None) -> Vector:
    """dplyr's `recode`. Other values become `default`; without one, they stay if their kind can."""
    vector = as_vector(not_null(x))
    if kind_of(vector) != "factor":
        return _recoded(vector, new, default)
    labels = _recoded(levels(vector), new, default)
    if kind_of(labels) == "text":
        return set_levels(vector, labels)
    return at_positions(labels, vector.cat.codes.to_numpy(dtype=int)).set_axis(vector.index)


def recode_factor(x: Values, new: dict[str, Any], default: Values = None) -> Vector:
    """`recode` as a factor, whose levels are the new values in order, and then any others."""
    recoded = recode(x, new, default)
    is_factor = kind_of(recoded) == "factor"
    present = levels(recoded) if is_factor else unique(recoded.dropna())
    known = combine(list(new.values()), default, present)
    return factor(recoded, intersect(known, present), ordered=False)
