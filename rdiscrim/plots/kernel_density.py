"""A Gaussian kernel density with Scott's bandwidth."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array

_TAIL = 3.5  # bandwidths beyond the data, where a kernel has fallen to 0.2% of its peak
_POINTS_PER_BANDWIDTH, _LEAST_POINTS, _MOST_POINTS = 6, 200, 4000
_MOST_KERNELS, _BINS_PER_BANDWIDTH = 5000, 50


def density_curve(values: Array) -> tuple[Array, Array]:
    """A grid that reaches past the values, which must vary, and the density on it."""
    bandwidth = values.std(ddof=1) * len(values) ** -0.2
    centres, counts = values, np.ones(len(values), dtype=np.intp)
    if len(values) > _MOST_KERNELS:
        step = bandwidth / _BINS_PER_BANDWIDTH
        bins, counts = np.unique(np.round((values - values.min()) / step), return_counts=True)
        centres = values.min() + bins * step
    low, high = values.min() - _TAIL * bandwidth, values.max() + _TAIL * bandwidth
    points = np.clip(_POINTS_PER_BANDWIDTH * (high - low) / bandwidth, _LEAST_POINTS, _MOST_POINTS)
    grid = np.linspace(low, high, int(points))
    sums = [(counts * np.exp(-(((at - centres) / bandwidth) ** 2) / 2)).sum() for at in grid]
    return grid, np.array(sums) / (len(values) * bandwidth * np.sqrt(2 * np.pi))
