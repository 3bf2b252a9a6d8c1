"""The standard normal's quantiles, rounded as R's are.

Wichura (1988), Algorithm AS 241: the percentage points of the normal distribution.
"""

from __future__ import annotations

import math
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
# The tails' ratio, which holds out to levels of exp(−25).
_TAIL_NUMERATOR = (
    7.74545014278341407640e-4,
    2.27238449892691845833e-2,
    2.41780725177450611770e-1,
    1.27045825245236838258e0,
    3.64784832476320460504e0,
    5.76949722146069140550e0,
    4.63033784615654529590e0,
    1.42343711074968357734e0,
)
_TAIL_DENOMINATOR = (
    1.05075007164441684324e-9,
    5.47593808499534494600e-4,
    1.51986665636164571966e-2,
    1.48103976427480074590e-1,
    6.89767334985100004550e-1,
    1.67638483018380384940e0,
    2.05319162663775882187e0,
    1.0,
)


def _polynomial(coefficients: Sequence[float], x: Array) -> Array:
    """`np.polyval`, in place."""
    values = np.full_like(x, coefficients[0])
    for coefficient in coefficients[1:]:
        values *= x
        values += coefficient
    return values


def _tail_quantiles(levels: Array) -> Array:
    """The logarithms are C's, since NumPy's may differ in the last bit."""
    logs = map(math.log, np.minimum(levels, 1 - levels).tolist())
    roots = np.sqrt(-np.fromiter(logs, dtype=float, count=len(levels)))
    sizes = _polynomial(_TAIL_NUMERATOR, roots - 1.6) / _polynomial(_TAIL_DENOMINATOR, roots - 1.6)
    quantiles: Array = np.copysign(sizes, levels - 0.5)
    for beyond in np.flatnonzero(roots > 5):
        quantiles[beyond] = NormalDist().inv_cdf(levels[beyond])
    return quantiles


def normal_quantiles(levels: Array) -> Array:
    centred = levels - 0.5
    gaps = 0.180625 - centred * centred
    quantiles = centred * _polynomial(_NUMERATOR, gaps)
    quantiles /= _polynomial(_DENOMINATOR, gaps)
    tails = np.flatnonzero(np.abs(centred) > 0.425)
    quantiles[tails] = _tail_quantiles(levels[tails])
    return quantiles
