"""The names that templates spell out, made to mean the libraries' own."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterable, Iterator, Sequence, Set

from rdiscrim import base
from rdiscrim.migration.translate.core import tree


def _own_names(nodes: Iterable[ast.AST], into_functions: bool) -> set[str]:
    """The script's names in this code, and not the libraries'."""
    found, waiting = set[str](), list(nodes)
    while waiting:
        node = waiting.pop()
        name = next((getattr(node, key) for key in ("id", "name") if hasattr(node, key)), "")
        found.add(node.arg if isinstance(node, ast.arg) else name)
        if into_functions or not isinstance(node, ast.FunctionDef | ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return found


def top_level_names(body: Sequence[ast.stmt]) -> set[str]:
    return _own_names(body, into_functions=False)


def _spellings(nodes: Iterable[ast.AST], taken: Set[str]) -> Iterator[tuple[ast.Name, str]]:
    """Where the script has a variable of a twin's name, the twin is written as `base.name`."""
    waiting = list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from _spellings(ast.iter_child_nodes(node), taken | _own_names([node], True))
        elif isinstance(node, ast.Name) and node.id.startswith(tree.LIBRARY):
            name = node.id.removeprefix(tree.LIBRARY)
            yield node, f"base.{name}" if name in taken and name in base.__all__ else name
        else:
            waiting += ast.iter_child_nodes(node)


def linked(body: Sequence[ast.stmt], taken: Set[str]) -> list[ast.stmt]:
    """A copy that is plain Python. `taken` are the script's names at the top level."""
    body = copy.deepcopy(list(body))
    for node, name in list(_spellings(body, taken)):
        node.id = name
    return body


def library_names(body: Sequence[ast.stmt], taken: Set[str] = frozenset()) -> set[str]:
    """Those in a tree that is not linked yet, as they will be spelled."""
    return {name for _, name in _spellings(body, taken)}
