"""Sums, means and the like. NA spreads unless `na_rm`, and sums have R's extended precision."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number
from rdiscrim.base.factors import as_factor
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_table,
    as_vector,
    has_names,
    is_table,
    keeping_null,
    kind_of,
    not_null,
    numbers,
    single,
)
from rdiscrim.base.vectors import combine, sort
from rdiscrim.errors import RDiscrimError
from rdiscrim.stats import long_sums
from rdiscrim.stats.tables import table

_QUARTILES = (0, 0.25, 0.5, 0.75, 1)
# Hyndman and Fan's alpha and beta, by the number of the type.
_QUANTILE_SHIFTS = {
    4: (0, 1),
    5: (0.5, 0.5),
    6: (0, 0),
    7: (1, 1),
    8: (1 / 3, 1 / 3),
    9: (3 / 8, 3 / 8),
}


def _cells(x: Values, na_rm: bool) -> np.ndarray:
    cells = as_floats(x).ravel(order="F")
    return cells[~np.isnan(cells)] if na_rm else cells


def sum_(x: Values, na_rm: bool = False) -> Any:
    """R's `sum`. Logical values are counted."""
    total = np.float64(_cells(x, na_rm).sum(dtype=np.longdouble))
    kinds = {each.kind for each in as_table(x).dtypes} if is_table(x) else {as_vector(x).dtype.kind}
    is_count = kinds <= {"b", "i"} and not np.isnan(total)
    return np.int64(total) if is_count else total


def prod(x: Values, na_rm: bool = False) -> np.float64:
    """R's `prod`."""
    return np.float64(_cells(x, na_rm).prod(dtype=np.longdouble))


