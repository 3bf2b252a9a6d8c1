"""klaR's `errormatrix`."""

from __future__ import annotations

import numpy as np
import pandas as pd

from rdiscrim.inputs.annotations import VectorLike
from rdiscrim.inputs.labels import sort_levels
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.tables import shared_levels, table


@checked_arguments("errormatrix")
def errormatrix(true: VectorLike, predicted: VectorLike, relative: bool = False) -> pd.DataFrame:
    """klaR's `errormatrix`: true classes down, predicted across, and the errors in the margins.

    Parameters
    ----------
    true, predicted : each row's labels. As in klaR, the classes are sorted, whatever their levels.
    relative : give each row as shares of its class. The last row then shows where the errors went,
        and its last cell is the error rate.

    Returns
    -------
    A frame whose last row and column, "-SUM-", count only the misclassified.

    >>> rd.errormatrix(["a", "a", "b"], ["a", "b", "b"])["-SUM-"].tolist()
    [1, 0, 1]
    """
    truth, guess = shared_levels(true, predicted)
    levels = sort_levels(truth.levels)
    counts = np.asarray(table(truth.recode(levels), guess.recode(levels)))
    wrong = counts - np.diag(counts.diagonal())
    cells = np.block([[counts, wrong.sum(axis=1, keepdims=True)], [wrong.sum(axis=0), wrong.sum()]])
    if as_flag(relative, "relative"):
        cells = cells / np.maximum([*counts.sum(axis=1), wrong.sum()], 1)[:, None]
        cells[-1, -1] = wrong.sum() / max(counts.sum(), 1)
    labels = pd.Index([*levels, "-SUM-"])
    return pd.DataFrame(cells, labels.rename("true"), labels.rename("predicted"))
