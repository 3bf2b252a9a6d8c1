"""Each group's count, mean and centred scatter: built block by block, and mergeable.

A scatter S is held as a root R with RᵀR = S. Roots are in the data's own units, so they do not
overflow, and they merge by QR without squaring the condition number.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rdiscrim.core.accumulation import accumulate, by_group
from rdiscrim.core.blocks import (
    Array,
    Rows,
    Scratch,
    block_rows,
    count_codes,
    reduce_blocks,
    serial_blas,
    serial_blas_for,
)

# Cross-products are four times as fast as QR, and lose about eps / λ, where λ is the least
# eigenvalue of the group's correlation matrix. Below this λ the group is redone by QR.
_WELL_CONDITIONED = 1e-4
_SAFE_SQUARES = (1e-250, 1e250)  # far enough from a double's limits for sums and ratios


@dataclass(frozen=True, eq=False)
class Moments:
    """All that the solvers need to know about the training rows.

    `first_rows` holds each group's first p rows and `first` the group of the very first row. They
    settle nothing but the signs that R's decompositions give.
    """

    counts: Array
    means: Array
    roots: Sequence[Array]
    first_rows: Sequence[Array]
    first: int

    @functools.cached_property
    def n(self) -> int:
        return int(self.counts.sum())

    @property
    def grand_mean(self) -> Array:
        origin = self.means[self.first]
        weights = self.counts / self.n
        return np.asarray(origin + np.einsum("k,kj->j", weights, self.means - origin))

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
            [self.first_rows[k] for k in groups],
            groups.tolist().index(self.first),
        )

    def merge(self, *later: Moments) -> Moments:
        """The moments of these rows followed by `later`'s."""
        parts = self, *later
        sizes = np.array([part.counts for part in parts])
        centres = np.array([part.means for part in parts])
        counts, p = sizes.sum(axis=0), self.means.shape[1]
        origins = centres[sizes.argmax(axis=0), np.arange(len(counts))]
        gaps = centres - origins
        moves = np.einsum("ik,ikj->kj", sizes / np.maximum(counts, 1), gaps)
        links = np.sqrt(sizes)[:, :, None] * (gaps - moves)
        with serial_blas:
            roots = [
                triangle(np.concatenate([*(part.roots[k] for part in parts), links[:, k]]))
                for k in range(len(counts))
            ]
        first_rows = [
            np.concatenate([part.first_rows[k] for part in parts])[:p] for k in range(len(counts))
        ]
        first = next((part.first for part in parts if part.n), 0)
        return Moments(counts, origins + moves, roots, first_rows, first)

    def mapped(self, centre: Array, matrix: Array) -> Moments:
        """The moments of (row − centre) · matrix. A vector stands for a diagonal matrix."""
        times = np.multiply if matrix.ndim == 1 else np.matmul
        width = matrix.shape[-1]
        return Moments(
            self.counts,
            times(self.means - centre, matrix),
            [triangle(times(root, matrix)) for root in self.roots],
            [times(rows[:width] - centre, matrix) for rows in self.first_rows],
            self.first,
        )


def triangle(rows: Array) -> Array:
    """The upper triangular root of rowsᵀrows."""
    return np.linalg.qr(rows, mode="r") if len(rows) else rows


def column_norms(rows: Array) -> Array:
    """Each column's length, without squaring its way to overflow."""
    squares = np.einsum("...ij,...ij->...j", rows, rows)
    if squares.size and _SAFE_SQUARES[0] < squares.min() <= squares.max() < _SAFE_SQUARES[1]:
        return np.asarray(np.sqrt(squares))
    return np.asarray(np.hypot.reduce(rows, axis=-2, initial=0.0))


@functools.lru_cache(maxsize=1)
def _lowered_diagonal(p: int) -> Array:
    """A scatter times this is still positive definite only if it is well conditioned."""
    return 1 - _WELL_CONDITIONED * np.eye(p)


