"""The variables that a piece of code can see, and the Python statements written for it so far."""

from __future__ import annotations

import ast
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from rdiscrim.migration.run.run_records import Statement
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.script import Definition, Script
from rdiscrim.migration.translate.core.types import Mixed, Null, Type, new_token
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.rlang.r_code import Code

_DIVERTED = {
    "device": "its picture is on a device of R's",
    "figure": "another part of its figure stays in R",
    "last": "a later ggsave() takes it without naming it",
    "sink": "R sends what it prints to a file",
    "report": "it prints into a file, where the layout is to be R's",
}

Versions = tuple[tuple[str, int], ...]


@dataclass(frozen=True, eq=False)
class Recipe:
    """The assignment that made a variable, and the version of each variable that it read."""

    code: Code
    inputs: Versions


@dataclass(frozen=True, eq=False)
class Variable:
    """
    Attributes
    ----------
    python : its name in the program.
    made_by : the top-level statement that last assigned it.
    owned : no other variable shares its memory, so it may be changed in place.
    in_package : R has it by itself, as a package's data.
    attached_from : the frame that `attach` took it from.
    captures : the variables that a value in R was made from. R may read them again, as in `update`.
    texts : as for a `Value`.
    version : a token that stays the same for as long as its value does.
    history : a frame's earlier versions with the same rows, each with the columns next assigned.
    """

    python: str
    type: Type
    made_by: Statement | None = None
    may_be_null: bool = False
    owned: bool = False
    recipe: Recipe | None = None
    in_package: bool = False
    attached_from: str | None = None
    captures: Versions = ()
    texts: tuple[str, ...] = ()
    version: int = field(default_factory=new_token)
    history: tuple[tuple[int, set[str]], ...] = ()

    def facts(self) -> tuple[object, ...]:
        return self.python, self.type, self.may_be_null, self.owned, self.texts


Variables = dict[str, Variable]


def either_variable(a: Variable, b: Variable) -> Variable:
    if a.version == b.version:
        return b if a.owned else a
    may_be_null = any(each.may_be_null or each.type == Null() for each in (a, b))
    type_ = joins.either(a.type, b.type) if a.python == b.python else Mixed()
    captures = tuple(dict.fromkeys([*a.captures, *b.captures]))
    return Variable(b.python, type_, b.made_by, may_be_null, a.owned and b.owned, captures=captures)


def either_variables(states: Iterable[Variables]) -> Variables:
    """What holds after any of these. A variable that one of them lacks raises there, as in R."""
    found: Variables = {}
    for state in states:
        for name, variable in state.items():
            found[name] = either_variable(found.get(name, variable), variable)
    return found


