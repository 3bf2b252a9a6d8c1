"""Finding what R printed and wrote among what the port printed and wrote."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import takewhile
from pathlib import Path

import numpy as np

from rdiscrim.comparison.digests import Checksums
from rdiscrim.comparison.forms import Column, Form, Grid, Items, Opaque, grids_in
from rdiscrim.comparison.policies import Policy
from rdiscrim.comparison.text_files import is_number, tokens
from rdiscrim.comparison.walk import faults
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.outputs import file_form, token_form
from rdiscrim.migration.port.port_run import PortRun
from rdiscrim.migration.port.variable_checks import Judge, VariableCheck, policy_for

UNRECORDED = Opaque("file whose text was not recorded")

_SEVEN_DIGITS = 5.1e-7  # how far from its value a number in R's text may be
_NEAR = 50  # words and numbers before R's first, among which its caption is looked for
_MOST_CELLS = 200  # of a value that one side prints whole and the other cell by cell


@dataclass(frozen=True)
class Piece:
    """A value, number or word that the port printed. `rounding` is relative to the number."""

    value: Form
    line: int
    rounding: float = 0.0
    in_a_value: bool = False


def is_single(value: Form) -> bool:
    return isinstance(value, Grid) and set(value.shape) == {1}


def is_word(value: Form) -> bool:
    return isinstance(value, Grid) and is_single(value) and not _is_a_number(value)


def _rounding(token: str) -> float:
    """A number stands for what rounds to it, if it shows 3 digits or 3 decimals."""
    number = Decimal(token)
    if "." not in token or not number:
        return 0.0
    last = int(number.as_tuple().exponent)
    return 0.505 * 10.0 ** min(last, max(number.adjusted() - 2, -3)) / abs(float(number))


def _text_pieces(text: str, line: int) -> Iterator[Piece]:
    for token in tokens(text):
        rounding = _rounding(token) if is_number(token) else 0.0
        yield Piece(token_form(token), line, rounding)
        if is_number(token) and f"{token}%" in text:
            yield Piece(token_form(repr(float(token) / 100)), line, rounding)


def _cell_by_cell(value: Form) -> list[Form]:
    """A small value's numbers and words, row by row, or nothing."""
    grids = list(grids_in(value)) if getattr(value, "kind", "") not in ("model", "result") else []
    columns = [column for grid in grids for column in grid.columns]
    if sum(math.prod(grid.shape) for grid in grids) > _MOST_CELLS:
        return []
    if not all(isinstance(column.cells, np.ndarray) for column in columns):
        return []
    cells = (c.text[i] or "NA" for g in grids for i in range(g.shape[0]) for c in g.columns)
    return [token_form(token, "cell") for cell in cells for token in tokens(cell)]


def pieces_of(port: PortRun) -> Iterator[Piece]:
    for shown in port.shown:
        value = shown.value
        if isinstance(value, Grid) and is_single(value) and value.columns[0].numbers is None:
            yield from _text_pieces(value.columns[0].text[0] or "", shown.line)
            continue
        if not is_single(value):
            yield Piece(value, shown.line)
        for cell in _cell_by_cell(value):
            yield Piece(cell, shown.line, in_a_value=not is_single(value))


def _is_same(piece: Piece, theirs: Form, expected: Expected, policy: Policy) -> bool:
    if is_single(piece.value) != is_single(theirs):
        return False
    kind = getattr(theirs, "kind", "")
    if piece.in_a_value and kind != "text":
        return False
    rounding = max(policy.measure.tolerance, piece.rounding, _SEVEN_DIGITS * (kind == "text"))
    options = [theirs, *(value for _, value in expected.known if not is_single(theirs))]
    return any(not faults(piece.value, each, policy.within(rounding)) for each in options)


