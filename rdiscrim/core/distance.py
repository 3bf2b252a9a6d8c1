"""Squared Mahalanobis distances from several group means at once."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from rdiscrim.core.blocks import Array, Scratch

_PANEL = 32  # columns of a wide triangular whitener that are multiplied at once
_BATCH_ROWS = 320  # whiteners are stacked up to this height, at which a product still fits in cache
_LARGEST_DISTANCE = 1e100  # whose square cannot overflow
# Centring on another point than the mean loses digits in proportion to the whitened gap between
# them. Up to this many standard deviations it loses two at most.
MOST_CANCELLATION = 100


def squared_lengths(columns: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", columns, columns))


def _batches(means: Array, transposed: Array, size: int) -> Iterator[tuple[slice, Array, Array]]:
    """Runs of groups that share a centre c, with the matrices that whiten [1, x − c] for each.

    Groups too far apart for that to be accurate are centred one by one.
    """
    for start in range(0, len(means), size):
        groups = slice(start, start + size)
        gaps = (means[groups] - means[start])[:, :, None]
        if size > 1 and (np.abs(transposed[groups]) @ np.abs(gaps)).max() > MOST_CANCELLATION:
            for k in range(len(means))[groups]:
                yield slice(k, k + 1), means[k], np.insert(transposed[[k]], 0, 0, axis=2)
        else:
            maps = np.concatenate([-transposed[groups] @ gaps, transposed[groups]], axis=2)
            yield groups, means[start], maps


def group_distances(means: Array, whiteners: Array) -> Callable[[Array], Array]:
    """A function from m rows to their K×m squared distances from the group means.

    A row so remote that its distances overflow is drawn in along its direction until they fit,
    which keeps their ratios and so its class.
    """
    p = means.shape[1]
    triangular = p > 3 * _PANEL and not np.tril(whiteners, -1).any()
    edges = [*range(0, p - _PANEL // 2, _PANEL), p] if triangular else [0, p]
    transposed, scratch = whiteners.transpose(0, 2, 1), Scratch()
    panels = list(itertools.pairwise(edges))
    batches = [
        (groups, centre[:, None], [maps[:, a:b, : b + 1].reshape(-1, b + 1) for a, b in panels])
        for groups, centre, maps in _batches(means, transposed, max(1, _BATCH_ROWS // edges[1]))
    ]

    def distances(block: Array) -> Array:
        m = len(block)
        result, centred = np.zeros((len(means), m)), scratch("centred", p + 1, m)
        centred[0] = 1
        for groups, centre, maps in batches:
            centred[1:] = block.T  # a copy transposes faster than a subtraction does
            centred[1:] -= centre
            for panel, (a, b) in zip(maps, panels, strict=True):
                white = np.matmul(panel, centred[: b + 1], out=scratch("white", len(panel), m))
                white = white.reshape(len(panel) // (b - a), b - a, m)
                result[groups] += np.einsum("kim,kim->km", white, white)
        if not result.max(initial=0) < np.inf:
            odd = np.flatnonzero(~np.isfinite(result).all(axis=0))
            remote = np.einsum("kij,kjm->kim", transposed, block[odd].T - means[:, :, None])
            reach = np.abs(remote).max(axis=1).min(axis=0)
            remote /= np.maximum(reach / _LARGEST_DISTANCE, 1)
            result[:, odd] = np.einsum("kim,kim->km", remote, remote)
        return result

    return distances
