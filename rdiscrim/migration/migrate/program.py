"""The text of the Python program, and the files of the packages' data that it loads."""

from __future__ import annotations

import ast
import os
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path

from rdiscrim import base
from rdiscrim.migration.migrate.layout import WIDTH, formatted
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, LEFT_IN_R, NOT_NEEDED, Outcome
from rdiscrim.migration.migrate.trial import READERS, WRITERS
from rdiscrim.migration.new_files import new_folder, write_new
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.run_records import FIRST_SEED
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.script import Script
from rdiscrim.migration.translate.passes import effects, link
from rdiscrim.testing import wire
from rdiscrim.testing.values_from_r import write_package_data

_IMPORTS = {
    "os": "import os",
    "sys": "import sys",
    "Path": "from pathlib import Path",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "stats": "from scipy import stats",
    "rd": "import rdiscrim as rd",
    "from_r": "from rdiscrim.testing import from_r",
}
_USING_FILES = {*READERS, *WRITERS, "r"}
_PICTURES = {"plot", "biplot", "ldahist", "partimat"}


def _comments(text: str, prefix: str = "# ") -> list[ast.stmt]:
    return [tree.comment(f"{prefix}{line}".rstrip()) for line in text.splitlines()]


def _note(text: str) -> list[ast.stmt]:
    return _comments(textwrap.fill(text, WIDTH - 2))


def _needs_first_seed(outcomes: list[Outcome]) -> bool:
    """Whether it draws before it sets a seed. Breaking a prediction's ties hardly counts."""
    for outcome in outcomes:
        code, variables = outcome.statement.code, outcome.translation.variables
        if r_code.is_call(code, "set.seed"):
            return False
        if (
            code
            and outcome.statement.seed
            and (outcome.r_calls or effects.draws(code, variables, ties=False))
        ):
            return True
    return False


