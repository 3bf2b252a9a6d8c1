"""`r`: R code, run in one R process that serves the whole program."""

from __future__ import annotations

import atexit
import os
import threading
import weakref
from collections.abc import Mapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from rdiscrim.base import r_stream
from rdiscrim.base.r_process import RProcess, Sandbox
from rdiscrim.base.r_results import RHandle, python_value
from rdiscrim.base.r_values import digest_if_large, in_file, r_object
from rdiscrim.errors import MissingDependencyError, RDiscrimError, warn
from rdiscrim.files.rdata.objects import RObject, Type, named_list, numbers, texts
from rdiscrim.files.rdata.serialize import serialize
from rdiscrim.inputs.collation import chosen_collation, set_collation
from rdiscrim.testing.evaluator import RError, RWarning

__all__ = ["LiveR", "RError", "RHandle", "RWarning", "r"]

Names: TypeAlias = Mapping[str, Any] | None

_PRINTED = 'paste(utils::capture.output(.rdiscrim_held, rm(.rdiscrim_held)), collapse = "\\n")'
_receiving: ContextVar[_Session] = ContextVar("receiving")


def _shortened(code: str) -> str:
    code = " ".join(code.split())
    return code if len(code) <= 80 else code[:77] + "..."


class _Session:
    """One R process, and what it has been told."""

    def __init__(self, sandbox: Sandbox | None) -> None:
        self.process, self._sandbox = RProcess(sandbox), sandbox
        self.set_up = 0  # how much of the setup code it has run
        self._seed: tuple[int, ...] = ()
        self._collation: str | None = None
        self._released: list[str] = []
        self._sent: dict[str, Path] = {}  # by name, the latest large input

    def _handle(self, description: list[str]) -> RHandle:
        number, *classes = description

        def key() -> str:
            if _receiving.get() is not self or self.process.has_ended:
                raise RDiscrimError(f"this {classes[0]} is not in the R that is running now.")
            return number

        handle = RHandle(
            classes, key, lambda x: self.call(_PRINTED, {".rdiscrim_held": x}, "value")
        )
        weakref.finalize(handle, self._released.append, number)
        return handle

    def _input(self, name: str, value: Any) -> RObject:
        """A large value that is given again, as in a loop, is converted and written only once."""
        digest = digest_if_large(value)
        if digest is None:
            return r_object(value)
        file, earlier = self.process.folder / digest.hex(), self._sent.get(name)
        if file not in self._sent.values():
            file.write_bytes(serialize(r_object(value)))
        self._sent[name] = file
        if earlier and earlier not in self._sent.values():
            earlier.unlink()
        return in_file(file)

    def _inputs(self, inputs: Mapping[str, Any]) -> RObject:
        _receiving.set(self)
        converted = {}
        for name, value in inputs.items():
            if not isinstance(name, str) or not name:
                raise RDiscrimError(f"an input's name must be text, not {name!r}.")
            try:
                converted[name] = self._input(name, value)
            except RDiscrimError as error:
                raise RDiscrimError(f"the input '{name}' cannot go to R: {error}") from None
        return named_list(converted)

    def _ask(self, code: str, inputs: Mapping[str, Any], shape: str) -> dict[str, RObject]:
        folder = self._sandbox.folder if self._sandbox else Path.cwd()
        seed, collation = r_stream.random_seed(), chosen_collation() or "en_US"
        released = self._released[:]
        request = {
            "code": texts([code]),
            "shape": texts([shape]),
            "inputs": self._inputs(inputs),
            "folder": texts([folder.as_posix()]),
            "released": texts(released),
        }
        if seed != self._seed:
            request["seed"] = numbers(seed, Type.INTEGER)
        if collation != self._collation:
            request["collation"] = texts([collation])
        reply = self.process.ask(named_list(request)).named()
        del self._released[: len(released)]
        self._seed, self._collation = seed, None if "error" in reply else collation
        return reply

    def _follow(self, reply: dict[str, RObject]) -> None:
        """Take over what the code changed: the random stream, the collation and the folder."""
        if "seed" in reply:
            self._seed = tuple(reply["seed"].values.tolist())
            r_stream.follow(self._seed)
        if "collation" in reply:
            self._collation = reply["collation"].values[0]
            set_collation(reply["collation"].values[0])
        if "folder" in reply and self._sandbox:
            self._sandbox.folder = Path(reply["folder"].values[0])
        elif "folder" in reply:
            os.chdir(reply["folder"].values[0])

    def call(self, code: str, inputs: Mapping[str, Any], shape: str) -> Any:
        reply = self._ask(code, inputs, shape)
        self._follow(reply)
        for message in reply["warnings"].values:
            warn(message, RWarning)
        if "missing" in reply:
            package = reply["missing"].values[0]
            raise MissingDependencyError(
                f'this needs the R package {package}. In R, run: install.packages("{package}")'
            )
        if "error" in reply:
            raise RError(f"{reply['error'].values[0]}\nThe R code was: {_shortened(code)}")
        return python_value(reply["value"], shape, self._handle)


