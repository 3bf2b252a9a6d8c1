"""What the translation of each statement knows of the whole script."""

from __future__ import annotations

import ast
import builtins
import itertools
import keyword
import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rdiscrim import base
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.translate.core.contracts import Contract
from rdiscrim.migration.translate.core.types import Type
from rdiscrim.migration.translate.core.value import RCall, Untranslatable, Value
from rdiscrim.migration.translate.passes import survey
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code

if TYPE_CHECKING:
    from rdiscrim.migration.translate.core.scope import Scope

MODULES = (
    "np", "pd", "rd", "os", "sys", "plt", "stats", "base", "Path", "DATA", "HERE", "from_r",
    "display", "Markdown", "p9",
)  # fmt: skip

_RESERVED = {*dir(builtins), *keyword.kwlist, *MODULES}


@dataclass(frozen=True)
class Plan:
    """How to translate one statement. The check tries one plan after another.

    Attributes
    ----------
    general : write the twins that hold for any data, where pandas' own operation might raise.
    general_call : do so only within this call.
    other_shapes : the code for whose value the usual one of two shapes was not the right one.
    call_in_r : leave this call in R, though it has a rule.
    in_r : leave the whole statement in R, for this reason.
    keeps : leave its variables there too.
    """

    general: bool = False
    general_call: Code | None = None
    other_shapes: frozenset[Code] = frozenset()
    call_in_r: Code | None = None
    in_r: str = ""
    keeps: bool = False


@dataclass(frozen=True)
class Shared:
    """What makes scripts write the same Python for a function that they share.

    `words` are the names in all of them, and `arguments` has what holds of all of a function's.
    `general_calls` are those that some statement needed in their general form.
    """

    words: frozenset[str] = frozenset()
    arguments: Mapping[Call, Mapping[str, Type]] = field(default_factory=dict)
    general_calls: frozenset[Code] = frozenset()


@dataclass
class Recursion:
    """What a function that calls itself is taken to be given, and to give."""

    given: dict[str, Type] = field(default_factory=dict)
    result: Type | None = None


@dataclass(eq=False)
class Definition:
    """One of the script's functions.

    `versions` has a `def` for each distinct translation, with the types that it was given.
    """

    name: str
    code: Call
    statement: Statement
    line: int
    is_global: bool
    versions: dict[ast.FunctionDef, list[dict[str, Type]]] = field(default_factory=dict)
    calls: dict[Any, Any] = field(default_factory=dict)
    recursion: Recursion = field(default_factory=Recursion)


