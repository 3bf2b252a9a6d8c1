"""R's random numbers: `set_seed`, `runif`, `rnorm` and `sample`."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from numbers import Real
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError, choose
from rdiscrim.inputs.annotations import NumbersLike, VectorLike
from rdiscrim.inputs.cells import as_numbers
from rdiscrim.inputs.frames import as_vector
from rdiscrim.inputs.pairing import index_of, refuse_reordered_rows
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.random import stream as streams
from rdiscrim.random.sampling import equal_draws, weighted_draws
from rdiscrim.random.stream import Stream
from rdiscrim.signatures import checked_arguments


def current_stream() -> Stream:
    """The seeded stream, or else a fresh one from the system's entropy."""
    return streams.seeded() or Stream.from_seed(secrets.randbits(32))


@checked_arguments("set.seed")
def set_seed(
    seed: int | None,
    kind: str | None = None,
    normal_kind: str | None = None,
    sample_kind: str | None = None,
) -> None:
    """R's `set.seed`: start R's own random stream. `set_seed(None)` ends it.

    While it runs, `predict`, `CV=True` and method "mve" draw from it exactly as R's do.

    Parameters
    ----------
    seed : a whole number, or None.
    kind, normal_kind : only R's defaults, "Mersenne-Twister" and "Inversion".
    sample_kind : "Rejection", or "Rounding" for results from before R 3.6. Give it each time.

    Returns
    -------
    Nothing.

    >>> rd.set_seed(1)
    >>> rd.runif(2).round(7).tolist()
    [0.2655087, 0.3721239]
    """
    if kind in ("Rejection", "Rounding"):
        raise RDiscrimError(
            f"set_seed's second argument is R's 'kind'. Write sample_kind={kind!r}."
        )
    choose("kind", kind or "default", ("default", "Mersenne-Twister"))
    choose("normal_kind", normal_kind or "default", ("default", "Inversion"))
    sampler = choose("sample_kind", sample_kind or "default", ("default", "Rejection", "Rounding"))
    rounding = sampler == "Rounding"
    if seed is not None:
        seed = int(
            as_number(seed, "seed", "a valid integer, below 2**31", lambda v: abs(v) < 2**31)
        )
    streams.install(None if seed is None else Stream.from_seed(seed, rounding))


def _recycled(value: Any, name: str, n: int) -> Array:
    values = as_numbers(as_vector(np.atleast_1d(value), name), name).astype(float)
    if not len(values) or not np.isfinite(values).all():
        raise RDiscrimError(f"invalid '{name}': it must hold finite numbers.")
    return np.resize(values, n) if len(values) > 1 else values


def _spread_out(
    n: int, start: Array, spread: Array, draw: Callable[[int], Array], fault: str
) -> Array:
    """start + spread × a draw, for one start and spread or n. As in R, 0 draws nothing."""
    if n and (spread < 0).any():
        raise RDiscrimError(f"invalid arguments: {fault}.")
    if spread.all():
        values = draw(n)
    else:
        values, drawn = np.zeros(n), np.broadcast_to(spread > 0, n)
        values[drawn] = draw(int(drawn.sum()))
    values *= spread
    values += start
    return values


@checked_arguments("runif")
def runif(n: int, min: NumbersLike = 0, max: NumbersLike = 1) -> Array:
    """R's `runif`: n uniform draws.

    Parameters
    ----------
    n : how many.
    min, max : the limits, which are recycled to n values.

    Returns
    -------
    An array.

    >>> rd.set_seed(42)
    >>> rd.runif(1, 0, 10).round(5).tolist()
    [9.14806]
    """
    n = as_count(n, "n")
    low = _recycled(min, "min", n)
    return _spread_out(
        n, low, _recycled(max, "max", n) - low, current_stream().uniform, "max is below min"
    )


@checked_arguments("rnorm")
def rnorm(n: int, mean: NumbersLike = 0, sd: NumbersLike = 1) -> Array:
    """R's `rnorm`: n normal draws.

    Parameters
    ----------
    n : how many.
    mean, sd : the means and standard deviations, which are recycled to n values.

    Returns
    -------
    An array.

    >>> rd.set_seed(1)
    >>> rd.rnorm(2).round(7).tolist()
    [-0.6264538, 0.1836433]
    """
    n = as_count(n, "n")
    return _spread_out(
        n,
        _recycled(mean, "mean", n),
        _recycled(sd, "sd", n),
        current_stream().normal,
        "sd is negative",
    )


def _weights(prob: Any, n: int, needed: int) -> Array:
    weights = as_numbers(as_vector(prob, "prob"), "prob").astype(float)
    if len(weights) != n:
        raise RDiscrimError(f"incorrect number of probabilities: {len(weights)} for {n} items.")
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise RDiscrimError("NA or negative probability: every weight must be a number, 0 or more.")
    if np.count_nonzero(weights) < needed:
        raise RDiscrimError(f"too few positive probabilities: {needed} needed.")
    return weights


@checked_arguments("sample")
def sample(
    x: VectorLike, size: float | None = None, replace: bool = False, prob: VectorLike | None = None
) -> Array:
    """R's `sample`: `size` items of the sequence `x`, by default all of them in random order.

    Parameters
    ----------
    x : the items. For row positions pass `range(n)`; they are R's `sample(n, size)` less 1.
    size : how many. A fraction is truncated.
    replace : whether an item can be drawn again.
    prob : a weight for each item.

    Returns
    -------
    An array of the items drawn.

    >>> rd.set_seed(1)
    >>> rd.sample(range(1, 151), 6).tolist()
    [68, 129, 43, 14, 51, 85]
    """
    if isinstance(x, Real):
        raise RDiscrimError(
            f"sample() draws from a sequence, not from the number {x}. Write range({x:.0f}) for "
            f"positions counted from 0, or range(1, {x:.0f} + 1) for R's values."
        )
    items = x if isinstance(x, range) else np.asarray(as_vector(x, "x"))
    n, replace = len(items), as_flag(replace, "replace")
    size = n if size is None else as_count(size, "size")
    if size > n and (not replace or n == 0):
        raise RDiscrimError(
            f"cannot take a sample larger than the population when 'replace = FALSE': {size} of "
            f"{n}."
        )
    if prob is None:
        positions = equal_draws(current_stream(), n, size, replace)
    else:
        refuse_reordered_rows({"x": index_of(x), "prob": index_of(prob)})
        weights = _weights(prob, n, 1 if replace else max(size, 1))
        drawn = weighted_draws(current_stream(), weights, size, replace)
        positions = np.array(drawn, dtype=np.int64)
    if isinstance(items, range):
        positions *= items.step
        positions += items.start
        return positions
    return np.asarray(items[positions])
