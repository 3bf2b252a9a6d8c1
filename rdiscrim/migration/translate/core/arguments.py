"""A call's arguments, matched to parameters as R matches them, and the table of rules."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.rlang.r_code import GAP, Call, Code, text_of
from rdiscrim.twins.registry import python_name, usage_parameters

Dots = list[tuple[str, Code]]

# These take a `dist` as a vector. Others may take it as a square matrix, or keep its class.
_TAKING_PAIRS = {
    "c", "as.vector", "as.numeric", "length", "min", "max", "range", "sum", "mean", "median", "sd",
    "quantile", "summary", "cor", "hist", "which.min", "which.max",
}  # fmt: skip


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
        raise _surplus(call, dots[0][0])
    return {places[at]: items[at][1] for at in sorted(places) if items[at][1] != GAP}, dots


def package_of(scope: Scope, call: Call) -> str | None:
    if isinstance(call.function, Call) and call.name:
        return text_of(call.function.arguments[0])
    return scope.script.packages.get(call.name)


def _surplus(call: Call, name: str) -> Untranslatable:
    which = f"the argument {name}" if name else "so many arguments"
    return Untranslatable(f"{call.name}() is not translated with {which}")


class Arguments:
    """What a rule is given. An argument that it does not look at leaves the call in R, so none is
    ever dropped by oversight. Each is translated once, when it is first asked for."""

    def __init__(self, scope: Scope, call: Call, parameters: Sequence[str]) -> None:
        self.scope, self.call, self.name, self.parameters = scope, call, call.name, parameters
        self.given, self._dots = match(call, parameters)
        self._values: dict[str, Value] = {}
        self._seen: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self.given

    def code(self, name: str) -> Code:
        if name not in self.given:
            raise Untranslatable(f"{self.name}() is not translated without {name}")
        self._seen.add(name)
        return self.given[name]

    def _translated(self, code: Code) -> Value:
        value = self.scope.translate(code)
        return to.pairs_if_distances(value) if self.name in _TAKING_PAIRS else value

    def __getitem__(self, name: str) -> Value:
        if name not in self._values:
            self._values[name] = self._translated(self.code(name))
        return self._values[name]

    def compute_once(self, name: str) -> None:
        """For an argument whose code the rule writes twice."""
        self._values[name] = self.scope.repeatable(self[name])

    def get(self, name: str) -> Value | None:
        """The argument, unless it is left out or NULL."""
        return self[name] if name in self.given and not self[name].is_null else None

    def constant(self, name: str, default: Any = None) -> Any:
        """An argument that decides what code is written, and so must be written out itself."""
        value = self.get(name)
        if value and value.constant is None:
            raise Untranslatable(f"{name} in {self.name}() is computed, not written out")
        return value.constant if value else default

    def named_constants(self, name: str) -> dict[str, Any]:
        """The items of an argument that must be written out as `c(a = 1, b = 2)`."""
        code = self.code(name)
        items = code.items() if isinstance(code, Call) and code.name == "c" else []
        found = {key: self.scope.translate(each).constant for key, each in items}
        if not found or "" in found or None in found.values() or len(found) < len(items):
            raise Untranslatable(f"{name} in {self.name}() is computed, not written out")
        return found

    def choice(self, name: str, *choices: Any) -> Any:
        """An argument that must be written out as one of these. The first is the default."""
        found = self.constant(name, choices[0])
        if found not in choices:
            raise Untranslatable(f"{self.name}() is not translated with {name} = {found!r}")
        return found

    def options(self, *names: str) -> dict[str, Value]:
        """Those that are given, as the keyword arguments of a twin."""
        values = {python_name(name): self.get(name) for name in self.given if name in names}
        return {name: to.bare(to.values(self.scope, v)) for name, v in values.items() if v}

    @property
    def dots(self) -> Dots:
        """An option of R's that the rule lacks must not pass for a column or an item.

        Those that only the tidyverse's methods have all begin with a dot.
        """
        function = f"{package_of(self.scope, self.call)}::{self.name}"
        formals = self.scope.script.run.formals.get(function, ())
        for name in (name for name, _ in self._dots if name in formals or name.startswith(".")):
            raise _surplus(self.call, name)
        self._seen.add("...")
        return self._dots

    def dot_values(self) -> list[tuple[str, Value]]:
        return [(name, self._translated(code)) for name, code in self.dots]

    def unnamed_values(self) -> list[Value]:
        for name in (name for name, _ in self.dots if name):
            raise _surplus(self.call, name)
        return [value for _, value in self.dot_values()]

    def ignore(self, *names: str) -> None:
        self._seen.update(names)

    def shows_names_from(self, x: Value) -> bool:
        """Whether the script may show the name that this call's value has from that vector."""
        rows = x.array.rows
        has_names = x.ndim == 1 and rows.names == "index" and rows.numbering == "unknown"
        return has_names and self.call in self.scope.script.read_for_names

    def check_all_seen(self) -> None:
        unseen = [name for name in self.given if name not in self._seen]
        unseen += [name for name, _ in self._dots if "..." not in self._seen]
        if unseen:
            raise _surplus(self.call, unseen[0])


Lowering = Callable[[Arguments], Value]
L = TypeVar("L", bound=Lowering)


@dataclass(frozen=True)
class Rule:
    """`packages` are those whose function of this name it stands for."""

    name: str
    packages: tuple[str, ...]
    parameters: tuple[str, ...]
    lower: Lowering


RULES: dict[str, list[Rule]] = {}


def rule(functions: str, parameters: str) -> Callable[[L], L]:
    """Declare the rule for R's functions, as "stats::sd" or with more names after a space.

    A name without a package has that of the one before it, at first base. `parameters` are R's, in
    its order.
    """

    def declare(lower: L) -> L:
        packages, names = "base", tuple(filter(None, usage_parameters(f"f({parameters})")))
        for function in functions.split():
            packages, _, name = (
                function.rpartition("::") if "::" in function else (packages, "", function)
            )
            RULES.setdefault(name, []).append(Rule(name, tuple(packages.split("|")), names, lower))
        return lower

    return declare
