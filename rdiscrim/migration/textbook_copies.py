"""A textbook function that a script pastes in: which twin it is, and which parameter is which."""

from __future__ import annotations

import inspect
import operator
from collections.abc import Sequence
from importlib import import_module

from rdiscrim.twins.registry import python_name, twin_of


def textbook_twin(name: str) -> str:
    return str(twin_of(name.replace("discriminant", "discriminiant")).twin)


def textbook_parameters(twin: str, theirs: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    """Our parameters; and ours for each of theirs, by name or else by position, or else ""."""
    signature = inspect.signature(operator.attrgetter(twin)(import_module("rdiscrim")))
    ours = [p.name for p in signature.parameters.values() if p.kind is not p.KEYWORD_ONLY]
    free = iter([name for name in ours if name not in map(python_name, theirs)])
    pairs = {
        name: python_name(name) if python_name(name) in ours else next(free, "") for name in theirs
    }
    return ours, pairs
