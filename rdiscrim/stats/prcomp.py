"""R's `prcomp`: principal components, by the SVD of the centred and scaled rows."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import (
    Array,
    Rows,
    Scratch,
    centred,
    each_block,
    empty_rows,
    read,
    rows_from,
    serial_blas,
)
from rdiscrim.core.moments import column_norms, one_group
from rdiscrim.core.names import Names
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError
from rdiscrim.formula.design import Design
from rdiscrim.formula.one_sided import numeric_variables
from rdiscrim.inputs.annotations import FrameLike, Subset, TableLike, VectorLike
from rdiscrim.inputs.matrix import SMALL_CELLS, Matrix, aligned, as_matrix, picked
from rdiscrim.inputs.pairing import position_index
from rdiscrim.inputs.scalars import as_count, as_flag, as_number
from rdiscrim.results import Result, block_text
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.means import by_column, column_labels, refined_means

if TYPE_CHECKING:
    from rdiscrim.plots.style import AxesLike, Panel

_LEAST_SQUARE = 1e-250
_TALL = 4  # rows per column, beyond which large data are condensed


def component_names(count: int) -> tuple[str, ...]:
    return tuple(f"PC{j + 1}" for j in range(count))


def centre_of(values: Array) -> Array:
    """The means, summed in long doubles as R's are. Their last bit can decide an axis's sign."""
    return np.asarray(values.sum(axis=0, dtype=np.longdouble) / len(values), dtype=float)


def spread_of(centred: Array) -> Array:
    """The root mean squares with divisor n − 1, likewise, unless their squares leave the range."""
    with np.errstate(over="ignore", under="ignore"):
        squares = (centred**2).sum(axis=0, dtype=np.longdouble).astype(float)
    if np.isfinite(squares).all() and squares.min() > _LEAST_SQUARE:
        return np.asarray(np.sqrt(squares / (len(centred) - 1)))
    return np.asarray(column_norms(centred) / np.sqrt(len(centred) - 1))


def _condensed(x: Rows, centre: Array) -> Array:
    """2p + 1 rows that have the scatter of `x` about `centre`, and give the same signs in an SVD.

    LAPACK's SVD of a tall matrix starts with Householder's QR, whose signs depend only on the
    first p rows and on the scatter of the rest. So those rows stay, above a root of that scatter.
    """
    n, p = x.shape
    rest = one_group(rows_from(x, p))
    link = np.sqrt(n - p) * (rest.means - centre)
    return np.concatenate([read(x, slice(p)) - centre, rest.roots[0], link])


@serial_blas
def principal_components(root: Array, n: int) -> tuple[Array, Array]:
    """The standard deviations and the rotation, for n rows whose scatter is rootᵀroot.

    The signs are R's when `root` is the centred rows themselves.
    """
    _, lengths, axes = np.linalg.svd(root, full_matrices=False)
    return lengths / np.sqrt(max(n - 1, 1)), axes.T


@dataclass(frozen=True, eq=False, repr=False)
class Importance(Result):
    """R's `summary.prcomp`. As there, the proportions in `importance` are rounded to 5 decimals."""

    importance: pd.DataFrame
    sdev: Array
    rotation: pd.DataFrame
    x: pd.DataFrame | None

    def _in_r(self) -> dict[str, Any]:
        return {"importance": self.importance.to_numpy()}  # R names only the kept components

    def _blocks(self) -> dict[str, Any]:
        count, title = self.importance.shape[1], "Importance of components"
        if (kept := self.rotation.shape[1]) < count:
            title = f"Importance of first k={kept} (out of {count}) components"
        return {title: self.importance.iloc[:, :kept]}

    def __repr__(self) -> str:
        ((title, shown),) = self._blocks().items()
        columns = [rformat.numbers(shown[name], 4) for name in shown]
        return f"{title}:\n{rformat.grid(list(shown.index), list(shown.columns), columns)}"


