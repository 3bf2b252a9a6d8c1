"""Each group's count, mean and centred scatter: built block by block, and mergeable.

A scatter S is held as a root R with RᵀR = S. Roots are in the data's own units, so they do not
overflow, and they merge by QR without squaring the condition number.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array, Rows, block_rows, map_blocks, read, serial_blas

# Cross-products are four times as fast as QR, and lose about eps / λ, where λ is the least
# eigenvalue of the group's correlation matrix. Below this λ the group is redone by QR.
_WELL_CONDITIONED = 1e-4
_SAFE_SQUARES = (1e-250, 1e250)


@dataclass(frozen=True, eq=False)
class Moments:
    """All that the solvers need to know about the training rows.

    `heads` holds each group's first p rows and `first` the group of the very first row. They
    settle nothing but the signs that R's decompositions give.
    """

    counts: Array
    means: Array
    roots: Sequence[Array]
    heads: Sequence[Array]
    first: int

    @property
    def n(self) -> int:
        return int(self.counts.sum())

    @property
    def grand_mean(self) -> Array:
        origin = self.means[self.first]
        weights = self.counts / self.n
        return np.asarray(origin + weights @ (self.means - origin))

    def within_root(self) -> Array:
        """A root of the pooled within-group scatter."""
        return np.concatenate(self.roots)

    def between_root(self) -> Array:
        """A root of the between-group scatter."""
        return np.asarray(np.sqrt(self.counts)[:, None] * (self.means - self.grand_mean))

    def total_root(self) -> Array:
        """A root of the scatter of all rows about their grand mean."""
        return np.concatenate([*self.roots, self.between_root()])

    def take(self, groups: Array) -> Moments:
        """The moments of some groups, which include the first row's."""
        return Moments(
            self.counts[groups],
            self.means[groups],
            [self.roots[k] for k in groups],
            [self.heads[k] for k in groups],
            groups.tolist().index(self.first),
        )

    def merge(self, later: Moments) -> Moments:
        """The moments of these rows followed by `later`'s."""
        counts = self.counts + later.counts
        share = later.counts / np.maximum(counts, 1)
        gaps = later.means - self.means
        links = np.sqrt(self.counts * share)[:, None, None] * gaps[:, None, :]
        p = self.means.shape[1]
        with serial_blas():
            roots = [
                triangle(np.concatenate(parts))
                for parts in zip(self.roots, later.roots, links, strict=True)
            ]
        heads = [np.concatenate(pair)[:p] for pair in zip(self.heads, later.heads, strict=True)]
        first = self.first if self.n else later.first
        return Moments(counts, self.means + share[:, None] * gaps, roots, heads, first)


def triangle(rows: Array) -> Array:
    """The upper triangular root of rowsᵀrows."""
    return np.linalg.qr(rows, mode="r") if len(rows) else rows


def column_norms(rows: Array) -> Array:
    """Each column's length, without squaring its way to overflow."""
    return np.asarray(np.hypot.reduce(rows, axis=-2, initial=0.0))


def _by_group(block: Array, codes: Array, wanted: Sequence[int]) -> Iterator[tuple[int, Array]]:
    """Each wanted group's rows in the block, as a fresh array."""
    order = codes.argsort(kind="stable")
    ends = np.bincount(codes, minlength=max(wanted) + 1).cumsum().tolist()
    by_row = abs(block.strides[0]) >= abs(block.strides[1])
    for k in wanted:
        index = order[ends[k - 1] if k else 0 : ends[k]]
        if len(index):
            yield k, block.take(index, axis=0) if by_row else block.T.take(index, axis=1).T


