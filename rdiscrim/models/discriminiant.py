"""The textbook's two-group rules. The misspelt name is the textbook's own."""

from __future__ import annotations

from typing import Any

import numpy as np

from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.textbook import Blong, two_samples
from rdiscrim.signatures import checked_arguments

__all__ = ["bayes", "distance", "fisher"]


@checked_arguments("discriminiant.distance")
def distance(TrnX1: Any, TrnX2: Any, TstX: Any = None, var_equal: bool = False) -> Blong:
    """R's `discriminiant.distance`: the group at the smaller Mahalanobis distance; 2 in a tie.

    Parameters
    ----------
    TrnX1, TrnX2 : the two groups' training rows. A vector is one column.
    TstX : the rows to classify; by default TrnX1 and then TrnX2. A vector is one row.
    var_equal : use one covariance for both groups: that of the two samples stacked.

    >>> rd.discriminiant.distance([-1, 0, 1], [3, 4, 5], [[1.9], [2], [2.1]])
          1 2 3
    blong 1 2 2
    """
    samples = two_samples(TrnX1, TrnX2)
    return samples.classify(TstX, samples.whiteners(var_equal)[0], np.zeros(2), last_wins_tie=True)


@checked_arguments("discriminiant.bayes")
def bayes(
    TrnX1: Any,
    TrnX2: Any,
    rate: float = 1,
    TstX: Any = None,
    var_equal: bool = False,
    *,
    pooled: bool = False,
) -> Blong:
    """R's `discriminiant.bayes`: the least expected cost under normal groups; 2 in a tie.

    Parameters
    ----------
    TrnX1, TrnX2, TstX, var_equal : as for `distance`.
    rate : L(1|2)·p₂ / (L(2|1)·p₁), for misclassification costs L and priors p. A larger rate
        favours group 2.
    pooled : with `var_equal`, use the within-group covariance, which is the classical rule.

    >>> rd.discriminiant.bayes([-1, 0, 1], [3, 4, 5], rate=2, TstX=[[1.8], [1.9]])
          1 2
    blong 1 2
    """
    rate = as_number(
        rate, "rate", "one number, 0 or more (TstX is the fourth argument)", lambda v: v >= 0
    )
    samples = two_samples(TrnX1, TrnX2)
    whiteners, ldet = samples.whiteners(var_equal, pooled)
    with np.errstate(divide="ignore"):
        penalties = np.array([2 * np.log(rate) + (ldet[0] - ldet[1]), 0])
    return samples.classify(TstX, whiteners, penalties, last_wins_tie=True)


@checked_arguments("discriminiant.fisher")
def fisher(TrnX1: Any, TrnX2: Any, TstX: Any = None) -> Blong:
    """R's `discriminiant.fisher`: Fisher's direction, cut at the grand mean; 1 in a tie.

    >>> rd.discriminiant.fisher([-1, 0, 1], [3, 4, 5], [[1.9], [2], [2.1]])
          1 2 3
    blong 1 1 2
    """
    samples = two_samples(TrnX1, TrnX2)
    (n1, n2), (mean1, mean2) = samples.moments.counts, samples.moments.means
    # This is the pooled distance rule, with its midpoint moved to the grand mean.
    shift = (mean2 - mean1) * (n2 - n1) / (2 * (n1 + n2))
    whiteners = samples.shared_whitener(pooled=True)
    return samples.classify(TstX, whiteners, np.zeros(2), last_wins_tie=False, shift=shift)
