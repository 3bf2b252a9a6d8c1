"""What is known of a value, whatever the data are.

A token is a number that stands for one length or one index. Two values have the same only if they
have the same token, and None is no token.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

if TYPE_CHECKING:
    from rdiscrim.migration.translate.core.contracts import Contract
    from rdiscrim.migration.translate.core.script import Definition

Kind: TypeAlias = Literal["logical", "number", "text", "factor", "date", "missing", "any"]
Names: TypeAlias = Literal["none", "index", "lost"]
Token: TypeAlias = int | None

new_token = itertools.count(1).__next__
_COLUMNS: dict[tuple[Any, ...], int] = {}  # a token for each list of columns, or choice of them
_LABELS: dict[Token, tuple[str, ...]] = {}  # the names for which a token stands


@dataclass(frozen=True)
class Cells:
    """What each element is. The kind "missing" is a plain NA's, and "any" is left to run time.

    Attributes
    ----------
    na : some may be missing.
    nan : those are all NaN in R, as after 0 / 0, and none is NA. Python holds the two alike.
    undefined : they come of a step that can give NaN, though some may be NA too.
    held_as, in_r : how numbers are stored in Python and in R. R's readers choose by the values.
        A single integer that is missing is held as NaN.
    low, high : no number is less or greater.
    within, length_of : the length that no number exceeds, or that each number equals.
    distinct : no value is repeated.
    blank : some text may be empty.
    text_levels : a factor's categories are text.
    origin : the table and column that this kind was seen in, which has yet to promise it.
    source : the same for text as it was read, promised or not. R may come to read it as numbers.
    """

    kind: Kind
    na: bool = True
    held_as: Literal["int", "float", "either"] = "either"
    in_r: Literal["integer", "double", "as read", "unknown"] = "unknown"
    low: float = -math.inf
    high: float = math.inf
    within: Token = None
    length_of: Token = None
    distinct: bool = False
    text_levels: bool = False
    nan: bool = False
    undefined: bool = False
    blank: bool = True
    origin: tuple[Contract, str] | None = None
    source: tuple[Contract, str] | None = field(default=None, compare=False)

    @property
    def is_label_text(self) -> bool:
        return self.kind == "text" or self.text_levels

    @property
    def is_never_na(self) -> bool:
        """Whether R has no NA among them, though it may have NaN."""
        return self.nan or not self.na

    def picked(self, na: bool = False) -> Cells:
        """Some of these cells, perhaps repeated, and with `na` perhaps NA among them."""
        held_as = "either" if na and self.held_as == "int" else self.held_as
        nan = self.nan and not na
        return replace(self, na=self.na or na, nan=nan, held_as=held_as, distinct=False)


ANY, MISSING, TEXT, DATE = Cells("any"), Cells("missing"), Cells("text"), Cells("date")
SOME_COLUMN = Cells("any", in_r="as read")  # of a frame. Its whole numbers are most often a file's
LOGICAL, TRUE_OR_FALSE = Cells("logical"), Cells("logical", na=False)
NUMBER = Cells("number")
DOUBLE = Cells("number", held_as="float", in_r="double")
FACTOR = Cells("factor", text_levels=True)
COUNT = Cells("number", na=False, held_as="int", in_r="integer", low=0)
POSITION = replace(COUNT, low=1)


@dataclass(frozen=True)
class Axis:
    """The elements of a vector, or the rows or columns of a table.

    Attributes
    ----------
    size, least : their number, if that is fixed, and the fewest that there can be.
    length, index : the tokens of their number and of pandas' index.
    names : whether R has no names for them, or those of the index, or others that Python lacks.
    numbering : the index counts 0, 1, 2, ...; or it is of integers; or it may be text.
    is_begun : they were assigned into NULL, and so end with the last one that was assigned.
    """

    size: int | None = None
    least: int = 0
    length: Token = field(default_factory=new_token)
    index: Token = field(default_factory=new_token)
    names: Names = "none"
    numbering: Literal["automatic", "numbers", "unknown"] = "unknown"
    is_begun: bool = field(default=False, compare=False)

    @classmethod
    def of(cls, size: int | None = None, least: int = 0) -> Axis:
        """A new one without names."""
        return cls(size, least if size is None else size, numbering="automatic")

    @classmethod
    def named(cls, size: int | None = None, least: int = 0) -> Axis:
        return cls(size, least if size is None else size, names="index")

    @classmethod
    def labelled(cls, names: Sequence[str]) -> Axis:
        """One with these names, which pandas pairs with any other that has them."""
        token = -_COLUMNS.setdefault(tuple(names), new_token())  # older than any other
        _LABELS[token] = tuple(names)
        return replace(cls.named(len(names)), index=token)

    @property
    def labels(self) -> tuple[str, ...]:
        """The names, if they are known."""
        return _LABELS.get(self.index, ()) if self.names == "index" else ()

    def picked(self, size: int | None = None, least: int = 0) -> Axis:
        """Some of these, under their labels."""
        numbering: Any = "unknown" if self.numbering == "unknown" else "numbers"
        return Axis(size, least if size is None else size, names=self.names, numbering=numbering)

    def at(self, positions: list[int]) -> Axis:
        """Those at R's positions, which are the same ones each time that they are chosen."""
        found = self.picked(len(positions)) if min(positions) > 0 else self.picked(least=1)
        if self.index is None:
            return found
        token = _COLUMNS.setdefault((self.index, *positions), new_token())
        return replace(found, length=token, index=token)

    def renumbered(self) -> Axis:
        """As many, without their labels."""
        return replace(Axis.of(self.size, self.least), length=self.length)

    def is_as_long_as(self, other: Axis) -> bool:
        same_size = self.size is not None and self.size == other.size
        return same_size or (self.length is not None and self.length == other.length)

    def is_aligned_with(self, other: Axis) -> bool:
        """Whether pandas pairs them by position."""
        both_count = self.numbering == other.numbering == "automatic" and self.is_as_long_as(other)
        return both_count or (self.index is not None and self.index == other.index)


