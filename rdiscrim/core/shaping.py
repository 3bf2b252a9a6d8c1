"""What preprocessing does to each column by itself: drop it, raise it to a power, fill its gaps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array

_FUDGE = 0.2  # caret takes a Box-Cox power this near to 0, or to 1, for that number
_NEAR = 0.001  # and a Yeo-Johnson power this near to 0 or 2


def box_cox(values: Array, power: float) -> Array:
    """(xᵖ − 1)/p, or the logarithm. Near p = 1 the values stay as they are."""
    if abs(power - 1) < _FUDGE:
        return values
    return np.asarray(np.log(values) if abs(power) < _FUDGE else (values**power - 1) / power)


def yeo_johnson(values: Array, power: float) -> Array:
    """Box and Cox's transformation of 1 + x; and for x < 0, its mirror image with 2 − p."""
    above, below = (
        np.log1p(np.abs(values)) if abs(p) < _NEAR else ((np.abs(values) + 1) ** p - 1) / p
        for p in (power, 2 - power)
    )
    return np.asarray(np.where(values < 0, -below, above))


@dataclass(frozen=True, eq=False)
class Shaping:
    """`kept` says which columns stay. For each of those, the others have a number, or else NaN."""

    kept: Array
    box_cox: Array
    yeo_johnson: Array
    fill: Array

    @classmethod
    def keeping(cls, kept: Array) -> Shaping:
        return cls(kept, *np.full((3, np.count_nonzero(kept)), np.nan))

    def apply(self, rows: Array) -> Array:
        """A value that has no such power, as a negative one has no logarithm, becomes NaN."""
        values = rows[:, self.kept].astype(float, copy=False)
        gaps = np.isnan(values)
        with np.errstate(all="ignore"):
            for transform, powers in ((box_cox, self.box_cox), (yeo_johnson, self.yeo_johnson)):
                for j in np.flatnonzero(~np.isnan(powers)):
                    values[:, j] = transform(values[:, j], powers[j])
        return np.asarray(np.where(gaps, self.fill, values))
