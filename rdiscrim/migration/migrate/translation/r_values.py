"""A piece of Python, with what is known of the R value that it stands for.

A vector is a NumPy array, or a Series if it is a column, a factor or has names. A matrix is a 2-d
array, or a DataFrame if it has names. A list is a dict or a list, and NULL is None.
"""

from __future__ import annotations

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.migrate.translation.python_code import NOT_CONSTANT, constant_of
from rdiscrim.models.fit import Fit
from rdiscrim.models.predictions import Prediction

MANY = 2  # the fewest rows that a data set, or a sample of it, is taken to have


class Untranslatable(RDiscrimError):
    """There is no rule for this code, or none that is right for these values."""


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of one table. Only values that share this object may be paired by their index.

    `faithful` says that the index is R's row names, counted from 0 if they are numbers.
    """

    faithful: bool = False
    unique: bool = False


UNKNOWN_ROWS = Rows()


def _cell_type(live: Any) -> str:
    """logical, number or text, if all the cells (or a factor's levels) are of that type."""
    if live is pd.NA:
        return "number"
    if isinstance(live, pd.DataFrame):
        types = {"factor" if c.dtype == "category" else _cell_type(c) for _, c in live.items()}
        return (
            types.pop() if len(types) == 1 else "number" if types <= {"number", "logical"} else ""
        )
    if isinstance(getattr(live, "dtype", None), pd.CategoricalDtype):
        live = live.dtype.categories
    cells = np.ravel(live) if np.ndim(live) != 1 else live
    kinds = {"b": "logical", "i": "number", "u": "number", "f": "number", "U": "text"}
    if cells.dtype.kind in kinds:
        return kinds[cells.dtype.kind]
    return "text" if pd.api.types.infer_dtype(cells[~pd.isna(cells)]) in ("string", "empty") else ""


def _shape_traits(live: Any, frame: bool) -> set[str]:
    if live is None:
        return {"null"}
    if isinstance(live, bool | int | float | str | np.generic) or live is pd.NA:
        return {"scalar"}
    if isinstance(live, pd.DataFrame):
        return {"frame" if frame else "matrix", "pandas"}
    if isinstance(live, pd.Series):
        return {"vector", "series", "pandas", *(["factor"] if live.dtype == "category" else [])}
    if isinstance(live, np.ndarray):
        return {"array", ("scalar", "vector", "matrix", "cube")[min(live.ndim, 3)]}
    if isinstance(live, dict | list):
        return {"list", *(["dict"] if isinstance(live, dict) else [])}
    if isinstance(live, Prediction):
        return {"prediction"}
    return {"fit" if isinstance(live, Fit) else "other", type(live).__name__}


@dataclass(frozen=True, eq=False)
class Value:
    """`live` is what `code` gives on this run's data. The other fields hold for any data.

    Attributes
    ----------
    frame : it is R's data frame rather than a matrix; of a list, that its tables are.
    named : the index of this Series is the vector's names in R.
    rows : whose rows its index labels, or None if the index has names of its own.
    na, complete : it may hold NA, though not in these columns.
    low, whole : no element is less than this; all are whole numbers.
    least : it has at least this many elements, or rows.
    invisible : R would not print it.
    grouped_by : the columns given to dplyr's group_by.
    """

    code: str
    live: Any
    frame: bool = False
    named: bool = False
    rows: Rows | None = None
    na: bool = False
    complete: frozenset[str] = frozenset()
    low: float | None = None
    whole: bool = False
    least: int = 0
    invisible: bool = False
    grouped_by: tuple[str, ...] = ()

    def __format__(self, spec: str) -> str:
        return f"({self.code})"

    @functools.cached_property
    def constant(self) -> Any:
        return constant_of(self.code)

    @functools.cached_property
    def traits(self) -> set[str]:
        """What the rules can ask about."""
        traits = _shape_traits(self.live, self.frame)
        if traits & {"scalar", "vector", "matrix", "frame"}:
            cells = _cell_type(self.live)
            traits.add(f"{cells}_levels" if "factor" in traits else cells.replace("factor", ""))
            if "pandas" not in traits or "series" in traits:
                dtype = getattr(self.live, "dtype", None) or np.asarray(self.live).dtype
                traits |= {"integer"} if dtype.kind in "iu" else set()
        facts = {"named": self.named, "na": self.na, "constant": self.constant is not NOT_CONSTANT}
        facts |= {"whole": self.whole, "positive": self.is_at_least(1), "several": self.least > 1}
        return traits | {name for name, holds in facts.items() if holds}

    def has(self, *traits: str) -> bool:
        """Whether it has any of these."""
        return not self.traits.isdisjoint(traits)

    def is_at_least(self, bound: float) -> bool:
        return self.low is not None and self.low >= bound

    def shares_rows(self, other: Value) -> bool:
        return self.rows is other.rows and self.rows not in (None, UNKNOWN_ROWS)

    def facts(self, **changes: Any) -> dict[str, Any]:
        """The facts, to hand on to a value with the same cells."""
        names = ("frame", "named", "rows", "na", "complete", "low", "whole", "least", "grouped_by")
        return {name: getattr(self, name) for name in names} | changes

    def layout(self, **changes: Any) -> dict[str, Any]:
        """The facts, to hand on to a value with other cells in the same places."""
        return self.facts(**{"low": None, "whole": False, "complete": frozenset(), **changes})

    def describe(self) -> str:
        kinds = ("factor", "frame", "matrix", "vector", "list", "fit", "prediction", "null")
        kind = next((kind for kind in kinds if self.has(kind)), "value")
        return {"frame": "a data frame", "null": "NULL"}.get(kind, f"a {kind}")


def cells_of(*values: Value) -> dict[str, Any]:
    """The facts of a value whose cells are taken from these."""
    present = [value for value in values if not value.has("null")]
    lows = [value.low for value in present if value.low is not None]
    return {
        "na": any(value.na for value in present),
        "low": min(lows) if lows and len(lows) == len(present) else None,
        "whole": all(value.whole for value in present),
    }


def either(first: Value, second: Value) -> Value:
    """`second`, with only the facts that also hold of `first`."""
    complete = [value.complete for value in (first, second) if value.na]
    return replace(
        second,
        **cells_of(first, second),
        complete=frozenset.intersection(*complete) if complete else frozenset(),
        rows=second.rows if first.rows is second.rows else UNKNOWN_ROWS,
        least=min(first.least, second.least),
    )


def same_kind(first: Value, second: Value) -> bool:
    """Whether code that was written for one is right for the other."""
    facts = {"named", "na", "constant", "whole", "positive", "several"}
    if first.has("scalar"):
        facts.add("integer")
    return first.traits - facts == second.traits - facts