@dataclass
class Scope:
    """
    Attributes
    ----------
    masks : the data frames whose columns are visible by name, the innermost last.
    values : the values that stand for a name without being variables, such as a pipe's dot.
    calling : the functions that this code is inside, the innermost last.
    own, globals : the Python name of each of that function's own variables, and the top level's.
    callees : for each of its parameters that is a function, the Python function that callers pass.
    results : the values that the function returns.
    exits : the variables at each `break` and `next` of the loop.
    settled : what was last found to hold at the start of each loop's rounds.
    in_general_call : this code is within a call that is written in its general form.
    in_groups : the innermost mask is one group's rows, with the keys that dplyr would hide.
    ended : no statement after these can be reached.
    """

    script: Script
    variables: Variables
    body: list[ast.stmt] = field(default_factory=list)
    masks: tuple[Value, ...] = ()
    values: Mapping[str, Value] = field(default_factory=dict)
    calling: tuple[Definition, ...] = ()
    own: Mapping[str, str] = field(default_factory=dict)
    globals: Variables | None = None
    callees: dict[str, ast.expr | None] = field(default_factory=dict)
    results: list[Value] = field(default_factory=list)
    exits: list[Variables] = field(default_factory=list)
    settled: dict[int, Variables] = field(default_factory=dict)
    temporaries: set[str] = field(default_factory=set)
    in_general_call: bool = False
    in_groups: bool = False
    ended: bool = False
    file: str = ""
    line: int = 0

    def fork(self) -> Scope:
        """A scope for a block of its own, which leaves this one as it is."""
        return replace(self, variables=dict(self.variables), body=[], ended=False)

    def translate(self, code: Code) -> Value:
        return self.script.lower(self, code)

    def without_statements(self, code: Code) -> Value:
        """For code that may not be evaluated, or that is evaluated again and again."""
        inner = self.fork()
        value = inner.translate(code)
        if inner.body:
            raise Untranslatable("it needs a statement where only an expression can stand")
        return value

    def with_values(self, **values: Value) -> Scope:
        return replace(self, values={**self.values, **values})

    def masked_by(self, frame: Value) -> Scope:
        return replace(self, masks=(*self.masks, frame))

    @property
    def general(self) -> bool:
        return self.script.plan.general or self.in_general_call

    def has_usual_shape(self, code: Code) -> bool:
        """Where R's value has one of two shapes, as the data decide. Either needs its guard."""
        self.script.guesses[code] = None
        return code not in self.script.plan.other_shapes

    def needs_default(self, *options: str) -> None:
        for option in self.script.options.intersection(options):
            raise Untranslatable(_DIVERTED.get(option, f"the script changes the option {option}"))

    def emit(self, template: str, *parts: object) -> None:
        self.body.append(tree.statement(template, *parts))

    def python_name(self, name: str) -> str:
        return self.own.get(name) or self.script.python_name(name)

    def read(self, name: str) -> Value:
        variable = self.variables[name]
        if variable.type == Mixed():
            raise Untranslatable(f"what kind of value {name} has depends on the data")
        node = tree.name(variable.python)
        return Value(node, variable.type, may_be_null=variable.may_be_null, texts=variable.texts)

    def bind(self, name: str, value: Value, owned: bool = False) -> None:
        """Make a variable stand for this value, without writing anything."""
        self.variables[name] = Variable(
            self.python_name(name),
            joins.identified(value.type),
            self.script.statement,
            value.may_be_null,
            owned and name not in self.script.read_by_functions,
            texts=value.texts,
        )

    def versions(self, names: Iterable[str]) -> Versions:
        return tuple(
            (name, self.variables[name].version) for name in names if name in self.variables
        )

    def still_has(
        self, versions: Versions, may_change: Callable[[str], bool] | None = None
    ) -> bool:
        """Whether the variables are as they were, but for the columns that `may_change`."""
        for name, version in versions:
            now = self.variables.get(name)
            if now and now.version == version:
                continue
            if not (now and may_change and version in dict(now.history)):
                return False
            changed = (column for at, columns in now.history if at >= version for column in columns)
            if not all(map(may_change, changed)):
                return False
        return True

    def share(self, value: Value) -> None:
        """Note that something keeps this value, so that what it may be a view of stays as it is."""
        mentioned = set() if value.fresh or value.ndim == 0 else tree.names_in(value.node)
        for name, variable in list(self.variables.items()) if mentioned else ():
            if variable.owned and variable.python in mentioned:
                self.variables[name] = replace(variable, owned=False)

    def new_name(self, hint: str) -> ast.Name:
        name = self.script.new_name(hint, self.temporaries)
        self.temporaries.add(name)
        return tree.name(name)

    def write_test(self, title: str, body: list[ast.stmt]) -> None:
        """A function for pytest, and the call by which the check runs it."""
        words = re.sub(r"\W+", "_", title).strip("_").lower()
        earlier = [
            name for each, name in self.script.tests.items() if each is not self.script.statement
        ]
        name = self.script.new_name(unicodedata.normalize("NFKC", f"test_{words}"), earlier)
        self.script.tests[self.script.statement] = name
        running = ast.Expr(tree.call(tree.name(name)))
        self.script.trial_only.add(running)
        self.body += [tree.definition(name, tree.signature({}), body), running]

    def repeatable(self, value: Value, hint: str = "values") -> Value:
        """The value as code that may be written twice: itself, or a new variable."""
        if tree.is_simple(value.node) or value.constant is not None:
            return value
        name = self.new_name(hint)
        self.emit("{} = {}", name, value)
        return Value(name, joins.identified(value.type), may_be_null=value.may_be_null)
