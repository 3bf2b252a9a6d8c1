"""What a script prints and the files that it writes, as values that its port should give too."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from rdiscrim.comparison.forms import Form, Grid, Opaque, grid_of
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.comparison.text_files import from_text, is_number, tokens
from rdiscrim.migration.run.dataflow import Step
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call

FIGURES = (".pdf", ".png", ".jpg", ".jpeg", ".svg", ".tif", ".tiff", ".bmp", ".eps", ".ps")

_WORDING = ("cat", "print", "paste", "paste0", "sprintf")
_SHOWING = (*_WORDING, "head", "str", "$", "(", "format", "round", "signif")
_SPECIFIER = re.compile(r"%[-+ 0#]*[\d.]*[a-zA-Z%]")


def token_form(token: str, kind: str = "text") -> Grid:
    """One printed number or word."""
    word = "NA" if token == "NaN" else token
    cells = np.array([float(token)]) if is_number(token) else np.array([word], dtype=object)
    return replace(grid_of(cells), kind=kind)


def _captions(step: Step) -> list[str]:
    """The script's own words around a value, which a port may word otherwise. Longest first."""
    calls = list(step.calls())
    if any(call.name in ("if", "switch") for call in calls):  # then the words may be the result
        return []
    parts = {
        part.strip()
        for call in calls
        if call.name in _WORDING
        for text in call.arguments
        if isinstance(text, r_code.Constant) and isinstance(text.value, str)
        for part in (_SPECIFIER.split(text.value) if call.name == "sprintf" else [text.value])
    }
    return sorted((part for part in parts if re.search(r"[^\W\d]", part)), key=len, reverse=True)


def printed_by(step: Step) -> list[Form]:
    """Each value that a statement printed. Of text, each number and each word but its captions."""
    found, captions = list[Form](), _captions(step)
    for shown in step.statement.shown:
        value = shown if isinstance(shown, str) else from_r(shown)
        if isinstance(value, Grid) and set(value.shape) == {1}:
            column = value.columns[0]
            if column.levels is None and np.asarray(column.cells).dtype.kind == "f":
                found.append(Grid((1,), [column], (None,)))
                continue
            value = column.text[0] or "NA"
        if isinstance(value, str):
            for caption in captions:
                value = value.replace(caption, " ")
            found += map(token_form, tokens(value))
        elif value is not None:
            found.append(value)
    return found


def captions_of_numbers(step: Step) -> list[str]:
    """The script's own words that it printed just before a number."""
    text = step.statement.output
    return [each for each in _captions(step) if re.search(rf"{re.escape(each)}\s*-?\d", text)]


def shows_only_variables(step: Step) -> bool:
    """Whether a statement works nothing out to print it, as with `print(fit$means)`."""
    calls = list(step.calls())
    counters = {r_code.text_of(call.arguments[0]) for call in calls if call.name == "for"}
    if step.statement.assigned.keys() - counters:
        printing = (call for call in calls if call.name in ("print", "cat"))
        calls = [part for call in printing for part in r_code.walk(call) if isinstance(part, Call)]
    return all(call.name in _SHOWING for call in calls)


def writers_of(path: Path, steps: list[Step]) -> list[Step]:
    """The statements from the first that changed a file to the last, as a connection is written."""
    changing = [
        at for at, step in enumerate(steps) if any(o.path == path for o in step.statement.outputs)
    ]
    if not changing:
        return steps[-1:]
    is_open = any(call.name in ("sink", "file") for call in steps[changing[0]].calls())
    if not is_open:
        return [steps[at] for at in changing]
    closing = (
        at
        for at, step in enumerate(steps)
        if at >= changing[-1] and r_code.is_call(step.statement.code, "sink", "close")
    )
    last = next((at for at in closing if at > changing[0]), len(steps) - 1)
    return steps[changing[0] : last + 1]


def sunk(steps: list[Step]) -> Iterator[Step]:
    """The statements whose printing goes to a file."""
    is_sinking = False
    for step in steps:
        code = step.statement.code
        if isinstance(code, Call) and code.name == "sink":
            given = dict(code.items())
            is_sinking = bool(given.keys() & {"", "file"}) and "split" not in given
        elif is_sinking:
            yield step


def relative_name(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix()


def file_form(content: bytes) -> Form:
    """Text in another encoding than UTF-8 is compared by its bytes."""
    if b"\0" in content or content.startswith(b"\x1f\x8b"):
        return Opaque("file that is not text")
    try:
        return from_text(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        return from_text(content.decode("latin-1"))
