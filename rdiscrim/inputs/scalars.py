"""Checks of single-valued arguments."""

from __future__ import annotations

import math
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError


def as_flag(value: Any, name: str) -> bool:
    if isinstance(value, bool | np.bool_ | int) and value in (0, 1):
        return bool(value)
    raise RDiscrimError(f"'{name}' must be True or False, not {value!r:.60}.")


def as_number(
    value: Any,
    name: str,
    wanted: str = "a finite number",
    valid: Callable[[float], bool] = math.isfinite,
) -> float:
    """`value` if it is one number that is `valid`; `wanted` says what that means."""
    if isinstance(value, float | int | Real) and valid(float(value)):
        return float(value)
    raise RDiscrimError(f"invalid '{name}': it must be {wanted}, not {value!r:.60}.")


def as_confidence(value: Any, name: str = "conf_level") -> float:
    return as_number(value, name, "a number between 0 and 1", lambda v: 0 < v < 1)


def as_count(value: Any, name: str, least: int = 0) -> int:
    """A count. A fraction is truncated, as in R."""
    return int(
        as_number(value, name, f"a number, {least} or more", lambda v: least <= v < math.inf)
    )
