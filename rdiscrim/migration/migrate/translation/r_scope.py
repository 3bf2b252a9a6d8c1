"""The variables that a piece of code can see, and the Python lines written for it so far."""

from __future__ import annotations

import ast
import builtins
import contextlib
import copy
import keyword
import re
import time
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, stats

import rdiscrim as rd
from rdiscrim.migration.migrate.translation import program_helpers, python_code
from rdiscrim.migration.migrate.translation.helper_source import helper_sources
from rdiscrim.migration.migrate.translation.r_values import Untranslatable, Value
from rdiscrim.migration.migrate.translation.rule_table import drawing_calls
from rdiscrim.migration.run.r_code import Call, Code
from rdiscrim.migration.run.run_records import Statement
from rdiscrim.random import stream

HELPERS = {name: getattr(program_helpers, name) for name in helper_sources()}
LIBRARIES = {
    "np": np,
    "pd": pd,
    "rd": rd,
    "stats": stats,
    "linalg": linalg,
    "re": re,
    "deepcopy": copy.deepcopy,
    "PureWindowsPath": PureWindowsPath,
}
_RESERVED = {
    *dir(builtins), *keyword.kwlist, *HELPERS, *LIBRARIES,
    "plt", "Path", "HERE", "INPUT", "DATA", "from_r", "Any",
}  # fmt: skip
_WORK = re.compile(r"\b(rd\.\w+|unless_na|DataFrame)\(")
_SHORT = 45  # characters of code that may be repeated rather than given a name


@dataclass(eq=False)
class Function:
    """One of the script's functions. It is translated at each call, when its arguments are known.

    `versions` has the source of each distinct translation, with the Python name that it got.
    """

    name: str
    code: Call
    statement: Statement
    is_global: bool
    versions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Builtin:
    """A function of the table, held in a variable or passed as an argument."""

    name: str


def is_function(value: Value) -> bool:
    return isinstance(value.live, Function | Builtin)


@dataclass
class Script:
    """What all the scopes of one script share.

    `mutated` has the variables that it ever changes in place, and `keyed` those that it ever gives
    a field. `captured` has each statement's number with the twinned functions that R called in it.
    A `careful` translation prefers general helpers to plain code. `used` collects the
    variables that the statement in hand reads, and `defined` the functions that it needs.
    """

    folder: Path
    words: set[str]
    mutated: set[str]
    keyed: set[str]
    handles_na: bool
    comments: dict[str, dict[int, str]]
    translate: Callable[[Scope, Code], Value]
    statement: Statement
    encoding: str | None = None
    versions: dict[str, str] = field(default_factory=dict)
    captured: set[tuple[int, str]] = field(default_factory=set)
    attached: dict[str, tuple[str, Value]] = field(default_factory=dict)
    careful: bool = False
    deadline: float = 0.0
    stream_before: stream.Stream | None = None
    used: set[str] = field(default_factory=set)
    defined: list[tuple[Function, str, str]] = field(default_factory=list)
    python_names: dict[str, str] = field(default_factory=dict)

    def python_name(self, name: str) -> str:
        if name not in self.python_names:
            plain = "".join(c if f"_{c}".isidentifier() else "_" for c in name)
            plain = unicodedata.normalize("NFKC", plain if plain.isidentifier() else f"_{plain}")
            taken = {*_RESERVED, *self.python_names.values(), *(self.words - {name})}
            while plain in taken or plain.startswith("__") and plain.endswith("__"):
                plain = f"{plain}_" if not plain.startswith("__") else f"r{plain}"
            self.python_names[name] = plain
        return self.python_names[name]

    def new_name(self, hint: str, taken: Any = ()) -> str:
        """A name for a value that has none in the script."""
        avoid = {*_RESERVED, *self.words, *self.python_names.values(), *taken}
        avoid |= {word.replace(".", "_") for word in self.words}
        names = (hint, *(f"{hint}_{number}" for number in range(2, len(avoid) + 3)))
        return next(name for name in names if name not in avoid)

    def check_time(self) -> None:
        if time.monotonic() > self.deadline:
            raise TimeoutError("a loop did not end within the time limit")


