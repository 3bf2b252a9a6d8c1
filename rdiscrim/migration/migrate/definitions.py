"""One `def` for each of the scripts' functions, however many calls and scripts use it."""

from __future__ import annotations

import ast
import functools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from rdiscrim.migration.migrate.outcomes import NOT_NEEDED, Outcome
from rdiscrim.migration.migrate.parts import parts_of
from rdiscrim.migration.run.run_records import Run, Statement
from rdiscrim.migration.translate.core import joins, own_calls, tree
from rdiscrim.migration.translate.core.in_r import NeededInR
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.script import Definition, Plan, Script
from rdiscrim.migration.translate.core.types import Type
from rdiscrim.migration.translate.core.value import Untranslatable
from rdiscrim.rlang.r_code import Call

UNCHECKED = "nothing calls it, so its translation is unchecked"

Place = tuple[Path, int, str]
Translated = tuple[Script, list[Outcome]]


def files_of(run: Run) -> dict[str, Path]:
    """The file that each statement's `file` names."""
    sourced = {asked: path for each in run.statements for asked, path in each.files if path}
    names = dict.fromkeys(each.file for each in run.statements)
    return {name: sourced.get(name, run.script.parent / name).resolve() for name in names}


def place_of(statement: Statement, files: dict[str, Path]) -> Place:
    """The same for a statement in every script that sources it."""
    return files[statement.file], statement.line, statement.text


def translate_uncalled(script: Script, outcomes: list[Outcome], which: Iterable[Outcome]) -> None:
    """Give each of these functions a `def`, as well as those it calls, if that needs no R."""
    by_function = {each.translation.defines: each for each in outcomes}
    for outcome in which:
        function, script.plan = outcome.translation.defines, Plan()
        assert function
        variables = outcomes[-1].translation.variables | outcome.translation.variables
        script.statement = outcome.statement
        try:
            call = own_calls.unchecked_call(Scope(script, variables), function)
        except (Untranslatable, NeededInR):
            continue
        parts = parts_of([ast.Expr(call.node)], script)
        for reached, versions in () if parts.r_calls else parts.functions.items():
            if owner := by_function.get(reached):
                owner.body = list(dict.fromkeys([*owner.body, *filter(None, versions)]))
                owner.reason = UNCHECKED if owner.status == NOT_NEEDED else owner.reason


class Definitions:
    """Names each function's translations, so that those with the same code are one `def`."""

    def __init__(self, scripts: Sequence[Translated]) -> None:
        self.at: dict[Place, dict[str, ast.FunctionDef]] = defaultdict(dict)
        self._given: dict[Place, list[dict[str, Type]]] = defaultdict(list)
        self._code: dict[Place, Call] = {}
        self._merged: dict[ast.FunctionDef, ast.FunctionDef] = {}
        for script, outcomes in scripts:
            self._script, self._files = script, files_of(script.run)
            for outcome in outcomes:
                if function := outcome.translation.defines:
                    versions = (v for v in outcome.body if isinstance(v, ast.FunctionDef))
                    by_name = {self._one(function, each).name: each for each in versions}
                    outcome.body = list(by_name.values())
                else:
                    self._name_calls(outcome.body)

    def _name_calls(self, body: list[ast.stmt]) -> None:
        for node in tree.walk(body):
            function, version = self._script.own_calls.get(node, (None, None))
            callee = node.func if isinstance(node, ast.Call) else node
            if function and version and function.is_global and isinstance(callee, ast.Name):
                callee.id = self._one(function, version).name

    def _one(self, function: Definition, version: ast.FunctionDef) -> ast.FunctionDef:
        if version not in self._merged:
            self._name_calls(version.body)
            place = place_of(function.statement, self._files)
            known, name = self.at[place], self._script.python_name(function.name)
            code = self._script.code_of(version)
            if code not in known:
                taken = [each.name for each in known.values()]
                version.name = self._script.new_name(name, taken) if known else name
            self._merged[version] = known.setdefault(code, version)
            self._script.rename(version, known[code].name)
            self._given[place] += function.versions.get(version, ())
            self._code[place] = function.code
        return self._merged[version]

    def common_arguments(self) -> dict[Call, dict[str, Type]]:
        """For each function that has several `def`s, what holds of all its arguments."""
        found = {}
        for place in (place for place, known in self.at.items() if len(known) > 1):
            calls = self._given[place]
            found[self._code[place]] = {
                name: functools.reduce(joins.widened, (c[name] for c in calls if name in c))
                for name in {name for call in calls for name in call}
            }
        return found
