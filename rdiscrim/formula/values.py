"""The values of R expressions, and R's operators on them."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, listing
from rdiscrim.inputs.cells import refuse_bad_cells
from rdiscrim.inputs.labels import Factor, as_factor, sort_levels
from rdiscrim.rformat import label


@dataclass(frozen=True, eq=False)
class Numbers:
    """A vector, or a matrix whose columns may have `names`. NA is NaN, whatever the `kind`."""

    data: Array
    kind: Literal["double", "integer", "logical"] = "double"
    names: tuple[str, ...] | None = None

    def __len__(self) -> int:
        return len(self.data)


Value: TypeAlias = Numbers | Factor

_ARITHMETIC: dict[str, np.ufunc] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power,
    "%%": np.mod, "%/%": np.floor_divide,
}  # fmt: skip
_COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal, "!=": np.not_equal, "<": np.less, ">": np.greater,
    "<=": np.less_equal, ">=": np.greater_equal,
}  # fmt: skip


def constant(value: Any) -> Value:
    if isinstance(value, str):
        return as_factor([value])
    if value is None or isinstance(value, bool):
        return Numbers(np.array([value], dtype=float), "logical")
    return Numbers(
        np.array([value], dtype=float), "integer" if isinstance(value, int) else "double"
    )


def refuse_dates(value: Value, where: str) -> None:
    """R would count days or seconds, by a class that a pandas column does not have."""
    plain_column = value.levels if isinstance(value, Factor) and value.keep == "selected" else []
    if plain_column and isinstance(plain_column[0], datetime.date):
        raise RDiscrimError(
            f"{where} uses dates as numbers. Compute a numeric column from them first, or write "
            "factor(column) if they are categories."
        )


def under_known_levels(
    factor: Factor, levels: Sequence[Any], where: str, rows: Array | None = None
) -> Factor:
    """The factor under a fit's levels, which must cover the given rows."""
    known = factor.recode(levels)
    if new := Factor(np.where(known.codes < 0, factor.codes, -1), factor.levels).take(rows).used():
        refuse_bad_cells(new)
        raise RDiscrimError(
            f"factor {where} has new levels {listing(map(label, new))}; the fit knows "
            f"{listing(map(label, levels))}. Correct or drop those rows."
        )
    return known


def numeric(value: Value, where: str) -> Array:
    if isinstance(value, Factor):
        refuse_bad_cells(value.levels)
        refuse_dates(value, where)
        example = f" such as '{label(value.levels[0])}'" if value.levels else ""
        raise RDiscrimError(f"non-numeric argument in {where}: it was given text{example}.")
    return np.asarray(value.data, dtype=float)


def vector(value: Value, where: str) -> Array:
    data = numeric(value, where)
    if data.ndim == 2 and data.shape[1] > 1:
        raise RDiscrimError(f"{where} needs a single column, but was given {data.shape[1]}.")
    return data.ravel()


def missing(value: Value) -> Array:
    if isinstance(value, Factor):
        return value.codes < 0
    gaps = np.isnan(value.data)
    return np.asarray(gaps if gaps.ndim == 1 else gaps.any(axis=1))


def to_factor(value: Value, where: str) -> Factor:
    if isinstance(value, Factor):
        return value
    data = vector(value, where)
    if value.kind == "integer" and (np.abs(data) >= 2**53).any():  # doubles would merge them
        if value.data.dtype.kind == "f":
            raise RDiscrimError(f"the whole numbers in {where} are too long. Make them text.")
        data = value.data.ravel()
    found = as_factor(data)
    convert = {"double": float, "integer": int, "logical": bool}[value.kind]
    return Factor(found.codes, [convert(level) for level in found.levels], keep="selected")


def cells(value: Value, where: str) -> Array:
    """The value's labels as objects, None where missing."""
    return np.asarray(to_factor(value, where))


def logical(truth: Array, unknown: Array | bool = False) -> Numbers:
    return Numbers(np.where(unknown, np.nan, truth), "logical")


def common_length(values: list[Value], where: str) -> int:
    """R would recycle a shorter vector; only a single value is stretched here."""
    lengths = {len(value) for value in values} - {1}
    if len(lengths) > 1:
        raise RDiscrimError(
            f"lengths differ in {where}: {sorted(lengths)}. To test for one of several values, use "
            "%in%."
        )
    return lengths.pop() if lengths else 1


def _compare_labels(operator: str, left: Value, right: Value, where: str) -> Numbers:
    a, b = to_factor(left, where), to_factor(right, where)
    ranked = next((factor for factor in (a, b) if factor.ordered), None)
    levels = sort_levels(a.levels + b.levels)
    if operator not in ("==", "!="):
        refuse_bad_cells(levels)
        if ranked:
            levels = ranked.levels
        elif "all" in (a.keep, b.keep) or Numbers in (type(left), type(right)):
            raise RDiscrimError(f"'{operator}' is not meaningful for factors or text in {where}.")
    x, y = a.recode(levels).codes, b.recode(levels).codes
    return logical(_COMPARISONS[operator](x, y), (x < 0) | (y < 0))


def _sequence(left: Value, right: Value, where: str) -> Numbers:
    ends = np.concatenate([vector(left, where), vector(right, where)])
    if len(ends) != 2 or not abs(ends[1] - ends[0]) <= 1e6:
        raise RDiscrimError(f"':' needs two single numbers at most a million apart in {where}.")
    steps = np.arange(int(abs(ends[1] - ends[0])) + 1)
    return Numbers(ends[0] + np.sign(ends[1] - ends[0]) * steps)


def binary(operator: str, left: Value, right: Value, where: str) -> Numbers:
    refuse_dates(left, where)
    refuse_dates(right, where)
    if operator == ":":
        return _sequence(left, right, where)
    if operator == "%in%":
        found = to_factor(left, where).recode(to_factor(right, where).used()).codes >= 0
        return logical(found | (missing(left) & missing(right).any()))
    common_length([left, right], where)
    if operator in _COMPARISONS and Factor in (type(left), type(right)):
        return _compare_labels(operator, left, right, where)
    x, y = numeric(left, where), numeric(right, where)
    assert isinstance(left, Numbers) and isinstance(right, Numbers)
    if operator in _ARITHMETIC:
        widths = {v.shape[1] for v in (x, y) if v.ndim == 2}
        if len(widths) > 1:
            raise RDiscrimError(f"non-conformable arrays in {where}.")
        result = _ARITHMETIC[operator](x.T, y.T).T
        whole = "double" not in (left.kind, right.kind) and operator in "+-*"
        return Numbers(result, "integer" if whole else "double", left.names or right.names)
    x, y = vector(left, where), vector(right, where)
    unknown = np.isnan(x) | np.isnan(y)
    if operator in _COMPARISONS:
        if "integer" in (left.kind, right.kind) and ((x == y) & (np.abs(x) >= 2**53)).any():
            raise RDiscrimError(f"the whole numbers in {where} are too long to compare exactly.")
        return logical(_COMPARISONS[operator](x, y), unknown)
    if operator == "&":
        false = (x == 0) | (y == 0)
        return logical(~false, unknown & ~false)
    if operator == "|":
        true = (np.abs(x) > 0) | (np.abs(y) > 0)
        return logical(true, unknown & ~true)
    raise RDiscrimError(f"unexpected '{operator}' in {where}.")


def unary(operator: str, value: Value, where: str) -> Numbers:
    if operator == "!":
        data = vector(value, where)
        return logical(data == 0, np.isnan(data))
    return binary("*", constant(-1 if operator == "-" else 1), value, where)