@dataclass(frozen=True)
class _Search:
    """Looks through the port's `pieces` for what one statement printed, in the same order."""

    pieces: list[Piece]
    expected: Expected
    policy: Policy

    def _place(self, value: Form, start: int, end: int, goes_on: bool) -> int | None:
        """A word or cell that `goes_on` from the last piece is not looked for in later printing."""
        is_bound = goes_on and (is_word(value) or getattr(value, "kind", "") == "cell")
        for at in range(start, end):
            if is_bound and self.pieces[at].line != self.pieces[start].line:
                break
            if _is_same(self.pieces[at], value, self.expected, self.policy):
                return at
        return None

    def places(self, values: Sequence[Form], start: int, end: int, goes_on: bool) -> list[int]:
        """Where each of the values is, up to the first that is not there."""
        found = list[int]()
        for value in values:
            at = self._place(value, found[-1] + 1 if found else start, end, goes_on or bool(found))
            if at is None:
                break
            found.append(at)
        return found

    def run(self, start: int, end: int) -> tuple[list[int], list[Form], list[Form]]:
        """The pieces that are R's, R's values as they were found, and R's other values."""
        assert isinstance(self.expected.value, Items)
        places, found, values = list[int](), list[Form](), self.expected.value.values
        for number, value in enumerate(values):
            start = places[-1] + 1 if places else start
            for parts in ([value], [] if is_single(value) else _cell_by_cell(value)):
                own = self.places(parts, start, end, bool(places) and is_single(value))
                if parts and len(own) == len(parts):
                    places, found = places + own, found + parts
                    break
            else:
                return places, found, values[number:]
        return places, found, []

    def run_past_others(self, start: int, end: int) -> tuple[list[int], list[Form], list[Form]]:
        """Earlier lines may have R's first numbers by chance, and then not after R's caption."""
        first = latest = self.run(start, end)
        while not latest[2] and latest[0] and _miscaptioned(self.expected, self.pieces, latest[0]):
            line = self.pieces[latest[0][0]].line
            later = (at for at in range(latest[0][0], end) if self.pieces[at].line != line)
            latest = self.run(next(later, end), end)
        return first if latest[2] else latest


def _is_alike(ours: Form, theirs: Form) -> bool:
    """Whether the port's value seems meant to be R's."""
    if isinstance(ours, Items) and isinstance(theirs, Items):
        return ours.kind == theirs.kind
    if not isinstance(ours, Grid) or not isinstance(theirs, Grid) or ours.shape != theirs.shape:
        return False
    return not is_single(ours) or (ours.columns[0].numbers is not None and _is_a_number(theirs))


def _is_a_number(value: Grid) -> bool:
    column = value.columns[0]
    return column.numbers is not None or isinstance(column.cells, Checksums)


def _not_printed(search: _Search, theirs: Form, unclaimed: list[Piece]) -> VariableCheck:
    expected = search.expected
    if isinstance(theirs, Opaque):
        return VariableCheck(expected, "not comparable", f"R prints a {theirs.kind}")
    alike = [each for each in unclaimed if not each.in_a_value and _is_alike(each.value, theirs)]
    if alike and expected.result and (found := faults(alike[0].value, theirs, search.policy)):
        reason = "\n".join(map(str, found))
        return VariableCheck(expected, "mismatch", reason, port_line=alike[0].line)
    reason = f"the port does not print this value, in {search.policy.theirs}'s order"
    return VariableCheck(expected, "missing", reason)


def _miscaptioned(expected: Expected, pieces: list[Piece], found: list[int]) -> str | None:
    """A caption of R's that the port prints, on those lines, only before other numbers."""
    lines = {pieces[at].line for at in found}
    near = [at for at in range(max(found[0] - _NEAR, 0), found[-1]) if pieces[at].line in lines]
    singles = [pieces[at].value for at in near]
    texts = [v.columns[0].text[0] if isinstance(v, Grid) and is_word(v) else None for v in singles]
    for caption in expected.captions:
        words = [None if is_number(word) else word for word in tokens(caption)]
        ends = [at for n, at in enumerate(near, 1) if texts[max(n - len(words), 0) : n] == words]
        numbers = [
            set(takewhile(lambda at: not is_word(pieces[at].value), range(end + 1, found[-1] + 1)))
            for end in ends
        ]
        if any(numbers) and not any(each.intersection(found) for each in numbers):
            return caption
    return None


def _found_check(
    expected: Expected, pieces: list[Piece], found: list[int], values: list[Form]
) -> VariableCheck:
    line = pieces[found[0]].line
    if caption := _miscaptioned(expected, pieces, found):
        reason = f"the port prints another number than R after '{caption}'"
        return VariableCheck(expected, "mismatch", reason, port_line=line)
    as_found = replace(expected, value=Items(values))
    return VariableCheck(as_found, "match", port_line=line, places=found)


