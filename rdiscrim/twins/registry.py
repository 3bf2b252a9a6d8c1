"""The one registry behind `lookup` and the R → Python page of the docs."""

from __future__ import annotations

import functools
import inspect
import operator
import textwrap
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

SETUP = {
    "r": "library(MASS)\nx <- iris[1:4]\ny <- iris$Species",
    "python": (
        "import numpy as np\nimport pandas as pd\nfrom scipy import stats\n\nimport rdiscrim as "
        "rd\n\niris = rd.datasets.iris()\nx, y = iris.iloc[:, :4], iris.Species"
    ),
}


@dataclass(frozen=True, repr=False)
class Entry:
    """An R name with its Python twin. `r` and `python` are a paired example."""

    name: str
    signature: str
    result: str
    r: str
    python: str
    terms: Sequence[str] = ()
    twin: str | None = None
    use: str | None = None
    package: str | None = None
    arguments: str = "As in R, with an underscore for a dot."
    difference: str | None = None
    draws: bool = False

    @property
    def spelling(self) -> str:
        return self.use or f"rd.{self.twin}"

    @property
    def python_signature(self) -> str:
        if self.twin is None:
            return self.spelling
        signature = inspect.signature(operator.attrgetter(self.twin)(import_module("rdiscrim")))
        bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
        return f"{self.spelling}{inspect.Signature(bare)}"

    def _facts(self) -> dict[str, str]:
        facts = {"Arguments": self.arguments, "Result": self.result, "Difference": self.difference}
        return {title: text for title, text in facts.items() if text}

    def __repr__(self) -> str:
        prose = {"R": self.signature, "Python": self.python_signature, **self._facts()}
        rows = {title: textwrap.fill(text.replace("`", ""), 86) for title, text in prose.items()}
        rows |= {"In R": self.r, "In Python": self.python}
        lines = [
            f"  {title:11}" + text.replace("\n", "\n" + " " * 13) for title, text in rows.items()
        ]
        note = "In the examples, x is iris's four measurements and y its species."
        return "\n".join([f"{self.name}  →  {self.spelling}", *lines, f"  {note}"])

    def markdown(self) -> str:
        package = f" ({self.package})" if self.package else ""
        facts = {
            "R": f"`{self.signature}`{package}",
            "Python": f"`{self.python_signature}`",
            **self._facts(),
        }
        listed = "\n".join(f"- **{title}:** {text}" for title, text in facts.items())
        examples = f"```r\n{self.r}\n```\n\n```python\n{self.python}\n```"
        return f"### `{self.name}`\n\n{listed}\n\n{examples}\n"


@functools.cache
def section(name: str) -> tuple[Entry, ...]:
    text = Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")
    return tuple(Entry(**fields) for fields in tomllib.loads(text)["entry"])


def entries() -> tuple[Entry, ...]:
    return section("functions") + section("idioms")


def page() -> str:
    """docs/r-to-python.md."""
    parts = [
        "# R → Python\n",
        "A dot in an R name becomes an underscore, camelCase becomes snake_case, and `$field` "
        "becomes\n`.field`. `rd.lookup(name)` and `rdiscrim lookup NAME` show any entry below, and "
        "understand near\nspellings and Chinese terms. This page is written by `python "
        "docs/make_lookup.py`.\n",
        "The examples start from this; the textbook functions are in `r_reference/`.\n",
        f"```r\n{SETUP['r']}\n```\n\n```python\n{SETUP['python']}\n```\n",
    ]
    for title, name in (
        ("Twins in rdiscrim", "functions"),
        ("Idioms that other libraries serve", "idioms"),
    ):
        parts += [f"## {title}\n", *(entry.markdown() for entry in section(name))]
    return "\n".join(parts)
