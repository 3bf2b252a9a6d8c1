"""R's `all.equal`, and testthat's expectations for tests that pytest runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_text
from rdiscrim.base.text import grepl
from rdiscrim.base.values import Values, as_floats, as_vector, is_table, kind_of


def _is_equal(found: Values, expected: Values, tolerance: float) -> bool:
    if is_table(found) or is_table(expected):
        if np.shape(found) != np.shape(expected):
            return False
        pairs = zip(pd.DataFrame(found).items(), pd.DataFrame(expected).items(), strict=True)
        return all(a == b and _is_equal(x, y, tolerance) for (a, x), (b, y) in pairs)
    ours, theirs = as_vector(found), as_vector(expected)
    if len(ours) != len(theirs) or list(ours.isna()) != list(theirs.isna()):
        return False
    ours, theirs = ours.dropna(), theirs.dropna()
    if not kind_of(ours) == kind_of(theirs) == "number":
        is_alike = kind_of(ours) == kind_of(theirs) or not len(ours)
        return is_alike and list(as_text(ours)) == list(as_text(theirs))
    x, y = as_floats(ours), as_floats(theirs)
    differ = x != y
    if not differ.any():
        return True
    error, size = np.abs(x[differ] - y[differ]).mean(), np.abs(y[differ]).mean()
    return bool((error / size if size > tolerance else error) < tolerance)


def all_equal(target: Values, current: Values, tolerance: float = 1.5e-8) -> bool:
    """R's `isTRUE(all.equal())`: whether numbers agree to this mean relative difference."""
    return _is_equal(current, target, tolerance)


def expect_equal(found: Values, expected: Values, tolerance: float = 1.5e-8) -> None:
    """Fail unless the values are the same, numbers to this mean relative difference."""
    __tracebackhide__ = True
    if not _is_equal(found, expected, tolerance):
        raise AssertionError(f"expected\n{expected}\nbut found\n{found}")


def expect_error(function: Callable[[], Any], regexp: str | None = None) -> None:
    """Fail unless calling the function raises, with a message that matches `regexp`."""
    __tracebackhide__ = True
    try:
        function()
    except Exception as error:
        if regexp is None or grepl(regexp, str(error)):
            return
        raise AssertionError(f"the error does not match '{regexp}'") from error
    raise AssertionError("there was no error")
