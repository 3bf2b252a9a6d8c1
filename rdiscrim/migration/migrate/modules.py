"""A Python module for each sourced file that can stand by itself."""

from __future__ import annotations

import ast
import symtable
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rdiscrim.migration.migrate.definitions import Translated, files_of
from rdiscrim.migration.migrate.outcomes import FAILED_IN_R, LEFT_IN_R, NOT_NEEDED, PORTED, Outcome
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.script import Script
from rdiscrim.rlang.r_code import is_call


def _variables(outcomes: Sequence[Outcome]) -> set[str]:
    """The Python names that these statements assign."""
    found = {python for each in outcomes for python in each.translation.data}
    for outcome in outcomes:
        variables = outcome.translation.variables.values()
        found |= {each.python for each in variables if each.made_by is outcome.statement}
        found |= {each.name for each in outcome.body if isinstance(each, ast.FunctionDef)}
    return found


def globals_read(body: Sequence[ast.stmt]) -> set[str]:
    """The top-level variables that code reads or, from inside a function, assigns."""

    def read_in(table: symtable.SymbolTable) -> Iterator[str]:
        for symbol in table.get_symbols():
            is_inside = table.get_type() != "module"
            if symbol.is_global() and (symbol.is_referenced() or is_inside):
                yield symbol.get_name()
        for inner in table.get_children():
            yield from read_in(inner)

    stepped = (node.target for node in tree.walk(body) if isinstance(node, ast.AugAssign))
    table = symtable.symtable(tree.own_source(body), "<program>", "exec")
    return {*read_in(table), *tree.names_in(*stepped)}


@dataclass(eq=False)
class Module:
    """`outcomes` are the file's statements, with every `def` that some script uses."""

    file: Path
    script: Script
    outcomes: list[Outcome]
    name: str = ""

    @property
    def body(self) -> list[ast.stmt]:
        return [node for outcome in self.outcomes for node in outcome.body]

    @property
    def names(self) -> set[str]:
        return _variables(self.outcomes)

    @property
    def is_empty(self) -> bool:
        """As a file that only attaches packages or sources others is."""
        return not (self.names or any(each.body or each.setup for each in self.outcomes))

    @property
    def only_defines(self) -> bool:
        """Whether importing it does nothing that the program's first statements could change."""
        for outcome in self.outcomes:
            s = outcome.statement
            reads = s.files and not is_call(s.code, "source")
            acts = reads or s.outputs or s.seed or s.output or s.environment or outcome.r_calls
            sorts = not s.text.isascii()
            if outcome.body and not outcome.translation.defines and (acts or sorts):
                return False
        return True


def weightiest(same: Sequence[Outcome]) -> Outcome:
    """Of one statement's outcomes in several scripts, that which says most about it."""
    order = (FAILED_IN_R, LEFT_IN_R, PORTED, NOT_NEEDED)
    return min(same, key=lambda each: (order.index(each.status), not each.body))


def _merged(same: Sequence[Outcome]) -> Outcome | None:
    """One statement as all the scripts have it, unless its Python differs among them.

    Each script may spell the file's path in its own way, so the statement is the first one's.
    """
    if not same[0].translation.defines and len({tree.source(each.body) for each in same}) > 1:
        return None
    first = weightiest(same)
    versions = {getattr(node, "name", ""): node for each in same for node in each.body}
    body = (
        [versions[name] for name in sorted(versions)] if first.translation.defines else first.body
    )
    setup = max(each.setup for each in same)
    return replace(first, translation=same[0].translation, body=body, setup=setup)


def _without_idle_setup(merged: Iterable[Outcome]) -> list[Outcome]:
    """A module attaches R's packages only for its own calls to R. A program attaches its own."""
    outcomes = list(merged)
    if any(each.r_calls for each in outcomes):
        return outcomes
    return [each if each.translation.defines else replace(each, setup="") for each in outcomes]


def _stands_alone(file: Path, users: Sequence[Translated], modules: dict[Path, Module]) -> bool:
    """Whether it shares no variable with a script, but those that the script takes from it."""
    module, read = modules[file], globals_read(modules[file].body)
    if any(isinstance(node, ast.Global) for node in tree.walk(module.body)):
        return False
    for script, outcomes in users:
        files = files_of(script.run)
        others = [each for each in outcomes if files[each.statement.file] != file]
        own = [each for each in others if files[each.statement.file] not in modules]
        if read & _variables(own) or read & module.names & _variables(others):
            return False
        for statement in (
            each.statement for each in outcomes if is_call(each.statement.code, "source")
        ):
            pair = files[statement.file], *(path.resolve() for _, path in statement.files if path)
            is_nested = file in pair and script.run.script.resolve() not in pair
            if is_nested and not all(
                each in modules and modules[each].only_defines for each in pair
            ):
                return False
    return True


def modules_of(scripts: Sequence[Translated]) -> dict[Path, Module]:
    """Any other sourced file is written into each program that sources it."""
    users, copies = (
        defaultdict[Path, list[Translated]](list),
        defaultdict[Path, list[list[Outcome]]](list),
    )
    for script, outcomes in scripts:
        for name, file in files_of(script.run).items():
            if file != script.run.script.resolve():
                users[file].append((script, outcomes))
                copies[file].append([each for each in outcomes if each.statement.file == name])
    modules = {}
    for file, lists in copies.items():
        places = [[(each.statement.line, each.statement.text) for each in own] for own in lists]
        same = defaultdict[tuple[int, str], list[Outcome]](list)
        for outcome in (each for own in lists for each in own):
            same[outcome.statement.line, outcome.statement.text].append(outcome)
        has_stopped = any(set(own) != same.keys() for own in places)
        has_run_twice = any(len(set(own)) < len(own) for own in places)
        does_work = any(each.body and not each.translation.defines for each in lists[0])
        if has_stopped or (has_run_twice and does_work):
            continue
        merged = list(map(_merged, same.values()))
        if all(merged):
            modules[file] = Module(
                file, users[file][0][0], _without_idle_setup(filter(None, merged))
            )
    while entangled := [file for file in modules if not _stands_alone(file, users[file], modules)]:
        del modules[entangled[0]]
    return modules
