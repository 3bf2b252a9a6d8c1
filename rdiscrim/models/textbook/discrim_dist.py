"""mvstats's `discrim.dist`: the distance rule, with the distances that it compares."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, overload

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.core.distance import squared_lengths
from rdiscrim.core.names import Names
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import TableLike, VectorLike
from rdiscrim.inputs.labels import warn_of_odd_labels
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.inputs.pairing import position_index
from rdiscrim.inputs.training import Training, matrix_training, training_moments
from rdiscrim.models.family import Sample
from rdiscrim.models.pipeline import options_of
from rdiscrim.models.textbook.rules import Distance
from rdiscrim.results import Result
from rdiscrim.signatures import checked_arguments


@dataclass(frozen=True, eq=False, repr=False)
class GroupDistances(Result):
    """`Dist` has a row for each group and a column for each new row. `newG` holds codes 1…K."""

    Dist: Array
    newG: Array

    def _in_r(self) -> dict[str, Any]:
        return {"Dist": self.Dist, "newG": self.newG[None, :]}

    def _blocks(self) -> dict[str, Any]:
        return {
            "Dist": pd.DataFrame(self.Dist),
            "newG": pd.DataFrame([self.newG], ["newG"]),
        }


def _rule(training: Training, var_equal: bool) -> Distance:
    moments = training_moments(training, "Drop or fill that row.", "X")
    warn_of_odd_labels(training.y.levels)
    names = Names(training.x.names, training.y.levels)
    sample = Sample(moments, Distance.default_prior(moments.counts), names)
    options = options_of(Distance, {"var_equal": var_equal, "two_sample": False})
    return Distance.estimate(sample, options)


def _measure(rule: Distance, x: Matrix) -> GroupDistances:
    best = rule.classify(x.rows, rule.prior, "plug-in", 0).best
    if best.min() < 0:
        x.refuse_non_finite("newX", "Drop or fill that row.")
    rows = read(x.rows)
    distances = [
        squared_lengths(whitener.T @ (rows - centre).T)
        for centre, whitener in zip(rule.centres, rule.whiteners, strict=True)
    ]
    return GroupDistances(np.array(distances), best + 1)


def _training_table(training: Training, found: GroupDistances) -> pd.DataFrame:
    x, y = training.x, training.y
    columns = {
        "G": pd.Categorical.from_codes(y.codes, y.levels),
        **{f"D.{k + 1}": distances for k, distances in enumerate(found.Dist)},
        "newG": found.newG,
    }
    return pd.DataFrame(columns, position_index(x.n) if x.index is None else x.index)


@overload
def discrim_dist(
    X: TableLike, G: VectorLike, newX: None = ..., var_equal: bool = ...
) -> pd.DataFrame: ...
@overload
def discrim_dist(
    X: TableLike, G: VectorLike, newX: TableLike, var_equal: bool = ...
) -> GroupDistances: ...
@checked_arguments("discrim.dist")
@serial_blas
def discrim_dist(
    X: TableLike, G: VectorLike, newX: TableLike | None = None, var_equal: bool = False
) -> pd.DataFrame | GroupDistances:
    """mvstats's `discrim.dist`: squared Mahalanobis distances from each group, and the nearest.

    The first group wins a tie.

    Parameters
    ----------
    X, G : the training rows and their labels.
    newX : the rows to classify; by default X. A vector is one row.
    var_equal : use one covariance for every group: that of all rows together.

    Returns
    -------
    Without `newX`, a frame of `G`, the distances `D.1`…`D.K` and `newG`. With it, a result with
    `Dist` (K × m) and `newG`. Groups are numbered 1…K in level order.

    >>> rd.discrim_dist([-1, 0, 1, 3, 5, 7], [1, 1, 1, 2, 2, 2]).iloc[2:4].round(2)
       G  D.1  D.2  newG
    2  1  1.0  4.0     1
    3  2  9.0  1.0     2
    """
    training = matrix_training(X, G, None, None, "X")
    rule, x = _rule(training, var_equal), training.x
    if newX is None:
        return _training_table(training, _measure(rule, x))
    new = aligned(as_matrix(newX, "newX", "row"), x.keys, x.p, "newX")
    if new.n == 0:
        raise RDiscrimError("newX has no rows. Leave it out to classify the training rows.")
    return _measure(rule, new)
