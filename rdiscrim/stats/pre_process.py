"""caret's `preProcess`: transformations of the columns, learnt once and applied to new rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim import rformat
from rdiscrim.core.blocks import Array, Scratch, each_block, empty_rows, read
from rdiscrim.core.projection import Projection
from rdiscrim.core.shaping import Shaping
from rdiscrim.errors import RDiscrimError, listing, warn
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.cells import refuse_bad_cells
from rdiscrim.inputs.frames import as_table
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix, picked
from rdiscrim.inputs.pairing import column_keys, column_names
from rdiscrim.results import Fields, Result
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.prcomp import component_names
from rdiscrim.stats.recipe import STEPS, Learnt, Recipe

STEP_TITLES = {
    "BoxCox": "Box-Cox transformation",
    "YeoJohnson": "Yeo-Johnson transformation",
    "center": "centered",
    "scale": "scaled",
    "range": "re-scaling to [0, 1]",
    "medianImpute": "median imputation",
    "pca": "principal component signal extraction",
}
_MOST_POWERS_LISTED = 10


def _powers_text(step: str, powers: pd.Series[float]) -> str:
    text = ", ".join(rformat.number(round(power, 2)) for power in powers)
    if len(powers) > _MOST_POWERS_LISTED:
        figures = np.insert(np.quantile(powers, np.linspace(0, 1, 5)), 3, powers.mean())
        names = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
        text = rformat.named_vector(names, figures.round(7), 4) + "\n"
    return f"Lambda estimates for {STEP_TITLES[step]}:\n{text}"


@dataclass(frozen=True)
class _BoxCox(Fields):
    """As caret's class "BoxCoxTrans" is compared."""

    power: float

    def _in_r(self) -> dict[str, Any]:
        return {"lambda": self.power}


