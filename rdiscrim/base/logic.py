"""Comparisons and choices, in which NA gives NA, where pandas' operators give False."""

from __future__ import annotations

import operator
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import (
    as_logical,
    as_number,
    as_text,
    integer_text,
    joined,
    labels_of,
    level_texts,
)
from rdiscrim.base.dates import as_date
from rdiscrim.base.values import (
    Kind,
    Values,
    Vector,
    as_floats,
    as_table,
    as_vector,
    at_positions,
    elementwise,
    has_names,
    is_single,
    is_wanted_kind,
    kind_in_r,
    kind_of,
    recycled,
    shaped_like,
    to_one_length,
)
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.collation import sort_texts

Relation = Callable[[Any, Any], Any]


def _as_label(vector: Vector) -> Vector:
    return integer_text(vector) if kind_of(vector) == "factor" else as_text(vector)


def _ranks(a: Vector, b: Vector, orders: bool) -> list[Vector]:
    """Numbers that compare as R compares these texts or factors."""
    factors = [vector for vector in (a, b) if kind_of(vector) == "factor"]
    levels = [level_texts(factor) for factor in factors]
    if len(factors) == 2 and set(levels[0]) != set(levels[1]):
        raise RDiscrimError(
            f"the factors have different levels: {listing(levels[0])} and {listing(levels[1])}."
        )
    codes, distinct = zip(pd.factorize(a), pd.factorize(b), strict=True)
    texts = [_as_label(as_vector(values)) for values in distinct]
    if factors and orders:
        known = levels[0] if factors[0].cat.ordered else []
    else:
        known = list({text for vector in texts for text in vector.dropna().unique()})
        known = sort_texts(known) if orders else known
    found = [pd.Index(known, dtype=object).get_indexer(vector) for vector in texts]
    ranks = [np.append(np.where(numbers < 0, np.nan, numbers), np.nan) for numbers in found]
    return [pd.Series(own[at], copy=False) for own, at in zip(ranks, codes, strict=True)]


def _compared(relation: Relation, a: Values, b: Values) -> Values:
    if isinstance(a, Real) and isinstance(b, Real):
        return pd.NA if a != a or b != b else bool(relation(a, b))
    if isinstance(a, str) and isinstance(b, str) and relation in (operator.eq, operator.ne):
        return bool(relation(a, b))

    def cells(left: Vector, right: Vector) -> Vector:
        kinds = {kind_of(left), kind_of(right)}
        if "date" in kinds:
            left, right = as_number(as_date(left)), as_number(as_date(right))
        elif kinds & {"text", "factor"}:
            left, right = _ranks(left, right, relation not in (operator.eq, operator.ne))
        x, y = as_floats(left), as_floats(right)
        return pd.Series(pd.arrays.BooleanArray(relation(x, y), np.isnan(x) | np.isnan(y)))

    return elementwise(cells, a, b)


def equal(a: Values, b: Values) -> Values:
    """R's `a == b`: by position, and NA where either is missing."""
    return _compared(operator.eq, a, b)


def not_equal(a: Values, b: Values) -> Values:
    """R's `a != b`."""
    return _compared(operator.ne, a, b)


def less(a: Values, b: Values) -> Values:
    """R's `a < b`. Text is ordered by the collation."""
    return _compared(operator.lt, a, b)


def less_equal(a: Values, b: Values) -> Values:
    """R's `a <= b`."""
    return _compared(operator.le, a, b)


def greater(a: Values, b: Values) -> Values:
    """R's `a > b`."""
    return _compared(operator.gt, a, b)


def greater_equal(a: Values, b: Values) -> Values:
    """R's `a >= b`."""
    return _compared(operator.ge, a, b)


def truths(x: Values) -> Vector:
    """Logical values or numbers as a nullable boolean Series."""
    vector = as_vector(x)
    if kind_of(vector) not in ("logical", "number") and vector.notna().any():
        raise RDiscrimError("TRUE or FALSE is needed here, and this is text or a factor.")
    return as_logical(vector)


def _are_known_truths(*operands: Values) -> bool:
    """As in a loop's conditions, where speed counts."""
    return all(isinstance(each, bool | np.bool_) for each in operands)


def both(a: Values, b: Values) -> Values:
    """R's `a & b`, by position."""
    if _are_known_truths(a, b):
        return a & b
    return elementwise(lambda x, y: truths(x) & truths(y), a, b)


def either(a: Values, b: Values) -> Values:
    """R's `a | b`, by position."""
    if _are_known_truths(a, b):
        return a | b
    return elementwise(lambda x, y: truths(x) | truths(y), a, b)


def negate(x: Values) -> Values:
    """R's `!x`."""
    return not x if _are_known_truths(x) else elementwise(lambda cells: ~truths(cells), x)


def is_true(x: Values) -> bool:
    """R's `isTRUE`."""
    if _are_known_truths(x):
        return bool(x)
    vector = as_vector(x)
    return len(vector) == 1 and kind_of(vector) == "logical" and bool(vector.any())


def is_kind(x: Values, kind: Kind) -> bool:
    """R's `is.numeric` and its kin: whether it is "number", "text", "logical" or "factor"."""
    vector = as_vector(x)
    return is_wanted_kind(kind_in_r(vector), kind, vector.name)


