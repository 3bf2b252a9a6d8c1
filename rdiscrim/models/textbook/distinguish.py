"""The textbook's rules for any number of groups."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import PerGroup, TableLike
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.labels import warn_of_odd_labels
from rdiscrim.inputs.level_order import refuse_open_order
from rdiscrim.inputs.matrix import Matrix, as_matrix
from rdiscrim.inputs.training import matrix_training, training_moments
from rdiscrim.inputs.weights import per_level
from rdiscrim.models.textbook.blong import Blong, blong
from rdiscrim.models.textbook.rules import Bayes, Distance
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import Groups, two_samples

__all__ = ["bayes", "distance"]


def _samples(TrnX: Any, TrnG: Any) -> tuple[Groups, list[Matrix]]:
    """As in the textbook, a TrnG that is a matrix of TrnX's kind is the second group's rows."""
    if TrnG is None:
        raise RDiscrimError("argument 'TrnG' is missing: give one label per row of TrnX.")
    TrnG = native(TrnG)
    cells = (
        pd.DataFrame(TrnG)
        if np.ndim(TrnG if hasattr(TrnG, "ndim") else np.array(TrnG, dtype=object)) == 2
        else None
    )
    if cells is not None:
        numbers = all(dtype.kind in "fiu" for dtype in cells.dtypes)
        if cells.shape[1] > 1 or (numbers and as_matrix(TrnX, "TrnX").p == 1):
            return two_samples(TrnX, TrnG, ("TrnX", "TrnG"))
    training = matrix_training(TrnX, TrnG, None, None, "TrnX")
    x, levels = training.x, training.y.levels
    if training.y.keep != "all" and 2 * len(levels) > x.n + 2:
        raise RDiscrimError(
            f"TrnG has {len(levels)} labels for {x.n} rows. If it is the second group's data, pass "
            "it as a matrix; if these are classes, make it a categorical."
        )
    if training.y.sorted_by_default:
        refuse_open_order(levels, "the groups' numbers in blong", "make TrnG a categorical")
    moments = training_moments(training, "Drop or fill that row.", "TrnX")
    warn_of_odd_labels(levels)
    return Groups(moments, Names(x.names, levels)), [x]


@checked_arguments("distinguish.distance")
def distance(
    TrnX: TableLike,
    TrnG: TableLike,
    TstX: TableLike | None = None,
    var_equal: bool = False,
    *,
    pooled: bool = False,
) -> Blong:
    """R's `distinguish.distance`: the nearest group by Mahalanobis distance; the first in a tie.

    Parameters
    ----------
    TrnX, TrnG : the training rows and their labels.
    TstX : the rows to classify; by default TrnX. A vector is one row.
    var_equal : use one covariance for every group: that of all rows together.
    pooled : with `var_equal`, use the within-group covariance instead.

    Returns
    -------
    A `Blong` of codes 1…K, in level order.

    >>> iris = rd.datasets.iris()
    >>> rd.distinguish.distance(iris.iloc[:, :4], iris.Species, [6.0, 2.9, 4.5, 1.5])
          1
    blong 2
    """
    samples = _samples(TrnX, TrnG)
    return blong(Distance, samples, TstX, var_equal=var_equal, pooled=pooled, two_sample=False)


@checked_arguments("distinguish.bayes")
def bayes(
    TrnX: TableLike,
    TrnG: TableLike,
    p: PerGroup | None = None,
    TstX: TableLike | None = None,
    var_equal: bool = False,
    *,
    pooled: bool = False,
    as_printed: bool = False,
) -> Blong:
    """R's `distinguish.bayes`: the most probable of several normal groups; the first in a tie.

    Parameters
    ----------
    TrnX, TrnG, TstX, var_equal, pooled : as for `distance`.
    p : prior weights, in level order or by label; equal by default. They need not sum to 1.
    as_printed : subtract each log-determinant, as most copies of the textbook function do. The
        Bayes rule adds it.

    Returns
    -------
    A `Blong` of codes 1…K, in level order.

    >>> iris = rd.datasets.iris()
    >>> blong = rd.distinguish.bayes(iris.iloc[:, :4], iris.Species)
    >>> np.flatnonzero(blong != iris.Species.cat.codes + 1) + 1
    array([ 71,  84, 134])
    """
    samples = _samples(TrnX, TrnG)
    weights = None if p is None else per_level(p, samples[0].names.groups, "p")
    if weights is not None and not weights.any():
        raise RDiscrimError("invalid 'p': it is 0 for every group.")
    options = {"var_equal": var_equal, "pooled": pooled, "as_printed": as_printed}
    return blong(Bayes, samples, TstX, weights, two_sample=False, **options)
