"""Child processes that end, with all that they start, when we do."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from rdiscrim.testing import confinement, windows_jobs

_PATIENCE = 0.05  # seconds between two calls of while_waiting
# Its input closes when we end, even by SIGKILL.
_GUARD = 'read line; kill -s KILL -- "-$1"'


@contextlib.contextmanager
def _in_group(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, start_new_session=True, **options) as child:
        guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "guard", str(child.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            yield child
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
            guard.kill()
            guard.communicate()


@contextlib.contextmanager
def running(
    command: Sequence[str | Path], writes_in: Path | None = None, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """A child, with Popen's `options`, that lives no longer than the block or this process.

    Where the system can enforce it, the child changes no file outside the folder `writes_in`.
    """
    start = windows_jobs.in_job if sys.platform == "win32" else _in_group
    with contextlib.ExitStack() as stack:
        yield confinement.within(writes_in, lambda: stack.enter_context(start(command, **options)))


def wait_for(
    child: subprocess.Popen[bytes], timeout: float, while_waiting: Callable[[], None]
) -> int | None:
    """The exit status, or None after the time limit."""
    deadline = time.monotonic() + timeout
    while (left := deadline - time.monotonic()) > 0:
        try:
            return child.wait(min(left, _PATIENCE))
        except subprocess.TimeoutExpired:
            while_waiting()
    return child.poll()
