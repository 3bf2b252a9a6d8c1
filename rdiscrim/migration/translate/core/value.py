"""A piece of Python, with the type of the R value that it stands for."""

from __future__ import annotations

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from rdiscrim.errors import RDiscrimError
from rdiscrim.migration.translate.core import tree
from rdiscrim.migration.translate.core.types import (
    MISSING,
    TRUE_OR_FALSE,
    Array,
    Cells,
    Frame,
    InR,
    Null,
    Type,
    describe,
)
from rdiscrim.rlang.r_code import Code


class Untranslatable(RDiscrimError):
    """No rule is right for this code, so it stays in R. `function` is what R is needed for."""

    def __init__(self, reason: str, function: str = "") -> None:
        super().__init__(reason)
        self.function = function


def checked(function: Any, *arguments: Any) -> Any:
    """What a twin makes of a constant. Its refusal leaves the call in R."""
    try:
        return function(*arguments)
    except RDiscrimError as error:
        raise Untranslatable(str(error).rstrip(".")) from None


class HeldInR(Untranslatable):
    """The code has a rule, but is given a value that an earlier call left in R."""

    def __init__(self, node: ast.expr) -> None:
        name = node.id if isinstance(node, ast.Name) else "a value"
        super().__init__(f"it uses {name}, which only R has")


@dataclass(frozen=True)
class RCall:
    """Code that stays in R, with the Python for each variable that it reads.

    `before` has the statements that make again in R what cannot be sent there.
    """

    code: Code
    cause: Untranslatable
    inputs: Mapping[str, ast.expr] = field(default_factory=dict)
    before: tuple[Code, ...] = ()


@dataclass(frozen=True, eq=False)
class Value:
    """
    Attributes
    ----------
    constant : the value, or a list of them, if it is written out.
    texts : what a variable is known to hold: all of a vector's texts, or those of which a single
        value is one. They are for types alone, so that the program goes on naming the variable.
    fresh : it shares no memory with any variable.
    visible : R prints it at the top level.
    may_be_null : it is of its type, or else None.
    shows_null : R prints that None too, unlike the value of a function that ends in `cat`.
    where_true : for a condition that may be NA, plainer code that is True where it is TRUE.
    r_call : the call to R that it is, if it is one.
    """

    node: ast.expr
    type: Type
    constant: Any = None
    fresh: bool = False
    visible: bool = True
    may_be_null: bool = False
    where_true: ast.expr | None = None
    r_call: RCall | None = None
    shows_null: bool = True
    texts: tuple[str, ...] = ()

    def unsuited(self, wanted: str) -> Untranslatable:
        if self.r_call:
            return self.r_call.cause
        if self.type == InR():
            return HeldInR(self.node)
        return Untranslatable(f"it is given {describe(self.type)} where Python takes {wanted}")

    @property
    def array(self) -> Array:
        if not isinstance(self.type, Array):
            raise self.unsuited("a vector or matrix")
        return self.type

    @property
    def frame(self) -> Frame:
        if not isinstance(self.type, Frame):
            raise self.unsuited("a data frame")
        return self.type

    @property
    def cells(self) -> Cells:
        return self.array.cells

    @property
    def ndim(self) -> int | None:
        """The number of axes of a single value, vector or matrix, and otherwise None."""
        return len(self.type.axes) if isinstance(self.type, Array) else None

    @property
    def is_frame(self) -> bool:
        return isinstance(self.type, Frame)

    @property
    def is_null(self) -> bool:
        return isinstance(self.type, Null)

    @property
    def constants(self) -> list[Any] | None:
        is_list = self.constant is None or isinstance(self.constant, list)
        return self.constant if is_list else [self.constant]

    @property
    def known_texts(self) -> tuple[str, ...]:
        """`texts`, or those that are written out."""
        return self.texts or tuple(self.constants or () if self.is_kind("text") else ())

    @property
    def is_one_number(self) -> bool:
        return self.ndim == 0 and self.is_kind("number") and not self.may_be_null

    def is_kind(self, *kinds: str) -> bool:
        return isinstance(self.type, Array) and self.type.cells.kind in kinds

    def is_in(self, holder: str) -> bool:
        """Whether it is a vector or matrix that is surely held by NumPy, or by pandas."""
        return bool(self.ndim) and self.array.holder == holder and not self.may_be_null

    def giving(self, node: ast.expr, cells: Cells) -> Value:
        """Other cells in the same places, from a twin in rdiscrim.base."""
        return Value(node, self.array.holding(cells), fresh=True)


@dataclass(frozen=True, eq=False)
class Listed(Value):
    """A list that is written out."""

    items: tuple[Value, ...] = ()


NULL = Value(ast.Constant(None), Null())
NOTHING = replace(NULL, visible=False)


def scalar(node: ast.expr, cells: Cells) -> Value:
    return Value(node, Array(cells), fresh=True)


def literal(value: Any, is_integer: bool = False) -> Value:
    """A value that is written out. A whole number is spelled as a Python integer."""
    if value is None or value != value:
        return scalar(tree.py("np.nan"), MISSING)
    if isinstance(value, bool | str):
        cells = TRUE_OR_FALSE if isinstance(value, bool) else Cells("text", False, blank=not value)
    else:
        is_whole = math.isfinite(value) and value == int(value) and abs(value) < 1e15
        value = int(value) if is_whole else value
        held_as: Any = "int" if is_whole else "float"
        in_r: Any = "integer" if is_integer else "double"
        cells = Cells("number", False, held_as, in_r, low=value, high=value, distinct=True)
    return Value(tree.as_node(value), Array(cells), constant=value, fresh=True)
