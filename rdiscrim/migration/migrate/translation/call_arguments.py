"""A call's arguments, matched to parameters as R matches them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rdiscrim.migration.migrate.translation.r_scope import Scope
from rdiscrim.migration.migrate.translation.r_text import deparse
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value
from rdiscrim.migration.run.r_code import GAP, Call, Code

Dots = list[tuple[str, Code]]


def match(call: Call, parameters: Sequence[str]) -> tuple[dict[str, Code], Dots]:
    """By whole name, then by the start of a name, then by position. The rest go to `...`."""
    before_dots = parameters[: parameters.index("...")] if "..." in parameters else parameters
    items, places = call.items(), dict[int, str]()
    for at, (name, _) in enumerate(items):
        if name in parameters:
            places[at] = name
    for at, (name, _) in enumerate(items):
        begun = [p for p in before_dots if name and p.startswith(name) and p not in places.values()]
        if at not in places and len(begun) == 1:
            places[at] = begun[0]
    free = [parameter for parameter in before_dots if parameter not in places.values()]
    unnamed = [at for at, (name, _) in enumerate(items) if not name]
    places |= dict(zip(unnamed, free, strict=False))
    dots = [item for at, item in enumerate(items) if at not in places]
    if dots and "..." not in parameters:
        which = f"the argument {dots[0][0]}" if dots[0][0] else "so many arguments"
        raise Untranslatable(f"there is no rule for {call.name}() with {which}")
    return {places[at]: items[at][1] for at in sorted(places) if items[at][1] != GAP}, dots


class Arguments:
    """An argument that equals its default counts as not given. One that no rule has looked at makes
    the call untranslatable, so none is ever dropped by oversight."""

    def __init__(self, scope: Scope, call: Call, parameters: dict[str, str | None]) -> None:
        self.scope, self.call, self.defaults = scope, call, parameters
        given, self.dots = match(call, list(parameters))
        self.given = {
            name: code for name, code in given.items() if not self._is_default(name, code)
        }
        self._values: dict[str, Value] = {}
        self._dot_values: list[tuple[str, Value]] | None = None
        self._seen: set[str] = set()

    def _is_default(self, name: str, code: Code) -> bool:
        text = deparse(code)
        if text in ("T", "F") and text not in self.scope.variables:
            text = {"T": "TRUE", "F": "FALSE"}[text]
        return text == self.defaults[name]

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def code(self, name: str) -> Code:
        if name not in self.given:
            raise Untranslatable(f"there is no rule for {self.call.name}() without {name}")
        self._seen.add(name)
        return self.given[name]

    def __getitem__(self, name: str) -> Value:
        if name not in self._values:
            self._values[name] = self.scope.translate(self.code(name))
        return self._values[name]

    def get(self, name: str) -> Value | None:
        return self[name] if name in self.given else None

    def constant(self, name: str, default: Any = None) -> Any:
        """An argument that decides what code is written, and so must be written out itself."""
        if name not in self:
            return default
        if not self[name].has("constant"):
            raise Untranslatable(f"{name} in {self.call.name}() is computed, not written out")
        return self[name].constant

    def dot_values(self) -> list[tuple[str, Value]]:
        if self._dot_values is None:
            self._dot_values = [(name, self.scope.translate(code)) for name, code in self.dots]
        return self._dot_values

    def ignore(self, *names: str) -> None:
        self._seen.update(names)

    def check_all_seen(self) -> None:
        for name in self.given.keys() - self._seen:
            raise Untranslatable(
                f"there is no rule for {self.call.name}() with the argument {name}"
            )
