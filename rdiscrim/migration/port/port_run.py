"""Running a port in a child Python."""

from __future__ import annotations

import ast
import contextlib
import json
import os
import pickle
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import rdiscrim
from rdiscrim.comparison.forms import Form
from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.run.folder_copy import FolderCopy
from rdiscrim.migration.run.project_runs import kept
from rdiscrim.migration.run.run_records import FIRST_SEED
from rdiscrim.migration.run.running import Settings, harness_environment, printing_in
from rdiscrim.testing.children import running, wait_for

_CHILD = (
    "import pathlib, sys; from rdiscrim.migration.port.port_child import main; "
    "main(pathlib.Path(sys.argv[1]))"
)


@dataclass(eq=False)
class Snapshot:
    """A variable after the statement at `line`, and the uniform that the stream would give next."""

    line: int
    content: bytes
    next_draw: float | None

    @cached_property
    def value(self) -> Form:
        return pickle.loads(self.content)


@dataclass
class PortRun:
    """Each variable's values in turn, and why the port stopped early, if it did.

    `outputs` has the files that it wrote, by the user's absolute paths, and `printed` its output.
    `shown` has each value that it gave to `print`. `inputs` are the user's files that it opened by
    a relative path, or by one built on `__file__`.
    """

    path: Path
    history: dict[str, list[Snapshot]] = field(default_factory=dict)
    error: str | None = None
    outputs: dict[Path, bytes] = field(default_factory=dict)
    printed: str = ""
    shown: list[Snapshot] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)


def check_port(port: Path) -> None:
    """Refuse a port that cannot be read or parsed."""
    try:
        ast.parse(port.read_bytes())
    except OSError as error:
        raise RDiscrimError(f"cannot open the port {port}: {error.strerror}.") from None
    except (SyntaxError, ValueError) as error:
        raise RDiscrimError(f"the port {port} is not valid Python: {error}.") from None


def _events(log: Path) -> Iterator[tuple[Any, ...]]:
    """The whole events. The port may have been stopped while the last was written."""
    with log.open("rb") as file, contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(file)


def _read(port: Path, scratch: Path, abrupt_end: str) -> PortRun:
    run, line, error = PortRun(port), 1, abrupt_end
    for kind, *details in _events(scratch / "log"):
        if kind == "value":
            run.history.setdefault(details[0], []).append(Snapshot(*details[1:]))
        elif kind == "shown":
            run.shown.append(Snapshot(line, details[0], None))
        elif kind == "read":
            run.inputs = list(filter(Path.is_file, map(Path, details[0])))
        elif kind == "begun":
            (line,) = details
        else:
            line, error = details
    run.outputs = FolderCopy(scratch).outputs()
    run.printed = (scratch / "printed").read_text("utf-8", "replace")
    if error:
        error = error.replace(str(scratch / "mirror"), "")
        run.error = f"the port stopped at {port.name}, line {line}: {error}"
    return run


def _environment(port: Path, settings: Settings, scratch: Path) -> dict[str, str]:
    paths = [os.environ.get("PYTHONPATH"), str(Path(rdiscrim.__file__).parents[1])]
    folders = os.pathsep.join(filter(None, paths)).split(os.pathsep)
    search_path = os.pathsep.join(map(os.path.abspath, folders))
    ours = {"PYTHONPATH": search_path, "PYTHONIOENCODING": "utf-8", "MPLBACKEND": "agg"}
    return {**harness_environment("serve_port", port, settings, scratch), **ours}


def run_port(port: Path, wanted: Iterable[str], settings: Settings) -> PortRun:
    """Run the port in `settings.folder`, by default its own, and keep the variables `wanted`."""
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as handed_on:
        read, written = list[Path](), set[Path]()
        for program in settings.earlier:
            before = _run_alone(program, (), settings)
            if before.error:
                return PortRun(port, error=before.error)
            files = {**settings.replaced, **kept(before.outputs, Path(handed_on))}
            settings = replace(settings, replaced=files)
            read, written = [*read, *before.inputs], {*written, *before.outputs}
        run = _run_alone(port, wanted, settings)
    run.inputs = [path for path in dict.fromkeys([*read, *run.inputs]) if path not in written]
    return run


def _run_alone(port: Path, wanted: Iterable[str], settings: Settings) -> PortRun:
    check_port(port)
    request = {
        "port": str(port.resolve()),
        "folder": str((settings.folder or port.parent).resolve()),
        "inputs": [str(path.resolve()) for path in settings.inputs],
        "wanted": sorted(wanted),
        "arguments": list(settings.arguments),
        "seed": FIRST_SEED,
        "seed_offset": settings.seed_offset,
    }

    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as folder:
        scratch = Path(folder).resolve()
        (scratch / "request").write_text(json.dumps(request))
        (scratch / "log").touch()
        FolderCopy(scratch, settings.replaced)

        def keep_up() -> None:
            pass_on()
            if settings.on_progress:
                settings.on_progress(f"Python is running {port.name}")

        with (
            printing_in(scratch, settings.echo) as (streams, pass_on),
            running(
                [sys.executable, "-B", "-P", "-u", "-c", _CHILD, scratch],
                writes_in=scratch,
                env=_environment(port, settings, scratch),
                **streams,
            ) as child,
        ):
            status = wait_for(child, settings.timeout, keep_up)
        too_long = f"it reached the time limit of {settings.timeout:g} seconds (--timeout)."
        return _read(port, scratch, too_long if status is None else f"Python ended ({status}).")
