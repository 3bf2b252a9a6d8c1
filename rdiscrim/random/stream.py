"""R's default random stream on NumPy's MT19937."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.random.normal_quantiles import normal_quantiles

_LEAST_UNIFORM = 0.5 / (2**32 - 1)
_MANY_DRAWS = 24  # fewer are quicker one by one
_MOST_DRAWS = 1 << 14  # at once, so that they stay in the cache
_POWERS = np.array([pow(69069, k, 2**32) for k in range(676)], dtype=np.uint32)
_ANY_SEED = np.random.SeedSequence(0)


class Stream:
    """Uniform, normal and index draws that equal R's, bit for bit."""

    def __init__(
        self, key: Sequence[int] | Array, position: int = 624, rounding: bool = False
    ) -> None:
        self._bits = np.random.MT19937(_ANY_SEED)
        words = (np.array(key, dtype=np.int64) % 2**32).tolist()
        self._bits.state = {"bit_generator": "MT19937", "state": {"key": words, "pos": position}}
        self.rounding = rounding

    @classmethod
    def from_seed(cls, seed: int, rounding: bool = False) -> Stream:
        """The words are steps 52 to 675 of seed → 69069 × seed + 1, modulo 2³²."""
        words = _POWERS[1:] * np.uint32(seed % 2**32) + _POWERS[:-1].cumsum(dtype=np.uint32)
        return cls(words[51:], rounding=rounding)

    def state(self) -> tuple[int, ...]:
        """Two streams with the same state give the same draws."""
        state = self._bits.state["state"]
        return (int(self.rounding), int(state["pos"]), *state["key"].tolist())

    def uniform(self, n: int) -> Array:
        drawn = self._bits.random_raw(n).view(np.int64) * 2.0**-32
        return np.asarray(np.maximum(drawn, _LEAST_UNIFORM, out=drawn))

    def normal(self, n: int) -> Array:
        drawn = np.empty(n)
        for start in range(0, n, _MOST_DRAWS):
            part = drawn[start : start + _MOST_DRAWS]
            coarse, fine = self.uniform(2 * len(part)).reshape(-1, 2).T
            part[:] = normal_quantiles((np.floor(2**27 * coarse) + fine) * 2.0**-27)
        return drawn

    def index(self, size: int) -> int:
        """One of 0…size−1, by the stream's sample kind."""
        if self.rounding:
            u = self.uniform(1)[0]
            if size >= 2**31:  # one draw has too few bits
                u = (np.floor(2**25 * u) + self.uniform(1)[0]) / 2**25
            return int(size * u)
        bits = (size - 1).bit_length()
        while True:
            value = 0
            for _ in range(bits // 16 + 1):
                value = value << 16 | int(self._bits.random_raw()) >> 16
            value &= (1 << bits) - 1
            if value < size:
                return value

    def _candidates(self, count: int, bits: int) -> Array:
        """What `index` tries, `count` times: that many bits, from 16 of each word."""
        words = self._bits.random_raw((count, bits // 16 + 1)) >> 16
        values = words[:, 0]
        for word in words.T[1:]:
            values = values << 16 | word
        return np.asarray(values & (1 << bits) - 1, dtype=np.int64)

    def indexes(self, size: int, count: int, shrinking: bool) -> Array:
        """`count` draws of `index(size)`. If `shrinking`, each has one item less to choose from."""
        drawn, done = np.empty(count, dtype=np.int64), 0
        while (wanted := min(count - done, _MOST_DRAWS)) > 0:
            left = size - done * shrinking
            bits = (left - 1).bit_length()
            if shrinking:  # up to where the candidates get a bit shorter
                wanted = min(wanted, left - 2**bits // 2)
            if self.rounding or wanted < _MANY_DRAWS:
                values = np.array([self.index(left - i * shrinking) for i in range(wanted)])
            else:
                values = self._candidates(wanted, bits)
                values = values.compress(_accepted(values, left) if shrinking else values < left)
            drawn[done : done + len(values)] = values
            done += len(values)
        return drawn


def _accepted(values: Array, size: int) -> Array:
    """Whether each value is below `size` less the number that were accepted before it.

    Each round makes a longer beginning right, and in practice a few rounds settle all.
    """
    accepted = values <= size - len(values)
    doubtful = (~accepted & (values < size)).nonzero()[0]
    room = size - accepted.cumsum()[doubtful] - values[doubtful]
    taken = room > 0
    while not np.array_equal(again := room > taken.cumsum() - taken, taken):
        taken = again
    accepted[doubtful] = taken
    return accepted


_seeded: Stream | None = None


def seeded() -> Stream | None:
    """The stream that `set_seed` started, if one is running."""
    return _seeded


def install(stream: Stream | None) -> None:
    global _seeded
    _seeded = stream


def random_ties(posterior: Array, best: Array, stream: Stream) -> Array:
    """Each row's class as R's `max.col` picks it, with the same draws.

    Scanning a row, every entry within 1e-5 (relative) of the running maximum draws a uniform,
    even when a later entry beats them all.
    """
    chosen = np.empty_like(best)
    for start in range(0, len(best), _MOST_DRAWS):
        rows = slice(start, start + _MOST_DRAWS)
        chosen[rows] = _random_ties(posterior[rows].T, best[rows] >= 0, stream)
    return np.where(best >= 0, chosen, best)


def _random_ties(columns: Array, complete: Array, stream: Stream) -> Array:
    slack, reference = 1e-5 * np.abs(columns).max(axis=0), columns[0]
    narrow = np.min_scalar_type(len(columns)).type
    chosen, run = np.zeros(len(complete), narrow), np.ones(len(complete), narrow)
    ties = [np.empty((3, 0), dtype=np.intp)]  # the row, the column, and how many are then level
    for k in range(1, len(columns)):
        beats = columns[k] > reference + slack
        rows = np.flatnonzero((columns[k] >= reference - slack) & ~beats & complete)
        # Maxima, since `np.where` is slow when its choices are unpredictable.
        level, reference = reference[rows], np.maximum(reference, columns[k])
        reference[rows] = level
        chosen, run = np.maximum(chosen, beats * narrow(k)), run * ~beats + beats
        run[rows] += 1
        ties.append(np.array([rows, np.full(len(rows), k), run[rows]]))
    found = np.concatenate(ties, axis=1)
    rows, groups, runs = found.take(found[0].argsort(kind="stable"), axis=1)
    wins = runs * stream.uniform(len(runs)) < 1
    np.maximum.at(chosen, rows[wins], groups[wins].astype(narrow))
    return chosen
