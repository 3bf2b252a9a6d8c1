"""Running a script in a child R."""

from __future__ import annotations

import codecs
import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from rdiscrim.base.r_process import command_line
from rdiscrim.files.text import read_text
from rdiscrim.inputs.collation import Collation
from rdiscrim.migration.run.dataflow import mark_analysis
from rdiscrim.migration.run.folder_copy import FolderCopy
from rdiscrim.migration.run.run_log import LogReader
from rdiscrim.migration.run.run_records import FIRST_SEED, Capture, Run
from rdiscrim.rlang.r_code import is_call
from rdiscrim.testing import wire
from rdiscrim.testing.children import running, wait_for
from rdiscrim.testing.installation import r_home
from rdiscrim.twins.declarations import declarations

_HARNESS = Path(__file__).with_name("harness.R")
_PARTS = [Path(wire.__file__).with_name("wire.R"), *sorted(_HARNESS.parent.glob("*.R"))]

_TURN = 0.5  # seconds of work on the calls before the time limit is looked at again


@dataclass(frozen=True)
class Settings:
    """How to run a script: in `folder`, by default its own, and with R's output going to `echo`.

    `inputs` stand in for the clipboard and `file.choose()`, in order, and for a missing file of the
    same name. `encoding` is that of the script and of the text files that it reads. `on_progress`
    hears many times a second where the run is. `collation` is the order of text that R starts with,
    not a port. For a run on altered data, `replaced` has the file to read in place of each of
    the user's, and `seed_offset` is added to every seed. `arguments` are the script's on the
    command line. A port is given the files that its `earlier` programs write.
    """

    timeout: float = 300
    folder: Path | None = None
    inputs: Sequence[Path] = ()
    encoding: str | None = None
    echo: IO[Any] | None = None
    on_progress: Callable[[str], None] | None = None
    collation: Collation | None = None
    replaced: Mapping[Path, Path] = field(default_factory=dict)
    seed_offset: int = 0
    arguments: Sequence[str] = ()
    earlier: Sequence[Path] = ()

    def folder_of(self, script: Path) -> Path:
        return (self.folder or script.parent).resolve()


def _declared() -> str:
    """The methods that workflow.R is to watch, as a table."""
    rows = {("package", "generic", "class", "result", "options"): None}
    for name, each in declarations().items():
        package, options = each.twin.package, " ".join(each.options)
        rows |= {(package, name, method, each.r_class, options): None for method in each.methods}
        if each.predict:
            rows[package, "predict", each.predict.r_class, "", ""] = None
    return "\n".join(map("\t".join, rows))


def harness_environment(
    entry: str, script: Path, settings: Settings, scratch: Path
) -> dict[str, str]:
    """The environment variables under which harness.R, or a live R, calls the function `entry`."""
    encoding = codecs.lookup(settings.encoding or "utf-8").name
    places = ("script", "progress", "printed", "log", "mirror", "copies")
    values = {
        "entry": entry,
        "files": "\n".join(str(file) for file in _PARTS if file != _HARNESS),
        "declared": _declared(),
        "script_name": script.name,
        "script_folder": script.resolve().parent.as_posix(),
        "working_folder": settings.folder_of(script).as_posix(),
        "inputs": "\n".join(path.resolve().as_posix() for path in settings.inputs),
        "encoding": "" if encoding.startswith("utf") else encoding,
        "first_seed": str(FIRST_SEED),
        "seed_offset": str(settings.seed_offset),
        "first_collation": settings.collation or "",
        **{name: (scratch / name).as_posix() for name in places},
    }
    ours = {f"RDISCRIM_RUN_{name.upper()}": value for name, value in values.items()}
    temporary = dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(scratch))
    ours |= command_line([str(script.resolve()), *settings.arguments])
    return {**os.environ, **ours, **temporary, "RDISCRIM_LIVE_FIRST": str(_HARNESS)}


@contextlib.contextmanager
def printing_in(
    scratch: Path, echo: IO[Any] | None
) -> Iterator[tuple[dict[str, Any], Callable[[], None]]]:
    """Popen's streams, as the files "printed" and "messages", and a way to echo what is new."""
    with contextlib.ExitStack() as stack:
        files = [scratch / "printed", scratch / "messages"]
        stdout, stderr = (stack.enter_context(file.open("ab")) for file in files)
        unread = [stack.enter_context(file.open("rb")) for file in files]

        def pass_on() -> None:
            if echo:
                messages = unread[1].read()  # first, so that none comes before earlier output
                with open(echo.fileno(), "wb", closefd=False) as target:
                    target.write(unread[0].read() + messages)

        yield {"stdin": subprocess.DEVNULL, "stdout": stdout, "stderr": stderr}, pass_on
        pass_on()


def _why_it_ended(run: Run, status: int | None, timeout: float, messages: Path) -> str | None:
    last = run.statements[-1] if run.statements else None
    if status is None:
        where = f", at {run.place(last.file, last.line)}" if last else ""
        limit = f"the time limit of {timeout:g} seconds"
        return f"R was stopped at {limit}{where}. Raise it with --timeout."
    if status:
        return (
            f"R ended with status {status}. {messages.read_text(errors='replace')[-500:]}".strip()
        )
    if last and is_call(last.code, "q", "quit"):
        last.error = None
    return None


def run_script(
    script: Path, settings: Settings, on_call: Callable[[Capture], object] | None = None
) -> Run:
    """`on_call` is given calls in order while R runs, as many as there is time for."""
    code, home = read_text(script, settings.encoding), r_home()
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as folder:
        scratch = Path(folder).resolve()
        FolderCopy(scratch, settings.replaced)
        (scratch / "log").mkdir()
        (scratch / "copies").mkdir()
        (scratch / "progress").touch()
        (scratch / "script").write_text(code, encoding="utf-8")
        reader = LogReader(script, scratch)

        def keep_up() -> None:
            pass_on()
            until = time.monotonic() + _TURN
            for capture in reader.new_calls():
                if on_call:
                    on_call(capture)
                if time.monotonic() > until:
                    break
            place = (scratch / "progress").read_text("utf-8", "replace").splitlines()
            if settings.on_progress and len(place) == 2:
                settings.on_progress(f"R is at {place[0]}, line {place[1]}")

        with (
            printing_in(scratch, settings.echo) as (streams, pass_on),
            running(
                [home / "bin" / "Rscript", _HARNESS],
                writes_in=scratch,
                cwd=settings.folder or script.parent,  # where R finds a project's .Rprofile
                env=harness_environment("run_script", script, settings, scratch),
                **streams,
            ) as child,
        ):
            status = wait_for(child, settings.timeout, keep_up)
        run = reader.finish()
        run.error = run.error or _why_it_ended(run, status, settings.timeout, scratch / "messages")
    mark_analysis(run)
    return run
