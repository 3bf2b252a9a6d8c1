"""The textbook's two-group rules. The misspelled name is the textbook's own."""

from __future__ import annotations

import numpy as np

from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.scalars import as_number
from rdiscrim.models.textbook.blong import Blong, blong
from rdiscrim.models.textbook.rules import Bayes, Distance, Fisher
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.samples import two_samples

__all__ = ["bayes", "distance", "fisher"]

_NAMES = ("TrnX1", "TrnX2")


@checked_arguments("discriminiant.distance")
def distance(
    TrnX1: TableLike, TrnX2: TableLike, TstX: TableLike | None = None, var_equal: bool = False
) -> Blong:
    """R's `discriminiant.distance`: the group at the smaller Mahalanobis distance; 2 in a tie.

    Parameters
    ----------
    TrnX1, TrnX2 : the two groups' training rows. A vector is one column.
    TstX : the rows to classify; by default TrnX1 and then TrnX2. A vector is one row.
    var_equal : use one covariance for both groups: that of the two samples stacked.

    Returns
    -------
    A `Blong` of 1s and 2s.

    >>> rd.discriminiant.distance([-1, 0, 1], [3, 4, 5], [[1.9], [2], [2.1]])
          1 2 3
    blong 1 2 2
    """
    return blong(Distance, two_samples(TrnX1, TrnX2, _NAMES), TstX, var_equal=var_equal)


@checked_arguments("discriminiant.bayes")
def bayes(
    TrnX1: TableLike,
    TrnX2: TableLike,
    rate: float = 1,
    TstX: TableLike | None = None,
    var_equal: bool = False,
    *,
    pooled: bool = False,
) -> Blong:
    """R's `discriminiant.bayes`: the least expected cost under normal groups; 2 in a tie.

    Parameters
    ----------
    TrnX1, TrnX2 : the two groups' training rows. A vector is one column.
    rate : L(1|2)·p₂ / (L(2|1)·p₁), for misclassification costs L and priors p. A larger rate
        favours group 2.
    TstX : the rows to classify; by default TrnX1 and then TrnX2. A vector is one row.
    var_equal : use one covariance for both groups: that of the two samples stacked.
    pooled : with `var_equal`, use the within-group covariance, which is the classical rule.

    Returns
    -------
    A `Blong` of 1s and 2s.

    >>> rd.discriminiant.bayes([-1, 0, 1], [3, 4, 5], rate=2, TstX=[[1.8], [1.9]])
          1 2
    blong 1 2
    """
    rate = as_number(
        rate, "rate", "one number, 0 or more (TstX is the fourth argument)", lambda v: v >= 0
    )
    weights = np.array([1, rate] if rate < np.inf else [0.0, 1])
    samples = two_samples(TrnX1, TrnX2, _NAMES)
    return blong(Bayes, samples, TstX, weights, var_equal=var_equal, pooled=pooled)


@checked_arguments("discriminiant.fisher")
def fisher(TrnX1: TableLike, TrnX2: TableLike, TstX: TableLike | None = None) -> Blong:
    """R's `discriminiant.fisher`: Fisher's direction, cut at the grand mean; 1 in a tie.

    Parameters
    ----------
    TrnX1, TrnX2 : the two groups' training rows. A vector is one column.
    TstX : the rows to classify; by default TrnX1 and then TrnX2. A vector is one row.

    Returns
    -------
    A `Blong` of 1s and 2s.

    >>> rd.discriminiant.fisher([-1, 0, 1], [3, 4, 5], [[1.9], [2], [2.1]])
          1 2 3
    blong 1 1 2
    """
    return blong(Fisher, two_samples(TrnX1, TrnX2, _NAMES), TstX)
