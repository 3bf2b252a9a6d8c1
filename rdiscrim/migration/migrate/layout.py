"""Laying out a program's text as ruff does."""

from __future__ import annotations

import ast
import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence

WIDTH = 100

_BETWEEN_CELLS = "__between_cells__ = None"
_RUFF_OPTIONS = ("--isolated", "--config=src=[]", "--no-cache", "--quiet", "-")
_LONE_ITEM = re.compile(r' +(-?[\d.]+(e-?\d+| / \d+)?|np\.nan|None|True|False|"[^"\\]{0,20}"),')


def _ruff(source: str, *arguments: str) -> str:
    command = [sys.executable, "-m", "ruff", *arguments, *_RUFF_OPTIONS]
    done = subprocess.run(command, input=source.encode(), capture_output=True, check=True)
    return done.stdout.decode().replace("\r\n", "\n")


def _with_data_filled_in(source: str) -> str:
    """The formatter gives each number of a long vector a line. This fills the lines again."""
    lines, filled = source.split("\n"), list[str]()
    statements = [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr | ast.Return)
    ]
    for node in statements:
        if (
            sum(bool(_LONE_ITEM.fullmatch(line)) for line in lines[node.lineno : node.end_lineno])
            > 8
        ):
            lines[(node.end_lineno or 0) - 1] += "  # fmt: skip"
            for at in range(node.lineno, node.end_lineno or 0):
                lines[at] += "\0" if _LONE_ITEM.fullmatch(lines[at]) else ""
    for line in lines:
        if (
            line.endswith("\0")
            and filled[-1].endswith("\0")
            and len(filled[-1]) + len(line.strip()) <= WIDTH
        ):
            line = f"{filled.pop()[:-1]} {line.strip()}"
        filled.append(line)
    return "\n".join(filled).replace("\0", "")


def cells_formatted(cells: Sequence[str], own_modules: Sequence[str]) -> list[str]:
    """A notebook's cells of code, in which no remark for ruff is of any use."""
    text = formatted(f"\n{_BETWEEN_CELLS}\n".join(cells), own_modules)
    return [cell.strip() for cell in re.sub("  # noqa: .*", "", text).split(_BETWEEN_CELLS)]


def formatted(source: str, own_modules: Sequence[str] = ()) -> str:
    """Sorted imports and ruff's layout. What ruff dislikes in the script's own code is marked."""
    ours = f"--config=lint.isort.known-first-party={json.dumps(own_modules, ensure_ascii=False)}"
    source = _ruff(source, "check", "--select=I", "--fix-only", ours)
    source = _with_data_filled_in(_ruff(source, "format", f"--line-length={WIDTH}"))
    lines, codes = source.split("\n"), defaultdict[int, set[str]](set)
    for finding in json.loads(_ruff(source, "check", "--exit-zero", "--output-format=json", ours)):
        codes[finding["noqa_row"] - 1].add(finding["code"])
    for at, found in codes.items():
        lines[at] += f"  # noqa: {', '.join(sorted(found))}"
    return "\n".join(lines)
