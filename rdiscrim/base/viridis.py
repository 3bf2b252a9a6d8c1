"""The colours of R's `viridis`: a spline in CIE's Lab space through a map's 256 colours."""

from __future__ import annotations

import numpy as np

from rdiscrim.base.palette import rgb
from rdiscrim.base.smoothing import spline
from rdiscrim.errors import RDiscrimError, choose, require

# R's letters for the maps that matplotlib has too. Its cividis is not R's.
MAPS = {"A": "magma", "B": "inferno", "C": "plasma", "D": "viridis", "H": "turbo"}
# The chromaticities of sRGB's red, green and blue, and of R's daylight.
_PRIMARIES = np.array([[0.64, 0.33, 0.03], [0.3, 0.6, 0.1], [0.15, 0.06, 0.79]])
_WHITE = np.array([0.3137, 0.3291, 0.3572])
_TO_XYZ = np.linalg.solve(_PRIMARIES.T, _WHITE)[:, None] * _PRIMARIES / _WHITE  # white is 1, 1, 1
_KNEE = 6 / 29  # below it, Lab is linear in the light


def _to_lab(parts: np.ndarray) -> np.ndarray:
    """The three roots of which L, a and b are linear, which is all that a spline needs."""
    xyz = np.where(parts < 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ _TO_XYZ
    return np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)


def _from_lab(roots: np.ndarray) -> np.ndarray:
    """R rounds the parts to five decimals."""
    xyz = np.where(roots > _KNEE, roots**3, 3 * _KNEE**2 * (roots - 4 / 29))
    light = (xyz @ np.linalg.inv(_TO_XYZ)).clip(0, 1)
    return np.where(light > 0.0031308, 1.055 * light ** (1 / 2.4) - 0.055, 12.92 * light).round(5)


def viridis(
    n: int, begin: float = 0, end: float = 1, direction: int = 1, option: str = "viridis"
) -> list[str]:
    """R's `viridis`: `n` colours at equal steps from `begin` to `end` of a map."""
    if not (0 <= begin <= 1 and 0 <= end <= 1 and direction in (1, -1)):
        raise RDiscrimError("begin and end must be from 0 to 1, and direction 1 or -1.")
    name = choose("option", MAPS.get(option, option), tuple(MAPS.values()))
    known = np.round(255 * np.array(require("matplotlib", "plot").colormaps[name].colors)) / 255
    places = np.linspace(begin, end, n) if direction == 1 else np.linspace(end, begin, n)
    roots = [spline(np.linspace(0, 1, 256), each, places) for each in _to_lab(known).T]
    return [rgb(*each) for each in _from_lab(np.transpose(roots))]
