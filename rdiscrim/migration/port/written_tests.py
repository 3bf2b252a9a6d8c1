"""Reading a port's test file, without running it, for its port, its data and what it tests."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from pathlib import Path

from rdiscrim.comparison.measures import TOLERANCE
from rdiscrim.errors import RDiscrimError

_PARAMETERS = ("port", "recording", "tolerance", "timeout")


@dataclass(frozen=True)
class WrittenTests:
    path: Path
    port: Path
    recording: Path
    tolerance: float
    timeout: float
    labels: frozenset[str]


def _calls(tree: ast.AST, function: str) -> list[ast.Call]:
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return [call for call in calls if ast.unparse(call.func).rpartition(".")[2] == function]


def _path(node: ast.expr, here: Path) -> Path:
    if isinstance(node, ast.Name) and node.id == "HERE":
        return here
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        return Path(_path(node.left, here), ast.literal_eval(node.right))
    raise ValueError(node)


def read_tests(path: Path) -> WrittenTests:
    try:
        tree = ast.parse(path.read_bytes())
        (call,) = _calls(tree, "RecordedPort")
        given = dict(zip(_PARAMETERS, call.args, strict=False))
        given |= {str(each.arg): each.value for each in call.keywords}
        return WrittenTests(
            path,
            _path(given["port"], path.parent),
            _path(given["recording"], path.parent),
            float(ast.literal_eval(given.get("tolerance", repr(TOLERANCE)))),
            float(ast.literal_eval(given.get("timeout", "300"))),
            frozenset(ast.literal_eval(each.args[0]) for each in _calls(tree, "assert_matches")),
        )
    except (SyntaxError, ValueError, LookupError, TypeError):
        raise RDiscrimError(
            f"{path} is not a port's tests as verify and migrate write them, with one "
            'RecordedPort(HERE / "port.py", HERE / "variables.json") and each name written out.'
        ) from None


def files_of_tests(place: Path) -> list[Path]:
    """The file itself, or the tests of ports below a folder, outside hidden folders."""
    if not place.is_dir():
        return [place]
    found = [
        path
        for path in sorted(place.rglob("test_*.py"))
        if not any(part.startswith(".") for part in path.relative_to(place).parts)
        and b"RecordedPort(" in path.read_bytes()
    ]
    if not found:
        raise RDiscrimError(f"{place} has no tests of a port, as verify and migrate write them.")
    return found
