"""Squared Mahalanobis distances, and the nearest group by them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from rdiscrim.core.blocks import Array, Rows, Scratch, each_block, read
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError

_PANEL = 32  # columns of a wide triangular whitener that are multiplied at once
_PSEUDO_INVERSE_ROUNDING = 1e-6  # relative; it allows for a matrix printed to seven digits


def squared_lengths(columns: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", columns, columns))


def _batches(means: Array, transposed: Array, size: int) -> Iterator[tuple[slice, Array, Array]]:
    """Runs of groups that share a centre c, with the matrices that whiten [1, x − c] for each.

    Groups too far apart for that to be accurate are centred one by one.
    """
    for start in range(0, len(means), size):
        groups = slice(start, start + size)
        gaps = (means[groups] - means[start])[:, :, None]
        if size > 1 and (np.abs(transposed[groups]) @ np.abs(gaps)).max() > 100:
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
        for groups, centre, maps in _batches(means, transposed, max(1, 320 // edges[1]))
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
            remote /= np.maximum(reach / 1e100, 1)
            result[:, odd] = np.einsum("kim,kim->km", remote, remote)
        return result

    return distances


def _reciprocal_condition(matrix: Array, inverse: Array) -> float:
    return float(1 / (np.abs(matrix).sum(axis=0).max() * np.abs(inverse).sum(axis=0).max()))


def invert(cov: Array, tol: float, names: Names) -> Array:
    """The inverse of `cov` if R's solve() would give it, or would but for the columns' units."""
    unit = np.exp2(np.round(np.log2(np.where(cov.diagonal() == 0, 1, abs(cov.diagonal()))) / 2))
    balanced = cov / unit / unit[:, None]
    kind = "exactly singular"
    with np.errstate(all="ignore"):
        try:
            solved = np.linalg.inv(balanced)
        except np.linalg.LinAlgError:
            pass
        else:
            inverse = solved / unit / unit[:, None]
            # The margin keeps a matrix that is singular up to rounding from passing by luck.
            if (
                _reciprocal_condition(cov, inverse) >= tol
                or _reciprocal_condition(balanced, solved) >= 1000 * tol
            ):
                return np.asarray(inverse)
            kind = "computationally singular"
    involved = np.flatnonzero(np.abs(np.linalg.svd(balanced)[2][-1]) > 1e-5)
    cause = "are collinear; leave one of them out" if len(involved) > 1 else "is constant; omit it"
    raise RDiscrimError(f"system is {kind}: in 'cov', {names.of_columns(involved)} {cause}.")


def refuse_indefinite(matrix: Array, inverted: bool, names: Names) -> None:
    """Refuse a covariance, or its inverse, that makes some squared distance clearly negative.

    A pseudo-inverse has eigenvalues of 0, which rounding leaves on either side.
    """
    sizes = np.abs(matrix.diagonal())
    if inverted:
        sizes = np.maximum(sizes, np.sqrt(EPS) * sizes.max())
    unit = np.sqrt(np.where(sizes == 0, 1, sizes))
    balanced = matrix / unit / unit[:, None]
    symmetric = (balanced + balanced.T) / 2
    values = np.linalg.eigvalsh(symmetric)
    rounding = _PSEUDO_INVERSE_ROUNDING if inverted else len(values) * EPS
    if values[0] < -rounding * np.abs(values).max():
        direction = np.abs(np.linalg.eigh(symmetric)[1][:, 0])
        raise RDiscrimError(
            "'cov' is not positive definite: it has a negative eigenvalue, in "
            f"{names.of_columns(np.flatnonzero(direction > 0.1 * direction.max()))}, and would "
            "give negative squared distances. Check its entries, or compute it from complete rows."
        )


def quadratic_form(x: Rows, center: Array, inverse: Array) -> Array:
    """(x − center)ᵀ · inverse · (x − center) for every row."""
    result = np.empty(x.shape[0])

    def work(span: slice) -> None:
        centred = read(x, span) - center
        if centred.flags.c_contiguous:
            np.einsum("ij,ij->i", centred @ inverse, centred, out=result[span])
        else:
            np.einsum("ij,ij->j", inverse @ centred.T, centred.T, out=result[span])

    each_block(work, x)
    return result


def nearest_group(
    x: Rows, means: Array, whiteners: Array, penalties: Array, last_wins_tie: bool
) -> Array:
    """For each row, the group 0…K−1 of least squared distance plus penalty; −1 for NA or Inf."""
    distances = group_distances(means, whiteners)
    result = np.empty(x.shape[0], dtype=np.int64)

    def work(span: slice) -> None:
        block = read(x, span)
        scores = distances(block) + penalties[:, None]
        best = scores.min(axis=0)
        close = scores <= best + 1e-6 * (np.abs(best) + 1)
        winners = np.arange(len(means), dtype=float) @ close
        doubtful = np.flatnonzero(close.sum(axis=0) != 1)
        if len(doubtful):
            winners[doubtful] = _play_off(
                block[doubtful], means, whiteners, penalties, last_wins_tie
            )
        result[span] = winners

    each_block(work, x, len(means))
    return result


def _play_off(
    rows: Array, means: Array, whiteners: Array, penalties: Array, last_wins_tie: bool
) -> Array:
    """Settle close calls pair by pair. A lead no larger than its rounding error is a tie.

    The difference of two squared lengths is taken as (a − b)·(a + b), so it does not cancel.
    """
    winners = np.zeros(len(rows), dtype=np.int64)
    for k in range(1, len(means)):
        for holder in np.unique(winners):
            held = np.flatnonzero(winners == holder)
            half = (means[k] - means[holder]) / 2
            u = rows[held] - (means[holder] + half)
            less, more = whiteners[holder] - whiteners[k], whiteners[holder] + whiteners[k]
            difference, total = u @ less + half @ more, u @ more + half @ less
            reach = np.maximum(np.abs(total).max(axis=1), 1)
            total /= reach[:, None]
            lead = (difference * total).sum(axis=1) + (penalties[holder] - penalties[k]) / reach
            size = np.abs(rows[held]) + np.abs(means[k]) + np.abs(means[holder])
            error = size @ np.abs(more) / reach[:, None] * np.abs(difference)
            error += size @ np.abs(less) * np.abs(total)
            slack = 2 * EPS * error.sum(axis=1)
            winners[held[lead >= -slack if last_wins_tie else lead > slack]] = k
    return np.where(np.isfinite(rows).all(axis=1), winners, -1)
