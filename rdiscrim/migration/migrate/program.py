"""The text of the Python program, and the files of R's values that it loads."""

from __future__ import annotations

import ast
import copy
import json
import os
import re
import subprocess
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.lookup import lookup
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, PORTED, Outcome, Source
from rdiscrim.migration.migrate.translation.helper_source import helpers_for
from rdiscrim.migration.migrate.translation.python_code import names_in
from rdiscrim.migration.migrate.translation.rule_table import rules
from rdiscrim.migration.migrate.translation.statements import with_comments
from rdiscrim.migration.run import r_code
from rdiscrim.migration.run.run_records import FIRST_SEED, Run
from rdiscrim.testing.values_from_r import write_values_from_r

WIDTH = 100

_IMPORTS = (
    {
        "re": "import re",
        "deepcopy": "from copy import deepcopy",
        "Path": "from pathlib import Path",
        "PureWindowsPath": "from pathlib import PureWindowsPath",
        "Any": "from typing import Any",
    },
    {
        "plt": "import matplotlib.pyplot as plt",
        "np": "import numpy as np",
        "pd": "import pandas as pd",
        "linalg": "from scipy import linalg",
        "stats": "from scipy import stats",
        "rd": "import rdiscrim as rd",
        "from_r": "from rdiscrim.testing import from_r",
    },
)
_RUFF_OPTIONS = ("--isolated", "--config=src=[]", "--no-cache", "--quiet", "-")
_DRAWING = re.compile(r"\.plot\(|rd\.(ldahist|partimat)\(")
_LONE_ITEM = re.compile(r' +(-?[\d.]+(e-?\d+| / \d+)?|np\.nan|None|True|False|"[^"\\]{0,20}"),')


def _comment(text: str, prefix: str = "# ") -> list[str]:
    return [f"{prefix}{line}".rstrip() for line in text.replace("\0", "").splitlines()]


def _hint(outcome: Outcome) -> list[str]:
    """What lookup knows of the functions that have no rule."""
    parts = r_code.walk(outcome.statement.code) if outcome.statement.code else ()
    for name in dict.fromkeys(part.name for part in parts if isinstance(part, r_code.Call)):
        if name.replace(".", "_").isidentifier() and name not in rules():
            try:
                return _comment(f"For {name}, see {lookup(name).spelling}.")
            except RDiscrimError:
                continue
    return []


