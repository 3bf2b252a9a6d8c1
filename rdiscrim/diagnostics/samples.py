"""What the tests share: their data, whitened so that units cannot matter, and their result."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import one_group
from rdiscrim.core.names import Names
from rdiscrim.diagnostics.responses import with_class_on_the_left
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.matrix import Matrix
from rdiscrim.models.fields import Fields
from rdiscrim.models.fitting import training_moments
from rdiscrim.models.textbook import Samples
from rdiscrim.models.training import Training, either_training
from rdiscrim.rformat import number


def p_text(p: float) -> str:
    return "< 2.2e-16" if p < 2.2e-16 else "= " + number(p, 4)


@dataclass(frozen=True, eq=False, repr=False)
class TestResult(Fields):
    """`df` is a number, a pair for an F test, or None. `approx_f` is the statistic as an F."""

    __test__ = False

    method: str
    name: str
    statistic: float
    df: Any
    p_value: float
    approx_f: float | None = None

    def __repr__(self) -> str:
        figures = [f"{self.name} = {number(self.statistic, 5)}"]
        if self.approx_f is not None:
            figures.append(f"F = {number(self.approx_f, 5)}")
        if self.df is not None:
            figures.append(f"df = {' and '.join(number(df) for df in np.atleast_1d(self.df))}")
        return f"{self.method}\n\n{', '.join(figures)}, p-value {p_text(self.p_value)}"


def grouped_rows(x: Any, grouping: Any, data: Any) -> Training:
    """Rows and their groups, from `(x, grouping)` or from a formula of either form and its data."""
    if isinstance(x, str):
        x = with_class_on_the_left(x, grouping if data is None else data)
    return either_training(x, grouping, data)


def grouped(training: Training) -> Samples:
    """The non-empty groups, of which there must be two or more."""
    moments = training_moments(training)
    present = np.flatnonzero(moments.counts)
    if len(present) < 2:
        raise RDiscrimError(
            f"at least two groups are needed, but every row is '{training.y.used()[0]}'."
        )
    names = Names(training.x.names, [training.y.levels[k] for k in present])
    return Samples(moments.take(present), names, (training.x,))


def whitened(x: Matrix, centre: Array | None = None) -> Array:
    """The rows less `centre` (by default their mean), in coordinates of unit covariance."""
    if x.n <= x.p:
        raise RDiscrimError(
            f"'x' needs more rows than columns, and has {x.n} for {x.p}. Rows are observations."
        )
    moments = one_group(x.rows)
    if not np.isfinite(moments.means).all():
        x.refuse_non_finite("x", "Drop or fill that row.")
    whitener = Samples(moments, Names(x.names, ["x"]), (x,)).whiteners(False)[0][0]
    return np.asarray((read(x.rows) - (moments.means[0] if centre is None else centre)) @ whitener)