def _printing_checks(
    expected: list[Expected], port: PortRun, tolerance: float
) -> dict[Expected, VariableCheck]:
    """Results go first. Each other statement is looked for between its neighbours.

    What is not found at first is looked for again, once all the neighbours are placed.
    """
    pieces = list(pieces_of(port)) if expected else []
    places, checks = dict[int, list[int]](), dict[Expected, VariableCheck]()
    first_round = sorted(range(len(expected)), key=lambda at: not expected[at].result)
    for turn, number in enumerate([*first_round, *range(len(expected))]):
        if number in places:
            continue
        each = expected[number]
        start = max((at[-1] + 1 for other, at in places.items() if other < number), default=0)
        end = min((at[0] for other, at in places.items() if other > number), default=len(pieces))
        search = _Search(pieces, each, policy_for(each, tolerance))
        found, values, rest = search.run_past_others(start, end)
        if not rest:
            places[number], checks[each] = found, _found_check(each, pieces, found, values)
        elif turn >= len(first_round):
            unclaimed = pieces[found[-1] + 1 if found else start : end]
            checks[each] = _not_printed(search, rest[0], unclaimed)
    return checks


def _without_row_numbers(table: Form) -> Form:
    """A table without the unnamed first column in which write.csv and to_csv number the rows."""
    names = table.labels[1] if isinstance(table, Grid) and table.kind == "frame" else None
    if not isinstance(table, Grid) or not isinstance(names, list) or names[0] != "":
        return table
    numbers = table.columns[0].numbers
    if numbers is None or len(names) < 2 or not np.array_equal(numbers, numbers.round()):
        return table
    columns: list[Column] = table.columns[1:]
    return Grid((table.shape[0], len(columns)), columns, (None, names[1:]), "numbered")


def _file_check(expected: Expected, content: bytes, tolerance: float) -> VariableCheck:
    theirs, ours = expected.value, file_form(content)
    if isinstance(theirs, Opaque) and theirs.kind == UNRECORDED.kind:
        return VariableCheck(expected, "match", ours=theirs)
    policy = policy_for(expected, tolerance)
    found = faults(ours, theirs, policy)
    if found and isinstance(ours, Grid) and isinstance(theirs, Grid):
        ours, theirs = _without_row_numbers(ours), _without_row_numbers(theirs)
        if getattr(theirs, "kind", "") == "numbered":
            expected, found = replace(expected, value=theirs), faults(ours, theirs, policy)
    if not found:
        return VariableCheck(expected, "match", ours=ours)
    status = "not comparable" if found[0].status == "not comparable" else "mismatch"
    return VariableCheck(expected, status, str(found[0]), ours=ours)


def _written_check(
    expected: Expected, port: PortRun, tolerance: float, folders: Sequence[Path]
) -> VariableCheck:
    """The file is looked for from each of the `folders`. One without a name may be any."""
    paths = [(folder / name).resolve() for name in expected.spellings for folder in folders]
    written = [port.outputs[path] for path in paths or port.outputs if path in port.outputs]
    checks = [_file_check(expected, content, tolerance) for content in written]
    missing = VariableCheck(expected, "missing", "the port does not write this file")
    return min(checks, key=lambda check: not check.passed, default=missing)


def all_checks(
    expected: list[Expected], port: PortRun, judge: Judge, folders: Sequence[Path]
) -> list[VariableCheck]:
    """The check of each variable, printing and file. `folders` are the port's and the script's."""
    variables = [each for each in expected if each.kind == "variable"]
    checks = dict(zip(variables, judge.checks(variables, port), strict=True))
    passed = {each.label for each in variables if checks[each].passed}
    printed = [each for each in expected if each.kind == "printed"]
    for each, check in _printing_checks(printed, port, judge.tolerance).items():
        excused = check.unchecked and bool(each.shows) and set(each.shows) <= passed
        checks[each] = replace(check, excused=excused)
    for each in (each for each in expected if each.kind == "file"):
        checks[each] = _written_check(each, port, judge.tolerance, folders)
    return [checks[each] for each in expected]