@dataclass(frozen=True, eq=False, repr=False)
class PreProcess(Result):
    """caret's class "preProcess". A step that was not asked for has None.

    `_keys` name the numeric columns, and `_rows` counts the complete rows that it learnt from.
    """

    _recipe: Recipe
    _learnt: Learnt
    _keys: tuple[str, ...]
    _ignored: tuple[str, ...]
    _rows: int

    @classmethod
    def of(cls, recipe: Recipe, x: Matrix, ignored: pd.DataFrame | None = None) -> PreProcess:
        """As in caret, a row is not complete if it has NA in one of the `ignored` columns."""
        keys = x.keys or tuple(map(str, range(x.p)))
        complete = x.complete() if x.has_missing("x") else np.full(x.n, True)
        others: tuple[str, ...] = ()
        if ignored is not None:
            complete = complete & ignored.notna().to_numpy().all(axis=1)
            others = tuple(column_keys(ignored.columns))
        return cls(recipe, recipe.of_rows(x, usable=complete), keys, others, int(complete.sum()))

    @property
    def _shaping(self) -> Shaping:
        return self._learnt.shaping or Shaping.keeping(np.full(len(self._keys), True))

    @property
    def _projection(self) -> Projection:
        return self._learnt.projection(column_names(self._keys))

    @property
    def _labels(self) -> pd.Index[Any]:
        """Of the columns that stay."""
        return pd.Index(column_names(self._keys) or range(len(self._keys)))[self._shaping.kept]

    def _of_step(self, step: str, values: Array) -> pd.Series[float] | None:
        """The figures of the columns that the step changes."""
        return pd.Series(values, self._labels).dropna() if step in self._recipe.steps else None

    @property
    def mean(self) -> pd.Series[float] | None:
        return self._of_step("center", self._learnt.centre)

    @property
    def std(self) -> pd.Series[float] | None:
        return self._of_step("scale", self._learnt.unit)

    @property
    def ranges(self) -> pd.DataFrame | None:
        """Each column's least and greatest value."""
        if "range" not in self._recipe.steps:
            return None
        ends = self._learnt.centre + np.outer([0, 1], self._learnt.unit)
        return pd.DataFrame(ends, columns=self._labels).dropna(axis=1)

    @property
    def bc(self) -> pd.Series[float] | None:
        """The Box-Cox powers, of the columns that have one."""
        return self._of_step("BoxCox", self._shaping.box_cox)

    @property
    def yj(self) -> pd.Series[float] | None:
        """The Yeo-Johnson powers, likewise."""
        return self._of_step("YeoJohnson", self._shaping.yeo_johnson)

    @property
    def median(self) -> pd.Series[float] | None:
        """What fills each column's gaps, in the units that centring and scaling leave."""
        units = Learnt(None, self._learnt.centre, self._learnt.unit).projection(None)
        return self._of_step("medianImpute", units.apply(self._shaping.fill))

    @property
    def rotation(self) -> pd.DataFrame | None:
        if (axes := self._learnt.rotation) is None:
            return None
        return pd.DataFrame(axes, self._labels, component_names(axes.shape[1]), copy=True)

    @property
    def numComp(self) -> int | None:
        return None if self.rotation is None else self.rotation.shape[1]

    @property
    def removed(self) -> list[Any]:
        """The columns that zv or nzv drops."""
        names = column_names(self._keys) or range(len(self._keys))
        return [names[j] for j in np.flatnonzero(~self._shaping.kept)]

    def _in_r(self) -> dict[str, Any]:
        names = "mean", "std", "ranges", "median", "yj", "rotation"
        found = {
            name: self[name] for name in names if np.size(self[name]) and self[name] is not None
        }
        if self.bc is not None and len(self.bc):
            found["bc"] = {name: _BoxCox(power) for name, power in self.bc.items()}
        return found or {"dim": np.array([self._rows, len(self._keys) + len(self._ignored)])}

    def _error_scales(self) -> dict[str, Array]:
        return (
            {}
            if self.mean is None or self._learnt.spread is None
            else {"mean": self._learnt.spread}
        )

    def _changed(self) -> dict[str, Array]:
        """For each step that changes some of the columns that stay, which."""
        figures = {"BoxCox": self._shaping.box_cox, "YeoJohnson": self._shaping.yeo_johnson}
        steps = (step for step in self._recipe.steps if step in STEP_TITLES)
        figures["range"], everywhere = self._learnt.unit, np.zeros(len(self._labels))
        changed = {step: ~np.isnan(figures.get(step, everywhere)) for step in steps}
        return {step: columns for step, columns in changed.items() if columns.any()}

    def _counts(self) -> dict[str, int]:
        return {STEP_TITLES[step]: int(each.sum()) for step, each in self._changed().items()}

    @checked_arguments()
    def predict(self, newdata: TableLike) -> Any:
        """`newdata` with the learnt steps applied. A frame keeps its other columns.

        Components take the place of their variables, and come last. An array gives an array.
        """
        table = as_table(newdata, "newdata")
        chosen = picked(table, self._keys)
        if isinstance(table, pd.DataFrame) and chosen is table and column_names(self._keys):
            absent = [key for key in self._keys if key not in column_keys(table.columns)]
            raise RDiscrimError(f"newdata lacks the columns {listing(absent)}.")
        given = as_matrix(chosen, "newdata", "row")
        rows = aligned(given, self._keys, len(self._keys), "newdata").rows
        projection, kept = self._projection, self._shaping.kept
        values, scratch = empty_rows(rows, projection.matrix.shape[-1]), Scratch()

        def work(span: slice) -> None:
            values[span] = projection.apply(read(rows, span, scratch))

        each_block(work, rows)
        powered = self._shaping.box_cox < np.inf
        if powered.any() and (negative := (read(rows)[:, kept] <= 0).any(axis=0) & powered).any():
            warn(f"Box-Cox needs values above 0, and {listing(self._labels[negative])} has others.")
        if not isinstance(chosen, pd.DataFrame):
            return values
        if self.rotation is not None:
            others = table.drop(columns=chosen.columns)
            if taken := set(others.columns) & set(self.rotation.columns):
                raise RDiscrimError(f"newdata already has a column {listing(taken)}. Rename it.")
            return others.assign(**dict(zip(self.rotation.columns, values.T, strict=True)))
        labels = dict(zip(column_keys(chosen.columns), chosen.columns, strict=True))
        by_name = set(labels) == set(self._keys)
        columns = pd.Index([labels[key] for key in self._keys]) if by_name else chosen.columns
        if table.columns.equals(columns) and kept.all():
            return pd.DataFrame(values, table.index, table.columns, copy=False)
        changed = table.drop(columns=columns[~kept])
        changed[list(columns[kept])] = values
        return changed

    def _blocks(self) -> dict[str, Any]:
        learnt = {name: self[name] for name in ("bc", "yj", "mean", "std", "median")}
        figures = pd.DataFrame({name: each for name, each in learnt.items() if each is not None})
        blocks = {"Learnt": figures, "Ranges": self.ranges, "Rotation": self.rotation}
        tables = {title: each for title, each in blocks.items() if each is not None and each.size}
        return {"": repr(self), **tables}

    def _pca_text(self) -> str:
        components = f"{self.numComp} component{'' if self.numComp == 1 else 's'}"
        if self._recipe.components:
            return f"PCA used {components} as specified"
        percent = rformat.number(100 * self._recipe.thresh)
        return f"PCA needed {components} to capture {percent} percent of the variance"

    def __repr__(self) -> str:
        counts = self._counts() | {"ignored": len(self._ignored)}
        counts |= {"removed": len(self.removed)} if self.removed else {}
        changed = np.count_nonzero(np.any(list(self._changed().values()), axis=0))
        variables = changed + len(self._ignored) + len(self.removed)
        steps = "".join(
            f"  - {title} ({counts[title]})\n" for title in sorted(counts, key=str.lower)
        )
        powers = {"BoxCox": self.bc, "YeoJohnson": self.yj}
        remarks = [_powers_text(k, v) for k, v in powers.items() if v is not None and len(v)]
        remarks += [] if self.rotation is None else [self._pca_text()]
        heading = f"Created from {self._rows} samples and {variables} variables\n"
        return "\n".join([heading, f"Pre-processing:\n{steps}", *remarks]).rstrip("\n")


