"""A twin as `lookup` shows it, and the R → Python page of the docs."""

from __future__ import annotations

import ast
import dataclasses
import functools
import inspect
import operator
import textwrap
from collections.abc import Callable
from importlib import import_module
from typing import Any

from rdiscrim.migration.migrate.translation.helper_source import helpers_for
from rdiscrim.migration.migrate.translation.rule_table import Rule, rules
from rdiscrim.twins.registry import SECTIONS, Twin, python_name, section

SETUP = {
    "r": "library(MASS)\nx <- iris[1:4]\ny <- iris$Species",
    "python": (
        "import numpy as np\nimport pandas as pd\nfrom scipy import stats\n\nimport rdiscrim as "
        "rd\n\niris = rd.datasets.iris()\nx, y = iris.iloc[:, :4], iris.Species"
    ),
}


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
        if self.twin is None:
            return self.spelling
        parameters = inspect.signature(self.function).parameters.values()
        bare = [each.replace(annotation=each.empty) for each in parameters]
        return f"{self.spelling}{inspect.Signature(bare)}"

    @property
    def unsupported(self) -> list[str]:
        """R's arguments that the twin refuses."""
        if self.twin is None or self.usage[0].partition("(")[0] != self.name:
            return []
        ours = {*inspect.signature(self.function).parameters, "object"}
        return [name for name in self.parameters if self.in_python(name) not in ours]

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
        rows |= {"In R": self.r, "In Python": self.python}
        lines = [
            f"  {title:11}" + text.replace("\n", "\n" + " " * 13) for title, text in rows.items()
        ]
        note = "In the examples, x is iris's four measurements and y its species."
        return "\n".join([f"{self.name}  {arrow}  {self.spelling}", *lines, f"  {note}"])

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
        return f"### `{self.name}`\n\n{listed}\n\n{examples}\n"


@functools.cache
def entries_in(name: str) -> tuple[Entry, ...]:
    names = [field.name for field in dataclasses.fields(Twin)]
    return tuple(Entry(**{key: getattr(twin, key) for key in names}) for twin in section(name))


def _entry_of(rule: Rule, taken: set[str]) -> Entry:
    helpers = helpers_for(rule.python)
    needed = {"re.sub": "import re", "linalg.eigh": "from scipy import linalg"}
    imports = [line for word, line in needed.items() if word in "".join(helpers)]
    definitions = "\n\n".join([*imports, "from typing import Any", *helpers, ""]) if helpers else ""
    return Entry(
        name=rule.name,
        usage=[f"{rule.name}({rule.usage})"],
        result="R's value.",
        r=rule.r,
        python=definitions + rule.python,
        package=rule.needs or "base stats utils",
        terms=[name for name in rule.also if name not in taken],
        use=max(map(ast.unparse, ast.parse(rule.python).body), key=len).partition("\n")[0],
        arguments="`rdiscrim migrate` translates these.",
        difference=rule.note or None,
        needs=rule.needs or None,
        draws=rule.invisible or rule.name == "plot",
    )


@functools.cache
def translated_entries() -> tuple[Entry, ...]:
    """The rows of migrate's table that no section of twins has an entry for."""
    written = [entry for name in SECTIONS for entry in entries_in(name)]
    taken = {name for entry in written for name in (entry.name, *entry.terms)}
    rows = {rule.name: rule for rule in rules().values() if rule.name not in taken}
    return tuple(_entry_of(rule, taken) for rule in rows.values())


def entries() -> list[Entry]:
    return [*(entry for name in SECTIONS for entry in entries_in(name)), *translated_entries()]


def _cell(code: str) -> str:
    return "<br>".join(f"`{line.strip()}`" for line in code.replace("|", "\\|").splitlines())


def _row(rule: Rule) -> str:
    names = ", ".join(map(_cell, [rule.name, *rule.also]))
    return f"| {names} | {_cell(rule.r)} | {_cell(rule.python)} |"


def page() -> str:
    """docs/r-to-python.md."""
    parts = [
        "# R → Python\n",
        "A dot in an R name becomes an underscore, camelCase becomes snake_case, and `$field` "
        "becomes\n`.field`. `rd.lookup(name)` and `rdiscrim lookup NAME` show any entry below, and "
        "understand\nChinese terms. This page is written by `python "
        "docs/make_lookup.py`.\n",
        "The examples start from this; the textbook functions are in `r_reference/`.\n",
        f"```r\n{SETUP['r']}\n```\n\n```python\n{SETUP['python']}\n```\n",
    ]
    for name, title in SECTIONS.items():
        parts += [f"## {title}\n", *(entry.markdown() for entry in entries_in(name))]
    rows = [rules()[entry.name] for entry in translated_entries()]
    parts += [
        "## What else `migrate` translates\n",
        "A name that is none of pandas', NumPy's or rdiscrim's is a small helper, which `migrate` "
        "copies into\nthe program and `lookup` prints.\n",
        "| R | example | in Python |\n|---|---|---|",
        *map(_row, rows),
        "",
    ]
    return "\n".join(parts)
