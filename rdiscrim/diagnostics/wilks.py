"""Canonical eigenvalues λ, and Rao's F approximation for Wilks's lambda, which is Π 1/(1 + λ)."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import Moments


def canonical_eigenvalues(moments: Moments, whitener: Array) -> Array:
    """The eigenvalues of within⁻¹ · between, for a whitener of the pooled covariance."""
    groups = len(moments.counts)
    lengths = np.linalg.svd(moments.between_root() @ whitener, compute_uv=False)
    return np.asarray(lengths[: groups - 1] ** 2 / (moments.n - groups))


def rao_f(log_wilks: float, p: int, q: int, residual_df: int) -> tuple[float, int, float, float]:
    """Rao's F for Wilks's lambda of p variables on q degrees of freedom, its two df and p-value."""
    from scipy.special import fdtrc

    power = np.sqrt((p**2 * q**2 - 4) / (p**2 + q**2 - 5)) if p**2 + q**2 > 5 else 1.0
    df = (residual_df - (p - q + 1) / 2) * power - (p * q - 2) / 2
    f = float(np.expm1(-log_wilks / power) * df / (p * q))
    return f, p * q, float(df), float(fdtrc(p * q, df, f))
