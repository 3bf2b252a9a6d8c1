"""Running a program statement by statement in a temporary copy, beside R's run on those data."""

from __future__ import annotations

import ast
import contextlib
import copy
import functools
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import compress, takewhile
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

import rdiscrim as rd
from rdiscrim import base
from rdiscrim.base import r_stream
from rdiscrim.base.live_r import RHandle
from rdiscrim.base.r_files import files_among
from rdiscrim.errors import Interrupted, RDiscrimError
from rdiscrim.inputs.collation import Collation
from rdiscrim.migration.migrate import branches, printing
from rdiscrim.migration.migrate.figures.canvas import Canvas, LazyModule
from rdiscrim.migration.migrate.parts import parts_of
from rdiscrim.migration.migrate.same_as_r import (
    differs_only_in_null_vectors,
    disagreement,
    is_same_file,
    is_same_text,
)
from rdiscrim.migration.run.live_copy import LiveCopy
from rdiscrim.migration.run.run_records import FIRST_SEED, Output, Run, Statement
from rdiscrim.migration.run.running import Settings
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.script import Script
from rdiscrim.migration.translate.core.types import Frame, Function, InR, Mixed, is_for_drawing
from rdiscrim.migration.translate.passes import link
from rdiscrim.migration.translate.translator import Translation
from rdiscrim.random import stream
from rdiscrim.random.stream import Stream
from rdiscrim.rlang import r_code
from rdiscrim.testing import wire
from rdiscrim.testing.values_from_r import as_variable

READERS = [name for name in base.__all__ if re.search("^f?read(r_read)?(_|$)", name)]
WRITERS = [name for name in base.__all__ if "write" in name]
MOST_CALLS_TO_R = 1000  # by one statement. A longer loop is much quicker in R as a whole
_NAN_AS_NA = "it printed NA where R printed NaN, since pandas holds the two alike"
_NULL_VECTORS = "its eigenvectors differ where rounding decides: in sign, or for eigenvalues of 0"


class _TooManyCalls(Exception):
    pass


@dataclass(frozen=True)
class Fault:
    """How the Python failed. `detail` may quote the data, so it is never stored.

    One that `is_harmless` is no cause to leave a statement in R, and is only reported.
    """

    summary: str
    detail: str
    raised: bool = False
    variable: str = ""
    is_of_printing: bool = False
    is_of_drawing: bool = False
    is_too_slow: bool = False
    is_harmless: bool = False


@functools.lru_cache(maxsize=32)
def source_of(translation: Translation, script: Script) -> str:
    """A statement's Python, after the script's functions that it calls."""
    body = [*parts_of(translation.body, script).global_definitions, *translation.body]
    return tree.source(link.linked(body, script.top_level))


class _Overlay:
    """A module with some of its names replaced."""

    def __init__(self, module: Any, **replaced: Any) -> None:
        self._module = module
        vars(self).update(replaced)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)


def _without_handles(ours: dict[str, Any], theirs: dict[str, Any]) -> tuple[Any, wire.Wire]:
    """Of a list, the items that are not left in R."""
    kept = [not isinstance(each, RHandle) for each in ours.values()]
    parts = {key: list(compress(theirs[key], kept)) for key in ("names", "values")}
    return dict(compress(ours.items(), kept)), theirs | parts


def _restore(files: dict[Path, bytes | None]) -> None:
    for path, content in files.items():
        if content is not None:
            path.write_bytes(content)
        elif path.is_file():
            path.unlink()