def known(x: Values) -> Values:
    """The same values, for a step that tells NaN from NA. A missing number raises."""
    vector = as_vector(x)
    if kind_of(vector) == "number" and vector.hasnans:
        raise RDiscrimError(
            "a number is missing, and it is not known whether R would have NA or NaN for it, which "
            "it keeps apart here. If both mean a gap, use pd.isna for is_nan, or leave known() out."
        )
    return x


def is_nan(x: Values) -> Values:
    """R's `is.nan` for values of which none is missing. Others raise: NA is held as NaN too."""
    return shaped_like(pd.Series(False, range(len(as_vector(known(x))))), x)


def is_null(x: Values) -> bool:
    """R's `is.null` for the result of `unlist`. An empty one raises, since R's may be either."""
    if x is not None and not len(as_vector(x)):
        raise RDiscrimError(
            "a vector is empty, and it is not known whether R would have NULL for it. "
            "If both are meant, test its length."
        )
    return x is None


def any_(x: Values, na_rm: bool = False) -> Any:
    """R's `any`, which is NA if only a missing value could make it true."""
    return truths(x).any(skipna=na_rm)


def all_(x: Values, na_rm: bool = False) -> Any:
    """R's `all`."""
    return truths(x).all(skipna=na_rm)


def identical(x: Values, y: Values) -> bool:
    """R's `identical` for two vectors of text: the same values in the same order, NA included."""
    first, second = (as_vector(each).to_numpy(object, na_value=None).tolist() for each in (x, y))
    return bool(first == second)


def which(x: Values) -> Vector:
    """The numbers from 1 of the true elements, under their names."""
    mask = truths(x)
    at = np.flatnonzero(mask.to_numpy(dtype=bool, na_value=False))
    return pd.Series(at + 1, mask.index[at])


def which_cells(x: Values, keep_numbers: bool = False) -> pd.DataFrame:
    """R's `which(x, arr.ind = TRUE)`: the "row" and "col" from 1 of each true cell, by columns.

    The cells have their rows' names, or with `keep_numbers` the numbers that a subset kept.
    """
    labels = as_table(x).index
    columns, rows = np.divmod(which(x).to_numpy() - 1, max(len(labels), 1))
    index = pd.Index(labels_of(labels))[rows] if keep_numbers or has_names(labels) else None
    return pd.DataFrame({"row": rows + 1, "col": columns + 1}, index)


def match(x: Values, table: Values) -> Values:
    """For each value, the number from 1 of its first place in `table`, or NA."""
    vectors = [as_vector(x), as_vector(table)]
    both_ = joined([_as_label(v) if kind_of(v) == "factor" else v for v in vectors])
    codes, size = pd.factorize(both_)[0] + 1, len(vectors[0])
    first = np.full(codes.max(initial=0) + 1, np.nan)
    first[codes[size:][::-1]] = np.arange(len(codes) - size, 0, -1)
    found = pd.Series(first[codes[:size]])
    return found.iloc[0] if is_single(x) else found.set_axis(vectors[0].index)


def is_in(x: Values, table: Values) -> Values:
    """R's `x %in% table`, which is never NA."""
    return pd.notna(match(x, table))


def _chosen(options: list[Vector], choice: np.ndarray) -> Vector:
    """For each position, the element of the option of that number, or NA for -1."""
    size = len(choice)
    cells = joined([recycled(option, size) for option in options])
    return at_positions(cells, np.where(choice < 0, -1, choice * size + np.arange(size)))


def ifelse(test: Values, yes: Values, no: Values) -> Values:
    """R's `ifelse`. As there, the type is that of the values that were chosen.

    `yes` or `no` may be a function without arguments, which is called only if it is needed.
    """
    if isinstance(test, bool | np.bool_) and isinstance(chosen := yes if test else no, Real | str):
        return chosen
    mask = as_logical(as_vector(test))
    choice = np.where(mask.isna(), -1, np.where(mask.fillna(False), 0, 1))
    options = []
    for number, option in enumerate((yes, no)):
        if not (choice == number).any():
            option = np.nan
        option = as_vector(option() if callable(option) else option)
        options.append(as_number(option) if kind_of(option) in ("factor", "date") else option)
    return shaped_like(_chosen(options, choice), test)


def case_when(*cases: tuple[Values, Values], default: Values = np.nan) -> Vector:
    """dplyr's `case_when`: for each element, the value of the first condition that is true."""
    conditions = to_one_length([*(test for test, _ in cases), *(value for _, value in cases)])
    masks = [truths(test).to_numpy(dtype=bool, na_value=False) for test in conditions[: len(cases)]]
    choice = np.select(masks, range(len(cases)), len(cases))
    options = [as_vector(value) for value in (*(value for _, value in cases), default)]
    return shaped_like(_chosen(options, choice), *(as_vector(test) for test, _ in cases))


def if_else(condition: Values, true: Values, false: Values) -> Vector:
    """dplyr's `if_else`, which keeps factors and dates."""
    return case_when((condition, true), (negate(condition), false))
