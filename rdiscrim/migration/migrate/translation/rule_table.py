"""The table of R functions. The head of table/arithmetic.toml describes a row."""

from __future__ import annotations

import functools
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rdiscrim.twins.registry import usage_parameters


@dataclass(frozen=True)
class Rule:
    name: str
    usage: str
    r: str
    python: str = ""
    forms: Sequence[str] = ()
    by: str = ""
    also: Sequence[str] = ()
    note: str = ""
    needs: str = ""
    keeps: str = ""
    picks: str = ""
    allows_na: str = ""
    makes_na: bool = False
    complete: bool = False
    by_row: str = ""
    counts: str = ""
    sums: str = ""
    averages: str = ""
    frame: bool | None = None
    unnamed: bool = False
    invisible: bool = False
    least: int | None = None
    low: float | None = None
    whole: bool = False
    draws: str = ""

    @functools.cached_property
    def parameters(self) -> dict[str, str | None]:
        return usage_parameters(f"f({self.usage})")

    @property
    def templates(self) -> list[tuple[list[str], str]]:
        """Each form's conditions and its Python."""
        pairs = (re.split(r"\s*=>\s*", form, maxsplit=1) for form in self.forms)
        return [(pair[0].split() if len(pair) == 2 else [], pair[-1]) for pair in pairs]


@functools.cache
def rules() -> dict[str, Rule]:
    """Every rule, under its name and under those that it `also` serves."""
    found: dict[str, Rule] = {}
    for path in sorted(Path(__file__).with_name("table").glob("*.toml")):
        for name, fields in tomllib.loads(path.read_text(encoding="utf-8")).items():
            rule = Rule(name, **fields)
            found |= dict.fromkeys([name, *rule.also], rule)
    return found


@functools.cache
def drawing_calls() -> re.Pattern[str]:
    """Finds the Python that draws random numbers, apart from breaking ties."""
    patterns = sorted({rule.draws for rule in rules().values() if rule.draws})
    return re.compile("|".join(map(re.escape, patterns)))