def execute(source: str, namespace: dict[str, Any], script: Script) -> None:
    """Run statements, stopping any `while` loop at the time limit."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.While):
            node.body.insert(0, ast.parse("__check_time__()").body[0])
    namespace["__check_time__"] = script.check_time
    exec(compile(tree, "<migrated>", "exec"), namespace)


@dataclass
class Scope:
    """`masks` are the data frames whose columns are visible by name, the innermost last.

    `outer` is the global scope, inside a function. `inline` means that only an expression can be
    written here, as in a lambda. `line` is where the code in hand begins in `file`.
    """

    script: Script
    variables: dict[str, Value]
    namespace: dict[str, Any]
    lines: list[str] = field(default_factory=list)
    masks: tuple[Value, ...] = ()
    outer: Scope | None = None
    calling: tuple[Function, ...] = ()
    own: frozenset[str] = frozenset()
    returned: list[Value] = field(default_factory=list)
    temporaries: set[str] = field(default_factory=set)
    inline: bool = False
    file: str = ""
    line: int = 0

    def fork(self, **changes: Any) -> Scope:
        """A scope for trying code out, which leaves this one as it is."""
        copies = {"variables": dict(self.variables), "namespace": dict(self.namespace)}
        return replace(
            self, **{**copies, "lines": [], "temporaries": set(self.temporaries), **changes}
        )

    def within(self, **changes: Any) -> Scope:
        """A scope for part of an expression, which may see further variables."""
        return replace(self, variables=dict(self.variables), **changes)

    def protect(self) -> None:
        """Copy what the script changes in place, so that a trial changes only the copies."""
        for name in self.script.mutated & self.variables.keys():
            if (python := self.variables[name].code) in self.namespace:
                self.namespace[python] = copy.deepcopy(self.namespace[python])

    def adopt(self, other: Scope) -> None:
        self.variables.update(other.variables)
        self.namespace.update(other.namespace)

    def translate(self, code: Code) -> Value:
        return self.script.translate(self, code)

    @contextlib.contextmanager
    def _trying(self, code: str) -> Iterator[None]:
        stream.install(copy.deepcopy(self.script.stream_before))  # so that every try draws alike
        try:
            yield
        except Untranslatable:
            raise
        except Exception as error:
            raise Untranslatable(
                f"{code:.80} raises {type(error).__name__}: {error!s:.200}"
            ) from None

    def value(self, code: str, **facts: Any) -> Value:
        code = python_code.tidy(code)
        with self._trying(code):
            live = eval(code, self.namespace)
        if not isinstance(live, pd.Series):
            facts["named"] = False
        if pd.api.types.is_scalar(live):
            facts |= {"least": 1, "rows": None} if live is not None else {}
        return Value(code, live, **facts)

    def run(self, source: str) -> None:
        with self._trying(source):
            execute(source, self.namespace, self.script)

    def emit(self, statement: str) -> None:
        """Write a statement, and run it."""
        if self.inline:
            raise Untranslatable("a statement is needed where only an expression can stand")
        self.lines.append(python_code.tidy(statement))
        self.run(self.lines[-1])

    def get(self, name: str) -> Value:
        variable = self.variables[name]
        if name not in self.own:
            self.script.used.add(name)
        if is_function(variable):
            return variable
        if variable.code not in self.namespace:
            raise Untranslatable(f"{name} has a value that only R has")
        return replace(variable, live=self.namespace[variable.code])

    def bind(self, name: str, value: Value) -> Value:
        """Make a variable of R's name stand for this value, without writing anything."""
        python = self.script.python_name(name)
        self.namespace[python] = value.live
        self.variables[name] = replace(value, code=python, invisible=False)
        return self.variables[name]

    def temporary(self, hint: str, value: Value) -> Value:
        """A name of our own that stands for this value, without writing anything."""
        name = self.script.new_name(hint, self.temporaries)
        self.temporaries.add(name)
        self.namespace[name] = value.live
        return replace(value, code=name)

    def repeatable(self, value: Value, hint: str = "values") -> Value:
        """The value as code that can be written twice: itself, or a new variable."""
        functions = {f.code for f in self.variables.values() if isinstance(f.live, Function)}
        draws = drawing_calls().search(value.code) or "rd.predict(" in value.code
        has_effects = draws or functions & python_code.names_in(value.code)
        if not has_effects and (
            self.inline or len(value.code) <= _SHORT and not _WORK.search(value.code)
        ):
            return value
        variable = self.temporary(hint, value)
        self.emit(f"{variable.code} = {value}")
        return variable
