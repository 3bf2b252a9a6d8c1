"""Triangular whiteners, and the test for a singular covariance that does not depend on units."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import column_norms, triangle
from rdiscrim.core.names import Names
from rdiscrim.errors import StopError

EPS = float(np.finfo(float).eps)
SOLVE_TOLERANCE = 1e-8  # on a root; its square is just under the limit of R's solve()
QR_TOLERANCE = 1e-7  # the rank rule of R's qr()


class ConstantColumnError(StopError):
    """A column does not vary where it must. A caller may know a remedy of its own."""


def _singular(upper: Array, norms: Array, j: int, phrase: str, names: Names) -> StopError:
    """The error for column j, which the columns before it explain."""
    column = names.of_columns([j])
    partners: list[int] = []
    if norms[j] > 0 and j:
        weights = np.linalg.solve(upper[:j, :j] / norms[:j], upper[:j, j] / norms[j])
        partners = np.flatnonzero(np.abs(weights) > 1e-5).tolist()
    if not partners:
        return ConstantColumnError(f"{phrase}: {column} is constant. Leave that column out.")
    cause = f"is a linear combination of {names.of_columns(partners)}"
    return StopError(f"{phrase}: {column} {cause}. Leave that column out.")


def triangular_whitener(
    root: Array, divisor: float, size: Array, tolerance: float, phrase: str, names: Names
) -> tuple[Array, float]:
    """Upper triangular W with WᵀSW = I and a positive diagonal, and ln det S.

    S is rootᵀroot / divisor. It is singular when the earlier columns explain a column to within
    `tolerance` of its length, or to within the rounding of values as large as `size`.
    """
    p = root.shape[1]
    upper = np.zeros((p, p))
    triangular = len(root) == p and not np.tril(root, -1).any()
    upper[: len(root)] = (root if triangular else triangle(root)) / np.sqrt(divisor)
    norms = column_norms(upper)
    pivots = upper.diagonal().copy()
    flat = (np.abs(pivots) <= tolerance * norms) | (norms <= EPS * size)
    if not flat.any():
        upper *= np.sign(pivots)[:, None]
        whitener = np.linalg.inv(upper / norms) / norms[:, None]
        flat = column_norms(EPS * size[:, None] * whitener) >= 1
        if not flat.any():
            return whitener, 2 * float(np.log(np.abs(pivots)).sum())
    norms[norms <= EPS * size] = 0
    raise _singular(upper, norms, int(flat.argmax()), phrase, names)
