"""Python source text."""

from __future__ import annotations

import ast
import keyword
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

NOT_CONSTANT = object()
_NEEDLESS_ARRAY = re.compile(
    r"np\.array\((\w+\.shape)\)|(.*\.(?:columns|categories))\.to_numpy\(dtype=object\)"
)


def parsed(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


class _Simplifier(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """`5 + 1`, as the end of a range gives it."""
        self.generic_visit(node)
        left, right = (getattr(side, "value", None) for side in (node.left, node.right))
        is_step = isinstance(node.op, ast.Add | ast.Sub) and type(right) is int and right == 1
        if is_step and type(left) is int and left > 0:
            return ast.Constant(left + 1 if isinstance(node.op, ast.Add) else left - 1)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        """The sum of a diagonal is the trace."""
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "sum" and not node.keywords:
            table = arguments_of(ast.unparse(node.func.value), "diagonal")
            return parsed(f"np.trace({table[0]})") if table else node
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """One element of a shape, or one label, needs no array."""
        self.generic_visit(node)
        if isinstance(node.slice, ast.Constant):
            wrapped = _NEEDLESS_ARRAY.fullmatch(ast.unparse(node.value))
            node.value = parsed(wrapped[1] or wrapped[2]) if wrapped else node.value
        return node


def tidy(code: str) -> str:
    """The code without needless parentheses and steps."""
    return ast.unparse(_Simplifier().visit(ast.parse(code)))


def printing_of(code: str) -> str:
    wrapped = _NEEDLESS_ARRAY.fullmatch(code)
    return f"print({wrapped[1] if wrapped and wrapped[1] else code})"


def literal(value: Any) -> str:
    if isinstance(value, float):
        if not math.isfinite(value):
            return {"nan": "np.nan", "inf": "np.inf", "-inf": "-np.inf"}[str(value)]
        if value.is_integer() and abs(value) < 1e15:
            return repr(int(value))
    return repr(value)


def constant_of(code: str) -> Any:
    """The value of a literal, or of an array of literals as a list."""
    try:
        return ast.literal_eval(bare_list(code))
    except (ValueError, TypeError):
        return NOT_CONSTANT


def arguments_of(code: str, function: str) -> list[str] | None:
    """The arguments, if the code is a call to this function with no keywords."""
    node = parsed(code)
    if isinstance(node, ast.Call) and ast.unparse(node.func) == function and not node.keywords:
        return [ast.unparse(argument) for argument in node.args]
    return None


def bare_list(code: str) -> str:
    """`[1, 2]` for `np.array([1, 2])`, where a list will do."""
    arguments = arguments_of(code, "np.array")
    return arguments[0] if arguments and isinstance(parsed(arguments[0]), ast.List) else code


def shifted(code: str, by: int) -> str:
    """Code for a number plus `by`, with constants added up."""
    node, constant = parsed(code), constant_of(code)
    if isinstance(constant, list):
        return repr([each + by for each in constant])
    if constant is not NOT_CONSTANT:
        return repr(constant + by)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        right = constant_of(ast.unparse(node.right))
        if type(right) is int:
            code, by = (
                ast.unparse(node.left),
                by + (right if isinstance(node.op, ast.Add) else -right),
            )
    return tidy(f"({code}) {'+' if by > 0 else '-'} {abs(by)}") if by else code


def is_identifier(name: str) -> bool:
    return (
        name.isidentifier()
        and unicodedata.is_normalized("NFKC", name)
        and not keyword.iskeyword(name)
    )


def keywords(pairs: Iterable[tuple[str, Any]]) -> str:
    """Keyword arguments, whatever their names are."""
    pairs = list(pairs)
    if all(is_identifier(name) and name != "self" for name, _ in pairs):
        return ", ".join(f"{name}={code}" for name, code in pairs)
    return f"**{dictionary(pairs)}"


def dictionary(pairs: Iterable[tuple[str, Any]]) -> str:
    return "{" + ", ".join(f"{name!r}: {code}" for name, code in pairs) + "}"


def listed(parts: Iterable[Any]) -> str:
    return ", ".join(f"{part}" for part in parts)


def indented(lines: list[str]) -> list[str]:
    has_code = any(not line.lstrip().startswith("#") for line in lines)
    return [f"    {line}" for line in (lines if has_code else [*lines, "pass"])]


def names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


_MAKERS = re.compile(
    "array|zeros|full|repeat|tile|arange|linspace|where|concatenate|column_stack|vstack|concat|"
    "copy|astype|assign|eye|put|combine|as_factor|read_csv|read_table|read_excel|iris|rnorm|runif|"
    "sample|table|scale|side_by_side|stack_rows|as_matrix|all_pairs|to_frame|in_steps|from_to"
)


def makes_new_value(code: str) -> bool:
    """Whether the result surely shares its cells with no variable."""
    node = parsed(code)
    if isinstance(node, ast.Attribute | ast.Subscript):  # pandas 2 warns of changes to any part
        return False
    if not isinstance(node, ast.Call):
        return not isinstance(node, ast.Name | ast.IfExp)
    owner, _, function = ast.unparse(node.func).rpartition(".")
    if function in ("no_na", "DataFrame", "Series") and node.args:
        return makes_new_value(ast.unparse(node.args[0]))
    if function in ("reshape", "ravel"):
        return makes_new_value(owner)
    return bool(_MAKERS.fullmatch(function))
