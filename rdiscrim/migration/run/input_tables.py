"""The tables in a script's input file as cells of text, and the same file with other cells.

A text file keeps its separators, quotes and encoding. A workbook or a file of R's keeps its types.
"""

from __future__ import annotations

import contextlib
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError, require
from rdiscrim.files.rdata.objects import NA_INTEGER, RObject, Type, numbers, texts
from rdiscrim.files.rdata.r_files import stored
from rdiscrim.files.rdata.serialize import serialize
from rdiscrim.files.text import Source
from rdiscrim.files.workbooks import all_sheets, save_sheets

Column = list[str]

_MOST_ROWS = 2000  # of a larger table, a sample is altered
_VECTORS = (Type.LOGICAL, Type.INTEGER, Type.DOUBLE, Type.CHARACTER)


@dataclass(frozen=True)
class Table:
    columns: list[Column]

    def __len__(self) -> int:
        return len(self.columns[0])

    def rows(self, positions: np.ndarray) -> Table:
        return Table([[column[at] for at in positions] for column in self.columns])

    def each_column(self, change: Callable[[Column], Column]) -> Table:
        return Table([change(column) for column in self.columns])


@dataclass(frozen=True)
class Input:
    """`content` gives the file's bytes with other tables in the place of these.

    `has_row_names` if the first column has no title, which R takes so unasked.
    """

    tables: list[Table]
    content: Callable[[list[Table]], bytes]
    has_row_names: bool = False