Holder: TypeAlias = Literal["numpy", "pandas", "either"]
Empty: TypeAlias = Literal["vector", "NULL", "either"]


@dataclass(frozen=True)
class Array:
    """A single value (no axes), a vector or a matrix.

    `is_table` says that R has it as a table, and `is_array` as a result of `tapply`. One that
    `is_marked` may have an attribute there that Python lacks, as after `na.omit`. `when_empty` is
    what R has where Python has no elements. Text that `is_glue` prints as plain lines.
    """

    cells: Cells
    axes: tuple[Axis, ...] = ()
    holder: Holder = "pandas"
    is_table: bool = False
    is_array: bool = False
    is_marked: bool = False
    is_glue: bool = False
    when_empty: Empty = "vector"

    @property
    def rows(self) -> Axis:
        return self.axes[0] if self.axes else Axis.of(1)

    @property
    def size(self) -> int | None:
        sizes = [axis.size for axis in self.axes if axis.size is not None]
        return math.prod(sizes) if len(sizes) == len(self.axes) else None

    def holding(self, cells: Cells) -> Array:
        """Other cells in the same places, as the twins in rdiscrim.base give them."""
        return replace(self, cells=cells, holder="pandas")


def vector(cells: Cells, axis: Axis | None = None, holder: Holder = "pandas") -> Array:
    return Array(cells, (axis or Axis.of(),), holder)


def matrix(cells: Cells, rows: Axis | None = None, columns: Axis | None = None) -> Array:
    return Array(cells, (rows or Axis(names="index"), columns or Axis(names="index")))


@dataclass(frozen=True)
class Frame:
    """A data frame, whose index is always R's row names.

    Unless it is `closed`, the columns are those that one run had, and other data may have others.
    `contracts` are then those of the tables that it came from, and `layout` is the axis of its
    columns. A copy with other fields forgets that, since its columns may be others. The `optional`
    columns are made by only some branches, or by the first round of a loop.
    """

    columns: tuple[tuple[str, Cells], ...]
    rows: Axis
    closed: bool = False
    contracts: frozenset[Contract] = frozenset()
    flavour: Literal["data.frame", "tibble", "data.table"] = "data.frame"
    groups: tuple[str, ...] = ()
    optional: frozenset[str] = frozenset()
    layout: Axis = field(default=Axis(None, 1, None, None, "index"), init=False)

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.columns]

    @property
    def across(self) -> Axis:
        return Axis.labelled(self.names) if self.closed else self.layout

    def laid_out(self, layout: Axis) -> Frame:
        found = replace(self)
        if not self.closed:
            object.__setattr__(found, "layout", layout)
        return found

    def cells_of(self, name: str) -> Cells:
        """Asking for a column's kind puts it into the contract of the table that it came from."""
        cells = dict(self.columns).get(name, ANY)
        if cells.origin:
            contract, title = cells.origin
            if title in contract.waived:
                return SOME_COLUMN
            contract.kinds[title] = cells.kind
        return replace(cells, origin=None)

    def waive(self, names: Collection[str]) -> None:
        """From here on, nothing about these columns goes into a contract."""
        for name, cells in self.columns:
            if name in names and cells.origin:
                cells.origin[0].waived.add(cells.origin[1])

    def column(self, name: str) -> Array:
        return vector(self.cells_of(name), replace(self.rows, names="none"))

    def lacks(self, name: str) -> bool:
        """Asking puts it into the contracts that no such column may appear."""
        if name in self.names:
            return False
        for contract in self.contracts:
            contract.absent.add(name)
        return True

    def with_column(self, name: str, cells: Cells) -> Frame:
        columns = tuple({**dict(self.columns), name: cells}.items())
        return replace(self, columns=columns, optional=self.optional - {name})

    def only(self, names: list[str]) -> Frame:
        columns = tuple((name, dict(self.columns).get(name, ANY)) for name in names)
        return replace(self, columns=columns, closed=True, contracts=frozenset())

    def without(self, names: list[str]) -> Frame:
        return replace(self, columns=tuple(each for each in self.columns if each[0] not in names))

    def with_rows(self, rows: Axis, na: bool = False) -> Frame:
        columns = tuple((name, cells.picked(na)) for name, cells in self.columns)
        return replace(self, columns=columns, rows=rows).laid_out(self.layout)

    def holding(self, cells: Cells) -> Frame:
        columns = tuple((name, cells) for name in self.names)
        return replace(self, columns=columns).laid_out(self.layout)


