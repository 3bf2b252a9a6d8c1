"""Which of the port's printing takes the place of recorded printing that it no longer gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rdiscrim.comparison.forms import Form, Grid, Items, Opaque
from rdiscrim.comparison.policies import VERIFY
from rdiscrim.comparison.walk import faults
from rdiscrim.migration.port.expectations import Expected
from rdiscrim.migration.port.output_checks import Piece, is_single, is_word, pieces_of
from rdiscrim.migration.port.port_run import PortRun
from rdiscrim.migration.port.variable_checks import VariableCheck


def _old_values(expected: Expected) -> list[Form]:
    assert isinstance(expected.value, Items)
    return expected.value.values


def _sort(value: Form) -> str:
    return "word" if is_word(value) else "number" if is_single(value) else "whole"


def _shares(changed: list[Expected], pieces: list[Piece]) -> dict[Expected, list[Piece]]:
    """A statement of the port for each, if there are as many. Else each begins where it fits."""
    statements = [list(each) for _, each in groupby(pieces, lambda piece: piece.line)]
    if len(statements) == len(changed):
        return dict(zip(changed, statements, strict=True))
    starts, at = dict[Expected, int](), 0
    for each in changed:
        sorts = [_sort(value) for value in _old_values(each)]
        fitting = (i for i in range(at, len(pieces)) if _sort(pieces[i].value) == sorts[0])
        if (start := next(fitting, None)) is not None:
            starts[each] = start
            at = start + 1
            while sorts := sorts[1:]:  # past what follows on the same line, as far as it fits
                if at < len(pieces) and pieces[at].line == pieces[start].line:
                    at += _sort(pieces[at].value) == sorts[0]
    ends = [*list(starts.values())[1:], len(pieces)]
    return {
        each: pieces[start:end] for (each, start), end in zip(starts.items(), ends, strict=False)
    }


def _values(expected: Expected, pieces: list[Piece]) -> Iterator[Form]:
    """Words are the port's own captions, unless the recorded printing had words too."""
    has_words = any(map(is_word, _old_values(expected)))
    for piece in pieces:
        if not is_word(piece.value) or (has_words and piece.line == pieces[0].line):
            value = piece.value
            yield (
                replace(value, kind="text")
                if isinstance(value, Grid) and is_single(value)
                else value
            )


def _is_steady(piece: Piece, again: Piece, tolerance: float) -> bool:
    return not faults(piece.value, again.value, VERIFY.within(tolerance))


def new_printing(
    checks: Sequence[VariableCheck],
    changed: set[Expected],
    runs: tuple[PortRun, PortRun],
    tolerance: float,
) -> dict[Expected, Form]:
    """Each is taken from between its unchanged neighbours, but for what differs between runs."""
    pieces, again = (list(pieces_of(run)) for run in runs)
    usable = [
        at
        for at, piece in enumerate(pieces)
        if not piece.in_a_value
        and not isinstance(piece.value, Opaque | None)
        and (len(again) != len(pieces) or _is_steady(piece, again[at], tolerance))
    ]
    found, waiting, start = dict[Expected, Form](), list[Expected](), 0

    def share_out(end: int) -> None:
        gap = [pieces[at] for at in usable if start <= at < end]
        taken = {each.line for each in (*pieces[:start][-1:], *pieces[end:][:1])}
        own = [piece for piece in gap if piece.line not in taken] or gap
        for each, share in _shares(waiting, own).items():
            if values := list(_values(each, share)):
                found[each] = Items(values)
        waiting.clear()

    for check in (check for check in checks if check.expected.kind == "printed"):
        if check.expected in changed:
            waiting.append(check.expected)
        elif check.places:
            share_out(check.places[0])
            start = check.places[-1] + 1
    share_out(len(pieces))
    return found
