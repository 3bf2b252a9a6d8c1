"""Which of R's values a port's tests may hold, and in what form."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence, Set
from dataclasses import MISSING, fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from rdiscrim.comparison.forms import Form, Grid, Items, grids_in
from rdiscrim.comparison.measures import are_whole
from rdiscrim.comparison.r_forms import from_r
from rdiscrim.comparison.storing import Storer, may_be_kept
from rdiscrim.comparison.text_files import is_number
from rdiscrim.core.blocks import Array
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.output_checks import UNRECORDED
from rdiscrim.migration.run.run_records import Run
from rdiscrim.rlang import r_code
from rdiscrim.testing.input_columns import input_tables

_MOST_PRINTED = 3  # numbers and words of one statement that may be stored as they are


def public_text(value: Form) -> Iterator[str | None]:
    """What describes the data without being it: names of columns, and the groups."""
    if isinstance(value, Grid) and value.kind == "frame" and isinstance(value.labels[1], list):
        yield from value.labels[1]
    elif isinstance(value, Items):
        for part in value.values:
            yield from public_text(part)
            if value.is_discriminant and isinstance(part, Grid):
                axes = part.labels if value.kind == "model" else part.labels[1:]
                for labels in (*axes, *(column.levels for column in part.columns)):
                    yield from labels if isinstance(labels, list) else ()


def _field_names(value: Form) -> Iterator[str | None]:
    """The names that R's packages give the fields of their results."""
    if isinstance(value, Items):
        yield from value.names if value.kind != "list" and isinstance(value.names, list) else ()
        for part in value.values:
            yield from _field_names(part)


def _names_in_code(run: Run) -> Iterator[str]:
    """The names in the script's own code, such as those of a list's fields."""
    for statement in run.statements:
        for part in r_code.walk(statement.code) if statement.code else ():
            if isinstance(part, r_code.Name):
                yield part.name
            elif isinstance(part, r_code.Call):
                yield from part.names


def _all_text(value: Form) -> Iterator[str | None]:
    for grid in grids_in(value):
        for labels in (*grid.labels, *(column.levels for column in grid.columns)):
            yield from labels if isinstance(labels, list) else ()
        for column in grid.columns:
            yield from column.text if column.numbers is None else ()


def _numbers(grids: list[Grid]) -> Array:
    columns = (column.numbers for grid in grids for column in grid.columns)
    return np.unique(np.concatenate([[], *(each for each in columns if each is not None)]))


def data_read(run: Run) -> list[Form]:
    """The variables that statements made from the user's files."""
    reading = (each for each in run.statements if any(path for _, path in each.files))
    return [from_r(value) for statement in reading for value in statement.assigned.values()]


def _is_data(variable: Expected, results_too: bool) -> bool:
    """Where every variable is a result, the cleaned data are still data."""
    value = variable.value
    is_summary = (
        may_be_kept(value) if isinstance(value, Grid) else getattr(value, "kind", "") != "list"
    )
    return not variable.is_index and (not variable.result or (results_too and not is_summary))


def _private_numbers(read: Sequence[Form], variables: list[Expected]) -> Array:
    """The cells of the data, but for 0 and 1, which say nothing and which posteriors have too."""
    values = [*read, *(each.value for each in variables)]
    grids = [
        g for value in values if getattr(value, "kind", "") != "model" for g in grids_in(value)
    ]
    numbers = _numbers(grids)
    return numbers[np.isfinite(numbers) & (numbers != 0) & (numbers != 1)]


def without_secrets(expected: Expected) -> Expected | None:
    """What may be recorded of a value that depends on an environment variable, if anything."""
    value = expected.value
    if not expected.secret:
        return expected
    if expected.kind == "printed":
        assert isinstance(value, Items)
        kept = [each for each in value.values if _is_no_text(each)]
        return replace(expected, value=Items(kept)) if kept and expected.result else None
    is_table = getattr(value, "kind", "") in ("frame", "numbered")
    if expected.kind == "file" and not is_table:
        return replace(expected, value=UNRECORDED)
    return expected if expected.result or is_table else None


def _is_no_text(printed: Form) -> bool:
    """Whether it is a whole value, or a decimal. Digits may be a part of a token."""
    if not isinstance(printed, Grid) or printed.shape != (1,):
        return True
    numbers = printed.columns[0].numbers
    return numbers is not None and not are_whole(numbers)


