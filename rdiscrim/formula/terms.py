"""R's formula algebra: from a right-hand side to an ordered list of terms."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.syntax import Node, name_node, parse_formula

MOST_TERMS = 10_000
_MOST_PRODUCTS = 2_000_000


@dataclass(frozen=True, eq=False)
class Terms:
    """`variables[0]` is the response. A term is a set of variables, held as a bit mask."""

    variables: tuple[Node, ...]
    terms: tuple[int, ...]
    intercept: bool
    repeats_response: bool

    def labels(self) -> list[str]:
        return [":".join(self.variables[i].text for i in members(term)) for term in self.terms]

    def right_side(self) -> str:
        """The terms in full, as R's `update` writes them."""
        return (" + ".join(self.labels()) or "1") + ("" if self.intercept else " - 1")


def members(term: int) -> Iterator[int]:
    while term:
        yield (term & -term).bit_length() - 1
        term &= term - 1


def _distinct(*lists: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(term for terms in lists for term in terms))


class _Expansion:
    def __init__(self, response: Node, dot: tuple[str, ...]) -> None:
        self.variables = {response.text: (0, response)}
        self.dot = dot
        self.intercept = True
        self.products = 0

    def variable(self, node: Node) -> int:
        return 1 << self.variables.setdefault(node.text, (len(self.variables), node))[0]

    def cross(self, left: list[int], right: list[int], node: Node) -> list[int]:
        if not left or not right:
            raise RDiscrimError(
                f"invalid model formula: one side of '{node.text:.80}' has no terms."
            )
        self.spend(len(left) * len(right), node)
        terms = _distinct(a | b for a in left for b in right)
        if len(terms) > MOST_TERMS:
            raise self.too_many(node)
        return terms

    def spend(self, work: int, node: Node) -> None:
        self.products += work
        if self.products > _MOST_PRODUCTS:
            raise self.too_many(node)

    @staticmethod
    def too_many(node: Node) -> RDiscrimError:
        return RDiscrimError(
            f"'{node.text:.80}' expands to too many terms (the limit is {MOST_TERMS}). "
            "Use fewer or lower interactions."
        )

    def expand(self, node: Node, adding: bool = True) -> list[int]:
        if node.kind == "group":
            return self.expand(node.parts[0], adding)
        if node.kind == "constant" and node.text in ("0", "1"):
            self.intercept = adding == (node.text == "1")
            return []
        if node.kind == "unary" and node.value in "+-":
            terms = self.expand(node.parts[0], adding == (node.value == "+"))
            return terms if node.value == "+" else []
        if node.text == ".":
            self.spend(len(self.dot), node)
            return [self.variable(name_node(name)) for name in self.dot]
        if node.kind == "constant":
            raise RDiscrimError(
                f"invalid term {node.text:.80} in the model formula. Put a column's name in "
                "`backticks`, and arithmetic inside I()."
            )
        if node.kind != "chain" or node.tags[0] not in ("+", "-", "*", "/", ":", "^", "%in%"):
            return [self.variable(node)]
        if node.tags[0] in "+-":
            return self.add_up(node, adding)
        terms = self.expand(node.parts[0], adding)
        for operator, part in zip(node.tags, node.parts[1:], strict=True):
            if operator == "^":
                terms = self.power(terms, part, node)
            else:
                terms = self.combine(terms, operator, self.expand(part, adding), node)
        return terms

    def add_up(self, node: Node, adding: bool) -> list[int]:
        terms: dict[int, None] = {}
        for operator, part in zip(("+", *node.tags), node.parts, strict=True):
            for term in self.expand(part, adding == (operator == "+")):
                if operator == "+":
                    terms[term] = None
                else:
                    terms.pop(term, None)
        return list(terms)

    def combine(self, left: list[int], operator: str, right: list[int], node: Node) -> list[int]:
        if operator == ":":
            return self.cross(left, right, node)
        if operator == "*":
            return _distinct(left, right, self.cross(left, right, node))
        if operator == "/":
            return _distinct(left, self.cross(self.union(left), right, node))
        if operator == "%in%":
            return self.cross(left, self.union(right), node)
        raise RDiscrimError(f"invalid model formula: put '{node.text:.80}' inside I().")

    @staticmethod
    def union(terms: list[int]) -> list[int]:
        return [functools.reduce(int.__or__, terms)] if terms else []

    def power(self, base: list[int], exponent: Node, node: Node) -> list[int]:
        if not isinstance(exponent.value, int | float) or not 1 <= exponent.value <= 1000:
            raise RDiscrimError(
                f"invalid power in formula: '{node.text:.80}'. For arithmetic write "
                f"I({node.text:.80})."
            )
        terms = base
        for _ in range(int(exponent.value) - 1):
            terms = self.cross(base, terms, node)
        return terms


def expand(response: Node, right: Node, dot: tuple[str, ...]) -> Terms:
    """The terms of `right`, lowest order first; `dot` names the columns that `.` stands for."""
    expansion = _Expansion(response, dot)
    terms = sorted(expansion.expand(right), key=int.bit_count)
    if len(terms) > max(MOST_TERMS, len(expansion.variables)):
        raise expansion.too_many(right)
    if any(term & 1 for term in terms if term != 1):
        raise RDiscrimError(
            f"the response {response.text} cannot be part of a predictor. Remove it."
        )
    kept = tuple(term for term in terms if term != 1)
    variables = tuple(node for _, node in expansion.variables.values())
    frames = {
        part.tags[0] for v in variables for part in v.walk() if part.kind == "name" and part.tags
    }
    if len(frames) > 1:
        raise RDiscrimError(
            f"the formula takes columns from several frames ({', '.join(sorted(frames))}). "
            "Put them in one, and pass it as data."
        )
    return Terms(variables, kept, expansion.intercept, 1 in terms)


@functools.lru_cache(maxsize=64)
def terms_of(formula: str, columns: tuple[str, ...]) -> Terms:
    """The terms of a formula on data with these columns."""
    response, right = parse_formula(formula)
    on_left = {node.value for node in response.walk() if node.kind == "name"}
    return expand(response, right, tuple(name for name in columns if name not in on_left))


def updated(old: Terms, formula: str) -> str:
    """R's `update.formula`: on each side of `formula`, `.` stands for that side of the old one."""
    response, right = parse_formula("." + formula if formula.lstrip().startswith("~") else formula)

    def written(node: Node, dot: str) -> str:
        if node.kind == "chain":
            operators = zip(("", *node.tags), node.parts, strict=True)
            return " ".join(f"{operator} {written(part, dot)}" for operator, part in operators)
        if node.kind in ("group", "unary"):
            return f"{node.value or ''}({written(node.parts[0], dot)})"
        return dot if node.text == "." else node.text

    left = old.variables[0].text if response.text == "." else response.text
    new = expand(*parse_formula(f"{left} ~ {written(right, f'({old.right_side()})')}"), ())
    return f"{left} ~ {new.right_side()}"
