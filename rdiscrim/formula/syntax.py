"""The part of R's expression grammar that formulas and subsets use.

Every node carries its `text` as R would deparse it, which is also how model columns are named.
"""

from __future__ import annotations

import functools
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NoReturn

from rdiscrim.errors import RDiscrimError
from rdiscrim.rformat import number

MOST_CHARACTERS = 200_000
MOST_NESTING = 50

_NAME = r"(?:[^\W\d]|\.(?![0-9]))[\w.]*"
_TOKEN = re.compile(
    rf"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
    |(?P<name>{_NAME})|(?P<quoted>`(?:[^`\\]|\\.)+`)
    |(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<operator>%in%|%/%|%%|[<>=!]=|\*\*|[-+*/^:~!&|<>=$(),])|(?P<other>\S))""",
    re.VERBOSE | re.DOTALL,
)
RESERVED = frozenset([
    "if", "else", "repeat", "while", "function", "for", "next", "break", "in", "TRUE", "FALSE",
    "NULL", "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_character_", "NA_complex_",
])  # fmt: skip
_CONSTANTS = {"TRUE": True, "FALSE": False, "NA": None, "Inf": math.inf, "NaN": math.nan}
_LEVELS = ["~", "|", "&", "", "== != < > <= >=", "+ -", "* /", "%in% %% %/%", ":", "", "^"]
_BINARY = {op: level for level, ops in enumerate(_LEVELS) for op in ops.split()}
_UNARY = {"!": 3, "-": 9, "+": 9}
_TIGHT = ("/", "^", ":", "%%", "%/%")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(frozen=True, eq=False)
class Node:
    """One expression. A chain is a run of operators of one precedence, such as `a + b - c`.

    `value` is a column's name, a constant, a function's name or a unary operator. `tags` holds a
    chain's operators, a call's argument names, or the frame of `frame$column`.
    """

    kind: Literal["name", "constant", "call", "chain", "unary", "group"]
    text: str
    value: Any = None
    parts: tuple[Node, ...] = ()
    tags: tuple[str, ...] = ()

    def walk(self) -> Iterator[Node]:
        """Every node, inner ones first."""
        for part in self.parts:
            yield from part.walk()
        yield self


def _escaped(text: str, mark: str) -> str:
    text = text.replace("\\", "\\\\").replace(mark, "\\" + mark)
    for letter, char in _ESCAPES.items():
        text = text.replace(char, "\\" + letter)
    return mark + text + mark


def quote_text(text: str) -> str:
    return _escaped(text, '"')


def quote_name(name: str) -> str:
    """The name as R code, in backticks if it needs them."""
    plain = re.fullmatch(_NAME, name) and name not in RESERVED and name[0] != "_" and name != "."
    return name if plain else _escaped(name, "`")


def name_node(name: str) -> Node:
    return Node("name", quote_name(name), name)


def _unquote(token: str) -> str:
    return re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), token[1:-1], flags=re.DOTALL)


