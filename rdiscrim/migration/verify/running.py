"""Running a script in a child R, and reading back the calls that it made."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from rdiscrim.files.text import read_text
from rdiscrim.testing import wire
from rdiscrim.testing.installation import r_home

_HERE = Path(__file__).parent
_HARNESS = [
    Path(wire.__file__).with_name("wire.R"),
    *(_HERE / f"{n}.R" for n in ("capture", "variables", "script")),
]

# Paths travel in the environment, so that no text of the user's becomes R code.
_DRIVER = """local({
  harness <- new.env(parent = baseenv())
  for (file in strsplit(Sys.getenv("RDISCRIM_HARNESS"), "\\n")[[1]]) sys.source(file, harness)
  harness$log <- Sys.getenv("RDISCRIM_LOG")
  harness$run_script(Sys.getenv("RDISCRIM_NAME"), Sys.getenv("RDISCRIM_SCRIPT"))
})
"""


@dataclass(frozen=True, eq=False)
class Capture:
    """One call as R made it. `values` and `result` are in wire form, and `written` is R code."""

    number: int
    name: str
    file: str
    line: int
    code: str
    failed: bool = False
    result: wire.Wire = None
    values: dict[str, wire.Wire] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    formals: Sequence[str] = ()
    swallowed: Sequence[str] = ()
    constants: Sequence[str] = ()
    fit: int | None = None
    formula: str | None = None
    condition: str | None = None
    definitions: str | None = None
    seed: list[int] | None = None
    obstacle: str | None = None
    ignored_newdata: bool = False


@dataclass
class Run:
    """What a script did. `error` says why it stopped early, if it did."""

    calls: list[Capture] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    error: str | None = None


def _read_logs(folder: Path, main: int) -> Run:
    """The main process's calls, and then those of any workers that it forked."""
    run, values = Run(), dict[int, wire.Wire]()
    for log in sorted(folder.iterdir(), key=lambda log: (int(log.name) != main, log.name)):
        _read_log(log, run, values)
    return run


def _read_log(log: Path, run: Run, values: dict[int, wire.Wire]) -> None:
    with log.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if not line.endswith("\n"):  # R was stopped while writing it
                break
            record = wire.parse(line)
            kind = record.pop("kind")
            if kind == "versions":
                run.versions = record["versions"]
            elif kind == "value":
                values[record["number"]] = record["wire"]
            elif kind == "error":
                where = f" at {record['file']}, line {record['line']}" if record["line"] else ""
                run.error = f"R stopped{where}: {record['message']}"
            else:
                record["values"] = {
                    name: values[number] for name, number in record.get("values", {}).items()
                }
                run.calls.append(Capture(**record))


def _wait(child: subprocess.Popen[bytes], timeout: float) -> int | None:
    """The exit status, or None after the time limit. Nothing that the script started lives on."""
    try:
        return child.wait(timeout)
    except subprocess.TimeoutExpired:
        return None
    finally:
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()


def run_script(
    script: Path, timeout: float, folder: Path | None = None, echo: IO[Any] | None = None
) -> Run:
    """Run `script` in `folder`, by default its own. R's output goes to `echo`, if given."""
    text, home = read_text(script), r_home()
    with tempfile.TemporaryDirectory(prefix="rdiscrim-") as scratch:
        log, copy, driver, messages = (
            Path(scratch, n) for n in ("log", "script.R", "driver.R", "messages")
        )
        log.mkdir()
        copy.write_text(text, encoding="utf-8")
        driver.write_text(_DRIVER)
        settings = {
            "RDISCRIM_HARNESS": "\n".join(map(str, _HARNESS)),
            "RDISCRIM_LOG": str(log),
            "RDISCRIM_NAME": script.name,
            "RDISCRIM_SCRIPT": str(copy),
            "TMPDIR": scratch,
        }
        with messages.open("wb") as errors:
            child = subprocess.Popen(
                [home / "bin" / "Rscript", driver],
                cwd=folder or script.parent,
                env={**os.environ, **settings},
                stdin=subprocess.DEVNULL,
                stdout=echo or subprocess.DEVNULL,
                stderr=echo or errors,
                start_new_session=True,
            )
            status = _wait(child, timeout)
        run = _read_logs(log, child.pid)
        if status is None:
            run.error = (
                f"R was stopped at the time limit of {timeout:g} seconds. Raise it with --timeout."
            )
        elif status and not run.error:
            last_words = messages.read_text(errors="replace")[-500:]
            run.error = f"R ended with status {status}. {last_words}".strip()
    return run