class Program:
    """`data` has the packages' data that it loads, by file name."""

    def __init__(self, script: Script, outcomes: list[Outcome], path: Path, folder: Path) -> None:
        """`folder` is the one that the R script runs in."""
        self.script, self.outcomes, self.path, self.folder = script, outcomes, path, folder
        self.data: dict[str, dict[str, wire.Wire]] = {}
        self._comments = {file: dict(lines) for file, lines in script.run.comments.items()}
        self._read = tree.names_in(*(node for outcome in outcomes for node in outcome.body))

    def write(self) -> None:
        write_new(self.path, self.text())
        if self.data:
            new_folder(folder := self.path.parent / "data" / self.path.stem)
            for name, values in self.data.items():
                write_package_data(folder / name, values)

    def _loading(self, outcome: Outcome) -> Iterator[ast.stmt]:
        for python, (name, value) in outcome.translation.data.items():
            if python not in self._read and not (
                name in outcome.statement.assigned and outcome.statement.analysis
            ):
                continue
            file = f"{re.sub(r'[^A-Za-z0-9_]', '_', python)}.json"
            while file.lower() in map(str.lower, self.data):
                file = f"_{file}"
            self.data[file] = {name: value}
            yield tree.statement("{} = from_r(DATA / {})[{}]", tree.name(python), file, name)

    def _statements(self, outcome: Outcome) -> Iterator[ast.stmt]:
        statement, function = outcome.statement, outcome.translation.defines
        place = self.script.run.place(statement.file, statement.line)
        yield from self._loading(outcome)
        if outcome.status == FAILED_IN_R:
            yield from _note(f"Failed in R ({place}): {outcome.reason}")
            yield from () if outcome.body else _comments(statement.text, "#   ")
        elif outcome.status == LEFT_IN_R and not function:
            yield from _note(f"Left in R: {outcome.reason}.")
        elif (
            function
            and outcome.status == NOT_NEEDED
            and not outcome.setup
            and statement.file == self.script.run.script.name
        ):
            yield from _note(f"Not translated, since {outcome.reason} ({place}):")
            yield from _comments(statement.text, "#   ")
        if outcome.setup:
            yield tree.statement("r.setup({})", tree.long_text(outcome.setup))
        yield from outcome.body

    def _with_comments(self, outcome: Outcome) -> Iterator[ast.stmt]:
        """The statement's comments that its Python does not have yet."""
        statement, body = outcome.statement, list(self._statements(outcome))
        comments = self._comments.get(statement.file, {})
        inside = [
            comments.pop(at)
            for at in range(statement.line, statement.last_line + 1)
            if at in comments
        ]
        text = tree.source(body) if inside else ""
        missing = [each for each in inside if each.strip("# ") and each not in text and body]
        is_one_line = (
            len(body) == 1
            and statement.line == statement.last_line
            and not hasattr(body[0], "body")
        )
        if missing and is_one_line:
            yield from (body[0], tree.comment(f"{tree.TRAILING}{missing[0]}"))
        else:
            yield from (*map(tree.comment, missing), *body)

    def _body(self) -> list[ast.stmt]:
        body, last, name = list[ast.stmt](), 0, self.script.run.script.name
        comments = self._comments.get(name, {})
        for outcome in self.outcomes:
            if outcome.statement.file == name:
                body += [
                    tree.comment(comments.pop(at, ""))
                    for at in range(last + 1, outcome.statement.line)
                ]
                last = max(last, outcome.statement.last_line)
            body += self._with_comments(outcome)
        return [*body, *(tree.comment(text) for at, text in comments.items() if at > last)]

    def _opening(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        used = link.library_names(body)
        fields = {node.attr for node in tree.walk(body) if isinstance(node, ast.Attribute)}
        here = tree.py("Path(__file__).resolve().parent")
        if "DATA" in used:
            yield tree.statement("DATA = {} / 'data' / {}", here, self.path.stem)
        if used & _USING_FILES or fields & {"read_rds", "chdir", "makedirs"}:
            steps = Path(os.path.relpath(self.folder, self.path.parent.resolve())).parts
            for _ in range(steps.count("..")):
                here = tree.attribute(here, "parent")
            down = "/".join(step for step in steps if step not in ("..", "."))
            yield tree.statement("os.chdir({})", tree.py("{} / {}", here, down) if down else here)
            yield tree.comment(f"{tree.TRAILING}# where the R script ran")
        if self.script.run.collation != "en_US" or self._has_other_text():
            yield tree.statement("rd.set_collation({})", self.script.run.collation)
            yield tree.comment(f"{tree.TRAILING}# the order in which R sorted text")
        if _needs_first_seed(self.outcomes):
            yield tree.statement("rd.set_seed({})", FIRST_SEED)
            yield tree.comment(
                f"{tree.TRAILING}# the script draws before it sets a seed of its own"
            )

    def _has_other_text(self) -> bool:
        """Whether labels other than English ones may reach it, from its text or a file."""
        run = self.script.run
        return bool(run.inputs) or not all(each.text.isascii() for each in run.statements)

    def _imports(self, body: list[ast.stmt]) -> list[str]:
        used = link.library_names(body)
        twins = sorted(name for name in used & set(base.__all__) if name not in self.script.taken)
        lines = [line for name, line in _IMPORTS.items() if name in used]
        lines += (
            ["from rdiscrim import base"] if used & set(base.__all__) & self.script.taken else []
        )
        return [*lines, *([f"from rdiscrim.base import {', '.join(twins)}"] if twins else [])]

    def text(self) -> str:
        for contract in self.script.contracts:
            contract.write()
        self.script.contracts.clear()
        body = self._body()
        if any(
            isinstance(node, ast.Attribute) and node.attr in _PICTURES for node in tree.walk(body)
        ):
            body += [tree.comment(""), tree.statement("plt.show()")]
        body = [*self._opening(body), tree.comment(""), *body]
        name = self.script.run.script.name
        title = repr(f"{name} in Python, as written and checked by `rdiscrim migrate`.")
        docstring = f'"""{title[1:-1].replace(chr(34), chr(39))}"""'
        code = re.sub(
            rf"\n{tree.TRAILING}(?=#)", "  ", tree.source(link.linked(body, self.script.taken))
        )
        return formatted("\n\n".join([docstring, "\n".join(self._imports(body)), code, ""]))
