"""The text of a Python program or module, and the files of the packages' data that it loads."""

from __future__ import annotations

import ast
import copy
import os
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from rdiscrim import base, datasets
from rdiscrim.migration.migrate.definitions import UNCHECKED, files_of
from rdiscrim.migration.migrate.figures.canvas import NEW_AXES
from rdiscrim.migration.migrate.layout import WIDTH, formatted
from rdiscrim.migration.migrate.modules import Module, globals_read
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, LEFT_IN_R, NOT_NEEDED, Outcome
from rdiscrim.migration.migrate.trial import READERS, WRITERS
from rdiscrim.migration.new_files import new_folder, write_new
from rdiscrim.migration.run.project_runs import DOCUMENTS
from rdiscrim.migration.run.run_records import FIRST_SEED
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.script import Script
from rdiscrim.migration.translate.passes import collecting, effects, link
from rdiscrim.migration.verify.notes import mistakes
from rdiscrim.rlang import r_code
from rdiscrim.testing import wire
from rdiscrim.testing.values_from_r import as_variable, write_package_data

_IMPORTS = {
    "os": "import os",
    "sys": "import sys",
    "Path": "from pathlib import Path",
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "p9": "import plotnine as p9",
    "stats": "from scipy import stats",
    "rd": "import rdiscrim as rd",
    "from_r": "from rdiscrim.testing import from_r",
    "display": "from IPython.display import display",
    "Markdown": "from IPython.display import Markdown",
}
_USING_FILES = {
    *READERS,
    *WRITERS,
    "r",
    "list_files",
    "chdir",
    "makedirs",
    "exists",
    "open_device",
    "save",
}
_PICTURES = {"plot", "biplot", "ldahist", "partimat"}


def _comments(text: str, prefix: str = "# ") -> list[ast.stmt]:
    return [tree.comment(f"{prefix}{line}".rstrip()) for line in text.splitlines()]


def _note(text: str) -> list[ast.stmt]:
    return _comments(textwrap.fill(text, WIDTH - 2))


def _remarked(statement: ast.stmt, comment: str) -> list[ast.stmt]:
    return [statement, tree.comment(f"{tree.TRAILING}{comment}")]


def _fields_in(body: list[ast.stmt]) -> set[str]:
    return {node.attr for node in tree.walk(body) if isinstance(node, ast.Attribute)}


def _needs_first_seed(outcomes: list[Outcome]) -> bool:
    """Whether it draws before it sets a seed. Breaking a prediction's ties hardly counts."""
    for outcome in outcomes:
        code, variables = outcome.statement.code, outcome.translation.variables
        if r_code.is_call(code, "set.seed"):
            return False
        may_draw = code and (outcome.r_calls or effects.draws(code, variables, ties=False))
        if outcome.statement.seed and may_draw:
            return True
    return False


def _roxygen(comments: dict[int, str], line: int) -> str:
    """The roxygen comment above a line, which is taken out of `comments`."""
    lines = list[str]()
    while comments.get(line := line - 1, "").startswith("#'"):
        lines.insert(0, comments.pop(line)[2:].removeprefix(" "))
    text = "\n".join(each for each in lines if not each.startswith("@export"))
    text = re.sub(r"^@param (\S+) ", r"\1 : ", text, flags=re.MULTILINE)
    return re.sub(r"^@returns? ", "Returns ", text, flags=re.MULTILINE).strip()


def _documented(definition: ast.stmt, text: str) -> ast.stmt:
    if not text or not isinstance(definition, ast.FunctionDef):
        return definition
    found = copy.copy(definition)
    found.body = [ast.Expr(ast.Constant(text + "\n" * ("\n" in text))), *definition.body]
    return found


