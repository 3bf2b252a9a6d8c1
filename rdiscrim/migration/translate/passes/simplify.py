"""Shorter Python that does the same."""

from __future__ import annotations

import ast

from rdiscrim.migration.translate.core import tree


def _is_field(node: ast.AST, *fields: str) -> bool:
    return isinstance(node, ast.Attribute) and node.attr in fields


def _columns_taken(part: ast.expr, frame: ast.expr) -> ast.expr | None:
    """The name or names, if the part is `frame[names]`."""
    if isinstance(part, ast.Subscript) and ast.dump(part.value) == ast.dump(frame):
        return part.slice if isinstance(part.slice, ast.Constant | ast.List | ast.Name) else None
    return None


def _without_rows(frame: ast.expr, mask: ast.expr) -> ast.expr | None:
    """`frame[mask]` by `dropna` or `drop_duplicates`."""
    match mask:
        case ast.Call(ast.Attribute(column, "notna")) if name := _columns_taken(column, frame):
            is_column = isinstance(getattr(name, "value", None), str)
            return tree.method(frame, "dropna", subset=name) if is_column else None
        case ast.UnaryOp(ast.Invert(), test) if parts := tree.arguments_of(test, "duplicated"):
            names = _columns_taken(parts[0], frame)
            return names and tree.method(frame, "drop_duplicates", names)
    parts = tree.arguments_of(mask, "complete_cases")
    if parts and ast.dump(parts[0]) == ast.dump(frame):
        return tree.method(frame, "dropna")
    names = _columns_taken(parts[0], frame) if parts else None
    return names and tree.method(frame, "dropna", subset=names)


class _Simplifier(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        """Printing a shape needs no array, and labels print alike as numbers and as text."""
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Attribute(x, "mask"), [ast.Call(ast.Attribute(same, "isna")), new]):
                if ast.dump(x) == ast.dump(same):
                    return tree.method(x, "fillna", new)
        parts = tree.arguments_of(node, "print") or []
        inner = tree.arguments_of(parts[0], "np.array") if len(parts) == 1 else None
        if inner and _is_field(inner[0], "shape"):
            node.args = inner
        if len(parts) == 1 and (labelled := tree.arguments_of(parts[0], "text_labels")):
            node.args = labelled[:1]
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        """Nor does one element of it. And pandas has words for leaving rows out."""
        self.generic_visit(node)
        if tree.is_simple(node.value) and (kept := _without_rows(node.value, node.slice)):
            return kept
        inner = tree.arguments_of(node.value, "np.array")
        if inner and _is_field(inner[0], "shape") and isinstance(node.slice, ast.Constant):
            node.value = inner[0]
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.UnaryOp(ast.Invert(), ast.Call(ast.Attribute(x, "isna"), parts)):
                return tree.method(x, "notna", *parts)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        """`x + 1 - 1`, as when R's positions are used as Python's."""
        self.generic_visit(node)
        step = getattr(node.right, "value", None)
        is_sum = isinstance(node.left, ast.BinOp) and tree.arguments_of(
            node.left.left, "np.flatnonzero"
        )
        if is_sum and type(step) is int and isinstance(node.op, ast.Sub):
            return tree.shifted(node.left, -step)
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        """`a or a`, from `a == TRUE || a == T`."""
        self.generic_visit(node)
        names = {getattr(each, "id", None) for each in node.values}
        return node.values[0] if len(names) == 1 and None not in names else node

    def visit_If(self, node: ast.If) -> ast.stmt:
        self.generic_visit(node)
        if (once := _negated(node.test)) and (twice := _negated(once)):
            node.test = twice
        return node


def _negated(node: ast.expr) -> ast.expr | None:
    return node.operand if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not) else None


def returning_directly(body: list[ast.stmt]) -> list[ast.stmt]:
    """A function's body without the last step of `x = f(x); return x`."""
    match body:
        case [*rest, ast.Assign([ast.Name(name)], value), ast.Return(ast.Name(returned))]:
            is_global = any(isinstance(each, ast.Global) for each in rest)
            return [*rest, ast.Return(value)] if name == returned and not is_global else body
    return body


def _is_one_less(node: ast.AST, name: str) -> bool:
    match node:
        case ast.BinOp(ast.Name(left), ast.Sub(), ast.Constant(1)):
            return left == name
    return False


class _WithoutSubtraction(ast.NodeTransformer):
    def __init__(self, differences: list[ast.AST]) -> None:
        self.differences = differences

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        return node.left if node in self.differences else self.generic_visit(node)


def counting_from_zero(loop: ast.For) -> ast.For | None:
    """A loop from 1 as one from 0, if its body takes 1 from its variable wherever it uses that."""
    name, parts = getattr(loop.target, "id", ""), list(tree.walk(loop.body))
    uses = [each for each in parts if name in (getattr(each, "id", 0), getattr(each, "arg", 0))]
    differences = [each for each in parts if _is_one_less(each, name)]
    if not uses or len(uses) != len(differences):
        return None
    bounds = tree.arguments_of(loop.iter, "range") or []
    if last := tree.arguments_of(loop.iter, "one_to"):
        numbers = tree.call("nonempty_range", *last)
    elif len(bounds) == 2 and getattr(bounds[0], "value", None) == 1:
        numbers = tree.call("range", tree.shifted(bounds[1], -1))
    else:
        return None
    body = [_WithoutSubtraction(differences).visit(each) for each in loop.body]
    return ast.For(loop.target, numbers, body, [])


def simplified(body: list[ast.stmt]) -> list[ast.stmt]:
    return [_Simplifier().visit(statement) for statement in body]


def returning_nothing(body: list[ast.stmt]) -> list[ast.stmt]:
    """For a function whose value is always None: a call that ends it is a statement of its own."""
    match body[-1]:
        case ast.Return(ast.Call() as call):
            return [*body[:-1], ast.Expr(call)]
        case ast.Try(tried, [], [], closing):
            return [*body[:-1], ast.Try(returning_nothing(tried), [], [], closing)]
    return body
