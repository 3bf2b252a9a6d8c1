"""Signs for axes whose signs in R hang on rounding, and change with the order of the rows."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array

_AS_LARGE = 1 - 1e-8  # so that rounding does not choose among equal entries


def with_largest_positive(axes: Array) -> Array:
    """Each column with the sign that makes the first of its largest entries positive."""
    sizes = np.abs(axes)
    largest = (sizes >= _AS_LARGE * sizes.max(axis=0)).argmax(axis=0)
    return np.asarray(axes * np.sign(axes[largest, np.arange(axes.shape[1])]))