def _open_text(stored: Form) -> Iterator[str | None]:
    """The names and labels that a recorded value has as they are."""
    if isinstance(stored, Items):
        yield from stored.names if isinstance(stored.names, list) else ()
        for part in stored.values:
            yield from _open_text(part)
    elif isinstance(stored, Grid):
        columns = [each for each in stored.columns if isinstance(each.cells, np.ndarray)]
        levels = [replace(each, cells=np.empty(0)) for each in stored.columns]
        yield from _all_text(replace(stored, columns=[*columns, *levels]))


class Recorder:
    """Stores expected values. With the `key`, digests stand for their cells.

    Only `public` text is stored, and none of the `private` numbers. If those are not known, no
    number is. The `guarded` numbers may come from an environment variable.
    """

    def __init__(
        self,
        expected: list[Expected],
        key: str,
        public: set[str | None],
        private: Array | None,
        guarded: Set[float] = frozenset(),
    ) -> None:
        variables = [each for each in expected if each.kind == "variable"]
        open_values = [each.value for each in variables if not each.secret]
        public = {None, "", *public}
        public |= {name for each in expected for name in _field_names(each.value)}
        self._keeps_numbers = private is not None
        self._storer = Storer(key, public, np.empty(0) if private is None else private)
        self._secret_storer = self._storer
        if any(each.secret for each in expected):
            allowed = public | {text for value in open_values for text in _all_text(value)}
            settings = [each.value for each in variables if each.secret and not each.result]
            singles = [grid for value in settings for grid in grids_in(value) if grid.shape == (1,)]
            guarded = {*guarded, *_numbers(singles).tolist()}
            self._secret_storer = replace(self._storer, allowed=allowed, guarded=guarded)

    @classmethod
    def of_run(cls, expected: list[Expected], run: Run, key: str) -> Recorder:
        variables = [each for each in expected if each.kind == "variable"]
        described = (public_text(each.value) for each in variables if not each.secret)
        public = {*_names_in_code(run), *itertools.chain(*described)}
        data = [each for each in variables if _is_data(each, run.is_all_analysis)]
        return cls(expected, key, public, _private_numbers(data_read(run), data))

    @classmethod
    def without_r(
        cls,
        old: list[Expected],
        new: list[Expected],
        files: list[Path],
        encoding: str | None,
        secrets: list[str],
        key: str,
    ) -> Recorder:
        """For the port's `new` values in place of the `old`, where it read these data `files`."""
        public = {text for each in old for text in _open_text(each.value)}
        for before, each in zip(old, new, strict=True):
            is_alike = getattr(before.value, "kind", "") == getattr(each.value, "kind", None)
            if each.kind == "variable" and is_alike and not each.secret:
                public |= set(public_text(each.value))
        tables = input_tables(list(dict.fromkeys(files)), encoding)
        read = [Grid((0, len(each.columns)), each.columns, (None, None)) for each in tables]
        data = [each for each in new if each.kind == "variable" and _is_data(each, True)]
        is_known = {each.path for each in tables} == set(files)
        private = _private_numbers(read, data) if is_known else None
        guarded = {float(secret) for secret in secrets if is_number(secret)}
        return cls(new, key, public, private, guarded)

    @property
    def numbers_kept(self) -> int:
        return sum(self._storer.kept)

    def stored(self, expected: Expected) -> dict[str, Any]:
        """The fields that differ from their defaults."""
        value = expected.value
        is_long = expected.kind == "printed" and len(list(grids_in(value))) > _MOST_PRINTED
        storer = replace(
            self._secret_storer if expected.secret else self._storer,
            result=self._keeps_numbers and expected.result and not expected.secret and not is_long,
            residues=not expected.tiny,
        )
        unstored = replace(expected, superseded=[], known=[], statement=0)
        found = {
            field.name: getattr(unstored, field.name)
            for field in fields(Expected)
            if getattr(unstored, field.name)
            != (field.default if field.default_factory is MISSING else field.default_factory())
        }
        found["file"] = expected.file.replace("\\", "/").rpartition("/")[2]
        found["value"] = storer.stored(value)
        if expected.known:
            found["known"] = [[reason, storer.stored(each)] for reason, each in expected.known]
        return found
