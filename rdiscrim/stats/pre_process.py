"""caret's `preProcess`: centring, scaling and principal components, to be applied to new rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rdiscrim.core.blocks import Array, read
from rdiscrim.core.moments import Moments, column_norms
from rdiscrim.core.names import Names
from rdiscrim.core.projection import Projection
from rdiscrim.core.whitening import EPS
from rdiscrim.errors import RDiscrimError, listing, suggestion, warn
from rdiscrim.inputs.annotations import TableLike
from rdiscrim.inputs.cells import refuse_bad_cells
from rdiscrim.inputs.frames import as_table
from rdiscrim.inputs.labels import as_factor
from rdiscrim.inputs.matrix import Matrix, aligned, as_matrix, picked
from rdiscrim.inputs.pairing import column_keys, column_names
from rdiscrim.inputs.scalars import as_count, as_number
from rdiscrim.results import Result
from rdiscrim.rformat import number
from rdiscrim.signatures import checked_arguments
from rdiscrim.stats.means import refined_means
from rdiscrim.stats.prcomp import centre_of, component_names, principal_components, spread_of

STEP_TITLES = {
    "center": "centered",
    "scale": "scaled",
    "pca": "principal component signal extraction",
}


@dataclass(frozen=True)
class Recipe:
    """What to do to the columns. `steps` are in the order given, and pca implies the other two."""

    steps: tuple[str, ...]
    thresh: float = 0.95
    components: int | None = None

    @classmethod
    def of(cls, method: Any, thresh: Any = 0.95, pcaComp: Any = None) -> Recipe:
        steps = list(method) if np.iterable(method) and not isinstance(method, str) else [method]
        for step in steps:
            if not isinstance(step, str) or step not in STEP_TITLES:
                raise RDiscrimError(
                    f"the preprocessing {step!r:.60} is not supported"
                    + (suggestion(str(step), STEP_TITLES) or f"; there are {listing(STEP_TITLES)}.")
                )
        return cls(
            tuple(dict.fromkeys([*steps, "center", "scale"] if "pca" in steps else steps)),
            as_number(thresh, "thresh", "between 0 and 1", lambda v: 0 < v < 1),
            None if pcaComp is None else as_count(pcaComp, "pcaComp", 1),
        )

    def _units(
        self, means: Array, deviations: Array, names: Names, warn: Callable[[str], object]
    ) -> Array:
        """What to divide by. A constant column is left as it is."""
        constant = ~(deviations > EPS * np.abs(means))
        if "scale" not in self.steps:
            return np.ones(len(means))
        if constant.any():
            fault = (
                f"these variables have zero variances: {names.of_columns(np.flatnonzero(constant))}"
            )
            if "pca" in self.steps:
                raise RDiscrimError(f"{fault}, so pca cannot scale them. Leave them out.")
            warn(f"{fault}. They are not scaled.")
        return np.where(constant, 1.0, deviations)

    def _rotation(self, root: Array, n: int) -> Array:
        """As many axes as were asked for, or as pass `thresh` of the variance but at least two."""
        if root.shape[1] < 2:
            raise RDiscrimError("pca needs at least two numeric columns.")
        sdev, rotation = principal_components(root, n)
        needed = np.count_nonzero((sdev**2).cumsum() / (sdev @ sdev) <= self.thresh) + 1
        return rotation[:, : self.components or max(needed, 2)]

    def of_moments(self, moments: Moments, names: Names) -> Projection:
        """The map that these rows' `of_rows` gives, but for the components' signs."""
        means, root = moments.grand_mean, moments.total_root()
        deviations = column_norms(root) / np.sqrt(max(moments.n - 1, 1))
        unit = self._units(means, deviations, names, lambda message: None)
        rotation = self._rotation(root / unit, moments.n) if "pca" in self.steps else None
        return projection(means * ("center" in self.steps), unit, rotation, names.columns)

    def of_rows(self, x: Matrix, ignored: Sequence[str] = ()) -> PreProcess:
        """Each column's mean and deviation skip its NA. The components are the complete rows'."""
        values, names = read(x.rows), Names(x.names)
        complete = values[~np.isnan(values).any(axis=1)]
        if np.isinf(values).any():
            Matrix(
                np.nan_to_num(values, posinf=np.inf, neginf=-np.inf), x.keys, x.index
            ).refuse_non_finite("x", "Correct or drop that row.")
        known = (~np.isnan(values)).sum(axis=0)
        if known.min() < 2 or ("pca" in self.steps and len(complete) < 2):
            raise RDiscrimError("preprocessing needs at least two rows without NA.")
        means = refined_means(values, skip_missing=True)
        deviations = column_norms(np.nan_to_num(values - means)) / np.sqrt(known - 1)
        unit, rotation = self._units(means, deviations, names, warn), None
        if "pca" in self.steps:
            centre = centre_of(complete)
            centred = complete - centre
            scaled = centred / self._units(centre, spread_of(centred), names, warn)
            axes = self._rotation(scaled, len(complete))
            rotation = pd.DataFrame(axes, x.keys, component_names(axes.shape[1]))
        return PreProcess(
            pd.Series(means, x.keys) if "center" in self.steps else None,
            pd.Series(unit, x.keys) if "scale" in self.steps else None,
            rotation,
            self,
            x.keys or tuple(map(str, range(x.p))),
            tuple(ignored),
            len(complete),
            deviations,
        )


def projection(
    centre: Array, unit: Array, rotation: Array | None, names: Sequence[str] | None
) -> Projection:
    if rotation is None:
        return Projection(centre, 1 / unit, None if names is None else tuple(names))
    return Projection(centre, rotation / unit[:, None], component_names(rotation.shape[1]))


@dataclass(frozen=True, eq=False, repr=False)
class PreProcess(Result):
    """caret's class "preProcess". A step that was not asked for has None."""

    mean: pd.Series[float] | None
    std: pd.Series[float] | None
    rotation: pd.DataFrame | None
    _recipe: Recipe
    _keys: tuple[str, ...]
    _ignored: tuple[str, ...]
    _rows: int
    _spread: Array | None = None

    def _error_scales(self) -> dict[str, Array]:
        return {} if self.mean is None or self._spread is None else {"mean": self._spread}

    @property
    def numComp(self) -> int | None:
        return None if self.rotation is None else self.rotation.shape[1]

    @property
    def _projection(self) -> Projection:
        p = len(self._keys)
        return projection(
            np.zeros(p) if self.mean is None else self.mean.to_numpy(),
            np.ones(p) if self.std is None else self.std.to_numpy(),
            None if self.rotation is None else self.rotation.to_numpy(),
            column_names(self._keys),
        )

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
        mapping = self._projection
        values = mapping.apply(read(aligned(given, self._keys, len(self._keys), "newdata").rows))
        if not isinstance(chosen, pd.DataFrame):
            return values
        if self.rotation is not None:
            others = table.drop(columns=chosen.columns)
            if taken := set(others.columns) & set(self.rotation.columns):
                raise RDiscrimError(f"newdata already has a column {listing(taken)}. Rename it.")
            return others.assign(**dict(zip(self.rotation.columns, values.T, strict=True)))
        labels = dict(zip(column_keys(chosen.columns), chosen.columns, strict=True))
        columns = (
            [labels[key] for key in self._keys]
            if set(labels) == set(self._keys)
            else chosen.columns
        )
        changed = table.copy()
        changed[list(columns)] = values
        return changed

    def _blocks(self) -> dict[str, Any]:
        learnt = {"mean": self.mean, "std": self.std}
        blocks = {
            "": repr(self),
            "Learnt": pd.DataFrame({k: v for k, v in learnt.items() if v is not None}),
        }
        return blocks if self.rotation is None else {**blocks, "Rotation": self.rotation}

    def __repr__(self) -> str:
        counts = {STEP_TITLES[step]: len(self._keys) for step in self._recipe.steps}
        counts["ignored"] = len(self._ignored)
        text = (
            f"Created from {self._rows} samples and {len(self._keys) + len(self._ignored)} "
            "variables\n\nPre-processing:\n"
            + "\n".join(f"  - {title} ({counts[title]})" for title in sorted(counts))
        )
        if self.rotation is None:
            return text
        components = f"{self.numComp} component{'' if self.numComp == 1 else 's'}"
        if self._recipe.components:
            return f"{text}\n\nPCA used {components} as specified"
        percent = number(100 * self._recipe.thresh)
        return f"{text}\n\nPCA needed {components} to capture {percent} percent of the variance"