class LiveR:
    """Run R code, in a process that starts at the first call and ends with the program.

    `r(code, x=x)` assigns the inputs in R's global environment, evaluates the code there, and
    returns its value. Variables stay in R from call to call. R shares Python's random stream,
    collation and current folder, and prints to `sys.stdout`. A value that pandas cannot hold whole
    comes back as an `RHandle`. For names that are not Python's, give a dict after the code.
    """

    def __init__(self, sandbox: Sandbox | None = None) -> None:
        self._sandbox, self._lock = sandbox, threading.RLock()
        self._sessions: dict[int, _Session] = {}  # a forked Python starts an R of its own
        self._setup: list[str] = []
        self._skipped_for: set[str] = set()

    def _session(self) -> _Session:
        session = self._sessions.get(os.getpid())
        if session is None or session.process.has_ended:
            session = self._sessions[os.getpid()] = _Session(self._sandbox)
            atexit.register(session.process.close)
        while session.set_up < len(self._setup):
            try:
                session.call(self._setup[session.set_up], {}, "setup")
            except RError:  # but a missing package stops each call, as it may mask a function
                del self._setup[session.set_up]
                raise
            session.set_up += 1
        return session

    def _call(self, shape: str, code: str, names: Names, inputs: dict[str, Any]) -> Any:
        if not isinstance(code, str) or not isinstance(names, Mapping | None):
            raise RDiscrimError('give R code as text, and inputs by name: r("f(x)", x=x).')
        with self._lock:
            return self._session().call(code, {**(names or {}), **inputs}, shape)

    def __call__(self, code: str, names: Names = None, /, **inputs: Any) -> Any:
        return self._call("value", code, names, inputs)

    def vector(self, code: str, names: Names = None, /, **inputs: Any) -> pd.Series[Any]:
        """The value as a Series of any length. A matrix of one column counts."""
        return self._call("vector", code, names, inputs)

    def scalar(self, code: str, names: Names = None, /, **inputs: Any) -> Any:
        """The value as one number, text, truth value or time."""
        return self._call("scalar", code, names, inputs)

    def matrix(self, code: str, names: Names = None, /, **inputs: Any) -> pd.DataFrame:
        """A matrix or two-way table as a DataFrame, with or without names."""
        return self._call("matrix", code, names, inputs)

    def frame(self, code: str, names: Names = None, /, **inputs: Any) -> pd.DataFrame:
        """A data frame or an ungrouped tibble as a DataFrame."""
        return self._call("frame", code, names, inputs)

    def items(self, code: str, names: Names = None, /, **inputs: Any) -> Any:
        """A plain list as a dict or, if it has no names, as a list."""
        return self._call("list", code, names, inputs)

    def keep(self, code: str, names: Names = None, /, **inputs: Any) -> RHandle:
        """A handle to the value, which stays in R."""
        return self._call("keep", code, names, inputs)

    def run(self, code: str, names: Names = None, /, **inputs: Any) -> None:
        """Run the code as the console does, printing each visible value."""
        self._call("console", code, names, inputs)

    def show(self, code: str, names: Names = None, /, **inputs: Any) -> None:
        """`run`, for code that only prints or draws. Without R or a package, it is skipped."""
        try:
            self.run(code, names, **inputs)
        except MissingDependencyError as error:
            if str(error) not in self._skipped_for:
                self._skipped_for.add(str(error))
                warn(f"skipping what R was to print or draw, from {_shortened(code)} on: {error}")

    def setup(self, code: str) -> None:
        """Have R run the code silently before the next call. This does not start R."""
        self._setup.append(code)

    def close(self) -> None:
        """End R, which finishes its figures and files. A later call starts another."""
        with self._lock:
            if session := self._sessions.pop(os.getpid(), None):
                atexit.unregister(session.process.close)
                session.process.close()


r = LiveR()