def mean(x: Values, na_rm: bool = False, trim: float = 0) -> np.float64:
    """R's `mean`. Of text or a factor it is NA."""
    if not is_table(x) and kind_of(as_vector(x)) in ("text", "factor"):
        return np.float64("nan")
    cells = _cells(x, na_rm)
    if not len(cells):
        return np.float64("nan")
    if trim > 0 and not np.isnan(cells).any():
        cut = min(int(len(cells) * trim), (len(cells) - 1) // 2)
        cells = np.sort(cells)[cut : len(cells) - cut]
    return np.float64(long_sums.two_pass_means(cells).item())


def weighted_mean(x: Values, w: Values, na_rm: bool = False) -> np.float64:
    """R's `weighted.mean`."""
    values, weights = _cells(x, False), _cells(w, False)
    if len(values) != len(weights):
        raise RDiscrimError(f"there are {len(weights)} weights for {len(values)} values.")
    kept = ~np.isnan(values) if na_rm else np.ones(len(values), dtype=bool)
    return sum_((values * weights)[kept & (weights != 0)]) / sum_(weights[kept])


def median(x: Values, na_rm: bool = False) -> np.float64:
    """R's `median`."""
    cells = _cells(not_null(x), na_rm)
    return np.median(cells) if len(cells) else np.float64("nan")


def sd(x: Values, na_rm: bool = False) -> np.float64:
    """The standard deviation, with divisor n - 1."""
    cells = _cells(x, na_rm)
    if len(cells) < 2:
        return np.float64("nan")
    return np.float64(long_sums.deviations(cells, long_sums.two_pass_means(cells)).item())


def _extreme(parts: tuple[Values, ...], na_rm: bool, greatest: bool) -> Any:
    if parts and not na_rm and all(isinstance(each, float) for each in parts):
        return np.max(parts) if greatest else np.min(parts)
    vector = as_vector(parts[0]) if len(parts) == 1 else combine(*parts)
    if vector.hasnans and not na_rm:
        return np.float64("nan")
    if kind_of(vector) == "factor":
        raise RDiscrimError("a factor has no greatest or least value here. Use its numbers.")
    if not vector.count():
        return np.float64("-inf" if greatest else "inf")
    if kind_of(vector) == "text":
        return sort(vector, decreasing=greatest).iloc[0]
    vector = numbers(vector) if kind_of(vector) == "logical" else vector
    return vector.max() if greatest else vector.min()


def max_(*parts: Values, na_rm: bool = False) -> Any:
    """The greatest of all the values."""
    return _extreme(parts, na_rm, greatest=True)


def min_(*parts: Values, na_rm: bool = False) -> Any:
    """The least of all the values."""
    return _extreme(parts, na_rm, greatest=False)


def range_(*parts: Values, na_rm: bool = False) -> Vector:
    """The least and the greatest value."""
    return combine(min_(*parts, na_rm=na_rm), max_(*parts, na_rm=na_rm))


def quantile(
    x: Values, probs: Values = _QUARTILES, na_rm: bool = False, names: bool = True, type: int = 7
) -> Vector:
    """R's quantiles, named by their percentages. Of its types, those that interpolate: 4 to 9."""
    if type not in _QUANTILE_SHIFTS:
        raise RDiscrimError(f"type must be from 4 to 9, not {type!r}.")
    cells, shares = np.sort(_cells(x, na_rm)), as_floats(as_vector(probs))
    if np.isnan(cells).any():
        raise RDiscrimError("there are missing values. Leave them out with na_rm=True.")
    if not ((shares >= 0) & (shares <= 1)).all():
        raise RDiscrimError("probs must lie between 0 and 1.")
    cells = cells if len(cells) else np.array([np.nan])
    first, last = _QUANTILE_SHIFTS[type]
    place = np.clip(first + (len(cells) + 1 - first - last) * shares, 1, len(cells))
    below, above = cells[np.floor(place).astype(int) - 1], cells[np.ceil(place).astype(int) - 1]
    weight = place - np.floor(place)
    with np.errstate(invalid="ignore"):
        found = np.where(below == above, below, (1 - weight) * below + weight * above)
    return pd.Series(found, [f"{100 * share:.7g}%" for share in shares] if names else None)


def iqr(x: Values, na_rm: bool = False) -> np.float64:
    """The distance between the quartiles."""
    return np.diff(quantile(x, [0.25, 0.75], na_rm))[0]


def mad(x: Values, na_rm: bool = False) -> np.float64:
    """The median absolute deviation, scaled to estimate a normal distribution's `sd`."""
    cells = _cells(x, na_rm)
    return 1.4826 * median(np.abs(cells - median(cells)))


def ecdf(x: Values, at: Values) -> Vector:
    """R's `ecdf(x)(at)`: the share of the known values of `x` that are no greater."""
    known, points = np.sort(_cells(x, True)), _cells(at, False)
    if not len(known):
        raise RDiscrimError("there is no distribution, since no value is known.")
    shares = np.searchsorted(known, points, side="right") / len(known)
    return pd.Series(shares).where(~np.isnan(points))


def tabulate(x: Values, nbins: Values = None) -> np.ndarray:
    """How often each of 1, 2, ... occurs."""
    codes = _cells(as_number(x), True).astype(int)
    size = max(codes.max(initial=1), 1) if nbins is None else int(single(nbins))
    return np.bincount(codes[codes > 0], minlength=size + 1)[1 : size + 1]


def cummax(x: Values) -> Vector:
    """The greatest value so far."""
    return _accumulated(x, np.maximum.accumulate)


def cummin(x: Values) -> Vector:
    """The least value so far."""
    return _accumulated(x, np.minimum.accumulate)


def summary(x: Values) -> Vector:
    """R's `summary` of numbers, or the counts of a factor, with that of NA if there are any."""
    vector = as_vector(x)
    if kind_of(vector) == "factor":
        found = table(as_factor(vector))
    elif kind_of(vector) == "number":
        figures = np.insert(quantile(vector, na_rm=True).to_numpy(), 3, mean(vector, na_rm=True))
        found = pd.Series(figures, ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."])
    else:
        raise RDiscrimError(f"numbers or a factor are needed, not the kind {kind_of(vector)}.")
    return combine(found, **{"NA's": vector.isna().sum()}) if vector.hasnans else found


def _along(x: Values, axis: int, na_rm: bool, summary: Callable[..., np.ndarray]) -> Vector:
    if not is_table(x):
        raise RDiscrimError("a matrix or data frame is needed here, and this is a vector.")
    cells = np.moveaxis(as_floats(x), axis, -1)
    found = summary(cells, ~np.isnan(cells) if na_rm else True)
    return pd.Series(found, as_table(x).axes[1 - axis])


def row_sums(x: Values, na_rm: bool = False) -> Vector:
    """R's `rowSums`."""
    return _along(x, 1, na_rm, long_sums.totals)


def col_sums(x: Values, na_rm: bool = False) -> Vector:
    """R's `colSums`."""
    return _along(x, 0, na_rm, long_sums.totals)


def row_means(x: Values, na_rm: bool = False) -> Vector:
    """R's `rowMeans`."""
    return _along(x, 1, na_rm, long_sums.one_pass_means)


def col_means(x: Values, na_rm: bool = False) -> Vector:
    """R's `colMeans` to the last bit, on which a comparison with the mean may depend."""
    return _along(x, 0, na_rm, long_sums.one_pass_means)


def _accumulated(x: Values, function: Callable[..., np.ndarray]) -> Vector:
    vector = as_vector(x)
    return pd.Series(function(as_floats(vector), dtype=np.longdouble).astype(float), vector.index)


def cumsum(x: Values) -> Vector:
    """Running sums, which are NA from the first NA on."""
    return _accumulated(x, np.cumsum)


def cumprod(x: Values) -> Vector:
    """Running products."""
    return _accumulated(x, np.cumprod)


@keeping_null
def diff(x: Values, lag: int = 1) -> Vector:
    """Each element less the one `lag` before it."""
    return numbers(as_vector(x)).diff(int(lag)).iloc[int(lag) :]


def cor(x: Values, y: Values = None, use: str = "everything", method: str = "pearson") -> Values:
    """R's `cor`: a number for two vectors, and otherwise a matrix."""
    tables = [numbers(as_table(each)) for each in (x, x if y is None else y)]
    cells, width = pd.DataFrame(np.hstack(tables)), tables[0].shape[1]
    if use == "complete.obs":
        cells = cells.dropna()
    found = cells.corr(method, min_periods=len(cells) if use == "everything" else 1)
    found = found.to_numpy()[:width, width:].copy()
    if y is None and use == "everything" and len(cells) > 1:
        np.fill_diagonal(found, 1)
    if not (is_table(x) or is_table(y)):
        return found[0, 0]
    return pd.DataFrame(found, *(t.columns if has_names(t.columns) else None for t in tables))