@checked_arguments("preProcess")
def pre_process(
    x: TableLike,
    method: str | Sequence[str] = ("center", "scale"),
    thresh: float = 0.95,
    pcaComp: int | None = None,
) -> PreProcess:
    """caret's `preProcess`: learn how to transform the numeric columns. `predict` applies it.

    Parameters
    ----------
    x : a frame, whose other columns are ignored, or rows of numbers.
    method : any of "center", "scale" and "pca". The last implies the other two.
    thresh : the share of the variance that the components must capture.
    pcaComp : the number of components, in place of `thresh`.

    Returns
    -------
    A result with `mean`, `std`, `rotation` and `numComp`.

    >>> iris = rd.datasets.iris()
    >>> list(rd.predict(rd.pre_process(iris, "pca"), iris))
    ['Species', 'PC1', 'PC2']
    """
    recipe, table = Recipe.of(method, thresh, pcaComp), as_table(x, "x")
    if not recipe.steps:
        raise RDiscrimError(f"'method' is empty. Name any of {listing(STEP_TITLES)}.")
    if not isinstance(table, pd.DataFrame):
        return recipe.of_rows(as_matrix(table, "x"))
    numeric = np.array([dtype.kind in "fiu" for dtype in table.dtypes], dtype=bool)
    for _, column in table.loc[:, ~numeric].items():
        refuse_bad_cells(as_factor(column).levels)
    if not numeric.any():
        raise RDiscrimError("'x' has no numeric column to preprocess.")
    return recipe.of_rows(
        as_matrix(table.loc[:, numeric], "x"), column_keys(table.columns[~numeric])
    )