@dataclass(frozen=True)
class Record:
    """A list whose items are known: a dict if they have names."""

    items: tuple[tuple[str, Type], ...]

    @property
    def is_named(self) -> bool:
        return bool(self.items and self.items[0][0])


@dataclass(frozen=True)
class ListOf:
    """A list of any length. `is_named` is None if that depends on how it is filled."""

    item: Type
    is_named: bool | None


@dataclass(frozen=True)
class Uses:
    """The columns that a model names, and the tables of which it may take any other too."""

    names: frozenset[str]
    tables: tuple[Frame, ...]


@dataclass(frozen=True)
class Result:
    """A fit, prediction or test of rdiscrim's, by its name in the table of models.

    `rows` are those that it was computed for, and `classes` what its labels are. `data` has the
    versions of the variables that a fit was made from, if they are known, and `uses` which of
    their columns.
    """

    name: str
    rows: Axis = field(default_factory=lambda: Axis(names="index"))
    classes: Cells = Cells("factor")
    data: tuple[tuple[str, int], ...] | None = None
    uses: Uses | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Picture(Result):
    """A plot of plotnine's, with the data and the R code of the aesthetics that layers inherit."""

    frame: Frame | None = None
    mapping: tuple[tuple[str, Any], ...] = ()
    has_shapes: bool = field(default=False, compare=False)  # whether it has a scale for them


def is_ggplot(type_: Type) -> bool:
    return isinstance(type_, Result) and type_.name == "ggplot"


def is_theme(type_: Type) -> bool:
    return isinstance(type_, Result) and type_.name == "theme"


TIME, TIME_DIFFERENCE = Result("Sys.time"), Result("difftime")
ARRANGED = Result("arranged ggplots")
PANELS, MARGINS = Result("par with panels"), Result("par")  # the earlier settings, which it gives


def is_for_drawing(type_: Type) -> bool:
    """Whether it is compared by what it draws, and not as a value."""
    return is_ggplot(type_) or is_theme(type_) or type_ in (ARRANGED, PANELS, MARGINS)


@dataclass(frozen=True)
class Formula:
    """It is text in Python."""


@dataclass(frozen=True)
class Function:
    """One of the script's, or a package's by its name."""

    definition: Definition | str


@dataclass(frozen=True)
class Null:
    pass


@dataclass(frozen=True)
class InR:
    """A value that stays in R. Python holds a handle."""


@dataclass(frozen=True)
class Mixed:
    """What kind of value it is depends on the data."""


Type: TypeAlias = Array | Frame | Record | ListOf | Result | Formula | Function | Null | InR | Mixed


def holds_handles(type_: Type) -> bool:
    if isinstance(type_, Record):
        return any(holds_handles(each) for _, each in type_.items)
    return holds_handles(type_.item) if isinstance(type_, ListOf) else type_ == InR()


def describe(type_: Type) -> str:
    if isinstance(type_, Array):
        return ("a single value", "a vector", "a matrix")[len(type_.axes)]
    if isinstance(type_, Result):
        return f"the result of {type_.name}"
    if isinstance(type_, Frame):
        return f"a {'grouped ' if type_.groups else ''}{type_.flavour}"
    words = {Formula: "a formula", Function: "a function", Null: "NULL", InR: "a value in R"}
    return (
        "a list" if isinstance(type_, Record | ListOf) else words.get(type(type_), "a mixed value")
    )
