"""The time of day, for logs and for the names of files, and how long something took."""

from __future__ import annotations

from datetime import datetime

from rdiscrim import rformat

_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


def now() -> datetime:
    """R's `Sys.time()`, in the machine's time zone."""
    return datetime.now().astimezone()


def time_text(time: datetime) -> str:
    """A time as `paste` writes it, with the fraction of its second."""
    return f"{time:%Y-%m-%d %H:%M:%S.%f}".rstrip("0").rstrip(".").removesuffix(" 00:00:00")


class TimeDifference(float):
    """A number of `units`, which prints as R's does."""

    units: str

    def __new__(cls, number: float, units: str = "secs") -> TimeDifference:
        difference = super().__new__(cls, number)
        difference.units = units
        return difference

    def rounded(self, digits: int = 0) -> TimeDifference:
        return TimeDifference(round(self, digits), self.units)

    def in_units(self, units: str) -> float:
        return self * _SECONDS[self.units] / _SECONDS[units]

    def __repr__(self) -> str:
        return f"Time difference of {rformat.number(self)} {self.units}"


def difftime(later: datetime, earlier: datetime, units: str = "auto") -> TimeDifference:
    """R's `difftime`. The units "auto" are the largest, up to days, that it reaches."""
    seconds = (later - earlier).total_seconds()
    if units == "auto":
        whole = [each for each in ("mins", "hours", "days") if abs(seconds) >= _SECONDS[each]]
        units = whole[-1] if whole else "secs"
    return TimeDifference(seconds / _SECONDS[units], units)