@dataclass
class _Tally:
    """One group's pieces of rows: each is centred on its own `shift`, leaving a small `drift`."""

    sizes: list[int]
    shifts: list[Array]
    drifts: list[Array]
    head: Array
    squares: Array | None

    def add(self, later: _Tally) -> None:
        self.sizes += later.sizes
        self.shifts += later.shifts
        self.drifts += later.drifts
        missing = self.head.shape[1] - len(self.head)
        if missing:
            self.head = np.concatenate([self.head, later.head[:missing]])
        if self.squares is not None:
            self.squares += later.squares

    def finish(self) -> tuple[Array, Array | None]:
        """The group's mean, and its scatter about that mean."""
        sizes, drifts = np.array(self.sizes, dtype=float), np.array(self.drifts)
        if len(sizes) == 1:
            mean, between = self.shifts[0] + drifts[0], 0.0
        else:
            offsets = np.array(self.shifts) - self.shifts[0] + drifts
            centre = sizes @ offsets / sizes.sum()
            offsets -= centre
            mean = self.shifts[0] + centre
            between = 0.0 if self.squares is None else (offsets.T * sizes) @ offsets
        if self.squares is None:
            return mean, None
        return mean, self.squares - (drifts.T * sizes) @ drifts + between


def _tally(piece: Array, with_squares: bool) -> _Tally:
    m, p = piece.shape
    head = piece[:p].copy()
    ones = np.ones(m)
    shift = ones @ piece / m
    piece -= shift
    return _Tally([m], [shift], [ones @ piece / m], head, piece.T @ piece if with_squares else None)


def _cholesky_root(scatter: Array | None) -> Array | None:
    """The scatter's root, unless cross-products cannot be trusted for it."""
    if scatter is None:
        return None
    squares = scatter.diagonal()
    if not _SAFE_SQUARES[0] < squares.min() <= squares.max() < _SAFE_SQUARES[1]:
        return None
    try:
        lowered = scatter - np.diag(_WELL_CONDITIONED * squares)
        return np.asarray(np.linalg.cholesky(np.array([scatter, lowered]))[0].T)
    except np.linalg.LinAlgError:
        return None


def _householder_roots(
    x: Rows, codes: Array, means: Array, wanted: list[int], step: int
) -> dict[int, Array]:
    def work(span: slice) -> list[tuple[int, Array]]:
        pieces = _by_group(read(x, span), codes[span], wanted)
        return [(k, triangle(piece - means[k])) for k, piece in pieces]

    roots: dict[int, Array] = {}
    for found in map_blocks(work, len(codes), step):
        for k, root in found:
            roots[k] = triangle(np.concatenate([roots[k], root])) if k in roots else root
    return roots


def moments_of(x: Rows, codes: Array, groups: int) -> Moments:
    """The moments of `x` by `codes` 0…groups−1. NA or Inf in `x` leaves a mean that is not finite."""
    n, p = x.shape
    counts = np.zeros(groups, dtype=np.int64)
    for start in range(0, n, 1 << 16):
        counts += np.bincount(codes[start : start + (1 << 16)], minlength=groups)
    present = counts.nonzero()[0].tolist()
    large = (counts > p).tolist()
    step = max(block_rows(p), len(present) * max(2 * p, 64))

    def work(span: slice) -> list[tuple[int, _Tally]]:
        pieces = _by_group(read(x, span), codes[span], present)
        return [(k, _tally(piece, large[k])) for k, piece in pieces]

    means = np.zeros((groups, p))
    roots = [np.empty((0, p))] * groups
    heads = roots.copy()
    with serial_blas(), np.errstate(all="ignore"):
        tallies: dict[int, _Tally] = {}
        for found in map_blocks(work, n, step):
            for k, tally in found:
                if tallies.setdefault(k, tally) is not tally:
                    tallies[k].add(tally)
        delicate = []
        for k in present:
            tally = tallies.pop(k)
            heads[k] = tally.head
            means[k], scatter = tally.finish()
            root = _cholesky_root(scatter)
            if root is None:
                delicate.append(k)
            else:
                roots[k] = root
        if delicate and np.isfinite(means).all():
            for k, root in _householder_roots(x, codes, means, delicate, step).items():
                roots[k] = root
    return Moments(counts, means, roots, heads, int(codes[0]) if n else 0)


def one_group(x: Rows) -> Moments:
    """The moments of all rows together."""
    return moments_of(x, np.zeros(x.shape[0], dtype=np.int8), 1)


def side_by_side(samples: Sequence[Moments]) -> Moments:
    """Moments whose groups are the given samples' groups, in order."""
    return Moments(
        np.concatenate([sample.counts for sample in samples]),
        np.concatenate([sample.means for sample in samples]),
        [root for sample in samples for root in sample.roots],
        [head for sample in samples for head in sample.heads],
        samples[0].first,
    )
