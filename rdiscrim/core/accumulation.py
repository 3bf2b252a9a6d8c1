"""The pass over the rows: each block's groups are gathered, centred and cross-multiplied."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rdiscrim.core.blocks import (
    Array,
    Rows,
    Scratch,
    by_columns,
    lies_by_row,
    read,
    read_columns,
    reduce_blocks,
)

_SMALL = 2**14  # cells × groups, below which the number of calls matters more than the arithmetic


def by_group(
    x: Rows, span: slice, codes: Array, wanted: Sequence[int], scratch: Scratch
) -> Iterator[tuple[int, Array]]:
    """Each wanted group's rows in the span. A piece may be overwritten, and is by the next one."""
    own, by_row, p = codes[span], lies_by_row(x), x.shape[1]
    if (first := int(own[0])) in wanted and (own == first).all():
        piece = scratch("piece", len(own), p) if by_row else read_columns(x, span, scratch).T
        if by_row:
            piece[...] = x[span]
        yield first, piece
        return
    order = own.argsort(kind="stable")
    ends = np.bincount(own, minlength=wanted[-1] + 1).cumsum().tolist()
    block = np.ascontiguousarray(read(x, span)) if by_row else read_columns(x, span, scratch)
    for k in wanted:
        rows = order[ends[k - 1] if k else 0 : ends[k]]
        if len(rows) and by_row:
            yield k, block.take(rows, 0, scratch("piece", len(rows), p), "wrap")
        elif len(rows):
            yield k, block.take(rows, 1, scratch("piece", p, len(rows)), "wrap").T


class _Block(NamedTuple):
    """Per group: rows, the `shifts` they were centred on, and the mean of what then remained."""

    sizes: Array
    shifts: Array
    remainders: Array


def _accumulate_at_once(
    x: Array, codes: Array, counts: Array, large: Array
) -> tuple[Array, Array, list[Array]]:
    """The same two passes for small data, by products with each group's indicator."""
    members = codes == np.arange(len(counts))[:, None]
    indicators, divisors = members.astype(float), np.maximum(counts, 1)[:, None]
    shifts = indicators @ x / divisors
    centred = x - shifts.take(codes, axis=0)
    remainders = indicators @ centred / divisors
    centred -= remainders.take(codes, axis=0)
    scatters = (indicators.take(large, axis=0)[:, None] * centred.T) @ centred
    first_rows = [x.take(group.nonzero()[0][: x.shape[1]], axis=0) for group in members]
    return shifts + remainders, scatters, first_rows


def accumulate(
    x: Rows, codes: Array, counts: Array, large: Array, step: int
) -> tuple[Array, Array, list[Array]]:
    """Every group's mean, the scatters of the `large` groups, and every group's first p rows."""
    (n, p), groups = x.shape, len(counts)
    if n * p * groups <= _SMALL:
        return _accumulate_at_once(read(x), codes, counts, large)
    present, slots = counts.nonzero()[0].tolist(), {k: i for i, k in enumerate(large.tolist())}
    first_rows = [np.empty((0, p))] * groups
    ones, scratch = np.ones(min(n, step)), Scratch()

    def has_first_rows_before(k: int, start: int) -> bool:
        """Threads that run ahead would otherwise each copy p rows of every group."""
        return k in slots and int(np.count_nonzero(codes[:start] == k)) >= p

    def work(span: slice) -> tuple[_Block, Array, list[tuple[int, Array]]]:
        block = _Block(np.zeros(groups), np.zeros((groups, p)), np.zeros((groups, p)))
        squares, leading = np.zeros((len(slots), p, p)), []
        for k, piece in by_group(x, span, codes, present, scratch):
            m = block.sizes[k] = len(piece)
            if len(first_rows[k]) < p and not has_first_rows_before(k, span.start):
                leading.append((k, piece[:p].copy()))
            # np.dot lets other threads run, which @ does not when its result is small.
            block.shifts[k] = np.dot(ones[:m], piece) / m
            by_columns(np.subtract, piece, block.shifts[k], piece)
            block.remainders[k] = np.dot(ones[:m], piece) / m
            if k in slots:
                np.dot(piece.T, piece, out=squares[slots[k]])
        return block, squares, leading

    def collect(found: tuple[_Block, Array, list[tuple[int, Array]]]) -> None:
        block, squares, leading = found
        blocks.append(block)
        np.add(scatters, squares, out=scatters)
        for k, rows in leading:
            first_rows[k] = (
                np.concatenate([first_rows[k], rows[: p - len(first_rows[k])]])
                if len(first_rows[k])
                else rows
            )

    blocks: list[_Block] = []
    scatters = np.zeros((len(slots), p, p))
    # No more threads than keep their blocks within a seventh of the data's size.
    threads = max(2, n // (7 * (step + len(slots) * p)))
    reduce_blocks(work, collect, n, step, threads)
    return _combine(blocks, counts, large, scatters), scatters, first_rows


def _combine(blocks: list[_Block], counts: Array, large: Array, scatters: Array) -> Array:
    """The means. The scatters, so far about each block's shift, are moved to be about them."""
    if len(blocks) == 1:
        _, shifts, remainders = blocks[0]
        scatters -= (counts[large, None] * remainders[large])[:, :, None] * remainders[
            large, None, :
        ]
        return np.asarray(shifts + remainders)
    sizes, shifts, remainders = (np.stack(field, axis=1) for field in zip(*blocks, strict=True))
    origins = shifts[np.arange(len(counts)), sizes.argmax(axis=1)]
    offsets = np.where(sizes[:, :, None] > 0, shifts - origins[:, None] + remainders, 0)
    centres = np.einsum("kb,kbj->kj", sizes, offsets) / np.maximum(counts, 1)[:, None]
    offsets -= centres[:, None]
    for scatter, k in zip(scatters, large, strict=True):
        scatter += (offsets[k].T * sizes[k]) @ offsets[k] - (
            remainders[k].T * sizes[k]
        ) @ remainders[k]
    return np.asarray(origins + centres)
