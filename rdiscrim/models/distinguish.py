"""The textbook's rules for any number of groups."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.posterior import log_prior
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.frames import native
from rdiscrim.inputs.matrix import as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.inputs.weights import per_level
from rdiscrim.models.textbook import Blong, Samples, labelled_samples, two_samples
from rdiscrim.signatures import checked_arguments

__all__ = ["bayes", "distance"]


def _samples(TrnX: Any, TrnG: Any) -> Samples:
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
    return labelled_samples(TrnX, TrnG)


@checked_arguments("distinguish.distance")
def distance(
    TrnX: Any, TrnG: Any, TstX: Any = None, var_equal: bool = False, *, pooled: bool = False
) -> Blong:
    """R's `distinguish.distance`: the nearest group by Mahalanobis distance; the first in a tie.

    Parameters
    ----------
    TrnX, TrnG : the training rows and their labels. The result codes the levels 1…K.
    TstX : the rows to classify; by default TrnX. A vector is one row.
    var_equal : use one covariance for every group: that of all rows together.
    pooled : with `var_equal`, use the within-group covariance instead.

    >>> iris = rd.datasets.iris()
    >>> rd.distinguish.distance(iris.iloc[:, :4], iris.Species, [6.0, 2.9, 4.5, 1.5])
          1
    blong 2
    """
    samples = _samples(TrnX, TrnG)
    whiteners, _ = samples.whiteners(var_equal, pooled)
    return samples.classify(TstX, whiteners, np.zeros(len(whiteners)), last_wins_tie=False)


@checked_arguments("distinguish.bayes")
def bayes(
    TrnX: Any,
    TrnG: Any,
    p: Any = None,
    TstX: Any = None,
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

    >>> iris = rd.datasets.iris()
    >>> blong = rd.distinguish.bayes(iris.iloc[:, :4], iris.Species)
    >>> np.flatnonzero(blong != iris.Species.cat.codes + 1) + 1
    array([ 71,  84, 134])
    """
    samples = _samples(TrnX, TrnG)
    whiteners, ldet = samples.whiteners(var_equal, pooled)
    weights = np.ones(len(ldet)) if p is None else per_level(p, samples.names.groups, "p")
    if not weights.any():
        raise RDiscrimError("invalid 'p': it is 0 for every group.")
    sign = -1 if as_flag(as_printed, "as_printed") else 1
    return samples.classify(
        TstX, whiteners, sign * ldet - 2 * log_prior(weights), last_wins_tie=False
    )