@dataclass(eq=False)
class Script:
    """
    Attributes
    ----------
    folder : the one that it starts in.
    words : every name that the script gives a variable.
    keyed : the lists that it fills by name.
    read_by_functions : the variables that some function reads from outside.
    peek : gives what a reader's call gives in this run, or None if that cannot be told.
    packages : the package that each function's name stands for at present.
    loaded : the packages whose `library` or `require` has no Python, within other code.
    options : the options that the script has changed.
    shadowed : the names under which R was sent something other than the script's variable.
    guesses : the code in the statement in hand whose value could have one of two shapes.
    r_calls, own_calls : what the nodes that call R, or one of the script's functions, call.
    self_calls : the names by which functions call themselves.
    adding_a_number : the calls that put one number without a name into a vector.
    list_starts : the statements that make a list for a loop to collect such numbers in.
    tests, trial_only : the name of each test, and the calls that run them in pytest's place.
    """

    run: Run
    folder: Path
    words: set[str]
    keyed: set[str]
    read_by_functions: set[str]
    peek: Callable[[ast.Call], Any]
    lower: Callable[[Scope, Code], Value]
    statement: Statement
    encoding: str | None = None
    shared: Shared = field(default_factory=Shared)
    plan: Plan = Plan()
    packages: dict[str, str] = field(default_factory=dict)
    loaded: set[str] = field(default_factory=set)
    options: set[str] = field(default_factory=set)
    shadowed: set[str] = field(default_factory=set)
    guesses: dict[Code, None] = field(default_factory=dict)
    contracts: dict[Hashable, Contract] = field(default_factory=dict)
    r_calls: dict[ast.AST, RCall] = field(default_factory=dict)
    own_calls: dict[ast.AST, tuple[Definition, ast.FunctionDef | None]] = field(
        default_factory=dict
    )
    self_calls: set[ast.Name] = field(default_factory=set)
    adding_a_number: set[ast.expr] = field(default_factory=set)
    list_starts: set[ast.stmt] = field(default_factory=set)
    tests: dict[Statement, str] = field(default_factory=dict)
    trial_only: set[ast.stmt] = field(default_factory=set)
    python_names: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.taken = set(_RESERVED)
        for word in sorted(
            self.words | self.shared.words, key=lambda word: (not word.isidentifier(), word)
        ):
            self.python_name(word)
        assigned = (r_code.names_assigned(each.code) for each in self.run.statements if each.code)
        others = ((*s.assigned, *s.attached, *s.package_data) for s in self.run.statements)
        self.top_level = {self.python_name(name) for name in itertools.chain(*assigned, *others)}

    @cached_property
    def read_outside_loops(self) -> set[str]:
        return survey.read_outside_loops(self.run)

    @cached_property
    def has_facets(self) -> bool:
        return any(name.startswith("facet_") for s in self.run.statements for name in s.packages)

    @cached_property
    def names_home(self) -> bool:
        return survey.names_home(self.run)

    @cached_property
    def read_for_names(self) -> set[Code]:
        return survey.read_for_names(self.run)

    @property
    def r_version(self) -> tuple[int, ...]:
        return self.version_of("R")

    def version_of(self, package: str) -> tuple[int, ...]:
        if package not in self.run.versions:
            raise Untranslatable(f"it depends on the version of {package}, which R never loaded")
        return tuple(map(int, re.findall(r"\d+", self.run.versions[package])))

    def contract_of(
        self, reading: ast.Call, kinds: Sequence[tuple[str, str]], takes_it: bool
    ) -> Contract:
        """A loop's body is translated several times, and its types settle only on one contract."""
        key = self.statement, self.plan, ast.dump(reading), *kinds
        contract = self.contracts.setdefault(key, Contract([name for name, _ in kinds], takes_it))
        contract.readings.append(reading)
        return contract

    def python_name(self, name: str) -> str:
        if name not in self.python_names:
            plain = "".join(c if f"_{c}".isidentifier() else "_" for c in name)
            plain = unicodedata.normalize("NFKC", plain if plain.isidentifier() else f"_{plain}")
            plain = f"r{plain}" if plain.startswith("__") else plain
            while plain in self.taken:
                plain += "_"
            self.python_names[name] = plain
            self.taken.add(plain)
        return self.python_names[name]

    def new_name(self, hint: str, also_taken: Collection[str] = ()) -> str:
        """A name for a value that has none in the script."""
        names = itertools.chain([hint], (f"{hint}_{number}" for number in itertools.count(2)))
        avoided = (self.taken, also_taken, base.__all__)
        return next(name for name in names if not any(name in each for each in avoided))

    def rename(self, version: ast.FunctionDef, name: str) -> None:
        version.name = name
        for node in self.self_calls.intersection(ast.walk(version)) if self.self_calls else ():
            node.id = name

    def code_of(self, version: ast.FunctionDef) -> str:
        """The same for two `def`s that differ only in their names."""
        name = version.name
        self.rename(version, "")
        code = ast.dump(version)
        self.rename(version, name)
        return code

    def own_word(self, hint: str) -> str:
        """A name for a variable in R code that a rule makes up."""
        name = next(
            (word for word in self.python_names if word == hint and word not in self.words), None
        )
        return name or self.new_name(hint)
