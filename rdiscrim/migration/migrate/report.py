"""What a migration says of itself: statuses, the R that is still needed, and what was checked."""

from __future__ import annotations

import contextlib
import textwrap
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.lookup import lookup
from rdiscrim.migration.migrate.outcomes import (
    FAILED_IN_R,
    LEFT_IN_R,
    STATUSES,
    Outcome,
    functions_needed,
)
from rdiscrim.migration.run.run_records import Run

_HINTS = Path(__file__).with_name("hints.toml")


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"\n{title}", *lines] if lines else []


def _hint(function: str, package: str) -> str:
    """Where to look for its Python."""
    with contextlib.suppress(RDiscrimError):
        entry = lookup(f"{package}::{function}" if package else function)
        if entry.twin:
            return f"see {entry.spelling}"
        return f"not translated as it is used here; see `rdiscrim lookup {entry.name}`"
    hints = tomllib.loads(_HINTS.read_text(encoding="utf-8"))
    for name in (function, package):
        for library, names in hints.items():
            if name in names.split():
                return f"in Python, try {library}"
    return ""


@dataclass
class Migration:
    """`problem` says why there is no checked program, and `stored` what the tests' data hold.

    `alterations` has each kind of altered data that was tried, with why any ended early.
    `untaken` has the place and the condition of each branch that no run took.
    """

    run: Run
    outcomes: list[Outcome]
    alterations: dict[str, str | None] = field(default_factory=dict)
    untaken: list[tuple[str, str]] = field(default_factory=list)
    problem: str | None = None
    files: list[Path] = field(default_factory=list)
    stored: str = ""

    @property
    def exit_status(self) -> int:
        return 2 if self.problem else int(any(outcome.r_calls for outcome in self.outcomes))

    @property
    def counts(self) -> dict[str, int]:
        found = Counter(outcome.status for outcome in self.outcomes)
        return {status: found[status] for status in STATUSES}

    def needs(self) -> list[dict[str, Any]]:
        """Each R function that the program still calls, with the places that need it."""
        places, packages = defaultdict[str, dict[str, None]](dict), dict[str, str]()
        own = {
            outcome.translation.defines.name
            for outcome in self.outcomes
            if outcome.translation.defines
        }
        for outcome in self.outcomes:
            statement = outcome.statement
            packages |= statement.packages
            for name in (name for call in outcome.r_calls for name in functions_needed(call, own)):
                places[name][self.run.place(statement.file, statement.line)] = None
        return [
            {
                "function": name,
                "package": packages.get(name),
                "places": list(found),
                "hint": _hint(name, packages.get(name, "")),
            }
            for name, found in places.items()
        ]

    def as_json(self) -> dict[str, Any]:
        return {
            "script": self.run.script.name,
            "versions": self.run.versions,
            "files": [str(path) for path in self.files],
            "counts": self.counts,
            "statements": [
                {
                    "file": outcome.statement.file,
                    "line": outcome.statement.line,
                    "r": outcome.statement.text,
                    "analysis": outcome.statement.analysis,
                    "status": outcome.status,
                    "reason": outcome.reason,
                    "detail": outcome.detail,
                }
                for outcome in self.outcomes
            ],
            "needs": self.needs(),
            "altered": [{"data": name, "ended": ended} for name, ended in self.alterations.items()],
            "untaken": [{"place": place, "branch": branch} for place, branch in self.untaken],
            "error": self.problem,
        }

    def __str__(self) -> str:
        return "\n".join(
            [self.summary(), "", *(f"Wrote {path}" for path in self.files), self.stored]
        ).rstrip()

    def _statements(self) -> Iterator[str]:
        for outcome in self.outcomes:
            if outcome.status in (LEFT_IN_R, FAILED_IN_R) or outcome.is_accident:
                statement = outcome.statement
                title = "error" if outcome.status == FAILED_IN_R else "reason"
                yield f"\n{self.run.place(statement.file, statement.line)}: {outcome.status}"
                yield f"  R       {' '.join(statement.text.split()):.90}"
                yield f"  {title:7} {' '.join(str(outcome.reason).split())}"

    def _needed(self) -> list[str]:
        lines = []
        for need in self.needs():
            name = f"{need['package']}::{need['function']}" if need["package"] else need["function"]
            text = (
                f"{name} ({', '.join(need['places'])}){': ' if need['hint'] else ''}{need['hint']}"
            )
            lines.append(textwrap.fill(text, 100, initial_indent="  ", subsequent_indent="      "))
        return _section("The program still needs R for:", lines)

    def _altered(self) -> list[str]:
        if not self.alterations:
            return ["\nIt was checked on your data only, and not on altered data."]
        lines = (
            f"  {name}{f', until {ended}' if ended else ''}"
            for name, ended in self.alterations.items()
        )
        return ["\nIt also gave R's results on altered data:", *lines]

    def summary(self) -> str:
        counted = ", ".join(f"{count} {status}" for status, count in self.counts.items() if count)
        verdict = (
            "The program needs no R.",
            "The program works, and needs R.",
            f"There is no checked program: {self.problem}",
        )
        untaken = [f"  {place}: {branch}" for place, branch in self.untaken]
        changes = [
            f"  {self.run.place(s.file, s.line)}: {change}"
            for s in self.run.statements
            for change in s.changes
        ]
        return "\n".join(
            [
                f"{self.run.script.name} has {len(self.outcomes)} statements: {counted}.",
                verdict[self.exit_status],
                *self._statements(),
                *self._needed(),
                *([] if self.problem else self._altered()),
                *_section("No run took these branches, so they are unchecked:", untaken),
                *_section("What the run in R did differently:", changes),
            ]
        )
