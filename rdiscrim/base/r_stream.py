"""Our random stream as R's `.Random.seed`, and back."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.errors import RDiscrimError
from rdiscrim.random import stream

_KINDS = {False: 10403, True: 403}  # R's default generators, without and with "Rounding"


class _OnlyInR(stream.Stream):
    """A stream of one of R's other generators. R can go on drawing from it, and we cannot."""

    def __init__(self, seed: tuple[int, ...]) -> None:
        self.seed, self.rounding = seed, False

    def state(self) -> tuple[int, ...]:
        return self.seed

    def _refuse(self, *arguments: Any, **named: Any) -> Any:
        raise RDiscrimError(
            "R's RNGkind is not the default, so only R can draw from its stream. Make this draw "
            "with r(), or start a new stream with set_seed."
        )

    uniform = index = indexes = _refuse


def random_seed() -> tuple[int, ...]:
    """Empty if no stream is running."""
    running = stream.seeded()
    if running is None or isinstance(running, _OnlyInR):
        return running.seed if running else ()
    _, position, *key = running.state()
    words = np.array(key, dtype=np.uint32).view(np.int32).tolist()
    return (_KINDS[running.rounding], position, *words)


def stream_of(seed: tuple[int, ...]) -> stream.Stream | None:
    if seed and seed[0] in _KINDS.values():
        return stream.Stream(seed[2:], seed[1], rounding=seed[0] == _KINDS[True])
    return _OnlyInR(seed) if seed else None


def follow(seed: tuple[int, ...]) -> None:
    stream.install(stream_of(seed))
