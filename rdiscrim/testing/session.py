"""Live R, through rpy2's low-level interface. Its converters are not used: they change values."""

from __future__ import annotations

import contextlib
import functools
import os
import signal
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rdiscrim.errors import MissingDependencyError
from rdiscrim.testing import wire
from rdiscrim.testing.evaluator import Evaluator
from rdiscrim.testing.installation import check_rpy2, r_home

_NA_REAL_BITS = 0x7FF00000000007A2
_NA_INTEGER = -(2**31)
_LOCK = threading.RLock()


@functools.cache
def _start() -> tuple[Any, Any]:
    """rpy2's interface to a running R, and the R environment that holds our helpers."""
    home = r_home()
    command = check_rpy2(home)
    os.environ["R_HOME"] = str(home)
    os.environ.setdefault("RPY2_CFFI_MODE", "ABI")
    libraries = os.environ.get("LD_LIBRARY_PATH", "")
    try:
        from rpy2 import rinterface

        rinterface.initr()
    except Exception as error:
        raise MissingDependencyError(f"rpy2 could not start R ({error}). Run: {command}") from error
    finally:
        # rpy2 adds R's library folders, with which a child Python can load the wrong libpython.
        os.environ["LD_LIBRARY_PATH"] = libraries
        if not libraries:
            del os.environ["LD_LIBRARY_PATH"]
    helpers = rinterface.baseenv["new.env"](parent=rinterface.baseenv)
    for name in ("wire.R", "session.R"):
        rinterface.baseenv["sys.source"](str(Path(__file__).with_name(name)), helpers)
    helpers["use_utf8"]()
    helpers["refuse_quitting"]()
    return rinterface, helpers


@contextlib.contextmanager
def _interruptible() -> Iterator[None]:
    """Hands Ctrl-C on to R. Python's own handler would raise inside a callback, to no effect."""
    from rpy2.rinterface_lib.openrlib import rlib

    flag, pressed = "UserBreak" if os.name == "nt" else "R_interrupts_pending", []

    def interrupt(number: int, frame: object) -> None:
        pressed.append(number)
        setattr(rlib, flag, 1)

    in_main_thread = threading.current_thread() is threading.main_thread()
    if not in_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if pressed:
            setattr(rlib, flag, 0)
            raise KeyboardInterrupt


class RSession(Evaluator):
    """A live R. There is one R per process, so sessions share loaded packages and the seed.

    >>> from rdiscrim.testing import RSession
    >>> RSession().eval("colMeans(x)", x=pd.DataFrame({"a": [1, 2], "b": [3, 5]})).to_dict()
    {'a': 1.5, 'b': 4.0}
    """

    def __init__(self) -> None:
        with _LOCK:
            self._r, self._helpers = _start()

    def __enter__(self) -> RSession:
        return self

    def __exit__(self, *exception: object) -> None:
        """R cannot be restarted within a process, so it stays running."""

    def run(self, code: str, inputs: dict[str, wire.Wire]) -> dict[str, Any]:
        with _LOCK:
            values = self._r.ListSexpVector([self._to_r(value) for value in inputs.values()])
            arguments = self._text([code]), self._text(list(inputs)), values
            with _interruptible():
                outcome = dict(wire.parse(self._helpers["evaluate"](*arguments)[0]))
        if "interrupted" in outcome:  # while it sleeps or waits, R sees Ctrl-C itself
            raise KeyboardInterrupt
        return outcome

    def versions(self) -> dict[str, str]:
        """The versions of R and of the packages that it has loaded."""
        with _LOCK:
            return dict(wire.parse(self._helpers["json_versions"]()[0]))

    def _text(self, values: list[str | None] | None) -> Any:
        if values is None:
            return self._r.NULL
        return self._r.StrSexpVector([self._r.NA_Character if v is None else v for v in values])

    def _vector(self, kind: str, values: list[Any]) -> Any:
        if kind == "list":
            return self._r.ListSexpVector([self._to_r(value) for value in values])
        if kind == "character":
            return self._text(values)
        if kind == "double":
            doubles = np.array(values, dtype=float)
            doubles.view(np.uint64)[np.isnan(doubles)] = _NA_REAL_BITS
            return self._r.FloatSexpVector.from_memoryview(doubles.data)
        whole = np.array([_NA_INTEGER if v is None else v for v in values], dtype=np.intc)
        integers = self._r.IntSexpVector.from_memoryview(whole.data)
        return integers if kind == "integer" else self._r.baseenv["as.logical"](integers)

    def _to_r(self, value: wire.Wire) -> Any:
        if value is None:
            return self._r.NULL
        if value["type"] == "serialized":
            return self._r.baseenv["unserialize"](
                self._r.ByteSexpVector(bytes.fromhex(value["values"]))
            )
        attributes = {}
        for name, items in value.items():
            if name == "dimnames":
                attributes[name] = self._r.ListSexpVector([self._text(axis) for axis in items])
            elif name not in ("type", "values"):
                items = items if isinstance(items, list) else [items]
                whole = items and isinstance(items[0], int)
                attributes[name] = self._vector("integer" if whole else "character", items)
        return self._helpers["with_attributes"](
            self._vector(value["type"], value["values"]), **attributes
        )