def cholesky_roots(scatters: Array) -> Array | None:
    """The scatters' roots, unless cross-products cannot be trusted for one of them."""
    squares = scatters.diagonal(axis1=1, axis2=2)
    if not _SAFE_SQUARES[0] < squares.min() <= squares.max() < _SAFE_SQUARES[1]:
        return None
    try:
        np.linalg.cholesky(scatters * _lowered_diagonal(scatters.shape[1]))
        return np.asarray(np.linalg.cholesky(scatters).transpose(0, 2, 1))
    except np.linalg.LinAlgError:
        return None


def _trusted_roots(scatters: Array, groups: list[int]) -> dict[int, Array]:
    """The Cholesky roots of the well-conditioned groups: all at once, or else one by one."""
    if groups and (roots := cholesky_roots(scatters)) is not None:
        return dict(zip(groups, roots, strict=True))
    each = {k: cholesky_roots(scatter[None]) for k, scatter in zip(groups, scatters, strict=True)}
    return {k: root[0] for k, root in each.items() if root is not None}


def _householder_roots(
    x: Rows, codes: Array, means: Array, wanted: list[int], step: int
) -> dict[int, Array]:
    def work(span: slice) -> list[tuple[int, Array]]:
        pieces = by_group(x, span, codes, wanted, scratch)
        return [(k, triangle(piece - means[k])) for k, piece in pieces]

    def collect(found: list[tuple[int, Array]]) -> None:
        for k, root in found:
            roots[k] = triangle(np.concatenate([roots[k], root])) if k in roots else root

    roots: dict[int, Array] = {}
    scratch = Scratch()
    reduce_blocks(work, collect, len(codes), step)
    return roots


def moments_of(x: Rows, codes: Array, groups: int) -> Moments:
    """The moments of `x` by `codes` 0…groups−1. NA or Inf leaves a mean that is not finite."""
    n, p = x.shape
    counts, nothing = count_codes(codes, groups), np.empty((0, p))
    if n == 0 or p == 0:
        first = int(codes[0]) if n else 0
        return Moments(counts, np.zeros((groups, p)), [nothing] * groups, [nothing] * groups, first)
    large = (counts > p).nonzero()[0]
    # Long blocks spread the cost of each call, but there should be 16 for the threads to share.
    # Each group needs enough rows in a block, 2p or 64, to be worth its own p×p product.
    step = max(
        min(4 * block_rows(p), n // 16),
        block_rows(p),
        int(np.count_nonzero(counts)) * max(2 * p, 64),
    )
    with serial_blas_for(n, p, groups), np.errstate(all="ignore"):
        means, scatters, first_rows = accumulate(x, codes, counts, large, step)
        roots = _trusted_roots(scatters, large.tolist())
        ill_conditioned = [k for k in counts.nonzero()[0].tolist() if k not in roots]
        if ill_conditioned and np.isfinite(means).all():
            roots |= _householder_roots(x, codes, means, ill_conditioned, step)
    return Moments(
        counts, means, [roots.get(k, nothing) for k in range(groups)], first_rows, int(codes[0])
    )


def one_group(x: Rows) -> Moments:
    """The moments of all rows together."""
    return moments_of(x, np.zeros(x.shape[0], dtype=np.int8), 1)


def side_by_side(samples: Sequence[Moments]) -> Moments:
    """Moments whose groups are the given samples' groups, in order."""
    return Moments(
        np.concatenate([sample.counts for sample in samples]),
        np.concatenate([sample.means for sample in samples]),
        [root for sample in samples for root in sample.roots],
        [head for sample in samples for head in sample.first_rows],
        samples[0].first,
    )


def centred_means(means: Array, prior: Array) -> tuple[Array, Array]:
    """The prior-weighted centre, and each group's mean less that centre."""
    gaps = means - means[0]
    offset = prior @ gaps
    return means[0] + offset, gaps - offset