class _Parser:
    def __init__(self, source: str) -> None:
        self.source = source.rstrip()
        self.tokens = [
            (
                str(m.lastgroup),
                m[str(m.lastgroup)].replace("**", "^") if m["operator"] else m[0].lstrip(),
                m.end(),
            )
            for m in _TOKEN.finditer(self.source)
        ] + [("end", "", len(self.source))]
        self.at = 0
        self.depth = 0

    def peek(self, ahead: int = 0) -> str:
        kind, token, _ = self.tokens[min(self.at + ahead, len(self.tokens) - 1)]
        return token if kind == "operator" else ""

    def accept(self, operator: str) -> bool:
        found = self.peek() == operator
        self.at += found
        return found

    def fail(self) -> NoReturn:
        kind, token, end = self.tokens[self.at]
        plain = unicodedata.normalize("NFKC", token)
        hint = "Put a name with spaces or signs in `backticks`."
        if kind == "end":
            hint = "Something is missing at the end."
        elif token == "[":
            hint = "Only a variable can be indexed, and its ] must follow."
        elif token == "=":
            hint = "To compare, write ==."
        elif kind == "other" and plain != token and plain.isascii():
            hint = f"Type the half-width {plain} instead."
        elif token in ("&", "|") and self.tokens[self.at - 1][1] == token:
            hint = f"Write a single {token}."
        elif token in ("and", "or", "not"):
            hint = "R writes and, or and not as &, | and !."
        found = "end of input" if kind == "end" else f"'{token[:40]}'"
        raise RDiscrimError(
            f'unexpected {found} in "{self.source[max(0, end - 60) : end]}". {hint}'
        )

    def expression(self, least: int = 0) -> Node:
        self.depth += 1
        if self.depth > MOST_NESTING:
            raise RDiscrimError(
                f"the expression is nested more than {MOST_NESTING} deep. Simplify it."
            )
        node = self.operand()
        while (level := _BINARY.get(self.peek(), -1)) >= least:
            parts, operators, text = [node], [], [node.text]
            while _BINARY.get(operator := self.peek()) == level:
                self.at += 1
                parts.append(self.expression(level if operator == "^" else level + 1))
                operators.append(operator)
                text += [operator if operator in _TIGHT else f" {operator} ", parts[-1].text]
            node = Node("chain", "".join(text), None, tuple(parts), tuple(operators))
        self.depth -= 1
        return node

    def operand(self) -> Node:
        kind, token, _ = self.tokens[self.at]
        if kind in ("end", "other") or (kind == "operator" and token not in (*_UNARY, "(")):
            self.fail()
        self.at += 1
        if kind == "number":
            value = float(token.removesuffix("L"))
            if token.endswith("L") and value.is_integer() and value < 2**31:
                return Node("constant", str(int(value)), int(value))
            text = number(value, 15)
            return Node("constant", text if float(text) == value else repr(value), value)
        if kind == "text":
            return Node("constant", quote_text(_unquote(token)), _unquote(token))
        if kind == "operator" and token == "(":
            inner = self.expression()
            self.close()
            return Node("group", f"({inner.text})", None, (inner,))
        if kind == "operator":
            inner = self.expression(_UNARY[token])
            return Node("unary", token + inner.text, token, (inner,))
        if token in _CONSTANTS:
            return Node("constant", token, _CONSTANTS[token])
        name = _unquote(token) if kind == "quoted" else token
        if self.accept("("):
            return self.call(name)
        node = Node("name", ".", ".") if token == "." else name_node(name)
        start = self.tokens[self.at - 1][2] - len(token)
        if self.accept("$"):
            column = self.word()
            node = Node("name", f"{quote_name(name)}${quote_name(column)}", column, (), (name,))
        return self.indexed(start) if self.tokens[self.at][1] == "[" or self.peek() == "$" else node

    def indexed(self, start: int) -> Node:
        """A variable such as `d[, 1]` is the column that has this text as its name."""
        while self.tokens[self.at][1] == "[" or self.peek() == "$":
            if self.accept("$"):
                self.word()
            else:
                self.skip_brackets()
        text = self.source[start : self.tokens[self.at - 1][2]]
        return Node("name", text, text)

    def skip_brackets(self) -> None:
        depth = 0
        for at in range(self.at, len(self.tokens)):
            depth += {"[": 1, "]": -1}.get(self.tokens[at][1], 0)
            if depth == 0:
                self.at = at + 1
                return
        self.fail()

    def word(self) -> str:
        kind, token, _ = self.tokens[self.at]
        if kind not in ("name", "quoted", "text"):
            self.fail()
        self.at += 1
        return token if kind == "name" else _unquote(token)

    def close(self) -> None:
        if not self.accept(")"):
            self.fail()

    def call(self, function: str) -> Node:
        parts: list[Node] = []
        names = []
        while self.peek() != ")" and (not parts or self.accept(",")):
            names.append(self.word() if self.peek(1) == "=" else "")
            self.at += bool(names[-1])
            parts.append(self.expression(1))
        self.close()
        arguments = ", ".join(
            f"{quote_name(name)} = {part.text}" if name else part.text
            for name, part in zip(names, parts, strict=True)
        )
        return Node(
            "call", f"{quote_name(function)}({arguments})", function, tuple(parts), tuple(names)
        )


@functools.lru_cache(maxsize=256)
def parse(source: str) -> Node:
    """Parse one R expression."""
    if len(source) > MOST_CHARACTERS:
        raise RDiscrimError(f"the expression is longer than {MOST_CHARACTERS} characters. Use '.'.")
    parser = _Parser(source)
    node = parser.expression()
    if parser.tokens[parser.at][0] != "end":
        parser.fail()
    return node


def parse_formula(source: str) -> tuple[Node, Node]:
    """The two sides of a formula."""
    node = None if source.lstrip().startswith("~") else parse(source)
    if node is None or node.tags != ("~",) or node.kind != "chain":
        raise RDiscrimError(
            f"invalid formula {source!r:.80}: write the class column, one ~, and the predictors, "
            "as in 'Species ~ .'."
        )
    return node.parts[0], node.parts[1]
