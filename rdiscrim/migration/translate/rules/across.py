"""`across`, as code for each column if those are known, and else as a step for the twins."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from rdiscrim.migration.translate.core import conversions as to
from rdiscrim.migration.translate.core import joins, tree
from rdiscrim.migration.translate.core.arguments import Arguments, Dots, rule
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.tree import py
from rdiscrim.migration.translate.core.types import ANY, Axis, Cells, Frame, vector
from rdiscrim.migration.translate.core.value import Untranslatable, Value
from rdiscrim.migration.translate.passes import effects
from rdiscrim.migration.translate.rules import rewriting, selection
from rdiscrim.rlang import r_code
from rdiscrim.rlang.r_code import Call, Code, Name, is_call

_PARAMETERS = (".cols", ".fns", "...", ".names")


@dataclass(frozen=True)
class Across:
    """`functions` has each under its title, which is empty for one that stands alone."""

    scope: Scope
    choice: selection.Choice
    functions: Dots
    further: Dots
    pattern: str

    @classmethod
    def of(cls, scope: Scope, code: Call, frame: Frame) -> Across:
        call = Arguments(scope, code, _PARAMETERS)
        given = call.code(".fns")
        functions = [("", given)]
        if isinstance(given, Call) and given.name in ("list", "c"):
            functions = [(name or str(at), f) for at, (name, f) in enumerate(given.items(), 1)]
        columns = call.given.get(".cols", r_code.call("everything"))
        choice = selection.choice(scope, [columns], frame)
        return cls(scope, choice, functions, call.dots, call.constant(".names", ""))

    def _name(self, column: str, title: str) -> str:
        pattern = self.pattern or ("{col}_{fn}" if title else "{col}")
        if "{" in re.sub(r"\{\.?(col|fn)\}", "", pattern):
            raise Untranslatable("across() is translated with {.col} and {.fn} in its names")
        return re.sub(
            r"\{\.?(col|fn)\}", lambda f: column if f[1] == "col" else title or "1", pattern
        )

    def _applied(self, function: Code, column: str) -> Code:
        code = rewriting.as_function(self.scope, function, ["column"], self.further)
        return rewriting.substituted(code.arguments[-1], {code.names[0]: Name(column)})

    def written_out(self, frame: Frame, keys: Sequence[str], always: bool = False) -> Dots | None:
        """Each new column with its code, if they are known and the functions are plain.

        Names that a variable holds are listed only `always`, since the program then ignores it.
        """
        codes = [code for _, code in self.functions]
        called = {call.name for code in codes for call in effects.calls_in(code)}
        follows_variable = "variable" in self.choice.needs and not always
        if called & {*r_code.ASSIGNMENTS, "return", "for"} or follows_variable:
            return None
        chosen = self.choice.names_in(frame)
        if chosen is None:
            return None
        columns = [name for name in chosen if name not in keys]
        pairs = [(column, *titled) for column in columns for titled in self.functions]
        found = [(self._name(c, title), self._applied(f, c)) for c, title, f in pairs]
        made = {name for name, _ in found}
        if any(set(r_code.names_read(code)) & made - {name} for name, code in found):
            raise Untranslatable("a function in across() uses another of its columns", "across")
        return found

    def step(self, frame: Frame) -> ast.expr:
        """For the twins, whose functions see one column and no other."""
        codes = [code for _, code in (*self.functions, *self.further)]
        read = {name for code in codes for name in r_code.names_read(code)}
        if self.pattern or read & set(frame.names):
            raise Untranslatable("which columns across() takes depends on the data", "across")
        kind: Any = tree.arguments_of(self.choice.node, "where")
        column = joins.forgetting(vector(Cells(kind[0].value) if kind else ANY, Axis()))
        functions = {}
        for title, code in self.functions:
            functions[title] = rewriting.callback(
                self.scope, code, {"column": column}, self.further
            )
            to.values(self.scope, functions[title])
        return py("across({}, {})", self.choice, functions.get("", functions))

    def changing(self, frame: Frame, keys: Sequence[str]) -> Frame:
        """The frame once `step` has been applied to its columns."""
        if self.functions[0][0]:
            return selection.unknown(frame)
        kind: Any = tree.arguments_of(self.choice.node, "where")
        for name, cells in frame.columns:
            is_other = kind and cells.kind not in ("any", "missing", kind[0].value)
            frame = frame.with_column(
                name, frame.cells_of(name) if is_other or name in keys else ANY
            )
        return frame


@rule("dplyr::if_all if_any", ".cols, .fns")
def across_conditions(call: Arguments) -> Value:
    """The conditions on each column, joined by & or by |."""
    call.ignore(".cols", ".fns")
    scope, operator = call.scope, "&" if call.name == "if_all" else "|"
    frame = scope.masks[-1].frame if scope.masks else None
    parts = frame and Across.of(scope, call.call, frame).written_out(frame, frame.groups)
    if not parts:
        raise Untranslatable(f"which columns {call.name}() takes depends on the data")
    joined = reduce(partial(r_code.call, operator), (code for _, code in parts))
    return rewriting.same_as(scope, joined)


def _scoped_functions(given: Call) -> list[Code]:
    """One for each `across`, since the scoped verbs order their columns by function."""
    found = []
    for name, code in given.items():
        code = r_code.call("~", code) if given.name == "funs" and isinstance(code, Call) else code
        if bool(name) != (len(given.arguments) > 1):
            raise Untranslatable("it is translated for one function, or for several with names")
        found.append(r_code.call("list", **{name: code}) if name else code)
    return found


@rule("dplyr::mutate_all summarise_all summarize_all", ".tbl, .funs, ...")
@rule("dplyr::mutate_if summarise_if summarize_if", ".tbl, .predicate, .funs, ...")
@rule("dplyr::mutate_at summarise_at summarize_at", ".tbl, .vars, .funs, ...")
def scoped_verb(call: Arguments) -> Value:
    verb, _, which = call.name.partition("_")
    columns: Code = r_code.call("everything")
    if which == "if":
        columns = r_code.call("where", call.code(".predicate"))
    if which == "at":
        columns = call.code(".vars")
        columns = columns if is_call(columns, "vars") else r_code.call("all_of", columns)
    functions = [given := call.code(".funs")]
    if isinstance(given, Call) and given.name in ("list", "funs", "c"):
        functions = _scoped_functions(given)
    if functions[1:]:  # a later function must not take the columns that an earlier one makes
        frame = call.scope.fork().translate(call.code(".tbl")).frame
        chosen = selection.names(call.scope, [columns], frame)
        columns = r_code.call("c", *(Name(each) for each in chosen if each not in frame.groups))
    steps = [rewriting.in_package("dplyr::across", columns, f, *call.dots) for f in functions]
    return rewriting.same_as(
        call.scope, rewriting.in_package(f"dplyr::{verb}", call.code(".tbl"), *steps)
    )
