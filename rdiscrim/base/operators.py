"""Arithmetic and rounding, element by element. Vectors pair by position, and are recycled."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from rdiscrim import rformat
from rdiscrim.base.coercion import LARGEST_INTEGER
from rdiscrim.base.values import Values, Vector, as_floats, as_vector, elementwise, single
from rdiscrim.errors import RDiscrimError, listing


def _rounded(values: np.ndarray, digits: np.ndarray | int) -> np.ndarray:
    """To the nearer decimal as it is stored, and on a tie to the even one."""
    scale = 10.0 ** np.abs(digits)
    with np.errstate(invalid="ignore", over="ignore"):
        scaled = np.where(np.less(digits, 0), values / scale, values * scale)
        below, above = (
            np.where(np.less(digits, 0), each * scale, each / scale)
            for each in (np.floor(scaled), np.ceil(scaled))
        )
        down, up = values - below, above - values
        nearer = np.where((down < up) | ((down == up) & (np.floor(scaled) % 2 == 0)), below, above)
    return np.where(np.abs(scaled) < 1e15, nearer, values)


def round_(x: Values, digits: Values = 0) -> Values:
    """R's `round`, which gives 0.1 for 0.15 where NumPy gives 0.2."""
    places = int(single(digits))
    if isinstance(x, float):
        return np.float64(_rounded(np.asarray(x), places))
    return elementwise(lambda cells: _rounded(as_floats(cells), places), x)


def signif(x: Values, digits: Values = 6) -> Values:
    """Rounded to this many significant digits."""

    def cells(vector: Vector) -> np.ndarray:
        values = as_floats(vector)
        sizes = np.where(np.isfinite(values) & (values != 0), np.abs(values), 1)
        scale = 10.0 ** (max(int(single(digits)), 1) - 1 - np.floor(np.log10(sizes)))
        return np.array([float(f"{each:.15g}") for each in np.round(values * scale) / scale])

    return elementwise(cells, x)


def arithmetic(operation: Callable[..., np.ndarray], *operands: Values) -> Values:
    """A NumPy operation as R applies it: by position, recycling the shorter operand."""
    with np.errstate(all="ignore"):
        return elementwise(lambda *cells: operation(*map(as_floats, cells)), *operands)


def add(a: Values, b: Values) -> Values:
    """R's `a + b`."""
    return arithmetic(np.add, a, b)


def subtract(a: Values, b: Values) -> Values:
    """R's `a - b`."""
    return arithmetic(np.subtract, a, b)


def multiply(a: Values, b: Values) -> Values:
    """R's `a * b`."""
    return arithmetic(np.multiply, a, b)


def divide(a: Values, b: Values) -> Values:
    """R's `a / b`."""
    return arithmetic(np.divide, a, b)


def conformable(a: Values, b: Values) -> tuple[Vector, Vector]:
    """Two results of `table` or `tapply`, paired by position. R does not recycle these."""
    first, second = as_vector(a), as_vector(b)
    if len(first) != len(second):
        raise RDiscrimError(
            f"a table of the groups {listing(first.index)} cannot be paired with one of "
            f"{listing(second.index)}."
        )
    return first, second.set_axis(first.index)


def integer_product(a: Values, b: Values) -> Values:
    """`a * b` for columns that R holds as integers if it can, whose product may then overflow."""
    product = multiply(a, b)
    factors = np.concatenate([as_floats(each).ravel() for each in (a, b)])
    factors = factors[~np.isnan(factors)]
    are_integers = ((factors == factors.round()) & (np.abs(factors) <= LARGEST_INTEGER)).all()
    largest = np.nanmax(np.abs(as_floats(product)), initial=0)
    if are_integers and largest > LARGEST_INTEGER:
        raise RDiscrimError(
            f"the product {rformat.number(largest)} overflows R's integers, so the R script gives "
            "NA here. For the true product, write a * b."
        )
    return product


def choose(n: Values, k: Values) -> Values:
    """R's `choose`, for counts."""
    from scipy.special import comb

    def ways(n: float, k: float) -> float:
        if np.isnan(n + k):
            return np.nan
        if n < 0 or n % 1 or k % 1:
            raise RDiscrimError(f"choose takes whole numbers and n from 0 up, not {n:g} and {k:g}.")
        return float(np.round(comb(n, k)))

    return arithmetic(np.vectorize(ways, otypes=[float]), n, k)


def factorial(x: Values) -> Values:
    """R's `factorial`, which is the gamma function at `x + 1`."""
    from scipy.special import gamma

    return arithmetic(lambda n: np.where((n < 0) & (n % 1 == 0), np.nan, gamma(n + 1)), x)
