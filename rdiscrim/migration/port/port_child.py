"""The child process in which a port runs, statement by statement, and reports its variables."""

from __future__ import annotations
import __future__

import ast
import builtins
import copy
import functools
import hashlib
import io
import json
import os
import pickle
import sys
import traceback
import types
from collections.abc import Collection, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import IO, Any

from rdiscrim.migration.port.mirror import Mirror

_MAIN_GUARD = "__name__ == '__main__'"


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        if isinstance(statement, ast.If) and ast.unparse(statement.test) == _MAIN_GUARD:
            yield from _statements(statement.body)
        else:
            yield statement


class _Reporter:
    """Writes each new value of the variables `wanted` to the log."""

    def __init__(self, log: IO[bytes], wanted: list[str], variables: dict[str, Any]) -> None:
        self.log, self.wanted, self.variables = log, wanted, variables
        self.objects: dict[str, Any] = {}
        self.digests: dict[str, bytes] = {}

    def emit(self, *event: Any) -> None:
        self.log.write(pickle.dumps(event))
        self.log.flush()

    def watch_printing(self) -> None:
        """Report the values themselves, since pandas cuts and rounds what it prints."""

        @functools.wraps(plain := builtins.print)
        def watched(*values: Any, **options: Any) -> None:
            for value in values if options.get("file") in (None, sys.__stdout__) else ():
                self.emit("shown", _pickled_form(value))
            plain(*values, **options)

        builtins.print = watched

    def report(self, line: int, touched: set[str], assigned: Collection[str] = ()) -> None:
        for name in self.wanted:
            value = self.variables.get(name)
            is_code = isinstance(value, types.ModuleType | types.FunctionType | type)
            if name not in self.variables or (is_code and name not in self.objects):
                continue
            if name not in touched and self.objects.get(name, sys) is value:
                continue
            self.objects[name] = value
            content = _pickled_form(value)
            digest = hashlib.sha256(content).digest()
            if name in assigned or self.digests.get(name) != digest:
                self.digests[name] = digest
                self.emit("value", name, line, content, _next_draw())


def _next_draw() -> float | None:
    """None without a stream, or with one from which only R can draw."""
    from rdiscrim.errors import RDiscrimError
    from rdiscrim.random import stream

    seeded = copy.deepcopy(stream.seeded())
    try:
        return float(seeded.uniform(1)[0]) if seeded else None
    except RDiscrimError:
        return None


def _pickled_form(value: Any) -> bytes:
    from rdiscrim.comparison.forms import Opaque
    from rdiscrim.comparison.python_forms import from_python

    try:
        return _plain_pickle(from_python(value))
    except Exception:  # the port's own objects may fail in any way
        return _plain_pickle(Opaque(type(value).__name__))


def _plain_pickle(value: Any) -> bytes:
    """Equal values give equal bytes, and reading them needs none of the port's classes."""

    class Pickler(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            home = (part if isinstance(part, type) else type(part)).__module__.partition(".")[0]
            if home not in ("builtins", "datetime", "decimal", "numpy", "pandas", "rdiscrim"):
                raise pickle.PicklingError(home)
            return NotImplemented

    pickler = Pickler(buffer := io.BytesIO())
    pickler.fast = True
    pickler.dump(value)
    return buffer.getvalue()


def _run(tree: ast.Module, path: str, reporter: _Reporter) -> None:
    line, flags, error = 0, 0, None
    reporter.watch_printing()
    try:
        for statement in _statements(tree.body):
            reporter.emit("begun", line := statement.lineno)
            code = compile(ast.Module([statement], []), path, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            exec(code, reporter.variables)
            names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
            targets = statement.targets if isinstance(statement, ast.Assign) else []
            targets = [statement.target] if isinstance(statement, ast.AugAssign) else targets
            reporter.report(
                line, names, [each.id for each in targets if isinstance(each, ast.Name)]
            )
    except SystemExit as stop:
        error = f"it exited with {stop.code!r}" if stop.code else None
    except Exception as raised:
        traceback.print_exc()
        frames = traceback.extract_tb(raised.__traceback__)
        line = next((f.lineno or line for f in reversed(frames) if f.filename == path), line)
        error = f"{type(raised).__name__}: {raised}"
    reporter.report(line, set(reporter.wanted))  # a function or an alias may have changed any
    reporter.emit("ended", line, error)


class _OwnModules:
    """Gives the modules beside the port a `__file__` in the mirror, as the port itself has."""

    def __init__(self, folder: Path, mirror: Mirror) -> None:
        self._folder, self._mirror = folder, mirror

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and spec.origin.endswith(".py"):
            home = self._folder / name.partition(".")[0]
            if Path(spec.origin).with_suffix("").is_relative_to(home) and home.name != "rdiscrim":
                spec.origin = self._mirror.mirrored(spec.origin)
        return spec


def _start_as_r_did(request: dict[str, Any]) -> None:
    import rdiscrim as rd

    set_seed, offset = rd.set_seed, request["seed_offset"]

    def shifted(seed: int | None, *others: Any, **named: Any) -> None:
        set_seed(seed if seed is None else (int(seed) + offset) % 2**31, *others, **named)

    if offset:
        vars(rd)["set_seed"] = shifted
    rd.set_seed(request["seed"])


def main(scratch: Path) -> None:
    request = json.loads((scratch / "request").read_bytes())
    port, log = Path(request["port"]), (scratch / "log").open("wb")
    tree, mirror = ast.parse(port.read_bytes()), Mirror(str(scratch))
    # Compiled readers do not ask the mirror, so the files that they are likely to want go in now.
    texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    named = [port.parent / text for text in texts if isinstance(text, str) and "\0" not in text]
    for file in [*request["inputs"], *filter(os.path.isfile, named)]:
        mirror.mirrored(os.path.abspath(file))
    module = types.ModuleType("__main__")
    module.__file__ = mirror.mirrored(str(port))
    mirror.enter(request["folder"])

    _start_as_r_did(request)  # after the mirror, so that libraries bind to it
    sys.path.insert(0, str(port.parent))
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _OwnModules(port.parent, mirror))
    sys.argv, sys.modules["__main__"] = [module.__file__, *request["arguments"]], module
    _run(tree, str(port), reporter := _Reporter(log, request["wanted"], vars(module)))
    reporter.emit("read", sorted(mirror.read))
