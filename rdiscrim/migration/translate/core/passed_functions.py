"""A function that is given to one of the script's, as a parameter of the `def`.

The body is translated for the function that was given. Where each use of it came out as a plain
call of one Python function, that is what callers pass. Otherwise the `def` has no such parameter.
"""

from __future__ import annotations

import ast
from dataclasses import replace

from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.scope import Scope
from rdiscrim.migration.translate.core.value import Value
from rdiscrim.rlang.r_code import Call


class NoParameter(Exception):
    """No one Python function stands for what was given as `name`."""

    def __init__(self, name: str) -> None:
        self.name = name


def as_parameter(scope: Scope, name: str, callee: ast.expr) -> ast.expr:
    """What to write for a Python function that the variable `name` stands for."""
    if name not in scope.callees:
        return callee
    known = scope.callees[name] = scope.callees[name] or callee
    if ast.dump(known) != ast.dump(callee):
        raise NoParameter(name)
    return tree.name(name)


def called(scope: Scope, name: str, call: Call, value: Value) -> Value:
    """`value` is the translation of a `call` of the variable `name`."""
    node = value.node
    if name not in scope.callees:
        return value
    if not isinstance(node, ast.Call) or not tree.is_simple(node.func) or value.r_call:
        raise NoParameter(name)
    is_method = tree.names_in(node.func) & {each.python for each in scope.variables.values()}
    if is_method and node not in scope.script.own_calls:
        raise NoParameter(name)
    if len(node.args) + len(node.keywords) != len(call.arguments):
        raise NoParameter(name)
    if node in scope.script.own_calls:
        scope.script.own_calls[node.func] = scope.script.own_calls[node]
    callee = as_parameter(scope, name, node.func)
    return replace(value, node=ast.Call(callee, node.args, node.keywords), where_true=None)
