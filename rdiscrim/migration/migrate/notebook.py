"""An R Markdown or Quarto document as a Jupyter notebook, with the program's own code."""

from __future__ import annotations

import ast
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rdiscrim.files.text import read_text
from rdiscrim.migration.migrate.layout import cells_formatted
from rdiscrim.migration.migrate.outcomes import Outcome
from rdiscrim.migration.migrate.program import Program
from rdiscrim.migration.new_files import write_new
from rdiscrim.migration.run import dataflow
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.passes import effects

_OPENING_FENCE = re.compile(r"\s*(```+)\s*\{")
_INLINE = re.compile(r"`(?:r|\{r\})[ #]([^`]+)`")
_TITLE = re.compile(r"""^title:\s*["']?(.*?)["']?\s*$""", re.MULTILINE)


@dataclass
class _Part:
    """The front matter, a chunk, or a paragraph of prose, from line `first` on."""

    kind: str
    first: int
    lines: list[str] = field(default_factory=list)


@dataclass
class _Cell:
    content: str | list[ast.stmt]
    tags: tuple[str, ...] = ()


def _parts(lines: list[str]) -> Iterator[_Part]:
    at = 0
    while at < len(lines):
        fence = _OPENING_FENCE.match(lines[at])
        if at == 0 and lines[0].strip() == "---":
            kind, closing = "front", "---"
        else:
            kind, closing = ("chunk", fence[1]) if fence else ("prose", "")
        end = at + 1
        while end < len(lines) and lines[end].strip() != closing:
            if kind == "prose" and _OPENING_FENCE.match(lines[end]):
                end -= 1
                break
            end += 1
        yield _Part(kind, at + 1, lines[at : end + 1])
        at = end + 1


def _printed(body: list[ast.stmt]) -> ast.expr | None:
    """The value that these statements end by printing."""
    last = body[-1] if body else None
    parts = tree.arguments_of(last.value, "print") if isinstance(last, ast.Expr) else None
    return parts[0] if parts and len(parts) == 1 else None


def _displaying(statement: ast.stmt) -> ast.stmt:
    """Jupyter shows a table as one. Text is still printed."""
    value = _printed([statement])
    if value is None or isinstance(value, ast.Constant | ast.JoinedStr):
        return statement
    return tree.statement("show({})", value)


class Notebook(Program):
    """It is to be run in its own folder, as Jupyter does."""

    def here(self) -> ast.expr:
        return tree.py("HERE")

    def _chunk(self, part: _Part, outcomes: list[Outcome]) -> Iterator[_Cell]:
        body = list(map(_displaying, self.body_of(outcomes, part.first)))
        calls = (call for each in outcomes for call in each.r_calls)
        if any(dataflow.is_plot(each) for call in calls for each in effects.calls_in(call.code)):
            body = [ast.With([ast.withitem(tree.py("figures_from_r()"))], body)]
        if not all(map(tree.is_comment, body)):
            yield _Cell(body, ("parameters",) if part.kind == "front" else ())

    def _prose(self, part: _Part, outcomes: list[Outcome]) -> Iterator[_Cell]:
        """A paragraph with inline code is computed, if each such code is one Python value."""
        text = "\n".join(part.lines).strip()
        values, pieces = [_printed(each.body) for each in outcomes], _INLINE.split(text)[::2]
        if not outcomes or None in values or len(values) != len(pieces) - 1:
            yield _Cell(text)
            yield from self._chunk(part, outcomes)
            return
        template = "{}".join(each.replace("{", "{{").replace("}", "}}") for each in pieces)
        filled = tree.method(template, "format", *(tree.py("inline({})", each) for each in values))
        before = [node for each in outcomes for node in self.statements_of(each)[:-1]]
        yield _Cell([*before, tree.statement("display(Markdown({}))", filled)])

    def _cells(self) -> Iterator[_Cell]:
        run = self.script.run
        parts = list(_parts(read_text(run.script, self.script.encoding).splitlines()))
        by_part, at = defaultdict[int, list[Outcome]](list), 0
        for outcome in self.outcomes:  # in the order of the run, should a chunk be used again
            if outcome.statement.file == self.file:
                at = max(at, sum(each.first <= outcome.statement.line for each in parts) - 1)
            by_part[at].append(outcome)
        for at, part in enumerate(parts):
            if part.kind == "front" and (title := _TITLE.search("\n".join(part.lines))):
                yield _Cell(f"# {title[1]}")
            yield from (self._prose if part.kind == "prose" else self._chunk)(part, by_part[at])

    def _all_cells(self) -> Iterator[_Cell]:
        """With the prose between two chunks as one cell."""
        for is_prose, cells in itertools.groupby(
            self._cells(), lambda c: isinstance(c.content, str)
        ):
            if not is_prose:
                yield from cells
            elif text := "\n\n".join(str(each.content) for each in cells if each.content):
                yield _Cell(text)

    def write_notebook(self) -> None:
        cells = list(self._all_cells())
        bodies = [each.content for each in cells if not isinstance(each.content, str)]
        whole = [node for body in bodies for node in body]
        home = tree.statement("HERE = globals().get('HERE', Path.cwd())")
        opening = [home, tree.statement("sys.path.insert(0, str(HERE))"), *self.opening(whole)]
        first = f"{self.imports([*opening, *whole])}\n\n{self.code(opening)}"
        sources = iter(cells_formatted([first, *map(self.code, bodies)], self.module_names))
        entries = [_entry(0, next(sources), "code")]
        for at, cell in enumerate(cells, 1):
            if isinstance(cell.content, str):
                entries.append(_entry(at, cell.content, "markdown"))
            else:
                entries.append(_entry(at, next(sources), "code", cell.tags))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = {
            "cells": entries,
            "metadata": {"kernelspec": kernel},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
        write_new(self.path, json.dumps(notebook, indent=1, ensure_ascii=False) + "\n")


def _entry(number: int, text: str, kind: str, tags: tuple[str, ...] = ()) -> dict[str, Any]:
    return {
        "id": f"cell-{number}",
        "cell_type": kind,
        "metadata": {"tags": tags} if tags else {},
        "source": text.splitlines(keepends=True),
        **({"execution_count": None, "outputs": []} if kind == "code" else {}),
    }