@dataclass(frozen=True, eq=False, repr=False)
class PrincipalComponents(Result):
    """R's class "prcomp". `center` and `scale` are False where none was used."""

    sdev: Array
    rotation: pd.DataFrame
    center: Any
    scale: Any
    x: pd.DataFrame | None
    _keys: tuple[str, ...] | None
    _spread: Array | None = None
    _design: Design | None = None

    def _in_r(self) -> dict[str, Any]:
        """Where none was used, R's `scale` may be that of an earlier `scale()`."""
        names = "sdev", "rotation", "center", "x", *(() if self.scale is False else ["scale"])
        return {name: self[name] for name in names}

    def _error_scales(self) -> dict[str, Array]:
        return {} if self.center is False or self._spread is None else {"center": self._spread}

    def _scores(self, rows: Matrix) -> pd.DataFrame:
        centre = np.zeros(rows.p) if self.center is False else np.asarray(self.center)
        unit = np.ones(rows.p) if self.scale is False else np.asarray(self.scale)
        axes = self.rotation.to_numpy() / unit[:, None]
        scores, scratch = empty_rows(rows.rows, axes.shape[1]), Scratch()

        def work(span: slice) -> None:
            np.matmul(centred(rows.rows, span, centre, scratch), axes, out=scores[span])

        each_block(work, rows.rows)
        index = position_index(rows.n) if rows.index is None else rows.index
        return pd.DataFrame(scores, index, self.rotation.columns, copy=False)

    @checked_arguments()
    def predict(self, newdata: TableLike | None = None) -> pd.DataFrame:
        """The scores of `newdata`, whose columns are found by name, or else of the fitted rows."""
        if newdata is not None and self._design:
            return self._scores(self._design.apply(newdata))
        if newdata is not None:
            rows = as_matrix(picked(newdata, self._keys), "newdata", "row")
            return self._scores(aligned(rows, self._keys, len(self.rotation), "newdata"))
        if self.x is None:
            raise RDiscrimError("no scores are available: pass newdata, or fit with retx=True.")
        return self.x.copy()

    def summary(self) -> Importance:
        """Each component's standard deviation and share of the variance."""
        shares = self.sdev**2 / (self.sdev @ self.sdev)
        rows = {
            "Standard deviation": self.sdev,
            "Proportion of Variance": shares.round(5),
            "Cumulative Proportion": shares.cumsum().round(5),
        }
        table = pd.DataFrame(rows, component_names(len(shares))).T
        return Importance(table, self.sdev, self.rotation, self.x)

    @checked_arguments()
    def biplot(
        self,
        groups: VectorLike | None = None,
        ax: AxesLike | None = None,
        *,
        scale: float = 0,
        most: int | None = 10,
        row_names: bool = False,
    ) -> Panel:
        """The rows on the first two components, with an arrow for each variable's loadings.

        Parameters
        ----------
        groups : a label for each row, to colour it by.
        ax : matplotlib axes to draw on; by default new ones.
        scale : from 0 to 1, the power of the singular values that moves from the points to the
            arrows. R's default is 1.
        most : how many of the longest arrows to draw, or None for all.
        row_names : whether to write each row's name beside its point, as R does.

        Returns
        -------
        The axes.
        """
        from rdiscrim.plots.components_plot import plot_components

        scale = as_number(scale, "scale", "from 0 to 1", lambda power: 0 <= power <= 1)
        most = len(self.rotation) if most is None else most
        return plot_components(self, groups, ax, scale, most, row_names)

    def _blocks(self) -> dict[str, Any]:
        deviations = pd.Series(self.sdev, component_names(len(self.sdev)))
        return {"Standard deviations": deviations, "Rotation": self.rotation}

    def __repr__(self) -> str:
        p, k = self.rotation.shape
        return (
            f"Standard deviations (1, .., p={len(self.sdev)}):\n{rformat.vector(self.sdev)}\n\n"
            f"Rotation (n x k) = ({p} x {k}):\n{block_text(self.rotation)}"
        )


