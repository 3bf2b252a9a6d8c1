"""Columns of a written test's data that are read from the script's own files, and not copied.

In a stored value, `parts` stands for `values`. Each part is a column: its cells, or else the
`table`, `column` and `rows` where they are.
"""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.comparison.forms import Column, Grid
from rdiscrim.comparison.python_forms import from_python
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, RDiscrimWarning
from rdiscrim.files.text import Source
from rdiscrim.testing import wire

_TEXT_READERS = ("read_csv", "read_table")
_READERS = (*_TEXT_READERS, "read_excel", "read_rds", "read_sav", "read_dta", "read_sas")


def read_columns(path: Path, reader: str, encoding: str | None) -> list[Column]:
    options = {"encoding": encoding} if reader in _TEXT_READERS else {}
    if reader not in _READERS:
        raise RDiscrimError(f"{path} is not a table that a test can read.")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RDiscrimWarning)
        table = from_python(getattr(import_module("rdiscrim"), reader)(path, **options))
    return table.columns if isinstance(table, Grid) else []


def _codes(wanted: Column, source: Column) -> tuple[Array, Array] | None:
    """A code for each cell of both columns, if the source has every wanted one."""
    a, b = wanted.numbers, source.numbers
    if (a is None) != (b is None) and wanted.levels is None:
        return None
    if a is None or b is None:
        codes, _ = pd.factorize(np.array([*source.text, *wanted.text], dtype=object))
        theirs, mine = np.split(codes + 1, [len(source.text)])
        return (mine, theirs) if np.isin(mine, theirs).all() else None
    distinct, theirs = np.unique(b, return_inverse=True)
    # R's reader may miss the nearest double by its last bit.
    mine = np.searchsorted(distinct, a - np.abs(np.spacing(np.nan_to_num(a)))).clip(
        max=len(distinct) - 1
    )
    return (mine, theirs) if np.allclose(distinct[mine], a, 1e-15, 0, equal_nan=True) else None


@dataclass
class _Selection:
    """Some rows of a table. `mine` and `theirs` code the columns that were found in them so far."""

    table: int
    mine: Array
    theirs: Array

    def narrow(self, mine: Array, theirs: Array) -> bool:
        """Take in another column, if rows remain that have it and the earlier ones."""
        pairs = np.concatenate([self.theirs, self.mine]) * (theirs.max() + 1) + [*theirs, *mine]
        joint_theirs, joint_mine = np.split(pd.factorize(pairs)[0], [len(theirs)])
        if fits := bool(joint_mine.max() <= joint_theirs.max()):
            self.mine, self.theirs = joint_mine, joint_theirs
        return fits

    def rows(self) -> list[int] | None:
        """None stands for all of them."""
        if np.array_equal(self.mine, self.theirs):
            return None
        return np.unique(self.theirs, return_index=True)[1][self.mine].tolist()


@dataclass(frozen=True)
class InputTable:
    path: Path
    reader: str
    encoding: str | None
    columns: list[Column]


def input_tables(paths: Sequence[Path], encoding: str | None) -> list[InputTable]:
    """Each way in which our readers, with their defaults, make a table of one of the files."""
    tables = []
    for path in (path for path in paths if path.suffix.lower() != ".r"):
        with contextlib.suppress(RDiscrimError):
            binary = Source.of(path, encoding).reader()
            for reader in [binary] if binary else _TEXT_READERS:
                with contextlib.suppress(RDiscrimError):
                    if columns := read_columns(path, reader, encoding):
                        tables.append(InputTable(path, reader, encoding, columns))
    return tables


@dataclass
class Finder:
    """Finds one test's columns in the `tables`. `copied` has those that are not there."""

    tables: list[InputTable]
    selections: list[_Selection] = field(default_factory=list)
    copied: list[Column] = field(default_factory=list)

    def _place(self, wanted: Column) -> dict[str, int] | None:
        first = Column(np.asarray(wanted.cells)[:1], wanted.levels)
        places = [
            (t, j, codes)
            for t, table in enumerate(self.tables)
            for j, source in enumerate(table.columns)
            if _may_hold(source, first) and (codes := _codes(wanted, source))
        ]
        for t, j, (mine, theirs) in places:
            for number, rows in enumerate(self.selections):
                if rows.table == t and len(rows.mine) == len(mine) and rows.narrow(mine, theirs):
                    return {"table": t, "column": j, "rows": number}
        if not places:
            return None
        t, j, (mine, theirs) = max(places, key=lambda place: np.array_equal(*place[2]))
        rows = _Selection(t, np.zeros_like(mine), np.zeros_like(theirs))
        rows.narrow(mine, theirs)
        self.selections.append(rows)
        return {"table": t, "column": j, "rows": len(self.selections) - 1}

    def referring(self, value: wire.Wire) -> wire.Wire:
        """The value with references in place of the columns that a file has."""
        if value is None or not value["values"]:
            return value
        if value["type"] == "list":
            return {**value, "values": [self.referring(part) for part in value["values"]]}
        grid, parts = from_r(value), list[Any]()
        assert isinstance(grid, Grid)
        for j, column in enumerate(grid.columns):
            place = None if column.dates else self._place(column)
            self.copied += [] if place else [column]
            parts.append(place or value["values"][j * grid.shape[0] : (j + 1) * grid.shape[0]])
        return {**{key: value[key] for key in value if key != "values"}, "parts": parts}


def _may_hold(source: Column, first: Column) -> bool:
    """A quick test, by the first cell."""
    if not len(np.asarray(source.cells)):
        return False
    if first.numbers is None or source.numbers is None:
        return first.levels is not None or (first.numbers is None) == (source.numbers is None)
    return bool(np.isclose(source.numbers, first.numbers[0], 1e-15, 0, equal_nan=True).any())


def _values(value: dict[str, Any], source: Column, rows: list[int] | None) -> list[Any]:
    column = Column(np.asarray(source.cells)[slice(None) if rows is None else rows])
    if "levels" in value:
        codes = {level: code for code, level in enumerate(value["levels"], 1)}
        return [None if text is None else codes[text] for text in column.text]
    if column.numbers is None or value["type"] == "character":
        return column.text
    if value["type"] == "double":
        return (wire.encode(column.numbers, {}) or {})["values"]
    convert = bool if value["type"] == "logical" else int
    return [None if np.isnan(number) else convert(number) for number in column.numbers]


def filled_in(value: wire.Wire, tables: dict[int, list[Column]], rows: list[Any]) -> wire.Wire:
    """A stored value with its cells."""
    if value is not None and "parts" in value:
        cells = list[Any]()
        for part in value["parts"]:
            if isinstance(part, dict):
                part = _values(value, tables[part["table"]][part["column"]], rows[part["rows"]])
            cells += part
        return {**{key: value[key] for key in value if key != "parts"}, "values": cells}
    if value is None or value["type"] != "list":
        return value
    return {**value, "values": [filled_in(part, tables, rows) for part in value["values"]]}
