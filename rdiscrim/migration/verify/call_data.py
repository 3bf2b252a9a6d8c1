"""The data file of a call's written test, which holds no cell of the script's data files."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rdiscrim.comparison.forms import Column, grids_in
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.comparison.storing import Storer
from rdiscrim.migration.port.environment import nameable_inputs, secret_statements
from rdiscrim.migration.port.recording import data_read, public_text
from rdiscrim.migration.run.dataflow import flow_of
from rdiscrim.migration.run.run_records import Run
from rdiscrim.rlang import r_code
from rdiscrim.testing import wire
from rdiscrim.testing.input_columns import Finder, InputTable, filled_in, input_tables
from rdiscrim.testing.recordings import file_digest, is_code, key_of, relative_path

_MOST_ROWS = 2000  # of a result that is stored whole
_MOST_COPIED = 100_000  # computed cells and row numbers of one test
_SETTINGS = ("seed", "subset", "definitions", "prior", "p", "rate")  # arguments that hold no data


class NotStorable(Exception):
    """Says what the call sites would need."""


def _cells(column: Column) -> list[Any]:
    """But for 0, 1 and NA, which say nothing."""
    if column.numbers is None:
        return [text for text in column.text if text is not None]
    return column.numbers[~np.isnan(column.numbers) & ~np.isin(column.numbers, (0, 1))].tolist()


class CallData:
    def __init__(self, run: Run, encoding: str | None) -> None:
        self._run, self._encoding, self.cells_copied = run, encoding, 0

    @cached_property
    def _tables(self) -> list[InputTable]:
        paths = nameable_inputs(self._run, secret_statements(self._run))
        return input_tables(paths, self._encoding)

    @cached_property
    def _input_cells(self) -> set[Any]:
        """But for those that the script's own text has too."""
        read = [c for value in data_read(self._run) for g in grids_in(value) for c in g.columns]
        read += [column for table in self._tables for column in table.columns]
        parts = (part for s in self._run.statements if s.code for part in r_code.walk(s.code))
        typed = {part.value for part in parts if isinstance(part, r_code.Constant)}
        return {cell for column in read for cell in _cells(column)} - typed

    @cached_property
    def _package_columns(self) -> list[set[Any]]:
        values = (from_r(v) for each in self._run.statements for v in each.package_data.values())
        return [set(_cells(c)) for value in values for g in grids_in(value) for c in g.columns]

    @cached_property
    def _using_files(self) -> set[int]:
        """The statements that read a data file, or use what such a one made."""
        found = set[int]()
        for step in flow_of(self._run):
            reads = any(not is_code(asked) for asked, _ in step.statement.files)
            if reads or any(each.statement.number in found for each in step.needs):
                found.add(step.statement.number)
        return found

    def _is_input(self, column: Column, statement: int) -> bool:
        """Whether most of it is cells of the data, as in a column whose NA were filled.

        A package's column may have the same round numbers by chance.
        """
        cells = _cells(column)
        if statement not in self._using_files and any(
            map({*cells}.issubset, self._package_columns)
        ):
            return False
        return 2 * sum(cell in self._input_cells for cell in cells) > len(cells)

    def document(
        self, inputs: Mapping[str, Any], result: wire.Wire, statement: int, folder: Path
    ) -> tuple[dict[str, Any], dict[str, wire.Wire]]:
        """What to store in `folder`, and the inputs as they will be read back."""
        finder, values = Finder(self._tables), dict[str, wire.Wire]()
        for name, value in inputs.items():
            is_setting = name.removesuffix("_ours") in _SETTINGS
            values[name] = wire.encode(value, {})
            values[name] = values[name] if is_setting else finder.referring(values[name])
        rows = [selection.rows() for selection in finder.selections]
        copied = sum(len(np.asarray(column.cells)) for column in finder.copied)
        positions = sum(len(each or ()) for each in rows) + np.size(inputs.get("subset", ()))
        if copied + positions > _MOST_COPIED:
            raise NotStorable("would need too many computed cells stored")
        if any(self._is_input(column, statement) for column in finder.copied):
            raise NotStorable("would need cells of the data copied")
        self.cells_copied += copied
        tables = {each.table: self._tables[each.table] for each in finder.selections}
        paths = list(dict.fromkeys(table.path for table in tables.values()))
        document: dict[str, Any] = {
            "files": {relative_path(path, folder): file_digest(path) for path in paths},
            "tables": [
                {
                    "number": number,
                    "file": relative_path(table.path, folder),
                    "reader": table.reader,
                    "encoding": table.encoding,
                }
                for number, table in tables.items()
            ],
            "rows": rows,
            "values": values,
        }
        form = from_r(result)
        if any(max(grid.shape) > _MOST_ROWS for grid in grids_in(form)):
            public = {None, "class", "posterior", "x", *public_text(form)}
            document["result"] = Storer(key_of(paths), public).stored(form)
        columns = {number: table.columns for number, table in tables.items()}
        return document, {name: filled_in(value, columns, rows) for name, value in values.items()}
