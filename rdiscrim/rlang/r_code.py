"""R code as R's own parser saw it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

ASSIGNMENTS = ("<-", "=", "<<-")
PIPES = ("%>%", "%<>%")  # R's parser has already turned `|>` into nested calls


@dataclass(frozen=True)
class Name:
    """A variable. The gap in `d[, 1]` is the empty name."""

    name: str


@dataclass(frozen=True)
class Constant:
    """`type` is R's: double, integer, logical, character or NULL. NA has the value None."""

    type: str
    value: Any


@dataclass(frozen=True)
class Call:
    """Any other code. A `function` has its defaults, named by parameter, and then its body.

    `lines` has the first and last line of each statement in a `{`.
    """

    function: Code
    arguments: tuple[Code, ...] = ()
    names: tuple[str, ...] = ()
    lines: tuple[tuple[int, int], ...] = ()

    @property
    def name(self) -> str:
        """The function's name without its package, or nothing if the function is computed."""
        function = self.function
        if isinstance(function, Call) and function.name in ("::", ":::"):
            function = function.arguments[1]
        return function.name if isinstance(function, Name) else ""

    def items(self) -> list[tuple[str, Code]]:
        return list(zip(self.names or [""] * len(self.arguments), self.arguments, strict=True))


Code: TypeAlias = Name | Constant | Call

GAP = Name("")


def call(name: str, *arguments: Code, **named: Code) -> Call:
    names = (*[""] * len(arguments), *named) if named else ()
    return Call(Name(name), (*arguments, *named.values()), names)


def is_call(code: Code | None, *names: str) -> bool:
    return isinstance(code, Call) and code.name in names


def from_tree(tree: dict[str, Any]) -> Code:
    if "name" in tree:
        return Name(tree["name"])
    if "type" in tree:
        value = tree["value"]
        special = tree["type"] == "double" and isinstance(value, str)
        return Constant(tree["type"], float(value) if special else value)
    return Call(
        from_tree(tree["call"]),
        tuple(map(from_tree, tree["arguments"])),
        tuple(tree["names"]),
        tuple((first, last) for first, last in tree["lines"] or ()),
    )


def walk(code: Code, into_functions: bool = True) -> Iterator[Code]:
    yield code
    if isinstance(code, Call) and (into_functions or code.name != "function"):
        for part in (code.function, *code.arguments):
            yield from walk(part, into_functions)


def text_of(code: Code) -> str | None:
    """The name that a symbol or a string stands for."""
    if isinstance(code, Constant) and code.type == "character":
        return code.value
    return code.name if isinstance(code, Name) else None


def assigned_name(target: Code) -> str | None:
    """The variable that an assignment changes: `d` for `names(d)[1] <- ...`."""
    while isinstance(target, Call) and target.arguments:
        target = target.arguments[0]
    return text_of(target)


def names_assigned(code: Code) -> list[str]:
    """The variables that code assigns, other than a function's own."""
    targets = (
        assigned_name(part.arguments[0])
        for part in walk(code, into_functions=False)
        if isinstance(part, Call) and part.name in (*ASSIGNMENTS, "for", "%<>%") and part.arguments
    )
    return list(dict.fromkeys(filter(None, targets)))


def names_read(code: Code, own: set[str] | None = None) -> Iterator[str]:
    """The variables and functions that code may use before it has assigned them itself."""
    own = set() if own is None else own
    if isinstance(code, Name) and code.name and code.name not in own:
        yield code.name
    if not isinstance(code, Call):
        return
    arguments = code.arguments
    if code.name in ("$", "@"):
        yield from names_read(arguments[0], own)
    elif code.name in ("::", ":::"):
        yield text_of(arguments[1]) or ""
    elif code.name == "function":
        inner = own | set(code.names)
        for part in arguments:
            yield from names_read(part, inner)
    elif code.name in (*ASSIGNMENTS, "for") and isinstance(arguments[0], Name):
        yield from names_read(arguments[1], own)
        own.add(arguments[0].name)
        for body in arguments[2:]:
            yield from names_read(body, own)
    else:
        for position, part in enumerate((code.function, *arguments)):
            maybe_skipped = code.name == "if" and position > 1
            yield from names_read(part, set(own) if maybe_skipped else own)
