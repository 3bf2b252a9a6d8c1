"""R's own values as variables: package data, and the results of statements left in R."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.migration.migrate.translation.r_values import Rows, Value
from rdiscrim.testing import wire
from rdiscrim.testing.values_from_r import as_variable


def is_plain_data(value: wire.Wire) -> bool:
    if value is None:
        return True
    known = {
        "factor",
        "ordered",
        "table",
        "data.frame",
        "tbl",
        "tbl_df",
        "spec_tbl_df",
        "data.table",
    }
    parts = value["values"] if value["type"] == "list" else ()
    return set(value.get("class", ())) <= known and all(map(is_plain_data, parts))


def _has_na(value: dict[str, Any]) -> bool:
    if value["type"] == "list":
        return any(part and _has_na(part) for part in value["values"])
    return None in value["values"] or (value["type"] == "double" and "NaN" in value["values"])


def variable_of(python: str, value: wire.Wire) -> Value | None:
    """The variable for a value, if that is plain data which pandas can hold."""
    if not is_plain_data(value):
        return None
    try:
        live = as_variable(value)
    except (ValueError, TypeError):  # as for a frame with a list for a column
        return None
    if value is None:
        return Value(python, None)
    parts = value["values"] if value["type"] == "list" else ()
    is_frame = "nrow" in value or any(part and "nrow" in part for part in parts)
    named = isinstance(live, pd.Series) and bool({"names", "dimnames"} & value.keys())
    rows = None if named or "dimnames" in value else Rows(True, True)
    least = len(live) if isinstance(live, dict | list) or np.ndim(live) else 1
    return Value(python, live, is_frame, named, rows, _has_na(value), least=least)
