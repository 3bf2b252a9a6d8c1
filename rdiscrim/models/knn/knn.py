"""class's `knn` and `knn.cv`."""

from __future__ import annotations

from typing import Any, cast

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.posterior import Posteriors
from rdiscrim.errors import RDiscrimError, warn
from rdiscrim.inputs.annotations import TableLike, VectorLike
from rdiscrim.inputs.labels import Factor, warn_of_odd_labels
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.inputs.scalars import as_count, as_flag
from rdiscrim.inputs.training import Training, matrix_training
from rdiscrim.models.knn.majority import winners
from rdiscrim.models.knn.neighbours import count_votes
from rdiscrim.models.predictions import Classes, PredictedValues, Prediction
from rdiscrim.random.draws import current_stream
from rdiscrim.signatures import checked_arguments


class VotedClasses(PredictedValues):
    """The classes, as a Series. `posterior` has every group's share of the votes.

    Attributes
    ----------
    prob : R's attribute: the winning share, if it was asked for, and otherwise None.
    """

    _metadata = [*PredictedValues._metadata, "prob"]
    prob: pd.Series[float] | None


def _complete(x: Matrix, what: str) -> Array:
    values = read(x.rows)
    if not np.isfinite(values).all():
        x.refuse_non_finite(what, "No missing values are allowed: correct or drop that row.")
    return values


def _training(train: Any, cl: Any) -> Training:
    if cl is None or isinstance(cl, str):
        raise RDiscrimError("'cl' must hold one label for each row of 'train'.")
    training = matrix_training(train, cl, None, None, "train")
    warn_of_odd_labels(training.y.levels)
    return training


def _voted(
    train: Matrix, y: Factor, test: Matrix | None, k: Any, least: Any, prob: Any
) -> VotedClasses:
    k, least, prob = as_count(k, "k", 1), as_count(least, "l"), as_flag(prob, "prob")
    if k > (patterns := train.n - (test is None)):
        if not patterns:
            raise RDiscrimError("leave-one-out needs at least two rows.")
        warn(f"k = {k} exceeds number {patterns} of patterns, so all of them vote.")
        k = patterns
    rows = None if test is None else _complete(test, "test")
    votes = count_votes(_complete(train, "train"), y.codes, len(y.levels), k, rows)
    voters = votes.sum(axis=1)
    needed = least - 1 + (voters - k) if least else np.zeros(len(votes))
    best = winners(votes, needed, current_stream(), least)
    found = Posteriors(votes / voters[:, None], np.empty((len(votes), 0)), best)
    classes = Classes(y.levels, np.arange(len(y.levels)), sorted_by_default=y.sorted_by_default)
    prediction = Prediction(found, classes, (test or train).index)
    result = cast(VotedClasses, VotedClasses.of(prediction.class_, prediction))
    shares = np.maximum(votes.max(axis=1), needed) / voters
    result.prob = pd.Series(shares, result.index, name="prob") if prob else None
    return result


def _refuse_sampled_ties(use_all: Any) -> None:
    if not as_flag(use_all, "use_all"):
        raise RDiscrimError(
            "use_all=False is not supported: all the rows that are as near as the k-th vote."
        )


@checked_arguments("knn")
def knn(
    train: TableLike,
    test: TableLike,
    cl: VectorLike,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> VotedClasses:
    """class's `knn`: each test row gets the commonest class among its nearest training rows.

    A tied vote is decided at random. After `set_seed`, the draws are R's.

    Parameters
    ----------
    train, test : rows of numbers, without NA. Distances are Euclidean, so scale them first.
    cl : the class of each training row.
    k : how many neighbours vote. So does any other that is as near as the k-th.
    l : the least vote that decides. With more than k − l against it, the class is missing.
    prob : whether to keep the winning share of the votes.
    use_all : only True.

    Returns
    -------
    The classes, as a Series that also has `prob`, and all the shares as `posterior`.

    >>> iris = rd.datasets.iris()
    >>> x = iris.iloc[:, :4]
    >>> found = rd.knn(x[::2], x[81:86:2], iris.Species[::2], k=5, prob=True)
    >>> found.tolist(), found.prob.tolist()
    (['versicolor', 'virginica', 'versicolor'], [1.0, 0.8, 0.8])
    """
    _refuse_sampled_ties(use_all)
    training = _training(train, cl)
    rows = aligned(as_matrix(test, "test", "row"), training.x.keys, training.x.p, "test")
    return _voted(training.x, training.y, rows, k, l, prob)


@checked_arguments("knn.cv")
def knn_cv(
    train: TableLike,
    cl: VectorLike,
    k: int = 1,
    l: int = 0,  # noqa: E741
    prob: bool = False,
    use_all: bool = True,
) -> VotedClasses:
    """class's `knn.cv`: leave-one-out, in which each row is classified by its nearest others.

    Parameters
    ----------
    train, cl, k, l, prob, use_all : as for `knn`.

    Returns
    -------
    The classes, as from `knn`.

    >>> iris = rd.datasets.iris()
    >>> rd.accuracy(iris.Species, rd.knn_cv(iris.iloc[:, :4], iris.Species))
    0.96
    """
    _refuse_sampled_ties(use_all)
    training = _training(train, cl)
    return _voted(training.x, training.y, None, k, l, prob)
