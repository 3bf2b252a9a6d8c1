"""Means and scatter under a multivariate t distribution, by iterative reweighting."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.distance import squared_lengths
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import QR_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError

_MOST_ROUNDS = 1000
_SETTLED = 0.01  # R stops at this loose change in the weights, so the same answer needs it too


def t_residuals(
    x: Array, codes: Array, means: Array, nu: float, phrase: str, names: Names
) -> tuple[Array, Array]:
    """How far reweighting moves the group means, and rows whose cross-product is the t scatter.

    With residuals e, the scatter is S = (1 + p/ν)/n · Σ w eeᵀ and the next weights are
    w = 1/(1 + eᵀS⁻¹e/ν). Kent, Tyler and Vardi (1994), Communications in Statistics B 23, 441–453.
    """
    n, p = x.shape
    weights = np.ones(n)
    size = np.abs(means).max(axis=0)
    x, means = x - means[codes], np.zeros_like(means)
    settled = False
    for _ in range(_MOST_ROUNDS):
        residuals = x - means[codes]
        root = np.sqrt((1 + p / nu) / n * weights)[:, None] * residuals
        whitener, _ = triangular_whitener(root, 1, size, QR_TOLERANCE, phrase, names)
        if settled:
            return means, root
        previous, weights = weights, 1 / (1 + squared_lengths(whitener.T @ residuals.T) / nu)
        settled = bool(np.abs(weights - previous).max() < _SETTLED)
        moves = np.array([np.bincount(codes, weights * column) for column in residuals.T])
        means = means + (moves / np.bincount(codes, weights)).T
    raise RDiscrimError(f"method 't' did not settle in {_MOST_ROUNDS} rounds. Try a larger nu.")
