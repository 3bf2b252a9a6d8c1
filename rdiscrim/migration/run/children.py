"""Waiting for a child process, within a time limit."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Callable

_PATIENCE = 0.05  # seconds between two calls of while_waiting


def wait_for(
    child: subprocess.Popen[bytes], timeout: float, while_waiting: Callable[[], None]
) -> int | None:
    """The exit status, or None after the time limit. Nothing that the child started lives on."""
    deadline = time.monotonic() + timeout
    try:
        while (left := deadline - time.monotonic()) > 0:
            try:
                return child.wait(min(left, _PATIENCE))
            except subprocess.TimeoutExpired:
                while_waiting()
        return child.poll()
    finally:
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.wait()
