"""The names that templates spell out, made to mean the libraries' own."""

from __future__ import annotations

import ast
import copy
from collections.abc import Collection, Sequence

from rdiscrim import base
from rdiscrim.migration.translate.core import tree


def linked(body: Sequence[ast.stmt], variables: Collection[str]) -> list[ast.stmt]:
    """A copy in which a twin whose name the script uses itself is written as `base.name`."""
    body = copy.deepcopy(list(body))
    for node in tree.walk(body):
        if isinstance(node, ast.Name) and node.id.startswith(tree.LIBRARY):
            name = node.id.removeprefix(tree.LIBRARY)
            node.id = f"base.{name}" if name in variables and name in base.__all__ else name
    return body


def library_names(body: Sequence[ast.stmt]) -> set[str]:
    """Those in a tree that is not linked yet."""
    return {name[1:] for name in tree.names_in(*body) if name.startswith(tree.LIBRARY)}
