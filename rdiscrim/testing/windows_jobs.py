"""A child in a Windows job, whose processes all end when our handle to it closes."""

from __future__ import annotations

import contextlib
import ctypes
import subprocess
from collections.abc import Iterator, Sequence
from ctypes import c_int64, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

_CREATE_SUSPENDED, _CREATE_NEW_PROCESS_GROUP = 0x4, 0x200
_EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", c_int64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("input_and_output", c_int64 * 6),
        ("memory", c_size_t * 4),
    )


@contextlib.contextmanager
def in_job(command: Sequence[str | Path], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """It starts suspended, since Rscript's launcher would start R before it was in the job."""
    windows: Any = ctypes
    kernel, flags = windows.WinDLL("kernel32"), _CREATE_SUSPENDED | _CREATE_NEW_PROCESS_GROUP
    kernel.CreateJobObjectW.restype = c_void_p
    child: Any = subprocess.Popen(command, creationflags=flags, **options)
    job, process = c_void_p(kernel.CreateJobObjectW(None, None)), c_void_p(int(child._handle))
    limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
    with child:
        try:
            size = ctypes.sizeof(limits)
            if not (
                kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, ctypes.byref(limits), size)
                and kernel.AssignProcessToJobObject(job, process)
            ):
                raise windows.WinError()
            windows.WinDLL("ntdll").NtResumeProcess(process)
            yield child
        finally:
            kernel.CloseHandle(job)
            child.kill()
