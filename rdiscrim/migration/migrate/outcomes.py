"""What became of each statement."""

from __future__ import annotations

from dataclasses import dataclass, field

from rdiscrim.migration.run.run_records import Statement
from rdiscrim.testing import wire

PORTED, LEFT_IN_R, NOT_PORTED, FAILED_IN_R = STATUSES = (
    "ported",
    "left in R",
    "not ported",
    "failed in R",
)


@dataclass(eq=False)
class Source:
    """Where a variable's value comes from. `taken` says that the program needs it.

    It is assigned by `line`, or loaded as R's `value`, or else assigned by its statement's Python.
    """

    outcome: Outcome
    name: str
    python: str
    line: str | None = None
    value: wire.Wire = None
    taken: bool = False


@dataclass(eq=False)
class Outcome:
    """`data` are the package data that the statement first names, and `offers` its variables.

    For a statement that is not ported, `inputs` has the digest of each Python expression that R's
    result depends on, `needs` their sources, and `stream` the digest of the stream before it.
    `quiet` ones, such as `library`, need no Python.
    """

    statement: Statement
    status: str = NOT_PORTED
    reason: str | None = None
    lines: list[str] = field(default_factory=list)
    data: list[Source] = field(default_factory=list)
    offers: list[Source] = field(default_factory=list)
    inputs: dict[str, str] = field(default_factory=dict)
    needs: list[Source] = field(default_factory=list)
    stream: str | None = None
    needed: bool = False
    quiet: bool = False

    def is_from_r(self) -> bool:
        return self.status != PORTED


def take(source: Source) -> None:
    """Mark a value as needed, and with it whatever guards it against going stale."""
    source.taken, outcome = True, source.outcome
    if source in outcome.offers and outcome.is_from_r() and not outcome.needed:
        outcome.needed = True
        if outcome.status == NOT_PORTED:
            outcome.status = LEFT_IN_R
        for each in outcome.needs:
            take(each)
