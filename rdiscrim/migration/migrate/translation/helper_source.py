"""The source of the helpers in program_helpers.py, for copying into a program or an example."""

from __future__ import annotations

import ast
import functools
from pathlib import Path

from rdiscrim.migration.migrate.translation.python_code import names_in


@functools.cache
def helper_sources() -> dict[str, str]:
    text = Path(__file__).with_name("program_helpers.py").read_text(encoding="utf-8")
    functions = (node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef))
    return {node.name: ast.get_source_segment(text, node) or "" for node in functions}


def helpers_for(code: str) -> list[str]:
    """The source of each helper that the code calls, directly or through another."""
    sources, used = helper_sources(), names_in(code)
    found = set[str]()
    while wanted := (used & sources.keys()) - found:
        found |= wanted
        used |= names_in("\n".join(sources[name] for name in wanted))
    return [source for name, source in sources.items() if name in found]
