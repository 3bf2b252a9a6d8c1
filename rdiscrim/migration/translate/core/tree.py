"""Building Python's syntax tree.

A name that a template spells out belongs to a library. It is marked until the `link` pass, so that
it is never taken for one of the script's variables.
"""

from __future__ import annotations

import ast
import copy
import keyword
import math
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

LIBRARY = "@"
TRAILING = "\x01"  # begins a comment that belongs at the end of the line before it

_HOLE = "hole_"


def as_node(part: Any) -> ast.expr:
    """A node, a value's node, or the literal of plain data."""
    part = getattr(part, "node", part)
    if isinstance(part, ast.expr):
        return part
    if isinstance(part, list | tuple):
        items = list(map(as_node, part))
        return (
            ast.List(items, ast.Load()) if isinstance(part, list) else ast.Tuple(items, ast.Load())
        )
    if isinstance(part, dict):
        return ast.Dict(list(map(as_node, part)), list(map(as_node, part.values())))
    if isinstance(part, int | float) and part < 0:
        return ast.UnaryOp(ast.USub(), as_node(-part))
    if isinstance(part, float) and not math.isfinite(part):
        return py("np.nan" if math.isnan(part) else "np.inf")
    return ast.Constant(part)


class _Filling(ast.NodeTransformer):
    def __init__(self, parts: Sequence[Any]) -> None:
        self.parts = parts

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if node.id.startswith(_HOLE):
            return as_node(self.parts[int(node.id.removeprefix(_HOLE))])
        return name(LIBRARY + node.id)


def statement(template: str, *parts: Any) -> ast.stmt:
    """The template's tree, with a part in each `{}`."""
    source = template.format(*(f"{_HOLE}{at}" for at in range(len(parts))))
    return _Filling(parts).visit(ast.parse(source).body[0])


def py(template: str, *parts: Any) -> ast.expr:
    """`statement` for an expression: `py("{}.sum(axis={})", x, 1)`."""
    found = statement(f"({template})", *parts)
    assert isinstance(found, ast.Expr)
    return found.value


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, ast.Load())


def is_identifier(text: str) -> bool:
    is_normal = unicodedata.is_normalized("NFKC", text)
    return text.isidentifier() and is_normal and not keyword.iskeyword(text)


def call(function: str | ast.expr, /, *arguments: Any, **named: Any) -> ast.Call:
    """Names that are no Python identifiers are passed as `**{...}`."""
    if all(map(is_identifier, named)) and "self" not in named:
        keywords = [ast.keyword(key, as_node(part)) for key, part in named.items()]
    else:
        keywords = [ast.keyword(None, as_node(named))]
    callee = py(function) if isinstance(function, str) else function
    return ast.Call(callee, list(map(as_node, arguments)), keywords)


def attribute(owner: Any, field: str) -> ast.Attribute:
    return ast.Attribute(as_node(owner), field, ast.Load())


def method(owner: Any, field: str, /, *arguments: Any, **named: Any) -> ast.Call:
    return call(attribute(owner, field), *arguments, **named)


def arguments_of(node: ast.AST, function: str) -> list[ast.expr] | None:
    """The arguments, if the node calls this library function without keywords."""
    if not isinstance(node, ast.Call) or node.keywords:
        return None
    owner, _, last = function.rpartition(".")
    callee = node.func
    if owner and isinstance(callee, ast.Attribute) and callee.attr == last:
        callee, last = callee.value, owner
    elif owner:
        return None
    return node.args if isinstance(callee, ast.Name) and callee.id == LIBRARY + last else None


def library_function(node: ast.AST) -> str:
    """The name of the twin that the node calls, if it calls one."""
    callee = node.func if isinstance(node, ast.Call) else None
    is_twin = isinstance(callee, ast.Name) and callee.id.startswith(LIBRARY)
    return getattr(callee, "id", "").removeprefix(LIBRARY) if is_twin else ""


def shifted(part: Any, by: int) -> ast.expr:
    """A number plus `by`, with what is written out added up."""
    node = as_node(part)
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return as_node(node.value + by)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        right = getattr(node.right, "value", None)
        if type(right) is int:
            by += right if isinstance(node.op, ast.Add) else -right
            node = node.left
    return py("{} + {}" if by > 0 else "{} - {}", node, abs(by)) if by else node


def is_simple(node: ast.expr) -> bool:
    """Whether it may be written twice: a literal, a variable, or one's column or field."""
    if isinstance(node, ast.Subscript):
        return is_simple(node.value) and isinstance(node.slice, ast.Constant)
    if isinstance(node, ast.Attribute):
        return is_simple(node.value)
    return isinstance(node, ast.Name | ast.Constant)


def signature(parameters: Mapping[str, ast.expr | None]) -> ast.arguments:
    """Each parameter with its default, if it has one. One that begins with * takes the rest."""
    first = list(takewhile(lambda each: not each.startswith("*"), parameters))
    rest, *named = list(parameters)[len(first) :] or [""]
    return ast.arguments(
        posonlyargs=[],
        args=list(map(ast.arg, first)),
        vararg=ast.arg(rest[1:]) if rest else None,
        kwonlyargs=list(map(ast.arg, named)),
        kw_defaults=[parameters[each] for each in named],
        kwarg=None,
        defaults=[default for each in first if (default := parameters[each])],
    )


def definition(function: str, parameters: ast.arguments, body: list[ast.stmt]) -> ast.FunctionDef:
    found = ast.parse("def f(): pass").body[0]
    assert isinstance(found, ast.FunctionDef)
    found.name, found.args, found.body = function, parameters, block(body)
    return found


def comment(text: str) -> ast.stmt:
    """Python's tree has no comments, so one stands in it as a name."""
    return ast.Expr(name(" ".join(text.replace("\0", "").splitlines())))


def is_comment(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and getattr(node.value, "id", "").startswith("#")


def block(body: list[ast.stmt]) -> list[ast.stmt]:
    return [*body, ast.Pass()] if all(map(is_comment, body)) else body


def long_text(text: str) -> ast.expr:
    """Text of several lines in triple quotes, if it reads back unchanged that way."""
    quoted = f'{"r" if chr(92) in text else ""}"""{text}"""'
    is_plain = text.replace("\n", "").replace("\t", "").isprintable() and '"""' not in text
    suits = "\n" in text and is_plain and not text.endswith(('"', "\\"))
    return name(quoted) if suits else ast.Constant(text)


def walk(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield from ast.walk(node)


def names_in(*nodes: ast.AST) -> set[str]:
    return {node.id for node in walk(nodes) if isinstance(node, ast.Name)}


def source(body: Sequence[ast.stmt]) -> str:
    return ast.unparse(ast.fix_missing_locations(ast.Module(list(body), [])))


def own_source(body: Sequence[ast.stmt]) -> str:
    """Valid Python for a tree that is not linked, in which no library's name is the script's."""
    body = copy.deepcopy(list(body))
    for node in walk(body):
        if isinstance(node, ast.Name) and node.id.startswith(LIBRARY):
            node.id = "__library__"
    return source(body)
