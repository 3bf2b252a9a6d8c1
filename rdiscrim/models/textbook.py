"""What the textbook rules share: their samples, their covariances, and the `blong` they return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, serial_blas
from rdiscrim.core.distance import nearest_group
from rdiscrim.core.moments import Moments, moments_of, one_group, side_by_side
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import SOLVE_TOLERANCE, triangular_whitener
from rdiscrim.errors import RDiscrimError
from rdiscrim.inputs.labels import warn_of_odd_labels
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix
from rdiscrim.inputs.scalars import as_flag
from rdiscrim.models.training import matrix_training

_MOST_PRINTED = 99_999


class Blong(np.ndarray[Any, np.dtype[np.int64]]):
    """Class codes 1…K that print as R's `blong`. Anything computed from them is a plain array."""

    def __str__(self) -> str:
        codes = np.asarray(self)
        if codes.ndim != 1:
            return str(codes)
        shown = codes[:_MOST_PRINTED].tolist()
        text = rformat.grid(
            ["blong"], [str(i + 1) for i in range(len(shown))], [[str(c)] for c in shown]
        )
        return text + (f"\n [ {len(codes) - len(shown)} more ]" if len(codes) > len(shown) else "")

    __repr__ = __str__

    def __getitem__(self, key: Any) -> Any:
        return np.asarray(self)[key]

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()] if array.ndim == 0 else np.asarray(array)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        result = super().__array_function__(function, types, args, kwargs)
        return np.asarray(result) if isinstance(result, Blong) else result

    def astype(self, *args: Any, **kwargs: Any) -> Any:
        return np.asarray(self).astype(*args, **kwargs)


@dataclass(frozen=True, eq=False)
class Samples:
    """The training groups' moments and names, and the rows classified when there is no TstX."""

    moments: Moments
    names: Names
    parts: Sequence[Matrix]

    def shared_whitener(self, pooled: bool) -> Array:
        """The whitener, once per group, of the pooled covariance or of that of all rows stacked."""
        m, groups = self.moments, len(self.moments.counts)
        root, df = (m.within_root(), m.n - groups) if pooled else (m.total_root(), m.n - 1)
        where = "within the groups" if pooled else "for the groups together"
        whitener, _ = self._whitener(root, df, np.abs(m.means).max(axis=0), where)
        return np.tile(whitener, (groups, 1, 1))

    def whiteners(self, var_equal: Any, pooled: Any = False) -> tuple[Array, Array]:
        """Each group's whitener and log-determinant; a shared determinant counts as 0."""
        m = self.moments
        if as_flag(var_equal, "var_equal"):
            return self.shared_whitener(as_flag(pooled, "pooled")), np.zeros(len(m.counts))
        if as_flag(pooled, "pooled"):
            raise RDiscrimError(
                "pooled=True chooses the shared covariance, so it needs var_equal=True."
            )
        solved = [
            self._whitener(
                m.roots[k], n - 1, np.abs(m.means[k]), f"in group {self.names.of_group(k)}"
            )
            for k, n in enumerate(m.counts)
        ]
        return np.array([whitener for whitener, _ in solved]), np.array(
            [ldet for _, ldet in solved]
        )

    def _whitener(self, root: Array, df: int, size: Array, where: str) -> tuple[Array, float]:
        phrase = f"system is computationally singular {where}"
        if df < len(size):
            raise RDiscrimError(
                f"{phrase}: too few rows ({df} degrees of freedom) for {len(size)} columns. Add "
                "rows, or use fewer columns."
            )
        with serial_blas:
            return triangular_whitener(root, df, size, SOLVE_TOLERANCE, phrase, self.names)

    @serial_blas
    def classify(
        self,
        TstX: Any,
        whiteners: Array,
        penalties: Array,
        *,
        last_wins_tie: bool,
        shift: Any = 0.0,
    ) -> Blong:
        """The group of least squared distance plus penalty, with the means moved by `shift`."""
        parts = self.parts
        if TstX is not None:
            keys = next((part.names for part in parts if part.names), parts[0].keys)
            parts = [aligned(as_matrix(TstX, "TstX", "row"), keys, parts[0].p, "TstX")]
            if parts[0].n == 0:
                raise RDiscrimError("TstX has no rows. Leave it out to classify the training rows.")
        codes = []
        for part in parts:
            found = nearest_group(
                part.rows, self.moments.means + shift, whiteners, penalties, last_wins_tie
            )
            if found.min() < 0:
                part.refuse_non_finite(
                    "TstX", "Drop that row: a blong cannot hold a missing value."
                )
            codes.append(found + 1)
        return np.concatenate(codes).view(Blong)


def two_samples(first: Any, second: Any, names: tuple[str, str] = ("TrnX1", "TrnX2")) -> Samples:
    one = as_matrix(first, names[0])
    two = aligned(as_matrix(second, names[1]), one.keys, one.p, names[1])
    moments = []
    for part, name in zip((one, two), names, strict=True):
        if part.n == 0:
            raise RDiscrimError(f"{name} has no rows. Each group needs training rows.")
        moments.append(one_group(part.rows))
        if not np.isfinite(moments[-1].means).all():
            part.refuse_non_finite(name, "Drop or fill that row.")
    return Samples(side_by_side(moments), Names(one.names or two.names, names), (one, two))


def labelled_samples(x: Any, grouping: Any, what: str = "TrnX") -> Samples:
    """Rows with a label each. Every level must have rows, since codes count levels."""
    training = matrix_training(x, grouping, None, None, what)
    levels = training.y.levels
    if training.y.keep != "all" and 2 * len(levels) > training.x.n + 2:
        raise RDiscrimError(
            f"TrnG has {len(levels)} labels for {training.x.n} rows. If it is the second group's "
            "data, pass it as a matrix; if these are classes, make it a categorical."
        )
    moments = moments_of(training.x.rows, training.y.codes, len(levels))
    if not np.isfinite(moments.means).all():
        training.x.refuse_non_finite(what, "Drop or fill that row.")
    for k in np.flatnonzero(moments.counts == 0):
        raise RDiscrimError(
            f"group '{rformat.label(levels[k])}' is empty. Drop that level with "
            ".cat.remove_unused_categories()."
        )
    if len(levels) < 2:
        raise RDiscrimError(f"at least two groups are needed, but every row is '{levels[0]}'.")
    warn_of_odd_labels(levels)
    return Samples(moments, Names(training.x.names, levels), (training.x,))
