"""Other data than the user's, on which a program must still agree with its script.

Each alteration changes the tables that the script reads, cell by cell.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from rdiscrim.migration.run.input_tables import Column, Input, Table, input_at
from rdiscrim.migration.run.run_records import Run

Random = np.random.Generator

_MOST_CLASSES = 12
_NUMBER = re.compile(r"\s*-?\d+(?:[.,](\d+))?\s*")
_WHOLE = "whole numbers and repeated rows"
_MISSING = ("", "NA")
_SETS_ROW_NAMES = re.compile(
    r"(?i:row\.?names)\s*(=(?!\s*(F|NULL))|\([^()]*\)\s*(<-|=(?!=)))|column_to_rownames"
)


def _decimals(column: Column) -> int | None:
    """The most decimals in a column of numbers, and None for any other column."""
    found = [_NUMBER.fullmatch(cell) for cell in column if cell.strip() not in _MISSING]
    return max(len(each[1] or "") for each in found if each) if found and all(found) else None


def _is_measured(column: Column) -> bool:
    return _decimals(column) is not None and (
        bool(_decimals(column)) or len(set(column)) > _MOST_CLASSES
    )


def _is_class(column: Column) -> bool:
    return not _decimals(column) and 1 < len(set(column)) <= min(_MOST_CLASSES, len(column) // 2)


def _is_name(column: Column) -> bool:
    return not _decimals(column) and len(set(column)) == len(column)


def _computed(
    column: Column, change: Callable[[np.ndarray], np.ndarray], decimals: int, mark: str
) -> Column:
    values = np.array(
        [cell.replace(",", ".") if cell.strip() not in _MISSING else "nan" for cell in column],
        float,
    )
    texts = (f"{value + 0:.{decimals}f}".replace(".", mark) for value in change(values))
    return [cell if text == "nan" else text for cell, text in zip(column, texts, strict=True)]


def _each_measure(
    table: Table, change: Callable[[np.ndarray, int], np.ndarray], decimals: Callable[[int], int]
) -> Table:
    numbers = [column for column in table.columns if _is_measured(column)]
    mark = "," if any("," in cell for column in numbers for cell in column) else "."

    def changed(column: Column) -> Column:
        if not _is_measured(column) or _is_name(column):
            return column
        places = _decimals(column) or 0
        return _computed(column, lambda values: change(values, places), decimals(places), mark)

    return table.each_column(changed)


def _other_rows(table: Table, random: Random) -> Table:
    """Most of the rows in another order, with numbers that are no longer whole."""
    kept = table.rows(random.permutation(len(table))[: max(round(0.85 * len(table)), 2)])
    return _each_measure(
        kept,
        lambda values, _: values * random.uniform(0.98, 1.02, len(values)),
        lambda places: places + 2,
    )


def _missing_values(table: Table, random: Random) -> Table:
    def with_gaps(column: Column) -> Column:
        gaps = random.choice(
            len(column), max(len(column) // (8 * len(table.columns)), 1), replace=False
        )
        return (
            column
            if _is_name(column) and column is table.columns[0]
            else ["NA" if at in gaps else cell for at, cell in enumerate(column)]
        )

    is_wide = len(table.columns) > len(table) // 4
    few = random.permutation(len(table.columns))[: len(table) // 8 + 1]
    columns = [
        with_gaps(column) if at in few or not is_wide else column
        for at, column in enumerate(table.columns)
    ]
    return Table(columns)


def _whole_and_repeated(table: Table, random: Random, keeps_doubles: bool = False) -> Table:
    """With `keeps_doubles`, 2.4 becomes 2.0, which R does not read as an integer."""
    longer = table.rows(
        np.concatenate([np.arange(len(table)), random.choice(len(table), len(table) // 3 + 1)])
    )

    def whole(values: np.ndarray, places: int) -> np.ndarray:
        return np.round(values if np.nanstd(values) > 1 else values * 10.0**places)

    return _each_measure(longer, whole, lambda places: min(places, int(keeps_doubles)))


def _class_gone(table: Table, random: Random) -> Table:
    """The first class of each column that has three or more, while a quarter of the rows remain."""
    kept = np.ones(len(table), dtype=bool)
    for column in table.columns:
        if _is_class(column) and len(set(column)) > 2:
            fewer = kept & (np.array(column) != min(column))
            kept = fewer if fewer.mean() >= 0.25 else kept
    return table.rows(np.flatnonzero(kept))


def _class_new(table: Table, random: Random) -> Table:
    """Half of the largest class gets a label of its own, which sorts first if it is text.

    By code point it sorts after capitals, which tells that order from the locale's.
    """

    def with_new_class(column: Column) -> Column:
        largest = Counter(column).most_common(1)[0][0]
        if not _is_class(column) or largest.strip('"') in (*_MISSING, "TRUE", "FALSE"):
            return column
        is_number = _decimals(column) is not None
        new = (
            str(max(int(cell) for cell in column if cell.strip() not in _MISSING) + 1)
            if is_number
            else re.sub('^("?)', r"\1aa", largest)
        )
        return [new if cell == largest and random.random() < 0.5 else cell for cell in column]

    return table.each_column(with_new_class)


def _large_values(table: Table, random: Random) -> Table:
    """A few in each column, far beyond the others."""

    def enlarged(values: np.ndarray, places: int) -> np.ndarray:
        return np.where(random.random(len(values)) < 0.1, values * 5, values)

    return _each_measure(table, enlarged, lambda places: places)


ALTERATIONS: dict[str, Callable[[Table, Random], Table]] = {
    "other rows and another seed": _other_rows,
    "missing values": _missing_values,
    _WHOLE: _whole_and_repeated,
    "a new class": _class_new,
    "a class gone": _class_gone,
    "large values": _large_values,
}


def _with_distinct_names(table: Table) -> Table:
    """A name that the first column repeats gets digits added, since R stops at equal row names."""
    names: dict[str, None] = {}
    for cell in table.columns[0]:
        new = re.sub('("?)$', rf"{len(names):05}\1", cell, count=1) if cell in names else cell
        names[new] = None
    return Table([list(names), *table.columns[1:]])


def _inputs_of(run: Run) -> dict[Path, Input]:
    code = {Path(statement.file).name for statement in run.statements}
    paths = (
        path
        for path in run.inputs
        if path.is_file() and path.name not in code and path.suffix.lower() != ".r"
    )
    return {path: found for path in paths if (found := input_at(path))}


def altered(run: Run, count: int) -> Iterator[tuple[str, dict[Path, bytes], int]]:
    """Each alteration's name, the files' new contents, and what is added to the seeds.

    One that would change nothing is left out. Past the last kind, they repeat with other draws.
    """
    inputs, draws = _inputs_of(run), any(statement.seed for statement in run.statements)
    sets_row_names = any(_SETS_ROW_NAMES.search(statement.text) for statement in run.statements)
    whole = partial(_whole_and_repeated, keeps_doubles=run.pads_decimals)
    kinds = ALTERATIONS | {_WHOLE: whole}

    def changed(each: Input, name: str, random: Random) -> Iterator[Table]:
        for table in each.tables:
            new = kinds[name](table, random)
            has_names = (sets_row_names or each.has_row_names) and _is_name(table.columns[0])
            yield _with_distinct_names(new) if has_names else new

    names = list(ALTERATIONS)
    for number in range(count):
        name, round_ = names[number % len(names)], number // len(names)
        random = np.random.default_rng(number)
        contents = {
            path: each.content(new)
            for path, each in inputs.items()
            if (new := list(changed(each, name, random))) != each.tables
        }
        offset = number + 1 if draws and name == names[0] else 0
        if contents or offset:
            title = name if contents else "another seed"
            yield title + (f" ({round_ + 1})" if round_ else ""), contents, offset