class Program:
    """The Python for these `outcomes`, to be written at `path`.

    `folder` is the one that the R script runs in. The statements of the sourced files that have
    `modules` are imported. `data` has the packages' data that it loads, by file name.
    """

    def __init__(
        self,
        script: Script,
        outcomes: list[Outcome],
        path: Path,
        folder: Path,
        modules: Mapping[Path, Module] | None = None,
    ) -> None:
        self.script, self.outcomes, self.path, self.folder = script, outcomes, path, folder
        self.file, self._files = self._own_file(), files_of(script.run)
        self.data: dict[str, dict[str, wire.Wire]] = {}
        self.comments = {file: dict(lines) for file, lines in script.run.comments.items()}
        self._modules = {
            name: module
            for name, file in self._files.items()
            if name != self.file and (module := (modules or {}).get(file))
        }
        self.module_names = [each.name for each in self._modules.values()]
        self._own = [each for each in outcomes if each.statement.file not in self._modules]
        body = [node for outcome in self._own for node in outcome.body]
        self._read = globals_read(body)
        self._taken = link.top_level_names(body) | self._read
        self._mistakes: dict[int, dict[str, None]] = defaultdict(dict)  # by statement, once each
        for call in script.run.calls:
            self._mistakes[call.statement] |= dict.fromkeys(mistakes(call))
        self._docstrings = {
            each: _roxygen(self.comments.get(each.statement.file, {}), each.statement.line)
            for each in self._own
            if each.translation.defines and each.body
        }

    def _own_file(self) -> str:
        return self.script.run.script.name

    def write(self, is_lacking: bool = False) -> None:
        """A program that `is_lacking` its script's main work must not seem to have done it."""
        lack = f"{Path(self.file).name} failed in R, so this program lacks a part of its work."
        ending = [tree.statement("sys.exit({})", lack)] if is_lacking else []
        write_new(self.path, self.text(ending))
        if self.data:
            new_folder(folder := self.path.parent / "data" / self.path.stem)
            for name, values in self.data.items():
                write_package_data(folder / name, values)

    def _is_used(self, python: str, name: str, outcome: Outcome) -> bool:
        statement = outcome.statement
        return python in self._read or (name in statement.assigned and statement.analysis)

    def _is_idle_column(self, node: ast.stmt, outcome: Outcome) -> bool:
        """Whether it makes a variable of an attached column that no Python reads."""
        variables = outcome.translation.variables
        attached = {variables[n].python: n for n in outcome.statement.attached if n in variables}
        match node:
            case ast.Assign([ast.Name(python)], ast.Subscript()) if python in attached:
                return not self._is_used(python, attached[python], outcome)
        return False

    def _loading(self, outcome: Outcome) -> Iterator[ast.stmt]:
        for python, (name, value) in outcome.translation.data.items():
            if not self._is_used(python, name, outcome):
                continue
            if name == "iris" and datasets.iris().equals(as_variable(value)):
                yield tree.statement("{} = rd.datasets.iris()", tree.name(python))
            else:
                file = f"{re.sub(r'[^A-Za-z0-9_]', '_', python)}.json"
                while file.lower() in map(str.lower, self.data):
                    file = f"_{file}"
                self.data[file] = {name: value}
                yield tree.statement("{} = from_r(DATA / {})[{}]", tree.name(python), file, name)

    def _waits(self, module: Module) -> bool:
        """Whether it is imported only where R sourced it, after the packages before that."""
        both_attach = (
            any(each.setup and not each.translation.defines for each in outcomes)
            for outcomes in (module.outcomes, self._own)
        )
        return not module.only_defines or all(both_attach)

    def _import_of(self, module: Module) -> str:
        """A module that gives no name may still have work to do."""
        if names := sorted(module.names & self._read):
            return f"from {module.name} import {', '.join(names)}"
        is_idle = module.only_defines and not any(each.setup for each in module.outcomes)
        return "" if is_idle else f"import {module.name}"

    def _notes(self, outcome: Outcome) -> Iterator[ast.stmt]:
        statement, function = outcome.statement, outcome.translation.defines
        place = self.script.run.place(statement.file, statement.line)
        is_left_out = function and outcome.status == NOT_NEEDED and not outcome.setup
        if outcome.status == FAILED_IN_R:
            yield from _note(f"Failed in R ({place}): {outcome.reason}")
            yield from () if outcome.body else _comments(statement.text, "#   ")
        elif outcome.status == LEFT_IN_R and not function:
            yield from _note(f"Left in R: {outcome.reason}.")
        elif outcome.reason == UNCHECKED:
            yield from _note("Unchecked: nothing calls this function.")
        elif is_left_out and statement.file == self.file:
            yield from _note(f"Not translated, since {outcome.reason}:")
            yield from _comments(statement.text, "#   ")
        for mistake in self._mistakes.get(statement.number, ()):
            yield from _note(mistake)

    def _statements(self, outcome: Outcome) -> Iterator[ast.stmt]:
        yield from self._loading(outcome)
        yield from self._notes(outcome)
        if outcome.setup:
            yield tree.statement("r.setup({})", tree.long_text(outcome.setup))
        for asked, _ in outcome.statement.files:
            module = self._modules.get(asked)
            if module and self._waits(module):
                yield from ast.parse(self._import_of(module)).body
        for node in outcome.body:
            if node not in self.script.trial_only and not self._is_idle_column(node, outcome):
                yield _documented(node, self._docstrings.get(outcome, ""))

    def statements_of(self, outcome: Outcome) -> list[ast.stmt]:
        """With the statement's comments that its Python does not have yet."""
        statement = outcome.statement
        if statement.file in self._modules:  # R's packages are attached in the script's order
            attaches = outcome.setup and not outcome.translation.defines
            return [tree.statement("r.setup({})", outcome.setup)] if attaches else []
        body, comments = list(self._statements(outcome)), self.comments.get(statement.file, {})
        lines = range(statement.line, statement.last_line + 1)
        inside = [comments.pop(at) for at in lines if at in comments]
        text = tree.source(body) if inside else ""
        missing = [each for each in inside if each.strip("# ") and each not in text and body]
        if missing and len(lines) == 1 and not hasattr(body[-1], "body"):
            return [*body[:-1], *_remarked(body[-1], missing[0])]
        return [*map(tree.comment, missing), *body]

    def body_of(self, outcomes: list[Outcome], after: int = 0) -> list[ast.stmt]:
        """With the comments and empty lines that come before each, `after` this line."""
        body, comments = list[ast.stmt](), self.comments.get(self.file, {})
        for outcome in outcomes:
            if outcome.statement.file == self.file:
                lines = range(after + 1, outcome.statement.line)
                body += [tree.comment(comments.pop(at, "")) for at in lines]
                after = max(after, outcome.statement.last_line)
            body += self.statements_of(outcome)
        return collecting.started_once(body, self.script.list_starts)

    def here(self) -> ast.expr:
        return tree.py("Path(__file__).resolve().parent")

    def _entering_the_folder(self) -> list[ast.stmt]:
        steps, place = (
            Path(os.path.relpath(self.folder, self.path.parent.resolve())).parts,
            self.here(),
        )
        if up := steps.count(".."):
            place = (
                tree.attribute(place, "parent")
                if up == 1
                else tree.py("{}.parents[{}]", place, up - 1)
            )
        down = "/".join(step for step in steps if step not in ("..", "."))
        files = (each for each in self.folder.iterdir() if each.is_file())
        may_go = down and all(each.suffix.lower() in (".r", *DOCUMENTS) for each in files)
        moving = tree.statement(
            "enter_folder({})" if may_go else "os.chdir({})",
            tree.py("{} / {}", place, down) if down else place,
        )
        return _remarked(moving, "# where the R script ran")

    def _settings(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        run, reached = (
            self.script.run,
            [*body, *(n for m in self._modules.values() for n in m.body)],
        )
        if (link.library_names(reached) | _fields_in(reached)) & _USING_FILES:
            yield from self._entering_the_folder()
        is_english = all(each.text.isascii() for each in run.statements)
        if run.collation != "en_US" or run.inputs or run.handed_on or not is_english:
            choosing = tree.statement("rd.set_collation({})", run.collation)
            yield from _remarked(choosing, "# the order in which R sorted text")
        if _needs_first_seed(self.outcomes):
            seeding = tree.statement("rd.set_seed({})", FIRST_SEED)
            yield from _remarked(seeding, "# the script draws before it sets a seed of its own")

    def opening(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """What must be done before this body."""
        data = tree.statement("DATA = {} / 'data' / {}", self.here(), self.path.stem)
        plain = tree.statement("plt.rc('text', parse_math=False)")
        used = link.library_names(body)
        return [
            *([data] if "DATA" in used else []),
            *(_remarked(plain, "# a $ in a label is no mathematics") if "p9" in used else []),
            *self._settings(body),
        ]

    def imports(self, body: list[ast.stmt]) -> str:
        used = link.library_names(body, self._taken)
        lines = [line for name, line in _IMPORTS.items() if name in used]
        if any(name.startswith("base.") for name in used):
            lines.append("from rdiscrim import base")
        if twins := sorted(used & set(base.__all__)):
            lines.append(f"from rdiscrim.base import {', '.join(twins)}")
        modules = dict.fromkeys(each for each in self._modules.values() if not self._waits(each))
        return "\n".join([*lines, *map(self._import_of, modules)])

    def code(self, body: list[ast.stmt]) -> str:
        text = tree.source(link.linked(body, self._taken))
        text = re.sub(r"^( *#.*\n)\n(?= *def )", r"\1", text, flags=re.MULTILINE)
        return re.sub(rf"\n *{tree.TRAILING}(?=#)", "  ", text)

    def _printing_whole(self) -> list[ast.stmt]:
        """pandas would leave out columns, and rows from the 61st on."""
        shown = (item for each in self._own for item in each.statement.shown)
        if not any(isinstance(item, dict) and len(item.get("values", ())) > 1 for item in shown):
            return []
        return [
            tree.statement("pd.set_option('display.max_columns', None, 'display.max_rows', 1000)")
        ]

    def _closing(self, body: list[ast.stmt]) -> list[ast.stmt]:
        reached = [*body, *(node for module in self._modules.values() for node in module.body)]
        twins = link.library_names(reached)
        draws = _fields_in(body) & _PICTURES or twins & {*NEW_AXES, "plot_variates"}
        return [tree.comment(""), tree.statement("plt.show()")] if draws else []

    def text(self, ending: Sequence[ast.stmt] = ()) -> str:
        body = self.body_of(self.outcomes)
        body += map(tree.comment, self.comments.get(self.file, {}).values())
        opening = [*self.opening(body), *self._printing_whole()]
        body = [*opening, tree.comment(""), *body, *self._closing(body), *ending]
        title = f"{Path(self.file).name} in Python, as written and checked by `rdiscrim migrate`."
        docstring = tree.source([ast.Expr(ast.Constant(title))])
        text = "\n\n".join([docstring, self.imports(body), self.code(body), ""])
        return formatted(text, self.module_names)


class ModuleProgram(Program):
    """Importing it changes neither the folder nor the random stream."""

    def _own_file(self) -> str:
        return self.outcomes[0].statement.file

    def _is_used(self, python: str, name: str, outcome: Outcome) -> bool:
        return True

    def _import_of(self, module: Module) -> str:
        return super()._import_of(module) if module.names & self._read else ""

    def _settings(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        return iter(())

    def _closing(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return []


class PytestProgram(Program):
    """A file for pytest, which imports all such files before it runs any of their tests."""

    def _settings(self, body: list[ast.stmt]) -> Iterator[ast.stmt]:
        settings = list(super()._settings(body))
        if settings:
            yield tree.definition("setup_function", tree.signature({}), settings)
        outside = [
            each
            for each in self._own
            if not each.translation.defines and not r_code.is_call(each.statement.code, "test_that")
        ]
        if settings and any(each.body for each in outside):
            yield ast.Expr(tree.call(tree.name("setup_function")))
