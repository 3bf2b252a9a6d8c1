"""A value in the form that a piece of Python needs. Templates name these after a colon."""

from __future__ import annotations

import re
from dataclasses import replace

from rdiscrim.migration.migrate.translation import python_code
from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value


def known(scope: Scope, value: Value) -> Value:
    """The value, made to raise if it holds NA."""
    if not value.na or not value.has("scalar", "vector", "matrix", "frame"):
        return value
    return scope.value(f"no_na({value})", **value.facts(na=False))


def array(scope: Scope, value: Value) -> Value:
    """Without labels, so that it pairs by position."""
    if not value.has("pandas"):
        return value
    if value.has("logical"):
        value = known(scope, value)  # NumPy has no logical NA
    dtype = "dtype=float" if value.na and value.has("number") else ""
    return scope.value(f"{value}.to_numpy({dtype})", **value.facts(rows=None, frame=False))


def vector(scope: Scope, value: Value) -> Value:
    """With one dimension. A matrix is read column by column."""
    if value.has("scalar"):
        return scope.value(f"np.array([{value}])", **value.facts())
    if value.has("matrix"):
        order = "" if value.live.shape[1] == 1 else "order='F'"
        return scope.value(f"{array(scope, value)}.ravel({order})", **value.facts(rows=None))
    if not value.has("vector"):
        raise Untranslatable(f"{value.describe()} stands where a vector is needed")
    return value


def flat(scope: Scope, value: Value) -> Value:
    return array(scope, vector(scope, array(scope, value) if value.has("frame") else value))


def series(scope: Scope, value: Value) -> Value:
    if value.has("series"):
        return value
    return scope.value(f"pd.Series({bare(scope, vector(scope, value))})", **value.facts(rows=None))


def scalar(scope: Scope, value: Value) -> Value:
    """One number or text. The code raises if there are ever more."""
    if value.has("scalar"):
        return value
    if not value.has("vector", "matrix"):
        raise Untranslatable(f"{value.describe()} stands where a single value is needed")
    value = array(scope, value) if value.has("matrix") else value
    return scope.value(f"{value}.item()", **value.facts())


def integer(scope: Scope, value: Value) -> Value:
    value = scalar(scope, number(scope, value))
    if value.has("integer"):
        return value
    low = None if value.low is None else int(value.low)
    return scope.value(f"int({value})", low=low, whole=True)


def number(scope: Scope, value: Value) -> Value:
    """With TRUE as 1."""
    if value.has("number"):
        return value
    if not value.has("logical"):
        raise Untranslatable(
            f"{value.describe()} that is not numeric stands where numbers are needed"
        )
    code = (
        f"int({value})"
        if value.has("scalar")
        else f"{value}.astype({'float' if value.na else 'int'})"
    )
    return scope.value(code, **value.facts(low=0, whole=True))


def numeric(scope: Scope, value: Value) -> Value:
    """Numbers or logical values, as they are."""
    return value if value.has("logical") else number(scope, value)


def codes(scope: Scope, value: Value) -> Value:
    """A factor as the numbers of its levels, and anything else as it is."""
    if not value.has("factor"):
        return value
    return scope.value(f"level_numbers({value})", **value.facts(low=1, whole=True))


def logical(scope: Scope, value: Value) -> Value:
    if value.has("logical"):
        return value
    return scope.value(f"{known(scope, number(scope, value))} != 0", **value.layout(na=False))


def text(scope: Scope, value: Value) -> Value:
    if value.has("text"):
        return value
    if value.has("constant") and value.has("scalar"):
        return scope.value(repr(scope.value(f"as_text({value})").live))
    if value.has("text_levels"):
        return scope.value(f"{value}.astype(object)", **value.layout())
    if value.has("pandas") and (value.named or not value.has("series")):
        return scope.value(f"{value}.astype(object).map(as_text)", **value.layout())
    return scope.value(f"as_text({value})", **value.layout(rows=None))


def factor(scope: Scope, value: Value) -> Value:
    if value.has("factor"):
        return value
    value = vector(scope, value)
    if value.has("text"):  # pandas would sort the levels by code point
        return scope.value(f"as_factor({bare(scope, value)})", **value.layout())
    return scope.value(f"{series(scope, value)}.astype('category')", **value.layout())


def bare(scope: Scope, value: Value) -> Value:
    """A plain list or range where the code only builds an array of one."""
    code = python_code.bare_list(value.code)
    bounds = python_code.arguments_of(code, "np.arange")
    return replace(value, code=f"range({', '.join(bounds)})" if bounds else code)


def beside(scope: Scope, value: Value, other: Value) -> Value:
    """The value, ready to be paired by position with the rows of `other`."""
    if not value.has("pandas") or value.shares_rows(other):
        return value
    if value.has("factor") or (value.has("series") and value.has("logical") and value.na):
        return replace(value, code=f"{value}.array", rows=None)
    return array(scope, value)


def regex(scope: Scope, value: Value) -> Value:
    """A pattern or replacement that means the same in Python."""
    if not value.has("constant") or re.search(r"\[:|\\[^.\\dsw()\[\]$^*+?1-9]|\|", value.live):
        raise Untranslatable("R and Python may read this regular expression differently")
    return value


def by_name(scope: Scope, value: Value) -> Value:
    """For a twin that pairs columns by name, where R pairs them by position. If that gives another
    result, the careful translation leaves the names out."""
    return array(scope, value) if scope.script.careful else bare(scope, value)