@checked_arguments("preProcess")
def pre_process(
    x: TableLike,
    method: str | Sequence[str] = ("center", "scale"),
    thresh: float = 0.95,
    pcaComp: int | None = None,
    *,
    freqCut: float = 19,
    uniqueCut: float = 10,
) -> PreProcess:
    """caret's `preProcess`: learn how to transform the numeric columns. `predict` applies it.

    Parameters
    ----------
    x : a frame, whose other columns are ignored, or rows of numbers. The components come from the
        rows that have no NA in any column.
    method : any of these, which are applied in this order: "zv" and "nzv", which drop constant
        and nearly constant columns; the powers "BoxCox" and "YeoJohnson"; "center" and "scale", or
        "range" for 0 to 1; "medianImpute"; and "pca", which implies "center" and "scale".
    thresh : the share of the variance that the components must capture.
    pcaComp : the number of components, in place of `thresh`.
    freqCut, uniqueCut : "nzv" drops a column whose commonest value is over `freqCut` times as
        common as the next, if at most `uniqueCut` percent of its values are distinct.

    Returns
    -------
    A result with `removed bc yj mean std ranges median rotation numComp`.

    >>> iris = rd.datasets.iris()
    >>> list(rd.predict(rd.pre_process(iris, "pca"), iris))
    ['Species', 'PC1', 'PC2']
    """
    recipe, table = Recipe.of(method, thresh, pcaComp, freqCut, uniqueCut), as_table(x, "x")
    if not recipe.steps:
        raise RDiscrimError(f"'method' is empty. Name any of {listing(STEPS, len(STEPS))}.")
    if not isinstance(table, pd.DataFrame):
        return PreProcess.of(recipe, as_matrix(table, "x"))
    numeric = np.array([dtype.kind in "fiu" for dtype in table.dtypes], dtype=bool)
    ignored = table.loc[:, ~numeric]
    for _, column in ignored.items():
        refuse_bad_cells(as_factor(column).levels)
    if not numeric.any():
        raise RDiscrimError("'x' has no numeric column to preprocess.")
    return PreProcess.of(recipe, as_matrix(table.loc[:, numeric], "x"), ignored)
