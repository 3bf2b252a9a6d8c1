"""A twin as `lookup` shows it, and what it says of a function that has none."""

from __future__ import annotations

import ast
import dataclasses
import functools
import inspect
import operator
import re
import textwrap
import tomllib
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from rdiscrim import base
from rdiscrim.migration.translate import rules
from rdiscrim.migration.translate.core.arguments import RULES
from rdiscrim.twins.registry import SECTIONS, Twin, python_name, section

SETUP = {
    "r": "library(MASS)\nx <- iris[1:4]\ny <- iris$Species",
    "python": (
        "import os\nimport sys\n\nimport numpy as np\nimport pandas as pd\n"
        "from scipy import stats\n\nimport rdiscrim as rd\n\n"
        "iris = rd.datasets.iris()\nx, y = iris.iloc[:, :4], iris.Species"
    ),
}


def _titled(rows: dict[str, str]) -> list[str]:
    return [f"  {title:11}" + text.replace("\n", "\n" + " " * 13) for title, text in rows.items()]


def _parameters(function: Callable[..., Any]) -> str:
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


@dataclasses.dataclass(frozen=True, repr=False)
class Advice:
    """The Python to write for something that has no entry, and what to know about it."""

    name: str
    spelling: str
    difference: str

    def text(self, arrow: str = "->") -> str:
        note = textwrap.fill(self.difference, 99, initial_indent="  ", subsequent_indent="  ")
        return f"{self.name}  {arrow}  {self.spelling}\n{note}"

    def brief(self, arrow: str) -> str:
        return self.text(arrow).rstrip()

    def __repr__(self) -> str:
        return self.text()


@functools.cache
def elsewhere() -> list[dict[str, Any]]:
    """The rows of elsewhere.toml."""
    return tomllib.loads(Path(__file__).with_name("elsewhere.toml").read_text("utf-8"))["entry"]


class Entry(Twin):
    """An R name with its Python twin. `r` and `python` are a paired example."""

    @property
    def spelling(self) -> str:
        return self.use or f"rd.{self.twin}"

    @property
    def function(self) -> Callable[..., Any]:
        return operator.attrgetter(str(self.twin))(import_module("rdiscrim"))

    @property
    def signature(self) -> str:
        return "; ".join(self.usage)

    @property
    def python_signature(self) -> str:
        return self.spelling + (_parameters(self.function) if self.twin else "")

    @property
    def unsupported(self) -> list[str]:
        """R's arguments that the twin refuses."""
        if self.twin is None or self.usage[0].partition("(")[0] != self.name:
            return []
        ours = {*inspect.signature(self.function).parameters, "object"}
        return [name for name in self.parameters if self.in_python(name) not in ours]

    @property
    def twins(self) -> list[str]:
        """What its short form takes from rdiscrim.base."""
        used = re.findall(r"(?<![\w.])(\w+)\(", self.spelling)
        return [each for each in used if each in base.__all__ and "rdiscrim.base" in self.python]

    def brief(self, arrow: str) -> str:
        """One line and a note: a twin's parameters, or else an example beside its R."""
        name, python = self.name, self.spelling
        if own := [each for each in self.twins if each.rstrip("_") == python_name(name)]:
            python = own[0] + _parameters(getattr(base, own[0]))
        elif python in self.python and not self.twin and "\n" not in self.r:
            name = self.r
        return Advice(name, python, self.difference or "").brief(arrow)

    def _facts(self) -> dict[str, str]:
        facts = {
            "Arguments": self.arguments,
            "Refused": ", ".join(f"`{python_name(name)}`" for name in self.unsupported),
            "Result": self.result,
            "Difference": self.difference,
        }
        return {title: text for title, text in facts.items() if text}

    def text(self, arrow: str = "->") -> str:
        """The entry in ASCII, which any console can print."""
        prose = {"R": self.signature, "Python": self.python_signature, **self._facts()}
        rows = {title: textwrap.fill(text.replace("`", ""), 86) for title, text in prose.items()}
        if self.spelling in self.python and not self.twin:
            del rows["Python"]
        lines = _titled(rows | {"In R": self.r, "In Python": self.python})
        if re.search(r"(?<![\w$.])[xy]\b", self.r):
            lines.append("  In the examples, x is iris's four measurements and y its species.")
        return "\n".join([f"{self.name}  {arrow}  {self.spelling}", *lines])

    def __repr__(self) -> str:
        return self.text()

    def markdown(self) -> str:
        package = f" ({self.package.replace(' ', ', ')})" if self.package else ""
        facts = {
            "R": f"`{self.signature}`{package}",
            "Python": f"`{self.python_signature}`",
            **self._facts(),
        }
        listed = "\n".join(f"- **{title}:** {text}" for title, text in facts.items())
        examples = f"```r\n{self.r}\n```\n\n```python\n{self.python}\n```"
        return f"## `{self.name}`\n\n{listed}\n\n{examples}\n"


@functools.cache
def entries_in(name: str) -> tuple[Entry, ...]:
    names = [field.name for field in dataclasses.fields(Twin)]
    return tuple(Entry(**{key: getattr(twin, key) for key in names}) for twin in section(name))


@dataclasses.dataclass(frozen=True)
class Example:
    """A row of examples.toml, whose head explains the fields."""

    name: str
    r: str
    python: str
    also: Sequence[str] = ()
    terms: Sequence[str] = ()
    note: str = ""
    needs: str = ""

    @property
    def usage(self) -> str:
        parameters = RULES[self.name][0].parameters if self.name in RULES else ("...",)
        return f"{self.name}({', '.join(parameters)})"


@functools.cache
def examples() -> tuple[Example, ...]:
    text = Path(rules.__file__).with_name("examples.toml").read_text(encoding="utf-8")
    return tuple(Example(name, **fields) for name, fields in tomllib.loads(text).items())


def _entry_of(example: Example, taken: set[str]) -> Entry:
    module = ast.parse(example.python)
    names = [node for node in ast.walk(module) if isinstance(node, ast.Name)]
    assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    twins = sorted({node.id for node in names} & {*base.__all__} - assigned)
    imports = f"from rdiscrim.base import {', '.join(twins)}\n\n" if twins else ""
    libraries = {"plt": "import matplotlib.pyplot as plt\n", "p9": "import plotnine as p9\n"}
    imports = (
        "".join(line for name, line in libraries.items() if f"{name}." in example.python) + imports
    )
    lines = list(map(ast.unparse, module.body))
    is_added = example.r.startswith("plot(") and example.name != "plot"  # to that first plot
    calling = [line for line in lines if f"{python_name(example.name)}(" in line]
    use = lines[-1] if is_added else max(calling or lines, key=len)
    return Entry(
        name=example.name,
        usage=[example.usage],
        result="",
        r=example.r,
        python=imports + example.python,
        package=example.needs or "base stats utils",
        terms=[name for name in (*example.also, *example.terms) if name not in taken],
        use=use.partition("\n")[0],
        difference=example.note or None,
        needs=example.needs or None,
    )


@functools.cache
def translated_entries() -> tuple[Entry, ...]:
    """The examples of migrate's rules that no section of twins has an entry for."""
    written = [entry for name in SECTIONS for entry in entries_in(name)]
    taken = {name for entry in written for name in (entry.name, *entry.terms)}
    return tuple(_entry_of(each, taken) for each in examples() if each.name not in taken)


def entries() -> list[Entry]:
    return [*(entry for name in SECTIONS for entry in entries_in(name)), *translated_entries()]