class Trial:
    """The state of the program on one set of data. `alteration` says how these were altered."""

    def __init__(self, run: Run, settings: Settings, alteration: str = "") -> None:
        self.run, self.settings, self.alteration = run, settings, alteration
        self.copy = LiveCopy(run.script, settings)
        self.stream: Stream | None = Stream.from_seed(FIRST_SEED + settings.seed_offset)
        self.namespace: dict[str, Any] = {}
        self.in_r: dict[str, Statement] = {}
        self.printed = printing.Printed()
        self.collation = run.collation
        self.branches_taken: set[branches.Branch] = set()
        self.canvas = Canvas(self.copy.path, renders=not alteration)
        self._deadline, self._calls_to_r = 0.0, 0
        self._before: dict[Path, bytes | None] = {}
        self._clock: list[float] = []

    def _in_copy(self, function: Callable[..., Any], place: int) -> Callable[..., Any]:
        """The function, with its path at this `place` among the arguments taken into the copy."""

        @functools.wraps(function)
        def redirected(*arguments: Any, **named: Any) -> Any:
            given = [self.copy.path(x) if at == place else x for at, x in enumerate(arguments)]
            return function(*given, **named)

        return redirected

    def _list_files(
        self, path: str = ".", pattern: str | None = None, full_names: bool = False
    ) -> Any:
        return files_among(self.copy.names_in(path), os.path.expanduser(path), pattern, full_names)

    def _set_seed(self, seed: int, **kinds: Any) -> None:
        rd.set_seed(seed + self.settings.seed_offset, **kinds)

    def _now(self) -> datetime:
        return datetime.fromtimestamp(self._clock.pop(0)).astimezone()

    def _sink(self, file: str | None = None, append: bool = False, split: bool = False) -> None:
        """Each statement has its own standard output, so the twin's would not last."""
        self.printed.file = None if file is None else self.copy.path(file)
        if self.printed.file:
            self.printed.file.open("a" if append else "w").close()

    def _set_collation(self, locale: Collation) -> None:
        rd.set_collation(locale)
        self.collation = locale

    def _took(self, test: str, value: Any) -> bool:
        self.branches_taken.add(branches.Branch(test, bool(value)))
        return bool(value)

    def _count_call(self) -> None:
        self._calls_to_r += 1
        if self._calls_to_r > MOST_CALLS_TO_R and not self.alteration:
            raise _TooManyCalls

    def _check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError("a loop did not end within the time limit")

    def begin(self, script: Script) -> None:
        """Give the program its libraries, with the files and the R of this trial's copy."""
        base.set_scipen(0)
        base.set_digits(7)
        self.canvas.script = script
        twins = {name: getattr(base, name) for name in base.__all__}
        twins |= {name: self._in_copy(twins[name], 0) for name in (*READERS, "open_device")}
        twins |= {name: self._in_copy(twins[name], 1) for name in WRITERS}
        twins |= {"list_files": self._list_files, "now": self._now, "sink": self._sink}
        twins["r"] = self.printed.watching(self.copy.r, self._count_call)
        self.namespace |= {
            name: each for name, each in twins.items() if name not in script.top_level
        }
        self.namespace |= {
            "base": SimpleNamespace(**twins),
            "np": np,
            "pd": pd,
            "stats": LazyModule("scipy.stats"),
            "plt": LazyModule("matplotlib.pyplot"),
            "p9": LazyModule("plotnine"),
            "rd": _Overlay(rd, set_seed=self._set_seed, set_collation=self._set_collation),
            "os": _Overlay(
                os,
                chdir=self.copy.change_folder,
                makedirs=self._in_copy(os.makedirs, 0),
                path=_Overlay(
                    os.path,
                    exists=self._in_copy(os.path.exists, 0),
                    isdir=self._in_copy(os.path.isdir, 0),
                ),
            ),
            "sys": _Overlay(sys, argv=["", *self.settings.arguments]),
            "print": self.printed.record,
            "__check_time__": self._check_time,
            branches.HOOK: self._took,
        }

    def close(self) -> None:
        """End its R, and free the program's data."""
        self.copy.close()
        self.namespace.clear()

    def peek(self, reading: ast.Call) -> Any:
        source = tree.source(link.linked([ast.Expr(reading)], {*base.__all__}))
        with contextlib.suppress(RDiscrimError, NameError, OSError, TypeError, ValueError):
            return eval(source, self.namespace)
        return None

    def _execute(self, source: str) -> None:
        module = ast.parse(source)
        for node in ast.walk(module):
            if isinstance(node, ast.While):
                node.body.insert(0, ast.parse("__check_time__()").body[0])
        branches.watch(module)
        self._deadline, self._calls_to_r = time.monotonic() + self.settings.timeout, 0
        with (
            contextlib.redirect_stdout(self.printed),
            contextlib.redirect_stderr(printing.Printed()),
        ):
            try:
                exec(compile(module, "<program>", "exec"), self.namespace)
            except SystemExit as stop:  # the script's own `quit` ends only the statement
                if isinstance(stop, Interrupted):
                    raise

    def _contents(self, statement: Statement) -> dict[Path, bytes | None]:
        """What is now in the files that the statement writes."""
        paths = [self.copy.path(each.path) for each in statement.outputs]
        paths += filter(None, [self.printed.file])
        return {path: path.read_bytes() if path.is_file() else None for path in paths}

    @contextlib.contextmanager
    def undoing(self, translation: Translation) -> Iterator[Callable[[], None]]:
        """Puts the variables, files and folder back, unless the function it gives is called."""
        before, kept = (dict(self.namespace), self.stream, dict(self.in_r)), list[bool]()
        devices, folder, sunk = self.canvas.devices, self.copy.folder, self.printed.file
        code = translation.statement.code
        for name in r_code.names_assigned(code) if code else ():
            python = getattr(translation.variables.get(name), "python", "")
            if isinstance(self.namespace.get(python), pd.DataFrame | pd.Series | dict):
                self.namespace[python] = self.namespace[python].copy()
        files = {} if "sink" in translation.options else self._contents(translation.statement)
        try:
            yield lambda: kept.append(True)
        finally:
            if not kept:
                _restore(files)
                self.namespace.clear()
                self.namespace.update(before[0])
                _, self.stream, self.in_r = before
                self.canvas.devices, self.printed.file = devices, sunk
                self.copy.change_folder(folder)

    def attempt(self, translation: Translation, source: str, statement: Statement) -> Fault | None:
        """Run a statement's Python, and compare it with `statement` of this trial's run."""
        wanted = self._stream_after(statement)
        self.namespace |= {
            python: as_variable(value) for python, (_, value) in translation.data.items()
        }
        stream.install(copy.deepcopy(self.stream))
        rd.set_collation(self.collation)
        if statement.libraries and not translation.is_set_up:  # for its own calls to R
            self.copy.r.setup(translation.setup)
        self.printed.clear()
        self._clock = list(statement.clock)
        is_sunk = "sink" in translation.options or self.printed.file
        self._before = self._contents(statement) if is_sunk else {}
        self.in_r |= dict.fromkeys(statement.assigned, statement)
        try:
            with self.canvas.watching(translation):
                self._execute(source)
        except _TooManyCalls:
            summary = f"its Python would call R over {MOST_CALLS_TO_R:,} times"
            return Fault(summary, "", is_too_slow=True)
        except Exception as error:  # whatever the program raises costs only this translation
            return Fault(f"its Python raised {type(error).__name__}", str(error), raised=True)
        finally:
            ours, self.stream = stream.seeded(), wanted
        if statement.error:
            return None
        if (ours and ours.state()) != (wanted and wanted.state()):
            return Fault("its Python left the random stream elsewhere than R did", "")
        try:
            faults = self._faults(translation, statement)
            first = next(faults, None)
            is_harmless = first and first.is_harmless
            return next((f for f in faults if not f.is_harmless), first) if is_harmless else first
        except Exception as error:  # what cannot be compared is not known to be R's
            return Fault("its Python's results could not be compared with R's", repr(error))

    def _stream_after(self, statement: Statement) -> Stream | None:
        return r_stream.stream_of(tuple(statement.seed)) if statement.seed else self.stream

    def _variable_fault(self, translation: Translation, name: str, theirs: wire.Wire) -> str | None:
        variable = translation.variables.get(name)
        if variable and (
            isinstance(variable.type, Function | InR | Mixed) or is_for_drawing(variable.type)
        ):
            return None
        if variable is None or variable.python not in self.namespace:
            is_unused = theirs is None or (variable is None and translation.leaves_variables)
            return None if is_unused else "it is not assigned"
        if theirs and isinstance(variable.type, Frame) != ("nrow" in theirs):
            return "only one of the two is a data frame"
        ours = self.namespace[variable.python]
        if isinstance(ours, dict) and theirs and list(ours) == theirs.get("names"):
            ours, theirs = _without_handles(ours, theirs)
        return disagreement(ours, theirs, translation.statement.text)

    def _faults(self, translation: Translation, statement: Statement) -> Iterator[Fault]:
        made = (
            name
            for name, each in translation.variables.items()
            if each.made_by is translation.statement
        )
        for name in dict.fromkeys(
            [*statement.assigned, *(name for name in made if name in self.in_r)]
        ):
            theirs = self.in_r[name].assigned[name]
            if not (fault := self._variable_fault(translation, name, theirs)):
                continue
            python = getattr(translation.variables.get(name), "python", "")
            if differs_only_in_null_vectors(self.namespace.get(python), theirs):
                yield Fault(_NULL_VECTORS, "", variable=name, is_harmless=True)
            else:
                yield Fault(f"its Python gave another {name} than R did", fault, variable=name)
        if fault := self.canvas.disagreement(translation, statement, self.namespace):
            yield Fault("its Python drew something else than R did", fault, is_of_drawing=True)
        only_sets_locale = translation.is_set_up and statement.collation  # R prints its name
        prints = translation.body and not (only_sets_locale or self.canvas.only_closes(translation))
        if prints and not self.printed.file and self.printed.disagreement(statement):
            fault = self.printed.disagreement(statement, nan_as="NA")
            summary = "its Python printed something else than R did" if fault else _NAN_AS_NA
            yield Fault(summary, fault or "", is_of_printing=True, is_harmless=not fault)
        for output in statement.outputs:
            if output.content and not self._has_written(output, statement):
                yield Fault(f"its Python did not write {Path(output.asked).name} as R did", "")
        if self.printed.file and not self._has_sunk_alike(self.printed.file, statement):
            yield Fault(f"its Python did not print into {self.printed.file.name} as R did", "")

    def _has_sunk_alike(self, file: Path, statement: Statement) -> bool:
        """What a file's words do not show of a sink: the quotes, and whether R added anything."""
        ours = file.read_bytes()
        for output in statement.outputs:
            if self.copy.path(output.path) == file:
                return ours.count(b'"') == output.content.count(b'"')
        return ours == self._before.get(file, ours)

    def _has_written(self, output: Output, statement: Statement) -> bool:
        """A sink's file cannot be put back after a failed attempt, so only its new part counts."""
        path, content = self.copy.path(output.path), output.content or b""
        if self.canvas.is_writing(path) or is_same_file(path, content):
            return True
        if not (ours := self._before.get(path)):
            return False
        earlier = takewhile(lambda each: each is not statement, self.run.statements)
        contents = [o.content for each in earlier for o in each.outputs if o.path == output.path]
        theirs = (contents[-1] if contents else None) or b""
        return is_same_text(path.read_bytes().removeprefix(ours), content.removeprefix(theirs))
