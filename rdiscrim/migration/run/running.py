"""Running a script in a child R."""

from __future__ import annotations

import codecs
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from rdiscrim.files.text import read_text
from rdiscrim.migration.run import chunks
from rdiscrim.migration.run.children import wait_for
from rdiscrim.migration.run.dataflow import mark_analysis
from rdiscrim.migration.run.r_code import is_call
from rdiscrim.migration.run.run_log import LogReader
from rdiscrim.migration.run.run_records import FIRST_SEED, Capture, Run
from rdiscrim.testing import wire
from rdiscrim.testing.installation import r_home

_HARNESS = [Path(wire.__file__).with_name("wire.R"), *sorted(Path(__file__).parent.glob("*.R"))]

_FOLDERS = ("log", "mirror", "copies")
_TURN = 0.5  # seconds of work on the calls before the time limit is looked at again

# The settings travel in the environment, so that no text of the user's becomes R code.
_DRIVER = """local({
  harness <- new.env(parent = baseenv())
  for (name in grep("^RDISCRIM_RUN_", names(Sys.getenv()), value = TRUE)) {
    harness[[tolower(sub("RDISCRIM_RUN_", "", name))]] <- Sys.getenv(name)
  }
  harness$inputs <- strsplit(paste0("", harness$inputs), "\\n")[[1]]
  harness$encoding <- paste0("", harness$encoding)
  for (file in strsplit(harness$files, "\\n")[[1]]) sys.source(file, harness)
  harness$run_script()
})
"""


@dataclass(frozen=True)
class Settings:
    """How to run a script: in `folder`, by default its own, and with R's output going to `echo`.

    `inputs` stand in for the clipboard and `file.choose()`, in order, and for a missing file of the
    same name. `encoding` is that of the script and of the text files that it reads. `on_progress`
    hears many times a second where the run is.
    """

    timeout: float = 300
    folder: Path | None = None
    inputs: Sequence[Path] = ()
    encoding: str | None = None
    echo: IO[Any] | None = None
    on_progress: Callable[[str], None] | None = None


def _code_of(script: Path, encoding: str | None) -> str:
    text = read_text(script, encoding)
    return chunks.r_code_of(text) if script.suffix.lower() in chunks.SUFFIXES else text


def _environment(script: Path, settings: Settings, scratch: Path) -> dict[str, str]:
    encoding = codecs.lookup(settings.encoding or "utf-8").name
    values = {
        "files": "\n".join(map(str, _HARNESS)),
        "script_name": script.name,
        "script_folder": script.resolve().parent.as_posix(),
        "working_folder": (settings.folder or script.parent).resolve().as_posix(),
        "inputs": "\n".join(path.resolve().as_posix() for path in settings.inputs),
        "encoding": "" if encoding.startswith("utf") else encoding,
        "first_seed": str(FIRST_SEED),
        **{name: (scratch / name).as_posix() for name in ("script", "progress", *_FOLDERS)},
    }
    ours = {f"RDISCRIM_RUN_{name.upper()}": value for name, value in values.items()}
    return {**os.environ, **ours, "TMPDIR": str(scratch)}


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
    code, home = _code_of(script, settings.encoding), r_home()
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as folder:
        scratch = Path(folder).resolve()
        for name in _FOLDERS:
            (scratch / name).mkdir()
        (scratch / "progress").touch()
        (scratch / "script").write_text(code, encoding="utf-8")
        (scratch / "driver.R").write_text(_DRIVER)

        def keep_up() -> None:
            until = time.monotonic() + _TURN
            for capture in reader.new_calls():
                if on_call:
                    on_call(capture)
                if time.monotonic() > until:
                    break
            place = (scratch / "progress").read_text("utf-8", "replace").splitlines()
            if settings.on_progress and len(place) == 2:
                settings.on_progress(f"R is at {place[0]}, line {place[1]}")

        with (scratch / "messages").open("wb") as messages:
            child = subprocess.Popen(
                [home / "bin" / "Rscript", scratch / "driver.R"],
                cwd=settings.folder or script.parent,  # where R finds a project's .Rprofile
                env=_environment(script, settings, scratch),
                stdin=subprocess.DEVNULL,
                stdout=settings.echo or subprocess.DEVNULL,
                stderr=settings.echo or messages,
                start_new_session=True,
            )
            reader = LogReader(script, scratch / "log", child.pid)
            status = wait_for(child, settings.timeout, keep_up)
        run = reader.finish()
        run.error = run.error or _why_it_ended(run, status, settings.timeout, scratch / "messages")
    mark_analysis(run)
    return run
