"""The frozen design of a fitted formula, which turns any frame into R's model matrix."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.scope import Scope, not_found
from rdiscrim.formula.syntax import Node
from rdiscrim.formula.terms import MOST_TERMS, Terms, members, terms_of
from rdiscrim.formula.values import Numbers, to_factor, under_known_levels
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.frames import Frame
from rdiscrim.inputs.labels import Factor
from rdiscrim.inputs.matrix import Matrix, aligned, from_columns
from rdiscrim.rformat import label


@dataclass(frozen=True)
class Coding:
    """How one variable becomes columns. `levels` are a factor's, or a matrix's name suffixes."""

    kind: Literal["numeric", "factor", "ordered"]
    levels: tuple[Any, ...] = ("",)

    def suffixes(self, contrasts: bool) -> list[str]:
        if self.kind == "ordered" and contrasts:
            return [f".{'LQC'[d - 1]}" if d < 4 else f"^{d}" for d in range(1, len(self.levels))]
        return [label(level) for level in self.levels[contrasts and self.kind == "factor" :]]

    def columns(self, values: Array, contrasts: bool) -> list[Array]:
        """`values` are numbers, or a factor's codes."""
        if self.kind == "numeric":
            return [values] if values.ndim == 1 else list(values.T)
        k, gaps = len(self.levels), values < 0
        if self.kind == "ordered" and contrasts:
            table, upper = np.linalg.qr(
                np.polynomial.legendre.legvander(np.linspace(-1, 1, k), k - 1)
            )
            table *= np.sign(upper.diagonal()) * (np.abs(table) > 1e-14)  # zeros stay exact
            return [np.append(column, np.nan)[values] for column in table.T[1:]]
        # An indicator takes a byte a row, or two where it must hold NaN.
        indicators = (values == code for code in range(int(contrasts), k))
        if not gaps.any():
            return list(indicators)
        return [np.where(gaps, np.float16(np.nan), each) for each in indicators]


@dataclass(frozen=True, eq=False)
class Design:
    """A formula and all that fitting learnt about it. Every field is plain data.

    `columns` are the training frame's, `codings` go by variable, and `learnt` by call. With
    `by_level`, every level of a factor has an indicator, in place of contrasts.
    """

    formula: str
    columns: tuple[str, ...]
    codings: dict[str, Coding]
    learnt: dict[str, Any]
    by_level: bool = False

    @functools.cached_property
    def terms(self) -> Terms:
        return terms_of(self.formula, self.columns)

    @functools.cached_property
    def inputs(self) -> tuple[str, ...]:
        """The columns that new data must have."""
        nodes = (node for i in predictors(self.terms) for node in self.terms.variables[i].walk())
        known = set(self.columns)
        return tuple(dict.fromkeys(n.value for n in nodes if n.kind == "name" and n.value in known))

    @functools.cached_property
    def _layout(self) -> list[list[tuple[Node, Coding, bool]]]:
        """Each term's variables, and whether a factor is coded by contrasts or by all its levels.

        It gets contrasts when the term without it is already spanned by an earlier term. Without
        an intercept, the first factor stands in for one.
        """
        layout = []
        earlier: set[int] = {0}
        needs_intercept = not self.terms.intercept
        for term in self.terms.terms:
            entries = []
            for i in members(term):
                node = self.terms.variables[i]
                coding, rest, contrasts = self.codings[node.text], term & ~(1 << i), False
                if coding.kind != "numeric" and not self.by_level:
                    spanned = rest in earlier or any(rest & ~other == 0 for other in earlier)
                    contrasts, needs_intercept = spanned and not needs_intercept, False
                entries.append((node, coding, contrasts))
            layout.append(entries)
            earlier.add(term)
        width = sum(_widths(layout))
        if width > max(MOST_TERMS, len(self.columns)):
            widest = max(self.codings, key=lambda text: len(self.codings[text].levels))
            raise RDiscrimError(
                f"the formula expands to {width} columns, and the limit is {MOST_TERMS}. "
                f"{widest} alone has {len(self.codings[widest].levels)} levels."
            )
        return layout

    def has_contrasts(self, term: int, variable: Node) -> bool:
        """Whether a factor is coded by contrasts in the term at this position."""
        return any(contrasts for node, _, contrasts in self._layout[term] if node is variable)

    @property
    def widths(self) -> list[int]:
        """How many columns each term has."""
        return _widths(self._layout)

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """`model.matrix`'s column names, less the intercept."""
        return tuple(
            ":".join(names)
            for entries in self._layout
            for names in _products(
                [[n.text + s for s in c.suffixes(drop)] for n, c, drop in entries]
            )
        )

    @serial_blas
    def matrix(self, scope: Scope, rows: Array | None = None) -> Matrix:
        """The model matrix of the scope's frame, or of some of its rows."""
        values: dict[str, Array] = {}
        columns = []
        for entries in self._layout:
            for node, coding, _ in entries:
                if node.text not in values:
                    values[node.text] = _coded(scope, node, coding, rows)
            factors = [coding.columns(values[node.text], drop) for node, coding, drop in entries]
            columns += [functools.reduce(_multiply, parts) for parts in _products(factors)]
        whole = from_columns(columns) if columns else np.empty((scope.frame.n, 0))
        return Matrix(whole, self.names, scope.frame.index).take(rows)

    def apply(self, data: Any, what: str = "newdata") -> Matrix:
        """The model matrix of new data. A row with NA stays, as NaN."""
        frame = Frame(data, what)
        for name in self.inputs:
            if name not in frame:
                raise not_found(name, frame)
        return self.matrix(Scope(frame, self.learnt, frozenset(self.inputs)))


def _widths(layout: list[list[tuple[Node, Coding, bool]]]) -> list[int]:
    return [math.prod(len(c.levels) - drop for _, c, drop in entries) for entries in layout]


def predictors(terms: Terms) -> list[int]:
    """The positions of the variables that some term uses."""
    return list(members(functools.reduce(int.__or__, terms.terms, 0)))


def _multiply(a: Array, b: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray(np.multiply(a, b, dtype=float))


def _products(lists: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
    """Every combination, with the first list varying fastest, as in R."""
    return (combination[::-1] for combination in itertools.product(*reversed(lists)))


def _coded(scope: Scope, node: Node, coding: Coding, rows: Array | None) -> Array:
    """A variable's numbers, or its codes under the learnt levels."""
    value = scope.per_row(node)
    if coding.kind != "numeric":
        factor = to_factor(value, node.text)
        if getattr(value, "kind", "") == "logical" and {"F", "T"} & set(coding.levels):
            # A file's column that holds only F, for female, is read as logical.
            factor = Factor(factor.codes, ["T" if level else "F" for level in factor.levels])
        return under_known_levels(factor, coding.levels, node.text, rows).codes
    if isinstance(value, Factor) and node.kind == "name":
        value = Numbers(as_numbers(scope.frame[node.value], f"column '{node.value}'"))
    if isinstance(value, Factor):
        raise RDiscrimError(f"variable {node.text} was fitted with type numeric but is now text.")
    if value.data.ndim == 1 and len(coding.levels) == 1:
        return value.data
    data = Matrix(value.data.reshape(len(value), *value.data.shape[1:] or [1]), value.names)
    unnamed = coding.levels in (("",), tuple(str(j + 1) for j in range(len(coding.levels))))
    return aligned(data, None if unnamed else coding.levels, len(coding.levels), node.text).rows[:]
