"""dplyr's ways of choosing columns.

A choice is a name, a number from 1, a result of one of the functions here, or a list of choices.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import pandas as pd

from rdiscrim.base.text import grepl
from rdiscrim.base.values import Values, as_vector, is_single, is_wanted_kind, kind_in_r
from rdiscrim.errors import RDiscrimError

Choice: TypeAlias = Any
Kinds: TypeAlias = dict[str, str]  # each column's kind by its name, in order
Chooser: TypeAlias = Callable[[Kinds], list[str]]


@dataclass(frozen=True)
class _Without:
    choice: Choice


def but(choice: Choice) -> Choice:
    """dplyr's `-`: take these from those chosen so far, or as the first choice from all."""
    return _Without(choice)


def among(kinds: Kinds, choice: Choice) -> list[str]:
    """The names that are chosen, in order and each once."""
    if callable(choice):
        return choice(kinds)
    if isinstance(choice, str):
        if choice not in kinds:
            raise RDiscrimError(f"there is no column named '{choice}'.")
        return [str(choice)]
    if is_single(choice):
        if not 1 <= choice <= len(kinds):
            raise RDiscrimError(f"there is no column {choice}: there are {len(kinds)}.")
        return [list(kinds)[int(choice) - 1]]
    parts = [choice] if isinstance(choice, _Without) else list(() if choice is None else choice)
    found = list(kinds) if parts and isinstance(parts[0], _Without) else []
    for part in parts:
        if isinstance(part, _Without):
            dropped = among(kinds, part.choice)
            found = [name for name in found if name not in dropped]
        else:
            found += [name for name in among(kinds, part) if name not in found]
    return found


def chosen(frame: pd.DataFrame, choice: Choice) -> list[str]:
    return among({name: kind_in_r(as_vector(column)) for name, column in frame.items()}, choice)


def everything(kinds: Kinds) -> list[str]:
    """The choice of all columns."""
    return list(kinds)


def _matching(texts: Values, test: Callable[[str, str], Any]) -> Chooser:
    """The columns that match the first text, then those for the second, and so on."""
    wanted = as_vector(texts).tolist()
    return lambda kinds: [*dict.fromkeys(n for text in wanted for n in kinds if test(n, text))]


def starts_with(texts: Values) -> Chooser:
    """The columns whose names begin so, in either case."""
    return _matching(texts, lambda name, text: name.lower().startswith(text.lower()))


def ends_with(texts: Values) -> Chooser:
    """The columns whose names end so, in either case."""
    return _matching(texts, lambda name, text: name.lower().endswith(text.lower()))


def contains(texts: Values) -> Chooser:
    """The columns whose names hold such a text, in either case."""
    return _matching(texts, lambda name, text: text.lower() in name.lower())


def matches(patterns: Values) -> Chooser:
    """The columns whose names match a regular expression, in either case."""
    return _matching(patterns, lambda name, pattern: grepl(pattern, name, ignore_case=True))


def where(kind: str) -> Chooser:
    """The columns of one kind: "number", "text", "factor" or "logical"."""
    return lambda kinds: [name for name in kinds if is_wanted_kind(kinds[name], kind, name)]


def any_of(names: Values) -> Chooser:
    """Those of these columns that there are."""
    return lambda kinds: [str(name) for name in as_vector(names).unique() if name in kinds]


def span(first: Choice, last: Choice) -> Chooser:
    """dplyr's `first:last`."""

    def between(kinds: Kinds) -> list[str]:
        names = list(kinds)
        start, end = (names.index(among(kinds, each)[0]) for each in (first, last))
        return names[start : end + 1] if start <= end else names[end : start + 1][::-1]

    return between


def select(frame: pd.DataFrame, choice: Choice) -> pd.DataFrame:
    """The frame with only the chosen columns."""
    return frame[chosen(frame, choice)]


def moved(kinds: Kinds, choice: Choice, before: Choice = None, after: Choice = None) -> list[str]:
    names, moving = list(kinds), among(kinds, choice)
    at = min(map(names.index, among(kinds, before)), default=0)
    at = max((names.index(name) + 1 for name in among(kinds, after)), default=at)
    left, right = (
        [name for name in part if name not in moving] for part in (names[:at], names[at:])
    )
    return [*left, *moving, *right]


def relocate(
    frame: pd.DataFrame, choice: Choice, before: Choice = None, after: Choice = None
) -> pd.DataFrame:
    """With the chosen columns first, or else before or after others."""
    return select(frame, lambda kinds: moved(kinds, choice, before, after))