def _per_column(given: Any, name: str, x: Matrix) -> Array:
    values = read(aligned(as_matrix(given, name, "row"), x.keys, x.p, name).rows)[0]
    if not np.isfinite(values).all():
        raise RDiscrimError(f"'{name}' must be True, False, or a finite number for each column.")
    return values


def _is_flag(value: Any) -> bool:
    return isinstance(value, bool | np.bool_)


@checked_arguments("prcomp")
def prcomp(
    x: TableLike | str,
    retx: bool | FrameLike = True,
    center: bool | TableLike = True,
    scale_: bool | TableLike = False,
    tol: float | None = None,
    rank_: int | None = None,
    *,
    data: FrameLike | None = None,
    subset: Subset | None = None,
    na_action: str | None = None,
) -> PrincipalComponents:
    """R's `prcomp`: principal components, with R's signs.

    Parameters
    ----------
    x : rows of numbers, without NA; or a formula without a response, such as "~ a + log(b)".
    retx : keep the rows' scores, as `x`. After a formula, its data may come in this place.
    center, scale_ : as for `scale`. Without `scale_=True`, the columns' units matter.
    tol : keep the components whose standard deviation is above `tol` times the first's.
    rank_ : keep at most this many.
    data, subset, na_action : the formula's, as for `lda`.

    Returns
    -------
    A result with `sdev rotation center scale x`, and `predict`, `summary` and `biplot`.

    >>> rd.prcomp(rd.datasets.iris().iloc[:, :4], scale_=True).sdev.round(4).tolist()
    [1.7084, 0.956, 0.3831, 0.1439]
    """
    design = None
    if isinstance(x, str):
        if data is None and not _is_flag(retx):
            data, retx = retx, True  # type: ignore[assignment]
        rows, design = numeric_variables(x, data, subset, na_action)
    elif data is not None or subset is not None or na_action is not None:
        raise RDiscrimError("data, subset and na_action need a formula, as in prcomp('~ .', data).")
    else:
        rows = as_matrix(x, "x")
    if rows.n < 2:
        raise RDiscrimError(f"'x' needs at least 2 rows, and has {rows.n}.")
    condense = rows.n * rows.p > SMALL_CELLS and rows.n > _TALL * rows.p
    with np.errstate(all="ignore"):
        means = refined_means(rows.rows) if condense else centre_of(read(rows.rows))
    if not np.isfinite(means).all():
        rows.refuse_non_finite("x", "Drop or fill that row.")
    centre = means * center if _is_flag(center) else _per_column(center, "center", rows)
    values = _condensed(rows.rows, centre) if condense else read(rows.rows) - centre
    spread = column_norms(values) / np.sqrt(rows.n - 1) if condense else spread_of(values)
    unit = np.ones(rows.p)
    if not _is_flag(scale_):
        unit = _per_column(scale_, "scale_", rows)
    elif scale_:
        unit = np.where(spread > EPS * np.abs(centre), spread, 0)
    if not unit.all():
        raise RDiscrimError(
            "cannot rescale a constant/zero column to unit variance: "
            f"{Names(rows.names).of_columns(np.flatnonzero(unit == 0))}. Leave it out."
        )
    if not values.any():
        raise RDiscrimError("every column of 'x' is constant, so there are no components.")
    values /= unit
    sdev, rotation = principal_components(values, rows.n)
    kept = len(sdev) if rank_ is None else min(as_count(rank_, "rank_", 1), len(sdev))
    if tol is not None:
        least = as_number(tol, "tol", "at least 0 and below 1", lambda v: 0 <= v < 1) * sdev[0]
        kept = min(kept, int(np.count_nonzero(sdev > least)))
    found = PrincipalComponents(
        sdev,
        pd.DataFrame(rotation[:, :kept], column_labels(rows), component_names(kept)),
        False if _is_flag(center) and not center else by_column(centre, rows),
        False if _is_flag(scale_) and not scale_ else by_column(unit, rows),
        None,
        rows.keys,
        spread,
        design,
    )
    return replace(found, x=found._scores(rows)) if as_flag(retx, "retx") else found
