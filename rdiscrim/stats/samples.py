"""Rows in groups, with the whiteners of their covariances, which must not be singular."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rdiscrim.core.blocks import Array, read, serial_blas
from rdiscrim.core.moments import Moments, one_group, side_by_side
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import SOLVE_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.inputs.training import Training, training_moments


@dataclass(frozen=True, eq=False)
class Groups:
    """The moments of some non-empty groups, and their names for messages."""

    moments: Moments
    names: Names

    def pooled_whitener(self) -> Array:
        """The whitener of the within-group covariance."""
        df = self.moments.n - len(self.moments.counts)
        size = np.abs(self.moments.means).max(axis=0)
        return self._whitener(self.moments.within_root(), df, size, "within the groups")[0]

    def total_whitener(self) -> Array:
        """The whitener of the covariance of all the rows together."""
        df, size = self.moments.n - 1, np.abs(self.moments.means).max(axis=0)
        return self._whitener(self.moments.total_root(), df, size, "for the groups together")[0]

    def whiteners(self) -> tuple[Array, Array]:
        """Each group's own whitener, and the log-determinant of its covariance."""
        roots, sizes = self.moments.roots, np.abs(self.moments.means)
        solved = [
            self._whitener(roots[k], n - 1, sizes[k], f"in group {self.names.of_group(k)}")
            for k, n in enumerate(self.moments.counts)
        ]
        whiteners, ldet = zip(*solved, strict=True)
        return np.array(whiteners), np.array(ldet)

    @serial_blas
    def _whitener(self, root: Array, df: int, size: Array, where: str) -> tuple[Array, float]:
        phrase = f"system is computationally singular {where}"
        if df < len(size):
            raise RDiscrimError(
                f"{phrase}: too few rows ({df} degrees of freedom) for {len(size)} columns. Add "
                "rows, or use fewer columns."
            )
        return triangular_whitener(root, df, size, SOLVE_TOLERANCE, phrase, self.names)


def two_samples(
    first: TableLike, second: TableLike, names: tuple[str, str]
) -> tuple[Groups, list[Matrix]]:
    """Two groups given as two tables, and those tables with their columns in one order."""
    one = as_matrix(first, names[0])
    two = aligned(as_matrix(second, names[1]), one.keys, one.p, names[1])
    moments = []
    for part, name in zip((one, two), names, strict=True):
        if part.n == 0:
            raise RDiscrimError(f"{name} has no rows. Each group needs training rows.")
        moments.append(one_group(part.rows))
        if not np.isfinite(moments[-1].means).all():
            part.refuse_non_finite(name, "Drop or fill that row.")
    return Groups(side_by_side(moments), Names(one.names or two.names, names)), [one, two]


def grouped(training: Training) -> Groups:
    """The non-empty groups, of which there must be two or more."""
    moments = training_moments(training)
    present = np.flatnonzero(moments.counts)
    if len(present) < 2:
        raise RDiscrimError(
            f"at least two groups are needed, but every row is '{training.y.used()[0]}'."
        )
    names = Names(training.x.names, [training.y.levels[k] for k in present])
    return Groups(moments.take(present), names)


def whitened(x: Matrix, centre: Array | None = None) -> Array:
    """The rows less `centre` (by default their mean), in coordinates of unit covariance."""
    if x.n <= x.p:
        raise RDiscrimError(
            f"'x' needs more rows than columns, and has {x.n} for {x.p}. Rows are observations."
        )
    moments = one_group(x.rows)
    if not np.isfinite(moments.means).all():
        x.refuse_non_finite("x", "Drop or fill that row.")
    whitener = Groups(moments, Names(x.names, ["x"])).whiteners()[0][0]
    return np.asarray((read(x.rows) - (moments.means[0] if centre is None else centre)) @ whitener)
