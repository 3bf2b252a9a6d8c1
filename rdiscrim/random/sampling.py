"""Which positions R's `sample` draws, with and without replacement and weights."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.random.stream import Stream

_MANY_PICKS = 100  # fewer are quicker one by one


def swap_draws(n: int, picks: Array) -> Array:
    """Items taken from a pool 0…n−1 at `picks`, each gap being filled by the pool's last item.

    So step j moves what is in place n − 1 − j. That is the place's own item, unless an earlier step
    picked the place, and then it is what that step moved.
    """
    if len(picks) < _MANY_PICKS:
        moved: dict[int, int] = {}
        items = []
        for step, pick in enumerate(picks.tolist()):
            items.append(moved.get(pick, pick))
            moved[pick] = moved.get(n - 1 - step, n - 1 - step)
        return np.array(items, dtype=np.int64)
    bits = len(picks).bit_length()
    places = picks << bits
    places |= np.arange(len(picks))
    places.sort()
    steps = places & (1 << bits) - 1
    places >>= bits
    is_repeat = places[1:] == places[:-1]
    repeats = np.flatnonzero(is_repeat)
    # For each step, the last step to have picked the place that it empties, or else itself.
    origins, first = np.arange(len(picks)), int(places.searchsorted(n - len(picks)))
    lasts = first + np.flatnonzero(np.append(~is_repeat[first:], first < len(picks)))
    origins[n - 1 - places[lasts]] = steps[lasts]
    earlier, unsettled = steps[repeats], np.arange(len(repeats))
    while len(unsettled):
        held = earlier[unsettled]
        found = origins[held]
        earlier[unsettled] = found
        unsettled = unsettled.compress(found != held)
    taken = picks.copy()
    taken[steps[1:][repeats]] = n - 1 - earlier
    return taken


def equal_draws(stream: Stream, n: int, size: int, replace: bool) -> Array:
    if replace:
        return stream.indexes(n, size, shrinking=False)
    if n > 1e7 and size <= n / 2:
        seen: dict[int, None] = {}
        while len(seen) < size:
            seen[stream.index(n)] = None
        return np.fromiter(seen, np.int64)
    return swap_draws(n, stream.indexes(n, size, shrinking=True))


def _descending(prob: list[float]) -> list[int]:
    """Positions by decreasing weight. It is a heapsort, because R orders equal weights that way."""
    heap = list(range(len(prob)))

    def sink(parent: int, end: int) -> None:
        item = heap[parent]
        while (child := 2 * parent + 1) < end:
            if child + 1 < end and prob[heap[child + 1]] < prob[heap[child]]:
                child += 1
            if not prob[heap[child]] < prob[item]:
                break
            heap[parent], parent = heap[child], child
        heap[parent] = item

    for parent in reversed(range(len(heap) // 2)):
        sink(parent, len(heap))
    for end in reversed(range(1, len(heap))):
        heap[0], heap[end] = heap[end], heap[0]
        sink(0, end)
    return heap


def _alias_draws(stream: Stream, prob: Array, size: int) -> list[int]:
    """Walker's alias method."""
    n = len(prob)
    share = (n * prob).tolist()
    small = [i for i in range(n) if share[i] < 1]
    listed = small + [i for i in reversed(range(n)) if share[i] >= 1]
    alias = list(range(n))
    donor = len(small)
    for item in listed[:-1] if small else []:
        if donor == n:
            break
        alias[item] = listed[donor]
        share[listed[donor]] += share[item] - 1
        donor += share[listed[donor]] < 1
    drawn = []
    for _ in range(size):
        if stream.rounding:
            whole, u = divmod(n * stream.uniform(1)[0], 1)
            j = int(whole)
        else:
            j, u = stream.index(n), stream.uniform(1)[0]
        drawn.append(j if u < share[j] else alias[j])
    return drawn


def weighted_draws(stream: Stream, weights: Array, size: int, replace: bool) -> list[int]:
    prob = weights / weights.cumsum()[-1]
    if replace and np.count_nonzero(len(prob) * prob > 0.1) > 200:
        return _alias_draws(stream, prob, size)
    order = np.array(_descending(prob.tolist()))
    prob = prob[order]
    if replace:
        return list(order[np.searchsorted(prob.cumsum()[:-1], stream.uniform(size))])
    drawn, mass = [], 1.0
    for u in stream.uniform(size):
        j = np.searchsorted(prob.cumsum()[:-1], mass * u)
        drawn.append(int(order[j]))
        mass -= prob[j]
        order, prob = np.delete(order, j), np.delete(prob, j)
    return drawn
