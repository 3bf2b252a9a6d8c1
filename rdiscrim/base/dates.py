"""R's dates, held as datetime64 values at midnight."""

from __future__ import annotations

import calendar
import operator
import re

import numpy as np
import pandas as pd

from rdiscrim.base.coercion import as_number, as_text, integer_text
from rdiscrim.base.values import (
    Values,
    Vector,
    as_floats,
    as_vector,
    elementwise,
    kind_of,
    numbers,
    shaped_like,
)
from rdiscrim.errors import RDiscrimError

_USUAL_FORMATS = ("%Y-%m-%d", "%Y/%m/%d")
_MONTHS = {
    name.lower(): at
    for names in (calendar.month_name, calendar.month_abbr)
    for at, name in enumerate(names)
    if name
}
_FIELDS = {
    "%Y": r"(?P<Y>\d{1,4})",
    "%y": r"(?P<y>\d{1,2})",
    "%m": r"(?P<m>\d{1,2})",
    "%d": r"(?P<d>\d{1,2})",
    **dict.fromkeys(("%b", "%B"), f"(?P<b>{'|'.join(_MONTHS)})"),
}
_PARTS = {"yday": "day_of_year", "mday": "day"}


def _from_days(days: Vector) -> Vector:
    seconds = as_floats(days) * 86400
    return pd.Series(seconds.astype("datetime64[s]"), days.index)


def _from_fields(fields: pd.DataFrame) -> Vector:
    """A day that its month does not have is NA."""
    months = fields.pop("b").str.lower().map(_MONTHS) if "b" in fields else fields["m"]
    month, numbers = as_floats(as_number(months)), fields.astype(float)
    year = (
        numbers["Y"] if "Y" in numbers else numbers["y"] + np.where(numbers["y"] < 69, 2000, 1900)
    )
    start = ((year.to_numpy() - 1970) * 12 + month - 1).astype("datetime64[M]")
    dates = start.astype("datetime64[D]") + (numbers["d"].to_numpy() - 1).astype("timedelta64[D]")
    exists = (dates.astype("datetime64[M]") == start) & (month >= 1) & (month <= 12)
    return pd.Series(dates.astype("datetime64[s]"), fields.index).where(exists)


def _parsed(texts: Vector, format: str) -> Vector:
    """As in R, whatever follows the date is ignored, and a field takes all the digits it can."""
    pieces = re.findall(r"%.|.", format.replace("%F", "%Y-%m-%d"))
    codes = sorted(piece.lower().replace("b", "m") for piece in pieces if piece[0] == "%")
    if codes != ["%d", "%m", "%y"] or {"%M", "%D"} & set(pieces):
        raise RDiscrimError(f"the date format '{format}' must hold a year, a month and a day only.")
    patterns = (
        rf" *(?>{_FIELDS[p]})" if p in _FIELDS else r"\s*" if p == " " else re.escape(p)
        for p in pieces
    )
    fields = texts.astype(object).str.extract("^" + "".join(patterns), re.ASCII | re.IGNORECASE)
    return _from_fields(fields)


def as_date(x: Values, format: str | None = None) -> Values:
    """R's `as.Date`. Without a format, the first text must be year-month-day or year/month/day."""
    vector = as_vector(x)
    if kind_of(vector) == "date":
        in_utc = vector.dt.tz_convert(None) if vector.dt.tz else vector
        return shaped_like(in_utc.dt.normalize(), x)
    if kind_of(vector) in ("number", "logical"):
        return shaped_like(_from_days(vector), x)
    texts = as_text(vector)
    first = texts[texts.notna() & (texts != "")].iloc[:1]
    formats = [format] if format else [f for f in _USUAL_FORMATS if _parsed(first, f).notna().all()]
    if not formats:
        raise RDiscrimError(f"'{first.iloc[0]}' is not a date such as 2024-03-01. Give its format.")
    return shaped_like(_parsed(texts, formats[0]), x)


def _only_dates(x: Values) -> Vector:
    vector = as_vector(x)
    if kind_of(vector) != "date" and vector.notna().any():
        raise RDiscrimError(f"dates are needed here, and this is of the kind {kind_of(vector)}.")
    return vector if kind_of(vector) == "date" else as_date(vector)


def format_date(x: Values, format: str = "%Y-%m-%d") -> Values:
    """R's `format` of dates."""
    return shaped_like(_only_dates(x).dt.strftime(format), x)


def parse_date(x: Values, order: str) -> Values:
    """lubridate's `ymd`, `dmy` and `mdy`, for numbers with four digits for the year.

    Text of any other form raises, since lubridate would guess.
    """
    if kind_of(vector := as_vector(x)) == "date":
        if order != "ymd" or (vector.notna() & (vector != vector.dt.normalize())).any():
            raise RDiscrimError(f"{order} is given times, or dates that print in another order.")
        return x
    texts = integer_text(vector).astype(object).str.strip()
    groups = [r"(\d{4})" if letter == "y" else r"(\d{1,2})" for letter in order]
    apart, together = "[-/. ]".join(groups), "".join(groups).replace("1,2", "2")
    fields = texts.str.extract(f"^{apart}$", re.ASCII)
    fields = fields.where(fields.notna(), texts.str.extract(f"^{together}$", re.ASCII))
    strange = texts[fields[0].isna() & texts.notna() & (texts != "")]
    if len(strange):
        raise RDiscrimError(f"'{strange.iloc[0]}' is not a date in the order {order}.")
    return shaped_like(_from_fields(fields.set_axis(list(order.replace("y", "Y")), axis=1)), x)


def _days(x: Values) -> Values:
    vector = as_vector(x)
    if kind_of(vector) == "date" and vector.dt.tz:
        raise RDiscrimError(
            "R computes with times in other units than days. Make them dates first."
        )
    return shaped_like(as_number(vector) if kind_of(vector) == "date" else numbers(vector), x)


def days_between(first: Values, last: Values) -> Values:
    """R's `as.numeric(last - first)`: the days from one date to another, or numbers' difference."""
    return elementwise(operator.sub, _days(last), _days(first))


def add_days(dates: Values, days: Values) -> Values:
    """R's `dates + days`, for whole days."""
    if (as_floats(days) % 1 > 0).any():
        raise RDiscrimError("a date cannot hold part of a day here. Round the days first.")
    return as_date(elementwise(operator.add, _days(dates), numbers(days)))


def date_part(x: Values, part: str) -> Values:
    """lubridate's "year", "quarter", "month", "day", "yday", or "wday" from 1 for Sunday."""
    is_text = kind_of(as_vector(x)) in ("text", "factor")
    dates = _only_dates(as_date(x) if is_text else x).dt
    found = (
        (dates.day_of_week + 1) % 7 + 1
        if part == "wday"
        else getattr(dates, _PARTS.get(part, part))
    )
    return shaped_like(found.astype(float), x)


def floor_date(x: Values, unit: str) -> Values:
    """The first day of each date's "month" or "year"."""
    dates = _from_days(_days(_only_dates(x))).to_numpy()
    first = dates.astype({"month": "datetime64[M]", "year": "datetime64[Y]"}[unit])
    return shaped_like(pd.Series(first.astype("datetime64[s]")), x)


def today() -> pd.Timestamp:
    """R's `Sys.Date`."""
    return pd.Timestamp.today().normalize()