def _sampled(rows: Sequence[Any]) -> Sequence[Any]:
    return rows[:: -(-len(rows) // _MOST_ROWS)]


def _cells(line: str, separator: str) -> list[str]:
    if separator == " ":
        return re.findall(r'"[^"]*"|[^ \t]+', line)
    return re.findall(rf'((?:"[^"]*"|[^"{separator}])*){separator}', line + separator)


def _text_file(content: bytes) -> Input | None:
    """One whose rows all have as many cells, after a line of titles. Latin-1 keeps each byte."""
    lines = [line for line in re.split(r"\r\n|\n|\r", content.decode("latin-1")) if line.strip()]
    if b"\0" in content or len(lines) < 3:
        return None
    for separator in ("\t", ";", ",", " "):
        rows = [_cells(line, separator) for line in _sampled(lines[1:])]
        if len({len(row) for row in rows}) == 1 and len(rows[0]) > 1:
            break
    else:
        return None

    def written(tables: list[Table]) -> bytes:
        others = map(separator.join, zip(*tables[0].columns, strict=True))
        return "".join(f"{line}\n" for line in (lines[0], *others)).encode("latin-1")

    table = Table([list(column) for column in zip(*rows, strict=True)])
    return Input([table], written, len(_cells(lines[0], separator)) == len(rows[0]) - 1)


class _TypedCells:
    """Numbers and text as a CSV file spells them. Any other value, such as a date, has a token."""

    def __init__(self) -> None:
        self._others: dict[str, Any] = {}

    def token(self, value: Any) -> str:
        self._others[f"#{value}"] = value
        return f"#{value}"

    def spelled(self, value: Any) -> str:
        if value in (None, "") or value != value:
            return "NA"
        if isinstance(value, str):
            return f'"{value}"'
        if isinstance(value, int | float) and not isinstance(value, bool):
            return np.format_float_positional(float(value), trim="-")
        return self.token(value)

    def value(self, cell: str) -> Any:
        if cell.startswith('"'):
            return cell[1:-1]
        with contextlib.suppress(ValueError):
            return float(cell)
        return self._others.get(cell)


def _workbook(source: Source) -> Input:
    """Each sheet of three rows or more is a table. Formulas become their values."""
    require("xlsxwriter", "excel")
    sheets, cells = all_sheets(source), _TypedCells()
    tables = {
        name: Table([[*map(cells.spelled, each)] for each in zip(*_sampled(rows[1:]), strict=True)])
        for name, rows in sheets.items()
        if len(rows) > 2
    }

    def written(others: list[Table]) -> bytes:
        new: dict[str, Sequence[Sequence[Any]]] = dict(sheets)
        for name, table in zip(tables, others, strict=True):
            columns = (map(cells.value, each) for each in table.columns)
            new[name] = [sheets[name][0], *zip(*columns, strict=True)]
        save_sheets(new, file := io.BytesIO())
        return file.getvalue()

    return Input([*tables.values()], written)


def _is_plain_frame(item: RObject) -> bool:
    if "data.frame" not in item.classes or "groups" in item.attributes or not item.values:
        return False
    are_vectors = (each.type in _VECTORS and "dim" not in each.attributes for each in item.values)
    return all(are_vectors) and len(item.values[0].values) > 2


def _can_be_written(item: RObject) -> bool:
    if item.type not in (*_VECTORS, Type.LIST, Type.NULL):
        return False
    parts = item.values if item.type == Type.LIST else ()
    return all(map(_can_be_written, (*parts, *item.attributes.values())))


def _spelled_column(column: RObject, cells: _TypedCells) -> Iterable[str]:
    levels = column.attribute("levels").values
    for value in _sampled(np.asarray(column.values).tolist()):
        if value == NA_INTEGER or value is None:
            yield "NA"
        elif levels:
            yield cells.spelled(levels[value - 1])
        elif column.type == Type.LOGICAL or (column.classes and column.type != Type.CHARACTER):
            yield cells.token(value)
        else:
            yield cells.spelled(value)


def _column_like(old: RObject, values: list[Any]) -> RObject:
    """A factor gains the levels that it lacks, and integers with decimals become doubles."""
    attributes = {name: each for name, each in old.attributes.items() if name != "names"}
    if old.type == Type.CHARACTER:
        return RObject(old.type, values, attributes)
    if "levels" in attributes:
        levels = [*dict.fromkeys([*attributes["levels"].values, *filter(None, values)])]
        codes = {level: at for at, level in enumerate(levels, 1)}
        attributes["levels"], values = texts(levels), [codes.get(each) for each in values]
    doubles = np.array(values, dtype=float)
    if old.type == Type.DOUBLE or (doubles % 1 > 0).any() or (abs(doubles) >= 2**31).any():
        return RObject(Type.DOUBLE, doubles, attributes)
    return RObject(old.type, np.nan_to_num(doubles, nan=NA_INTEGER), attributes)


def _frame_like(old: RObject, table: Table, cells: _TypedCells) -> RObject:
    names, count = old.attribute("row.names"), len(table)
    if names.type == Type.CHARACTER:
        names = texts([*names.values, *(f"new row {at}" for at in range(count))][:count])
    else:
        names = numbers([NA_INTEGER, -count], Type.INTEGER)
    columns = [
        _column_like(each, [*map(cells.value, column)])
        for each, column in zip(old.values, table.columns, strict=True)
    ]
    kept = {name: old.attributes[name] for name in ("names", "class")}
    return RObject(Type.LIST, columns, kept | {"row.names": names})


def _file_of_r(source: Source, reader: str) -> Input | None:
    """The data frame of an .rds file, or those of an .RData file that holds nothing but data."""
    whole, cells = stored(source, reader), _TypedCells()
    is_workspace = reader == "read_rdata"
    items = list(whole.values) if is_workspace else [whole]
    frames = [each for each in items if _is_plain_frame(each)]
    if not all(each in frames or _can_be_written(each) for each in items):
        return None

    def written(tables: list[Table]) -> bytes:
        changed = dict(zip(frames, tables, strict=True))
        new = [
            _frame_like(each, changed[each], cells) if each in changed else each for each in items
        ]
        return (
            b"RDX2\n" + serialize(replace(whole, values=new)) if is_workspace else serialize(*new)
        )

    columns = ([[*_spelled_column(each, cells)] for each in frame.values] for frame in frames)
    return Input([*map(Table, columns)], written)


def input_at(path: Path) -> Input | None:
    """None for a file that has no table, or that cannot be written again."""
    with contextlib.suppress(RDiscrimError):
        source = Source.of(path)
        reader = source.reader() or ""
        if reader in ("read_rds", "read_rdata"):
            return _file_of_r(source, reader)
        if path.suffix.lower() == ".xlsx":
            return _workbook(source)
    return _text_file(path.read_bytes())