@dataclass
class Program:
    """`kept` has the values for each of its data files, and the statement that they come from."""

    run: Run
    path: Path
    kept: dict[str, tuple[Outcome | None, list[Source]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.comments = copy.deepcopy(self.run.comments)

    def _file(self, name: str, outcome: Outcome | None, sources: list[Source]) -> str:
        name = re.sub(r"\W", "_", name)
        while f"{name}.json".lower() in map(str.lower, self.kept):
            name += "_"
        self.kept[f"{name}.json"] = outcome, sources
        return f"DATA / {f'{name}.json'!r}"

    def write(self, outcomes: list[Outcome], needs_first_seed: bool) -> None:
        text, folder = (
            self._text(outcomes, needs_first_seed),
            self.path.parent / "data" / self.path.stem,
        )
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(text, encoding="utf-8")
        for name, (outcome, sources) in self.kept.items():
            folder.mkdir(parents=True, exist_ok=True)
            values = {source.name: source.value for source in sources}
            if outcome is None:
                write_values_from_r(folder / name, values)
            else:
                write_values_from_r(
                    folder / name, values, outcome.inputs, outcome.stream, outcome.statement.seed
                )

    def _loading(self, outcome: Outcome) -> Iterator[str]:
        sources = [source for source in outcome.offers if source.taken and source.python]
        file = self._file(f"line_{outcome.statement.line}", outcome, sources)
        loaded = f"from_r({', '.join([file, *outcome.inputs])})"
        if len(sources) == 1:
            yield f"{sources[0].python} = {loaded}[{sources[0].name!r}]"
        elif sources:
            yield f"{', '.join(source.python for source in sources)} = {loaded}.values()"
        else:
            yield f"{loaded}  # raises if R would now give something else"

    def _lines(self, outcome: Outcome) -> Iterator[str]:
        statement = outcome.statement
        asked_for = statement.analysis and r_code.is_call(statement.code, "data")
        for source in (source for source in outcome.data if source.taken or asked_for):
            if source.line:
                yield source.line
            else:
                file = self._file(source.name, None, [source])
                yield f"{source.python} = from_r({file})[{source.name!r}]"
        if outcome.status == PORTED:
            lines = [*outcome.lines, *(s.line for s in outcome.offers if s.taken and s.line)]
            comments = self.comments.get(statement.file, {})
            yield from with_comments(lines, comments, statement.line, statement.last_line)
        elif outcome.needed or (statement.file == self.run.script.name and not outcome.quiet):
            title = (
                "R's error"
                if outcome.status == FAILED_IN_R
                else outcome.status[0].upper() + outcome.status[1:]
            )
            heading = (
                f"{title} ({self.run.place(statement.file, statement.line)}): {outcome.reason}"
            )
            yield from _comment(textwrap.fill(heading, WIDTH - 2))
            yield from _comment(statement.text, "#   ")
            yield from _hint(outcome)
            if outcome.needed:
                yield from self._loading(outcome)

    def _body(self, outcomes: list[Outcome]) -> list[str]:
        lines, last = list[str](), 0
        comments = self.comments.get(self.run.script.name, {})
        for outcome in outcomes:
            statement = outcome.statement
            if statement.file == self.run.script.name:
                lines += [comments.get(at, "") for at in range(last + 1, statement.line)]
                if statement.line == last:  # an earlier statement on this line has its comment
                    comments.pop(last, None)
                last = statement.last_line
            lines += self._lines(outcome)
        return [*lines, *(text for at, text in comments.items() if at > last)]

    def _places(self, used: set[str]) -> list[str]:
        relative = Path(
            os.path.relpath(self.run.script.resolve().parent, self.path.parent.resolve())
        )
        upwards = set(relative.parts) <= {".."}
        where = (
            "HERE" + ".parent" * len(relative.parts)
            if upwards
            else f"HERE / {relative.as_posix()!r}"
        )
        places = {
            "HERE": "HERE = Path(__file__).resolve().parent",
            "INPUT": f"INPUT = {where}  # the R script's folder",
            "DATA": f"DATA = HERE / 'data' / {self.path.stem!r}",
        }
        return [
            line
            for name, line in places.items()
            if name in used or (name == "HERE" and used & places.keys())
        ]

    def _text(self, outcomes: list[Outcome], needs_first_seed: bool) -> str:
        body = self._body(outcomes)
        if needs_first_seed:
            body.insert(
                0,
                f"rd.set_seed({FIRST_SEED})  # the script draws before it sets a seed of its own",
            )
        if any(_DRAWING.search(line) for outcome in outcomes for line in outcome.lines):
            body += ["", "plt.show()"]
        definitions = helpers_for("\n".join(body))
        used = names_in("\n".join([*definitions, *body]))
        places = self._places(used)
        used |= {"Path"} if places else set()
        imports = [
            "\n".join(line for name, line in group.items() if name in used) for group in _IMPORTS
        ]
        title = repr(
            f"{self.run.script.name} in Python, as written and checked by `rdiscrim migrate`."
        )
        return _formatted(
            "\n\n".join(
                [
                    f'"""{title[1:-1].replace(chr(34), chr(39))}"""',
                    *imports,
                    "\n".join(places),
                    *definitions,
                    "\n".join(body),
                    "",
                ]
            )
        )


def _ruff(source: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "ruff", *arguments, *_RUFF_OPTIONS]
    done = subprocess.run(command, input=source.encode(), capture_output=True, check=True)
    return done.stdout.decode().replace("\r\n", "\n")


def _with_data_filled_in(source: str) -> str:
    """The formatter gives each number of a long vector a line. This fills the lines again."""
    lines, filled = source.split("\n"), list[str]()
    statements = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Assign | ast.Expr | ast.Return)
    ]
    for node in statements:
        if (
            sum(bool(_LONE_ITEM.fullmatch(line)) for line in lines[node.lineno : node.end_lineno])
            > 8
        ):
            lines[(node.end_lineno or 0) - 1] += "  # fmt: skip"
            for at in range(node.lineno, node.end_lineno or 0):
                lines[at] += "\0" if _LONE_ITEM.fullmatch(lines[at]) else ""
    for line in lines:
        if (
            line.endswith("\0")
            and filled[-1].endswith("\0")
            and len(filled[-1]) + len(line.strip()) <= WIDTH
        ):
            line = f"{filled.pop()[:-1]} {line.strip()}"
        filled.append(line)
    return "\n".join(filled).replace("\0", "")


def _formatted(source: str) -> str:
    """Sorted imports and ruff's layout. What ruff dislikes in the script's own code is marked."""
    source = _ruff(source, "check", "--select=I", "--fix-only")
    source = _with_data_filled_in(_ruff(source, "format", f"--line-length={WIDTH}"))
    lines, codes = source.split("\n"), defaultdict[int, set[str]](set)
    for finding in json.loads(_ruff(source, "check", "--exit-zero", "--output-format=json")):
        codes[finding["noqa_row"] - 1].add(finding["code"])
    for at, found in codes.items():
        lines[at] += f"  # noqa: {', '.join(sorted(found))}"
    return "\n".join(lines)
