"""Linux's Landlock, by which a child can change files in one folder only.

It stops what the temporary copy cannot redirect: unknown compiled code, and other programs.
"""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_BENEATH, _NO_NEW_PRIVILEGES = 1, 38
_CHANGES = 0b111_1111_1111_0010  # all rights up to truncation, but to run, read and list


def _restrict_this_thread(folder: Path) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    rules = libc.syscall(_CREATE_RULESET, struct.pack("=Q", _CHANGES), ctypes.c_size_t(8), 0)
    if rules < 0:  # before Linux 6.2, or switched off
        return
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for allowed in filter(os.path.isdir, (str(folder), "/dev", caches)):
        place = os.open(allowed, os.O_RDONLY)
        libc.syscall(_ADD_RULE, rules, _PATH_BENEATH, struct.pack("=Qi", _CHANGES, place), 0)
        os.close(place)
    libc.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    libc.syscall(_RESTRICT_SELF, rules, 0)
    os.close(rules)


def within(folder: Path | None, start: Callable[[], T]) -> T:
    """Call `start`, whose children can then write only in `folder`, to devices and to caches."""
    if folder is None or sys.platform != "linux":
        return start()
    # The restriction is for good, but binds only the thread that asks for it and its children.
    with ThreadPoolExecutor(1, initializer=_restrict_this_thread, initargs=(folder,)) as thread:
        return thread.submit(start).result()
