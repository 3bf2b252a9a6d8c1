"""A textbook function that a script pastes in: which twin it is, and which parameter is which."""

from __future__ import annotations

import functools
import hashlib
import inspect
import operator
import tomllib
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

from rdiscrim.rlang.r_code import Call, Code, Name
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


def fingerprint(definitions: Sequence[Code]) -> str:
    """The same for two texts that differ only in layout, comments, `=` for `<-`, or T for TRUE."""

    def words(code: Code) -> Iterator[str]:
        if isinstance(code, Call):
            yield from ("(", *code.names)
            for part in (code.function, *code.arguments):
                yield from words(part)
            yield ")"
        else:
            text = code.name if isinstance(code, Name) else repr(code.value)
            yield {"=": "<-", "T": "True", "F": "False"}.get(text, text)

    text = " ".join(word for code in definitions for word in words(code))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def known_copy(definitions: Sequence[Code]) -> str | None:
    """Our twin, if a function and its helpers are a text that is known to be the same function."""
    return _known_copies().get(fingerprint(definitions))


@functools.cache
def _known_copies() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {each: twin for twin, fingerprints in table.items() for each in fingerprints}
