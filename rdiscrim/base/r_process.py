"""An Rscript that runs live_r.R, and the files through which we talk to it."""

from __future__ import annotations

import codecs
import contextlib
import io
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from rdiscrim.files.rdata.objects import RObject
from rdiscrim.files.rdata.serialize import serialize
from rdiscrim.files.rdata.unserialize import unserialize
from rdiscrim.testing import wire
from rdiscrim.testing.children import running
from rdiscrim.testing.evaluator import RError
from rdiscrim.testing.installation import r_home

_SHORTEST_WAIT, _LONGEST_WAIT = 1e-4, 0.02  # seconds between two looks for the reply
_TIME_TO_END = 30  # seconds in which R may finish its figures and files


def command_line(words: Sequence[str]) -> dict[str, str]:
    """The environment variables that give R's `commandArgs` a script's name and arguments."""
    return {"RDISCRIM_COMMAND_LINE": "".join(f"{word}\x1f" for word in words)}


@dataclass
class Sandbox:
    """Where a check's R works: it writes only in `scratch`, and has a `folder` of its own."""

    scratch: Path
    folder: Path
    environment: Mapping[str, str]
    timeout: float


class _Printed:
    """A file that R prints to, and whose text goes on to our stream of the same name."""

    def __init__(self, path: Path, stack: contextlib.ExitStack) -> None:
        self._name = path.name
        self.file = stack.enter_context(path.open("ab"))
        self._unread = stack.enter_context(path.open("rb", buffering=0))
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=os.name == "nt")

    def pass_on(self) -> None:
        if text := self._decoder.decode(self._unread.read()):
            getattr(sys, self._name).write(text)

    def empty(self) -> None:
        self.file.truncate(0)
        self._unread.seek(0)


class RProcess:
    def __init__(self, sandbox: Sandbox | None) -> None:
        self._timeout = sandbox.timeout if sandbox else math.inf
        scratch = sandbox.scratch if sandbox else None
        command = [r_home() / "bin" / "Rscript", Path(__file__).with_name("live_r.R")]
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory("", "rdiscrim-", scratch))
            self.folder = Path(folder)
            self._printed = [_Printed(self.folder / name, stack) for name in ("stdout", "stderr")]
            ours = {
                "TMPDIR": folder,
                "RDISCRIM_LIVE_FOLDER": folder,
                "RDISCRIM_LIVE_WIRE": str(Path(wire.__file__).with_name("wire.R")),
            }
            child = running(
                command,
                writes_in=scratch,
                cwd=sandbox and sandbox.folder,
                env={
                    **(sandbox.environment if sandbox else os.environ | command_line(sys.argv)),
                    **ours,
                },
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=self._printed[0].file,
                stderr=self._printed[1].file,
            )
            self._child = stack.enter_context(child)
            self._stack = stack.pop_all()

    @property
    def has_ended(self) -> bool:
        return self._child.returncode is not None

    def _pass_on(self) -> None:
        for printed in self._printed:
            printed.pass_on()

    def _wait_for(self, reply: Path) -> None:
        started = time.monotonic()
        while not reply.exists():
            waited, status = time.monotonic() - started, self._child.poll()
            self._pass_on()
            if status is not None and (self.folder / "quit").exists():
                raise SystemExit(status)
            if status is not None:
                raise RError(f"R crashed with status {status}, and its variables are lost.")
            if waited > self._timeout:
                raise RError(f"R was stopped at the time limit of {self._timeout:g} seconds.")
            time.sleep(min(max(waited / 20, _SHORTEST_WAIT), _LONGEST_WAIT))
        for printed in self._printed:
            printed.pass_on()
            printed.empty()

    def ask(self, request: RObject) -> RObject:
        """R's reply. If there is none, as after Ctrl-C, R is ended."""
        (self.folder / "request").write_bytes(serialize(request))
        reply = self.folder / "reply"
        try:
            assert self._child.stdin
            with contextlib.suppress(BrokenPipeError):
                self._child.stdin.write(b"\n")
            self._wait_for(reply)
            content = reply.read_bytes()
            reply.unlink()
        except BaseException:
            self._stack.close()
            raise
        return unserialize(content, trusted=True)

    def close(self) -> None:
        """Let R end as a script does, which closes its figures and files."""
        with self._stack:
            if not self.has_ended:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    self._child.communicate(timeout=_TIME_TO_END)
                self._pass_on()
