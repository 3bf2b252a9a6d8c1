"""What a statement's Python calls: the script's own functions, and R."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from dataclasses import dataclass, field

from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.script import Definition, Script
from rdiscrim.migration.translate.core.value import RCall


@dataclass
class Parts:
    """`functions` has each `def` that is reached, or None for a function that a twin stands for."""

    functions: dict[Definition, list[ast.FunctionDef | None]] = field(default_factory=dict)
    r_calls: list[RCall] = field(default_factory=list)

    @property
    def global_definitions(self) -> list[ast.stmt]:
        return [
            each
            for function, found in self.functions.items()
            if function.is_global
            for each in found
            if each
        ]


def parts_of(body: Sequence[ast.stmt], script: Script) -> Parts:
    found, waiting = Parts(), list(body)
    while waiting:
        for node in tree.walk([waiting.pop(0)]):
            if node in script.r_calls:
                found.r_calls.append(script.r_calls[node])
            if node in script.own_calls:
                function, version = script.own_calls[node]
                if version not in found.functions.setdefault(function, []):
                    found.functions[function].append(version)
                    waiting += [version] if version and function.is_global else []
    return found
