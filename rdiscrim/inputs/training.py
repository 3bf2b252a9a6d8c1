"""The rows that are fitted, with their labels."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from rdiscrim.core.blocks import Array
from rdiscrim.core.moments import Moments, moments_of
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.cells import refuse_bad_cells, row_name
from rdiscrim.inputs.labels import Factor, as_factor
from rdiscrim.inputs.matrix import Matrix, as_matrix
from rdiscrim.inputs.pairing import refuse_reordered_rows
from rdiscrim.inputs.selection import omits_missing, subset_rows, without

if TYPE_CHECKING:
    from rdiscrim.formula.design import Design


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that are fitted, their positions in the data (None for all), and how many had NA."""

    x: Matrix
    y: Factor
    positions: Array | None
    dropped: int
    design: Design | None = None
    weights: Array | None = None

    def whole(self, work: Callable[[Training], Any]) -> list[Any]:
        """These rows as the only one of some `TrainingParts`."""
        return [work(self)]

    def complete(self) -> Training:
        """Without the rows that have NA, which only naive Bayes keeps."""
        rows, dropped = without(None, self.x.complete())
        if dropped == self.x.n:
            raise RDiscrimError("this needs rows without NA, and every row has one.")
        return replace(self, x=self.x.take(rows), y=self.y.take(rows), positions=None)


# Runs a function on each part of the training rows that is not empty, and lists the results.
TrainingParts: TypeAlias = Callable[[Callable[[Training], Any]], list[Any]]


def matrix_rows(data: Any, grouping: Any, subset: Any, na_action: Any, what: str = "x") -> Training:
    """The selected rows with their labels, of which there may be none."""
    x, y = as_matrix(data, what), as_factor(grouping)
    if x.n != len(y):
        raise RDiscrimError(f"nrow({what}) and length(grouping) are different: {x.n} and {len(y)}.")
    refuse_reordered_rows({what: x.index, "the grouping": y.index})
    rows, dropped = subset_rows(subset, x.n, x.index), 0
    if omits_missing(na_action, False):
        rows, dropped = without(rows, x.complete() & (y.codes >= 0))
    x, y = x.take(rows), y.selected(rows)
    if y.codes.min(initial=0) < 0:
        raise RDiscrimError(
            f"missing values in 'grouping': {row_name(x.index, int(y.codes.argmin()))} has no "
            "class. Leave such rows out; lda and qda do so with na_action='omit'."
        )
    refuse_bad_cells(y.levels)
    return Training(x, y, rows, dropped)


def matrix_training(
    data: Any, grouping: Any, subset: Any, na_action: Any, what: str = "x"
) -> Training:
    if isinstance(grouping, str):
        raise RDiscrimError(
            f"'grouping' must hold one label per row, not {grouping!r:.60}. To name the class "
            "column, put a formula first, as in lda('Species ~ .', iris)."
        )
    if grouping is None:
        raise RDiscrimError(
            "argument 'grouping' is missing: give one label per row, or use a formula."
        )
    training = matrix_rows(data, grouping, subset, na_action, what)
    if training.x.n == 0:
        cause = (
            f"all {training.dropped} have NA" if training.dropped else "check the data and subset"
        )
        raise RDiscrimError(f"no rows to fit: {cause}.")
    return training


def training_moments(
    training: Training, remedy: str = "Correct or drop that row.", what: str = "x"
) -> Moments:
    moments = moments_of(training.x.rows, training.y.codes, len(training.y.levels))
    if not np.isfinite(moments.means).all():
        training.x.refuse_non_finite(what, remedy)
    return moments
