"""caret's down- and up-sampling, which give every class the same number of rows."""

from __future__ import annotations

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.labels import Factor
from rdiscrim.random.draws import current_stream
from rdiscrim.random.sampling import equal_draws
from rdiscrim.rformat import label


def balanced_rows(y: Factor, sampling: str) -> Array:
    """Class by class: as many of its rows as the smallest has, or enough more for the largest.

    The rows without a class come last, as one more that has no say in the size.
    """
    classes = [np.flatnonzero(y.codes == k) for k in range(len(y.levels))]
    sizes, stream = list(map(len, classes)), current_stream()
    if sampling == "down" and 0 in sizes:
        absent = label(y.levels[sizes.index(0)])
        raise RDiscrimError(f"class '{absent}' has no rows here, so down-sampling leaves none.")
    unknown = np.flatnonzero(y.codes < 0)
    if sampling == "down" and 0 < len(unknown) < min(sizes):
        raise RDiscrimError(
            f"{len(unknown)} rows have no class, too few to draw {min(sizes)} of. Leave them out."
        )

    def drawn(rows: Array) -> Array:
        if sampling == "down":
            return rows[equal_draws(stream, len(rows), min(sizes), False)]
        lacking = max(max(sizes) - len(rows), 0)
        return np.append(rows, rows[equal_draws(stream, len(rows), lacking, True)])

    return np.concatenate([drawn(rows) for rows in (*classes, unknown) if len(rows)])
