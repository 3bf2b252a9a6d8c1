"""The one table of R functions and their Python twins.

Argument checks, the `Call:` line, `lookup`, its docs page and `verify` all read it.
"""

from __future__ import annotations

import functools
import keyword
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SECTIONS = ("functions", "fields", "idioms")


def python_name(name: str) -> str:
    """An R name in Python: a dot becomes an underscore, and a keyword gains one."""
    name = name.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) else name


def usage_parameters(usage: str) -> dict[str, str | None]:
    """The parameters in a usage line, each with its default as R code, if the line gives one."""
    inside = usage.partition("(")[2].removesuffix(")")
    parts = re.findall(r"""(?:"[^"]*"|\([^()]*\)|[^,])+""", inside)
    pairs = (part.partition("=") for part in parts)
    return {name.strip(): default.strip() or None for name, _, default in pairs}


@dataclass(frozen=True, repr=False)
class Twin:
    """An R function or idiom, and its Python.

    Attributes
    ----------
    name, package : R's name, and the packages that have it, separated by spaces.
    terms : other names for the same thing, Chinese ones included.
    related : R names that are not this, but whose users may want it.
    twin, use : the public name in rdiscrim; or else the Python to write.
    usage : R's usage lines. The first gives the order of the arguments.
    passes_on : the entry that R hands its `...` to.
    renamed : Python's names for the arguments that the general rule does not give.
    arguments, result, difference : prose for the user.
    r, python : a paired example. Both give the same value, unless the example `draws`.
    needs : the package that the R example needs, beyond base R and MASS.
    declared : for a model or a test, what `verify` and `migrate` need to know of it.
    """

    name: str
    usage: Sequence[str]
    result: str
    r: str
    python: str
    package: str = ""
    terms: Sequence[str] = ()
    related: Sequence[str] = ()
    twin: str | None = None
    use: str | None = None
    passes_on: str | None = None
    renamed: Mapping[str, str] = field(default_factory=dict)
    arguments: str = ""
    difference: str | None = None
    needs: str | None = None
    draws: bool = False
    declared: Mapping[str, Any] = field(default_factory=dict)

    @functools.cached_property
    def parameters(self) -> dict[str, str | None]:
        """R's arguments in all its usages, with their defaults."""
        found: dict[str, str | None] = {}
        for usage in (*self.usage, *(twin_of(self.passes_on).usage if self.passes_on else ())):
            for name, default in usage_parameters(usage).items():
                found.setdefault(name, default)
        found.pop("...", None)
        return found

    def in_python(self, argument: str) -> str:
        return self.renamed.get(argument, python_name(argument))


@functools.cache
def section(name: str) -> tuple[Twin, ...]:
    text = Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")
    return tuple(Twin(**fields) for fields in tomllib.loads(text)["entry"])


@functools.cache
def twin_of(name: str) -> Twin:
    """The entry of one of rdiscrim's own functions, by its R name."""
    return next(twin for twin in section("functions") if twin.name == name)
