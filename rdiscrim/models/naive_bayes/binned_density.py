"""R's `density` with its defaults, as its help page gives them from R 4.4 on.

The values are shared linearly among equally spaced points, the shares are convolved with a normal
kernel, and the result is interpolated. Silverman (1986), Density Estimation, section 3.5.
"""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array

POINTS = 512
_CUT, _BINNED = 3, 4  # bandwidths: of the result beyond the values, and of the binning beyond that


def rule_of_thumb(values: Array) -> float:
    """R's `bw.nrd0`: Silverman's bandwidth, which is above 0 for constant values too."""
    lower, upper = np.quantile(values, [0.25, 0.75])
    deviation = values.std(ddof=1) if np.ptp(values) else 0
    spread = min(deviation, (upper - lower) / 1.34) or deviation or abs(values[0]) or 1
    return float(0.9 * spread * len(values) ** -0.2)


def binned_density(
    values: Array,
    bandwidth: float,
    span: Array | None = None,
    old_coords: bool = False,
    n: int = POINTS,
) -> tuple[Array, Array]:
    """The first and last of `n` points, which `span` may set, and the density at each.

    With `old_coords`, the kernel's points are a little closer than the bins, as before R 4.4.
    """
    extremes, outwards = np.array([values.min(), values.max()]), np.array([-bandwidth, bandwidth])
    ends = extremes + _CUT * outwards if span is None else np.asarray(span, dtype=float)
    first, last = (ends + _BINNED * outwards).tolist()
    size = max(POINTS, 1 << (n - 1).bit_length())  # a power of two
    bins, step = np.linspace(first, last, size, retstep=True)
    below, beyond = np.divmod((values - bins[0]) / step, 1)
    below = below.astype(np.intp)
    shares = np.bincount(below, 1 - beyond, size + 1) + np.bincount(below + 1, beyond, size + 1)
    gaps = np.arange(1 - size, size) * step / bandwidth
    gaps *= (2 * size - 2) / (2 * size - 1) if old_coords else 1
    kernel = np.exp(-(gaps**2) / 2) / (bandwidth * np.sqrt(2 * np.pi))
    heights = np.convolve(shares[:size] / len(values), kernel, "valid")
    return ends, np.asarray(np.interp(np.linspace(ends[0], ends[1], n), bins, heights))
