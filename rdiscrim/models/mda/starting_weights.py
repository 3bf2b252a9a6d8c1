"""mda's random start: k-means within each group, tried several times."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array, Rows, read
from rdiscrim.core.euclidean import all_summed_squares
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError
from rdiscrim.models.knn.majority import winners
from rdiscrim.models.knn.neighbours import NEAR
from rdiscrim.random.stream import Stream
from rdiscrim.stats.hartigan_wong import drawn_starts, k_means

_ROWS_AT_ONCE = 2048


def nearest_owners(x: Array, centres: Array, owners: Array, stream: Stream) -> Array:
    """The group of each row's nearest centre, with the draws of class's `knn1`.

    The centres are scanned in order. One that is about as near as the last to be taken joins it,
    and those that end up together vote.
    """
    votes, nearest = np.zeros((len(x), owners.max() + 1), dtype=int), np.full(len(x), np.inf)
    for distances, owner in zip(all_summed_squares(centres, x), owners, strict=True):
        taken = distances <= nearest * (1 + NEAR)
        votes[distances < nearest * (1 - NEAR)] = 0
        votes[taken, owner] += 1
        nearest[taken] = distances[taken]
    best: Array = votes.argmax(axis=1)
    tied = votes.sum(axis=1) > 1
    best[tied] = winners(votes[tied], np.full(tied.sum(), -1), stream)
    return best


def starting_weights(
    x: Rows, codes: Array, asked: Array, tries: int, names: Names, stream: Stream
) -> list[Array]:
    """For each group, its rows' indicators of the subclasses that were `asked` for.

    Of the tries, this is the first whose centres misclassify the fewest rows. As in R, a group with
    no more rows than subclasses is not divided, and for that count has its mean recycled down the
    columns of its centres.
    """
    owners = np.repeat(np.arange(len(asked)), asked)

    def divided(group: int) -> tuple[Array, Array]:
        rows, k = np.ascontiguousarray(read(x, np.flatnonzero(codes == group))), int(asked[group])
        if not 1 < k < len(rows):
            return np.zeros(len(rows), dtype=int), np.resize(rows.mean(axis=0), (x.shape[1], k)).T
        try:
            return k_means(rows, drawn_starts(rows, k, stream))
        except RDiscrimError as error:
            raise RDiscrimError(
                f"in group '{names.of_group(group)}', {error} Ask for fewer subclasses."
            ) from None

    def errors(division: list[tuple[Array, Array]]) -> int:
        centres = np.concatenate([each for _, each in division])
        spans = (slice(at, at + _ROWS_AT_ONCE) for at in range(0, len(codes), _ROWS_AT_ONCE))
        found = [nearest_owners(read(x, span), centres, owners, stream) for span in spans]
        return int(np.count_nonzero(np.concatenate(found) != codes))

    best = min(([divided(group) for group in range(len(asked))] for _ in range(tries)), key=errors)
    return [np.eye(clusters.max() + 1)[clusters] for clusters, _ in best]
