"""The standard normal's quantiles, rounded as R's are.

Wichura (1988), Algorithm AS 241: the percentage points of the normal distribution.
"""

from __future__ import annotations

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from rdiscrim.core.blocks import Array

# The middle's ratio of polynomials, highest power first.
_NUMERATOR = (
    2.5090809287301226727e3,
    3.3430575583588128105e4,
    6.7265770927008700853e4,
    4.5921953931549871457e4,
    1.3731693765509461125e4,
    1.9715909503065514427e3,
    1.3314166789178437745e2,
    3.3871328727963666080e0,
)
_DENOMINATOR = (
    5.2264952788528545610e3,
    2.8729085735721942674e4,
    3.9307895800092710610e4,
    2.1213794301586595867e4,
    5.3941960214247511077e3,
    6.8718700749205790830e2,
    4.2313330701600911252e1,
    1.0,
)


def _polynomial(coefficients: Sequence[float], x: Array) -> Array:
    """`np.polyval`, in place."""
    values = np.full_like(x, coefficients[0])
    for coefficient in coefficients[1:]:
        values *= x
        values += coefficient
    return values


def normal_quantiles(levels: Array) -> Array:
    """The tails are left to Python's AS 241: NumPy's logarithm may differ from C's last bit."""
    centred = levels - 0.5
    gaps = 0.180625 - centred * centred
    quantiles = centred * _polynomial(_NUMERATOR, gaps)
    quantiles /= _polynomial(_DENOMINATOR, gaps)
    tails = np.flatnonzero(np.abs(centred) > 0.425)
    found = map(NormalDist().inv_cdf, levels[tails].tolist())
    quantiles[tails] = np.fromiter(found, dtype=float, count=len(tails))
    return quantiles
