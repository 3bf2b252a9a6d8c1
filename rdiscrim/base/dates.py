"""R's dates, held as datetime64 values at midnight."""

from __future__ import annotations

import pandas as pd

from rdiscrim.base.coercion import FIRST_DAY, as_text
from rdiscrim.base.values import Values, Vector, as_vector, kind_of, shaped_like
from rdiscrim.errors import RDiscrimError

_USUAL_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")


def _parsed(texts: Vector, format: str) -> Vector:
    """As in R, whatever follows the date is ignored."""
    pattern = format
    for code, digits in {"%Y": 4, "%y": 2, "%m": 2, "%d": 2}.items():
        pattern = pattern.replace(code, rf"\d{{1,{digits}}}")
    if "%" in pattern:
        raise RDiscrimError(f"the date format '{format}' may hold only %Y, %y, %m and %d.")
    begun = texts.astype(object).str.extract(rf"^\s*({pattern.replace('.', '[.]')})", expand=False)
    return pd.to_datetime(begun, format=format, errors="coerce")


def as_date(x: Values, format: str | None = None) -> Values:
    """R's `as.Date`. Without a format, the first text must be year-month-day or year/month/day."""
    vector = as_vector(x)
    if kind_of(vector) == "date":
        return x
    if kind_of(vector) in ("number", "logical"):
        return shaped_like(FIRST_DAY + pd.to_timedelta(vector.astype(float), "D"), x)
    texts = as_text(vector)
    first = texts[texts.notna() & (texts != "")].iloc[:1]
    formats = [format] if format else [f for f in _USUAL_FORMATS if _parsed(first, f).notna().all()]
    if not formats:
        raise RDiscrimError(f"'{first.iloc[0]}' is not a date such as 2024-03-01. Give its format.")
    return shaped_like(_parsed(texts, formats[0]), x)


def format_date(x: Values, format: str = "%Y-%m-%d") -> Values:
    """R's `format` of dates."""
    return shaped_like(as_vector(x).dt.strftime(format), x)
