"""A row of the benchmark: a piece of work as we do it, as R does, and as Python peers do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from samples import Sample

import rdiscrim as rd

Work = Callable[[Sample], Any]
SMALL, LARGE = (300, 6), (300_000, 24)
FEWER_ROWS = (30_000, 24)  # where R would take too long over LARGE


@dataclass(frozen=True)
class Case:
    """`r` is timed after `r_before`, and leaves `value`. Before any timing, the R code in `agree`
    must give what its function makes of our result.

    A `fit` has aims on small data and for memory. `aim` is for the large data beside the
    peer, and `aim_r` beside R.
    """

    name: str
    ours: Work
    r: str | None = None
    agree: tuple[str, Callable[[Any], Any]] | None = None
    peers: dict[str, Work] = field(default_factory=dict)
    r_before: str = "NULL"
    large: tuple[int, int] = LARGE
    fit: bool = False
    aim: float = 2
    aim_r: float = 1
    in_process: bool = True


def then(fit: Work, use: Callable[[Any, Sample], Any]) -> Work:
    """Only `use` is timed."""
    return lambda s: use(s.once(fit), s)


def seeded(work: Work) -> Work:
    def from_seed(s: Sample) -> Any:
        rd.set_seed(1)
        try:
            return work(s)
        finally:
            rd.set_seed(None)

    return from_seed


def head(values: Any) -> Any:
    return np.asarray(values)[:6]


HEAD = "unname(head(value))", head
WHOLE = "unname(value)", np.asarray
STATISTIC = "unname(value$statistic)", lambda found: found.statistic
TWO_GROUPS = "first <- x[y == 0, ]; second <- x[y != 0, ]"


def two_groups(s: Sample) -> Any:
    return s.x[s.y == 0], s.x[s.y != 0]
