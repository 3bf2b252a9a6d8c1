"""Evaluation of expressions on one frame."""

from __future__ import annotations

import math
from collections.abc import Callable, Container
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np

from rdiscrim.core.blocks import read
from rdiscrim.errors import RDiscrimError, listing, suggestion
from rdiscrim.formula import values
from rdiscrim.formula.arguments import Call
from rdiscrim.formula.functions import FUNCTIONS, bind
from rdiscrim.formula.syntax import Node, quote_name
from rdiscrim.formula.values import Numbers, Value
from rdiscrim.inputs.cells import as_numbers, is_number
from rdiscrim.inputs.collation import collating
from rdiscrim.inputs.frames import Frame
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.matrix import as_matrix

if TYPE_CHECKING:
    from rdiscrim.formula.model_frame import ModelFrame, Selection

T = TypeVar("T")

UNLESS_COLUMNS = {"T": True, "F": False, "pi": math.pi}
COLLATION = "(collation)"  # learnt, so that a model compares text as it did when it was fitted


def not_found(name: str, frame: Frame) -> RDiscrimError:
    hint = (
        suggestion(name, map(quote_name, frame.names))
        or f"; its columns are {listing(frame.names)}."
    )
    if name in ("True", "False"):
        hint = f"; R writes {name.upper()}."
    if "[" in name:
        hint = ". Indexing is not supported: use the column's name."
    return RDiscrimError(f"object '{name}' not found in {frame.what}{hint}")


class Scope:
    """A frame, what fitting has `learnt` about each call, and the values computed so far.

    Only the `visible` columns are seen, so that a new frame's extra `T` cannot hide TRUE.
    """

    def __init__(
        self, frame: Frame, learnt: dict[str, Any], visible: Container[str] | None = None
    ) -> None:
        self.frame = frame
        self.learnt = learnt
        self._visible = frame if visible is None else visible
        self._known: dict[str, Value] = {}
        self.selections: dict[ModelFrame, Selection] = {}

    def whole(self, work: Callable[[Scope], T], /) -> list[T]:
        """The `Parts` of training data that are all in this one frame."""
        return [work(self)]

    def value(self, node: Node) -> Value:
        if node.text not in self._known:
            if node.kind == "name":
                self._known[node.text] = self._column(node.value)
            else:
                (locale,) = self.learnt.get(COLLATION, {"locale": [None]})["locale"]
                with np.errstate(all="ignore"), collating(locale):
                    self._known[node.text] = self._evaluate(node)
        return self._known[node.text]

    def per_row(self, node: Node) -> Value:
        value = self.value(node)
        if len(value) != self.frame.n:
            raise RDiscrimError(
                f"variable lengths differ: {node.text:.120} has {len(value)} values for "
                f"{self.frame.n} rows."
            )
        return value

    def call(self, node: Node) -> Call:
        arguments = {name: self.value(part) for name, part in bind(node).items()}
        return Call(node, arguments, self.learnt.get(node.text))

    def _evaluate(self, node: Node) -> Value:
        where = node.text[:120]
        if node.kind == "constant":
            return values.constant(node.value)
        if node.kind == "call":
            call = self.call(node)
            return FUNCTIONS[node.value][0](call)
        result = self.value(node.parts[0])
        if node.kind == "unary":
            return values.unary(node.value, result, where)
        for operator, part in zip(node.tags, node.parts[1:], strict=True):
            result = values.binary(operator, result, self.value(part), where)
        return result

    def _column(self, name: str) -> Value:
        if name not in self._visible:
            if name in UNLESS_COLUMNS:
                return values.constant(UNLESS_COLUMNS[name])
            raise not_found(name, self.frame)
        column = self.frame[name]
        if column.ndim == 2:
            matrix = as_matrix(column, name)
            return Numbers(read(matrix.rows), names=matrix.names)
        kind = column.dtype.kind
        if kind in "OUSTM":
            factor = as_factor(column, f"column '{name}'")
            if factor.keep == "all" or not all(map(is_number, factor.levels)):
                return factor
            types = {type(level) for level in factor.levels}
            kind = "b" if types == {bool} else "i" if types == {int} else "f"
        data = as_numbers(column, f"column '{name}'")
        return Numbers(data, "logical" if kind == "b" else "integer" if kind in "iu" else "double")


class Parts(Protocol):
    """Training data as one or more frames: gives the result of `work` on each one's scope."""

    def __call__(self, work: Callable[[Scope], T], /) -> list[T]: ...
