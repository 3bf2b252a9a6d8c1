"""The principal components that DAPC keeps, with ade4's divisor n."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rdiscrim.core.axis_signs import with_largest_positive
from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import Moments, column_norms
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError

_LEAST_SHARE = 1e-7  # of the first eigenvalue; ade4 counts a smaller one as 0


class RetainedAxes(NamedTuple):
    """(row − centre)/unit times `axes` are the components. `variances` has the others' too."""

    centre: Array
    unit: Array
    axes: Array
    variances: Array


def retained_axes(moments: Moments, scale: bool, count: int | None, percent: float) -> RetainedAxes:
    """`count` components, or else as many as have `percent` of the variance."""
    centre, root = moments.grand_mean, moments.total_root() / np.sqrt(moments.n)
    deviations = column_norms(root)
    if not (varies := deviations > EPS * np.abs(centre)).any():
        raise RDiscrimError("every column is constant, so nothing separates the groups.")
    if not deviations.max() < 1e150:
        raise RDiscrimError("the values are too large to square. Rescale them.")
    unit = np.where(varies & scale, deviations, 1.0)
    root = root * varies / unit
    _, lengths, axes = np.linalg.svd(root, full_matrices=False)
    variances = lengths[lengths**2 > _LEAST_SHARE * lengths[0] ** 2] ** 2
    if count is None:
        count = int(np.count_nonzero(100 * variances.cumsum() / variances.sum() < percent)) + 1
    axes = axes[: min(count, len(variances))].T * varies[:, None]
    return RetainedAxes(centre, unit, with_largest_positive(axes), variances)
